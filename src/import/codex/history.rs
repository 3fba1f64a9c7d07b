//! The tree that a rollout makes. It is kept apart from the session until the end, because a reply
//! gains its blocks and its usage over several lines.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::item::is_prompt;
use crate::import::fields::{dated, text, trim};
use crate::message::{Block, Content, Message, Reply, Role, Stop, Text, ToolResult, Usage};
use crate::session::{Body, EntryId, Kind, Session, Summary};
use crate::{Budget, Cap};

#[derive(Default)]
pub(super) struct History {
    /// The time of the line being read.
    pub(super) now: Option<i64>,
    pub(super) steps: Vec<Step>,
    pub(super) leaf: Option<usize>,
    /// The system prompt, which outlives every compaction.
    pub(super) instructions: Option<usize>,
    /// The user's own messages on the way to the leaf, each with the length of its text.
    pub(super) prompts: Vec<(usize, usize)>,
    /// The latest reply of this turn.
    latest: Option<Latest>,
    /// Some versions count a reply's tokens before they record it.
    early_usage: Option<Usage>,
}

pub(super) struct Step {
    pub(super) parent: Option<usize>,
    /// The nearest message at or before this step that a compaction might keep.
    keepable: Option<usize>,
    body: Body,
    /// What gives it its kind, once the steps that it names have their ids.
    pending: Option<Box<Pending>>,
}

pub(super) enum Pending {
    Compaction {
        summary: Text,
        carried: Vec<usize>,
    },
    /// The model saw only this of the step before.
    Cut(Message),
}

struct Latest {
    step: usize,
    unanswered: usize,
    has_output: bool,
    /// A token count or a message came after it.
    is_over: bool,
}

impl Step {
    pub(super) fn message(&self) -> Option<&Message> {
        match &self.body.kind {
            Kind::Message(message) => Some(message),
            _ => None,
        }
    }
}

impl History {
    pub(super) fn add(&mut self, body: Body) -> usize {
        let (at, parent) = (self.steps.len(), self.leaf);
        let is_keepable =
            matches!(&body.kind, Kind::Message(it) if it.role != Role::Tool && it.reply.is_none());
        let keepable = if is_keepable { Some(at) } else { self.keepable(parent) };
        let body = dated(body, self.now);
        self.steps.push(Step { parent, keepable, body, pending: None });
        *self.leaf.insert(at)
    }

    pub(super) fn add_pending(&mut self, pending: Pending, body: Body) {
        let at = self.add(body);
        self.steps[at].pending = Some(Box::new(pending));
    }

    pub(super) fn add_instructions(&mut self, body: Body) {
        self.instructions = Some(self.add(body));
    }

    /// The messages on the way to `last` that are no reply and no result, last first.
    pub(super) fn keepables(&self, last: Option<usize>) -> impl Iterator<Item = usize> {
        core::iter::successors(self.keepable(last), |&at| self.keepable(self.steps[at].parent))
    }

    fn keepable(&self, step: Option<usize>) -> Option<usize> {
        self.steps[step?].keepable
    }

    pub(super) fn input(&mut self, body: Body) {
        let at = self.add(body);
        if let Some(prompt) = self.steps[at].message().filter(|message| is_prompt(message)) {
            self.prompts.push((at, prompt.blocks.iter().filter_map(text).map(str::len).sum()));
            self.early_usage = None;
        }
        if let Some(latest) = &mut self.latest {
            (latest.is_over, latest.unanswered) = (true, 0);
        }
    }

    /// Adds to the latest reply while that is still coming in, and otherwise starts the next.
    pub(super) fn reply(&mut self, mut blocks: Vec<Block>, maker: &Reply) {
        let calls = blocks.iter().filter(|block| matches!(block.content, Content::Call(_))).count();
        let goes_on = |it: &&mut Latest| match (it.has_output, it.is_over) {
            (false, false) => true,
            (true, true) => false,
            _ => it.unanswered > 0,
        };
        if let Some(latest) = self.latest.as_mut().filter(goes_on)
            && let Kind::Message(message) = &mut self.steps[latest.step].body.kind
        {
            latest.unanswered += calls;
            return message.blocks.append(&mut blocks);
        }
        let reply = Reply { usage: self.early_usage.take(), ..maker.clone() };
        let message = Message { role: Role::Assistant, blocks, reply: Some(Box::new(reply)) };
        let step = self.add(Kind::Message(message).into());
        self.latest = Some(Latest { step, unanswered: calls, has_output: false, is_over: false });
    }

    /// The entry keeps all of the output, and the context shows `limit` bytes of it.
    pub(super) fn output(&mut self, body: Body, limit: Option<usize>) {
        if let Some(latest) = &mut self.latest {
            (latest.has_output, latest.unanswered) = (true, latest.unanswered.saturating_sub(1));
        }
        let at = self.add(body);
        let result = self.steps[at].message().and_then(|message| message.results().next());
        if let Some(shown) = result.zip(limit).and_then(|(result, limit)| cut(result, limit)) {
            self.add_pending(Pending::Cut(shown.into()), Kind::Lost.into());
        }
    }

    pub(super) fn count(&mut self, usage: Usage) {
        match self.uncounted_reply() {
            Some(reply) => reply.usage = Some(usage),
            None => self.early_usage = Some(usage),
        }
        self.latest.iter_mut().for_each(|latest| latest.is_over = true);
    }

    /// A reply that had neither called a tool nor been counted ended as the turn did.
    pub(super) fn end_turn(&mut self, stop: Stop) {
        let is_cut_off = |it: &Latest| !it.is_over && !it.has_output && it.unanswered == 0;
        if self.latest.as_ref().is_some_and(is_cut_off)
            && let Some(reply) = self.uncounted_reply()
        {
            reply.stop = stop;
        }
        (self.latest, self.early_usage) = (None, None);
    }

    fn uncounted_reply(&mut self) -> Option<&mut Reply> {
        let Kind::Message(message) = &mut self.steps[self.latest.as_ref()?.step].body.kind else {
            return None;
        };
        message.reply.as_deref_mut().filter(|reply| reply.usage.is_none())
    }

    /// Moves the leaf to just before the last `turns` of the user's messages.
    pub(super) fn roll_back(&mut self, turns: u64) {
        self.end_turn(Stop::Complete);
        let left = self.prompts.len().saturating_sub(turns.try_into().unwrap_or(usize::MAX));
        if let Some((first, _)) = self.prompts.drain(left..).next() {
            self.leaf = self.steps[first].parent;
        }
    }

    pub(super) fn build(self, session: &mut Session) {
        let mut entries: Vec<EntryId> = Vec::with_capacity(self.steps.len());
        for Step { parent, mut body, pending, .. } in self.steps {
            let parent = parent.map(|at| entries[at]);
            match (pending.map(|pending| *pending), parent) {
                (Some(Pending::Compaction { summary, carried }), _) => {
                    body.kind = Summary::kind(
                        summary,
                        None,
                        carried.iter().map(|&at| entries[at]).collect(),
                    );
                }
                (Some(Pending::Cut(shown)), Some(result)) => {
                    body.kind = Kind::Edit(result, Some(Box::new(shown)));
                }
                _ => {}
            }
            trim(&mut body);
            entries.push(session.graft(parent, body));
        }
        session.branch(self.leaf.map(|at| entries[at])).expect("it was just added");
    }
}

/// Nothing if its text is within `limit` bytes. Otherwise all of that is in one capped block.
fn cut(result: &ToolResult, limit: usize) -> Option<ToolResult> {
    let texts = || result.blocks().iter().filter_map(text);
    (texts().map(str::len).sum::<usize>() > limit).then(|| {
        let capped = Cap::new(Budget::bytes(limit)).apply(texts().collect::<Vec<_>>().join("\n"));
        let others = result.blocks().iter().filter(|block| text(block).is_none()).cloned();
        others
            .fold(ToolResult::new(&result.call_id, capped), ToolResult::with)
            .error(result.is_error)
    })
}
