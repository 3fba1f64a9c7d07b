//! Weighing the failures in the held text against each other.

use alloc::vec::Vec;
use core::ops::Range;

use super::cues::{LABEL, Role, SYMPTOM, Signal};
use super::failures::{Hit, Patterns};
use super::shape::{Shape, Tally};
use super::source::Source;
use super::span::{Pos, Span};
use super::{line, rows};

/// A failure this far before the end of its step has lost half of what age can take.
const FRESH_BYTES: f32 = 6000.0;
/// What is left of the oldest failure's weight.
const OLD: f32 = 0.3;
/// Failures that are further apart than this are separate episodes.
const EPISODE_BYTES: f32 = 3000.0;
/// What each later episode adds to the divisor of a failure's weight.
const CROWDING: f32 = 0.15;
/// What each later failure that looks the same adds to it.
const REPEATING: f32 = 2.0;
/// The factors for a line that starts with a place in a file, and for one that only sums up.
const LOCATED: f32 = 1.3;
const VERDICT: f32 = 0.6;
/// The factor for showing a line by itself when it follows straight on another failure.
const MID_BLOCK: f32 = 0.3;
/// The factor for a line in a step that passed, or in the clean-up after the last one that failed.
const HARMLESS: f32 = 0.1;

/// Failures are gathered a stretch at a time, which bounds memory when every line is one.
const STRETCH: usize = 2048;
/// How far before the end of a step a bare `file:line` counts as a failure.
const LOCATION_REACH: u64 = 24 << 10;

/// A failure from which a window may grow.
#[derive(Clone, Copy)]
pub(super) struct Seed {
    pub(super) row: Pos,
    /// The offset in the source of the word that gave it away.
    pub(super) cue: u64,
    pub(super) len: usize,
    pub(super) weight: f32,
    pub(super) role: Role,
    /// Whether it starts with a place in a file.
    located: bool,
    /// Whether it matches a pattern of the caller's.
    wanted: bool,
    /// Whether it only goes on from a failure in the row above.
    pub(super) mid_block: bool,
}

impl Seed {
    /// Its weight while none of its neighbours is shown.
    pub(super) fn weight_alone(&self) -> f32 {
        if self.mid_block { self.weight * MID_BLOCK } else { self.weight }
    }
}

/// The weightiest failures in order of weight, as many as a text of `size` could show.
pub(super) fn find(source: &Source<'_>, patterns: &Patterns, size: usize) -> Vec<Seed> {
    let mut scales =
        Scales { step_end: source.end.byte, most: 64 + size / 128, ..Scales::default() };
    let mut hits = Vec::new();
    for &piece in source.pieces.iter().rev() {
        let mut unread = piece;
        for start in (0..piece.bytes.len()).step_by(STRETCH).rev() {
            let search = start..piece.bytes.len().min(start + STRETCH);
            patterns.find(piece.bytes, search.clone(), |hit| {
                hits.push(hit);
                0
            });
            let near_end = scales.step_end
                - (piece.start.byte + search.end as u64).min(scales.step_end)
                < LOCATION_REACH;
            if near_end || hits.iter().any(|hit| hit.role == Role::StepFailed) {
                hits.extend(locations(piece.bytes, search, patterns));
            }
            hits.sort_unstable_by_key(|hit: &Hit| (hit.line.start, hit.weight, hit.role, hit.cue));
            while let Some(hit) = hits.pop() {
                if hit.cue < unread.bytes.len() {
                    let row = rows::row_around(source, unread, hit.cue);
                    unread = unread.between(unread.start, row.start);
                    scales.weigh(&hit, piece, row, source.is_ragged(row.start));
                }
            }
        }
    }
    scales.close_episode();
    scales.seeds.extend(scales.latest);
    scales.keep_weightiest();
    scales.seeds
}

/// Takes the failures from the last to the first, so each is weighed knowing what came of it.
#[derive(Default)]
struct Scales {
    seeds: Vec<Seed>,
    most: usize,
    /// Not yet among `seeds`, as the row above may change it.
    latest: Option<Seed>,
    seen: Tally,
    /// Where the current step ends, and how, if a runner said so.
    step_end: u64,
    outcome: Option<Role>,
    any_step_failed: bool,
    later_episodes: f32,
    episode: Option<Episode>,
}

/// Errors close together. The first tends to cause the rest, so it is as fresh as the last.
#[derive(Clone, Copy)]
struct Episode {
    first: Seed,
    freshness: f32,
}

impl Scales {
    fn weigh(&mut self, hit: &Hit, piece: Span<'_>, row: Span<'_>, ragged: bool) {
        let is_apart =
            |episode: Episode| (episode.first.row.byte - row.end.byte) as f32 > EPISODE_BYTES;
        if hit.role >= Role::StepPassed {
            self.enter_step(hit.role, row.end.byte);
        } else if self.episode.is_some_and(is_apart) {
            self.close_episode();
        }
        if hit.role == Role::StepPassed {
            return;
        }
        let text = &piece.bytes[hit.line.clone()];
        let mut seed = self.seed(hit, text, row.start, piece.start.byte + hit.cue as u64);
        let age = (self.step_end - row.end.byte) as f32;
        let freshness = OLD + (1.0 - OLD) * FRESH_BYTES / (FRESH_BYTES + age);
        seed.weight /= 1.0 + REPEATING * f32::from(self.seen.add(Shape::of(text)));
        let is_error = hit.is_strong() && hit.role == Role::Cause;
        if is_error && !ragged {
            let freshness = self.episode.map_or(freshness, |episode| episode.freshness);
            self.episode = Some(Episode { first: seed, freshness });
        }
        seed.weight *= freshness;
        match &mut self.latest {
            // One long line gets one window, however many pieces of it are held.
            Some(latest) if ragged && latest.row.line == row.start.line => {
                *latest = if latest.weight < seed.weight { seed } else { *latest };
                return;
            }
            Some(below) if below.row == row.end && is_error => {
                below.mid_block = below.role == Role::Cause && !below.located;
            }
            _ => {}
        }
        let below = self.latest.replace(seed);
        self.add(below);
    }

    /// A seed with its weight before age and repeats.
    fn seed(&self, hit: &Hit, text: &[u8], row: Pos, cue: u64) -> Seed {
        let (located, wanted) = (line::is_located(text), hit.is_callers_own());
        let factor = |applies, factor| if applies { factor } else { 1.0 };
        let weight = f32::from(hit.weight) / f32::from(LABEL)
            * factor(located, LOCATED)
            * factor(hit.role == Role::Verdict, VERDICT)
            * factor(self.outcome == Some(Role::StepPassed) && !wanted, HARMLESS)
            / (1.0 + CROWDING * self.later_episodes);
        Seed {
            row,
            cue,
            len: text.len(),
            weight,
            role: hit.role,
            located,
            wanted,
            mid_block: false,
        }
    }

    fn close_episode(&mut self) {
        if let Some(Episode { first, freshness }) = self.episode.take() {
            self.later_episodes += 1.0;
            self.add(Some(Seed { weight: first.weight * freshness, ..first }));
        }
    }

    fn enter_step(&mut self, outcome: Role, end: u64) {
        self.close_episode();
        if outcome == Role::StepFailed && !self.any_step_failed {
            // Steps that passed are discounted already.
            let passed_until = if self.outcome.is_some() { self.step_end } else { 0 };
            let later = self.seeds.iter_mut().chain(&mut self.latest);
            for seed in later.filter(|seed| seed.cue >= passed_until && !seed.wanted) {
                seed.weight *= HARMLESS;
            }
            (self.any_step_failed, self.seen) = (true, Tally::default());
        }
        (self.step_end, self.outcome, self.later_episodes) = (end, Some(outcome), 0.0);
    }

    fn add(&mut self, seed: Option<Seed>) {
        self.seeds.extend(seed);
        if self.seeds.len() == 2 * self.most {
            self.keep_weightiest();
        }
    }

    fn keep_weightiest(&mut self) {
        self.seeds.sort_unstable_by(|a, b| {
            b.weight_alone().total_cmp(&a.weight_alone()).then(b.cue.cmp(&a.cue))
        });
        self.seeds.truncate(self.most);
    }
}

/// The lines that start within `search` with a place in a file, whatever they go on to say.
fn locations(bytes: &[u8], search: Range<usize>, patterns: &Patterns) -> impl Iterator<Item = Hit> {
    let starts =
        memchr::memchr_iter(b'\n', &bytes[search.clone()]).map(move |at| search.start + at + 1);
    starts.filter(|&start| line::is_located(&bytes[start..])).filter_map(|start| {
        let mut hit = Hit::at(bytes, start, Signal::cause(SYMPTOM));
        let text = &bytes[hit.line.clone()];
        hit.weight /= if line::is_mild(text) || line::is_indented(text) { 4 } else { 1 };
        (!patterns.ignores(text)).then_some(hit)
    })
}
