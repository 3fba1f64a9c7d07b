//! Writes the keys of an object that are data, as one key.

use alloc::vec::Vec;

use super::canvas::Rank;
use super::{Draft, Layout, Place, Step, after};
use crate::repr::event::Kind;
use crate::repr::evidence::looks_like_data;
use crate::repr::node::{Container, Id};
use crate::repr::spell::{self, Count, put, written};

/// The keys of a map of records come before types if there are no more than this.
const SMALL_MAP: u64 = 20;

impl Layout<'_> {
    /// Writes the keys that have no field of their own as one, with all their values merged.
    pub(super) fn other_keys(&self, draft: &mut Draft, parent: Place, object: &Container) {
        let indent = self.inner_indent(parent, object);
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
        put!(
            &mut draft.text,
            "<{}{more} {noun}{}",
            Count(object.others),
            self.read(parent, object)
        );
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
        if index + 1 < object.names.len() || object.lacks_names {
            // One id or path is much like the next.
            let keys = if looks_like_data(name.text()) {
                1
            } else {
                1 + self.usual_keys(object.rest, object.others)
            };
            let is_small = place.single && object.others <= SMALL_MAP && keys > 1;
            let rank =
                rank + if is_small { 1 } else { (draft.text.len() / 2 / keys).max(1) as Rank };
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
}
