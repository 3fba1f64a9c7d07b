//! How many tokens a text is.

/// Counts tokens. Implement it to use an exact tokenizer wherever the library counts.
///
/// Any `Fn(&str) -> usize` is a counter.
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
