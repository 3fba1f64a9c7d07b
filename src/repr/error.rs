//! Why there is no repr.

use alloc::string::String;
use core::fmt;

use super::json::MAX_NESTING;
use super::spell::Count;

/// The input is not JSON, a pointer leads nowhere, or a sample is malformed.
///
/// The message is one line, and is written so that a model can act on it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct Error(#[from] Fault);

impl Error {
    /// The line and the column at which the input stopped being JSON.
    ///
    /// Both count from 1, and the column counts bytes.
    pub fn position(&self) -> Option<(u64, u64)> {
        match self.0 {
            Fault::Syntax(_, Position { line, column }) => Some((line, column)),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("not JSON at {1}: {0}")]
    Syntax(Syntax, Position),
    #[error(
        "{0} is not a JSON Pointer: start it with `/`, and write `~` as `~0` and `/` in a key as `~1`"
    )]
    BadPointer(String),
    #[error("nothing at {pointer}: {reason}")]
    NothingAt { pointer: String, reason: String },
    #[error("malformed sample: {0}")]
    BadSample(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Syntax {
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("expected {0} (JSON has no {1})")]
    Foreign(&'static str, &'static str),
    #[error("a control character in a string must be escaped")]
    Control,
    #[error("invalid escape in a string")]
    Escape,
    #[error("the input is empty")]
    Empty,
    #[error("invalid UTF-8")]
    Utf8,
    #[error("this looks like UTF-16, and JSON must be UTF-8")]
    Utf16,
    #[error("nesting is deeper than the limit of {}", Count(MAX_NESTING as u64))]
    TooDeep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Position {
    pub(super) line: u64,
    pub(super) column: u64,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", Count(self.line), Count(self.column))
    }
}
