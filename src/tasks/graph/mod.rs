//! The shape of the graph, with no text in it.

mod blocking;
mod cycles;

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

pub(super) use blocking::{Blocking, Phase};

pub(super) type Node = usize;

/// What a link makes of its source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Blocked,
    Child,
    WaitsForAll,
    WaitsForAny,
    Informed,
}

impl Role {
    pub(super) const ALL: [Self; 5] =
        [Self::Blocked, Self::Child, Self::WaitsForAll, Self::WaitsForAny, Self::Informed];
    pub(super) const WAITING: [Self; 2] = [Self::WaitsForAll, Self::WaitsForAny];
}

/// An edge whose target is a task.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) source: Node,
    pub(super) role: Role,
    pub(super) target: Node,
}

#[derive(Clone, Copy)]
enum End {
    Source,
    Target,
}

/// For each node and each [`End`], who is at that end of its links. Sets keep a wide fan cheap.
#[derive(Clone, Default)]
pub(super) struct Links(Vec<[BTreeSet<(Role, Node)>; 2]>);

impl Links {
    pub(super) fn push(&mut self) {
        self.0.push(Default::default());
    }

    /// Says whether the link is new.
    pub(super) fn insert(&mut self, Link { source, role, target }: Link) -> bool {
        self.0[target][End::Source as usize].insert((role, source));
        self.0[source][End::Target as usize].insert((role, target))
    }

    pub(super) fn remove(&mut self, Link { source, role, target }: Link) {
        self.0[target][End::Source as usize].remove(&(role, source));
        self.0[source][End::Target as usize].remove(&(role, target));
    }

    pub(super) fn between(&self, source: Node, target: Node) -> Vec<Link> {
        let targets = &self.0[source][End::Target as usize];
        let roles = Role::ALL.into_iter().filter(|&role| targets.contains(&(role, target)));
        roles.map(|role| Link { source, role, target }).collect()
    }

    pub(super) fn targets(&self, source: Node, role: Role) -> impl Iterator<Item = Node> {
        self.at(End::Target, source, role)
    }

    pub(super) fn sources(&self, target: Node, role: Role) -> impl Iterator<Item = Node> {
        self.at(End::Source, target, role)
    }

    fn at(&self, end: End, node: Node, role: Role) -> impl Iterator<Item = Node> {
        self.0[node][end as usize].range((role, 0)..=(role, Node::MAX)).map(|&(_, other)| other)
    }
}
