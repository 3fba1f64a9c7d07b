//! Gathers lines into turns: a prompt, or a reply with all of its results, and the asides after it.
//!
//! Parallel calls look like branches in the file, as each result names its own call's line. Between
//! turns, a branch is a real one.

use alloc::vec::Vec;
use alloc::{format, vec};
use core::iter::successors;

use hashbrown::HashMap;

use super::{Line, Sort};
use crate::import::Imported;
use crate::import::graph::Node;
use crate::message::{Message, Reply, Stop, Text, Usage};
use crate::session::Kind;

/// A turn is named by its first line.
pub(super) struct Turns(Vec<Seat>);

#[derive(Clone, Default)]
struct Seat {
    /// The turn that the line is in.
    turn: usize,
    /// The turn that its children follow. That is another one if the line was moved.
    leads_from: usize,
    /// The root or the compaction that its context starts at.
    start: usize,
    /// The next line of its turn.
    next: Option<usize>,
    /// For the first line of a turn, the last.
    last: usize,
}

impl Turns {
    /// Moves the blocks of each reply into its first line.
    pub(super) fn new(nodes: &mut [Node<Line>], order: &[usize], out: &mut Imported) -> Self {
        let mut gatherer = Gatherer {
            turns: Self(vec![Seat::default(); nodes.len()]),
            nodes,
            replies: HashMap::new(),
            askers: HashMap::new(),
        };
        order.iter().for_each(|&at| gatherer.seat(at, out));
        gatherer.turns
    }

    pub(super) fn of(&self, line: usize) -> usize {
        self.0[line].turn
    }

    /// The turn that a child of `parent` follows.
    pub(super) fn after(&self, parent: Option<usize>) -> Option<usize> {
        Some(self.0[parent?].leads_from)
    }

    pub(super) fn lines(&self, turn: usize) -> impl Iterator<Item = usize> {
        successors(Some(turn), |&at| self.0[at].next)
    }
}

struct Gatherer<'n> {
    nodes: &'n mut [Node<Line>],
    turns: Turns,
    /// The latest turn of each reply's id.
    replies: HashMap<Text, usize>,
    /// The turn of each call that has no result yet.
    askers: HashMap<Text, usize>,
}

impl Gatherer<'_> {
    fn seat(&mut self, at: usize, out: &mut Imported) {
        let Node { parent, item: line, .. } = &self.nodes[at];
        let above = self.turns.after(*parent);
        let starts = matches!(line.sort, Sort::Boundary(_) | Sort::Summary);
        let start = parent.filter(|_| !starts).map_or(at, |parent| self.turns.0[parent].start);
        self.turns.0[at] = Seat { turn: at, leads_from: at, start, next: None, last: at };
        let beside = above.filter(|&turn| self.is_same_writer(turn, at));
        match &line.sort {
            Sort::Aside if line.body.is_none() => self.join(at, above),
            Sort::Aside => self.join(at, beside),
            Sort::Results => self.results(at, above, out),
            Sort::Reply { id, .. } => self.reply(at, id.clone(), above),
            Sort::Prompt { interrupts: true } => {
                beside.into_iter().for_each(|it| self.interrupt(it))
            }
            _ => {}
        }
    }

    fn is_same_writer(&self, a: usize, b: usize) -> bool {
        self.nodes[a].item.is_sidechain == self.nodes[b].item.is_sidechain
    }

    fn join(&mut self, at: usize, turn: Option<usize>) {
        let (seats, Some(turn)) = (&mut self.turns.0, turn) else { return };
        (seats[at].turn, seats[at].leads_from) = (turn, turn);
        let last = core::mem::replace(&mut seats[turn].last, at);
        seats[last].next = Some(at);
    }

    fn reply(&mut self, at: usize, id: Option<Text>, above: Option<usize>) {
        let earlier = id.as_ref().and_then(|id| self.replies.get(id)).copied();
        let is_beside = |turn: usize| self.turns.after(self.nodes[turn].parent) == above;
        let same =
            earlier.filter(|&turn| above.is_some() && (above == Some(turn) || is_beside(turn)));
        let turn = same.unwrap_or(at);
        let calls = message(&mut self.nodes[at].item).into_iter().flat_map(|it| it.calls());
        self.askers.extend(calls.map(|call| (call.id.clone(), turn)));
        self.join(at, same);
        if same.is_none() {
            self.replies.extend(id.map(|id| (id, at)));
        }
        let Some([first, next]) = earlier.and_then(|it| self.nodes.get_disjoint_mut([it, at]).ok())
        else {
            return;
        };
        match same {
            Some(_) => merge(&mut first.item, &mut next.item),
            None => count_once(&mut first.item, &mut next.item),
        }
    }

    fn results(&mut self, at: usize, above: Option<usize>, out: &mut Imported) {
        let results = message(&mut self.nodes[at].item).into_iter().flat_map(|it| it.results());
        let asker = results.filter_map(|result| self.askers.remove(&result.call_id)).min();
        let seats = &self.turns.0;
        let asker = asker.filter(|&turn| seats[turn].start == seats[at].start);
        match (asker, above) {
            (Some(asker), Some(above)) if asker != above && self.is_same_writer(asker, at) => {
                let call = self.nodes[asker].line;
                let what =
                    format!("a result is apart from its call; put after the reply on line {call}");
                out.report(self.nodes[at].line, what);
                self.join(at, Some(asker));
                self.turns.0[at].leads_from = above;
            }
            _ => {
                let is_reply =
                    |&turn: &usize| matches!(self.nodes[turn].item.sort, Sort::Reply { .. });
                self.join(at, above.filter(is_reply));
            }
        }
    }

    fn interrupt(&mut self, turn: usize) {
        let line = &mut self.nodes[turn].item;
        if let Sort::Reply { is_finished: false, .. } = line.sort
            && let Some(reply) = reply(line).filter(|reply| reply.stop == Stop::Complete)
        {
            reply.stop = Stop::Interrupted;
        }
    }
}

fn message(line: &mut Line) -> Option<&mut Message> {
    match &mut line.body.as_mut()?.kind {
        Kind::Message(message) => Some(message),
        _ => None,
    }
}

fn reply(line: &mut Line) -> Option<&mut Reply> {
    message(line)?.reply.as_deref_mut()
}

/// Each line repeats the reply's usage, as far as it had got.
fn merge(first: &mut Line, next: &mut Line) {
    if let (Sort::Reply { is_finished, .. }, Sort::Reply { is_finished: true, .. }) =
        (&mut first.sort, &next.sort)
    {
        *is_finished = true;
    }
    if let Some((whole, part)) = reply(first).zip(reply(next)) {
        // With none, it is a second part, whose usage the first part has.
        whole.usage = whole.usage.and(fullest(whole.usage, part.usage));
        if part.stop != Stop::Complete {
            whole.stop = part.stop;
        }
    }
    if let Some((whole, part)) = message(first).zip(message(next)) {
        whole.blocks.append(&mut part.blocks);
    }
    next.body = None;
}

/// A reply that a prompt splits, or that is written again after a compaction, was one request.
fn count_once(first: &mut Line, next: &mut Line) {
    let prompt = |reply: &Reply| reply.usage.map(|usage| usage.prompt());
    if let Some((first, next)) = reply(first).zip(reply(next))
        && prompt(first) == prompt(next)
    {
        first.usage = fullest(first.usage, next.usage.take());
    }
}

fn fullest(a: Option<Usage>, b: Option<Usage>) -> Option<Usage> {
    a.into_iter().chain(b).max_by_key(|usage| usage.output)
}
