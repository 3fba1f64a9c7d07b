//! Walking the held text line by line.

use core::ops::Range;

use super::shape::Shape;
use super::source::Source;
use super::span::{Pos, Span};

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

    /// The same place, facing the other way.
    pub(super) fn turned(self) -> Self {
        Self { direction: if self.direction == Up { Down } else { Up }, ..self }
    }

    /// What lies between here and `row`.
    pub(super) fn hole_before(self, row: Span<'_>) -> Range<Pos> {
        if self.direction == Up { row.end..self.at } else { self.at..row.start }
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

#[derive(Clone, Copy)]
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
    let end = if source.is_one_line() { b'\r' } else { b'\n' };
    match direction {
        Down => memchr::memchr2(end, 0, bytes).map_or(bytes.len(), |at| at + 1),
        Up => {
            bytes.len() - memchr::memrchr2(end, 0, &bytes[..bytes.len() - 1]).map_or(0, |at| at + 1)
        }
    }
}

/// The row of `piece` that holds the byte at index `at`.
pub(super) fn row_around<'a>(source: &Source<'_>, piece: Span<'a>, at: usize) -> Span<'a> {
    let end = at + row_len(source, &piece.bytes[at..], Down);
    let upto = piece.before(end);
    upto.after(end - row_len(source, upto.bytes, Up))
}
