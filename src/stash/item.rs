//! One thing in a stash.

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt;

use bytes::Bytes;

use super::body::Body;
use super::log::Extra;
use super::{Handle, Kind};
use crate::budget::Unit;

/// What an item takes beyond its own data: its fields, its places in two maps, and the allocator's
/// headers.
const OVERHEAD: usize = 512;
const MAX_TITLE: usize = 200;

/// A tool's output or a note.
#[derive(Clone, PartialEq)]
pub struct Item {
    pub(super) handle: Handle,
    pub(super) title: Box<str>,
    pub(super) body: Body,
    pub(super) version: u64,
    pub(super) vector: Option<Vector>,
    pub(super) extra: Extra,
}

impl Item {
    /// Its handle.
    pub fn handle(&self) -> Handle {
        self.handle
    }

    /// What it is.
    pub fn kind(&self) -> Kind {
        self.handle.kind()
    }

    /// Its title: for output, such as the command.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Its contents. Of output that was too large to keep whole, this is the start.
    pub fn bytes(&self) -> &Bytes {
        &self.body.head.bytes
    }

    /// The end of output that was too large to keep whole. Otherwise `None`.
    pub fn tail(&self) -> Option<&Bytes> {
        self.body.tail.as_ref().map(|tail| &tail.bytes)
    }

    /// The length of the source, with any middle that was not kept.
    pub fn total_bytes(&self) -> u64 {
        self.body.len()
    }

    /// The lines in the source, as [the cap](crate::cap::Capped::total_lines) counts them.
    pub fn total_lines(&self) -> u64 {
        self.body.lines()
    }

    /// Its [embedding](super::Stash::set_vector), if it has one.
    pub fn vector(&self) -> Option<&[f32]> {
        self.vector.as_ref().map(|vector| &*vector.values)
    }

    pub(super) fn memory(&self) -> usize {
        let len = |extra: &Extra| extra.as_deref().map_or(0, str::len);
        let vector = self.vector.as_ref().map_or(0, |it| size_of_val(&*it.values) + len(&it.extra));
        OVERHEAD + self.title.len() + self.body.memory() + vector + len(&self.extra)
    }

    /// The longest contents that are sure to fit in `memory`.
    pub(super) fn room_in(memory: usize) -> usize {
        Body::room_in(memory.saturating_sub(OVERHEAD + MAX_TITLE))
    }
}

impl fmt::Debug for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Item")
            .field("handle", &self.handle)
            .field("total_bytes", &self.total_bytes())
            .finish_non_exhaustive()
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Vector {
    pub(super) values: Box<[f32]>,
    pub(super) extra: Extra,
}

impl Vector {
    /// Only a vector with a direction can be compared.
    pub(super) fn new(values: Box<[f32]>) -> Option<Self> {
        let has_direction =
            values.iter().all(|value| value.is_finite()) && values.iter().any(|&it| it != 0.0);
        has_direction.then_some(Self { values, extra: None })
    }
}

pub(super) fn short_title(title: &str) -> Box<str> {
    let start = Unit::Bytes.prefix(title.trim_start(), MAX_TITLE);
    let line: String = start.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
    line.trim().into()
}
