//! Splits chunks into lines, and finds every whole record in each.

use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::mem;

use bytes::Bytes;

use super::payloads::Payloads;
use super::tape::{self, Token};
use super::value::Document;
use super::{Flaw, Value};

/// Takes what [`Lines`] finds, in the order of the file.
pub(crate) trait Sink {
    fn record(&mut self, record: Record<'_>);

    /// Called once for a line that is not all records, before any [salvaged](Record::is_salvaged)
    /// one.
    fn flaw(&mut self, line: u64, flaw: Flaw, bytes: &[u8]);
}

/// A JSON object from a file.
#[derive(Clone, Copy)]
pub(crate) struct Record<'d> {
    pub(crate) line: u64,
    pub(crate) value: Value<'d>,
    /// It ends a damaged line. It was appended after a torn record, or else is a part of that one.
    pub(crate) is_salvaged: bool,
}

/// Reads JSON Lines in chunks. Blank lines, CRLF and byte order marks make no difference.
#[derive(Debug, Default)]
pub(crate) struct Lines {
    /// The start of the line in which the last chunk ended.
    partial: Vec<u8>,
    finished: u64,
    payloads: Payloads,
}

impl Lines {
    /// Copies the strings that `sink` keeps.
    pub(crate) fn push(&mut self, chunk: &[u8], sink: &mut impl Sink) {
        let mut reader =
            Reader { tape: Vec::new(), payloads: mem::take(&mut self.payloads).into() };
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', chunk) {
            self.finished += 1;
            if self.partial.is_empty() {
                reader.line(self.finished, &chunk[start..end], sink);
            } else {
                self.partial.extend_from_slice(&chunk[..end]);
                reader.line(self.finished, &mem::take(&mut self.partial), sink);
            }
            start = end + 1;
        }
        self.partial.extend_from_slice(&chunk[start..]);
        self.payloads = reader.payloads.into_inner();
    }

    /// The strings that `sink` keeps share `chunk`, unless they have escapes.
    pub(crate) fn push_shared(&mut self, chunk: &Bytes, sink: &mut impl Sink) {
        self.payloads.input = chunk.clone();
        self.push(chunk, sink);
        self.payloads.input = Bytes::new();
    }

    /// Reads the last line, and says whether its line feed was missing.
    pub(crate) fn finish(mut self, sink: &mut impl Sink) -> bool {
        let is_unterminated = !self.partial.is_empty();
        self.push(b"\n", sink);
        is_unterminated
    }
}

struct Reader {
    tape: Vec<Token>,
    payloads: RefCell<Payloads>,
}

impl Reader {
    fn line(&mut self, line: u64, bytes: &[u8], sink: &mut impl Sink) {
        if line == 1
            && matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [b'{', 0, b'"', 0, ..])
        {
            return sink.flaw(line, Flaw::Utf16, bytes);
        }
        let checked = simdutf8::basic::from_utf8(bytes);
        let text = checked.map_or_else(|_| String::from_utf8_lossy(bytes), Into::into);
        let Err((start, stop)) = self.whole_records(line, &text, sink) else {
            return checked.map_or_else(|_| sink.flaw(line, Flaw::NotUtf8, bytes), drop);
        };
        let flaw = match text.as_bytes() {
            text if text.contains(&0) => Flaw::Nuls,
            text if stop >= text.trim_ascii_end().len() => Flaw::CutShort,
            _ => Flaw::NotJson,
        };
        sink.flaw(line, flaw, bytes);
        let rest = text[start..].trim_end_matches(['\0', ' ', '\t', '\r']);
        if let Some(last) = last_object(rest.as_bytes())
            && tape::scan(rest.as_bytes(), last, &mut self.tape) == Ok(rest.len())
        {
            self.emit(line, rest, true, sink);
        }
    }

    /// Reads records until the line ends. Otherwise gives where the bad one starts and stops.
    fn whole_records(
        &mut self,
        line: u64,
        text: &str,
        sink: &mut impl Sink,
    ) -> Result<(), (usize, usize)> {
        let (bytes, mut at) = (text.as_bytes(), 0);
        while let Ok((first, start)) = tape::peek(bytes, at) {
            if first == b'{' {
                at = tape::scan(bytes, start, &mut self.tape).map_err(|stop| (start, stop))?;
                self.emit(line, text, false, sink);
            } else if text[start..].starts_with('\u{FEFF}') {
                at = start + '\u{FEFF}'.len_utf8();
            } else {
                return Err((start, start));
            }
        }
        Ok(())
    }

    fn emit(&self, line: u64, text: &str, is_salvaged: bool, sink: &mut impl Sink) {
        let document = Document { text, tape: &self.tape, payloads: &self.payloads };
        sink.record(Record { line, value: document.root(), is_salvaged });
    }
}

/// Where the object that ends `text` would start, found by matching braces backwards.
fn last_object(text: &[u8]) -> Option<usize> {
    let (mut depth, mut in_string) = (0usize, false);
    text.ends_with(b"}").then_some(())?;
    for (at, byte) in text.iter().enumerate().rev() {
        let backslashes = || text[..at].iter().rev().take_while(|&&byte| byte == b'\\').count();
        match byte {
            b'"' if backslashes() % 2 == 0 => in_string = !in_string,
            b'}' if !in_string => depth += 1,
            b'{' if !in_string && depth == 1 => return Some(at),
            b'{' if !in_string => depth -= 1,
            _ => {}
        }
    }
    None
}
