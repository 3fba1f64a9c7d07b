//! The `session` example, run as a user would.

use super::*;
use crate::run::{command, saved, streams};

/// Whether it succeeded, its standard output and its standard error.
fn run(name: &str, contents: &str, args: &[&str]) -> (bool, String, String) {
    saved(name, contents);
    streams(command("session", args).current_dir(env!("CARGO_TARGET_TMPDIR")).output().unwrap())
}

#[test]
fn results_and_damage_go_to_their_own_streams() {
    let text = file(&[codex::user("Hello")]) + "torn";
    let Imported { session, damage, .. } = import(&text);
    let warning = format!("session: torn.jsonl: {}\n", damage[0]);
    assert_eq!(
        run("torn.jsonl", &text, &["torn.jsonl", "tree"]),
        (true, session.draw(), warning.clone())
    );
    let log = session.to_log();
    assert_eq!(run("torn.jsonl", &text, &["torn.jsonl", "convert"]), (true, log.clone(), warning));
    assert_eq!(run("log.jsonl", &log, &["log.jsonl", "convert"]), (true, log, String::new()));
}

#[test]
fn a_refusal_is_one_line() {
    for (args, cause) in [
        (&["notes.txt", "tree"][..], "notes.txt: not a session"),
        (&["missing", "tree"], "missing: "),
        (&["notes.txt", "draw"], "tree or convert"),
        (&[], "--help"),
    ] {
        let (succeeded, out, err) = run("notes.txt", "Buy milk.", args);
        assert!(!succeeded && out.is_empty(), "{args:?}");
        assert!(
            err.starts_with("session: ") && err.contains(cause) && err.lines().count() == 1,
            "{err}"
        );
    }
}
