//! Masks, edits and redaction.

use hayloft::message::{Block, Media, Reasoning, ToolCall, ToolResult};
use hayloft::{Message, Session};

use crate::*;

#[track_caller]
fn masks(arguments: &str, expected: &str) {
    let mut session = session_of([Message::assistant(ToolCall::new("x", "edit", arguments))]);
    assert_eq!(session.mask_older_than(0), None, "it still waits");
    session.append(result("x", "ok"));
    session.mask_older_than(0);
    let context = session.context();
    assert_eq!(context.messages().next().unwrap().calls().next().unwrap().arguments, expected);
}

#[test]
fn masked_arguments_stay_json_with_their_paths_and_short_values() {
    let (body, path) = ("é\\n".repeat(100), "deep/".repeat(60));
    let hidden = r#""[hayloft masked 200 chars, see #1]""#;
    masks(
        &format!(
            r#"{{"z": 1.10, "file_path": "{path}", "edits": [{{"old": "{body}", "new": "b"}}, "{body}"]}}"#
        ),
        &format!(
            r#"{{"z": 1.10, "file_path": "{path}", "edits": [{{"old": {hidden}, "new": "b"}}, {hidden}]}}"#
        ),
    );
    masks(
        &format!(r#"{{"n":1,"rows":{:?}}}"#, [7; 1_000]),
        r#"{"n":1,"rows":"[hayloft masked 3000 chars, see #1]"}"#,
    );
    masks(&"*** Begin Patch\n".repeat(20), "[hayloft masked 320 chars, see #1]");
    masks(r#"{"command":"ls"}"#, r#"{"command":"ls"}"#);
}

#[test]
fn a_mask_spares_the_recent_the_short_and_the_pinned() {
    let mut session = Session::new();
    for (id, text) in
        [("a", long("old")), ("b", "short".into()), ("c", long("pinned")), ("d", long("new"))]
    {
        session.append(call(id));
        session.append(ToolResult::new(id, text).error(true));
    }
    let (whole, pinned) = (session.leaf().unwrap(), session.find("6").unwrap().id());
    session.pin(pinned).unwrap();
    let before = session.tokens();
    assert!(session.mask_older_than(5).is_none() && session.mask_older_than(1).is_some());
    assert_eq!(session.mask_older_than(1), None);

    let shown = texts(&reloaded(&session));
    let expected = ["[hayloft masked 478 chars, see #2]", "short", &long("pinned"), &long("new")];
    assert_eq!([&shown[1], &shown[3], &shown[5], &shown[7]], expected);
    assert_eq!(outline(&session), "A(a) T(a!) A(b) T(b!) A(c) T(c!) A(d) T(d!)");
    assert!(session.tokens() < before && session.tokens_at(whole) == Ok(before));
    let masked = session.find("#2").unwrap().id();
    assert!(session.pin(masked).unwrap_err().to_string().contains("masked"));
}

#[test]
fn a_picture_is_masked_and_an_entry_out_of_the_context_is_refused() {
    let shot = Block::image(Media::url("image/png", "https://example.com/a.png"));
    let mut session = session_of([call("x")]);
    let entry = session.append(ToolResult::new("x", "shot").with(shot));
    session.mask([entry]).unwrap();
    assert_eq!(texts(&session)[1], "[hayloft masked 4 chars and 1 attached, see #2]");
    session.clear();
    assert_eq!(
        session.mask([entry]).unwrap_err().to_string(),
        "entry 2 is not a message in the context"
    );
}

#[test]
fn an_edit_holds_on_its_own_branch() {
    let mut session = Session::new();
    let [a, b, c] = ["a", "b", "c"].map(|text| session.append(Message::user(text)));
    session.edit(a, Message::user("A")).unwrap();
    session.edit(b, None).unwrap();
    assert_eq!(texts(&reloaded(&session)), ["A", "c"]);
    session.branch(c).unwrap();
    assert_eq!(texts(&session), ["a", "b", "c"]);
}

#[test]
fn a_redacted_fork_has_the_secret_nowhere() {
    const SECRET: &str = "pa/ss\"w0rd";
    let mut session = Session::new();
    session.append(Message::assistant(Reasoning::new("before").signed("EARLY")));
    let leak = session
        .append(Message::user(SECRET).with(Block::document(Media::data("text/plain", SECRET))));
    session.append(
        Message::assistant(Reasoning::new("hm").signed("LATE"))
            .with(Block::unknown(
                r#"{"type":"redacted_thinking","data":"SEALED"}"#.parse().unwrap(),
            ))
            .with(ToolCall::new("x", "shell", r#"{"env": ["\u0070a\/ss\"w0rd", 1.10]}"#)),
    );
    session.append(result("x", r#"{"inner":"{\"key\":\"pa/ss\\\"w0rd\"}"}"#));
    session.append_custom("note", serde_json::json!({ SECRET: SECRET }).into());
    session.set_label(leak, SECRET).unwrap();
    session.set_name(SECRET);
    session.pin(leak).unwrap();
    let leaf = session.restart(SECRET).unwrap();

    let fork = session.fork_redacted(leaf, |text| text.replace(SECRET, "***")).unwrap();
    let log = reloaded(&fork).to_log();
    for trace in ["w0rd", "LATE", "SEALED", "cGEvc3", &format!("{leak:#}")] {
        assert!(session.to_log().contains(trace) && !log.contains(trace), "{trace}: {log}");
    }
    assert!(log.contains("EARLY") && log.contains(r#"{\"env\": [\"***\", 1.10]}"#), "{log}");
    assert_eq!((outline(&fork), fork.name()), ("U(***) U(***)".into(), Some("***")));
    assert_eq!(
        fork.labels().map(|(entry, label)| (entry.number(), label)).collect::<Vec<_>>(),
        [(2, "***")]
    );
}

#[test]
fn an_edited_result_is_masked_under_the_number_of_its_edit() {
    let mut session = session_of([call("x")]);
    let entry = session.append(result("x", "raw"));
    session.edit(entry, result("x", &long("edited"))).unwrap();
    session.mask([entry]).unwrap();
    assert_eq!(texts(&reloaded(&session))[1], "[hayloft masked 481 chars, see #3]");
    let recall = ToolCall::new("y", "recall", r##"{"handle":"#3"}"##);
    let answer =
        Message::from(hayloft::Stash::default().recall().session(&session).answer(&recall));
    assert!(answer.text().contains(&long("edited")), "{}", answer.text());
}

#[test]
fn the_result_of_a_pinned_call_is_not_masked() {
    let mut session = session_of([call("x"), result("x", &long("output"))]);
    session.pin(session.find("1").unwrap().id()).unwrap();
    assert_eq!(session.mask_older_than(0), None);
}

#[test]
fn a_secret_is_found_in_json_that_is_not_whole() {
    const SECRET: &str = "BEGIN\nMIIE\nEND";
    let json = r#"{"content":"BEGIN\nMIIE\nEND"}"#;
    let twice = serde_json::to_string(json).unwrap();
    for text in [
        &json[..json.len() - 2],
        &format!("{json}\nexit 0"),
        &format!("{json}\n{json}"),
        &twice[3..],
    ] {
        let mut session = session_of([Message::assistant(ToolCall::new("x", "write", text))]);
        let last = session.append(result("x", text));
        let fork = session.fork_redacted(last, |text| text.replace(SECRET, "***")).unwrap();
        assert_eq!(fork.to_log().matches("MIIE").count(), 0, "{text}");
    }
}

#[test]
fn a_redaction_drops_only_what_is_sealed() {
    let unknown = |json: &str| Block::unknown(json.parse().unwrap());
    let sealed = unknown(r#"{"type":"web_search_tool_result","encrypted_content":"x"}"#);
    let native = |json: &str| {
        Block::from(ToolCall::new("x", "patch", "{}")).with_native(json.parse().unwrap())
    };
    let mut session = session_of([
        Message::user("secret"),
        Message::assistant(unknown(r#"{"type":"server_tool_use"}"#)).with(sealed.clone()),
        Message::assistant(native(
            r#"{"type":"custom_tool_call","extra":{"thought_signature":"x"}}"#,
        )),
    ]);
    let last = session.append(ToolResult::new("x", "ok").with(sealed));
    let fork = session.fork_redacted(last, |text| text.replace("secret", "***")).unwrap();
    let expected = [
        Message::user("***"),
        Message::assistant("[encrypted content was removed]"),
        Message::assistant(native(r#"{"type":"custom_tool_call"}"#)),
        result("x", "ok"),
    ];
    assert!(fork.context().messages().eq(&expected));
}
