//! A host for the kernel: a real Python process, on Unix. Any number of threads may share it.

use std::collections::HashMap;
use std::io::{self, PipeReader, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Child, ChildStdin, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use hayloft::kernel::{Command, Error, Exit, Kernel, Reply, Request, RequestId, WorkerId};
use rustix::process::{Pid, Signal, kill_process_group};

/// No pipe holds less, so a write of this size to an empty one cannot block.
const PIPE_BYTES: usize = 4096;
/// How long to wait for a worker's last output, and for it to exit when it is no longer needed.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Host(Arc<Shared>);

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    epoch: Instant,
    /// Since the last request.
    reads: AtomicUsize,
}

#[derive(Default)]
struct State {
    kernel: Kernel,
    group: Option<Pid>,
    input: Option<Arc<ChildStdin>>,
    printed: HashMap<RequestId, Vec<u8>>,
    replies: HashMap<RequestId, Result<Reply, Error>>,
}

impl Host {
    pub fn new(kernel: Kernel) -> Self {
        let state = Mutex::new(State { kernel, ..State::default() });
        Self(Arc::new(Shared {
            state,
            changed: Condvar::new(),
            epoch: Instant::now(),
            reads: 0.into(),
        }))
    }

    /// Blocks until the reply comes.
    pub fn run(&self, request: impl Into<Request>) -> Result<Reply, Error> {
        self.run_raw(request).map(|(reply, _)| reply)
    }

    /// Also returns all that the cell printed, if the request asked for its `raw_output`. Nothing
    /// limits that: for a model's cells, use `Request::capture`.
    pub fn run_raw(&self, request: impl Into<Request>) -> Result<(Reply, Vec<u8>), Error> {
        self.0.reads.store(0, Relaxed);
        let id = self.0.tell(|kernel, now| kernel.submit(request, now));
        loop {
            let mut state = self.0.lock();
            if let Some(reply) = state.replies.remove(&id) {
                return Ok((reply?, state.printed.remove(&id).unwrap_or_default()));
            }
            let wake_at = state.kernel.poll_timeout().unwrap_or(Duration::MAX);
            let wait = wake_at.saturating_sub(self.0.epoch.elapsed());
            drop(self.0.changed.wait_timeout(state, wait));
            self.0.tell(Kernel::handle_timeout);
        }
    }
}

impl Drop for Host {
    /// Lets an idle worker exit as a script does, so that the files it has open are flushed.
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.input = None;
        drop(self.0.changed.wait_timeout_while(state, PATIENCE, |state| state.group.is_some()));
        self.0.tell(Kernel::restart);
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("the kernel never panics")
    }

    /// Gives the kernel an input, and carries out the commands that follow from it.
    fn tell<T>(self: &Arc<Self>, input: impl FnOnce(&mut Kernel, Duration) -> T) -> T {
        let (mut state, now) = (self.lock(), self.epoch.elapsed());
        let (timer, group) = (state.kernel.poll_timeout(), state.group);
        let result = input(&mut state.kernel, now);
        let mut has_replied = false;
        while let Some(command) = state.kernel.poll_command() {
            has_replied |= matches!(command, Command::Reply(..));
            self.carry_out(command, &mut state, now);
        }
        if has_replied || (timer, group) != (state.kernel.poll_timeout(), state.group) {
            drop(state);
            self.changed.notify_all();
        }
        result
    }

    fn carry_out(self: &Arc<Self>, command: Command, state: &mut State, now: Duration) {
        let signal = |group: Option<Pid>, signal| group.map(|id| kill_process_group(id, signal));
        match command {
            Command::Spawn { worker, program, args } => match spawn(&program, &args) {
                Ok((mut child, output)) => {
                    state.group = Some(Pid::from_child(&child));
                    state.input = child.stdin.take().map(Arc::new);
                    let shared = self.clone();
                    thread::spawn(move || shared.watch(worker, child, output));
                }
                Err(error) => state.kernel.handle_spawn_error(worker, error, now),
            },
            Command::Write(bytes) => {
                let (input, is_short) = (state.input.clone(), bytes.len() <= PIPE_BYTES);
                let write = move || _ = input.map(|input| (&*input).write_all(&bytes));
                if is_short { write() } else { drop(thread::spawn(write)) }
            }
            Command::Interrupt => _ = signal(state.group, Signal::INT),
            Command::Kill => {
                signal(state.group.take(), Signal::KILL);
                state.input = None;
            }
            Command::Output(id, bytes) => state.printed.entry(id).or_default().extend(&bytes[..]),
            Command::Reply(id, reply) => _ = state.replies.insert(id, reply),
        }
    }

    fn read(self: &Arc<Self>, worker: WorkerId, mut output: PipeReader) {
        let mut buffer = vec![0; 1 << 16];
        loop {
            let bytes = match output.read(&mut buffer) {
                Ok(read @ 1..) => &buffer[..read],
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                _ => return,
            };
            self.tell(|kernel, now| kernel.handle_output(worker, bytes, now));
            // Waking this thread for every line would halve the speed of a cell that prints a lot.
            if self.reads.fetch_add(1, Relaxed) > 100 && bytes.len() < PIPE_BYTES {
                thread::sleep(Duration::from_micros(50));
            }
        }
    }

    /// Reports a worker's output and then its exit.
    fn watch(self: Arc<Self>, worker: WorkerId, mut child: Child, output: PipeReader) {
        let (shared, (done, drained)) = (self.clone(), mpsc::channel());
        thread::spawn(move || {
            shared.read(worker, output);
            done.send(())
        });
        let status = child.wait().ok();
        let exit =
            status.and_then(|end| end.code().map(Exit::Code).or(end.signal().map(Exit::Signal)));
        // Its children hold the pipe open, and one that has left the group may do so for ever.
        _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        _ = drained.recv_timeout(PATIENCE);
        self.tell(|kernel, now| kernel.handle_exit(worker, exit.unwrap_or(Exit::Unknown), now));
    }
}

fn spawn(program: &str, args: &[String]) -> io::Result<(Child, PipeReader)> {
    let (output, pipe) = io::pipe()?;
    let mut command = process::Command::new(program);
    command
        .args(args)
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(pipe.try_clone()?)
        .stderr(pipe);
    Ok((command.spawn()?, output))
}
