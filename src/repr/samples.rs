//! Chooses which items of a container to keep: its ends, the unusual ones and the failures.

use alloc::vec::Vec;
use core::mem;

use super::alarm::Severity;
use super::event::{Clip, Kind, Opening, Text};
use super::failures::{Failure, Failures};
use super::limits::Limits;
use super::schema::{News, Schema};
use super::tape::Tape;

const MAX_UNUSUAL: usize = 16;

/// Every open object has a collector, so only the outer ones keep more than their ends.
const MAX_MAP_DEPTH: usize = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    pub(super) index: u64,
    pub(super) tape: Tape,
}

#[derive(Clone, Debug)]
pub(super) struct Unusual {
    pub(super) record: Record,
    pub(super) news: Vec<News>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Samples {
    pub(super) head: Vec<Record>,
    /// The last items, none of which is in the head. It is a ring until the container closes.
    pub(super) tail: Vec<Record>,
    pub(super) unusual: Vec<Unusual>,
    /// The most telling come first.
    pub(super) failures: Vec<Failure>,
}

impl Samples {
    /// The heap that this holds, in bytes.
    pub(super) fn weight(&self) -> usize {
        let unusual = self.unusual.iter().map(|unusual| &unusual.record);
        let failures = self.failures.iter().map(|failure| &failure.record);
        size_of::<Self>()
            + self
                .head
                .iter()
                .chain(&self.tail)
                .chain(unusual)
                .chain(failures)
                .map(Record::weight)
                .sum::<usize>()
    }

    /// Keeps `items` of each sort.
    pub(super) fn trim(&mut self, items: usize) {
        self.head.truncate(items);
        self.tail.drain(..self.tail.len().saturating_sub(items));
        self.unusual.truncate(items);
        self.failures.truncate(items);
        self.head.shrink_to_fit();
        self.tail.shrink_to_fit();
    }
}

impl Record {
    fn weight(&self) -> usize {
        size_of::<Self>() + self.tape.len()
    }

    pub(super) fn copy(index: u64, tape: &Tape) -> Self {
        Self { index, tape: tape.clone() }
    }

    fn order(&self) -> impl Ord {
        self.tape.key().map(Text::order)
    }
}

/// Gathers the samples of an open container.
#[derive(Clone, Debug)]
pub(super) struct Collector {
    samples: Samples,
    failures: Failures,
    keeps_notable: bool,
    opening: Opening,
    /// What the head may still take, in items and in bytes.
    head_items: usize,
    head_bytes: isize,
    tail_items: usize,
    oldest: usize,
    /// The least key of an unordered map that has been turned away.
    ceiling: Option<Clip>,
}

impl Collector {
    pub(super) fn new(opening: Opening, depth: usize, limits: &Limits) -> Self {
        let (head_items, tail_items) = match opening.kind {
            Kind::List => (limits.end_items, limits.end_items),
            Kind::Object => (limits.record_bytes / 8, 2),
        };
        let head_bytes = limits.record_bytes as isize * 3;
        Self {
            samples: Samples::default(),
            failures: Failures::new(depth == 0),
            keeps_notable: opening.kind == Kind::List || depth <= MAX_MAP_DEPTH,
            opening,
            head_items,
            head_bytes,
            tail_items,
            oldest: 0,
            ceiling: None,
        }
    }

    /// The index of the next item that may be kept, from `index` on.
    #[inline(always)]
    pub(super) fn next_wanted(&self, index: u64) -> u64 {
        match self.opening.len {
            Some(len) if !self.fits_head(index) => {
                index.max(len.saturating_sub(self.tail_items as u64))
            }
            _ => index,
        }
    }

    pub(super) fn wants_key(&self, key: Text<'_>) -> bool {
        self.ceiling.as_ref().is_none_or(|ceiling| key.order() < ceiling.text().order())
    }

    #[inline(always)]
    fn fits_head(&self, index: u64) -> bool {
        index == self.samples.head.len() as u64
            && self.samples.head.len() < self.head_items
            && self.head_bytes > 0
    }

    /// Takes a finished item, and leaves the tape empty.
    #[inline(always)]
    pub(super) fn add(&mut self, index: u64, tape: &mut Tape) {
        if self.opening.unordered || self.fits_head(index) {
            self.add_to_head(Record::copy(index, tape));
        } else {
            if self.oldest == self.samples.tail.len() {
                self.samples.tail.push(Record::default());
            }
            let slot = &mut self.samples.tail[self.oldest];
            slot.index = index;
            mem::swap(&mut slot.tape, tape);
            self.oldest = if self.oldest + 1 == self.tail_items { 0 } else { self.oldest + 1 };
        }
        tape.clear();
    }

    /// The head of an unordered map is its least keys, so that it is the same in any order.
    #[cold]
    fn add_to_head(&mut self, record: Record) {
        let (head, unordered) = (&mut self.samples.head, self.opening.unordered);
        self.head_bytes -= record.weight() as isize;
        head.insert(
            head.partition_point(|kept| !unordered || kept.order() < record.order()),
            record,
        );
        while unordered
            && self.head_bytes < 0
            && head.len() > 1
            && let Some(last) = head.pop()
        {
            self.head_bytes += last.weight() as isize;
            self.ceiling = last.tape.key().map(Clip::new);
        }
    }

    /// Keeps an item that brought something new, in place of the one that has proved most common.
    #[cold]
    pub(super) fn add_unusual(
        &mut self,
        index: u64,
        tape: &mut Tape,
        schema: &Schema,
        limits: &Limits,
    ) {
        if !self.keeps_notable {
            return;
        }
        tape.develop(limits);
        let unusual = &mut self.samples.unusual;
        unusual.push(Unusual { record: Record::copy(index, tape), news: schema.news.clone() });
        if unusual.len() > MAX_UNUSUAL {
            unusual.sort_by_cached_key(|unusual| schema.rarity(&unusual.news));
            unusual.pop();
        }
    }

    #[cold]
    pub(super) fn add_failure(
        &mut self,
        index: u64,
        tape: &mut Tape,
        severity: Severity,
        limits: &Limits,
    ) {
        if self.keeps_notable {
            self.failures.add(index, tape, severity, limits);
        }
    }

    pub(super) fn finish(self, schema: &Schema, limits: &Limits) -> Samples {
        let mut samples = self.samples;
        samples.tail.iter_mut().for_each(|record| record.tape.develop(limits));
        samples.tail.sort_by_key(|record| record.index);
        samples.head.iter_mut().zip(0..).for_each(|(record, index)| record.index = index);
        samples.unusual.sort_by_cached_key(|unusual| schema.rarity(&unusual.news));
        samples.failures = self.failures.finish();
        samples
    }
}
