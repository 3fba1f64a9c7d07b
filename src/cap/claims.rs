//! A queue that yields the strongest claim first, and of equal ones the earliest.

use alloc::collections::BinaryHeap;
use core::cmp::{Ordering, Reverse};

pub(super) struct Claims<T> {
    heap: BinaryHeap<Claim<T>>,
    made: usize,
}

impl<T> Claims<T> {
    pub(super) fn new() -> Self {
        Self { heap: BinaryHeap::new(), made: 0 }
    }

    /// `strength` is not negative, so its bits sort as it does.
    pub(super) fn push(&mut self, strength: f32, want: T) {
        self.made += 1;
        self.heap.push(Claim { rank: (strength.to_bits(), Reverse(self.made)), want });
    }

    pub(super) fn pop(&mut self) -> Option<T> {
        self.heap.pop().map(|claim| claim.want)
    }
}

struct Claim<T> {
    rank: (u32, Reverse<usize>),
    want: T,
}

impl<T> Ord for Claim<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank.cmp(&other.rank)
    }
}

impl<T> PartialOrd for Claim<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Claim<T> {
    fn eq(&self, other: &Self) -> bool {
        self.rank == other.rank
    }
}

impl<T> Eq for Claim<T> {}
