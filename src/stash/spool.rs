//! Collects output while it fits, and then only its two ends.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;

use super::body::{Body, Part};
use super::excerpt::{char_end, char_start};
use crate::cap::count_lines;

/// Each end gets this share of the room, so that runaway output does not evict everything else.
const END_SHARE: usize = 8;
/// Shorter ends are not worth a handle.
const MIN_END: usize = 64;

#[derive(Clone)]
pub(super) struct Spool {
    room: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    len: u64,
    /// Those that follow the head.
    line_feeds: u64,
}

impl Spool {
    pub(super) fn new(room: usize) -> Self {
        Self { room, head: Vec::new(), tail: VecDeque::new(), len: 0, line_feeds: 0 }
    }

    /// Takes over the buffer of output that fits.
    pub(super) fn of(output: impl AsRef<[u8]> + Into<Vec<u8>>, room: usize) -> Self {
        let (mut spool, len) = (Self::new(room), output.as_ref().len());
        if len <= room {
            (spool.head, spool.len) = (output.into(), len as u64);
        } else {
            spool.push(output.as_ref());
        }
        spool
    }

    pub(super) fn len(&self) -> u64 {
        self.len
    }

    pub(super) fn push(&mut self, chunk: &[u8]) {
        let was_whole = self.is_whole();
        self.len += chunk.len() as u64;
        if !was_whole {
            return self.slide(chunk);
        }
        if self.len <= self.room as u64 {
            // Doubling could reserve twice the room.
            let capacity = (self.len as usize).next_power_of_two().min(self.room);
            self.head.reserve_exact(capacity - self.head.len());
            return self.head.extend_from_slice(chunk);
        }
        let held = mem::take(&mut self.head);
        self.head.reserve_exact(self.end_len());
        self.tail.reserve_exact(self.end_len());
        for piece in [&held, chunk] {
            let (start, rest) = piece.split_at(piece.len().min(self.end_len() - self.head.len()));
            self.head.extend_from_slice(start);
            self.slide(rest);
        }
    }

    /// What fits in `room`, which may have shrunk since the start.
    pub(super) fn finish(mut self, room: usize) -> Option<Body> {
        self.room = self.room.min(room);
        if self.len <= self.room as u64 {
            return Some(Body::whole(self.head));
        }
        self.push(&[]);
        let end_len = Some(self.end_len()).filter(|&len| len >= MIN_END)?;
        let (mut head, mut tail) = (self.head, Vec::from(self.tail));
        tail.drain(..tail_cut(&tail, tail.len() - end_len));
        let line = 1 + count_lines(&head) + self.line_feeds - count_lines(&tail);
        let tail = Part::new(self.len - tail.len() as u64, line, tail);
        head.truncate(head_cut(&head[..end_len]));
        Some(Body { tail: Some(Box::new(tail)), ..Body::whole(head) })
    }

    fn is_whole(&self) -> bool {
        self.len == self.head.len() as u64
    }

    fn end_len(&self) -> usize {
        self.room / END_SHARE
    }

    fn slide(&mut self, chunk: &[u8]) {
        self.line_feeds += count_lines(chunk);
        let last = &chunk[chunk.len().saturating_sub(self.end_len())..];
        self.tail.drain(..(self.tail.len() + last.len()).saturating_sub(self.end_len()));
        self.tail.extend(last);
    }
}

/// At a line end in the second half, or else between characters.
fn head_cut(head: &[u8]) -> usize {
    let half = head.len() / 2;
    memchr::memrchr(b'\n', &head[half..])
        .map_or(char_start(head, head.len() - 1), |feed| half + feed + 1)
}

/// At a line end in the first half from `from` on, or else between characters.
fn tail_cut(tail: &[u8], from: usize) -> usize {
    memchr::memchr(b'\n', &tail[from..from.midpoint(tail.len())])
        .map_or(char_end(tail, from), |feed| from + feed + 1)
}
