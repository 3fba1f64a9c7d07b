//! The whole clean text, for as long as it may still fit.
//!
//! No store can stand in for this: any amount of raw input may clean down to one line.

use alloc::string::String;
use alloc::vec::Vec;

use super::binary::Gauge;
use super::clean::{Cleaner, Legend, MAX_ESCAPE};

/// Raw bytes are cleaned in batches, so tiny chunks cost no more than large ones.
const BATCH: usize = 2 * MAX_ESCAPE;

#[derive(Clone)]
pub(super) struct Whole {
    cleaner: Cleaner,
    max_bytes: usize,
    pending: Vec<u8>,
    /// `None` once the text is too long or has binary data in it.
    cleaned: Option<Cleaned>,
}

#[derive(Clone, Default)]
struct Cleaned {
    text: String,
    legend: Legend,
    gauge: Gauge,
}

impl Whole {
    pub(super) fn new(cleaner: Cleaner, max_bytes: usize) -> Self {
        Self { cleaner, max_bytes, pending: Vec::new(), cleaned: Some(Cleaned::default()) }
    }

    pub(super) fn push(&mut self, mut chunk: &[u8]) {
        while let Some(cleaned) = &mut self.cleaned
            && !chunk.is_empty()
        {
            let (now, later) = chunk.split_at(chunk.len().min(BATCH - self.pending.len()));
            self.pending.extend_from_slice(now);
            chunk = later;
            if self.pending.len() == BATCH {
                match cleaned.extend(self.cleaner, &self.pending, BATCH - MAX_ESCAPE) {
                    Some(taken) if cleaned.text.len() <= self.max_bytes => {
                        _ = self.pending.drain(..taken)
                    }
                    _ => (self.cleaned, self.pending) = (None, Vec::new()),
                }
            }
        }
    }

    /// The clean text of all but the last `held` bytes.
    pub(super) fn text(&self, held: usize) -> Option<String> {
        let mut cleaned = self.cleaned.clone()?;
        let raw = &self.pending[..self.pending.len().saturating_sub(held)];
        cleaned.extend(self.cleaner, raw, raw.len())?;
        cleaned.legend.write(&mut cleaned.text);
        Some(cleaned.text)
    }

    /// How many bytes at the end are waiting for their rest.
    pub(super) fn unfinished_len(&self) -> usize {
        self.cleaner.unfinished_len(&self.pending)
    }
}

impl Cleaned {
    /// Adds the atoms that start before `until`, and returns their raw length unless they are binary.
    fn extend(&mut self, cleaner: Cleaner, raw: &[u8], until: usize) -> Option<usize> {
        let mut taken = 0;
        for atom in cleaner.atoms(raw) {
            if taken >= until {
                break;
            }
            if self.gauge.trips_on(atom) {
                return None;
            }
            atom.write(&mut self.text);
            self.legend.note(atom);
            taken += atom.raw_len();
        }
        Some(taken)
    }
}
