//! Tells the user's own words from what harnesses send in the user's name.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::report::is_audit_message;
use super::words::is_among;
use crate::handoff::{Handoff, Purpose};
use crate::jsonl;
use crate::message::{Block, Content, Message, Role, Text};
use crate::session::{Entry, Kind};

/// The elements in which Codex sends context as if the user had written it.
const CODEX_TAGS: &str = "environment_context user_instructions user_shell_command skill \
    turn_aborted subagent_notification goal_context codex_internal_context recommended_plugins \
    hook_prompt";
const CODEX_INSTRUCTIONS: &str = "# AGENTS.md instructions";
/// Those in which other harnesses wrap what they add.
const OTHER_TAGS: &str = "system-reminder system_reminder teammate-message \
    local-command-stdout local-command-stderr local-command-caveat command-message command-name \
    command-args bash-input bash-stdout bash-stderr ide_opened_file ide_selection ide_diagnostics \
    user-prompt-submit-hook session-start-hook environment_details session_context";
const INJECTED_STARTS: [&str; 8] = [
    "<task-notification>",
    "[Request interrupted by user",
    "Caveat: The messages below were generated",
    CODEX_INSTRUCTIONS,
    "The user ran this.\n<command>",
    "This is the Gemini CLI. We are setting up the context",
    "Base directory for this skill:",
    "Stop hook feedback:",
];
/// How Claude Code and Codex introduce a summary.
const SUMMARY_STARTS: [&str; 2] = [
    "This session is being continued from a previous conversation",
    "Another language model started to solve this problem",
];
/// The members of an imported entry's data that mark it as not typed by the user.
const INJECTED_MARKS: [&str; 5] =
    ["isMeta", "isCompactSummary", "customType", "restated", "recipient"];
/// What an editor puts between its own context and the request.
const REQUEST_HEADING: &str = "\n## My request for Codex:\n";

/// The text of `entry`, if it is a summary or a handoff that a context started from.
pub(super) fn summary(entry: &Entry) -> Option<&str> {
    match entry.kind() {
        Kind::Compaction(summary) => Some(&summary.text),
        Kind::Message(message) if message.role == Role::User => {
            texts(&message.blocks).find_map(|text| summary_in(text))
        }
        _ => None,
    }
}

/// What the user said in `message`, which is that of `entry` or an edit of it.
pub(super) fn words(entry: &Entry, message: &Message) -> Option<Text> {
    if !matches!(entry.kind(), Kind::Message(_)) || message.role != Role::User || is_marked(entry) {
        return None;
    }
    let own: Vec<_> = texts(&message.blocks).filter_map(own_part).collect();
    match &own[..] {
        [] => None,
        [only] => Some(only.clone()),
        _ => Some(own.iter().map(Text::as_str).collect::<Vec<_>>().join("\n").into()),
    }
}

/// Whether it is a command to the harness, such as `/model`, and no request.
pub(super) fn is_bare_command(text: &str) -> bool {
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "-_:".contains(c));
    text.trim().strip_prefix('/').is_some_and(is_name)
}

/// Whether Codex itself takes `text` for context, and so starts no turn with it.
#[cfg(feature = "import")]
pub(crate) fn is_codex_context(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(CODEX_INSTRUCTIONS)
        || opening_tag(text).is_some_and(|tag| is_among(CODEX_TAGS, tag))
}

/// Whether it is no more than the line with which a harness introduces a summary.
pub(super) fn is_introduction(text: &str) -> bool {
    starts_foreign_summary(text) && !text.contains('\n')
}

fn starts_foreign_summary(text: &str) -> bool {
    SUMMARY_STARTS.iter().any(|start| text.starts_with(start))
}

pub(super) fn texts(blocks: &[Block]) -> impl Iterator<Item = &Text> {
    blocks.iter().filter_map(|block| match &block.content {
        Content::Text(text) => Some(text),
        _ => None,
    })
}

fn summary_in(text: &str) -> Option<&str> {
    Handoff::in_opening(text).or(starts_foreign_summary(text).then_some(text))
}

fn is_marked(entry: &Entry) -> bool {
    let has_mark = |data: jsonl::Value<'_>| {
        INJECTED_MARKS.iter().filter_map(|mark| data.get(mark)).any(|it| it.bool() != Some(false))
    };
    entry.data().and_then(|data| jsonl::parse(data.as_str(), has_mark)) == Some(true)
}

fn own_part(text: &Text) -> Option<Text> {
    let start = text.trim_start();
    let is_foreign = INJECTED_STARTS.iter().any(|it| start.starts_with(it))
        || summary_in(text).is_some()
        || Purpose::is_prompt(start)
        || is_audit_message(start);
    let own = if is_foreign {
        return None;
    } else if let Some(command) = slash_command(start) {
        command.into()
    } else if start.starts_with("# Context from my IDE setup") {
        text.split_once(REQUEST_HEADING)?.1.trim().into()
    } else {
        without_elements(text).map_or_else(|| text.clone(), |rest| rest.trim().into())
    };
    (!own.trim().is_empty() && !is_bare_command(&own)).then_some(own)
}

/// What the user typed, from the elements that Claude Code turns it into.
fn slash_command(text: &str) -> Option<String> {
    let inner = |tag: &str| {
        let (_, rest) = text.split_once(&format!("<{tag}>"))?;
        rest.split_once(&format!("</{tag}>")).map(|(inner, _)| inner.trim())
    };
    let name = text.starts_with("<command-").then(|| inner("command-name"))??;
    Some(format!("/{} {}", name.trim_start_matches('/'), inner("command-args").unwrap_or_default()))
}

/// `text` without the injected elements that start a line, if it has any.
fn without_elements(text: &str) -> Option<String> {
    let (mut own, mut rest, mut is_cut) = (String::new(), text, false);
    while !rest.is_empty() {
        match injected_tag(rest.trim_start_matches([' ', '\t']))
            .map(|tag| rest.split_once(&format!("</{tag}>")))
        {
            Some(Some((_, after))) => (rest, is_cut) = (after, true),
            // A tag that never closes is something that the user is writing about.
            Some(None) => break,
            None => {
                let line = rest.split_inclusive('\n').next().unwrap_or(rest);
                own += line;
                rest = &rest[line.len()..];
            }
        }
    }
    is_cut.then(|| own + rest)
}

fn injected_tag(text: &str) -> Option<&str> {
    opening_tag(text).filter(|tag| is_among(CODEX_TAGS, tag) || is_among(OTHER_TAGS, tag))
}

fn opening_tag(text: &str) -> Option<&str> {
    text.strip_prefix('<')?.split_once(['>', ' ', '\n']).map(|(tag, _)| tag)
}
