//! Compaction and branch summaries. The host calls the model, so each is a plan and then its result.

mod cut;
mod prompt;
mod transcript;

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::error::{Cause, Error};
use super::tree::Place;
use super::{About, Context, EntryId, Kind, Note, Session, Summary};
use crate::Budget;
use crate::message::{Message, Stop, Text};
use crate::tokens::Family;
use cut::Steps;
use transcript::{Overflow, Transcript};

const INPUT_TOKENS: usize = 100_000;

/// Options for [`Session::plan_compaction`] and [`Session::plan_rewind`].
///
/// ```
/// use hayloft::{Budget, session::Planner};
///
/// let planner = Planner::new().keep(8_000).input(Budget::tokens(30_000)).focus("the lexer bug");
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Planner {
    keep: cut::Keep,
    input: Option<Budget>,
    instructions: Option<Text>,
    focus: Option<Text>,
}

impl Planner {
    /// Keeps 20,000 tokens, or a quarter of the context if that is less, and gives the summariser up
    /// to 100,000.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps the newest messages, up to this many tokens. Unless it is zero, a prompt or a call that
    /// still waits for its answer is kept whatever its size, unless it is nearly all that there is.
    pub fn keep(mut self, tokens: usize) -> Self {
        self.keep = cut::Keep::Tokens(tokens);
        self
    }

    /// Keeps this entry and all after it.
    pub fn keep_from(mut self, entry: EntryId) -> Self {
        self.keep = cut::Keep::From(entry);
        self
    }

    /// Limits the summariser's whole [prompt](Plan::prompt).
    pub fn input(mut self, budget: Budget) -> Self {
        self.input = Some(budget);
        self
    }

    /// Says what matters most to the user.
    pub fn focus(mut self, focus: impl Into<Text>) -> Self {
        self.focus = Some(focus.into());
        self
    }

    /// Says what to write, in place of a [handoff](crate::handoff).
    pub fn instructions(mut self, instructions: impl Into<Text>) -> Self {
        self.instructions = Some(instructions.into());
        self
    }
}

/// A summary that is yet to be written. Send its [prompt](Self::prompt) to a model, and give the
/// answer to [`Session::apply`].
///
/// ```
/// use hayloft::{Message, Session, session::Planner};
///
/// let mut session = Session::new();
/// for n in 0..100 {
///     session.append(Message::user(format!("Rename module {n}.")));
///     session.append(Message::assistant("Done."));
/// }
/// let plan = session.plan_compaction(&Planner::new().keep(30))?;
/// assert!(plan.prompt().contains("Rename module 0."));
/// session.apply(&plan, "Modules 0 to 98 are renamed.")?;
/// assert_eq!(session.context().len(), 3);
/// # Ok::<(), hayloft::session::Error>(())
/// ```
#[derive(Clone)]
pub struct Plan {
    leaf: EntryId,
    goal: Goal,
    prompt: String,
    summarised: Vec<EntryId>,
    tokens: usize,
    is_partial: bool,
}

#[derive(Clone, Debug)]
enum Goal {
    Compact { keep_from: Option<EntryId>, carried: Vec<EntryId> },
    Rewind { to: Option<EntryId> },
}

impl Plan {
    /// The messages to summarise and then the instructions, to send as one user message.
    pub fn prompt(&self) -> &str {
        &self.prompt
    }

    /// The entries that the summary is to stand for.
    pub fn summarised(&self) -> &[EntryId] {
        &self.summarised
    }

    /// The estimated size of those entries in the context.
    pub fn tokens(&self) -> usize {
        self.tokens
    }

    /// The first entry that a compaction keeps.
    pub fn keep_from(&self) -> Option<EntryId> {
        match self.goal {
            Goal::Compact { keep_from, .. } => keep_from,
            Goal::Rewind { .. } => None,
        }
    }

    /// Whether the summariser's budget could not hold all that was to be summarised. A compaction
    /// then keeps the rest, so compact again. A rewind leaves out the oldest, and its prompt says so.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan")
            .field("goal", &self.goal)
            .field("summarised", &self.summarised.len())
            .field("tokens", &self.tokens)
            .field("is_partial", &self.is_partial)
            .finish_non_exhaustive()
    }
}

impl Session {
    /// Plans to put a summary in the place of the older part of the context. The cut is between
    /// turns if one is near, and never between a call and its result.
    ///
    /// # Errors
    ///
    /// If there is nothing to summarise, the cut asked for is not legal, or the summariser's budget
    /// is too small for anything.
    pub fn plan_compaction(&self, planner: &Planner) -> Result<Plan, Error> {
        let context = self.context();
        let steps = Steps::new(self, &context);
        let cut = steps.cut(planner.keep)?;
        let transcript = Transcript::new(
            self,
            &context.selection,
            steps.to_summarise(cut),
            Overflow::KeepNewest,
        );
        let (prompt, taken) = transcript.fit(&self.input(planner), &prompt::compaction(planner))?;
        let (cut, is_partial) = (steps.after(taken.end).min(cut), taken.end < transcript.len());
        let goal = Goal::Compact { keep_from: steps.first_entry(cut), carried: steps.carried(cut) };
        self.plan(goal, prompt, steps.to_summarise(cut).flatten(), is_partial)
    }

    /// Plans to go back to `to`, or before the first entry, with a summary of what is left behind,
    /// pinned or not. If `to` called tools, it goes back to after their results.
    ///
    /// # Errors
    ///
    /// If `to` is not in this thread, nothing is left behind, or the summariser's budget is too
    /// small for anything.
    pub fn plan_rewind(
        &self,
        to: impl Into<Option<EntryId>>,
        planner: &Planner,
    ) -> Result<Plan, Error> {
        let destination = self.place_of(to.into())?.map(|to| self.after_results(to));
        let (to, context) = (self.id_of(destination), self.context());
        if self.tree.thread(destination) != self.tree.thread(self.tips.leaf) {
            return Err(Cause::OtherThread.into());
        }
        let is_shared = |&at: &Place| self.tree.is_on_path(at, destination);
        let fork = self.id_of(self.tree.ancestry(self.tips.leaf).find(is_shared));
        let steps = Steps::new(self, &context);
        let transcript =
            Transcript::new(self, &context.selection, steps.since(fork), Overflow::DropOldest);
        let (prompt, taken) = transcript.fit(&self.input(planner), &prompt::rewind(planner))?;
        self.plan(Goal::Rewind { to }, prompt, steps.since(fork).flatten(), taken.start > 0)
    }

    /// Carries out a plan, in the thread that it was made in.
    ///
    /// # Errors
    ///
    /// If that thread's context has changed since, `summary` is blank, or a compaction would free
    /// nothing.
    pub fn apply(&mut self, plan: &Plan, summary: impl Into<Text>) -> Result<EntryId, Error> {
        let (tip, summary) = (self.tip_for(plan).ok_or(Cause::Stale)?, not_blank(summary.into())?);
        match plan.goal.clone() {
            Goal::Compact { keep_from, carried } => {
                let kind = Summary::kind(summary, keep_from, carried);
                let summary = kind.message().map_or(0, |it| self.sizer(Some(tip)).message(it));
                if summary >= plan.tokens {
                    return Err(Cause::FreesNothing { summary, replaced: plan.tokens }.into());
                }
                Ok(self.attach(Some(tip), kind))
            }
            Goal::Rewind { to } => {
                let destination = self.place_of(to)?;
                let mut thread = self.lend(self.tree.thread(Some(tip)));
                thread.move_leaf(destination);
                Ok(thread.extend(Note::kind(summary, About::Branch, Some(plan.leaf))))
            }
        }
    }

    /// As [`apply`](Self::apply), with the summariser's whole reply.
    ///
    /// # Errors
    ///
    /// Also if the reply was cut off, failed or called a tool.
    pub fn apply_reply(&mut self, plan: &Plan, reply: &Message) -> Result<EntryId, Error> {
        let fault = match reply.reply.as_ref().map(|reply| reply.stop) {
            Some(Stop::Length) => "ran out of room",
            Some(Stop::Interrupted) => "was interrupted",
            Some(Stop::Error) => "failed",
            _ if reply.calls().next().is_some() => "called a tool",
            _ => return self.apply(plan, reply.text()),
        };
        Err(Cause::Unfinished(fault).into())
    }

    /// Starts afresh from a text that is already written, such as a handoff. Beside it stay only the
    /// pinned messages and any opening system messages.
    ///
    /// # Errors
    ///
    /// If `summary` is blank.
    pub fn restart(&mut self, summary: impl Into<Text>) -> Result<EntryId, Error> {
        let (summary, context) = (not_blank(summary.into())?, self.context());
        let carried = self.pinned_steps(&context).into_iter().collect();
        Ok(self.extend(Summary::kind(summary, None, carried)))
    }

    /// The entries of `context` that a compaction would carry.
    pub(super) fn pinned_steps(&self, context: &Context<'_>) -> BTreeSet<EntryId> {
        Steps::new(self, context).carried
    }

    /// The last of the results that follow `place`, whose calls would otherwise look unanswered.
    fn after_results(&self, place: Place) -> Place {
        let is_result =
            |&at: &Place| self.tree[at].message().is_some_and(|it| it.results().next().is_some());
        let next = |&at: &Place| {
            let results = self.tree.children(Some(at)).filter(is_result);
            results.max_by_key(|&result| self.tree.is_on_path(result, self.tips.leaf))
        };
        core::iter::successors(Some(place), next).last().unwrap_or(place)
    }

    fn input(&self, planner: &Planner) -> Budget {
        let family = || self.model().map_or(Family::CAUTIOUS, Family::for_model);
        planner.input.clone().unwrap_or_else(|| Budget::tokens_by(INPUT_TOKENS, family()))
    }

    fn plan<'m>(
        &self,
        goal: Goal,
        prompt: String,
        messages: impl Iterator<Item = (Option<EntryId>, &'m Message)>,
        is_partial: bool,
    ) -> Result<Plan, Error> {
        let (sizer, mut summarised, mut tokens) = (self.sizer(self.tips.leaf), Vec::new(), 0usize);
        for (entry, message) in messages {
            summarised.extend(entry);
            tokens = tokens.saturating_add(sizer.message(message));
        }
        summarised.sort();
        summarised.dedup();
        let leaf = self.leaf().ok_or(Cause::NothingToSummarise)?;
        Ok(Plan { leaf, goal, prompt, summarised, tokens, is_partial })
    }

    /// The tip of the plan's thread, if nothing that the model sees has changed there.
    fn tip_for(&self, plan: &Plan) -> Option<Place> {
        let planned = self.tree.place(plan.leaf)?;
        let tip = self.tip_of(self.tree.thread(Some(planned)))?;
        let is_unseen = |at: &Place| {
            matches!(self.tree[*at].kind(), Kind::Custom(_) | Kind::Setting(_) | Kind::Model(_))
        };
        let reached = self.tree.ancestry(Some(tip)).find(|at| *at == planned || !is_unseen(at))?;
        let loses_pin = matches!(plan.goal, Goal::Compact { .. })
            && plan.summarised.iter().any(|&entry| self.is_pinned(entry));
        (reached == planned && !loses_pin).then_some(tip)
    }
}

fn not_blank(summary: Text) -> Result<Text, Error> {
    if summary.trim().is_empty() { Err(Cause::EmptySummary.into()) } else { Ok(summary) }
}
