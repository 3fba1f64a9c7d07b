//! The default layout: windows that grow from the head, the tail and each failure.
//!
//! Every window has a weight, and its claim on the next line is that weight over the distance it
//! has already grown. The strongest claim is met first, until nothing more fits.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::ops::Range;

use super::cues;
use super::failures::Patterns;
use super::rows::Direction::{Down, Up};
use super::rows::{self, Cursor, Run};
use super::seeds::{self, Seed};
use super::selection::Selection;
use super::shape::{Shape, Tally};
use super::span::Span;

/// The distance at which every window starts, so that its first rows have a finite claim.
const START: f32 = 200.0;
/// The weights of the two ends, where a fresh and plain failure has 1.
const HEAD_WEIGHT: f32 = 0.02;
const TAIL_WEIGHT: f32 = 0.6;
/// The shares of the budget that the two ends get ahead of every failure.
const HEAD_SHARE: f32 = 0.04;
const TAIL_SHARE: f32 = 0.08;
/// How much of a failure's weight goes to the rows above and below it. An error is explained by
/// what follows it, and a verdict by what came before.
const ABOVE_CAUSE: f32 = 0.35;
const BELOW_CAUSE: f32 = 1.0;
const ABOVE_VERDICT: f32 = 0.8;
const BELOW_VERDICT: f32 = 0.15;
/// How far a row of each kind carries a window, beside a plain row of its size.
const INDENTED: f32 = 0.6;
const PASSING: f32 = 4.0;
const FAMILIAR: f32 = 2.0;
/// The weight that a window leaves behind when it leaps over similar rows.
const UNFOLD: f32 = 0.15;
/// The shares of the budget that one long line may take at first.
const FAILURE_WIDTH: f32 = 0.55;
const ROW_WIDTH: f32 = 0.25;
/// No line is shown wider than this, whatever the budget.
const MAX_WIDTH: usize = 880;
/// How often in a row a window may find its next line already shown before it gives up.
const MAX_OVERTAKEN: u8 = 8;

pub(super) fn select(selection: &mut Selection<'_, '_>, patterns: &Patterns) {
    selection.plain_line_ends = !selection.cleaner.verbatim;
    let (source, size) = (selection.source, selection.room.size as f32);
    let mut layout = Layout {
        selection,
        claims: BinaryHeap::new(),
        shown: Tally::new(),
        runs: Vec::new(),
        made: 0,
    };
    let mut tail = Window::new(Cursor { at: source.end, direction: Up }, TAIL_WEIGHT);
    let mut head = Window::new(Cursor { at: source.start, direction: Down }, HEAD_WEIGHT);
    (tail.owed, head.owed) = (size * TAIL_SHARE, size * HEAD_SHARE);
    (tail.anchored, head.anchored) = (true, true);
    layout.queue(tail);
    layout.queue(head);
    for seed in seeds::find(source, patterns, layout.selection.room.size) {
        layout.claim(seed.weight / (START + 0.5 * seed.len as f32), Want::Failure(seed));
    }
    layout.settle();
}

struct Layout<'l, 's, 'a> {
    selection: &'l mut Selection<'s, 'a>,
    claims: BinaryHeap<Claim>,
    shown: Tally,
    /// The runs that have been measured, so that none is walked twice in one direction.
    runs: Vec<(Range<u64>, Cursor)>,
    made: u32,
}

struct Claim {
    strength: f32,
    order: u32,
    want: Want,
}

enum Want {
    Failure(Seed),
    Grow(Window),
    /// More of a long line, which was shown narrow.
    Widen(Cursor),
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
    folds: bool,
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
            folds: true,
            overtaken: 0,
        }
    }
}

impl<'a> Layout<'_, '_, 'a> {
    fn settle(&mut self) {
        let mut refused = Vec::new();
        while let Some(claim) = self.claims.pop() {
            if !self.meet(&claim) && refused.len() < 16 {
                refused.push(claim);
            }
        }
        self.selection.drop_needless_numbers();
        self.claims.extend(refused);
        while let Some(claim) = self.claims.pop() {
            self.meet(&claim);
        }
        self.selection.drop_needless_numbers();
    }

    /// Returns false if there was no room.
    fn meet(&mut self, claim: &Claim) -> bool {
        match claim.want {
            Want::Failure(seed) => self.show_failure(seed),
            Want::Grow(window) => self.grow(window),
            Want::Widen(cursor) => {
                let row = cursor.row(self.selection.source);
                row.is_none_or(|row| {
                    self.show(
                        row,
                        MAX_WIDTH.min(self.selection.spare() + self.width(ROW_WIDTH)),
                        None,
                    )
                })
            }
        }
    }

    fn claim(&mut self, strength: f32, want: Want) {
        self.made += 1;
        self.claims.push(Claim { strength, order: self.made, want });
    }

    /// Queues a window by the claim that it has on its next row.
    fn queue(&mut self, mut window: Window) {
        let source = self.selection.source;
        let Some(row) = window.cursor.row(source) else { return };
        let in_flood = window.streak.is_some_and(|(shape, _)| shape == Shape::of(row.bytes));
        if window.cursor.skips_to(row)
            && !window.anchored
            && window.cursor.at.starts_line
            && !in_flood
        {
            let hole = if window.cursor.direction == Up {
                row.end..window.cursor.at
            } else {
                window.cursor.at..row.start
            };
            if source.binary_bytes(&hole) == 0 {
                return;
            }
        }
        let size = self.apparent_size(row);
        window.owed -= size;
        window.grown += size * self.dullness(row);
        let strength = if window.anchored || window.owed > 0.0 {
            f32::MAX
        } else {
            window.weight / (START + window.grown)
        };
        self.claim(strength, Want::Grow(window));
    }

    fn apparent_size(&self, row: Span<'a>) -> f32 {
        let parts = rows::parts(self.selection, row, self.width(ROW_WIDTH), None);
        parts.into_iter().map(|part| self.selection.size(part)).sum::<usize>() as f32
    }

    /// How much further a row carries a window from its failure than its size alone would.
    fn dullness(&self, row: Span<'_>) -> f32 {
        let line = &row.bytes[..row.bytes.len().min(MAX_WIDTH)];
        let mut dullness = 1.0;
        if cues::is_pass(line) {
            dullness *= PASSING;
        } else if matches!(super::clean::after_escapes(line), [b' ' | b'\t', ..]) {
            dullness *= INDENTED;
        }
        if self.shown.count(Shape::of(line)) > 0 {
            dullness *= FAMILIAR;
        }
        dullness
    }

    fn width(&self, share: f32) -> usize {
        ((self.selection.room.size as f32 * share) as usize).min(MAX_WIDTH)
    }

    fn show(&mut self, row: Span<'a>, width: usize, focus: Option<u64>) -> bool {
        self.selection.take(&rows::parts(self.selection, row, width, focus))
    }

    fn note_shown(&mut self, row: Span<'a>, weight: f32) {
        self.shown.add(Shape::of(&row.bytes[..row.bytes.len().min(MAX_WIDTH)]));
        if row.bytes.len() > self.width(ROW_WIDTH) {
            let cursor = Cursor { at: row.start, direction: Down };
            self.claim(
                weight / (START + 4.0 * row.bytes.len().min(MAX_WIDTH) as f32),
                Want::Widen(cursor),
            );
        }
    }

    fn show_failure(&mut self, seed: Seed) -> bool {
        let source = self.selection.source;
        let Some(row) = (Cursor { at: seed.row, direction: Down }).row(source) else { return true };
        let parts = rows::parts(self.selection, row, self.width(FAILURE_WIDTH), Some(seed.cue));
        let is_shown = |offset: Option<u64>| {
            offset.is_some_and(|offset| self.selection.around(offset).is_some())
        };
        let joins = is_shown(row.start.byte.checked_sub(1))
            || is_shown(Some(row.end.byte - 1))
            || is_shown(Some(row.start.byte));
        let taken = if joins || source.is_one_line() {
            self.selection.take(&parts)
        } else {
            self.selection.take_numbered(&parts)
        };
        if taken {
            self.note_shown(row, seed.weight);
            let (up, down) = if seed.verdict {
                (ABOVE_VERDICT, BELOW_VERDICT)
            } else {
                (ABOVE_CAUSE, BELOW_CAUSE)
            };
            for (direction, pull) in [(Up, up), (Down, down)] {
                let streak = Some((Shape::of(row.bytes), 1));
                self.queue(Window {
                    streak,
                    ..Window::new(Cursor::past(row, direction), seed.weight * pull)
                });
            }
        }
        taken
    }

    fn grow(&mut self, mut window: Window) -> bool {
        let (source, direction) = (self.selection.source, window.cursor.direction);
        let Some(row) = window.cursor.row(source) else { return true };
        if let Some(shown) = self
            .selection
            .around(row.end.byte - 1)
            .filter(|shown| shown.start.byte <= row.start.byte)
        {
            // Another window got here first. This one carries on from the far side of it.
            let edge = if direction == Up { shown.start } else { shown.end };
            let past = if edge.starts_line {
                Cursor { at: edge, direction }
            } else {
                Cursor::past(row, direction)
            };
            let skipped =
                past.at.byte.abs_diff(window.cursor.at.byte).saturating_sub(row.bytes.len() as u64)
                    as f32;
            (window.cursor, window.grown, window.owed) =
                (past, window.grown + skipped * 0.7, window.owed - skipped);
            (window.anchored, window.overtaken) = (false, window.overtaken + 1);
            if window.overtaken <= MAX_OVERTAKEN {
                self.queue(window);
            }
            return true;
        }
        let shape = Shape::of(row.bytes);
        let streak = window.streak.filter(|&(last, _)| last == shape).map_or(0, |(_, rows)| rows);
        if streak > 0 && window.folds && self.fold(window, row, streak) {
            return true;
        }
        let width = self.width(ROW_WIDTH).max(80);
        let shown = self.show(row, width, None)
            || window.anchored && self.show(row, self.selection.spare().min(width) / 2, None);
        if shown {
            self.note_shown(row, window.weight);
            window.streak = Some((shape, streak.saturating_add(1)));
            (window.cursor, window.anchored, window.overtaken) =
                (Cursor::past(row, direction), false, 0);
            self.queue(window);
        }
        shown
    }

    /// Leaps to the far end of the run that goes on with `row`, if it is long enough to be worth a
    /// marker. Lines that are only similar leave a weaker window behind, which may yet show them.
    fn fold(&mut self, mut window: Window, row: Span<'a>, streak: u8) -> bool {
        const WORTH_FOLDING: u64 = 80;
        let (cursor, source) = (window.cursor, self.selection.source);
        let back = Cursor { direction: if cursor.direction == Up { Down } else { Up }, ..cursor };
        let copy = back.row(source).is_some_and(|last| last.bytes == row.bytes);
        if !copy && streak != 2 {
            return false;
        }
        let known = self
            .runs
            .iter()
            .find(|(run, far)| far.direction == cursor.direction && run.contains(&cursor.at.byte));
        let run = match known {
            Some(&(_, before_last)) => Run { before_last, rows: usize::MAX, identical: true },
            None => cursor.skip_run(source, row),
        };
        let (near, far) = (cursor.at.byte, run.before_last.at.byte);
        if run.rows < 4 || near.abs_diff(far) < WORTH_FOLDING {
            return false;
        }
        if known.is_none() {
            self.runs.push((near.min(far)..near.max(far) + 1, run.before_last));
        }
        if !run.identical {
            let weight = window.weight * UNFOLD;
            self.claim(
                weight / (START + window.grown),
                Want::Grow(Window { weight, folds: false, owed: 0.0, ..window }),
            );
        }
        (window.cursor, window.streak) = (run.before_last, None);
        self.queue(window);
        true
    }
}

impl Ord for Claim {
    fn cmp(&self, other: &Self) -> Ordering {
        self.strength.total_cmp(&other.strength).then(other.order.cmp(&self.order))
    }
}

impl PartialOrd for Claim {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Claim {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Claim {}
