//! The lines under a shape, each with one item and its pointer.

use alloc::string::String;
use alloc::vec::Vec;

use super::canvas::Rank;
use super::excerpt::{self, Keys, Zoom};
use super::{Draft, Layout, Step, after, is_container, zoomable};
use crate::repr::alarm::Severity;
use crate::repr::event::Kind;
use crate::repr::failures::Failure;
use crate::repr::node::{Container, Id};
use crate::repr::samples::{Record, Samples};
use crate::repr::schema::Schema;
use crate::repr::shape::Shape;
use crate::repr::spell::{self, Count, put, written};

/// The zoom at which a failure is first tried: wide enough for a message and a short stack.
const FAILURE_ZOOM: Zoom = Zoom(6);

/// Below this zoom a failure's message would be cut short, so its other keys give way.
const ALL_KEYS_ZOOM: Zoom = Zoom(4);

pub(super) struct Line<'a> {
    pointer: String,
    record: &'a Record,
    rank: Rank,
    failure: Option<&'a Failure>,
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
            Some(list) => self.add(list, pointer, rank, id == Id::DOCUMENTS),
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
        self.add(object, pointer, rank + after::CLOSER, false);
    }

    fn add(&mut self, container: &'a Container, pointer: &str, rank: Rank, is_log: bool) {
        let Some(samples) = container.samples.as_deref().filter(|_| container.rest != Id::VOID)
        else {
            return;
        };
        let len = container.lengths.max;
        let mut chosen = self.notable(samples, len, rank, is_log);
        if is_container(&self.schema[container.rest]) {
            // More records that are like these would cost more than they tell.
            let ends = excerpt::chosen_ends(samples, len, (samples.head.len() / 2).clamp(5, 50));
            chosen.extend(ends.map(|record| {
                let from_end = record.index.min(len - 1 - record.index).min(1 << 16) as Rank;
                (
                    record,
                    rank + after::RECORDS + from_end * 40 + Rank::from(from_end > 0) * 20,
                    None,
                )
            }));
        }
        let is_field = |key| container.field_ids().any(|id| self.schema[id].key.matches(key));
        chosen.retain(|(record, ..)| !record.tape.key().is_some_and(is_field));
        chosen.sort_by_key(|&(record, rank, failure)| (record.index, failure.is_none(), rank));
        chosen.dedup_by_key(|(record, ..)| record.index);
        self.lines.extend(chosen.into_iter().map(|(record, rank, failure)| {
            let mut pointer = String::from(pointer);
            match record.tape.key() {
                Some(key) => spell::step(&mut pointer, key),
                None => put!(&mut pointer, "/{}", record.index),
            }
            Line { pointer, record, rank, failure }
        }));
    }

    /// The failures, and the items that have something that few others have.
    fn notable(
        &self,
        samples: &'a Samples,
        len: u64,
        rank: Rank,
        is_log: bool,
    ) -> Vec<(&'a Record, Rank, Option<&'a Failure>)> {
        let failures = samples.failures.iter().zip(0..).map(|(failure, place)| {
            // Outside a log, a failure that many items share is just data.
            let is_news = is_log || failure.count <= len / 100 && !failure.is_undercounted;
            let rank = match failure.severity {
                _ if !is_news => rank + after::RECORDS - 2 + place * 20,
                Severity::Inner | Severity::Error | Severity::Fatal if place == 0 => after::FAILURE,
                Severity::Mention | Severity::Field if place == 0 && is_log => {
                    after::LIKELY_FAILURE
                }
                Severity::Hint if place > 0 || !is_log => after::RECORDS + place * 8,
                _ => after::TYPES + place * 8,
            };
            (&failure.record, rank, Some(failure))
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
                Step::Line(index, if line.failure.is_some() { FAILURE_ZOOM } else { Zoom(1) }),
            );
        }
    }

    pub(super) fn line(&self, draft: &mut Draft, index: usize, zoom: Zoom, space: usize) {
        let line = &self.lines[index];
        let mut text = line.text(zoom, Keys::All);
        if line.failure.is_some() && zoom == FAILURE_ZOOM {
            // A failure is shown early, so it must leave room for the schema.
            let parts = if line.rank == after::FAILURE { 2 } else { 4 };
            let share = (self.room.size / parts).max(600 / parts).min(space);
            let all = (ALL_KEYS_ZOOM.0..=zoom.0).rev().map(|zoom| (Zoom(zoom), Keys::All));
            let telling = (1..=zoom.0).rev().map(|zoom| (Zoom(zoom), Keys::Telling));
            let mut smaller = all.chain(telling).map(|(zoom, keys)| line.text(zoom, keys));
            text = smaller
                .find(|text| self.room.unit.len(text) <= share)
                .unwrap_or_else(|| line.text(Zoom(1), Keys::Telling));
        }
        zoomable(draft, &text, line.rank, zoom, |closer| Step::Line(index, closer));
    }
}

impl Line<'_> {
    fn text(&self, zoom: Zoom, keys: Keys) -> String {
        written(|out| {
            out.push('\n');
            spell::pointer(out, &self.pointer);
            out.push_str(" = ");
            excerpt::value(out, self.record, zoom, keys);
            if let Some(failure) = self.failure.filter(|failure| failure.count > 1) {
                let plus = if failure.is_undercounted { "+" } else { "" };
                put!(out, " (and {}{plus} more like it)", Count(failure.count - 1));
            }
        })
    }
}
