//! Finds tasks that wait on each other.
//!
//! A task waits on its blockers, on its parents, and on the children of a task whose children it
//! waits for. That last step goes through a vertex of its own, the gate, so that many waiters and
//! many children add up and do not multiply. A wait for any one child has other ways out, and is
//! no part of a cycle.

use alloc::collections::VecDeque;
use alloc::collections::btree_map::{BTreeMap, Entry};
use alloc::vec::Vec;
use core::iter::successors;

use super::{End, Link, Links, Node, Role};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Task,
    Gate,
}

type Vertex = (Kind, Node);

/// For each [`Kind`] of vertex, the links to follow and the kind that each leads to.
type Steps = [&'static [(End, Role, Kind)]; 2];

const AWAITED: Steps = [
    &[
        (End::Target, Role::Blocked, Kind::Task),
        (End::Target, Role::Child, Kind::Task),
        (End::Target, Role::WaitsForAll, Kind::Gate),
    ],
    &[(End::Source, Role::Child, Kind::Task)],
];

const WAITING: Steps = [
    &[
        (End::Source, Role::Blocked, Kind::Task),
        (End::Source, Role::Child, Kind::Task),
        (End::Target, Role::Child, Kind::Gate),
    ],
    &[(End::Source, Role::WaitsForAll, Kind::Task)],
];

const PARENTS: Steps = [&[(End::Target, Role::Child, Kind::Task)], &[]];

#[derive(Clone, Copy)]
enum Visit {
    NotYet,
    OnPathAt(usize),
    Done,
}

impl Links {
    /// A cycle that `link`, which has been inserted, is part of.
    pub(crate) fn cycle_through(&self, Link { source, role, target }: Link) -> Option<Vec<Node>> {
        let (task, gate) = ((Kind::Task, source), (Kind::Gate, target));
        match role {
            Role::Blocked => self.way_back(task, (Kind::Task, target)),
            Role::Child => {
                self.way_back(task, (Kind::Task, target)).or_else(|| self.way_back(gate, task))
            }
            Role::WaitsForAll => self.way_back(task, gate),
            Role::WaitsForAny | Role::Informed => None,
        }
    }

    /// Cycles among the nodes that `counts`, no two sharing one. Empty only if there is none.
    pub(crate) fn cycles(&self, counts: impl Fn(Node) -> bool) -> Vec<Vec<Node>> {
        self.cycles_along(AWAITED, counts)
    }

    pub(crate) fn has_parent_cycle(&self) -> bool {
        !self.cycles_along(PARENTS, |_| true).is_empty()
    }

    fn cycles_along(&self, steps: Steps, counts: impl Fn(Node) -> bool) -> Vec<Vec<Node>> {
        let unseen = |node| [if counts(node) { Visit::NotYet } else { Visit::Done }, Visit::NotYet];
        let mut visits: Vec<_> = (0..self.0.len()).map(unseen).collect();
        let (mut cycles, mut path) = (Vec::new(), Vec::<(Vertex, _)>::new());
        for root in 0..self.0.len() {
            let mut next = Some((Kind::Task, root));
            loop {
                let visit =
                    next.map(|(kind, node)| (&mut visits[node][kind as usize], (kind, node)));
                let keep = match visit {
                    Some((visit @ Visit::NotYet, vertex)) => {
                        *visit = Visit::OnPathAt(path.len());
                        path.push((vertex, self.neighbours(vertex, steps)));
                        path.len()
                    }
                    Some((&mut Visit::OnPathAt(start), _)) => {
                        cycles.push(tasks(path[start..].iter().map(|&(vertex, _)| vertex)));
                        start
                    }
                    Some((Visit::Done, _)) => path.len(),
                    None => path.len() - 1,
                };
                for ((kind, node), _) in path.drain(keep..) {
                    visits[node][kind as usize] = Visit::Done;
                }
                let Some((_, neighbours)) = path.last_mut() else { break };
                next = neighbours.next();
            }
        }
        cycles
    }

    /// The cycle made by the step from `from` to `to`, if `to` waits on `from`.
    ///
    /// Two searches take turns, a link each, so the cost is that of the smaller side. That keeps
    /// a chain cheap to build in either direction.
    fn way_back(&self, from: Vertex, to: Vertex) -> Option<Vec<Node>> {
        let mut searches = [(to, AWAITED), (from, WAITING)]
            .map(|(start, steps)| Search::new(start, move |vertex| self.neighbours(vertex, steps)));
        let mut turn = 0;
        let meeting = loop {
            let reached = searches[turn].step()?;
            turn = 1 - turn;
            if searches[turn].came_from.contains_key(&reached) {
                break reached;
            }
        };
        let mut cycle: Vec<_> = searches[0].trail(meeting).collect();
        cycle.reverse();
        cycle.extend(searches[1].trail(meeting).skip(1));
        cycle.rotate_right(1);
        Some(tasks(cycle))
    }

    fn neighbours(&self, (kind, node): Vertex, steps: Steps) -> impl Iterator<Item = Vertex> {
        steps[kind as usize].iter().flat_map(move |&(end, role, kind)| {
            self.at(end, node, role).map(move |other| (kind, other))
        })
    }
}

fn tasks(path: impl IntoIterator<Item = Vertex>) -> Vec<Node> {
    path.into_iter().filter(|&(kind, _)| kind == Kind::Task).map(|(_, node)| node).collect()
}

/// A breadth-first search that can stop after any link.
struct Search<F, I> {
    neighbours: F,
    came_from: BTreeMap<Vertex, Option<Vertex>>,
    queue: VecDeque<Vertex>,
    current: (Vertex, I),
}

impl<F: Fn(Vertex) -> I, I: Iterator<Item = Vertex>> Search<F, I> {
    fn new(start: Vertex, neighbours: F) -> Self {
        let current = (start, neighbours(start));
        Self { neighbours, came_from: [(start, None)].into(), queue: VecDeque::new(), current }
    }

    /// Follows one link, if any is left, and gives where it leads.
    fn step(&mut self) -> Option<Vertex> {
        loop {
            if let Some(reached) = self.current.1.next() {
                if let Entry::Vacant(entry) = self.came_from.entry(reached) {
                    entry.insert(Some(self.current.0));
                    self.queue.push_back(reached);
                }
                return Some(reached);
            }
            let vertex = self.queue.pop_front()?;
            self.current = (vertex, (self.neighbours)(vertex));
        }
    }

    /// From `vertex` back to the start.
    fn trail(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> {
        successors(Some(vertex), |vertex| self.came_from[vertex])
    }
}
