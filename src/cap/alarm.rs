//! Telling an alarm word, such as "error" or "failed", from its decoys.

use super::clean::after_escapes;
use super::cues::{LABEL, PROSE, SYMPTOM, Signal};
use super::line::{
    is_any_of, is_line_start, is_number, joins_left, joins_right, last_word, skip_blanks,
    strip_word,
};

/// Judges `word`, with its ending, by the bytes on each side of it.
pub(super) fn judge(before: &[u8], word: &[u8], after: &[u8]) -> Option<Signal> {
    // A workflow command of GitHub Actions, which looks like a path in Rust.
    if before.strip_suffix(b"::").is_some_and(is_line_start) {
        return Some(Signal::cause(LABEL));
    }
    if joins_left(before) {
        return end_of_name(before, word, after).map(Signal::cause);
    }
    if joins_right(after) || is_nothing(word, after) || is_file_name(before, word, after) {
        return None;
    }
    let previous = last_word(before);
    if is_any_of(previous, &["no", "zero", "without", "expected", "on", "if", "as"]) {
        None
    } else if previous == b"0" {
        zero_is_a_name(before, word, after).then_some(Signal::cause(LABEL))
    } else if is_any_of(previous, &["build", "tests"]) || is_count(previous, word, after) {
        Some(Signal::VERDICT)
    } else if matches!(after, [b']', rest @ ..] if ends_line(skip_blanks(rest)))
        && previous.is_empty()
    {
        // Maven and its kin put the level even on a line with nothing to say.
        Some(Signal::cause(SYMPTOM))
    } else {
        Some(Signal::cause(if is_loud(before, word, after) { LABEL } else { PROSE }))
    }
}

/// The weight of the end of a longer name, if that is a thrown type or a logger's level.
fn end_of_name(before: &[u8], word: &[u8], after: &[u8]) -> Option<u8> {
    let in_name = |b: &u8| b.is_ascii_alphanumeric() || *b == b'.';
    let opens_line = || {
        is_line_start(
            &before
                [..before.len() - before.iter().rev().take(40).take_while(|b| in_name(b)).count()],
        )
    };
    match (before.last()?, word, after) {
        // `production.ERROR: gone away`, `12:00-ERROR-db is down`.
        (b'.', _, [b':', b' ', ..]) | (b'-', _, [b'-', ..]) if word[1].is_ascii_uppercase() => {
            Some(LABEL)
        }
        // `socket.gaierror: not known`.
        (last, b"error", [b':', b' ', ..]) if in_name(last) && opens_line() => Some(LABEL),
        (last, b"Error" | b"Exception", _)
            if (in_name(last) || *last == b':') && !joins_right(after) =>
        {
            let thrown = ends_line(after) || after.starts_with(b" at ") || after.starts_with(b" [");
            if is_label(after) { Some(LABEL) } else { thrown.then_some(PROSE) }
        }
        _ => None,
    }
}

/// `worker 0 failed: disk full`, and not `3 passed 0 failed`.
fn zero_is_a_name(before: &[u8], word: &[u8], after: &[u8]) -> bool {
    let owner = before.strip_suffix(b"0 ").map_or(&[][..], last_word);
    is_any_of(word, &["failed"])
        && (is_label(after)
            || is_any_of(owner, &["task", "job", "worker", "test", "step", "rank", "shard"]))
}

/// A noun by itself, as `ls` and `tree` show a folder.
fn is_file_name(before: &[u8], word: &[u8], after: &[u8]) -> bool {
    ends_line(after)
        && word[0].is_ascii_lowercase()
        && !word.ends_with(b"ed")
        && (is_line_start(before) || before.ends_with("── ".as_bytes()))
}

/// `3 failed`, `Failures: 2`.
fn is_count(previous: &[u8], word: &[u8], after: &[u8]) -> bool {
    match after {
        [b':' | b'=', value @ ..] => {
            word.ends_with(b"s") && skip_blanks(value).first().is_some_and(u8::is_ascii_digit)
        }
        _ => is_number(previous) && !is_label(after) && word[1].is_ascii_lowercase(),
    }
}

/// `FAIL`, `error:`, `"level":"error"`, `Traceback (most`, `error TS2345`, `panicked at`.
fn is_loud(before: &[u8], word: &[u8], after: &[u8]) -> bool {
    let capital = word[0].is_ascii_uppercase();
    word[1].is_ascii_uppercase()
        || is_label(after)
        || matches!((before, after), ([.., b'"'], [b'"', ..]) | ([.., b'='], _))
        || (capital || is_any_of(word, &["error", "fatal", "panic"])) && is_line_start(before)
        || is_coded(after)
        || (capital || word == b"panicked") && after.starts_with(b" at ")
}

fn is_label(after: &[u8]) -> bool {
    matches!(after, [b':' | b'!' | b'[' | b']', ..])
}

fn ends_line(after: &[u8]) -> bool {
    matches!(after, [] | [b'\r' | b'\n', ..])
}

/// Whether a word is given an empty value: `Failures: 0`, `"error":null`, `failed=false`.
fn is_nothing(word: &[u8], after: &[u8]) -> bool {
    const NOTHINGS: [&str; 9] = ["0", "null", "none", "nil", "<nil>", "false", "\"\"", "[]", "{}"];
    let value = match after {
        [b':' | b'=', value @ ..] | [b'"' | b'\'' | b' ', b':' | b'=', value @ ..] => {
            skip_blanks(value)
        }
        // As in `Number of errors in tests: 0`.
        [b' ', b'i', b'n', b' ', rest @ ..] => {
            let noun = rest.iter().take(16).take_while(|b| b.is_ascii_alphabetic()).count();
            return rest[noun..].strip_prefix(b": 0").is_some_and(ends_line);
        }
        _ => return false,
    };
    // `Failures: 0 in all` is a count, and `error: 0 is no port` a message.
    let may_go_on = |nothing| nothing == "0" && !is_any_of(word, &["error", "fatal", "panic"]);
    NOTHINGS.into_iter().any(|nothing| {
        strip_word(value, nothing)
            .is_some_and(|rest| !joins_right(rest) && (!goes_on(rest) || may_go_on(nothing)))
    })
}

/// Whether a sentence goes on, and not the next field: `error: null pointer`.
fn goes_on(rest: &[u8]) -> bool {
    let next_word = rest.iter().skip(1).take(24).take_while(|b| b.is_ascii_lowercase()).count();
    rest.starts_with(b" ") && next_word > 0 && !matches!(rest.get(next_word + 1), Some(b'=' | b':'))
}

/// Whether a compiler's code or a linter's column follows: `error TS2345`, `error  Missing`.
fn is_coded(after: &[u8]) -> bool {
    let [b' ', rest @ ..] = after else { return false };
    let rest = after_escapes(rest);
    let capitals = rest.iter().take(6).take_while(|b| b.is_ascii_uppercase()).count();
    rest.starts_with(b" ") || capitals > 0 && rest.get(capitals).is_some_and(u8::is_ascii_digit)
}
