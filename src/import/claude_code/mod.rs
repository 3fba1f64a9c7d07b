//! Claude Code's transcripts: a line for each block of a reply, each naming its parent, among lines
//! that are about the whole session.

mod build;
mod message;
mod turns;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Imported;
use super::fields::{custom, dated, gather};
use super::graph::{Graph, Link};
use super::reader::Reader;
use crate::jsonl::{Record, Value};
use crate::message::Text;
use crate::session::Body;

pub(super) const SOURCE: &str = "claude-code";
/// The members that place a line, or that every line repeats.
const ENVELOPE: [&str; 14] = [
    "type",
    "uuid",
    "parentUuid",
    "logicalParentUuid",
    "timestamp",
    "sessionId",
    "isSidechain",
    "cwd",
    "version",
    "userType",
    "gitBranch",
    "slug",
    "entrypoint",
    "promptId",
];

pub(super) fn recognises(record: Value<'_>) -> bool {
    match &*record.str_of("type") {
        "" => false,
        "summary" => record.has("leafUuid"),
        "file-history-snapshot" => record.has("messageId"),
        "queue-operation" | "custom-title" | "ai-title" | "last-prompt" | "permission-mode" => {
            record.has("sessionId")
        }
        _ => {
            let has_content = || record.get("message").is_some_and(|it| it.has("content"));
            record.has("uuid")
                && record.has("parentUuid")
                && (record.has("isSidechain") || has_content())
        }
    }
}

#[derive(Default)]
pub(super) struct ClaudeCode {
    graph: Graph<Line>,
    /// The last line of the main conversation, and the last of a sidechain, with its agent.
    last_main: Option<usize>,
    last_side: Option<(usize, String)>,
    /// The last message of the user's own conversation, and the last of any.
    last_messages: [Option<usize>; 2],
    /// The last line that the latest compaction keeps, and that compaction's summary.
    kept_tail: (Option<usize>, Option<usize>),
    /// The user's title, and the model's.
    titles: [Option<Text>; 2],
    /// The id of a line, and a title for the conversation up to it.
    summaries: Vec<(Text, Text)>,
}

#[derive(PartialEq)]
struct Line {
    sort: Sort,
    is_sidechain: bool,
    /// None for a line that is only a link in the chain.
    body: Option<Box<Body>>,
}

#[derive(PartialEq)]
enum Sort {
    /// It never reaches the model.
    Aside,
    Prompt {
        interrupts: bool,
    },
    Results,
    /// Some blocks of a reply. It is finished if it calls a tool, or says why it stopped.
    Reply {
        id: Option<Text>,
        is_finished: bool,
    },
    /// A compaction begins, which keeps these lines.
    Boundary(Vec<usize>),
    Summary,
}

impl Sort {
    fn is_message(&self) -> bool {
        !matches!(self, Self::Aside | Self::Boundary(_))
    }
}

impl Reader for ClaudeCode {
    fn recognises(&self, value: Value<'_>) -> bool {
        recognises(value)
    }

    fn record(&mut self, record: Record<'_>, out: &mut Imported) {
        let (kind, id) = (record.value.str_of("type"), record.value.text_of("uuid"));
        match &*kind {
            "" => out.reject(record, "it has no \"type\""),
            kind if id.is_some() || matches!(kind, "user" | "assistant") => {
                self.node(kind, id, record, out);
            }
            kind => self.metadata(kind, record.value, out),
        }
    }

    fn finish(mut self: Box<Self>, out: &mut Imported) {
        let order = self.graph.settle(out);
        self.forget_rewritten();
        let find = |(id, title): (Text, Text)| Some((self.graph.find(&id)?, title));
        let summaries: Vec<_> = self.summaries.into_iter().filter_map(find).collect();
        let leaf = self.last_messages.into_iter().flatten().next().or(self.last_main);
        let entries = build::build(self.graph.nodes, &order, leaf, out);
        let last_summary = summaries.last().map(|(_, title)| title.clone());
        if let Some(title) = self.titles.into_iter().flatten().next().or(last_summary) {
            out.session.set_name(title);
        }
        for (entry, title) in summaries.into_iter().filter_map(|(at, it)| Some((entries[at]?, it)))
        {
            out.session.set_label(entry, title).expect("it was just added");
        }
    }
}

impl ClaudeCode {
    fn metadata(&mut self, kind: &str, value: Value<'_>, out: &mut Imported) {
        match kind {
            "custom-title" => self.titles[0] = value.text_of("customTitle"),
            "ai-title" => self.titles[1] = value.text_of("aiTitle"),
            "summary" => {
                self.summaries.extend(value.text_of("leafUuid").zip(value.text_of("summary")))
            }
            // Bookkeeping, and second copies of prompts.
            "file-history-snapshot" | "queue-operation" | "last-prompt" => {}
            _ => {
                let fact = gather(value.others(&["type", "sessionId"]));
                let fact = fact.map_or_else(|| "{}".into(), |fact| fact.into_text());
                out.session.set_info(format!("{SOURCE}:{kind}"), fact);
            }
        }
    }

    fn node(&mut self, kind: &str, id: Option<Text>, record: Record<'_>, out: &mut Imported) {
        let value = record.value;
        if self.graph.nodes.is_empty() {
            let facts = [
                ("cwd", "cwd"),
                ("source_id", "sessionId"),
                ("source_version", "version"),
                ("started", "timestamp"),
                ("git_branch", "gitBranch"),
            ];
            out.take_info(value, &facts);
            if let Some(fork) = value.get("forkedFrom") {
                out.take_info(fork, &[("forked_from", "sessionId")]);
            }
        }
        let (sort, body) = self.read(kind, record, out);
        let body = body.map(|body| Box::new(dated(body, out.time(record))));
        let line = Line { sort, is_sidechain: value.flag_of("isSidechain"), body };
        let link = self.link(&line, value);
        let at = self.graph.add(record, id, link, line, out);
        self.remember(at, value);
    }

    fn read(&self, kind: &str, record: Record<'_>, out: &mut Imported) -> (Sort, Option<Body>) {
        let value = record.value;
        let sort = match kind {
            "progress" => return (Sort::Aside, None),
            "user" | "assistant" => match message::read(kind, value) {
                Some((sort, body)) => return (sort, Some(body)),
                None => {
                    out.unreadable(record.line, "message");
                    Sort::Aside
                }
            },
            "system" if value.has_string("subtype", "compact_boundary") => {
                Sort::Boundary(self.kept(value))
            }
            _ => Sort::Aside,
        };
        let subtype = value.get("subtype").and_then(Value::str);
        (
            sort,
            Some(custom(
                SOURCE,
                subtype.as_deref().unwrap_or(kind),
                gather(value.others(&ENVELOPE)),
            )),
        )
    }

    /// The lines that a boundary names as kept: all of them, or the first and the last.
    fn kept(&self, boundary: Value<'_>) -> Vec<usize> {
        let part = |name| boundary.get("compactMetadata")?.get(name);
        let find = |id: Value<'_>| self.graph.find(&id.str()?);
        if let Some(ids) = part("preservedMessages").and_then(|it| it.get("uuids")) {
            return ids.items().filter_map(find).collect();
        }
        let end = |name| find(part("preservedSegment")?.get(name)?);
        ["headUuid", "tailUuid"].into_iter().filter_map(end).collect()
    }

    /// A compaction names no parent, but here it follows the history that it stands for.
    fn link(&self, line: &Line, value: Value<'_>) -> Link {
        let previous = match &self.last_side {
            _ if !line.is_sidechain => self.last_main,
            Some((at, agent)) if *agent == value.str_of("agentId") => Some(*at),
            _ => None,
        };
        let mut parent = value.str_of("parentUuid");
        if parent.is_empty() {
            parent = value.str_of("logicalParentUuid");
        }
        let mut link = match &line.sort {
            Sort::Boundary(kept) if !kept.is_empty() => return Link::to(kept.last().copied()),
            Sort::Boundary(_) | Sort::Summary if parent.is_empty() => Link::to(previous),
            _ if parent.is_empty() && !value.has("parentUuid") => Link::to(previous),
            _ => self.graph.link(&parent, previous),
        };
        if let (tail @ Some(_), summary @ Some(_)) = self.kept_tail
            && link.parent == tail
        {
            link.parent = summary;
        }
        link
    }

    fn remember(&mut self, at: usize, value: Value<'_>) {
        let Line { sort, is_sidechain, .. } = &self.graph.nodes[at].item;
        match sort {
            Sort::Boundary(kept) => self.kept_tail = (kept.last().copied(), None),
            Sort::Summary => self.kept_tail.1 = self.kept_tail.1.or(Some(at)),
            _ => {}
        }
        if sort.is_message() {
            let is_own =
                !is_sidechain && !value.flag_of("isMeta") && value.get("teamName").is_none();
            self.last_messages[usize::from(!is_own)..].fill(Some(at));
        }
        if *is_sidechain {
            self.last_side = Some((at, value.str_of("agentId").into()));
        } else {
            self.last_main = Some(at);
        }
    }

    /// A kept line that was written again after its compaction needs no keeping.
    fn forget_rewritten(&mut self) {
        for at in 0..self.graph.nodes.len() {
            let is_rewritten = |&kept: &usize| {
                self.graph.nodes[kept].id.as_ref().and_then(|id| self.graph.find(id)) > Some(at)
            };
            if matches!(&self.graph.nodes[at].item.sort, Sort::Boundary(kept) if kept.iter().any(is_rewritten))
            {
                self.graph.nodes[at].item.sort = Sort::Boundary(Vec::new());
            }
        }
    }
}
