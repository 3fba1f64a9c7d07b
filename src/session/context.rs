//! What the model sees from one leaf.

use alloc::vec::Vec;
use core::fmt;

use super::pairing::{Item, Pairing};
use super::selection::Selection;
use super::tree::Place;
use super::{EntryId, Error, Repair, Session};
use crate::message::{Message, Role, ToolCall};

/// What the model sees from one leaf, borrowed from its [`Session`].
///
/// Each call is followed at once by exactly one result. Where the entries don't do that, the context
/// [repairs](Self::repairs) it. Appending a message changes nothing in it, except that a result
/// takes the place of its stand-in while the call is still [open](Self::open_calls).
///
/// ```
/// use hayloft::message::{ToolCall, ToolResult};
/// use hayloft::{Message, Session};
///
/// let mut session = Session::new();
/// session.append(Message::assistant(ToolCall::new("x", "shell", "{}")));
/// session.append(Message::user("Stop that."));
/// session.append(ToolResult::new("x", "done")); // too late
///
/// let context = session.context();
/// assert_eq!(context.repairs()[0].to_string(), r#"entry 1: call "x" has no result"#);
/// assert!(context.messages().last().unwrap().text().contains("done"));
/// ```
#[derive(Clone)]
pub struct Context<'s> {
    session: &'s Session,
    pub(super) selection: Selection<'s>,
    pub(super) items: Vec<Item<'s>>,
    repairs: Vec<Repair>,
    /// The place in `items` of the last reply, and which of its blocks are calls that wait.
    pub(super) open: (usize, Vec<usize>),
}

impl Session {
    /// What the model sees at the leaf.
    pub fn context(&self) -> Context<'_> {
        self.context_of(self.tips.leaf)
    }

    /// What the model would see if `entry` were the leaf.
    ///
    /// # Errors
    ///
    /// If `entry` is not in this session.
    pub fn context_at(&self, entry: EntryId) -> Result<Context<'_>, Error> {
        Ok(self.context_of(Some(self.place(entry)?)))
    }

    pub(super) fn context_of(&self, last: Option<Place>) -> Context<'_> {
        let (selection, mut pairing) = (self.selection(last), Pairing::default());
        selection.for_each(|entry, shown, is_tidy| pairing.push(entry, shown, is_tidy));
        let open = pairing.finish();
        Context { session: self, selection, items: pairing.items, repairs: pairing.repairs, open }
    }
}

impl<'s> Context<'s> {
    /// The messages, oldest first.
    pub fn messages(
        &self,
    ) -> impl ExactSizeIterator<Item = &Message> + DoubleEndedIterator + Clone {
        self.items.iter().map(|(_, shown)| shown.message())
    }

    /// The messages with their entries. A stand-in has none, and a repair may split one in two.
    pub fn entries(
        &self,
    ) -> impl ExactSizeIterator<Item = (Option<EntryId>, &Message)> + DoubleEndedIterator + Clone
    {
        self.items.iter().map(|(entry, shown)| (*entry, shown.message()))
    }

    /// What was done to pair calls and results.
    pub fn repairs(&self) -> &[Repair] {
        &self.repairs
    }

    /// The calls of the last reply that still wait for a result, as after a crash.
    pub fn open_calls(&self) -> impl Iterator<Item = &ToolCall> {
        let (reply, blocks) = &self.open;
        blocks.iter().filter_map(|&at| self.items[*reply].1.message().blocks[at].call())
    }

    /// Its size, as [`Session::tokens`] gives it.
    pub fn tokens(&self) -> usize {
        self.session.tokens_of(self.selection.last)
    }

    /// The model that was last set, or that last replied.
    pub fn model(&self) -> Option<&'s str> {
        self.session.tree.model(self.selection.last)
    }

    /// The value that `key` was last [set](Session::set) to.
    pub fn setting(&self, key: &str) -> Option<&'s str> {
        self.session.tree.setting(self.selection.last, key)
    }

    /// How many messages there are.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The entries of the system messages that it starts with.
    pub(super) fn system_prompt(&self) -> impl Iterator<Item = EntryId> {
        let is_system = |message: &Message| message.role == Role::System;
        self.entries().map_while(move |(entry, message)| entry.filter(|_| is_system(message)))
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("messages", &self.len())
            .field("repairs", &self.repairs.len())
            .finish()
    }
}
