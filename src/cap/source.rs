//! What a store still holds of the source, as pieces of text with holes between them.

use alloc::vec::Vec;
use core::ops::Range;

use super::binary;
use super::span::{Pos, Span};

pub(super) struct Source<'a> {
    pub(super) start: Pos,
    pub(super) end: Pos,
    /// In order. None is empty, and no two touch.
    pub(super) pieces: Vec<Span<'a>>,
    binary: Vec<Range<Pos>>,
    ragged: Vec<u64>,
    /// Stretches known to be copies of one line, which may reach across holes.
    pub(super) runs: Vec<Range<u64>>,
}

impl<'a> Source<'a> {
    /// `held` may begin and end anywhere, even inside a character. The last `unfinished` bytes
    /// are treated as if they had not arrived.
    pub(super) fn new(extent: Range<Pos>, mut held: Vec<Span<'a>>, unfinished: usize) -> Self {
        let Range { start, mut end } = extent;
        if let Some(last) = held.last_mut().filter(|last| last.end == end) {
            *last = last.before(last.bytes.len().saturating_sub(unfinished));
            end = last.end;
        }
        let mut source = Self {
            start,
            end,
            pieces: Vec::new(),
            binary: Vec::new(),
            ragged: Vec::new(),
            runs: Vec::new(),
        };
        for held in held {
            let span = if held.start == start { held } else { held.mend_start() };
            let span = if span.end == end { span } else { span.mend_end() };
            for edge in [span.start, span.end] {
                let before = held.bytes[..held.index_of(edge)].last();
                let ends_row = edge.starts_line
                    || before.is_some_and(|&b| b == 0 || b == b'\r' && source.is_one_line());
                source
                    .ragged
                    .extend((!ends_row && edge != start && edge != end).then_some(edge.byte));
            }
            source.add(span);
        }
        source
    }

    fn add(&mut self, span: Span<'a>) {
        let mut rest = span;
        for stretch in binary::stretches(span.bytes) {
            let done = span.index_of(rest.start);
            let (text, data) = rest.split_at(stretch.start.saturating_sub(done));
            self.add_text(text);
            rest = data.after(stretch.end - span.index_of(data.start));
            self.binary.push(data.start..rest.start);
        }
        self.add_text(rest);
    }

    fn add_text(&mut self, text: Span<'a>) {
        if !text.bytes.is_empty() {
            self.pieces.push(text);
        }
    }

    /// The index of the first piece that ends after `pos`.
    pub(super) fn piece_after(&self, pos: Pos) -> usize {
        self.pieces.partition_point(|piece| piece.end.byte <= pos.byte)
    }

    /// The bytes of `range`, if they are all held.
    pub(super) fn get(&self, range: &Range<Pos>) -> Option<Span<'a>> {
        let piece = self.pieces.get(self.piece_after(range.start))?;
        let held = piece.start.byte <= range.start.byte && range.end.byte <= piece.end.byte;
        held.then(|| piece.between(range.start, range.end))
    }

    /// How many bytes of `range` are known to be binary data.
    pub(super) fn binary_bytes(&self, range: &Range<Pos>) -> u64 {
        let overlap = |data: &Range<Pos>| {
            data.end.byte.min(range.end.byte).saturating_sub(data.start.byte.max(range.start.byte))
        };
        self.binary.iter().map(overlap).sum()
    }

    /// `pos`, or the end of the binary data that starts there.
    pub(super) fn past_binary(&self, pos: Pos) -> Pos {
        self.binary
            .iter()
            .fold(pos, |pos, data| if data.start.byte == pos.byte { data.end } else { pos })
    }

    /// Whether `pos` is inside a line whose bytes on one side of it were not kept.
    pub(super) fn is_ragged(&self, pos: Pos) -> bool {
        self.ragged.binary_search(&pos.byte).is_ok()
    }

    pub(super) fn ends_line(&self, pos: Pos) -> bool {
        pos.starts_line || pos == self.end
    }

    /// Whether it has no line feed, so that any carriage returns end its rows.
    pub(super) fn is_one_line(&self) -> bool {
        self.end.line == self.start.line
    }
}
