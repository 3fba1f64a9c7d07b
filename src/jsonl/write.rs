//! Writes JSON straight into a string.

use alloc::string::String;
use core::fmt::{Display, Write};

use super::Value;
use crate::escapes::run;

/// Appends an object and a line feed.
pub(crate) fn write_line(out: &mut String, members: impl FnOnce(&mut Object<'_>)) {
    Object::write(out, members);
    out.push('\n');
}

/// An object being written. Its keys are ours, so they need no escapes.
pub(crate) struct Object<'o> {
    out: &'o mut String,
    is_empty: bool,
}

impl Object<'_> {
    pub(crate) fn write(out: &mut String, members: impl FnOnce(&mut Object<'_>)) {
        out.push('{');
        members(&mut Object { out, is_empty: true });
        out.push('}');
    }

    /// Starts a member. The caller appends its value.
    pub(crate) fn key(&mut self, key: &str) -> &mut String {
        self.out.push_str(if core::mem::take(&mut self.is_empty) { "\"" } else { ",\"" });
        self.out.push_str(key);
        self.out.push_str("\":");
        self.out
    }

    pub(crate) fn string(&mut self, key: &str, text: &str) {
        quote(text, self.key(key));
    }

    /// Leaves the member out if there is no text.
    pub(crate) fn optional(&mut self, key: &str, text: Option<&str>) {
        if let Some(text) = text {
            self.string(key, text);
        }
    }

    /// A value that displays as JSON, such as a number.
    pub(crate) fn raw(&mut self, key: &str, json: impl Display) {
        write!(self.key(key), "{json}").expect("writing to a string cannot fail");
    }

    /// A member of another object, exactly as it was written there.
    pub(crate) fn copy(&mut self, (key, value): (Value<'_>, Value<'_>)) {
        let quoted = key.raw();
        self.key(&quoted[1..quoted.len() - 1]).push_str(value.raw());
    }

    /// Leaves the member out if it is false.
    pub(crate) fn flag(&mut self, key: &str, is_set: bool) {
        if is_set {
            self.key(key).push_str("true");
        }
    }

    pub(crate) fn object(&mut self, key: &str, members: impl FnOnce(&mut Object<'_>)) {
        Self::write(self.key(key), members);
    }

    /// `write` appends the value of one item.
    pub(crate) fn array<T>(
        &mut self,
        key: &str,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut String, T),
    ) {
        let out = self.key(key);
        out.push('[');
        for (index, item) in items.into_iter().enumerate() {
            out.push_str(if index == 0 { "" } else { "," });
            write(out, item);
        }
        out.push(']');
    }

    pub(crate) fn objects<T>(
        &mut self,
        key: &str,
        items: impl IntoIterator<Item = T>,
        mut members: impl FnMut(&mut Object<'_>, T),
    ) {
        self.array(key, items, |out, item| Self::write(out, |object| members(object, item)));
    }
}

/// `json` with a string in the place of each of these values of it, which are in order and apart.
pub(crate) fn splice<'d>(json: &str, strings: impl Iterator<Item = (Value<'d>, String)>) -> String {
    let (mut spliced, mut copied) = (String::new(), 0);
    for (value, string) in strings {
        spliced.push_str(&json[copied..value.span().start]);
        quote(&string, &mut spliced);
        copied = value.span().end;
    }
    spliced + &json[copied..]
}

/// Appends `text` as a JSON string.
pub(crate) fn quote(mut text: &str, out: &mut String) {
    out.reserve(text.len() + 2);
    out.push('"');
    loop {
        let (plain, rest) = text.split_at(run::<false>(text.as_bytes()));
        out.push_str(plain);
        match rest.as_bytes().first() {
            None => return out.push('"'),
            Some(b'"') => out.push_str("\\\""),
            Some(b'\\') => out.push_str("\\\\"),
            Some(b'\n') => out.push_str("\\n"),
            Some(b'\r') => out.push_str("\\r"),
            Some(b'\t') => out.push_str("\\t"),
            Some(byte) => write!(out, "\\u{byte:04x}").expect("writing to a string cannot fail"),
        }
        text = &rest[1..];
    }
}
