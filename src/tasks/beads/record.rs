//! Reads one record. As in `bd`, keys match in any letter case, the last of a name counts, a null
//! is absent, and a value of the wrong type spoils the record.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::ANY_CHILD;
use crate::Time;
use crate::cap::one_line;
use crate::jsonl::{self, Value};
use crate::message::Text;
use crate::tasks::task::{DEFAULT_KIND, LOWEST_PRIORITY, TOMBSTONE};
use crate::tasks::{Comment, Edge, Relation, Task, is_name};

/// Why a record is not a task.
pub(super) enum NoTask {
    /// A memory or a header.
    OtherRecord,
    Tombstone,
    Unreadable(String),
}

/// What a value should have been.
type Expected = &'static str;

pub(super) fn read(record: Value<'_>) -> Result<Task, NoTask> {
    let (mut task, mut fault, mut is_other) = (Task::blank(), None, false);
    for (key, value) in fields(record) {
        is_other |= key == "_schema" || (key == "_type" && says(value, "memory"));
        if let Err(expected) = read_field(&mut task, &key, value) {
            fault.get_or_insert_with(|| format!("`{key}` is {}, not {expected}", excerpt(value)));
        }
    }
    if task.kind.is_empty() {
        task.kind = DEFAULT_KIND.into();
    }
    match fault {
        _ if is_other => Err(NoTask::OtherRecord),
        _ if is_name(task.status.as_str(), TOMBSTONE) => Err(NoTask::Tombstone),
        Some(fault) => Err(NoTask::Unreadable(fault)),
        None if task.id().is_empty() => Err(NoTask::Unreadable("there is no `id`".into())),
        None if task.title.is_empty() => Err(NoTask::Unreadable("there is no `title`".into())),
        None => Ok(task),
    }
}

/// The id of a record, whatever else is wrong with it.
pub(super) fn id_of(record: Value<'_>) -> Option<Cow<'_, str>> {
    fields(record).filter(|(key, _)| key == "id").last()?.1.str()
}

/// A key, in lower case.
pub(super) fn name(key: Value<'_>) -> Cow<'_, str> {
    let name = key.str().unwrap_or_default();
    let is_lower = !name.bytes().any(|byte| byte.is_ascii_uppercase());
    if is_lower { name } else { name.to_ascii_lowercase().into() }
}

fn fields(object: Value<'_>) -> impl Iterator<Item = (Cow<'_, str>, Value<'_>)> {
    let present = object.members().filter(|(_, value)| value.raw() != "null");
    present.map(|(key, value)| (name(key), value))
}

fn read_field(task: &mut Task, key: &str, value: Value<'_>) -> Result<(), Expected> {
    match key {
        "id" => task.kept.id = id(value)?,
        "title" => task.title = text(value)?,
        "description" => task.description = text(value)?,
        "design" => task.design = text(value)?,
        "acceptance_criteria" => task.acceptance_criteria = text(value)?,
        "notes" => task.notes = text(value)?,
        "status" => task.status = text(value)?.as_str().into(),
        "priority" => task.priority = priority(value)?,
        "issue_type" => task.kind = text(value)?,
        "assignee" => task.assignee = text(value)?,
        "created_at" => task.kept.created_at = time(value)?,
        "created_by" => task.kept.created_by = text(value)?,
        "updated_at" => task.kept.updated_at = time(value)?,
        "started_at" => task.kept.started_at = time(value)?,
        "closed_at" => task.kept.closed_at = time(value)?,
        "close_reason" => task.close_reason = text(value)?,
        "defer_until" => task.defer_until = time(value)?,
        "pinned" => task.pinned = flag(value)?,
        "ephemeral" => task.ephemeral = flag(value)?,
        "labels" => task.labels = list(value, Value::text).ok_or("a list of strings")?,
        "dependencies" => task.kept.edges = list(value, edge).ok_or("a list of edges")?,
        "comments" => task.kept.comments = list(value, comment).ok_or("a list of comments")?,
        _ => {}
    }
    Ok(())
}

fn text(value: Value<'_>) -> Result<Text, Expected> {
    value.text().ok_or("a string")
}

fn id(value: Value<'_>) -> Result<Text, Expected> {
    value.text().filter(|id| !id.contains(char::is_control)).ok_or("a string of one line")
}

fn priority(value: Value<'_>) -> Result<u8, Expected> {
    value.number().filter(|&number| number <= LOWEST_PRIORITY).ok_or("a whole number from 0 to 4")
}

fn flag(value: Value<'_>) -> Result<bool, Expected> {
    value.bool().ok_or("true or false")
}

fn time(value: Value<'_>) -> Result<Option<Time>, Expected> {
    if value.is("") {
        return Ok(None);
    }
    let time = value.str().and_then(|text| text.parse().ok());
    time.map(Some).ok_or("a time with a UTC offset, such as 2026-03-01T09:00:00Z")
}

fn list<'d, T>(value: Value<'d>, item: fn(Value<'d>) -> Option<T>) -> Option<Vec<T>> {
    let mut items = value.is_array().then(|| Vec::with_capacity(value.items().count()))?;
    for value in value.items() {
        items.push(item(value)?);
    }
    Some(items)
}

/// An edge belongs to the record that holds it, whatever its `issue_id` says.
fn edge(object: Value<'_>) -> Option<Edge> {
    let (mut target, mut kind, mut metadata) = (Text::default(), Cow::default(), None);
    for (key, value) in fields(object) {
        match &*key {
            "depends_on_id" => target = value.text()?,
            "type" => kind = value.str()?,
            "metadata" => metadata = Some(value),
            _ => {}
        }
    }
    let relation = match Relation::from(&*kind) {
        Relation::WaitsForAll if metadata.is_some_and(opens_for_any) => Relation::WaitsForAny,
        relation => relation,
    };
    object.is_object().then(|| Edge { relation, target, json: object.json() })
}

/// `bd` writes the metadata as JSON within a string, and other programs as it is.
fn opens_for_any(metadata: Value<'_>) -> bool {
    let has_gate = |object: Value<'_>| {
        fields(object).any(|(key, value)| key == "gate" && says(value, ANY_CHILD))
    };
    has_gate(metadata)
        || metadata.str().and_then(|json| jsonl::parse(&json, has_gate)) == Some(true)
}

fn comment(object: Value<'_>) -> Option<Comment> {
    let mut comment = Comment::default();
    for (key, value) in fields(object) {
        match &*key {
            "author" => comment.author = value.text()?,
            "text" => comment.text = value.text()?,
            _ => {}
        }
    }
    object.is_object().then_some(comment)
}

fn says(value: Value<'_>, name: &str) -> bool {
    value.str().is_some_and(|text| is_name(&text, name))
}

fn excerpt(value: Value<'_>) -> String {
    const SHOWN: usize = 40;
    let (start, rest) = value.raw().split_at(value.raw().floor_char_boundary(SHOWN));
    one_line(start) + if rest.is_empty() { "" } else { "…" }
}
