//! Finds the branch that a tool result belongs to, when the leaf has moved since its call.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::tree::{Place, Tree};
use super::{Kind, Session};
use crate::message::{Message, Role, Text};

/// How far back from the leaf a call is looked for before the index is asked.
const NEARBY: usize = 256;
/// How many unanswered calls with one id are told apart. Some servers call each one `call_0`.
const SAME_ID: usize = 16;

/// The calls that have no result on any branch. It is brought up to date only when it is needed.
#[derive(Clone, Default)]
pub(super) struct Unanswered {
    askers: BTreeMap<Text, Vec<Place>>,
    entries_seen: usize,
}

impl Unanswered {
    fn update(&mut self, tree: &Tree) {
        for place in tree.places(core::mem::replace(&mut self.entries_seen, tree.entries.len())) {
            let Some(message) = tree[place].message() else { continue };
            for result in message.results() {
                self.answer(tree, &result.call_id, place);
            }
            for call in message.calls().filter(|_| message.role == Role::Assistant) {
                let askers = self.askers.entry(call.id.clone()).or_default();
                askers.drain(..askers.len().saturating_sub(SAME_ID - 1));
                askers.push(place);
            }
        }
    }

    fn answer(&mut self, tree: &Tree, id: &Text, result: Place) {
        let Some(askers) = self.askers.get_mut(id) else { return };
        if let Some(at) = askers.iter().rposition(|&asker| tree.is_on_path(asker, Some(result))) {
            askers.remove(at);
        }
        if askers.is_empty() {
            self.askers.remove(id);
        }
    }
}

impl Session {
    /// The entry that `message` should follow, if it is a result and that is not the leaf.
    pub(super) fn waiting_for(&mut self, message: &Message) -> Option<Place> {
        let id = &message.results().next().filter(|_| message.role != Role::Assistant)?.call_id;
        if self.last_reply().is_some_and(|reply| reply.calls().any(|call| call.id == *id)) {
            return None;
        }
        self.unanswered.update(&self.tree);
        let askers = self.unanswered.askers.get(id)?;
        let ends: Vec<_> = askers.iter().map(|&asker| self.end_of_branch(asker)).collect();
        ends.last().copied().filter(|_| ends.iter().all(|&end| Some(end) != self.tips.leaf))
    }

    fn last_reply(&self) -> Option<&Message> {
        let recent = self.tree.ancestry(self.tips.leaf).take(NEARBY).map(|at| &self.tree[at]);
        let own = recent.take_while(|entry| !entry.kind().is_boundary());
        own.filter_map(|entry| entry.message()).find(|message| message.role == Role::Assistant)
    }

    /// Where the conversation that `asker` was part of has got to.
    pub(super) fn end_of_branch(&self, asker: Place) -> Place {
        let tree = &self.tree;
        let tip = self.tip_of(tree.thread(Some(asker))).filter(|&tip| {
            let mut since = tree.rewrites(Some(tip)).take_while(|&at| at > asker);
            tree.is_on_path(asker, Some(tip))
                && *tree[tip].kind() != Kind::Close
                && !since.any(|at| tree[at].kind().starts_afresh())
        });
        tip.unwrap_or_else(|| self.newest_end(asker, asker))
    }

    /// Follows the newest child from `start` on, among those that were added after `since`.
    pub(super) fn newest_end(&self, start: Place, since: Place) -> Place {
        let goes_on = |&child: &Place| child > since && !self.tree[child].kind().is_boundary();
        let newest = |&at: &Place| self.tree.children(Some(at)).filter(goes_on).last();
        core::iter::successors(Some(start), newest).last().unwrap_or(start)
    }
}
