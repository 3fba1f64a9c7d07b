//! Merges the values of a map into one place.

use alloc::vec::Vec;

use super::alarm::Role;
use super::event::Kind;
use super::evidence::{Evidence, Sort};
use super::limits::{MAX_KEYS, Pool};
use super::node::{Container, Id, Keys, Node};
use super::schema::{Schema, name_weight};

impl Schema {
    /// Folds every map at or below `id`, where nothing is being read.
    pub(super) fn settle(&mut self, id: Id) {
        self.fold_if_map(id);
        self.fold_namesakes(id);
        self.children(id).into_iter().for_each(|child| self.settle(child));
    }

    /// Sorts the keys of all objects among the values of a hash map: which came first is chance.
    pub(super) fn spread_disorder(&mut self, id: Id, is_shuffled: bool) {
        let object = self[id].object.as_mut();
        let shuffled = object.and_then(|object| {
            object.unordered |= is_shuffled;
            object.unordered.then_some(object.rest)
        });
        for child in self.children(id) {
            self.spread_disorder(child, is_shuffled || shuffled == Some(child));
        }
    }

    /// Settles all below `id` but the way to the `open` object.
    fn settle_around(&mut self, id: Id, open: Id) {
        for child in self.children(id) {
            if self.holds(child, open) {
                self.settle_around(child, open)
            } else {
                self.settle(child)
            }
        }
    }

    fn holds(&self, id: Id, wanted: Id) -> bool {
        id == wanted
            || self[id].depth < self[wanted].depth
                && self.children(id).into_iter().any(|child| self.holds(child, wanted))
    }

    fn children(&self, id: Id) -> Vec<Id> {
        let containers = [&self[id].list, &self[id].object].into_iter().flatten();
        containers
            .flat_map(|all| all.field_ids().chain([all.rest]))
            .filter(|&id| id != Id::VOID)
            .collect()
    }

    /// Folds a map that is still being read, if memory calls for it. Says whether fields moved.
    pub(super) fn review(&mut self, id: Id) -> bool {
        if id != Id::VOID && self.allowance.wants_sweep() {
            self.settle_around(Id::DOCUMENTS, id);
            self.allowance.swept();
        }
        let tight = self.allowance.is_tight(Pool::Nodes);
        let object = self.container(id, Kind::Object);
        let len = object.fields.len();
        if len < object.review_at || !(tight || len >= MAX_KEYS) {
            return false;
        }
        object.review_at = if len < MAX_KEYS { (len + len / 4).min(MAX_KEYS) } else { usize::MAX };
        self.fold_if_map(id)
    }

    fn fold_if_map(&mut self, id: Id) -> bool {
        let Some(object) = &self[id].object else {
            return false;
        };
        let fields = self.fields(object);
        let Some((keys, data)) = Evidence::new(self, object, &fields).verdict() else {
            return false;
        };
        self.fold(id, keys, data);
        true
    }

    /// Folds the entries of a map that are named like an error, but hold a record like the others.
    fn fold_namesakes(&mut self, id: Id) {
        let Some(map) = self[id].object.as_deref().filter(|map| map.rest != Id::VOID) else {
            return;
        };
        let is_like_the_rest = |record: &Container| {
            let is_known = |field| self.find(map.rest, self[field].key.text()).is_some();
            !record.fields.is_empty() && record.field_ids().all(is_known)
        };
        let is_namesake = |&field: &Id| {
            self[field].role == Role::Error
                && self[field].object.as_deref().is_some_and(is_like_the_rest)
        };
        let namesakes: Vec<Id> = map.field_ids().filter(is_namesake).collect();
        if !namesakes.is_empty() {
            self.fold(id, Keys::All, namesakes);
        }
    }

    /// Merges the fields of `data` into the rest of an object, which from now on takes `keys`.
    fn fold(&mut self, id: Id, keys: Keys, data: Vec<Id>) {
        let object = self.container(id, Kind::Object);
        object.keys = object.keys.max(keys);
        object.fields.retain(|(_, field)| !data.contains(field));
        for field in data {
            let (key, count) = (core::mem::take(&mut self[field].key), self[field].count());
            self.remember(id, key.text());
            self.drop_samples(field);
            self.add_rest(id, Kind::Object, field, count);
        }
        self.forget_order(id);
    }

    /// Merges `from`, which stands for `count` values, into the rest of a container.
    fn add_rest(&mut self, id: Id, kind: Kind, from: Id, count: u64) {
        let container = self.container(id, kind);
        container.others = container.others.saturating_add(count);
        match (container.rest, from) {
            (_, Id::VOID) => {}
            (Id::VOID, _) => {
                container.rest = from;
                self[from].role = if kind == Kind::List { Role::Item } else { Role::Plain };
            }
            (rest, _) => self.merge(rest, from),
        }
    }

    fn merge(&mut self, into: Id, from: Id) {
        let Node { tally, list, object, serial, is_undercounted, .. } = self.remove(from);
        let node = &mut self[into];
        let before = node.tally.weight() + tally.weight();
        node.tally.merge(tally);
        node.serial = node.serial.min(serial);
        node.is_undercounted |= is_undercounted;
        let after = node.tally.weight();
        self.allowance.reweigh(Pool::Examples, before, after);
        for (kind, from) in [(Kind::List, list), (Kind::Object, object)] {
            match (self[into].slot(kind), from) {
                (_, None) => {}
                (slot @ None, from) => *slot = from,
                (Some(_), Some(from)) => self.merge_containers(into, kind, &from),
            }
        }
    }

    fn merge_containers(&mut self, id: Id, kind: Kind, from: &Container) {
        let into = self.container(id, kind);
        into.lengths.merge(from.lengths);
        into.keys = into.keys.max(from.keys);
        into.unordered |= from.unordered;
        let own_lost = into.lost;
        into.lost = own_lost.max(from.lost);
        into.lacks_names |= from.lacks_names;
        into.unfinished |= from.unfinished;
        into.label.take_if(|label| Some(&*label) != from.label.as_ref());
        self.add_rest(id, kind, from.rest, from.others);
        if kind == Kind::List {
            return;
        }
        if from.lost.is_some() {
            self.note_losses(id, from);
        }
        for name in &from.names {
            self.allowance.reweigh(Pool::Examples, name_weight(name), 0);
            self.remember(id, name.text());
        }
        for field in from.field_ids() {
            match self.find(id, self[field].key.text()) {
                Some(twin) => self.merge(twin, field),
                None => {
                    let is_lost = own_lost >= Some(Sort::of(self[field].key.text()));
                    self[field].is_undercounted |= is_lost;
                    self.attach(id, field);
                }
            }
        }
        self.forget_order(id);
    }

    /// Marks the fields that `other` may have had among its other keys.
    fn note_losses(&mut self, id: Id, other: &Container) {
        for field in self.container(id, Kind::Object).field_ids().collect::<Vec<_>>() {
            let key = &self[field].key;
            let is_lost = other.lost >= Some(Sort::of(key.text()))
                && !other.field_ids().any(|twin| self[twin].key == *key);
            self[field].is_undercounted |= is_lost;
        }
    }

    /// Drops the guesses at the next field, which may name one that is gone.
    fn forget_order(&mut self, id: Id) {
        let object = self.container(id, Kind::Object);
        object.first = Id::VOID;
        for field in object.field_ids().collect::<Vec<_>>() {
            self[field].next = Id::VOID;
        }
    }

    /// Samples belong to one container, so they have no use in a merged place.
    fn drop_samples(&mut self, id: Id) {
        for kind in [Kind::List, Kind::Object] {
            let samples =
                self[id].slot(kind).as_mut().and_then(|container| container.samples.take());
            self.allowance.reweigh(Pool::Records, samples.map_or(0, |samples| samples.weight()), 0);
        }
        self.children(id).into_iter().for_each(|child| self.drop_samples(child));
    }
}
