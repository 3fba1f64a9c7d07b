//! The spans that a layout has chosen, and the room that they and their markers take.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;

use super::clean::Cleaner;
use super::marker::{LineNumber, Marker};
use super::source::Source;
use super::span::{Pos, Span};
use crate::budget::Room;

pub(super) struct Selection<'s, 'a> {
    pub(super) source: &'s Source<'a>,
    pub(super) cleaner: Cleaner,
    pub(super) room: Room,
    /// Whether carriage returns become plain line ends.
    pub(super) plain_line_ends: bool,
    used: usize,
    /// By first byte. No two touch.
    shown: BTreeMap<u64, Range<Pos>>,
    /// The places that get a line number.
    pub(super) numbered: BTreeMap<u64, Pos>,
}

impl<'s, 'a> Selection<'s, 'a> {
    pub(super) fn new(source: &'s Source<'a>, cleaner: Cleaner, room: Room) -> Self {
        let (shown, numbered) = (BTreeMap::new(), BTreeMap::new());
        let mut selection =
            Self { source, cleaner, room, plain_line_ends: false, used: 0, shown, numbered };
        selection.used = selection.marker_size(source.start..source.end);
        selection
    }

    pub(super) fn spare(&self) -> usize {
        self.room.size.saturating_sub(self.used)
    }

    pub(super) fn shown(&self) -> impl Iterator<Item = &Range<Pos>> {
        self.shown.values()
    }

    /// The shown stretch that holds the byte at `offset`.
    pub(super) fn around(&self, offset: u64) -> Option<&Range<Pos>> {
        self.shown
            .range(..=offset)
            .next_back()
            .map(|(_, shown)| shown)
            .filter(|shown| offset < shown.end.byte)
    }

    /// The size of a span as it would be shown.
    pub(super) fn size(&self, span: Span<'_>) -> usize {
        let size = self.cleaner.size(span.bytes, self.room.unit);
        size - usize::from(self.plain_line_ends && span.bytes.ends_with(b"\r\n"))
    }

    /// Shows all of `spans`, or none if they would not fit. They may overlap what is shown.
    pub(super) fn take(&mut self, spans: &[Span<'a>]) -> bool {
        let (mut used, mut added) = (self.used, Vec::new());
        for mut span in spans.iter().copied() {
            while let Some((gap, part)) = self.first_hidden(span) {
                used += self.size(part)
                    + self.marker_size(gap.start..part.start)
                    + self.marker_size(part.end..gap.end);
                used -= self.marker_size(gap);
                self.shown.insert(part.start.byte, part.start..part.end);
                added.push(part.start.byte);
                span = span.between(part.end, span.end);
            }
        }
        if used > self.room.size {
            added.iter().for_each(|start| _ = self.shown.remove(start));
            return false;
        }
        self.used = used;
        added.iter().rev().for_each(|&start| self.join_neighbours(start));
        added.iter().for_each(|&start| self.drop_needless_numbers(start));
        true
    }

    /// Like `take`, with the line's number before the first span if its stretch needs one.
    pub(super) fn take_numbered(&mut self, spans: &[Span<'a>]) -> bool {
        let Some(first) = spans.first().map(|first| first.start) else { return true };
        let size = LineNumber(first.line).size();
        let needed = !self.source.is_one_line() && !self.is_numbered_above(first);
        self.used += if needed { size } else { 0 };
        let taken = self.take(spans);
        if needed
            && taken
            && self.around(first.byte).is_some()
            && !self.numbered.contains_key(&first.byte)
        {
            self.numbered.insert(first.byte, first);
            self.drop_needless_numbers(first.byte);
        } else if needed {
            self.used -= size;
        }
        taken
    }

    fn is_numbered_above(&self, pos: Pos) -> bool {
        self.around(pos.byte.saturating_sub(1)).is_some_and(|shown| {
            self.is_an_end(shown)
                || self.numbered.range(shown.start.byte..=pos.byte).next().is_some()
        })
    }

    fn is_an_end(&self, shown: &Range<Pos>) -> bool {
        shown.start == self.source.start || shown.end == self.source.end
    }

    /// The stretch around `offset` keeps its first number, or none if it is the head or the tail.
    fn drop_needless_numbers(&mut self, offset: u64) {
        let Some(shown) = self.around(offset) else { return };
        let (bytes, kept) = (shown.start.byte..shown.end.byte, usize::from(!self.is_an_end(shown)));
        while let Some((_, &pos)) = self.numbered.range(bytes.clone()).nth(kept) {
            self.numbered.remove(&pos.byte);
            self.used -= LineNumber(pos.line).size();
        }
    }

    /// The first part of `span` that is not shown, and the gap in which it lies.
    fn first_hidden(&self, span: Span<'a>) -> Option<(Range<Pos>, Span<'a>)> {
        let mut start = span.start;
        loop {
            let before = self
                .shown
                .range(..=start.byte)
                .next_back()
                .map_or(self.source.start, |(_, shown)| shown.end);
            if before.byte > start.byte {
                start = before;
                continue;
            }
            let after = self
                .shown
                .range(start.byte..)
                .next()
                .map_or(self.source.end, |(_, shown)| shown.start);
            let end = if after.byte < span.end.byte { after } else { span.end };
            return (start.byte < end.byte).then(|| (before..after, span.between(start, end)));
        }
    }

    fn join_neighbours(&mut self, start: u64) {
        let Some(mut joined) = self.shown.remove(&start) else { return };
        if let Some(next) = self.shown.remove(&joined.end.byte) {
            joined.end = next.end;
        }
        match self.shown.range_mut(..start).next_back() {
            Some((_, previous)) if previous.end.byte == start => previous.end = joined.end,
            _ => _ = self.shown.insert(start, joined),
        }
    }

    fn marker_size(&self, gap: Range<Pos>) -> usize {
        if gap.start.byte == gap.end.byte {
            0
        } else {
            Marker::new(self.source, gap).size(self.room.unit)
        }
    }
}
