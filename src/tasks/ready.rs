//! What can be worked on, and what stands in the way of the rest.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::graph::{Node, Phase, Role};
use super::task::LOWEST_PRIORITY;
use super::{Status, Task, Tasks, is_name};
use crate::Time;

/// Kinds of record that Beads keeps for its own machinery.
const NOT_WORK: [&str; 7] =
    ["merge-request", "gate", "molecule", "message", "agent", "role", "rig"];

impl Tasks {
    /// The tasks that can be started, by priority, then newest first, then by id. Time is linear
    /// in the tasks and edges.
    ///
    /// A task is ready when all of these hold:
    ///
    /// - It is [open](Status::Open), and not [blocked](Self::is_blocked).
    /// - It is neither [`pinned`](Task::pinned) nor [`ephemeral`](Task::ephemeral).
    /// - Its kind is none of `merge-request`, `gate`, `molecule`, `message`, `agent`, `role`, `rig`.
    /// - Neither it nor a direct parent is [deferred](Task::defer_until) beyond `now`.
    pub fn ready(&self, now: Time) -> Vec<&Task> {
        // The large tasks are visited in the order of memory, and only this table is jumped about in.
        let priority = |node| self.is_ready_at(node, now).then(|| self.task(node).priority);
        let priorities: Vec<_> = (0..self.len()).map(priority).collect();
        let mut lists = [const { Vec::new() }; LOWEST_PRIORITY as usize + 1];
        for &node in self.newest_first.values() {
            if let Some(priority) = priorities[node] {
                lists[usize::from(priority)].push(self.task(node));
            }
        }
        lists.concat()
    }

    /// Whether a task is among the [`ready`](Self::ready) ones.
    pub fn is_ready(&self, id: &str, now: Time) -> bool {
        self.find(id).is_ok_and(|node| self.is_ready_at(node, now))
    }

    /// Whether an edge holds a task back; [`Relation`](super::Relation) says when each does. A
    /// [settled](Status::is_settled) task is never blocked, and an edge to no task never blocks.
    pub fn is_blocked(&self, id: &str) -> bool {
        self.find(id).is_ok_and(|node| self.blocking.is_blocked(node))
    }

    /// What blocks a task directly: unsettled blockers, blocked parents, and the unsettled children
    /// that it waits for. Empty if it is not blocked.
    pub fn blockers(&self, id: &str) -> Vec<&Task> {
        self.listed(id, |node| self.blockers_of(node))
    }

    /// The tasks that closing this one would make ready, in the order of [`ready`](Self::ready).
    /// It changes nothing, and takes linear time.
    pub fn unblocked_by(&self, id: &str, now: Time) -> Vec<&Task> {
        self.listed(id, |node| {
            let mut blocking = self.blocking.clone();
            blocking.set_phase(&self.links, node, Phase::Closed);
            self.made_ready(node, blocking.refresh(&self.links), now)
        })
    }

    /// Those that are ready among the nodes that closing `closed` has released.
    pub(super) fn made_ready(&self, closed: Node, mut released: Vec<Node>, now: Time) -> Vec<Node> {
        released.retain(|&node| node != closed && self.is_due(node, now));
        released.sort_by_cached_key(|&node| (self.task(node).priority, self.task(node).age()));
        released
    }

    pub(super) fn blockers_of(&self, node: Node) -> Vec<Node> {
        if !self.blocking.is_blocked(node) {
            return Vec::new();
        }
        let stopping = |role| {
            self.links.targets(node, role).filter(move |&target| self.blocking.stops(role, target))
        };
        let gates = Role::WAITING.into_iter().flat_map(stopping);
        let awaited = gates.flat_map(|parent| self.unsettled_children(parent));
        let all = stopping(Role::Blocked).chain(stopping(Role::Child)).chain(awaited);
        all.collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub(super) fn unsettled_children(&self, parent: Node) -> impl Iterator<Item = Node> {
        self.links.sources(parent, Role::Child).filter(|&child| !self.blocking.is_settled(child))
    }

    fn is_ready_at(&self, node: Node, now: Time) -> bool {
        !self.blocking.is_blocked(node) && self.is_due(node, now)
    }

    /// Whether it is ready unless it is blocked.
    fn is_due(&self, node: Node, now: Time) -> bool {
        let task = self.task(node);
        task.status == Status::Open
            && !task.pinned
            && !task.ephemeral
            && !NOT_WORK.iter().any(|kind| is_name(&task.kind, kind))
            && self.deferred_until(node).is_none_or(|until| until <= now)
    }

    /// The latest deferral of a task and its direct parents.
    pub(super) fn deferred_until(&self, node: Node) -> Option<Time> {
        let family = self.links.targets(node, Role::Child).chain([node]);
        family.filter_map(|member| self.task(member).defer_until).max()
    }
}
