//! Writes the lists and the objects at a place.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::canvas::Rank;
use super::excerpt::{self, Zoom};
use super::scalars::span;
use super::{Draft, Layout, Place, Step, after, count_hole, is_container, zoomable};
use crate::repr::alarm::Role;
use crate::repr::event::Kind;
use crate::repr::fold::looks_like_data;
use crate::repr::node::{Container, Id, Node};
use crate::repr::spell::{self, Count, Plural, put, written};

/// A list of no more scalars than this is shown by its items, with no summary.
const SHORT_LIST: u64 = 8;

/// Room to keep for the end of an object whose keys do not all fit.
const CLOSING: usize = 24;

impl Layout<'_> {
    pub(super) fn list(&self, draft: &mut Draft, place: Place, count: Option<u64>) {
        let Some(list) = self.container(place, Kind::List) else { return };
        if list.lengths.max == 0 && list.lengths.min == 0 && !list.unfinished {
            draft.push(&(label(list) + "[]"));
            return count_hole(draft, place, count);
        }
        let mut head = if place.id == Id::DOCUMENTS { "lines".into() } else { label(list) };
        head.push_str(if head.is_empty() { "list" } else { "" });
        if place.single {
            self.lengths(&mut head, place);
            let is_short =
                list.lengths.max <= SHORT_LIST && self.shows_ends(place, list) && !list.unfinished;
            if is_short
                && place.id != Id::DOCUMENTS
                && self.schema[list.rest].count() == list.others
            {
                return draft.hole(
                    &head,
                    place.rank + after::ONLY_VALUE + 2,
                    Step::ShortList(place, Zoom(0)),
                );
            }
        }
        draft.push(&head);
        if !place.single {
            draft.hole("", place.rank + after::RANGES, Step::Lengths(place));
        }
        count_hole(draft, place, count);
        match (place.level, self.has_keys(list.rest)) {
            (_, true) if place.eager => self.items(draft, place),
            (0, _) => draft.hole("", 0, Step::Items(place)),
            (_, true) => draft.hole("", place.rank + after::INNER_KEYS, Step::Items(place)),
            (_, false) => draft.hole("", place.rank + after::TYPES, Step::Items(place)),
        }
        if self.shows_ends(place, list) {
            draft.hole("", place.rank + after::ENDS, Step::Ends(place, Kind::List, Zoom(0)));
        }
    }

    pub(super) fn lengths(&self, out: &mut String, place: Place) {
        if let Some(list) =
            self.container(place, Kind::List).filter(|list| list.lengths.min <= list.lengths.max)
        {
            put!(
                out,
                "({}{}{})",
                span(list.lengths),
                if list.unfinished && place.single { "+" } else { "" },
                self.read(list)
            );
        }
    }

    pub(super) fn items(&self, draft: &mut Draft, place: Place) {
        let Some(list) = self.container(place, Kind::List) else { return };
        let several = place.single && list.lengths.max > 1;
        let items = Place {
            id: list.rest,
            single: place.single && !several,
            examples: place.examples && !self.shows_ends(place, list),
            list_depth: if several { Some(self.node(place).depth) } else { place.list_depth },
            ..place
        };
        let types = self.schema[list.rest].counts().iter().filter(|&&count| count > 0).count();
        // Among other types, a list is written last, so only its own alternatives can follow.
        let (open, close) = if types > 1 && !place.single { (" of (", ")") } else { (" of ", "") };
        draft.push(open);
        self.value(draft, items);
        draft.push(close);
    }

    /// Whether the first and last values of a container are written after its summary.
    fn shows_ends(&self, place: Place, container: &Container) -> bool {
        place.single
            && container.samples.is_some()
            && container.rest != Id::VOID
            && !is_container(&self.schema[container.rest])
    }

    pub(super) fn ends(&self, draft: &mut Draft, place: Place, kind: Kind, zoom: Zoom) {
        let text = format!(" = {}", self.ends_text(place, kind, zoom.items(), zoom.max(Zoom(1))));
        zoomable(draft, &text, place.rank + after::ENDS, zoom, |closer| {
            Step::Ends(place, kind, closer)
        });
    }

    pub(super) fn short_list(&self, draft: &mut Draft, place: Place, zoom: Zoom) {
        let label = self.container(place, Kind::List).map(label).unwrap_or_default();
        let text = label + &self.ends_text(place, Kind::List, SHORT_LIST as usize, zoom);
        zoomable(draft, &text, place.rank + after::ONLY_VALUE, zoom, |closer| {
            Step::ShortList(place, closer)
        });
    }

    fn ends_text(&self, place: Place, kind: Kind, items: usize, zoom: Zoom) -> String {
        written(|out| {
            if let Some(Container { samples: Some(samples), lengths, .. }) =
                self.container(place, kind)
            {
                excerpt::ends(out, kind, samples, lengths.max, items, zoom);
            }
        })
    }

    pub(super) fn object(&self, draft: &mut Draft, place: Place, count: Option<u64>) {
        let Some(object) = self.container(place, Kind::Object) else { return };
        draft.push(&label(object));
        let rank = if place.level == 0 { 0 } else { place.rank + after::INNER_KEYS };
        let inner = Place { rank, eager: false, ..place };
        if object.fields.is_empty() && object.others == 0 {
            draft.push(if object.unfinished { "{…}" } else { "{}" });
        } else if place.eager {
            self.all_keys(draft, inner, object);
        } else {
            draft.hole(&closed(place, object), rank, Step::Keys(inner));
        }
        count_hole(draft, place, count);
        if self.shows_ends(place, object) {
            draft.hole("", rank + after::ENDS, Step::Ends(inner, Kind::Object, Zoom(0)));
        }
    }

    /// Whether a place holds objects with keys, directly or in lists.
    fn has_keys(&self, id: Id) -> bool {
        let mut objects =
            self.schema.through_lists(id).filter_map(|id| self.schema[id].object.as_ref());
        id != Id::VOID && objects.any(|object| object.lengths.max > 0)
    }

    /// Writes all keys of an object. If they do not fit, others get their turn before some do.
    pub(super) fn keys(&self, draft: &mut Draft, place: Place, space: usize) {
        let Some(object) = self.container(place, Kind::Object) else { return };
        self.all_keys(draft, place, object);
        if self.room.unit.len(&draft.text) > space && object.fields.len() > 1 {
            *draft = Draft::new();
            let rank = if place.level == 0 { 0 } else { place.rank + after::SOME_KEYS };
            draft.hole(&closed(place, object), rank, Step::SomeKeys(place, 0));
        }
    }

    fn all_keys(&self, draft: &mut Draft, place: Place, object: &Container) {
        let (open, comma, close) = self.punctuation(place, object);
        let few_are_rare =
            object.field_ids().filter(|&id| is_rare(&self.schema[id], object)).count() <= 3;
        draft.push(&open);
        for (index, field) in self.schema.fields(object).into_iter().enumerate() {
            draft.push(if index > 0 { &comma } else { "" });
            self.key(draft, place, object, field, few_are_rare);
        }
        if object.others > 0 {
            draft.push(if object.fields.is_empty() { "" } else { &comma });
            self.other_keys(draft, place, object);
        }
        draft.push(&close);
    }

    /// Writes as many keys from `from` on as fit, the most telling first, and counts the others.
    pub(super) fn some_keys(&self, draft: &mut Draft, place: Place, from: usize, space: usize) {
        let Some(object) = self.container(place, Kind::Object) else { return };
        let mut fields: Vec<Id> = self.schema.fields(object);
        fields.sort_by_cached_key(|&id| {
            let node = &self.schema[id];
            (
                node.role != Role::Error,
                Reverse(node.count().checked_ilog(8)),
                if place.single { 0 } else { node.key.weight() },
            )
        });
        let mut left =
            space.saturating_sub(CLOSING) / if place.level == 0 || from > 0 { 1 } else { 2 };
        let fitting = fields[from..].iter().take_while(|&&id| {
            let cost =
                self.room.unit.len(&written(|out| spell::name(out, self.schema[id].key.text())))
                    + 3;
            left.checked_sub(cost).inspect(|&rest| left = rest).is_some()
        });
        let to = from + fitting.count();
        if to == from {
            return;
        }
        draft.push(if from == 0 { "{" } else { "" });
        // No sibling is expanded before all that can be are shown.
        let late = Place { rank: place.rank + after::RECORDS, ..place };
        for (index, &field) in fields[from..to].iter().enumerate() {
            draft.push(if index > 0 { ", " } else { "" });
            self.key(draft, late, object, field, false);
        }
        let more = key_count(object).saturating_sub(to as u64);
        if more > 0 {
            draft.push(", ");
            draft.hole(
                &format!("… {} more", Count(more)),
                place.rank + after::SOME_KEYS + after::INNER_KEYS,
                Step::SomeKeys(place, to),
            );
        }
        draft.push(if from == 0 { "}" } else { "" });
    }

    /// What opens an object, parts its keys and closes it. The outer ones get a line for each key.
    fn punctuation(&self, place: Place, object: &Container) -> (String, String, String) {
        if !self.has_lines(place, object) {
            return ("{".into(), ", ".into(), "}".into());
        }
        let margin = " ".repeat(place.indent.into());
        (format!("{{\n {margin}"), format!("\n {margin}"), format!("\n{margin}}}"))
    }

    fn has_lines(&self, place: Place, object: &Container) -> bool {
        let levels = match self.room.size {
            ..2_000 => 1,
            2_000..6_000 => 2,
            _ => 4,
        };
        let is_record = place.list_depth.is_some_and(|depth| depth + 1 == self.node(place).depth);
        let nests = object.field_ids().any(|id| is_container(&self.schema[id]));
        place.indent < levels + u8::from(is_record)
            && (object.fields.len() > 3 || object.fields.len() > 1 && (nests || is_record))
    }

    fn key(
        &self,
        draft: &mut Draft,
        parent: Place,
        object: &Container,
        id: Id,
        few_are_rare: bool,
    ) {
        let (node, objects) = (&self.schema[id], object.lengths.count);
        let (count, is_error) = (node.count(), node.role == Role::Error);
        // What few objects have waits a little, unless it is what went wrong.
        let delay: Rank =
            if is_error { 0 } else { (objects / count.max(1)).max(1).ilog2().div_ceil(2).min(3) };
        let indent = parent.indent + u8::from(self.has_lines(parent, object));
        let place =
            Place { id, rank: parent.rank + delay, level: parent.level + 1, indent, ..parent };
        let stands_out = is_rare(node, object) && (few_are_rare || is_error);
        spell::name(&mut draft.text, node.key.text());
        if count < objects {
            draft.push("?");
            draft.hole(
                "",
                place.rank + if stands_out { after::RARE_KEY } else { after::COUNTS },
                Step::Presence(place),
            );
        }
        let is_top = place.single && parent.level == 0;
        if !is_top && self.has_keys(id) {
            return draft.hole("", place.rank + after::INNER_KEYS, Step::ValueWithKeys(place));
        }
        let after = match () {
            () if is_top => after::TOP_VALUE,
            () if stands_out && is_error => after::RARE_KEY,
            () if place.single && node.list.is_some() => after::ENDS,
            () if place.single => after::ONLY_VALUE,
            () if node.role.tells_kind() && delay == 0 => after::KINDS,
            () => after::TYPES,
        };
        draft.hole("", place.rank + after, Step::Value(place));
    }

    pub(super) fn presence(&self, draft: &mut Draft, place: Place) {
        let count = self.node(place).count();
        put!(&mut draft.text, " ×{}", Count(count));
        if count == 1 {
            draft.hole("", place.rank + after::RECORDS, Step::Origin(place));
        }
    }

    /// Writes which item has a key that only one has.
    pub(super) fn origin(&self, draft: &mut Draft, place: Place) {
        let origin = self.node(place).origin;
        if let Some(depth) = place.list_depth.filter(|&depth| depth <= origin.depth) {
            // Deeper lists are followed only in the first item.
            put!(
                &mut draft.text,
                " (item {})",
                if depth == origin.depth { origin.index } else { 0 }
            );
        }
    }

    /// Writes the keys that have no field of their own as one, with all their values merged.
    fn other_keys(&self, draft: &mut Draft, parent: Place, object: &Container) {
        let indent = parent.indent + u8::from(self.has_lines(parent, object));
        let examples = parent.examples && !object.unordered && !self.shows_ends(parent, object);
        // A map's level is not one of keys to read, so its values wait less than a field's.
        let rank = parent.rank.saturating_sub(after::INNER_KEYS - 1);
        let place = Place {
            id: object.rest,
            rank,
            single: false,
            examples,
            eager: false,
            level: parent.level + 1,
            indent,
            list_depth: None,
        };
        let noun = match (parent.single, object.others) {
            (true, 1) => "key",
            (true, _) => "keys",
            (false, 1) => "entry",
            (false, _) => "entries",
        };
        let more = if object.fields.is_empty() { "" } else { " more" };
        put!(&mut draft.text, "<{}{more} {noun}{}", Count(object.others), self.read(object));
        self.names(draft, parent, object);
        draft.push(">");
        if self.schema[object.rest].count() > 0 && object.rest != Id::VOID {
            draft.hole("", parent.rank + after::TOP_VALUE, Step::Value(place));
        }
    }

    /// The keys of a small map are siblings like any others, so they all come at once.
    fn names(&self, draft: &mut Draft, place: Place, object: &Container) {
        let all = object.names.iter().map(|name| written(|out| spell::name(out, name.text())));
        let all = all.collect::<Vec<_>>().join(", ");
        let is_complete = place.single && object.names.len() as u64 == object.others;
        if is_complete && all.len() <= self.room.size / if place.level == 0 { 2 } else { 8 } {
            put!(&mut draft.text, ": {all}");
        } else if !self.shows_ends(place, object) {
            let rank = place.rank + if place.single { after::MAP_KEYS } else { after::KINDS };
            draft.hole("", rank, Step::Name(place, 0, rank));
        }
    }

    /// Writes one more key of a map. The more that a key leads to for its length, the sooner the next comes.
    pub(super) fn name(&self, draft: &mut Draft, place: Place, index: usize, rank: Rank) {
        let Some(object) = self.container(place, Kind::Object) else { return };
        let Some(name) = object.names.get(index) else { return };
        draft.push(if index == 0 { ": " } else { ", " });
        spell::name(&mut draft.text, name.text());
        if (index as u64 + 1) < object.others {
            // One id or path is much like the next.
            let keys = if looks_like_data(name.text()) {
                1
            } else {
                1 + self.usual_keys(object.rest, object.others)
            };
            let rank = rank + (draft.text.len() / 2 / keys).max(1) as Rank;
            draft.hole(", …", rank, Step::Name(place, index + 1, rank));
        }
    }

    /// The keys at or below a place that half of `values` have, or more.
    fn usual_keys(&self, id: Id, values: u64) -> usize {
        let objects =
            self.schema.through_lists(id).filter_map(|id| self.schema[id].object.as_deref());
        let usual = objects
            .flat_map(Container::field_ids)
            .filter(|&id| self.schema[id].count() >= values / 2);
        usual.map(|id| 1 + self.usual_keys(id, values)).sum()
    }

    /// Says how many of a container's values were read, if not all were.
    fn read(&self, container: &Container) -> String {
        let read = self.schema[container.rest].count();
        written(|out| {
            if container.rest != Id::VOID && read < container.others && self.shape.sampled {
                put!(out, "; {} read", Count(read));
            }
        })
    }
}

fn is_rare(field: &Node, object: &Container) -> bool {
    field.count() <= (object.lengths.count / 100).max(u64::from(object.lengths.count >= 10))
}

/// An object without its keys.
fn closed(place: Place, object: &Container) -> String {
    if place.single {
        format!("{{… {}}}", Plural(object.lengths.max, "key"))
    } else {
        "{…}".into()
    }
}

fn label(container: &Container) -> String {
    written(|out| container.label.iter().for_each(|label| spell::label(out, label.text())))
}

/// The keys that one object has, or the distinct keys of several, where each other entry counts as one.
fn key_count(object: &Container) -> u64 {
    object.others.saturating_add(object.fields.len() as u64)
}
