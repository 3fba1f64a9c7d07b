//! What the readers of the three foreign formats have in common.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bytes::Bytes;

use super::{Format, Imported, claude_code, codex, pi};
use crate::jsonl::{Flaw, Lines, Record, Sink, Value};
use crate::message::Text;
use crate::{Damage, Session, Time};

/// Gathers the records of one format, and builds the session once it has them all.
pub(super) trait Reader: Send + Sync {
    /// Whether `value` is surely a record of this format, and no piece of one.
    fn recognises(&self, value: Value<'_>) -> bool;

    fn record(&mut self, record: Record<'_>, out: &mut Imported);

    fn finish(self: Box<Self>, out: &mut Imported);
}

/// A foreign file that is being read.
pub(super) struct Foreign {
    lines: Lines,
    feed: Feed,
}

struct Feed {
    reader: Box<dyn Reader>,
    out: Imported,
}

impl Foreign {
    /// Nothing for our own log.
    pub(super) fn new(format: Format) -> Option<Self> {
        let (source, reader): (_, Box<dyn Reader>) = match format {
            Format::Hayloft => return None,
            Format::Pi => (pi::SOURCE, Box::<pi::Pi>::default()),
            Format::ClaudeCode => (claude_code::SOURCE, Box::<claude_code::ClaudeCode>::default()),
            Format::Codex => (codex::SOURCE, Box::<codex::Codex>::default()),
        };
        let mut out = Imported { session: Session::new(), format, damage: Vec::new() };
        out.session.set_info("source", source);
        Some(Self { lines: Lines::default(), feed: Feed { reader, out } })
    }

    pub(super) fn push(&mut self, chunk: &[u8]) {
        self.lines.push(chunk, &mut self.feed);
    }

    pub(super) fn push_shared(&mut self, chunk: &Bytes) {
        self.lines.push_shared(chunk, &mut self.feed);
    }

    pub(super) fn finish(mut self) -> Imported {
        self.lines.finish(&mut self.feed);
        let Feed { reader, mut out } = self.feed;
        reader.finish(&mut out);
        out.damage.sort_by_key(Damage::line);
        out
    }
}

impl Sink for Feed {
    fn record(&mut self, record: Record<'_>) {
        if !record.is_salvaged || self.reader.recognises(record.value) {
            self.reader.record(record, &mut self.out);
        }
    }

    fn flaw(&mut self, line: u64, flaw: Flaw, bytes: &[u8]) {
        self.out.damage.push(flaw.at(line, bytes));
    }
}

impl Imported {
    pub(super) fn report(&mut self, line: u64, what: impl Into<Cow<'static, str>>) {
        self.damage.push(Damage::new(line, what));
    }

    /// Reports a record that is left out.
    pub(super) fn reject(&mut self, record: Record<'_>, why: &str) {
        let damage = Damage::new(record.line, format!("{why}; left out"));
        self.damage.push(damage.holding(record.value.raw().as_bytes()));
    }

    /// Reports a record that is kept as a custom entry for want of `member`.
    pub(super) fn unreadable(&mut self, line: u64, member: &str) {
        self.report(line, format!("its {member:?} cannot be read; kept, out of the context"));
    }

    /// The record's `timestamp`, in Unix milliseconds.
    pub(super) fn time(&mut self, record: Record<'_>) -> Option<i64> {
        let stamp = record.value.get("timestamp")?;
        let time: Option<Time> = match stamp.str() {
            Some(text) => text.parse().ok(),
            None => stamp.number().map(Time::from_unix_millis),
        };
        if time.is_none() {
            self.report(record.line, "its \"timestamp\" cannot be read; kept, with no time");
        }
        time.map(Time::unix_millis)
    }

    /// Sets each fact to the string member that is named beside it, if `object` has that.
    pub(super) fn take_info(&mut self, object: Value<'_>, names: &[(&str, &str)]) {
        for (fact, member) in names {
            if let Some(text) = object.text_of(member) {
                self.session.set_info(*fact, text);
            }
        }
    }
}

/// Finds a record that is written twice in a row, where records have no ids.
#[derive(Default)]
pub(super) struct Repeats {
    last: String,
}

impl Repeats {
    /// Reports it too. With no time on it, it may have been said twice.
    pub(super) fn is_repeat(&mut self, record: Record<'_>, out: &mut Imported) -> bool {
        let is_repeat = self.last == record.value.raw() && record.value.has("timestamp");
        if is_repeat {
            out.report(record.line, "it repeats the record before it; read once");
        }
        self.last.clear();
        self.last.push_str(record.value.raw());
        is_repeat
    }
}

/// Names the API that made a reply, and who served it.
pub(super) fn issuer(api: &str, provider: &str) -> Text {
    format!("{api}/{provider}").into()
}
