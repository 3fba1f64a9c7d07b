//! Takes a tool's output: the model gets what fits its budget, and the stash keeps all of it.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::error::{Cause, Error};
use super::spool::Spool;
use super::{Handle, Item, Kind, Recall, Stash, item};
use crate::message::Text;
use crate::repr::{Auto, Output};
use crate::writable::writable;
use crate::{Budget, Cap, cap};

impl Stash {
    /// Shrinks a tool's output for the model. If anything is left out, the output is stashed and
    /// the marker names its handle, in place of any hint that `how` had.
    ///
    /// `how` is a [`Budget`], a [`Cap`] or an [`Auto`]. The title, such as the command, is for
    /// search and for lists. Output that cannot fit beside the notes keeps only its two ends, each
    /// an eighth of that room, and the marker says so.
    ///
    /// ```
    /// use hayloft::{Cap, Stash, message::ToolResult};
    ///
    /// let mut stash = Stash::default();
    /// assert_eq!(stash.cap("pwd", "/srv\n", Cap::default()).handle, None);
    /// let shown = stash.cap("yes", "y\n".repeat(50_000), Cap::default());
    /// assert_eq!(stash.get(shown.handle.unwrap())?.total_lines(), 50_000);
    /// let result = ToolResult::new("call_1", shown);
    /// # Ok::<(), hayloft::stash::Error>(())
    /// ```
    pub fn cap(
        &mut self,
        title: &str,
        output: impl AsRef<[u8]> + Into<Vec<u8>>,
        how: impl Into<Shrinker>,
    ) -> Stashed {
        let mut shrinker = how.into();
        shrinker.push(output.as_ref());
        let spool = Spool::of(output, self.room_for_output());
        Capture { shrinker, pending: Pending { title: title.into(), spool } }.finish(self)
    }

    /// As [`cap`](Self::cap), for output that arrives in chunks.
    pub fn capture(&self, title: &str, how: impl Into<Shrinker>) -> Capture {
        Capture { shrinker: how.into(), pending: Pending::new(self, title) }
    }

    /// Keeps output that the host shows in its own way, such as through [`cap::share`].
    ///
    /// # Errors
    ///
    /// If the notes leave no room even for its two ends.
    pub fn add_output(
        &mut self,
        title: &str,
        output: impl AsRef<[u8]> + Into<Vec<u8>>,
    ) -> Result<Handle, Error> {
        let item = self.next_output(title, Spool::of(output, self.room_for_output()))?;
        self.admit(item)
    }

    fn next_output(&self, title: &str, spool: Spool) -> Result<Item, Error> {
        let (needed, room) = (spool.len().try_into().unwrap_or(usize::MAX), self.room_for_output());
        let body = spool.finish(room).ok_or(Cause::Full { needed, room, limit: self.limit })?;
        let item = self.next_item(Kind::Output, title, body);
        self.check_room(&item).map(|()| item)
    }

    fn room_for_output(&self) -> usize {
        Item::room_in(self.limit - self.fixed)
    }
}

/// Output on its way into a stash. Its handle is known only once it has ended.
#[derive(Clone)]
pub(crate) struct Pending {
    title: Box<str>,
    spool: Spool,
}

impl Pending {
    pub(crate) fn new(stash: &Stash, title: &str) -> Self {
        Self { title: item::short_title(title), spool: Spool::new(stash.room_for_output()) }
    }

    pub(crate) fn push(&mut self, chunk: &[u8]) {
        self.spool.push(chunk);
    }

    /// `show` words the output with a hint. It is kept unless that `is_complete`.
    pub(crate) fn finish<T>(
        self,
        stash: &mut Stash,
        show: impl FnOnce(&str) -> T,
        is_complete: impl FnOnce(&T) -> bool,
    ) -> (T, Option<Handle>) {
        let item = stash.next_output(&self.title, self.spool);
        let shown = show(&match &item {
            Ok(item) if item.tail().is_none() => format!("{} {}", Recall::NAME, item.handle),
            Ok(item) => format!("{} {}, less its middle", Recall::NAME, item.handle),
            Err(_) => "not kept: the stash is full".into(),
        });
        let item = item.ok().filter(|_| !is_complete(&shown));
        (shown, item.and_then(|item| stash.admit(item).ok()))
    }
}

/// Takes a tool's output as it arrives. Made by [`Stash::capture`].
///
/// It does not borrow the stash, so many tools can run at once. Until it finishes, it holds the
/// output outside the stash, up to the room that the stash has, and a quarter more for a moment if
/// it outgrows that. It also implements [`fmt::Write`] and, with the `std` feature, `io::Write`.
///
/// ```
/// let mut stash = hayloft::Stash::default();
/// let mut capture = stash.capture("make", hayloft::Budget::chars(300));
/// (0..1_000).for_each(|n| capture.push(format!("compiling unit {n}\n")));
/// assert!(capture.finish(&mut stash).text().contains("recall out1-"));
/// ```
#[derive(Clone)]
#[must_use]
pub struct Capture {
    shrinker: Shrinker,
    pending: Pending,
}

writable!(Capture);

impl Capture {
    /// Adds the next chunk, which may end anywhere.
    pub fn push(&mut self, chunk: impl AsRef<[u8]>) {
        self.shrinker.push(chunk.as_ref());
        self.pending.push(chunk.as_ref());
    }

    /// The text so far, to show progress. It has no handle yet.
    pub fn snapshot(&self) -> Output {
        match &self.shrinker.0 {
            Stream::Text(stream) => Output::Text(stream.snapshot()),
            Stream::Auto(auto) => auto.snapshot(),
        }
    }

    /// Ends the output, and puts it in `stash` if the text leaves anything out.
    pub fn finish(self, stash: &mut Stash) -> Stashed {
        let show = |hint: &str| self.shrinker.finish(hint);
        let (output, handle) = self.pending.finish(stash, show, Output::is_complete);
        Stashed { output, handle }
    }
}

impl fmt::Debug for Capture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Capture").field("bytes", &self.pending.spool.len()).finish_non_exhaustive()
    }
}

/// How to shrink output for the model. It is made from a [`Cap`], from a new [`Auto`], or from a
/// [`Budget`], which gives JSON the repr and all else the default cap.
#[derive(Clone, Debug)]
pub struct Shrinker(Stream);

#[derive(Clone, Debug)]
enum Stream {
    Text(Box<cap::Stream>),
    Auto(Box<Auto>),
}

impl Shrinker {
    fn push(&mut self, chunk: &[u8]) {
        match &mut self.0 {
            Stream::Text(stream) => stream.push(chunk),
            Stream::Auto(auto) => auto.push(chunk),
        }
    }

    fn finish(self, hint: &str) -> Output {
        match self.0 {
            Stream::Text(stream) => Output::Text(stream.hint(hint).finish()),
            Stream::Auto(auto) => auto.hint(hint).finish(),
        }
    }
}

impl From<&Cap> for Shrinker {
    fn from(cap: &Cap) -> Self {
        Self(Stream::Text(Box::new(cap.stream())))
    }
}

impl From<Cap> for Shrinker {
    fn from(cap: Cap) -> Self {
        Self::from(&cap)
    }
}

impl From<Auto> for Shrinker {
    fn from(auto: Auto) -> Self {
        Self(Stream::Auto(Box::new(auto)))
    }
}

impl From<Budget> for Shrinker {
    fn from(budget: Budget) -> Self {
        Auto::new(budget).into()
    }
}

/// What the model should see of an output, and where the rest is. It goes into a
/// [`ToolResult`](crate::message::ToolResult) as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stashed {
    /// The text, with the account of what it leaves out.
    pub output: Output,
    /// `None` if nothing was left out, or if the notes fill the stash.
    pub handle: Option<Handle>,
}

impl Stashed {
    /// What the model should see.
    pub fn text(&self) -> &str {
        self.output.text()
    }
}

impl From<Stashed> for String {
    fn from(stashed: Stashed) -> Self {
        stashed.output.into()
    }
}

impl From<Stashed> for Text {
    fn from(stashed: Stashed) -> Self {
        stashed.output.into()
    }
}

impl fmt::Display for Stashed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.output.fmt(f)
    }
}
