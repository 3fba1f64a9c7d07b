//! Compares a handoff with the facts.

mod claims;
mod constraints;
mod evidence;
mod index;
mod naming;
mod outline;
mod scan;
mod work;

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::facts::Facts;
use super::words::{is_among, is_negation, words};
use super::{Fault, Finding, Report};
use crate::handoff::{Handoff, Item, Section};

pub(super) use naming::unlisted;

/// What stands where a reason should.
const NON_REASONS: &str = "because reason why tbd todo n a none unknown no not given stated";
/// Words with which a failed approach tells its own fate.
const FAILURE_WORDS: &str = "but too fail fails failed failing broke breaks broken crashed crashes \
    hangs hung error errors rejected caused causes only";

pub(super) fn all(facts: &Facts<'_>, handoff: &Handoff) -> Report {
    let mut findings = constraints::dropped(facts, handoff);
    findings.extend(naming::findings(facts, handoff));
    findings.extend(work::vanished(facts, handoff));
    findings.extend(unreasoned(handoff));
    findings.extend(evidence::unknown(facts, handoff, claims::of(handoff)));
    findings.sort_by_key(|finding| finding.fault);
    let mut seen = BTreeSet::new();
    findings.retain(|finding| seen.insert((finding.fault, finding.subject.clone())));
    Report { findings }
}

fn unreasoned(handoff: &Handoff) -> Vec<Finding> {
    let tells_fate = |item: &Item| {
        // Claude Code's "Errors and fixes" are no approaches.
        item.topic.get(.."Errors".len()).is_some_and(|it| it.eq_ignore_ascii_case("errors"))
            || words(&item.text).iter().any(|it| is_among(FAILURE_WORDS, it) || is_negation(it))
    };
    let failed = handoff[Section::Failed].iter().filter(|item| !tells_fate(item));
    let lacks_reason = |item: &&Item| {
        // Code or a table belongs to the statement before it.
        let is_exhibit = ["```", "~~~", "|"].iter().any(|it| item.text.starts_with(it));
        let has_reason = words(&item.detail).iter().any(|word| !is_among(NON_REASONS, word));
        !(item.is_filler() || is_exhibit || has_reason)
    };
    let items = handoff[Section::Decisions].iter().chain(failed).filter(lacks_reason);
    items.map(|item| Finding::new(Fault::NoReason, &item.text, item.source)).collect()
}
