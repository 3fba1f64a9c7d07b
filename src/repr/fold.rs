//! Tells maps, whose keys are data, from records, and merges the values of a map into one place.

use alloc::vec::Vec;

use super::alarm::{Role, names_error};
use super::event::{Kind, Text};
use super::limits::{MAX_KEYS, Pool};
use super::node::{Container, Id, Keys, Node};
use super::schema::{Schema, name_weight};

/// An object with fewer keys is never taken for a map.
pub(super) const MIN_MAP: usize = 3;

/// No one names this many fields that all hold the same type.
const MANY: usize = 128;

impl Schema {
    /// Folds every map at or below `id`, where nothing is being read.
    pub(super) fn settle(&mut self, id: Id) {
        self.fold_if_map(id);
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
        true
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
        into.unfinished |= from.unfinished;
        into.label.take_if(|label| Some(&*label) != from.label.as_ref());
        self.add_rest(id, kind, from.rest, from.others);
        if kind == Kind::List {
            return;
        }
        self.note_losses(id, from);
        for name in &from.names {
            self.allowance.reweigh(Pool::Examples, name_weight(name), 0);
            self.remember(id, name.text());
        }
        for field in from.field_ids() {
            match self.find(id, self[field].key.text()) {
                Some(twin) => self.merge(twin, field),
                None => self.attach(id, field),
            }
        }
        self.forget_order(id);
    }

    /// Marks the fields of two objects that the other one may have had among its other keys.
    fn note_losses(&mut self, id: Id, other: &Container) {
        let own = self.container(id, Kind::Object);
        let (own_lost, own_fields): (_, Vec<Id>) = (own.lost, own.field_ids().collect());
        own.lost = own.lost.max(other.lost);
        let has = |schema: &Self, fields: &[Id], field: Id| {
            fields.iter().any(|&twin| schema[twin].key == schema[field].key)
        };
        let other_fields: Vec<Id> = other.field_ids().collect();
        for (fields, twins, lost) in
            [(&own_fields, &other_fields, other.lost), (&other_fields, &own_fields, own_lost)]
        {
            for &field in fields.iter().filter(|_| lost.is_some()) {
                let may_be_lost = lost >= Some(Sort::of(self[field].key.text()));
                self[field].is_undercounted |= may_be_lost && !has(self, twins, field);
            }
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

/// What the fields of an object say about its keys.
struct Evidence<'a> {
    schema: &'a Schema,
    object: &'a Container,
    fields: &'a [Id],
    /// The type that most values have.
    usual: usize,
}

impl<'a> Evidence<'a> {
    fn new(schema: &'a Schema, object: &'a Container, fields: &'a [Id]) -> Self {
        let mut votes = [0; 7];
        fields.iter().filter_map(|&id| main_type(&schema[id])).for_each(|kind| votes[kind] += 1);
        let rest = Some(object.rest)
            .filter(|&rest| rest != Id::VOID)
            .and_then(|rest| main_type(&schema[rest]));
        let usual = rest.unwrap_or_else(|| (0..7).max_by_key(|&kind| votes[kind]).unwrap_or(0));
        Self { schema, object, fields, usual }
    }

    /// Which keys are data, and which new ones will be.
    fn verdict(&self) -> Option<(Keys, Vec<Id>)> {
        let (len, keys) = (self.fields.len(), self.object.keys);
        // Which odd values of a huge hash map came early enough to have a field is chance.
        let is_huge_hash_map = self.object.unordered && len >= MANY;
        if self.is_catalogue() {
            return self.choose(Keys::None, is_huge_hash_map, |node| self.is_usual(node));
        }
        let is_data = |node: &Node| {
            looks_like_data(node.key.text()) && (!self.is_regular(node) || len >= MANY)
        };
        if self.count(|node| self.is_regular(node) && !is_data(node)) > 0 {
            // These are records, which may have some keys that are data, or no end of keys.
            let stray = |node: &Node| !self.is_regular(node) && (is_data(node) || len >= MAX_KEYS);
            let many = keys > Keys::All || self.count(stray) >= 16;
            // Which keys of a hash map would come after the limit is chance.
            let is_closed = self.object.unordered && len >= MAX_KEYS;
            let keys = if is_closed { Keys::None } else { Keys::Words };
            return self.choose(keys, false, |node| many && stray(node));
        }
        let uniform = self.count(|node| self.is_usual(node)) * 10 >= len * 9;
        let sparse = self.object.lengths.count >= 4 && len >= 32;
        let data = self.count(is_data);
        if len >= MAX_KEYS {
            return self.choose(Keys::None, is_huge_hash_map || !uniform, |node| {
                is_data(node) || self.is_usual(node)
            });
        }
        if keys == Keys::None || uniform && (len - data >= MANY || sparse || self.was_sampled()) {
            return self
                .choose(Keys::None, is_huge_hash_map, |node| is_data(node) || self.is_usual(node));
        }
        let is_long =
            self.fields.iter().map(|&id| self.schema[id].key.weight() + 4).sum::<usize>() > 200;
        let is_map = data >= 8 && data * 2 > len && (is_long || self.object.lengths.count > 1);
        self.choose(Keys::Words, false, |node| {
            is_data(node) && (is_map || keys > Keys::All || data >= MANY)
        })
    }

    fn choose(
        &self,
        keys: Keys,
        all: bool,
        is_data: impl Fn(&Node) -> bool,
    ) -> Option<(Keys, Vec<Id>)> {
        let data: Vec<Id> = self
            .fields
            .iter()
            .copied()
            .filter(|&id| {
                let node = &self.schema[id];
                node.role != Role::Error && (all || is_data(node))
            })
            .collect();
        (!data.is_empty()).then_some((keys, data))
    }

    /// Whether the values are objects with much the same keys, such as operations by name.
    fn is_catalogue(&self) -> bool {
        let object = |&id: &Id| {
            self.schema.through_lists(id).find_map(|id| self.schema[id].object.as_deref())
        };
        let objects =
            || self.fields.iter().filter(|&&id| self.is_usual(&self.schema[id])).filter_map(object);
        let (len, count) = (self.fields.len(), objects().count());
        // A few lists, such as `passed` and `failed`, each deserve their length.
        let has_lists = self.fields.iter().any(|&id| self.schema[id].list.is_some());
        let fewest = if has_lists && self.object.lengths.count == 1 { 8 } else { MIN_MAP };
        if count < fewest || count * 10 < len * 8 {
            return false;
        }
        let mut hashes: Vec<u32> =
            objects().flat_map(|object| &object.fields).map(|&(hash, _)| hash).collect();
        hashes.sort_unstable();
        // A key is shared if three objects have it, or one in twenty of many.
        let shared =
            hashes.chunk_by(u32::eq).map(<[u32]>::len).filter(|&uses| uses >= 3.max(count / 20));
        // Three small objects, such as `min`, `max` and `mean`, are better told apart.
        shared.sum::<usize>() * 2 > hashes.len() && (count > MIN_MAP || hashes.len() >= 15)
    }

    fn was_sampled(&self) -> bool {
        self.object.others > 0 && self.object.names.is_empty()
    }

    fn is_usual(&self, node: &Node) -> bool {
        main_type(node).is_none_or(|kind| kind == self.usual)
    }

    /// Whether nearly all of several objects have this field.
    fn is_regular(&self, node: &Node) -> bool {
        let objects = self.object.lengths.count;
        objects >= 2 && node.count() >= objects - objects / 4
    }

    fn count(&self, test: impl Fn(&Node) -> bool) -> usize {
        self.fields.iter().filter(|&&id| test(&self.schema[id])).count()
    }
}

/// The most frequent type at a place, apart from null.
fn main_type(node: &Node) -> Option<usize> {
    let counts = node.counts();
    (1..counts.len()).filter(|&kind| counts[kind] > 0).max_by_key(|&kind| counts[kind])
}

/// The sorts of key, from the first to the last to be denied a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sort {
    Data,
    Word,
    Error,
}

impl Sort {
    pub(super) fn of(key: Text<'_>) -> Self {
        match key {
            _ if looks_like_data(key) => Self::Data,
            _ if names_error(key) => Self::Error,
            _ => Self::Word,
        }
    }
}

/// Whether a key reads like an id, a date, a version, a path or an address, and not like a name.
pub(super) fn looks_like_data(key: Text<'_>) -> bool {
    let bytes = key.head;
    let digits = bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
    let is_address = bytes.iter().skip(1).any(|&byte| byte == b'@') || bytes.contains(&b'/');
    is_address || key.about.chars > 64 || digits > 3 || digits > 0 && digits * 2 >= bytes.len()
}
