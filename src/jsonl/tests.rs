use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::de::IgnoredAny;

use super::*;

#[derive(Default)]
struct Found(Vec<String>);

impl Sink for Found {
    fn record(&mut self, record: Record<'_>) {
        let mark = if record.is_salvaged { "salvaged " } else { "" };
        self.0.push(format!("{} {mark}{}", record.line, record.value.raw()));
    }

    fn flaw(&mut self, line: u64, flaw: Flaw, _: &[u8]) {
        self.0.push(format!("{line} {flaw:?}"));
    }
}

#[track_caller]
fn finds(file: &[u8], expected: &[&str]) {
    for size in [1, 2, 7, file.len()] {
        let (mut lines, mut found) = (Lines::default(), Found::default());
        file.chunks(size).for_each(|chunk| lines.push(chunk, &mut found));
        assert_eq!(lines.finish(&mut found), !file.ends_with(b"\n"));
        assert_eq!(found.0, expected);
    }
}

#[test]
fn line_ends_blank_lines_and_marks_make_no_difference() {
    finds(b"\xEF\xBB\xBF{}\r\n\r\n \t\n{\"a\":1}", &["1 {}", "4 {\"a\":1}"]);
    finds(b"{}\r{}{}\n", &["1 {}", "1 {}", "1 {}"]);
}

#[test]
fn whole_records_are_read_from_a_damaged_line() {
    finds(b"{\"a\":\"x\n{}\n", &["1 CutShort", "2 {}"]);
    finds(br#"{"a":"x{"b":"}\"{\\"}"#, &["1 NotJson", r#"1 salvaged {"b":"}\"{\\"}"#]);
    finds(b"{}\0\0{\"a\":{}}\0\n", &["1 {}", "1 Nuls", "1 salvaged {\"a\":{}}"]);
    finds(b"{\"a\":\"\xE9\"}\n", &["1 {\"a\":\"\u{FFFD}\"}", "1 NotUtf8"]);
    finds(b"\xFF\xFE{\0}\0", &["1 Utf16"]);
    finds(b"[1]\n", &["1 NotJson"]);
}

#[test]
fn a_lone_surrogate_is_a_replacement_character() {
    let text = parse(r#""\ud83d \ude00\ud83d\ud83d\ude00\ud83d\n""#, |value| value.text());
    assert_eq!(text.flatten().unwrap(), "\u{FFFD} \u{FFFD}\u{FFFD}😀\u{FFFD}\n");
}

#[test]
fn depth_needs_no_recursion() {
    let deep = "[".repeat(1_000_000) + &"]".repeat(1_000_000);
    assert_eq!(parse(&deep, |value| value.descendants().count()), Some(1_000_000));
}

fn rebuilt(value: Value<'_>) -> serde_json::Value {
    match value.str() {
        Some(text) => text.into(),
        None if value.is_array() => value.items().map(rebuilt).collect(),
        None if value.is_object() => {
            value.members().map(|(key, value)| (key.str().unwrap(), rebuilt(value))).collect()
        }
        None => value.raw().parse().unwrap(),
    }
}

const PIECES: [&str; 24] = [
    "{",
    "}",
    "[",
    "]",
    "[",
    "]",
    ",",
    ",",
    ":",
    "\"",
    " ",
    "\"k\":",
    "{\"\\u006b\":",
    "\"é\\n\"",
    "\\",
    "0",
    "12",
    "-",
    ".5",
    "e",
    "true",
    "null",
    "nul",
    "\t",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 50_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn it_agrees_with_serde_json(pieces in prop::collection::vec(0..PIECES.len(), 0..8)) {
        let text: String = pieces.iter().map(|&piece| PIECES[piece]).collect();
        assert_eq!(parse(&text, |_| ()).is_some(), serde_json::from_str::<IgnoredAny>(&text).is_ok());
        if let Ok(expected) = serde_json::from_str::<serde_json::Value>(&text) {
            assert_eq!(parse(&text, rebuilt), Some(expected));
        }
    }

    #[test]
    fn long_strings_agree_with_serde_json(pieces in prop::collection::vec(0..400usize, 0..200)) {
        let usual = ["a", "word ", "\\n", "\\\\", "\\\"", "é", "\\t", "n"];
        let rare = ["\\u00e9", "\\ud83d\\ude00", "\\x", "\"", "\t"];
        let piece = |&at: &usize| *rare.get(at).unwrap_or(&usual[at % usual.len()]);
        let text = format!("\"{}\"", pieces.iter().map(piece).collect::<String>());
        let ours = parse(&text, |value| value.text().unwrap().to_string());
        assert_eq!(ours, serde_json::from_str(&text).ok());
    }

    #[test]
    fn a_quoted_string_reads_back(chars: Vec<char>) {
        let (text, mut json) = (String::from_iter(chars), String::new());
        quote(&text, &mut json);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
        assert_eq!(parse(&json, |value| value.text().unwrap().to_string()), Some(text));
    }
}
