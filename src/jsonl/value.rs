//! Looks into a scanned value. Only what is asked for is decoded.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::iter::successors;

use super::payloads::{Payloads, unescaped};
use super::tape::{self, Token};
use crate::message::{Json, Text};

pub(super) struct Document<'d> {
    pub(super) text: &'d str,
    pub(super) tape: &'d [Token],
    pub(super) payloads: &'d RefCell<Payloads>,
}

impl<'d> Document<'d> {
    pub(super) fn root(&'d self) -> Value<'d> {
        Value { document: self, index: 0 }
    }
}

/// Gives `read` the value in `text`, if that is one JSON value.
pub(crate) fn parse<T>(text: &str, read: impl FnOnce(Value<'_>) -> T) -> Option<T> {
    let (mut tape, payloads) = (Vec::new(), RefCell::default());
    let end = tape::scan(text.as_bytes(), 0, &mut tape).ok()?;
    let is_all = tape::peek(text.as_bytes(), end).is_err();
    is_all.then(|| read(Document { text, tape: &tape, payloads: &payloads }.root()))
}

/// A JSON value. Asking for it as another type gives nothing.
#[derive(Clone, Copy)]
pub(crate) struct Value<'d> {
    document: &'d Document<'d>,
    index: usize,
}

impl<'d> Value<'d> {
    /// The first member of this name, unless it is null.
    #[inline(always)]
    pub(crate) fn get(self, name: &str) -> Option<Self> {
        // A plain loop, which is inlined: this is most of the work of reading a record.
        let (mut key, end) = (self.at(self.index + 1), self.contents_end(b'{'));
        while key.index < end {
            let value = self.at(key.index + 1);
            if key.is(name) {
                key.token().unread.set(false);
                return (value.first() != b'n').then_some(value);
            }
            key.index = value.token().next;
        }
        None
    }

    /// An object's keys and values.
    #[inline]
    pub(crate) fn members(self) -> impl Iterator<Item = (Self, Self)> + Clone {
        self.children(b'{', 1).map(move |key| (key, self.at(key.index + 1)))
    }

    /// An array's items.
    #[inline]
    pub(crate) fn items(self) -> impl Iterator<Item = Self> + Clone {
        self.children(b'[', 0)
    }

    pub(crate) fn is_object(self) -> bool {
        self.first() == b'{'
    }

    pub(crate) fn is_array(self) -> bool {
        self.first() == b'['
    }

    /// Whether it is this string.
    #[inline(always)]
    pub(crate) fn is(self, text: &str) -> bool {
        let token = self.token();
        if token.has_escapes {
            return self.decodes_to(text);
        }
        // Inlined, so that the comparison is one of a few words and no call.
        let raw = || &self.document.text.as_bytes()[token.start..][..=text.len()];
        token.end - token.start == text.len() + 2
            && raw()[0] == b'"'
            && raw()[1..] == *text.as_bytes()
    }

    /// A string, to look at.
    #[inline]
    pub(crate) fn str(self) -> Option<Cow<'d, str>> {
        let contents = self.contents()?;
        Some(if self.token().has_escapes { unescaped(contents).into() } else { contents.into() })
    }

    /// A string decoded, or anything else as it is written.
    pub(crate) fn spelling(self) -> Cow<'d, str> {
        self.str().unwrap_or(self.raw().into())
    }

    /// A string, to keep.
    pub(crate) fn text(self) -> Option<Text> {
        let (contents, mut payloads) = (self.contents()?, self.document.payloads.borrow_mut());
        Some(if self.token().has_escapes {
            payloads.escaped(contents)
        } else {
            payloads.plain(contents)
        })
    }

    /// A number that `T` can parse.
    pub(crate) fn number<T: core::str::FromStr>(self) -> Option<T> {
        matches!(self.first(), b'-' | b'0'..=b'9').then(|| self.raw().parse().ok())?
    }

    pub(crate) fn bool(self) -> Option<bool> {
        self.raw().parse().ok()
    }

    /// Its exact text.
    #[inline]
    pub(crate) fn raw(self) -> &'d str {
        &self.document.text[self.token().start..self.token().end]
    }

    /// Its exact text, to keep.
    pub(crate) fn json(self) -> Json {
        Json::checked(self.document.payloads.borrow_mut().plain(self.raw()))
    }

    /// Every key and value within it, and itself, in the order of the text.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.token().next).map(move |index| self.at(index))
    }

    /// Where it lies in the text that was parsed.
    pub(crate) fn span(self) -> core::ops::Range<usize> {
        self.token().start..self.token().end
    }

    /// Counts it among the [unread](Self::has_unread), as its meaning is not known.
    pub(crate) fn set_unread(self) {
        self.token().unread.set(true);
    }

    /// Whether it has a member, at any depth, that [`get`](Self::get) was never asked for.
    pub(crate) fn has_unread(self) -> bool {
        self.descendants().any(|part| part.token().unread.get())
    }

    #[cold]
    fn decodes_to(self, text: &str) -> bool {
        self.str().is_some_and(|decoded| decoded == text)
    }

    /// `skip` is the distance from a child to the token that says where the next one is.
    #[inline]
    fn children(self, opener: u8, skip: usize) -> impl Iterator<Item = Self> + Clone {
        let end = self.contents_end(opener);
        let within = move |index: usize| (index < end).then(|| self.at(index));
        successors(within(self.index + 1), move |child| {
            within(self.document.tape[child.index + skip].next)
        })
    }

    /// The token after its contents, if it is that kind of container.
    #[inline]
    fn contents_end(self, opener: u8) -> usize {
        if self.first() == opener { self.token().next } else { 0 }
    }

    #[inline]
    fn contents(self) -> Option<&'d str> {
        let token = self.token();
        (self.first() == b'"').then(|| &self.document.text[token.start + 1..token.end - 1])
    }

    #[inline]
    fn first(self) -> u8 {
        self.document.text.as_bytes()[self.token().start]
    }

    #[inline]
    fn token(self) -> &'d Token {
        &self.document.tape[self.index]
    }

    #[inline]
    fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }
}
