//! Tells the base64 payloads in an unknown block from its text. A model never reads base64 there.

use alloc::string::String;
use alloc::vec::Vec;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use serde::Deserialize;

use super::{Json, pixels};

/// Longer than any id or hash.
const SHORTEST: usize = 256;

/// An unknown block, taken apart.
pub(super) struct Parts {
    /// Its JSON without the payloads.
    pub(super) text: String,
    /// The width and height of each payload that is an image.
    pub(super) images: Vec<(u32, u32)>,
    /// The decoded size of the other payloads, unless the reply's usage accounts for them.
    pub(super) hidden_bytes: usize,
}

pub(super) fn split(block: &Json) -> Parts {
    let mut parts = Parts { text: String::new(), images: Vec::new(), hidden_bytes: 0 };
    for piece in block.as_str().split_inclusive('"') {
        let Some(payload) = payload(piece) else {
            parts.text.push_str(piece);
            continue;
        };
        parts.text.push('"');
        let data = STANDARD_PAD_INDIFFERENT.decode(payload.replace('\\', "")).unwrap_or_default();
        match pixels::read(&data) {
            Some(size) => parts.images.push(size),
            None => parts.hidden_bytes += payload.len() / 4 * 3,
        }
    }
    if parts.hidden_bytes > 0 && is_model_output(&parts.text) {
        parts.hidden_bytes = 0;
    }
    parts
}

pub(crate) fn without_payloads(block: &Json) -> String {
    split(block).text
}

/// Whether it holds a payload that is no picture, such as encrypted reasoning.
pub(crate) fn is_sealed(block: &Json) -> bool {
    let Parts { text, images, .. } = split(block);
    let is_encrypted =
        ["redacted_thinking", "encrypted_content"].iter().any(|it| text.contains(it));
    is_encrypted || (images.is_empty() && text.len() < block.as_str().len())
}

/// The base64 in a string's contents and closing quote, if that is all it holds.
fn payload(piece: &str) -> Option<&str> {
    let string = piece.strip_suffix('"')?;
    let url = string.strip_prefix("data:").and_then(|url| url.split_once(";base64,"));
    let payload = url.map_or(string, |(_, data)| data);
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=-_".contains(&byte);
    let mut stretches = payload.split("\\/");
    (payload.len() >= SHORTEST && stretches.all(|part| part.bytes().all(is_base64)))
        .then_some(payload)
}

/// Reasoning and calls are the model's own, unlike a server tool's encrypted result.
fn is_model_output(json: &str) -> bool {
    #[derive(Deserialize)]
    struct Typed<'j> {
        r#type: &'j str,
    }
    serde_json::from_str(json).is_ok_and(|Typed { r#type }| {
        r#type.contains("thinking") || r#type.contains("reasoning") || r#type.ends_with("_call")
    })
}
