//! Walking the held text line by line, and choosing the parts of a line that are worth showing.

use alloc::vec::Vec;

use super::clean::{ESC, after_escapes};
use super::selection::Selection;
use super::shape::Shape;
use super::source::Source;
use super::span::{Pos, Span};
use crate::budget::Room;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Up,
    Down,
}

use Direction::{Down, Up};

/// A place between rows, facing one way. A row is a line, or as much of it as is held.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor {
    pub(super) at: Pos,
    pub(super) direction: Direction,
}

impl Cursor {
    /// Just beyond `row`.
    pub(super) fn past(row: Span<'_>, direction: Direction) -> Self {
        Self { at: if direction == Up { row.start } else { row.end }, direction }
    }

    /// The nearest held text ahead, which may lie beyond a hole.
    fn ahead<'a>(self, source: &Source<'a>) -> Option<Span<'a>> {
        let at = self.at;
        match self.direction {
            Down => {
                let piece = *source.pieces.get(source.piece_after(at))?;
                Some(if piece.start.byte < at.byte { piece.between(at, piece.end) } else { piece })
            }
            Up => {
                let before = source.pieces.partition_point(|piece| piece.start.byte < at.byte);
                let piece = source.pieces[before.checked_sub(1)?];
                Some(if at.byte < piece.end.byte { piece.between(piece.start, at) } else { piece })
            }
        }
    }

    /// The next row, which may lie beyond a hole.
    pub(super) fn row<'a>(self, source: &Source<'a>) -> Option<Span<'a>> {
        let ahead = self.ahead(source)?;
        let len = row_len(source, ahead.bytes, self.direction);
        Some(self.split(ahead, len))
    }

    fn split(self, ahead: Span<'_>, len: usize) -> Span<'_> {
        match self.direction {
            Down => ahead.before(len),
            Up => ahead.after(ahead.bytes.len() - len),
        }
    }

    /// Whether a hole lies between here and `row`.
    pub(super) fn skips_to(self, row: Span<'_>) -> bool {
        self.at.byte != if self.direction == Up { row.end.byte } else { row.start.byte }
    }

    /// Follows the rows that look like `model`, across holes too. Stops before the last of them.
    pub(super) fn skip_run(self, source: &Source<'_>, model: Span<'_>) -> Run {
        let shape = Shape::of(model.bytes);
        let mut run = Run { before_last: self, rows: 0, identical: true };
        let mut cursor = self;
        while let Some(ahead) = cursor.ahead(source) {
            let (mut rest, mut last) = (ahead.bytes, 0);
            while !rest.is_empty() {
                let (row, beyond) =
                    split_row(rest, model.bytes.len().min(rest.len()), self.direction);
                let copy =
                    row == model.bytes && (self.direction == Down || beyond.last() == row.last());
                let len = if copy { row.len() } else { row_len(source, rest, self.direction) };
                let (row, beyond) = split_row(rest, len, self.direction);
                if !copy && Shape::of(row) != shape {
                    break;
                }
                run.identical &= row == model.bytes;
                (rest, last, run.rows) = (beyond, len, run.rows + 1);
            }
            if last > 0 {
                let skipped = self.split(ahead, ahead.bytes.len() - rest.len() - last);
                run.before_last = Self::past(skipped, self.direction);
            }
            if !rest.is_empty() {
                break;
            }
            cursor = Self::past(ahead, self.direction);
        }
        run
    }
}

pub(super) struct Run {
    pub(super) before_last: Cursor,
    pub(super) rows: usize,
    pub(super) identical: bool,
}

/// The nearest `len` bytes, and those beyond.
fn split_row(bytes: &[u8], len: usize, direction: Direction) -> (&[u8], &[u8]) {
    match direction {
        Down => bytes.split_at(len),
        Up => (&bytes[bytes.len() - len..], &bytes[..bytes.len() - len]),
    }
}

/// The length of the nearest row in `bytes`, which are not empty.
fn row_len(source: &Source<'_>, bytes: &[u8], direction: Direction) -> usize {
    let (end, other_end) = if source.is_one_line() { (b'\r', 0) } else { (b'\n', b'\n') };
    match direction {
        Down => memchr::memchr2(end, other_end, bytes).map_or(bytes.len(), |at| at + 1),
        Up => {
            bytes.len()
                - memchr::memrchr2(end, other_end, &bytes[..bytes.len() - 1]).map_or(0, |at| at + 1)
        }
    }
}

/// The row of `piece` that holds the byte at index `at`.
pub(super) fn row_around<'a>(source: &Source<'_>, piece: Span<'a>, at: usize) -> Span<'a> {
    let end = at + row_len(source, &piece.bytes[at..], Down);
    let upto = piece.before(end);
    upto.after(end - row_len(source, upto.bytes, Up))
}

/// The parts of `row` to show: its last frame, or the two ends of that if it is wider than `width`.
/// The byte at offset `focus` in the source is among them.
pub(super) fn parts<'a>(
    selection: &Selection<'_, 'a>,
    row: Span<'a>,
    width: usize,
    focus: Option<u64>,
) -> Vec<Span<'a>> {
    let source = selection.source;
    let mut parts = Vec::new();
    let last = last_frame(row);
    let focus = focus.map(|focus| (focus - row.start.byte) as usize);
    if let Some(focus) = focus.filter(|&focus| focus < row.index_of(last.start)) {
        let end = memchr::memchr(b'\r', &row.bytes[focus..])
            .map_or(row.index_of(last.start), |at| focus + at + 1);
        let frame = last_frame(row.before(end));
        clip(selection, frame, width, focus.checked_sub(row.index_of(frame.start)), &mut parts);
    }
    // With the end of its line gone, the last frame that is held is just one of many.
    if last.start == row.start || source.ends_line(row.end) {
        let focus = focus.and_then(|focus| focus.checked_sub(row.index_of(last.start)));
        clip(selection, last, width, focus, &mut parts);
    }
    parts
}

fn clip<'a>(
    selection: &Selection<'_, 'a>,
    frame: Span<'a>,
    width: usize,
    focus: Option<usize>,
    parts: &mut Vec<Span<'a>>,
) {
    /// Cutting less than a marker's worth saves nothing.
    const SLACK: usize = 40;
    let (source, cleaner) = (selection.source, selection.cleaner);
    let room = |size| Room { size, ..selection.room };
    let (has_start, has_end) = (!source.is_ragged(frame.start), !source.is_ragged(frame.end));
    let narrow =
        || frame.bytes.len() <= width || frame.head(cleaner, room(width + SLACK)).end == frame.end;
    if has_start && has_end && narrow() {
        return parts.push(frame);
    }
    parts.extend(has_start.then(|| frame.head(cleaner, room(width / 2))));
    if let Some(focus) = focus {
        let lead = frame.before(focus).tail(cleaner, room(width / 12));
        parts.push(frame.between(lead.start, frame.end).head(cleaner, room(width / 3)));
    }
    parts.extend(has_end.then(|| frame.tail(cleaner, room(width / 2))));
}

/// The end of `row` from its last redraw that has something to show, if that draws over anything.
fn last_frame(row: Span<'_>) -> Span<'_> {
    let bytes = row.bytes;
    let redraws = memchr::memrchr2_iter(b'\r', b'G', bytes)
        .map(|at| at + 1)
        .filter(|&at| ends_with_redraw(&bytes[..at]));
    let mut frame_end = bytes.len();
    for start in redraws {
        if !is_blank(&bytes[start..frame_end]) {
            return if is_blank(&bytes[..start]) { row } else { row.after(start) };
        }
        frame_end = start;
    }
    row
}

/// Whether `bytes` end by sending the cursor back to the start of the line.
pub(super) fn ends_with_redraw(bytes: &[u8]) -> bool {
    matches!(bytes, [.., b'\r'] | [.., ESC, b'[', b'G'] | [.., ESC, b'[', b'0' | b'1', b'G'])
}

pub(super) fn is_blank(mut bytes: &[u8]) -> bool {
    while let [0..=b' ', rest @ ..] = after_escapes(bytes) {
        bytes = rest;
    }
    after_escapes(bytes).is_empty()
}
