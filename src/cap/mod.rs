//! A byte stream in, a text within a budget out.
//!
//! ```
//! use hayloft::{Budget, Cap};
//!
//! let passing = "test parse ... ok\n".repeat(5_000);
//! let log = format!("{passing}error: disk full\n{passing}");
//! let capped = Cap::new(Budget::chars(1_000)).apply(&log);
//! assert!(capped.text.contains("[line 5001] error: disk full"));
//! ```
//!
//! A [`Cap`] holds the options. [`Cap::apply`] caps a whole text, [`Cap::stream`] takes chunks as
//! they arrive, and [`share`] fits several streams into one budget. The result is the same however
//! the input is chunked. Time is linear, and the heap stays under 256 KB plus 16 times the longest
//! text that the budget allows.

// While bytes arrive, a store (`ends` or `sieve`) only decides which raw bytes to hold on to.
// A layout (`plain` or `rescue`) then picks spans of them into a `selection`, and `render` cleans
// those and marks whatever lies between. No step looks at where a chunk ended.
mod alarm;
mod binary;
mod capped;
mod claims;
mod clean;
mod clip;
mod cues;
mod ends;
mod failures;
mod line;
mod literal;
mod marker;
mod plain;
mod render;
mod rescue;
mod rows;
mod scan;
mod seeds;
mod selection;
mod shape;
mod share;
mod sieve;
mod source;
mod span;
mod stream;
mod whole;

use alloc::sync::Arc;

pub use capped::{Capped, Gap, Reason};
pub(crate) use clean::{after_escapes, before_escapes, clean};
pub(crate) use cues::{Loudness, loudness};
pub(crate) use marker::one_line;
pub(crate) use scan::count_lines;
pub use share::{Shared, share};
pub use stream::Stream;

use crate::Budget;
use failures::Patterns;

/// How to cap a tool's output. Cheap to build and to clone.
///
/// Valid text that fits loses nothing but terminal escapes and stray control characters. NULs and
/// invalid UTF-8 never reach the result: a few are spelled out, and binary data becomes a [`Gap`].
///
/// ```
/// use hayloft::{Budget, Cap, cap::Keep};
///
/// let numbers: String = (1..=1000).map(|n| format!("{n}\n")).collect();
/// let cap = Cap::new(Budget::chars(60)).keep(Keep::Tail).hint("see out.log");
/// assert_eq!(
///     cap.apply(numbers).text,
///     "[… 997 lines omitted (1-997); see out.log]\n998\n999\n1000\n"
/// );
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Cap {
    budget: Budget,
    keep: Keep,
    verbatim: bool,
    paged: bool,
    start: Start,
    hint: Option<Arc<str>>,
    patterns: Patterns,
}

/// What to spend the budget on when the text does not fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// A little head, the tail, and the failures in between with their context. Progress frames
    /// collapse, runs fold, and long lines lose their middle.
    #[default]
    Failures,
    /// The start.
    Head,
    /// The end.
    Tail,
    /// The start and the end, half each.
    HeadAndTail,
}

/// Where in the source reading begins.
#[derive(Clone, Copy, Debug)]
enum Start {
    Line(u64),
    Byte(u64),
}

impl Cap {
    /// A cap for a command's output, which keeps [the failures](Keep::Failures).
    pub const fn new(budget: Budget) -> Self {
        Self {
            budget,
            keep: Keep::Failures,
            verbatim: false,
            paged: false,
            start: Start::Byte(0),
            hint: None,
            patterns: Patterns::NONE,
        }
    }

    /// A cap for a file read: contiguous, verbatim lines, then where to continue.
    ///
    /// ```
    /// use hayloft::{Budget, Cap};
    ///
    /// let file: String = (1..=99).map(|n| format!("let x{n} = {n};\n")).collect();
    /// let cap = Cap::file(Budget::chars(80));
    /// assert_eq!(
    ///     cap.apply(&file).text,
    ///     "let x1 = 1;\nlet x2 = 2;\n[… 97 lines omitted (3-99); continue from line 3]\n"
    /// );
    /// assert!(cap.start_at_line(3).apply(&file).text.starts_with("let x3"));
    /// ```
    pub fn file(budget: Budget) -> Self {
        Self { paged: true, ..Self::new(budget).keep(Keep::Head).verbatim() }
    }

    /// Chooses what survives when the text does not fit.
    pub fn keep(mut self, keep: Keep) -> Self {
        self.keep = keep;
        self
    }

    /// Keeps terminal escapes and control characters, apart from NUL.
    pub fn verbatim(mut self) -> Self {
        self.verbatim = true;
        self
    }

    /// Tells the model how to get the rest, in the marker of the largest gap.
    ///
    /// Line breaks in it become spaces, and a `]` with no `[` gets a backslash, so that it stays in
    /// its marker. It is left out if it would take over half the budget.
    pub fn hint(mut self, hint: impl AsRef<str>) -> Self {
        let hint = marker::one_line(hint.as_ref());
        self.hint = (!hint.is_empty()).then(|| hint.into());
        self
    }

    /// Treats a line that contains `literal` as a failure, ahead of the built-in kinds. Letter
    /// case counts and colours do not. It may be up to 400 bytes, on one line. Only
    /// [`Keep::Failures`] looks for failures.
    ///
    /// ```
    /// use hayloft::{Budget, Cap};
    ///
    /// let quiet = "tick\n".repeat(10_000);
    /// let cap = Cap::new(Budget::chars(300)).rescue("Zeitüberschreitung");
    /// let capped = cap.apply(format!("{quiet}Zeitüberschreitung bei db1\n{quiet}"));
    /// assert!(capped.text.contains("bei db1"));
    /// ```
    pub fn rescue(mut self, literal: impl AsRef<str>) -> Self {
        self.patterns.rescue(literal.as_ref());
        self
    }

    /// Never treats a line that contains `literal` as a failure.
    pub fn ignore(mut self, literal: impl AsRef<str>) -> Self {
        self.patterns.ignore(literal.as_ref());
        self
    }

    /// Skips to this line, counted from 1. Positions and totals still refer to the whole source.
    pub fn start_at_line(mut self, line: u64) -> Self {
        self.start = Start::Line(line);
        self
    }

    /// Skips to this byte offset, to continue inside a line that is longer than the budget.
    pub fn start_at_byte(mut self, offset: u64) -> Self {
        self.start = Start::Byte(offset);
        self
    }

    /// The budget that results are held to.
    pub const fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Caps a whole output: a string, or bytes.
    pub fn apply(&self, output: impl AsRef<[u8]>) -> Capped {
        let mut stream = self.stream();
        stream.push(output);
        stream.finish()
    }

    /// Starts to cap an output that arrives in chunks.
    pub fn stream(&self) -> Stream {
        Stream::new(self.clone())
    }

    fn cleaner(&self) -> clean::Cleaner {
        clean::Cleaner { verbatim: self.verbatim }
    }
}

impl Default for Cap {
    /// The failures, within 4,000 characters.
    fn default() -> Self {
        Self::new(Budget::chars(4_000))
    }
}
