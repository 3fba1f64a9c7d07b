//! The stored form of a session: JSON Lines that are only ever appended to. `docs/log.md` defines it.

mod loader;
mod mend;
mod message;
mod record;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use core::mem;

pub use loader::{Loaded, Loader};

use super::Session;
use super::marks::{Mark, Marks, Subject};
use super::tips::Opening;

const VERSION: u64 = 1;
const HEADER: &str = "{\"kind\":\"hayloft\",\"version\":1}\n";

/// What the host's file lacks. Records are made only when they are asked for.
#[derive(Clone, Default)]
pub(super) struct Unsaved {
    /// How many entries the file has, once it has begun.
    entries: Option<usize>,
    /// The file ends within a line.
    needs_line_feed: bool,
    /// The threads whose tip was moved, and not only appended to.
    pub(super) tips: BTreeSet<Opening>,
    pub(super) marks: BTreeMap<Subject, Mark>,
}

impl Session {
    /// The lines that record every change since the last call, or since the session was loaded, for
    /// the host to append to its file. They are empty if nothing changed.
    ///
    /// If writing them fails, write them again: a line that is torn or written twice does no harm.
    ///
    /// ```
    /// use hayloft::{Message, Session};
    ///
    /// let (mut session, mut file) = (Session::new(), String::new());
    /// session.append(Message::user("Hello"));
    /// file += &session.take_records();
    /// session.set_name("greetings");
    /// file += &session.take_records();
    /// assert_eq!(Session::load(file)?.session.name(), Some("greetings"));
    /// # Ok::<(), hayloft::session::Error>(())
    /// ```
    #[must_use = "the records are given only once"]
    pub fn take_records(&mut self) -> String {
        let saved = Unsaved { entries: Some(self.tree.entries.len()), ..Unsaved::default() };
        let unsaved = mem::replace(&mut self.unsaved, saved);
        let mut out = String::from(if unsaved.needs_line_feed { "\n" } else { "" });
        match unsaved.entries {
            Some(saved) => self.write(saved, unsaved.tips, unsaved.marks.into_values(), &mut out),
            None => self.write_all(&mut out),
        }
        out
    }

    /// The whole session as a log, for a copy. It has no damage, even if the old file had.
    ///
    /// It does not count as saving. A new, forked or imported session starts its own file with
    /// [`take_records`](Self::take_records).
    pub fn to_log(&self) -> String {
        let mut out = String::new();
        self.write_all(&mut out);
        out
    }

    fn write_all(&self, out: &mut String) {
        let Marks { as_read, foreign, .. } = &self.marks;
        if !as_read.contains_key(&Subject::Header) {
            out.push_str(HEADER);
        }
        as_read.values().chain(foreign).for_each(|line| out.extend([line.as_str(), "\n"]));
        let marks = self.marks.all().filter(|mark| !as_read.contains_key(&mark.subject()));
        self.write(0, self.tips.threads(&self.tree).collect(), marks, out);
    }

    fn write(
        &self,
        saved: usize,
        moved: BTreeSet<Opening>,
        marks: impl Iterator<Item = Mark>,
        out: &mut String,
    ) {
        let entries = &self.tree.entries[saved..];
        entries.iter().for_each(|entry| record::write_entry(entry, out));
        marks.for_each(|mark| record::write_mark(&mark, out));
        for &thread in moved.iter().filter(|&&thread| thread != self.home()) {
            record::write_move(self.id_of(self.tip_of(thread)), true, out);
        }
        let leaf = self.id_of(self.tip_of(self.home()));
        let is_implied = match entries.last() {
            Some(last) => Some(last.id) == leaf && !last.is_aside,
            None => self.tree.entries.is_empty(),
        };
        if !moved.is_empty() && !is_implied {
            record::write_move(leaf, false, out);
        }
    }
}
