//! The supervisor, with no process and no clock.

use std::time::Duration;

use hayloft::kernel::{Command, Error, Exit, Kernel, Reply, Request, RequestId, Status};
use hayloft::message::ToolCall;
use hayloft::{Budget, Cap};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::oracle::{self, GREETING, MARKER, Simulation, frame};
use crate::shows;

const SECOND: Duration = Duration::from_secs(1);
const HAS_X: &str = r#"{"names":["x"],"count":1}"#;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_peer_leaves_every_request_one_reply_within_its_budget(steps: Vec<oracle::Step>) {
        oracle::check(&steps);
    }
}

impl Simulation {
    /// A kernel whose default namespace holds `x`.
    fn with_x() -> Self {
        let mut host = Self::new(Kernel::new());
        host.run("x = 1");
        host
    }

    fn begin(&mut self, request: impl Into<Request>) -> RequestId {
        let id = self.submit(request);
        self.cooperate();
        id
    }

    fn finish(&mut self, id: RequestId) -> Reply {
        self.cooperate();
        self.send(b'D', HAS_X);
        self.reply(id)
    }

    fn run(&mut self, request: impl Into<Request>) -> Reply {
        let id = self.submit(request);
        self.finish(id)
    }

    fn reply(&self, id: RequestId) -> Reply {
        self.replies[&id].clone().unwrap()
    }
}

fn told(reply: &Reply) -> (Status, bool, &str) {
    (reply.status, reply.state_lost, &reply.text)
}

#[test]
fn an_interrupt_at_the_deadline_keeps_the_output_and_the_worker() {
    let mut host = Simulation::with_x();
    let id = host.begin("while True: pass");
    host.print("so far");
    host.wait(30 * SECOND);
    host.send(b'T', "KeyboardInterrupt\n");
    let text = "so far\nKeyboardInterrupt\n\
        [timed out after 30 s and was interrupted; variables are kept]";
    assert_eq!(told(&host.finish(id)), (Status::TimedOut, false, text));
    host.wait(100 * SECOND);
    assert_eq!(host.signals, [(30_000, "interrupt")]);
}

#[test]
fn a_cell_that_will_not_stop_is_killed_after_the_grace() {
    let mut host = Simulation::with_x();
    let id = host.begin(Request::run("sum(range(10**12))").timeout(SECOND));
    host.wait(100 * SECOND);
    let interrupts = [1_000, 2_000, 2_250, 2_500, 2_750].map(|at| (at, "interrupt"));
    assert_eq!(host.signals, [&interrupts[..], &[(3_000, "kill")]].concat());
    let text = "[timed out after 1 s: the kernel was killed because a cell did not stop when \
        interrupted. All variables and imports are gone, among them x]";
    assert_eq!(told(&host.reply(id)), (Status::TimedOut, true, text));
}

#[test]
fn a_flood_of_output_does_not_hold_off_the_deadline() {
    let mut host = Simulation::with_x();
    host.begin("while True: print()");
    host.now += 31 * SECOND;
    host.print("\n");
    assert_eq!(host.signals, [(31_000, "interrupt")]);
}

#[test]
fn an_interrupt_waits_until_the_cell_has_begun() {
    let mut host = Simulation::with_x();
    let id = host.submit("work()");
    host.act(|kernel, now| kernel.cancel(id, now));
    host.wait(SECOND / 2);
    let text = "[cancelled and was interrupted; variables are kept]";
    assert_eq!(told(&host.finish(id)), (Status::Cancelled, false, text));
    assert_eq!(host.signals, [(500, "interrupt")]);
}

#[test]
fn a_crash_is_named_and_the_next_cell_is_told_once() {
    let mut host = Simulation::with_x();
    let id = host.begin("os._exit(3)");
    host.print(b"last words \xff");
    host.exit(Exit::Code(3));
    shows(host.reply(id), &["last words \\xFF", "exited with code 3", "gone, among them x]"]);
    assert_eq!((host.reply(id).status, host.reply(id).state_lost), (Status::Crashed, true));
    let text = "[this is a fresh kernel: the last one exited with code 3. Earlier variables and \
        imports are gone, among them x]";
    assert_eq!(told(&host.run("1")), (Status::Done, false, text));
    assert_eq!(told(&host.run("2")), (Status::Done, false, ""));
}

#[test]
fn a_cell_sent_to_a_dying_worker_runs_in_the_next_but_only_once() {
    let mut host = Simulation::with_x();
    let id = host.submit("1");
    host.exit(Exit::Signal(11));
    let reply = host.finish(id);
    assert_eq!((reply.status, reply.state_lost), (Status::Done, true));
    shows(reply, &["fresh kernel", "SIGSEGV"]);

    let id = host.submit("2");
    host.exit(Exit::Unknown);
    host.print(frame(GREETING, b'H', MARKER));
    host.exit(Exit::Unknown);
    assert_eq!((host.reply(id).status, host.workers.len()), (Status::Crashed, 3));
}

#[test]
fn every_caller_is_told_whether_it_waits_or_comes_later() {
    let mut host = Simulation::with_x();
    let later = [Request::run("1").namespace("other"), Request::run("1").caller("named")];
    later.iter().for_each(|request| _ = host.run(request.clone()));
    host.begin("os._exit(3)");
    let waiting = host.submit("1");
    host.exit(Exit::Code(3));
    assert!(host.finish(waiting).state_lost);
    for request in later {
        assert!(host.run(request.clone()).state_lost);
        assert_eq!(told(&host.run(request)), (Status::Done, false, ""));
    }
    assert!(!host.run(Request::run("1").namespace("new")).state_lost);
}

#[test]
fn the_hosts_own_request_does_not_use_up_the_news() {
    let mut host = Simulation::with_x();
    host.act(Kernel::restart);
    assert!(host.run(Request::set("y", serde_json::json!(1))).state_lost);
    let reply = host.run("x");
    assert!(reply.state_lost);
    shows(reply, &["restarted by the host", "among them x]"]);
}

#[test]
fn a_reset_is_news_to_the_other_callers_of_its_namespace_only() {
    let mut host = Simulation::with_x();
    host.run(Request::run("1").namespace("other"));
    assert!(!host.run(Request::reset().caller("b")).state_lost);
    shows(host.run("x"), &["reset by another caller"]);
    assert_eq!(host.run(Request::run("1").caller("b")).text, "");
    assert_eq!(host.run(Request::run("1").namespace("other")).text, "");
}

#[test]
fn waiting_counts_against_a_deadline_and_not_against_a_timeout() {
    let mut host = Simulation::with_x();
    let first = host.begin("slow()");
    let hurried = host.submit(Request::run("1").deadline(5 * SECOND));
    let dropped = host.submit("2");
    let patient = host.submit(Request::run("3").timeout(SECOND));
    host.act(|kernel, now| kernel.cancel(dropped, now));
    host.wait(20 * SECOND);
    assert_eq!(told(&host.reply(dropped)), (Status::Cancelled, false, "[not run: cancelled]"));
    assert_eq!(host.reply(hurried).status, Status::TimedOut);
    host.finish(first);
    assert_eq!(host.kernel.poll_timeout(), Some(21 * SECOND));
    assert_eq!((host.finish(patient).status, host.signals.len()), (Status::Done, 0));
}

#[test]
fn a_queue_of_any_length_is_served_in_order() {
    let mut host = Simulation::with_x();
    let ids: Vec<_> = (0..100_000)
        .map(|n| host.submit(Request::run("1").deadline(SECOND * (200_000 - n))))
        .collect();
    assert!(ids.into_iter().all(|id| host.finish(id).status == Status::Done));
}

#[test]
fn the_longest_times_do_not_overflow() {
    let forever = Duration::MAX;
    let mut host =
        Simulation::new(Kernel::new().timeout(forever).grace(forever).start_timeout(forever));
    host.now = SECOND;
    let id = host.begin("1");
    host.act(|kernel, now| kernel.cancel(id, now));
    assert_eq!(host.finish(id).status, Status::Cancelled);
}

#[test]
fn a_python_that_does_not_start_fails_all_who_wait() {
    let mut host = Simulation::new(Kernel::new());
    let ids = [host.submit("1"), host.submit("2")];
    host.print("Traceback\nImportError: no fcntl\n\n");
    host.exit(Exit::Code(1));
    let error = "cannot start python3: it exited with code 1: ImportError: no fcntl";
    assert_eq!(ids.map(|id| host.replies[&id].clone()), [Err(error.into()), Err(error.into())]);

    let id = host.submit("3");
    host.wait(30 * SECOND);
    assert_eq!(host.replies[&id], Err("cannot start python3: no answer in 30 s".into()));
    assert_eq!(host.run("4").status, Status::Done);
}

#[test]
fn late_news_of_a_dead_worker_is_ignored() {
    let mut host = Simulation::with_x();
    host.act(Kernel::restart);
    let (old, id) = (host.workers[0], host.begin("1"));
    host.act(|kernel, now| kernel.handle_output(old, &frame(MARKER, b'D', "{}"), now));
    host.act(|kernel, now| kernel.handle_exit(old, Exit::Signal(9), now));
    assert!(!host.replies.contains_key(&id));
    assert_eq!(host.finish(id).status, Status::Done);
}

#[test]
fn a_report_without_end_is_refused() {
    let mut host = Simulation::with_x();
    let id = host.begin("1");
    (0..1_100).for_each(|_| host.send(b'R', [b' '; 0xffff]));
    shows(host.reply(id), &["malformed reply"]);
}

#[test]
fn what_is_printed_between_cells_is_kept_apart() {
    let mut host = Simulation::with_x();
    host.print("tick\n");
    let id = host.begin(Request::run("print('own')").raw_output());
    host.print("own\n");
    assert_eq!(
        host.finish(id).text,
        "[printed between cells]\ntick\n[printed by this cell]\nown\n"
    );
    assert_eq!(host.printed[&id], b"own\n");
}

#[test]
fn the_traceback_has_its_share_at_every_budget() {
    let printed: String = (0..3_000).map(|n| format!("error: line {n}\n")).collect();
    let traceback = "Traceback (most recent call last):\nKeyError: 'k'\n";
    for limit in (0..300).chain([1_000, 4_000]) {
        let mut host = Simulation::new(Kernel::new().cap(Cap::new(Budget::chars(limit))));
        let id = host.begin("1");
        host.print(&printed);
        host.send(b'T', traceback);
        let text = host.finish(id).text;
        assert!(text.chars().count() <= limit, "{limit}: {text}");
        assert!(limit < 2 * traceback.len() || text.ends_with(traceback), "{limit}: {text}");
    }
}

#[test]
fn a_variables_name_cannot_close_a_note() {
    let mut host = Simulation::new(Kernel::new());
    host.begin("globals()[name] = 1");
    host.send(b'D', r#"{"names":["a]\n[b"],"count":3}"#);
    host.exit(Exit::Unknown);
    shows(host.run("1"), &[r"among them a\] [b and 2 more]"]);
}

#[test]
fn a_bad_call_gets_a_message_to_act_on() {
    let read = |arguments: &str| Request::from_call(&ToolCall::new("1", "python", arguments));
    for (arguments, message) in [
        ("print(1)", "expected value"),
        ("7", r#"an object such as {"code""#),
        (r#"{"cmd": "1"}"#, "unknown field `cmd`, expected one of `code`"),
        (r#"{"code": "1", "timeout": 1e9}"#, "at most 600 seconds"),
        (r#"{"code": "1", "timeout": -1}"#, "over 0"),
        (r#"{"code": "1", "action": "reset"}"#, "make two calls"),
        (r#"{"action": "stop"}"#, "must be `run`, `variables` or `reset`"),
    ] {
        shows(read(arguments).unwrap_err(), &[message]);
    }
    let mut host = Simulation::with_x();
    host.begin(read(r#"{"code": "1", "timeout": 2.5, "action": null}"#).unwrap());
    assert_eq!(host.kernel.poll_timeout(), Some(SECOND * 5 / 2));
    shows(Kernel::new().timeout(9 * SECOND).tool().schema, &["\"code\"", "9 by default"]);
}

#[test]
fn the_types_cross_threads_and_dump_no_payload() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Kernel, Request, Reply, Command, Error)>();

    let mut host = Simulation::with_x();
    let request = Request::run("secret");
    let id = host.begin(request.clone());
    host.print("secret");
    let reply = host.finish(id);
    host.kernel.submit(request.clone(), host.now);
    let command = host.kernel.poll_command().unwrap();
    let debug = format!("{request:?} {reply:?} {command:?} {:?}", host.kernel);
    assert!(!debug.contains("secret") && debug.len() < 400, "{debug}");
}
