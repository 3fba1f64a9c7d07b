//! Weighing the failures in the held text against each other.

use alloc::vec::Vec;

use super::cues::{self, LABEL};
use super::failures::{Hit, Patterns};
use super::rows;
use super::shape::{Shape, Tally};
use super::source::Source;
use super::span::{Pos, Span};

/// A failure from which a window may grow.
#[derive(Clone, Copy)]
pub(super) struct Seed {
    pub(super) row: Pos,
    /// The offset in the source of the word that gave it away.
    pub(super) cue: u64,
    pub(super) len: u16,
    pub(super) weight: f32,
    pub(super) verdict: bool,
}

/// A failure this far from the end has lost half of what age can take, which leaves it `OLD`.
const FRESH_BYTES: f32 = 4000.0;
const OLD: f32 = 0.3;
/// What each later failure takes from a failure's weight.
const CROWDING: f32 = 0.04;

/// Failures are gathered a stretch at a time, which bounds memory when every line is one.
const STRETCH: usize = 2048;
/// How far from the end a bare `file:line` counts as a failure.
const DIAGNOSTIC_REACH: u64 = 24 << 10;

/// The weightiest failures, as many as a text of `size` could show.
pub(super) fn find(source: &Source<'_>, patterns: &Patterns, size: usize) -> Vec<Seed> {
    let most = 64 + size / 128;
    let mut seeds: Vec<Seed> = Vec::new();
    let (mut seen, mut hits, mut rank) = (Tally::new(), Vec::new(), 0.0);
    // From the end backwards, so that of several alike the last one counts most.
    for &piece in source.pieces.iter().rev() {
        let mut unread = piece;
        for start in (0..piece.bytes.len()).step_by(STRETCH).rev() {
            let search = start..piece.bytes.len().min(start + STRETCH);
            patterns.find(piece.bytes, search.clone(), |hit| hits.push(hit));
            if source.end.byte - (piece.start.byte + search.end as u64) < DIAGNOSTIC_REACH {
                diagnostics(piece, search, patterns, &mut hits);
            }
            hits.sort_by_key(|hit: &Hit| (hit.line.start, hit.weight));
            while let Some(hit) = hits.pop() {
                if hit.cue >= unread.bytes.len() {
                    continue;
                }
                let row = rows::row_around(source, unread, hit.cue);
                unread = unread.between(unread.start, row.start);
                let repeats = f32::from(seen.add(Shape::of(&piece.bytes[hit.line.clone()])));
                let age = (source.end.byte - row.end.byte) as f32;
                let recency = OLD + (1.0 - OLD) * FRESH_BYTES / (FRESH_BYTES + age);
                let base = f32::from(hit.weight) / f32::from(LABEL);
                let weight = base * recency / (1.0 + repeats) / (1.0 + CROWDING * rank);
                if hit.is_strong() && repeats == 0.0 && !hit.verdict {
                    rank += 1.0;
                }
                let cue = piece.start.byte + hit.cue as u64;
                let seed = Seed {
                    row: row.start,
                    cue,
                    len: hit.line.len() as u16,
                    weight,
                    verdict: hit.verdict,
                };
                match seeds.last_mut() {
                    // One long line gets one window, however many pieces of it are held.
                    Some(last)
                        if last.row.line == row.start.line
                            && !row.start.starts_line
                            && source.is_ragged(row.start) =>
                    {
                        *last = if last.weight < weight { seed } else { *last };
                    }
                    _ => seeds.push(seed),
                }
                if seeds.len() == 2 * most {
                    keep_weightiest(&mut seeds, most);
                }
            }
        }
    }
    keep_weightiest(&mut seeds, most);
    seeds
}

fn keep_weightiest(seeds: &mut Vec<Seed>, most: usize) {
    seeds.sort_unstable_by(|a, b| b.weight.total_cmp(&a.weight).then(b.cue.cmp(&a.cue)));
    seeds.truncate(most);
}

fn diagnostics(
    piece: Span<'_>,
    search: core::ops::Range<usize>,
    patterns: &Patterns,
    hits: &mut Vec<Hit>,
) {
    for start in
        memchr::memchr_iter(b'\n', &piece.bytes[search.clone()]).map(|at| search.start + at + 1)
    {
        if cues::is_diagnostic(&piece.bytes[start..]) {
            let near = &piece.bytes[start..piece.bytes.len().min(start + 400)];
            let line = &near[..memchr::memchr(b'\n', near).map_or(near.len(), |at| at + 1)];
            if !patterns.ignores(line) {
                let weight = cues::SYMPTOM / if cues::is_mild(line) { 4 } else { 1 };
                hits.push(Hit {
                    line: start..start + line.len(),
                    cue: start,
                    weight,
                    verdict: false,
                });
            }
        }
    }
}
