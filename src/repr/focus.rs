//! Passes on only the part of a value that a JSON Pointer names.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::builder::Builder;
use super::error::{Error, Fault};
use super::event::{Clip, Kind, Opening, Scalar, Sink, Text};
use super::limits::KEY_BYTES;
use super::shape::{Cause, Shape};
use super::spell::{self, Plural, written};

/// How many of an object's keys an error lists.
const KEYS_LISTED: usize = 20;

/// A JSON Pointer, as in RFC 6901.
#[derive(Clone, Debug, Default)]
pub(super) struct Pointer {
    text: String,
    steps: Vec<Step>,
}

#[derive(Clone, Debug)]
struct Step {
    key: String,
    index: Option<u64>,
}

impl Pointer {
    pub(super) fn parse(text: &str) -> Result<Self, Error> {
        let escapes_are_valid = text.split('~').skip(1).all(|rest| rest.starts_with(['0', '1']));
        if !escapes_are_valid || !(text.is_empty() || text.starts_with('/')) {
            return Err(
                Fault::BadPointer(written(|out| spell::text(out, Text::new(text), 200))).into()
            );
        }
        let steps = text
            .split('/')
            .skip(1)
            .map(|step| Step::new(step.replace("~1", "/").replace("~0", "~")));
        Ok(Self { text: text.into(), steps: steps.collect() })
    }

    pub(super) fn is_root(&self) -> bool {
        self.steps.is_empty()
    }

    /// The longest key in bytes.
    pub(super) fn longest_key(&self) -> usize {
        self.steps.iter().map(|step| step.key.len()).max().unwrap_or(0)
    }
}

impl Step {
    fn new(key: String) -> Self {
        let is_canonical = key == "0" || key.starts_with(|first| matches!(first, '1'..='9'));
        Self { index: key.parse().ok().filter(|_| is_canonical), key }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Focus {
    pub(super) builder: Builder,
    pointer: Pointer,
    /// The steps before the pointer's own: one to enter the first document, or none in JSON Lines.
    lead: usize,
    state: State,
    /// The containers that are open, and how many of those lie on the way to the part.
    depth: usize,
    entered: usize,
    /// What the innermost container on the way has held so far.
    kind: Kind,
    len: u64,
    keys: Vec<Clip>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Seeking,
    /// The next value lies on the way to the part.
    Entering,
    Inside,
    Found,
    /// The way ends in a container that lacks the next step.
    Missing,
    /// The way ends in a scalar.
    Blocked,
}

impl Focus {
    /// Looks in the first document.
    pub(super) fn new(builder: Builder, mut pointer: Pointer) -> Self {
        pointer.steps.insert(0, Step::new("0".into()));
        Self { lead: 1, ..Self::in_lines(builder, pointer) }
    }

    /// Looks in the list of all documents. The pointer must not be the root.
    pub(super) fn in_lines(builder: Builder, pointer: Pointer) -> Self {
        Self {
            builder,
            pointer,
            lead: 0,
            state: State::Seeking,
            depth: 0,
            entered: 0,
            kind: Kind::List,
            len: 0,
            keys: Vec::new(),
        }
    }

    /// Whether the next value belongs to the part.
    pub(super) fn is_inside(&self) -> bool {
        self.state == State::Inside
    }

    /// Whether the part has come to its end, so that a fault in what follows does not touch it.
    pub(super) fn is_found(&self) -> bool {
        self.state == State::Found
    }

    /// Whether the next item has nothing to do with the part.
    pub(super) fn ignores_item(&self) -> bool {
        !self.wants_value() && !self.is_on_the_way()
    }

    /// Whether the next value belongs to the part or holds it.
    pub(super) fn wants_value(&self) -> bool {
        matches!(self.state, State::Inside | State::Entering)
    }

    /// The shape of the part. `cause` says why the source stopped before the part's end, if it did.
    pub(super) fn finish(self, cause: Option<Cause>) -> Result<Shape, Error> {
        if !matches!(self.state, State::Inside | State::Found) {
            let pointer = written(|out| spell::pointer(out, &self.pointer.text));
            return Err(Fault::NothingAt { pointer, reason: self.reason(cause) }.into());
        }
        Ok(self.into_shape(cause))
    }

    /// The shape of whatever was seen of the part.
    pub(super) fn into_shape(self, cause: Option<Cause>) -> Shape {
        Shape { pointer: self.pointer.text, ..self.builder.finish(cause) }
    }

    fn reason(&self, cause: Option<Cause>) -> String {
        let steps =
            (self.entered + usize::from(self.state == State::Blocked)).saturating_sub(self.lead);
        let parent = self.pointer.text.split('/').take(steps + 1).collect::<Vec<_>>().join("/");
        let parent = if steps == 0 {
            "the value".into()
        } else {
            written(|out| spell::pointer(out, &parent))
        };
        match (self.state, cause, self.kind) {
            (State::Blocked, ..) => format!("{parent} is neither a list nor an object"),
            (State::Seeking | State::Entering, Some(cause), _) => format!("{cause}"),
            (_, _, Kind::List) => {
                format!("{parent} is a list of {}, counted from 0", Plural(self.len, "item"))
            }
            (_, _, Kind::Object) if self.len == 0 => format!("{parent} is an empty object"),
            (_, _, Kind::Object) => {
                let more = if self.len > KEYS_LISTED as u64 { ", …" } else { "" };
                let keys: Vec<_> = self
                    .keys
                    .iter()
                    .map(|key| written(|out| spell::name(out, key.text())))
                    .collect();
                format!("{parent} has {}: {}{more}", Plural(self.len, "key"), keys.join(", "))
            }
        }
    }

    /// Takes the next step if the item or key that has just begun is the one.
    fn step(&mut self, is_it: impl FnOnce(&Step, u64) -> bool) {
        self.len += 1;
        if !is_it(&self.pointer.steps[self.entered], self.len - 1) {
            return;
        }
        self.state = State::Entering;
        if self.entered + 1 == self.pointer.steps.len() {
            self.state = State::Inside;
            self.builder.item();
        }
    }

    /// Keeps the least keys, which are the same in any order.
    fn remember(&mut self, key: Text<'_>) {
        let at = self.keys.partition_point(|known| known.text().order() < key.order());
        if at < KEYS_LISTED {
            self.keys.insert(at, Clip::new(key));
            self.keys.truncate(KEYS_LISTED);
        }
    }

    fn is_on_the_way(&self) -> bool {
        self.state == State::Seeking && self.depth == self.entered
    }

    fn end_value(&mut self) {
        if self.depth == self.entered {
            self.state = State::Found;
        }
    }
}

impl Sink for Focus {
    #[inline(always)]
    fn steady(&mut self) -> Option<&mut Builder> {
        self.is_inside().then(|| self.builder.steady())?
    }

    fn item(&mut self) {
        if self.is_inside() {
            self.builder.item();
        } else if self.is_on_the_way() {
            self.step(|step, index| step.index == Some(index));
        }
    }

    fn key(&mut self, key: Text<'_>) {
        if self.is_inside() {
            self.builder.key(key);
        } else if self.is_on_the_way() {
            self.remember(key.clip(KEY_BYTES));
            self.step(|step, _| !key.about.cut && key.head == step.key.as_bytes());
        }
    }

    fn scalar(&mut self, scalar: Scalar<Text<'_>>) {
        match (self.state, scalar) {
            (State::Inside, _) => self.builder.scalar(scalar),
            (State::Entering, Scalar::Unread) => return,
            (State::Entering, _) => return self.state = State::Blocked,
            _ => return,
        }
        self.end_value();
    }

    fn open(&mut self, opening: Opening) {
        self.depth += 1;
        if self.is_inside() {
            self.builder.open(opening);
        } else if self.state == State::Entering {
            (self.state, self.entered, self.kind, self.len) =
                (State::Seeking, self.depth, opening.kind, 0);
            self.keys.clear();
        }
    }

    fn close(&mut self) {
        if self.is_on_the_way() {
            self.state = State::Missing;
        }
        self.depth = self.depth.saturating_sub(1);
        if self.is_inside() {
            self.builder.close();
            self.end_value();
        }
    }
}
