//! A hard limit in characters, bytes or tokens.

use alloc::sync::Arc;
use core::fmt;

use unicode_segmentation::GraphemeCursor;

use crate::tokens::{Counter, Family};

/// The longest token of the common vocabularies: a run of spaces in `o200k` and `cl100k`.
const MAX_TOKEN_BYTES: usize = 128;

/// A hard limit on the size of a text. Markers and hints count against it.
///
/// ```
/// use hayloft::Budget;
///
/// assert!(Budget::chars(2).fits("中文"));
/// assert!(!Budget::bytes(2).fits("中文"));
/// ```
#[derive(Clone)]
pub struct Budget {
    limit: usize,
    measure: Measure,
}

#[derive(Clone)]
enum Measure {
    Plain(Unit),
    Tokens(Arc<dyn Counter>),
}

impl Budget {
    /// At most `limit` Unicode code points, as `str::chars` and Python's `len` count them.
    pub const fn chars(limit: usize) -> Self {
        Self { limit, measure: Measure::Plain(Unit::Chars) }
    }

    /// At most `limit` bytes of UTF-8.
    pub const fn bytes(limit: usize) -> Self {
        Self { limit, measure: Measure::Plain(Unit::Bytes) }
    }

    /// At most `limit` tokens by the upper figure of [every family](Family::CAUTIOUS).
    /// Naming the model's [`Family`] with [`tokens_by`](Self::tokens_by) lets more text in, counts
    /// faster and links only that family's weights.
    ///
    /// ```
    /// use hayloft::{Budget, tokens::Family};
    ///
    /// let text = "The quick brown fox jumps over the lazy dog. ".repeat(8);
    /// assert!(Budget::tokens_by(100, Family::for_model("gpt-5.5")).fits(&text));
    /// assert!(!Budget::tokens(100).fits(&text));
    /// ```
    pub fn tokens(limit: usize) -> Self {
        Self::tokens_by(limit, Family::CAUTIOUS)
    }

    /// At most `limit` tokens by `counter`'s [upper figure](Counter::upper).
    ///
    /// Whatever the counter says, 128 bytes are at least one token, which bounds memory.
    ///
    /// ```
    /// let words = hayloft::Budget::tokens_by(2, |text: &str| text.split_whitespace().count());
    /// assert!(words.fits("two words"));
    /// ```
    pub fn tokens_by(limit: usize, counter: impl Counter + 'static) -> Self {
        Self { limit, measure: Measure::Tokens(Arc::new(counter)) }
    }

    /// The limit, in this budget's unit.
    pub const fn limit(&self) -> usize {
        self.limit
    }

    /// Another limit in the same unit.
    #[must_use]
    pub fn with_limit(&self, limit: usize) -> Self {
        Self { limit, measure: self.measure.clone() }
    }

    /// The size of `text`, in this budget's unit.
    pub fn measure(&self, text: &str) -> usize {
        match &self.measure {
            Measure::Plain(unit) => unit.len(text),
            Measure::Tokens(counter) => {
                counter.upper(text).max(text.len().div_ceil(MAX_TOKEN_BYTES))
            }
        }
    }

    /// Whether `text` is within the limit.
    pub fn fits(&self, text: &str) -> bool {
        match self.measure {
            Measure::Plain(_) if text.len() <= self.limit => true,
            _ => text.len() <= self.max_bytes() && self.measure(text) <= self.limit,
        }
    }

    /// The length in bytes of the longest text that fits.
    pub(crate) fn max_bytes(&self) -> usize {
        self.limit.saturating_mul(match self.measure {
            Measure::Plain(Unit::Bytes) => 1,
            Measure::Plain(Unit::Chars) => 4,
            Measure::Tokens(_) => MAX_TOKEN_BYTES,
        })
    }

    /// The fullest layout that fits. `lay_out` must stay within the room that it is given.
    ///
    /// Tokens don't add up across a join, so a token budget is met by searching for the room in
    /// bytes whose layout fits.
    pub(crate) fn fill<T: AsRef<str>>(&self, mut lay_out: impl FnMut(Room) -> T) -> T {
        const TRIES: usize = 12;
        if let Measure::Plain(unit) = self.measure {
            return lay_out(Room { unit, size: self.limit });
        }
        let mut lay_out = |size| lay_out(Room { unit: Unit::Bytes, size });
        let (mut best, mut fitting, mut too_large) = (None, 0, self.max_bytes().saturating_add(1));
        let mut size = self.limit.saturating_mul(3);
        for tries in 1.. {
            let layout = lay_out(size);
            let used = self.measure(layout.as_ref());
            if used <= self.limit {
                (best, fitting) = (Some(layout), size);
            } else {
                too_large = size;
            }
            let full = used <= self.limit && used >= self.limit - self.limit / 64;
            let narrow = too_large - fitting <= 1 + fitting / 64;
            if full || narrow || (tries >= TRIES && best.is_some()) {
                break;
            }
            let aim = self.limit - self.limit / 128;
            let scaled = usize::try_from(size as u128 * aim as u128 / used.max(1) as u128);
            size = match scaled {
                Ok(scaled) if tries < TRIES / 2 && fitting < scaled && scaled < too_large => scaled,
                _ => fitting.midpoint(too_large),
            };
        }
        best.unwrap_or_else(|| lay_out(0))
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = match self.measure {
            Measure::Plain(Unit::Chars) => "chars",
            Measure::Plain(Unit::Bytes) => "bytes",
            Measure::Tokens(_) => "tokens",
        };
        write!(f, "Budget::{unit}({})", self.limit)
    }
}

/// The space that a layout may use, in a unit that adds up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    pub(crate) unit: Unit,
    pub(crate) size: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Chars,
    Bytes,
}

impl Unit {
    pub(crate) fn len(self, text: &str) -> usize {
        match self {
            Self::Chars => text.chars().count(),
            Self::Bytes => text.len(),
        }
    }

    /// The longest start of `text` within `size` that ends between graphemes.
    pub(crate) fn prefix(self, text: &str, size: usize) -> &str {
        let cut = match self {
            Self::Chars => text.char_indices().nth(size).map_or(text.len(), |(at, _)| at),
            Self::Bytes => text.floor_char_boundary(size),
        };
        let boundaries = text[..cut].char_indices().map(|(at, _)| at).chain([cut]);
        &text[..nearest_grapheme_boundary(text, boundaries.rev()).unwrap_or(cut)]
    }

    /// The longest end of `text` within `size` that starts between graphemes.
    pub(crate) fn suffix(self, text: &str, size: usize) -> &str {
        let cut = match self {
            Self::Chars => {
                text.char_indices().rev().take(size).last().map_or(text.len(), |(at, _)| at)
            }
            Self::Bytes => text.ceil_char_boundary(text.len().saturating_sub(size)),
        };
        let boundaries = text[cut..].char_indices().map(|(at, _)| cut + at).chain([text.len()]);
        &text[nearest_grapheme_boundary(text, boundaries).unwrap_or(cut)..]
    }
}

/// No real grapheme is this many code points long. A longer one is cut between code points.
const MAX_GRAPHEME_CHARS: usize = 64;

fn nearest_grapheme_boundary(text: &str, offsets: impl Iterator<Item = usize>) -> Option<usize> {
    offsets
        .take(MAX_GRAPHEME_CHARS)
        .find(|&at| GraphemeCursor::new(at, text.len(), true).is_boundary(text, 0) == Ok(true))
}
