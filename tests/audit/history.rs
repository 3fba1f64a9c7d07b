//! Which parts of a session a handoff answers for.

use hayloft::audit::Fault::*;
use hayloft::audit::{Auditor, draft};
use hayloft::handoff::Section::*;
use hayloft::handoff::{Handoff, Item};
use hayloft::session::Planner;
use hayloft::{Budget, Message};
use serde_json::json;

use crate::{call, changed, edit, editing, finds, found, items, session};

const ELSEWHERE: &str = "(by a sub-agent or on another branch)";

#[test]
fn compactions_masks_and_edits_hide_no_change_but_a_clear_does() {
    let mut session = editing(&["before.rs"]);
    let clear = session.clear();
    edit(&mut session, "compacted.rs");
    session.restart("Some work is done.").unwrap();
    let masked = call(&mut session, "apply_patch", "*** Add File: masked.rs\n".repeat(99), "ok");
    session.mask([masked]).unwrap();
    let edited = edit(&mut session, "edited.rs");
    session.edit(edited, None).unwrap();
    assert_eq!(changed(&session), ["compacted.rs", "edited.rs", "masked.rs"]);
    session.resume(clear).unwrap();
    assert_eq!(changed(&session), ["before.rs"]);
}

#[test]
fn what_the_host_took_out_is_not_quoted_back() {
    let mut session = session();
    let leak = session.append(Message::user("Log in with hunter2."));
    let command = call(&mut session, "bash", json!({"command": "login hunter2"}), "");
    call(&mut session, "bash", json!({"command": "env"}), "KEY=hunter2");
    let output = session.leaf().unwrap();
    session.edit(leak, Some(Message::user("Log in."))).unwrap();
    [command, output].into_iter().for_each(|entry| _ = session.edit(entry, None).unwrap());
    let draft = draft(&session);
    assert_eq!(draft.text(), "Log in.\nenv\nok\n");
}

#[test]
fn other_branches_and_threads_leave_their_files_but_not_their_words() {
    let mut session = session();
    let task = session.append(Message::user("Port it."));
    session.append(Message::user("Use yacc."));
    edit(&mut session, "abandoned.y");
    session.branch(task).unwrap();
    let agent = session.open_agent(Message::user("Write the lexer."));
    edit(&mut session.on(agent).unwrap(), "lex.rs");
    edit(&mut session, "main.rs");
    let own = draft(&session.on(agent).unwrap());
    assert_eq!(own.text(), "Write the lexer.\nlex.rs\n");

    session.close(agent, "The lexer is done.").unwrap();
    let files =
        [format!("abandoned.y {ELSEWHERE}"), format!("lex.rs {ELSEWHERE}"), "main.rs".into()];
    assert_eq!(changed(&session), files);
    assert!(draft(&session)[UserMessages].is_empty());
    finds(&session, "Wrote main.rs and lex.rs.", &[(MissingFile, "abandoned.y")]);
}

#[test]
fn a_compaction_answers_for_what_it_replaces() {
    let mut session = editing(&["first.rs"]);
    session.restart("## Constraints\n- Stay on stable Rust").unwrap();
    let rule = session.append(Message::user("Never touch vendor/."));
    session.pin(rule).unwrap();
    edit(&mut session, "old.rs");
    let kept = session.append(Message::user("Go on."));
    edit(&mut session, "kept.rs");
    let plan = session.plan_compaction(&Planner::new().keep_from(kept)).unwrap();
    let expected = [
        (DroppedConstraint, "Stay on stable Rust"),
        (MissingFile, "first.rs"),
        (MissingFile, "old.rs"),
    ];
    assert_eq!(found(&Auditor::new().covering(&plan).audit(&session, "Work.")), expected);

    let summary = session.apply(&plan, "Work.").unwrap();
    edit(&mut session, "later.rs");
    let auditor = Auditor::new().before(session.get(summary).unwrap());
    assert_eq!(found(&auditor.audit(&session, "Work.")), expected);
}

#[test]
fn a_branch_summary_answers_for_its_branch() {
    let mut session = editing(&["shared.rs"]);
    let fork = session.restart("## Next steps\n- Ship the parser").unwrap();
    edit(&mut session, "tried.rs");
    let plan = session.plan_rewind(fork, &Planner::new()).unwrap();
    let report = Auditor::new().covering(&plan).audit(&session, "It did not work.");
    assert_eq!(found(&report), [(MissingFile, "tried.rs")]);
}

#[test]
fn an_opening_is_the_previous_handoff() {
    let previous = Handoff::new("Ship")
        .with(Constraints, Item::new("No </handoff> tags").pin())
        .with(FilesChanged, "src/{a.rs,b.rs}");
    let mut session = session();
    session.append(Message::user(previous.opening(&Budget::tokens(500)).text));
    session.append(Message::user("Go on."));
    edit(&mut session, "/app/src/b.rs");
    let draft = draft(&session);
    assert_eq!(items(&draft, Goal), ["Ship"]);
    assert_eq!(items(&draft, UserMessages), ["Go on."]);
    assert_eq!(items(&draft, FilesChanged), ["src/a.rs", "src/b.rs"]);
    finds(&session, "Changed src/b.rs.", &[(DroppedPin, "No </handoff> tags")]);
}

#[test]
fn a_draft_keeps_the_previous_notes_and_corrects_its_lists() {
    let mut session = session();
    session.append(Message::user("Ship it."));
    edit(&mut session, "src/a.rs");
    call(&mut session, "read", json!({"path": "src/b.rs"}), "");
    let files = "- `/app/src/a.rs` — the lexer\n- `src/b.rs` — a model\n- `gen.rs` — generated";
    session.restart(format!("## Files and Code Sections\n{files}\n## Omitted\n3 items")).unwrap();
    let draft = draft(&session);
    assert_eq!(items(&draft, FilesChanged), ["gen.rs (generated)", "src/a.rs (the lexer)"]);
    assert_eq!((items(&draft, FilesRead), draft.others.len()), (vec!["src/b.rs".into()], 0));
}
