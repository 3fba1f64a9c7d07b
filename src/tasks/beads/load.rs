//! Reads a file into a graph, and says what is wrong with it.

use alloc::collections::BTreeSet;
use alloc::collections::btree_map::Entry as Slot;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bytes::Bytes;

use super::Origin;
use super::record::{self, NoTask};
use crate::Damage;
use crate::jsonl::{Flaw, Lines, Record, Sink};
use crate::tasks::error::ring;
use crate::tasks::graph::{Link, Node, Role};
use crate::tasks::{Edge, Entry, Task, Tasks};

const CONFLICT_MARKERS: [&[u8]; 4] = [b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>"];

impl Tasks {
    /// Reads Beads' `issues.jsonl`. It never fails: what it cannot read is listed in
    /// [`damage`](Self::damage), and [written back](Self::to_jsonl) as it was.
    ///
    /// Tombstones and unreadable lines are not tasks, so an edge to one does not block, just as in
    /// `bd` an edge to an issue that was not imported does not. Of two lines with one id, the one
    /// with the later `updated_at` counts, or else the later line. A file with a cycle loads.
    pub fn from_jsonl(file: impl AsRef<[u8]>) -> Self {
        let bytes = Bytes::copy_from_slice(file.as_ref());
        let after_breaks = memchr::memchr_iter(b'\n', &bytes).map(|at| at + 1);
        let starts = [0].into_iter().chain(after_breaks).chain([bytes.len()]).collect();
        let mut loader =
            Loader { tasks: Self::new(), starts, last_flaw: None, unread: BTreeSet::new() };
        loader.tasks.file.bytes = bytes.clone();
        let mut lines = Lines::default();
        lines.push_shared(&bytes, &mut loader);
        lines.finish(&mut loader);
        loader.finish()
    }

    /// What was wrong with the file when it was read, in the order of its lines: unreadable lines,
    /// repeated ids, edges that have no effect, and cycles among unsettled tasks.
    ///
    /// ```
    /// let tasks = hayloft::tasks::Tasks::from_jsonl(r#"{"id":"a","title":"A","priority":"P1"}"#);
    /// assert_eq!(
    ///     tasks.damage()[0].to_string(),
    ///     r#"line 1: not read as a task: `priority` is "P1", not a whole number from 0 to 4"#
    /// );
    /// ```
    pub fn damage(&self) -> &[Damage] {
        &self.file.damage
    }
}

struct Loader {
    tasks: Tasks,
    /// Where each line starts, and then where the file ends.
    starts: Vec<usize>,
    last_flaw: Option<Flaw>,
    /// Lines with a record that was reported and left out.
    unread: BTreeSet<u64>,
}

impl Sink for Loader {
    fn record(&mut self, Record { line, value, is_salvaged }: Record<'_>) {
        // An object that ends a cut record is a part of that one.
        if is_salvaged && matches!(self.last_flaw, Some(Flaw::CutShort | Flaw::Utf16)) {
            return;
        }
        match record::read(value) {
            Ok(task) => {
                let (start, span) = (self.starts[line as usize - 1], value.span());
                let span = start + span.start..start + span.end;
                self.insert(task, Origin { line, span, json: value.json() });
            }
            Err(NoTask::OtherRecord) => {}
            Err(_) if is_salvaged => {}
            Err(no_task) => {
                if let NoTask::Unreadable(why) = no_task {
                    self.report_unread(line, format!("not read as a task: {why}"));
                }
                if let Some(id) = record::id_of(value) {
                    self.tasks.file.skipped.insert(id.into(), line);
                }
            }
        }
    }

    fn flaw(&mut self, line: u64, flaw: Flaw, bytes: &[u8]) {
        self.tasks.file.flawed.insert(line);
        // Every line of such a file has the same cause.
        if self.last_flaw == Some(Flaw::Utf16) {
            return;
        }
        self.last_flaw = Some(flaw);
        let text = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
        let damage = if CONFLICT_MARKERS.iter().any(|marker| text.starts_with(marker)) {
            Damage::new(line, "a merge conflict marker; both sides were read").holding(bytes)
        } else if line == 1 && text.starts_with(b"[") {
            Damage::new(line, "a JSON array, where each line should be one object").holding(bytes)
        } else {
            flaw.at(line, bytes)
        };
        self.tasks.file.damage.push(damage);
    }
}

impl Loader {
    fn insert(&mut self, task: Task, origin: Origin) {
        let Tasks { by_id, entries, .. } = &mut self.tasks;
        let slot = by_id.entry(task.id().into());
        let mut entry = Entry { task, origin: Some(origin), is_changed: false };
        let node = match slot {
            Slot::Occupied(slot) => *slot.get(),
            Slot::Vacant(slot) => {
                slot.insert(entries.len());
                return entries.push(entry);
            }
        };
        if entry.task.updated_at() >= entries[node].task.updated_at() {
            core::mem::swap(&mut entry, &mut entries[node]);
        }
        let (id, other) = (entry.task.id(), line_of(&entries[node]));
        let what =
            format!("not read as a task: line {other} has the id {id:?} too, and is no older");
        self.report_unread(line_of(&entry), what);
    }

    fn finish(mut self) -> Tasks {
        let nodes = 0..self.tasks.len();
        nodes.clone().for_each(|node| self.tasks.add_node(node));
        nodes.clone().for_each(|node| self.connect_edges(node));
        self.report_cycles();
        let mut tasks = self.tasks;
        tasks.blocking.has_parent_cycle = tasks.links.has_parent_cycle();
        tasks.blocking.refresh(&tasks.links);
        tasks.newest_first = nodes.map(|node| (tasks.task(node).age(), node)).collect();
        tasks.prefix = tasks.commonest_prefix();
        tasks.file.damage.sort_by_key(Damage::line);
        tasks
    }

    fn connect_edges(&mut self, source: Node) {
        let edges = core::mem::take(&mut self.tasks.entries[source].task.kept.edges);
        for edge in &edges {
            if edge.target.is_empty() || edge.relation.as_str().is_empty() {
                self.report(
                    source,
                    "an edge has no `depends_on_id` or no `type`, and so no effect".into(),
                );
            }
            match self.tasks.by_id.get(edge.target.as_str()) {
                Some(&target) => {
                    self.tasks.connect(Link { source, role: edge.relation.role(), target });
                }
                None => self.dangle(source, edge),
            }
        }
        self.tasks.entries[source].task.kept.edges = edges;
    }

    fn dangle(&mut self, source: Node, edge: &Edge) {
        let target = edge.target.as_str();
        self.tasks
            .dangling
            .entry(target.into())
            .or_default()
            .insert((source, edge.relation.role()));
        // Real files are full of edges to deleted tasks. An unreadable blocker may be unfinished.
        let matters =
            edge.relation.role() != Role::Informed && !self.tasks.blocking.is_settled(source);
        if let Some(&line) = self.tasks.file.skipped.get(target)
            && matters
            && self.unread.contains(&line)
        {
            let what = format!("the edge to {target:?} has no effect, as line {line} was not read");
            self.report(source, what);
        }
    }

    fn report_cycles(&mut self) {
        for cycle in self.tasks.links.cycles(|node| !self.tasks.blocking.is_settled(node)) {
            let first = cycle[0];
            self.report(first, format!("a cycle: {}", ring(&self.tasks.ids(cycle))));
        }
    }

    fn report(&mut self, node: Node, what: String) {
        let line = line_of(&self.tasks.entries[node]);
        self.tasks.file.damage.push(Damage::new(line, what));
    }

    fn report_unread(&mut self, line: u64, what: String) {
        let (file, mut damage) = (&mut self.tasks.file, Damage::new(line, what));
        // A line can hold any number of records, so it is copied only once.
        if self.unread.insert(line) {
            let bytes = &file.bytes[self.starts[line as usize - 1]..self.starts[line as usize]];
            damage = damage.holding(bytes.strip_suffix(b"\n").unwrap_or(bytes));
        }
        file.damage.push(damage);
    }
}

fn line_of(entry: &Entry) -> u64 {
    entry.origin.as_ref().map_or(0, |origin| origin.line)
}
