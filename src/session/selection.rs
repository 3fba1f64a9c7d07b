//! Which entries of a path reach the model, and in what form. Calls and results are paired later.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::tree::{Place, Tree};
use super::{Entry, EntryId, Kind, Placeholder, Session, mask, tidy};
use crate::message::Message;

/// A message of a context.
#[derive(Clone)]
pub(super) enum Shown<'s> {
    AsWritten(&'s Message),
    Changed(Box<Message>),
}

impl Shown<'_> {
    pub(super) fn message(&self) -> &Message {
        match self {
            Self::AsWritten(message) => message,
            Self::Changed(message) => message,
        }
    }
}

impl From<Message> for Shown<'_> {
    fn from(message: Message) -> Self {
        Self::Changed(Box::new(message))
    }
}

/// The context is `carried`, `summary`, then the path from number `first` to `last`.
#[derive(Clone)]
pub(super) struct Selection<'s> {
    tree: &'s Tree,
    carried: Vec<Place>,
    pub(super) summary: Option<Place>,
    pub(super) first: u32,
    pub(super) last: Option<Place>,
    rewritten: BTreeMap<Place, Rewritten<'s>>,
}

/// What masks and edits made of an entry.
#[derive(Clone)]
pub(super) struct Rewritten<'s> {
    /// The entry itself, or its last edit.
    pub(super) holder: EntryId,
    /// As it is there. An edit may have taken it out.
    pub(super) message: Option<&'s Message>,
    pub(super) placeholders: Vec<&'s Placeholder>,
}

impl Session {
    pub(super) fn selection(&self, last: Option<Place>) -> Selection<'_> {
        let tree = &self.tree;
        let is_cut = |&at: &Place| !matches!(tree[at].kind(), Kind::Mask(_) | Kind::Edit(..));
        let cut = tree.rewrites(last).find(is_cut);
        let mut first = cut.map_or(0, |at| tree[at].id.number());
        let (summary, carried) = match cut.map(|at| tree[at].kind()) {
            Some(Kind::Compaction(summary)) => {
                first = summary.keep_from.map_or(first, |kept| kept.number().min(first));
                (cut, &summary.carried[..])
            }
            Some(Kind::Clear(carried)) => (None, &carried[..]),
            _ => (None, &[][..]),
        };
        // A log may name anything here.
        let carried =
            carried.iter().filter(|id| id.number() < first).filter_map(|&id| tree.place(id));
        let mut carried: Vec<_> = carried.filter(|&at| tree.is_on_path(at, last)).collect();
        carried.sort();
        carried.dedup();
        let mut selection =
            Selection { tree, carried, summary, first, last, rewritten: BTreeMap::new() };
        selection.find_rewritten(cut);
        selection
    }
}

impl<'s> Selection<'s> {
    /// Whether the entry's message is shown as it was written, if it is selected at all.
    pub(super) fn shows(&self, place: Place) -> Option<bool> {
        let is_selected = own_message(&self.tree[place]).is_some() && self.holds(place);
        is_selected.then(|| !self.rewritten.contains_key(&place))
    }

    pub(super) fn rewritten(&self, entry: EntryId) -> Option<&Rewritten<'s>> {
        self.rewritten.get(&self.tree.place(entry)?)
    }

    /// Gives `each` the messages in order, and whether their step is known to need no repair.
    pub(super) fn for_each<F: FnMut(&'s Entry, Shown<'s>, bool)>(&self, mut each: F) {
        let (tree, path) = (self.tree, self.path());
        let mut changes = self.rewritten.iter().peekable();
        let mut show = |step: &[Place], is_tidy: bool, each: &mut F| {
            let is_tidy =
                is_tidy && changes.peek().is_none_or(|&(next, _)| Some(next) > step.last());
            for &place in step {
                let shown = match changes.next_if(|&(&at, _)| at == place) {
                    Some((_, rewritten)) => rewritten.shown(),
                    None => own_message(&tree[place]).map(Shown::AsWritten),
                };
                shown.into_iter().for_each(|shown| each(&tree[place], shown, is_tidy));
            }
        };
        show(&self.carried, false, &mut each);
        if let Some(entry) = self.summary.map(|at| &tree[at])
            && let Some(message) = entry.message()
        {
            each(entry, Shown::AsWritten(message), false);
        }
        tidy::steps(tree, &path).for_each(|(step, is_tidy)| show(step, is_tidy, &mut each));
    }

    fn path(&self) -> Vec<Place> {
        let start = self.tree.entries.partition_point(|entry| entry.id.number() < self.first);
        let mut path: Vec<_> =
            self.tree.ancestry(self.last).take_while(|at| at.index() >= start).collect();
        path.reverse();
        path
    }

    fn holds(&self, place: Place) -> bool {
        if self.tree[place].id.number() < self.first {
            return self.carried.binary_search(&place).is_ok();
        }
        self.tree.is_on_path(place, self.last)
    }

    fn find_rewritten(&mut self, cut: Option<Place>) {
        let (tree, last) = (self.tree, self.last);
        let is_after = |number: u32| move |&at: &Place| tree[at].id.number() > number;
        let oldest = self.carried.first().map_or(self.first, |&at| tree[at].id.number());
        let masks = tree.rewrites(last).take_while(is_after(self.first));
        let mut rewrites: Vec<_> =
            masks.chain(tree.edits(last).take_while(is_after(oldest))).collect();
        rewrites.sort();
        for at in rewrites {
            match tree[at].kind() {
                Kind::Edit(entry, message) => {
                    let (holder, message) = (tree[at].id, message.as_deref());
                    let edited = Rewritten { holder, message, placeholders: Vec::new() };
                    self.rewritten.extend(self.target(*entry).map(|target| (target, edited)));
                }
                Kind::Mask(placeholders) => {
                    placeholders.iter().for_each(|hidden| self.note_mask(hidden, Some(at) < cut));
                }
                _ => {}
            }
        }
    }

    /// What a compaction carries, it carries whole.
    fn note_mask(&mut self, hidden: &'s Placeholder, is_before_cut: bool) {
        if let Some(at) = self.target(hidden.entry)
            && !(is_before_cut && hidden.entry.number() < self.first)
        {
            let (holder, message) = (hidden.entry, own_message(&self.tree[at]));
            let whole = Rewritten { holder, message, placeholders: Vec::new() };
            self.rewritten.entry(at).or_insert(whole).placeholders.push(hidden);
        }
    }

    fn target(&self, entry: EntryId) -> Option<Place> {
        self.tree.place(entry).filter(|&at| self.holds(at))
    }
}

impl<'s> Rewritten<'s> {
    fn shown(&self) -> Option<Shown<'s>> {
        let mut message = self.message?.clone();
        self.placeholders.iter().for_each(|hidden| mask::cover(&mut message, hidden));
        Some(message.into())
    }
}

/// A compaction that a later one keeps gives nothing: its summary was summarised in turn.
fn own_message(entry: &Entry) -> Option<&Message> {
    entry.message().filter(|_| !matches!(entry.kind(), Kind::Compaction(_)))
}
