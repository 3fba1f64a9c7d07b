//! Pi's session files, versions 1 to 3: a header, then entries that name their parents.

mod build;
mod message;

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;

use super::Imported;
use super::error::{Cause, Error};
use super::fields::{THINKING, custom, gather, named_custom, setting};
use super::graph::{Graph, Link};
use super::reader::{Reader, Repeats};
use crate::budget::Unit;
use crate::cap::one_line;
use crate::jsonl::{Record, Value};
use crate::message::{Block, Text};
use crate::session::{Body, Kind};

pub(super) const SOURCE: &str = "pi";
/// The members that every entry has.
const ENVELOPE: [&str; 4] = ["type", "id", "parentId", "timestamp"];

pub(super) fn recognises(record: Value<'_>) -> bool {
    match &*record.str_of("type") {
        "" => false,
        "session" => !record.str_of("id").is_empty(),
        "message" => {
            record.has("timestamp") && record.get("message").is_some_and(|it| it.has("role"))
        }
        "compaction" | "model_change" | "thinking_level_change" => record.has("timestamp"),
        "branch_summary" | "context_edit" | "custom" | "custom_message" | "label"
        | "session_info" | "usage" => ENVELOPE.iter().all(|name| record.has(name)),
        _ => false,
    }
}

pub(super) fn check_version(record: Value<'_>) -> Result<(), Error> {
    match record.get("version").filter(|_| record.has_string("type", "session")) {
        Some(version) if !matches!(version.number(), Some(1..=3u8)) => {
            Err(Cause::PiVersion(one_line(Unit::Chars.prefix(version.raw(), 20))).into())
        }
        _ => Ok(()),
    }
}

#[derive(Default)]
pub(super) struct Pi {
    graph: Graph<Item>,
    /// The node of the last line, which is the leaf.
    last: Option<usize>,
    has_begun: bool,
    is_version_1: bool,
    /// The node of each line that version 1 counts, after the header.
    counted: Vec<Option<usize>>,
    labels: Vec<(u64, Text, Text)>,
    /// In dollars, of every branch.
    cost: f64,
    messages: message::Messages,
    repeats: Repeats,
}

/// An entry. If it is pending, it gets its kind once the entries that it names have their ids.
#[derive(PartialEq)]
struct Item {
    body: Body,
    pending: Option<Box<Pending>>,
}

#[derive(PartialEq)]
enum Pending {
    Compaction { summary: Text, first_kept: Target, system: Option<Body> },
    BranchSummary { summary: Text, from: Target },
    Edit { target: Target, content: Option<Vec<Block>> },
}

/// The node that an entry names, if that came before it.
type Target = Option<usize>;

impl Reader for Pi {
    fn recognises(&self, value: Value<'_>) -> bool {
        recognises(value)
    }

    fn record(&mut self, record: Record<'_>, out: &mut Imported) {
        let kind = record.value.str_of("type");
        let node = match &*kind {
            "session" if !self.has_begun => return self.header(record.value, out),
            "session" => {
                out.reject(record, "a second header");
                None
            }
            "" => {
                out.reject(record, "it has no \"type\"");
                None
            }
            _ if self.is_version_1 && self.repeats.is_repeat(record, out) => self.last,
            kind => Some(self.entry(kind, record, out)),
        };
        // Pi could not read a salvaged line, so it did not count it.
        if !record.is_salvaged && (self.is_version_1 || !record.value.has("id")) {
            self.counted.push(node);
        }
    }

    fn finish(mut self: Box<Self>, out: &mut Imported) {
        if self.cost > 0.0 {
            out.session.set_info("cost", format!("{:.6}", self.cost));
        }
        let order = self.graph.settle(out);
        let targets: Vec<_> = self.labels.iter().map(|(_, id, _)| self.graph.find(id)).collect();
        let entries = build::build(self.graph, order, out);
        let entry = |node: Option<usize>| entries[node?];
        out.session.branch(entry(self.last)).expect("it was just added");
        for ((line, _, label), target) in self.labels.into_iter().zip(targets) {
            match entry(target) {
                Some(target) => out.session.set_label(target, label).expect("it was just added"),
                None => out.report(line, "the entry that it labels is missing"),
            }
        }
    }
}

impl Pi {
    fn header(&mut self, header: Value<'_>, out: &mut Imported) {
        self.has_begun = true;
        self.is_version_1 = header.count_of("version").is_none_or(|version| version == 1);
        let facts = [
            ("cwd", "cwd"),
            ("source_id", "id"),
            ("started", "timestamp"),
            ("forked_from", "branchedFrom"),
            ("forked_from", "parentSession"),
        ];
        out.take_info(header, &facts);
    }

    fn entry(&mut self, kind: &str, record: Record<'_>, out: &mut Imported) -> usize {
        if !core::mem::replace(&mut self.has_begun, true) {
            out.report(record.line, "the header is missing");
        }
        let value = record.value;
        let mut item = self.item(kind, record, out).unwrap_or_else(|member| {
            out.unreadable(record.line, member);
            as_written(kind, value).into()
        });
        item.body.unix_millis = out.time(record);
        let id = value.text_of("id").filter(|_| !self.is_version_1);
        let link = match id {
            Some(_) => self.graph.link(&value.str_of("parentId"), self.last),
            None => Link::to(self.last),
        };
        let new = self.graph.nodes.len();
        let node = self.graph.add(record, id, link, item, out);
        self.cost += cost(value).filter(|_| node == new).unwrap_or(0.0);
        *self.last.insert(node)
    }

    /// Or the member that cannot be read.
    fn item(
        &mut self,
        kind: &str,
        Record { line, value, .. }: Record<'_>,
        out: &mut Imported,
    ) -> Result<Item, &'static str> {
        let text = |name| value.get(name).and_then(Value::text).ok_or(name);
        let rest = |known: &[&str]| gather(value.others(known).filter(is_own));
        let named = |name| self.graph.find(&value.str_of(name));
        let pending = |pending, known: &[&str]| Item {
            body: Body::from(Kind::Lost).with_data(rest(known)),
            pending: Some(Box::new(pending)),
        };
        Ok(match kind {
            "message" => self.messages.read(value).ok_or("message")?.into(),
            "custom_message" => message::injected(value, rest(&["content"])).into(),
            "model_change" => {
                Body::from(Kind::Model(text("modelId")?)).with_data(rest(&["modelId"])).into()
            }
            "thinking_level_change" => setting(THINKING, text("thinkingLevel")?).into(),
            "custom" => {
                named_custom(text("customType")?, value.get("data").map(Value::json)).into()
            }
            "compaction" => {
                let (summary, first_kept) = (text("summary")?, self.first_kept(value, line, out));
                let system = value.get("systemMessage").map(message::system);
                let known = ["summary", "firstKeptEntryId", "firstKeptEntryIndex", "systemMessage"];
                pending(Pending::Compaction { summary, first_kept, system }, &known)
            }
            "branch_summary" if !value.str_of("summary").is_empty() => {
                let (summary, from) = (text("summary")?, named("fromId"));
                pending(Pending::BranchSummary { summary, from }, &["summary", "fromId"])
            }
            "context_edit" => {
                let content = value.get("replacement").map(message::content);
                let edit = Pending::Edit { target: named("targetId"), content };
                pending(edit, &["targetId", "replacement"])
            }
            "label" => {
                self.labels.push((line, text("targetId")?, text("label").unwrap_or_default()));
                as_written(kind, value).into()
            }
            "session_info" => {
                out.session.set_name(value.str_of("name").trim());
                as_written(kind, value).into()
            }
            _ => as_written(kind, value).into(),
        })
    }

    fn first_kept(&self, compaction: Value<'_>, line: u64, out: &mut Imported) -> Target {
        let id = compaction.str_of("firstKeptEntryId");
        let (found, keeps_nothing) = match compaction.count_of("firstKeptEntryIndex") {
            Some(index) => {
                let at = usize::try_from(index).ok().and_then(|index| index.checked_sub(1));
                let found = at.and_then(|at| *self.counted.get(at)?);
                (found, index == 0 || at == Some(self.counted.len()))
            }
            None if id == compaction.str_of("id") => (None, true),
            None => (self.graph.find(&id), id.is_empty()),
        };
        if found.is_none() && !keeps_nothing {
            out.report(line, "the first entry that it keeps is missing; it keeps none");
        }
        found
    }
}

impl From<Body> for Item {
    fn from(body: Body) -> Self {
        Self { body, pending: None }
    }
}

fn cost(entry: Value<'_>) -> Option<f64> {
    entry.get("message").unwrap_or(entry).get("usage")?.get("cost")?.get("total")?.number()
}

fn is_own((key, _): &(Value<'_>, Value<'_>)) -> bool {
    !key.is_any(&ENVELOPE)
}

fn as_written(kind: &str, entry: Value<'_>) -> Body {
    custom(SOURCE, kind, gather(entry.others(&ENVELOPE)))
}
