//! Claude Code's split replies, parallel calls, compactions and sidechains.

use hayloft::message::{Stop, Usage};
use serde_json::json;

use super::*;

fn line(id: &str, parent: &str, members: Value) -> Value {
    let parent = Some(parent).filter(|parent| !parent.is_empty());
    with(json!({"uuid": id, "parentUuid": parent, "isSidechain": false, "cwd": "/app"}), members)
}

/// Its text is its id.
pub fn user(id: &str, parent: &str) -> Value {
    says(id, parent, id.into())
}

fn says(id: &str, parent: &str, content: Value) -> Value {
    line(id, parent, json!({"type": "user", "message": {"role": "user", "content": content}}))
}

fn part(id: &str, parent: &str, reply: &str, block: Value) -> Value {
    let message = json!({"id": reply, "model": "claude-opus-5", "content": [block]});
    line(id, parent, json!({"type": "assistant", "message": message}))
}

fn text(id: &str, parent: &str) -> Value {
    part(id, parent, id, json!({"type": "text", "text": id}))
}

fn call(id: &str, parent: &str, reply: &str) -> Value {
    part(id, parent, reply, json!({"type": "tool_use", "id": id, "name": "f", "input": {}}))
}

fn result(id: &str, parent: &str, call: &str) -> Value {
    says(id, parent, json!([{"type": "tool_result", "tool_use_id": call, "content": id}]))
}

fn boundary(after: &str, metadata: Value) -> Value {
    let members = json!({"type": "system", "subtype": "compact_boundary", "logicalParentUuid": after, "compactMetadata": metadata});
    line("boundary", "", members)
}

fn flagged(flag: &str, line: Value) -> Value {
    with(line, json!({flag: true}))
}

fn summary(parent: &str) -> Value {
    flagged("isCompactSummary", user("s", parent))
}

fn side(line: Value) -> Value {
    flagged("isSidechain", line)
}

fn in_message(mut line: Value, members: Value) -> Value {
    line["message"] = with(line["message"].take(), members);
    line
}

#[test]
fn parallel_calls_are_one_reply_and_no_branch() {
    let session = undamaged(&[
        user("u", ""),
        call("c1", "u", "m"),
        call("c2", "c1", "m"),
        line("p", "c1", json!({"type": "progress"})),
        result("r2", "c2", "c2"),
        line("hook", "r2", json!({"type": "attachment", "attachment": {"type": "hook_success"}})),
        result("r1", "p", "c1"),
        call("c3", "r1", "m"),
        call("c4", "u", "m"),
        result("r4", "c4", "c4"),
        result("r3", "c3", "c3"),
        text("done", "r3"),
    ]);
    assert_eq!(
        shown(&session),
        ["u", "c1() c2() c3() c4()", "c2=r2", "c1=r1", "c4=r4", "c3=r3", "done"]
    );
    assert_eq!((session.tips().count(), session.context().repairs().len()), (1, 0));
    assert_eq!(custom_names(&session), ["claude-code:attachment"]);
}

#[test]
fn a_reply_is_counted_once_even_if_a_prompt_splits_it() {
    let counted = |line, output: u64| {
        let long = json!({"ephemeral_1h_input_tokens": 2});
        let usage = json!({"input_tokens": 1, "cache_creation_input_tokens": 2, "cache_read_input_tokens": 3, "cache_creation": long, "output_tokens": output});
        in_message(line, json!({"id": "m", "usage": usage}))
    };
    let session = undamaged(&[
        counted(text("a", ""), 1),
        counted(text("b", "a"), 5),
        user("u", "b"),
        counted(text("c", "u"), 9),
        counted(text("d", "c"), 9),
    ]);
    assert_eq!(shown(&session), ["a b", "u", "c d"]);
    let usage = Usage {
        input: 1,
        cache_write: 2,
        cache_write_long: 2,
        cache_read: 3,
        output: 9,
        reasoning: None,
    };
    assert_eq!(
        replies(&session).iter().map(|it| it.usage).collect::<Vec<_>>(),
        [Some(usage), None]
    );
}

#[test]
fn a_stray_result_goes_to_its_call_unless_a_compaction_came_between() {
    let lines = [call("c", "", "m"), user("u", "c"), result("r", "u", "c"), text("done", "r")];
    let imported = import(&file(&lines));
    assert_eq!(shown(&imported.session), ["c()", "c=r", "u", "done"]);
    assert_eq!(
        reports(&imported),
        ["line 3: a result is apart from its call; put after the reply on line 1"]
    );

    let session = undamaged(&[
        call("c", "", "m"),
        boundary("c", json!({})),
        summary("boundary"),
        result("r", "s", "c"),
    ]);
    assert!(shown(&session)[1].contains("<tool_output>\nr\n"));
}

#[test]
fn a_rewind_is_a_branch_and_the_latest_is_the_leaf() {
    let meta = |line| flagged("isMeta", line);
    let session = undamaged(&[
        user("u", ""),
        text("a", "u"),
        user("first try", "a"),
        user("second try", "a"),
        meta(user("caveat", "second try")),
        meta(user("dead end", "first try")),
    ]);
    assert_eq!(shown(&session), ["u", "a", "second try", "caveat"]);
    assert_eq!(shown_at(&session, "first try"), ["u", "a", "first try"]);
}

#[test]
fn history_before_a_compaction_is_its_ancestry() {
    for middle in [vec![boundary("a", json!({})), summary("boundary")], vec![summary("")]] {
        let session = undamaged(
            &[vec![user("u", ""), text("a", "u")], middle, vec![user("next", "s")]].concat(),
        );
        assert_eq!(shown(&session), ["[s]", "next"]);
        assert_eq!(session.ancestry(session.leaf()).last().unwrap().origin(), Some("u"));
    }
}

#[test]
fn a_compaction_keeps_its_preserved_tail_once() {
    let before = [user("old", ""), user("u", "old"), text("a", "u")];
    let listed = json!({"preservedMessages": {"anchorUuid": "s", "uuids": ["u", "a"]}});
    let segment =
        json!({"preservedSegment": {"anchorUuid": "s", "headUuid": "u", "tailUuid": "a"}});
    let rewritten = vec![user("u", "s"), text("a", "u"), user("next", "a")];
    for metadata in [listed, segment] {
        for after in [&[user("next", "s")][..], &[user("next", "a")], &rewritten] {
            let compaction = [boundary("a", metadata.clone()), summary("boundary")];
            let session = import(&file(&[&before[..], &compaction, after].concat())).session;
            assert_eq!(shown(&session), ["[s]", "u", "a", "next"]);
        }
    }
}

#[test]
fn a_boundary_cuts_the_context_only_if_a_message_follows() {
    let mut lines = vec![user("old", ""), boundary("old", json!({}))];
    assert_eq!(shown(&undamaged(&lines)), ["old"]);
    lines.extend([user("kept", "boundary"), summary("kept")]);
    assert_eq!(shown(&undamaged(&lines)), ["kept", "s"]);
}

#[test]
fn sidechains_are_threads_and_a_finished_one_is_closed() {
    let session = undamaged(&[
        user("u", ""),
        call("task", "u", "m"),
        side(user("brief 1", "")),
        side(user("brief 2", "")),
        side(text("report", "brief 1")),
        result("r", "task", "task"),
        side(user("by the way", "r")),
    ]);
    assert_eq!(shown(&session), ["u", "task()", "task=r"]);
    assert_eq!(shown_at(&session, "report"), ["brief 1", "report"]);
    assert_eq!(shown_at(&session, "by the way").len(), 4);
    let open: Vec<_> = session.threads().map(|thread| session.tip(thread).unwrap()).collect();
    assert_eq!(open, ["brief 2", "by the way"].map(|origin| entry(&session, origin).id()));
    let opening = session.get(entry(&session, "brief 1").parent().unwrap()).unwrap();
    assert_eq!(
        (opening.kind(), opening.parent()),
        (&Kind::Agent, Some(entry(&session, "task").id()))
    );
}

#[test]
fn a_sub_agent_s_own_file_is_the_main_thread() {
    let session =
        undamaged(&[user("brief", ""), call("c", "brief", "m"), result("r", "c", "c")].map(side));
    assert_eq!(shown(&session), ["brief", "c()", "c=r"]);
    assert_eq!(session.threads().count(), 0);
}

#[test]
fn replies_say_who_made_them_and_how_they_ended() {
    let stop = |id, parent| {
        says(id, parent, json!([{"type": "text", "text": "[Request interrupted by user]"}]))
    };
    let session = undamaged(&[
        text("msg_bdrk_1", ""),
        stop("u", "msg_bdrk_1"),
        in_message(text("b", "u"), json!({"stop_reason": "end_turn"})),
        stop("v", "b"),
        in_message(text("c", "v"), json!({"stop_reason": "max_tokens", "model": "glm-5"})),
        flagged("isApiErrorMessage", in_message(text("d", "c"), json!({"model": "<synthetic>"}))),
    ]);
    let ends: Vec<_> = replies(&session).iter().map(|it| (it.issuer.as_str(), it.stop)).collect();
    let expected = [
        ("anthropic/amazon-bedrock", Stop::Interrupted),
        ("anthropic/anthropic", Stop::Complete),
        ("anthropic/unknown", Stop::Length),
        ("", Stop::Error),
    ];
    assert_eq!((&ends[..], session.model()), (&expected[..], Some("glm-5")));
}

#[test]
fn every_kind_of_block_is_kept() {
    let source = |kind, data| json!({"type": kind, "media_type": "x/y", "data": data});
    let blocks = json!([{"type": "image", "source": source("base64", GIF)}, {"type": "document", "source": source("text", "hi")}]);
    let session = undamaged(&[
        says("u", "", blocks),
        part("a", "u", "m", json!({"type": "thinking", "thinking": "t", "signature": "sig"})),
        part("b", "a", "m", json!({"type": "server_tool_use", "id": "x"})),
    ]);
    assert_eq!(shown(&session), ["IMAGE DOCUMENT", "~t ?"]);
    let reasoning = &entry(&session, "a").message().unwrap().blocks[0].content;
    assert!(matches!(reasoning, Content::Reasoning(it) if it.signature.as_deref() == Some("sig")));
}

#[test]
fn a_result_keeps_its_details_but_no_second_copy() {
    let details = json!({"stdout": "r", "originalFile": "x".repeat(300), "interrupted": true});
    let session = undamaged(&[
        call("c", "", "m"),
        with(result("r", "c", "c"), json!({"toolUseResult": details})),
    ]);
    assert_eq!(parsed(entry(&session, "r").data()), json!({"details": {"interrupted": true}}));
}

#[test]
fn the_best_title_names_the_session() {
    let about = |leaf, text| json!({"type": "summary", "leafUuid": leaf, "summary": text});
    let mut lines = vec![about("u", "Ours"), about("elsewhere", "Another's"), user("u", "")];
    let session = undamaged(&lines);
    assert_eq!(
        (session.name(), session.label(entry(&session, "u").id())),
        (Some("Ours"), Some("Ours"))
    );
    lines.push(json!({"type": "custom-title", "customTitle": "Mine"}));
    lines.push(json!({"type": "ai-title", "aiTitle": "The model's"}));
    lines.push(json!({"type": "pr-link", "prNumber": 7}));
    let session = undamaged(&lines);
    assert_eq!((session.name(), session.info("cwd")), (Some("Mine"), Some("/app")));
    assert_eq!(session.info("claude-code:pr-link"), Some(r#"{"prNumber":7}"#));
}

#[test]
fn a_message_inside_a_torn_line_is_no_entry() {
    let inner = json!({"type": "user", "uuid": "x", "message": {"content": "inner"}});
    let torn = format!(r#"{{"type":"progress","data":{{"message":{inner}"#);
    let imported = import(&(file(&[user("u", "")]) + &torn));
    assert_eq!((imported.session.entries().len(), imported.damage.len()), (1, 1));
}
