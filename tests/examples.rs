//! The `cap` and `tour` examples, run as a user would.

use std::io::Write;
use std::process::{Command, Output, Stdio};

fn run(example: &str, args: &[&str], input: &[u8]) -> Output {
    let mut child = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--profile", "test", "--example", example, "--"])
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn cap_prints_the_capped_text_and_nothing_else() {
    let log: String = (1..=9_000).map(|n| format!("第 {n} 行\n")).collect();
    let budgets = [
        (&[][..], hayloft::Budget::chars(4_000)),
        (&["--chars", "300", "--chunk", "1"], hayloft::Budget::chars(300)),
        (&["--bytes", "300"], hayloft::Budget::bytes(300)),
        (&["--tokens", "300"], hayloft::Budget::tokens(300)),
    ];
    for (args, budget) in budgets {
        let output = run("cap", args, log.as_bytes());
        assert_eq!(
            String::from_utf8(output.stdout).unwrap(),
            hayloft::Cap::new(budget).apply(&log).text
        );
    }
}

#[test]
fn cap_refuses_a_bad_option_in_one_line() {
    for args in [
        &["--chars", "-1"][..],
        &["--chunk", "0"],
        &["--keep", "all"],
        &["--chars"],
        &["build.log"],
        &["--chars", "9", "--bytes", "9"],
    ] {
        let output = run("cap", args, b"");
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && output.stdout.is_empty(), "{args:?}");
        assert!(message.starts_with("cap: ") && message.lines().count() == 1, "{message}");
    }
}

#[cfg(unix)]
#[test]
fn the_tour_shows_what_the_context_saw() {
    let output = run("tour", &["seq 50000; echo error: boom >&2; seq 50000; exit 3"], b"");
    let text = String::from_utf8(output.stdout).unwrap();
    for part in ["lines 100001", "exit status: 3", "[line 50001] error: boom", "4 entries"] {
        assert!(text.contains(part), "{part}: {text}");
    }
}
