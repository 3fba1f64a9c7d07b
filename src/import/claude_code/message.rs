//! A `user` or `assistant` line, whose message is in the form of Anthropic's API.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use super::{ENVELOPE, Sort};
use crate::import::fields::{gather, object, spoken, text, with_native};
use crate::import::reader::issuer;
use crate::jsonl::Value;
use crate::message::{
    Block, Content, Json, Media, Message, Reasoning, Reply, Role, Stop, Text, ToolCall, ToolResult,
    Usage,
};
use crate::session::{Body, Kind};

const INTERRUPTED: &str = "[Request interrupted by user]";
/// The model of a reply that Claude Code wrote itself.
const SYNTHETIC: &str = "<synthetic>";
/// The members of a line that its message, or another line, has too.
const REPEATS: [&str; 4] = ["message", "toolUseResult", "sourceToolAssistantUUID", "todos"];
/// A longer detail of a result is taken for a copy of a file or of the output.
const MAX_DETAIL_BYTES: usize = 256;

/// Nothing if the line has no content.
pub(super) fn read(kind: &str, line: Value<'_>) -> Option<(Sort, Body)> {
    let message = line.get("message")?;
    let blocks = message.get("content")?.blocks(block);
    let (sort, body) =
        if kind == "user" { from_user(line, blocks) } else { reply(line, message, blocks) };
    Some((sort, body.with_data(data(line, message))))
}

fn from_user(line: Value<'_>, blocks: Vec<Block>) -> (Sort, Body) {
    let results = blocks.iter().filter(|it| matches!(it.content, Content::Result(_))).count();
    let sort = match results {
        1.. => Sort::Results,
        0 if line.flag_of("isCompactSummary") => Sort::Summary,
        0 => Sort::Prompt { interrupts: blocks.first().and_then(text) == Some(INTERRUPTED) },
    };
    let role = if results > 0 && results == blocks.len() { Role::Tool } else { Role::User };
    (sort, spoken(role, blocks))
}

fn reply(line: Value<'_>, message: Value<'_>, blocks: Vec<Block>) -> (Sort, Body) {
    let (id, reason) = (message.text_of("id"), message.str_of("stop_reason"));
    let stop = match &*reason {
        _ if line.flag_of("isApiErrorMessage") => Stop::Error,
        "max_tokens" | "model_context_window_exceeded" => Stop::Length,
        "refusal" => Stop::Error,
        _ => Stop::Complete,
    };
    let reply = match message.text_of("model").unwrap_or_default() {
        model if model == SYNTHETIC => Reply::new(Text::default(), Text::default()).stop(stop),
        model => Reply {
            issuer: issuer("anthropic", provider(id.as_deref().unwrap_or_default(), &model)),
            model,
            stop,
            usage: message.get("usage").map(usage),
        },
    };
    let message = Message { role: Role::Assistant, blocks, reply: Some(Box::new(reply)) };
    let is_finished = !reason.is_empty() || message.calls().next().is_some();
    (Sort::Reply { id, is_finished }, Kind::Message(message).into())
}

/// Other servers speak Anthropic's API too, and their signatures are their own.
fn provider(reply_id: &str, model: &str) -> &'static str {
    match reply_id {
        _ if reply_id.starts_with("msg_bdrk_") => "amazon-bedrock",
        _ if reply_id.starts_with("msg_vrtx_") => "google-vertex",
        _ if model.starts_with("claude") => "anthropic",
        _ => "unknown",
    }
}

fn usage(usage: Value<'_>) -> Usage {
    let count = |name| usage.count_of(name).unwrap_or(0);
    let inner = |outer, name| usage.get(outer)?.count_of(name);
    Usage {
        input: count("input_tokens"),
        cache_read: count("cache_read_input_tokens"),
        cache_write: count("cache_creation_input_tokens"),
        cache_write_long: inner("cache_creation", "ephemeral_1h_input_tokens").unwrap_or(0),
        output: count("output_tokens"),
        reasoning: inner("output_tokens_details", "thinking_tokens"),
    }
}

fn data(line: Value<'_>, message: Value<'_>) -> Option<Json> {
    let is_detail = |(key, value): &(Value<'_>, Value<'_>)| {
        value.raw().len() <= MAX_DETAIL_BYTES || key.is("structuredPatch")
    };
    let result = line.get("toolUseResult").into_iter();
    let mut details = result
        .flat_map(|it| it.others(&["stdout", "stderr", "content"]))
        .filter(is_detail)
        .peekable();
    object(|out| {
        let own = line.others(&ENVELOPE).filter(|(key, _)| !key.is_any(&REPEATS));
        message.only(&["id"]).chain(own).for_each(|member| out.copy(member));
        if details.peek().is_some() {
            out.object("details", |out| details.for_each(|member| out.copy(member)));
        }
    })
}

fn block(part: Value<'_>) -> Option<Block> {
    if !part.has_string("type", "tool_result") {
        return plain_block(part);
    }
    let blocks = part.get("content").map_or_else(Vec::new, |content| content.blocks(plain_block));
    let result = ToolResult::from_blocks(part.text_of("tool_use_id").unwrap_or_default(), blocks);
    Some(result.error(part.flag_of("is_error")).into())
}

/// Any block but a result, so that nothing recurses.
fn plain_block(part: Value<'_>) -> Option<Block> {
    let text = |name| part.text_of(name).unwrap_or_default();
    Some(match &*part.str_of("type") {
        "text" => with_native(part.get("text")?.text()?, gather(part.only(&["citations"]))),
        "thinking" => {
            Reasoning { text: text("thinking"), signature: part.text_of("signature") }.into()
        }
        "tool_use" => {
            ToolCall { id: text("id"), name: text("name"), arguments: part.arguments_of("input") }
                .into()
        }
        "image" => Block::image(media(part.get("source")?, "image/*")?),
        "document" => {
            let document = media(part.get("source")?, "application/pdf")?;
            Block::document(Media { name: part.text_of("title"), ..document })
        }
        _ => return None,
    })
}

fn media(source: Value<'_>, usual_type: &str) -> Option<Media> {
    let media_type = source.text_of("media_type").unwrap_or_else(|| usual_type.into());
    match &*source.str_of("type") {
        "base64" => Media::base64(media_type, &source.get("data")?.str()?).ok(),
        "text" => Some(Media::data(media_type, String::from(source.get("data")?.str()?))),
        "url" => Some(Media::url(media_type, source.text_of("url")?)),
        "file" => Some(Media::file(media_type, source.text_of("file_id")?)),
        _ => None,
    }
}
