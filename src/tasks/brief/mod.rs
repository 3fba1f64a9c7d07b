//! What a model needs to know to work on one task.

mod fit;

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::error::few;
use super::graph::{Node, Role};
use super::{Comment, Edge, Error, Status, Task, Tasks};
use crate::budget::Unit;
use crate::cap::one_line;
use crate::{Budget, Time};
use fit::Section;

/// One task as text for a model, within a budget. [`Tasks::brief`] makes it.
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Brief {
    /// What the model should see.
    pub text: String,
    /// The sections that are cut or left out, such as `description`. The first two lines are `task`.
    pub omitted: Vec<&'static str>,
}

impl Tasks {
    /// Describes a task within `budget`. The most important comes first, the end is dropped first,
    /// and a last line says what was. Free text is quoted line by line, so it cannot pass for a
    /// heading or for that line. Time is linear.
    ///
    /// ```
    /// use hayloft::Budget;
    /// use hayloft::tasks::{Task, Tasks};
    ///
    /// let (mut tasks, now) = (Tasks::new(), "2026-03-01T09:00:00Z".parse()?);
    /// let task = Task::new("Parse the header").acceptance_criteria("Rejects a short one");
    /// tasks.add(task.with_id("app-1"), now)?;
    /// assert_eq!(
    ///     tasks.brief("app-1", Budget::tokens(500), now)?.text,
    ///     "Task app-1: Parse the header\n\
    ///      State: open; P2 task; ready\n\
    ///      Acceptance criteria:\n\
    ///      > Rejects a short one\n"
    /// );
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such task.
    pub fn brief(&self, id: &str, budget: Budget, now: Time) -> Result<Brief, Error> {
        Ok(fit::fit(&self.sections(self.find(id)?, now), &budget))
    }

    /// In order of importance.
    fn sections(&self, node: Node, now: Time) -> Vec<Section> {
        let task = self.task(node);
        let (id, blockers) = (task.id(), self.blockers(task.id()));
        let state = self.state(node, &blockers, now);
        let head = format!("Task {}: {}\nState: {state}\n", one_line(id), one_line(&task.title));
        let list = |name, tasks: &[&Task]| Section::list(name, tasks.iter().map(|task| item(task)));
        let targets = |role| self.links.targets(node, role).map(|target| self.task(target));
        let parents: Vec<_> = targets(Role::Child).collect();
        let settled: Vec<_> = targets(Role::Blocked).filter(|t| t.status.is_settled()).collect();
        let mut children = self.children(id);
        children.sort_by_key(|child| (child.status.is_settled(), child.priority));
        let sections = [
            Section::head(head),
            Section::prose("close reason", quoted(&task.close_reason)),
            Section::prose("acceptance criteria", quoted(&task.acceptance_criteria)),
            Section::prose("description", quoted(&task.description)),
            list("blockers", &blockers),
            Section::prose("notes", quoted(&task.notes)),
            Section::prose("design", quoted(&task.design)),
            list("parent", &parents),
            list("children", &children),
            Section::prose("latest comments", task.comments().iter().rev().map(remark).collect()),
            list("done before", &settled),
            list("unblocks", &self.unblocked_by(id, now)),
            Section::list("other edges", task.edges().iter().filter_map(|edge| self.aside(edge))),
        ];
        sections.into_iter().flatten().collect()
    }

    fn state(&self, node: Node, blockers: &[&Task], now: Time) -> String {
        let task = self.task(node);
        let blockers: Vec<_> = blockers.iter().map(|blocker| blocker.id()).collect();
        let deferral = self.deferred_until(node).filter(|&until| until > now);
        let facts = [
            Some(task.status.to_string()),
            Some(format!("P{} {}", task.priority, task.kind)),
            self.is_ready(task.id(), now).then(|| "ready".into()),
            (!blockers.is_empty()).then(|| format!("blocked by {}", few(&blockers, ", "))),
            deferral.map(|until| format!("deferred until {until}")),
            task.pinned.then(|| "pinned".into()),
            task.ephemeral.then(|| "ephemeral".into()),
            (!task.assignee.is_empty()).then(|| format!("assigned to {}", task.assignee)),
            (!task.labels.is_empty()).then(|| format!("labels {}", few(&task.labels, ", "))),
        ];
        one_line(&facts.into_iter().flatten().collect::<Vec<_>>().join("; "))
    }

    /// An edge that no other section shows.
    fn aside(&self, edge: &Edge) -> Option<String> {
        let target = match self.get(&edge.target) {
            Some(_) if matches!(edge.relation.role(), Role::Blocked | Role::Child) => return None,
            Some(task) => item(task),
            None => format!("{} (missing, deleted or unreadable)", edge.target),
        };
        Some(format!("{} edge to {target}", edge.relation.as_str()))
    }
}

/// Another task, in a few words.
fn item(task: &Task) -> String {
    const REASON_BYTES: usize = 200;
    let item = format!("{} ({}): {}", task.id(), task.status, task.title);
    if task.status != Status::Closed || task.close_reason.is_empty() {
        return item;
    }
    let reason = Unit::Bytes.prefix(&task.close_reason, REASON_BYTES);
    format!("{item} — {reason}{}", if reason.len() < task.close_reason.len() { "…" } else { "" })
}

fn remark(comment: &Comment) -> String {
    format!("- {}:\n{}", one_line(&comment.author), quoted(&comment.text))
}

/// Puts `>` before whatever any reader could take for a line.
fn quoted(text: &str) -> String {
    let is_break = |c| matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let mut quote = String::new();
    for line in text.trim_end().lines().flat_map(|line| line.split(is_break)) {
        quote.push_str(if line.is_empty() { ">" } else { "> " });
        quote.extend(line.chars().map(|c| if c.is_control() && c != '\t' { ' ' } else { c }));
        quote.push('\n');
    }
    quote
}

impl AsRef<str> for Brief {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl From<Brief> for String {
    fn from(brief: Brief) -> Self {
        brief.text
    }
}

impl fmt::Display for Brief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Brief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Brief")
            .field("text", &format_args!("<{} bytes>", self.text.len()))
            .field("omitted", &self.omitted)
            .finish()
    }
}
