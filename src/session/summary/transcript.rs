//! Messages as one text within a budget. Long parts are capped, tools' first and the user's last.

use alloc::borrow::{Cow, ToOwned};
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::cut::Step;
use crate::budget::{Room, Unit};
use crate::cap::{Keep, one_line};
use crate::fence::defuse;
use crate::message::{Block, Content, Message, Role, without_payloads};
use crate::session::error::{Cause, Error};
use crate::session::selection::Selection;
use crate::session::{Kind, Session};
use crate::{Budget, Cap};

const TAGS: [&str; 10] = [
    "conversation",
    "earlier_summary",
    "system",
    "user",
    "assistant",
    "tool",
    "call",
    "result",
    "error",
    "focus",
];
const OPENING: &str = "<conversation>\n";
const CLOSING: &str = "</conversation>\n\n";
/// Room for the line that counts the steps that were left out.
const OMISSION: usize = 64;

/// A level is the room that one tool result gets. Below this, fewer steps are better than less of each.
const LOWEST_LEVEL: usize = 250;
/// More of a result seldom changes a summary, and all of it is paid for.
const TOOL_ROOM: usize = 2_000;

/// What to do with steps that don't fit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Overflow {
    KeepNewest,
    DropOldest,
}

pub(super) struct Transcript<'c> {
    steps: Vec<Vec<Part<'c>>>,
    overflow: Overflow,
}

struct Part<'c> {
    tag: &'static str,
    /// The tool, on a line before a call's arguments.
    heading: String,
    text: Cow<'c, str>,
    chars: usize,
}

struct Layout {
    text: String,
    steps: Range<usize>,
}

impl AsRef<str> for Layout {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl<'c> Transcript<'c> {
    pub(super) fn new(
        session: &'c Session,
        selection: &Selection<'c>,
        steps: impl Iterator<Item = Step<'c>>,
        overflow: Overflow,
    ) -> Self {
        let mut seen = BTreeSet::new();
        let parts = |step: Step<'c>| {
            let mut parts = Vec::new();
            // Not as the context shows them: masked parts matter too, and a late result is no user's.
            for entry in
                step.iter().filter_map(|item| session.get(item.0?)).filter(|it| seen.insert(it.id))
            {
                let message =
                    selection.rewritten(entry.id).map_or(entry.message(), |it| it.message);
                match entry.kind() {
                    Kind::Compaction(it) => {
                        parts.push(Part::new("earlier_summary", it.text.as_str()))
                    }
                    _ => parts.extend(message.into_iter().flat_map(parts_of)),
                }
            }
            parts
        };
        Self { steps: steps.map(parts).collect(), overflow }
    }

    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    /// The prompt, and which steps are in it.
    pub(super) fn fit(
        &self,
        budget: &Budget,
        instructions: &str,
    ) -> Result<(String, Range<usize>), Error> {
        if self.steps.is_empty() {
            return Err(Cause::NothingToSummarise.into());
        }
        let Layout { text, steps } = budget.fill(|room| self.lay_out(room, instructions));
        if steps.is_empty() { Err(Cause::NoRoom(budget.limit()).into()) } else { Ok((text, steps)) }
    }

    fn lay_out(&self, room: Room, instructions: &str) -> Layout {
        let frame = OPENING.len() + OMISSION + CLOSING.len() + room.unit.len(instructions);
        let room = Room { size: room.size.saturating_sub(frame), ..room };
        let steps = self.steps_within(room);
        let parts = || self.steps[steps.clone()].iter().flatten();
        let fits = |level| parts().map(|part| part.size(level, room)).sum::<usize>() <= room.size;
        if room.size == 0 || !fits(0) {
            return Layout { text: String::new(), steps: 0..0 };
        }
        let (mut level, mut too_high) = (0, room.size.saturating_add(1));
        while too_high - level > 1 {
            let middle = level.midpoint(too_high);
            *(if fits(middle) { &mut level } else { &mut too_high }) = middle;
        }
        let mut text = String::from(OPENING);
        if steps.start > 0 {
            text += &format!("[… {} earlier steps omitted]\n", steps.start);
        }
        parts().for_each(|part| part.write(level, room, &mut text));
        Layout { text: text + CLOSING + instructions, steps }
    }

    /// As many as fit at the lowest level. If those are next to nothing, a summary of them would
    /// free nothing, so the large step that follows is squeezed in.
    fn steps_within(&self, room: Room) -> Range<usize> {
        let (mut count, mut used, is_backwards) = (0, 0, self.overflow == Overflow::DropOldest);
        while count < self.len() {
            let step = &self.steps[if is_backwards { self.len() - 1 - count } else { count }];
            let size: usize = step.iter().map(|part| part.size(LOWEST_LEVEL, room)).sum();
            if used + size > room.size && used > room.size / 4 {
                break;
            }
            (count, used) = (count + 1, used + size);
        }
        if is_backwards { self.len() - count..self.len() } else { 0..count }
    }
}

impl<'c> Part<'c> {
    fn new(tag: &'static str, text: impl Into<Cow<'c, str>>) -> Self {
        let text = match text.into() {
            Cow::Borrowed(text) => defuse(text, &TAGS),
            Cow::Owned(text) => defuse(&text, &TAGS).into_owned().into(),
        };
        Self { tag, heading: String::new(), chars: bytecount::num_chars(text.as_bytes()), text }
    }

    fn limit(&self, level: usize, room: Room) -> usize {
        match self.tag {
            "earlier_summary" => level.saturating_mul(8).max(room.size / 2),
            "call" | "result" | "error" => level.min(TOOL_ROOM),
            "assistant" => level.saturating_mul(2),
            _ => level.saturating_mul(8),
        }
    }

    fn len(&self, unit: Unit) -> usize {
        if unit == Unit::Chars { self.chars } else { self.text.len() }
    }

    fn size(&self, level: usize, room: Room) -> usize {
        let tags = 2 * self.tag.len() + "<></>\n".len() + self.heading.len();
        tags + self.len(room.unit).min(self.limit(level, room))
    }

    fn write(&self, level: usize, room: Room, out: &mut String) {
        let (Self { tag, heading, .. }, limit) = (self, self.limit(level, room));
        let budget =
            if room.unit == Unit::Chars { Budget::chars(limit) } else { Budget::bytes(limit) };
        let keep =
            if matches!(*tag, "result" | "error") { Keep::Failures } else { Keep::HeadAndTail };
        // Taking out an escape could join the halves of a tag.
        let capped = (self.len(room.unit) > limit)
            .then(|| Cap::new(budget).keep(keep).verbatim().apply(&*self.text));
        let text = capped.as_ref().map_or(&*self.text, |capped| &capped.text);
        out.extend(["<", tag, ">", heading, text, "</", tag, ">\n"]);
    }
}

/// Reasoning is left out: it is long, and its conclusions are in what followed.
fn parts_of(message: &Message) -> impl Iterator<Item = Part<'_>> {
    let speaker = if message.role == Role::Tool { "result" } else { message.role.name() };
    message.blocks.iter().filter_map(move |block| match &block.content {
        Content::Call(call) => {
            let name = one_line(Unit::Chars.prefix(&call.name, 128));
            let heading = format!("{} ", defuse(&name, &TAGS));
            Some(Part { heading, ..Part::new("call", call.arguments.as_str()) })
        }
        Content::Result(result) => {
            let tag = if result.is_error { "error" } else { "result" };
            Some(match result.blocks() {
                [only] => Part::new(tag, readable(only)),
                blocks => {
                    Part::new(tag, blocks.iter().map(readable).collect::<Vec<_>>().join("\n"))
                }
            })
        }
        Content::Reasoning(_) => None,
        Content::Unknown(_) => Some(Part::new("result", readable(block))),
        _ => Some(Part::new(speaker, readable(block))).filter(|part| !part.text.is_empty()),
    })
}

fn readable(block: &Block) -> Cow<'_, str> {
    match &block.content {
        Content::Text(text) => text.as_str().into(),
        Content::Image(media) | Content::Document(media) => {
            let name = media.name.as_ref().unwrap_or(&media.media_type);
            let text = media.text().filter(|_| matches!(block.content, Content::Document(_)));
            let text = text.unwrap_or_default();
            format!("[attached: {}]\n{text}", one_line(name)).trim_end().to_owned().into()
        }
        Content::Unknown(json) => without_payloads(json).into(),
        _ => "".into(),
    }
}
