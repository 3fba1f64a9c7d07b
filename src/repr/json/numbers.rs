//! Reads a long stretch of a list of numbers, which can only widen a range and add to a count.

use super::number;
use super::skim::Skimmed;
use crate::repr::builder::Builder;
use crate::repr::event::Scalar;
use crate::repr::tally::Range;

/// Numbers that have been read, each with its comma.
#[derive(Clone, Copy)]
struct Stretch {
    read: Skimmed,
    /// `None` if a number of that type could be news.
    ints: Option<Range<i128>>,
    floats: Option<Range<f64>>,
}

/// Takes numbers from the start of `bytes` into the builder's open list, up to the next item. It
/// stops a block short of the last one, so that the list's last items are left to be recorded.
pub(super) fn skim(builder: &mut Builder, bytes: &[u8]) -> Option<Skimmed> {
    let (id, block) = (builder.item_place(), builder.tail_items().max(16));
    builder.begin_batch();
    let tally = &mut builder.schema[id].tally;
    let ints = tally.ints.as_mut().filter(|ints| ints.choices.all().is_none());
    let (ints, floats) =
        (ints.map(|ints| &mut ints.range), tally.floats.as_mut().map(|floats| &mut floats.range));
    let start = Stretch {
        read: Skimmed::default(),
        ints: ints.as_deref().copied(),
        floats: floats.as_deref().copied(),
    };
    let (mut sure, mut latest, mut blocks) = (start, start.extended(bytes, block)?, 0);
    while let Some(next) = latest.extended(bytes, block) {
        (sure, latest, blocks) = (latest, next, blocks + 1);
    }
    if let Some((range, new)) = ints.zip(sure.ints) {
        *range = new;
    }
    if let Some((range, new)) = floats.zip(sure.floats) {
        *range = new;
    }
    builder.count_tallied((blocks * block) as u64);
    (blocks > 0).then_some(sure.read)
}

impl Stretch {
    #[inline(always)]
    fn extended(mut self, bytes: &[u8], count: usize) -> Option<Self> {
        let mut at = self.read.len;
        for _ in 0..count {
            let rest = bytes.get(at..).filter(|rest| !rest.is_empty())?;
            let (number, len) =
                number::plain(rest, |near| self.floats.is_some_and(|range| range.surrounds(near)))?;
            match number {
                Scalar::Int(value) => self.ints.as_mut()?.add(value),
                Scalar::Number(value, _) => self.floats.as_mut()?.add(value),
                _ => return None,
            }
            let [b',', ..] = rest[len..] else { return None };
            (_, at) = self.read.token(bytes, at + len + 1)?;
        }
        self.read.len = at;
        Some(self)
    }
}
