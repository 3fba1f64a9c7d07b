//! The reasoning item of OpenAI's Responses API, which both Codex and Pi store whole.

use alloc::vec::Vec;

use super::fields::{gather, with_native};
use crate::jsonl::Value;
use crate::message::{Block, Reasoning};

/// The encrypted form becomes the signature.
pub(super) fn reasoning(item: Value<'_>) -> Block {
    let parts = ["summary", "content"].into_iter().filter_map(|name| item.get(name));
    let texts: Vec<_> = parts.flat_map(Value::items).map(|part| part.str_of("text")).collect();
    let reasoning =
        Reasoning { text: texts.join("\n\n").into(), signature: item.text_of("encrypted_content") };
    with_native(reasoning, gather(item.only(&["id"])))
}
