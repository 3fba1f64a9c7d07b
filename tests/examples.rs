//! The examples, run as a user would.

#[path = "common/run.rs"]
mod run;

use std::io::Write;
use std::process::Output;

fn run(example: &str, args: &[&str], input: &[u8]) -> Output {
    let mut child = run::command(example, args).spawn().unwrap();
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
fn repr_prints_the_repr_and_nothing_else() {
    let json = format!("{:?}", (0..9_000).collect::<Vec<_>>());
    let repr =
        |args, input: &str| String::from_utf8(run("repr", args, input.as_bytes()).stdout).unwrap();
    assert_eq!(repr(&[], &json), hayloft::Repr::default().json(&json).unwrap().text);
    assert_eq!(repr(&["--at", "/42"], &json), "42");
    assert_eq!(repr(&["--chars", "1"], &json), "…");
    assert_eq!(repr(&["--auto"], "plain\n"), "plain\n");
}

#[test]
fn a_refusal_is_one_line() {
    let refusals = [
        ("cap", &["--chars", "-1"][..], ""),
        ("cap", &["--chunk", "0"], ""),
        ("cap", &["--keep", "all"], ""),
        ("cap", &["--chars"], ""),
        ("cap", &["build.log"], ""),
        ("cap", &["--chars", "9", "--bytes", "9"], ""),
        ("repr", &[], "plain"),
        ("repr", &["--at", "a"], ""),
        ("repr", &["--chars", "9", "--bytes", "9"], ""),
    ];
    for (example, args, input) in refusals {
        let output = run(example, args, input.as_bytes());
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && output.stdout.is_empty(), "{args:?}");
        assert!(message.starts_with(example) && message.lines().count() == 1, "{message}");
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

/// Whether the `tokens` example succeeded, its standard output and its standard error.
fn tokens(args: &[&str]) -> (bool, String, String) {
    run::streams(run("tokens", args, b""))
}

#[test]
fn a_missing_file_fails_after_the_others_are_counted() {
    let (succeeded, out, err) = tokens(&["Cargo.toml", "missing", "LICENSE-MIT"]);
    assert!(!succeeded);
    assert_eq!(out, tokens(&["Cargo.toml", "LICENSE-MIT"]).1);
    assert_eq!(out.lines().count(), 2);
    assert!(err.starts_with("tokens: missing: ") && err.lines().count() == 1, "{err}");
}

#[test]
fn a_family_and_a_model_are_refused_together() {
    let refusal = "tokens: give --family or --model, not both\n";
    assert_eq!(
        tokens(&["--family", "qwen", "--model", "o3"]),
        (false, String::new(), refusal.into())
    );
}

#[test]
fn an_unknown_model_is_named_and_counted_cautiously() {
    let (succeeded, out, err) = tokens(&["--model", "my-own", "Cargo.toml"]);
    assert!(succeeded && err.starts_with("tokens: unknown model \"my-own\""), "{err}");
    assert_eq!(out, tokens(&["--family", "cautious", "Cargo.toml"]).1);
    assert_eq!(tokens(&["--model", "o3", "Cargo.toml"]).2, "");
}
