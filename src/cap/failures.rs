//! Finding the lines that report a failure.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use super::cues::{LABEL, Role, Signal};
use super::line;
use super::literal::Literal;
use super::scan::find_cues;

/// How much of a long line is read on each side of a cue.
const REACH: usize = 400;
const CALLERS_OWN: u8 = 2 * LABEL;

/// A line that reports a failure.
pub(super) struct Hit {
    /// The line or progress frame, or the part of a long one around the cue.
    pub(super) line: Range<usize>,
    pub(super) cue: usize,
    pub(super) weight: u8,
    pub(super) role: Role,
}

impl Hit {
    pub(super) fn at(bytes: &[u8], cue: usize, signal: Signal) -> Self {
        let near = cue.saturating_sub(REACH)..bytes.len().min(cue + REACH);
        let start = memchr::memrchr2(b'\n', b'\r', &bytes[near.start..cue]).map_or(0, |at| at + 1);
        let end = memchr::memchr2(b'\n', b'\r', &bytes[cue..near.end])
            .map_or(near.end, |at| cue + at + 1);
        Self { line: near.start + start..end, cue, weight: signal.weight, role: signal.role }
    }

    fn add(&mut self, cue: usize, signal: Signal) {
        self.role = self.role.max(signal.role);
        if signal.weight > self.weight {
            (self.cue, self.weight) = (cue, signal.weight);
        }
    }

    pub(super) fn is_callers_own(&self) -> bool {
        self.weight == CALLERS_OWN
    }

    pub(super) fn is_strong(&self) -> bool {
        self.weight >= LABEL
    }
}

/// The caller's own patterns. The built-in ones are constant tables, so nothing is built for them.
#[derive(Clone, Debug)]
pub(super) struct Patterns(Option<Arc<Literals>>);

#[derive(Clone, Debug, Default)]
struct Literals {
    rescued: Vec<Literal>,
    ignored: Vec<Literal>,
}

impl Patterns {
    pub(super) const NONE: Self = Self(None);

    pub(super) fn rescue(&mut self, literal: &str) {
        Arc::make_mut(self.0.get_or_insert_default()).rescued.extend(Literal::new(literal));
    }

    pub(super) fn ignore(&mut self, literal: &str) {
        Arc::make_mut(self.0.get_or_insert_default()).ignored.extend(Literal::new(literal));
    }

    /// Reports each failure whose cue starts within `search`. The bytes around it are context.
    /// `found` returns the offset from which the built-in kinds are of interest again.
    pub(super) fn find(
        &self,
        bytes: &[u8],
        search: Range<usize>,
        mut found: impl FnMut(Hit) -> usize,
    ) {
        let mut report =
            |hit: Hit| if self.ignores(&bytes[hit.line.clone()]) { 0 } else { found(hit) };
        for literal in self.0.iter().flat_map(|literals| &literals.rescued) {
            let end = bytes.len().min(search.end + literal.word.needle().len() - 1);
            let mut from = search.start;
            while let Some(at) = bytes.get(from..end).and_then(|rest| literal.word.find(rest)) {
                let hit = Hit::at(bytes, from + at, Signal::cause(CALLERS_OWN));
                // In a long line, a match may begin within reach and end beyond it.
                from = (hit.cue + 1).max(hit.line.end.saturating_sub(literal.len()));
                if literal.is_in(&bytes[hit.line.clone()]) {
                    from = hit.line.end;
                    report(hit);
                }
            }
        }
        find_built_in(bytes, search, report);
    }

    pub(super) fn ignores(&self, line: &[u8]) -> bool {
        self.0.iter().flat_map(|literals| &literals.ignored).any(|literal| literal.is_in(line))
    }
}

/// Reports each line once, by its strongest cue.
fn find_built_in(bytes: &[u8], search: Range<usize>, mut found: impl FnMut(Hit) -> usize) {
    let mut report = |mut hit: Hit| {
        let text = &bytes[hit.line.clone()];
        if line::is_pass(text) || line::is_listing(text) {
            return 0;
        }
        if line::is_mild(&bytes[hit.line.start..hit.cue]) {
            hit.weight /= 4;
        }
        found(hit)
    };
    let (mut open, mut wanted) = (None::<Hit>, 0);
    find_cues(bytes, search, |at, cue| {
        if let Some(hit) = open.take_if(|hit| hit.line.end <= at) {
            wanted = report(hit);
        }
        if at < wanted {
            return;
        }
        match (cue.judge(bytes, at), &mut open) {
            (Some(signal), Some(hit)) => hit.add(at, signal),
            (Some(signal), None) => open = Some(Hit::at(bytes, at, signal)),
            (None, _) => {}
        }
    });
    open.map(report);
}
