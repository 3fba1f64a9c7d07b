//! What a source needs to take items past the builder: to the schema alone, or nowhere.

use super::Builder;
use crate::repr::alarm::Severity;
use crate::repr::event::{Kind, Sink};
use crate::repr::node::Id;
use crate::repr::schema::Cursor;

impl Builder {
    /// The place of the next value, if nothing but the schema needs to see it.
    pub(in crate::repr) fn quiet_place(&self) -> Option<Id> {
        (self.whole.is_none() && !self.taping && !self.is_first_at_place()).then_some(self.at)
    }

    /// The index up to which the items of the open list are as quiet as the current one.
    pub(in crate::repr) fn quiet_until(&self) -> u64 {
        match self.collectors.last() {
            Some((collector, _)) if self.top.collects => collector.next_wanted(self.top.cursor.len),
            _ => u64::MAX,
        }
    }

    /// Whether the schema should note in which item of the open list a key first appears.
    pub(in crate::repr) fn tracks_origin(&self) -> bool {
        self.top.collects
    }

    /// Counts items or entries that did not come through here.
    pub(in crate::repr) fn pass(&mut self, count: u64) {
        if count == 0 {
            return;
        }
        self.end_item();
        let Cursor { node, kind, len, .. } = &mut self.top.cursor;
        *len = len.saturating_add(count);
        if *kind == Kind::Object {
            self.schema.count_unread_keys(*node, count);
        }
        (self.whole, self.top.gapped) = (None, true);
    }

    /// The place of the items of the open list.
    pub(in crate::repr) fn item_place(&self) -> Id {
        self.top.cursor.next
    }

    /// Takes an item as checked JSON text. Its values must then be tallied.
    #[inline(always)]
    pub(in crate::repr) fn skimmed_item(&mut self, json: &[u8]) {
        self.item();
        if self.taping {
            self.tape.push_json(json);
        }
    }

    /// How many of a batch's last items must be taken one by one, since the list may end there.
    pub(in crate::repr) fn tail_items(&self) -> usize {
        if self.top.collects { self.limits.end_items } else { 1 }
    }

    /// Prepares for items whose values are tallied first, and which are kept only if notable.
    #[inline(always)]
    pub(in crate::repr) fn begin_batch(&mut self) {
        if self.top.collects {
            self.end_item();
            self.schema.news.clear();
        }
    }

    /// Counts items whose values have been tallied, and of which none is notable or among the last.
    pub(in crate::repr) fn count_tallied(&mut self, items: u64) {
        self.top.cursor.len += items;
    }

    #[inline(always)]
    pub(in crate::repr) fn end_batch_item(&mut self, json: &[u8]) {
        self.top.cursor.len += 1;
        let is_notable = !self.schema.news.is_empty() || self.top.severity > Severity::None;
        if self.top.collects && is_notable {
            self.tape.push_json(json);
            self.begin_batch();
        }
    }

    #[inline(always)]
    pub(in crate::repr) fn tally_container(&mut self, id: Id, kind: Kind, len: u64, depth: usize) {
        let container = self.schema.container(id, kind);
        container.lengths.count += 1;
        container.close(kind, len);
        self.watch_container(id, len, depth);
    }
}
