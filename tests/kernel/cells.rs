//! Ordinary cells.

use hayloft::kernel::Request;
use hayloft::kernel::Status::{Done, Raised};
use hayloft::message::ToolCall;
use hayloft::{Budget, Cap};
use serde_json::json;

use crate::python::start;

#[test]
fn only_a_last_expression_is_echoed() {
    let python = start();
    for (cell, text) in [
        ("", ""),
        ("# nothing", ""),
        ("1\ny = x + 1\ny  # the answer;", "43"),
        ("_ + 1", "44"),
        ("'é' ;", ""),
        ("None", ""),
        ("0", "0"),
        ("if x: x", ""),
        ("y = '\u{2028}\x0c'\r\nlen(y)\r\n", "2"),
        ("print('no line end', end=''); x", "no line end\n42"),
        ("__name__, sys.argv", r#"tuple["__main__",[""]]"#),
        ("def f(a: int): pass\nf.__annotations__", "{\"a\":`<class 'int'>`}"),
        ("from __future__ import annotations", ""),
        ("def f(a: int): pass\nf.__annotations__", r#"{"a":"int"}"#),
    ] {
        python.gives(cell, text);
    }
}

#[test]
fn a_traceback_shows_the_lines_of_each_cell() {
    let python = start();
    python.gives("def halve(n):\n    return n / 0", "");
    let parts = ["\"<cell 3>\", line 2", "    halve(y)\n", "\"<cell 2>\", line 2", "return n / 0"];
    python.ends("y = 1\nhalve(y)", Raised, &parts);
    let cell = "try: halve(1)\nexcept Exception as e: raise KeyError('k') from e";
    python.ends(cell, Raised, &["ZeroDivisionError", "direct cause", "KeyError: 'k'"]);
    python.ends("exec('1 / 0')", Raised, &["\"<string>\", line 1, in <module>\nZeroDivisionError"]);
    python.ends("def f(): f()\nf()", Raised, &["RecursionError"]);
    python.ends("raise ValueError('v' * 10**7)", Raised, &["ValueError: vvv", "bytes omitted"]);
    python.ends("import inspect; print(inspect.getsource(halve))", Done, &["def halve(n):"]);
    python.ends(
        "import warnings\nwarnings.warn('old')",
        Done,
        &[":2: UserWarning: old\n  warnings"],
    );
}

#[test]
fn a_syntax_error_runs_nothing() {
    let python = start();
    python.ends("x = 0\ndef f(:", Raised, &["line 2", "def f(:", "SyntaxError"]);
    python.ends("x = 0\nreturn 1", Raised, &["    return 1\n", "outside function"]);
    python.ends("x = 0\n(yield)", Raised, &["outside function"]);
    python.ends("x = '\0'", Raised, &["null bytes"]);
    python.ends("(".repeat(100_000), Raised, &["Error"]);
    python.is_intact();
}

#[test]
fn an_exit_ends_only_the_cell() {
    let python = start();
    python.ends("sys.exit(3)", Raised, &["SystemExit: 3"]);
    python.ends("raise KeyboardInterrupt", Raised, &["KeyboardInterrupt"]);
    python.gives("exit(); print('not reached')", "SystemExit: 0\n");
    python.ends("import asyncio; await asyncio.sleep(0); sys.exit('bye')", Raised, &["Exit: bye"]);
    python.is_intact();
}

#[test]
fn await_works_at_the_top_level_on_one_lasting_loop() {
    let python = start();
    python.gives("import asyncio\nqueue = await asyncio.sleep(0, 7)\nqueue", "7");
    python.gives(
        "await asyncio.sleep(0); queue = asyncio.Queue(); task = asyncio.create_task(queue.get())",
        "",
    );
    python.gives("asyncio.run(asyncio.sleep(0, 8))", "8");
    python.gives("await queue.put(9)\nawait task", "9");
    let reply = python.ends("async def f(): 1 / 0\nawait f()", Raised, &["await f()", "ZeroDiv"]);
    assert!(!reply.text.contains("asyncio"), "{reply}");
    python.ends("async def g(): pass\nc = g(); c.close(); c", Done, &["<coroutine object g"]);
}

#[test]
fn a_cells_classes_can_be_pickled_and_sent_to_a_pool() {
    let python = start();
    let own = |code| Request::run(code).namespace("own");
    python.gives(own("class Point: n = 3\ndef square(p): return p.n ** 2"), "");
    python.is_intact();
    python.gives(own("import pickle; pickle.loads(pickle.dumps(Point())).n"), "3");
    if cfg!(target_os = "linux") {
        let cell = "from concurrent.futures import ProcessPoolExecutor\n\
            with ProcessPoolExecutor(2) as pool: squares = list(pool.map(square, [Point()] * 2))\n\
            squares";
        python.gives(own(cell), "[9,9]");
    }
    start().gives("import multiprocessing; multiprocessing.set_start_method('spawn')", "");
}

#[test]
fn a_forked_child_ends_with_the_cell() {
    let python = start();
    let fork = |child| format!("if not os.fork(): {child}\nelse: print(os.wait()[1] >> 8)");
    python.gives(fork("print('child')"), "child\n0\n");
    python.gives(fork("sys.exit(5)"), "5\n");
    python.ends(fork("1 / 0"), Done, &["ZeroDivisionError: division by zero\n1\n"]);
    python.ends("os.wait()", Raised, &["ChildProcessError"]);
    python.is_intact();
}

#[test]
fn a_cell_may_patch_what_the_worker_uses() {
    let python = start();
    python.gives("import builtins, json; builtins.zip = builtins.min = json.loads = None", "");
    python.gives("len = list = type = 0; [x]", "[42]");
}

#[test]
fn variables_are_set_listed_and_reset() {
    let python = start();
    let own = |request: Request| request.namespace("own");
    python.gives(own(Request::variables()), "[no variables]");
    let rows: serde_json::Value = (0..50_000).map(|id| json!({"id": id})).collect();
    python.gives(own(Request::set("rows", rows)), "");
    python.gives(own(Request::run("import os; last = rows[-1]['id']")), "");
    let parts =
        ["rows: list(50,000; ", "id: int 0..49999", "\nlast = 49999\nos = `<module 'os'>`\n"];
    python.ends(own(Request::variables()), Done, &parts);
    python.ends(own(Request::set("a b", json!(1))), Raised, &["'a b' cannot be the name"]);
    python.gives(own(Request::run("globals().update({f'v{n}': n for n in range(300)})")), "");
    python.ends(own(Request::variables()), Done, &["v197 = 197\n[… 103 more variables]"]);

    let call = ToolCall::new("1", "python", r#"{"action": "reset"}"#);
    python.gives(own(Request::from_call(&call).unwrap()), "[reset: the variables are gone]");
    python.ends(own(Request::run("rows")), Raised, &["NameError"]);
    python.is_intact();
}

#[test]
fn the_host_can_keep_all_that_a_cell_prints() {
    let cell = Request::run("for n in range(1, 9001): print(n)\nx").hint("recall out_7");
    let cell = cell.cap(Cap::new(Budget::tokens(100))).raw_output();
    let (reply, raw) = start().run_raw(cell).unwrap();
    assert_eq!(raw, (1..=9_000).map(|n| format!("{n}\n")).collect::<String>().as_bytes());
    assert_eq!(reply.output.total_bytes, raw.len() as u64);
    assert!(Budget::tokens(100).fits(&reply.text));
    crate::shows(reply, &["; recall out_7]", "9000\n42"]);
}
