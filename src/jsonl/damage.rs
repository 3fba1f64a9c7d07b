//! What a reader reports about a line that it could not take as it was.

use alloc::borrow::Cow;
use core::fmt;

use bytes::Bytes;

/// A damaged line of a file, and what was done about it. `Display` gives both in one line.
#[derive(Clone, PartialEq, Eq)]
pub struct Damage {
    line: u64,
    what: Cow<'static, str>,
    bytes: Bytes,
}

impl Damage {
    pub(crate) fn new(line: u64, what: impl Into<Cow<'static, str>>) -> Self {
        Self { line, what: what.into(), bytes: Bytes::new() }
    }

    pub(crate) fn holding(self, bytes: &[u8]) -> Self {
        Self { bytes: Bytes::copy_from_slice(bytes), ..self }
    }

    /// The line, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The line as it was, if some of it was left out or changed. Otherwise empty.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.what)
    }
}

impl fmt::Debug for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Damage({self})")
    }
}

/// Why a line is not simply JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    Utf16,
    Nuls,
    CutShort,
    NotJson,
    NotUtf8,
}

impl Flaw {
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Utf16 => "the file is UTF-16; save it as UTF-8",
            Self::Nuls => "holds NUL bytes; only whole records were read",
            Self::CutShort => "a record is cut short, and was left out",
            Self::NotJson => "not one JSON object; only whole records were read",
            Self::NotUtf8 => "not UTF-8; the bad bytes were read as U+FFFD",
        }
    }

    pub(crate) fn at(self, line: u64, bytes: &[u8]) -> Damage {
        Damage::new(line, self.describe()).holding(bytes)
    }
}
