//! Cuts text into the words that could be paths.

use core::iter::from_fn;

use crate::audit::path::{MAX_PATH_BYTES, has_drive};

/// How far a bracket in a name such as `[slug]` may be from its partner.
const MAX_BRACKETED: usize = 64;

/// A word, and all that follows it.
pub(super) struct Token<'t> {
    pub(super) text: &'t str,
    pub(super) after: &'t str,
}

/// A brace list stays in one piece. A line number, a link's syntax and emphasis come off.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    from_fn(move || {
        loop {
            let first = rest.chars().next()?;
            let (word, after) = rest.split_at(token_len(rest));
            rest = if word.is_empty() { after_mark(rest, first) } else { after };
            let text = without_emphasis(word);
            if !text.is_empty() && text.len() <= MAX_PATH_BYTES {
                return Some(Token { text, after });
            }
        }
    })
}

/// Passes one character, or a terminal's colour code.
fn after_mark(text: &str, mark: char) -> &str {
    match text.strip_prefix("\x1b[") {
        Some(code) => {
            let end = code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
            end.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(end)
        }
        None => &text[mark.len_utf8()..],
    }
}

fn token_len(text: &str) -> usize {
    let (mut len, mut is_url) = (if has_drive(text) { 2 } else { 0 }, false);
    while let Some(c) = text[len..].chars().next() {
        is_url |= c == ':' && len > 0 && text[len..].starts_with("://");
        len += match c {
            '{' | '[' | '(' => match group_len(&text[..len], &text[len..]) {
                Some(group) => group,
                None => break,
            },
            ':' | '?' | '=' | '&' | '#' if is_url => 1,
            _ if is_in_name(c) => c.len_utf8(),
            _ => break,
        };
    }
    len
}

fn is_in_name(c: char) -> bool {
    // The marks that combine with letters, as macOS stores accents.
    let is_accent = matches!(c, '\u{300}'..='\u{36f}');
    c.is_alphanumeric()
        || is_accent
        || matches!(c, '/' | '\\' | '.' | '_' | '-' | '~' | '@' | '+' | '$' | '%' | '*' | '…')
}

/// The length of the brackets that `text` starts with, if they are a part of a path, as in
/// `src/{a, b}.rs` or `app/(shop)/[id].tsx`.
fn group_len(before: &str, text: &str) -> Option<usize> {
    let is_list = text.starts_with('{');
    let close = match text.as_bytes()[0] {
        b'{' => '}',
        b'[' => ']',
        _ => ')',
    };
    // Next.js doubles them, as in `[[...slug]]`.
    let inner = text.strip_prefix("[[").unwrap_or(&text[1..]);
    let reach = if is_list { MAX_PATH_BYTES } else { MAX_BRACKETED };
    let is_inside = |c: char| is_in_name(c) || (is_list && ", []()".contains(c));
    let (at, _) = inner.char_indices().take(reach).find(|&(_, c)| !is_inside(c))?;
    let marks = text.len() - inner.len();
    let after = (0..marks).try_fold(&inner[at..], |rest, _| rest.strip_prefix(close))?;
    let goes_on = after.starts_with(['/', '\\'])
        || after.strip_prefix('.').is_some_and(|it| it.starts_with(char::is_alphabetic));
    let is_part = before.ends_with(['/', '\\']) || (goes_on && (is_list || before.is_empty()));
    (is_part || (is_list && inner[..at].contains(','))).then_some(text.len() - after.len())
}

fn without_emphasis(word: &str) -> &str {
    let word = word.trim_end_matches(['.', '…']);
    let bare = word.trim_end_matches('*').trim_end_matches('.');
    // In `*.rs` and `**/a.rs` the stars are a pattern.
    let is_pattern = bare.len() == word.len()
        && !word.trim_start_matches('*').starts_with(char::is_alphanumeric);
    let bare = if is_pattern { bare } else { bare.trim_start_matches('*') };
    let is_underlined = bare.starts_with('_') && bare.ends_with('_') && bare.contains('.');
    let bare = if is_underlined { bare.trim_matches('_') } else { bare };
    bare.strip_prefix('@').filter(|rest| rest.starts_with(['.', '/'])).unwrap_or(bare)
}
