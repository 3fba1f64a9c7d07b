//! An instant. The library reads no clock, so every time is an argument.

use core::fmt;
use core::str::FromStr;

use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An instant between the years -9999 and 9999, to the nanosecond. As text it is RFC 3339.
///
/// ```
/// use hayloft::Time;
///
/// let noon: Time = "2026-03-01T13:00:00+01:00".parse()?;
/// assert_eq!(noon.to_string(), "2026-03-01T12:00:00Z");
/// assert_eq!(noon, Time::from_unix_millis(1_772_366_400_000));
/// assert!(noon < "9999-12-31T23:59:59Z".parse()?);
/// # Ok::<(), hayloft::ParseTimeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(Timestamp);

impl Time {
    /// Milliseconds since 1970. A number out of range gives the nearest instant.
    pub fn from_unix_millis(millis: i64) -> Self {
        let nearest = if millis < 0 { Timestamp::MIN } else { Timestamp::MAX };
        Self(Timestamp::from_millisecond(millis).unwrap_or(nearest))
    }

    /// Whole milliseconds since 1970.
    pub fn unix_millis(self) -> i64 {
        self.0.as_millisecond()
    }
}

#[cfg(feature = "std")]
impl From<std::time::SystemTime> for Time {
    /// To the millisecond.
    fn from(time: std::time::SystemTime) -> Self {
        let millis = |span: core::time::Duration| span.as_millis().try_into().unwrap_or(i64::MAX);
        let since = time.duration_since(std::time::UNIX_EPOCH);
        Self::from_unix_millis(since.map_or_else(|before| -millis(before.duration()), millis))
    }
}

impl FromStr for Time {
    type Err = ParseTimeError;

    fn from_str(text: &str) -> Result<Self, ParseTimeError> {
        // `9999-12-31` is a common way to write "never", and lies a day beyond jiff's range.
        let is_last_day = |time: Pieces<'_>| time.offset().is_some() && time.date().year() == 9999;
        let last = || Pieces::parse(text).is_ok_and(is_last_day).then_some(Timestamp::MAX);
        text.parse().ok().or_else(last).map(Self).ok_or(ParseTimeError(()))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        alloc::string::String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// A text that is not a [`Time`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a time with a UTC offset, such as 2026-03-01T09:00:00Z")]
pub struct ParseTimeError(());
