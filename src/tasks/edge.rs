//! How one task depends on another.

use core::fmt;

use super::graph::Role;
use super::is_name;
use crate::message::{Json, Text};

/// What a task is to the target of one of its edges. It converts from Beads' name for the edge.
///
/// ```
/// use hayloft::tasks::Relation;
///
/// assert_eq!(Relation::from("parent-child"), Relation::ChildOf);
/// assert_eq!(Relation::from("discovered-from").as_str(), "discovered-from");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Relation {
    /// `blocks`: it is blocked until the target is settled.
    BlockedBy,
    /// `conditional-blocks`, which `bd` treats as `blocks`.
    ConditionallyBlockedBy,
    /// `parent-child`: it is blocked while the target is blocked.
    ChildOf,
    /// `waits-for`: it is blocked until every child of the target is settled.
    WaitsForAll,
    /// `waits-for` with the gate `any-children`: one closed child is enough.
    WaitsForAny,
    /// Only informs, as `related` and `discovered-from` do.
    Other(Text),
}

impl Relation {
    /// Beads' name for it.
    pub fn as_str(&self) -> &str {
        match self {
            Self::BlockedBy => "blocks",
            Self::ConditionallyBlockedBy => "conditional-blocks",
            Self::ChildOf => "parent-child",
            Self::WaitsForAll | Self::WaitsForAny => "waits-for",
            Self::Other(name) => name,
        }
    }

    pub(super) fn role(&self) -> Role {
        match self {
            Self::BlockedBy | Self::ConditionallyBlockedBy => Role::Blocked,
            Self::ChildOf => Role::Child,
            Self::WaitsForAll => Role::WaitsForAll,
            Self::WaitsForAny => Role::WaitsForAny,
            Self::Other(_) => Role::Informed,
        }
    }
}

impl From<&str> for Relation {
    /// In any letter case.
    fn from(name: &str) -> Self {
        [Self::BlockedBy, Self::ChildOf, Self::WaitsForAll, Self::ConditionallyBlockedBy]
            .into_iter()
            .find(|known| is_name(name, known.as_str()))
            .unwrap_or_else(|| Self::Other(name.into()))
    }
}

/// A task's dependency on another.
#[derive(Clone, PartialEq, Eq)]
pub struct Edge {
    /// What the task is to the target.
    pub relation: Relation,
    /// The id of the blocker, the parent or the like. It may name no task.
    pub target: Text,
    /// The edge as its file has it, or will.
    pub(super) json: Json,
}

impl fmt::Debug for Edge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Edge({:?} {:?})", self.relation, self.target)
    }
}
