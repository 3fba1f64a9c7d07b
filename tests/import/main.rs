//! Session files of other harnesses.

#![cfg(feature = "import")]

mod claude_code;
mod codex;
mod damage;
mod example;
#[path = "../oracle/import.rs"]
mod oracle;
mod pi;
#[path = "../common/run.rs"]
mod run;
mod samples;

use hayloft::import::Imported;
use hayloft::message::{Content, Json, Reply};
use hayloft::session::{Context, Entry, Kind};
use hayloft::{Message, Session};
use serde_json::Value;

fn file(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

#[track_caller]
fn import(file: &str) -> Imported {
    oracle::check(file.as_bytes(), 7);
    Session::import(file.to_owned()).unwrap()
}

#[track_caller]
fn undamaged(lines: &[Value]) -> Session {
    let imported = import(&file(lines));
    assert_eq!(reports(&imported), [""; 0]);
    imported.session
}

fn reports(imported: &Imported) -> Vec<String> {
    imported.damage.iter().map(ToString::to_string).collect()
}

/// `line`, with these members too.
fn with(mut line: Value, members: Value) -> Value {
    line.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    line
}

/// Each message in a few words: its text, `id()` for a call, `id=text` for a result, `[summary]`.
fn told(session: &Session, context: &Context<'_>) -> Vec<String> {
    let tell = |(entry, message): (_, &Message)| {
        match Option::and_then(entry, |id| session.get(id)).map(Entry::kind) {
            Some(Kind::Compaction(summary)) => return format!("[{}]", summary.text),
            Some(Kind::Note(note)) => return format!("[{}]", note.text),
            _ => {}
        }
        let parts = message.blocks.iter().map(|block| match &block.content {
            Content::Text(text) => text.to_string(),
            Content::Call(call) => format!("{}()", call.id),
            Content::Result(it) => format!("{}={}", it.call_id, Message::from(it.clone()).text()),
            Content::Reasoning(reasoning) => format!("~{}", reasoning.text),
            Content::Image(_) => "IMAGE".into(),
            Content::Document(_) => "DOCUMENT".into(),
            _ => "?".into(),
        });
        parts.collect::<Vec<_>>().join(" ")
    };
    context.entries().map(tell).collect()
}

fn shown(session: &Session) -> Vec<String> {
    told(session, &session.context())
}

#[track_caller]
fn entry<'s>(session: &'s Session, origin: &str) -> &'s Entry {
    session.entries().find(|entry| entry.origin() == Some(origin)).expect(origin)
}

#[track_caller]
fn shown_at(session: &Session, origin: &str) -> Vec<String> {
    told(session, &session.context_at(entry(session, origin).id()).unwrap())
}

fn replies(session: &Session) -> Vec<&Reply> {
    let is_message = |entry: &&Entry| matches!(entry.kind(), Kind::Message(_));
    session.entries().filter(is_message).filter_map(|it| it.message()?.reply.as_deref()).collect()
}

fn parsed(json: Option<&Json>) -> Value {
    json.map_or(Value::Null, |json| serde_json::from_str(json.as_str()).unwrap())
}

fn natives(message: &Message) -> Value {
    message.blocks.iter().map(|block| parsed(block.native.as_ref())).collect()
}

fn custom_names(session: &Session) -> Vec<&str> {
    let names = session.entries().filter_map(|entry| match entry.kind() {
        Kind::Custom(name) => Some(name.as_str()),
        _ => None,
    });
    names.collect()
}

const GIF: &str = "R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=";
