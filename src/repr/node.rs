//! One place in a value, and everything that was seen there.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::alarm::Role;
use super::event::{Clip, Kind};
use super::evidence::Sort;
use super::samples::Samples;
use super::tally::{Facet, Range, Tally};

/// A node's index in its schema.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Id(pub(super) u32);

impl Id {
    /// Takes whatever the limits leave no place for.
    pub(super) const VOID: Self = Self(0);
    /// The list of top-level values.
    pub(super) const DOCUMENTS: Self = Self(1);
}

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub(super) tally: Tally,
    pub(super) list: Option<Box<Container>>,
    pub(super) object: Option<Box<Container>>,
    /// The key that leads here, if this is a field.
    pub(super) key: Clip,
    /// The key again, if it is a struct's: those are compared by address.
    pub(super) literal: Option<&'static str>,
    /// Whether JSON spells the key as it is, with no escapes.
    pub(super) is_plain: bool,
    /// The field that last followed this one. Records mostly repeat the order of their keys.
    pub(super) next: Id,
    /// Gives the order in which fields first appeared.
    pub(super) serial: u32,
    pub(super) origin: Origin,
    pub(super) role: Role,
    pub(super) depth: u8,
    /// Grows with each key on the way here, and more if many came before that key.
    pub(super) remoteness: u8,
    /// Whether some values of this field may have been counted among its object's other keys.
    pub(super) is_undercounted: bool,
}

/// An item of the list at some depth.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Origin {
    pub(super) index: u64,
    pub(super) depth: u8,
}

/// The lists, or the objects, at one place.
#[derive(Clone, Debug)]
pub(super) struct Container {
    pub(super) lengths: Range<u64>,
    /// The items of a list, or the values of an object's keys that have no field.
    pub(super) rest: Id,
    /// How many values belong to `rest`. It has seen fewer if some were skipped.
    pub(super) others: u64,
    /// The hash of each key and its field, sorted by hash.
    pub(super) fields: Vec<(u32, Id)>,
    /// The field that last came first.
    pub(super) first: Id,
    pub(super) keys: Keys,
    /// The number of fields at which to ask again whether the keys are data.
    pub(super) review_at: usize,
    /// The least likely sort of key to be among those that have no field, if any is.
    pub(super) lost: Option<Sort>,
    /// Some of the keys that have no field.
    pub(super) names: Vec<Clip>,
    /// Whether those may not be all.
    pub(super) lacks_names: bool,
    /// A type's name in another language.
    pub(super) label: Option<Clip>,
    pub(super) samples: Option<Box<Samples>>,
    pub(super) unordered: bool,
    /// Whether the input ended inside one of these.
    pub(super) unfinished: bool,
}

/// Which new keys of an object get a field of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Keys {
    All,
    /// Those that do not look like ids or paths.
    Words,
    /// None: this is a map.
    None,
}

impl Node {
    #[inline(always)]
    pub(super) fn container(&self, kind: Kind) -> Option<&Container> {
        match kind {
            Kind::List => self.list.as_deref(),
            Kind::Object => self.object.as_deref(),
        }
    }

    #[inline(always)]
    pub(super) fn slot(&mut self, kind: Kind) -> &mut Option<Box<Container>> {
        match kind {
            Kind::List => &mut self.list,
            Kind::Object => &mut self.object,
        }
    }

    /// How many nulls, booleans, numbers, strings, reprs, lists and objects were seen.
    pub(super) fn counts(&self) -> [u64; 7] {
        let [nulls, bools, numbers, strings, reprs] = self.tally.counts();
        let [lists, objects] =
            [&self.list, &self.object].map(|all| all.as_ref().map_or(0, |all| all.lengths.count));
        [nulls, bools, numbers, strings, reprs, lists, objects]
    }

    pub(super) fn count(&self) -> u64 {
        self.counts().iter().sum::<u64>() + self.tally.unread
    }

    /// How many values have `facet`, unless that is no longer known.
    pub(super) fn count_of(&self, facet: Facet) -> Option<u64> {
        match facet {
            Facet::Present => Some(self.count()),
            Facet::List => Some(self.list.as_ref()?.lengths.count),
            Facet::Object => Some(self.object.as_ref()?.lengths.count),
            facet => self.tally.count(facet),
        }
    }
}

impl Container {
    pub(super) fn new(rest: Id, keys: Keys) -> Box<Self> {
        Box::new(Self {
            lengths: Range { count: 0, min: u64::MAX, max: 0 },
            rest,
            others: 0,
            fields: Vec::new(),
            first: Id::VOID,
            keys,
            review_at: 8,
            lost: None,
            names: Vec::new(),
            lacks_names: false,
            label: None,
            samples: None,
            unordered: false,
            unfinished: false,
        })
    }

    /// Notes the length of one that was counted when it opened.
    #[inline(always)]
    pub(super) fn close(&mut self, kind: Kind, len: u64) {
        self.lengths.widen(len);
        if kind == Kind::List {
            self.others = self.others.saturating_add(len);
        }
    }

    pub(super) fn field_ids(&self) -> impl Iterator<Item = Id> {
        self.fields.iter().map(|&(_, id)| id)
    }
}
