//! What a kernel and its host say to each other.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use bytes::Bytes;

use super::{Error, Reply};

/// Something for the host to do. `Write`, `Interrupt` and `Kill` are for the latest worker, and if
/// that is gone they can be dropped: its exit is what the kernel goes by.
///
/// A host must act on every kind, so the list is exhaustive.
pub enum Command {
    /// Start a program as the leader of a new process group. Give it a pipe as standard input, and
    /// one other pipe as both standard output and standard error.
    Spawn {
        /// What to report its output and its exit under.
        worker: WorkerId,
        /// The interpreter.
        program: String,
        /// Its arguments.
        args: Vec<String>,
    },
    /// Write this to the worker's standard input, and keep that open: the worker ends when it
    /// closes. The last write has been read by now, so only a long one can block.
    Write(Bytes),
    /// Send `SIGINT` to the process group.
    Interrupt,
    /// Send `SIGKILL` to the process group, and close the worker's standard input. It also follows
    /// a worker's own exit, for the sake of its children.
    Kill,
    /// Keep the next bytes that a cell printed, if you [asked for them](super::Request::raw_output).
    Output(RequestId, Bytes),
    /// Deliver a request's reply. It is an error only if Python could not be started.
    Reply(RequestId, Result<Reply, Error>),
}

/// Tells a kernel's requests apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId(pub(super) u64);

/// Tells a kernel's processes apart, so that late news of a dead one does no harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WorkerId(pub(super) u64);

/// How a worker ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exit {
    /// It exited with this code.
    Code(i32),
    /// This signal killed it.
    Signal(i32),
    /// The host cannot tell.
    Unknown,
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Code(code) => write!(f, "exited with code {code}"),
            Self::Signal(signal) => {
                write!(f, "died of signal {signal}")?;
                signal_name(signal).map_or(Ok(()), |name| write!(f, " ({name})"))
            }
            Self::Unknown => f.write_str("exited"),
        }
    }
}

/// Only those whose numbers Linux, macOS and the BSDs agree on.
fn signal_name(signal: i32) -> Option<&'static str> {
    Some(match signal {
        1 => "SIGHUP",
        2 => "SIGINT",
        3 => "SIGQUIT",
        4 => "SIGILL",
        5 => "SIGTRAP",
        6 => "SIGABRT",
        8 => "SIGFPE",
        9 => "SIGKILL, perhaps for lack of memory",
        11 => "SIGSEGV, a segmentation fault",
        13 => "SIGPIPE",
        14 => "SIGALRM",
        15 => "SIGTERM",
        24 => "SIGXCPU",
        25 => "SIGXFSZ",
        _ => return None,
    })
}

impl fmt::Debug for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Spawn { worker, program, .. } => write!(f, "Spawn({worker:?}, {program:?})"),
            Self::Write(bytes) => write!(f, "Write(<{} bytes>)", bytes.len()),
            Self::Interrupt => f.write_str("Interrupt"),
            Self::Kill => f.write_str("Kill"),
            Self::Output(id, bytes) => write!(f, "Output({id:?}, <{} bytes>)", bytes.len()),
            Self::Reply(id, reply) => write!(f, "Reply({id:?}, {reply:?})"),
        }
    }
}
