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
pub(super) struct Selection<'s> {
    tree: &'s Tree,
    carried: Vec<Place>,
    pub(super) summary: Option<Place>,
    pub(super) first: u32,
    last: Option<Place>,
    /// The masks and edits that may apply, last first.
    rewrites: Vec<&'s Kind>,
}

impl Session {
    pub(super) fn selection(&self, last: Option<Place>) -> Selection<'_> {
        let tree = &self.tree;
        let cut = tree.rewrites(last).find_map(|at| {
            let own = tree[at].id;
            match tree[at].kind() {
                Kind::Compaction(summary) => {
                    let first = summary.keep_from.map_or(own, |first| first.min(own));
                    Some((Some(at), first.number(), &summary.carried[..]))
                }
                Kind::Clear(carried) => Some((None, own.number(), &carried[..])),
                Kind::Agent => Some((None, own.number(), &[][..])),
                _ => None,
            }
        });
        let (summary, first, carried) = cut.unwrap_or_default();
        // A log may name anything here.
        let carried =
            carried.iter().filter(|id| id.number() < first).filter_map(|&id| tree.place(id));
        let mut carried: Vec<_> = carried.filter(|&at| tree.is_on_path(at, last)).collect();
        carried.sort();
        carried.dedup();
        let oldest = carried.first().map_or(first, |&at| tree[at].id.number());
        let rewrites = tree.rewrites(last).take_while(|&at| tree[at].id.number() > oldest);
        let rewrites = rewrites.map(|at| tree[at].kind()).collect();
        Selection { tree, carried, summary, first, last, rewrites }
    }
}

impl<'s> Selection<'s> {
    /// Whether the entry's message is shown as it was written, if it is selected at all.
    pub(super) fn shows(&self, place: Place) -> Option<bool> {
        let entry = &self.tree[place];
        let is_selected = own_message(entry).is_some() && self.holds(place);
        let rewrites_it = |kind: &&Kind| match kind {
            Kind::Mask(placeholders) => placeholders.iter().any(|hidden| hidden.entry == entry.id),
            Kind::Edit(target, _) => *target == entry.id,
            _ => false,
        };
        is_selected.then(|| !self.rewrites.iter().any(rewrites_it))
    }

    /// Gives `each` the messages in order, and whether their step is known to need no repair.
    pub(super) fn for_each<F: FnMut(&'s Entry, Shown<'s>, bool)>(self, mut each: F) {
        let (tree, path) = (self.tree, self.path());
        let mut changes = self.changes().into_iter().peekable();
        let mut show = |step: &[Place], is_tidy: bool, each: &mut F| {
            let is_tidy =
                is_tidy && changes.peek().is_none_or(|(next, _)| Some(next) > step.last());
            for &place in step {
                match (changes.next_if(|&(at, _)| at == place), own_message(&tree[place])) {
                    (Some((_, Some(changed))), _) => {
                        each(&tree[place], Shown::Changed(changed), false)
                    }
                    (None, Some(message)) => each(&tree[place], Shown::AsWritten(message), is_tidy),
                    _ => {}
                }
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

    /// The messages that are masked or edited. `None` is one that was taken out.
    fn changes(&self) -> BTreeMap<Place, Option<Box<Message>>> {
        let mut changes = BTreeMap::new();
        let target = |id: EntryId| self.tree.place(id).filter(|&at| self.holds(at));
        for kind in self.rewrites.iter().rev() {
            match kind {
                Kind::Edit(id, message) => {
                    changes.extend(target(*id).map(|at| (at, message.clone())))
                }
                Kind::Mask(placeholders) => {
                    for Placeholder { entry, block, text } in placeholders {
                        let Some(at) = target(*entry) else { continue };
                        let original = || own_message(&self.tree[at]).cloned().map(Box::new);
                        if let Some(message) = changes.entry(at).or_insert_with(original) {
                            mask::cover(message, *block, text);
                        }
                    }
                }
                _ => {}
            }
        }
        changes
    }
}

/// A compaction that a later one keeps gives nothing: its summary was summarised in turn.
fn own_message(entry: &Entry) -> Option<&Message> {
    entry.message().filter(|_| !matches!(entry.kind(), Kind::Compaction(_)))
}
