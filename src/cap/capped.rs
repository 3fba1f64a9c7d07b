//! The result of a cap.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

/// A text within its budget, and an account of what it leaves out.
///
/// ```
/// use hayloft::{Budget, Cap, cap::Keep};
///
/// let capped = Cap::new(Budget::chars(50)).keep(Keep::Head).apply("123456789\n".repeat(100));
/// assert_eq!((capped.total_bytes, capped.total_lines), (1000, 100));
/// assert_eq!(capped.gaps[0].bytes, 20..1000);
/// assert_eq!(capped.gaps[0].lines, 3..=100);
/// ```
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Capped {
    /// What the model should see.
    pub text: String,
    /// The length of the source.
    pub total_bytes: u64,
    /// The lines in the source. A line ends with a line feed, or with the source.
    pub total_lines: u64,
    /// What was left out, in source order. Gaps never touch or overlap.
    pub gaps: Vec<Gap>,
}

impl Capped {
    /// Whether the text shows all of the source, from where the cap was told to start.
    pub fn is_complete(&self) -> bool {
        self.gaps.is_empty()
    }

    /// How many bytes of the source were left out.
    pub fn omitted_bytes(&self) -> u64 {
        self.gaps.iter().map(|gap| gap.bytes.end - gap.bytes.start).sum()
    }
}

/// A stretch of the source that the text leaves out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gap {
    /// Offsets in the source, escapes included.
    pub bytes: Range<u64>,
    /// The lines that it touches, counted from 1. The first and last may be shown in part.
    pub lines: RangeInclusive<u64>,
    /// What is known about it.
    pub reason: Reason,
}

/// What is known about the contents of a [`Gap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// Only that there was no room for it.
    NoRoom,
    /// Every line is a copy of the one before the gap.
    Repeats,
    /// Progress frames, which a terminal would have drawn over.
    Redrawn,
    /// It holds binary data, or text in another encoding than UTF-8.
    NotText,
}

impl AsRef<str> for Capped {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl From<Capped> for String {
    fn from(capped: Capped) -> Self {
        capped.text
    }
}

impl fmt::Display for Capped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Capped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Capped")
            .field("text", &format_args!("<{} bytes>", self.text.len()))
            .field("total_bytes", &self.total_bytes)
            .field("total_lines", &self.total_lines)
            .field("gaps", &self.gaps)
            .finish()
    }
}
