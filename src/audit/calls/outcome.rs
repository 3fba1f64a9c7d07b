//! How a call ended, from its result. Only some providers have a flag for failure.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;

use super::status::{self, PATCH_REFUSED, after};
use crate::audit::voice::texts;
use crate::audit::words::excerpt;
use crate::cap::{Loudness, loudness};
use crate::jsonl;
use crate::message::ToolResult;
use crate::{Budget, Cap};

/// How a result starts when the tool did nothing.
const REFUSALS: [&str; 10] = [
    "error:",
    "error ",
    "<tool_use_error>",
    "failed to ",
    "could not ",
    PATCH_REFUSED,
    "invalid patch",
    "patch rejected",
    "no replacement was performed",
    "aborted",
];
/// Gemini CLI puts a few lines after the status.
const TRAILER_LINES: usize = 5;
/// Those of its fields that are no output.
const FIELDS: [&str; 5] =
    ["Command: ", "Directory: ", "Signal: ", "Background PIDs: ", "Process Group PGID: "];
const QUOTE_BYTES: usize = 120;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::audit) enum Status {
    Succeeded,
    /// With its exit status, if it ran as far as to have one.
    Failed(Option<i64>),
    /// It goes on as the process of this number.
    Running(u64),
}

/// A result, with its output apart from what the harness put around it.
pub(in crate::audit) struct Outcome<'r> {
    pub(in crate::audit) status: Status,
    output: Cow<'r, str>,
    /// The status is that of a filter such as `tail`, so a success proves nothing.
    pub(in crate::audit) is_piped: bool,
}

impl<'r> Outcome<'r> {
    /// The text of a file may say anything, so only the flag counts.
    pub(in crate::audit) fn of_read(result: &'r ToolResult) -> Self {
        let status = if result.is_error { Status::Failed(None) } else { Status::Succeeded };
        Self::new(status, texts(result.blocks()).next().map_or("", |text| text).into())
    }

    fn new(status: Status, output: Cow<'r, str>) -> Self {
        Self { status, output, is_piped: false }
    }

    pub(in crate::audit) fn of_write(result: &'r ToolResult) -> Self {
        let flagged = Self::of_read(result);
        // An editing tool may echo the file, so a status at the end is not its own.
        let mut outcome = Self::structured(&flagged).map_or(flagged, |(outcome, _)| outcome);
        if REFUSALS.iter().any(|start| after(outcome.output.trim_start(), start).is_some()) {
            outcome.status = Status::Failed(None);
        }
        outcome
    }

    pub(in crate::audit) fn of_run(result: &'r ToolResult) -> Self {
        let flagged = Self::of_read(result);
        let (outcome, has_status) = Self::structured(&flagged).unwrap_or((flagged, false));
        if has_status { outcome } else { outcome.with_written_status() }
    }

    /// Takes the status from a line at the start or the end of the output.
    fn with_written_status(self) -> Self {
        let last = self.output.lines().rev().filter(|line| !line.is_empty()).take(TRAILER_LINES);
        let code = self.output.lines().take(1).chain(last).find_map(status::in_line);
        let is_refused = self.output.starts_with(PATCH_REFUSED);
        let status = if is_refused { Status::Failed(None) } else { self.status };
        Self { status: status.with_code(code), ..self }
    }

    /// Reads JSON or a heading around the output, and tells whether that has the status.
    fn structured(plain: &Self) -> Option<(Self, bool)> {
        let text = &*plain.output;
        if text.starts_with('{') {
            return jsonl::parse(text, |it| Self::from_json(it, plain.status))?;
        }
        let (heading, output) = status::split_heading(text)?;
        let process =
            |line: &str| line.strip_prefix("Process running with session ID ")?.parse().ok();
        let status = heading.lines().rev().find_map(|line| {
            let ended = || status::in_line(line).map(|code| plain.status.with_code(Some(code)));
            process(line).map(Status::Running).or_else(ended)
        });
        let status = status.unwrap_or(plain.status);
        Some((Self::new(status, String::from(output).into()), true))
    }

    fn from_json(result: jsonl::Value<'_>, flagged: Status) -> Option<(Self, bool)> {
        let code = status::in_json(result);
        let error = result.get("error").filter(|it| it.bool() != Some(false) && !it.is(""));
        // Otherwise it is a command's own output.
        let output = error
            .or(super::first(result, "output stdout"))
            .filter(|_| code.is_some() || result.members().count() == 1)?;
        let status = if error.is_some() { Status::Failed(None) } else { flagged };
        let output = String::from(output.str().unwrap_or_default()).into();
        Some((Self::new(status.with_code(code), output), code.is_some()))
    }

    /// Such as `exit 2: error: no such file`.
    pub(in crate::audit) fn describe(&self, may_quote: bool) -> String {
        let verdict = match self.status {
            Status::Succeeded if self.is_piped => "piped".into(),
            Status::Succeeded => "ok".into(),
            Status::Failed(None) => "failed".into(),
            Status::Failed(Some(code)) => format!("exit {code}"),
            Status::Running(_) => "still running".into(),
        };
        match may_quote.then(|| self.telling_line()).flatten() {
            Some(line) => format!("{verdict}: {line}"),
            None => verdict,
        }
    }

    /// The first error of a failure, or else the last line.
    fn telling_line(&self) -> Option<String> {
        const ROOM: usize = 4_000;
        let clean = Cap::new(Budget::bytes(ROOM)).apply(&*self.output).text;
        let is_telling = |line: &&str| {
            let is_field = [": (none)", ": (empty)"].iter().any(|it| line.ends_with(it))
                || FIELDS.iter().any(|it| line.starts_with(it));
            line.contains(char::is_alphabetic) && status::in_line(line).is_none() && !is_field
        };
        let mut lines = clean.split(['\n', '\r']).map(untagged).filter(is_telling);
        let is_error = |line: &&str| matches!(loudness(line.as_bytes()), Loudness::Label);
        let error =
            lines.clone().find(is_error).filter(|_| matches!(self.status, Status::Failed(_)));
        error.or_else(|| lines.next_back()).map(|line| excerpt(line, QUOTE_BYTES))
    }
}

impl Status {
    fn with_code(self, code: Option<i64>) -> Self {
        code.filter(|&code| code != 0).map_or(self, |code| Self::Failed(Some(code)))
    }
}

/// Without the element that Claude Code puts an error in.
fn untagged(line: &str) -> &str {
    line.trim().trim_start_matches("<tool_use_error>").trim_end_matches("</tool_use_error>")
}
