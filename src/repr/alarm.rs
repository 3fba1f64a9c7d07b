//! Recognises the records of a log that report a failure.

use super::event::{Scalar, Text, hash};
use super::tape::{Tape, Token};

/// What a key's name says about its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Plain,
    /// A log level, or the outcome of a step.
    Level,
    /// An outcome, which as a number is an HTTP status.
    Status,
    Success,
    ExitCode,
    Error,
    Message,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Severity {
    #[default]
    None,
    /// Free text has a word of failure in it.
    Mention,
    /// A field that is there to report failure does.
    Field,
    Error,
    Fatal,
}

#[rustfmt::skip]
const ROLES: [(Role, &[&str]); 6] = [
    (
        Role::Level,
        &["level", "lvl", "loglevel", "levelname", "levelno", "severity", "severitytext", "severity_text",
        "log.level", "log_level", "@l", "@level", "l", "type", "event", "kind", "action"],
    ),
    (Role::Status, &["status", "statuscode", "status_code", "code", "state", "result",
        "outcome", "conclusion"]),
    (Role::Success, &["ok", "success", "succeeded", "passed"]),
    (Role::ExitCode, &["exitcode", "exit_code", "returncode"]),
    (
        Role::Error,
        &["error", "err", "errors", "exception", "exc_info", "stack", "stacktrace", "stack_trace",
        "traceback", "panic", "failure", "iserror", "is_error", "errormessage", "error_message",
        "error.message", "@x"],
    ),
    (Role::Message, &["msg", "message", "@m", "@message", "log", "text", "line", "output", "body"]),
];

const LEVELS: [(Severity, &[&str]); 2] = [
    (Severity::Fatal, &["fatal", "critical", "crit", "panic", "emerg", "emergency", "alert", "f"]),
    (Severity::Error, &["error", "err", "severe", "e", "fail", "failed", "failure", "exception"]),
];

impl Role {
    pub(super) fn of(key: Text<'_>) -> Self {
        classify(&ROLES, key.head).unwrap_or_default()
    }

    /// Whether the value says what kind of record this is.
    pub(super) fn tells_kind(self) -> bool {
        matches!(self, Self::Level | Self::Status)
    }

    /// How grave `value` is under a key with this role.
    pub(super) fn judge(self, value: Scalar<Text<'_>>) -> Severity {
        match (self, value) {
            (Self::Level | Self::Status, Scalar::Text(text)) => {
                classify(&LEVELS, text.head).unwrap_or_default()
            }
            // The numbers of pino and bunyan.
            (Self::Level, Scalar::Int(50)) => Severity::Error,
            (Self::Level, Scalar::Int(60)) => Severity::Fatal,
            (Self::Status, Scalar::Int(500..600))
            | (Self::Success, Scalar::Bool(false))
            | (Self::Error, Scalar::Bool(true))
            | (Self::Error | Self::ExitCode, Scalar::Int(..=-1 | 1..)) => Severity::Field,
            (Self::Error, Scalar::Text(text)) if text.about.chars > 0 => Severity::Field,
            (Self::Message, Scalar::Text(text)) if mentions_failure(text.head) => Severity::Mention,
            _ => Severity::None,
        }
    }
}

/// The same for records that differ only in their numbers and ids.
pub(super) fn fingerprint(record: &Tape) -> u32 {
    let (mut state, mut telling) = (0, false);
    for token in record.play() {
        match token {
            Token::Key(key) => telling = Role::of(key) != Role::Plain,
            Token::Scalar(Scalar::Text(text)) if telling => {
                let words = text.head.split(|&byte| byte == b' ').take(16);
                state = words.filter(|word| !word.iter().any(u8::is_ascii_digit)).fold(state, hash);
            }
            _ => {}
        }
    }
    state
}

fn classify<T: Copy>(table: &[(T, &[&str])], word: &[u8]) -> Option<T> {
    let lists =
        |words: &[&str]| words.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(word));
    table.iter().find(|(_, words)| lists(words)).map(|&(class, _)| class)
}

fn mentions_failure(text: &[u8]) -> bool {
    const WORDS: [&str; 6] = ["error", "fatal", "panic", "failed", "exception", "traceback"];
    let text = &text[..text.len().min(120)];
    let is_at = |at: usize, word: &str| {
        let Some((found, after)) = text[at..].split_at_checked(word.len()) else {
            return false;
        };
        // `errors: 0` and `error_page` are not failures.
        found.eq_ignore_ascii_case(word.as_bytes())
            && !matches!(after.first(), Some(b's' | b'_' | b'-'))
    };
    // Every one of the words has one of these pairs of letters, which rules out most text at once.
    let is_hint = |pair: &[u8]| {
        matches!(
            [pair[0] | 0x20, pair[1] | 0x20],
            [b'r', b'r'] | [b'f' | b'p' | b'b', b'a'] | [b'x', b'c']
        )
    };
    text.windows(2).fold(false, |found, pair| found | is_hint(pair))
        && (0..text.len()).any(|at| WORDS.iter().any(|word| is_at(at, word)))
}
