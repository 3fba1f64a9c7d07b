//! The names of entries.

use core::fmt;
use core::hash::Hash;
use core::num::NonZeroU32;
use core::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::error::{Cause, Error};
use crate::fingerprint::fingerprint;

/// The highest number that a log may hold. It leaves room to count on.
const MAX_NUMBER: u32 = 4_000_000_000;

/// Names an entry, for good: it is the same in a clone, in a fork and after a reload. A later entry
/// has a greater id.
///
/// It displays as its number, which [`Session::find`](super::Session::find) takes. The full form,
/// which `{:#}`, `parse` and serde use, adds a fingerprint of the entry and its history. That tells
/// apart entries that two writers gave one number.
///
/// ```
/// use hayloft::{Message, Session};
///
/// let id = Session::new().append(Message::user("Hello"));
/// assert_eq!(id.to_string(), "1");
/// assert_eq!(format!("{id:#}").parse(), Ok(id));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryId {
    number: NonZeroU32,
    /// Zero for none.
    fingerprint: u32,
}

impl EntryId {
    /// Counted from 1, in the order of appending. No two entries on one path have the same.
    pub fn number(self) -> u32 {
        self.number.get()
    }

    /// The id that follows `last`, with no fingerprint.
    pub(super) fn after(last: Option<Self>) -> Self {
        let number = NonZeroU32::MIN.checked_add(last.map_or(0, Self::number));
        Self { number: number.expect("memory runs out before the numbers do"), fingerprint: 0 }
    }

    pub(super) fn bare(self) -> Self {
        Self { fingerprint: 0, ..self }
    }

    pub(super) fn fingerprinted(self, contents: impl Hash) -> Self {
        Self { fingerprint: (fingerprint(contents) as u32).max(1), ..self }
    }
}

impl fmt::Display for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() && self.fingerprint != 0 {
            return write!(f, "{}-{:08x}", self.number, self.fingerprint);
        }
        self.number.fmt(f)
    }
}

impl fmt::Debug for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EntryId({self})")
    }
}

impl FromStr for EntryId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (number, fingerprint) = text.split_once('-').unwrap_or((text, "0"));
        match (number.parse::<NonZeroU32>(), u32::from_str_radix(fingerprint, 16)) {
            (Ok(number), Ok(fingerprint)) if number.get() <= MAX_NUMBER => {
                Ok(Self { number, fingerprint })
            }
            _ => Err(Cause::NotAnId.into()),
        }
    }
}

impl Serialize for EntryId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{self:#}"))
    }
}

impl<'de> Deserialize<'de> for EntryId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        alloc::string::String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
