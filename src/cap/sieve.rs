//! The store of the rescue layout: the head, the tail, and the most promising blocks in between.
//!
//! Bytes gather in one buffer. Each time that it is exactly full, its blocks are scored and the
//! survivors move down, so what survives depends on the bytes alone and not on their chunks.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::{Range, RangeInclusive};

use super::cues::{LABEL, Role};
use super::failures::{Hit, Patterns};
use super::shape::{Shape, Tally};
use super::span::{Pos, Span};

const BLOCK: usize = 1024;

/// What context loses of its score with each block that it lies from a failure.
const FADE: u8 = 4;
/// What the first failures gain, as they tend to cause the later ones.
const FIRST_FAILURES: u64 = 8;
const FIRST_BONUS: u8 = 20;
/// The score of what came just before a flood of frames or of similar lines.
const BEFORE_FLOOD: u8 = 70;

#[derive(Clone)]
pub(super) struct Sieve {
    quota: Quota,
    bytes: Vec<u8>,
    /// One for each full block of `bytes` that has been through a sifting.
    blocks: Vec<Block>,
    /// Where the bytes after those blocks start.
    fresh: Pos,
    /// How many of `blocks` have been searched for failures.
    searched: usize,
    seen: Option<Tally>,
    novel_failures: u64,
}

/// Sizes, in blocks.
#[derive(Clone, Copy)]
struct Quota {
    head: usize,
    middle: usize,
    tail: usize,
    total: usize,
    /// How far context may reach from a failure.
    context: usize,
}

#[derive(Clone, Copy)]
struct Block {
    start: Pos,
    /// The offset from which the source is copies of one line, up to the end of this block.
    repeats_from: u64,
    score: u8,
}

impl Sieve {
    pub(super) fn new(max_bytes: usize, start: Pos) -> Self {
        let text = (max_bytes / BLOCK).min(usize::MAX / BLOCK / 16);
        let quota = Quota {
            head: 4 + text / 2,
            middle: 56 + text,
            tail: 32 + 2 * text,
            total: 160 + 6 * text,
            context: (2 + text / 4).min(16),
        };
        Self {
            quota,
            bytes: Vec::new(),
            blocks: Vec::new(),
            fresh: start,
            searched: 0,
            seen: None,
            novel_failures: 0,
        }
    }

    pub(super) fn push(&mut self, mut chunk: &[u8], patterns: &Patterns) {
        let capacity = self.quota.total * BLOCK;
        while !chunk.is_empty() {
            if self.bytes.len() == capacity {
                self.sift(patterns);
            }
            let (now, later) = chunk.split_at(chunk.len().min(capacity - self.bytes.len()));
            let needed = self.bytes.len() + now.len();
            if needed > self.bytes.capacity() {
                // Plain doubling could hold nearly twice the capacity while it moves.
                let grown = needed.max(2 * self.bytes.len());
                self.bytes.reserve_exact(
                    if grown > capacity / 4 { capacity } else { grown } - self.bytes.len(),
                );
            }
            self.bytes.extend_from_slice(now);
            chunk = later;
        }
    }

    pub(super) fn end(&self) -> Pos {
        self.fresh.after(&self.bytes[self.blocks.len() * BLOCK..])
    }

    pub(super) fn held(&self) -> Vec<Span<'_>> {
        let (mut held, mut at) = (Vec::new(), 0);
        let mut pieces = self.blocks.chunk_by(Block::touches).peekable();
        while let Some(piece) = pieces.next().filter(|_| pieces.peek().is_some()) {
            held.push(Span::new(piece[0].start, &self.bytes[at * BLOCK..][..piece.len() * BLOCK]));
            at += piece.len();
        }
        let start = self.blocks.get(at).map_or(self.fresh, |block| block.start);
        held.push(Span::new(start, &self.bytes[at * BLOCK..]));
        held
    }

    /// The runs of one line that reach across a hole.
    pub(super) fn runs(&self) -> Vec<Range<u64>> {
        let after_holes = self.blocks.windows(2).filter(|pair| !Block::touches(&pair[0], &pair[1]));
        after_holes.map(|pair| pair[1].repeats_from..pair[1].start.byte + BLOCK as u64).collect()
    }

    fn sift(&mut self, patterns: &Patterns) {
        self.index_fresh_blocks();
        // The tail is left for the next round, so every failure has its context at hand.
        let tail = self.quota.total - self.quota.tail;
        self.score_failures(self.searched..tail, patterns);
        self.score_flood_onset(tail);
        self.drop_weakest(tail);
        self.searched = self.blocks.len() - self.quota.tail;
    }

    fn index_fresh_blocks(&mut self) {
        self.blocks.reserve_exact(self.quota.total - self.blocks.len());
        for index in self.blocks.len()..self.quota.total {
            let (start, end) = (self.fresh, (index + 1) * BLOCK);
            self.fresh = start.after(&self.bytes[end - BLOCK..end]);
            let repeats_from = match self.blocks.last() {
                Some(last) if repeats_one_line(&self.bytes[end - 2 * BLOCK..end]) => {
                    last.repeats_from.min(last.start.byte)
                }
                _ => self.fresh.byte,
            };
            self.blocks.push(Block { start, repeats_from, score: 0 });
        }
    }

    fn score_failures(&mut self, blocks: Range<usize>, patterns: &Patterns) {
        let Self { bytes, seen, novel_failures, quota, .. } = self;
        let seen = seen.get_or_insert_default();
        let first = piece_start(&self.blocks, blocks.start);
        let (bytes, scored) = (&bytes[first * BLOCK..], &mut self.blocks[first..]);
        let search = (blocks.start - first) * BLOCK..(blocks.end - first) * BLOCK;
        patterns.find(bytes, search, |hit: Hit| {
            let score = match seen.add(Shape::of(&bytes[hit.line.clone()])) {
                _ if hit.role == Role::StepFailed => hit.weight + FIRST_BONUS,
                0 if hit.is_strong() => {
                    *novel_failures += 1;
                    hit.weight + if *novel_failures <= FIRST_FAILURES { FIRST_BONUS } else { 0 }
                }
                repeats => hit.weight / repeats.saturating_add(1),
            };
            let context = match hit.role {
                _ if score <= 2 * FADE => (0, 0),
                Role::Cause => (2, quota.context),
                Role::Verdict => (quota.context, 1),
                Role::StepPassed => (0, 0),
                Role::StepFailed => (6 + quota.context, 0),
            };
            let line = hit.line.start / BLOCK..=(hit.line.end - 1) / BLOCK;
            let next_block = (line.end() + 1) * BLOCK;
            if score > 0 {
                raise(scored, line, score, context);
            }
            // The block's place is safe, so its other lines can wait for the layout.
            if score >= LABEL { next_block } else { 0 }
        });
    }

    /// A flood can push everything else out of the tail, so what came before it is kept as well.
    fn score_flood_onset(&mut self, tail: usize) {
        const STRIDE: usize = 8;
        let flood_at = |index: usize| flood(&self.bytes[index * BLOCK..][..BLOCK]);
        let Some(shape) = flood_at(tail) else { return };
        let first = piece_start(&self.blocks, tail);
        let differs = |&index: &usize| flood_at(index) != Some(shape);
        let coarse = (first..tail).rev().step_by(STRIDE).find(differs).unwrap_or(first);
        if let Some(onset) = (coarse..tail.min(coarse + STRIDE)).rev().find(differs) {
            let lead = (onset - first).saturating_sub(self.quota.context)..=onset - first + 1;
            raise(&mut self.blocks[first..], lead, BEFORE_FLOOD, (0, 0));
        }
    }

    fn drop_weakest(&mut self, tail: usize) {
        // Whatever the tail turns out to hold, the blocks before it may be its context.
        let middle = self.quota.head..tail - 2;
        let mut ranked: Vec<_> =
            middle.clone().filter(|&index| self.blocks[index].score > 0).collect();
        if ranked.len() > self.quota.middle {
            let rank = |&index: &usize| Reverse((self.blocks[index].score, index));
            for &mut index in ranked.select_nth_unstable_by_key(self.quota.middle - 1, rank).2 {
                self.blocks[index].score = 0;
            }
        }
        let mut kept = 0;
        for index in 0..self.blocks.len() {
            if self.blocks[index].score > 0 || !middle.contains(&index) {
                if kept < index {
                    self.bytes.copy_within(index * BLOCK..(index + 1) * BLOCK, kept * BLOCK);
                    self.blocks[kept] = self.blocks[index];
                }
                kept += 1;
            }
        }
        self.blocks.truncate(kept);
        self.bytes.truncate(kept * BLOCK);
    }
}

impl Block {
    fn touches(&self, next: &Self) -> bool {
        self.start.byte + BLOCK as u64 == next.start.byte
    }
}

/// The first block that is joined to the one at `index` with no hole between.
fn piece_start(blocks: &[Block], index: usize) -> usize {
    (1..=index).rev().find(|&at| !blocks[at - 1].touches(&blocks[at])).unwrap_or(0)
}

/// Gives `score` to the blocks of `core`, and a fading score to some blocks before and after it.
fn raise(
    blocks: &mut [Block],
    core: RangeInclusive<usize>,
    score: u8,
    (before, after): (usize, usize),
) {
    let (first, last) = core.into_inner();
    for index in first.saturating_sub(before)..blocks.len().min(last + after + 1) {
        let distance = first.saturating_sub(index) + index.saturating_sub(last);
        // Context is worth at most half, so that it never displaces another failure's own line.
        let faded = (score / 2).saturating_sub(FADE.saturating_mul(distance as u8)).max(1);
        blocks[index].score = blocks[index].score.max(if distance == 0 { score } else { faded });
    }
}

/// Whether `bytes`, which may start and end anywhere, are several copies of one line.
fn repeats_one_line(bytes: &[u8]) -> bool {
    let mut ends = memchr::memchr_iter(b'\n', &bytes[..BLOCK]);
    let (Some(first), Some(second)) = (ends.next(), ends.next()) else { return false };
    let period = second - first;
    bytes[period..] == bytes[..bytes.len() - period]
}

/// The shape of a block that lies inside one line, or whose lines all look alike.
fn flood(block: &[u8]) -> Option<Shape> {
    let Some(first_end) = memchr::memchr(b'\n', block) else { return Some(Shape::of(b"")) };
    let lines = block[first_end + 1..].split_inclusive(|&b| b == b'\n');
    let mut shapes = lines.filter(|line| line.ends_with(b"\n")).take(64).map(Shape::of);
    let shape = shapes.next()?;
    shapes.all(|other| other == shape).then_some(shape)
}
