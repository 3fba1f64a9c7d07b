//! An append-only tree of messages, and the context that each of its paths gives.
//!
//! ```
//! use hayloft::{Message, Session};
//!
//! let mut session = Session::new();
//! let question = session.append(Message::user("Why does the build fail?"));
//! let wrong_turn = session.append(Message::assistant("Perhaps the cache."));
//! session.branch(question)?;
//! session.append(Message::assistant("A header is missing."));
//!
//! let texts: Vec<_> = session.context().messages().map(Message::text).collect();
//! assert_eq!(texts, ["Why does the build fail?", "A header is missing."]);
//! assert_eq!(session.context_at(wrong_turn)?.len(), 2);
//! # Ok::<(), hayloft::session::Error>(())
//! ```
//!
//! History only grows: no entry is ever changed or removed. Nothing here recurses, so a tree may be
//! of any depth.

mod context;
mod entry;

use alloc::vec::Vec;
use core::fmt;

pub use context::Context;
pub use entry::{Entry, EntryId};

use crate::message::Message;

/// A conversation with all of its branches. The *leaf* is the entry that the next message follows.
///
/// Appending and branching take constant time. A context takes time in proportion to its length.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Session {
    /// In the order of their ids, so a parent comes before its children.
    entries: Vec<Entry>,
    /// The first child and the next sibling of each entry, by index.
    links: Vec<Links>,
    roots: Option<Children>,
    leaf: Option<EntryId>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Links {
    children: Option<Children>,
    next_sibling: Option<EntryId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Children {
    first: EntryId,
    last: EntryId,
}

impl Session {
    /// An empty session.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a message after the leaf, and makes it the leaf.
    pub fn append(&mut self, message: impl Into<Message>) -> EntryId {
        let id = self.push(self.leaf, message.into());
        self.leaf = Some(id);
        id
    }

    /// Adds a message after `parent`, such as a tool result that arrives after the user has moved
    /// to another branch. The leaf moves only if it was `parent`. Two messages with one parent are
    /// two branches, so add each of several results after the one before.
    ///
    /// # Errors
    ///
    /// If `parent` is not in this session.
    pub fn append_to(
        &mut self,
        parent: EntryId,
        message: impl Into<Message>,
    ) -> Result<EntryId, Error> {
        self.entry(parent)?;
        Ok(if self.leaf == Some(parent) {
            self.append(message)
        } else {
            self.push(Some(parent), message.into())
        })
    }

    /// Makes `entry` the leaf, so that the next message follows it. With `None`, the next message
    /// starts a new root, as when the first prompt is edited.
    ///
    /// # Errors
    ///
    /// If `entry` is not in this session.
    pub fn branch(&mut self, entry: impl Into<Option<EntryId>>) -> Result<(), Error> {
        self.leaf = entry.into().map(|id| self.entry(id)).transpose()?.map(Entry::id);
        Ok(())
    }

    /// The entry that the next message follows.
    pub fn leaf(&self) -> Option<EntryId> {
        self.leaf
    }

    /// What the model sees at the leaf.
    pub fn context(&self) -> Context<'_> {
        Context::new(self.ancestry(self.leaf))
    }

    /// What the model would see if `entry` were the leaf.
    ///
    /// # Errors
    ///
    /// If `entry` is not in this session.
    pub fn context_at(&self, entry: EntryId) -> Result<Context<'_>, Error> {
        Ok(Context::new(self.ancestry(Some(self.entry(entry)?.id()))))
    }

    /// The entry with this id.
    pub fn get(&self, id: EntryId) -> Option<&Entry> {
        self.entries.get(id.index())
    }

    /// Every entry of every branch, oldest first.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Entry> + DoubleEndedIterator {
        self.entries.iter()
    }

    /// The entries that follow `parent`, oldest first. With `None`, the roots.
    pub fn children(&self, parent: impl Into<Option<EntryId>>) -> impl Iterator<Item = &Entry> {
        let children = match parent.into() {
            Some(parent) => self.links.get(parent.index()).and_then(|links| links.children),
            None => self.roots,
        };
        let first = children.map(|children| children.first);
        core::iter::successors(first, |id| self.links[id.index()].next_sibling)
            .map(|id| &self.entries[id.index()])
    }

    /// The last entry of each branch, oldest first.
    pub fn tips(&self) -> impl Iterator<Item = &Entry> {
        self.entries().filter(|entry| self.links[entry.id().index()].children.is_none())
    }

    fn entry(&self, id: EntryId) -> Result<&Entry, Error> {
        self.get(id).ok_or(Error(Kind::NoSuchEntry(id)))
    }

    fn push(&mut self, parent: Option<EntryId>, message: Message) -> EntryId {
        let id = EntryId::from_index(self.entries.len());
        let siblings =
            parent.map_or(&mut self.roots, |parent| &mut self.links[parent.index()].children);
        let first = siblings.map_or(id, |siblings| siblings.first);
        if let Some(elder) = siblings.replace(Children { first, last: id }) {
            self.links[elder.last.index()].next_sibling = Some(id);
        }
        self.entries.push(Entry::new(id, parent, message));
        self.links.push(Links::default());
        id
    }

    /// From `last` back to its root.
    fn ancestry(&self, last: Option<EntryId>) -> impl Iterator<Item = &Entry> {
        let entry = |id: Option<EntryId>| Some(&self.entries[id?.index()]);
        core::iter::successors(entry(last), move |child| entry(child.parent()))
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session")
            .field("entries", &self.entries.len())
            .field("leaf", &self.leaf)
            .finish()
    }
}

/// A request that a session refused. The session is unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct Error(Kind);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Kind {
    #[error("entry {0} is not in this session")]
    NoSuchEntry(EntryId),
}
