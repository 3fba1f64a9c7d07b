//! The `tasks` example, run as a user would.

use crate::line;
use crate::run::{command, saved, streams};

/// Whether it succeeded, its standard output and its standard error.
fn run(name: &str, file: &str, args: &[&str]) -> (bool, String, String) {
    let path = saved(&format!("{name}.jsonl"), file);
    let (succeeded, out, err) = streams(command("tasks", &[&path]).args(args).output().unwrap());
    (succeeded, out, err.replace(&path, "FILE"))
}

#[test]
fn it_prints_the_ready_ids_and_reports_the_rest() {
    let file = line("a", r#","priority":1"#, &[])
        + "{\n"
        + &line("b", r#","defer_until":"2999-01-01T00:00:00Z""#, &[]);
    let report = "tasks: FILE: line 2: a record is cut short, and was left out\n";
    let cases = [
        (&[][..], "a\n"),
        (&["--now", "2999-01-01T01:00:00+01:00"], "b\na\n"),
        (&["--brief", "a", "--chars", "8"], "Task a:…"),
    ];
    for (args, expected) in cases {
        assert_eq!(run("ready", &file, args), (true, expected.into(), report.into()));
    }
    assert_eq!(run("ready", "", &[]), (true, String::new(), String::new()));
}

#[test]
fn a_refusal_is_one_line() {
    let refusals = [
        ("", &["--now", "noon"][..], "not a time"),
        ("", &["--brief", "a"], "there is no task"),
        ("", &["--chars", "9"], "needs --brief"),
        ("", &["second.jsonl"], "unexpected argument"),
        ("[\n]", &[], "no task could be read; line 1: a JSON array"),
        ("id,title\na,A\n", &[], "no task could be read; line 1: not one JSON object"),
    ];
    for (file, args, cause) in refusals {
        let (succeeded, out, err) = run("refusal", file, args);
        assert!(!succeeded && out.is_empty() && err.lines().count() == 1, "{err}");
        assert!(err.starts_with("tasks: ") && err.contains(cause), "{err}");
    }
}
