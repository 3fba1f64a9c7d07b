//! The store of the plain layouts: the first and last bytes.

use alloc::vec::Vec;

use super::Keep;
use super::span::{Pos, Span};

#[derive(Clone)]
pub(super) struct Ends {
    head_len: usize,
    tail_len: usize,
    /// The head, then the latest bytes: up to twice `tail_len`, so that they seldom move.
    bytes: Vec<u8>,
    start: Pos,
    end: Pos,
}

impl Ends {
    pub(super) fn new(keep: Keep, max_bytes: usize, start: Pos) -> Self {
        // Beyond the text itself there is room for escapes.
        let raw = max_bytes.saturating_mul(2).saturating_add(8 << 10).min(usize::MAX / 4);
        let (head_len, tail_len) = match keep {
            Keep::Head => (raw, 0),
            Keep::Tail => (0, raw),
            Keep::HeadAndTail | Keep::Failures => (raw / 2, raw / 2),
        };
        Self { head_len, tail_len, bytes: Vec::new(), start, end: start }
    }

    pub(super) fn push(&mut self, chunk: &[u8]) {
        self.end = self.end.after(chunk);
        let head_room = self.head_len.saturating_sub(self.bytes.len());
        let (head, rest) = chunk.split_at(chunk.len().min(head_room));
        self.bytes.extend_from_slice(head);
        let rest = &rest[rest.len().saturating_sub(self.tail_len)..];
        let held = self.bytes.len().saturating_sub(self.head_len);
        if rest.len() == self.tail_len || held + rest.len() > 2 * self.tail_len {
            let stale = held.saturating_sub(self.tail_len - rest.len());
            self.bytes.drain(self.bytes.len() - held..self.bytes.len() - held + stale);
        }
        self.bytes.extend_from_slice(rest);
    }

    pub(super) fn end(&self) -> Pos {
        self.end
    }

    pub(super) fn held(&self) -> Vec<Span<'_>> {
        if self.end.byte - self.start.byte <= (self.head_len + self.tail_len) as u64 {
            return [Span { start: self.start, end: self.end, bytes: &self.bytes }].into();
        }
        let head = Span::new(self.start, &self.bytes[..self.head_len]);
        let tail = &self.bytes[self.bytes.len() - self.tail_len..];
        let start = Pos {
            byte: self.end.byte - tail.len() as u64,
            line: self.end.line - super::scan::count_lines(tail),
            starts_line: false,
        };
        let tail = Span { start, end: self.end, bytes: tail };
        [head, tail].into_iter().filter(|span| !span.bytes.is_empty()).collect()
    }
}
