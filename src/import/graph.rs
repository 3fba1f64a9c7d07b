//! Makes a forest of lines that name their parents, whatever they name. Nothing recurses.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::cmp::Reverse;
use core::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable, hash_table};

use super::Imported;
use crate::Damage;
use crate::jsonl::Record;
use crate::message::Text;

/// Nodes are numbered from 0, in the order of the file.
pub(super) struct Graph<T> {
    pub(super) nodes: Vec<Node<T>>,
    /// The latest node of each id, with the id's hash.
    by_id: HashTable<(u64, usize)>,
    hasher: DefaultHashBuilder,
}

pub(super) struct Node<T> {
    number: usize,
    pub(super) line: u64,
    pub(super) id: Option<Text>,
    pub(super) parent: Option<usize>,
    /// The id of a parent that was not there yet. Meanwhile `parent` is a guess.
    awaited: Option<Box<str>>,
    pub(super) item: T,
}

/// Where a line says that it belongs.
pub(super) struct Link {
    pub(super) parent: Option<usize>,
    awaited: Option<Box<str>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Unseen,
    Climbing,
    Placed,
}

impl Link {
    pub(super) fn to(parent: Option<usize>) -> Self {
        Self { parent, awaited: None }
    }
}

impl<T> Default for Graph<T> {
    fn default() -> Self {
        Self { nodes: Vec::new(), by_id: HashTable::new(), hasher: DefaultHashBuilder::default() }
    }
}

impl<T: PartialEq> Graph<T> {
    /// The latest node so far with this id.
    pub(super) fn find(&self, id: &str) -> Option<usize> {
        let has_id = |at: &usize| self.nodes[*at].id.as_deref() == Some(id);
        // Nearly every parent is the line before.
        self.nodes.len().checked_sub(1).filter(has_id).or_else(|| {
            self.by_id.find(self.hasher.hash_one(id), |(_, at)| has_id(at)).map(|&(_, at)| at)
        })
    }

    /// A link to `parent`, or to `fallback` if the file turns out to have no such line. An empty
    /// `parent` makes a root.
    pub(super) fn link(&self, parent: &str, fallback: Option<usize>) -> Link {
        match self.find(parent) {
            None if !parent.is_empty() => Link { parent: fallback, awaited: Some(parent.into()) },
            found => Link::to(found),
        }
    }

    /// Gives the node's number. One with the id and the parent of an earlier one replaces that.
    pub(super) fn add(
        &mut self,
        record: Record<'_>,
        id: Option<Text>,
        Link { parent, awaited }: Link,
        item: T,
        out: &mut Imported,
    ) -> usize {
        let new = self.nodes.len();
        let node = Node { number: new, line: record.line, id, parent, awaited, item };
        if let Some(id) = &node.id {
            let hash = self.hasher.hash_one(id.as_str());
            let is_same =
                |&(other, at): &(u64, usize)| other == hash && self.nodes[at].id == node.id;
            match self.by_id.entry(hash, is_same, |&(hash, _)| hash) {
                hash_table::Entry::Vacant(slot) => drop(slot.insert((hash, new))),
                hash_table::Entry::Occupied(mut slot) => {
                    let at = slot.get().1;
                    let earlier = &mut self.nodes[at];
                    out.damage.push(earlier.describe_repeat(&node));
                    if earlier.has_parent_of(&node) {
                        earlier.item = node.item;
                        return at;
                    }
                    slot.get_mut().1 = new;
                }
            }
        }
        self.nodes.push(node);
        new
    }

    /// Mends every link. Gives the nodes in the order of the file, except that parents come first.
    pub(super) fn settle(&mut self, out: &mut Imported) -> Vec<usize> {
        (0..self.nodes.len()).for_each(|at| self.find_awaited(at, out));
        let mut visits = vec![Visit::Unseen; self.nodes.len()];
        let (mut order, mut climb) = (Vec::with_capacity(self.nodes.len()), Vec::new());
        for start in 0..self.nodes.len() {
            let mut next = Some(start);
            while let Some(at) = next.filter(|&at| visits[at] == Visit::Unseen) {
                visits[at] = Visit::Climbing;
                climb.push(at);
                next = self.nodes[at].parent;
            }
            if let Some(again) = next.filter(|&at| visits[at] == Visit::Climbing) {
                let cut = self.cut_cycle(&climb, again, order.last().copied(), out);
                climb.drain(cut + 1..).for_each(|at| visits[at] = Visit::Unseen);
            }
            order.extend(climb.drain(..).rev().inspect(|&at| visits[at] = Visit::Placed));
        }
        for node in &self.nodes {
            if let Some(id) = &node.awaited {
                let (id, place) = (Text::from(&**id), self.describe_place(node.parent));
                out.report(node.line, format!("its parent {id:?} is missing; put {place}"));
            }
        }
        order
    }

    /// Each node with its number, in `order`. Their memory is given back as they go, so that the
    /// graph and the session are never both whole.
    pub(super) fn drain(self, order: Vec<usize>) -> impl Iterator<Item = (usize, Node<T>)> {
        let (mut nodes, mut ranks) = (self.nodes, vec![0; order.len()]);
        order.into_iter().enumerate().for_each(|(rank, at)| ranks[at] = rank);
        nodes.sort_unstable_by_key(|node| Reverse(ranks[node.number]));
        core::iter::from_fn(move || {
            if nodes.len() < nodes.capacity() / 8 * 7 {
                nodes.shrink_to_fit();
            }
            nodes.pop().map(|node| (node.number, node))
        })
    }

    fn find_awaited(&mut self, at: usize, out: &mut Imported) {
        let Some(found) = self.nodes[at].awaited.as_deref().and_then(|id| self.find(id)) else {
            return;
        };
        (self.nodes[at].parent, self.nodes[at].awaited) = (Some(found), None);
        if found != at {
            let what = format!("its parent comes later, on line {}", self.nodes[found].line);
            out.report(self.nodes[at].line, what);
        }
    }

    /// `climb` leads back to `again`. Hangs a guessed link, or else the cycle's first line, from
    /// `safe`, and gives that node's place in `climb`.
    fn cut_cycle(
        &mut self,
        climb: &[usize],
        again: usize,
        safe: Option<usize>,
        out: &mut Imported,
    ) -> usize {
        let cycle = climb.iter().copied().enumerate().skip_while(|&(_, at)| at != again);
        let weakest = cycle.min_by_key(|&(_, at)| (self.nodes[at].awaited.is_none(), at));
        let (cut, at) = weakest.expect("`again` was climbed");
        self.nodes[at].parent = safe;
        if self.nodes[at].awaited.is_none() {
            let what = format!("it is its own ancestor; put {}", self.describe_place(safe));
            out.report(self.nodes[at].line, what);
        }
        cut
    }

    fn describe_place(&self, parent: Option<usize>) -> String {
        parent.map_or("first".into(), |at| format!("after line {}", self.nodes[at].line))
    }
}

impl<T: PartialEq> Node<T> {
    fn has_parent_of(&self, other: &Self) -> bool {
        self.awaited == other.awaited && (self.awaited.is_some() || self.parent == other.parent)
    }

    fn describe_repeat(&self, repeat: &Self) -> Damage {
        let outcome = match self.has_parent_of(repeat) {
            true if self.item == repeat.item => "read once",
            true => "this one replaces it",
            false => "both are kept",
        };
        Damage::new(repeat.line, format!("it repeats the id of line {}; {outcome}", self.line))
    }
}
