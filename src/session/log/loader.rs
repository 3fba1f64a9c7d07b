//! Reads a log, whole or in chunks, and keeps all that can be kept.

use alloc::format;
use alloc::vec::Vec;
use core::fmt;

use bytes::Bytes;

use super::mend::Strays;
use super::record::{self, Record};
use super::{HEADER, Unsaved, VERSION};
use crate::Damage;
use crate::jsonl::{self, Flaw, Identity, Lines, Sink, Value};
use crate::message::Json;
use crate::session::error::{Cause, Error};
use crate::session::marks::{Mark, Subject};
use crate::session::tree::Place;
use crate::session::{Entry, EntryId, Kind, Session};
use crate::writable::writable;

/// A session that was read, and what was wrong with its file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// All that could be recovered.
    pub session: Session,
    /// Each damaged line, in order. Tell the user.
    pub damage: Vec<Damage>,
}

impl Session {
    /// Reads a whole log. Texts with no escapes share `log`. [`Loader`] takes a log in chunks.
    ///
    /// Append the session's [records](Self::take_records) to the same file, even if it was damaged
    /// or empty.
    ///
    /// # Errors
    ///
    /// If it is not a log, or is of a newer version. Damage is no error.
    pub fn load(log: impl Into<Bytes>) -> Result<Loaded, Error> {
        let mut loader = Loader::new();
        loader.push_shared(log.into());
        loader.finish()
    }
}

/// Reads a log in chunks, cut anywhere. Time and memory are linear.
///
/// ```
/// use hayloft::{Message, Session, session::Loader};
///
/// let mut session = Session::new();
/// session.append(Message::user("Hello"));
/// let file = session.to_log() + r#"{"kind":"message","id":"2-"#;
///
/// let mut loader = Loader::new();
/// file.as_bytes().chunks(16).for_each(|chunk| loader.push(chunk));
/// let loaded = loader.finish()?;
/// assert_eq!(loaded.session, session);
/// assert_eq!(loaded.damage[0].to_string(), "line 3: a record is cut short, and was left out");
/// # Ok::<(), hayloft::session::Error>(())
/// ```
#[derive(Default)]
pub struct Loader {
    lines: Lines,
    state: State,
}

writable!(Loader);

impl Loader {
    /// A loader that has read nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the next chunk, and copies what it keeps. This takes the least memory.
    pub fn push(&mut self, chunk: impl AsRef<[u8]>) {
        if self.state.refusal.is_none() {
            self.lines.push(chunk.as_ref(), &mut self.state);
        }
    }

    /// Reads the next chunk. Texts with no escapes share it, and so keep it alive.
    pub fn push_shared(&mut self, chunk: Bytes) {
        if self.state.refusal.is_none() {
            self.lines.push_shared(&chunk, &mut self.state);
        }
    }

    /// Ends the log.
    ///
    /// # Errors
    ///
    /// If it is not a log, or is of a newer version. Damage is no error.
    pub fn finish(mut self) -> Result<Loaded, Error> {
        let needs_line_feed = self.lines.finish(&mut self.state);
        self.state.finish(needs_line_feed)
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("damage", &self.state.damage.len()).finish_non_exhaustive()
    }
}

#[derive(Default)]
struct State {
    session: Session,
    /// The entries that could not simply be added to the end of the tree.
    strays: Strays,
    /// What moved a tip, in the order of the file. It can be followed only once the tree is whole.
    moves: Vec<Move>,
    marks: Vec<(u64, Mark, Option<Json>)>,
    /// The entries that last moved the leaf, and that last did not.
    latest: [Option<EntryId>; 2],
    identity: Identity,
    damage: Vec<Damage>,
    refusal: Option<Cause>,
}

struct Move {
    line: u64,
    to: Option<EntryId>,
    is_aside: bool,
    is_append: bool,
}

impl Sink for State {
    fn record(&mut self, jsonl::Record { line, value, is_salvaged }: jsonl::Record<'_>) {
        if self.refusal.is_some() {
            return;
        }
        match record::read(value) {
            Ok(Record::Entry(entry, unreadable))
                if self.identity.is_ours || *entry.kind() != Kind::Unknown =>
            {
                self.identity.is_ours = true;
                let what =
                    |member| format!("its {member:?} cannot be read; kept, out of the context");
                self.damage.extend(unreadable.map(|member| Damage::new(line, what(member))));
                self.entry(line, entry);
            }
            Ok(Record::Unknown) | Err(_) if is_salvaged => {}
            Ok(Record::Unknown) if self.identity.is_ours => {
                self.session.marks.foreign.push(value.json())
            }
            Ok(Record::Unknown | Record::Entry(..)) => self.reject(line, "kind", value),
            Ok(known) => self.other(line, known, value),
            Err(member) => self.reject(line, member, value),
        }
    }

    fn flaw(&mut self, line: u64, flaw: Flaw, bytes: &[u8]) {
        self.strays.note_torn(record::read_torn(bytes));
        self.report(flaw.at(line, bytes));
    }
}

impl State {
    fn entry(&mut self, line: u64, entry: Entry) {
        let (id, is_aside) = (entry.id, entry.is_aside);
        let before = self.moved(Move { line, to: Some(id), is_aside, is_append: true });
        let tree = &mut self.session.tree;
        let is_next = tree.last_id().is_none_or(|last| last.number() < id.number());
        match entry.parent.map(|parent| tree.place(parent)) {
            Some(None) => self.strays.push(line, entry, before),
            _ if !is_next => self.strays.push(line, entry, before),
            parent => drop(tree.push(entry, parent.flatten())),
        }
    }

    fn other(&mut self, line: u64, record: Record, value: Value<'_>) {
        let as_read = value.has_unread().then(|| value.json());
        self.identity.is_ours = true;
        let subject = match record {
            Record::Header { version } if version > VERSION => {
                return self.refusal = Some(Cause::NewerVersion(version));
            }
            Record::Mark(mark) => return self.marks.push((line, mark, as_read)),
            Record::Move { to, is_aside } => {
                self.moved(Move { line, to, is_aside, is_append: false });
                Subject::Leaf
            }
            _ => Subject::Header,
        };
        self.session.marks.as_read.extend(as_read.map(|line| (subject, line)));
    }

    /// Gives the entry that an entry on this line most likely follows.
    fn moved(&mut self, step: Move) -> Option<EntryId> {
        let before = core::mem::replace(&mut self.latest[usize::from(step.is_aside)], step.to);
        self.moves.push(step);
        before
    }

    fn reject(&mut self, line: u64, member: &str, value: Value<'_>) {
        let what = format!("its {member:?} is missing or cannot be read; left out");
        self.report(Damage::new(line, what).holding(value.raw().as_bytes()));
    }

    fn report(&mut self, damage: Damage) {
        if self.refusal.is_none() {
            self.refusal = self.identity.doubt(&damage, damage.bytes(), HEADER).map(Cause::NotALog);
            self.damage.push(damage);
        }
    }

    fn finish(self, needs_line_feed: bool) -> Result<Loaded, Error> {
        if let Some(cause) = self.refusal.or(self.identity.refusal().map(Cause::NotALog)) {
            return Err(cause.into());
        }
        let Self { mut session, mut damage, strays, moves, marks, .. } = self;
        if !strays.is_empty() {
            strays.mend(&mut session.tree, &mut damage);
            // An opening that was mended has no line to give its thread a tip.
            let openings =
                session.tree.places(0).filter(|&at| session.tree[at].kind().opens_thread());
            openings.for_each(|at| session.tips.move_tip(&session.tree, Some(at)));
        }
        let mut absent =
            |line, id| damage.push(Damage::new(line, format!("entry {id} is missing; ignored")));
        for step in moves {
            match step.to.map(|id| session.tree.place(id).ok_or(id)).transpose() {
                Ok(place) => session.replay(place, &step),
                Err(id) => absent(step.line, id),
            }
        }
        for (line, mark, as_read) in marks {
            let subject = mark.subject();
            match mark.entry().filter(|&id| session.get(id).is_none()) {
                Some(id) => absent(line, id),
                None => {
                    session.marks.apply(mark);
                    session.marks.as_read.extend(as_read.map(|line| (subject, line)));
                }
            }
        }
        let entries = self.identity.is_ours.then_some(session.tree.entries.len());
        session.unsaved = Unsaved { entries, needs_line_feed, ..Unsaved::default() };
        damage.sort_by_key(Damage::line);
        Ok(Loaded { session, damage })
    }
}

impl Session {
    fn replay(&mut self, to: Option<Place>, step: &Move) {
        let Self { tree, tips, .. } = self;
        match to {
            _ if !step.is_aside => tips.move_leaf(tree, to),
            Some(new) if step.is_append => {
                let parent = tree.node(new).parent;
                // A tip cannot have followed an entry that was lost. The main one has the leaf's moves.
                let follows_loss = parent.is_some_and(|at| *tree[at].kind() == Kind::Lost);
                if follows_loss && tree.thread(to).is_some() {
                    tips.move_tip(tree, to);
                }
                tips.follow(tree, new, parent);
            }
            _ => tips.move_tip(tree, to),
        }
    }
}
