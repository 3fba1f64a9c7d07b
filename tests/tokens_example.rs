//! The `tokens` example, run as a user would.

use std::process::Command;

/// Whether it succeeded, its standard output and its standard error.
fn run(args: &[&str]) -> (bool, String, String) {
    let output = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--profile", "test", "--example", "tokens", "--"])
        .args(args)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.success(), text(output.stdout), text(output.stderr))
}

#[test]
fn a_missing_file_fails_after_the_others_are_counted() {
    let (succeeded, out, err) = run(&["Cargo.toml", "missing", "LICENSE-MIT"]);
    assert!(!succeeded);
    assert_eq!(out, run(&["Cargo.toml", "LICENSE-MIT"]).1);
    assert_eq!(out.lines().count(), 2);
    assert!(err.starts_with("tokens: missing: ") && err.lines().count() == 1, "{err}");
}

#[test]
fn a_family_and_a_model_are_refused_together() {
    let refusal = "tokens: give --family or --model, not both\n";
    assert_eq!(run(&["--family", "qwen", "--model", "o3"]), (false, String::new(), refusal.into()));
}

#[test]
fn an_unknown_model_is_named_and_counted_cautiously() {
    let (succeeded, out, err) = run(&["--model", "my-own", "Cargo.toml"]);
    assert!(succeeded && err.starts_with("tokens: unknown model \"my-own\""), "{err}");
    assert_eq!(out, run(&["--family", "cautious", "Cargo.toml"]).1);
    assert_eq!(run(&["--model", "o3", "Cargo.toml"]).2, "");
}
