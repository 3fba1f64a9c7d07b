//! Writes the objects at a place, key by key.

use alloc::format;
use alloc::string::String;
use core::cmp::Reverse;

use super::canvas::Rank;
use super::excerpt::Zoom;
use super::{Draft, Layout, Place, Step, after, count_hole, is_container, label};
use crate::repr::alarm::Role;
use crate::repr::event::Kind;
use crate::repr::node::{Container, Id, Node};
use crate::repr::spell::{self, Count, Plural, put, written};

/// Room to keep for the end of an object whose keys do not all fit.
const CLOSING: usize = 32;

impl Layout<'_> {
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
    pub(super) fn has_keys(&self, id: Id) -> bool {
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
        let few_are_rare = self.few_are_rare(object);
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
        let (mut fields, few_are_rare) = (self.schema.fields(object), self.few_are_rare(object));
        fields.sort_by_cached_key(|&id| {
            let node = &self.schema[id];
            (
                !stands_out(node, object, few_are_rare),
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
            let first = stands_out(&self.schema[field], object, few_are_rare);
            self.key(draft, if first { place } else { late }, object, field, few_are_rare);
        }
        // In several objects, how many of the other entries have distinct keys is not known.
        let is_exact = place.single || object.others == 0;
        let others = if is_exact { object.others } else { 1 };
        let more = others.saturating_add((fields.len() - to) as u64);
        if more > 0 {
            draft.push(", ");
            draft.hole(
                &format!("… {}{} more", Count(more), if is_exact { "" } else { "+" }),
                place.rank + after::SOME_KEYS + after::INNER_KEYS,
                Step::SomeKeys(place, to),
            );
        }
        draft.push(if from == 0 { "}" } else { "" });
    }

    fn few_are_rare(&self, object: &Container) -> bool {
        object.field_ids().filter(|&id| is_rare(&self.schema[id], object)).count() <= 3
    }

    /// What opens an object, parts its keys and closes it. The outer ones get a line for each key.
    fn punctuation(&self, place: Place, object: &Container) -> (String, String, String) {
        if !self.has_lines(place, object) {
            return ("{".into(), ", ".into(), "}".into());
        }
        let margin = " ".repeat(place.indent.into());
        (format!("{{\n {margin}"), format!("\n {margin}"), format!("\n{margin}}}"))
    }

    /// Nothing gets lines of its own in the middle of a line that lists several keys.
    pub(super) fn inner_indent(&self, place: Place, object: &Container) -> u8 {
        match self.has_lines(place, object) {
            true => place.indent + 1,
            false if object.fields.len() > 1 => u8::MAX,
            false => place.indent,
        }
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
        let indent = self.inner_indent(parent, object);
        let place =
            Place { id, rank: parent.rank + delay, level: parent.level + 1, indent, ..parent };
        let stands_out = stands_out(node, object, few_are_rare);
        spell::name(&mut draft.text, node.key.text());
        if count < objects && node.is_undercounted {
            put!(&mut draft.text, "? ×{}+", Count(count));
        } else if count < objects {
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
        let node = self.node(place);
        put!(&mut draft.text, " ×{}", Count(node.count()));
        if node.count() == 1 {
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
}

/// Whether a key marks the few objects that differ.
fn stands_out(field: &Node, object: &Container, few_are_rare: bool) -> bool {
    is_rare(field, object) && !field.is_undercounted && (few_are_rare || field.role == Role::Error)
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
