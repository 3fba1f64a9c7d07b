//! The lines under a shape, each with one item and its pointer.

use alloc::string::String;
use alloc::vec::Vec;

use super::canvas::Rank;
use super::excerpt::{self, Zoom};
use super::{Draft, Layout, Step, after, is_container, zoomable};
use crate::repr::alarm::Severity;
use crate::repr::event::Kind;
use crate::repr::node::{Container, Id};
use crate::repr::samples::{Record, Samples};
use crate::repr::schema::Schema;
use crate::repr::shape::Shape;
use crate::repr::spell::{self, Count, put, written};

/// The zoom at which a failure is first tried: wide enough for a message and a short stack.
const FAILURE_ZOOM: Zoom = Zoom(6);

pub(super) struct Line<'a> {
    pointer: String,
    record: &'a Record,
    rank: Rank,
    /// How many records report this failure, if it is one.
    failures: Option<u64>,
}

/// Every recorded item that is worth a line, in the order of the value.
pub(super) fn lines(shape: &Shape) -> Vec<Line<'_>> {
    let mut finder = Finder { schema: &shape.schema, lines: Vec::new() };
    finder.visit(shape.root(), &shape.pointer, 0);
    finder.lines
}

struct Finder<'a> {
    schema: &'a Schema,
    lines: Vec<Line<'a>>,
}

impl<'a> Finder<'a> {
    /// Follows the places that stand for one value, since only those have a pointer.
    fn visit(&mut self, id: Id, pointer: &str, rank: Rank) {
        let node = &self.schema[id];
        if id == Id::VOID || node.count() != 1 {
            return;
        }
        match node.container(Kind::List) {
            Some(list) if list.lengths.max == 1 => {
                self.visit(list.rest, &alloc::format!("{pointer}/0"), rank)
            }
            Some(list) => self.add(list, pointer, rank),
            None => {}
        }
        let Some(object) = node.container(Kind::Object) else { return };
        for field in self
            .schema
            .fields(object)
            .into_iter()
            .filter(|&field| is_container(&self.schema[field]))
        {
            let mut pointer = String::from(pointer);
            spell::step(&mut pointer, self.schema[field].key.text());
            self.visit(field, &pointer, rank + after::INNER_KEYS);
        }
        self.add(object, pointer, rank + after::CLOSER);
    }

    fn add(&mut self, container: &'a Container, pointer: &str, rank: Rank) {
        let Some(samples) = container.samples.as_deref().filter(|_| container.rest != Id::VOID)
        else {
            return;
        };
        let mut chosen = self.notable(samples, container.lengths.max, rank);
        if is_container(&self.schema[container.rest]) {
            let is_field = |record: &Record| {
                record.tape.key().is_some_and(|key| {
                    container.field_ids().any(|id| self.schema[id].key.matches(key))
                })
            };
            let ends = excerpt::chosen_ends(samples, container.lengths.max, usize::MAX / 2)
                .filter(|record| !is_field(record));
            chosen.extend(ends.map(|record| {
                let from_end =
                    record.index.min(container.lengths.max - 1 - record.index).min(1 << 16) as Rank;
                (
                    record,
                    rank + after::RECORDS + from_end * 40 + Rank::from(from_end > 0) * 20,
                    None,
                )
            }));
        }
        chosen.sort_by_key(|&(record, rank, _)| (record.index, rank));
        chosen.dedup_by_key(|(record, ..)| record.index);
        self.lines.extend(chosen.into_iter().map(|(record, rank, failures)| {
            let mut pointer = String::from(pointer);
            match record.tape.key() {
                Some(key) => spell::step(&mut pointer, key),
                None => put!(&mut pointer, "/{}", record.index),
            }
            Line { pointer, record, rank, failures }
        }));
    }

    /// The failures, and the items that have something that few others have.
    fn notable(
        &self,
        samples: &'a Samples,
        len: u64,
        rank: Rank,
    ) -> Vec<(&'a Record, Rank, Option<u64>)> {
        let failures = samples.failures.iter().zip(0..).map(|(failure, place)| {
            let is_gravest = place == 0 && failure.severity >= Severity::Error;
            (
                &failure.record,
                if is_gravest { after::FAILURE } else { after::TYPES + place * 8 },
                Some(failure.count),
            )
        });
        let rare = samples.unusual.iter().zip(0..).filter_map(|(unusual, place)| {
            let one_in = len / self.schema.rarity(&unusual.news);
            let after = if place == 0 && one_in >= 100 {
                after::RECORDS - 1
            } else {
                after::RECORDS + 1 + place * 4
            };
            (one_in >= 20).then_some((&unusual.record, rank + after, None))
        });
        failures.chain(rare).collect()
    }
}

impl Layout<'_> {
    pub(super) fn line_holes(&self, draft: &mut Draft) {
        for (index, line) in self.lines.iter().enumerate() {
            draft.hole(
                "",
                line.rank,
                Step::Line(index, if line.failures.is_some() { FAILURE_ZOOM } else { Zoom(1) }),
            );
        }
    }

    pub(super) fn line(&self, draft: &mut Draft, index: usize, zoom: Zoom, space: usize) {
        let line = &self.lines[index];
        let mut text = line.text(zoom);
        if line.failures.is_some() && zoom == FAILURE_ZOOM {
            // A failure is shown early, so it must leave room for the schema.
            let share = (self.room.size / 2).max(300).min(space);
            let mut smaller = (1..=zoom.0).rev().map(|zoom| line.text(Zoom(zoom)));
            text = smaller
                .find(|text| self.room.unit.len(text) <= share)
                .unwrap_or_else(|| line.text(Zoom(u8::from(line.rank > after::FAILURE))));
        }
        zoomable(draft, &text, line.rank, zoom, |closer| Step::Line(index, closer));
    }
}

impl Line<'_> {
    fn text(&self, zoom: Zoom) -> String {
        written(|out| {
            out.push('\n');
            spell::pointer(out, &self.pointer);
            out.push_str(" = ");
            excerpt::value(out, self.record, zoom);
            if let Some(count @ 2..) = self.failures {
                put!(out, " (and {} more like it)", Count(count - 1));
            }
        })
    }
}
