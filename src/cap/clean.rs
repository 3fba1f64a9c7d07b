//! Raw bytes to the text that a reader sees.

use alloc::string::String;
use core::fmt::Write;

use crate::budget::Unit;

pub(super) const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;

/// An escape sequence that is not closed within this many bytes, or on its line, is just text.
pub(super) const MAX_ESCAPE: usize = 4096;

/// The smallest parts that cleaning tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Atom<'a> {
    Text(&'a str),
    /// A terminal escape or a stray control character, of this many bytes.
    Control(usize),
    /// A NUL, or a byte of invalid UTF-8.
    Junk(u8),
}

impl Atom<'_> {
    pub(super) fn raw_len(self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Control(len) => len,
            Self::Junk(_) => 1,
        }
    }

    pub(super) fn write(self, out: &mut String) {
        match self {
            Self::Text(text) => out.push_str(text),
            Self::Control(_) => {}
            // NULs separate the records of `find -print0` and its kin.
            Self::Junk(0) => out.push('\n'),
            Self::Junk(byte) => _ = write!(out, "\\x{byte:02X}"),
        }
    }

    /// The size of what `write` writes.
    fn size(self, unit: Unit) -> usize {
        match self {
            Self::Text(text) => unit.len(text),
            Self::Control(_) => 0,
            Self::Junk(0) => 1,
            Self::Junk(_) => 4,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cleaner {
    /// Whether escapes and control characters count as text.
    pub(super) verbatim: bool,
}

impl Cleaner {
    pub(super) fn atoms(self, mut raw: &[u8]) -> impl Iterator<Item = Atom<'_>> {
        // Remembered, so that a long run of invalid bytes is searched once.
        let mut ordinary = 0;
        core::iter::from_fn(move || {
            let &first = raw.first()?;
            if ordinary == 0 {
                ordinary = self.ordinary_len(raw);
            }
            let atom = match valid_start(&raw[..ordinary]) {
                "" if ordinary > 0 || first == 0 => Atom::Junk(first),
                "" => Atom::Control(control_len(raw)),
                text => Atom::Text(text),
            };
            ordinary = ordinary.saturating_sub(atom.raw_len());
            raw = &raw[atom.raw_len()..];
            Some(atom)
        })
    }

    pub(super) fn clean(self, raw: &[u8]) -> String {
        let mut text = String::with_capacity(raw.len());
        self.atoms(raw).for_each(|atom| atom.write(&mut text));
        text
    }

    /// The size of `raw` once it is clean.
    pub(super) fn size(self, raw: &[u8], unit: Unit) -> usize {
        self.atoms(raw).map(|atom| atom.size(unit)).sum()
    }

    /// The offset in `raw` of the byte at `offset` in its clean text. An offset inside a spelled-out
    /// byte moves to the end of that byte if `round_up`, and otherwise to its start.
    pub(super) fn raw_offset(self, raw: &[u8], mut offset: usize, round_up: bool) -> usize {
        let mut at = 0;
        for atom in self.atoms(raw) {
            let size = atom.size(Unit::Bytes);
            match atom {
                _ if offset == 0 && round_up => break,
                _ if size <= offset => (at, offset) = (at + atom.raw_len(), offset - size),
                Atom::Text(_) => return at + offset,
                _ => return at + usize::from(round_up),
            }
        }
        at
    }

    /// How many bytes at the end of `raw` are a character or an escape whose rest has yet to arrive.
    pub(super) fn unfinished_len(self, raw: &[u8]) -> usize {
        let near = &raw[raw.len().saturating_sub(MAX_ESCAPE)..];
        let mut end = near.len() - unfinished_len(near);
        // A second look, as the escape may be the start of the one that closes a string.
        for _ in 0..if self.verbatim { 0 } else { 2 } {
            end = memchr::memrchr(ESC, &near[..end])
                .filter(|&at| is_open(&near[at + 1..end]))
                .unwrap_or(end);
        }
        near.len() - end
    }

    /// How many bytes come before the first NUL or control character.
    fn ordinary_len(self, raw: &[u8]) -> usize {
        if self.verbatim {
            return memchr::memchr(0, raw).unwrap_or(raw.len());
        }
        let mut at = 0;
        loop {
            at += first_suspect(&raw[at..]);
            match raw[at..] {
                [0xc2, 0x80..=0x9f, ..] => return at,
                [0xc2, ..] => at += 1,
                _ => return at,
            }
        }
    }
}

/// `raw` without escapes and control characters, and with what is not text spelled out.
pub(crate) fn clean(raw: &[u8]) -> String {
    Cleaner { verbatim: false }.clean(raw)
}

/// The offset of the first byte that may start a control character, or the length.
fn first_suspect(raw: &[u8]) -> usize {
    // No short cuts, so that the compiler turns the fold into vector code.
    let suspect = |b: u8| {
        ((b < 0x20) & (b != b'\t') & (b != b'\n') & (b != b'\r')) | (b == 0x7f) | (b == 0xc2)
    };
    let (lanes, _) = raw.as_chunks::<16>();
    let clear =
        lanes.iter().take_while(|lane| !lane.iter().fold(false, |any, &b| any | suspect(b)));
    let at = clear.count() * 16;
    at + raw[at..].iter().take_while(|&&b| !suspect(b)).count()
}

/// The longest start of `raw` that is valid UTF-8.
pub(super) fn valid_start(raw: &[u8]) -> &str {
    simdutf8::compat::from_utf8(raw)
        .or_else(|error| simdutf8::compat::from_utf8(&raw[..error.valid_up_to()]))
        .unwrap_or_default()
}

/// How many bytes at the end of `raw` are a character whose rest has yet to arrive.
pub(super) fn unfinished_len(raw: &[u8]) -> usize {
    let unfinished = |&len: &usize| {
        str::from_utf8(&raw[raw.len() - len..])
            .is_err_and(|error| error.valid_up_to() == 0 && error.error_len().is_none())
    };
    (1..=raw.len().min(3)).find(unfinished).unwrap_or(0)
}

/// Whether the bytes after an `ESC` need more to be a sequence.
fn is_open(escape: &[u8]) -> bool {
    match escape {
        [b'[', middle @ ..] => middle.iter().all(|b| (0x20..=0x3f).contains(b)),
        [b']' | b'P' | b'X' | b'^' | b'_', body @ ..] => {
            memchr::memchr2(BEL, b'\n', body).is_none()
        }
        middle => middle.iter().all(|b| (0x20..=0x2f).contains(b)),
    }
}

/// The length of the control character or ECMA-48 escape sequence that starts `raw`.
pub(super) fn control_len(raw: &[u8]) -> usize {
    let raw = &raw[..raw.len().min(MAX_ESCAPE)];
    let closed_by = |start: usize, last_middle: u8| {
        let end =
            start + raw[start..].iter().take_while(|b| (0x20..=last_middle).contains(b)).count();
        matches!(raw.get(end), Some(0x30..=0x7e)).then_some(end + 1)
    };
    match raw {
        [ESC, b'[', ..] => closed_by(2, 0x3f).unwrap_or(2),
        [ESC, b']' | b'P' | b'X' | b'^' | b'_', body @ ..] => {
            match memchr::memchr3(BEL, ESC, b'\n', body).map(|end| (end, &body[end..])) {
                Some((end, [BEL, ..])) => end + 3,
                Some((end, [ESC, b'\\', ..])) => end + 4,
                _ => 2,
            }
        }
        [ESC, ..] => closed_by(1, 0x2f).unwrap_or(1),
        [0xc2, ..] => 2,
        _ => 1,
    }
}

/// How many escapes in a row a glance to the side steps over. Each may be a cue that glances too.
const GLANCE: usize = 6;

/// `raw` without the escape sequences at its start.
pub(crate) fn after_escapes(mut raw: &[u8]) -> &[u8] {
    for _ in 0..GLANCE {
        let [ESC, ..] = raw else { break };
        raw = &raw[control_len(raw)..];
    }
    raw
}

/// `raw` without the colour and erase sequences at its end.
pub(crate) fn before_escapes(mut raw: &[u8]) -> &[u8] {
    for _ in 0..GLANCE {
        let [rest @ .., b'm' | b'K' | b'G' | b'B'] = raw else { break };
        let parameters =
            rest.iter().rev().take(32).take_while(|b| matches!(b, b'0'..=b';')).count();
        let [before @ .., ESC, b'[' | b'('] = &rest[..rest.len() - parameters] else { break };
        raw = before;
    }
    raw
}

/// Which kinds of junk a text spells out, so that it can say so.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Legend {
    nul: bool,
    invalid: bool,
}

impl Legend {
    pub(super) fn note(&mut self, atom: Atom<'_>) {
        match atom {
            Atom::Junk(0) => self.nul = true,
            Atom::Junk(_) => self.invalid = true,
            _ => {}
        }
    }

    pub(super) fn write(self, out: &mut String) {
        let notes = [
            (self.nul, "[NUL bytes are not text, and are shown as line breaks]\n"),
            (self.invalid, "[\\xNN is a byte that is not UTF-8 text]\n"),
        ];
        for (_, note) in notes.into_iter().filter(|&(needed, _)| needed) {
            end_line(out);
            out.push_str(note);
        }
    }
}

pub(super) fn end_line(out: &mut String) {
    if !out.is_empty() && !out.ends_with('\n') {
        out.push('\n');
    }
}
