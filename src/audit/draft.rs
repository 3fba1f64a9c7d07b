//! Writes the facts down as a handoff.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::calls::outcome::{Outcome, Status};
use super::facts::{Facts, Run};
use super::files::{File, Files, State};
use super::words::{excerpt, is_among, words};
use super::{check, voice};
use crate::handoff::Section::{self, *};
use crate::handoff::{Handoff, Item, unfold};

/// More commands than this would crowd out the user's words.
const MAX_COMMANDS: usize = 12;
const COMMAND_BYTES: usize = 200;
const FILTERS: &str = "head tail grep rg tee wc sort uniq cat cut sed awk";
const CHANGING: &str = "Changing `";
const MORE_COMMANDS: &str = "Other commands in the log: ";
const MAY_BE_DONE: &str = "(from the last summary; work has gone on since, so check first)";
/// What a draft says of a changed file. A later one works these out afresh.
const STATE_NOTES: [&str; 4] =
    ["unconfirmed", "removed", "moved away", "by a sub-agent or on another branch"];

pub(super) fn write(facts: &Facts<'_>) -> Handoff {
    let mut draft = Handoff::default();
    add_words(&mut draft, facts);
    add_files(&mut draft, &facts.files);
    keep_notes(&mut draft, facts);
    add_commands(&mut draft, facts);
    for (section, todo) in &facts.todos {
        draft[*section].push(todo.clone());
    }
    draft.carry_all(&carried(facts))
}

pub(super) fn complete(facts: &Facts<'_>, mut handoff: Handoff) -> Handoff {
    let unlisted = check::unlisted(facts, &handoff);
    if !unlisted.is_empty() {
        handoff[FilesChanged].retain(|item| !item.is_filler());
    }
    handoff[FilesChanged].extend(unlisted.into_iter().map(|file| changed(&facts.files, file)));
    let mut handoff = handoff.carry_forward(&facts.previous);
    // The user's exact words take the place of any loose copy.
    let pins = pins_missing_from(&handoff, facts);
    let exact: BTreeSet<_> = pins.iter().map(|pin| words(&pin.text)).collect();
    let is_loose = |item: &Item| item.is_filler() || exact.contains(&words(&item.text));
    handoff[Constraints].retain(|item| item.pinned || pins.is_empty() || !is_loose(item));
    handoff[Constraints].extend(pins);
    handoff
}

/// The pinned messages that are not among the pinned constraints, byte for byte.
fn pins_missing_from(handoff: &Handoff, facts: &Facts<'_>) -> Vec<Item> {
    let kept = handoff[Constraints].iter().filter(|item| item.pinned);
    let mut seen: BTreeSet<_> = kept.map(|item| &item.text).collect();
    facts.said.iter().filter(|item| item.pinned && seen.insert(&item.text)).cloned().collect()
}

fn add_words(draft: &mut Handoff, facts: &Facts<'_>) {
    let mut messages: Vec<_> = facts.said.iter().filter(|it| !it.pinned).cloned().collect();
    let goal = &facts.previous[Goal];
    if let Some(first) = messages.first().filter(|_| goal.is_empty()) {
        let goal = Handoff::new(first.text.clone())[Goal].remove(0);
        draft[Goal].extend(first.source.map(|source| goal.with_source(source)));
    }
    let mut seen: BTreeSet<_> = goal.iter().chain(&draft[Goal]).map(|it| it.text.clone()).collect();
    messages.reverse();
    messages.retain(|message| seen.insert(message.text.clone()));
    messages.reverse();
    draft[UserMessages] = messages;
    // The previous handoff gives back the pins that it has.
    draft[Constraints] = pins_missing_from(&facts.previous, facts);
}

fn add_files(draft: &mut Handoff, files: &Files) {
    for file in files.in_order() {
        let item = |text: String| Item::new(text).with_source(file.source);
        match &file.state {
            _ if file.is_changed() => draft[FilesChanged].push(changed(files, file)),
            State::Read => draft[FilesRead].push(item(files.show(file).into())),
            State::Refused(why) => draft[Failed]
                .push(item(format!("{CHANGING}{}`", files.show(file))).with_detail(why)),
            _ => {}
        }
    }
    draft[FilesChanged].sort_by(|a, b| a.text.cmp(&b.text));
}

fn changed(files: &Files, file: &File) -> Item {
    let [unconfirmed, removed, moved, elsewhere] = STATE_NOTES;
    let state = match file.state {
        State::Unconfirmed => Some(unconfirmed),
        State::Removed => Some(removed),
        State::Moved => Some(moved),
        _ => None,
    };
    let place = file.is_elsewhere.then_some(elsewhere);
    let note = state.into_iter().chain(place).collect::<Vec<_>>().join(", ");
    Item::new(files.show(file)).with_detail(note).with_source(file.source)
}

/// The last run of each of the latest commands. Chores get the room that the others leave.
fn add_commands(draft: &mut Handoff, facts: &Facts<'_>) {
    let mut seen = BTreeSet::new();
    let mut runs: Vec<_> = facts.runs.iter().rev().filter(|run| !run.line.is_empty()).collect();
    runs.retain(|&run| seen.insert((&run.line, &run.directory)));
    runs.sort_by_key(|run| run.is_chore);
    let left_out = runs.len().saturating_sub(MAX_COMMANDS);
    runs.truncate(MAX_COMMANDS);
    runs.reverse();
    runs.sort_by_key(|run| run.source);
    draft[Commands] = runs.into_iter().map(|run| command(run, &facts.files)).collect();
    if left_out > 0 {
        draft[Notes].push(format!("{MORE_COMMANDS}{left_out}.").into());
    }
}

fn command(run: &Run<'_>, files: &Files) -> Item {
    let cwd = &files.cwd;
    let line = run.line.strip_prefix(&format!("cd {} && ", cwd.as_str())).unwrap_or(&run.line);
    let mut outcome = run.answer.map_or("no result".into(), |answer| {
        let mut outcome = Outcome::of_run(answer.result);
        outcome.is_piped = !run.is_chore && ends_in_filter(line);
        let is_dull = run.is_chore && outcome.status == Status::Succeeded;
        outcome.describe(answer.may_quote && !is_dull)
    });
    let directory = cwd.resolve(&run.directory);
    if directory != cwd.as_str() {
        outcome = format!("in {}, {outcome}", excerpt(cwd.show(&directory), COMMAND_BYTES));
    }
    Item::new(excerpt(line, COMMAND_BYTES)).with_detail(outcome).with_source(run.source)
}

/// Whether the status of `line` is that of a filter, as in `make | tail`.
fn ends_in_filter(line: &str) -> bool {
    let last = line.rsplit_once('|').filter(|(before, _)| !before.ends_with('|'));
    let last = last.filter(|(_, last)| !last.contains("&&") && !last.contains([';', '\n']));
    let program = last.and_then(|(_, last)| last.split_whitespace().next());
    program.is_some_and(|it| is_among(FILTERS, it)) && !line.contains("pipefail")
}

/// The previous handoff, less what a draft has afresh from the log.
fn carried(facts: &Facts<'_>) -> Handoff {
    let mut previous = facts.previous.clone();
    let todos: BTreeSet<_> = facts.todos.iter().map(|(_, todo)| &todo.text).collect();
    let is_settled = |refusal: &str| {
        let path = refusal.strip_prefix(CHANGING).and_then(|rest| rest.strip_suffix('`'));
        path.and_then(|path| facts.files.find(path)).is_some_and(|file| file.state != State::Read)
    };
    let is_replaced = |section: Section, item: &Item| match section {
        UserMessages => facts.is_whole,
        Commands => facts.is_whole && item.source.is_some(),
        Done | InProgress | Blocked | NextSteps => todos.contains(&item.text),
        Failed => is_settled(&item.text),
        Notes => item.text.starts_with(MORE_COMMANDS) || voice::is_introduction(&item.text),
        _ => false,
    };
    for &section in Section::ALL {
        previous[section].retain(|item| item.pinned || !is_replaced(section, item));
    }
    if has_worked_since_summary(facts) {
        for section in [InProgress, Blocked, NextSteps] {
            let open = previous[section].iter_mut().filter(|item| !item.pinned);
            for item in open.filter(|item| !item.topic.ends_with(MAY_BE_DONE)) {
                item.topic = format!("{} {MAY_BE_DONE}", item.topic).trim_start().into();
            }
        }
    }
    for section in [FilesChanged, FilesRead] {
        let is_news = |item: &Item| match facts.files.find(&item.text) {
            Some(file) if !item.pinned && section == FilesChanged => {
                // Claude Code lists the files that it read among those that it changed.
                !(file.is_changed() || facts.is_whole && file.state == State::Read)
            }
            file => item.pinned || file.is_none(),
        };
        previous[section] = previous[section].iter().flat_map(unfold).filter(is_news).collect();
    }
    previous
}

fn has_worked_since_summary(facts: &Facts<'_>) -> bool {
    let files = facts.files.in_order().into_iter().filter(|file| file.is_changed());
    let mut sources = files.map(|file| file.source).chain(facts.runs.iter().map(|run| run.source));
    sources.any(|source| source > facts.summarised_at)
}

/// Gives each changed file the note that the previous handoff had on it, unless the log has one.
fn keep_notes(draft: &mut Handoff, facts: &Facts<'_>) {
    let noted = facts.previous[FilesChanged].iter().filter(|item| !item.detail.is_empty());
    let notes: BTreeMap<_, _> = noted
        .filter(|item| !STATE_NOTES.iter().any(|note| item.detail.starts_with(note)))
        .filter_map(|item| Some((facts.files.show(facts.files.find(&item.text)?), &item.detail)))
        .collect();
    for item in draft[FilesChanged].iter_mut().filter(|item| item.detail.is_empty()) {
        item.detail = notes.get(item.text.as_str()).copied().cloned().unwrap_or_default();
    }
}
