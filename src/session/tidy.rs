//! Notes, as each entry is added, whether it needs no repair. A context then need not look into the
//! messages of most steps, which would miss the processor's cache several times for each.

use super::Kind;
use super::pairing::is_half_of_pair;
use super::tree::{Place, Tree};
use crate::message::{Content, Message, Role};

/// How calls and results stand after an entry.
#[derive(Clone, Copy, Default)]
pub(super) struct Tidiness {
    /// The reply that waits, and the block of its next call.
    waiting: Option<(Place, u32)>,
    is_tidy: bool,
}

impl Tidiness {
    /// Of an entry that is about to be put at `place`.
    pub(super) fn new(tree: &Tree, parent: Option<Place>, place: Place, kind: &Kind) -> Self {
        let before = waiting(tree, parent);
        let after = match (kind, before) {
            (Kind::Note(_), _) => None,
            (Kind::Message(message), None) => opens(message).map(|call| call.map(|at| (place, at))),
            (Kind::Message(message), Some((asker, next))) => tree[asker]
                .message()
                .and_then(|reply| answers(message, reply, next))
                .map(|call| call.map(|at| (asker, at))),
            _ => Some(before),
        };
        Self { waiting: after.flatten(), is_tidy: after.is_some() }
    }
}

/// Splits a stretch of a path into steps, and says of each whether it can be sent as it is.
pub(super) fn steps<'p>(
    tree: &'p Tree,
    path: &'p [Place],
) -> impl Iterator<Item = (&'p [Place], bool)> {
    path.chunk_by(|&at, _| waiting(tree, Some(at)).is_some()).map(|step| {
        let ends = [tree.node(step[0]).parent, step.last().copied()];
        let is_whole = ends.into_iter().all(|end| waiting(tree, end).is_none());
        (step, is_whole && step.iter().all(|&at| tree.node(at).tidiness.is_tidy))
    })
}

fn waiting(tree: &Tree, place: Option<Place>) -> Option<(Place, u32)> {
    tree.node(place?).tidiness.waiting
}

/// The first call of a message, if it can start a step.
fn opens(message: &Message) -> Option<Option<u32>> {
    let can_start = match message.role {
        Role::Assistant => message.results().next().is_none(),
        role => role != Role::Tool && !message.blocks.iter().any(is_half_of_pair),
    };
    can_start.then(|| call_from(message, 0))
}

/// The call that waits after `message`, if that only answers those of `reply`, in order.
fn answers(message: &Message, reply: &Message, next: u32) -> Option<Option<u32>> {
    let are_results = message.role == Role::Tool && !message.blocks.is_empty();
    message.blocks.iter().try_fold(are_results.then_some(Some(next))?, |next, block| {
        match (&reply.blocks[next? as usize].content, &block.content) {
            (Content::Call(call), Content::Result(result)) if call.id == result.call_id => {
                Some(call_from(reply, next? + 1))
            }
            _ => None,
        }
    })
}

fn call_from(reply: &Message, first: u32) -> Option<u32> {
    let mut blocks = (first..).zip(&reply.blocks[first as usize..]);
    blocks.find(|(_, block)| matches!(block.content, Content::Call(_))).map(|(at, _)| at)
}
