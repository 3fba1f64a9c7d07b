//! Tells maps, whose keys are data, from records.

use alloc::vec::Vec;

use super::alarm::Role;
use super::event::Text;
use super::limits::MAX_KEYS;
use super::node::{Container, Id, Keys, Node};
use super::schema::Schema;

/// An object with fewer keys is never taken for a map.
pub(super) const MIN_MAP: usize = 3;

/// No one names this many fields that all hold the same type.
const MANY: usize = 128;

/// What the fields of an object say about its keys.
pub(super) struct Evidence<'a> {
    schema: &'a Schema,
    object: &'a Container,
    fields: &'a [Id],
    /// The type that most values have.
    usual: usize,
}

impl<'a> Evidence<'a> {
    pub(super) fn new(schema: &'a Schema, object: &'a Container, fields: &'a [Id]) -> Self {
        let mut votes = [0; 7];
        fields.iter().filter_map(|&id| main_type(&schema[id])).for_each(|kind| votes[kind] += 1);
        let rest = Some(object.rest)
            .filter(|&rest| rest != Id::VOID)
            .and_then(|rest| main_type(&schema[rest]));
        let usual = rest.unwrap_or_else(|| (0..7).max_by_key(|&kind| votes[kind]).unwrap_or(0));
        Self { schema, object, fields, usual }
    }

    /// Which keys are data, and which new ones will be.
    pub(super) fn verdict(&self) -> Option<(Keys, Vec<Id>)> {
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
            return self.strays_in_records(is_data);
        }
        let uniform = self.count(|node| self.is_usual(node)) * 10 >= len * 9;
        let sparse = self.object.lengths.count >= 4 && len >= 32;
        let data = self.count(is_data);
        let is_full = len >= MAX_KEYS;
        if is_full
            || keys == Keys::None
            || uniform && (len - data >= MANY || sparse || self.was_sampled())
        {
            let all = is_huge_hash_map || is_full && !uniform;
            return self.choose(Keys::None, all, |node| is_data(node) || self.is_usual(node));
        }
        let is_long =
            self.fields.iter().map(|&id| self.schema[id].key.weight() + 4).sum::<usize>() > 200;
        let is_map = data >= 8 && data * 2 > len && (is_long || self.object.lengths.count > 1);
        self.choose(Keys::Words, false, |node| {
            is_data(node) && (is_map || keys > Keys::All || data >= MANY)
        })
    }

    /// Records may have some keys that are data, or no end of keys.
    fn strays_in_records(&self, is_data: impl Fn(&Node) -> bool) -> Option<(Keys, Vec<Id>)> {
        let (len, keys) = (self.fields.len(), self.object.keys);
        let is_rare = |node: &Node| node.count() <= (self.object.lengths.count / 100).max(2);
        let flood = if self.object.lost >= Some(Sort::Word) { 16 } else { 2 * MANY };
        let is_flooded = self.count(is_rare) >= flood;
        let stray = |node: &Node| {
            !self.is_regular(node)
                && (is_data(node) || len >= MAX_KEYS || is_flooded && is_rare(node))
        };
        let many = keys > Keys::All || self.count(stray) >= 16;
        // Which keys of a hash map would come after the limit is chance.
        let is_closed = self.object.unordered && (len >= MAX_KEYS || is_flooded);
        let keys = if is_closed { Keys::None } else { Keys::Words };
        self.choose(keys, false, |node| many && stray(node))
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
                node.role != Role::Error && (all && !self.is_regular(node) || is_data(node))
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
            _ if Role::of(key) == Role::Error => Self::Error,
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
