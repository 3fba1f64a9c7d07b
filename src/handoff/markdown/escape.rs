//! Keeps text from acting as structure.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::lines::{self, Line, Role};
use crate::fence::defuse;

/// The tag that an opening message puts a handoff in.
pub(crate) const WRAPPER: &str = "handoff";
/// The tags that harnesses put a summary in.
pub(super) const WRAPPERS: [&str; 2] = [WRAPPER, "summary"];

const SPACE: &str = "&#32;";
const LINE_FEED: &str = "&#10;";

/// Protects headings, rules, wrapper tags, and the blanks at line ends that editors strip.
pub(super) fn escape(text: &str) -> String {
    let text = defuse(text, &WRAPPERS);
    let (text, end) = text.strip_suffix('\n').map_or((&*text, ""), |text| (text, LINE_FEED));
    let escaped = map_lines(text, |line| {
        let (indent, rest) = split_indent(line);
        let guard = if is_structure(rest.trim_start_matches('\\')) { "\\" } else { "" };
        let line = format!("{indent}{guard}{rest}");
        line.strip_suffix(' ').map(|start| format!("{start}{SPACE}")).unwrap_or(line)
    });
    escaped + end
}

pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains(['\\', '&']) {
        return text.into();
    }
    let (text, end) = text.strip_suffix(LINE_FEED).map_or((text, ""), |text| (text, "\n"));
    let plain = map_lines(text, |line| {
        let line =
            line.strip_suffix(SPACE).map_or_else(|| line.into(), |start| format!("{start} "));
        let (indent, rest) = split_indent(&line);
        let guarded = rest.strip_prefix('\\').filter(|r| is_structure(r.trim_start_matches('\\')));
        format!("{indent}{}", guarded.unwrap_or(rest))
    });
    (restore_wrappers(&plain) + end).into()
}

fn restore_wrappers(text: &str) -> String {
    let mut parts = text.split("&lt;");
    let mut restored = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let tag = format!("<{part}");
        restored += if defuse(&tag, &WRAPPERS).starts_with('<') { "&lt;" } else { "<" };
        restored += part;
    }
    restored
}

/// Changes each line that is not code.
fn map_lines(text: &str, change: impl Fn(&str) -> String) -> String {
    let map =
        |line: Line<'_>| if line.role == Role::Text { change(line.raw) } else { line.raw.into() };
    lines::marked(text).into_iter().map(map).collect::<Vec<_>>().join("\n")
}

fn split_indent(line: &str) -> (&str, &str) {
    line.split_at(line.len() - line.trim_start().len())
}

fn is_structure(body: &str) -> bool {
    let body = body.trim_end();
    let is_underline = ['-', '='].into_iter().any(|mark| body.chars().all(|c| c == mark));
    lines::hashes(body).is_some_and(|(_, text)| !text.starts_with(|c: char| !c.is_whitespace()))
        || lines::is_rule(body)
        || (is_underline && !body.is_empty())
}

/// Whether some reader would take `c` for a line break, or not show it.
pub(super) fn needs_quotes(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t'))
        || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}')
}

/// `text` as a JSON string that is one line and holds no tag.
pub(super) fn quote(text: &str) -> String {
    let mut quoted = String::new();
    for c in serde_json::Value::from(text).to_string().chars() {
        if c == '<' || needs_quotes(c) {
            quoted += &format!("\\u{:04x}", u32::from(c));
        } else {
            quoted.push(c);
        }
    }
    // The reader unescapes before it unquotes.
    quoted.replace("&lt;", "\\u0026lt;")
}

/// The JSON string that `text` starts with, and what follows it.
pub(super) fn unquote(text: &str) -> Option<(String, &str)> {
    let mut strings = serde_json::Deserializer::from_str(text).into_iter();
    let string = strings.next()?.ok()?;
    Some((string, &text[strings.byte_offset()..]))
}
