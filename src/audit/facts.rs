//! Reads the log once, for both the draft and the audit.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::string::String;
use alloc::vec::Vec;

use super::calls::outcome::{Outcome, Status};
use super::calls::shell::Script;
use super::calls::{self, Action, Meaning};
use super::files::{Files, State, Touch};
use super::history::{Event, History};
use super::path::Cwd;
use super::{Auditor, voice};
use crate::handoff::{Handoff, Item, Section};
use crate::jsonl::{self, Value};
use crate::message::{Role, Stop, ToolCall, ToolResult};
use crate::session::EntryId;

pub(super) struct Facts<'s> {
    pub(super) history: &'s History<'s>,
    /// The user's messages, oldest first. Those that a handoff must keep are pinned.
    pub(super) said: Vec<Item>,
    pub(super) files: Files,
    /// Oldest first.
    pub(super) runs: Vec<Run<'s>>,
    /// The agent's last to-do list.
    pub(super) todos: Vec<(Section, Item)>,
    pub(super) previous: Handoff,
    /// The number of the entry that holds the last summary, or zero.
    pub(super) summarised_at: u32,
    /// Whether the log goes back to the start of the work, and not only to a summary of it.
    pub(super) is_whole: bool,
    /// The place in `runs` of each process that was left running.
    processes: BTreeMap<u64, usize>,
}

/// A command that ran on the way to the leaf.
pub(super) struct Run<'s> {
    pub(super) line: String,
    pub(super) directory: String,
    pub(super) is_chore: bool,
    pub(super) source: u32,
    pub(super) answer: Option<Answer<'s>>,
}

#[derive(Clone, Copy)]
pub(super) struct Answer<'s> {
    pub(super) result: &'s ToolResult,
    /// No edit took it out of the context.
    pub(super) may_quote: bool,
}

struct Call<'s> {
    event: &'s Event<'s>,
    call: &'s ToolCall,
    answer: Option<(&'s Event<'s>, &'s ToolResult)>,
}

impl<'s> Facts<'s> {
    pub(super) fn gather(auditor: &Auditor, history: &'s History<'s>) -> Self {
        let mut facts = Self {
            said: said(auditor, history),
            files: Files::new(Cwd::new(history.session.info("cwd"))),
            runs: Vec::new(),
            todos: Vec::new(),
            previous: Handoff::default(),
            summarised_at: 0,
            is_whole: true,
            processes: BTreeMap::new(),
            history,
        };
        for call in paired(history) {
            facts.take_call(auditor, &call);
        }
        facts.find_previous(auditor);
        facts
    }

    fn find_previous(&mut self, auditor: &Auditor) {
        let summaries = self
            .history
            .own()
            .filter_map(|event| Some((event.entry.id().number(), voice::summary(event.entry)?)));
        let summaries: Vec<_> = summaries.collect();
        let first_words = self.said.iter().find(|it| !it.pinned).and_then(|item| item.source);
        self.is_whole = auditor.previous.is_none()
            && summaries.first().is_none_or(|&(at, _)| first_words.is_some_and(|first| first < at));
        let (at, text) = summaries.last().copied().unwrap_or_default();
        self.summarised_at = at;
        self.previous = auditor.previous.clone().unwrap_or_else(|| Handoff::from_markdown(text));
        self.previous.forget_omissions();
    }

    fn take_call(&mut self, auditor: &Auditor, call: &Call<'s>) {
        let Call { event, answer, .. } = *call;
        let meaning = auditor.meaning(call.call);
        let source = event.entry.id().number();
        let touch =
            Touch { source, is_on_path: event.is_on_path, is_inferred: false, shortfall: None };
        let is_quotable = |event: &Event<'_>| !self.history.is_edited(event.entry.id());
        let answered =
            answer.map(|(event, result)| Answer { result, may_quote: is_quotable(event) });
        let is_shown = event.is_on_path && is_quotable(event);
        // A harness runs none of the calls of a reply that broke off.
        let reply = event.entry.message().and_then(|message| message.reply.as_ref());
        if answer.is_none()
            && reply.is_some_and(|it| matches!(it.stop, Stop::Interrupted | Stop::Error))
        {
            return;
        }
        for action in meaning.actions {
            match action {
                Action::Run(line) => {
                    let run = self.take_script(&line, &meaning.directory, answered, &touch);
                    self.runs.extend(is_shown.then_some(run));
                }
                action => self.take_action(action.within(&meaning.directory), answered, &touch),
            }
        }
        if is_shown {
            self.take_news(meaning.process, meaning.todos, answered, source);
        }
        // An entry's data is read once, with its first result.
        let is_first = |(event, result): &(&Event<'_>, &ToolResult)| {
            let first = event.entry.message().and_then(|message| message.results().next());
            first.is_some_and(|first| core::ptr::eq(first, *result))
        };
        if let Some(data) = answer.filter(is_first).and_then(|(event, _)| event.entry.data()) {
            jsonl::parse(data.as_str(), |data| self.take_nested(auditor, data, &touch));
        }
    }

    fn take_action(&mut self, action: Action, answer: Option<Answer<'_>>, touch: &Touch) {
        let shortfall = answer.map_or(Some(State::Unconfirmed), |Answer { result, may_quote }| {
            let is_read = matches!(action, Action::Read(_));
            let outcome =
                if is_read { Outcome::of_read(result) } else { Outcome::of_write(result) };
            let has_failed = matches!(outcome.status, Status::Failed(_));
            has_failed.then(|| State::Refused(outcome.describe(may_quote && !is_read)))
        });
        self.files.record(&action, &Touch { shortfall, ..touch.clone() });
    }

    fn take_script(
        &mut self,
        line: &str,
        directory: &str,
        answer: Option<Answer<'s>>,
        touch: &Touch,
    ) -> Run<'s> {
        let Script { line, effects, is_chore } = Script::read(line);
        let status = answer.map(|answer| Outcome::of_run(answer.result).status);
        for effect in effects {
            let shortfall = match status {
                Some(Status::Succeeded) => None,
                Some(Status::Failed(code)) if code.is_none() || !effect.is_early => continue,
                _ => Some(State::Unconfirmed),
            };
            let touch = Touch { is_inferred: !effect.is_patch, shortfall, ..touch.clone() };
            self.files.record(&effect.action.within(directory), &touch);
        }
        if let Some(Status::Running(process)) = status.filter(|_| touch.is_on_path) {
            self.processes.insert(process, self.runs.len());
        }
        Run { line, directory: directory.into(), is_chore, source: touch.source, answer }
    }

    /// Takes the later output of a process, or a new to-do list.
    fn take_news(
        &mut self,
        process: Option<u64>,
        todos: Option<Vec<(Section, String)>>,
        answer: Option<Answer<'s>>,
        source: u32,
    ) {
        let run = process.and_then(|it| self.runs.get_mut(*self.processes.get(&it)?));
        if let Some(run) = run {
            run.answer = answer.or(run.answer);
        }
        if let Some(todos) = todos.filter(|_| answer.is_none_or(|it| !it.result.is_error)) {
            let item = |(section, text)| (section, Item::new(text).with_source(source));
            self.todos = todos.into_iter().map(item).collect();
        }
    }

    /// Pi records with a result the calls that its tool made in turn.
    fn take_nested(&mut self, auditor: &Auditor, data: Value<'_>, touch: &Touch) {
        let nested = data.get("nestedCalls").and_then(|it| it.get("calls"));
        for call in nested.into_iter().flat_map(Value::items) {
            let has_failed = call.get("status").is_some_and(|it| it.is("error") || it.is("failed"));
            let parts = call.get("name").and_then(Value::text).zip(call.get("arguments"));
            if let Some((name, arguments)) = parts.filter(|_| !has_failed) {
                let meaning = auditor.meaning(&ToolCall::new("", name, arguments.raw()));
                meaning.actions.iter().for_each(|action| self.files.record(action, touch));
            }
        }
    }
}

impl Auditor {
    fn meaning(&self, call: &ToolCall) -> Meaning {
        let own = self.rules.iter().rev().find_map(|rule| rule(call));
        own.map_or_else(|| calls::common(call), Meaning::from)
    }
}

fn said(auditor: &Auditor, history: &History<'_>) -> Vec<Item> {
    let item = |event: &Event<'_>| {
        let (entry, id) = (event.entry, event.entry.id());
        let pinned = history.session.is_pinned(id);
        let is_injected = auditor.is_injected.as_ref().is_some_and(|test| test(entry));
        let words = voice::words(entry, history.edited(entry)?)?;
        let stays = pinned && auditor.scope.keeps_pins;
        let item = if pinned { Item::new(words).pin() } else { Item::new(words.trim()) };
        (!is_injected && !stays).then(|| item.with_source(id.number()))
    };
    history.own().filter_map(item).collect()
}

/// The calls that the handoff answers for, each with its result, which may have come much later.
fn paired<'s>(history: &'s History<'s>) -> Vec<Call<'s>> {
    let mut calls: Vec<Call<'s>> = Vec::new();
    // Some servers give every call one id, so the calls of the latest reply queue up.
    let mut waiting = BTreeMap::<(Option<EntryId>, &str), VecDeque<usize>>::new();
    for event in &history.events {
        let Some(message) = event.entry.message() else { continue };
        for result in message.results() {
            let Some(queue) = waiting.get_mut(&(event.thread, &result.call_id)) else { continue };
            let at = if queue.len() > 1 { queue.pop_front() } else { queue.front().copied() };
            // A call that was answered on two branches worked if it worked on either.
            let answer = at.map(|at| &mut calls[at].answer);
            if let Some(answer) = answer.filter(|it| it.is_none_or(|(_, first)| first.is_error)) {
                *answer = Some((event, result));
            }
        }
        let first = calls.len();
        for call in message.calls().filter(|_| message.role == Role::Assistant) {
            let queue = waiting.entry((event.thread, &call.id)).or_default();
            if queue.back().is_some_and(|&last| last < first) {
                queue.clear();
            }
            queue.push_back(calls.len());
            calls.push(Call { event, call, answer: None });
        }
    }
    calls.retain(|call| call.event.is_covered);
    calls
}
