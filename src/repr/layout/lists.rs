//! Writes the lists at a place, and the first and last values of a container.

use alloc::format;
use alloc::string::String;

use super::excerpt::{self, Zoom};
use super::scalars::span;
use super::{Draft, Layout, Place, Step, after, count_hole, is_container, label, zoomable};
use crate::repr::event::Kind;
use crate::repr::node::{Container, Id};
use crate::repr::spell::{Count, put, written};

/// A list of no more scalars than this is shown by its items, with no summary.
const SHORT_LIST: u64 = 8;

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
                self.read(place, list)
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
    pub(super) fn shows_ends(&self, place: Place, container: &Container) -> bool {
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

    /// Says how many of a container's values were read, if not all were.
    pub(super) fn read(&self, place: Place, container: &Container) -> String {
        let read = self.schema[container.rest].count();
        written(|out| {
            if container.rest != Id::VOID && read < container.others && self.shape.sampled {
                put!(out, "; {} read{}", Count(read), if place.single { "" } else { " in all" });
            }
        })
    }
}
