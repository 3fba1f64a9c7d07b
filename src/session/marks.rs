//! What holds for the whole session and not for one branch: labels, pins and its name.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::error::{Cause, Error};
use super::{EntryId, Session};
use crate::message::{Json, Text};

const NAME: &str = "name";

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Marks {
    pub(super) info: BTreeMap<Text, Text>,
    pub(super) labels: BTreeMap<EntryId, Text>,
    pub(super) pins: BTreeSet<EntryId>,
    /// The last record on each subject, if it has a member that we don't know.
    pub(super) as_read: BTreeMap<Subject, Json>,
    /// The records of unknown kinds that are no entries.
    pub(super) foreign: Vec<Json>,
}

/// One change to the [`Marks`]. An empty text removes.
#[derive(Clone, Debug)]
pub(super) enum Mark {
    Info(Text, Text),
    Label(EntryId, Text),
    Pin(EntryId, bool),
}

/// What a record that is no entry is about. A later one on the same subject replaces it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Header,
    Leaf,
    Info(Text),
    Label(EntryId),
    Pin(EntryId),
}

impl Marks {
    pub(super) fn apply(&mut self, mark: Mark) {
        self.as_read.remove(&mark.subject());
        match mark {
            Mark::Info(key, value) => put(&mut self.info, key, value),
            Mark::Label(entry, label) => put(&mut self.labels, entry, label),
            Mark::Pin(entry, true) => drop(self.pins.insert(entry)),
            Mark::Pin(entry, false) => drop(self.pins.remove(&entry)),
        }
    }

    /// The changes that would make these from none.
    pub(super) fn all(&self) -> impl Iterator<Item = Mark> {
        let info = self.info.iter().map(|(key, value)| Mark::Info(key.clone(), value.clone()));
        let labels = self.labels.iter().map(|(&entry, label)| Mark::Label(entry, label.clone()));
        info.chain(labels).chain(self.pins.iter().map(|&entry| Mark::Pin(entry, true)))
    }
}

impl Mark {
    pub(super) fn subject(&self) -> Subject {
        match self {
            Self::Info(key, _) => Subject::Info(key.clone()),
            Self::Label(entry, _) => Subject::Label(*entry),
            Self::Pin(entry, _) => Subject::Pin(*entry),
        }
    }

    pub(super) fn entry(&self) -> Option<EntryId> {
        match *self {
            Self::Info(..) => None,
            Self::Label(entry, _) | Self::Pin(entry, _) => Some(entry),
        }
    }
}

fn put<K: Ord>(map: &mut BTreeMap<K, Text>, key: K, value: Text) {
    if value.is_empty() {
        map.remove(&key);
    } else {
        map.insert(key, value);
    }
}

impl Session {
    /// Names the session. An empty name removes it.
    pub fn set_name(&mut self, name: impl Into<Text>) {
        self.set_info(NAME, name);
    }

    /// The session's name.
    pub fn name(&self) -> Option<&str> {
        self.info(NAME)
    }

    /// Records a fact about the whole session, such as its `cwd`. An empty value removes it.
    pub fn set_info(&mut self, key: impl Into<Text>, value: impl Into<Text>) {
        self.mark(Mark::Info(key.into(), value.into()));
    }

    /// A fact about the whole session.
    pub fn info(&self, key: &str) -> Option<&str> {
        self.marks.info.get(&key.into()).map(Text::as_str)
    }

    /// Labels an entry. An empty label removes it.
    ///
    /// # Errors
    ///
    /// If `entry` is not in this session.
    pub fn set_label(&mut self, entry: EntryId, label: impl Into<Text>) -> Result<(), Error> {
        self.place(entry).map(|_| self.mark(Mark::Label(entry, label.into())))
    }

    /// An entry's label.
    pub fn label(&self, entry: EntryId) -> Option<&str> {
        self.marks.labels.get(&entry).map(Text::as_str)
    }

    /// Every label, oldest entry first.
    pub fn labels(&self) -> impl Iterator<Item = (EntryId, &str)> {
        self.marks.labels.iter().map(|(&entry, label)| (entry, label.as_str()))
    }

    /// Keeps a message in the context, word for word, through every later compaction on any branch.
    /// It is never masked. A call is kept with its results, and a result with its call.
    ///
    /// ```
    /// use hayloft::{Message, Session};
    ///
    /// let mut session = Session::new();
    /// let rule = session.append(Message::user("Never touch vendor/."));
    /// session.pin(rule)?;
    /// session.append(Message::assistant("Understood."));
    /// session.restart("Nothing is done yet.")?;
    /// assert_eq!(session.context().messages().next().unwrap().text(), "Never touch vendor/.");
    /// # Ok::<(), hayloft::session::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Unless `entry` is a message or a note that the context shows as it was written.
    pub fn pin(&mut self, entry: EntryId) -> Result<(), Error> {
        match self.selection(self.tips.leaf).shows(self.place(entry)?) {
            Some(true) => self.mark(Mark::Pin(entry, true)),
            Some(false) => return Err(Cause::Rewritten(entry).into()),
            None => return Err(Cause::NotInContext(entry).into()),
        }
        Ok(())
    }

    /// Lets the next compaction summarise a pinned message.
    pub fn unpin(&mut self, entry: EntryId) {
        if self.is_pinned(entry) {
            self.mark(Mark::Pin(entry, false));
        }
    }

    /// Whether an entry is pinned.
    pub fn is_pinned(&self, entry: EntryId) -> bool {
        self.marks.pins.contains(&entry)
    }

    fn mark(&mut self, mark: Mark) {
        self.unsaved.marks.insert(mark.subject(), mark.clone());
        self.marks.apply(mark);
    }
}
