//! Where each thread ends, and which of them has the leaf.

use alloc::collections::BTreeMap;

use super::tree::{Place, Tree};

/// A thread is named by the entry that opened it, and the main one by `None`.
pub(super) type Opening = Option<Place>;

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Tips {
    pub(super) leaf: Option<Place>,
    /// Of every thread but the leaf's.
    others: BTreeMap<Opening, Option<Place>>,
}

impl Tips {
    pub(super) fn of(&self, tree: &Tree, thread: Opening) -> Option<Place> {
        if thread == tree.thread(self.leaf) {
            return self.leaf;
        }
        self.others.get(&thread).copied().flatten()
    }

    /// Every thread, in no order that means anything.
    pub(super) fn threads(&self, tree: &Tree) -> impl Iterator<Item = Opening> {
        self.threads_from(tree, None)
    }

    /// Those that were opened no earlier than `first`, and the leaf's.
    pub(super) fn threads_from(
        &self,
        tree: &Tree,
        first: Opening,
    ) -> impl Iterator<Item = Opening> {
        self.others.range(first..).map(|(&thread, _)| thread).chain([tree.thread(self.leaf)])
    }

    /// Makes `tip` the end of its thread.
    pub(super) fn move_tip(&mut self, tree: &Tree, tip: Option<Place>) {
        match tree.thread(tip) {
            thread if thread == tree.thread(self.leaf) => self.leaf = tip,
            thread => drop(self.others.insert(thread, tip)),
        }
    }

    /// Makes `leaf` the end of its thread, and that thread the current one.
    pub(super) fn move_leaf(&mut self, tree: &Tree, leaf: Option<Place>) {
        let (left, entered) = (tree.thread(self.leaf), tree.thread(leaf));
        if left != entered {
            self.others.insert(left, self.leaf);
            self.others.remove(&entered);
        }
        self.leaf = leaf;
    }

    /// Moves a tip on to a new entry if it follows that tip or opens a thread, and says if it did.
    pub(super) fn follow(&mut self, tree: &Tree, new: Place, parent: Option<Place>) -> bool {
        let thread = tree.thread(Some(new));
        let follows = thread == Some(new) || self.of(tree, thread) == parent;
        if follows {
            self.move_tip(tree, Some(new));
        }
        follows
    }
}
