//! An append-only tree of messages, its log, and the context that each of its paths gives.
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
//!
//! let file = session.take_records(); // the host appends these wherever it likes
//! assert_eq!(Session::load(file)?.session, session);
//! # Ok::<(), hayloft::session::Error>(())
//! ```
//!
//! History only grows: no entry is ever changed or removed. Nothing here recurses, so a tree may be
//! of any depth.

mod clear;
mod context;
mod draw;
mod entry;
mod error;
mod fork;
mod id;
mod late;
mod log;
mod marks;
mod mask;
mod pairing;
mod redact;
mod selection;
mod size;
mod summary;
mod threads;
mod tips;
mod tree;

use alloc::boxed::Box;
use core::fmt;

pub use context::Context;
pub(crate) use entry::Body;
pub use entry::{About, Entry, Kind, Note, Placeholder, Summary};
use error::Cause;
pub use error::Error;
pub use id::EntryId;
pub use log::{Loaded, Loader};
pub use pairing::Repair;
pub use summary::{Plan, Planner};
pub use threads::{On, Thread};
use tips::{Opening, Tips};
use tree::{Place, Tree};

use crate::Time;
use crate::message::{Json, Message, Sizer, Text};

/// A conversation with all of its branches. The *leaf* is the entry that the next message follows.
///
/// Appending, branching and asking for [the size](Self::tokens) take no longer as the session
/// grows. A context takes time in proportion to its length.
#[derive(Clone, Default)]
pub struct Session {
    tree: Tree,
    tips: Tips,
    marks: marks::Marks,
    /// The thread that has the leaf, while [`on`](Self::on) has lent it to another.
    home: Option<Opening>,
    unanswered: late::Unanswered,
    unsaved: log::Unsaved,
    unix_millis: Option<i64>,
    sizer: Option<Sizer>,
}

impl Session {
    /// An empty session.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a message after the leaf, and makes it the leaf.
    ///
    /// A tool result whose call waits on another branch or thread goes there instead, and the leaf
    /// stays.
    pub fn append(&mut self, message: impl Into<Message>) -> EntryId {
        self.append_with(message, None)
    }

    /// As [`append`](Self::append), with [data](Entry::data) of the host's own.
    pub fn append_with(
        &mut self,
        message: impl Into<Message>,
        data: impl Into<Option<Json>>,
    ) -> EntryId {
        let message = message.into();
        let parent = self.waiting_for(&message).or(self.tips.leaf);
        self.attach(parent, Body::from(Kind::Message(message)).with_data(data.into()))
    }

    /// Adds a message after `parent`. The leaf moves only if it was `parent`. Two messages with one
    /// parent are two branches, so add each of several results after the one before.
    ///
    /// # Errors
    ///
    /// If `parent` is not in this session.
    pub fn append_to(
        &mut self,
        parent: EntryId,
        message: impl Into<Message>,
    ) -> Result<EntryId, Error> {
        Ok(self.attach(Some(self.place(parent)?), Kind::Message(message.into())))
    }

    /// Adds an entry of the host's own, which never reaches the model.
    pub fn append_custom(&mut self, name: impl Into<Text>, data: Json) -> EntryId {
        self.extend(Body::from(Kind::Custom(name.into())).with_data(Some(data)))
    }

    /// Makes `entry` the leaf, so that the next message follows it. With `None`, the next message
    /// starts a new root, as when the first prompt is edited.
    ///
    /// # Errors
    ///
    /// If `entry` is not in this session.
    pub fn branch(&mut self, entry: impl Into<Option<EntryId>>) -> Result<(), Error> {
        self.place_of(entry.into()).map(|leaf| self.move_leaf(leaf))
    }

    /// The entry that the next message follows.
    pub fn leaf(&self) -> Option<EntryId> {
        self.id_of(self.tips.leaf)
    }

    /// Gives entries this time from now on, to the millisecond.
    pub fn set_time(&mut self, now: impl Into<Time>) {
        self.unix_millis = Some(now.into().unix_millis());
    }

    /// Records that this branch uses another model from here on.
    pub fn set_model(&mut self, model: impl Into<Text>) -> EntryId {
        self.extend(Kind::Model(model.into()))
    }

    /// The model that was last set, or that last replied, on the way to the leaf.
    pub fn model(&self) -> Option<&str> {
        self.tree.model(self.tips.leaf)
    }

    /// Records a setting of this branch from here on, such as how hard the model should think.
    pub fn set(&mut self, key: impl Into<Text>, value: impl Into<Text>) -> EntryId {
        self.extend(Kind::Setting(Box::new((key.into(), value.into()))))
    }

    /// The value that `key` was last set to on the way to the leaf.
    pub fn setting(&self, key: &str) -> Option<&str> {
        self.tree.setting(self.tips.leaf, key)
    }

    /// The entry with this id.
    pub fn get(&self, id: EntryId) -> Option<&Entry> {
        self.tree.place(id).map(|place| &self.tree[place])
    }

    /// The entry that a user or a model named, as `42`, `#42` or in full.
    ///
    /// # Errors
    ///
    /// If there is none, or if two writers each used the number and neither entry leads to the leaf.
    pub fn find(&self, name: &str) -> Result<&Entry, Error> {
        let id: EntryId = name.trim().trim_start_matches('#').parse()?;
        let numbered = || self.tree.places_from(id).take_while(|&at| self.tree[at].id.bare() == id);
        let place = match (numbered().next(), numbered().nth(1)) {
            (None, _) => self.place(id)?,
            (Some(only), None) => only,
            (_, Some(second)) => numbered()
                .find(|&at| self.tree.is_on_path(at, self.tips.leaf))
                .ok_or(Cause::Ambiguous(self.tree[second].id))?,
        };
        Ok(&self.tree[place])
    }

    /// Every entry of every branch, oldest first.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Entry> + DoubleEndedIterator {
        self.tree.entries.iter()
    }

    /// `last` and the entries that lead to it, back to the root. Those that a compaction or a clear
    /// took out of the context are among them.
    pub fn ancestry(&self, last: impl Into<Option<EntryId>>) -> impl Iterator<Item = &Entry> {
        self.tree.ancestry(last.into().and_then(|id| self.tree.place(id))).map(|at| &self.tree[at])
    }

    /// The entries that follow `parent`, oldest first. With `None`, the roots.
    pub fn children(&self, parent: impl Into<Option<EntryId>>) -> impl Iterator<Item = &Entry> {
        let parent = self.place_of(parent.into()).into_iter();
        parent.flat_map(|parent| self.tree.children(parent)).map(|at| &self.tree[at])
    }

    /// The last entry of each branch, oldest first.
    pub fn tips(&self) -> impl Iterator<Item = &Entry> {
        let is_tip = |&at: &Place| self.tree.children(Some(at)).next().is_none();
        self.tree.places(0).filter(is_tip).map(|at| &self.tree[at])
    }

    /// Adds an imported entry after `parent`, which is in this session, as the tip of its thread.
    /// The same file always gives the same entries, so they need no fingerprint.
    #[cfg(feature = "import")]
    pub(crate) fn graft(&mut self, parent: Option<EntryId>, body: Body) -> EntryId {
        let above = self.place_of(parent).expect("importers name only entries that they added");
        let is_aside = body.kind.opens_thread() || self.tree.thread(above).is_some();
        let id = EntryId::after(self.tree.last_id());
        let place = self.tree.push(Entry { id, parent, is_aside, body }, above);
        self.tips.move_tip(&self.tree, Some(place));
        id
    }

    /// Whether `entry` is on the path that ends at `last`.
    #[cfg(feature = "import")]
    pub(crate) fn leads_to(&self, entry: EntryId, last: Option<EntryId>) -> bool {
        let last = last.and_then(|id| self.tree.place(id));
        self.tree.place(entry).is_some_and(|at| self.tree.is_on_path(at, last))
    }

    fn extend(&mut self, body: impl Into<Body>) -> EntryId {
        self.attach(self.tips.leaf, body)
    }

    fn attach(&mut self, above: Option<Place>, body: impl Into<Body>) -> EntryId {
        let (parent, body) =
            (self.id_of(above), Body { unix_millis: self.unix_millis, ..body.into() });
        let id = EntryId::after(self.tree.last_id()).fingerprinted((parent, &body));
        let place = self.tree.push(Entry { id, parent, is_aside: true, body }, above);
        if self.tips.follow(&self.tree, place, above)
            && self.tree.thread(Some(place)) == self.home()
        {
            self.tree.entries[place.index()].is_aside = false;
        }
        id
    }

    fn move_leaf(&mut self, leaf: Option<Place>) {
        self.tips.move_leaf(&self.tree, leaf);
        self.unsaved.tips.insert(self.tree.thread(leaf));
    }

    fn tip_of(&self, thread: Opening) -> Option<Place> {
        self.tips.of(&self.tree, thread)
    }

    /// The thread that has the leaf, as the log knows it.
    fn home(&self) -> Opening {
        self.home.unwrap_or(self.tree.thread(self.tips.leaf))
    }

    fn place(&self, id: EntryId) -> Result<Place, Error> {
        Ok(self.tree.place(id).ok_or(Cause::NoSuchEntry(id))?)
    }

    fn place_of(&self, id: Option<EntryId>) -> Result<Option<Place>, Error> {
        id.map(|id| self.place(id)).transpose()
    }

    fn id_of(&self, place: Option<Place>) -> Option<EntryId> {
        place.map(|place| self.tree[place].id)
    }
}

impl PartialEq for Session {
    /// Compares all that a log holds.
    fn eq(&self, other: &Self) -> bool {
        (&self.tree.entries, &self.tips, &self.marks)
            == (&other.tree.entries, &other.tips, &other.marks)
    }
}

impl Eq for Session {}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session")
            .field("entries", &self.tree.entries.len())
            .field("leaf", &self.leaf())
            .finish()
    }
}
