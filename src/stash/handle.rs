//! The names of items.

use core::fmt;
use core::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::body::Body;
use super::error::{Cause, Error};
use crate::fingerprint::fingerprint;

/// The highest number that a log may hold. It leaves room to count on.
pub(super) const MAX_NUMBER: u64 = 1_000_000_000_000_000;
const CHECK_DIGITS: usize = 6;

/// Names an item for good, such as `out7-3fa91c` or `note2-0b44de`. A later item has a greater one.
///
/// The six digits are a fingerprint of what was first stored. So even if a number is used twice,
/// by two writers or after the end of a log was lost, an old handle does not name the new item.
///
/// ```
/// let handle = hayloft::Stash::default().add_note("Plan", "Split the parser.")?;
/// assert!(handle.to_string().starts_with("note1-"));
/// assert_eq!(handle.to_string().parse(), Ok(handle));
/// # Ok::<(), hayloft::stash::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    number: u64,
    kind: Kind,
    check: u32,
}

/// What an item is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A tool's output, which may be evicted.
    Output,
    /// An agent's note or artifact, which never is.
    Note,
}

impl Kind {
    fn prefix(self) -> &'static str {
        match self {
            Self::Output => "out",
            Self::Note => "note",
        }
    }
}

impl Handle {
    /// What it names.
    pub fn kind(self) -> Kind {
        self.kind
    }

    pub(super) fn new(kind: Kind, number: u64, title: &str, body: &Body) -> Self {
        let start = fingerprint((title, body.len()));
        let hash = body.parts().fold(start, |hash, part| fingerprint((hash, &part.bytes)));
        Self { number, kind, check: (hash % (1 << (4 * CHECK_DIGITS))) as u32 }
    }

    /// No handle with this number is less.
    pub(super) fn first_with(number: u64) -> Self {
        Self { number, kind: Kind::Output, check: 0 }
    }

    pub(super) fn number(self) -> u64 {
        self.number
    }

    /// The kind and the number in such as `out7`.
    pub(super) fn parse_start(text: &str) -> Option<(Kind, u64)> {
        [Kind::Output, Kind::Note].into_iter().find_map(|kind| {
            let number = text.strip_prefix(kind.prefix())?.parse().ok()?;
            (1..=MAX_NUMBER).contains(&number).then_some((kind, number))
        })
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}-{:0CHECK_DIGITS$x}", self.kind.prefix(), self.number, self.check)
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handle({self})")
    }
}

impl FromStr for Handle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = || {
            let (start, check) = text.split_once('-').filter(|it| it.1.len() == CHECK_DIGITS)?;
            let (kind, number) = Self::parse_start(start)?;
            Some(Self { number, kind, check: u32::from_str_radix(check, 16).ok()? })
        };
        Ok(parse().ok_or(Cause::NotAHandle)?)
    }
}

impl Serialize for Handle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Handle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        alloc::string::String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
