//! Cells that have broken other kernels.

use std::thread;
use std::time::Duration;

use hayloft::kernel::Status::{Crashed, Done, Raised, TimedOut};
use hayloft::kernel::{Kernel, Request};
use rustix::process::Signal;

use crate::host::Host;
use crate::python::{await_death, brief, empty_folder, send, start, start_with};
use crate::shows;

#[test]
fn output_at_descriptor_level_is_captured_in_order() {
    let python = start();
    let cell = "print('a', end=''); os.system('echo b >&2'); os.write(1, b'{}\\n'); print('c')";
    python.gives(cell, "ab\n{}\nc\n");
    python.gives("subprocess.run('cat').returncode, sys.stdin.read()", r#"tuple[0,""]"#);
    python.ends(r"os.write(1, b'\xffhayloft-kernel-1D\0\2{}');", Done, &["hayloft-kernel-1D"]);
    python.is_intact();
}

#[test]
fn a_traceback_follows_any_amount_of_output() {
    let cell = "for n in range(100_000): print('error: line', n)\n{}['missing']";
    let parts = ["line 99999\nTraceback", "line 2, in <module>\n    {}['missing']", "KeyError"];
    assert!(start().ends(cell, Raised, &parts).text.chars().count() <= 4_000);
}

#[test]
fn a_thread_that_keeps_printing_fails_no_cell() {
    let python = start();
    let cell = "def tick():\n while True: print('tick' * 2000); time.sleep(0.001)\n\
        threading.Thread(target=tick, daemon=True).start()";
    python.ends(cell, Done, &[]);
    for n in 0..3_000 {
        let reply = python.ends(format!("x + {n}"), Done, &[]);
        assert_eq!(reply.text.lines().last(), Some(&*(42 + n).to_string()));
    }
}

#[test]
fn a_prompt_fails_at_once() {
    let python = start();
    python.ends("input('name? ')", Raised, &["name? ", "EOFError"]);
    python.ends("import getpass; getpass.getpass()", Raised, &["EOFError"]);
    python.ends("breakpoint()\nx", Raised, &["(Pdb)"]);
    python.is_intact();
}

#[test]
fn text_that_is_not_unicode_is_spelled_out() {
    let python = start();
    python.gives(r"print('\ud800', os.fsdecode(b'caf\xe9'))", "\\ud800 caf\\udce9\n");
    python.gives(r"['\ud800']", r"[`'\ud800'`]");
    python.ends(r"'\ud800' * 9000", Done, &["str(9,000)"]);
    python.ends(r"globals()['\ud800'] = 1; raise OSError('\ud800')", Raised, &[r"OSError: \ud800"]);
    python.is_intact();
}

#[test]
fn no_cell_can_hide_the_output_of_later_ones() {
    let python = start();
    python.gives("import io, logging; logging.basicConfig(stream=sys.stdout)", "");
    for cell in [
        "sys.stdout.close(); sys.stderr.close(); sys.stdin.close()",
        "sys.stdout = sys.stderr = io.StringIO()",
        "sys.stdout = io.TextIOWrapper(sys.stdout.buffer)",
        "sys.stdout = os.fdopen(1, 'w')",
        "sys.stdout = None; del sys.stderr",
        "os.closerange(0, 50)",
        "os.dup2(os.open(os.devnull, os.O_WRONLY), 1);",
        "os.set_blocking(1, False)",
    ] {
        python.gives(cell, "");
        python.gives("logging.warning('w')", "WARNING:root:w\n");
        python.is_intact();
    }
    python.gives("sys.stdout = io.TextIOWrapper(sys.stdout.detach()); print('held')", "held\n");
    python.is_intact();
}

#[test]
fn a_deadline_interrupts_and_keeps_the_variables() {
    let python = start();
    for cell in [
        "while True: pass",
        "time.sleep(999)",
        "subprocess.run(['sleep', '999'])",
        "threading.Event().wait()",
        "import asyncio; await asyncio.sleep(999)",
        "import asyncio; await asyncio.sleep(0)\nwhile True: pass",
        "import asyncio; asyncio.run(asyncio.sleep(999))",
        "try: time.sleep(999)\nexcept BaseException: time.sleep(999)",
        "os.system('sleep 999'); time.sleep(999)",
        "class Slow:\n def __repr__(self): time.sleep(999)\n[Slow()]",
    ] {
        let parts = ["so far", "<cell ", "KeyboardInterrupt", "variables are kept"];
        let reply = python.ends(brief(&format!("print('so far')\n{cell}")), TimedOut, &parts);
        assert!(!reply.state_lost, "{cell}");
        python.is_intact();
    }
}

#[test]
fn an_exception_that_cannot_be_worded_is_still_named() {
    let python = start();
    let cell = "class Slow(Exception):\n def __str__(self): time.sleep(999)\nraise Slow";
    python.ends(brief(cell), TimedOut, &["Slow"]);
    python.is_intact();
    let cell = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200))\n\
        files = []\nwhile True: files.append(open(os.devnull))";
    start().ends(cell, Raised, &["Too many open files"]);
}

#[test]
fn a_cells_own_signal_handling_ends_with_it() {
    let python = start();
    for cell in [
        "signal.signal(signal.SIGINT, signal.SIG_IGN);",
        "signal.signal(signal.SIGINT, signal.SIG_DFL);",
        "signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT]);",
    ] {
        python.gives(cell, "");
        python.ends(brief("time.sleep(999)"), TimedOut, &["variables are kept"]);
    }
}

#[test]
fn signals_between_cells_do_no_harm() {
    let python = start();
    let cell = "def ring(*_): raise TimeoutError('rang')\nsignal.signal(signal.SIGALRM, ring);";
    python.gives(cell, "");
    let pid = python.run("os.getpid()").unwrap().text;
    send(&pid, Signal::INT);
    send(&pid, Signal::ALARM);
    python.ends("x", Done, &["[printed between cells]", "TimeoutError: rang", "42"]);
    python.ends("signal.alarm(1); time.sleep(999)", Raised, &["time.sleep", "TimeoutError: rang"]);
}

#[test]
fn a_cell_that_will_not_stop_is_killed_with_its_children() {
    for cell in [
        "sum(range(10**12))",
        "signal.signal(signal.SIGINT, signal.SIG_IGN); time.sleep(999)",
        "while True:\n try: time.sleep(999)\n except BaseException: pass",
        "os.kill(os.getpid(), signal.SIGSTOP)",
    ] {
        let python = start_with(Kernel::new().grace(Duration::from_millis(200)));
        let spawn = "subprocess.Popen('trap \"\" INT; exec sleep 999', shell=True).pid";
        let child = python.run(spawn).unwrap().text;
        let parts = ["so far", "was killed", "gone, among them x]"];
        let reply =
            python.ends(brief(&format!("print('so far', end='')\n{cell}")), TimedOut, &parts);
        assert!(reply.state_lost);
        await_death(&child);
        python.ends("x", Raised, &["fresh kernel", "NameError"]);
    }
}

#[test]
fn a_crash_is_named_and_the_next_cell_gets_a_fresh_kernel() {
    for (cell, cause) in [
        ("os._exit(3)", "exited with code 3"),
        ("import ctypes; ctypes.string_at(0)", "SIGSEGV"),
        ("os.abort()", "SIGABRT"),
        ("os.system('sleep 999 &'); os._exit(0)", "exited with code 0"),
        ("subprocess.Popen(['sleep', '9'], start_new_session=True); os._exit(4)", "code 4"),
    ] {
        let python = start();
        let reply = python.ends(format!("print('last words'); {cell}"), Crashed, &["words", cause]);
        assert!(reply.state_lost);
        python.ends("6 * 7", Done, &["fresh kernel", cause, "among them x]\n42"]);
        python.gives("6 * 7", "42");
    }
}

#[test]
fn death_while_idle_is_told_to_the_next_cell() {
    let python = start();
    let pid = python.run("os.getpid()").unwrap().text;
    send(&pid, Signal::KILL);
    await_death(&pid);
    assert!(python.ends("6 * 7", Done, &["fresh kernel", "SIGKILL", "\n42"]).state_lost);
}

#[test]
fn two_callers_are_both_told_when_one_kills_the_kernel() {
    let python = start();
    let other = |code| Request::run(code).namespace("other");
    python.gives(other("y = 1"), "");
    assert!(python.ends("os._exit(3)", Crashed, &["among them x]"]).state_lost);
    assert!(python.ends(other("y"), Raised, &["code 3", "among them y]", "NameError"]).state_lost);
}

#[test]
fn callers_on_many_threads_each_get_their_own_replies() {
    let python = &start();
    thread::scope(|scope| {
        for caller in 0..8 {
            scope.spawn(move || {
                let own = |code: &str| Request::run(code).namespace(format!("agent {caller}"));
                python.gives(own(&format!("n = {caller}000")), "");
                for step in 1..50 {
                    python.gives(own("n += 1; print(n)"), &format!("{}\n", caller * 1_000 + step));
                }
            });
        }
        python.ends(brief("time.sleep(999)"), TimedOut, &["variables are kept"]);
    });
}

#[test]
fn a_dropped_host_ends_its_worker_and_lets_it_flush() {
    let (python, path) = (start(), empty_folder("flush").join("notes"));
    python.gives(format!("notes = open({path:?}, 'w'); notes.write('kept');"), "");
    let pids = python.run("print(os.getpid(), subprocess.Popen(['sleep', '999']).pid)").unwrap();
    drop(python);
    pids.text.split(' ').for_each(await_death);
    assert_eq!(std::fs::read_to_string(path).unwrap(), "kept");
}

#[test]
fn a_program_that_is_not_python_is_a_clear_error() {
    let error = |program| Host::new(Kernel::new().python(program)).run("1").unwrap_err();
    shows(error("no-such-python"), &["cannot start no-such-python: No such file"]);
    shows(error("false"), &["cannot start false: it exited with code 1"]);
}

#[test]
fn printing_takes_no_memory() {
    let python = start();
    let peak = "import resource; resource.getrusage(resource.RUSAGE_SELF).ru_maxrss";
    let peak = || python.run(peak).unwrap().text.parse::<u64>().unwrap();
    let before = peak();
    let reply = python.ends("for _ in range(20_000): print('x' * 9_999)", Done, &[]);
    assert_eq!(reply.output.total_bytes, 200_000_000);
    assert!(peak() < before * 3 / 2);
}

#[test]
fn a_write_that_is_cut_short_loses_nothing() {
    let alarms = "signal.signal(signal.SIGALRM, lambda *_: None); signal.setitimer(0, 1e-3, 1e-3)";
    for setup in [alarms, "os.set_blocking(1, False)"] {
        let cell = format!(
            "{setup}\nprint('y' * 10**7, end='')\n\
            sys.stdout.buffer.write(memoryview(bytes(10**7)).cast('I'))"
        );
        assert_eq!(start().ends(cell, Done, &["10000000"]).output.total_bytes, 20_000_000);
    }
}

#[test]
fn a_cells_stream_settings_end_with_it() {
    let python = start();
    python.gives("sys.stdout.reconfigure(encoding='ascii', write_through=False); print(1)", "1\n");
    python.ends(r"print('é\ud800'); os._exit(1)", Crashed, &["é\\ud800\n"]);
}

#[test]
fn a_deadline_stops_a_cell_that_waits_in_a_shell() {
    let python = start();
    let cell = brief("for _ in range(99): os.system('sleep 600'); x = 0");
    python.ends(cell, TimedOut, &["KeyboardInterrupt", "variables are kept"]);
    python.is_intact();
    python.gives("import pickle; pickle.loads(pickle.dumps(os.system))('exit 3') >> 8", "3");
}
