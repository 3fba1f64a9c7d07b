//! Follows each call at once with exactly one result, as every provider demands.
//!
//! It reads forwards and never looks ahead, so appending changes nothing before the first stand-in
//! of the calls that still wait.

use alloc::format;
use alloc::vec::Vec;
use core::{fmt, mem};

use super::selection::Shown;
use super::{Entry, EntryId, Kind};
use crate::cap::one_line;
use crate::fence::fence;
use crate::message::{Block, Content, Message, Role, Text, ToolCall, ToolResult};

const STAND_IN: &str = "[no result: the call was interrupted, or has not finished]";

/// What a [`Context`](super::Context) does to keep calls and results paired. The entries stay as
/// they were.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repair {
    /// This entry's call of this id has no result, so an error stands in for it.
    MissingResult(EntryId, Text),
    /// This entry's result for this id follows no call that waits, so it is shown as text.
    StrayResult(EntryId, Text),
    /// This entry's call of this id is not the model's, so it is shown as text.
    StrayCall(EntryId, Text),
    /// This entry, or its text, lay among results, so it is shown after them.
    Moved(EntryId),
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MissingResult(entry, id) => write!(f, "entry {entry}: call {id:?} has no result"),
            Self::StrayResult(entry, id) => write!(f, "entry {entry}: result {id:?} has no call"),
            Self::StrayCall(entry, id) => {
                write!(f, "entry {entry}: call {id:?} is not the model's")
            }
            Self::Moved(entry) => write!(f, "entry {entry}: moved after the results around it"),
        }
    }
}

/// A message and its entry. A stand-in has none.
pub(super) type Item<'s> = (Option<EntryId>, Shown<'s>);

#[derive(Default)]
pub(super) struct Pairing<'s> {
    pub(super) items: Vec<Item<'s>>,
    pub(super) repairs: Vec<Repair>,
    /// The last reply's place in `items`.
    asker: usize,
    /// Its calls, by id and then in order.
    calls: Vec<Call>,
    waiting: usize,
    /// What must follow the results, but is no reason to give up on them.
    held: Vec<Item<'s>>,
    /// How many of those a result has overtaken.
    overtaken: usize,
}

struct Call {
    id: Text,
    block: usize,
    is_answered: bool,
}

impl<'s> Pairing<'s> {
    /// A message of a tidy step is not looked into.
    #[inline]
    pub(super) fn push(&mut self, entry: &Entry, shown: Shown<'s>, is_tidy: bool) {
        if !is_tidy {
            return self.pair(entry, shown);
        }
        if self.waiting > 0 {
            self.settle();
        }
        self.items.push((Some(entry.id), shown));
    }

    fn pair(&mut self, entry: &Entry, shown: Shown<'s>) {
        let message = shown.message();
        if message.role == Role::Assistant {
            return self.reply(entry.id, shown);
        }
        let results = message.blocks.iter().map_while(Block::result);
        let answers = results.take_while(|result| self.answer(result)).count();
        let rest = &message.blocks[answers..];
        let ends_wait = message.role != Role::Tool
            && !matches!(entry.kind(), Kind::Note(_))
            && (message.blocks.is_empty() || rest.iter().any(|block| block.result().is_none()));
        if rest.iter().any(is_half_of_pair) || (answers > 0 && !rest.is_empty() && self.waiting > 0)
        {
            self.split(entry.id, message, answers);
        } else if answers > 0 {
            self.results(entry.id, shown);
        } else {
            self.held.push((Some(entry.id), shown));
        }
        if ends_wait || self.waiting == 0 {
            self.settle();
        }
    }

    /// Gives the calls that still wait, as their reply's place in `items` and their blocks.
    pub(super) fn finish(&mut self) -> (usize, Vec<usize>) {
        let blocks = self.unanswered().iter().map(|call| call.block).collect();
        self.settle();
        (self.asker, blocks)
    }

    fn reply(&mut self, id: EntryId, mut shown: Shown<'s>) {
        self.settle();
        if shown.message().results().next().is_some() {
            let mut message = shown.message().clone();
            for block in mem::take(&mut message.blocks) {
                match block.content {
                    Content::Call(_) => message.blocks.push(block),
                    _ => self.as_text(id, &block, &mut message.blocks),
                }
            }
            shown = message.into();
        }
        for (block, Block { content, .. }) in shown.message().blocks.iter().enumerate() {
            if let Content::Call(call) = content {
                self.calls.push(Call { id: call.id.clone(), block, is_answered: false });
            }
        }
        self.calls.sort_by(|a, b| a.id.cmp(&b.id));
        (self.asker, self.waiting) = (self.items.len(), self.calls.len());
        self.items.push((Some(id), shown));
    }

    fn answer(&mut self, result: &ToolResult) -> bool {
        let wanted = (&result.call_id, true);
        let at = self.calls.partition_point(|call| (&call.id, !call.is_answered) < wanted);
        let call = self.calls.get_mut(at).filter(|call| call.id == result.call_id);
        let found = call.map(|call| call.is_answered = true).is_some();
        self.waiting -= usize::from(found);
        found
    }

    fn results(&mut self, id: EntryId, shown: Shown<'s>) {
        let passed = &self.held[mem::replace(&mut self.overtaken, self.held.len())..];
        self.repairs.extend(passed.iter().filter_map(|item| item.0).map(Repair::Moved));
        self.items.push((Some(id), shown));
    }

    /// Parts the results that answer a call, of which `answers` lead, from the rest.
    fn split(&mut self, id: EntryId, message: &Message, answers: usize) {
        let (mut results, mut rest) = (message.blocks[..answers].to_vec(), Vec::new());
        let repairs = self.repairs.len();
        for block in &message.blocks[answers..] {
            match block.result() {
                Some(result) if self.answer(result) => results.push(block.clone()),
                _ => self.as_text(id, block, &mut rest),
            }
        }
        if self.repairs.len() == repairs {
            self.repairs.push(Repair::Moved(id));
        }
        if !results.is_empty() {
            self.results(id, Message::new(Role::Tool, results).into());
        }
        let role = if message.role == Role::Tool { Role::User } else { message.role };
        self.held.push((Some(id), Message::new(role, rest).into()));
    }

    fn as_text(&mut self, entry: EntryId, block: &Block, out: &mut Vec<Block>) {
        match &block.content {
            Content::Result(result) => {
                self.repairs.push(Repair::StrayResult(entry, result.call_id.clone()));
                out.extend(retold(result));
            }
            Content::Call(call) => {
                self.repairs.push(Repair::StrayCall(entry, call.id.clone()));
                out.push(retold_call(call));
            }
            _ => out.push(block.clone()),
        }
    }

    /// Stops waiting for results.
    fn settle(&mut self) {
        if mem::take(&mut self.waiting) > 0 {
            let ids: Vec<_> = self.unanswered().iter().map(|call| call.id.clone()).collect();
            for id in ids {
                let entry = self.items[self.asker].0;
                self.repairs.extend(entry.map(|entry| Repair::MissingResult(entry, id.clone())));
                let stand_in = Message::from(ToolResult::new(id, STAND_IN).error(true));
                self.items.push((None, stand_in.into()));
            }
        }
        self.calls.clear();
        if !self.held.is_empty() {
            self.items.append(&mut self.held);
            self.overtaken = 0;
        }
    }

    /// In the order of the calls.
    fn unanswered(&self) -> Vec<&Call> {
        let mut calls: Vec<_> = self.calls.iter().filter(|call| !call.is_answered).collect();
        calls.sort_by_key(|call| call.block);
        calls
    }
}

pub(super) fn is_half_of_pair(block: &Block) -> bool {
    matches!(block.content, Content::Call(_) | Content::Result(_))
}

/// All of its text in one block, then its pictures and documents.
fn retold(result: &ToolResult) -> Vec<Block> {
    let (mut texts, mut blocks) = (Vec::new(), Vec::new());
    for block in result.blocks() {
        match &block.content {
            Content::Text(text) => texts.push(text.as_str()),
            Content::Call(call) => blocks.push(retold_call(call)),
            _ => blocks.push(block.clone()),
        }
    }
    let outcome = if result.is_error { "failed" } else { "returned" };
    let output = fence("tool_output", &texts.join("\n"));
    blocks
        .insert(0, format!("[tool call {} {outcome}]\n{output}", one_line(&result.call_id)).into());
    blocks
}

fn retold_call(call: &ToolCall) -> Block {
    format!("[a call to {}]\n{}", one_line(&call.name), fence("arguments", &call.arguments)).into()
}
