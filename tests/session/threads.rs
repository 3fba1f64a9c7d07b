//! Side sessions, sub-agents and clearing.

use hayloft::session::Thread;
use hayloft::{Message, Session};

use crate::*;

#[test]
fn side_sessions_share_the_prefix_and_each_have_a_tip() {
    let mut session = session_of([Message::user("task")]);
    let (leaf, first, second) = (session.leaf(), session.open_side(), session.open_side());
    session.on(first).unwrap().append(Message::user("one"));
    session.on(second).unwrap().append(Message::user("two"));
    let inner = session.on(first).unwrap().open_side();
    session.on(inner).unwrap().append(Message::user("deeper"));
    assert_eq!(session.leaf(), leaf);
    session.append(Message::assistant("working"));

    let mut session = reloaded(&session);
    assert!(session.threads().eq([first, second, inner]));
    assert_eq!(outline(&session.on(inner).unwrap()), "U(task) U(one) U(deeper)");
    assert_eq!(
        session.close(first, "").unwrap_err().to_string(),
        "thread 6 is still open inside it"
    );
    session.close(inner, "found").unwrap();
    assert_eq!(outline(&session.on(first).unwrap()), "U(task) U(one) U(found)");
    let leaf = session.leaf();
    session.close(first, "").unwrap();
    assert_eq!((session.leaf(), outline(&session)), (leaf, "U(task) A(working)".into()));
    assert!(reloaded(&session).threads().eq([second]));
    assert_eq!(session.on(first).unwrap_err().to_string(), "thread 2 is closed");
    assert!(
        session.close(Thread::MAIN, "").is_err() && session.enter(leaf.unwrap().into()).is_err()
    );
}

#[test]
fn a_side_session_that_the_user_entered_is_reopened_there() {
    let mut session = session_of([Message::user("task")]);
    let side = session.open_side();
    session.enter(side).unwrap();
    session.append(Message::user("aside"));
    let mut session = Session::load(session.take_records()).unwrap().session;
    assert_eq!((session.thread(), outline(&session)), (side, "U(task) U(aside)".into()));
    session.close(side, "noted").unwrap();
    assert_eq!((session.thread(), outline(&session)), (Thread::MAIN, "U(task) U(noted)".into()));
}

#[test]
fn a_sub_agent_starts_from_its_brief_and_compacts_by_itself() {
    let mut session = session_of([Message::system("rules"), Message::user("task")]);
    session.set_model("gpt-5.5");
    let agent = session.open_agent(Message::user(long("brief")));
    let mut on = session.on(agent).unwrap();
    on.append(Message::assistant("found"));
    assert_eq!((outline(&on), on.model()), ("U(brief) A(found)".into(), Some("gpt-5.5")));
    let plan = on.plan_compaction(&Default::default()).unwrap();
    drop(on);
    session.append(Message::assistant("meanwhile"));
    session.apply(&plan, "gist").unwrap();
    assert_eq!(outline(&session.on(agent).unwrap()), "U(gist) A(found)");
    session.close(agent, "</summary> report").unwrap();
    assert_eq!(outline(&session), "S(rules) U(task) A(meanwhile) U(report)");
    assert_eq!(texts(&session)[3].matches("</summary>").count(), 1);
}

#[test]
fn a_note_does_not_give_up_on_a_running_tool() {
    let mut session = session_of([call("x")]);
    let side = session.open_side();
    session.close(side, "noted").unwrap();
    session.append(result("x", ""));
    assert_eq!(outline(&session), "A(x) T(x) U(noted)");
    assert!(texts(&session)[2].starts_with("A side conversation ended with this note.\n<summary>"));
}

#[test]
fn a_result_for_the_main_thread_stays_out_of_a_side_session() {
    let mut session = session_of([call("x")]);
    let side = session.open_side();
    session.enter(side).unwrap();
    session.append(Message::user("aside"));
    session.append(result("x", ""));
    assert_eq!(outline(&session), "A(x) T(x!) U(aside)");
    session.close(side, "").unwrap();
    assert_eq!(outline(&session), "A(x) T(x)");
}

#[test]
fn a_clear_keeps_the_system_prompt_and_the_settings() {
    let mut session =
        session_of([Message::system("rules"), Message::user("old"), Message::system("hint")]);
    session.set("thinking", "high");
    let clear = session.clear();
    let new = session.append(Message::user("new"));
    assert_eq!(
        (outline(&session), session.setting("thinking")),
        ("S(rules) U(new)".into(), Some("high"))
    );
    session.resume(clear).unwrap();
    assert_eq!(outline(&session), "S(rules) U(old) S(hint)");
    assert_eq!(session.resume(new).unwrap_err().to_string(), "entry 6 did not clear the context");
}

#[test]
fn a_report_goes_to_the_conversation_that_asked_for_it() {
    let mut session = session_of([Message::user("first")]);
    let agent = session.open_agent(Message::user("brief"));
    let clear = session.clear();
    session.append(Message::user("second"));
    session.close(agent, "report").unwrap();
    assert_eq!(outline(&session), "U(second)");
    session.resume(clear).unwrap();
    assert_eq!(outline(&session), "U(first) U(report)");
}

#[test]
fn a_lent_leaf_cannot_move_another_threads_tip() {
    let mut session = Session::new();
    let [first, last] = ["a", "b"].map(|text| session.append(Message::user(text)));
    let side = session.open_side();
    let mut on = session.on(side).unwrap();
    assert_eq!(on.branch(first).unwrap_err().to_string(), "the destination is in another thread");
    on.clone().branch(first).unwrap();
    drop(on);
    assert_eq!(session.leaf(), Some(last));
}
