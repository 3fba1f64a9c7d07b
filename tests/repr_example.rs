//! The `repr` example, run as a user would.

use std::io::Write;
use std::process::{Command, Stdio};

/// Whether it succeeded, and what it printed on each stream.
fn repr(args: &[&str], input: &str) -> (bool, String, String) {
    let mut command = Command::new(env!("CARGO"));
    command.args(["run", "--quiet", "--profile", "test", "--example", "repr", "--"]).args(args);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [out, error] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.success(), out, error)
}

#[test]
fn it_prints_the_repr_and_nothing_else() {
    let json = format!("{:?}", (0..9_000).collect::<Vec<_>>());
    let shape = hayloft::Repr::default().json(&json).unwrap().text;
    assert_eq!(repr(&[], &json), (true, shape, String::new()));
    assert_eq!(repr(&["--at", "/42"], &json).1, "42");
    assert_eq!(repr(&["--chars", "1"], &json).1, "…");
    assert_eq!(repr(&["--auto"], "plain\n").1, "plain\n");
}

#[test]
fn it_refuses_in_one_line() {
    let refusals = [
        (&[][..], "plain"),
        (&["--chars", "-1"], ""),
        (&["--at", "a"], ""),
        (&["--chars", "9", "--bytes", "9"], ""),
    ];
    for (args, input) in refusals {
        let (succeeded, out, error) = repr(args, input);
        assert!(!succeeded && out.is_empty(), "{args:?}");
        assert!(error.starts_with("repr: ") && error.lines().count() == 1, "{error}");
    }
}
