//! How scalars and keys are written. Text from the input never leaves here unescaped.

use alloc::string::String;
use core::fmt;

use super::event::{Scalar, Text};
use crate::budget::Unit;

/// `write!` to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let _ = core::fmt::Write::write_fmt(&mut *$out, format_args!($($format)*));
    }};
}
pub(super) use put;

/// A count, with commas. Values from the input never have them.
pub(super) struct Count(pub(super) u64);

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..1000 => write!(f, "{}", self.0),
            count => write!(f, "{},{:03}", Self(count / 1000), count % 1000),
        }
    }
}

/// A count and its noun, which takes an `s` unless there is one.
pub(super) struct Plural(pub(super) u64, pub(super) &'static str);

impl fmt::Display for Plural {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", Count(self.0), self.1, if self.0 == 1 { "" } else { "s" })
    }
}

/// A cut text is shown with its length, so cutting fewer characters than this saves nothing.
const CUT_COST: usize = 12;

/// A text that is shown at this width or more is shown by both ends.
const BOTH_ENDS: usize = 96;

/// Writes a scalar as JSON does, with about `width` characters of a long text.
pub(super) fn scalar(out: &mut String, scalar: Scalar<Text<'_>>, width: usize) {
    match scalar {
        Scalar::Null => out.push_str("null"),
        Scalar::Bool(value) => put!(out, "{value}"),
        Scalar::Int(value) => put!(out, "{value}"),
        Scalar::Double(value) => put!(out, "{value:?}"),
        Scalar::Single(value) => put!(out, "{value:?}"),
        Scalar::Number(_, value) | Scalar::Text(value) => {
            if !is_shown_whole(value, width) {
                put!(out, "{}({})", type_name(value), Count(value.about.chars));
                if width == 0 {
                    return;
                }
                out.push(' ');
            }
            text(out, value, width);
        }
        Scalar::Unread => out.push('…'),
    }
}

pub(super) fn type_name(text: Text<'_>) -> &'static str {
    if text.about.raw { "repr" } else { "str" }
}

/// Writes a text in quotes. The `…` of a cut stands outside them, where no input can put one.
pub(super) fn text(out: &mut String, text: Text<'_>, width: usize) {
    let quote = if text.about.raw { '`' } else { '"' };
    if is_shown_whole(text, width) {
        return match str::from_utf8(text.head) {
            Ok(number) if text.about.raw && is_number(number) => out.push_str(number),
            _ => quoted(out, text.head, quote),
        };
    }
    let end = if text.about.cut { text.tail } else { text.head };
    let end = suffix(end, if width >= BOTH_ENDS { width / 3 } else { 0 });
    let start = prefix(text.head, if end.is_empty() { width } else { width - width / 3 });
    quoted(out, start, quote);
    out.push('…');
    if !end.is_empty() {
        quoted(out, end, quote);
    }
}

/// Writes a key in quotes. Long keys are mostly paths, which differ at their ends.
pub(super) fn key(out: &mut String, key: Text<'_>) {
    text(out, key, BOTH_ENDS);
}

/// Writes a key, without quotes if it is an identifier.
pub(super) fn name(out: &mut String, name: Text<'_>) {
    match str::from_utf8(name.head) {
        Ok(word) if is_shown_whole(name, BOTH_ENDS) && is_identifier(word) && !name.about.raw => {
            out.push_str(word)
        }
        _ => key(out, name),
    }
}

/// Writes the name of a type in another language, such as `numpy.ndarray[float64]`.
pub(super) fn label(out: &mut String, label: Text<'_>) {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.[]".contains(byte);
    match str::from_utf8(label.head) {
        Ok(word)
            if !label.about.cut
                && word.starts_with(char::is_alphabetic)
                && label.head.iter().all(is_plain) =>
        {
            out.push_str(word)
        }
        _ => name(out, label),
    }
}

/// Adds a key to a JSON Pointer. One that was not kept whole is `*`.
pub(super) fn step(pointer: &mut String, key: Text<'_>) {
    let key = str::from_utf8(key.head).ok().filter(|_| !key.about.cut).unwrap_or("*");
    put!(pointer, "/{}", key.replace('~', "~0").replace('/', "~1"));
}

/// Writes a JSON Pointer, in quotes if it holds anything that could pass for notation.
pub(super) fn pointer(out: &mut String, pointer: &str) {
    const WIDTH: usize = 1_000;
    let is_plain = |char: char| char.is_alphanumeric() || "/~_-.$@#*".contains(char);
    if (1..=WIDTH).contains(&pointer.len()) && pointer.chars().all(is_plain) {
        out.push_str(pointer);
    } else {
        text(out, Text::new(pointer), WIDTH);
    }
}

/// What `write` writes.
pub(super) fn written(write: impl FnOnce(&mut String)) -> String {
    let mut out = String::new();
    write(&mut out);
    out
}

fn is_shown_whole(text: Text<'_>, width: usize) -> bool {
    !text.about.cut && text.about.chars <= width.saturating_add(CUT_COST) as u64
}

fn is_identifier(word: &str) -> bool {
    word.starts_with(|char: char| char.is_ascii_alphabetic() || "_$@".contains(char))
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$@-".contains(&byte))
}

fn is_number(word: &str) -> bool {
    word.parse::<f64>().is_ok()
}

/// At most `chars` from the start, and never all: the last grapheme of a cut head may be torn.
fn prefix(bytes: &[u8], chars: usize) -> &[u8] {
    let text =
        same_length_str(&bytes[..bytes.len().min(chars.saturating_add(64).saturating_mul(4))]);
    let chars = chars.min(Unit::Chars.len(&text).saturating_sub(1));
    &bytes[..Unit::Chars.prefix(&text, chars).len()]
}

/// At most `chars` from the end, less enough to see where its first grapheme starts.
fn suffix(bytes: &[u8], chars: usize) -> &[u8] {
    const CONTEXT: usize = 16;
    if chars == 0 {
        return &[];
    }
    let text = same_length_str(bytes);
    // The two halves of a flag look alike, so a run of flags that may be torn is paired from its end.
    let halves = text.chars().take_while(|char| matches!(char, '\u{1f1e6}'..='\u{1f1ff}')).count();
    let text = &text[halves % 2 * 4..];
    let context = if text.starts_with(|char: char| char.is_ascii_graphic() || char == ' ') {
        0
    } else {
        CONTEXT
    };
    let chars = chars.min(Unit::Chars.len(text).saturating_sub(context));
    &bytes[bytes.len() - Unit::Chars.suffix(text, chars).len()..]
}

/// `bytes` with U+FFFD, which is as long, for each lone surrogate.
fn same_length_str(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => codes(bytes)
            .map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect(),
    }
}

/// The code points of `bytes`, surrogates included, less a torn one at the end.
fn codes(mut bytes: &[u8]) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let ones = bytes.first()?.leading_ones();
        let (code, rest) = bytes.split_at_checked(ones.max(1) as usize)?;
        bytes = rest;
        let lead = u32::from(code[0]) & 0x7F >> ones;
        Some(code[1..].iter().fold(lead, |code, &byte| code << 6 | u32::from(byte & 0x3F)))
    })
}

fn quoted(out: &mut String, bytes: &[u8], quote: char) {
    out.push(quote);
    for code in codes(bytes) {
        match char::from_u32(code) {
            Some('\n') => out.push_str("\\n"),
            Some('\r') => out.push_str("\\r"),
            Some('\t') => out.push_str("\\t"),
            Some('\u{8}') => out.push_str("\\b"),
            Some('\u{c}') => out.push_str("\\f"),
            // A repr has escapes of its own, which doubled backslashes would misspell.
            Some('`') if quote == '`' => out.push_str("\\u0060"),
            Some(char @ ('"' | '\\')) if quote == '"' => out.extend(['\\', char]),
            Some(char) if !breaks_layout(char) => out.push(char),
            _ => put!(out, "\\u{code:04x}"),
        }
    }
    out.push(quote);
}

/// Controls, line separators, and the marks that reorder what follows them.
fn breaks_layout(char: char) -> bool {
    char.is_control() || matches!(char, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
