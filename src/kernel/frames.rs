//! Takes the worker's one pipe apart into output and frames.
//!
//! A frame is a marker, a kind, a length in two bytes and a payload. The first has a fixed marker
//! and names a random one for the rest, so that nothing a cell prints is taken for a frame.

use alloc::vec::Vec;
use core::mem;

use memchr::memmem::Finder;

const GREETING: &[u8; 17] = b"\xffhayloft-kernel-1";
const HEADER: usize = GREETING.len() + 3;

pub(super) enum Piece<'a> {
    Output(&'a [u8]),
    Hello,
    Started,
    Traceback(&'a [u8]),
    Report { part: &'a [u8], is_last: bool },
    Malformed,
}

pub(super) struct Frames {
    marker: Finder<'static>,
    /// The start of a frame, or bytes that may prove to be one.
    held: Vec<u8>,
}

impl Default for Frames {
    fn default() -> Self {
        Self { marker: Finder::new(GREETING), held: Vec::new() }
    }
}

impl Frames {
    pub(super) fn push(&mut self, chunk: &[u8], mut take: impl FnMut(Piece<'_>)) {
        let mut held = mem::take(&mut self.held);
        if held.is_empty() {
            held.extend_from_slice(self.split(chunk, &mut take));
        } else {
            held.extend_from_slice(chunk);
            let used = held.len() - self.split(&held, &mut take).len();
            held.drain(..used);
        }
        self.held = held;
    }

    /// What was held back in vain, now that no more will come.
    pub(super) fn leftover(&self) -> &[u8] {
        if self.held.starts_with(self.marker.needle()) { &[] } else { &self.held }
    }

    /// Returns the bytes that cannot be judged yet.
    fn split<'a>(&mut self, mut bytes: &'a [u8], take: &mut impl FnMut(Piece<'_>)) -> &'a [u8] {
        loop {
            let start = self.marker.find(bytes).unwrap_or_else(|| self.possible_start(bytes));
            let (output, rest) = bytes.split_at(start);
            if !output.is_empty() {
                take(Piece::Output(output));
            }
            let Some((&[.., kind, high, low], body)) = rest.split_first_chunk::<HEADER>() else {
                return rest;
            };
            let len = usize::from(u16::from_be_bytes([high, low]));
            let Some((payload, after)) = body.split_at_checked(len) else {
                return rest;
            };
            take(self.piece(kind, payload));
            bytes = after;
        }
    }

    fn possible_start(&self, bytes: &[u8]) -> usize {
        (bytes.len().saturating_sub(GREETING.len())..bytes.len())
            .find(|&at| self.marker.needle().starts_with(&bytes[at..]))
            .unwrap_or(bytes.len())
    }

    fn piece<'a>(&mut self, kind: u8, payload: &'a [u8]) -> Piece<'a> {
        match kind {
            b'H' if payload.len() == GREETING.len() => {
                self.marker = Finder::new(payload).into_owned();
                Piece::Hello
            }
            b'S' => Piece::Started,
            b'T' => Piece::Traceback(payload),
            b'R' | b'D' => Piece::Report { part: payload, is_last: kind == b'D' },
            _ => Piece::Malformed,
        }
    }
}
