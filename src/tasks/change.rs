//! Every change to the tasks. One that is refused changes nothing.

use alloc::string::String;
use alloc::vec::Vec;

use super::error::{Cause, Error};
use super::graph::{Link, Node, Role};
use super::task::{DEFAULT_KIND, Kept, LOWEST_PRIORITY, TOMBSTONE};
use super::{Entry, Relation, Status, Task, Tasks, beads, id, is_name};
use crate::Time;
use crate::message::Text;

const MAX_TITLE_BYTES: usize = 500;

impl Tasks {
    /// Adds a task, and gives its id. A task cloned from a graph brings no edges or comments.
    ///
    /// # Errors
    ///
    /// If the title is blank or over 500 bytes, the priority is over 4, the status is `tombstone`,
    /// or the id has a space or is in use, even by a deleted or unreadable line.
    pub fn add(&mut self, task: Task, now: Time) -> Result<String, Error> {
        let id = if task.id().is_empty() { self.new_id(&task, now) } else { task.id().into() };
        if !id::is_well_formed(&id) {
            return Err(Cause::BadId(id).into());
        } else if self.is_in_use(&id) {
            return Err(Cause::IdInUse(id).into());
        }
        check_title(&task.title)?;
        let (created_by, created_at) = (self.actor.clone(), Some(now));
        let kept = Kept { id: Text::from(&id), created_by, created_at, ..Kept::default() };
        let mut task = checked(Task { kept, ..task })?;
        stamp(&mut task, now);

        let node = self.len();
        self.by_id.insert(id.as_str().into(), node);
        self.newest_first.insert(task.age(), node);
        self.entries.push(Entry { task, origin: None, is_changed: true });
        self.add_node(node);
        self.adopt_dangling(&id, node);
        Ok(id)
    }

    /// Changes a task's public fields. Its times follow its status.
    ///
    /// Any status can be set, so this is also how to reopen a task, or to close one by force.
    ///
    /// ```
    /// # use hayloft::tasks::{Status, Task, Tasks};
    /// # let (mut tasks, now) = (Tasks::new(), "2026-03-01T09:00:00Z".parse()?);
    /// let id = tasks.add(Task::new("Parse the header"), now)?;
    /// tasks.update(&id, now, |task| task.status = Status::Closed)?;
    /// assert_eq!(tasks.get(&id).unwrap().closed_at(), Some(now));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such task, its line is damaged, or [`add`](Self::add) would refuse a new value.
    pub fn update(
        &mut self,
        id: &str,
        now: Time,
        edit: impl FnOnce(&mut Task),
    ) -> Result<(), Error> {
        self.edit(self.changeable(id)?, now, edit)?;
        Ok(())
    }

    /// Assigns an open task, and marks it as in progress. Claiming it again changes nothing.
    ///
    /// # Errors
    ///
    /// If it [is somebody else's](Error::is_taken) or is not open, and as for
    /// [`update`](Self::update).
    pub fn claim(&mut self, id: &str, assignee: &str, now: Time) -> Result<(), Error> {
        let task = self.task(self.find(id)?);
        let is_theirs = task.assignee == assignee;
        let cause = match &task.status {
            _ if assignee.trim().is_empty() => Cause::NoAssignee,
            status if !status.is_settled() && !is_theirs && !task.assignee.is_empty() => {
                Cause::Taken { id: id.into(), assignee: task.assignee.as_str().into() }
            }
            Status::InProgress if is_theirs => return Ok(()),
            Status::Open => {
                return self.update(id, now, |task| {
                    (task.status, task.assignee) = (Status::InProgress, assignee.into());
                });
            }
            status => Cause::NotOpen { id: id.into(), status: status.as_str().into() },
        };
        Err(cause.into())
    }

    /// Closes a task, and gives the ids of those that this made ready, in the order of
    /// [`ready`](Self::ready). Closing it again changes nothing.
    ///
    /// # Errors
    ///
    /// If it is blocked or is an epic with unsettled children ([`Error::unfinished`]), and as for
    /// [`update`](Self::update).
    pub fn close(&mut self, id: &str, reason: &str, now: Time) -> Result<Vec<String>, Error> {
        let node = self.changeable(id)?;
        if self.task(node).status == Status::Closed {
            return Ok(Vec::new());
        } else if self.blocking.is_blocked(node) {
            return Err(Cause::Blocked(id.into(), self.ids(self.blockers_of(node))).into());
        } else if self.task(node).is_epic() && self.unsettled_children(node).next().is_some() {
            let children = self.ids(self.unsettled_children(node));
            return Err(Cause::OpenChildren(id.into(), children).into());
        }
        let released = self.edit(node, now, |task| {
            (task.status, task.close_reason) = (Status::Closed, reason.into());
        })?;
        Ok(self.ids(self.made_ready(node, released, now)))
    }

    /// Makes a task depend on `target`. Adding an edge again changes nothing.
    ///
    /// The search for a cycle costs the smaller of what `target` waits on and what waits on the
    /// task, so a chain is as quick to build from either end.
    ///
    /// # Errors
    ///
    /// If either task is missing, they are the same, the task has another edge to `target`, the
    /// edge would make [a cycle](Error::cycle), or just one of them is an epic and the relation is
    /// [`BlockedBy`](Relation::BlockedBy). Also if the task's line is damaged.
    pub fn link(
        &mut self,
        id: &str,
        relation: Relation,
        target: &str,
        now: Time,
    ) -> Result<(), Error> {
        let relation = match relation {
            Relation::Other(name) => name.as_str().into(),
            known => known,
        };
        let link = Link {
            source: self.changeable(id)?,
            role: relation.role(),
            target: self.find(target)?,
        };
        if self.has_edge(link, &relation)? {
            return Ok(());
        }
        self.check_edge(link, &relation)?;
        self.links.insert(link);
        if let Some(cycle) = self.links.cycle_through(link) {
            self.links.remove(link);
            return Err(Cause::Cycle(self.ids(cycle)).into());
        }
        self.blocking.count(&self.links, link, true);
        self.blocking.refresh(&self.links);
        let edge = beads::new_edge(id, relation, target, &self.actor, now);
        self.touch(link.source, now).kept.edges.push(edge);
        Ok(())
    }

    /// Removes a task's edge to `target`, which need not be a task, and says whether there was one.
    ///
    /// # Errors
    ///
    /// If there is no such task, or its line is damaged.
    pub fn unlink(&mut self, id: &str, target: &str, now: Time) -> Result<bool, Error> {
        let source = self.changeable(id)?;
        if !self.task(source).edges().iter().any(|edge| edge.target == target) {
            return Ok(false);
        }
        self.touch(source, now).kept.edges.retain(|edge| edge.target != target);
        if let Ok(target) = self.find(target) {
            for link in self.links.between(source, target) {
                self.blocking.count(&self.links, link, false);
                self.links.remove(link);
            }
            self.blocking.refresh(&self.links);
        } else if let Some(dangling) = self.dangling.get_mut(target) {
            for role in Role::ALL {
                dangling.remove(&(source, role));
            }
        }
        Ok(true)
    }

    /// A damaged line is written back as it was, so a change to a task on one would be lost.
    fn changeable(&self, id: &str) -> Result<Node, Cause> {
        let node = self.find(id)?;
        match &self.entries[node].origin {
            Some(origin) if self.file.is_damaged(origin.line) => {
                Err(Cause::Damaged(id.into(), origin.line))
            }
            _ => Ok(node),
        }
    }

    /// Gives the nodes that are no longer blocked.
    fn edit(
        &mut self,
        node: Node,
        now: Time,
        edit: impl FnOnce(&mut Task),
    ) -> Result<Vec<Node>, Cause> {
        let (old, mut task) = (self.task(node), self.task(node).clone());
        edit(&mut task);
        let mut task = checked(Task { kept: old.kept.clone(), ..task })?;
        if task == *old {
            return Ok(Vec::new());
        } else if task.title != old.title {
            check_title(&task.title)?;
        }
        if task.status != old.status {
            task.kept.closed_at = None;
            if old.status == Status::Closed {
                task.close_reason = Text::default();
            }
            stamp(&mut task, now);
        }
        self.blocking.set_phase(&self.links, node, task.status.phase());
        self.entries[node].task = task;
        self.touch(node, now);
        Ok(self.blocking.refresh(&self.links))
    }

    fn touch(&mut self, node: Node, now: Time) -> &mut Task {
        let Entry { task, is_changed, .. } = &mut self.entries[node];
        *is_changed = true;
        mark_updated(task, now);
        task
    }

    /// Whether this very edge exists. Another one between the same tasks is an error.
    fn has_edge(&self, link: Link, relation: &Relation) -> Result<bool, Cause> {
        if self.links.between(link.source, link.target).is_empty() {
            return Ok(false);
        }
        let (task, target) = (self.task(link.source), self.task(link.target).id());
        match task.edges().iter().find(|edge| edge.target == target && edge.relation != *relation) {
            None => Ok(true),
            Some(other) => Err(Cause::SecondEdge {
                id: task.id().into(),
                relation: other.relation.as_str().into(),
                target: target.into(),
            }),
        }
    }

    fn check_edge(&self, link: Link, relation: &Relation) -> Result<(), Cause> {
        let (task, target) = (self.task(link.source), self.task(link.target));
        if relation.as_str().is_empty() {
            Err(Cause::NoRelation)
        } else if link.source == link.target {
            Err(Cause::SelfEdge(task.id().into()))
        } else if *relation == Relation::BlockedBy && task.is_epic() != target.is_epic() {
            let (epic, other) = if task.is_epic() { (task, target) } else { (target, task) };
            Err(Cause::EpicAndTask { epic: epic.id().into(), other: other.id().into() })
        } else {
            Ok(())
        }
    }

    /// Gives effect to the edges that named `id` before it was a task.
    fn adopt_dangling(&mut self, id: &str, target: Node) {
        for (source, role) in self.dangling.remove(id).unwrap_or_default() {
            self.connect(Link { source, role, target });
        }
        self.blocking.refresh(&self.links);
    }
}

fn check_title(title: &str) -> Result<(), Cause> {
    match title.len() {
        _ if title.trim().is_empty() => Err(Cause::NoTitle),
        ..=MAX_TITLE_BYTES => Ok(()),
        len => Err(Cause::LongTitle(len, MAX_TITLE_BYTES)),
    }
}

/// The task as it would be read back from a file.
fn checked(mut task: Task) -> Result<Task, Cause> {
    if task.priority > LOWEST_PRIORITY {
        return Err(Cause::BadPriority(task.priority));
    } else if is_name(task.status.as_str(), TOMBSTONE) {
        return Err(Cause::Tombstone);
    }
    task.status = task.status.as_str().into();
    if task.kind.is_empty() {
        task.kind = DEFAULT_KIND.into();
    }
    Ok(task)
}

/// Sets the times of a task whose status is new.
fn stamp(task: &mut Task, now: Time) {
    if task.status == Status::InProgress {
        task.kept.started_at.get_or_insert(now);
    }
    mark_updated(task, now);
}

fn mark_updated(Task { status, kept, .. }: &mut Task, now: Time) {
    // With a clock that is behind, an older copy of the task would otherwise win the next reading.
    kept.updated_at = kept.updated_at.max(Some(now));
    // `bd` rejects a task that has one of these without the other.
    kept.closed_at = (*status == Status::Closed).then(|| kept.closed_at.unwrap_or(now));
}
