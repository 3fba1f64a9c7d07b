//! Puts every text of an entry through the caller's function.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;

use super::marks::Mark;
use super::{Body, EntryId, Kind, Note, Placeholder, Summary};
use crate::jsonl::{self, Object, Value};
use crate::message::{Block, Content, Json, Media, Message, Source, Text, is_sealed};

/// How many times over a string may be JSON that was written into a JSON string.
const MAX_NESTING: usize = 4;

pub(super) struct Redactor<'r> {
    redact: &'r dyn Fn(&str) -> String,
    /// Whether the model has seen the secret, so that what it encrypted may hold it.
    has_changed: Cell<bool>,
}

impl<'r> Redactor<'r> {
    pub(super) fn new(redact: &'r dyn Fn(&str) -> String) -> Self {
        Self { redact, has_changed: Cell::new(false) }
    }

    pub(super) fn body(&self, body: &Body) -> Body {
        let origin = body.origin.as_ref().map(|origin| self.text(origin));
        let data =
            body.rare.as_ref().and_then(|rare| rare.data.as_ref()).map(|data| self.json(data));
        let kind = self.kind(&body.kind);
        Body { kind, unix_millis: body.unix_millis, origin, rare: None }.with_data(data)
    }

    pub(super) fn mark(&self, mark: Mark) -> Mark {
        match mark {
            Mark::Info(key, value) => Mark::Info(self.text(&key), self.text(&value)),
            Mark::Label(entry, label) => Mark::Label(entry.bare(), self.text(&label)),
            Mark::Pin(entry, is_pinned) => Mark::Pin(entry.bare(), is_pinned),
        }
    }

    fn kind(&self, kind: &Kind) -> Kind {
        let bare = |ids: &[EntryId]| ids.iter().map(|id| id.bare()).collect();
        match kind {
            Kind::Message(message) => Kind::Message(self.message(message)),
            Kind::Compaction(summary) => Summary::kind(
                self.text(&summary.text),
                summary.keep_from.map(EntryId::bare),
                bare(&summary.carried),
            ),
            Kind::Note(note) => {
                Note::kind(self.text(&note.text), note.about, note.from.map(EntryId::bare))
            }
            Kind::Mask(hidden) => {
                Kind::Mask(hidden.iter().map(|it| self.placeholder(it)).collect())
            }
            Kind::Edit(entry, message) => {
                Kind::Edit(entry.bare(), message.as_ref().map(|it| Box::new(self.message(it))))
            }
            Kind::Clear(carried) => Kind::Clear(bare(carried)),
            Kind::Model(name) => Kind::Model(self.text(name)),
            Kind::Setting(pair) => {
                Kind::Setting(Box::new((self.text(&pair.0), self.text(&pair.1))))
            }
            Kind::Custom(name) => Kind::Custom(self.text(name)),
            Kind::Side | Kind::Agent | Kind::Close => kind.clone(),
            Kind::Lost | Kind::Unknown => Kind::Lost,
        }
    }

    fn placeholder(&self, hidden: &Placeholder) -> Placeholder {
        Placeholder {
            entry: hidden.entry.bare(),
            block: hidden.block,
            text: self.arguments(&hidden.text),
        }
    }

    fn message(&self, message: &Message) -> Message {
        let mut message = message.clone();
        message.blocks.iter_mut().for_each(|block| self.block(block));
        if let Some(reply) = &mut message.reply {
            (reply.issuer, reply.model) = (self.text(&reply.issuer), self.text(&reply.model));
        }
        if self.has_changed.get() {
            unseal(&mut message.blocks);
        }
        message
    }

    fn block(&self, block: &mut Block) {
        block.native = block.native.as_ref().map(|native| self.json(native));
        match &mut block.content {
            Content::Text(text) => *text = self.text(text),
            Content::Image(media) | Content::Document(media) => self.media(media),
            Content::Call(call) => {
                (call.id, call.name) = (self.text(&call.id), self.text(&call.name));
                call.arguments = self.arguments(&call.arguments);
            }
            Content::Result(result) => {
                result.call_id = self.text(&result.call_id);
                result.blocks_mut().iter_mut().for_each(|block| self.block(block));
            }
            Content::Reasoning(reasoning) => reasoning.text = self.text(&reasoning.text),
            Content::Unknown(json) => *json = self.json(json),
        }
    }

    fn media(&self, media: &mut Media) {
        media.name = media.name.as_ref().map(|name| self.text(name));
        match &mut media.source {
            Source::Url(text) | Source::File(text) => *text = self.text(text),
            Source::Data(data) if !data.starts_with(b"%PDF") && media.pixels.is_none() => {
                let mut redacted = Vec::new();
                for chunk in data.utf8_chunks() {
                    redacted.extend(self.string(chunk.valid(), 0).as_bytes());
                    redacted.extend(chunk.invalid());
                }
                if redacted != *data {
                    *data = redacted.into();
                }
            }
            Source::Data(_) => {}
        }
    }

    fn text(&self, text: &Text) -> Text {
        shared_if_same(text, self.string(text, 0))
    }

    /// JSON stays JSON.
    fn arguments(&self, text: &Text) -> Text {
        let Some(parts) = self.within_json(text, 0) else { return self.text(text) };
        // A pattern may span a key and its value.
        let whole = Some(self.whole(&parts)).filter(|whole| jsonl::parse(whole, |_| ()).is_some());
        shared_if_same(text, whole.unwrap_or(parts))
    }

    fn json(&self, json: &Json) -> Json {
        Json::checked(self.arguments(&json.as_str().into()))
    }

    /// JSON, whole or not, can spell the secret with escapes. No JSON string spans lines.
    fn string(&self, text: &str, nesting: usize) -> String {
        if nesting == MAX_NESTING || !text.contains('\\') {
            return self.whole(text);
        }
        let line = |line: &str| {
            self.within_json(line, nesting + 1).unwrap_or_else(|| {
                let decoded = jsonl::unescaped(line);
                let redacted = self.string(&decoded, nesting + 1);
                if redacted == decoded { line.into() } else { redacted }
            })
        };
        let text = self.whole(text);
        text.split_inclusive('\n')
            .map(|it| if it.contains('\\') { line(it) } else { it.into() })
            .collect()
    }

    fn whole(&self, text: &str) -> String {
        let redacted = (self.redact)(text);
        self.has_changed.set(self.has_changed.get() || redacted != text);
        redacted
    }

    /// `json` with its keys, strings and numbers redacted, if it is JSON.
    fn within_json(&self, json: &str, nesting: usize) -> Option<String> {
        jsonl::parse(json, |root| {
            let leaves = root.descendants().filter(|value| !value.is_object() && !value.is_array());
            let changed = leaves.filter_map(|value| {
                let old = value.spelling();
                Some((value, self.string(&old, nesting))).filter(|(_, new)| *new != old)
            });
            jsonl::splice(json, changed)
        })
    }
}

fn shared_if_same(old: &Text, new: String) -> Text {
    if **old == new { old.clone() } else { new.into() }
}

/// Drops what the provider signed or encrypted.
fn unseal(blocks: &mut Vec<Block>) {
    let holds_sealed =
        |block: &Block| matches!(&block.content, Content::Unknown(json) if is_sealed(json));
    if blocks.iter().any(holds_sealed) {
        // A server tool's call cannot stay without its result.
        blocks.retain(|block| !matches!(block.content, Content::Unknown(_)));
        blocks.extend(blocks.is_empty().then(|| "[encrypted content was removed]".into()));
    }
    for block in blocks {
        block.native = block.native.as_ref().and_then(unsigned);
        match &mut block.content {
            Content::Reasoning(reasoning) => reasoning.signature = None,
            Content::Result(result) => unseal(result.blocks_mut()),
            _ => {}
        }
    }
}

/// The native fields that are no signature and hold none.
fn unsigned(native: &Json) -> Option<Json> {
    let is_sealed = |(key, value): &(Value<'_>, Value<'_>)| {
        let member = [key.raw(), value.raw()].concat().to_ascii_lowercase();
        member.contains("signature") || member.contains("encrypted")
    };
    let mut kept = String::new();
    jsonl::parse(native.as_str(), |fields| {
        Object::write(&mut kept, |out| {
            fields.members().filter(|it| !is_sealed(it)).for_each(|it| out.copy(it))
        });
    });
    (kept != "{}").then(|| Json::checked(kept.into()))
}
