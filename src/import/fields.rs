//! Short ways to read a foreign record, and to keep what has no place in a message.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::jsonl::{Object, Value};
use crate::message::{Block, Content, Json, Message, Role, Text};
use crate::session::{Body, Kind};

/// The setting that says how hard the model thinks.
pub(super) const THINKING: &str = "thinking";

impl<'d> Value<'d> {
    /// Whether it has the member, even if that is null.
    pub(super) fn has(self, name: &str) -> bool {
        self.members().any(|(key, _)| key.is(name))
    }

    #[inline]
    pub(super) fn has_string(self, name: &str, text: &str) -> bool {
        self.get(name).is_some_and(|value| value.is(text))
    }

    #[inline]
    pub(super) fn is_any(self, texts: &[&str]) -> bool {
        self.str().is_some_and(|own| texts.contains(&&*own))
    }

    /// A string member to look at, which is empty if there is none.
    #[inline]
    pub(super) fn str_of(self, name: &str) -> Cow<'d, str> {
        self.get(name).and_then(Value::str).unwrap_or_default()
    }

    /// A string member to keep, unless it is empty.
    #[inline]
    pub(super) fn text_of(self, name: &str) -> Option<Text> {
        self.get(name)?.text().filter(|text| !text.is_empty())
    }

    #[inline]
    pub(super) fn flag_of(self, name: &str) -> bool {
        self.get(name).and_then(Value::bool) == Some(true)
    }

    /// A count, which JavaScript may have written with a fraction or an exponent.
    #[inline]
    pub(super) fn count_of(self, name: &str) -> Option<u64> {
        let count = self.get(name)?;
        count.number().or_else(|| count.number::<f64>().map(|count| count as u64))
    }

    /// A call's arguments as the model wrote them, whether the member is JSON or a string of it.
    pub(super) fn arguments_of(self, name: &str) -> Text {
        let text = |value: Value<'_>| value.text().unwrap_or_else(|| value.json().into_text());
        self.get(name).map_or_else(|| "{}".into(), text)
    }

    /// Content that is a string, a list or a single block. What `read` doesn't know is kept whole.
    pub(super) fn blocks(self, mut read: impl FnMut(Value<'d>) -> Option<Block>) -> Vec<Block> {
        let mut block = |part: Value<'d>| {
            let known = part.text().map(Block::from).or_else(|| read(part));
            known.unwrap_or_else(|| Block::unknown(part.json()))
        };
        if !self.is_array() {
            return alloc::vec![block(self)];
        }
        // With no room to spare, since a session keeps it for good.
        let mut blocks = Vec::with_capacity(self.items().count());
        blocks.extend(self.items().map(block));
        blocks
    }

    /// The members that are not null, apart from the `known` ones.
    pub(super) fn others(self, known: &[&str]) -> impl Iterator<Item = (Self, Self)> {
        self.members().filter(|(key, value)| !key.is_any(known) && value.raw() != "null")
    }

    /// The members of these names that are not null.
    pub(super) fn only(self, names: &[&str]) -> impl Iterator<Item = (Self, Self)> {
        self.members().filter(|(key, value)| key.is_any(names) && value.raw() != "null")
    }
}

/// An object of these members, unless there are none.
pub(super) fn gather<'d>(members: impl Iterator<Item = (Value<'d>, Value<'d>)>) -> Option<Json> {
    let mut members = members.peekable();
    members.peek()?;
    object(|out| members.for_each(|member| out.copy(member)))
}

/// The object that `members` writes, unless it is empty.
pub(super) fn object(members: impl FnOnce(&mut Object<'_>)) -> Option<Json> {
    let mut text = String::new();
    Object::write(&mut text, members);
    (text != "{}").then(|| Json::checked(text.into()))
}

/// An entry that never reaches the model, named for its source and its type there.
pub(super) fn custom(source: &str, kind: &str, data: Option<Json>) -> Body {
    named_custom(format!("{source}:{kind}").into(), data)
}

pub(super) fn named_custom(name: Text, data: Option<Json>) -> Body {
    Body::from(Kind::Custom(name)).with_data(data.or_else(|| Some(Json::checked("{}".into()))))
}

pub(super) fn with_native(block: impl Into<Block>, native: Option<Json>) -> Block {
    Block { native, ..block.into() }
}

pub(super) fn setting(key: &str, value: Text) -> Body {
    Kind::Setting(Box::new((key.into(), value))).into()
}

pub(super) fn spoken(role: Role, blocks: Vec<Block>) -> Body {
    Kind::Message(Message { role, blocks, reply: None }).into()
}

pub(super) fn text(block: &Block) -> Option<&str> {
    match &block.content {
        Content::Text(text) => Some(text),
        _ => None,
    }
}

/// `body`, with the time of its line.
pub(super) fn dated(mut body: Body, unix_millis: Option<i64>) -> Body {
    body.unix_millis = unix_millis;
    body
}

/// Gives back the room that a message gained by growing, since a session keeps it for good.
pub(super) fn trim(body: &mut Body) {
    if let Kind::Message(message) = &mut body.kind {
        message.blocks.shrink_to_fit();
    }
}
