//! How many tokens a text is.
//!
//! A [`Family`] estimates what one tokenizer would count, in one pass and with nothing to load.
//!
//! ```
//! use hayloft::tokens::{Counter, Family};
//!
//! let family = Family::for_model("claude-opus-4-7");
//! let text = "error[E0502]: cannot borrow `items` as mutable";
//! assert!((10..30).contains(&family.count(text)));
//! assert!(family.upper(text) > family.count(text));
//! ```
//!
//! Use [`count`](Counter::count) to report and to plan, and [`upper`](Counter::upper) where too
//! low a figure would overflow a window. A [`Tally`] gives both for text that arrives in chunks.
//!
//! The figures are the same on every platform and never fall when text is appended. Empty text is
//! no tokens, and any other is at least one. Counting takes linear time and never allocates.
//!
//! The weights for Claude are fitted to an unofficial reconstruction of its tokenizer.

mod contexts;
mod family;
pub(crate) mod models;
mod repeats;
mod tally;
#[cfg(test)]
mod tests;
mod weights;

pub use family::{Family, UnknownFamily};
pub use tally::Tally;

/// Counts tokens. Implement it to use an exact tokenizer wherever the library counts.
///
/// Any `Fn(&str) -> usize` is a counter.
///
/// ```
/// use hayloft::tokens::Counter;
///
/// let words = |text: &str| text.split_whitespace().count();
/// assert_eq!(words.upper("two words"), 2);
/// ```
pub trait Counter: Send + Sync {
    /// The number of tokens in `text`.
    fn count(&self, text: &str) -> usize;

    /// The figure that a budget holds `text` to. An estimator gives its upper figure.
    fn upper(&self, text: &str) -> usize {
        self.count(text)
    }
}

impl<F: Fn(&str) -> usize + Send + Sync> Counter for F {
    fn count(&self, text: &str) -> usize {
        self(text)
    }
}
