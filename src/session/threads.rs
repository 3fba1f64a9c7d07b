//! Side sessions and sub-agents: lines of conversation that each have a tip of their own.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

use super::error::{Cause, Error};
use super::tips::Opening;
use super::tree::Place;
use super::{About, EntryId, Kind, Note, Session};
use crate::message::{Message, Text};

/// The main line of a session, a side session or a sub-agent. Each has its own tip, and the leaf is
/// the tip of one of them.
///
/// ```
/// use hayloft::{Message, Session};
///
/// let mut session = Session::new();
/// session.append(Message::user("Port the parser."));
/// let side = session.open_side();
/// session.on(side)?.append(Message::user("Is nom still maintained?"));
/// assert_eq!(session.on(side)?.context().len(), 2);
///
/// session.close(side, "nom is maintained.")?;
/// assert!(session.context().messages().last().unwrap().text().contains("nom is maintained."));
/// # Ok::<(), hayloft::session::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Thread(Option<EntryId>);

impl Thread {
    /// The thread that a session starts with.
    pub const MAIN: Self = Self(None);

    /// The entry that opened it, unless it is the main one.
    pub fn opening(self) -> Option<EntryId> {
        self.0
    }
}

impl From<EntryId> for Thread {
    /// The thread that this entry opened.
    fn from(opening: EntryId) -> Self {
        Self(Some(opening))
    }
}

/// A session whose leaf is lent to one thread, until this is dropped. Made by [`Session::on`].
#[derive(Debug)]
pub struct On<'s> {
    session: &'s mut Session,
    back_to: Opening,
    outer_home: Option<Opening>,
}

/// The thread that has the leaf, while [`Session::on`] has lent it to another.
#[derive(Default)]
pub(super) struct Loan(pub(super) Option<Opening>);

impl Clone for Loan {
    /// Nothing would end a clone's loan, so its leaf stays where it is.
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Session {
    /// Opens a side session that sees the context so far. The leaf stays where it is.
    pub fn open_side(&mut self) -> Thread {
        self.extend(Kind::Side).into()
    }

    /// Opens a sub-agent that sees only `brief`. The leaf stays where it is.
    pub fn open_agent(&mut self, brief: impl Into<Message>) -> Thread {
        let opening = self.extend(Kind::Agent);
        self.attach(self.tree.place(opening), Kind::Message(brief.into()));
        opening.into()
    }

    /// Lends the leaf to `thread`, so that any method acts there. The log's leaf does not move.
    ///
    /// # Errors
    ///
    /// If `thread` is closed, or not in this session.
    pub fn on(&mut self, thread: Thread) -> Result<On<'_>, Error> {
        Ok(self.lend(self.open(thread)?))
    }

    /// Moves the leaf to the tip of `thread`, as when the user turns to a side session.
    ///
    /// # Errors
    ///
    /// If `thread` is closed, or not in this session.
    pub fn enter(&mut self, thread: Thread) -> Result<(), Error> {
        self.open(thread).map(|opening| self.move_leaf(self.tip_of(opening)))
    }

    /// Ends `thread`, and adds `note` to the branch that it was opened from, unless it is blank. If
    /// the leaf was in it, the leaf returns to the outer thread. [Branching](Self::branch) into it
    /// opens it again.
    ///
    /// A sub-agent that a tool call started should answer that call: close it with `""`, and
    /// [append](Self::append) its report as the result.
    ///
    /// # Errors
    ///
    /// If `thread` is the main one, is closed, has an open thread inside, or is not in this session.
    pub fn close(&mut self, thread: Thread, note: impl Into<Text>) -> Result<(), Error> {
        let opening = self.open(thread)?.ok_or(Cause::ClosingMain)?;
        if let Some(inner) = self.open_inside(opening) {
            return Err(Cause::StillOpen(self.tree[inner].id).into());
        }
        let (tip, outer, note) =
            (self.tip_of(Some(opening)), self.outer(Some(opening)), note.into());
        if !note.trim().is_empty() {
            let is_agent = *self.tree[opening].kind() == Kind::Agent;
            let about = if is_agent { About::Agent } else { About::Side };
            let asked = self.tree.node(opening).parent.map(|at| self.end_of_branch(at));
            self.attach(asked.or(self.tip_of(outer)), Note::kind(note, about, self.id_of(tip)));
        }
        if self.tree.thread(self.tips.leaf) == Some(opening) {
            self.move_leaf(self.tip_of(outer));
        }
        if self.loan.0 == Some(Some(opening)) {
            self.loan.0 = Some(outer);
            self.unsaved.tips.insert(outer);
        }
        self.attach(tip, Kind::Close);
        Ok(())
    }

    /// The thread that has the leaf.
    pub fn thread(&self) -> Thread {
        Thread(self.id_of(self.tree.thread(self.tips.leaf)))
    }

    /// The side sessions and sub-agents that are open, oldest first.
    pub fn threads(&self) -> impl Iterator<Item = Thread> + use<> {
        let open = self.tips.threads(&self.tree).filter(|&thread| !self.is_closed(thread));
        let mut open: Vec<_> = open.flatten().map(|at| Thread::from(self.tree[at].id)).collect();
        open.sort();
        open.into_iter()
    }

    /// The entry that the next message of `thread` would follow.
    pub fn tip(&self, thread: Thread) -> Option<EntryId> {
        self.id_of(self.tip_of(self.opening(thread).ok()?))
    }

    /// Refuses to take a lent leaf out of its thread, which would move another thread's tip.
    pub(super) fn go_to(&mut self, leaf: Option<Place>) -> Result<(), Error> {
        if self.loan.0.is_some() && self.tree.thread(leaf) != self.tree.thread(self.tips.leaf) {
            return Err(Cause::OtherThread.into());
        }
        self.move_leaf(leaf);
        Ok(())
    }

    pub(super) fn lend(&mut self, thread: Opening) -> On<'_> {
        let back_to = self.tree.thread(self.tips.leaf);
        let outer_home = self.loan.0.replace(self.home());
        self.tips.move_leaf(&self.tree, self.tip_of(thread));
        On { session: self, back_to, outer_home }
    }

    fn opening(&self, thread: Thread) -> Result<Opening, Error> {
        match self.place_of(thread.0)? {
            Some(at) if !self.tree[at].kind().opens_thread() => {
                Err(Cause::NotAThread(self.tree[at].id).into())
            }
            opening => Ok(opening),
        }
    }

    fn open(&self, thread: Thread) -> Result<Opening, Error> {
        match (self.opening(thread)?, thread.0) {
            (opening, Some(id)) if self.is_closed(opening) => Err(Cause::Closed(id).into()),
            (opening, _) => Ok(opening),
        }
    }

    fn open_inside(&self, opening: Place) -> Option<Place> {
        let mut later = self.tips.threads_from(&self.tree, Some(opening));
        later.find(|&other| self.outer(other) == Some(opening) && !self.is_closed(other))?
    }

    fn is_closed(&self, thread: Opening) -> bool {
        self.tip_of(thread).is_some_and(|tip| *self.tree[tip].kind() == Kind::Close)
    }

    /// The thread that `thread` was opened from.
    fn outer(&self, thread: Opening) -> Opening {
        self.tree.thread(self.tree.node(thread?).parent)
    }
}

impl Deref for On<'_> {
    type Target = Session;

    fn deref(&self) -> &Session {
        self.session
    }
}

impl DerefMut for On<'_> {
    fn deref_mut(&mut self) -> &mut Session {
        self.session
    }
}

impl Drop for On<'_> {
    fn drop(&mut self) {
        let session = &mut *self.session;
        // If another session was put in its place, there is no leaf to give back.
        let Some(home) = session.loan.0 else { return };
        let thread = if self.outer_home.is_some() { self.back_to } else { home };
        session.tips.move_leaf(&session.tree, session.tip_of(thread));
        session.loan.0 = self.outer_home.and(Some(home));
    }
}
