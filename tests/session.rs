//! The session tree.

#[path = "oracle/session.rs"]
mod oracle;

use hayloft::message::{Content, ToolCall, ToolResult};
use hayloft::{Message, Session};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn it_agrees_with_a_model_that_copies_every_path(steps: Vec<(u8, u16)>) {
        oracle::check(&steps);
    }
}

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
    assert_eq!(session.clone().context().len(), 1_000_000);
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
