//! Where harnesses write an exit status in a tool's result.

use crate::jsonl::Value;

/// What stands before an exit status, on a line of its own.
const LABELS: [&str; 7] = [
    "exit code",
    "exit status",
    "process exited with code",
    "command exited with code",
    "the command completed with exit code",
    "command finished with exit code",
    "<returncode>",
];
/// How Codex starts the result of a patch that it did not try.
pub(super) const PATCH_REFUSED: &str = "apply_patch verification failed";

/// The status that one of Codex's own tools put around its output.
#[cfg(feature = "import")]
pub(crate) fn codex_exit_status(text: &str) -> Option<i64> {
    if text.starts_with(r#"{"output":"#) {
        crate::jsonl::parse(text, in_json)?
    } else if text.starts_with(PATCH_REFUSED) {
        Some(1)
    } else {
        split_heading(text)?.0.lines().rev().find_map(in_line)
    }
}

/// The heading that Codex puts before an output, and that output.
pub(super) fn split_heading(text: &str) -> Option<(&str, &str)> {
    let has_heading =
        ["Exit code: ", "Chunk ID: ", "Wall time: "].iter().any(|it| text.starts_with(it));
    let text = match has_heading {
        true => text,
        // The command may hold any text.
        false => {
            text.strip_prefix("Command: ").and_then(|it| it.get(it.find("\nWall time: ")?..))?
        }
    };
    text.split_once("\nOutput:")
}

pub(super) fn in_json(result: Value<'_>) -> Option<i64> {
    let holder = result.get("metadata").unwrap_or(result);
    super::first(holder, "exit_code exitCode returncode")?.number()
}

/// The status, if the line says that and no more.
pub(super) fn in_line(line: &str) -> Option<i64> {
    let line = line.trim().trim_start_matches('[');
    let rest = LABELS.iter().find_map(|label| after(line, label))?;
    rest.trim_end_matches("</returncode>").trim_matches([' ', ':', '.', ']']).parse().ok()
}

/// What follows `start`, which may be in any letter case.
pub(super) fn after<'t>(text: &'t str, start: &str) -> Option<&'t str> {
    let (head, rest) = text.split_at_checked(start.len())?;
    head.eq_ignore_ascii_case(start).then_some(rest)
}
