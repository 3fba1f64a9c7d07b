//! How a call ended, from its result. Only some providers have a flag for failure.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;

use crate::audit::voice::texts;
use crate::audit::words::excerpt;
use crate::cap::{Loudness, loudness};
use crate::jsonl;
use crate::message::ToolResult;
use crate::{Budget, Cap};

/// What stands before an exit status, on a line at the start or the end of an output.
const STATUS_LABELS: [&str; 7] = [
    "exit code",
    "exit status",
    "process exited with code",
    "command exited with code",
    "the command completed with exit code",
    "command finished with exit code",
    "<returncode>",
];
/// How the heading starts that Codex puts before an output.
const HEADING_STARTS: [&str; 4] = ["Exit code: ", "Command: ", "Chunk ID: ", "Wall time: "];
/// How a result starts when the tool did nothing.
const REFUSALS: [&str; 10] = [
    "error:",
    "error ",
    "<tool_use_error>",
    "failed to ",
    "could not ",
    "apply_patch verification failed",
    "invalid patch",
    "patch rejected",
    "no replacement was performed",
    "aborted",
];
/// Gemini CLI puts a few lines after the status.
const TRAILER_LINES: usize = 5;
const TRAILER_FIELDS: [&str; 3] = ["Signal: ", "Background PIDs: ", "Process Group PGID: "];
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
}

impl<'r> Outcome<'r> {
    /// The text of a file may say anything, so only the flag counts.
    pub(in crate::audit) fn of_read(result: &'r ToolResult) -> Self {
        let status = if result.is_error { Status::Failed(None) } else { Status::Succeeded };
        Self { status, output: texts(result.blocks()).next().map_or("", |text| text).into() }
    }

    pub(in crate::audit) fn of_write(result: &'r ToolResult) -> Self {
        let flagged = Self::of_read(result);
        // An editing tool may echo the file, so a status at the end is not its own.
        let mut outcome = Self::structured(&flagged).unwrap_or(flagged);
        if REFUSALS.iter().any(|start| after(outcome.output.trim_start(), start).is_some()) {
            outcome.status = Status::Failed(None);
        }
        outcome
    }

    pub(in crate::audit) fn of_run(result: &'r ToolResult) -> Self {
        let flagged = Self::of_read(result);
        Self::structured(&flagged).unwrap_or_else(|| {
            let last = flagged.output.lines().rev().filter(|line| !line.is_empty());
            let code =
                flagged.output.lines().take(1).chain(last.take(TRAILER_LINES)).find_map(code);
            let is_refused = flagged.output.starts_with("apply_patch verification failed");
            let status = if is_refused { Status::Failed(None) } else { flagged.status };
            Self { status: status.with_code(code), ..flagged }
        })
    }

    /// Reads JSON or a heading around the output.
    fn structured(plain: &Self) -> Option<Self> {
        let text = &*plain.output;
        if text.starts_with('{') {
            return jsonl::parse(text, |it| Self::from_json(it, plain.status))?;
        }
        HEADING_STARTS.iter().find(|start| text.starts_with(*start))?;
        // The command before it may hold any text.
        let timed = text.find("Wall time: ")?;
        let (heading, output) = text.split_at(timed + text[timed..].find("\nOutput:")?);
        let output = &output["\nOutput:".len()..];
        let process =
            |line: &str| line.strip_prefix("Process running with session ID ")?.parse().ok();
        let status = heading.lines().rev().find_map(|line| {
            let ended = || code(line).map(|code| plain.status.with_code(Some(code)));
            process(line).map(Status::Running).or_else(ended)
        });
        Some(Self { status: status.unwrap_or(plain.status), output: String::from(output).into() })
    }

    fn from_json(result: jsonl::Value<'_>, flagged: Status) -> Option<Self> {
        let holder = result.get("metadata").unwrap_or(result);
        let code = super::first(holder, "exit_code exitCode returncode").and_then(|it| it.number());
        let error = result.get("error").filter(|it| it.bool() != Some(false) && !it.is(""));
        // Otherwise it is a command's own output.
        let output = error
            .or(super::first(result, "output stdout"))
            .filter(|_| code.is_some() || result.members().count() == 1)?;
        let status = if error.is_some() { Status::Failed(None) } else { flagged };
        let output = String::from(output.str().unwrap_or_default()).into();
        Some(Self { status: status.with_code(code), output })
    }

    /// Such as `exit 2: error: no such file`.
    pub(in crate::audit) fn describe(&self, may_quote: bool) -> String {
        let verdict = match self.status {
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
            let is_field =
                line.ends_with("(none)") || TRAILER_FIELDS.iter().any(|it| line.starts_with(it));
            line.contains(char::is_alphabetic) && code(line).is_none() && !is_field
        };
        let mut lines = clean.lines().map(str::trim).filter(is_telling);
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

/// The status, if the line says that and no more.
fn code(line: &str) -> Option<i64> {
    let line = line.trim().trim_start_matches('[');
    let rest = STATUS_LABELS.iter().find_map(|label| after(line, label))?;
    rest.trim_end_matches("</returncode>").trim_matches([' ', ':', '.', ']']).parse().ok()
}

fn after<'t>(text: &'t str, start: &str) -> Option<&'t str> {
    let (head, rest) = text.split_at_checked(start.len())?;
    head.eq_ignore_ascii_case(start).then_some(rest)
}
