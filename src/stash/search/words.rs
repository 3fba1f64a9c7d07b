//! Where words begin and end, in prose, in identifiers and in scripts with no spaces.

use alloc::vec::Vec;

use crate::cap::before_escapes;
use crate::stash::excerpt::char_start;

/// English endings, longest first, with the shortest stem that each may leave.
pub(super) const ENDINGS: [(&str, usize); 9] = [
    ("ings", 4),
    ("ies", 4),
    ("ied", 4),
    ("ing", 4),
    ("es", 4),
    ("ed", 4),
    ("s", 3),
    ("e", 4),
    ("y", 4),
];

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Upper,
    /// Or a letter with no case.
    Lower,
    Digit,
    Unspaced,
    Other,
}

/// The terms of a query: each identifier, its words, and each pair of unspaced characters.
pub(super) fn split(query: &str) -> impl Iterator<Item = &str> {
    let is_outside = |c| c != '_' && matches!(class(c), Class::Other | Class::Unspaced);
    let identifiers = query.split(is_outside).map(|identifier| identifier.trim_matches('_'));
    let spaced = identifiers.flat_map(|identifier| words(identifier).chain([identifier]));
    let unspaced = query.split(|c| class(c) != Class::Unspaced).flat_map(pairs);
    spaced.chain(unspaced).filter(|term| term.contains(|c| class(c) != Class::Other))
}

/// Whether a word of `text` may begin or end at `at`.
pub(super) fn is_boundary(text: &[u8], at: usize) -> bool {
    let (Some(before), Some(here)) = (at.checked_sub(1), char_at(text, at)) else { return true };
    match (class_at(text, char_start(text, before)), class(here)) {
        // The last capital of `HTTPServer` starts a word, but that of `URLs` does not.
        (Class::Upper, Class::Upper) => {
            let next = at + here.len_utf8();
            class_at(text, next) == Class::Lower
                && (text[next] != b's' || class_at(text, next + 1) == Class::Lower)
        }
        (Class::Upper, Class::Lower) | (Class::Digit, Class::Digit) => false,
        (Class::Lower, Class::Lower) => follows_escape(&text[..at]),
        _ => true,
    }
}

/// The length of `word`, in lower case, without its English ending.
pub(super) fn stem_len(word: &[u8]) -> usize {
    let is_singular = word.ends_with(b"ss") || word.ends_with(b"us");
    let without = |&(ending, least): &(&str, usize)| {
        word.strip_suffix(ending.as_bytes()).map(<[u8]>::len).filter(|&len| len >= least)
    };
    ENDINGS.iter().find_map(without).filter(|_| !is_singular).unwrap_or(word.len())
}

fn words(identifier: &str) -> impl Iterator<Item = &str> {
    let ends = identifier.char_indices().map(|(at, c)| at + c.len_utf8());
    let mut start = 0;
    ends.filter(|&end| is_boundary(identifier.as_bytes(), end))
        .map(move |end| &identifier[core::mem::replace(&mut start, end)..end])
}

fn pairs(run: &str) -> impl Iterator<Item = &str> {
    let edges: Vec<_> = run.char_indices().map(|(at, _)| at).chain([run.len()]).collect();
    let step = if edges.len() > 2 { 2 } else { 1 };
    (step..edges.len()).map(move |end| &run[edges[end - step]..edges[end]])
}

/// A colour, or the `\n` in a JSON string, ends in a letter that is no part of the next word.
fn follows_escape(before: &[u8]) -> bool {
    matches!(before, [.., b'\\', b'n' | b't']) || before_escapes(before).len() < before.len()
}

fn class_at(text: &[u8], at: usize) -> Class {
    char_at(text, at).map_or(Class::Other, class)
}

fn char_at(text: &[u8], at: usize) -> Option<char> {
    match *text.get(at)? {
        byte if byte.is_ascii() => Some(byte.into()),
        _ => text[at..text.len().min(at + 4)].utf8_chunks().next()?.valid().chars().next(),
    }
}

fn class(c: char) -> Class {
    match c {
        'a'..='z' => Class::Lower,
        'A'..='Z' => Class::Upper,
        '0'..='9' => Class::Digit,
        '\0'..='\x7f' | '・' => Class::Other,
        // Thai, Lao, Myanmar, Khmer, kana, Han, and Hangul, whose particles join their words.
        '\u{E00}'..='\u{EFF}'
        | '\u{1000}'..='\u{109F}'
        | '\u{1780}'..='\u{17FF}'
        | '\u{3040}'..='\u{30FF}'
        | '\u{3400}'..='\u{9FFF}'
        | '\u{AC00}'..='\u{D7AF}'
        | '\u{F900}'..='\u{FAFF}'
        | '\u{FF66}'..='\u{FF9F}'
        | '\u{20000}'..='\u{3FFFF}' => Class::Unspaced,
        _ if c.is_uppercase() => Class::Upper,
        _ if c.is_alphanumeric() => Class::Lower,
        _ => Class::Other,
    }
}
