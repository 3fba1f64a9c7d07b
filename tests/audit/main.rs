//! Drafting a handoff from a session, and auditing one against it.

mod carried;
mod cycle;
#[cfg(feature = "import")]
mod example;
mod history;
mod naming;
#[path = "../oracle/audit.rs"]
mod oracle;
mod paths;
mod properties;
#[cfg(feature = "import")]
mod real;
mod report;
mod tools;
mod voice;

use hayloft::audit::{Action, Auditor, Fault, Finding, Report, audit, draft};
use hayloft::handoff::{Handoff, Section};
use hayloft::message::{ToolCall, ToolResult};
use hayloft::session::EntryId;
use hayloft::{Message, Session};
use serde_json::json;

/// A session that works in `/app`.
fn session() -> Session {
    let mut session = Session::new();
    session.set_info("cwd", "/app");
    session
}

fn ask(session: &mut Session, name: &str, arguments: impl ToString) -> EntryId {
    session.append(Message::assistant(ToolCall::new("id", name, arguments.to_string())))
}

fn call(session: &mut Session, name: &str, arguments: impl ToString, output: &str) -> EntryId {
    let asked = ask(session, name, arguments);
    session.append(ToolResult::new("id", output));
    asked
}

fn edit(session: &mut Session, path: &str) -> EntryId {
    call(session, "edit", json!({ "path": path }), "ok")
}

fn editing(paths: &[&str]) -> Session {
    let mut session = session();
    paths.iter().for_each(|path| _ = edit(&mut session, path));
    session
}

/// Each item as `text` or `text (detail)`.
fn items(handoff: &Handoff, section: Section) -> Vec<String> {
    let shown = handoff[section].iter().map(|item| match item.detail.as_str() {
        "" => item.text.to_string(),
        detail => format!("{} ({detail})", item.text),
    });
    shown.collect()
}

fn changed(session: &Session) -> Vec<String> {
    items(&draft(session), Section::FilesChanged)
}

fn found(report: &Report) -> Vec<(Fault, &str)> {
    report.findings.iter().map(|finding| (finding.fault, finding.subject.as_str())).collect()
}

#[track_caller]
fn finds(session: &Session, text: &str, expected: &[(Fault, &str)]) {
    assert_eq!(found(&audit(session, text)), expected, "{text}");
}

#[test]
fn the_types_cross_threads_and_debug_shows_no_payload() {
    fn is_shared<T: Send + Sync>() {}
    is_shared::<(Auditor, Report, Finding, Fault, Action)>();
    let long = "word ".repeat(1_000);
    let auditor = Auditor::new().previous(Handoff::default().with(Section::Constraints, &*long));
    let report = auditor.audit(&Session::new(), "");
    assert_eq!(found(&report), [(Fault::DroppedConstraint, &*long)]);
    assert!(format!("{auditor:?}{report:?}").len() < 400);
}
