//! An item's bytes, with the offsets and line numbers that they have in their source.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

use bytes::Bytes;

use super::seams::Seams;
use crate::cap::count_lines;

/// The line index has one count for each block of this many bytes.
const BLOCK: usize = 16 << 10;

/// All of a source, or its two ends.
#[derive(Clone, PartialEq)]
pub(super) struct Body {
    pub(super) head: Part,
    pub(super) tail: Option<Box<Part>>,
}

impl Body {
    pub(super) fn whole(bytes: Vec<u8>) -> Self {
        Self::sharing(exact(bytes))
    }

    /// For bytes that no stash will hold, since they may keep a larger buffer alive.
    pub(super) fn sharing(bytes: Bytes) -> Self {
        Self { head: Part::sharing(0, 1, bytes), tail: None }
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = &Part> {
        [&self.head].into_iter().chain(self.tail.as_deref())
    }

    pub(super) fn last(&self) -> &Part {
        self.tail.as_deref().unwrap_or(&self.head)
    }

    /// The length of the source.
    pub(super) fn len(&self) -> u64 {
        self.last().end()
    }

    /// The lines in the source.
    pub(super) fn lines(&self) -> u64 {
        self.last().last_line()
    }

    /// The bytes of the source that were not kept.
    pub(super) fn hole(&self) -> Option<Range<u64>> {
        self.tail.as_ref().map(|tail| self.head.end()..tail.start)
    }

    /// Where `line` starts. For one in the hole, that is where the hole does.
    pub(super) fn start_of(&self, line: u64) -> u64 {
        let starts_in_head = line <= self.head.line_at(self.head.bytes.len());
        let tail = self.tail.as_deref().filter(|tail| !starts_in_head && tail.first_line <= line);
        let part = tail.unwrap_or(&self.head);
        part.start + part.start_of(line) as u64
    }

    pub(super) fn held(&self) -> usize {
        self.parts().map(|part| part.bytes.len()).sum()
    }

    pub(super) fn memory(&self) -> usize {
        /// The same on every platform, so that all of them evict alike.
        const TAIL_OVERHEAD: usize = 128;
        self.head.memory() + self.tail.as_ref().map_or(0, |tail| TAIL_OVERHEAD + tail.memory())
    }

    /// The longest source that is sure to fit whole in `memory`.
    pub(super) fn room_in(memory: usize) -> usize {
        memory.saturating_sub(memory.div_ceil(BLOCK) * size_of::<u64>() + size_of::<Seams>())
    }
}

/// A stretch of a source. An `at` is an index into its own bytes.
#[derive(Clone, PartialEq)]
pub(super) struct Part {
    pub(super) start: u64,
    pub(super) first_line: u64,
    pub(super) bytes: Bytes,
    /// How many there are up to the end of each block.
    line_feeds: Box<[u64]>,
    pub(super) seams: Option<Box<Seams>>,
}

impl Part {
    pub(super) fn new(start: u64, first_line: u64, bytes: Vec<u8>) -> Self {
        Self::sharing(start, first_line, exact(bytes))
    }

    fn sharing(start: u64, first_line: u64, bytes: Bytes) -> Self {
        let mut total = 0;
        let line_feeds = bytes.chunks(BLOCK).map(|block| {
            total += count_lines(block);
            total
        });
        Self {
            start,
            first_line,
            line_feeds: line_feeds.collect(),
            seams: Seams::of(&bytes),
            bytes,
        }
    }

    fn memory(&self) -> usize {
        let seams = self.seams.as_deref().map_or(0, size_of_val);
        self.bytes.len() + size_of_val(&*self.line_feeds) + seams
    }

    pub(super) fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    /// The line of its last byte.
    pub(super) fn last_line(&self) -> u64 {
        self.bytes.len().checked_sub(1).map_or(self.first_line - 1, |at| self.line_at(at))
    }

    /// The indexes of those of its bytes that lie within `range` of the source.
    pub(super) fn within(&self, range: &Range<u64>) -> Range<usize> {
        let at = |byte: u64| (byte.clamp(self.start, self.end()) - self.start) as usize;
        at(range.start)..at(range.end.max(range.start))
    }

    pub(super) fn line_at(&self, at: usize) -> u64 {
        let block = at / BLOCK;
        self.first_line + self.before(block) + count_lines(&self.bytes[block * BLOCK..at])
    }

    /// Where `line` starts, or else the nearer end.
    pub(super) fn start_of(&self, line: u64) -> usize {
        let wanted = line.saturating_sub(self.first_line);
        let block = self.line_feeds.partition_point(|&count| count < wanted);
        match self.bytes.get(block * BLOCK..).filter(|_| block < self.line_feeds.len()) {
            _ if wanted == 0 => 0,
            Some(rest) => {
                let nth = (wanted - self.before(block) - 1) as usize;
                let feed = memchr::memchr_iter(b'\n', rest).nth(nth);
                block * BLOCK + feed.expect("the index counted it") + 1
            }
            None => self.bytes.len(),
        }
    }

    fn before(&self, block: usize) -> u64 {
        block.checked_sub(1).map_or(0, |previous| self.line_feeds[previous])
    }
}

/// With no spare capacity, so that its length is all the memory that it holds.
fn exact(bytes: Vec<u8>) -> Bytes {
    bytes.into_boxed_slice().into()
}
