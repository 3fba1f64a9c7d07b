//! A task graph, which keeps coordination out of the context. It reads and writes Beads'
//! `issues.jsonl`.
//!
//! ```
//! use hayloft::tasks::{Relation, Task, Tasks};
//!
//! let (mut tasks, now) = (Tasks::new(), "2026-03-01T09:00:00Z".parse()?);
//! let parse = tasks.add(Task::new("Parse the header").acceptance_criteria("Tests pass"), now)?;
//! let print = tasks.add(Task::new("Print the header"), now)?;
//! tasks.link(&print, Relation::BlockedBy, &parse, now)?;
//!
//! assert_eq!(tasks.ready(now)[0].id(), parse);
//! assert_eq!(tasks.close(&parse, "Done", now)?, [print]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The rules are those of Beads' `bd`; [`Tasks::ready`] lists them. Nothing recurses, so a graph
//! may be of any depth.

// A task's position in `Tasks::entries` is its node in `graph`, which knows nothing of text.
mod beads;
mod brief;
mod change;
mod edge;
mod error;
mod graph;
mod id;
mod ready;
mod task;

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::fmt;

pub use brief::Brief;
pub use edge::{Edge, Relation};
pub use error::Error;
pub use task::{Comment, Status, Task};

use crate::Time;
use crate::message::Text;
use beads::{File, Origin};
use error::Cause;
use graph::{Blocking, Link, Links, Node, Role};

/// Tasks and the edges between them, with the file that they came from.
///
/// ```
/// use hayloft::tasks::Tasks;
///
/// let mut tasks = Tasks::from_jsonl(r#"{"id":"app-1","title":"Parse","estimate":1.50}"#);
/// let now = "2026-03-01T09:00:00Z".parse()?;
/// let next = tasks.ready(now)[0].id().to_owned();
/// tasks.claim(&next, "agent-1", now)?;
/// assert!(String::from_utf8(tasks.to_jsonl())?.contains(r#"1.50,"status":"in_progress""#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Tasks {
    entries: Vec<Entry>,
    by_id: BTreeMap<Box<str>, Node>,
    /// Kept in order so that listing the ready tasks needs no sort.
    newest_first: BTreeMap<Age, Node>,
    /// For each id that only edges name, the source and role of each.
    dangling: BTreeMap<Box<str>, BTreeSet<(Node, Role)>>,
    links: Links,
    blocking: Blocking,
    file: File,
    prefix: Option<String>,
    actor: Text,
}

#[derive(Clone)]
struct Entry {
    task: Task,
    origin: Option<Origin>,
    is_changed: bool,
}

/// Orders tasks newest first, then by id. Neither ever changes.
type Age = (Reverse<Option<Time>>, Text);

impl Tasks {
    /// No tasks.
    pub fn new() -> Self {
        Self::default()
    }

    /// What new ids start with, before a hyphen. By default it is the file's commonest, or `task`.
    #[must_use]
    pub fn prefix(self, prefix: impl Into<String>) -> Self {
        Self { prefix: Some(prefix.into()), ..self }
    }

    /// Who makes the changes. New tasks and edges record it, and new ids depend on it.
    #[must_use]
    pub fn actor(self, actor: impl Into<Text>) -> Self {
        Self { actor: actor.into(), ..self }
    }

    /// The task with this id.
    pub fn get(&self, id: &str) -> Option<&Task> {
        self.by_id.get(id).map(|&node| self.task(node))
    }

    /// Every task, in the order in which it was read or added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Task> {
        self.entries.iter().map(|entry| &entry.task)
    }

    /// How many tasks there are, whatever their status.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no tasks.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The direct children of a task.
    pub fn children(&self, id: &str) -> Vec<&Task> {
        self.listed(id, |node| self.links.sources(node, Role::Child).collect())
    }

    fn listed(&self, id: &str, nodes: impl FnOnce(Node) -> Vec<Node>) -> Vec<&Task> {
        let nodes = self.by_id.get(id).copied().map(nodes).unwrap_or_default();
        nodes.into_iter().map(|node| self.task(node)).collect()
    }

    fn task(&self, node: Node) -> &Task {
        &self.entries[node].task
    }

    fn ids(&self, nodes: impl IntoIterator<Item = Node>) -> Vec<String> {
        nodes.into_iter().map(|node| self.task(node).id().into()).collect()
    }

    fn find(&self, id: &str) -> Result<Node, Cause> {
        self.by_id.get(id).copied().ok_or_else(|| match self.file.skipped.get(id) {
            Some(&line) => Cause::Skipped(id.into(), line),
            None => Cause::NoSuchTask(id.into()),
        })
    }

    /// Gives the entry at `node`, which is the next one, its place in the graph.
    fn add_node(&mut self, node: Node) {
        self.links.push();
        self.blocking.push(self.task(node).status.phase());
    }

    /// Has no effect on what is blocked until the next [`Blocking::refresh`].
    fn connect(&mut self, link: Link) {
        if self.links.insert(link) {
            self.blocking.count(&self.links, link, true);
        }
    }
}

impl fmt::Debug for Tasks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tasks")
            .field("tasks", &self.len())
            .field("damage", &self.damage().len())
            .finish_non_exhaustive()
    }
}

/// Names that Beads writes in lower case are known in any.
fn is_name(text: &str, name: &str) -> bool {
    text.trim().eq_ignore_ascii_case(name)
}
