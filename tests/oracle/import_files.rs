//! Writes session files that are nearly right, from any bytes. The fuzzers use it too.

#![allow(dead_code, reason = "each fuzzer uses one writer")]

use serde_json::{Value, json};

/// A file, and the prompts in it that no fault has touched.
pub fn write(line: fn(&mut Dice<'_>) -> Value, dice: &[u8]) -> (Vec<u8>, Vec<String>) {
    let (mut dice, mut file) =
        (Dice { bytes: dice.iter(), line: 0, prompts: Vec::new() }, Vec::new());
    while dice.line < 120 && (dice.line == 0 || dice.bytes.len() > 0) {
        let untouched = dice.prompts.len();
        let mut value = line(&mut dice);
        let fault = if dice.line == 0 { 0 } else { dice.roll(96) };
        if fault > 92 {
            spoil(&mut value, &mut dice);
        }
        if fault > 90 || !(file.is_empty() || file.ends_with(b"\n")) {
            dice.prompts.truncate(untouched);
        }
        let text = value.to_string() + "\n";
        match fault {
            90 => file.extend(text.repeat(2).bytes()),
            91 => file.extend(text.bytes().take(dice.roll(256))),
            92 => file.extend(text.bytes().chain(dice.bytes.by_ref().take(8).copied())),
            _ => file.extend(text.bytes()),
        }
        dice.line += 1;
    }
    (file, dice.prompts)
}

/// Gives some part of `value` another type.
fn spoil(mut value: &mut Value, dice: &mut Dice<'_>) {
    for _ in 0..=dice.roll(4) {
        let mut keys: Vec<_> =
            value.as_object().into_iter().flat_map(|it| it.keys().cloned()).collect();
        keys.sort();
        value = match value.as_array().map(Vec::len) {
            Some(len @ 1..) => &mut value[dice.roll(len)],
            _ if keys.is_empty() => break,
            _ => &mut value[&keys[dice.roll(keys.len())]],
        };
    }
    let odd = json!([null, "", "x", -1, 1e30, u64::MAX, true, [], {}, [[]], [null]]);
    *value = odd[dice.roll(11)].clone();
}

pub struct Dice<'b> {
    bytes: std::slice::Iter<'b, u8>,
    line: usize,
    prompts: Vec<String>,
}

impl Dice<'_> {
    fn roll(&mut self, sides: usize) -> usize {
        usize::from(self.bytes.next().copied().unwrap_or(0)) % sides
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.roll(choices.len())].clone()
    }

    /// Most often this line's own.
    fn id(&mut self) -> Value {
        if self.roll(32) == 31 { self.any_id() } else { json!(format!("n{}", self.line)) }
    }

    fn parent(&mut self) -> Value {
        match self.roll(16) {
            15 => Value::Null,
            11.. => self.any_id(),
            _ => json!(format!("n{}", self.line.wrapping_sub(1))),
        }
    }

    /// Of an earlier line, this one, a later one or none.
    fn any_id(&mut self) -> Value {
        json!(format!("n{}", self.roll(self.line + 3)))
    }

    fn call(&mut self) -> String {
        format!("c{}", self.roll(4))
    }

    fn prompt(&mut self) -> String {
        self.prompts.push(format!("prompt {}\n\"é\u{2028}", self.line));
        self.prompts[self.prompts.len() - 1].clone()
    }
}

const TIME: &str = "2026-03-01T09:00:00.250Z";
const GIF: &str = "R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=";

fn merged(mut first: Value, second: Value) -> Value {
    first.as_object_mut().unwrap().extend(second.as_object().unwrap().clone());
    first
}

pub fn pi(dice: &mut Dice<'_>) -> Value {
    if dice.line == 0 {
        return json!({"type": "session", "id": "s", "version": dice.pick(&[3, 3, 2, 1]), "cwd": "/"});
    }
    let system = json!({"role": "system", "content": "rules", "sections": {"a": "b", "c": null}});
    let entry = match dice.roll(16) {
        0 | 1 => json!({"message": {"role": "user", "content": dice.prompt()}}),
        2..5 => json!({"message": pi_reply(dice)}),
        5..7 => json!({"message": {
            "role": "toolResult", "toolCallId": dice.call(), "details": {"truncation": {"content": "x"}},
            "content": [{"type": "image", "data": GIF, "mimeType": "image/gif"}],
        }}),
        7 => json!({"message": system}),
        8 => json!({"message": {
            "role": dice.pick(&["bashExecution", "hookMessage", "new"]), "command": "ls", "exitCode": 1,
            "content": "x", "truncated": true, "excludeFromContext": dice.roll(2) == 1,
        }}),
        9 | 10 => merged(
            json!({"type": "compaction", "summary": "s", "systemMessage": dice.pick(&[Value::Null, system])}),
            match dice.roll(4) {
                0 => json!({"firstKeptEntryIndex": dice.roll(dice.line + 2)}),
                _ => json!({"firstKeptEntryId": dice.any_id()}),
            },
        ),
        11 => {
            json!({"type": "branch_summary", "summary": dice.pick(&["b", ""]), "fromId": dice.any_id()})
        }
        12 => json!({
            "type": "context_edit", "targetId": dice.any_id(),
            "replacement": dice.pick(&[Value::Null, json!({"content": "edited"})]),
        }),
        13 => json!({"type": "label", "targetId": dice.any_id(), "label": dice.pick(&["l", ""])}),
        _ => json!({
            "type": dice.pick(&["model_change", "thinking_level_change", "custom", "custom_message", "session_info", "session", "new"]),
            "modelId": "m", "thinkingLevel": "high", "customType": "t", "content": "c", "name": "n", "data": [1],
        }),
    };
    merged(
        json!({"type": "message", "id": dice.id(), "parentId": dice.parent(), "timestamp": TIME}),
        entry,
    )
}

fn pi_reply(dice: &mut Dice<'_>) -> Value {
    let item = r#"{"id":"rs","summary":[{"text":"s"}],"encrypted_content":"e"}"#;
    let signature = dice.pick(&["", "sig", "reasoning", item]);
    json!({
        "role": "assistant", "provider": "p", "model": "m", "usage": {"input": dice.roll(3), "cost": {}},
        "api": dice.pick(&["anthropic-messages", "openai-responses", "openai-completions", "google-vertex"]),
        "stopReason": dice.pick(&["stop", "length", "error", "aborted"]),
        "content": [
            {"type": "thinking", "thinking": "t", "thinkingSignature": signature, "redacted": dice.roll(2) == 1},
            {"type": "text", "text": "a", "textSignature": signature},
            {"type": dice.pick(&["toolCall", "new"]), "id": dice.call() + dice.pick(&["", "|fc"]), "name": "f", "arguments": {}},
        ],
    })
}

pub fn claude_code(dice: &mut Dice<'_>) -> Value {
    let user =
        |content: Value| json!({"type": "user", "message": {"role": "user", "content": content}});
    let line = match if dice.line == 0 { 0 } else { dice.roll(16) } {
        0 | 1 => merged(user(dice.prompt().into()), json!({"isMeta": dice.roll(4) == 3})),
        2..7 => json!({"type": "assistant", "isApiErrorMessage": dice.roll(16) == 15, "message": {
            "id": format!("m{}", dice.roll(3)), "model": dice.pick(&["claude-opus-5", "<synthetic>"]),
            "usage": {"input_tokens": dice.roll(2), "output_tokens": dice.roll(9)},
            "content": [{
                "type": dice.pick(&["tool_use", "text", "thinking", "new"]),
                "id": dice.call(), "name": "f", "input": {}, "text": "a", "signature": "s",
            }],
        }}),
        7..10 => merged(
            json!({"toolUseResult": {"stdout": "x", "code": 1}}),
            user(json!([
                {"type": "tool_result", "tool_use_id": dice.call(), "content": [
                    {"type": dice.pick(&["image", "document"]), "source": {"type": dice.pick(&["base64", "text"]), "data": GIF}},
                ]},
                {"type": dice.pick(&["tool_result", "text"]), "tool_use_id": dice.call(), "text": "t"},
            ])),
        ),
        10 => json!({"type": dice.pick(&["progress", "attachment", "system", "new"])}),
        11 => json!({
            "type": "system", "subtype": "compact_boundary", "parentUuid": null, "logicalParentUuid": dice.parent(),
            "compactMetadata": {
                dice.pick(&["trigger", "preservedMessages", "preservedSegment"]):
                    {"uuids": [dice.any_id(), dice.parent()], "headUuid": dice.any_id(), "tailUuid": dice.parent()},
            },
        }),
        12 | 13 => merged(user("summary".into()), json!({"isCompactSummary": true})),
        14 => user("[Request interrupted by user]".into()),
        _ => {
            let kind = dice.pick(&["summary", "custom-title", "new"]);
            return json!({"type": kind, "summary": "s", "customTitle": "t", "leafUuid": dice.any_id()});
        }
    };
    let place = json!({"uuid": dice.id(), "parentUuid": dice.parent(), "isSidechain": dice.roll(4) == 3, "timestamp": TIME});
    merged(place, line)
}

pub fn codex(dice: &mut Dice<'_>) -> Value {
    let (kind, payload) = match if dice.line == 0 { 15 } else { dice.roll(16) } {
        0 => {
            ("response_item", json!({"type": "message", "role": "user", "content": dice.prompt()}))
        }
        1..9 => ("response_item", codex_item(dice)),
        9..13 => {
            let kinds = [
                "token_count",
                "token_count",
                "thread_rolled_back",
                "turn_aborted",
                "task_started",
                "error",
            ];
            let usage = json!({"input_tokens": dice.roll(5), "cached_input_tokens": 2});
            let info = json!({"last_token_usage": usage, "total_token_usage": usage});
            (
                "event_msg",
                json!({"type": dice.pick(&kinds), "num_turns": dice.roll(4), "info": info}),
            )
        }
        13 => {
            let history: Value = (0..dice.roll(6)).map(|_| codex_item(dice)).collect();
            let history = dice.pick(&[history, Value::Null]);
            ("compacted", json!({"message": dice.pick(&["", "b"]), "replacement_history": history}))
        }
        14 => {
            let policy = json!({"mode": dice.pick(&["tokens", "bytes"]), "limit": dice.roll(40)});
            let turn = json!({"model": dice.pick(&["m", "n"]), "effort": "low", "truncation_policy": policy});
            (dice.pick(&["turn_context", "turn_context", "new"]), turn)
        }
        _ => (
            "session_meta",
            json!({"id": "s", "base_instructions": {"text": dice.pick(&["rules", ""])}}),
        ),
    };
    json!({"timestamp": TIME, "type": kind, "payload": payload})
}

fn codex_item(dice: &mut Dice<'_>) -> Value {
    let outputs =
        ["Exit code: 1\nOutput:\nmany, many words", r#"{"output":"","metadata":{"exit_code":0}}"#];
    let calls = ["function_call", "custom_tool_call", "local_shell_call", "tool_search_call"];
    match dice.roll(8) {
        0..3 => {
            json!({"type": "message", "role": dice.pick(&["user", "assistant", "developer"]), "content": [{
                "type": dice.pick(&["input_text", "input_text", "input_image"]),
                "text": dice.pick(&["a", "b", "<environment_context>"]), "image_url": format!("data:image/gif;base64,{GIF}"),
            }]})
        }
        3 | 4 => {
            json!({"type": dice.pick(&calls), "call_id": dice.call(), "name": "f", "arguments": "{}"})
        }
        5 | 6 => {
            json!({"type": "function_call_output", "call_id": dice.call(), "output": dice.pick(&outputs)})
        }
        _ => {
            json!({"type": dice.pick(&["reasoning", "compaction", "web_search_call", "new"]), "encrypted_content": "e"})
        }
    }
}
