//! Pi's versions, entries and messages.

use hayloft::message::{Reasoning, Stop, Usage};
use serde_json::json;

use super::*;

pub fn header() -> Value {
    json!({"type": "session", "version": 3, "id": "s1", "cwd": "/app", "parentSession": "/old.jsonl"})
}

pub fn user(text: &str) -> Value {
    message(json!({"role": "user", "content": text}))
}

pub fn placed(id: &str, parent: &str, entry: Value) -> Value {
    let parent = Some(parent).filter(|parent| !parent.is_empty());
    with(json!({"id": id, "parentId": parent, "timestamp": "2026-03-01T09:00:00.250Z"}), entry)
}

fn message(message: Value) -> Value {
    json!({"type": "message", "message": message})
}

fn reply(api: &str, members: Value) -> Value {
    message(with(
        json!({"role": "assistant", "api": api, "provider": "acme", "model": "m1"}),
        members,
    ))
}

fn system(text: &str) -> Value {
    json!({"role": "system", "content": text})
}

fn compaction(summary: &str, first_kept: &str) -> Value {
    json!({"type": "compaction", "summary": summary, "firstKeptEntryId": first_kept})
}

/// The entries are numbered from 1, and each follows the one before unless it names a parent.
fn lines(entries: &[Value]) -> Vec<Value> {
    let parent = |at: usize| if at == 0 { String::new() } else { at.to_string() };
    let place = |(at, it): (usize, &Value)| placed(&(at + 1).to_string(), &parent(at), it.clone());
    [header()].into_iter().chain(entries.iter().enumerate().map(place)).collect()
}

#[track_caller]
fn session(entries: &[Value]) -> Session {
    undamaged(&lines(entries))
}

#[test]
fn version_1_counts_the_lines_that_pi_could_read() {
    let compaction = json!({"type": "compaction", "summary": "s", "firstKeptEntryIndex": 2});
    let header = json!({"type": "session", "id": "s1", "branchedFrom": "/old.jsonl"});
    let text = file(&[header, user("a")]) + "torn\n\n" + &file(&[user("b"), user("c"), compaction]);
    let session = import(&text).session;
    assert_eq!(shown(&session), ["[s]", "b", "c"]);
    assert_eq!(session.info("forked_from"), Some("/old.jsonl"));
}

#[test]
fn version_2_has_hook_messages() {
    let mut lines =
        lines(&[message(json!({"role": "hookMessage", "customType": "t", "content": "hi"}))]);
    lines[0]["version"] = 2.into();
    assert_eq!(shown(&undamaged(&lines)), ["hi"]);
}

#[test]
fn branches_labels_settings_and_the_name_are_kept() {
    let label = |target, label: Value| json!({"type": "label", "targetId": target, "label": label});
    let session = session(&[
        json!({"type": "model_change", "provider": "acme", "modelId": "m2"}),
        user("a"),
        json!({"type": "thinking_level_change", "thinkingLevel": "high"}),
        user("wrong"),
        label("4", "gone".into()),
        label("4", Value::Null),
        label("2", "start".into()),
        json!({"type": "branch_summary", "parentId": "2", "fromId": "7", "summary": "tried"}),
        json!({"type": "branch_summary", "fromId": "root", "summary": ""}),
        json!({"type": "session_info", "name": "Port"}),
        json!({"type": "custom", "customType": "todo", "data": [1.10]}),
        json!({"type": "brand_new", "x": 1}),
    ]);
    assert_eq!(shown(&session), ["a", "[tried]"]);
    assert_eq!(shown_at(&session, "7"), ["a", "wrong"]);
    assert_eq!(session.labels().collect::<Vec<_>>(), [(entry(&session, "2").id(), "start")]);
    assert_eq!((session.name(), session.model()), (Some("Port"), Some("m2")));
    let left = session.context_at(entry(&session, "4").id()).unwrap();
    assert_eq!((session.setting("thinking"), left.setting("thinking")), (None, Some("high")));
    assert_eq!(custom_names(&session)[4..], ["pi:session_info", "todo", "pi:brand_new"]);
    assert_eq!(parsed(entry(&session, "12").data()), json!({"x": 1}));
    assert_eq!(entry(&session, "2").time().unwrap().to_string(), "2026-03-01T09:00:00.25Z");
}

#[test]
fn a_compaction_keeps_only_what_is_on_its_path() {
    let label = json!({"type": "label", "targetId": "1", "label": "l"});
    let imported = import(&file(&lines(&[
        user("a"),
        label,
        user("b"),
        compaction("from a label", "2"),
        compaction("nothing", "5"),
        with(user("c"), json!({"parentId": "1"})),
        compaction("elsewhere", "3"),
        compaction("nowhere", "99"),
    ])));
    let session = &imported.session;
    assert_eq!(shown_at(session, "4"), ["[from a label]", "b"]);
    assert_eq!(shown_at(session, "5"), ["[nothing]"]);
    assert_eq!(shown_at(session, "7"), ["[elsewhere]"]);
    assert_eq!(shown(session), ["[nowhere]"]);
    assert_eq!(imported.damage.iter().map(|it| it.line()).collect::<Vec<_>>(), [8, 9]);
}

#[test]
fn a_compaction_s_system_prompt_replaces_those_before_it() {
    let compact =
        |kept, prompt| with(compaction("s", kept), json!({"systemMessage": system(prompt)}));
    let update =
        with(system(""), json!({"sections": {"a": "more", "b]": null}, "toolsAdded": [1]}));
    let session = session(&[
        message(system("rules")),
        user("a"),
        user("b"),
        message(update),
        compact("3", "all rules"),
        user("c"),
        compact("6", "new rules"),
    ]);
    let update = r"more [the section b\] of the instructions no longer applies]";
    assert_eq!(shown_at(&session, "4"), ["rules", "a", "b", update]);
    assert_eq!(parsed(entry(&session, "4").data()), json!({"toolsAdded": [1]}));
    assert_eq!(shown_at(&session, "6"), ["all rules", "[s]", "b", "c"]);
    assert_eq!(shown(&session), ["new rules", "[s]", "c"]);
}

#[test]
fn an_edit_holds_on_its_own_branch() {
    let edit = |target, new: Value| json!({"type": "context_edit", "targetId": target, "replacement": new});
    let session = session(&[
        user("a"),
        reply(
            "x",
            json!({"content": [{"type": "toolCall", "id": "c", "name": "f", "arguments": {}}]}),
        ),
        message(
            json!({"role": "toolResult", "toolCallId": "c", "content": "long", "isError": true}),
        ),
        edit("3", json!({"content": "short"})),
        edit("1", Value::Null),
    ]);
    assert_eq!(shown(&session), ["c()", "c=short"]);
    assert!(session.context().messages().flat_map(Message::results).all(|it| it.is_error));
    assert_eq!(shown_at(&session, "3"), ["a", "c()", "c=long"]);
}

#[test]
fn a_reply_keeps_its_usage_its_cost_and_how_it_ended() {
    let usage = json!({"input": 1, "output": 2, "cacheRead": 3, "cacheWrite": 4e0, "cacheWrite1h": 4, "reasoning": 1, "cost": {"total": 2}});
    let ended = |reason| {
        reply(
            "anthropic-messages",
            json!({"stopReason": reason, "usage": usage, "errorMessage": "e"}),
        )
    };
    let session = session(&["toolUse", "length", "aborted", "error"].map(ended));
    let stops: Vec<_> = replies(&session).iter().map(|reply| reply.stop).collect();
    assert_eq!(stops, [Stop::Complete, Stop::Length, Stop::Interrupted, Stop::Error]);
    let usage = Usage {
        input: 1,
        output: 2,
        cache_read: 3,
        cache_write: 4,
        cache_write_long: 4,
        reasoning: Some(1),
    };
    assert_eq!(replies(&session)[0], &Reply::new("anthropic/acme", "m1").usage(usage));
    assert_eq!(parsed(entry(&session, "4").data()), json!({"errorMessage": "e"}));
    assert_eq!(session.info("cost"), Some("8.000000"));
}

#[test]
fn signatures_take_the_form_that_their_api_wants_back() {
    let thinking =
        |signature| json!({"type": "thinking", "thinking": "t", "thinkingSignature": signature});
    let text = |signature| json!({"type": "text", "text": "a", "textSignature": signature});
    let call = |id| json!({"type": "toolCall", "id": id, "name": "f", "arguments": {}});
    let item =
        r#"{"type":"reasoning","id":"rs_1","summary":[{"text":"t"}],"encrypted_content":"sig"}"#;
    let session = session(&[
        reply(
            "anthropic-messages",
            json!({"content": [thinking("sig"), with(thinking("x"), json!({"redacted": true}))]}),
        ),
        reply(
            "openai-codex-responses",
            json!({"content": [thinking(item), text(r#"{"v":1,"id":"msg_1","phase":"commentary"}"#), text("msg_2"), call("c|fc_1")]}),
        ),
        message(json!({"role": "toolResult", "toolCallId": "c|fc_1", "content": "ok"})),
        reply(
            "google-vertex",
            json!({"content": [text("g1"), with(call("d"), json!({"thoughtSignature": "g2"}))]}),
        ),
        reply("openai-completions", json!({"content": [thinking("reasoning_content")]})),
        reply("bedrock-converse-stream", json!({})),
    ]);
    let message = |origin| entry(&session, origin).message().unwrap();
    let signed = Content::Reasoning(Reasoning::new("t").signed("sig"));
    assert_eq!([&message("1").blocks[0].content, &message("2").blocks[0].content], [&signed; 2]);
    let redacted = r#"{"type":"redacted_thinking","data":"x"}"#.parse().unwrap();
    assert_eq!(message("1").blocks[1].content, Content::Unknown(redacted));
    let ids = json!([{"id": "rs_1"}, {"id": "msg_1", "phase": "commentary"}, {"id": "msg_2"}, {"id": "fc_1"}]);
    assert_eq!(natives(message("2")), ids);
    assert_eq!(shown_at(&session, "3")[1..], ["~t a a c()", "c=ok"]);
    assert_eq!(
        natives(message("4")),
        json!([{"thoughtSignature": "g1"}, {"thoughtSignature": "g2"}])
    );
    assert_eq!(natives(message("5")), json!([{"field": "reasoning_content"}]));
    let issuers: Vec<_> = replies(&session).iter().map(|reply| reply.issuer.as_str()).collect();
    assert_eq!(
        issuers,
        [
            "anthropic/acme",
            "responses/acme",
            "gemini/acme",
            "chat/acme",
            "bedrock-converse-stream/acme"
        ]
    );
}

#[test]
fn arguments_stay_as_written_and_a_lone_surrogate_loads() {
    let line = r#"{"type":"message","id":"1","message":{"role":"assistant","note":"\ud83d","content":[
        {"type":"text","text":"cut \ud83d"},{"type":"toolCall","id":"c","name":"f","arguments":{"z": 1.10,"a":2}}]}}"#;
    let session = import(&(file(&[header()]) + &line.replace('\n', ""))).session;
    let message = entry(&session, "1").message().unwrap();
    assert_eq!(message.text(), "cut \u{FFFD}");
    assert_eq!(message.calls().next().unwrap().arguments, r#"{"z": 1.10,"a":2}"#);
}

#[test]
fn a_result_keeps_its_details_and_pictures_but_no_second_copy() {
    let image = |data| json!({"type": "image", "mimeType": "image/gif", "data": data});
    let details = json!({"diff": "+a", "truncation": {"content": "long", "totalLines": 9}});
    let result =
        json!({"role": "toolResult", "content": [image(GIF), image("?")], "details": details});
    let session = session(&[message(result)]);
    let entry = entry(&session, "1");
    assert_eq!(
        parsed(entry.data()),
        json!({"details": {"diff": "+a", "truncation": {"totalLines": 9}}})
    );
    let blocks = entry.message().unwrap().results().next().unwrap().blocks();
    assert!(matches!(&blocks[0].content, Content::Image(image) if image.pixels == Some((1, 1))));
    assert!(
        matches!(&blocks[1].content, Content::Unknown(json) if parsed(Some(json)) == image("?"))
    );
}

#[test]
fn the_user_s_own_command_is_fenced_or_left_out() {
    let run = json!({"role": "bashExecution", "command": "ls", "output": "</output>", "exitCode": 2, "truncated": true, "fullOutputPath": "/o"});
    let session =
        session(&[message(run.clone()), message(with(run, json!({"excludeFromContext": true})))]);
    let text = "The user ran this.\n<command>\nls\n</command>\n<output>\n&lt;/output>\n</output>\n\
        [exit status 2]\n[the output was cut; all of it is in /o]";
    assert_eq!(shown(&session), [text]);
    assert_eq!(parsed(entry(&session, "2").data())["output"], "</output>");
}
