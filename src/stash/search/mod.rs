//! Ranks items by their words, by the caller's vectors, or by both.
//!
//! There is no index to build, to charge to the limit or to keep fresh. A search reads the items.

mod snippets;
mod terms;
mod words;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use alloc::{string::String, vec};
use core::fmt;

use super::excerpt::Excerpt;
use super::{Handle, Item, Stash};
use terms::Terms;

/// BM25's usual constants: how soon repeats stop counting, and how much length does.
const SATURATION: f64 = 1.2;
const LENGTH_WEIGHT: f64 = 0.75;
/// Reciprocal rank fusion's usual constant.
const FUSION_OFFSET: f64 = 60.0;
const SNIPPET_WIDTH: usize = 160;

/// What to search for. A `&str` makes one.
#[derive(Clone, Copy)]
#[must_use]
pub struct Query<'q> {
    text: &'q str,
    vector: &'q [f32],
    limit: usize,
}

impl<'q> Query<'q> {
    /// The ten best items for these words. Only the first 64 distinct terms count.
    pub fn new(text: &'q str) -> Self {
        Self { text, vector: &[], limit: 10 }
    }

    /// Also ranks the items that have a [vector](Stash::set_vector) of this length, by cosine
    /// similarity. If words match too, the two rankings are fused.
    ///
    /// ```
    /// use hayloft::{Stash, stash::Query};
    ///
    /// let mut stash = Stash::default();
    /// let note = stash.add_note("Outage", "The database was down.")?;
    /// stash.set_vector(note, &[0.6, 0.8])?;
    /// assert_eq!(stash.search(Query::new("").vector(&[0.5, 0.9]))[0].item.handle(), note);
    /// # Ok::<(), hayloft::stash::Error>(())
    /// ```
    pub fn vector(self, vector: &'q [f32]) -> Self {
        Self { vector, ..self }
    }

    /// Gives up to this many items.
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }
}

impl<'q, T: AsRef<str> + ?Sized> From<&'q T> for Query<'q> {
    fn from(text: &'q T) -> Self {
        Self::new(text.as_ref())
    }
}

impl fmt::Debug for Query<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("limit", &self.limit).finish_non_exhaustive()
    }
}

/// An item that a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<'s> {
    /// The item.
    pub item: &'s Item,
    /// Its BM25 score, its cosine similarity, or their fused rank. Higher is better.
    pub score: f64,
    /// Up to three of its best lines, in order. With no word in its contents, its first line.
    pub snippets: Vec<Snippet>,
}

/// A line of an item, or about 160 bytes of a longer one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snippet {
    /// The line, counted from 1.
    pub line: u64,
    /// The offset in the source at which it starts.
    pub byte: u64,
    /// The text, with `…` where it is cut.
    pub text: String,
}

impl Stash {
    /// The items that best match `query`, best first. Of two that score the same, the newer is.
    ///
    /// Words are ranked by BM25, over titles and contents. Letter case and plain English endings
    /// make no difference, identifiers are split, and text with no spaces is matched in pairs of
    /// characters. Time is linear in the size of the stash and in the number of terms.
    ///
    /// ```
    /// let mut stash = hayloft::Stash::default();
    /// stash.add_note("Flaky test", "Seen twice.\nparseHttpHeader times out on CI.\n")?;
    /// stash.add_note("Release", "Tag it on Friday.\n")?;
    /// let hits = stash.search("http headers");
    /// assert_eq!((hits.len(), hits[0].item.title()), (1, "Flaky test"));
    /// assert_eq!(hits[0].snippets[0].line, 2);
    /// # Ok::<(), hayloft::stash::Error>(())
    /// ```
    pub fn search<'q>(&self, query: impl Into<Query<'q>>) -> Vec<Hit<'_>> {
        let query = query.into();
        let ranking = Ranking::new(self, query);
        let snippet = |it: Excerpt<'_>| Snippet { line: it.line, byte: it.byte(), text: it.text() };
        let hit = |&(item, score)| Hit {
            item,
            score,
            snippets: ranking.excerpts(item).into_iter().map(snippet).collect(),
        };
        ranking.scored.iter().take(query.limit).map(hit).collect()
    }
}

/// Items with their scores, best first.
type Scored<'s> = Vec<(&'s Item, f64)>;

pub(super) struct Ranking<'s> {
    pub(super) scored: Scored<'s>,
    terms: Terms,
    /// How much each term tells.
    weights: Vec<f64>,
}

impl<'s> Ranking<'s> {
    pub(super) fn new(stash: &'s Stash, query: Query<'_>) -> Self {
        let terms = Terms::new(query.text);
        let (weights, by_words) = by_words(stash, &terms);
        let similarity = |item: &'s Item| Some((item, cosine(item.vector()?, query.vector)?));
        let by_vector = sorted(stash.items().filter_map(similarity).collect());
        Self { scored: fuse(by_words, by_vector), terms, weights }
    }

    pub(super) fn excerpts(&self, item: &'s Item) -> Vec<Excerpt<'s>> {
        snippets::best(&item.body, &self.terms, &self.weights)
    }
}

/// An item in which some term was found, with how often each was.
struct Tally<'s> {
    item: &'s Item,
    in_title: Vec<u64>,
    in_contents: Vec<u64>,
}

fn by_words<'s>(stash: &'s Stash, terms: &Terms) -> (Vec<f64>, Scored<'s>) {
    let tally = |item: &'s Item| {
        let (mut in_title, mut in_contents) = (vec![0; terms.len()], vec![0; terms.len()]);
        terms.count(item.title.as_bytes(), &mut in_title);
        item.body.parts().for_each(|part| terms.count(&part.bytes, &mut in_contents));
        let is_found = in_title.iter().chain(&in_contents).any(|&count| count > 0);
        is_found.then_some(Tally { item, in_title, in_contents })
    };
    let tallies: Vec<_> = stash.items().filter_map(tally).collect();
    let items = stash.items().len() as f64;
    let rarity = |term: usize| {
        let has_term = |it: &&Tally<'_>| it.in_title[term] + it.in_contents[term] > 0;
        let holders = tallies.iter().filter(has_term).count() as f64;
        libm::log(1.0 + (items - holders + 0.5) / (holders + 0.5))
    };
    let weights: Vec<f64> = (0..terms.len()).map(rarity).collect();
    let mean_len = stash.items().map(|item| item.body.held()).sum::<usize>().max(1) as f64 / items;
    let scored = tallies.iter().map(|it| (it.item, it.score(&weights, mean_len))).collect();
    (weights, sorted(scored))
}

impl Tally<'_> {
    /// BM25F: a title has a weight of its own, which long contents do not thin out.
    fn score(&self, weights: &[f64], mean_len: f64) -> f64 {
        const TITLE_WEIGHT: f64 = 5.0;
        let length = 1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * self.item.body.held() as f64 / mean_len;
        let of_term = |(term, weight): (usize, &f64)| {
            let frequency =
                TITLE_WEIGHT * self.in_title[term] as f64 + self.in_contents[term] as f64 / length;
            weight * frequency * (SATURATION + 1.0) / (frequency + SATURATION)
        };
        weights.iter().enumerate().map(of_term).sum()
    }
}

fn cosine(left: &[f32], right: &[f32]) -> Option<f64> {
    let dot = |left: &[f32], right: &[f32]| -> f64 {
        left.iter().zip(right).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
    };
    let cosine = || dot(left, right) / libm::sqrt(dot(left, left) * dot(right, right));
    (left.len() == right.len()).then(cosine).filter(|cosine| cosine.is_finite())
}

fn fuse<'s>(left: Scored<'s>, right: Scored<'s>) -> Scored<'s> {
    if left.is_empty() || right.is_empty() {
        return if left.is_empty() { right } else { left };
    }
    let mut fused: BTreeMap<Handle, (&Item, f64)> = BTreeMap::new();
    for (rank, (item, _)) in left.into_iter().enumerate().chain(right.into_iter().enumerate()) {
        fused.entry(item.handle).or_insert((item, 0.0)).1 += 1.0 / (FUSION_OFFSET + rank as f64);
    }
    sorted(fused.into_values().collect())
}

fn sorted(mut scored: Scored<'_>) -> Scored<'_> {
    scored.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.handle.cmp(&a.0.handle)));
    scored
}
