//! One task.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::fmt;

use super::graph::Phase;
use super::{Age, Edge, is_name};
use crate::Time;
use crate::message::Text;

pub(super) const LOWEST_PRIORITY: u8 = 4;
pub(super) const DEFAULT_KIND: &str = "task";
/// The status of a line that stands for a deleted task.
pub(super) const TOMBSTONE: &str = "tombstone";

/// A piece of work. The public fields are the caller's to set, before [`add`](super::Tasks::add)
/// or within [`update`](super::Tasks::update). The graph keeps the rest.
///
/// ```
/// use hayloft::tasks::{Status, Task};
///
/// let mut task = Task::new("Parse the header").kind("bug").priority(1);
/// task.labels.push("parser".into());
/// assert_eq!(task.status, Status::Open);
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Task {
    /// What it is, in 1 to 500 bytes.
    pub title: Text,
    /// Where it stands.
    pub status: Status,
    /// From 0, the most urgent, to 4.
    pub priority: u8,
    /// Beads' `issue_type`: `task`, `bug`, `feature`, `epic`, `chore` or any other word.
    pub kind: Text,
    /// What to do, and why.
    pub description: Text,
    /// How to tell that it is done. It is prose, and nothing checks it.
    pub acceptance_criteria: Text,
    /// How to do it.
    pub design: Text,
    /// What has been learned so far.
    pub notes: Text,
    /// Who has it. Empty for nobody.
    pub assignee: Text,
    /// Free tags.
    pub labels: Vec<Text>,
    /// Neither it nor its children are ready before this.
    pub defer_until: Option<Time>,
    /// Standing context, and so never ready. Unlike [`Status::Pinned`], it still blocks others.
    pub pinned: bool,
    /// Scratch work, and so never ready.
    pub ephemeral: bool,
    /// Why it was closed. Reopening clears it.
    pub close_reason: Text,
    pub(super) kept: Kept,
}

/// What the graph keeps of a task.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Kept {
    pub(super) id: Text,
    pub(super) created_by: Text,
    pub(super) created_at: Option<Time>,
    pub(super) updated_at: Option<Time>,
    pub(super) started_at: Option<Time>,
    pub(super) closed_at: Option<Time>,
    pub(super) edges: Vec<Edge>,
    pub(super) comments: Vec<Comment>,
}

impl Task {
    /// An open task of priority 2.
    pub fn new(title: impl Into<Text>) -> Self {
        Self { title: title.into(), priority: 2, kind: DEFAULT_KIND.into(), ..Self::blank() }
    }

    /// What a record with no fields means.
    pub(super) fn blank() -> Self {
        Self {
            title: Text::default(),
            status: Status::Open,
            priority: 0,
            kind: Text::default(),
            description: Text::default(),
            acceptance_criteria: Text::default(),
            design: Text::default(),
            notes: Text::default(),
            assignee: Text::default(),
            labels: Vec::new(),
            defer_until: None,
            pinned: false,
            ephemeral: false,
            close_reason: Text::default(),
            kept: Kept::default(),
        }
    }

    /// Chooses the id, which the graph otherwise makes up.
    #[must_use]
    pub fn with_id(mut self, id: impl Into<Text>) -> Self {
        self.kept.id = id.into();
        self
    }

    /// Sets [the priority](field@Self::priority).
    #[must_use]
    pub fn priority(self, priority: u8) -> Self {
        Self { priority, ..self }
    }

    /// Sets [the kind](field@Self::kind).
    #[must_use]
    pub fn kind(self, kind: impl Into<Text>) -> Self {
        Self { kind: kind.into(), ..self }
    }

    /// Sets [the description](field@Self::description).
    #[must_use]
    pub fn description(self, text: impl Into<Text>) -> Self {
        Self { description: text.into(), ..self }
    }

    /// Sets [the acceptance criteria](field@Self::acceptance_criteria).
    #[must_use]
    pub fn acceptance_criteria(self, text: impl Into<Text>) -> Self {
        Self { acceptance_criteria: text.into(), ..self }
    }

    /// Names it for good. Empty until it is added, unless one was chosen.
    pub fn id(&self) -> &str {
        &self.kept.id
    }

    /// What it depends on, including ids that name no task.
    pub fn edges(&self) -> &[Edge] {
        &self.kept.edges
    }

    /// The comments that its file had.
    pub fn comments(&self) -> &[Comment] {
        &self.kept.comments
    }

    /// When it was added.
    pub fn created_at(&self) -> Option<Time> {
        self.kept.created_at
    }

    /// When it or its edges last changed.
    pub fn updated_at(&self) -> Option<Time> {
        self.kept.updated_at
    }

    /// When it was first in progress.
    pub fn started_at(&self) -> Option<Time> {
        self.kept.started_at
    }

    /// When it was closed.
    pub fn closed_at(&self) -> Option<Time> {
        self.kept.closed_at
    }

    pub(super) fn is_epic(&self) -> bool {
        is_name(&self.kind, "epic")
    }

    pub(super) fn age(&self) -> Age {
        (Reverse(self.kept.created_at), self.kept.id.clone())
    }
}

impl fmt::Debug for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task")
            .field("id", &self.kept.id)
            .field("title", &self.title)
            .field("status", &self.status)
            .field("priority", &self.priority)
            .finish_non_exhaustive()
    }
}

/// Where a task stands. It converts from and displays as Beads' name for it.
///
/// ```
/// use hayloft::tasks::Status;
///
/// assert_eq!(Status::from("in_progress"), Status::InProgress);
/// assert_eq!(Status::from("review").to_string(), "review");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// Not started. Only an open task can be ready.
    #[default]
    Open,
    /// Under way.
    InProgress,
    /// Set aside by hand. Being blocked by an edge does not change a task's status.
    Blocked,
    /// Put off.
    Deferred,
    /// Claimed by a worker.
    Hooked,
    /// Done, or given up.
    Closed,
    /// Kept for good, as context.
    Pinned,
    /// A project's own.
    Other(Text),
}

impl Status {
    /// Whether it is closed or pinned. A settled task neither blocks nor is blocked.
    pub fn is_settled(&self) -> bool {
        self.phase() != Phase::Unsettled
    }

    /// Beads' name for it.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Open => "open",
            Self::InProgress => "in_progress",
            Self::Blocked => "blocked",
            Self::Deferred => "deferred",
            Self::Hooked => "hooked",
            Self::Closed => "closed",
            Self::Pinned => "pinned",
            Self::Other(name) => name,
        }
    }

    pub(super) fn phase(&self) -> Phase {
        match self {
            Self::Closed => Phase::Closed,
            Self::Pinned => Phase::Pinned,
            _ => Phase::Unsettled,
        }
    }
}

impl From<&str> for Status {
    /// In any letter case. An empty name is `Open`.
    fn from(name: &str) -> Self {
        use Status::{Blocked, Closed, Deferred, Hooked, InProgress, Open, Other, Pinned};
        [Open, Closed, InProgress, Blocked, Deferred, Hooked, Pinned]
            .into_iter()
            .find(|known| is_name(name, known.as_str()))
            .unwrap_or_else(|| if name.is_empty() { Open } else { Other(name.into()) })
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// A remark on a task.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comment {
    /// Who made it.
    pub author: Text,
    /// What it says.
    pub text: Text,
}
