//! Hands the items of the first container at a place to its collector, and keeps what that chose.

use alloc::boxed::Box;
use core::mem;

use super::{Builder, Frame};
use crate::repr::alarm::Severity;
use crate::repr::event::{Kind, Opening};
use crate::repr::evidence::MIN_MAP;
use crate::repr::limits::Pool;
use crate::repr::node::Origin;
use crate::repr::samples::{Collector, Samples};
use crate::repr::schema::Cursor;

impl Builder {
    #[inline(never)]
    pub(super) fn start_collector(&mut self, opening: Opening) {
        let collector = Collector::new(opening, self.outer.len(), &self.limits);
        self.collectors.push((collector, mem::take(&mut self.tape)));
    }

    #[inline(always)]
    pub(super) fn begin_collected_item(&mut self) {
        self.end_item();
        let index = self.top.cursor.len;
        self.schema.news.clear();
        self.schema.origin = Origin { index, depth: self.outer.len() as u8 };
        self.taping = self
            .collectors
            .last()
            .is_some_and(|(collector, _)| collector.next_wanted(index) == index);
    }

    /// Hands the item that was being recorded to its collector.
    #[inline(always)]
    pub(super) fn end_item(&mut self) {
        let (true, 1.., Some((collector, _))) =
            (self.top.collects, self.tape.len(), self.collectors.last_mut())
        else {
            return;
        };
        let index = self.top.cursor.len - 1;
        let severity = mem::take(&mut self.top.severity);
        if self.sees_all && (severity > Severity::None || !self.schema.news.is_empty()) {
            let Cursor { node, kind, .. } = self.top.cursor;
            // An entry with a field of its own is new only by its key.
            let is_one_of_many =
                self.schema[node].container(kind).is_some_and(|all| all.rest == self.at);
            if !self.schema.news.is_empty() && index > 0 && is_one_of_many {
                collector.add_unusual(index, &mut self.tape, &self.schema, &self.limits);
            }
            if severity > Severity::None {
                collector.add_failure(index, &mut self.tape, severity, &self.limits);
            }
        }
        collector.add(index, &mut self.tape);
    }

    #[inline(never)]
    pub(super) fn finish_collector(&mut self) {
        self.end_item();
        let Some((collector, waiting)) = self.collectors.pop() else {
            return;
        };
        let (samples, Frame { cursor, taped_at, single, .. }) =
            (collector.finish(&self.schema, &self.limits), self.top);
        self.tape = waiting;
        for record in samples.head.iter().filter(|_| taped_at > 0) {
            self.tape.offer(record.tape.play(), record.index, taped_at, &self.limits);
        }
        if single {
            self.store(samples, cursor);
        }
    }

    fn store(&mut self, mut samples: Samples, cursor: Cursor) {
        let (depth, allowance) = (self.schema[cursor.node].depth, &mut self.schema.allowance);
        if cursor.kind == Kind::Object {
            // Most objects are not maps, and will have no use for samples.
            if cursor.len < MIN_MAP as u64 || allowance.is_tight(Pool::Records) && depth > 2 {
                return;
            }
            samples.trim(self.limits.map_keys);
        }
        let granted = [usize::MAX, 3, 1].into_iter().any(|items| {
            samples.trim(items);
            allowance.grant(Pool::Records, samples.weight(), depth)
        });
        if granted || depth <= 1 {
            self.schema.container(cursor.node, cursor.kind).samples = Some(Box::new(samples));
        }
    }
}
