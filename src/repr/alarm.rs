//! Recognises the records that report a failure.

use super::event::{Scalar, Text, hash};
use super::tape::{Tape, Token};
use crate::cap::{self, Loudness};

/// The bytes at the start of a text in which a word of failure is looked for.
pub(super) const JUDGED_BYTES: usize = 500;

/// What a key's name says about its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Plain,
    /// A log level.
    Level,
    /// What sort of record this is.
    Kind,
    /// An outcome, which as a number is an HTTP status.
    Status,
    Success,
    ExitCode,
    Error,
    Message,
    /// An item of a list, which has no key. It may be a line of output.
    Item,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Severity {
    #[default]
    None,
    /// A message has a word of failure in a sentence.
    Hint,
    /// A part of the record has a mention, or a field that reports failure.
    Part,
    /// Free text has one as a label: `error:`, `FAIL`.
    Mention,
    /// A field that is there to report failure does.
    Field,
    /// A part of the record has the level of an error.
    Inner,
    Error,
    Fatal,
}

#[rustfmt::skip]
const ERROR_KEYS: &[&str] = &[
    "error", "err", "errors", "exception", "exc_info", "stack", "stacktrace", "stack_trace",
    "traceback", "panic", "failure", "iserror", "is_error", "errormessage", "error_message",
    "error.message", "@x",
];

#[rustfmt::skip]
const ROLES: [(Role, &[&str]); 7] = [
    (Role::Level, &["level", "lvl", "loglevel", "levelname", "levelno", "severity", "severitytext",
        "severity_text", "log.level", "log_level", "@l", "@level", "l"]),
    (Role::Kind, &["type", "event", "kind", "action"]),
    (Role::Status, &["status", "statuscode", "status_code", "code", "state", "result", "outcome",
        "conclusion"]),
    (Role::Success, &["ok", "success", "succeeded", "passed"]),
    (Role::ExitCode, &["exitcode", "exit_code", "returncode"]),
    (Role::Error, ERROR_KEYS),
    (Role::Message, &["msg", "message", "@m", "@message", "log", "text", "line", "output", "body",
        "stdout", "stderr", "detail", "rendered"]),
];

impl Severity {
    /// What this says of a record when it lies a level further in, where it may be some step's.
    pub(super) fn of_part(self) -> Self {
        match self {
            Self::Mention | Self::Field => Self::Part,
            _ => self.min(Self::Inner),
        }
    }
}

impl Role {
    pub(super) fn of(key: Text<'_>) -> Self {
        let known = ROLES.iter().find(|(_, keys)| is_among(keys, key.head));
        known.map_or(Self::Plain, |&(role, _)| role)
    }

    /// Whether the value says what kind of record this is.
    pub(super) fn tells_kind(self) -> bool {
        matches!(self, Self::Level | Self::Kind | Self::Status)
    }

    /// How grave `value` is under a key with this role.
    #[inline(always)]
    pub(super) fn judge(self, value: Scalar<Text<'_>>) -> Severity {
        match (self, value) {
            (Self::Plain, _) => Severity::None,
            (_, Scalar::Text(text)) => self.judge_text(text),
            // The numbers of pino and bunyan.
            (Self::Level, Scalar::Int(50)) => Severity::Error,
            (Self::Level, Scalar::Int(60)) => Severity::Fatal,
            (Self::Status, Scalar::Int(500..600))
            | (Self::Success, Scalar::Bool(false))
            | (Self::Error, Scalar::Bool(true))
            | (Self::Error | Self::ExitCode, Scalar::Int(..=-1 | 1..)) => Severity::Field,
            _ => Severity::None,
        }
    }

    #[inline(always)]
    fn judge_text(self, text: Text<'_>) -> Severity {
        let start = &text.head[..text.head.len().min(JUDGED_BYTES)];
        match self {
            Self::Plain | Self::Success | Self::ExitCode => Severity::None,
            Self::Error if text.about.chars == 0 => Severity::None,
            Self::Error => Severity::Field,
            Self::Level if matches!(start, b"F" | b"f") => Severity::Fatal,
            Self::Level if matches!(start, b"E" | b"e") => Severity::Error,
            _ if self.tells_kind() && start.len() <= LONGEST_LEVEL => level(start),
            // Names, ids and paths have no spaces.
            _ if start.len() <= LONGEST_LEVEL && self == Self::Item => Severity::None,
            _ if self != Self::Message && memchr::memchr(b' ', start).is_none() => Severity::None,
            _ => match cap::loudness(start) {
                Loudness::Label => Severity::Mention,
                Loudness::Prose if self != Self::Item => Severity::Hint,
                _ => Severity::None,
            },
        }
    }
}

/// Whether a key is one that holds an error.
pub(super) fn names_error(key: Text<'_>) -> bool {
    is_among(ERROR_KEYS, key.head)
}

/// The same for records that differ only in their numbers and ids. Their messages tell them apart,
/// or all their strings if they have none. It covers the first `words` of each.
pub(super) fn fingerprint(record: &Tape, words: usize) -> u32 {
    let (mut of_messages, mut of_all, mut role) = (None, 0, Role::Plain);
    let mut tokens = record.play();
    tokens.key();
    for token in tokens {
        match token {
            Token::Key(key) => role = Role::of(key),
            Token::Scalar(Scalar::Text(text)) => {
                let words = text.head.split(|&byte| byte == b' ').take(words);
                let words = words.filter(|word| !word.iter().any(u8::is_ascii_digit)).fold(1, hash);
                of_all = hash(of_all, &words.to_le_bytes());
                if matches!(role, Role::Message | Role::Error) {
                    of_messages = Some(hash(of_messages.unwrap_or(0), &words.to_le_bytes()));
                }
            }
            _ => {}
        }
    }
    of_messages.unwrap_or(of_all)
}

const LONGEST_LEVEL: usize = "emergency".len();

#[inline(always)]
fn level(word: &[u8]) -> Severity {
    const FATAL: &[&str] = &["fatal", "critical", "crit", "panic", "emerg", "emergency", "alert"];
    const ERROR: &[&str] =
        &["error", "err", "errored", "severe", "fail", "failed", "failure", "exception"];
    match word {
        _ if is_among(FATAL, word) => Severity::Fatal,
        _ if is_among(ERROR, word) => Severity::Error,
        _ => Severity::None,
    }
}

#[inline(always)]
fn is_among(words: &[&str], word: &[u8]) -> bool {
    words.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(word))
}
