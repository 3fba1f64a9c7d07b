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
    #[rustfmt::skip]
    pub(super) fn of(key: Text<'_>) -> Self {
        match lower_case(key.head, &mut [0; 16]) {
            b"level" | b"lvl" | b"loglevel" | b"levelname" | b"levelno" | b"severity"
            | b"severitytext" | b"severity_text" | b"log.level" | b"log_level" | b"@l" | b"@level"
            | b"l" => Self::Level,
            b"type" | b"event" | b"kind" | b"action" => Self::Kind,
            b"status" | b"statuscode" | b"status_code" | b"code" | b"state" | b"result"
            | b"outcome" | b"conclusion" => Self::Status,
            b"ok" | b"success" | b"succeeded" | b"passed" => Self::Success,
            b"exitcode" | b"exit_code" | b"returncode" => Self::ExitCode,
            b"error" | b"err" | b"errors" | b"exception" | b"exc_info" | b"stack" | b"stacktrace"
            | b"stack_trace" | b"traceback" | b"panic" | b"failure" | b"iserror" | b"is_error"
            | b"errormessage" | b"error_message" | b"error.message" | b"@x" => Self::Error,
            b"msg" | b"message" | b"@m" | b"@message" | b"log" | b"text" | b"line" | b"output"
            | b"body" | b"stdout" | b"stderr" | b"detail" | b"rendered" => Self::Message,
            _ => Self::Plain,
        }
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
            _ if start.len() <= LONGEST_LEVEL && self == Self::Item => Severity::None,
            // Names, ids and paths have no spaces.
            _ if self != Self::Message && memchr::memchr(b' ', start).is_none() => Severity::None,
            _ => match cap::loudness(start) {
                Loudness::Label => Severity::Mention,
                Loudness::Prose if self != Self::Item => Severity::Hint,
                _ => Severity::None,
            },
        }
    }
}

/// Tells failures apart by their messages, or by all their strings if they have none. Numbers and
/// ids make no difference.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fingerprint {
    pub(super) whole: u32,
    /// The same for those that start alike, such as `cache miss for` any name.
    pub(super) opening: u32,
}

impl Fingerprint {
    pub(super) fn of(record: &Tape) -> Self {
        let (mut of_messages, mut of_others) = (None::<Self>, Self::default());
        let (mut tokens, mut role, mut roles) = (record.play(), Role::Plain, 0);
        tokens.key();
        for token in tokens {
            match token {
                Token::Key(key) => {
                    role = Role::of(key);
                    roles |= 1 << role as u32;
                }
                Token::Scalar(Scalar::Text(text)) => match (role, &mut of_messages) {
                    (Role::Message | Role::Error, of_messages) => {
                        of_messages.get_or_insert_default().add(text)
                    }
                    (_, None) => of_others.add(text),
                    _ => {}
                },
                _ => {}
            }
        }
        of_messages.unwrap_or(Self { whole: of_others.whole ^ roles, ..of_others })
    }

    fn add(&mut self, text: Text<'_>) {
        // Where a long text was cut depends on its numbers, so only its ends count.
        let head = words(text.head).take(if text.about.cut { 16 } else { usize::MAX });
        for (index, word) in head.chain(words(text.tail).rev().take(8)).enumerate() {
            self.whole = hash(self.whole ^ 1, word);
            if index < 2 {
                self.opening = hash(self.opening ^ 1, word);
            }
        }
    }
}

/// The runs of letters that have no digit. A number among characters outside ASCII parts them.
fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    let runs = text
        .chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() || a & b >= 0x80);
    runs.filter(|run| run.iter().all(|byte| byte.is_ascii_alphabetic() || *byte >= 0x80))
}

const LONGEST_LEVEL: usize = "emergency".len();

#[inline(always)]
#[rustfmt::skip]
fn level(word: &[u8]) -> Severity {
    match lower_case(word, &mut [0; 16]) {
        b"fatal" | b"critical" | b"crit" | b"panic" | b"emerg" | b"emergency"
        | b"alert" => Severity::Fatal,
        b"error" | b"err" | b"errored" | b"severe" | b"fail" | b"failed" | b"failure"
        | b"exception" => Severity::Error,
        _ => Severity::None,
    }
}

/// A word that is too long for the buffer comes out empty.
#[inline(always)]
fn lower_case<'a>(word: &[u8], buffer: &'a mut [u8; 16]) -> &'a [u8] {
    buffer.iter_mut().zip(word).for_each(|(slot, byte)| *slot = byte.to_ascii_lowercase());
    buffer.get(..word.len()).unwrap_or_default()
}
