//! Why a request has no reply.

use alloc::string::String;

/// Python could not be started, or a tool call's arguments are wrong.
///
/// The message is one line, and is written so that a model can act on it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct Error(#[from] Fault);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("cannot start {python}: {why}")]
    Start { python: String, why: String },
    #[error("bad arguments: {0}")]
    Arguments(String),
}
