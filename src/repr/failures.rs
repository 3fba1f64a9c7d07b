//! Groups the items that report a failure, and keeps one of each of a few groups.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::alarm::{Fingerprint, Severity};
use super::limits::Limits;
use super::samples::Record;
use super::tape::Tape;

const MAX_KEPT: usize = 8;
const MAX_GROUPS: usize = 512;

/// Grouping is slow, and every other record may have a hint, or outside a log a failed status.
const MAX_GROUPED: u64 = 5_000;

type Group = (Severity, u32);

#[derive(Clone, Debug)]
pub(super) struct Failure {
    pub(super) record: Record,
    pub(super) severity: Severity,
    /// How many records say much the same, this one included.
    pub(super) count: u64,
    /// Whether some that do may not have been counted.
    pub(super) is_undercounted: bool,
    fingerprint: Fingerprint,
}

#[derive(Clone, Debug)]
pub(super) struct Failures {
    kept: Vec<Failure>,
    counts: BTreeMap<Group, u64>,
    by_severity: [u64; Severity::Fatal as usize + 1],
    is_log: bool,
}

impl Failures {
    pub(super) fn new(is_log: bool) -> Self {
        Self { kept: Vec::new(), counts: BTreeMap::new(), by_severity: Default::default(), is_log }
    }

    pub(super) fn add(&mut self, index: u64, tape: &mut Tape, severity: Severity, limits: &Limits) {
        self.by_severity[severity as usize] += 1;
        if self.has_too_many(severity) {
            return;
        }
        tape.develop(limits);
        let fingerprint = Fingerprint::of(tape);
        let group = (severity, fingerprint.whole);
        let total = (self.counts.len() < MAX_GROUPS || self.counts.contains_key(&group))
            .then(|| *self.counts.entry(group).and_modify(|count| *count += 1).or_insert(1));
        match self.kept.iter_mut().find(|kept| (kept.severity, kept.fingerprint.whole) == group) {
            Some(kept) => kept.count += 1,
            None => self.keep(Failure {
                record: Record::copy(index, tape),
                severity,
                count: total.unwrap_or(1),
                is_undercounted: total.is_none(),
                fingerprint,
            }),
        }
    }

    /// The gravest and rarest first, and the commonest of that severity next.
    pub(super) fn finish(mut self) -> Vec<Failure> {
        for at in 0..self.kept.len() {
            self.kept[at].is_undercounted |= self.has_too_many(self.kept[at].severity);
        }
        let openings = self.openings();
        self.kept.sort_by_key(|failure| failure.rank(&openings));
        if let Some(commonest @ 2..) = self.commonest() {
            self.kept[1..=commonest].rotate_right(1);
        }
        self.kept
    }

    fn has_too_many(&self, severity: Severity) -> bool {
        self.by_severity[severity as usize] > MAX_GROUPED
            && (!self.is_log || severity == Severity::Hint)
    }

    fn keep(&mut self, failure: Failure) {
        self.kept.push(failure);
        if self.kept.len() > MAX_KEPT {
            // The first failure is often the cause of the others, so it stays.
            let (commonest, openings) = (self.commonest(), self.openings());
            let others = (1..self.kept.len()).filter(|&at| Some(at) != commonest);
            self.kept.remove(others.max_by_key(|&at| self.kept[at].rank(&openings)).unwrap_or(0));
        }
    }

    fn openings(&self) -> Vec<u32> {
        self.kept.iter().map(|failure| failure.fingerprint.opening).collect()
    }

    fn commonest(&self) -> Option<usize> {
        let at =
            (0..self.kept.len()).max_by_key(|&at| (self.kept[at].severity, self.kept[at].count));
        at.filter(|&at| self.kept[at].count > 1)
    }
}

impl Failure {
    fn rank(&self, openings: &[u32]) -> impl Ord + use<> {
        let alike = openings.iter().filter(|&&opening| opening == self.fingerprint.opening).count();
        (Reverse(self.severity), self.count.max(alike as u64), Reverse(self.record.index))
    }
}
