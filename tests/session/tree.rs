//! Branches, names and the drawing.

use hayloft::message::{Content, ToolCall, ToolResult};
use hayloft::session::{Context, Loader, Plan};
use hayloft::{Message, Session};

use crate::*;

#[test]
fn a_late_result_joins_its_own_branch() {
    let mut session = Session::new();
    let question = session.append(Message::user("List the files."));
    let call = session.append(Message::assistant(ToolCall::new("x", "shell", "{}")));
    session.branch(question).unwrap();
    let result = session.append_to(call, ToolResult::new("x", "a.txt")).unwrap();
    assert_eq!(session.leaf(), Some(question));
    assert_eq!(session.context_at(result).unwrap().messages().last().unwrap().text(), "a.txt");
}

#[test]
fn an_unknown_entry_is_refused_and_changes_nothing() {
    let mut session = Session::new();
    session.append(Message::user("one"));
    let before = session.clone();
    let unknown = session.clone().append(Message::user("two"));
    assert_eq!(session.branch(unknown).unwrap_err().to_string(), "entry 2 is not in this session");
    assert!(session.append_to(unknown, Message::user("three")).is_err());
    assert!(session.context_at(unknown).is_err());
    assert_eq!(session.children(unknown).count(), 0);
    assert_eq!(session, before);
}

#[test]
fn a_chain_a_million_deep_needs_no_recursion() {
    let (mut session, message) = (Session::new(), Message::user("again"));
    for _ in 0..1_000_000 {
        session.append(message.clone());
    }
    assert_eq!(reloaded(&session.clone()).context().len(), 1_000_000);
    assert_eq!(session.draw().lines().count(), 1_000_000);
    assert_eq!(session.fork(session.leaf().unwrap()).unwrap(), session);
    assert_eq!(
        format!("{session:?}"),
        "Session { entries: 1000000, leaf: Some(EntryId(1000000)) }"
    );
}

#[test]
fn a_clone_shares_its_payloads() {
    let address =
        |session: &Session| match &session.context().messages().next().unwrap().blocks[0].content {
            Content::Text(text) => text.as_ptr(),
            other => panic!("{other:?}"),
        };
    let mut session = Session::new();
    session.append(Message::user("long ".repeat(1_000)));
    assert_eq!(address(&session), address(&session.clone()));
}

#[test]
fn a_move_of_the_leaf_is_there_after_reopening() {
    let mut session = Session::new();
    let [first, _] = ["a", "b"].map(|text| session.append(Message::user(text)));
    let mut file = session.take_records();
    for leaf in [Some(first), None] {
        session.branch(leaf).unwrap();
        file += &session.take_records();
        assert_eq!(Session::load(file.clone()).unwrap().session.leaf(), leaf);
    }
}

#[test]
fn models_and_settings_belong_to_a_branch_and_labels_to_the_session() {
    let mut session = Session::new();
    let fork = session.set_model("gpt-5.5");
    session.set_model("claude-opus-5");
    let end = session.set("thinking", "high");
    session.set_label(end, "deep").unwrap();
    session.branch(fork).unwrap();
    assert_eq!((session.model(), session.setting("thinking")), (Some("gpt-5.5"), None));
    let context = session.context_at(end).unwrap();
    assert_eq!(
        (context.model(), context.setting("thinking")),
        (Some("claude-opus-5"), Some("high"))
    );
    assert_eq!(session.label(end), Some("deep"));
    session.set_label(end, "").unwrap();
    assert_eq!(reloaded(&session).label(end), None);
}

#[test]
fn the_drawing_shows_landmarks_and_the_size_of_each_branch() {
    let mut session = Session::new();
    session.set_sizer(hayloft::message::Sizer::default().counter(|_: &str| 1));
    let task =
        session.append(Message::user(format!("Fix\nthe \x1b[2Jparser {}", "now ".repeat(30))));
    session.set_label(task, "start").unwrap();
    for message in [call("x"), result("x", "ok"), call("y")] {
        session.append(message);
    }
    let side = session.open_side();
    session.on(side).unwrap().append(Message::user("Why?"));
    session.append(result("y", "ok"));
    session.branch(task).unwrap();
    session.restart("Start over.").unwrap();
    assert_eq!(
        session.draw(),
        "\
#1 user: Fix the parser now now now now now now now now now now now n… [start]
├─ #2 assistant: shell()
│  ┆ 1 entry
│  #4 assistant: shell()
│  ├─ #7 tool: ok (125 tokens)
│  #5 side
│  #6 user: Why? (100 tokens)
#8 compaction: Start over. (7 tokens) ← leaf
"
    );
}

#[test]
fn a_fork_at_every_entry_is_drawn_with_one_indent() {
    let mut session = Session::new();
    for _ in 0..100_000 {
        let fork = session.append(Message::user("on"));
        session.append(Message::assistant("off"));
        session.branch(fork).unwrap();
    }
    session.branch(None).unwrap();
    assert!(!session.draw().contains("│"));
}

#[test]
fn it_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Session, Context<'_>, Loader, Plan)>();
}
