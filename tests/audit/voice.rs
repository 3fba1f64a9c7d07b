//! Which words are the user's.

use hayloft::audit::{Auditor, audit, draft};
use hayloft::handoff::Purpose;
use hayloft::handoff::Section::*;
use hayloft::message::Json;
use hayloft::{Budget, Message, Session};

use crate::items;

fn heard(text: &str) -> Vec<String> {
    let mut session = Session::new();
    session.append(Message::user("Start."));
    session.append(Message::user(text));
    items(&draft(&session), UserMessages)
}

#[test]
fn what_a_harness_adds_is_left_out() {
    let findings = audit(&Session::new(), "## Decisions\n- Use nom").message(&Budget::chars(500));
    let injected = [
        "<environment_context>\n<cwd>/app</cwd>\n</environment_context>",
        "# AGENTS.md instructions for /app\n\nBe brief.",
        "[Request interrupted by user for tool use]",
        "<task-notification>\n<task-id>1</task-id>\n</task-notification>\nRead the output file.",
        "<command-name>/context</command-name>\n<command-args></command-args>",
        "<local-command-stdout>ok</local-command-stdout>",
        "/model",
        " \n",
        &Purpose::FreshStart.prompt(),
        &Purpose::Brief.tool_prompt(),
        &findings,
    ];
    injected.iter().for_each(|text| assert!(heard(text).is_empty(), "{text}"));
}

#[test]
fn the_users_part_is_kept() {
    let mixed = [
        ("<system-reminder>\nBe brief.\n</system-reminder>\nFix it.", "Fix it."),
        (
            "<command-message>x</command-message>\n<command-name>/plan</command-name>\n<command-args>an app</command-args>",
            "/plan an app",
        ),
        (
            "# Context from my IDE setup:\n\n## Open tabs:\n- a\n\n## My request for Codex:\nFix it.\n",
            "Fix it.",
        ),
    ];
    mixed.iter().for_each(|(text, own)| assert_eq!(heard(text), [*own]));
    let own =
        ["<task>Fix it.</task>", "<skill> is not parsed", "/etc/hosts is wrong", "## Goal\r\nShip"];
    own.iter().for_each(|text| assert_eq!(heard(text), [*text]));
}

#[test]
fn marks_notes_and_the_hosts_test_count() {
    let mut session = Session::new();
    session.append(Message::system("Be brief."));
    session.append_with(Message::user("A skill."), Json::new(r#"{"isMeta":true}"#).unwrap());
    session.append_with(Message::user("Port it."), Json::new(r#"{"isMeta":false}"#).unwrap());
    let nudge = session.append(Message::user("Time is short."));
    let side = session.open_side();
    session.close(side, "A note.").unwrap();
    let draft = Auditor::new().injected(move |entry| entry.id() == nudge).draft(&session);
    assert_eq!(draft.text(), "Port it.\n");
}

#[test]
fn a_pinned_message_is_a_constraint_and_a_repeat_is_said_once() {
    let mut session = Session::new();
    let rule = session.append(Message::user("No unsafe."));
    session.pin(rule).unwrap();
    for text in ["Port it.", "Go on.", "Test it.", "Go on."] {
        session.append(Message::user(text));
    }
    assert_eq!(
        draft(&session).to_string(),
        "# Handoff\n\n## Goal\n[#2] Port it.\n\n## Constraints and preferences\n\
         - [pinned, #1] No unsafe.\n\n## User messages\n- [#4] Test it.\n- [#5] Go on.\n"
    );
}

#[test]
fn the_introduction_of_a_summary_is_not_carried() {
    let mut session = Session::new();
    let summary = "This session is being continued from a previous conversation.\n\nUse port 80.";
    session.append(Message::user(summary));
    assert_eq!(items(&draft(&session), Notes), ["Use port 80."]);
}
