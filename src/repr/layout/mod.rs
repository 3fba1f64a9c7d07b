//! Spends a budget on a shape: keys first, then types and values, then samples.

mod canvas;

mod excerpt;
mod lists;
mod maps;
mod objects;
mod records;
mod scalars;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use self::canvas::Rank;
use self::excerpt::Zoom;
use self::records::Line;
use super::event::Kind;
use super::node::{Container, Id, Node};
use super::schema::Schema;
use super::shape::{Cause, Shape};
use super::spell::{self, put, written};
use crate::budget::Room;

type Draft = canvas::Draft<Step>;

/// When each detail of a value is shown, counted from when its key was.
mod after {
    use super::Rank;

    /// The values of the top-level keys of one object.
    pub(super) const TOP_VALUE: Rank = 1;
    /// The record of a log's gravest failure.
    pub(super) const FAILURE: Rank = 2;
    pub(super) const INNER_KEYS: Rank = 3;
    /// What the key of an error holds, and the count of one of few rare keys.
    pub(super) const RARE_KEY: Rank = 4;
    pub(super) const MAP_KEYS: Rank = 4;
    /// The record of a log's gravest failure, if no level says that it is one.
    pub(super) const LIKELY_FAILURE: Rank = 7;
    /// Some keys of an object, when not all fit.
    pub(super) const SOME_KEYS: Rank = 8;
    /// The values of a key such as `type` or `level`.
    pub(super) const KINDS: Rank = 16;
    pub(super) const ENDS: Rank = 18;
    pub(super) const ONLY_VALUE: Rank = 22;
    pub(super) const TYPES: Rank = 24;
    pub(super) const RANGES: Rank = 32;
    pub(super) const COUNTS: Rank = 38;
    pub(super) const RECORDS: Rank = 50;
    pub(super) const EXAMPLES: Rank = 56;
    /// From one zoom to the next.
    pub(super) const CLOSER: Rank = 14;
}

/// A place, and how it is reached.
#[derive(Clone, Copy, Debug)]
struct Place {
    id: Id,
    rank: Rank,
    /// Whether it stands for one value, which is then shown in place of a summary.
    single: bool,
    /// Whether its first string makes a good example.
    examples: bool,
    /// Whether the keys of its objects are written at once, and not left as a hole.
    eager: bool,
    /// How many keys lead to it.
    level: u8,
    indent: u8,
    /// The depth of the outermost list that it lies in, if that has several items.
    list_depth: Option<u8>,
}

/// What may replace the brief text in a hole.
#[derive(Clone, Copy, Debug)]
enum Step {
    Note,
    Hint,
    /// What follows a key.
    Value(Place),
    ValueWithKeys(Place),
    Presence(Place),
    Origin(Place),
    Keys(Place),
    /// The keys from an index on, of an object whose keys did not all fit.
    SomeKeys(Place, usize),
    /// A key of a map, and when it was due.
    Name(Place, usize, Rank),
    Items(Place),
    Lengths(Place),
    Ends(Place, Kind, Zoom),
    ShortList(Place, Zoom),
    Scalars(Place, scalars::Type, Option<u64>),
    CountedChoices(Place, scalars::Type),
    Example(Place, scalars::Type),
    Only(Place, scalars::Type, Zoom),
    Count(u64),
    Line(usize, Zoom),
}

struct Layout<'a> {
    shape: &'a Shape,
    schema: &'a Schema,
    hint: Option<&'a str>,
    room: Room,
    lines: Vec<Line<'a>>,
}

pub(super) fn lay_out(shape: &Shape, hint: Option<&str>, room: Room) -> String {
    let hint = hint.filter(|hint| room.unit.len(hint) <= room.size / 2);
    let layout = Layout { shape, schema: &shape.schema, hint, room, lines: records::lines(shape) };
    let root = Place {
        id: shape.root(),
        rank: 0,
        single: true,
        examples: true,
        eager: false,
        level: 0,
        indent: 0,
        list_depth: None,
    };
    // With no room for the heading, an ellipsis is what says that this is not the value.
    let (mut full, mut bare, mut least) = (Draft::new(), Draft::new(), Draft::new());
    layout.heading(&mut full);
    layout.value(&mut full, root);
    layout.line_holes(&mut full);
    bare.push("… ");
    layout.value(&mut bare, root);
    least.push("…");
    let fill =
        |draft: Draft| draft.fill(room, |draft, step, space| layout.expand(draft, step, space));
    [full, bare, least].into_iter().find_map(fill).unwrap_or_default()
}

impl<'a> Layout<'a> {
    fn expand(&self, draft: &mut Draft, step: Step, space: usize) {
        match step {
            Step::Note => self.note(draft),
            Step::Hint => put!(&mut draft.text, "; {}", self.hint.unwrap_or_default()),
            Step::Value(place) => self.after_key(draft, place),
            Step::ValueWithKeys(place) => self.value_with_keys(draft, place, space),
            Step::Presence(place) => self.presence(draft, place),
            Step::Origin(place) => self.origin(draft, place),
            Step::Keys(place) => self.keys(draft, place, space),
            Step::SomeKeys(place, from) => self.some_keys(draft, place, from, space),
            Step::Name(place, index, rank) => self.name(draft, place, index, rank),
            Step::Items(place) => self.items(draft, place),
            Step::Lengths(place) => self.lengths(&mut draft.text, place),
            Step::Ends(place, kind, zoom) => self.ends(draft, place, kind, zoom),
            Step::ShortList(place, zoom) => self.short_list(draft, place, zoom),
            Step::Scalars(place, of, count) => self.scalars(draft, place, of, count),
            Step::CountedChoices(place, of) => self.counted_choices(draft, place, of),
            Step::Example(place, of) => self.example(draft, place, of),
            Step::Only(place, of, zoom) => self.only(draft, place, of, zoom),
            Step::Count(count) => put!(&mut draft.text, " ×{}", spell::Count(count)),
            Step::Line(index, zoom) => self.line(draft, index, zoom, space),
        }
    }

    fn heading(&self, draft: &mut Draft) {
        draft.push("[shape only");
        if !self.shape.pointer.is_empty() {
            draft.push(" of ");
            spell::pointer(&mut draft.text, &self.shape.pointer);
        }
        draft.push(if self.shape.sampled { "; sampled" } else { "" });
        if let Some(stop) = &self.shape.stop {
            let brief =
                if matches!(stop.cause, Cause::CutOff(_)) { "; cut off" } else { "; stopped" };
            draft.hole(brief, 0, Step::Note);
        }
        if self.hint.is_some() {
            draft.hole("", after::TOP_VALUE, Step::Hint);
        }
        draft.push("]\n");
    }

    fn note(&self, draft: &mut Draft) {
        let Some(stop) = &self.shape.stop else { return };
        put!(&mut draft.text, "; {}", stop.cause);
        if !stop.near.is_empty() {
            draft.push(", near ");
            spell::pointer(&mut draft.text, &format!("{}{}", self.shape.pointer, stop.near));
        }
    }

    fn after_key(&self, draft: &mut Draft, place: Place) {
        draft.push(": ");
        self.value(draft, place);
    }

    /// Brackets with nothing in them say little, so they wait if the keys inside do not fit.
    fn value_with_keys(&self, draft: &mut Draft, place: Place, space: usize) {
        self.after_key(draft, Place { eager: true, ..place });
        if self.room.unit.len(&draft.text) > space {
            *draft = Draft::new();
            draft.hole("", place.rank + after::SOME_KEYS, Step::Value(place));
        }
    }

    /// Writes each type that was seen at a place, with `|` between them.
    fn value(&self, draft: &mut Draft, place: Place) {
        let node = self.node(place);
        let counts = node.counts();
        if place.id == Id::VOID || counts == [0; 7] {
            return draft.push("…");
        }
        let place = Place { single: place.single && node.count() == 1, ..place };

        let mut written = 0;
        // A list comes last, since `of` takes all that follows it.
        for (index, count) in [3, 4, 2, 1, 6, 0, 5].map(|index| (index, counts[index])) {
            if count == 0 {
                continue;
            }
            draft.push(if written > 0 { " | " } else { "" });
            written += 1;
            // A type that most values have is all the rest.
            let count = Some(count).filter(|&count| count <= node.count() / 2);
            match index {
                5 => self.list(draft, place, count),
                6 => self.object(draft, place, count),
                _ => self.scalar_type(draft, place, scalars::Type::ALL[index], count),
            }
        }
    }

    fn node(&self, place: Place) -> &'a Node {
        &self.schema[place.id]
    }

    fn container(&self, place: Place, kind: Kind) -> Option<&'a Container> {
        self.node(place).container(kind)
    }
}

fn label(container: &Container) -> String {
    written(|out| container.label.iter().for_each(|label| spell::label(out, label.text())))
}

fn is_container(node: &Node) -> bool {
    node.list.is_some() || node.object.is_some()
}

/// Leaves a hole for how many values have the type that was just written, if that is worth saying.
fn count_hole(draft: &mut Draft, place: Place, count: Option<u64>) {
    if let Some(count) = count {
        draft.hole("", place.rank + after::COUNTS, Step::Count(count));
    }
}

/// Adds `text`, which a closer zoom may replace if something was left out of it.
fn zoomable(
    draft: &mut Draft,
    text: &str,
    rank: Rank,
    zoom: Zoom,
    step: impl FnOnce(Zoom) -> Step,
) {
    match zoom.closer().filter(|_| text.contains('…')) {
        Some(closer) => draft.hole(text, rank + after::CLOSER * Rank::from(closer.0), step(closer)),
        None => draft.push(text),
    }
}
