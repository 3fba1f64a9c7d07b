//! Telling binary data from text with a few bad bytes.

use alloc::vec::Vec;
use core::ops::Range;

use super::clean::{Atom, Cleaner};

/// Trips when over a third of the recent bytes are junk. Names between NULs, or Latin-1 prose,
/// stay below that; executables, compressed data and UTF-16 do not.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gauge(usize);

impl Gauge {
    const TRIP: usize = 12;

    pub(super) fn trips_on(&mut self, atom: Atom<'_>) -> bool {
        self.0 = match atom {
            Atom::Text(text) => self.0.saturating_sub(text.len()),
            Atom::Control(_) => self.0,
            Atom::Junk(_) => (self.0 + 2).min(Self::TRIP),
        };
        self.0 == Self::TRIP
    }
}

/// Binary data holds short stretches that are text by chance.
const CHANCE_TEXT: usize = 32;
/// It also holds names and messages, which unlike output seldom end a line.
const EMBEDDED_TEXT: usize = 512;
/// Beyond this many stretches, the rest count as one, which bounds memory.
const MAX_STRETCHES: usize = 32;

/// The stretches of `raw` that are binary data, in order.
pub(super) fn stretches(raw: &[u8]) -> Vec<Range<usize>> {
    let mut stretches: Vec<Range<usize>> = Vec::new();
    let (mut gauge, mut cluster, mut binary, mut at) = (Gauge::default(), 0..0, false, 0);
    for atom in (Cleaner { verbatim: true }).atoms(raw) {
        let tripped = gauge.trips_on(atom);
        if let Atom::Junk(_) = atom {
            if cluster.is_empty()
                || at - cluster.end >= CHANCE_TEXT
                || has_line(&raw[cluster.end..at])
            {
                (cluster.start, binary) = (at, false);
            }
            cluster.end = at + 1;
            let full = stretches.len() == MAX_STRETCHES;
            match stretches.last_mut() {
                Some(last) if binary => last.end = cluster.end,
                _ if !tripped => {}
                Some(last) if full || is_embedded(&raw[last.end..cluster.start], last.len()) => {
                    last.end = cluster.end
                }
                _ => stretches.push(cluster.clone()),
            }
            binary |= tripped;
        }
        at += atom.raw_len();
    }
    for stretch in &mut stretches {
        widen(stretch, raw);
    }
    stretches
}

/// Whether `text` belongs to the `data_len` bytes of binary data before it.
fn is_embedded(text: &[u8], data_len: usize) -> bool {
    text.len() <= data_len
        && (text.contains(&0) || text.len() < EMBEDDED_TEXT && !text.contains(&b'\n'))
}

/// Whether `text` holds a whole line that is plain to read, which chance seldom makes.
fn has_line(text: &[u8]) -> bool {
    let plain = text.iter().all(|&b| matches!(b, b'\t' | b'\n' | b'\r' | b' '..=b'~'));
    plain && text.iter().filter(|&&b| b == b'\n').count() > 1
}

/// Takes in the few bytes between a stretch and a line end, such as a file's signature.
fn widen(stretch: &mut Range<usize>, raw: &[u8]) {
    const SCRAP: usize = 8;
    let before = raw[..stretch.start].iter().rev().take(SCRAP).take_while(|&&b| b != b'\n').count();
    let after = raw[stretch.end..].iter().take(SCRAP).take_while(|&&b| b != b'\n').count();
    if before < SCRAP && !raw[..stretch.start].ends_with(b" ") {
        stretch.start -= before;
    }
    if after < SCRAP {
        stretch.end = raw.len().min(stretch.end + after + 1);
    }
}
