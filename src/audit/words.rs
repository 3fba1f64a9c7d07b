//! Reduces prose to what two wordings of one point share.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::budget::Unit;
use crate::handoff::CUT_MARK;

/// Words that tell nothing of what a point is about. Verbs that any task may start with are among
/// them.
const EMPTY_WORDS: &str = "a an the and or but of to in on at by for from with as into via per it its \
    is are be was were been being this that these those then than so if when also any all each do does \
    did i we you my our your me us he she they them their please user users wants want prefers prefer \
    should must shall will would can could may has have had needs need needed still now just s t ever \
    always make makes made add adds added adding create creates created creating implement implemented \
    implementing write wrote written writing use uses used using next";
const NEGATIONS: &str = "no not never nothing none nor without avoid cannot don dont doesn didn won \
    mustn shouldn isn aren stop forbidden";

/// Whether `word` is in a list of words between spaces.
pub(super) fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// In lower case, without punctuation. In a script with no spaces, each character is a word.
pub(super) fn words(text: &str) -> Vec<String> {
    let (mut words, mut is_open, mut before) = (Vec::<String>::new(), false, '\n');
    for c in text.strip_suffix(CUT_MARK).unwrap_or(text).chars() {
        // `C++` and `C#` are not `C`.
        let is_letter = c.is_alphanumeric() || (is_open && matches!(c, '+' | '#'));
        let compares = matches!(c, '<' | '>' | '≤' | '≥') && before == ' ';
        match words.last_mut() {
            _ if !is_letter && !compares => {}
            Some(word) if is_open && !is_unspaced(c) => word.extend(c.to_lowercase()),
            _ => words.push(c.to_lowercase().collect()),
        }
        (is_open, before) = (is_letter && !is_unspaced(c), c);
    }
    words
}

/// Whether `c` is of a script that puts no spaces between words, such as Chinese.
pub(super) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0e00}'..='\u{0eff}' | '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7ff}')
}

/// The stems of the words that carry meaning, sorted, each once.
pub(super) fn stems(words: &[String]) -> Vec<String> {
    let telling = words.iter().filter(|it| !is_among(EMPTY_WORDS, it) && !is_negation(it));
    let mut stems: Vec<_> = telling.map(|word| stem(word).into()).collect();
    stems.sort();
    stems.dedup();
    stems
}

pub(super) fn is_negation(word: &str) -> bool {
    is_among(NEGATIONS, word)
}

/// `parse`, `parses`, `parsed` and `parsing` have one stem.
fn stem(word: &str) -> &str {
    const SHORTEST: usize = 3;
    let without = |ending| word.strip_suffix(ending).filter(|rest: &&str| rest.len() >= SHORTEST);
    let endings = [
        "ations", "ation", "ating", "ated", "ates", "ate", "ing", "ies", "ied", "ed", "es", "s",
        "e", "y",
    ];
    let stem = endings.into_iter().find_map(without).unwrap_or(word);
    match stem.as_bytes() {
        [_, _, .., a, b] if a == b && a.is_ascii_alphabetic() => &stem[..stem.len() - 1],
        _ => stem,
    }
}

/// Cuts after each full stop, question mark and exclamation mark that ends a word.
pub(super) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    core::iter::from_fn(move || {
        let mut marks = rest.match_indices(['.', '!', '?', '。']);
        let ends = |&(at, mark): &(usize, &str)| {
            mark == "。" || rest[at + 1..].starts_with(char::is_whitespace)
        };
        let len = marks.find(ends).map_or(rest.len(), |(at, mark)| at + mark.len());
        let sentence;
        (sentence, rest) = rest.split_at(len);
        (len > 0).then_some(sentence)
    })
}

/// The first line, up to about `bytes`, with a mark if there is more.
pub(super) fn excerpt(text: &str, bytes: usize) -> String {
    let text = text.trim();
    let start = Unit::Bytes.prefix(text.split(['\n', '\r']).next().unwrap_or_default(), bytes);
    if start.len() == text.len() { text.into() } else { format!("{} {CUT_MARK}", start.trim_end()) }
}
