//! Message sizes beside the usage that providers reported in real sessions.

use std::fs;
use std::path::Path;

use hayloft::Message;
use hayloft::message::{Block, Reasoning, Reply, Role, Sizer, ToolCall, ToolResult, Usage};
use serde_json::Value;

/// Pi's and Claude Code's names for the same things.
fn field<'v>(value: &'v Value, names: [&str; 2]) -> &'v Value {
    value.get(names[0]).unwrap_or(&value[names[1]])
}

fn blocks(content: &Value) -> Vec<Block> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let Some(parts) = content.as_array() else { return vec![text(content).into()] };
    let block = |part: &Value| match part["type"].as_str() {
        Some("toolCall" | "tool_use") => {
            ToolCall::new("", text(&part["name"]), field(part, ["arguments", "input"]).to_string())
                .into()
        }
        Some("tool_result") => blocks(&part["content"])
            .into_iter()
            .fold(ToolResult::new("", ""), ToolResult::with)
            .into(),
        Some("thinking") => Reasoning::new(text(&part["thinking"])).into(),
        _ => text(&part["text"]).into(),
    };
    parts.iter().map(block).collect()
}

/// The messages in file order, with the lines of one reply joined.
fn messages(file: &Path) -> Vec<Message> {
    let (mut messages, mut last_id) = (Vec::<Message>::new(), Value::Null);
    for line in fs::read_to_string(file).unwrap().lines() {
        let message = &serde_json::from_str::<Value>(line).unwrap()["message"];
        let mut parts = blocks(&message["content"]);
        match message["role"].as_str() {
            Some("user") => messages.push(Message::new(Role::User, parts)),
            Some("toolResult") => messages
                .push(parts.into_iter().fold(ToolResult::new("", ""), ToolResult::with).into()),
            Some("assistant") => {
                let count = |names| field(&message["usage"], names).as_u64().unwrap_or(0);
                let usage = Usage {
                    input: count(["input", "input_tokens"]),
                    cache_read: count(["cacheRead", "cache_read_input_tokens"]),
                    cache_write: count(["cacheWrite", "cache_creation_input_tokens"]),
                    output: count(["output", "output_tokens"]),
                    ..Usage::default()
                };
                let same_reply = !last_id.is_null() && last_id == message["id"];
                if let Some(start) =
                    messages.iter().rposition(|m| m.role == Role::Assistant).filter(|_| same_reply)
                {
                    parts.splice(..0, messages.remove(start).blocks);
                }
                let reply = Reply::new("", message["model"].as_str().unwrap()).usage(usage);
                messages.push(Message::new(Role::Assistant, parts).with_reply(reply));
                last_id = message["id"].clone();
            }
            _ => {}
        }
    }
    messages
}

/// For each reply that only called tools: the estimate of it and its results, and how much the
/// reported prompt then grew.
fn steps(messages: &[Message]) -> Vec<(usize, u64)> {
    let prompt = |message: &Message| message.reply.as_ref().unwrap().usage.unwrap().prompt();
    let turns: Vec<_> = messages
        .chunk_by(|_, next| next.role != Role::Assistant)
        .filter(|turn| turn[0].reply.is_some())
        .collect();
    let answered = |turn: &[Message]| {
        turn.len() > 1 && turn[1..].iter().all(|message| message.results().count() > 0)
    };
    let steps = turns
        .windows(2)
        .filter(|pair| answered(pair[0]) && prompt(&pair[0][0]) > 0)
        .filter_map(|pair| {
            let sizer = Sizer::for_model(&pair[0][0].reply.as_ref().unwrap().model);
            let grown = prompt(&pair[1][0]).checked_sub(prompt(&pair[0][0]))?;
            Some((pair[0].iter().map(|message| sizer.message(message)).sum(), grown))
        });
    steps.collect()
}

#[test]
#[ignore = "needs the sample sessions, in the folder that HAYLOFT_DATA names"]
fn a_step_is_sized_close_to_what_the_prompt_grew_by() {
    let data = std::env::var("HAYLOFT_DATA").expect("HAYLOFT_DATA is not set");
    // Claude Code adds reminders to a request that are not in its transcript.
    for (file, limit) in [
        ("pi/before-compaction", 4.0),
        ("claude-code/spotter-258c7280", 13.0),
        ("claude-code/viewer-fe5e1c67", 10.0),
        ("claude-code/episodic-large", 10.0),
    ] {
        let steps = steps(&messages(&Path::new(&data).join(format!("sessions/{file}.jsonl"))));
        let mut errors: Vec<_> = steps
            .iter()
            .map(|&(estimate, grown)| (estimate as f64 / grown as f64 - 1.0).abs())
            .collect();
        errors.sort_by(f64::total_cmp);
        let median = 100.0 * errors[errors.len() / 2];
        println!("{file}: {} steps, median error {median:.1}%", steps.len());
        assert!(steps.len() > 100 && median < limit);
    }
}
