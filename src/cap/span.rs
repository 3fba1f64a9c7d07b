//! Raw bytes that know where in the source they are, and the legal ways to cut them.

use unicode_segmentation::UnicodeSegmentation;

use super::clean::{Cleaner, ESC, unfinished_len, valid_start};
use super::scan::count_lines;
use crate::budget::Room;

/// A place between two bytes of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pos {
    pub(super) byte: u64,
    /// The line of the next byte, from 1.
    pub(super) line: u64,
    pub(super) starts_line: bool,
}

impl Pos {
    pub(super) const START: Self = Self { byte: 0, line: 1, starts_line: true };

    pub(super) fn after(self, bytes: &[u8]) -> Self {
        Self {
            byte: self.byte + bytes.len() as u64,
            line: self.line + count_lines(bytes),
            starts_line: bytes.last().map_or(self.starts_line, |&last| last == b'\n'),
        }
    }

    /// The line of the byte before.
    pub(super) fn last_line(self) -> u64 {
        self.line - u64::from(self.starts_line)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    pub(super) start: Pos,
    pub(super) end: Pos,
    pub(super) bytes: &'a [u8],
}

/// How far from a ragged edge a line end is looked for.
const EDGE: usize = 512;
const COLOUR_CODE: usize = 48;

impl<'a> Span<'a> {
    pub(super) fn new(start: Pos, bytes: &'a [u8]) -> Self {
        Self { start, end: start.after(bytes), bytes }
    }

    /// Takes time in proportion to the shorter half.
    pub(super) fn split_at(self, at: usize) -> (Self, Self) {
        let (left, right) = self.bytes.split_at(at);
        let middle = match left.last() {
            Some(&last) if right.len() < left.len() => Pos {
                byte: self.end.byte - right.len() as u64,
                line: self.end.line - count_lines(right),
                starts_line: last == b'\n',
            },
            _ => self.start.after(left),
        };
        (Self { end: middle, bytes: left, ..self }, Self { start: middle, bytes: right, ..self })
    }

    pub(super) fn before(self, at: usize) -> Self {
        self.split_at(at).0
    }

    pub(super) fn after(self, at: usize) -> Self {
        self.split_at(at).1
    }

    /// The part between two places, both of which lie within this span.
    pub(super) fn between(self, start: Pos, end: Pos) -> Self {
        Self { start, end, bytes: &self.bytes[self.index_of(start)..self.index_of(end)] }
    }

    pub(super) fn index_of(self, pos: Pos) -> usize {
        (pos.byte - self.start.byte) as usize
    }

    /// The longest start that cleans to within `room` and ends between graphemes.
    pub(super) fn head(self, cleaner: Cleaner, room: Room) -> Self {
        let enough = reach(room);
        let near = if self.bytes.len() > enough { self.before(enough).mend_end() } else { self };
        let text = cleaner.clean(near.bytes);
        near.before(cleaner.raw_offset(near.bytes, room.unit.prefix(&text, room.size).len(), false))
    }

    /// The longest end that cleans to within `room` and starts between graphemes.
    pub(super) fn tail(self, cleaner: Cleaner, room: Room) -> Self {
        let excess = self.bytes.len().saturating_sub(reach(room));
        let near = if excess > 0 { self.after(excess).mend_start() } else { self };
        let text = cleaner.clean(near.bytes);
        let dropped = text.len() - room.unit.suffix(&text, room.size).len();
        near.after(cleaner.raw_offset(near.bytes, dropped, true))
    }

    /// Moves a start that fell anywhere to a near line's or frame's start, or else to a grapheme's.
    pub(super) fn mend_start(self) -> Self {
        if self.start.starts_line {
            return self;
        }
        let near = &self.bytes[..self.bytes.len().min(EDGE)];
        // A return at the very edge may be half of a CRLF.
        let frame_end = || memchr::memchr2(b'\r', 0, &near[..near.len().saturating_sub(1)]);
        if let Some(at) = memchr::memchr(b'\n', near).or_else(frame_end) {
            return self.after(at + 1);
        }
        // It may be inside a colour code, which ends before the next escape and is short.
        if let Some(at) = memchr::memchr(ESC, &self.bytes[..self.bytes.len().min(2 * COLOUR_CODE)])
        {
            return self.after(at);
        }
        let code = self.bytes.len().min(COLOUR_CODE);
        let stub =
            code + self.bytes[code..].iter().take(3).take_while(|&&b| b & 0xc0 == 0x80).count();
        let text = valid_start(&self.bytes[stub..]);
        let flags = text.chars().take_while(|c| ('\u{1f1e6}'..='\u{1f1ff}').contains(c)).count();
        let doubtful = match flags {
            // The halves of flags pair up from the end of their run, as its start is gone.
            1.. => flags % 2 * 4,
            // Without the emoji before it, what follows a joiner looks like a grapheme of its own.
            0 => text[..text.floor_char_boundary(EDGE)]
                .grapheme_indices(true)
                .nth(2)
                .map_or(0, |(at, _)| at),
        };
        self.after(stub + doubtful)
    }

    /// Moves an end that fell anywhere to a near line's or frame's end, or else to a grapheme's.
    pub(super) fn mend_end(self) -> Self {
        let near = self.bytes.len().saturating_sub(EDGE);
        let frame_end =
            || memchr::memrchr2(b'\r', 0, &self.bytes[near..self.bytes.len().saturating_sub(1)]);
        if let Some(at) = memchr::memrchr(b'\n', &self.bytes[near..]).or_else(frame_end) {
            return self.before(near + at + 1);
        }
        let end = self.bytes.len() - unfinished_len(self.bytes);
        let last_chunk =
            self.bytes[..end].utf8_chunks().last().filter(|chunk| chunk.invalid().is_empty());
        let last_grapheme = last_chunk.and_then(|chunk| chunk.valid().graphemes(true).next_back());
        let end = end - last_grapheme.map(str::len).filter(|&len| len < EDGE).unwrap_or(0);
        let open_escape = memchr::memrchr(ESC, &self.bytes[near.min(end)..end]);
        self.before(open_escape.map_or(end, |at| near + at))
    }
}

/// How many raw bytes are enough to fill `room`, even with wide characters or many escapes.
fn reach(room: Room) -> usize {
    room.size.saturating_mul(8).saturating_add(2 * EDGE)
}
