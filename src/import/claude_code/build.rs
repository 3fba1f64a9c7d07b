//! Adds the turns to the session, with sidechains as threads and boundaries as compactions.

use alloc::vec;
use alloc::vec::Vec;
use core::iter::successors;

use super::turns::Turns;
use super::{Line, Sort};
use crate::import::Imported;
use crate::import::fields::{dated, trim};
use crate::import::graph::Node;
use crate::message::{Message, Role};
use crate::session::{EntryId, Kind, Session, Summary};

/// Gives the entry that holds each line. The leaf is the end of the conversation that `leaf` is in.
pub(super) fn build(
    mut nodes: Vec<Node<Line>>,
    order: &[usize],
    leaf: Option<usize>,
    out: &mut Imported,
) -> Vec<Option<EntryId>> {
    let turns = Turns::new(&mut nodes, order, out);
    let firsts: Vec<_> = order.iter().copied().filter(|&at| turns.of(at) == at).collect();
    let leaf = turns.after(leaf);
    let mut builder = Builder {
        session: &mut out.session,
        states: main_line(&nodes, &turns, &firsts, leaf),
        entries: vec![None; nodes.len()],
        nodes,
        threads: Vec::new(),
        last_main: None,
    };
    firsts.into_iter().for_each(|turn| builder.add_turn(turn, &turns));
    builder.finish(leaf)
}

struct Builder<'s> {
    session: &'s mut Session,
    nodes: Vec<Node<Line>>,
    /// Of each turn, at its first line.
    states: Vec<State>,
    entries: Vec<Option<EntryId>>,
    threads: Vec<Thread>,
    /// The latest turn outside a thread. A sub-agent's lines follow the reply that started it.
    last_main: Option<EntryId>,
}

#[derive(Clone, Copy, Default)]
struct State {
    /// The main conversation passes through it, even if it is marked as a sidechain.
    is_main: bool,
    /// Messages followed the last boundary, and its summary has not come yet.
    awaits_summary: bool,
    end: Option<EntryId>,
    thread: Option<usize>,
    /// The latest turn after it, in its own thread.
    newest_child: Option<usize>,
}

struct Thread {
    opening: EntryId,
    has_reported: bool,
}

/// A sub-agent's own file has nothing but a sidechain, so the leaf's path counts too.
fn main_line(
    nodes: &[Node<Line>],
    turns: &Turns,
    firsts: &[usize],
    leaf: Option<usize>,
) -> Vec<State> {
    let mut states = vec![State::default(); nodes.len()];
    for &turn in firsts.iter().rev() {
        let Node { parent, item: line, .. } = &nodes[turn];
        states[turn].is_main |=
            Some(turn) == leaf || (line.sort.is_message() && !line.is_sidechain);
        if let Some(above) = turns.after(*parent) {
            states[above].is_main |= states[turn].is_main;
        }
    }
    states
}

impl Builder<'_> {
    fn add_turn(&mut self, turn: usize, turns: &Turns) {
        let above = turns.after(self.nodes[turn].parent);
        let inherited = above.map(|above| self.states[above]).unwrap_or_default();
        let mut state =
            State { is_main: self.states[turn].is_main, newest_child: None, ..inherited };
        let is_sidechain = |at: usize| self.nodes[at].item.is_sidechain;
        if !state.is_main && is_sidechain(turn) && !above.is_some_and(is_sidechain) {
            self.open_thread(turn, &mut state);
        } else if let Some(above) = above {
            self.states[above].newest_child = Some(turn);
        }
        self.compact(turn, above, &mut state);
        for at in turns.lines(turn) {
            self.add_line(at, turn, &mut state);
        }
        if state.thread.is_none() {
            self.last_main = self.entries[turn].or(self.last_main);
        }
        self.states[turn] = state;
    }

    fn add_line(&mut self, at: usize, turn: usize, state: &mut State) {
        let node = &mut self.nodes[at];
        let Some(mut body) = node.item.body.take() else {
            return self.entries[at] = self.entries[turn].filter(|_| node.item.sort.is_message());
        };
        if let (Some(thread), Kind::Message(message)) = (state.thread, &body.kind) {
            self.threads[thread].has_reported = is_report(message);
        }
        body.origin = node.id.take();
        trim(&mut body);
        state.end = Some(self.session.graft(state.end, *body));
        self.entries[at] = state.end;
    }

    /// A sidechain with a parent saw the context so far. One with none began from its brief.
    fn open_thread(&mut self, turn: usize, state: &mut State) {
        let (parent, kind) = match state.end {
            None => (self.last_main, Kind::Agent),
            parent => (parent, Kind::Side),
        };
        let opening = self.add_mark(parent, kind, turn);
        (state.end, state.thread) = (Some(opening), Some(self.threads.len()));
        self.threads.push(Thread { opening, has_reported: false });
    }

    /// Makes a compaction of a summary, or clears the context if other messages come before that.
    fn compact(&mut self, turn: usize, above: Option<usize>, state: &mut State) {
        let kept = above.and_then(|above| match &self.nodes[above].item.sort {
            Sort::Boundary(kept) => Some(kept),
            _ => None,
        });
        match (&self.nodes[turn].item.sort, kept) {
            (Sort::Boundary(_), _) => state.awaits_summary = false,
            (Sort::Summary, _) if state.awaits_summary => state.awaits_summary = false,
            (Sort::Summary, kept) => {
                let first = kept.and_then(|kept| self.entries[*kept.first()?]);
                let keep_from = first.filter(|&first| self.session.leads_to(first, state.end));
                if let Some(body) = &mut self.nodes[turn].item.body
                    && let Kind::Message(message) = &body.kind
                {
                    body.kind = Summary::kind(message.text().into(), keep_from, Vec::new());
                }
            }
            (sort, Some(_)) if sort.is_message() => {
                state.awaits_summary = true;
                state.end = Some(self.add_mark(state.end, Kind::Clear(Vec::new()), turn));
            }
            _ => {}
        }
    }

    /// Adds an entry that no line stands for, with the time of `turn`.
    fn add_mark(&mut self, parent: Option<EntryId>, kind: Kind, turn: usize) -> EntryId {
        let unix_millis = self.nodes[turn].item.body.as_ref().and_then(|body| body.unix_millis);
        self.session.graft(parent, dated(kind.into(), unix_millis))
    }

    fn finish(self, leaf: Option<usize>) -> Vec<Option<EntryId>> {
        for thread in self.threads.iter().filter(|thread| thread.has_reported) {
            self.session.graft(self.session.tip(thread.opening.into()), Kind::Close.into());
        }
        if let Some(last) = successors(leaf, |&turn| self.states[turn].newest_child).last() {
            self.session.branch(self.states[last].end).expect("it was just added");
        }
        self.entries
    }
}

fn is_report(message: &Message) -> bool {
    message.role == Role::Assistant && message.calls().next().is_none()
}
