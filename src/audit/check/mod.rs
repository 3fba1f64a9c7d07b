//! Compares a handoff with the facts.

mod claims;
mod constraints;
mod evidence;
mod index;
mod naming;
mod outline;
mod reasons;
mod scan;
mod work;

use alloc::collections::BTreeSet;

use super::Report;
use super::facts::Facts;
use crate::handoff::Handoff;

pub(super) use naming::unlisted;

pub(super) fn all(facts: &Facts<'_>, handoff: &Handoff) -> Report {
    let mut findings = constraints::dropped(facts, handoff);
    findings.extend(naming::findings(facts, handoff));
    findings.extend(work::vanished(facts, handoff));
    findings.extend(reasons::missing(handoff));
    findings.extend(evidence::unknown(facts, handoff, claims::of(handoff)));
    findings.sort_by_key(|finding| finding.fault);
    let mut seen = BTreeSet::new();
    findings.retain(|finding| seen.insert((finding.fault, finding.subject.clone())));
    Report { findings }
}
