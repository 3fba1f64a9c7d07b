//! Which nodes are blocked. It is kept up to date, so a change costs only what it touches.

use alloc::vec::Vec;

use super::{Link, Links, Node, Role};

/// As much of a status as blocking depends on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Phase {
    #[default]
    Unsettled,
    Closed,
    Pinned,
}

/// Changes are counted as they come, and take effect at the next [`refresh`](Self::refresh).
#[derive(Clone, Default)]
pub(crate) struct Blocking {
    nodes: Vec<Counts>,
    /// Nodes that gained a reason to be blocked.
    gained: Vec<Node>,
    /// Nodes that lost one.
    lost: Vec<Node>,
    /// Only a file can bring one.
    pub(crate) has_parent_cycle: bool,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    phase: Phase,
    is_blocked: bool,
    /// Unsettled blockers and shut gates.
    holds: usize,
    blocked_parents: usize,
    unsettled_children: usize,
    closed_children: usize,
}

impl Blocking {
    pub(crate) fn push(&mut self, phase: Phase) {
        self.nodes.push(Counts { phase, ..Counts::default() });
    }

    pub(crate) fn is_blocked(&self, node: Node) -> bool {
        self.nodes[node].is_blocked
    }

    pub(crate) fn is_settled(&self, node: Node) -> bool {
        self.nodes[node].phase != Phase::Unsettled
    }

    /// Whether a link of this role to `target` stands in its source's way.
    pub(crate) fn stops(&self, role: Role, target: Node) -> bool {
        let counts = &self.nodes[target];
        match role {
            Role::Blocked => !self.is_settled(target),
            Role::Child => counts.is_blocked,
            Role::WaitsForAll => counts.unsettled_children > 0,
            Role::WaitsForAny => counts.unsettled_children > 0 && counts.closed_children == 0,
            Role::Informed => false,
        }
    }

    /// Counts a link that was just added to `links`, or discounts one that is about to go.
    pub(crate) fn count(&mut self, links: &Links, link: Link, is_added: bool) {
        if self.stops(link.role, link.target) {
            self.count_reason(link.source, link.role, is_added);
        }
        if link.role == Role::Child {
            let phase = self.nodes[link.source].phase;
            self.alter(links, link.target, |parent| parent.count_child(phase, is_added));
        }
    }

    pub(crate) fn set_phase(&mut self, links: &Links, node: Node, phase: Phase) {
        let old = self.nodes[node].phase;
        if old == phase {
            return;
        }
        self.alter(links, node, |counts| counts.phase = phase);
        self.note(node, phase == Phase::Unsettled);
        for parent in links.targets(node, Role::Child) {
            self.alter(links, parent, |parent| {
                parent.count_child(old, false);
                parent.count_child(phase, true);
            });
        }
    }

    /// Gives the nodes that are no longer blocked.
    pub(crate) fn refresh(&mut self, links: &Links) -> Vec<Node> {
        let mut released = Vec::new();
        while let Some(node) = self.lost.pop() {
            if self.is_blocked(node) && !self.is_surely_held(node) {
                self.alter(links, node, |counts| counts.is_blocked = false);
                released.push(node);
            }
        }
        self.gained.extend(&released);
        while let Some(node) = self.gained.pop() {
            let Counts { is_blocked, holds, blocked_parents, .. } = self.nodes[node];
            if !is_blocked && !self.is_settled(node) && holds + blocked_parents > 0 {
                self.alter(links, node, |counts| counts.is_blocked = true);
            }
        }
        released.retain(|&node| !self.is_blocked(node));
        released
    }

    /// Parents in a cycle would keep each other blocked for ever. Where there is one, a node with no
    /// hold of its own is first released, and then blocked again if a parent still is.
    fn is_surely_held(&self, node: Node) -> bool {
        let Counts { holds, blocked_parents, .. } = self.nodes[node];
        !self.is_settled(node) && (holds > 0 || (blocked_parents > 0 && !self.has_parent_cycle))
    }

    /// Changes a node, and tells those whom it starts or ceases to stop.
    fn alter(&mut self, links: &Links, node: Node, change: impl FnOnce(&mut Counts)) {
        let before = Role::ALL.map(|role| self.stops(role, node));
        change(&mut self.nodes[node]);
        for (role, stopped) in Role::ALL.into_iter().zip(before) {
            if self.stops(role, node) != stopped {
                for source in links.sources(node, role) {
                    self.count_reason(source, role, !stopped);
                }
            }
        }
    }

    fn count_reason(&mut self, node: Node, role: Role, is_added: bool) {
        let Counts { holds, blocked_parents, .. } = &mut self.nodes[node];
        step(if role == Role::Child { blocked_parents } else { holds }, is_added);
        self.note(node, is_added);
    }

    fn note(&mut self, node: Node, has_gained: bool) {
        if has_gained { &mut self.gained } else { &mut self.lost }.push(node);
    }
}

impl Counts {
    fn count_child(&mut self, phase: Phase, is_added: bool) {
        match phase {
            Phase::Unsettled => step(&mut self.unsettled_children, is_added),
            Phase::Closed => step(&mut self.closed_children, is_added),
            Phase::Pinned => {}
        }
    }
}

fn step(count: &mut usize, is_up: bool) {
    *count = if is_up { *count + 1 } else { *count - 1 };
}
