//! Beads' `issues.jsonl`. The file is kept whole, and writing replaces only the changed records.

mod load;
mod record;
mod write;

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::ops::Range;

use bytes::Bytes;

pub(super) use write::new_edge;

use crate::Damage;
use crate::message::Json;

/// The gate of a `waits-for` edge that one closed child opens.
const ANY_CHILD: &str = "any-children";

#[derive(Clone, Default)]
pub(super) struct File {
    bytes: Bytes,
    damage: Vec<Damage>,
    /// Lines that are not simply JSON.
    flawed: BTreeSet<u64>,
    /// The lines of the ids whose records are tombstones or unreadable.
    pub(super) skipped: BTreeMap<Box<str>, u64>,
}

impl File {
    pub(super) fn is_damaged(&self, line: u64) -> bool {
        self.flawed.contains(&line)
    }
}

/// The record that a task was read from.
#[derive(Clone)]
pub(super) struct Origin {
    pub(super) line: u64,
    /// Where it lies in the file. Meaningless on a damaged line.
    span: Range<usize>,
    json: Json,
}
