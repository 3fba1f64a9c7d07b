//! Writes the file back, changing only the fields that changed.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::{ANY_CHILD, record};
use crate::Time;
use crate::jsonl::{self, Object, Value, quote};
use crate::message::Json;
use crate::tasks::{Edge, Entry, Relation, Task, Tasks};

/// A key and its value as JSON, or nothing if it is left out.
type Field = (&'static str, Option<String>);

impl Tasks {
    /// The file as it was read, byte for byte, but for the tasks that changed. Those keep their
    /// place, the order of their keys, and the exact text of every value that did not change. New
    /// tasks come last.
    pub fn to_jsonl(&self) -> Vec<u8> {
        let file = &self.file.bytes;
        let changed = self.entries.iter().filter(|entry| entry.is_changed);
        let mut edits: Vec<_> =
            changed.filter_map(|entry| Some((&entry.origin.as_ref()?.span, entry))).collect();
        edits.sort_by_key(|(span, _)| span.start);

        let (mut out, mut copied) = (Vec::with_capacity(file.len()), 0);
        for (span, entry) in edits {
            out.extend_from_slice(&file[copied..span.start]);
            out.extend_from_slice(write_record(entry).as_bytes());
            copied = span.end;
        }
        out.extend_from_slice(&file[copied..]);

        let is_crlf = memchr::memchr(b'\n', file).is_some_and(|at| file[..at].ends_with(b"\r"));
        let line_end: &[u8] = if is_crlf { b"\r\n" } else { b"\n" };
        for entry in self.entries.iter().filter(|entry| entry.origin.is_none()) {
            if out.last().is_some_and(|&last| last != b'\n') {
                out.extend_from_slice(line_end);
            }
            out.extend_from_slice(write_record(entry).as_bytes());
            out.extend_from_slice(line_end);
        }
        out
    }

    /// A task's record as it would be written, with the fields that [`Task`] does not have.
    pub fn json(&self, id: &str) -> Option<Json> {
        Some(match &self.entries[self.find(id).ok()?] {
            Entry { origin: Some(origin), is_changed: false, .. } => origin.json.clone(),
            entry => Json::checked(write_record(entry).into()),
        })
    }
}

pub(crate) fn new_edge(id: &str, relation: Relation, target: &str, actor: &str, now: Time) -> Edge {
    let json = object(|edge| {
        edge.string("issue_id", id);
        edge.string("depends_on_id", target);
        edge.string("type", relation.as_str());
        edge.string("created_at", &now.to_string());
        edge.optional("created_by", Some(actor).filter(|actor| !actor.is_empty()));
        if relation == Relation::WaitsForAny {
            edge.string("metadata", &object(|metadata| metadata.string("gate", ANY_CHILD)));
        }
    });
    Edge { relation, target: target.into(), json: Json::checked(json.into()) }
}

fn write_record(Entry { task, origin, .. }: &Entry) -> String {
    let Some(origin) = origin else {
        return object(|out| fields(task).into_iter().for_each(|field| put(out, field)));
    };
    let patched = jsonl::parse(origin.json.as_str(), |record| patch(record, task));
    patched.flatten().expect("the task was read from this record")
}

/// `record`, with the fields in which `task` differs from it.
fn patch(record: Value<'_>, task: &Task) -> Option<String> {
    let before = fields(&record::read(record).ok()?);
    let mut changed: Vec<_> =
        fields(task).into_iter().filter(|now| !before.contains(now)).collect();
    Some(object(|out| {
        for member in record.members() {
            let name = record::name(member.0);
            match changed.iter_mut().find(|(key, _)| *key == name) {
                // Taking the value drops any later member of this name, which would override it.
                Some((key, value)) => put(out, (key, value.take())),
                None => out.copy(member),
            }
        }
        changed.into_iter().for_each(|field| put(out, field));
    }))
}

/// What can be written of a task, in `bd`'s order.
fn fields(task: &Task) -> [Field; 21] {
    let kept = &task.kept;
    let text = |text: &str| (!text.is_empty()).then(|| quoted(text));
    let time = |time: Option<Time>| time.map(|time| quoted(&time.to_string()));
    let flag = |is_set: bool| is_set.then(|| "true".into());
    [
        ("id", text(&kept.id)),
        ("title", text(&task.title)),
        ("description", text(&task.description)),
        ("design", text(&task.design)),
        ("acceptance_criteria", text(&task.acceptance_criteria)),
        ("notes", text(&task.notes)),
        ("status", text(task.status.as_str())),
        ("priority", Some(task.priority.to_string())),
        ("issue_type", text(&task.kind)),
        ("assignee", text(&task.assignee)),
        ("created_at", time(kept.created_at)),
        ("created_by", text(&kept.created_by)),
        ("updated_at", time(kept.updated_at)),
        ("started_at", time(kept.started_at)),
        ("closed_at", time(kept.closed_at)),
        ("close_reason", text(&task.close_reason)),
        ("defer_until", time(task.defer_until)),
        ("labels", list(task.labels.iter().map(|label| quoted(label)).collect())),
        ("dependencies", list(kept.edges.iter().map(|edge| edge.json.to_string()).collect())),
        ("ephemeral", flag(task.ephemeral)),
        ("pinned", flag(task.pinned)),
    ]
}

fn put(out: &mut Object<'_>, (key, value): Field) {
    if let Some(json) = value {
        out.raw(key, json);
    }
}

fn list(items: Vec<String>) -> Option<String> {
    (!items.is_empty()).then(|| format!("[{}]", items.join(",")))
}

fn object(members: impl FnOnce(&mut Object<'_>)) -> String {
    let mut json = String::new();
    Object::write(&mut json, members);
    json
}

fn quoted(text: &str) -> String {
    let mut json = String::new();
    quote(text, &mut json);
    json
}
