//! The tree of places in a value. All items of a list share one, and so do all values of a map.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use super::alarm::Role;
use super::event::{Clip, Kind, Opening, Scalar, Text};
use super::evidence::Sort;
use super::limits::{Allowance, KEY_BYTES, Limits, MAX_DEPTH, MAX_KEYS, Pool};
use super::node::{Container, Id, Keys, Node, Origin};
use super::tally::{Facet, Site};

/// The most news that one item is remembered for.
const MAX_NEWS: usize = 8;

/// The keys that name an error get a field even when no other does.
const MAX_ERROR_KEYS: usize = 32;

/// Something that was seen for the first time.
pub(super) type News = (Id, Facet);

#[derive(Clone, Debug)]
pub(super) struct Schema {
    nodes: Vec<Node>,
    free: Vec<Id>,
    serial: u32,
    map_keys: usize,
    pub(super) allowance: Allowance,
    /// The item that is being read.
    pub(super) origin: Origin,
    pub(super) news: Vec<News>,
}

/// A container that is being read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor {
    pub(super) node: Id,
    pub(super) kind: Kind,
    pub(super) len: u64,
    /// A list's items, or the field that is likely to come next.
    pub(super) next: Id,
    /// The field that came last.
    previous: Id,
}

impl Schema {
    pub(super) fn new(limits: &Limits) -> Self {
        let void = Node {
            list: Some(Container::new(Id::VOID, Keys::None)),
            object: Some(Container::new(Id::VOID, Keys::None)),
            // No UTF-8 has this byte, so no key is taken for this one.
            key: Clip::new(Text::counted(&[0xFF], 1)),
            depth: u8::MAX,
            ..Node::default()
        };
        Self {
            nodes: [void, Node::default()].into(),
            free: Vec::new(),
            serial: 0,
            map_keys: limits.map_keys,
            allowance: limits.allowance(),
            origin: Origin::default(),
            news: Vec::new(),
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, id: Id, scalar: Scalar<Text<'_>>) {
        let Node { tally, depth, .. } = &mut self.nodes[id.0 as usize];
        if let Some(facet) = tally.add(scalar, Site { allowance: &mut self.allowance, depth }) {
            self.announce(id, facet);
        }
    }

    #[inline(always)]
    pub(super) fn open(&mut self, id: Id, opening: Opening) -> Cursor {
        let kind = opening.kind;
        let container = match self[id].slot(kind) {
            Some(container) => container,
            None => self.first_container(id, kind),
        };
        container.lengths.count += 1;
        container.unordered |= opening.unordered;
        let next = if kind == Kind::List { container.rest } else { container.first };
        Cursor { node: id, kind, len: 0, next, previous: Id::VOID }
    }

    #[inline(always)]
    pub(super) fn close(&mut self, cursor: &Cursor) {
        self.container(cursor.node, cursor.kind).close(cursor.kind, cursor.len);
    }

    /// The place for the value of `key`.
    #[inline(always)]
    pub(super) fn member(&mut self, cursor: &mut Cursor, key: Text<'_>) -> Id {
        let guess = &self[cursor.next];
        if guess.key.matches(key) { cursor.follow(guess) } else { self.look_up(cursor, key, None) }
    }

    /// The place for the value of a struct's field.
    #[inline(always)]
    pub(super) fn literal(&mut self, cursor: &mut Cursor, key: &'static str) -> Id {
        let guess = &self[cursor.next];
        if guess.literal.is_some_and(|literal| core::ptr::eq(literal, key)) {
            return cursor.follow(guess);
        }
        // Working on a copy lets the caller's cursor stay in registers.
        let mut copy = *cursor;
        let id = self.look_up(&mut copy, Text::new(key), Some(key));
        *cursor = copy;
        id
    }

    /// The container of a place where one was opened.
    #[inline(always)]
    pub(super) fn container(&mut self, id: Id, kind: Kind) -> &mut Container {
        self[id].slot(kind).get_or_insert_with(|| Container::new(Id::VOID, Keys::All))
    }

    #[cold]
    fn first_container(&mut self, id: Id, kind: Kind) -> &mut Container {
        let (facet, rest) = match kind {
            Kind::List => (Facet::List, self.child_of(id, Role::Item, 0).unwrap_or(Id::VOID)),
            Kind::Object => (Facet::Object, Id::VOID),
        };
        self.announce(id, facet);
        self[id].slot(kind).insert(Container::new(rest, Keys::All))
    }

    #[inline(never)]
    fn look_up(&mut self, cursor: &mut Cursor, key: Text<'_>, literal: Option<&'static str>) -> Id {
        let (object, key) = (cursor.node, key.clip(KEY_BYTES));
        cursor.len += 1;
        let found = self.find(object, key).or_else(|| {
            if self.review(object) {
                (cursor.next, cursor.previous) = (Id::VOID, Id::VOID);
            }
            self.new_field(object, key)
        });
        let Some(id) = found else {
            return self.other(object, key);
        };
        match cursor.previous {
            Id::VOID => self.container(object, Kind::Object).first = id,
            previous => self[previous].next = id,
        }
        self[id].literal = literal;
        (cursor.previous, cursor.next) = (id, self[id].next);
        id
    }

    pub(super) fn find(&self, object: Id, key: Text<'_>) -> Option<Id> {
        let fields =
            &self[object].object.as_ref().filter(|object| !object.fields.is_empty())?.fields;
        let wanted = key_hash(key.head);
        let from = fields.partition_point(|&(hash, _)| hash < wanted);
        let alike = fields[from..].iter().take_while(|&&(hash, _)| hash == wanted);
        alike.map(|&(_, id)| id).find(|&id| self[id].key.matches(key))
    }

    fn new_field(&mut self, object: Id, key: Text<'_>) -> Option<Id> {
        let container = self.container(object, Kind::Object);
        let (len, sort) = (container.fields.len(), Sort::of(key));
        let welcome = match sort {
            Sort::Error => len < MAX_KEYS + MAX_ERROR_KEYS,
            Sort::Word => len < MAX_KEYS && container.keys < Keys::None,
            Sort::Data => len < MAX_KEYS && container.keys == Keys::All,
        };
        if !welcome {
            return None;
        }
        let is_undercounted = container.lost >= Some(sort);
        let distance = if sort == Sort::Error { 0 } else { 1 + (len + 1).ilog2() as u8 };
        let id = self.child_of(object, Role::of(key), distance)?;
        (self[id].key, self[id].is_undercounted) = (Clip::new(key), is_undercounted);
        self[id].is_plain = !key.about.cut
            && str::from_utf8(key.head).is_ok()
            && !key.head.iter().any(|byte| matches!(byte, ..b' ' | b'"' | b'\\'));
        self.attach(object, id);
        self.announce(id, Facet::Present);
        Some(id)
    }

    pub(super) fn attach(&mut self, object: Id, field: Id) {
        let new = key_hash(self[field].key.bytes());
        let fields = &mut self.container(object, Kind::Object).fields;
        fields.insert(fields.partition_point(|&(hash, _)| hash < new), (new, field));
    }

    /// Counts a key that has no field, and gives the place for its value.
    fn other(&mut self, object: Id, key: Text<'_>) -> Id {
        self.remember(object, key);
        let container = self.container(object, Kind::Object);
        container.others = container.others.saturating_add(1);
        let mut rest = container.rest;
        if rest == Id::VOID {
            rest = self.child_of(object, Role::Plain, 1).unwrap_or(Id::VOID);
            self.container(object, Kind::Object).rest = rest;
        }
        rest
    }

    /// Counts entries whose keys were not sent, and so may be any.
    pub(super) fn count_unread_keys(&mut self, id: Id, count: u64) {
        let object = self.container(id, Kind::Object);
        object.others = object.others.saturating_add(count);
        (object.lost, object.lacks_names) = (Some(Sort::Error), true);
        for field in object.field_ids().collect::<Vec<_>>() {
            self[field].is_undercounted = true;
        }
    }

    /// Keeps the first few keys of a map, or the least if they come in no order.
    pub(super) fn remember(&mut self, object: Id, key: Text<'_>) {
        let Node { object: Some(map), depth, .. } = &mut self.nodes[object.0 as usize] else {
            return;
        };
        map.lost = map.lost.max(Some(Sort::of(key)));
        let names = &mut map.names;
        let full = names.len() >= self.map_keys;
        map.lacks_names |= full;
        let late = |last: &Clip| !map.unordered || last.text().order() <= key.order();
        if full && names.last().is_some_and(late) || names.iter().any(|name| name.matches(key)) {
            return;
        }
        let name = Clip::new(key);
        if !self.allowance.grant(Pool::Examples, name_weight(&name), *depth) {
            map.lacks_names = true;
            return;
        }
        let before = |name: &Clip| !map.unordered || name.text().order() < key.order();
        names.insert(names.partition_point(before), name);
        if let Some(last) = names.pop_if(|_| full) {
            self.allowance.reweigh(Pool::Examples, name_weight(&last), 0);
        }
    }

    fn child_of(&mut self, parent: Id, role: Role, distance: u8) -> Option<Id> {
        let (depth, remoteness) =
            (self[parent].depth, self[parent].remoteness.saturating_add(distance));
        if usize::from(depth) > MAX_DEPTH || !self.allowance.grant_node(depth, remoteness) {
            return None;
        }
        self.serial = self.serial.saturating_add(1);
        let id = self.free.pop().unwrap_or_else(|| {
            self.nodes.push(Node::default());
            // The allowance keeps the number of nodes far below 2^32.
            Id(self.nodes.len() as u32 - 1)
        });
        let (serial, origin) = (self.serial, self.origin);
        self[id] = Node { depth: depth + 1, remoteness, role, serial, origin, ..Node::default() };
        Some(id)
    }

    /// Takes a node out of the tree. Its children are the caller's to place.
    pub(super) fn remove(&mut self, id: Id) -> Node {
        self.free.push(id);
        self.allowance.reweigh(Pool::Nodes, 1, 0);
        core::mem::take(&mut self[id])
    }

    #[cold]
    fn announce(&mut self, id: Id, facet: Facet) {
        if self.news.len() < MAX_NEWS && id != Id::VOID {
            self.news.push((id, facet));
        }
    }

    /// How many values so far share the rarest of `news`.
    pub(super) fn rarity(&self, news: &[News]) -> u64 {
        // A place may have been merged away and its id reused, which only misranks a sample.
        let counts = news.iter().filter_map(|&(id, facet)| self[id].count_of(facet));
        counts.filter(|&count| count > 0).min().unwrap_or(u64::MAX)
    }

    /// A place, the items of its lists, the items of their lists, and so on.
    pub(super) fn through_lists(&self, id: Id) -> impl Iterator<Item = Id> {
        let items = |&id: &Id| Some(self[id].list.as_ref()?.rest).filter(|&rest| rest != Id::VOID);
        core::iter::successors(Some(id), items)
    }

    /// An object's fields, in the order in which they are shown.
    pub(super) fn fields(&self, object: &Container) -> Vec<Id> {
        let mut fields: Vec<Id> = object.field_ids().collect();
        if object.unordered {
            fields.sort_by_key(|&id| self[id].key.text().order());
        } else {
            fields.sort_by_key(|&id| self[id].serial);
        }
        fields
    }
}

fn key_hash(key: &[u8]) -> u32 {
    let (words, rest) = key.as_chunks();
    let last = rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let mix =
        |state: u64, word: u64| (state.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix(words.iter().map(|&word| u64::from_le_bytes(word)).fold(0, mix), last) >> 32) as u32
}

pub(super) fn name_weight(name: &Clip) -> usize {
    size_of::<Clip>() + name.weight()
}

impl Cursor {
    /// A cursor on no container of the schema.
    pub(super) const fn detached(kind: Kind) -> Self {
        Self { node: Id::VOID, kind, len: 0, next: Id::VOID, previous: Id::VOID }
    }

    /// Steps to the field that was guessed.
    #[inline(always)]
    fn follow(&mut self, guess: &Node) -> Id {
        (self.previous, self.next) = (self.next, guess.next);
        self.len += 1;
        self.previous
    }
}

impl Index<Id> for Schema {
    type Output = Node;

    #[inline(always)]
    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl IndexMut<Id> for Schema {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes[id.0 as usize]
    }
}
