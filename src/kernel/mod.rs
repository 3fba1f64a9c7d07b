//! A persistent Python, for data that should stay out of the context.
//!
//! The model scans once into a variable, and then asks for slices. A [`Kernel`] supervises the
//! process and does no I/O: it takes [`Request`]s, and gives its host [`Command`]s to carry out,
//! among them the [`Reply`] to deliver. `examples/host/mod.rs` is a whole host.
//!
//! This isolates crashes, and is **no sandbox**: a cell can do whatever the host's user can.

// `supervisor` moves each `job` through the worker, whose pipe `frames` takes apart. `losses`
// knows who has yet to hear of a restart, and `text` spends the budget on a reply.
mod captured;
mod command;
mod error;
mod frames;
mod job;
mod losses;
mod queue;
mod reply;
mod request;
mod supervisor;
mod text;
mod tool;

use alloc::collections::VecDeque;
use alloc::string::{String, ToString};
use core::fmt;
use core::time::Duration;

pub use command::{Command, Exit, RequestId, WorkerId};
pub use error::Error;
pub use reply::{Reply, Status};
pub use request::Request;

use crate::message::Tool;
use crate::{Cap, cap};
use job::Job;
use losses::{Cause, Losses};
use queue::Queue;
use supervisor::Worker;

/// The worker's source: modules for Python 3.9 or later, with a NUL between them. The kernel sends
/// it through the worker's standard input, so nothing is installed.
pub const WORKER: &str = concat!(
    include_str!("boot.py"),
    "\0",
    include_str!("streams.py"),
    "\0",
    include_str!("process.py"),
    "\0",
    include_str!("sample.py"),
    "\0",
    include_str!("cell.py"),
    "\0",
    include_str!("worker.py"),
);

/// Supervises one Python process at a time, and starts it when a request needs it.
///
/// 1. [`submit`](Self::submit) a request.
/// 2. Carry out each command from [`poll_command`](Self::poll_command), in order.
/// 3. Wait for the worker's output, for its exit, or until [`poll_timeout`](Self::poll_timeout).
/// 4. Call the `handle_*` method for what happened, and go back to 2.
///
/// `now` is the time since any fixed instant, by a monotonic clock. Every request gets exactly one
/// [`Command::Reply`]. Memory grows with the budget and the requests, and not with the output,
/// unless a request [captures](Request::capture) it.
///
/// ```
/// use core::time::Duration;
/// use hayloft::kernel::{Command, Kernel};
///
/// let (mut kernel, now) = (Kernel::new(), Duration::ZERO);
/// kernel.submit("6 * 7", now);
/// while let Some(command) = kernel.poll_command() {
///     match command {
///         // This host has no Python.
///         Command::Spawn { worker, .. } => kernel.handle_spawn_error(worker, "not found", now),
///         Command::Reply(_, reply) => {
///             assert_eq!(reply.unwrap_err().to_string(), "cannot start python3: not found")
///         }
///         _ => {}
///     }
/// }
/// ```
pub struct Kernel {
    python: String,
    cap: Cap,
    timeout: Duration,
    grace: Duration,
    start_timeout: Duration,
    now: Duration,
    requests: u64,
    workers: u64,
    queue: Queue,
    worker: Option<Worker>,
    commands: VecDeque<Command>,
    losses: Losses,
    /// What threads and children have printed since the last cell.
    between: Option<cap::Stream>,
}

impl Kernel {
    /// A kernel on `python3`, with 30 seconds and 4,000 characters for each cell.
    pub fn new() -> Self {
        Self {
            python: "python3".into(),
            cap: Cap::default(),
            timeout: Duration::from_secs(30),
            grace: Duration::from_secs(2),
            start_timeout: Duration::from_secs(30),
            now: Duration::ZERO,
            requests: 0,
            workers: 0,
            queue: Queue::default(),
            worker: None,
            commands: VecDeque::new(),
            losses: Losses::default(),
            between: None,
        }
    }

    /// Names another interpreter, such as `.venv/bin/python`.
    #[must_use]
    pub fn python(mut self, program: impl Into<String>) -> Self {
        self.python = program.into();
        self
    }

    /// Sets the cap on what cells print. Its budget holds for the whole of a reply.
    #[must_use]
    pub fn cap(mut self, cap: Cap) -> Self {
        self.cap = cap;
        self
    }

    /// Sets how long a request may run, unless it [has its own limit](Request::timeout).
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// Sets the time from the interrupt to the kill; 2 seconds by default. A cell has half of it to
    /// clean up, and is then interrupted four more times.
    #[must_use]
    pub fn grace(mut self, grace: Duration) -> Self {
        self.grace = grace;
        self
    }

    /// Sets how long Python may take to start; 30 seconds by default.
    #[must_use]
    pub fn start_timeout(mut self, timeout: Duration) -> Self {
        self.start_timeout = timeout;
        self
    }

    /// The tool to offer the model. [`Request::from_call`] reads its calls.
    pub fn tool(&self) -> Tool {
        tool::definition(self.timeout)
    }

    /// Queues a request, or the code of a cell. Requests run one at a time, in this order.
    pub fn submit(&mut self, request: impl Into<Request>, now: Duration) -> RequestId {
        self.requests += 1;
        let id = RequestId(self.requests);
        self.queue.insert(Job::new(id, request.into()));
        self.handle_timeout(now);
        id
    }

    /// Takes a request out of the queue, or stops it as its deadline would. It still gets a reply.
    pub fn cancel(&mut self, id: RequestId, now: Duration) {
        self.at(now, |kernel| kernel.withdraw(id));
    }

    /// Kills the worker, with its imports, threads and children. The next request gets a new one.
    pub fn restart(&mut self, now: Duration) {
        self.at(now, |kernel| kernel.lose_worker(Cause::Restarted));
    }

    /// Takes the next bytes from a worker's output, cut anywhere. An earlier worker's are ignored.
    pub fn handle_output(&mut self, worker: WorkerId, bytes: &[u8], now: Duration) {
        self.about(worker, now, |kernel| kernel.read(bytes));
    }

    /// Takes a worker's exit. Pass on the output that it left in the pipe first.
    pub fn handle_exit(&mut self, worker: WorkerId, exit: Exit, now: Duration) {
        self.about(worker, now, |kernel| kernel.lose_worker(Cause::Exited(exit)));
    }

    /// Takes the reason why [`Command::Spawn`] failed. Every waiting request gets it as its error.
    pub fn handle_spawn_error(&mut self, worker: WorkerId, why: impl fmt::Display, now: Duration) {
        self.about(worker, now, |kernel| kernel.lose_worker(Cause::NoStart(why.to_string())));
    }

    /// Acts on the deadlines that have passed. Calling it early does no harm.
    pub fn handle_timeout(&mut self, now: Duration) {
        self.at(now, |_| {});
    }

    /// The next thing for the host to do.
    pub fn poll_command(&mut self) -> Option<Command> {
        self.commands.pop_front()
    }

    /// When to call [`handle_timeout`](Self::handle_timeout). Any other call may change it.
    pub fn poll_timeout(&self) -> Option<Duration> {
        let running = self.worker.as_ref().and_then(|worker| worker.timer(self.grace));
        running.into_iter().chain(self.queue.next_deadline()).min()
    }

    fn about(&mut self, worker: WorkerId, now: Duration, act: impl FnOnce(&mut Self)) {
        match &self.worker {
            Some(current) if current.id == worker => self.at(now, act),
            _ => self.handle_timeout(now),
        }
    }

    /// Every input moves the clock, so a flood of output cannot hold off a deadline.
    fn at(&mut self, now: Duration, act: impl FnOnce(&mut Self)) {
        self.now = self.now.max(now);
        act(self);
        self.advance();
    }
}

impl Default for Kernel {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernel")
            .field("python", &self.python)
            .field("worker", &self.worker.as_ref().map(|worker| worker.id))
            .field("queued", &self.queue.len())
            .finish_non_exhaustive()
    }
}
