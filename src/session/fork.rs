//! Copies one path into a session of its own.

use alloc::vec::Vec;

use super::marks::Mark;
use super::redact::Redactor;
use super::{Body, Entry, EntryId, Error, Kind, Session};

impl Session {
    /// A new session of the path to `last`, with the same context and the same ids. It has the labels
    /// and pins of that path, and the session's name. All of it is [unsaved](Self::take_records).
    ///
    /// # Errors
    ///
    /// If `last` is not in this session.
    pub fn fork(&self, last: EntryId) -> Result<Self, Error> {
        self.copy_path(last, |entry| (entry.id, entry.body.clone()), |mark| mark)
    }

    /// As [`fork`](Self::fork), with every text put through `redact`: messages, the strings within
    /// arguments and other JSON, text documents, summaries, labels and the name.
    ///
    /// What cannot be read could hide the secret, so it is dropped: from the first change on, all
    /// signatures and encrypted blocks; throughout, what the log has that this release does not know,
    /// and the fingerprints in ids, which keep their numbers. Pictures and PDFs stay as they are.
    ///
    /// ```
    /// use hayloft::{Message, Session};
    ///
    /// let mut session = Session::new();
    /// let leak = session.append(Message::user("Deploy with key sk-1234."));
    /// let clean = session.fork_redacted(leak, |text| text.replace("sk-1234", "[key]"))?;
    /// assert!(!clean.to_log().contains("sk-1234"));
    /// # Ok::<(), hayloft::session::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `last` is not in this session.
    pub fn fork_redacted(
        &self,
        last: EntryId,
        redact: impl Fn(&str) -> alloc::string::String,
    ) -> Result<Self, Error> {
        let redactor = Redactor::new(&redact);
        let entry = |entry: &Entry| (entry.id.bare(), redactor.body(&entry.body));
        self.copy_path(last, entry, |mark| redactor.mark(mark))
    }

    fn copy_path(
        &self,
        last: EntryId,
        copy: impl Fn(&Entry) -> (EntryId, Body),
        copy_mark: impl Fn(Mark) -> Mark,
    ) -> Result<Self, Error> {
        let last = Some(self.place(last)?);
        let mut fork =
            Self { sizer: self.sizer.clone(), unix_millis: self.unix_millis, ..Self::new() };
        let path: Vec<_> = self.tree.ancestry(last).map(|at| &self.tree[at]).collect();
        // The path becomes the main thread, whichever threads it ran through.
        for entry in
            path.iter().rev().filter(|entry| !matches!(entry.kind(), Kind::Side | Kind::Close))
        {
            let (id, mut body) = copy(entry);
            if body.kind == Kind::Agent {
                body = Body { kind: Kind::Clear(Vec::new()), rare: None, ..body };
            }
            let entry = Entry { id, parent: fork.leaf(), is_aside: false, body };
            fork.tips.leaf = Some(fork.tree.push(entry, fork.tips.leaf));
        }
        let is_on_path = |id| self.tree.place(id).is_some_and(|at| self.tree.is_on_path(at, last));
        for mark in
            self.marks.all().filter(|mark| mark.entry().is_none_or(is_on_path)).map(copy_mark)
        {
            if mark.entry().is_none_or(|id| fork.get(id).is_some()) {
                fork.marks.apply(mark);
            }
        }
        Ok(fork)
    }
}
