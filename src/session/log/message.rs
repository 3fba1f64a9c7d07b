//! A message as the members of a record.

use alloc::boxed::Box;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::jsonl::{Object, Read, Value, list, optional, required};
use crate::message::{
    Block, Content, Json, Media, Message, Reasoning, Reply, Role, Source, Stop, Text, ToolCall,
    ToolResult, Usage,
};

const ROLES: [Role; 4] = [Role::Assistant, Role::Tool, Role::User, Role::System];
const STOPS: [(Stop, &str); 3] =
    [(Stop::Length, "length"), (Stop::Interrupted, "interrupted"), (Stop::Error, "error")];

/// JSON is stored as a string, which keeps its spacing and keeps it from looking like a record.
pub(super) fn json(value: Value<'_>) -> Option<Json> {
    Json::new(value.text()?).ok()
}

/// Whether any release could call a kind or a type this. Otherwise it is a spoilt one of ours.
pub(super) fn is_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
}

/// A name that a later release added gives nothing, and the record is kept as it was read.
pub(super) fn named<T: Copy>(names: &[(T, &str)], name: Value<'_>) -> Option<T> {
    let known = names.iter().find(|known| name.is(known.1)).map(|known| known.0);
    if known.is_none() {
        name.set_unread();
    }
    known
}

pub(super) fn write(message: &Message, out: &mut Object<'_>) {
    out.string("role", message.role.name());
    out.objects("blocks", &message.blocks, write_block);
    if let Some(reply) = &message.reply {
        out.object("reply", |out| write_reply(reply, out));
    }
}

pub(super) fn read(record: Value<'_>) -> Read<Message> {
    Ok(Message {
        role: required(record, "role", |name| ROLES.into_iter().find(|role| name.is(role.name())))?,
        blocks: list(record, "blocks", |block| read_block(block, false))?,
        reply: record.get("reply").map(read_reply).transpose()?.map(Box::new),
    })
}

fn write_block(out: &mut Object<'_>, block: &Block) {
    match &block.content {
        Content::Text(text) => {
            out.string("type", "text");
            out.string("text", text);
        }
        Content::Image(media) => write_media("image", media, out),
        Content::Document(media) => write_media("document", media, out),
        Content::Call(call) => {
            out.string("type", "call");
            out.string("call_id", &call.id);
            out.string("name", &call.name);
            out.string("arguments", &call.arguments);
        }
        Content::Result(result) => {
            out.string("type", "result");
            out.string("call_id", &result.call_id);
            out.objects("blocks", result.blocks(), write_block);
            out.flag("is_error", result.is_error);
        }
        Content::Reasoning(reasoning) => {
            out.string("type", "reasoning");
            out.string("text", &reasoning.text);
            out.optional("signature", reasoning.signature.as_deref());
        }
        Content::Unknown(json) => {
            out.string("type", "unknown");
            out.string("json", json.as_str());
        }
    }
    out.optional("native", block.native.as_ref().map(Json::as_str));
}

fn read_block(block: Value<'_>, is_in_result: bool) -> Read<Block> {
    let text = |key| required(block, key, Value::text);
    let content = match &*required(block, "type", Value::str)? {
        "text" => Content::Text(text("text")?),
        "image" => Content::Image(read_media(block)?),
        "document" => Content::Document(read_media(block)?),
        "call" => Content::Call(ToolCall {
            id: text("call_id")?,
            name: text("name")?,
            arguments: text("arguments")?,
        }),
        "result" if is_in_result => return Err("blocks"),
        "result" => {
            let blocks = list(block, "blocks", |inner| read_block(inner, true))?;
            let is_error = optional(block, "is_error", Value::bool)?.unwrap_or(false);
            Content::Result(ToolResult::from_blocks(text("call_id")?, blocks).error(is_error))
        }
        "reasoning" => Content::Reasoning(Reasoning {
            text: text("text")?,
            signature: optional(block, "signature", Value::text)?,
        }),
        "unknown" => Content::Unknown(required(block, "json", json)?),
        name if is_name(name) => Content::Unknown(block.json()),
        _ => return Err("type"),
    };
    Ok(Block { content, native: optional(block, "native", json)? })
}

fn write_media(kind: &str, media: &Media, out: &mut Object<'_>) {
    out.string("type", kind);
    out.string("media_type", &media.media_type);
    match &media.source {
        Source::Data(data) => out.string("base64", &STANDARD.encode(data)),
        Source::Url(url) => out.string("url", url),
        Source::File(id) => out.string("file_id", id),
    }
    out.optional("name", media.name.as_deref());
    let (width, height) = media.pixels.unzip();
    for (key, number) in [("width", width), ("height", height), ("pages", media.pages)] {
        number.into_iter().for_each(|number| out.raw(key, number));
    }
}

fn read_media(block: Value<'_>) -> Read<Media> {
    let decode = |encoded: Value<'_>| STANDARD.decode(&*encoded.str()?).ok();
    let source =
        match (optional(block, "url", Value::text)?, optional(block, "file_id", Value::text)?) {
            (Some(url), None) => Source::Url(url),
            (None, Some(id)) => Source::File(id),
            _ => Source::Data(required(block, "base64", decode)?.into()),
        };
    let number = |key| optional(block, key, Value::number);
    Ok(Media {
        media_type: required(block, "media_type", Value::text)?,
        source,
        name: optional(block, "name", Value::text)?,
        pixels: number("width")?.zip(number("height")?),
        pages: number("pages")?,
    })
}

/// The counts that are left out when they are zero.
fn counts(usage: &mut Usage) -> [(&'static str, &mut u64); 5] {
    [
        ("input", &mut usage.input),
        ("cache_read", &mut usage.cache_read),
        ("cache_write", &mut usage.cache_write),
        ("cache_write_long", &mut usage.cache_write_long),
        ("output", &mut usage.output),
    ]
}

fn write_reply(reply: &Reply, out: &mut Object<'_>) {
    out.string("issuer", &reply.issuer);
    out.string("model", &reply.model);
    out.optional("stop", STOPS.iter().find(|(stop, _)| *stop == reply.stop).map(|(_, name)| *name));
    let Some(mut usage) = reply.usage else { return };
    out.object("usage", |out| {
        for (key, count) in counts(&mut usage).into_iter().filter(|(_, count)| **count > 0) {
            out.raw(key, count);
        }
        usage.reasoning.into_iter().for_each(|count| out.raw("reasoning", count));
    });
}

fn read_reply(reply: Value<'_>) -> Read<Reply> {
    let text = |key| -> Read<Text> { required(reply, key, Value::text) };
    Ok(Reply {
        issuer: text("issuer")?,
        model: text("model")?,
        stop: reply.get("stop").and_then(|name| named(&STOPS, name)).unwrap_or(Stop::Complete),
        usage: optional(reply, "usage", |it| it.is_object().then_some(it))?
            .map(read_usage)
            .transpose()?,
    })
}

fn read_usage(object: Value<'_>) -> Read<Usage> {
    let mut usage =
        Usage { reasoning: optional(object, "reasoning", Value::number)?, ..Usage::default() };
    for (key, count) in counts(&mut usage) {
        *count = optional(object, key, Value::number)?.unwrap_or(0);
    }
    Ok(usage)
}
