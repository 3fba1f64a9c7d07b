//! The nodes of the tree.

use core::fmt;
use core::num::NonZeroUsize;

use crate::message::Message;

/// Names an entry within its session, and in any clone of it. A later entry has a greater id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryId(NonZeroUsize);

impl EntryId {
    pub(super) fn from_index(index: usize) -> Self {
        Self(NonZeroUsize::MIN.saturating_add(index))
    }

    pub(super) fn index(self) -> usize {
        self.0.get() - 1
    }
}

impl fmt::Display for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A node of a [`Session`](super::Session).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    id: EntryId,
    parent: Option<EntryId>,
    message: Message,
}

impl Entry {
    pub(super) fn new(id: EntryId, parent: Option<EntryId>, message: Message) -> Self {
        Self { id, parent, message }
    }

    /// Its id.
    pub fn id(&self) -> EntryId {
        self.id
    }

    /// The entry that it follows, unless it is a root.
    pub fn parent(&self) -> Option<EntryId> {
        self.parent
    }

    /// Its message. The `Option` leaves room for entries that never reach the model.
    pub fn message(&self) -> Option<&Message> {
        Some(&self.message)
    }
}
