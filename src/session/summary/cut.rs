//! Where a context can be cut, and where it should be.

use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use crate::message::{Message, Role};
use crate::session::error::{Cause, Error};
use crate::session::pairing::is_half_of_pair;
use crate::session::{Context, EntryId, Session};

const KEEP_TOKENS: usize = 20_000;
/// What a summary may well take, so that summarising less may free nothing.
const SUMMARY_TOKENS: usize = 2_000;

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Keep {
    #[default]
    Usual,
    Tokens(usize),
    From(EntryId),
}

/// Messages that must stay together, with their entries.
pub(super) type Step<'c> = Vec<(Option<EntryId>, &'c Message)>;

/// A context in steps. A step is a message and the results that follow it. A cut is the index of
/// the first step that is kept.
pub(super) struct Steps<'c> {
    session: &'c Session,
    items: Step<'c>,
    /// Where each step starts in `items`, and then where the last one ends.
    bounds: Vec<usize>,
    summary: Option<EntryId>,
    /// The first step after the summary and what that carried.
    tail: usize,
    /// The step that waits for an answer.
    waiting: Option<usize>,
    pub(super) carried: BTreeSet<EntryId>,
}

impl<'c> Steps<'c> {
    pub(super) fn new(session: &'c Session, context: &'c Context<'_>) -> Self {
        let selection = &context.selection;
        let (items, summary): (Step<'_>, _) =
            (context.entries().collect(), session.id_of(selection.summary));
        let is_kept = |entry: EntryId| Some(entry) != summary && entry.number() >= selection.first;
        let head = items.iter().position(|item| item.0.is_some_and(is_kept)).unwrap_or(items.len());
        let mut bounds =
            [starts(session, &items, 0..head), starts(session, &items, head..items.len())].concat();
        let tail = bounds.partition_point(|&start| start < head);
        bounds.push(items.len());
        let waiting = match (&context.open, items.last()) {
            ((reply, calls), _) if !calls.is_empty() => Some(*reply),
            (_, Some((_, last))) if last.role == Role::User => Some(items.len() - 1),
            _ => None,
        };
        let waiting = waiting.map(|at| bounds.partition_point(|&start| start <= at) - 1);
        let carried = context.system_prompt().collect();
        let mut steps = Self { session, items, bounds, summary, tail, waiting, carried };
        steps.carry_pins();
        steps
    }

    /// The cut that `keep` asks for. It leaves something to summarise.
    pub(super) fn cut(&self, keep: Keep) -> Result<usize, Error> {
        let cut = match keep {
            Keep::From(entry) => self.cut_at(entry)?,
            Keep::Tokens(0) => self.len(),
            Keep::Tokens(tokens) => self.cut_keeping(Some(tokens)),
            Keep::Usual => self.cut_keeping(None),
        };
        let is_worth_it = cut >= self.least() || (cut == self.len() && self.summary.is_some());
        if is_worth_it { Ok(cut) } else { Err(Cause::NothingToSummarise.into()) }
    }

    /// All before `cut` that is not carried. The steps up to the least useful cut come as one, so
    /// that any number of these ends at a legal cut.
    pub(super) fn to_summarise(&self, cut: usize) -> impl Iterator<Item = Step<'c>> {
        let least = self.least().min(cut);
        let steps = core::iter::once(0..least).chain((least..cut).map(|step| step..step + 1));
        steps.map(|steps| {
            self.items(steps).iter().filter(|item| !self.is_carried(item.0)).copied().collect()
        })
    }

    /// The cut after this many of [`to_summarise`](Self::to_summarise), which is one or more.
    pub(super) fn after(&self, count: usize) -> usize {
        self.least() + count - 1
    }

    /// What the context has from entries after `fork`.
    pub(super) fn since(&self, fork: Option<EntryId>) -> impl Iterator<Item = Step<'c>> {
        let newer = move |step| self.step(step).iter().filter(move |item| item.0 > fork).copied();
        (0..self.len())
            .map(move |step| newer(step).collect::<Step<'_>>())
            .filter(|step| !step.is_empty())
    }

    pub(super) fn first_entry(&self, cut: usize) -> Option<EntryId> {
        self.items[self.bounds[cut]..].iter().filter_map(|item| item.0).min()
    }

    /// The entries before `cut` that stay in the context.
    pub(super) fn carried(&self, cut: usize) -> Vec<EntryId> {
        let kept = self.first_entry(cut);
        self.carried.iter().copied().filter(|&entry| kept.is_none_or(|kept| entry < kept)).collect()
    }

    fn carry_pins(&mut self) {
        for step in 0..self.len() {
            let items = &self.items[self.bounds[step]..self.bounds[step + 1]];
            let is_pinned = |entry: EntryId| self.session.is_pinned(entry);
            let is_paired = |message: &Message| message.blocks.iter().any(is_half_of_pair);
            let pins_a_pair =
                items.iter().any(|item| item.0.is_some_and(is_pinned) && is_paired(item.1));
            let stays = |&(entry, message): &(Option<EntryId>, &Message)| {
                entry.filter(|&entry| is_pinned(entry) || (pins_a_pair && is_paired(message)))
            };
            self.carried.extend(items.iter().filter_map(stays));
        }
    }

    fn cut_at(&self, entry: EntryId) -> Result<usize, Error> {
        let holds = |&step: &usize| self.step(step).iter().any(|item| item.0 == Some(entry));
        let step = (0..self.len()).find(holds).ok_or(Cause::NotInContext(entry))?;
        match self.step(step)[0] {
            _ if step < self.tail => Err(Cause::NothingToSummarise.into()),
            (first, _) if first == Some(entry) => Ok(step),
            _ => Err(Cause::IllegalCut(entry).into()),
        }
    }

    fn cut_keeping(&self, tokens: Option<usize>) -> usize {
        let sizer = self.session.sizer(self.session.tips.leaf);
        let mut kept = vec![0usize; self.len() + 1];
        for step in (0..self.len()).rev() {
            let sizes = self.step(step).iter().map(|item| sizer.message(item.1));
            kept[step] = sizes.fold(kept[step + 1], usize::saturating_add);
        }
        let tokens = tokens.unwrap_or(KEEP_TOKENS.min(kept[0] / 4));
        let fullest = kept.partition_point(|&kept| kept > tokens).max(self.tail);
        let mut near = (fullest..self.len()).take_while(|&cut| kept[cut] >= tokens / 2);
        let cut = near.find(|&cut| self.step(cut)[0].1.role == Role::User).unwrap_or(fullest);
        let least = self.least();
        let leaves_enough = |&waiting: &usize| {
            let before = kept[least - 1].saturating_sub(kept[waiting]);
            waiting >= least && (before >= SUMMARY_TOKENS || before >= kept[waiting] / 10)
        };
        self.waiting.filter(leaves_enough).map_or(cut, |waiting| cut.min(waiting))
    }

    /// The earliest cut that summarises more than the last summary. Past the end if there is none.
    fn least(&self) -> usize {
        let is_new = |entry: Option<EntryId>| entry != self.summary && !self.is_carried(entry);
        let has_news =
            |&step: &usize| self.step(step).iter().any(|item| item.0.is_some() && is_new(item.0));
        ((0..self.len()).find(has_news).unwrap_or(self.len()) + 1).max(self.tail)
    }

    /// A stand-in is made anew for as long as its call stays, so it is never summarised.
    fn is_carried(&self, entry: Option<EntryId>) -> bool {
        entry.is_none_or(|entry| self.carried.contains(&entry))
    }

    fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    fn step(&self, step: usize) -> &[(Option<EntryId>, &'c Message)] {
        self.items(step..step + 1)
    }

    fn items(&self, steps: Range<usize>) -> &[(Option<EntryId>, &'c Message)] {
        &self.items[self.bounds[steps.start]..self.bounds[steps.end]]
    }
}

/// Where the steps within `range` start.
fn starts(session: &Session, items: &Step<'_>, range: Range<usize>) -> Vec<usize> {
    let (first, mut newest) = (range.start, None);
    let starts_step = |&at: &usize| {
        let (entry, shown) = items[at];
        // A note that a result overtook is older than that result, so no cut can be just before it.
        let is_in_order = entry > newest;
        newest = newest.max(entry);
        let written = entry.and_then(|entry| session.get(entry)?.message()).unwrap_or(shown);
        at == first || (is_in_order && shown.results().chain(written.results()).next().is_none())
    };
    range.filter(starts_step).collect()
}
