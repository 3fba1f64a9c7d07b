//! Tells the formats apart by the first record that only one of them would write.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::error::{Cause, Error};
use super::{Format, claude_code, codex, pi};
use crate::jsonl::{Flaw, Lines, Record, Sink};
use crate::session::Loader;

/// How far into a file its first known record is looked for.
const MAX_STRANGERS: usize = 1_000;
const MAX_MEBIBYTES: usize = 64;

type Verdict = Result<Format, Error>;

#[derive(Default)]
pub(super) struct Sniffer {
    /// The chunks that gave no verdict.
    pub(super) head: Vec<u8>,
    lines: Lines,
    clues: Clues,
}

#[derive(Default)]
struct Clues {
    verdict: Option<Verdict>,
    /// The lines of no known format, and what the first one was.
    strangers: usize,
    first: Option<String>,
}

impl Sniffer {
    /// Reads no further than it must. `chunk` joins the head, unless it gives the verdict.
    pub(super) fn push(&mut self, chunk: &[u8]) -> Option<Verdict> {
        let allowed = &chunk[..chunk.len().min((MAX_MEBIBYTES << 20) - self.head.len())];
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', allowed).map(|at| at + 1).chain([allowed.len()]) {
            self.lines.push(&allowed[mem::replace(&mut start, end)..end], &mut self.clues);
            if self.clues.verdict.is_some() {
                return self.clues.verdict.take();
            } else if self.clues.strangers >= MAX_STRANGERS {
                return Some(self.last_resort(&allowed[..end]));
            }
        }
        if allowed.len() < chunk.len() {
            let why = format!("its first {MAX_MEBIBYTES} MiB hold no record of theirs");
            return Some(Err(Cause::UnknownFormat(why).into()));
        }
        self.head.extend_from_slice(chunk);
        None
    }

    pub(super) fn finish(&mut self) -> Verdict {
        mem::take(&mut self.lines).finish(&mut self.clues);
        self.clues.verdict.take().unwrap_or_else(|| self.last_resort(&[]))
    }

    /// A log may have lost its header, or have nothing else. Only its loader can tell.
    fn last_resort(&mut self, rest: &[u8]) -> Verdict {
        let mut loader = Loader::new();
        loader.push(&self.head);
        loader.push(rest);
        let why = self.clues.first.take().unwrap_or_default();
        loader.finish().map(|_| Format::Hayloft).map_err(|_| Cause::UnknownFormat(why).into())
    }
}

impl Clues {
    fn stranger(&mut self, line: u64, what: &str) {
        self.strangers += 1;
        self.first.get_or_insert_with(|| format!("line {line}: {what}"));
    }
}

impl Sink for Clues {
    fn record(&mut self, Record { line, value, is_salvaged }: Record<'_>) {
        if self.verdict.is_some() || is_salvaged {
            return;
        }
        self.verdict = Some(if value.has_string("kind", "hayloft") {
            Ok(Format::Hayloft)
        } else if pi::recognises(value) {
            pi::check_version(value).map(|()| Format::Pi)
        } else if claude_code::recognises(value) {
            Ok(Format::ClaudeCode)
        } else if codex::recognises(value) {
            Ok(Format::Codex)
        } else {
            return self.stranger(line, "a JSON object of another kind");
        });
    }

    fn flaw(&mut self, line: u64, flaw: Flaw, _: &[u8]) {
        let what = match flaw {
            Flaw::Utf16 => flaw.describe(),
            _ => "not a whole JSON object",
        };
        self.stranger(line, what);
    }
}
