//! The text that a call names, and which of it the call asks for.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use core::ops::Range;

use super::arguments::Arguments;
use super::frame::{counted, fitting, frame, fullest, quoted, too_small};
use super::{Refusal, matches, page};
use crate::repr::Shown;
use crate::stash::body::Body;
use crate::stash::{Item, Kind};
use crate::{Budget, Repr, jsonl};

pub(super) struct Source<'s> {
    /// Its handle.
    pub(super) name: String,
    pub(super) title: Cow<'s, str>,
    pub(super) body: Cow<'s, Body>,
    /// The cap showed it with no escapes, and so does recall.
    pub(super) is_output: bool,
    /// How many parts of a message it joins.
    pub(super) parts: usize,
}

impl<'s> Source<'s> {
    pub(super) fn of(item: &'s Item) -> Self {
        let (title, body) = (item.title().into(), Cow::Borrowed(&item.body));
        let is_output = item.kind() == Kind::Output;
        Self { name: item.handle.to_string(), title, body, is_output, parts: 1 }
    }

    pub(super) fn of_text(name: String, title: String, body: Body) -> Self {
        Self { name, title: title.into(), body: Cow::Owned(body), is_output: false, parts: 1 }
    }

    pub(super) fn label(&self) -> String {
        match &*self.title {
            "" => self.name.clone(),
            title => format!("{} {}", self.name, quoted(title)),
        }
    }

    /// The label for a header, with no title if that would take much of the budget.
    pub(super) fn label_in(&self, budget: &Budget) -> String {
        Some(self.label())
            .filter(|label| budget.measure(label) <= budget.limit() / 8)
            .unwrap_or_else(|| self.name.clone())
    }

    pub(super) fn size(&self) -> String {
        let lines = counted(self.body.lines(), "line", "lines");
        format!("{lines}, {}", counted(self.body.len(), "byte", "bytes"))
    }

    pub(super) fn answer(&self, arguments: &Arguments, budget: &Budget) -> Result<String, Refusal> {
        let Some(pointer) = &arguments.pointer else { return self.read(arguments, budget) };
        // Models write the root as `/`, and a pointer as the fragment of a URI.
        let pointer = Some(pointer.trim_start_matches('#')).filter(|&it| it != "/").unwrap_or("");
        if arguments.has_range() || arguments.find.is_some() {
            return self.value_at(pointer)?.read(arguments, budget);
        }
        self.shape_at(pointer, budget)
    }

    fn read(&self, arguments: &Arguments, budget: &Budget) -> Result<String, Refusal> {
        if self.body.len() == 0 {
            return fitting(budget, format!("[{}: empty]", self.label_in(budget)));
        }
        let range = self.range(arguments)?;
        match &arguments.find {
            Some(literal) => matches::answer(self, range, literal, arguments, budget),
            None => page::answer(self, range, arguments.raw, budget),
        }
    }

    /// The bytes that are within both the lines and the bytes that were asked for. So a call can
    /// go on from a byte and still have its `start_line`.
    fn range(&self, arguments: &Arguments) -> Result<Range<u64>, Refusal> {
        let (lines, len) = (self.body.lines(), self.body.len());
        let resolve = |position: i64, after_last: u64| {
            u64::try_from(position).unwrap_or(after_last.saturating_add_signed(position))
        };
        let end = |position, after_last| match position {
            0 => u64::MAX,
            _ => resolve(position, after_last),
        };
        let (first, last) =
            (resolve(arguments.start_line, lines + 1), end(arguments.end_line, lines + 1));
        let (from, to) = (resolve(arguments.start_byte, len), end(arguments.end_byte, len + 1));
        let range =
            from.max(self.body.start_of(first))..to.min(self.body.start_of(last.saturating_add(1)));
        if first > lines || from >= len {
            return Err(format!("that is past the end: {} has {}", self.name, self.size()));
        }
        match self.body.hole() {
            _ if first > last || from >= to => Err("the range ends before it starts".into()),
            Some(hole) if range.start >= hole.start && range.end <= hole.end => {
                Err(self.describe_hole())
            }
            _ if range.is_empty() => Err("no byte is in both ranges; give lines or bytes".into()),
            _ => Ok(range),
        }
    }

    fn describe_hole(&self) -> String {
        let (name, head, tail) = (&self.name, &self.body.head, self.body.last());
        let (line, byte) = (head.last_line(), head.end());
        format!(
            "{name} was too large to keep whole: it has up to line {line} (byte {byte}), and from \
             line {} (byte {}) on",
            tail.first_line, tail.start
        )
    }

    fn shape_at(&self, pointer: &str, budget: &Budget) -> Result<String, Refusal> {
        let mut header = format!("{} at {}", self.label_in(budget), quoted(or_root(pointer)));
        if let Some(hole) = self.body.hole() {
            // The start of JSON Lines looks like all of a shorter list.
            header += &format!(", in only the first {} of {} bytes", hole.start, self.body.len());
        }
        let answer = |limit| -> Result<String, Refusal> {
            let repr = Repr::new(budget.with_limit(limit));
            let shown = self.through(&repr.hint("go deeper, or add start_line=1"), pointer)?;
            Ok(frame(&header, &shown.text, None))
        };
        let room = budget.limit().saturating_sub(budget.measure(&frame(&header, "", None)));
        // Each try reads all of the JSON, so the likely ones come before the search.
        for limit in [room, room - room / 16].into_iter().filter(|&limit| limit > 0) {
            if let Ok(text) = fitting(budget, answer(limit)?) {
                return Ok(text);
            }
        }
        fullest(budget, room, |limit| answer(limit).ok().filter(|_| limit > 0))
            .ok_or_else(too_small)
    }

    /// A string as its own text, and any other value as compact JSON.
    fn value_at(&self, pointer: &str) -> Result<Self, Refusal> {
        /// No byte takes more to write than `\u007f` does.
        const MAX_GROWTH: usize = 6;
        let room = Budget::bytes(self.body.held().saturating_add(1).saturating_mul(MAX_GROWTH));
        let shown = self.through(&Repr::new(room), pointer)?;
        if !shown.is_complete() || (pointer.is_empty() && self.body.tail.is_some()) {
            return Err("that value cannot be read whole; leave out `pointer`".into());
        }
        let string = shown.text.starts_with('"').then(|| {
            jsonl::parse(&shown.text, |value| value.str().map(String::from)).unwrap_or_default()
        });
        let body = Body::whole(string.flatten().unwrap_or(shown.text).into());
        Ok(Self::of_text(self.name.clone(), format!("the value at {}", or_root(pointer)), body))
    }

    fn through(&self, repr: &Repr, pointer: &str) -> Result<Shown, Refusal> {
        if self.parts > 1 {
            let (name, parts) = (&self.name, self.parts);
            return Err(format!(
                "`pointer` needs one part as `handle`: {name}.1 to {name}.{parts}"
            ));
        }
        repr.json_at(&self.body.head.bytes, pointer).map_err(|error| match error.position() {
            Some(_) => format!("{error}; leave out `pointer` to read it as text"),
            None if self.body.tail.is_some() => format!("{error}; {}", self.describe_hole()),
            None => error.to_string(),
        })
    }
}

fn or_root(pointer: &str) -> &str {
    if pointer.is_empty() { "/" } else { pointer }
}
