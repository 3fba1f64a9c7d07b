//! Picks the lines of an item that show best why it was found.

use alloc::vec::Vec;

use super::SNIPPET_WIDTH;
use super::terms::Terms;
use crate::stash::body::{Body, Part};
use crate::stash::excerpt::Excerpt;

const MAX_SNIPPETS: usize = 3;
/// An excerpt shows this much from its first match on.
const REACH: usize = SNIPPET_WIDTH * 3 / 4;

struct Candidate<'b> {
    score: f64,
    part: &'b Part,
    at: usize,
    /// The text from its first match on.
    near: &'b [u8],
}

/// In the order of the source.
pub(super) fn best<'b>(body: &'b Body, terms: &Terms, weights: &[f64]) -> Vec<Excerpt<'b>> {
    let mut best = Vec::new();
    body.parts().for_each(|part| scan(part, terms, weights, &mut best));
    if best.is_empty() {
        let text = body.head.bytes.iter().position(|byte| !byte.is_ascii_whitespace());
        best.extend(text.map(|at| Candidate { score: 0.0, part: &body.head, at, near: &[] }));
    }
    best.sort_by_key(|it| (it.part.start, it.at));
    let mut excerpts: Vec<_> =
        best.iter().map(|it| Excerpt::around(it.part, it.at, SNIPPET_WIDTH)).collect();
    excerpts.dedup_by_key(|excerpt| excerpt.byte());
    excerpts
}

fn scan<'b>(part: &'b Part, terms: &Terms, weights: &[f64], best: &mut Vec<Candidate<'b>>) {
    let (text, perfect) = (&part.bytes, score(u64::MAX, weights));
    let mut matches = Vec::new();
    terms.folding.blocks(text, |block| {
        matches.clear();
        terms.find(text, &block, |at, term| matches.push((at, term)));
        matches.sort_unstable();
        let mut rest = &matches[..];
        while let Some(&(at, _)) = rest.first() {
            let near = &text[at..text.len().min(at + REACH)];
            let near = &near[..memchr::memchr(b'\n', near).unwrap_or(near.len())];
            let together = rest.iter().take_while(|found| found.0 < at + near.len()).count();
            let set = rest[..together].iter().fold(0, |set, found| set | 1 << found.1);
            offer(Candidate { score: score(set, weights), part, at, near }, best);
            rest = &rest[together..];
        }
        best.get(MAX_SNIPPETS - 1).is_none_or(|worst| worst.score < perfect)
    });
}

/// Keeps `best` sorted, best first. Of equals the earlier wins, and a repeat tells nothing new.
fn offer<'b>(candidate: Candidate<'b>, best: &mut Vec<Candidate<'b>>) {
    let rank = best.partition_point(|it| it.score >= candidate.score);
    if rank < MAX_SNIPPETS && best.iter().all(|it| it.near != candidate.near) {
        best.insert(rank, candidate);
        best.truncate(MAX_SNIPPETS);
    }
}

fn score(set: u64, weights: &[f64]) -> f64 {
    weights.iter().enumerate().filter(|(term, _)| set >> term & 1 == 1).map(|it| it.1).sum()
}
