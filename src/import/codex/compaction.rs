//! A `compacted` line, which replaces the whole history, as a compaction that carries what stays.

use alloc::vec::Vec;

use super::history::{History, Pending};
use super::item::{self, Item};
use crate::import::fields::{gather, object, spoken};
use crate::jsonl::Value;
use crate::message::{Content, Message, Reply, Role, Stop, Text};
use crate::session::{Body, Kind};

/// How many earlier messages are searched for those that stay. An older one is stored again.
const MAX_SEARCHED: usize = 1_024;
/// With no list of what stays, Codex keeps 20,000 tokens of the user's messages, at four bytes each.
const KEPT_BYTES: usize = 80_000;
const SUMMARY_START: &str = "Another language model started to solve this problem";
const SEALED: &str = "[The summary is encrypted. Only the provider that wrote it can read it.]";
const ABSENT: &str = "[No summary was recorded.]";

impl History {
    pub(super) fn compact(&mut self, compacted: Value<'_>, maker: &Reply) {
        self.end_turn(Stop::Complete);
        let mut summary = compacted.text_of("message");
        let (mut carried, mut after) = (Vec::from_iter(self.instructions), Vec::new());
        match compacted.get("replacement_history") {
            Some(history) => {
                let mut before = read_all(history, maker);
                if history.items().any(item::is_sealed_summary) {
                    summary = summary.or_else(|| Some(SEALED.into()));
                } else if let Some((at, text)) = find_summary(&before, summary.as_deref()) {
                    after = before.drain(at..).skip(1).collect();
                    summary = Some(text);
                }
                carried.extend(self.find_or_restate(before));
            }
            None => carried.extend(self.kept_by_default()),
        }
        carried.sort_unstable();
        carried.dedup();
        let summary = summary.unwrap_or_else(|| ABSENT.into());
        let data = gather(compacted.others(&["message", "replacement_history"]));
        self.add_pending(
            Pending::Compaction { summary, carried },
            Body::from(Kind::Lost).with_data(data),
        );
        for message in after {
            self.restate(message);
        }
    }

    /// A context shows carried entries oldest first, so all that follow a new one must be new too.
    fn find_or_restate(&mut self, messages: Vec<Message>) -> Vec<usize> {
        let later = self.keepables(self.leaf).take_while(|&at| Some(at) > self.instructions);
        let mut earlier: Vec<_> = later.take(MAX_SEARCHED).collect();
        let step = |message: Message| {
            let mut oldest_first = core::iter::from_fn(|| earlier.pop());
            let same = oldest_first.find(|&at| self.steps[at].message() == Some(&message));
            same.unwrap_or_else(|| self.restate(message))
        };
        messages.into_iter().map(step).collect()
    }

    fn restate(&mut self, message: Message) -> usize {
        self.add(
            Body::from(Kind::Message(message)).with_data(object(|out| out.flag("restated", true))),
        )
    }

    /// The context that came before the first prompt, and the newest prompts.
    fn kept_by_default(&self) -> Vec<usize> {
        let mut room = Some(KEPT_BYTES);
        let fits = |&&(_, bytes): &&(usize, usize)| {
            room = room.and_then(|room| room.checked_sub(bytes));
            room.is_some()
        };
        let newest = self.prompts.iter().rev().take(MAX_SEARCHED).take_while(fits);
        let mut kept: Vec<_> = newest.map(|&(at, _)| at).collect();
        let before_first = self.prompts.first().map_or(self.leaf, |&(at, _)| self.steps[at].parent);
        kept.extend(self.keepables(before_first).take(MAX_SEARCHED));
        kept.reverse();
        kept
    }
}

/// The items that reach the model.
fn read_all(history: Value<'_>, maker: &Reply) -> Vec<Message> {
    let mut messages: Vec<Message> = Vec::new();
    for value in history.items() {
        let body = match item::read(value) {
            Ok(Item::Reply(blocks)) => spoken(Role::Assistant, blocks),
            Ok(Item::Input(body) | Item::Output(body)) => body,
            Ok(Item::Other(_)) | Err(_) => continue,
        };
        let Kind::Message(mut message) = body.kind else { continue };
        match messages.last_mut() {
            Some(last) if message.role == Role::Assistant && ends_in_call(last) => {
                last.blocks.append(&mut message.blocks);
            }
            _ if message.role == Role::Assistant => {
                messages.push(message.with_reply(maker.clone()))
            }
            _ => messages.push(message),
        }
    }
    messages
}

/// Parallel calls are items of their own, but their results must follow one message.
fn ends_in_call(message: &Message) -> bool {
    matches!(message.blocks.last(), Some(block) if matches!(block.content, Content::Call(_)))
}

/// The place and the text of the user message that holds the summary.
fn find_summary(messages: &[Message], summary: Option<&str>) -> Option<(usize, Text)> {
    let from_user = messages.iter().enumerate().rev().filter(|(_, it)| it.role == Role::User);
    let mut texts = from_user.map(|(at, message)| (at, message.text()));
    let is_summary =
        |text: &str| summary.map_or(text.starts_with(SUMMARY_START), |it| text.ends_with(it));
    texts.find(|(_, text)| is_summary(text)).map(|(at, text)| (at, text.into()))
}
