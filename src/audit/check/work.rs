//! Finds the open work that a handoff neither keeps nor closes.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::index::Index;
use crate::audit::calls::outcome::{Outcome, Status};
use crate::audit::facts::Facts;
use crate::audit::words::{is_among, sentences, stems, words};
use crate::audit::{Fault, Finding};
use crate::handoff::Section::{self, *};
use crate::handoff::{Handoff, Item};

/// This many shared words are enough, however long the item is.
const PLENTY: usize = 5;
/// How much of an item or a topic says what it is about.
const LEAD_BYTES: usize = 400;

pub(super) fn vanished(facts: &Facts<'_>, handoff: &Handoff) -> Vec<Finding> {
    let open = open_work(facts);
    if open.is_empty() {
        return Vec::new();
    }
    let points: Vec<_> = open.iter().map(|item| point(&item.text)).collect();
    let originals: BTreeSet<_> = open.iter().map(|item| words(&item.text)).collect();
    let (mut copies, mut sources, mut others) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
    for (section, item) in handoff.items().filter(|&(section, _)| tells_of_work(section)) {
        // The copy of one item cannot also stand for another.
        let text = words(&item.text);
        if originals.contains(&text) {
            copies.insert(text);
        } else {
            sources.extend(item.source.filter(|_| is_open(section) || section == Some(Done)));
            others.extend(
                accounts(item).map(|stems| Account { stems, is_done: section == Some(Done) }),
            );
        }
    }
    let accounts = Accounts {
        earlier: Index::new(points.iter().map(Vec::as_slice)),
        index: Index::new(others.iter().map(|it| &it.stems[..])),
        accounts: &others,
    };
    let (ran, own_sources) = (commands_since(facts), lone_sources(&open));
    let is_accounted_for = |item: &Item, point: &[String]| {
        copies.contains(&words(&item.text))
            || item.source.is_some_and(|it| own_sources.contains(&it) && sources.contains(&it))
            || accounts.tell_of(point)
            || accounts.close(&item.topic)
            || command_in(&item.text).is_some_and(|command| ran.contains(command))
    };
    let gone = open.iter().zip(&points).filter(|(item, point)| !is_accounted_for(item, point));
    gone.map(|(item, _)| Finding::new(Fault::VanishedWork, &item.text, item.source)).collect()
}

/// That of the previous handoff and of the agent's to-do list, less what the list has finished.
fn open_work<'f>(facts: &'f Facts<'_>) -> Vec<&'f Item> {
    let done = facts.todos.iter().filter(|(section, _)| *section == Done);
    let mut seen: BTreeSet<_> = done.map(|(_, item)| words(&item.text)).collect();
    let todos = facts.todos.iter().map(|(section, item)| (Some(*section), item));
    let items = facts.previous.items().chain(todos).filter(|&(section, _)| is_open(section));
    let is_work = |item: &&Item| !item.is_filler() && !item.pinned && !item.text.starts_with("```");
    items.map(|(_, item)| item).filter(is_work).filter(|it| seen.insert(words(&it.text))).collect()
}

fn is_open(section: Option<Section>) -> bool {
    matches!(section, Some(InProgress | Blocked | NextSteps | Tasks))
}

/// A request that is quoted says nothing of what became of it.
fn tells_of_work(section: Option<Section>) -> bool {
    !matches!(section, Some(Constraints | UserMessages | ReadFirst | FilesRead))
}

/// The stems of an item's first sentence.
fn point(text: &str) -> Vec<String> {
    let line = without_label(lead(text).lines().next().unwrap_or_default());
    sentences(line).map(|it| stems(&words(it))).find(|it| !it.is_empty()).unwrap_or_default()
}

/// Without a start such as `Step 2:`, which the next handoff need not repeat.
fn without_label(line: &str) -> &str {
    let is_label = |start: &str| {
        start.split(' ').count() <= 2 && start.trim_end_matches('*').ends_with(char::is_numeric)
    };
    line.split_once(": ").filter(|(start, _)| is_label(start)).map_or(line, |(_, rest)| rest)
}

fn lead(text: &str) -> &str {
    &text[..text.floor_char_boundary(LEAD_BYTES)]
}

/// The stems of each line of an item, and of its topic.
fn accounts(item: &Item) -> impl Iterator<Item = Vec<String>> {
    let first = [item.text.lines().next().unwrap_or_default(), lead(&item.detail)].join(" ");
    let lines = item.text.lines().skip(1).chain(item.detail.lines()).chain([lead(&item.topic)]);
    [stems(&words(&first))].into_iter().chain(lines.map(|line| stems(&words(line))))
}

/// The sources that only one of `items` has, which a rewording is then known by.
fn lone_sources(items: &[&Item]) -> BTreeSet<u32> {
    let mut sources: Vec<_> = items.iter().filter_map(|item| item.source).collect();
    sources.sort_unstable();
    sources.chunk_by(u32::eq).filter(|run| run.len() == 1).map(|run| run[0]).collect()
}

/// The commands that have succeeded since the last summary, in their parts.
fn commands_since<'f>(facts: &'f Facts<'_>) -> BTreeSet<&'f str> {
    let runs = facts.runs.iter().filter(|run| run.source > facts.summarised_at && !run.is_chore);
    let succeeded = runs.filter(|run| {
        run.answer.is_some_and(|it| Outcome::of_run(it.result).status == Status::Succeeded)
    });
    let parts = succeeded.flat_map(|run| run.line.split("&&"));
    parts.map(|part| part.split(" 2>&1").next().unwrap_or(part).trim()).collect()
}

/// The command of a step such as ``Run `make check` ``.
fn command_in(step: &str) -> Option<&str> {
    let mut parts = step.split('`');
    let is_order = words(parts.next()?).iter().all(|it| is_among("run test verify via with", it));
    parts.next().filter(|_| is_order)
}

struct Account {
    stems: Vec<String>,
    is_done: bool,
}

/// What the new handoff says in words of its own.
struct Accounts<'a> {
    accounts: &'a [Account],
    index: Index<'a>,
    earlier: Index<'a>,
}

impl Accounts<'_> {
    fn tell_of(&self, point: &[String]) -> bool {
        // Of "Test the lexer" and "Test the parser", only the last words tell which is meant.
        let own: Vec<_> = point.iter().filter(|it| self.earlier.with(it).len() == 1).collect();
        point.is_empty()
            || self.index.candidates(point).map(|at| &self.accounts[at]).any(|account| {
                let is_singled_out = own.is_empty() || own.iter().any(|stem| account.has(stem));
                account.shares(point) && is_singled_out
            })
    }

    /// Whether finished work names the heading that a step stood under.
    fn close(&self, topic: &str) -> bool {
        let last = &topic[topic.ceil_char_boundary(topic.len().saturating_sub(LEAD_BYTES))..];
        let point = point(last.rsplit(" / ").next().unwrap_or_default());
        let mut accounts = self.index.candidates(&point).map(|at| &self.accounts[at]);
        accounts.any(|account| account.is_done && account.shares(&point))
    }
}

impl Account {
    fn has(&self, stem: &String) -> bool {
        self.stems.binary_search(stem).is_ok()
    }

    fn shares(&self, point: &[String]) -> bool {
        let shared = point.iter().filter(|stem| self.has(stem)).count();
        shared >= PLENTY || shared == point.len() || (shared >= 2 && 2 * shared >= point.len())
    }
}
