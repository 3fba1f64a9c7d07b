//! What an audit found, as data and as a message.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::words::excerpt;
use crate::Budget;
use crate::handoff::last_true;
use crate::jsonl;
use crate::message::Text;

const LEAD: &str =
    "The handoff was checked against the log. Mend these, and give it again in full.";
/// How much of a long subject is enough to know it by.
const EXCERPT_BYTES: usize = 160;

/// The findings of an audit. `Display` writes the whole [message](Self::message).
///
/// ```
/// use hayloft::audit::{Fault, audit};
/// use hayloft::{Budget, Message, Session};
///
/// let report = audit(&Session::new(), "## Decisions\n- Use nom");
/// assert_eq!(report.findings[0].fault, Fault::NoReason);
/// let request = Message::user(report.message(&Budget::tokens(500)));
/// assert!(request.text().ends_with("- \"Use nom\"\n"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The gravest kinds first.
    pub findings: Vec<Finding>,
}

/// One thing that is wrong with a handoff.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong.
    pub fault: Fault,
    /// The path, or the whole text of the item.
    pub subject: Text,
    /// The number of the entry that it came from, if that is known.
    pub source: Option<u32>,
}

/// The kinds of [`Finding`], the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// A pinned message or item is missing, or is in other words.
    DroppedPin,
    /// A constraint of the previous handoff is missing.
    DroppedConstraint,
    /// A changed file is not mentioned.
    MissingFile,
    /// A changed file is mentioned, but not among the changed files.
    UnlistedFile,
    /// A file is not listed, and the log does not show how the call to change it ended.
    UnconfirmedFile,
    /// Work that was open is neither open nor finished now.
    VanishedWork,
    /// A decision or a failed approach has no reason.
    NoReason,
    /// A path appears nowhere in the log.
    UnknownPath,
}

impl Fault {
    fn request(self) -> &'static str {
        match self {
            Self::DroppedPin => "These are pinned. Copy each word for word:",
            Self::DroppedConstraint => {
                "These constraints are gone. Copy each, unless the user has lifted it:"
            }
            Self::MissingFile => "These files were changed. List each under Files changed:",
            Self::UnlistedFile => "These are mentioned, but also belong under Files changed:",
            Self::UnconfirmedFile => {
                "These files may have been changed. List each under Files changed, and say so:"
            }
            Self::VanishedWork => {
                "This work was open. Keep each, or say that it is done or dropped:"
            }
            Self::NoReason => "Give the reason for each of these:",
            Self::UnknownPath => "These paths are nowhere in the log. Correct or remove each:",
        }
    }

    /// Whether half of the subject would be of no use.
    fn needs_whole(self) -> bool {
        !matches!(self, Self::VanishedWork | Self::NoReason)
    }
}

impl Finding {
    pub(super) fn new(fault: Fault, subject: impl Into<Text>, source: Option<u32>) -> Self {
        Self { fault, subject: subject.into(), source }
    }

    /// As a JSON string, so that it cannot pass for a part of the message.
    fn line(&self, is_short: bool) -> String {
        let subject = match is_short || !self.fault.needs_whole() {
            true => excerpt(&self.subject, EXCERPT_BYTES),
            false => self.subject.to_string(),
        };
        let mut line = String::from("- ");
        jsonl::quote(&subject, &mut line);
        line.replace("</", "<\\/") + "\n"
    }
}

impl Report {
    /// Whether nothing was found.
    pub fn is_clean(&self) -> bool {
        self.findings.is_empty()
    }

    /// Asks the model to mend the findings, within `budget`. Long subjects are cut short first.
    /// Then the least grave findings go, and are counted. It is empty if there are none.
    pub fn message(&self, budget: &Budget) -> String {
        let whole = self.to_string();
        if budget.fits(&whole) {
            return whole;
        }
        let lines = self.lines(true);
        let fitting = last_true(lines.len(), |shown| budget.fits(&self.text(&lines[..shown])));
        fitting.map(|shown| self.text(&lines[..shown])).unwrap_or_else(|| {
            let count = format!("[findings: {}]", self.findings.len());
            [count, "…".into()].into_iter().find(|it| budget.fits(it)).unwrap_or_default()
        })
    }

    fn lines(&self, is_short: bool) -> Vec<String> {
        self.findings.iter().map(|finding| finding.line(is_short)).collect()
    }

    /// With the `lines` of the first findings.
    fn text(&self, lines: &[String]) -> String {
        let (mut text, mut fault) = (format!("{LEAD}\n"), None);
        for (finding, line) in self.findings.iter().zip(lines) {
            if fault.replace(finding.fault) != fault {
                text.extend(["\n", finding.fault.request(), "\n"]);
            }
            text += line;
        }
        match self.findings.len() - lines.len() {
            0 => text,
            more => format!("{text}\nFindings left out: {more}.\n"),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_clean() { Ok(()) } else { f.write_str(&self.text(&self.lines(false))) }
    }
}

pub(super) fn is_audit_message(text: &str) -> bool {
    text.starts_with(LEAD)
}
