//! Outputs and notes that a model can query without carrying them in its context.
//!
//! ```
//! use hayloft::{Budget, Stash, message::ToolCall};
//!
//! let mut stash = Stash::default();
//! let log: String = (1..=9_000).map(|n| format!("row {n}\n")).collect();
//! let shown = stash.cap("make rows", log, Budget::chars(200));
//! let handle = shown.handle.unwrap();
//! assert!(shown.text().contains(&format!("; recall {handle}]")));
//!
//! let call = ToolCall::new("c1", "recall", format!(r#"{{"handle":"{handle}","find":"w 4242"}}"#));
//! let answer = hayloft::Message::from(stash.recall().answer(&call));
//! assert!(answer.text().contains("4242:row 4242"));
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | cap a tool's output and keep the rest | [`Stash::cap`], or [`Stash::capture`] for chunks |
//! | keep an agent's note or artifact | [`Stash::add_note`] |
//! | let the model read any of it | [`Recall::tool`] and [`Stash::recall`] |
//! | find an earlier result | [`Stash::search`] |
//! | store it | [`Stash::take_records`] and [`Stash::load`] |

mod body;
mod capture;
mod error;
mod excerpt;
mod fold;
mod handle;
mod item;
mod log;
mod recall;
mod seams;
mod search;
mod spool;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;

use body::Body;
#[cfg(feature = "kernel")]
pub(crate) use capture::Pending;
pub use capture::{Capture, Shrinker, Stashed};
use error::Cause;
pub use error::Error;
pub use handle::{Handle, Kind};
pub use item::Item;
use item::Vector;
pub use log::{Loaded, Loader};
pub use recall::Recall;
pub use search::{Hit, Query, Snippet};

/// Holds tool outputs and notes under short handles, within a memory limit.
///
/// To make room it evicts tool output, oldest first. A note stays until it is removed.
///
/// ```
/// use hayloft::Stash;
///
/// let mut stash = Stash::new(10_000);
/// let output = stash.add_output("ls -R", "src/main.rs\n".repeat(500))?;
/// let note = stash.add_note("Plan", "Split the parser.\n".repeat(300))?;
/// assert!(stash.get(output).unwrap_err().is_evicted());
/// assert!(stash.add_note("More", [0; 5_000]).unwrap_err().is_full());
/// assert_eq!(stash.get(note)?.total_lines(), 300);
/// # Ok::<(), hayloft::stash::Error>(())
/// ```
#[derive(Clone)]
pub struct Stash {
    items: BTreeMap<Handle, Box<Item>>,
    count: Count,
    limit: usize,
    /// The memory of the outputs, and of all that cannot be evicted.
    evictable: usize,
    fixed: usize,
    foreign: log::Foreign,
    unsaved: log::Unsaved,
}

/// All that is remembered of the items that are gone, so that they take no memory.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Count {
    /// The highest number in any handle so far.
    last: u64,
    /// Every output with a number up to this one is gone.
    evicted: u64,
}

impl Stash {
    /// The limit of [`Stash::default`]: 256 MiB.
    pub const DEFAULT_LIMIT: usize = 256 << 20;

    /// An empty stash that holds up to `limit` bytes of memory.
    pub fn new(limit: usize) -> Self {
        Self {
            items: BTreeMap::new(),
            count: Count::default(),
            limit,
            evictable: 0,
            fixed: 0,
            foreign: log::Foreign::default(),
            unsaved: log::Unsaved::default(),
        }
    }

    /// Keeps an agent's note, or an artifact of any bytes. It is never evicted.
    ///
    /// The title is cut to one line of 200 bytes, and need not be unique. A buffer that the caller
    /// gives up is kept with no copy. A shared one is copied, so a slice keeps nothing else alive.
    ///
    /// # Errors
    ///
    /// If it does not fit beside the other notes. Nothing is evicted then.
    pub fn add_note(&mut self, title: &str, contents: impl Into<Vec<u8>>) -> Result<Handle, Error> {
        let note = self.next_item(Kind::Note, title, Body::whole(contents.into()));
        self.admit(note)
    }

    /// Gives a note new contents. It keeps its handle and its title, and loses its vector.
    ///
    /// # Errors
    ///
    /// If it is not a note in this stash, or the contents do not fit. The old ones stay then.
    pub fn replace(&mut self, note: Handle, contents: impl Into<Vec<u8>>) -> Result<(), Error> {
        let old = self.get(note)?;
        if note.kind() != Kind::Note {
            return Err(Cause::NotANote(note).into());
        }
        // Versions count what the log sees, so that two writers' next ones have the same number.
        let version = old.version.saturating_add(u64::from(!self.unsaved.has_contents(note)));
        let (title, extra) = (old.title.clone(), old.extra.clone());
        let body = Body::whole(contents.into());
        self.admit(Item { handle: note, title, body, version, vector: None, extra }).map(drop)
    }

    /// Gives an item its embedding, for a [search by vector](Query::vector).
    ///
    /// # Errors
    ///
    /// If the item is not here, or the vector is all zeros, is not finite or does not fit.
    pub fn set_vector(&mut self, handle: Handle, vector: &[f32]) -> Result<(), Error> {
        let old = self.get(handle)?;
        let vector = Vector::new(vector.into()).ok_or(Cause::BadVector)?;
        let (before, item) = (old.memory(), Item { vector: Some(vector), ..old.clone() });
        self.check_room(&item)?;
        self.unsaved.note_vector(handle, before);
        self.put(item);
        Ok(())
    }

    /// Takes an item out. Its handle is never used again.
    ///
    /// # Errors
    ///
    /// If it is not here.
    pub fn remove(&mut self, handle: Handle) -> Result<Item, Error> {
        let item = self.take(handle).ok_or_else(|| self.absence(handle))?;
        self.unsaved.note_removal(handle);
        Ok(item)
    }

    /// The item with this handle.
    ///
    /// # Errors
    ///
    /// If it [was evicted](Error::is_evicted), was removed, or never was here.
    pub fn get(&self, handle: Handle) -> Result<&Item, Error> {
        self.items.get(&handle).map(|item| &**item).ok_or_else(|| self.absence(handle))
    }

    /// Every item, oldest first.
    pub fn items(&self) -> impl ExactSizeIterator<Item = &Item> + DoubleEndedIterator {
        self.items.values().map(|item| &**item)
    }

    /// The bytes in use: contents, titles, vectors, line indexes and 512 for each item.
    pub fn memory(&self) -> usize {
        self.evictable + self.fixed
    }

    /// The most [memory](Self::memory) that it may use.
    pub fn limit(&self) -> usize {
        self.limit
    }

    /// Changes the limit, and evicts output to meet it.
    ///
    /// # Errors
    ///
    /// If the notes alone need more.
    pub fn set_limit(&mut self, limit: usize) -> Result<(), Error> {
        if self.fixed > limit {
            return Err(Cause::NotesOverLimit { needed: self.fixed, limit }.into());
        }
        self.limit = limit;
        self.evict_excess();
        Ok(())
    }

    fn next_item(&self, kind: Kind, title: &str, body: Body) -> Item {
        let title = item::short_title(title);
        let handle = Handle::new(kind, self.count.last + 1, &title, &body);
        Item { handle, title, body, version: 1, vector: None, extra: None }
    }

    fn admit(&mut self, item: Item) -> Result<Handle, Error> {
        self.check_room(&item)?;
        let handle = item.handle;
        self.unsaved.note_contents(handle, self.memory_of(handle));
        self.put(item);
        Ok(handle)
    }

    /// Whether evictions can make room for `item` without reaching the item itself.
    fn check_room(&self, item: &Item) -> Result<(), Error> {
        let (needed, own) = (item.memory(), self.memory_of(item.handle));
        let mut room = self.limit - self.memory() + own;
        let goes_first = |other: &&Item| {
            item.kind() == Kind::Note || other.handle.number() < item.handle.number()
        };
        let mut older = self.outputs().take_while(goes_first);
        while room < needed {
            room += older.next().ok_or(Cause::Full { needed, room, limit: self.limit })?.memory();
        }
        Ok(())
    }

    /// Adds or replaces an item, and evicts whatever is then over the limit.
    fn put(&mut self, item: Item) {
        self.take(item.handle);
        *self.account(item.kind()) += item.memory();
        self.count.last = self.count.last.max(item.handle.number());
        self.items.insert(item.handle, Box::new(item));
        self.evict_excess();
    }

    fn take(&mut self, handle: Handle) -> Option<Item> {
        let item = self.items.remove(&handle)?;
        *self.account(item.kind()) -= item.memory();
        Some(*item)
    }

    fn evict_excess(&mut self) {
        while self.memory() > self.limit {
            let Some(oldest) = self.outputs().next() else { return };
            self.evict_through(oldest.handle.number());
        }
    }

    fn evict_through(&mut self, number: u64) {
        let handles = self.outputs().map(Item::handle);
        for handle in handles.take_while(|it| it.number() <= number).collect::<Vec<_>>() {
            self.take(handle);
            self.unsaved.forget(handle);
        }
        self.count.evicted = self.count.evicted.max(number);
        self.count.last = self.count.last.max(number);
    }

    /// Oldest first.
    fn outputs(&self) -> impl Iterator<Item = &Item> {
        self.items_from(self.count.evicted + 1).filter(|item| item.kind() == Kind::Output)
    }

    fn items_from(&self, number: u64) -> impl Iterator<Item = &Item> {
        self.items.range(Handle::first_with(number)..).map(|(_, item)| &**item)
    }

    fn account(&mut self, kind: Kind) -> &mut usize {
        match kind {
            Kind::Output => &mut self.evictable,
            Kind::Note => &mut self.fixed,
        }
    }

    fn memory_of(&self, handle: Handle) -> usize {
        self.items.get(&handle).map_or(0, |item| item.memory())
    }

    fn is_evicted(&self, handle: Handle) -> bool {
        handle.kind() == Kind::Output && handle.number() <= self.count.evicted
    }

    fn absence(&self, handle: Handle) -> Error {
        if self.is_evicted(handle) { Cause::Evicted(handle) } else { Cause::Absent(handle) }.into()
    }
}

impl Default for Stash {
    /// An empty stash of up to 256 MiB.
    fn default() -> Self {
        Self::new(Self::DEFAULT_LIMIT)
    }
}

impl PartialEq for Stash {
    /// Compares all that a log holds.
    fn eq(&self, other: &Self) -> bool {
        (&self.items, self.count, &self.foreign) == (&other.items, other.count, &other.foreign)
    }
}

impl fmt::Debug for Stash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stash")
            .field("items", &self.items.len())
            .field("memory", &self.memory())
            .field("limit", &self.limit)
            .finish()
    }
}
