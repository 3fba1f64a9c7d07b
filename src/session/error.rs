//! Why a session refused a request.

use alloc::string::String;

use super::EntryId;

/// A request that a session refused. The session is unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct Error(Cause);

impl Error {
    /// Whether the session changed after the plan was made, so that a new plan may work.
    pub fn is_stale(&self) -> bool {
        self.0 == Cause::Stale
    }

    /// Whether there was nothing to summarise.
    pub fn is_nothing_to_summarise(&self) -> bool {
        self.0 == Cause::NothingToSummarise
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error("entry {0} is not in this session")]
    NoSuchEntry(EntryId),
    #[error("not an entry's id, which is a number from 1 to 4000000000 or such as 42-9f3c1a2b")]
    NotAnId,
    #[error("two writers each made an entry {0}; name one in full, such as {0:#}")]
    Ambiguous(EntryId),
    #[error("entry {0} is not a message in the context")]
    NotInContext(EntryId),
    #[error("entry {0} is masked or edited, so it cannot be kept word for word")]
    Rewritten(EntryId),
    #[error("entry {0} is pinned")]
    Pinned(EntryId),
    #[error("entry {0} did not clear the context")]
    NotAClear(EntryId),
    #[error("entry {0} does not open a side session or a sub-agent")]
    NotAThread(EntryId),
    #[error("the main thread cannot be closed")]
    ClosingMain,
    #[error("thread {0} is closed")]
    Closed(EntryId),
    #[error("thread {0} is still open inside it")]
    StillOpen(EntryId),
    #[error("the destination is in another thread")]
    OtherThread,
    #[error("a cut at entry {0} would part a tool result from its call")]
    IllegalCut(EntryId),
    #[error("there is nothing to summarise")]
    NothingToSummarise,
    #[error("the summariser's budget of {0} has no room for its instructions and one step")]
    NoRoom(usize),
    #[error("the plan is stale: the context changed after it was made")]
    Stale,
    #[error("the summary is empty")]
    EmptySummary,
    #[error("the summariser {0}")]
    Unfinished(&'static str),
    #[error("the summary frees nothing: it is {summary} tokens, in place of {replaced}")]
    FreesNothing { summary: usize, replaced: usize },
    #[error("the log is version {0}, and this release reads version 1; upgrade hayloft")]
    NewerVersion(u64),
    #[error("not a hayloft log: {0}")]
    NotALog(String),
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self(cause)
    }
}
