//! One item of a rollout, which is in the form of OpenAI's Responses API.

use alloc::vec;
use alloc::vec::Vec;

use super::SOURCE;
use crate::audit::{codex_exit_status, is_codex_context};
use crate::import::fields::{custom, gather, object, spoken, text, with_native};
use crate::import::responses;
use crate::jsonl::Value;
use crate::message::{Block, Media, Message, Role, ToolCall, ToolResult};
use crate::session::Body;

pub(super) enum Item {
    /// A part of a reply.
    Reply(Vec<Block>),
    /// A tool's result.
    Output(Body),
    /// A message to the model.
    Input(Body),
    /// It never reaches the model.
    Other(Body),
}

/// Or the member that cannot be read.
pub(super) fn read(item: Value<'_>) -> Result<Item, &'static str> {
    let content = || item.get("content").map(|it| it.blocks(part)).ok_or("content");
    let is_paired = item.get("call_id").is_some();
    Ok(match &*item.str_of("type") {
        "" => return Err("type"),
        "message" => match &*item.str_of("role") {
            "assistant" => {
                let native = gather(item.only(&["id", "phase"]));
                Item::Reply(
                    content()?.into_iter().map(|it| with_native(it, native.clone())).collect(),
                )
            }
            "user" => Item::Input(spoken(Role::User, content()?)),
            "developer" | "system" => Item::Input(spoken(Role::System, content()?)),
            _ => return Err("role"),
        },
        "agent_message" => {
            let between = gather(item.only(&["author", "recipient"]));
            Item::Input(spoken(Role::User, content()?).with_data(between))
        }
        "reasoning" => Item::Reply(vec![responses::reasoning(item)]),
        "function_call" => call(item, None, "arguments"),
        "custom_tool_call" => call(item, None, "input"),
        "local_shell_call" => call(item, Some("local_shell"), "action"),
        "tool_search_call" if is_paired => call(item, Some("tool_search"), "arguments"),
        "function_call_output" | "custom_tool_call_output" | "local_shell_call_output" => {
            let wrapped = |output| Value::get(output, "content").unwrap_or(output);
            output(item, item.get("output").map_or_else(Vec::new, |it| wrapped(it).blocks(part)))
        }
        "tool_search_output" if is_paired => output(item, vec![item.arguments_of("tools").into()]),
        kind if kind.ends_with("_call")
            || kind == "tool_search_output"
            || is_sealed_summary(item) =>
        {
            Item::Reply(vec![Block::unknown(item.json())])
        }
        kind => Item::Other(custom(SOURCE, kind, gather(item.others(&["type"])))),
    })
}

/// Whether it is a summary that only the provider can read.
pub(super) fn is_sealed_summary(item: Value<'_>) -> bool {
    let kinds = ["compaction", "compaction_summary", "context_compaction"];
    item.get("type").is_some_and(|kind| kind.is_any(&kinds))
}

/// Whether the user wrote it, so that it starts a turn.
pub(super) fn is_prompt(message: &Message) -> bool {
    message.role == Role::User && !message.blocks.iter().filter_map(text).any(is_codex_context)
}

/// All but a plain function call keep their `type`, which their result's depends on too.
fn call(item: Value<'_>, name: Option<&str>, arguments: &str) -> Item {
    let call = ToolCall {
        id: item.text_of("call_id").or_else(|| item.text_of("id")).unwrap_or_default(),
        name: name.map(Into::into).or_else(|| item.text_of("name")).unwrap_or_default(),
        arguments: item.arguments_of(arguments),
    };
    let native = item.only(&["type", "id", "namespace", "execution"]);
    Item::Reply(vec![with_native(call, gather(native.filter(|(_, it)| !it.is("function_call"))))])
}

fn output(item: Value<'_>, blocks: Vec<Block>) -> Item {
    // A result has no flag for failure.
    let status = blocks.first().and_then(text).and_then(codex_exit_status);
    let result = ToolResult::from_blocks(item.text_of("call_id").unwrap_or_default(), blocks);
    let failed = result.error(status.is_some_and(|status| status != 0));
    let data = status.and_then(|status| object(|out| out.raw("exitCode", status)));
    Item::Output(spoken(Role::Tool, vec![failed.into()]).with_data(data))
}

fn part(part: Value<'_>) -> Option<Block> {
    match &*part.str_of("type") {
        "input_text" | "output_text" | "text" => part.get("text")?.text().map(Block::from),
        "input_image" => {
            let url = part.get("image_url")?.str()?;
            let image = match url.strip_prefix("data:") {
                Some(data) => {
                    let (media_type, encoded) = data.split_once(";base64,")?;
                    Media::base64(media_type, encoded).ok()?
                }
                None => Media::url("image/*", &*url),
            };
            Some(with_native(Block::image(image), gather(part.only(&["detail"]))))
        }
        _ => None,
    }
}
