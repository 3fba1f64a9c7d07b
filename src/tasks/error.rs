//! Why a change to the tasks was refused.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::cap::one_line;

/// A request that was refused. The tasks are unchanged. The message is one line, and suits a model
/// as well as a person.
///
/// ```
/// use hayloft::tasks::{Relation, Task, Tasks};
///
/// let (mut tasks, now) = (Tasks::new(), "2026-03-01T09:00:00Z".parse()?);
/// tasks.add(Task::new("Hen").with_id("hen"), now)?;
/// tasks.add(Task::new("Egg").with_id("egg"), now)?;
/// tasks.link("hen", Relation::BlockedBy, "egg", now)?;
/// let error = tasks.link("egg", Relation::BlockedBy, "hen", now).unwrap_err();
/// assert_eq!(error.to_string(), "that would make a cycle: egg → hen → egg");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct Error(Cause);

impl Error {
    /// The cycle that an edge would have made. Each task depends on the next, and the last on the
    /// first.
    pub fn cycle(&self) -> Option<&[String]> {
        if let Cause::Cycle(ids) = &self.0 { Some(ids) } else { None }
    }

    /// The tasks that stood in the way of closing one: its blockers, or an epic's open children.
    pub fn unfinished(&self) -> Option<&[String]> {
        match &self.0 {
            Cause::Blocked(_, ids) | Cause::OpenChildren(_, ids) => Some(ids),
            _ => None,
        }
    }

    /// Whether an id named no task.
    pub fn is_not_found(&self) -> bool {
        matches!(self.0, Cause::NoSuchTask(_) | Cause::Skipped(..))
    }

    /// Whether a claim failed because the task is somebody else's.
    pub fn is_taken(&self) -> bool {
        matches!(self.0, Cause::Taken { .. })
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Error({self})")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error("there is no task {0:?}")]
    NoSuchTask(String),
    #[error("{0:?} is on line {1}, which is deleted or could not be read")]
    Skipped(String, u64),
    #[error("{0} is on line {1}, which is damaged; mend the line before changing the task")]
    Damaged(String, u64),
    #[error("the id {0:?} is in use")]
    IdInUse(String),
    #[error("the id {0:?} has a space or a control character")]
    BadId(String),
    #[error("a task needs a title")]
    NoTitle,
    #[error("the title is {0} bytes, and at most {1} are allowed")]
    LongTitle(usize, usize),
    #[error("the priority is {0}, and must be from 0 to 4")]
    BadPriority(u8),
    #[error("the status tombstone would delete the task; close it instead")]
    Tombstone,
    #[error("a claim needs an assignee")]
    NoAssignee,
    #[error("{id} is assigned to {assignee:?}")]
    Taken { id: String, assignee: String },
    #[error("{id} has the status {status:?}, and only an open task can be claimed")]
    NotOpen { id: String, status: String },
    #[error("{} is blocked by {}", .0, few(.1, ", "))]
    Blocked(String, Vec<String>),
    #[error("the epic {} has open children: {}", .0, few(.1, ", "))]
    OpenChildren(String, Vec<String>),
    #[error("an edge needs a type")]
    NoRelation,
    #[error("{0} cannot depend on itself")]
    SelfEdge(String),
    #[error("{id} already has a {relation:?} edge to {target}; unlink them first")]
    SecondEdge { id: String, relation: String, target: String },
    #[error("{epic} is an epic and {other} is not, so neither can block the other")]
    EpicAndTask { epic: String, other: String },
    #[error("that would make a cycle: {}", ring(.0))]
    Cycle(Vec<String>),
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self(cause)
    }
}

/// The first few of `names`, and how many more there are.
pub(super) fn few(names: &[impl AsRef<str>], separator: &str) -> String {
    const SHOWN: usize = 5;
    let mut parts: Vec<_> = names.iter().take(SHOWN).map(|name| one_line(name.as_ref())).collect();
    if names.len() > SHOWN {
        parts.push(alloc::format!("{} more", names.len() - SHOWN));
    }
    parts.join(separator)
}

/// A cycle, from its first task back to that one.
pub(super) fn ring(ids: &[String]) -> String {
    [few(ids, " → "), few(&ids[..1], "")].join(" → ")
}
