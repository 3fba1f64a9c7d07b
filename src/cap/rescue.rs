//! The default layout: windows that grow from the head, the tail and each failure.
//!
//! Every window has a weight, and its claim on the next row is that weight over the distance it
//! has already grown. The strongest claim is met first, until nothing more fits. The constants are
//! tuned with the `recall` benchmark.

use alloc::collections::BTreeMap;

use super::claims::Claims;
use super::cues::Role;
use super::failures::Patterns;
use super::rows::Direction::{Down, Up};
use super::rows::{Cursor, Run};
use super::seeds::{self, Seed};
use super::selection::Selection;
use super::shape::{Shape, Tally};
use super::span::Span;
use super::{clip, line};

/// The distance at which every window starts, so that its first rows have a finite claim.
const START: f32 = 250.0;
/// The weights of the two ends, where a fresh and plain failure has 1.
const HEAD_WEIGHT: f32 = 0.02;
const TAIL_WEIGHT: f32 = 0.6;
/// The shares of the budget that the two ends get ahead of every failure.
const HEAD_SHARE: f32 = 0.02;
const TAIL_SHARE: f32 = 0.08;
/// What the tail keeps of both when a CI runner has said where the failing step ended.
const CLEAN_UP: f32 = 0.2;
/// How much of a failure's weight goes to the rows above and below it. An error is explained by
/// what follows it, and a verdict by what came before.
const ABOVE_CAUSE: f32 = 0.35;
const BELOW_CAUSE: f32 = 1.0;
const ABOVE_VERDICT: f32 = 0.8;
const BELOW_VERDICT: f32 = 0.15;
const ABOVE_STEP_END: f32 = 0.6;
/// How far a character carries a window: in a failure's own line, in an indented row, in one that
/// looks like a row already shown, and in the part of a long row that was cut at first.
const OWN_LINE: f32 = 0.2;
const INDENTED: f32 = 0.22;
const FAMILIAR: f32 = 3.0;
const CLIPPED: f32 = 4.0;
/// How much further a passing test carries it.
const PASSING: f32 = 600.0;
/// The weight that a window leaves behind when it leaps over similar rows.
const UNFOLD: f32 = 0.15;
/// The shares of the budget that one long line may take at first.
const FAILURE_WIDTH: f32 = 0.55;
const ROW_WIDTH: f32 = 0.25;
/// The narrowest that a line is made to spare room, and the widest that it is shown in part.
const MIN_WIDTH: usize = 80;
const MAX_WIDTH: usize = 880;
/// How often in a row a window may find its next row already shown before it gives up.
const MAX_OVERTAKEN: u8 = 8;

pub(super) fn select(selection: &mut Selection<'_, '_>, patterns: &Patterns) {
    selection.plain_line_ends = !selection.cleaner.verbatim;
    let (source, size) = (selection.source, selection.room.size);
    let seeds = seeds::find(source, patterns, size);
    let tail_worth =
        if seeds.iter().any(|seed| seed.role == Role::StepFailed) { CLEAN_UP } else { 1.0 };
    let mut layout = Layout {
        selection,
        claims: Claims::new(),
        shown: Tally::default(),
        runs: Default::default(),
        waiting: BTreeMap::new(),
    };
    let (head, tail) =
        (Cursor { at: source.start, direction: Down }, Cursor { at: source.end, direction: Up });
    layout.queue(Window::at_end(
        tail,
        tail_worth * TAIL_WEIGHT,
        tail_worth * TAIL_SHARE * size as f32,
    ));
    layout.queue(Window::at_end(head, HEAD_WEIGHT, HEAD_SHARE * size as f32));
    for (rank, seed) in seeds.into_iter().enumerate() {
        layout.waiting.entry(seed.row.byte).or_insert(seed);
        // Even a small budget has room for the weightiest failure.
        layout.claim_failure(
            seed,
            if rank == 0 { seed.weight.max(2.0 * TAIL_WEIGHT) } else { seed.weight_alone() },
        );
    }
    while let Some(want) = layout.claims.pop() {
        match want {
            Want::Failure(row) => layout.show_failure(row),
            Want::Grow(window) => layout.grow(window),
            Want::Widen(cursor) => layout.widen(cursor),
            Want::Whole(cursor) => layout.show_whole(cursor),
        }
    }
}

struct Layout<'l, 's, 'a> {
    selection: &'l mut Selection<'s, 'a>,
    claims: Claims<Want>,
    /// The failures that have not had their turn, by the start of their row.
    waiting: BTreeMap<u64, Seed>,
    shown: Tally,
    /// For each direction, the runs by their first and last offset, so that none is walked twice.
    runs: [BTreeMap<u64, (u64, Run)>; 2],
}

enum Want {
    /// The failure whose row starts at this offset.
    Failure(u64),
    Grow(Window),
    /// More of a long line, which was shown narrow.
    Widen(Cursor),
    /// All of a long line, if there turns out to be room.
    Whole(Cursor),
}

#[derive(Clone, Copy)]
struct Window {
    cursor: Cursor,
    weight: f32,
    grown: f32,
    /// How far it may grow ahead of every other claim.
    owed: f32,
    /// Whether it is the head or the tail and has yet to show anything.
    anchored: bool,
    /// The shape of its last row, and how many in a row have had it.
    streak: Option<(Shape, u8)>,
    folds_similar: bool,
    overtaken: u8,
}

impl Window {
    fn new(cursor: Cursor, weight: f32) -> Self {
        Self {
            cursor,
            weight,
            grown: 0.0,
            owed: 0.0,
            anchored: false,
            streak: None,
            folds_similar: true,
            overtaken: 0,
        }
    }

    fn at_end(cursor: Cursor, weight: f32, owed: f32) -> Self {
        Self { owed, anchored: true, ..Self::new(cursor, weight) }
    }

    fn strength(&self) -> f32 {
        if self.anchored || self.owed > 0.0 { f32::MAX } else { self.weight / (START + self.grown) }
    }

    /// How many of its last rows have had this shape.
    fn streak_of(&self, shape: Shape) -> u8 {
        self.streak.filter(|&(last, _)| last == shape).map_or(0, |(_, rows)| rows)
    }
}

impl<'a> Layout<'_, '_, 'a> {
    /// Queues a window by the claim that it has on its next row.
    fn queue(&mut self, mut window: Window) {
        let Some(row) =
            window.cursor.row(self.selection.source).filter(|&row| self.reaches(window, row))
        else {
            return;
        };
        let parts = clip::parts(self.selection, row, self.width(ROW_WIDTH), None);
        let size = parts.into_iter().map(|part| self.selection.size(part)).sum::<usize>() as f32;
        window.owed -= size;
        window.grown += self.distance(row, size);
        self.claims.push(window.strength(), Want::Grow(window));
    }

    /// A hole ends a window, unless it is binary data or the same line or flood goes on beyond it.
    fn reaches(&self, window: Window, row: Span<'_>) -> bool {
        let hole = window.cursor.hole_before(row);
        hole.start == hole.end
            || window.anchored
            || !window.cursor.at.starts_line
            || window.streak_of(Shape::of(row.bytes)) > 0
            || self.selection.source.binary_bytes(&hole) > 0
    }

    /// How far a row of `size` carries a window from its failure.
    fn distance(&self, row: Span<'_>, size: f32) -> f32 {
        let text = start_of(row);
        let indented = if line::is_indented(text) { INDENTED } else { 1.0 };
        let familiar = if self.shown.count(Shape::of(text)) > 0 { FAMILIAR } else { 1.0 };
        size * indented * familiar + if line::is_pass(text) { PASSING } else { 0.0 }
    }

    fn width(&self, share: f32) -> usize {
        ((self.selection.room.size as f32 * share) as usize).clamp(MIN_WIDTH, MAX_WIDTH)
    }

    fn show(&mut self, row: Span<'a>, width: usize) -> bool {
        self.selection.take(&clip::parts(self.selection, row, width, None))
    }

    fn note_shown(&mut self, row: Span<'a>, weight: f32) {
        self.shown.add(Shape::of(start_of(row)));
        for start in [row.start.byte, row.end.byte] {
            if let Some(&seed) = self.waiting.get(&start).filter(|seed| seed.mid_block) {
                self.claim_failure(seed, seed.weight);
            }
        }
        let cursor = Cursor { at: row.start, direction: Down };
        let strength = |len: usize| weight / (START + CLIPPED * len as f32);
        if row.bytes.len() > self.width(ROW_WIDTH) {
            self.claims.push(strength(start_of(row).len()), Want::Widen(cursor));
        }
        if row.bytes.len() > MAX_WIDTH {
            self.claims.push(strength(row.bytes.len()), Want::Whole(cursor));
        }
    }

    fn show_whole(&mut self, cursor: Cursor) {
        let source = self.selection.source;
        let is_held = |row: &Span<'_>| !source.is_ragged(row.start) && !source.is_ragged(row.end);
        if let Some(row) = cursor.row(source).filter(is_held) {
            self.show(row, usize::MAX);
        }
    }

    fn widen(&mut self, cursor: Cursor) {
        if let Some(row) = cursor.row(self.selection.source) {
            self.show(row, MAX_WIDTH.min(self.selection.spare() + self.width(ROW_WIDTH)));
        }
    }

    fn claim_failure(&mut self, seed: Seed, weight: f32) {
        self.claims
            .push(weight / (START + OWN_LINE * seed.len as f32), Want::Failure(seed.row.byte));
    }

    fn show_failure(&mut self, row: u64) {
        let Some(seed) = self.waiting.remove(&row) else { return };
        let Some(row) = (Cursor { at: seed.row, direction: Down }).row(self.selection.source)
        else {
            return;
        };
        let parts = clip::parts(self.selection, row, self.width(FAILURE_WIDTH), Some(seed.cue));
        if !self.selection.take_numbered(&parts) {
            return;
        }
        self.note_shown(row, seed.weight);
        let pulls: &[_] = match seed.role {
            Role::Cause => &[(Up, ABOVE_CAUSE), (Down, BELOW_CAUSE)],
            Role::Verdict => &[(Up, ABOVE_VERDICT), (Down, BELOW_VERDICT)],
            Role::StepPassed | Role::StepFailed => &[(Up, ABOVE_STEP_END)],
        };
        for &(direction, pull) in pulls {
            let window = Window::new(Cursor::past(row, direction), seed.weight * pull);
            self.queue(Window { streak: Some((Shape::of(row.bytes), 1)), ..window });
        }
    }

    fn grow(&mut self, mut window: Window) {
        let Some(row) = window.cursor.row(self.selection.source) else { return };
        if self.overtake(window, row) {
            return;
        }
        let shape = Shape::of(row.bytes);
        let streak = window.streak_of(shape);
        if self.fold(window, row, streak) {
            return;
        }
        let width = self.width(ROW_WIDTH);
        if self.show(row, width)
            || window.anchored && self.show(row, self.selection.spare().min(width) / 2)
        {
            self.note_shown(row, window.weight);
            window.streak = Some((shape, streak.saturating_add(1)));
            let cursor = Cursor::past(row, window.cursor.direction);
            self.queue(Window { cursor, anchored: false, overtaken: 0, ..window });
        }
    }

    /// If another window got to `row` first, this one carries on from the far side of it.
    fn overtake(&mut self, mut window: Window, row: Span<'a>) -> bool {
        // Whatever is cut from a row, its end is shown.
        let Some(shown) = self.selection.around(row.end.byte - 1) else { return false };
        let direction = window.cursor.direction;
        let edge = if direction == Up { shown.start } else { shown.end };
        let cursor = if edge.starts_line {
            Cursor { at: edge, direction }
        } else {
            Cursor::past(row, direction)
        };
        let skipped =
            cursor.at.byte.abs_diff(window.cursor.at.byte).saturating_sub(row.bytes.len() as u64)
                as f32;
        (window.grown, window.owed) = (window.grown + skipped * INDENTED, window.owed - skipped);
        if window.overtaken < MAX_OVERTAKEN {
            self.queue(Window {
                cursor,
                anchored: false,
                overtaken: window.overtaken + 1,
                ..window
            });
        }
        true
    }

    /// Leaps to the far end of the run that goes on with `row`, if it is long enough to be worth a
    /// marker. Lines that are only similar, and no progress frames, leave a weaker window behind, which may yet show them.
    fn fold(&mut self, window: Window, row: Span<'a>, streak: u8) -> bool {
        let last = window.cursor.turned().row(self.selection.source);
        let is_copy = last.is_some_and(|last| last.bytes == row.bytes) && !window.anchored;
        if !(is_copy || streak == 2) || !window.folds_similar {
            return false;
        }
        let Some(run) = self.run_from(window.cursor, row) else { return false };
        if !run.identical && !clip::ends_with_redraw(row.bytes) {
            let behind = Window {
                weight: window.weight * UNFOLD,
                folds_similar: false,
                owed: 0.0,
                ..window
            };
            self.claims.push(behind.strength(), Want::Grow(behind));
        }
        self.queue(Window {
            cursor: run.before_last,
            streak: Some((Shape::of(row.bytes), u8::MAX)),
            ..window
        });
        true
    }

    fn run_from(&mut self, cursor: Cursor, row: Span<'a>) -> Option<Run> {
        const WORTH_FOLDING: u64 = 80;
        let near = cursor.at.byte;
        let is_long = |run: &Run| near.abs_diff(run.before_last.at.byte) >= WORTH_FOLDING;
        let runs = &mut self.runs[cursor.direction as usize];
        if let Some((_, &(_, run))) =
            runs.range(..=near).next_back().filter(|(_, (end, _))| near <= *end)
        {
            return Some(run).filter(is_long);
        }
        let run = Some(cursor.skip_run(self.selection.source, row))
            .filter(|run| run.rows >= 4 && is_long(run))?;
        let far = run.before_last.at.byte;
        runs.insert(near.min(far), (near.max(far), run));
        Some(run)
    }
}

/// As much of a row as is needed to judge it.
fn start_of(row: Span<'_>) -> &[u8] {
    &row.bytes[..row.bytes.len().min(MAX_WIDTH)]
}
