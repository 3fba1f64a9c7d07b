//! The commands `handoff` and `audit` of the `session` example.

#[path = "../common/run.rs"]
mod run;

use hayloft::Budget;
use hayloft::audit::{audit, draft};

use self::run::{run, saved};
use crate::editing;

#[test]
fn it_drafts_and_audits() {
    let mut session = editing(&["src/lexer.rs", "src/parser.rs"]);
    let log = saved("drafted.jsonl", &session.to_log());
    let command = |args: &[&str]| run("session", &[&["-"], args].concat(), &log);
    assert_eq!(command(&["handoff"]), Ok(draft(&session).to_string()));
    let small = draft(&session).render(&Budget::tokens(30)).text;
    assert_eq!(command(&["handoff", "--tokens", "30"]), Ok(small));
    let whole = saved("whole.md", "Wrote lexer.rs and parser.rs.");
    assert_eq!(command(&["audit", &whole]).unwrap(), "No findings.\n");
    assert!(command(&["audit"]).unwrap_err().contains("no compaction"));
    assert!(command(&["tree", "--tokens", "9"]).unwrap_err().contains("--tokens"));

    let report = audit(&session, "Wrote lexer.rs.");
    session.restart("Wrote lexer.rs.").unwrap();
    saved("drafted.jsonl", &session.to_log());
    assert_eq!(command(&["audit"]), Ok(format!("# Entry 5\n{report}")));
}
