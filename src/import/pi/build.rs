//! Adds Pi's entries to the session, parents first, and resolves the entries that they name.

use alloc::boxed::Box;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::iter::successors;

use super::{Item, Pending, SOURCE};
use crate::import::Imported;
use crate::import::fields::{custom, dated};
use crate::import::graph::Graph;
use crate::message::{Block, Message, Role, Text, ToolResult};
use crate::session::{About, Body, EntryId, Kind, Note, Summary};

/// How many system messages one compaction takes out of the part that it keeps.
const MAX_SUPERSEDED: usize = 64;

/// Gives the entry of each node.
pub(super) fn build(
    graph: Graph<Item>,
    order: Vec<usize>,
    out: &mut Imported,
) -> Vec<Option<EntryId>> {
    let mut builder = Builder {
        out,
        entries: vec![None; order.len()],
        systems: Vec::new(),
        last_system: vec![None; order.len()],
    };
    for (at, node) in graph.drain(order) {
        let mut tip = Tip {
            line: node.line,
            time: node.item.body.unix_millis,
            entry: builder.entry(node.parent),
            system: node.parent.and_then(|parent| builder.last_system[parent]),
        };
        let mut body = node.item.body;
        if let Some(pending) = node.item.pending {
            body.kind = builder.resolve(*pending, &mut tip);
        }
        body.origin = node.id;
        builder.add(body, &mut tip);
        (builder.entries[at], builder.last_system[at]) = (tip.entry, tip.system);
    }
    builder.entries
}

struct Builder<'o> {
    out: &'o mut Imported,
    entries: Vec<Option<EntryId>>,
    systems: Vec<System>,
    /// For each node, the last of `systems` on its path.
    last_system: Vec<Option<usize>>,
}

/// A system message, the one before it on its path, and the first one there.
struct System {
    entry: EntryId,
    before: Option<usize>,
    first: EntryId,
}

/// The end of the path that one line is adding to.
struct Tip {
    line: u64,
    time: Option<i64>,
    entry: Option<EntryId>,
    system: Option<usize>,
}

impl Builder<'_> {
    fn entry(&self, node: Option<usize>) -> Option<EntryId> {
        self.entries[node?]
    }

    fn add(&mut self, body: Body, tip: &mut Tip) -> EntryId {
        let is_system = matches!(&body.kind, Kind::Message(it) if it.role == Role::System);
        let entry = *tip.entry.insert(self.out.session.graft(tip.entry, dated(body, tip.time)));
        if is_system {
            let before = tip.system.replace(self.systems.len());
            let first = before.map_or(entry, |at| self.systems[at].first);
            self.systems.push(System { entry, before, first });
        }
        entry
    }

    fn resolve(&mut self, pending: Pending, tip: &mut Tip) -> Kind {
        match pending {
            Pending::BranchSummary { summary, from } => {
                Note::kind(summary, About::Branch, self.entry(from))
            }
            Pending::Compaction { summary, first_kept, system } => {
                self.compaction(summary, first_kept, system, tip)
            }
            Pending::Edit { target, content } => {
                let edit = self.entry(target).and_then(|target| self.edit(target, content));
                edit.unwrap_or_else(|| {
                    self.out.report(tip.line, "it edits no earlier message; ignored");
                    custom(SOURCE, "context_edit", None).kind
                })
            }
        }
    }

    fn edit(&self, target: EntryId, content: Option<Vec<Block>>) -> Option<Kind> {
        let Some(mut blocks) = content else { return Some(Kind::Edit(target, None)) };
        let Kind::Message(old) = self.out.session.get(target)?.kind() else { return None };
        if old.role == Role::Tool {
            let result = old.results().next()?;
            blocks = vec![
                ToolResult::from_blocks(&result.call_id, blocks).error(result.is_error).into(),
            ];
        }
        let new = Message { role: old.role, blocks, reply: old.reply.clone() };
        Some(Kind::Edit(target, Some(Box::new(new))))
    }

    /// Pi shows the compaction's own system prompt, and none of the system messages before it.
    fn compaction(
        &mut self,
        summary: Text,
        first_kept: Option<usize>,
        prompt: Option<Body>,
        tip: &mut Tip,
    ) -> Kind {
        let keep_from =
            self.entry(first_kept).filter(|&it| self.out.session.leads_to(it, tip.entry));
        if keep_from.is_none() && first_kept.is_some() {
            self.out.report(
                tip.line,
                "the first entry that it keeps is on another branch; it keeps none",
            );
        }
        if let Some(keep_from) = keep_from {
            self.drop_systems(keep_from, tip);
        }
        let carried = prompt.and_then(|prompt| self.restate_system(prompt, keep_from, tip));
        Summary::kind(summary, keep_from, carried.into_iter().collect())
    }

    fn drop_systems(&mut self, from: EntryId, tip: &mut Tip) {
        let systems = successors(tip.system, |&at| self.systems[at].before);
        let kept = systems.map(|at| self.systems[at].entry).take_while(|&entry| entry >= from);
        let kept: Vec<_> = kept.take(MAX_SUPERSEDED + 1).collect();
        if kept.len() > MAX_SUPERSEDED {
            let what =
                format!("it keeps over {MAX_SUPERSEDED} system messages; the older ones stay");
            self.out.report(tip.line, what);
        }
        for &entry in kept.iter().take(MAX_SUPERSEDED) {
            self.add(Kind::Edit(entry, None).into(), tip);
        }
    }

    /// Only an entry from before `keep_from` can precede the summary, so the path's first system
    /// message is edited to be `prompt`. Gives the entry to carry.
    fn restate_system(
        &mut self,
        mut prompt: Body,
        keep_from: Option<EntryId>,
        tip: &mut Tip,
    ) -> Option<EntryId> {
        let is_early = |entry: &EntryId| keep_from.is_none_or(|from| *entry < from);
        let first = tip.system.map(|at| self.systems[at].first).filter(is_early);
        if let (Some(first), Kind::Message(message)) = (first, &prompt.kind) {
            prompt.kind = Kind::Edit(first, Some(Box::new(message.clone())));
        }
        let added = self.add(prompt, tip);
        first.or(Some(added).filter(is_early))
    }
}
