//! What every answer has in common: its markers, its fence, and the search for the most that fits.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::Refusal;
use crate::Budget;
use crate::budget::Unit;
use crate::cap::one_line;
use crate::fence::{defuse, fence};

const TAG: &str = "stashed";
const MAX_QUOTED: usize = 60;

/// A header, the fenced text, and perhaps a last marker that tells how to go on.
pub(super) fn frame(header: &str, text: &str, footer: Option<String>) -> String {
    let text = fence(TAG, text.strip_suffix('\n').unwrap_or(text));
    match footer {
        Some(footer) => format!("[{header}]\n{text}\n[… {footer}]"),
        None => format!("[{header}]\n{text}"),
    }
}

/// The start of a title or of the model's own words, in quotes and safe inside a marker.
pub(super) fn quoted(text: &str) -> String {
    let start = Unit::Bytes.prefix(text, MAX_QUOTED);
    let cut = if start.len() < text.len() { "…" } else { "" };
    let mut line = one_line(&defuse(&format!("\"{start}{cut}\""), &[TAG]));
    // An open bracket would take the marker's own closing one.
    let closed = line.matches(']').count() - line.matches("\\]").count();
    let open = line.matches('[').count().saturating_sub(closed);
    line.insert_str(line.len() - 1, &"]".repeat(open));
    line
}

/// The fullest answer that fits, of those for sizes up to `most`. `answer` gives nothing for a
/// size that is too small to show anything.
pub(super) fn fullest(
    budget: &Budget,
    most: usize,
    mut answer: impl FnMut(usize) -> Option<String>,
) -> Option<String> {
    let (mut best, mut low, mut high, mut size) = (None, 0, most, most);
    loop {
        match answer(size) {
            Some(text) if !budget.fits(&text) => high = size.saturating_sub(1),
            text => (best, low) = (text.or(best), size),
        }
        if high <= low + if best.is_some() { low / 64 } else { 0 } {
            return best;
        }
        size = low + (high - low).div_ceil(2);
    }
}

/// As many of `rows` as fit. For a count of them, `rest` tells how many more there are, and where.
pub(super) fn first_rows(
    budget: &Budget,
    header: &str,
    mut rows: impl Iterator<Item = String>,
    rest: impl Fn(usize) -> Option<(u64, Resume)>,
) -> Option<String> {
    let (mut taken, mut size) = (Vec::new(), 0);
    while size <= budget.limit()
        && let Some(row) = rows.next()
    {
        size += budget.measure(&row);
        taken.push(row);
    }
    fullest(budget, taken.len(), |count| {
        let footer = rest(count).map(|(more, resume)| format!("{more} more; {resume}"));
        (count > 0).then(|| frame(header, &taken[..count].concat(), footer))
    })
}

pub(super) fn fitting(budget: &Budget, text: String) -> Result<String, Refusal> {
    Some(text).filter(|text| budget.fits(text)).ok_or_else(too_small)
}

pub(super) fn too_small() -> Refusal {
    "recall's budget is too small".into()
}

/// Where the next page starts.
#[derive(Clone, Copy)]
pub(super) enum Resume {
    Line(u64),
    Byte(u64),
    Skip(usize),
}

impl fmt::Display for Resume {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "continue with start_line={line}"),
            Self::Byte(byte) => write!(f, "continue with start_byte={byte}"),
            Self::Skip(skip) => write!(f, "continue with skip={skip}"),
        }
    }
}

pub(super) fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
