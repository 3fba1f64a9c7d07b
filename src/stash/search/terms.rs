//! Finds a query's terms in a text, as literals that start and end where words do.

use alloc::vec::Vec;

use memchr::memmem::Finder;

use super::words::{self, ENDINGS, is_boundary, stem_len};
use crate::stash::fold::{Block, Folding};

/// A set of terms is the bits of a `u64`.
const MAX_TERMS: usize = 64;
/// The rest of a query is not read.
const MAX_QUERY_BYTES: usize = 4 << 10;

pub(super) struct Terms {
    /// Each finds a stem, in lower case.
    stems: Vec<Finder<'static>>,
    pub(super) folding: Folding,
}

impl Terms {
    pub(super) fn new(query: &str) -> Self {
        let query = &query[..query.floor_char_boundary(MAX_QUERY_BYTES)];
        let terms: Vec<_> = words::split(query).collect();
        let folding = Folding::for_needles(terms.iter().copied());
        let mut stems: Vec<Finder<'static>> = Vec::new();
        for term in terms {
            let folded = folding.fold(term.as_bytes());
            let stem = &folded[..stem_len(&folded)];
            if stems.len() < MAX_TERMS && stems.iter().all(|known| known.needle() != stem) {
                stems.push(Finder::new(stem).into_owned());
            }
        }
        Self { stems, folding }
    }

    pub(super) fn len(&self) -> usize {
        self.stems.len()
    }

    /// Adds to each term's count.
    pub(super) fn count(&self, text: &[u8], counts: &mut [u64]) {
        self.folding.blocks(text, |block| {
            self.find(text, &block, |_, term| counts[term] += 1);
            !self.stems.is_empty()
        });
    }

    /// Gives `found` the offset in `text` and the term of each match in `block`, term by term.
    pub(super) fn find(&self, text: &[u8], block: &Block<'_>, mut found: impl FnMut(usize, usize)) {
        for (term, stem) in self.stems.iter().enumerate() {
            let starts = stem.find_iter(block.folded).take_while(|&at| at < block.own);
            for start in starts.map(|at| block.offset + at) {
                if is_boundary(text, start) && ends_word(text, start, stem.needle()) {
                    found(start, term);
                }
            }
        }
    }
}

/// Whether the word ends with `stem`, or with an English ending after it.
fn ends_word(text: &[u8], start: usize, stem: &[u8]) -> bool {
    let end = start + stem.len();
    let has_ending = |&(ending, least): &(&str, usize)| {
        let after = end + ending.len();
        stem.len() >= least
            && text.get(end..after).is_some_and(|it| it.eq_ignore_ascii_case(ending.as_bytes()))
            && is_boundary(text, after)
    };
    is_boundary(text, end) || ENDINGS.iter().any(has_ending)
}
