//! A cap at work on output that arrives in chunks.

use alloc::format;
use alloc::vec::Vec;
use core::fmt;

use super::ends::Ends;
use super::sieve::Sieve;
use super::source::Source;
use super::span::Pos;
use super::whole::Whole;
use super::{Cap, Capped, Keep, Start, render};
use crate::Budget;
use crate::writable::writable;

/// Takes a command's output as it arrives, in flat memory. Made by [`Cap::stream`].
///
/// Chunks may end anywhere, even inside a character. It also implements [`fmt::Write`] and, with
/// the `std` feature, `io::Write`; neither ever fails.
///
/// ```
/// let mut stream = hayloft::Cap::default().stream();
/// stream.push("\x1b[32mbuilding\x1b[0m\n");
/// assert_eq!(stream.snapshot().text, "building\n");
/// stream.push(b"done\n");
/// assert_eq!(stream.finish().text, "building\ndone\n");
/// ```
#[derive(Clone)]
pub struct Stream {
    cap: Cap,
    /// Where the kept part of the source starts, or how far the skip to there has come.
    start: Pos,
    whole: Whole,
    /// `None` until the start is reached.
    store: Option<Store>,
}

#[derive(Clone)]
enum Store {
    Ends(Ends),
    Sieve(Sieve),
}

impl Stream {
    pub(super) fn new(cap: Cap) -> Self {
        let whole = Whole::new(cap.cleaner(), cap.budget.max_bytes());
        Self { cap, start: Pos::START, whole, store: None }
    }

    /// Adds the next chunk: a `&[u8]`, a `&str`, a `Bytes`, a `Vec<u8>`.
    pub fn push(&mut self, chunk: impl AsRef<[u8]>) {
        self.push_bytes(chunk.as_ref());
    }

    fn push_bytes(&mut self, mut chunk: &[u8]) {
        if self.store.is_none() {
            chunk = self.skip(chunk);
        }
        self.whole.push(chunk);
        match &mut self.store {
            Some(Store::Ends(ends)) => ends.push(chunk),
            Some(Store::Sieve(sieve)) => sieve.push(chunk, &self.cap.patterns),
            None => {}
        }
    }

    /// The result so far. A character or an escape that has only partly arrived is left for later.
    pub fn snapshot(&self) -> Capped {
        self.view(true).capped(&self.cap.budget)
    }

    /// The result.
    pub fn finish(self) -> Capped {
        self.view(false).capped(&self.cap.budget)
    }

    /// With a hint that was not known at the start.
    pub(crate) fn hint(self, hint: &str) -> Self {
        Self { cap: self.cap.hint(hint), ..self }
    }

    /// The result in a smaller budget than the cap's own.
    pub(crate) fn within(self, budget: &Budget) -> Capped {
        self.view(false).capped(budget)
    }

    /// Passes over what lies before the start, and opens the store once it is reached.
    fn skip<'c>(&mut self, chunk: &'c [u8]) -> &'c [u8] {
        let index = |count: u64| usize::try_from(count).unwrap_or(usize::MAX);
        let found = match self.cap.start {
            Start::Byte(byte) => {
                Some(index(byte - self.start.byte)).filter(|&at| at <= chunk.len())
            }
            Start::Line(line) if line <= self.start.line => Some(0),
            Start::Line(line) => memchr::memchr_iter(b'\n', chunk)
                .nth(index(line - self.start.line - 1))
                .map(|at| at + 1),
        };
        let (skipped, rest) = chunk.split_at(found.unwrap_or(chunk.len()));
        self.start = self.start.after(skipped);
        let max_bytes = self.cap.budget.max_bytes();
        self.store = found.map(|_| match self.cap.keep {
            Keep::Failures => Store::Sieve(Sieve::new(max_bytes, self.start)),
            keep => Store::Ends(Ends::new(keep, max_bytes, self.start)),
        });
        rest
    }

    fn end(&self) -> Pos {
        match &self.store {
            Some(Store::Ends(ends)) => ends.end(),
            Some(Store::Sieve(sieve)) => sieve.end(),
            None => self.start,
        }
    }

    pub(super) fn view(&self, more_to_come: bool) -> View<'_> {
        View { stream: self, more_to_come }
    }
}

/// A stream at one moment, ready to be laid out in any budget.
pub(super) struct View<'a> {
    stream: &'a Stream,
    more_to_come: bool,
}

impl<'a> View<'a> {
    pub(super) fn capped(&self, budget: &Budget) -> Capped {
        self.whole().filter(|whole| budget.fits(&whole.text)).unwrap_or_else(|| {
            let source = self.source();
            budget.fill(|room| render::lay_out(&self.stream.cap, &source, room))
        })
    }

    /// The whole text, unless it is known to be too long or is not all text.
    fn whole(&self) -> Option<Capped> {
        let Stream { whole, start, .. } = self.stream;
        let unfinished = if self.more_to_come { whole.unfinished_len() } else { 0 };
        let mut text = whole.text(unfinished)?;
        let end = if unfinished > 0 { self.source().end } else { self.stream.end() };
        if end == *start && end.byte > 0 {
            text = format!("[nothing more: the last line is {}]\n", end.last_line());
        }
        Some(Capped { text, total_bytes: end.byte, total_lines: end.last_line(), gaps: Vec::new() })
    }

    fn source(&self) -> Source<'a> {
        let (held, runs) = match &self.stream.store {
            Some(Store::Ends(ends)) => (ends.held(), Vec::new()),
            Some(Store::Sieve(sieve)) => (sieve.held(), sieve.runs()),
            None => Default::default(),
        };
        let unfinished = held
            .last()
            .filter(|_| self.more_to_come)
            .map_or(0, |last| self.stream.cap.cleaner().unfinished_len(last.bytes));
        let mut source = Source::new(self.stream.start..self.stream.end(), held, unfinished);
        source.runs = runs;
        source
    }
}

writable!(Stream);

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream")
            .field("cap", &self.cap)
            .field("bytes", &self.end().byte)
            .finish_non_exhaustive()
    }
}
