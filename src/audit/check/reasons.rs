//! Finds the decisions and failed approaches that do not say why.
//!
//! The reader's split of a text from its reason is part of the stored form. What is only likely to
//! be a reason, or likely not to be one, is judged here.

use alloc::string::String;
use alloc::vec::Vec;

use crate::audit::words::{is_among, is_negation, words};
use crate::audit::{Fault, Finding};
use crate::handoff::{Handoff, Item, Section, takes_infinitive};

/// What stands where a reason should.
const NON_REASONS: &str = "because since reason why tbd todo n a none unknown no not given stated";
/// Words with which a failed approach tells its own fate.
const FAILURE_WORDS: &str = "but too fail fails failed failing broke breaks broken crashed crashes \
    hangs hung error errors rejected caused causes only";
/// Words that give a reason wherever they stand, in English and in other spaced scripts.
const CAUSES: &str = "because therefore hence thus otherwise lest owing thanks weil denn damit \
    wegen porque pois parce puisque perché poiché omdat ponieważ eftersom çünkü потому поскольку \
    чтобы";
const UNSPACED_CAUSES: [&str; 11] =
    ["因为", "因為", "由于", "为了", "以便", "以免", "ため", "ので", "理由", "때문", "위해"];
/// Two words that begin a reason: any of the first list, then any of the second.
const OPENINGS: [(&str, &str); 6] = [
    (
        "to",
        "reduce save allow enable ensure support simplify speed improve match make let stay get \
         minimize minimise limit preserve cut stop protect guarantee satisfy comply",
    ),
    (
        "for",
        "speed performance simplicity safety security consistency compatibility clarity \
         readability portability reliability better faster easier simpler lower its their \
         backward backwards",
    ),
    ("per as at", "user requested agreed required"),
    ("user", "asked wants wanted prefers requested requires said"),
    ("as", "we they there"),
    ("ya", "que"),
];
/// Marks after which a clause explains what stands before.
const CLAUSE_MARKS: [&str; 9] =
    ["; it", "; they", "; this", "; that", "; the ", ", as ", ", which ", ", given ", " => "];
/// A parenthesis that starts so names an alternative or an example.
const ASIDES: &str = "not instead rather over vs e eg i see";
/// A heading that starts so is a decision itself.
const CHOICES: &str = "use using used chose choose keep kept drop dropped switch switched adopt \
    store move prefer avoid skip remove replace pin no don do never tried";

pub(super) fn missing(handoff: &Handoff) -> Vec<Finding> {
    let decisions = unexplained(&handoff[Section::Decisions]).filter(|item| {
        is_label_and_name(item) || !(is_reason(&item.detail) || has_own_reason(&item.text))
    });
    let failed = unexplained(&handoff[Section::Failed]).filter(|item| {
        !(is_reason(&item.detail) || has_own_reason(&item.text) || tells_fate(item))
    });
    let finding = |item: &Item| Finding::new(Fault::NoReason, &item.text, item.source);
    decisions.chain(failed).map(finding).collect()
}

/// The items that need a reason, and are not themselves part of another's.
fn unexplained(items: &[Item]) -> impl Iterator<Item = &Item> {
    items.chunk_by(Item::shares_topic).flat_map(|group| {
        let topic = words(&group[0].topic);
        let is_choice =
            topic.iter().find(|it| !is_number(it)).is_some_and(|it| is_among(CHOICES, it));
        let is_subject = !topic.is_empty() && !topic.iter().any(|it| it == "decisions");
        group.iter().filter(move |item| {
            // Code or a table belongs to the statement before it.
            let is_exhibit = ["```", "~~~", "|"].iter().any(|it| item.text.starts_with(it));
            let explains_topic = is_subject && (is_choice || item.paragraph);
            !(item.is_filler() || is_exhibit || explains_topic)
        })
    })
}

fn is_reason(detail: &str) -> bool {
    let words = words(detail);
    let is_aside = detail.starts_with('(')
        && words.first().is_some_and(|it| is_among(ASIDES, it))
        && !has_own_reason(detail);
    let is_date = words.first().is_some_and(|it| it == "since") && is_version(&words[1..]);
    !is_aside && !is_date && words.iter().any(|word| !is_among(NON_REASONS, word))
}

/// As in `Token store: Redis`, where the name is the decision.
fn is_label_and_name(item: &Item) -> bool {
    let label = words(&item.text);
    !item.detail.contains(' ')
        && item.detail.starts_with(|c: char| c.is_ascii_uppercase() || c == '`')
        && label.len() <= 2
        && !label.first().is_some_and(|it| is_among(CHOICES, it))
}

/// Whether a text with no detail says why in its own words.
fn has_own_reason(text: &str) -> bool {
    let all = words(text);
    let opens = |run: &[String]| {
        let is_object = run[1] == "to" && takes_infinitive(&run[0]);
        !is_object && OPENINGS.iter().any(|(a, b)| is_among(a, &run[1]) && is_among(b, &run[2]))
    };
    let has_clause = |mark| text.split_once(mark).is_some_and(|(_, it)| words(it).len() > 1);
    all.windows(3).any(opens)
        || all.iter().rev().skip(1).any(|word| is_among(CAUSES, word))
        || (all.first().is_some_and(|it| is_among("since given as", it)) && text.contains(", "))
        || CLAUSE_MARKS.into_iter().any(has_clause)
        || UNSPACED_CAUSES.iter().any(|cause| text.contains(cause))
}

fn tells_fate(item: &Item) -> bool {
    // Claude Code's "Errors and fixes" are no approaches.
    item.topic.get(.."Errors".len()).is_some_and(|it| it.eq_ignore_ascii_case("errors"))
        || [" -> ", " → "].iter().any(|arrow| item.text.contains(arrow))
        || words(&item.text).iter().any(|it| is_among(FAILURE_WORDS, it) || is_negation(it))
}

fn is_version(words: &[String]) -> bool {
    words.iter().all(|word| is_number(word.trim_start_matches('v')))
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}
