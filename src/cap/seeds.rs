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
    /// Whether it only goes on from a failure in the row above.
    pub(super) mid_block: bool,
}

impl Seed {
    /// Its weight while none of its neighbours is shown.
    pub(super) fn weight_alone(&self) -> f32 {
        if self.mid_block { self.weight * MID_BLOCK } else { self.weight }
    }
}

/// The weightiest failures, as many as a text of `size` could show.
pub(super) fn find(source: &Source<'_>, patterns: &Patterns, size: usize) -> Vec<Seed> {
    let mut scales = Scales::new(source.end.byte, 64 + size / 128);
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
    scales.seeds.extend(scales.latest);
    scales.keep_weightiest();
    scales.seeds
}

/// Takes the failures from the last to the first, so each is weighed knowing what came of it.
struct Scales {
    seeds: Vec<Seed>,
    /// Not yet among `seeds`, as the row above may change it.
    latest: Option<Seed>,
    most: usize,
    seen: Tally,
    /// Where the current step ends, and how, if a runner said so.
    step_end: u64,
    outcome: Option<Role>,
    any_step_failed: bool,
    episodes: f32,
    episode_start: Option<u64>,
}

impl Scales {
    fn new(end: u64, most: usize) -> Self {
        Self {
            seeds: Vec::new(),
            latest: None,
            most,
            seen: Tally::new(),
            step_end: end,
            outcome: None,
            any_step_failed: false,
            episodes: 0.0,
            episode_start: None,
        }
    }

    fn weigh(&mut self, hit: &Hit, piece: Span<'_>, row: Span<'_>, ragged: bool) {
        if hit.role >= Role::StepPassed {
            self.enter_step(hit.role, row.end.byte);
        }
        if hit.role == Role::StepPassed {
            return;
        }
        let text = &piece.bytes[hit.line.clone()];
        let located = line::is_located(text);
        let weight = self.weight(hit, text, row) * if located { LOCATED } else { 1.0 };
        let cue = piece.start.byte + hit.cue as u64;
        let seed = Seed {
            row: row.start,
            cue,
            len: text.len(),
            weight,
            role: hit.role,
            located,
            mid_block: false,
        };
        match &mut self.latest {
            // One long line gets one window, however many pieces of it are held.
            Some(latest) if ragged && latest.row.line == row.start.line => {
                *latest = if latest.weight < weight { seed } else { *latest };
                return;
            }
            Some(below) if below.row == row.end && hit.role == Role::Cause && hit.is_strong() => {
                below.mid_block = below.role == Role::Cause && !below.located;
            }
            _ => {}
        }
        self.seeds.extend(self.latest.replace(seed));
        if self.seeds.len() == 2 * self.most {
            self.keep_weightiest();
        }
    }

    fn enter_step(&mut self, outcome: Role, end: u64) {
        if outcome == Role::StepFailed && !self.any_step_failed {
            // Steps that passed are discounted already.
            let passed_until = if self.outcome.is_some() { self.step_end } else { 0 };
            for seed in self
                .seeds
                .iter_mut()
                .chain(&mut self.latest)
                .filter(|seed| seed.cue >= passed_until)
            {
                seed.weight *= HARMLESS;
            }
            (self.any_step_failed, self.seen) = (true, Tally::new());
        }
        (self.step_end, self.outcome) = (end, Some(outcome));
        (self.episodes, self.episode_start) = (0.0, None);
    }

    fn weight(&mut self, hit: &Hit, text: &[u8], row: Span<'_>) -> f32 {
        let repeats = f32::from(self.seen.add(Shape::of(text)));
        if self.episode_start.is_some_and(|later| (later - row.end.byte) as f32 > EPISODE_BYTES) {
            (self.episodes, self.episode_start) = (self.episodes + 1.0, None);
        }
        if hit.is_strong() && hit.role == Role::Cause {
            self.episode_start = Some(row.start.byte);
        }
        let age = (self.step_end - row.end.byte) as f32;
        let factor = |applies, factor| if applies { factor } else { 1.0 };
        f32::from(hit.weight) / f32::from(LABEL)
            * (OLD + (1.0 - OLD) * FRESH_BYTES / (FRESH_BYTES + age))
            * factor(hit.role == Role::Verdict, VERDICT)
            * factor(self.outcome == Some(Role::StepPassed) && !hit.is_callers_own(), HARMLESS)
            / (1.0 + REPEATING * repeats)
            / (1.0 + CROWDING * self.episodes)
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
