//! What is known about the scalars at one place: counts, ranges and small enumerations.

use alloc::boxed::Box;

use super::choices::{Choices, MAX_CHOICE_BYTES, as_choice};
use super::event::{Clip, Scalar, Text};
use super::limits::{Allowance, Pool};

#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    pub(super) nulls: u64,
    /// How often `false` and `true` occur.
    pub(super) bools: [u64; 2],
    pub(super) unread: u64,
    pub(super) ints: Option<Box<Ints>>,
    pub(super) floats: Option<Box<Floats>>,
    /// Strings, and then the reprs of values that have no JSON type.
    pub(super) texts: [Option<Box<Texts>>; 2],
}

#[derive(Clone, Debug)]
pub(super) struct Ints {
    pub(super) range: Range<i128>,
    pub(super) choices: Choices<i128>,
}

#[derive(Clone, Debug)]
pub(super) struct Floats {
    pub(super) range: Range<f64>,
    /// The values that are in no range.
    pub(super) nans: u64,
    pub(super) first: Scalar<Clip>,
}

#[derive(Clone, Debug)]
pub(super) struct Texts {
    pub(super) lengths: Range<u64>,
    pub(super) choices: Choices<Clip>,
    pub(super) first: Clip,
}

/// Something that a value has in common with others at its place.
#[derive(Clone, Copy, Debug)]
pub(super) enum Facet {
    Present,
    Null,
    Bool(bool),
    Number,
    Text,
    List,
    Object,
    IntChoice(u8),
    TextChoice(u8),
    /// A long text, where all before it were of a small enumeration.
    Outlier,
}

/// Where a scalar is being added.
pub(super) struct Site<'a> {
    pub(super) allowance: &'a mut Allowance,
    pub(super) depth: &'a u8,
}

impl Site<'_> {
    pub(super) fn grant(&mut self, bytes: usize) -> bool {
        self.allowance.grant(Pool::Examples, bytes, *self.depth)
    }
}

impl Tally {
    /// Counts `scalar`, and says in what way it is the first, if in any.
    #[inline(always)]
    pub(super) fn add(&mut self, scalar: Scalar<Text<'_>>, site: Site<'_>) -> Option<Facet> {
        match scalar {
            Scalar::Null => is_first(&mut self.nulls).then_some(Facet::Null),
            Scalar::Bool(value) => {
                is_first(&mut self.bools[usize::from(value)]).then_some(Facet::Bool(value))
            }
            Scalar::Unread => {
                self.unread += 1;
                None
            }
            Scalar::Int(value) => self.add_int(value, site),
            Scalar::Double(value) | Scalar::Number(value, _) => self.add_float(value, scalar),
            Scalar::Single(value) => self.add_float(value.into(), scalar),
            Scalar::Text(text) => self.add_text(text, site),
        }
    }

    #[inline(always)]
    fn add_int(&mut self, value: i128, site: Site<'_>) -> Option<Facet> {
        let Some(ints) = &mut self.ints else {
            self.ints = Some(Ints::new(value, site));
            return Some(Facet::Number);
        };
        ints.range.add(value);
        if !ints.choices.count(value) {
            return None;
        }
        ints.choices.admit(Some(value), site).map(Facet::IntChoice)
    }

    #[inline(always)]
    fn add_float(&mut self, value: f64, scalar: Scalar<Text<'_>>) -> Option<Facet> {
        let Some(floats) = &mut self.floats else {
            self.floats = Some(Floats::new(value, scalar));
            return Some(Facet::Number);
        };
        floats.add(value);
        None
    }

    #[inline(always)]
    fn add_text(&mut self, text: Text<'_>, site: Site<'_>) -> Option<Facet> {
        let slot = &mut self.texts[usize::from(text.about.raw)];
        let Some(texts) = slot else {
            *slot = Some(Texts::new(text, site));
            return Some(Facet::Text);
        };
        texts.lengths.add(text.about.chars);
        if !texts.choices.count(text) {
            return None;
        }
        texts.admit(text, site)
    }

    /// How many scalars have `facet`, unless that is no longer known.
    pub(super) fn count(&self, facet: Facet) -> Option<u64> {
        let [nulls, _, numbers, strings, reprs] = self.counts();
        match facet {
            Facet::Null => Some(nulls),
            Facet::Bool(value) => Some(self.bools[usize::from(value)]),
            Facet::Number => Some(numbers),
            Facet::Text => Some(strings + reprs),
            Facet::IntChoice(index) => {
                self.ints.as_ref().filter(|_| self.floats.is_none())?.choices.recurring(index)
            }
            Facet::TextChoice(index) => self.texts[0].as_ref()?.choices.recurring(index),
            Facet::Outlier => Some(1),
            Facet::Present | Facet::List | Facet::Object => None,
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.nulls += other.nulls;
        self.bools = [0, 1].map(|value| self.bools[value] + other.bools[value]);
        self.unread += other.unread;
        merge_boxes(&mut self.ints, other.ints, |ints, other| {
            ints.range.merge(other.range);
            ints.choices.merge(other.choices);
        });
        merge_boxes(&mut self.floats, other.floats, |floats, other| {
            floats.range.merge(other.range);
            floats.nans += other.nans;
        });
        for (texts, other) in self.texts.iter_mut().zip(other.texts) {
            merge_boxes(texts, other, |texts, other| {
                texts.lengths.merge(other.lengths);
                texts.choices.merge(other.choices);
                texts.first = Clip::new(texts.first.text().clip(MAX_CHOICE_BYTES));
            });
        }
    }

    /// How many nulls, booleans, numbers, strings and reprs there are.
    pub(super) fn counts(&self) -> [u64; 5] {
        let ints = self.ints.as_ref().map_or(0, |ints| ints.range.count);
        let floats = self.floats.as_ref().map_or(0, |floats| floats.range.count);
        let [strings, reprs] = self
            .texts
            .each_ref()
            .map(|texts| texts.as_ref().map_or(0, |texts| texts.lengths.count));
        [self.nulls, self.bools[0] + self.bools[1], ints + floats, strings, reprs]
    }

    /// The bytes that this takes from [`Pool::Examples`].
    pub(super) fn weight(&self) -> usize {
        let texts =
            self.texts.iter().flatten().map(|texts| texts.first.weight() + texts.choices.weight());
        texts.chain(self.ints.iter().map(|ints| ints.choices.weight())).sum()
    }
}

impl Ints {
    #[cold]
    fn new(value: i128, site: Site<'_>) -> Box<Self> {
        Box::new(Self { range: Range::new(value), choices: Choices::new(Some(value), site) })
    }
}

impl Floats {
    #[cold]
    fn new(value: f64, scalar: Scalar<Text<'_>>) -> Box<Self> {
        let range = Range { count: 0, min: f64::INFINITY, max: f64::NEG_INFINITY };
        let first = scalar.map(|text| Clip::new(text.clip(MAX_CHOICE_BYTES)));
        let mut floats = Box::new(Self { range, nans: 0, first });
        floats.add(value);
        floats
    }

    #[inline(always)]
    fn add(&mut self, value: f64) {
        self.range.add(value);
        if value.is_nan() {
            self.nans += 1;
        }
    }
}

impl Texts {
    #[cold]
    fn admit(&mut self, text: Text<'_>, site: Site<'_>) -> Option<Facet> {
        let choice = as_choice(text);
        let known = self.choices.all().map_or(0, <[_]>::len) as u64;
        let is_outlier = choice.is_none() && self.lengths.count > 20 * known;
        self.choices
            .admit(choice, site)
            .map(Facet::TextChoice)
            .or(is_outlier.then_some(Facet::Outlier))
    }

    #[cold]
    fn new(text: Text<'_>, mut site: Site<'_>) -> Box<Self> {
        // Long texts must leave room for enumerations.
        let size = if site.allowance.is_tight(Pool::Examples) {
            4 * MAX_CHOICE_BYTES
        } else {
            site.allowance.long_text
        };
        let mut first = Clip::new(text.clip(size));
        if !site.grant(first.weight()) {
            first = Clip::new(text.clip(MAX_CHOICE_BYTES));
            site.allowance.reweigh(Pool::Examples, 0, first.weight());
        }
        Box::new(Self {
            lengths: Range::new(text.about.chars),
            choices: Choices::new(as_choice(text), site),
            first,
        })
    }
}

/// How many values there are, with the least and the greatest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Range<T> {
    pub(super) count: u64,
    pub(super) min: T,
    pub(super) max: T,
}

impl<T: Copy + PartialOrd> Range<T> {
    pub(super) fn new(value: T) -> Self {
        Self { count: 1, min: value, max: value }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, value: T) {
        self.count += 1;
        self.widen(value);
    }

    #[inline(always)]
    pub(super) fn widen(&mut self, value: T) {
        self.merge(Self { count: 0, min: value, max: value });
    }

    #[inline(always)]
    pub(super) fn merge(&mut self, other: Self) {
        self.count += other.count;
        if other.min < self.min {
            self.min = other.min;
        }
        if other.max > self.max {
            self.max = other.max;
        }
    }
}

impl Range<f64> {
    /// Whether a number that is about `near` is sure to change nothing but the count.
    #[inline(always)]
    pub(super) fn surrounds(&self, near: f64) -> bool {
        let margin = near.abs() * 1e-12;
        self.min < near - margin && near + margin < self.max
    }
}

#[inline(always)]
fn is_first(count: &mut u64) -> bool {
    *count += 1;
    *count == 1
}

fn merge_boxes<T>(into: &mut Option<Box<T>>, other: Option<Box<T>>, merge: impl FnOnce(&mut T, T)) {
    match (into.as_mut(), other) {
        (Some(into), Some(other)) => merge(into, *other),
        (None, other) => *into = other,
        (Some(_), None) => {}
    }
}
