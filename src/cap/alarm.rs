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
    if joins_right(after) || is_nothing(after) || is_file_name(before, word, after) {
        return None;
    }
    if joins_left(before) {
        return exception_type(before, word, after);
    }
    match last_word(before) {
        previous
            if is_any_of(
                previous,
                &["0", "no", "zero", "without", "expected", "on", "if", "as"],
            ) =>
        {
            None
        }
        previous if is_any_of(previous, &["build", "tests"]) || is_count(previous, word, after) => {
            Some(Signal::VERDICT)
        }
        previous if is_loud(before, word, after) => {
            // Maven and its kin put the level even on a line with nothing to say.
            let empty = previous.is_empty()
                && matches!(after, [b']', rest @ ..] if ends_line(skip_blanks(rest)));
            Some(Signal::cause(if empty { SYMPTOM } else { LABEL }))
        }
        _ => Some(Signal::cause(PROSE)),
    }
}

/// Judges the end of a longer name, which counts if it is a thrown type such as `KeyError`.
fn exception_type(before: &[u8], word: &[u8], after: &[u8]) -> Option<Signal> {
    if !matches!(word, b"Error" | b"Exception")
        || !before.last().is_some_and(|&b| b.is_ascii_alphanumeric() || b == b':')
    {
        return None;
    }
    let thrown = ends_line(after) || after.starts_with(b" at ") || after.starts_with(b" [");
    (is_label(after) || thrown).then_some(Signal::cause(if is_label(after) {
        LABEL
    } else {
        PROSE
    }))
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
fn is_nothing(after: &[u8]) -> bool {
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
    NOTHINGS.iter().any(|&nothing| {
        strip_word(value, nothing)
            .is_some_and(|rest| !joins_right(rest) && (nothing == "0" || !goes_on(rest)))
    })
}

/// Whether a sentence goes on, and not the next field: `error: null pointer`.
fn goes_on(rest: &[u8]) -> bool {
    let next_word = rest.iter().skip(1).take(24).take_while(|b| b.is_ascii_lowercase()).count();
    rest.starts_with(b" ") && next_word > 0 && rest.get(next_word + 1) != Some(&b'=')
}

/// Whether a compiler's code or a linter's column follows: `error TS2345`, `error  Missing`.
fn is_coded(after: &[u8]) -> bool {
    let [b' ', rest @ ..] = after else { return false };
    let rest = after_escapes(rest);
    let capitals = rest.iter().take(6).take_while(|b| b.is_ascii_uppercase()).count();
    rest.starts_with(b" ") || capitals > 0 && rest.get(capitals).is_some_and(u8::is_ascii_digit)
}
