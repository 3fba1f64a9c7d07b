//! A text with holes, which are filled in order of rank for as long as there is room.
//!
//! A hole always holds a brief version of what may replace it. So the text is complete and within
//! its room after every step.

use alloc::collections::BinaryHeap;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

use crate::budget::Room;

/// The lower, the sooner.
pub(super) type Rank = u32;

pub(super) struct Draft<S> {
    pub(super) text: String,
    holes: Vec<Hole<S>>,
}

struct Hole<S> {
    brief: Range<usize>,
    rank: Rank,
    step: S,
    /// The draft that has replaced the brief text.
    filling: Option<usize>,
}

impl<S: Copy> Draft<S> {
    pub(super) fn new() -> Self {
        Self { text: String::new(), holes: Vec::new() }
    }

    pub(super) fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Adds `brief`, which `step` may replace.
    pub(super) fn hole(&mut self, brief: &str, rank: Rank, step: S) {
        let start = self.text.len();
        self.push(brief);
        self.holes.push(Hole { brief: start..self.text.len(), rank, step, filling: None });
    }

    /// Fills the holes with what `expand` writes, given the room that there is for it. An empty
    /// draft leaves its hole as it is. There is no result if this draft is already too long.
    pub(super) fn fill(
        self,
        room: Room,
        mut expand: impl FnMut(&mut Self, S, usize),
    ) -> Option<String> {
        let mut left = room.size.checked_sub(room.unit.len(&self.text))?;
        let mut queue: BinaryHeap<_> = self.queued(0).collect();
        let mut drafts = Vec::from([self]);
        while let Some(Reverse((_, outer, index))) = queue.pop() {
            let hole = &drafts[outer].holes[index];
            let space = left + room.unit.len(&drafts[outer].text[hole.brief.clone()]);
            let mut draft = Self::new();
            expand(&mut draft, hole.step, space);
            let Some(rest) = space.checked_sub(room.unit.len(&draft.text)) else {
                continue;
            };
            if !draft.text.is_empty() || !draft.holes.is_empty() {
                left = rest;
                queue.extend(draft.queued(drafts.len()));
                drafts[outer].holes[index].filling = Some(drafts.len());
                drafts.push(draft);
            }
        }
        Some(flatten(&drafts))
    }

    fn queued(&self, own: usize) -> impl Iterator<Item = Reverse<(Rank, usize, usize)>> {
        self.holes.iter().enumerate().map(move |(index, hole)| Reverse((hole.rank, own, index)))
    }
}

/// A chain of fillings is as long as the budget allows, so this does not recurse.
fn flatten<S>(drafts: &[Draft<S>]) -> String {
    let mut out = String::new();
    let mut stack = Vec::from([(0, 0, 0)]);
    while let Some((own, next_hole, from)) = stack.pop() {
        let draft: &Draft<S> = &drafts[own];
        let mut holes = draft.holes.iter().enumerate().skip(next_hole);
        match holes.find_map(|(index, hole)| Some((index, &hole.brief, hole.filling?))) {
            Some((index, brief, filling)) => {
                out.push_str(&draft.text[from..brief.start]);
                stack.extend([(own, index + 1, brief.end), (filling, 0, 0)]);
            }
            None => out.push_str(&draft.text[from..]),
        }
    }
    out
}
