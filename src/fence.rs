//! Puts text between tags that it cannot close.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;

/// `text` on lines of its own between `<tag>` and `</tag>`.
pub(crate) fn fence(tag: &str, text: &str) -> String {
    format!("<{tag}>\n{}\n</{tag}>", defuse(text, &[tag]))
}

/// Writes `&lt;` for each `<` that a reader could take to open or close one of `tags`.
pub(crate) fn defuse<'t>(text: &'t str, tags: &[&str]) -> Cow<'t, str> {
    let (mut safe, mut copied) = (String::new(), 0);
    for at in memchr::memchr_iter(b'<', text.as_bytes()) {
        let name = text[at + 1..].trim_start_matches(|c: char| c == '/' || c.is_whitespace());
        if tags.iter().any(|tag| starts_with_word(name, tag)) {
            safe.push_str(&text[copied..at]);
            safe.push_str("&lt;");
            copied = at + 1;
        }
    }
    if copied == 0 { text.into() } else { (safe + &text[copied..]).into() }
}

fn starts_with_word(text: &str, word: &str) -> bool {
    text.split_at_checked(word.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(word)
            && !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_')
    })
}
