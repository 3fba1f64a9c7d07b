//! A fresh context, and the way back to the old one.

use super::error::{Cause, Error};
use super::{EntryId, Kind, Session};

impl Session {
    /// Starts a fresh context. Only the model, the settings and any opening system messages stay.
    ///
    /// ```
    /// use hayloft::{Message, Session};
    ///
    /// let mut session = Session::new();
    /// session.append(Message::user("Fix the parser."));
    /// let cleared = session.clear();
    /// assert!(session.context().is_empty());
    /// session.resume(cleared)?;
    /// assert_eq!(session.context().len(), 1);
    /// # Ok::<(), hayloft::session::Error>(())
    /// ```
    pub fn clear(&mut self) -> EntryId {
        let kept = self.context().system_prompt().collect();
        self.extend(Kind::Clear(kept))
    }

    /// Goes back to the context that a [`clear`](Self::clear) left, with all that it has gained
    /// since, such as a late result.
    ///
    /// # Errors
    ///
    /// If `clear` is not such an entry of this session.
    pub fn resume(&mut self, clear: EntryId) -> Result<(), Error> {
        let place = self.place(clear)?;
        if !matches!(self.tree[place].kind(), Kind::Clear(_)) {
            return Err(Cause::NotAClear(clear).into());
        }
        self.go_to(self.tree.node(place).parent.map(|left| self.newest_end(left, place)))
    }
}
