//! What the log proves: drafts a handoff with no model, and checks one that a model wrote.
//!
//! ```
//! use hayloft::audit::{audit, draft};
//! use hayloft::message::{ToolCall, ToolResult};
//! use hayloft::{Budget, Message, Session};
//!
//! let mut session = Session::new();
//! session.append(Message::user("Fix the lexer."));
//! session.append(Message::assistant(ToolCall::new("1", "edit", r#"{"path":"src/lex.rs"}"#)));
//! session.append(ToolResult::new("1", "ok"));
//!
//! assert!(audit(&session, draft(&session)).is_clean());
//! let report = audit(&session, "The lexer is fixed.");
//! assert!(report.message(&Budget::tokens(500)).contains("src/lex.rs"));
//! ```
//!
//! Both take time in proportion to the log and the handoff, give or take a logarithm.

mod calls;
mod check;
mod draft;
mod facts;
mod files;
mod history;
mod path;
mod report;
mod voice;
mod words;

use alloc::string::ToString;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

pub use calls::Action;
#[cfg(feature = "import")]
pub(crate) use calls::status::codex_exit_status;
pub use report::{Fault, Finding, Report};
#[cfg(feature = "import")]
pub(crate) use voice::is_codex_context;

use self::facts::Facts;
use self::history::{History, Scope};
use crate::Session;
use crate::handoff::Handoff;
use crate::message::{Text, ToolCall};
use crate::session::{Entry, Plan};

/// [`Auditor::draft`] with the defaults.
pub fn draft(session: &Session) -> Handoff {
    Auditor::new().draft(session)
}

/// [`Auditor::audit`] with the defaults.
pub fn audit(session: &Session, written: impl fmt::Display) -> Report {
    Auditor::new().audit(session, written)
}

/// [`Auditor::complete`] with the defaults.
pub fn complete(session: &Session, handoff: Handoff) -> Handoff {
    Auditor::new().complete(session, handoff)
}

type ToolRule = Arc<dyn Fn(&ToolCall) -> Option<Vec<Action>> + Send + Sync>;
type EntryTest = Arc<dyn Fn(&Entry) -> bool + Send + Sync>;

/// Drafts and audits with the host's own tools, or for a part of a session.
///
/// ```
/// use hayloft::audit::Auditor;
/// use hayloft::handoff::Section;
/// use hayloft::message::{ToolCall, ToolResult};
/// use hayloft::{Message, Session};
///
/// let mut session = Session::new();
/// session.append(Message::assistant(ToolCall::new("1", "save", r#"{"to":"plan.md"}"#)));
/// session.append(ToolResult::new("1", "saved"));
///
/// let auditor = Auditor::new().writes("save", "to");
/// assert_eq!(auditor.draft(&session)[Section::FilesChanged][0].text, "plan.md");
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Auditor {
    rules: Vec<ToolRule>,
    is_injected: Option<EntryTest>,
    previous: Option<Handoff>,
    scope: Scope,
}

impl Auditor {
    /// Knows the common tools, and covers all that led to the leaf since the last clear.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says that `tool` reads the path, or the list of paths, in its `argument`.
    pub fn reads(self, tool: impl Into<Text>, argument: impl Into<Text>) -> Self {
        self.names(tool.into(), argument.into(), calls::reads)
    }

    /// Says that `tool` changes the path, or the list of paths, in its `argument`.
    pub fn writes(self, tool: impl Into<Text>, argument: impl Into<Text>) -> Self {
        self.names(tool.into(), argument.into(), calls::writes)
    }

    /// Says that `tool` runs the shell command, or the list of words, in its `argument`.
    pub fn runs(self, tool: impl Into<Text>, argument: impl Into<Text>) -> Self {
        self.names(tool.into(), argument.into(), calls::runs)
    }

    /// Says what any call does. `None` leaves it to earlier rules and then to the defaults, and an
    /// empty list says that it touches nothing.
    pub fn actions(
        mut self,
        rule: impl Fn(&ToolCall) -> Option<Vec<Action>> + Send + Sync + 'static,
    ) -> Self {
        self.rules.push(Arc::new(rule));
        self
    }

    /// Says which user messages the host wrote itself, beyond those that are known by their form.
    pub fn injected(mut self, test: impl Fn(&Entry) -> bool + Send + Sync + 'static) -> Self {
        self.is_injected = Some(Arc::new(test));
        self
    }

    /// Gives the handoff before this one. Without it, that is the session's last summary, or the
    /// [opening](Handoff::opening) that it started from.
    pub fn previous(mut self, handoff: Handoff) -> Self {
        self.previous = Some(handoff);
        self
    }

    /// Covers only what `plan` summarises. The kept tail and the pinned messages speak for
    /// themselves.
    pub fn covering(mut self, plan: &Plan) -> Self {
        self.scope = Scope::of_plan(plan);
        self
    }

    /// Takes the session as it stood before `entry`. If that is a compaction, covers only what it
    /// replaced, so that its summary can be audited afterwards.
    pub fn before(mut self, entry: &Entry) -> Self {
        self.scope = Scope::before(entry);
        self
    }

    /// What the log knows for certain: the user's words, the files read and changed, the latest
    /// commands with their outcomes, and the agent's own to-do list. The rest of the previous
    /// handoff is carried over, one summary older. [Render](Handoff::render) it to a budget.
    pub fn draft(&self, session: &Session) -> Handoff {
        self.with_facts(session, draft::write)
    }

    /// Compares a [`Handoff`], or the text of any summary, with the log and the previous handoff.
    /// Call it before [`complete`](Self::complete), which mends some of what it would find.
    pub fn audit(&self, session: &Session, written: impl fmt::Display) -> Report {
        let handoff = Handoff::from_markdown(&written.to_string());
        self.with_facts(session, |facts| check::all(facts, &handoff))
    }

    /// Mends what needs no model: adds the changed files and pinned messages that `handoff` lacks,
    /// and [carries it forward](Handoff::carry_forward) from the previous one. Call it once.
    pub fn complete(&self, session: &Session, handoff: Handoff) -> Handoff {
        self.with_facts(session, |facts| draft::complete(facts, handoff))
    }

    fn with_facts<T>(&self, session: &Session, work: impl FnOnce(&Facts<'_>) -> T) -> T {
        work(&Facts::gather(self, &History::new(session, &self.scope)))
    }

    fn names(self, tool: Text, argument: Text, read: calls::Reader) -> Self {
        self.actions(move |call| {
            (call.name == tool).then(|| calls::from_argument(call, &argument, read))
        })
    }
}

impl fmt::Debug for Auditor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Auditor")
            .field("rules", &self.rules.len())
            .field("previous", &self.previous)
            .finish_non_exhaustive()
    }
}
