//! The estimate of a text that arrives in chunks.

use fearless_simd::Level;

use super::contexts::{self, History};
use super::family::{FITTED, Family};
use super::repeats::Repeats;
use super::weights::{self, TOKEN};
use crate::writable::writable;

/// A running estimate. However the text is cut, it equals the estimate of the whole.
///
/// ```
/// use hayloft::tokens::{Counter, Family};
///
/// let text = "naïve café";
/// let mut tally = Family::GEMINI.tally();
/// for chunk in text.as_bytes().chunks(3) {
///     tally.push(chunk);
/// }
/// assert_eq!(tally.count(), Family::GEMINI.count(text));
/// ```
///
/// With the `std` feature it is also a `std::io::Write`.
#[derive(Clone, Debug)]
pub struct Tally {
    family: Family,
    history: History,
    repeats: Repeats,
    /// One for each of the family's tables.
    prices: [u64; FITTED],
}

impl Tally {
    pub(super) const fn new(family: Family) -> Self {
        Self { family, history: contexts::START, repeats: Repeats::NONE, prices: [0; FITTED] }
    }

    /// Adds the next chunk, which may start or end inside a character.
    ///
    /// Bytes that are not UTF-8 are priced as they come, with no promise of accuracy.
    pub fn push(&mut self, chunk: impl AsRef<[u8]>) {
        self.push_bytes(chunk.as_ref());
    }

    /// The estimate so far.
    pub fn count(&self) -> usize {
        let price = self.price();
        saturate(((price + TOKEN / 2) / TOKEN).max(price.min(1)))
    }

    /// A figure that the true count so far rarely exceeds. It is no guarantee.
    pub fn upper(&self) -> usize {
        // A text's subject biases all of it, while errors in single words grow as a square root.
        let price = self.price();
        let margin = price / 16 + price.saturating_mul(TOKEN / 2).isqrt();
        saturate((price + margin).div_ceil(TOKEN))
    }

    fn price(&self) -> u64 {
        self.prices.into_iter().fold(0, u64::max) + self.repeats.surcharge
    }

    fn push_bytes(&mut self, bytes: &[u8]) {
        let level = Level::try_detect().unwrap_or(Level::baseline());
        contexts::scan(level, &self.history, bytes, &mut |short, long| {
            for (price, table) in self.prices.iter_mut().zip(self.family.tables) {
                *price += weights::price(table, short, long);
            }
        });
        self.repeats.push(level, bytes);
        if let Some(latest) = bytes.last_chunk() {
            self.history = *latest;
        } else {
            let kept = self.history.len() - bytes.len();
            self.history.copy_within(bytes.len().., 0);
            self.history[kept..].copy_from_slice(bytes);
        }
    }
}

writable!(Tally);

fn saturate(tokens: u64) -> usize {
    tokens.try_into().unwrap_or(usize::MAX)
}
