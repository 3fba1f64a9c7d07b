//! Codex's items, token counts, rollbacks and compactions.

use hayloft::message::{Stop, Usage};
use serde_json::json;

use super::*;

fn line(kind: &str, payload: Value) -> Value {
    json!({"timestamp": "2026-03-01T09:00:00Z", "type": kind, "payload": payload})
}

fn item(payload: Value) -> Value {
    line("response_item", payload)
}

fn event(kind: &str, members: Value) -> Value {
    line("event_msg", with(json!({"type": kind}), members))
}

fn message(role: &str, text: &str) -> Value {
    item(
        json!({"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}),
    )
}

pub fn user(text: &str) -> Value {
    message("user", text)
}

fn call(id: &str) -> Value {
    item(json!({"type": "function_call", "call_id": id, "name": "f", "arguments": "{}"}))
}

fn output(id: &str, output: impl Into<Value>) -> Value {
    item(json!({"type": "function_call_output", "call_id": id, "output": output.into()}))
}

fn count(input: u64) -> Value {
    let usage = json!({"input_tokens": input, "cached_input_tokens": 4, "output_tokens": 3, "reasoning_output_tokens": 2});
    event("token_count", json!({"info": {"last_token_usage": usage, "total_token_usage": usage}}))
}

fn header() -> Value {
    line(
        "session_meta",
        json!({"id": "s1", "cwd": "/app", "model_provider": "azure", "base_instructions": {"text": "rules"}}),
    )
}

fn compacted(summary: &str, kept: &[Value]) -> Value {
    let history: Value = kept.iter().map(|line| line["payload"].clone()).collect();
    line("compacted", json!({"message": summary, "replacement_history": history}))
}

fn roll_back(turns: u64) -> Value {
    event("thread_rolled_back", json!({"num_turns": turns}))
}

#[test]
fn items_make_replies_and_events_repeat_nothing() {
    let turn = || line("turn_context", json!({"model": "gpt-5.5", "effort": "high"}));
    let session = undamaged(&[
        header(),
        turn(),
        user("u"),
        event("user_message", json!({"message": "u"})),
        item(
            json!({"type": "reasoning", "id": "rs_1", "summary": [{"text": "t"}], "encrypted_content": "sig"}),
        ),
        call("c1"),
        item(
            json!({"type": "custom_tool_call", "call_id": "c2", "name": "apply_patch", "input": "*** Begin"}),
        ),
        output("c1", "one"),
        item(json!({"type": "local_shell_call", "call_id": "c3", "action": {"command": ["ls"]}})),
        output("c2", json!([{"type": "input_text", "text": "two"}])),
        output("c3", json!({"content": "three"})),
        turn(),
        item(json!({"type": "ghost_snapshot"})),
        line("brand_new", json!({"x": 1})),
        item(json!({"type": "web_search_call"})),
        message("assistant", "done"),
        event("thread_name_updated", json!({"thread_name": "Port"})),
    ]);
    assert_eq!(
        shown(&session),
        ["rules", "u", "~t c1() c2() c3()", "c1=one", "c2=two", "c3=three", "? done"]
    );
    let context = session.context();
    let reply = context.messages().nth(2).unwrap();
    assert_eq!(
        natives(reply),
        json!([{"id": "rs_1"}, null, {"type": "custom_tool_call"}, {"type": "local_shell_call"}])
    );
    let arguments: Vec<_> = reply.calls().map(|call| call.arguments.as_str()).collect();
    assert_eq!(arguments, ["{}", "*** Begin", r#"{"command":["ls"]}"#]);
    assert_eq!(replies(&session)[0], &Reply::new("responses/azure", "gpt-5.5"));
    assert_eq!(
        custom_names(&session),
        ["codex:session_meta", "codex:ghost_snapshot", "codex:brand_new"]
    );
    assert_eq!(session.entries().filter(|it| matches!(it.kind(), Kind::Model(_))).count(), 1);
    assert_eq!(
        [session.name(), session.setting("thinking"), session.info("cwd")],
        ["Port", "high", "/app"].map(Some)
    );
}

#[test]
fn a_count_finds_its_reply_wherever_it_is_written() {
    let (done, out) = (message("assistant", "done"), output("c", "ok"));
    for lines in [
        [call("c"), count(10), out.clone(), count(10), done.clone(), count(20)],
        [call("c"), out.clone(), count(10), count(10), done.clone(), count(20)],
        [count(10), call("c"), out.clone(), count(10), count(20), done.clone()],
    ] {
        let session = undamaged(&lines);
        let usage = |input| {
            Some(Usage { input, cache_read: 4, output: 3, reasoning: Some(2), ..Usage::default() })
        };
        assert_eq!(
            replies(&session).iter().map(|it| it.usage).collect::<Vec<_>>(),
            [usage(6), usage(16)]
        );
    }
}

#[test]
fn only_a_reply_that_was_still_coming_in_is_interrupted() {
    let (abort, words) = (|| event("turn_aborted", json!({})), || message("assistant", "a"));
    let error = event("error", json!({"message": "stream closed"}));
    let session = undamaged(&[
        words(),
        abort(),
        words(),
        count(9),
        abort(),
        call("c"),
        abort(),
        words(),
        error,
    ]);
    let stops: Vec<_> = replies(&session).iter().map(|reply| reply.stop).collect();
    assert_eq!(stops, [Stop::Interrupted, Stop::Complete, Stop::Complete, Stop::Error]);
}

#[test]
fn a_failed_command_is_an_error() {
    for (text, failed) in [
        ("Chunk ID: 1\nProcess exited with code 101\nOutput:\n", true),
        ("Exit code: 0\nOutput:\nExit code: 1", false),
        (r#"{"output":"","metadata":{"exit_code":2}}"#, true),
        ("apply_patch verification failed: no such file", true),
        ("The log says\nExit code: 1", false),
    ] {
        let session = undamaged(&[call("c"), output("c", text)]);
        let errors: Vec<_> =
            session.context().messages().flat_map(Message::results).map(|it| it.is_error).collect();
        assert_eq!(errors, [failed], "{text}");
    }
}

#[test]
fn a_long_output_is_cut_in_the_context_and_whole_in_its_entry() {
    let policy =
        line("turn_context", json!({"truncation_policy": {"mode": "tokens", "limit": 100}}));
    let long: String = (0..500).map(|n| format!("{n} é\n")).collect();
    let session = undamaged(&[
        policy,
        call("c"),
        output("c", &*long),
        call("d"),
        output("d", "x".repeat(480)),
    ]);
    let sizes: Vec<_> = session.context().messages().map(|message| message.text().len()).collect();
    assert!(matches!(sizes[..], [0, 200..=480, 0, 480]), "{sizes:?}");
    assert_eq!(session.find("2").unwrap().message().unwrap().text(), long);
}

#[test]
fn a_rollback_moves_the_leaf_by_the_user_s_own_turns() {
    let mut lines = vec![
        user("<environment_context>x"),
        user("one"),
        user("two"),
        compacted("s", &[user("two"), user("s")]),
        user("three"),
        user("<turn_aborted>x"),
        roll_back(1),
    ];
    assert_eq!(shown(&undamaged(&lines)), ["two", "[s]"]);
    lines.extend([roll_back(0), roll_back(1), user("four")]);
    let session = undamaged(&lines);
    assert_eq!(shown(&session), ["<environment_context>x", "one", "four"]);
    assert_eq!(session.tips().count(), 2);
    lines.push(roll_back(99));
    assert_eq!(shown(&undamaged(&lines)), ["<environment_context>x"]);
}

#[test]
fn what_stays_through_compactions_is_stored_once() {
    let image =
        json!([{"type": "input_image", "image_url": format!("data:image/gif;base64,{GIF}")}]);
    let picture = item(json!({"type": "message", "role": "user", "content": image}));
    let mut lines = vec![header(), user("dropped"), picture.clone(), call("c"), output("c", "ok")];
    let compaction = compacted("s", &[picture, user("Lead. s")]);
    lines.extend((0..400).map(|time| with(compaction.clone(), json!({"timestamp": time}))));
    let session = undamaged(&lines);
    assert_eq!(shown(&session), ["rules", "IMAGE", "[Lead. s]"]);
    assert_eq!(session.to_log().matches(GIF).count(), 1);
}

#[test]
fn a_replacement_history_keeps_its_order() {
    let kept = [user("b"), message("developer", "fresh"), user("a"), user("s"), user("after")];
    let session = undamaged(&[user("a"), user("b"), compacted("s", &kept)]);
    assert_eq!(shown(&session), ["b", "fresh", "a", "[s]", "after"]);
}

#[test]
fn an_encrypted_summary_is_kept_for_its_provider() {
    let sealed = item(json!({"type": "compaction", "encrypted_content": "e"}));
    let session = undamaged(&[user("a"), call("c"), compacted("", &[user("a"), sealed])]);
    let shown = shown(&session);
    assert!(shown[..2] == ["a", "?"] && shown[2].contains("encrypted"), "{shown:?}");
    assert_eq!(replies(&session)[1].issuer, "responses/openai");
}

#[test]
fn with_no_history_a_compaction_keeps_the_opening_context_and_the_newest_prompts() {
    let session = undamaged(&[
        header(),
        message("developer", "context"),
        user("old"),
        user(&"x".repeat(80_000)),
        user("new"),
        message("assistant", "a"),
        line("compacted", json!({"message": "s"})),
    ]);
    assert_eq!(shown(&session), ["rules", "context", "new", "[s]"]);
}

#[test]
fn the_first_rollouts_had_bare_items() {
    let header = json!({"id": "s1", "timestamp": "2025-08-01T09:00:00Z", "instructions": null});
    let items = [user("u"), call("c"), output("c", "ok")].map(|line| line["payload"].clone());
    let session = undamaged(&[&[header, json!({"record_type": "state"})], &items[..]].concat());
    assert_eq!(shown(&session), ["u", "c()", "c=ok"]);
    assert_eq!(session.info("source_id"), Some("s1"));
}
