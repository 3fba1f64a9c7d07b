//! The tags before an item's text, such as `[pinned, #42, age 2]`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::handoff::item::TRUSTED_AGE;
use crate::handoff::{Item, Section};

/// The tags that say how an item is spelt.
#[derive(Clone, Copy, Default)]
pub(super) struct Form {
    /// It is a paragraph that had to go in a list.
    pub(super) paragraph: bool,
    /// Its text and detail are JSON strings.
    pub(super) quoted: bool,
}

/// The tags of `item` in their brackets, or nothing.
pub(super) fn write(item: &Item, section: Option<Section>, form: Form) -> String {
    let flag = |is_set: bool, name: &str| is_set.then(|| String::from(name));
    let number = |name: &str, n: u32| (n > 0).then(|| format!("{name} {n}"));
    let tags = [
        flag(item.pinned, "pinned"),
        item.source.map(|entry| format!("#{entry}")),
        number("age", item.age),
        number("checked at", item.confirmed_at),
        flag(item.confirmed, "confirmed"),
        flag(section == Some(Section::Decisions) && item.is_stale(), "re-verify"),
        flag(form.paragraph, "paragraph"),
        flag(form.quoted, "quoted"),
    ];
    let tags: Vec<_> = tags.into_iter().flatten().collect();
    if tags.is_empty() { String::new() } else { format!("[{}]", tags.join(", ")) }
}

/// An item with the tags of `body` and no text yet, and what they stand before.
pub(super) fn read(body: &str) -> (Item, Form, &str) {
    let (mut item, form, text) =
        bracketed(body).unwrap_or((Item::default(), Form::default(), body));
    let unpinned = without_loose_pin(text);
    item.pinned |= unpinned.is_some();
    (item, form, unpinned.unwrap_or(text))
}

/// Brackets that hold anything but tags are text.
fn bracketed(body: &str) -> Option<(Item, Form, &str)> {
    let (tags, text) = body.strip_prefix('[')?.split_once(']')?;
    let text = text.strip_prefix(char::is_whitespace)?.trim_start();
    let (mut item, mut form, mut is_doubted) = (Item::default(), Form::default(), false);
    for tag in tags.split(',').map(|tag| tag.trim().to_ascii_lowercase()) {
        let name = tag.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = &tag[name.len()..];
        match (name.trim_end(), number) {
            ("pinned", "") => item.pinned = true,
            ("confirmed", "") => item.confirmed = true,
            ("re-verify" | "reverify", "") => is_doubted = true,
            ("paragraph", "") => form.paragraph = true,
            ("quoted", "") => form.quoted = true,
            ("#", _) if item.source.is_none() => item.source = Some(number.parse().ok()?),
            ("age", _) if item.age == 0 => item.age = number.parse().ok()?,
            ("checked at", _) if item.confirmed_at == 0 => {
                item.confirmed_at = number.parse().ok()?
            }
            _ => return None,
        }
    }
    if is_doubted && item.age == 0 {
        item.age = TRUSTED_AGE + 1;
    }
    Some((item, form, text))
}

/// People also write the pin in parentheses, or after the text.
fn without_loose_pin(text: &str) -> Option<&str> {
    const LEN: usize = " (pinned)".len();
    let is_pin =
        |part: &str| ["(pinned)", "[pinned]"].iter().any(|p| p.eq_ignore_ascii_case(part.trim()));
    let before =
        text.split_at_checked(LEN).filter(|(start, _)| is_pin(start)).map(|(_, rest)| rest);
    let after =
        || text.split_at_checked(text.len().checked_sub(LEN)?).filter(|(_, end)| is_pin(end));
    before.or_else(|| after().map(|(rest, _)| rest)).map(str::trim)
}

/// Whether the check box that `body` starts with is ticked, and what follows it.
pub(super) fn check_box(body: &str) -> Option<(bool, &str)> {
    let boxes = [("[ ]", false), ("[]", false), ("☐", false), ("[x]", true), ("[X]", true)];
    boxes.into_iter().chain([("[✓]", true), ("☑", true), ("✅", true)]).find_map(
        |(mark, ticked)| {
            Some((ticked, body.strip_prefix(mark)?.strip_prefix(char::is_whitespace)?.trim_start()))
        },
    )
}
