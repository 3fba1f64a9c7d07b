//! Which entries a handoff answers for.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::session::{Entry, EntryId, Kind, Plan};
use crate::{Message, Session};

/// The part of a session that a caller asked about.
#[derive(Clone, Default)]
pub(super) struct Scope {
    /// The entry that the session is taken to end before, and its parent.
    end: Option<(EntryId, Option<EntryId>)>,
    /// What a plan summarises, in order.
    summarised: Option<Vec<EntryId>>,
    keep_from: Option<EntryId>,
    /// Whether pinned messages stay in the context beside the summary.
    pub(super) keeps_pins: bool,
}

impl Scope {
    pub(super) fn of_plan(plan: &Plan) -> Self {
        let summarised = Some(plan.summarised().to_vec());
        Self { end: None, summarised, keep_from: plan.keep_from(), keeps_pins: true }
    }

    pub(super) fn before(entry: &Entry) -> Self {
        let end = Some((entry.id(), entry.parent()));
        match entry.kind() {
            Kind::Compaction(summary) => {
                Self { end, summarised: None, keep_from: summary.keep_from, keeps_pins: true }
            }
            _ => Self { end, ..Self::default() },
        }
    }

    /// The first entry that is covered, unless all the earlier history is too.
    fn first(&self, session: &Session) -> Option<EntryId> {
        let is_summary = |entry: &Entry| matches!(entry.kind(), Kind::Compaction(_));
        let summarised = self.summarised.as_ref()?;
        let has_summary = summarised.iter().filter_map(|&id| session.get(id)).any(is_summary);
        summarised.first().copied().filter(|_| !has_summary)
    }
}

/// An entry, and how it stands to the handoff.
pub(super) struct Event<'s> {
    pub(super) entry: &'s Entry,
    /// The entry that opened its thread.
    pub(super) thread: Option<EntryId>,
    /// It leads to the leaf, and is not on another branch or thread.
    pub(super) is_on_path: bool,
    /// It belongs to the leaf's conversation: no clear lies between them.
    is_related: bool,
    /// The handoff stands for it.
    pub(super) is_covered: bool,
}

pub(super) struct History<'s> {
    pub(super) session: &'s Session,
    /// Every entry, oldest first.
    pub(super) events: Vec<Event<'s>>,
    /// What the host put in the place of a message.
    edits: BTreeMap<EntryId, Option<&'s Message>>,
}

impl<'s> History<'s> {
    pub(super) fn new(session: &'s Session, scope: &Scope) -> Self {
        let leaf = scope.end.map_or(session.leaf(), |(_, parent)| parent);
        let (start, path) = path_since_clear(session, leaf);
        let first = scope.first(session);
        let mut ahead = path.iter().rev().peekable();
        let mut events: Vec<Event<'s>> = Vec::new();
        let entries = session.entries();
        for entry in entries.take_while(|entry| scope.end.is_none_or(|(end, _)| entry.id() < end)) {
            let (id, parent) = (entry.id(), find(&events, entry.parent()));
            let opens = matches!(entry.kind(), Kind::Side | Kind::Agent);
            let thread = if opens { Some(id) } else { parent.and_then(|parent| parent.thread) };
            let is_on_path = ahead.next_if(|next| next.id() == id).is_some();
            // A sub-agent's own clear does not end the work that it was opened for.
            let leaves = matches!(entry.kind(), Kind::Clear(_)) && thread.is_none();
            let inherits = parent.map_or(start.is_none(), |parent| parent.is_related);
            let is_related = is_on_path || Some(id) == start || (inherits && !leaves);
            // A summary stands for what came before it, even if it lies within the kept tail.
            let is_kept = scope.keep_from.is_some_and(|kept| id >= kept)
                && !matches!(entry.kind(), Kind::Compaction(_));
            let is_covered = is_related && Some(id) >= first && !is_kept;
            events.push(Event { entry, thread, is_on_path, is_related, is_covered });
        }
        let edits = path.iter().rev().filter_map(|entry| match entry.kind() {
            Kind::Edit(target, message) => Some((*target, message.as_deref())),
            _ => None,
        });
        Self { session, events, edits: edits.collect() }
    }

    /// What the handoff stands for on the way to the leaf, oldest first.
    pub(super) fn own(&self) -> impl Iterator<Item = &Event<'s>> {
        self.events.iter().filter(|event| event.is_on_path && event.is_covered)
    }

    /// The message of `entry` after any edit. What the host took out must not be quoted back in.
    pub(super) fn edited(&self, entry: &'s Entry) -> Option<&'s Message> {
        self.edits.get(&entry.id()).copied().unwrap_or(entry.message())
    }

    pub(super) fn is_edited(&self, entry: EntryId) -> bool {
        self.edits.contains_key(&entry)
    }
}

/// The clear or sub-agent that `leaf` descends from, and the entries since, last first.
fn path_since_clear(session: &Session, leaf: Option<EntryId>) -> (Option<EntryId>, Vec<&Entry>) {
    let mut path = Vec::new();
    for entry in session.ancestry(leaf) {
        if matches!(entry.kind(), Kind::Clear(_) | Kind::Agent) {
            return (Some(entry.id()), path);
        }
        path.push(entry);
    }
    (None, path)
}

fn find<'e, 's>(events: &'e [Event<'s>], id: Option<EntryId>) -> Option<&'e Event<'s>> {
    let id = id?;
    events.last().filter(|last| last.entry.id() == id).or_else(|| {
        events.binary_search_by_key(&id, |event| event.entry.id()).ok().map(|at| &events[at])
    })
}
