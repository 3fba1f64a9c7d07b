//! What a caller gets back.

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt;

use serde::{Deserialize, Serialize};

use super::captured::Captured;
use crate::Stash;
use crate::cap::Capped;
use crate::message::{Text, ToolResult};
use crate::stash::Handle;

/// The outcome of a [`Request`](super::Request).
///
/// ```
/// use core::time::Duration;
/// use hayloft::kernel::{Command, Kernel, Request, Status};
///
/// let (mut kernel, now) = (Kernel::new(), Duration::from_secs(9));
/// kernel.submit(Request::run("work()").deadline(now), now);
/// let Some(Command::Reply(_, Ok(reply))) = kernel.poll_command() else { unreachable!() };
/// assert_eq!(reply.status, Status::TimedOut);
/// assert_eq!(reply.text, "[not run: its deadline passed while it waited]");
/// assert!(reply.into_result("call_1").is_error);
/// ```
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reply {
    /// What the model should see, within the budget.
    pub text: String,
    /// How the request ended.
    pub status: Status,
    /// Whether this caller's variables were lost, during this request or since its last cell.
    pub state_lost: bool,
    /// The part of the text that the cell printed, with the account of what it leaves out.
    pub output: Capped,
    #[serde(skip)]
    pub(super) captured: Option<Box<Captured>>,
}

/// How a request ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It ran to its end.
    Done,
    /// It raised an exception.
    Raised,
    /// Its time ran out. It was interrupted, killed, or never run.
    TimedOut,
    /// The host cancelled it, or restarted the kernel.
    Cancelled,
    /// The worker died.
    Crashed,
}

impl Reply {
    /// Puts [captured](super::Request::capture) output in `stash`, if the text leaves any of it out,
    /// and names its handle in the marker. The text stays within its budget.
    pub fn stash(&mut self, stash: &mut Stash) -> Option<Handle> {
        let handle;
        ((self.text, self.output), handle) = self.captured.take()?.finish(stash);
        handle
    }

    /// The answer to a tool call. It is marked as an error unless the status is `Done`.
    pub fn into_result(self, call_id: impl Into<Text>) -> ToolResult {
        ToolResult::new(call_id, self.text).error(self.status != Status::Done)
    }
}

impl PartialEq for Reply {
    /// Compares what the caller can see.
    fn eq(&self, other: &Self) -> bool {
        (&self.text, self.status, self.state_lost, &self.output)
            == (&other.text, other.status, other.state_lost, &other.output)
    }
}

impl Eq for Reply {}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reply")
            .field("text", &format_args!("<{} bytes>", self.text.len()))
            .field("status", &self.status)
            .field("state_lost", &self.state_lost)
            .finish_non_exhaustive()
    }
}
