//! The stored form of a stash: JSON Lines that are only ever appended to. `docs/stash.md` defines it.

mod loader;
mod record;

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

pub use loader::{Loaded, Loader};

use super::{Count, Handle, Item, Stash};

const VERSION: u64 = 1;

/// The members of a record that this release does not know, as one JSON object.
pub(super) type Extra = Option<Box<str>>;

/// What a later release wrote outside any item.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Foreign {
    header: Extra,
    count: Extra,
    records: Vec<Box<str>>,
}

/// What the host's file lacks. It holds only handles, and so keeps no evicted output alive.
#[derive(Clone, Default)]
pub(super) struct Unsaved {
    /// What the file has, once it has begun. Until then it lacks everything, and nothing is noted.
    count: Option<Count>,
    /// The file ends within a line.
    needs_line_feed: bool,
    changed: BTreeMap<Handle, Change>,
    removed: BTreeSet<Handle>,
}

#[derive(Clone, Copy)]
struct Change {
    /// Otherwise only the vector changed.
    has_contents: bool,
    saved_memory: usize,
}

impl Unsaved {
    pub(super) fn note_contents(&mut self, handle: Handle, memory_before: usize) {
        self.note_vector(handle, memory_before);
        self.changed.entry(handle).and_modify(|change| change.has_contents = true);
    }

    pub(super) fn note_vector(&mut self, handle: Handle, memory_before: usize) {
        if self.count.is_some() {
            let change = Change { has_contents: false, saved_memory: memory_before };
            self.changed.entry(handle).or_insert(change);
        }
    }

    pub(super) fn note_removal(&mut self, handle: Handle) {
        self.forget(handle);
        self.removed.extend(self.count.map(|_| handle));
    }

    pub(super) fn forget(&mut self, handle: Handle) {
        self.changed.remove(&handle);
    }

    pub(super) fn has_contents(&self, handle: Handle) -> bool {
        self.changed.get(&handle).is_some_and(|change| change.has_contents)
    }
}

impl Stash {
    /// The lines that record every change since the last call, or since the stash was loaded, for
    /// the host to append to its file. They are empty if nothing changed.
    ///
    /// If writing them fails, write them again: a line that is torn or written twice does no harm.
    ///
    /// ```
    /// use hayloft::Stash;
    ///
    /// let (mut stash, mut file) = (Stash::default(), String::new());
    /// let plan = stash.add_note("Plan", "Split the parser.")?;
    /// file += &stash.take_records();
    /// stash.replace(plan, "Keep the parser.")?;
    /// file += &stash.take_records();
    /// assert_eq!(Stash::load(file, Stash::DEFAULT_LIMIT)?.stash, stash);
    /// # Ok::<(), hayloft::stash::Error>(())
    /// ```
    #[must_use = "the records are given only once"]
    pub fn take_records(&mut self) -> String {
        let saved = Unsaved { count: Some(self.count), ..Unsaved::default() };
        let unsaved = mem::replace(&mut self.unsaved, saved);
        let mut out = String::from(if unsaved.needs_line_feed { "\n" } else { "" });
        match unsaved.count {
            Some(count) => self.write_changes(count, &unsaved, &mut out),
            None => self.write_all(&mut out),
        }
        out
    }

    /// The whole stash as a log, for a new file. It has no damage, and nothing that was evicted,
    /// removed or replaced. To go on appending to that file, [take the records](Self::take_records)
    /// first.
    pub fn to_log(&self) -> String {
        let mut out = String::new();
        self.write_all(&mut out);
        out
    }

    fn write_all(&self, out: &mut String) {
        record::write_header(&self.foreign.header, out);
        self.foreign.records.iter().for_each(|line| out.extend([line, "\n"]));
        self.write_count(Count::default(), self.items.keys(), self.foreign.count.is_some(), out);
        self.items().for_each(|item| write_item(item, true, out));
    }

    /// All that frees memory comes first, so that a loader with this limit evicts nothing more.
    fn write_changes(&self, saved: Count, unsaved: &Unsaved, out: &mut String) {
        self.write_count(saved, unsaved.changed.keys().chain(&unsaved.removed), false, out);
        unsaved.removed.iter().for_each(|&handle| record::write_removal(handle, out));
        let mut changes: Vec<_> = unsaved.changed.iter().collect();
        changes.sort_by_key(|(handle, change)| self.memory_of(**handle) > change.saved_memory);
        for (handle, change) in changes {
            write_item(&self.items[handle], change.has_contents, out);
        }
    }

    /// Writes nothing if the count follows from the records that name `handles`.
    fn write_count<'h>(
        &self,
        saved: Count,
        handles: impl Iterator<Item = &'h Handle>,
        always: bool,
        out: &mut String,
    ) {
        let last = handles.map(|handle| handle.number()).fold(saved.last, u64::max);
        if always || self.count != (Count { last, ..saved }) {
            record::write_count(self.count, &self.foreign.count, out);
        }
    }
}

fn write_item(item: &Item, with_contents: bool, out: &mut String) {
    if with_contents {
        record::write_item(item, out);
    }
    item.vector.iter().for_each(|vector| record::write_vector(item, vector, out));
}
