//! The entries, and the links that make questions about a path quick. Nothing here recurses.

use alloc::vec::Vec;
use core::iter::successors;
use core::num::NonZeroU32;
use core::ops::Index;

use super::size::Memo;
use super::tidy::Tidiness;
use super::{Entry, EntryId, Kind};

/// Where an entry is in its [`Tree`]. A parent comes before its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place(NonZeroU32);

impl Place {
    fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub(super) fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Default)]
pub(super) struct Tree {
    /// In the order of their ids.
    pub(super) entries: Vec<Entry>,
    pub(super) nodes: Vec<Node>,
    roots: Option<Children>,
}

/// `thread` and the fields after it name the nearest such entry on the path, which may be this one.
#[derive(Clone)]
pub(super) struct Node {
    pub(super) parent: Option<Place>,
    depth: u32,
    /// An ancestor, at a distance that makes a search along the path logarithmic.
    jump: Place,
    children: Option<Children>,
    next_sibling: Option<Place>,
    pub(super) tokens: Memo,
    pub(super) tidiness: Tidiness,
    pub(super) thread: Option<Place>,
    pub(super) rewrite: Option<Place>,
    pub(super) model_change: Option<Place>,
    edit: Option<Place>,
    setting: Option<Place>,
}

#[derive(Clone, Copy)]
struct Children {
    first: Place,
    last: Place,
}

impl Index<Place> for Tree {
    type Output = Entry;

    fn index(&self, place: Place) -> &Entry {
        &self.entries[place.index()]
    }
}

impl Tree {
    /// `entry` has a greater id than the rest, and `parent` is where its parent is.
    pub(super) fn push(&mut self, entry: Entry, parent: Option<Place>) -> Place {
        let place = Place::new(self.entries.len());
        let (above, kind) = (parent.map(|parent| self.node(parent)), entry.kind());
        let nearest = |is_one: bool, field: fn(&Node) -> Option<Place>| {
            if is_one { Some(place) } else { above.and_then(field) }
        };
        let changes_model = model_of(kind).is_some_and(|name| Some(name) != self.model(parent));
        let node = Node {
            parent,
            depth: above.map_or(0, |above| above.depth + 1),
            jump: parent.map_or(place, |parent| self.jump_after(parent)),
            children: None,
            next_sibling: None,
            tokens: Memo::default(),
            tidiness: Tidiness::new(self, parent, place, kind),
            thread: nearest(kind.opens_thread(), |node| node.thread),
            rewrite: nearest(kind.rewrites(), |node| node.rewrite),
            model_change: nearest(changes_model, |node| node.model_change),
            edit: nearest(matches!(kind, Kind::Edit(..)), |node| node.edit),
            setting: nearest(matches!(kind, Kind::Setting(_)), |node| node.setting),
        };
        let siblings = parent.map_or(&mut self.roots, |at| &mut self.nodes[at.index()].children);
        let first = siblings.map_or(place, |siblings| siblings.first);
        if let Some(elder) = siblings.replace(Children { first, last: place }) {
            self.nodes[elder.last.index()].next_sibling = Some(place);
        }
        self.nodes.push(node);
        self.entries.push(entry);
        place
    }

    pub(super) fn node(&self, place: Place) -> &Node {
        &self.nodes[place.index()]
    }

    pub(super) fn last_id(&self) -> Option<EntryId> {
        self.entries.last().map(Entry::id)
    }

    pub(super) fn places(&self, from: usize) -> impl DoubleEndedIterator<Item = Place> + use<> {
        (from..self.entries.len()).map(Place::new)
    }

    pub(super) fn place(&self, id: EntryId) -> Option<Place> {
        // Numbers have no gaps or repeats, except in a fork or after damage.
        let behind = self.last_id()?.number().checked_sub(id.number())?;
        let guess = (self.entries.len() - 1).saturating_sub(behind as usize);
        if self.entries[guess].id == id {
            return Some(Place::new(guess));
        }
        self.entries.binary_search_by_key(&id, Entry::id).ok().map(Place::new)
    }

    /// The entries that have the number of `id`, and those that follow them.
    pub(super) fn places_from(&self, id: EntryId) -> impl Iterator<Item = Place> + use<> {
        self.places(self.entries.partition_point(|entry| entry.id < id.bare()))
    }

    /// With `None`, the roots.
    pub(super) fn children(&self, parent: Option<Place>) -> impl Iterator<Item = Place> {
        let children = parent.map_or(self.roots, |parent| self.node(parent).children);
        successors(children.map(|children| children.first), |&at| self.node(at).next_sibling)
    }

    /// From `last` back to its root.
    pub(super) fn ancestry(&self, last: Option<Place>) -> impl Iterator<Item = Place> {
        successors(last, |&at| self.node(at).parent)
    }

    /// The entries on the path that rewrite the context, last first.
    pub(super) fn rewrites(&self, last: Option<Place>) -> impl Iterator<Item = Place> {
        self.chain(last, |node| node.rewrite)
    }

    pub(super) fn edits(&self, last: Option<Place>) -> impl Iterator<Item = Place> {
        self.chain(last, |node| node.edit)
    }

    /// Whether `place` is on the path that ends at `last`.
    pub(super) fn is_on_path(&self, place: Place, mut last: Option<Place>) -> bool {
        while let Some(at) = last.filter(|&at| at > place) {
            let node = self.node(at);
            last = if (place..at).contains(&node.jump) { Some(node.jump) } else { node.parent };
        }
        last == Some(place)
    }

    /// The entry that opened the thread of `place`. `None` is the main thread.
    pub(super) fn thread(&self, place: Option<Place>) -> Option<Place> {
        self.node(place?).thread
    }

    pub(super) fn model(&self, last: Option<Place>) -> Option<&str> {
        model_of(self[self.node(last?).model_change?].kind())
    }

    pub(super) fn setting(&self, last: Option<Place>, key: &str) -> Option<&str> {
        self.chain(last, |node| node.setting).find_map(|at| match self[at].kind() {
            Kind::Setting(setting) if setting.0 == key => Some(setting.1.as_str()),
            _ => None,
        })
    }

    fn chain(
        &self,
        last: Option<Place>,
        nearest: fn(&Node) -> Option<Place>,
    ) -> impl Iterator<Item = Place> {
        let from = move |place: Option<Place>| nearest(self.node(place?));
        successors(from(last), move |&at| from(self.node(at).parent))
    }

    /// Two jumps of one length merge into one, as in Myers's random-access stack.
    fn jump_after(&self, parent: Place) -> Place {
        let near = self.node(parent);
        let far = self.node(near.jump);
        let is_even = near.depth - far.depth == far.depth - self.node(far.jump).depth;
        if is_even { far.jump } else { parent }
    }
}

fn model_of(kind: &Kind) -> Option<&str> {
    let name = match kind {
        Kind::Model(name) => name,
        Kind::Message(message) => &message.reply.as_ref()?.model,
        _ => return None,
    };
    (!name.is_empty()).then_some(name)
}
