//! Small enumerations: the distinct values at a place, for as long as they are few.

use alloc::vec::Vec;

use super::event::{Clip, Text};
use super::limits::Pool;
use super::tally::Site;

/// An enumeration has at most this many values, of at most this many bytes each.
const MAX_CHOICES: usize = 16;
pub(super) const MAX_CHOICE_BYTES: usize = 64;

/// Every distinct value with its count, or nothing once there are too many.
#[derive(Clone, Debug)]
pub(super) struct Choices<T>(Option<Vec<(T, u64)>>);

/// A value of an enumeration.
pub(super) trait Choice: PartialEq {
    type Borrowed<'a>: Copy;

    fn is(&self, value: Self::Borrowed<'_>) -> bool;
    fn heap(&self) -> usize;
}

impl Choice for i128 {
    type Borrowed<'a> = Self;

    #[inline(always)]
    fn is(&self, value: Self) -> bool {
        *self == value
    }

    fn heap(&self) -> usize {
        0
    }
}

impl Choice for Clip {
    type Borrowed<'a> = Text<'a>;

    #[inline(always)]
    fn is(&self, value: Text<'_>) -> bool {
        self.matches(value)
    }

    fn heap(&self) -> usize {
        self.weight()
    }
}

impl<T: Choice> Choices<T> {
    pub(super) fn new(first: Option<T>, site: Site<'_>) -> Self {
        let mut choices = Self(Some(Vec::new()));
        choices.admit(first, site);
        choices
    }

    /// The count of a choice, if the values repeat as those of an enumeration do.
    pub(super) fn recurring(&self, index: u8) -> Option<u64> {
        let all = self.all().filter(|all| all.iter().any(|&(_, count)| count > 1))?;
        Some(all.get(usize::from(index))?.1)
    }

    pub(super) fn all(&self) -> Option<&[(T, u64)]> {
        self.0.as_deref()
    }

    /// Counts a known value, or says that it is new and should be admitted.
    #[inline(always)]
    pub(super) fn count(&mut self, value: T::Borrowed<'_>) -> bool {
        let Some(choices) = &mut self.0 else {
            return false;
        };
        for (choice, count) in choices {
            if choice.is(value) {
                *count += 1;
                return false;
            }
        }
        true
    }

    /// Gives the index of a new choice. With no value, or no room, this is no enumeration.
    #[cold]
    pub(super) fn admit(&mut self, value: Option<T>, mut site: Site<'_>) -> Option<u8> {
        if let (Some(choices), Some(value)) = (&mut self.0, value)
            && choices.len() < MAX_CHOICES
            && site.grant(weight(&value))
        {
            choices.reserve_exact(1);
            choices.push((value, 1));
            return Some(choices.len() as u8 - 1);
        }
        site.allowance.reweigh(Pool::Examples, self.weight(), 0);
        self.0 = None;
        None
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.0 = self.0.take().zip(other.0).and_then(|(mut choices, others)| {
            for (value, count) in others {
                match choices.iter_mut().find(|(choice, _)| *choice == value) {
                    Some((_, total)) => *total += count,
                    None => choices.push((value, count)),
                }
            }
            (choices.len() <= MAX_CHOICES).then_some(choices)
        });
    }

    pub(super) fn weight(&self) -> usize {
        self.0.iter().flatten().map(|(choice, _)| weight(choice)).sum()
    }
}

fn weight<T: Choice>(choice: &T) -> usize {
    size_of::<(T, u64)>() + choice.heap()
}

#[cold]
pub(super) fn as_choice(text: Text<'_>) -> Option<Clip> {
    (!text.about.cut && text.head.len() <= MAX_CHOICE_BYTES).then(|| Clip::new(text))
}
