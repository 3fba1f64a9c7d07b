//! Pi's messages, as ours.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use super::{ENVELOPE, SOURCE};
use crate::cap::one_line;
use crate::fence::fence;
use crate::import::fields::{custom, gather, object, spoken, with_native};
use crate::import::reader::issuer;
use crate::import::responses;
use crate::jsonl::{self, Object, Value};
use crate::message::{
    Block, Json, Media, Message, Reasoning, Reply, Role, Stop, Text, ToolCall, ToolResult, Usage,
};
use crate::session::{Body, Kind};

/// The members that every message has.
const COMMON: [&str; 3] = ["role", "content", "timestamp"];
const REPLY: [&str; 5] = ["api", "provider", "model", "usage", "stopReason"];
const RESULT: [&str; 4] = ["toolCallId", "toolName", "isError", "details"];

/// The provider APIs whose blocks need telling apart.
#[derive(Clone, Copy, Default, PartialEq)]
enum Api {
    Anthropic,
    Chat,
    Responses,
    Gemini,
    #[default]
    Other,
}

/// Reads messages. Nearly every reply has the issuer of the one before, so that is kept.
#[derive(Default)]
pub(super) struct Messages {
    names: (String, String),
    api: Api,
    issuer: Text,
}

impl Messages {
    /// The message of `entry`, unless it has none with a role.
    pub(super) fn read(&mut self, entry: Value<'_>) -> Option<Body> {
        let message = entry.get("message")?;
        let rest = |known| {
            let own = message.others(known).filter(|(key, _)| !key.is_any(&COMMON));
            own.chain(entry.others(&ENVELOPE).filter(|(key, _)| !key.is("message")))
        };
        Some(match &*message.get("role")?.str()? {
            "assistant" => self.reply(message).with_data(gather(rest(&REPLY))),
            "toolResult" => {
                let data = match message.get("details") {
                    None => gather(rest(&RESULT)),
                    Some(details) => object(|out| {
                        write_details(details, out);
                        rest(&RESULT).for_each(|member| out.copy(member));
                    }),
                };
                result(message).with_data(data)
            }
            "user" | "custom" | "hookMessage" => injected(message, gather(rest(&[]))),
            "system" => system(message),
            "bashExecution" if !message.flag_of("excludeFromContext") => {
                let told = spoken(Role::User, vec![shell_command(message).into()]);
                told.with_data(gather(rest(&["output"])))
            }
            role => custom(SOURCE, role, gather(message.others(&["role", "timestamp"]))),
        })
    }

    fn reply(&mut self, message: Value<'_>) -> Body {
        let (api, provider) = (message.str_of("api"), message.str_of("provider"));
        if self.issuer.is_empty() || self.names.0 != api || self.names.1 != provider {
            let (known, name) = classify(&api);
            (self.api, self.issuer) = (known, issuer(name, &provider));
            self.names = (api.into(), provider.into());
        }
        let reply = Reply {
            issuer: self.issuer.clone(),
            model: message.text_of("model").unwrap_or_default(),
            stop: match &*message.str_of("stopReason") {
                "length" => Stop::Length,
                "aborted" => Stop::Interrupted,
                "error" => Stop::Error,
                _ => Stop::Complete,
            },
            usage: message.get("usage").map(usage),
        };
        let (blocks, reply) = (blocks(message, self.api), Some(Box::new(reply)));
        Kind::Message(Message { role: Role::Assistant, blocks, reply }).into()
    }
}

/// A message that reaches the model as the user's.
pub(super) fn injected(message: Value<'_>, data: Option<Json>) -> Body {
    spoken(Role::User, content(message)).with_data(data)
}

/// A system prompt or a change to it. Its tools are its data.
pub(super) fn system(message: Value<'_>) -> Body {
    let mut blocks = if message.has_string("content", "") { Vec::new() } else { content(message) };
    for (name, section) in message.get("sections").into_iter().flat_map(Value::members) {
        blocks.push(section.text().map_or_else(
            || {
                let name = one_line(&name.str().unwrap_or_default());
                format!("[the section {name} of the instructions no longer applies]").into()
            },
            Block::from,
        ));
    }
    let data = gather(message.others(&COMMON).filter(|(key, _)| !key.is("sections")));
    spoken(Role::System, blocks).with_data(data)
}

pub(super) fn content(holder: Value<'_>) -> Vec<Block> {
    blocks(holder, Api::Other)
}

fn blocks(holder: Value<'_>, api: Api) -> Vec<Block> {
    holder.get("content").map_or_else(Vec::new, |content| content.blocks(|part| block(part, api)))
}

fn classify(api: &str) -> (Api, &str) {
    match api {
        "anthropic-messages" => (Api::Anthropic, "anthropic"),
        "openai-completions" => (Api::Chat, "chat"),
        _ if api.ends_with("-responses") => (Api::Responses, "responses"),
        _ if api.starts_with("google-") => (Api::Gemini, "gemini"),
        _ => (Api::Other, api),
    }
}

fn usage(usage: Value<'_>) -> Usage {
    let count = |name| usage.count_of(name).unwrap_or(0);
    Usage {
        input: count("input"),
        cache_read: count("cacheRead"),
        cache_write: count("cacheWrite"),
        cache_write_long: count("cacheWrite1h"),
        output: count("output"),
        reasoning: usage.count_of("reasoning"),
    }
}

fn result(message: Value<'_>) -> Body {
    let (id, _) = split_id(message.text_of("toolCallId").unwrap_or_default());
    let result = ToolResult::from_blocks(id, content(message)).error(message.flag_of("isError"));
    spoken(Role::Tool, vec![result.into()])
}

/// All but the copy of the output that a `truncation` holds.
fn write_details(details: Value<'_>, out: &mut Object<'_>) {
    let Some(truncation) = details.get("truncation").filter(|it| it.has("content")) else {
        return out.raw("details", details.raw());
    };
    out.object("details", |out| {
        details.others(&["truncation"]).for_each(|member| out.copy(member));
        out.object("truncation", |out| truncation.others(&["content"]).for_each(|it| out.copy(it)));
    });
}

fn shell_command(run: Value<'_>) -> String {
    let command = fence("command", &run.str_of("command"));
    let mut text =
        format!("The user ran this.\n{command}\n{}", fence("output", &run.str_of("output")));
    match run.get("exitCode").and_then(Value::number::<i64>) {
        _ if run.flag_of("cancelled") => text += "\n[cancelled]",
        None | Some(0) => {}
        Some(code) => text += &format!("\n[exit status {code}]"),
    }
    match &*run.str_of("fullOutputPath") {
        _ if !run.flag_of("truncated") => {}
        "" => text += "\n[the output was cut]",
        path => text += &format!("\n[the output was cut; all of it is in {}]", one_line(path)),
    }
    text
}

fn block(part: Value<'_>, api: Api) -> Option<Block> {
    Some(match &*part.str_of("type") {
        "text" => with_native(part.get("text")?.text()?, text_native(part, api)),
        "toolCall" => call(part),
        "thinking" => thinking(part, api),
        "image" => {
            Block::image(Media::base64(part.text_of("mimeType")?, &part.get("data")?.str()?).ok()?)
        }
        _ => return None,
    })
}

fn text_native(part: Value<'_>, api: Api) -> Option<Json> {
    let signature = part.get("textSignature")?.str().filter(|it| !it.is_empty())?;
    match api {
        Api::Gemini => object(|out| out.string("thoughtSignature", &signature)),
        Api::Responses => jsonl::parse(&signature, |it| gather(it.only(&["id", "phase"])))
            .unwrap_or_else(|| object(|out| out.string("id", &signature))),
        _ => object(|out| out.string("textSignature", &signature)),
    }
}

fn call(part: Value<'_>) -> Block {
    let (id, item_id) = split_id(part.text_of("id").unwrap_or_default());
    let extras = part.only(&["thoughtSignature", "namespace"]);
    let native = match item_id {
        None => gather(extras),
        Some(item_id) => object(|out| {
            out.string("id", &item_id);
            extras.for_each(|member| out.copy(member));
        }),
    };
    let name = part.text_of("name").unwrap_or_default();
    with_native(ToolCall { id, name, arguments: part.arguments_of("arguments") }, native)
}

/// Pi joins the two ids that the Responses API gives a call: the call's own, and its item's.
fn split_id(id: Text) -> (Text, Option<Text>) {
    match id.split_once('|') {
        Some((call, item)) => (call.into(), Some(item.into())),
        None => (id, None),
    }
}

/// Pi's `thinkingSignature` holds whatever the API needs back, in a form of that API's own.
fn thinking(part: Value<'_>, api: Api) -> Block {
    let text = part.text_of("thinking").unwrap_or_default();
    let Some(signature) = part.text_of("thinkingSignature") else {
        return Reasoning::new(text).into();
    };
    let decoded = match api {
        Api::Anthropic if part.flag_of("redacted") => object(|out| {
            out.string("type", "redacted_thinking");
            out.string("data", &signature);
        })
        .map(Block::unknown),
        Api::Responses if signature.starts_with('{') => {
            jsonl::parse(&signature, responses::reasoning)
        }
        Api::Chat if signature.starts_with("reasoning") => {
            Some(with_native(Reasoning::new(&text), object(|out| out.string("field", &signature))))
        }
        _ => None,
    };
    let native = || gather(part.only(&["redacted"]));
    decoded.unwrap_or_else(|| with_native(Reasoning::new(text).signed(signature), native()))
}
