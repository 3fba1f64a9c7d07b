//! Finds the pins and constraints that a handoff has lost.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::index::Index;
use crate::audit::facts::Facts;
use crate::audit::words::{is_negation, sentences, stems, words};
use crate::audit::{Fault, Finding};
use crate::handoff::{Handoff, Item, Section, list_marker};

/// How far before a rule a word such as "never" turns it round.
const NEGATION_REACH: usize = 3;
/// Fewer words than this may turn up in any long sentence.
const FEW_WORDS: usize = 3;
/// A longer sentence is compared in pieces of this many words.
const MAX_WORDS: usize = 256;

pub(super) fn dropped(facts: &Facts<'_>, handoff: &Handoff) -> Vec<Finding> {
    let is_rule = |section, item: &Item| {
        item.pinned || (section == Some(Section::Constraints) && !item.is_filler())
    };
    let earlier = facts.previous.items().filter(|&(section, item)| is_rule(section, item));
    let pins = facts.said.iter().filter(|item| item.pinned);
    let rules: Vec<_> =
        pins.chain(earlier.map(|(_, item)| item)).map(|it| (it, gist(it))).collect();
    if rules.is_empty() {
        return Vec::new();
    }
    let items: Vec<_> = places_for_rules(handoff).map(|item| (item, gist(item))).collect();
    let wanted: BTreeSet<_> = rules.iter().map(|(_, gist)| gist).collect();
    let copies: BTreeSet<_> = items.iter().map(|(_, gist)| gist).collect();
    // The copy of one rule cannot also stand for another, unless that is a part of a pinned whole.
    let spare = items.iter().filter(|(_, gist)| !wanted.contains(gist)).map(|(item, _)| *item);
    let spare = statements(spare);
    let all = statements(items.iter().map(|(item, _)| *item));
    let (spare, all) = (Pool::new(&spare), Pool::new(&all));

    let is_kept = |rule: &Item| {
        let pieces = pieces(rule);
        let pool = if pieces.len() > 1 { &all } else { &spare };
        !pieces.is_empty()
            && pieces.iter().all(|it| pool.quotes(it) || (!rule.pinned && pool.rewords(it)))
    };
    let lost = rules.iter().filter(|(rule, gist)| !copies.contains(gist) && !is_kept(rule));
    let fault =
        |rule: &Item| if rule.pinned { Fault::DroppedPin } else { Fault::DroppedConstraint };
    lost.map(|(rule, _)| Finding::new(fault(rule), &rule.text, rule.source)).collect()
}

/// The items in which a rule counts as kept.
fn places_for_rules(handoff: &Handoff) -> impl Iterator<Item = &Item> {
    use Section::*;
    let has_list = handoff[Constraints].iter().any(|item| !item.is_filler());
    let counts = move |section| match section {
        Some(Commands | FilesChanged | FilesRead) => false,
        // There it would be lost with the other messages when room is short.
        Some(UserMessages) => !has_list,
        _ => true,
    };
    handoff.items().filter(move |&(section, it)| it.pinned || counts(section)).map(|(_, it)| it)
}

/// What a copy has in common with its original.
fn gist(item: &Item) -> Vec<String> {
    let words = words(&item.text);
    if words.is_empty() { Vec::from([item.text.trim().into()]) } else { words }
}

/// The words of each sentence of each line. A writer may give each an item of its own.
fn pieces(rule: &Item) -> Vec<Vec<String>> {
    let lines = rule.text.lines().map(str::trim_start);
    let lines = lines.map(|line| list_marker(line).map_or(line, |(_, rest)| rest));
    let sentences = lines.flat_map(sentences).map(words);
    sentences.flat_map(|words| words.chunks(MAX_WORDS).map(Vec::from).collect::<Vec<_>>()).collect()
}

struct Statement {
    words: Vec<String>,
    stems: Vec<String>,
}

fn statements<'h>(items: impl Iterator<Item = &'h Item>) -> Vec<Statement> {
    let mut statements = Vec::new();
    for item in items {
        let whole = [item.text.as_str(), &item.detail].join(" ");
        for words in sentences(&whole).map(words) {
            // They overlap, so that any piece lies within one.
            for start in (0..words.len()).step_by(MAX_WORDS) {
                let words = words[start..words.len().min(start + 2 * MAX_WORDS)].to_vec();
                statements.push(Statement { stems: stems(&words), words });
            }
        }
    }
    statements
}

struct Pool<'s> {
    statements: &'s [Statement],
    by_word: Index<'s>,
    by_stem: Index<'s>,
}

impl<'s> Pool<'s> {
    fn new(statements: &'s [Statement]) -> Self {
        let by_word = Index::new(statements.iter().map(|it| &it.words[..]));
        Self { statements, by_word, by_stem: Index::new(statements.iter().map(|it| &it.stems[..])) }
    }

    /// Whether a statement has these words in a row, and does not deny them.
    fn quotes(&self, piece: &[String]) -> bool {
        self.by_word.candidates(piece).any(|at| {
            let words = &self.statements[at].words;
            let is_denied = |at: usize| is_negative(&words[at.saturating_sub(NEGATION_REACH)..at]);
            let mut runs = words.windows(piece.len()).enumerate();
            let is_chance = piece.len() < FEW_WORDS && words.len() > piece.len() + FEW_WORDS + 1;
            !is_chance
                && runs.any(|(at, run)| run == piece && (is_negative(piece) || !is_denied(at)))
        })
    }

    /// Whether a statement has all of their meaning, in any order and form.
    fn rewords(&self, piece: &[String]) -> bool {
        let wanted = stems(piece);
        self.by_stem.candidates(&wanted).any(|at| {
            let Statement { words, stems } = &self.statements[at];
            // In a much longer statement the words may have met by chance.
            stems.len() <= 2 * wanted.len() + 2
                && is_negative(words) == is_negative(piece)
                && wanted.iter().all(|stem| stems.binary_search(stem).is_ok())
        })
    }
}

fn is_negative(words: &[String]) -> bool {
    words.iter().any(|word| is_negation(word))
}
