//! Finds the statements that have a word, so that none is compared with all the others.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

/// How many statements one is compared with. Those that share its rarest words come first.
const MAX_CANDIDATES: usize = 64;

#[derive(Default)]
pub(super) struct Index<'w>(BTreeMap<&'w str, Vec<usize>>);

impl<'w> Index<'w> {
    pub(super) fn new(statements: impl Iterator<Item = &'w [String]>) -> Self {
        let mut index = Self::default();
        for (at, words) in statements.enumerate() {
            for word in words {
                let places = index.0.entry(word).or_default();
                places.extend((places.last() != Some(&at)).then_some(at));
            }
        }
        index
    }

    /// The statements that have `word`.
    pub(super) fn with(&self, word: &str) -> &[usize] {
        self.0.get(word).map_or(&[], Vec::as_slice)
    }

    pub(super) fn candidates(&self, words: &[String]) -> impl Iterator<Item = usize> {
        let mut lists: Vec<_> = words.iter().map(|word| self.with(word)).collect();
        lists.sort_by_key(|places| places.len());
        lists.into_iter().flatten().copied().take(MAX_CANDIDATES)
    }
}
