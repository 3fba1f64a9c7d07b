//! Why a file was refused.

use alloc::string::String;

use crate::session;

/// A file that is of no known format, or of a newer version.
///
/// ```
/// let error = hayloft::Session::import(r#"{"type":"session","version":4,"id":"s1"}"#).unwrap_err();
/// assert!(error.to_string().starts_with("the Pi session is version 4,"));
/// assert!(!error.is_unknown_format());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct Error(Cause);

impl Error {
    /// Whether the file is no session at all, as opposed to one of a newer version.
    pub fn is_unknown_format(&self) -> bool {
        matches!(self.0, Cause::UnknownFormat(_))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error("not a session of hayloft, Pi, Claude Code or Codex: {0}")]
    UnknownFormat(String),
    #[error("the Pi session is version {0}, and this release reads 1 to 3; upgrade hayloft")]
    PiVersion(String),
    #[error(transparent)]
    Log(session::Error),
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self(cause)
    }
}
