//! Groups the items that report a failure, and keeps one of each of a few groups.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::alarm::{self, Severity};
use super::limits::Limits;
use super::samples::Record;
use super::tape::Tape;

const MAX_KEPT: usize = 8;
const MAX_GROUPS: usize = 512;

/// Grouping is slow, and in data that is no log a failed status may be every other record's.
const MAX_GROUPED_OUTSIDE_A_LOG: u64 = 1_000;

type Group = (Severity, u32);

#[derive(Clone, Debug)]
pub(super) struct Failure {
    pub(super) record: Record,
    pub(super) severity: Severity,
    /// How many records say much the same, this one included.
    pub(super) count: u64,
    /// Whether some that do may not have been counted.
    pub(super) is_undercounted: bool,
    fingerprint: u32,
    /// The same for failures that start alike, such as `cache miss for` any name.
    opening: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Failures {
    kept: Vec<Failure>,
    counts: BTreeMap<Group, u64>,
    by_severity: [u64; Severity::Fatal as usize + 1],
    max_grouped: u64,
}

impl Failures {
    pub(super) fn new(is_log: bool) -> Self {
        Self {
            kept: Vec::new(),
            counts: BTreeMap::new(),
            by_severity: Default::default(),
            max_grouped: if is_log { u64::MAX } else { MAX_GROUPED_OUTSIDE_A_LOG },
        }
    }

    pub(super) fn add(&mut self, index: u64, tape: &mut Tape, severity: Severity, limits: &Limits) {
        self.by_severity[severity as usize] += 1;
        if self.by_severity[severity as usize] > self.max_grouped {
            return;
        }
        tape.develop(limits);
        let fingerprint = alarm::fingerprint(tape, 16);
        let group = (severity, fingerprint);
        let total = (self.counts.len() < MAX_GROUPS || self.counts.contains_key(&group))
            .then(|| *self.counts.entry(group).and_modify(|count| *count += 1).or_insert(1));
        match self.kept.iter_mut().find(|kept| (kept.severity, kept.fingerprint) == group) {
            Some(kept) => kept.count += 1,
            None => self.keep(Failure {
                record: Record::copy(index, tape),
                severity,
                count: total.unwrap_or(1),
                is_undercounted: total.is_none(),
                fingerprint,
                opening: alarm::fingerprint(tape, 2),
            }),
        }
    }

    /// The gravest and rarest first, and the commonest of that severity next.
    pub(super) fn finish(mut self) -> Vec<Failure> {
        for failure in &mut self.kept {
            failure.is_undercounted |=
                self.by_severity[failure.severity as usize] > self.max_grouped;
        }
        let all = self.kept.clone();
        self.kept.sort_by_key(|failure| failure.rank(&all));
        if let Some(commonest @ 2..) = self.commonest() {
            self.kept[1..=commonest].rotate_right(1);
        }
        self.kept
    }

    fn keep(&mut self, failure: Failure) {
        self.kept.push(failure);
        if self.kept.len() > MAX_KEPT {
            // The first failure is often the cause of the others, so it stays.
            let commonest = self.commonest();
            let others = (1..self.kept.len()).filter(|&at| Some(at) != commonest);
            self.kept.remove(others.max_by_key(|&at| self.kept[at].rank(&self.kept)).unwrap_or(0));
        }
    }

    fn commonest(&self) -> Option<usize> {
        let at =
            (0..self.kept.len()).max_by_key(|&at| (self.kept[at].severity, self.kept[at].count));
        at.filter(|&at| self.kept[at].count > 1)
    }
}

impl Failure {
    fn rank(&self, all: &[Self]) -> impl Ord + use<> {
        let alike = all.iter().filter(|other| other.opening == self.opening).count();
        (Reverse(self.severity), self.count.max(alike as u64), Reverse(self.record.index))
    }
}
