//! A kernel under a simulated clock, against a peer that does anything at all. The fuzzer uses it
//! too.

use std::collections::BTreeMap;
use std::time::Duration;

use hayloft::kernel::{Command, Exit, Kernel, Reply, Request, RequestId, Status, WORKER, WorkerId};
use hayloft::{Budget, Cap};

pub const GREETING: &[u8] = b"\xffhayloft-kernel-1";
pub const MARKER: &[u8] = b"\xff0123456789abcdef";

/// An operation, its argument and its bytes. The numbers are taken modulo what there is.
pub type Step = (u8, u16, Vec<u8>);

const REPORTS: [&str; 8] = [
    r#"{}"#,
    r#"{"raised":true,"names":["x","a]\nb"],"count":9}"#,
    r#"{"value":{"list":[1,{"float":"2.5"}],"tail":["中"],"len":1000000}}"#,
    r#"{"value":{"map":[["k",{"str":"start","tail":"end","len":900}]],"type":"T"}}"#,
    r#"{"value":{"repr":"<a\ntable>"}}"#,
    r#"{"value":{"list":7}}"#,
    r#"{"variables":[["n",1],["rows",{"list":[],"len":9}],["bad",{}]],"unlisted":3}"#,
    r#"{"variables":[]}"#,
];

pub fn frame(marker: &[u8], kind: u8, payload: impl AsRef<[u8]>) -> Vec<u8> {
    let payload = &payload.as_ref()[..payload.as_ref().len().min(0xffff)];
    [marker, &[kind], &(payload.len() as u16).to_be_bytes(), payload].concat()
}

/// Keeps every promise of the kernel's, and gives the same replies however the output is cut.
pub fn check(steps: &[Step]) {
    assert_eq!(play(steps, usize::MAX), play(steps, 7));
}

fn play(steps: &[Step], chunk: usize) -> BTreeMap<RequestId, Result<Reply, String>> {
    let mut host = Simulation::new(Kernel::new());
    host.chunk = chunk;
    let mut budgets = BTreeMap::new();
    for (operation, number, bytes) in steps {
        let (number, index) = (*number, usize::from(*number));
        match operation % 16 {
            0..=2 => {
                let budget = budget(number);
                let request = request(number, host.now).cap(Cap::new(budget.clone()));
                budgets.insert(host.submit(request), budget);
            }
            3 => host.print(bytes.repeat(index % 60)),
            4 | 5 => host.cooperate(),
            6 => host.send(b'T', bytes),
            7 | 8 => host.send(b'D', REPORTS[index % REPORTS.len()]),
            9 => host.send(b"HSTRD?"[index % 6], bytes),
            10 => host.print(&frame(MARKER, b'D', "{}")[..index % 22]),
            11 => host.exit([Exit::Code(3), Exit::Signal(number.into()), Exit::Unknown][index % 3]),
            12 => host.wait(Duration::from_millis(number.into())),
            13 => match budgets.keys().nth(index % (budgets.len() + 1)) {
                Some(&id) => host.act(|kernel, now| kernel.cancel(id, now)),
                None => host.act(Kernel::restart),
            },
            14 => {
                if let Some(&worker) = host.workers.iter().rev().nth(index % 3) {
                    let why = String::from_utf8_lossy(bytes);
                    host.act(|kernel, now| kernel.handle_spawn_error(worker, why, now));
                }
            }
            _ => host.act(|kernel, _| kernel.handle_timeout(Duration::ZERO)),
        }
    }
    // A peer that falls silent cannot keep anyone waiting.
    host.wait(Duration::from_secs(100_000));
    assert_eq!(host.kernel.poll_timeout(), None);
    assert!(host.replies.keys().eq(budgets.keys()));
    for (id, reply) in &host.replies {
        match reply {
            Ok(reply) => check_reply(reply, &budgets[id], host.printed.get(id).map_or(0, Vec::len)),
            Err(error) => assert!(error.starts_with("cannot start") && !error.contains('\n')),
        }
    }
    host.replies
}

fn check_reply(reply: &Reply, budget: &Budget, printed: usize) {
    assert!(budget.fits(&reply.text) || reply.text.is_empty(), "{budget:?}: {}", reply.text);
    assert!(reply.text.contains(&reply.output.text));
    assert_eq!(reply.output.total_bytes, printed as u64);
    assert!(reply.state_lost || reply.status != Status::Crashed);
    if reply.state_lost && budget.limit() >= 100 {
        assert!(reply.text.contains("are gone"), "{budget:?}: {}", reply.text);
    }
}

fn budget(number: u16) -> Budget {
    let limit = usize::from(number >> 4) >> (number % 7);
    [Budget::chars, Budget::bytes, Budget::tokens][usize::from(number % 3)](limit)
}

fn request(number: u16, now: Duration) -> Request {
    let request = match number % 11 {
        0 => Request::reset(),
        1 => Request::variables(),
        2 => Request::set("x", serde_json::json!([1])),
        3 => Request::run("late").deadline(now + Duration::from_millis(number.into())),
        4 => Request::run("short").timeout(Duration::from_millis(u64::from(number % 5))),
        _ => Request::run("cell").hint("see ]out"),
    };
    request.namespace((number % 2).to_string()).caller((number % 5).to_string()).raw_output()
}

/// A host with no process and no clock, which checks the order of the commands.
pub struct Simulation {
    pub kernel: Kernel,
    pub now: Duration,
    pub chunk: usize,
    pub workers: Vec<WorkerId>,
    /// The signals, with the millisecond of each.
    pub signals: Vec<(u128, &'static str)>,
    pub printed: BTreeMap<RequestId, Vec<u8>>,
    pub replies: BTreeMap<RequestId, Result<Reply, String>>,
    is_alive: bool,
    has_greeted: bool,
    is_asked: bool,
}

impl Simulation {
    pub fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            now: Duration::ZERO,
            chunk: usize::MAX,
            workers: Vec::new(),
            signals: Vec::new(),
            printed: BTreeMap::new(),
            replies: BTreeMap::new(),
            is_alive: false,
            has_greeted: false,
            is_asked: false,
        }
    }

    pub fn submit(&mut self, request: impl Into<Request>) -> RequestId {
        self.act(|kernel, now| kernel.submit(request, now))
    }

    /// Greets if it has not, and begins the request that it has been sent.
    pub fn cooperate(&mut self) {
        if !std::mem::replace(&mut self.has_greeted, true) {
            self.print(frame(GREETING, b'H', MARKER));
        }
        if std::mem::take(&mut self.is_asked) {
            self.send(b'S', "");
        }
    }

    pub fn send(&mut self, kind: u8, payload: impl AsRef<[u8]>) {
        self.print(frame(MARKER, kind, payload));
    }

    pub fn print(&mut self, bytes: impl AsRef<[u8]>) {
        let Some(&worker) = self.workers.last() else { return };
        for chunk in bytes.as_ref().chunks(self.chunk) {
            self.act(|kernel, now| kernel.handle_output(worker, chunk, now));
        }
    }

    pub fn exit(&mut self, exit: Exit) {
        let Some(&worker) = self.workers.last() else { return };
        self.act(|kernel, now| kernel.handle_exit(worker, exit, now));
    }

    /// Lets time pass, and wakes the kernel exactly when it asks.
    pub fn wait(&mut self, time: Duration) {
        let until = self.now + time;
        while let Some(at) = self.kernel.poll_timeout().filter(|&at| at <= until) {
            self.now = at;
            self.act(Kernel::handle_timeout);
        }
        self.now = until;
    }

    pub fn act<T>(&mut self, input: impl FnOnce(&mut Kernel, Duration) -> T) -> T {
        let result = input(&mut self.kernel, self.now);
        while let Some(command) = self.kernel.poll_command() {
            self.carry_out(command);
        }
        assert!(self.kernel.poll_timeout().is_none_or(|at| at > self.now), "a host would spin");
        result
    }

    fn carry_out(&mut self, command: Command) {
        let needs_worker =
            matches!(command, Command::Write(_) | Command::Interrupt | Command::Kill);
        assert!(self.is_alive || !needs_worker, "{command:?} with no worker");
        match command {
            Command::Spawn { worker, .. } => {
                assert!(!self.is_alive && !self.workers.contains(&worker));
                self.workers.push(worker);
                (self.is_alive, self.has_greeted, self.is_asked) = (true, false, false);
            }
            Command::Write(bytes) => self.is_asked = bytes != WORKER.as_bytes(),
            Command::Interrupt => self.signals.push((self.now.as_millis(), "interrupt")),
            Command::Kill => {
                self.signals.push((self.now.as_millis(), "kill"));
                self.is_alive = false;
            }
            Command::Output(id, bytes) => {
                assert!(!self.replies.contains_key(&id), "output after the reply");
                self.printed.entry(id).or_default().extend(&bytes[..]);
            }
            Command::Reply(id, reply) => {
                let reply = reply.map_err(|error| error.to_string());
                assert!(self.replies.insert(id, reply).is_none(), "a second reply");
            }
        }
    }
}
