//! Turns the pieces of a value into a shape: a schema of all of it, and recordings of a few items.
//!
//! The first container at each place collects samples. While it is open, each of its items is
//! recorded on a tape of its own, and the tape of the item around it waits.

mod bypass;
mod collect;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::alarm::{Role, Severity};
use super::event::{Clip, Kind, Opening, Scalar, Sink, Text};

use super::limits::{KEY_BYTES, Limits, MAX_DEPTH};
use super::node::Id;
use super::samples::Collector;
use super::schema::{Cursor, Schema};
use super::shape::{Cause, Shape, Stop};
use super::spell;
use super::tape::{Tape, Token};
use super::whole::Whole;

#[derive(Clone, Debug)]
pub(super) struct Builder {
    pub(super) schema: Schema,
    limits: Limits,
    whole: Option<Box<Whole>>,
    /// The place of the next value.
    at: Id,
    /// The innermost open container, and those around it.
    top: Frame,
    outer: Vec<Frame>,
    /// The open containers that lie too deep to have a frame.
    excess: usize,
    /// The recording of the current item, and whether the next value belongs in it.
    tape: Tape,
    taping: bool,
    /// Each collector, with the tape that waits for it to finish.
    collectors: Vec<(Collector, Tape)>,
    /// Whether every item passes through here, so that failures and unusual ones can be kept.
    sees_all: bool,
}

#[derive(Clone, Copy, Debug)]
struct Frame {
    cursor: Cursor,
    /// How deep the container lies in the recorded item, from 1, or 0 if it is not recorded.
    taped_at: u8,
    collects: bool,
    /// Whether no other container has shared this one's place.
    single: bool,
    /// Whether items were passed over. A recording holds only those before the first gap.
    gapped: bool,
    /// How grave the current item is.
    severity: Severity,
}

impl Frame {
    #[inline(always)]
    fn new(cursor: Cursor, taped_at: u8, collects: bool, single: bool) -> Self {
        Self { cursor, taped_at, collects, single, gapped: false, severity: Severity::None }
    }
}

impl Builder {
    pub(super) fn new(limits: Limits, sees_all: bool) -> Self {
        let mut schema = Schema::new(&limits);
        let cursor = schema.open(Id::DOCUMENTS, Kind::List.into());
        Self {
            schema,
            limits,
            whole: Some(Box::new(Whole::new(limits.whole_bytes))),
            at: Id::VOID,
            top: Frame::new(cursor, 0, true, true),
            outer: Vec::new(),
            excess: 0,
            tape: Tape::default(),
            taping: false,
            collectors: [(Collector::new(Kind::List.into(), 0, &limits), Tape::default())].into(),
            sees_all,
        }
    }

    /// Counts a scalar that lies `depth` containers inside the current value.
    #[inline(always)]
    pub(super) fn tally(&mut self, id: Id, scalar: Scalar<Text<'_>>, depth: usize) {
        self.schema.add(id, scalar);
        self.watch(id, scalar, depth);
    }

    /// Names the type of the container that has just opened.
    pub(super) fn label(&mut self, label: Text<'_>) {
        let label = label.clip(KEY_BYTES);
        self.write_whole(|whole| whole.label(label));
        let container = self.schema.container(self.top.cursor.node, self.top.cursor.kind);
        if container.lengths.count == 1 {
            container.label = Some(Clip::new(label));
        }
        container.label.take_if(|known| !known.matches(label));
        if self.top.taped_at > 0 {
            let waiting = self.collectors.last_mut().filter(|_| self.top.collects);
            waiting.map_or(&mut self.tape, |(_, tape)| tape).push(Token::Label(label), KEY_BYTES);
        }
    }

    /// The pointer to the value that was read last. A key that has no field is `*`.
    fn pointer(&self, lines: bool) -> String {
        let cursors = self.outer.iter().chain([&self.top]).map(|frame| frame.cursor);
        let places = cursors.clone().skip(1).map(|cursor| cursor.node).chain([self.at]);
        let mut pointer = String::new();
        for (cursor, place) in
            cursors.zip(places).skip(usize::from(!lines)).filter(|(cursor, _)| cursor.len > 0)
        {
            let named = self.schema[cursor.node].object.iter().any(|object| object.rest != place);
            match cursor.kind {
                Kind::List => spell::put!(&mut pointer, "/{}", cursor.len - 1),
                Kind::Object if named && place != Id::VOID => {
                    spell::step(&mut pointer, self.schema[place].key.text())
                }
                Kind::Object => pointer.push_str("/*"),
            }
        }
        pointer
    }

    /// Closes whatever is still open. `cause` says why the source stopped early, if it did.
    pub(super) fn finish(mut self, cause: Option<Cause>) -> Shape {
        let lines = self.outer.first().unwrap_or(&self.top).cursor.len > 1;
        let stop = cause.map(|cause| Stop { cause, near: self.pointer(lines) });
        let whole = self.whole.take().filter(|_| stop.is_none()).map(|whole| whole.into_text());
        self.excess = 0;
        while !self.outer.is_empty() {
            self.schema.container(self.top.cursor.node, self.top.cursor.kind).unfinished = true;
            self.close();
        }
        self.close_top();
        self.schema.settle(Id::DOCUMENTS);
        self.schema.spread_disorder(Id::DOCUMENTS, false);
        Shape { schema: self.schema, whole, lines, pointer: String::new(), sampled: false, stop }
    }

    #[inline(always)]
    fn write_whole(&mut self, write: impl FnOnce(&mut Whole)) {
        #[cold]
        #[inline(never)]
        fn run(slot: &mut Option<Box<Whole>>, write: impl FnOnce(&mut Whole)) {
            slot.take_if(|whole| {
                write(whole);
                !whole.may_fit()
            });
        }
        if self.whole.is_some() {
            run(&mut self.whole, write);
        }
    }

    #[inline(always)]
    fn record(&mut self, token: Token<'_>) {
        self.tape.push(token, self.limits.record_text);
    }

    #[inline(always)]
    fn tapes_next(&self, kind: Kind) -> bool {
        self.top.taped_at > 0
            && !self.top.gapped
            && self.tape.has_room(kind, self.top.cursor.len, self.top.taped_at, &self.limits)
    }

    #[inline(always)]
    fn is_first_at_place(&self) -> bool {
        self.top.single && self.is_new_place()
    }

    fn is_new_place(&self) -> bool {
        let Cursor { node, kind, len, .. } = self.top.cursor;
        let shared = match kind {
            Kind::List => len > 1,
            Kind::Object => {
                self.schema[node].object.as_ref().is_some_and(|object| object.rest == self.at)
            }
        };
        !shared && self.at != Id::VOID && self.schema[self.at].count() == 0
    }

    /// Notes what a value says about the failure of the items that it lies in.
    #[inline(always)]
    fn watch(&mut self, id: Id, value: Scalar<Text<'_>>, depth: usize) {
        if depth <= 2
            && let severity = self.schema[id].role.judge(value)
            && severity > Severity::None
        {
            self.raise(severity, depth);
        }
    }

    #[cold]
    fn raise(&mut self, severity: Severity, depth: usize) {
        let by_depth = [severity, severity, severity.of_part()];
        let frames = [&mut self.top].into_iter().chain(self.outer.iter_mut().rev());
        for (frame, &severity) in frames.zip(&by_depth[depth..]) {
            frame.severity = frame.severity.max(severity);
        }
    }

    #[inline(always)]
    fn watch_container(&mut self, id: Id, len: u64, depth: usize) {
        if len > 0 && self.schema[id].role == Role::Error {
            self.watch(id, Scalar::Bool(true), depth);
        }
    }

    #[inline(always)]
    fn close_top(&mut self) {
        self.schema.close(&self.top.cursor);
        if self.top.collects {
            self.finish_collector();
        }
        if self.top.taped_at > 0 {
            self.record(Token::Close(self.top.cursor.len));
        }
    }
}

impl Sink for Builder {
    #[inline(always)]
    fn steady(&mut self) -> Option<&mut Builder> {
        // The head is played as soon as it is recorded, and the item before this one may still join it.
        let is_past_head = self.top.cursor.len > self.limits.end_items as u64;
        let is_steady = is_past_head && (self.top.collects || !self.tapes_next(Kind::List));
        (is_steady && self.whole.is_none()).then_some(self)
    }

    #[inline(always)]
    fn item(&mut self) {
        self.write_whole(Whole::item);
        if self.top.collects {
            self.begin_collected_item();
        } else {
            self.taping = self.tapes_next(Kind::List);
        }
        self.top.cursor.len += 1;
        self.at = self.top.cursor.next;
    }

    #[inline(always)]
    fn key(&mut self, key: Text<'_>) {
        self.write_whole(|whole| whole.key(key));
        if self.top.collects {
            self.end_item();
            self.schema.news.clear();
            self.taping =
                self.collectors.last().is_some_and(|(collector, _)| collector.wants_key(key));
        } else {
            let Frame { taped_at, gapped, .. } = self.top;
            self.taping = self.tapes_next(Kind::Object)
                || taped_at > 0 && !gapped && self.tape.makes_room(key, taped_at, &self.limits);
        }
        self.at = self.schema.member(&mut self.top.cursor, key);
        if self.taping {
            self.record(Token::Key(key));
        }
    }

    #[inline(always)]
    fn scalar(&mut self, scalar: Scalar<Text<'_>>) {
        self.write_whole(|whole| whole.scalar(scalar));
        self.tally(self.at, scalar, 0);
        if self.taping {
            self.record(Token::Scalar(scalar));
        }
    }

    #[inline(always)]
    fn open(&mut self, opening: Opening) {
        self.write_whole(|whole| whole.open(opening));
        if self.outer.len() > MAX_DEPTH + 1 {
            self.excess += 1;
            return;
        }
        let too_deep = self.outer.len() > MAX_DEPTH;
        if self.taping {
            self.record(if too_deep {
                Token::Scalar(Scalar::Unread)
            } else {
                Token::Open(opening.kind)
            });
        }
        let taped = self.taping && !too_deep;
        let taped_at = if !taped {
            0
        } else if self.top.collects {
            1
        } else {
            self.top.taped_at + 1
        };
        let single = !too_deep && self.is_first_at_place();
        let collects = single || taped && opening.unordered;
        let frame = Frame::new(self.schema.open(self.at, opening), taped_at, collects, single);
        self.outer.push(mem::replace(&mut self.top, frame));
        if collects {
            self.start_collector(opening);
        }
        self.taping = false;
    }

    #[inline(always)]
    fn close(&mut self) {
        self.write_whole(Whole::close);
        if self.excess > 0 {
            self.excess -= 1;
        } else if let Some(&parent) = self.outer.last() {
            self.close_top();
            let closed = mem::replace(&mut self.top, parent).cursor;
            self.outer.pop();
            self.at = closed.node;
            self.watch_container(closed.node, closed.len, 0);
        }
    }
}
