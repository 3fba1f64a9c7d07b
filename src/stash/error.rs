//! Why a stash refused a request.

use alloc::string::String;

use super::Handle;

/// A request that a stash refused. The stash is unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct Error(Cause);

impl Error {
    /// Whether it asked for tool output that was evicted.
    pub fn is_evicted(&self) -> bool {
        matches!(self.0, Cause::Evicted(_))
    }

    /// Whether it needs a higher limit, or fewer notes.
    pub fn is_full(&self) -> bool {
        matches!(self.0, Cause::Full { .. } | Cause::NotesOverLimit { .. })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error("{0} was evicted to make room; run its tool again to get the output")]
    Evicted(Handle),
    #[error("{0} is not in this stash")]
    Absent(Handle),
    #[error("{0} is tool output, and only a note can be replaced")]
    NotANote(Handle),
    #[error("not a handle, which is such as out7-3fa91c or note2-0b44de")]
    NotAHandle,
    #[error("a vector must be finite and not all zeros")]
    BadVector,
    #[error("the stash is full: this needs {needed} bytes, and only {room} of {limit} can be had")]
    Full { needed: usize, room: usize, limit: usize },
    #[error("the notes need at least {needed} bytes, and the limit is {limit}")]
    NotesOverLimit { needed: usize, limit: usize },
    #[error("the stash's log is version {0}, and this release reads version 1; upgrade hayloft")]
    NewerVersion(u64),
    #[error("not the log of a hayloft stash: {0}")]
    NotALog(String),
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self(cause)
    }
}
