//! The words that announce a failure, and the rules that tell them from decoys.
//!
//! Everything here reads raw bytes, so each look to the side steps over colour codes.

use super::clean::{ESC, after_escapes, before_escapes};

/// How many bytes of a cue the scanner looks for.
pub(super) const PRINT: usize = 4;

pub(super) struct Cue {
    /// In lower case.
    pub(super) word: &'static str,
    /// Where in the word its rarest `PRINT` bytes start.
    pub(super) print: usize,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    /// Names a failure, loudly when it is set as a label (`error:`, `FAIL`). Takes these endings.
    Alarm(&'static [&'static str]),
    /// A whole word or phrase of this weight.
    Phrase(u8),
    /// A test runner's or a linter's mark at the start of a line.
    Mark,
    /// A report of how a command ended.
    Exit,
    /// The end of the colour code for red.
    Red,
}

use Kind::{Alarm, Exit, Mark, Phrase, Red};

const fn cue(word: &'static str, print: usize, kind: Kind) -> Cue {
    Cue { word, print, kind }
}

pub(super) const LABEL: u8 = 100;
const PROSE: u8 = 50;
pub(super) const SYMPTOM: u8 = 25;

pub(super) static CUES: [Cue; 45] = [
    cue("error", 1, Alarm(&["", "s", "ed"])),
    cue("fail", 0, Alarm(&["", "ed", "ure", "ures", "ing"])),
    cue("fatal", 0, Alarm(&[""])),
    cue("panic", 0, Alarm(&["", "ked"])),
    cue("exception", 1, Alarm(&[""])),
    cue("traceback", 3, Alarm(&[""])),
    cue("assertion", 1, Alarm(&[""])),
    cue("abort", 1, Alarm(&["ed", "ing"])),
    cue("critical", 0, Alarm(&[""])),
    cue("conflict", 2, Alarm(&["", "s"])),
    cue("err!", 0, Phrase(PROSE)),
    cue("not ok", 2, Mark),
    cue("✕ ", 0, Mark),
    cue("✖ ", 0, Mark),
    cue("✗ ", 0, Mark),
    cue("✘ ", 0, Mark),
    cue("❌ ", 0, Mark),
    cue("● ", 0, Mark),
    cue("exit", 0, Exit),
    cue("[31m", 0, Red),
    cue(";31m", 0, Red),
    cue("[31;", 0, Red),
    cue("segmentation fault", 0, Phrase(LABEL)),
    cue("segfault", 0, Phrase(LABEL)),
    cue("sigsegv", 3, Phrase(LABEL)),
    cue("core dumped", 6, Phrase(LABEL)),
    cue("undefined reference", 1, Phrase(LABEL)),
    cue("undefined", 1, Phrase(SYMPTOM)),
    cue("out of memory", 4, Phrase(LABEL)),
    cue("command not found", 12, Phrase(LABEL)),
    cue("not found", 4, Phrase(SYMPTOM)),
    cue("no such", 3, Phrase(PROSE)),
    cue("denied", 1, Phrase(PROSE)),
    cue("refused", 1, Phrase(PROSE)),
    cue("killed", 0, Phrase(PROSE)),
    cue("timed out", 4, Phrase(PROSE)),
    cue("cannot", 2, Phrase(SYMPTOM)),
    cue("can't", 1, Phrase(SYMPTOM)),
    cue("could not", 3, Phrase(SYMPTOM)),
    cue("unable to", 0, Phrase(SYMPTOM)),
    cue("expected", 1, Phrase(PROSE)),
    cue("unexpected", 3, Phrase(SYMPTOM)),
    cue("invalid", 1, Phrase(SYMPTOM)),
    cue("mismatch", 1, Phrase(SYMPTOM)),
    cue("data race", 4, Phrase(LABEL)),
];

/// What one cue says about its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Signal {
    pub(super) weight: u8,
    /// Whether it sums up a failure whose cause came before it.
    pub(super) verdict: bool,
}

impl Signal {
    pub(super) const fn cause(weight: u8) -> Self {
        Self { weight, verdict: false }
    }

    const fn verdict(weight: u8) -> Self {
        Self { weight, verdict: true }
    }
}

impl Cue {
    pub(super) const fn print_byte(&self, place: usize) -> u8 {
        self.word.as_bytes()[self.print + place]
    }

    /// Judges the place in `bytes` where this cue's fingerprint may be.
    pub(super) fn judge(&self, bytes: &[u8], print_at: usize) -> Option<Signal> {
        let (raw_before, rest) = bytes.split_at(print_at.checked_sub(self.print)?);
        let raw_after = strip_word(rest, self.word)?;
        let (before, after) = (before_escapes(raw_before), after_escapes(raw_after));
        match self.kind {
            Alarm(endings) => {
                let letters =
                    raw_after.iter().take(8).take_while(|b| b.is_ascii_alphanumeric()).count();
                endings
                    .iter()
                    .find(|ending| ending.as_bytes().eq_ignore_ascii_case(&raw_after[..letters]))?;
                let (word, after) = rest.split_at(self.word.len() + letters);
                alarm(before, word, after_escapes(after))
            }
            Phrase(weight) => {
                (!joins_left(before) && !joins_right(after)).then_some(Signal::cause(weight))
            }
            Mark => is_line_start(before).then_some(Signal::cause(LABEL)),
            Exit => (!joins_left(before) && is_bad_exit(after)).then_some(Signal::verdict(LABEL)),
            Red => is_colour_code(raw_before, rest[0]).then_some(Signal::cause(SYMPTOM)),
        }
    }
}

fn alarm(before: &[u8], word: &[u8], after: &[u8]) -> Option<Signal> {
    if joins_right(after) || is_nothing(after) {
        return None;
    }
    let shouted = word[1].is_ascii_uppercase();
    let labels =
        matches!(after, [b':', b':', ..]) != matches!(after, [b':' | b'!' | b'[' | b']', ..]);
    if joins_left(before) {
        // The name of an exception type, such as `KeyError`.
        let is_type = word[0].is_ascii_uppercase() && !shouted && matches!(word.len(), 5 | 9);
        let thrown = matches!(after, [] | [b'\r' | b'\n', ..]) || after.starts_with(b" at ");
        let weight = if labels {
            LABEL
        } else if thrown {
            PROSE
        } else {
            return None;
        };
        return (is_type && before.last()?.is_ascii_alphanumeric())
            .then_some(Signal::cause(weight));
    }
    let previous = last_word(before);
    if ["0", "no", "zero", "without", "expected", "on", "if"]
        .iter()
        .any(|none| previous.eq_ignore_ascii_case(none.as_bytes()))
    {
        return None;
    }
    let counted = matches!(word.last(), Some(b's' | b'd' | b'g' | b'r' | b'e'))
        && is_number(previous)
        && !labels
        || word.ends_with(b"s")
            && matches!(after, [b':' | b'=', rest @ ..] if first(rest).is_some_and(|b| b.is_ascii_digit()));
    if counted
        || ["build", "tests"].iter().any(|whole| previous.eq_ignore_ascii_case(whole.as_bytes()))
    {
        return Some(Signal::verdict(LABEL));
    }
    let is_field = matches!((before, after), ([.., b'"'], [b'"', ..]) | ([.., b'='], _));
    let starts_line = is_line_start(before) && (word[0].is_ascii_uppercase() || word.len() == 5);
    let loud = shouted
        || labels
        || is_field
        || starts_line
        || is_coded(after)
        || after.starts_with(b" at ") && word.len() == 8;
    Some(Signal::cause(if loud { LABEL } else { PROSE }))
}

/// Whether a word continues a name, a path or a flag: `test_error`, `-Werror`, `src/error`.
fn joins_left(before: &[u8]) -> bool {
    match before {
        [.., b'.', b'.'] | [.., b'\\', b'n'] => false,
        [.., last] => {
            last.is_ascii_alphanumeric()
                || matches!(last, b'_' | b'-' | b'/' | b'\\' | b'.' | b'$' | b'@')
        }
        [] => false,
    }
}

/// Whether a name, a path or a call goes on after a word: `error_page`, `errors.rs`, `fail()`.
fn joins_right(after: &[u8]) -> bool {
    match after {
        [b'.' | b'-', next, ..] => next.is_ascii_alphanumeric(),
        [b'/', next, ..] => !next.is_ascii_uppercase(),
        [b':', b':', ..] => true,
        [next, ..] => next.is_ascii_alphanumeric() || matches!(next, b'_' | b'(' | b'\\' | b'@'),
        [] => false,
    }
}

/// Whether a word is given an empty value: `Failures: 0`, `"error":null`, `failed=false`.
fn is_nothing(after: &[u8]) -> bool {
    let ([b':' | b'=', value @ ..]
    | [b'"' | b'\'', b':', value @ ..]
    | [b' ', b':' | b'=', value @ ..]) = after
    else {
        return false;
    };
    let value = skip_blanks(value);
    ["0", "null", "none", "nil", "<nil>", "false", "\"\"", "[]", "{}"].iter().any(|nothing| {
        strip_word(value, nothing)
            .is_some_and(|rest| !joins_right(rest) && !is_sentence(nothing, rest))
    })
}

/// Whether a word for nothing opens a message instead: `error: null pointer`.
fn is_sentence(nothing: &str, rest: &[u8]) -> bool {
    let next_word = rest.iter().skip(1).take(24).take_while(|b| b.is_ascii_lowercase()).count();
    nothing != "0"
        && rest.starts_with(b" ")
        && next_word > 0
        && rest.get(next_word + 1) != Some(&b'=')
}

/// Whether a compiler's code or a linter's column follows: `error TS2345`, `error  Missing`.
fn is_coded(after: &[u8]) -> bool {
    let [b' ', rest @ ..] = after else { return false };
    let rest = after_escapes(rest);
    let capitals = rest.iter().take(6).take_while(|b| b.is_ascii_uppercase()).count();
    rest.starts_with(b" ") || capitals > 0 && rest.get(capitals).is_some_and(u8::is_ascii_digit)
}

/// Whether "exit" goes on to a status other than zero: `exited with 1`, `exit code: 2`.
fn is_bad_exit(after: &[u8]) -> bool {
    let mut rest = strip_word(after, "ed").or_else(|| strip_word(after, "ing")).unwrap_or(after);
    let bare = rest.len();
    for filler in [" with", " non-zero", " error", " exit", " code", " status", " value", ":", " "]
    {
        rest = strip_word(rest, filler).unwrap_or(rest);
    }
    bare - rest.len() > 1 && matches!(after_escapes(rest), [b'1'..=b'9' | b'-', ..])
}

fn is_colour_code(before: &[u8], first: u8) -> bool {
    matches!(
        (before, first),
        ([.., ESC], b'[') | ([.., ESC, b'[', _] | [.., ESC, b'[', _, _], b';')
    )
}

/// Whether a line reports a test that passed, was skipped or is about to run, whatever its name.
pub(super) fn is_pass(line: &[u8]) -> bool {
    const STARTS: [&str; 15] = [
        "ok ",
        "✓",
        "✔",
        "√",
        "pass ",
        "pass:",
        "--- pass",
        "--- skip",
        "=== ",
        "# subtest",
        "[ run ",
        "[       ok",
        "[pass",
        "skip",
        "xfail",
    ];
    const ENDS: [&str; 8] =
        [" ok", ".ok", " passed", " pass", " skipped", " ignored", " xfail", "expected failure"];
    let start = skip_blanks(line);
    let mut end = trim_end(line);
    // What pytest and others put after the outcome: `PASSED [ 12%]`, `ok (3 ms)`.
    if let Some(open) = end.iter().rev().take(16).position(|b| matches!(b, b'[' | b'(')) {
        end = trim_end(&end[..end.len() - open - 1]);
    }
    let ends_with = |outcome: &str| {
        let (lead, word) = outcome.as_bytes().split_at(1);
        let Some(at) = end.len().checked_sub(word.len()) else { return false };
        let before = before_escapes(&end[..at]);
        end[at..].eq_ignore_ascii_case(word)
            && before.ends_with(lead)
            && !is_number(last_word(before))
    };
    STARTS.iter().any(|word| strip_word(start, word).is_some_and(|rest| !rest.starts_with(b"FAIL")))
        || ENDS.into_iter().any(ends_with)
}

/// Whether the start of a line, up to a cue, says that it is a warning or less.
pub(super) fn is_mild(before: &[u8]) -> bool {
    let says = |at: usize| {
        ["warn", "debug", "note:"].iter().any(|word| strip_word(&before[at..], word).is_some())
    };
    (0..before.len()).filter(|&at| matches!(before[at] | 0x20, b'w' | b'd' | b'n')).any(says)
}

/// Whether a line starts with a place in a file, as linters and compilers report: `a/b.go:12:`.
pub(super) fn is_diagnostic(line: &[u8]) -> bool {
    let line = skip_blanks(line);
    let Some(end) = line.iter().take(200).position(|b| matches!(b, b' ' | b':' | b'(')) else {
        return false;
    };
    let (path, place) = (before_escapes(&line[..end]), after_escapes(&line[end + 1..]));
    let digits = place.iter().take_while(|b| b.is_ascii_digit()).count();
    let extension = path.iter().rev().take_while(|b| b.is_ascii_alphabetic()).count();
    line[end] != b' '
        && digits > 0
        && extension > 0
        && path[..path.len() - extension].ends_with(b".")
        && matches!(after_escapes(&place[digits..]), [b':' | b',' | b')', ..])
}

fn strip_word<'a>(bytes: &'a [u8], word: &str) -> Option<&'a [u8]> {
    let (start, rest) = bytes.split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word.as_bytes()).then_some(rest)
}

/// The word that one space separates from the end of `before`.
fn last_word(before: &[u8]) -> &[u8] {
    let Some(before) = before.strip_suffix(b" ").map(before_escapes) else { return b"" };
    let letters = (1..=before.len().min(10)).take_while(|&len| {
        let rest = &before[..=before.len() - len];
        (rest[rest.len() - 1].is_ascii_alphanumeric()
            || matches!(rest, [.., b'0'..=b'9', b':' | b'.']))
            && before_escapes(rest).len() == rest.len()
    });
    &before[before.len() - letters.count()..]
}

fn is_number(word: &[u8]) -> bool {
    !word.is_empty() && word.iter().all(u8::is_ascii_digit)
}

fn is_line_start(before: &[u8]) -> bool {
    let near = &before[before.len().saturating_sub(64)..];
    let trimmed = trim_end_by(near, |b| matches!(b, b' ' | b'\t'));
    matches!(trimmed, [.., b'\n' | b'\r']) || trimmed.is_empty() && near.len() == before.len()
}

fn first(bytes: &[u8]) -> Option<u8> {
    skip_blanks(bytes).first().copied()
}

pub(super) fn skip_blanks(mut bytes: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] = after_escapes(bytes) {
        bytes = rest;
    }
    after_escapes(bytes)
}

fn trim_end(bytes: &[u8]) -> &[u8] {
    trim_end_by(bytes, |b| b.is_ascii_whitespace())
}

fn trim_end_by(mut bytes: &[u8], blank: impl Fn(u8) -> bool) -> &[u8] {
    loop {
        match before_escapes(bytes) {
            [rest @ .., last] if blank(*last) => bytes = rest,
            trimmed => return trimmed,
        }
    }
}
