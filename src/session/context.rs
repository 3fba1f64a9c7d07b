//! What the model sees from one leaf.

use alloc::vec::Vec;
use core::fmt;

use super::Entry;
use crate::message::Message;

/// The messages from a root to a leaf, borrowed from their [`Session`](super::Session).
///
/// Appending to the session never changes the messages that were already in its context.
#[derive(Clone)]
pub struct Context<'s> {
    messages: Vec<&'s Message>,
}

impl<'s> Context<'s> {
    pub(super) fn new(leaf_first: impl Iterator<Item = &'s Entry>) -> Self {
        let mut messages: Vec<_> = leaf_first.filter_map(Entry::message).collect();
        messages.reverse();
        Self { messages }
    }

    /// The messages, oldest first.
    // Borrowed from the context and not the session, so that a context can hold stand-ins of its own.
    pub fn messages(
        &self,
    ) -> impl ExactSizeIterator<Item = &Message> + DoubleEndedIterator + Clone {
        self.messages.iter().copied()
    }

    /// How many messages there are.
    pub fn len(&self) -> usize {
        self.messages.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("messages", &self.len()).finish()
    }
}
