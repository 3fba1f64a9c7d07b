//! The size of a context, with no need to build it.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::tree::Place;
use super::{EntryId, Error, Kind, Session};
use crate::message::{Sizer, Stop};

/// The size at one entry, once it has been worked out. It depends on the path alone.
#[derive(Default)]
pub(super) struct Memo(AtomicUsize);

impl Memo {
    fn get(&self) -> Option<usize> {
        Some(self.0.load(Relaxed)).filter(|&tokens| tokens > 0)
    }

    fn set(&self, tokens: usize) -> usize {
        self.0.store(tokens, Relaxed);
        tokens
    }
}

impl Clone for Memo {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

impl Session {
    /// The size of the context: the last valid usage, plus an estimate of what came after.
    ///
    /// Usage is valid if its reply was not broken off, and no compaction, clear or change of model
    /// has followed. What a mask or an edit saves is taken off it. With none, all is estimated, and that leaves out the tools and any
    /// system prompt that the host keeps outside the session.
    ///
    /// No message is estimated twice between two such changes, so asking after each append is cheap.
    ///
    /// ```
    /// use hayloft::message::{Reply, Usage};
    /// use hayloft::{Message, Session};
    ///
    /// let usage = Usage { input: 190_000, output: 50, ..Usage::default() };
    /// let mut session = Session::new();
    /// session.append(Message::assistant("Done.").with_reply(Reply::new("api", "gpt-5.5").usage(usage)));
    /// assert_eq!(session.tokens(), 190_050);
    /// session.restart("The parser is done.")?;
    /// assert!(session.tokens() < 100);
    /// # Ok::<(), hayloft::session::Error>(())
    /// ```
    pub fn tokens(&self) -> usize {
        self.tokens_of(self.tips.leaf)
    }

    /// What [`tokens`](Self::tokens) would be if `entry` were the leaf.
    ///
    /// # Errors
    ///
    /// If `entry` is not in this session.
    pub fn tokens_at(&self, entry: EntryId) -> Result<usize, Error> {
        Ok(self.tokens_of(Some(self.place(entry)?)))
    }

    /// Estimates with `sizer`, and not with that of each branch's [model](Self::model).
    pub fn set_sizer(&mut self, sizer: Sizer) {
        self.sizer = Some(sizer);
        self.tree.nodes.iter_mut().for_each(|node| node.tokens = Memo::default());
    }

    pub(super) fn sizer(&self, last: Option<Place>) -> Sizer {
        let for_model = || self.tree.model(last).map_or_else(Sizer::default, Sizer::for_model);
        self.sizer.clone().unwrap_or_else(for_model)
    }

    pub(super) fn tokens_of(&self, last: Option<Place>) -> usize {
        let (mut tokens, mut unsized_tail) = (0, Vec::new());
        for place in self.tree.ancestry(last) {
            if let Some(known) = self.tree.node(place).tokens.get().or_else(|| self.anchor(place)) {
                tokens = self.tree.node(place).tokens.set(known);
                break;
            }
            unsized_tail.push(place);
        }
        if unsized_tail.is_empty() {
            return tokens;
        }
        let sizer = self.sizer(last);
        unsized_tail.into_iter().rev().fold(tokens, |tokens, place| {
            let added = self.tree[place].message().map_or(0, |message| sizer.message(message));
            self.tree.node(place).tokens.set(tokens.saturating_add(added))
        })
    }

    /// The size at an entry where it does not follow from the size at its parent.
    fn anchor(&self, place: Place) -> Option<usize> {
        let node = self.tree.node(place);
        let is_new_start =
            node.parent.is_none() || [node.rewrite, node.model_change].contains(&Some(place));
        let estimate = || self.estimate(place).saturating_add(self.overhead(place).unwrap_or(0));
        self.reported(place).or_else(|| is_new_start.then(estimate))
    }

    fn estimate(&self, last: Place) -> usize {
        let context = self.context_of(Some(last));
        // A stand-in may yet give way to its result, which is counted then.
        let written = context.entries().filter_map(|(entry, message)| entry.and(Some(message)));
        self.sizer(Some(last)).request(written, [])
    }

    /// What the last usage had beyond its messages, such as the tools, if only masks and edits have
    /// made it out of date.
    fn overhead(&self, last: Place) -> Option<usize> {
        let tree = &self.tree;
        let is_break = |&at: &Place| match tree[at].kind() {
            Kind::Mask(_) | Kind::Edit(..) => false,
            kind => kind.rewrites() || tree.node(at).model_change == Some(at),
        };
        let source =
            tree.ancestry(Some(last)).find(|at| self.reported(*at).is_some() || is_break(at))?;
        Some(self.reported(source)?.saturating_sub(self.estimate(source)))
    }

    fn reported(&self, place: Place) -> Option<usize> {
        let reply = self.tree[place].message()?.reply.as_ref()?;
        let usage = reply.usage.filter(|usage| usage.prompt() > 0)?;
        let tokens = usage.prompt().saturating_add(usage.output).try_into().unwrap_or(usize::MAX);
        matches!(reply.stop, Stop::Complete | Stop::Length).then_some(tokens)
    }
}
