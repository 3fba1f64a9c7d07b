//! Reading a line of output. These take raw bytes, so each look to the side steps over colours.

use super::clean::{after_escapes, before_escapes};

/// Whether a line reports a test that passed, was skipped or is about to run, whatever its name.
pub(super) fn is_pass(line: &[u8]) -> bool {
    const STARTS: [&str; 11] =
        ["ok ", "✓", "✔", "√", "pass ", "pass:", "--- pass", "--- skip", "skip:", "xfail", "[pass"];
    const ANNOUNCEMENTS: [&str; 5] = ["=== run", "=== cont", "# subtest", "[ run ", "[       ok"];
    let start = skip_blanks(after_stamp(line));
    let starts_with = |word| strip_word(start, word).is_some();
    STARTS.into_iter().any(starts_with)
        || ANNOUNCEMENTS.into_iter().any(starts_with)
        || ends_in_pass(line)
}

/// The outcome must be set apart, as a sentence can end in the same word: `no tests passed`.
fn ends_in_pass(line: &[u8]) -> bool {
    const OUTCOMES: [&str; 7] =
        ["ok", "passed", "pass", "skipped", "ignored", "xfail", "expected failure"];
    let line = before_remark(trim_end(line));
    OUTCOMES.into_iter().any(|outcome| {
        let (before, last) = line.split_at(line.len().saturating_sub(outcome.len()));
        strip_word(last, outcome).is_some()
            && match (trim_end(before), before_escapes(before)) {
                ([.., b'.', b'.'] | [.., b' ', b'-'], _) | (_, [.., b' ', b' ']) => true,
                // `3 PASSED` may follow a count of failures.
                (name, [.., b' ']) => {
                    outcome != "ok"
                        && last[1].is_ascii_uppercase()
                        && !is_number(last_word(&before[..=name.len()]))
                }
                _ => false,
            }
    })
}

/// Whether a line is a row of `ls -l`, whose file may have any name.
pub(super) fn is_listing(line: &[u8]) -> bool {
    matches!(line, [b'-' | b'd' | b'l', b'r', b'w' | b'-', b'x' | b's' | b'-', b'r' | b'-', ..])
}

/// Without what pytest and others put after the outcome: `PASSED [ 12%]`, `ok (3 ms)`.
fn before_remark(line: &[u8]) -> &[u8] {
    let remark = || line.iter().rev().take(16).position(|b| matches!(b, b'[' | b'('));
    let open = matches!(line, [.., b']' | b')']).then(remark).flatten();
    open.map_or(line, |open| trim_end(&line[..line.len() - open - 1]))
}

/// Whether the start of a line, up to a cue, says that it is a warning or less.
pub(super) fn is_mild(text: &[u8]) -> bool {
    let may_say = |(_, word): &(usize, &[u8; 4])| {
        matches!(
            &(u32::from_ne_bytes(**word) | 0x2020_2020).to_ne_bytes(),
            b"warn" | b"debu" | b"note"
        )
    };
    text.array_windows().enumerate().filter(may_say).any(|(at, _)| {
        let (before, rest) = (before_escapes(&text[..at]), &text[at..]);
        let after = ["warning", "warn", "debug", "note"]
            .into_iter()
            .find_map(|word| strip_word(rest, word));
        // Not in a path or a count, though `UserWarning` is one.
        after.is_some_and(|after| !joins_right(after_escapes(after)))
            && (!joins_left(before) || rest[0] == b'W')
            && !(rest[0] == b'w' && is_number(last_word(before)))
    })
}

/// Whether a line starts with a place in a file, as linters and compilers report: `a/b.go:12:`.
pub(super) fn is_located(line: &[u8]) -> bool {
    let line = skip_blanks(after_tag(skip_blanks(after_stamp(line))));
    let Some(end) = line.iter().take(200).position(|b| matches!(b, b' ' | b':' | b'(' | b'\n'))
    else {
        return false;
    };
    let (path, place) = (before_escapes(&line[..end]), after_escapes(&line[end + 1..]));
    let place = place.strip_prefix(b"[").unwrap_or(place);
    let digits = place.iter().take(8).take_while(|b| b.is_ascii_digit()).count();
    let extension = path.iter().rev().take_while(|b| b.is_ascii_alphabetic()).count();
    matches!(line[end], b':' | b'(')
        && digits > 0
        && extension > 0
        && path[..path.len() - extension].ends_with(b".")
        && matches!(after_escapes(&place[digits..]), [b':' | b',' | b')', ..])
}

pub(super) fn is_indented(line: &[u8]) -> bool {
    matches!(after_escapes(after_stamp(line)), [b' ' | b'\t', ..])
}

/// A line without a level or a task in brackets at its start: `[error]`, `[javac]`.
fn after_tag(line: &[u8]) -> &[u8] {
    let close = line.starts_with(b"[").then(|| line.iter().take(32).position(|&b| b == b']'));
    close.flatten().map_or(line, |close| &line[close + 1..])
}

/// A line without the UTC time that CI runners and `docker logs` put before it.
fn after_stamp(line: &[u8]) -> &[u8] {
    let near = &line[..line.len().min(96)];
    match memchr::memchr2(b'Z', b'\n', near).and_then(|at| line.split_at_checked(at + 2)) {
        Some((stamp, rest)) if ends_with_stamp(stamp) => rest,
        _ => line,
    }
}

fn ends_with_stamp(bytes: &[u8]) -> bool {
    matches!(bytes, [.., b'0'..=b'9', b'0'..=b'9', b'Z', b' '])
}

/// Whether only blanks, or a time stamp, lie between the end of `before` and the start of a line.
pub(super) fn is_line_start(before: &[u8]) -> bool {
    let near = &before[before.len().saturating_sub(64)..];
    match trim_end_by(near, |b| matches!(b, b' ' | b'\t')) {
        [] => near.len() == before.len(),
        [.., b'\n' | b'\r'] => true,
        trimmed => near.get(..=trimmed.len()).is_some_and(ends_with_stamp),
    }
}

/// Whether a word continues a name, a path or a flag: `test_error`, `-Werror`, `src/error`.
pub(super) fn joins_left(before: &[u8]) -> bool {
    match before {
        [] | [.., b'.', b'.'] | [.., b'\\', b'n'] => false,
        [.., b':', b':'] | [.., b'_' | b'-' | b'/' | b'\\' | b'.' | b'$' | b'@'] => true,
        [.., last] => last.is_ascii_alphanumeric(),
    }
}

/// Whether a name, a path or a call goes on after a word: `error_page`, `errors.rs`, `fail()`.
pub(super) fn joins_right(after: &[u8]) -> bool {
    match after {
        [] => false,
        [b'.' | b'-', next, ..] => next.is_ascii_alphanumeric(),
        [b'/', next, ..] => !next.is_ascii_uppercase(),
        [b':', b':', ..] | [b'_' | b'(' | b'\\' | b'@', ..] => true,
        [next, ..] => next.is_ascii_alphanumeric(),
    }
}

/// What follows `word`, if `bytes` start with it in any letter case. `word` is in lower case.
#[inline]
pub(super) fn strip_word<'a>(bytes: &'a [u8], word: &str) -> Option<&'a [u8]> {
    let (start, rest) = bytes.split_at_checked(word.len())?;
    start
        .iter()
        .zip(word.bytes())
        .all(|(b, wanted)| b.to_ascii_lowercase() == wanted)
        .then_some(rest)
}

#[inline]
pub(super) fn is_any_of(word: &[u8], words: &[&str]) -> bool {
    words.iter().any(|known| word.len() == known.len() && strip_word(word, known).is_some())
}

/// The word or number that one space separates from the end of `before`, if it is short.
pub(super) fn last_word(before: &[u8]) -> &[u8] {
    const LONGEST: usize = 10;
    let Some(before) = before.strip_suffix(b" ").map(before_escapes) else { return b"" };
    let mut rest = before;
    while let [shorter @ .., last] = rest
        && (last.is_ascii_alphanumeric() || matches!(rest, [.., b'0'..=b'9', b':' | b'.']))
        && before_escapes(rest).len() == rest.len()
        && before.len() - rest.len() < LONGEST
    {
        rest = shorter;
    }
    &before[rest.len()..]
}

pub(super) fn is_number(word: &[u8]) -> bool {
    !word.is_empty() && word.iter().all(u8::is_ascii_digit)
}

pub(super) fn skip_blanks(mut bytes: &[u8]) -> &[u8] {
    loop {
        match after_escapes(bytes) {
            [b' ' | b'\t', rest @ ..] => bytes = rest,
            rest => return rest,
        }
    }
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
