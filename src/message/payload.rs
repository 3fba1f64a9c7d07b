//! Shared, immutable text and JSON.

use alloc::string::{String, ToString};
use core::fmt;
use core::ops::Deref;
use core::str::FromStr;

use bytes::Bytes;
use bytestring::ByteString;
use serde::de::IgnoredAny;

use super::error::{Error, Kind};
use crate::cap::{Capped, Shared};
use crate::repr::{Output, Shown};

/// An immutable string that is cheap to clone, and can share a larger [`Bytes`] buffer.
///
/// `Debug` shows only the start of a long one.
///
/// ```
/// use hayloft::message::Text;
///
/// let buffer = bytes::Bytes::from_static(b"header: body");
/// assert_eq!(Text::from_utf8(buffer.slice(8..))?, "body");
/// # Ok::<(), hayloft::message::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(ByteString);

impl Text {
    /// Shares `bytes`, with no copy.
    ///
    /// # Errors
    ///
    /// If they are not UTF-8. A [`Cap`](crate::Cap) takes any bytes.
    pub fn from_utf8(bytes: Bytes) -> Result<Self, Error> {
        Ok(Self(bytes.try_into().map_err(Kind::Utf8)?))
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

macro_rules! text_from {
    ($($source:ty),*) => {$(
        impl From<$source> for Text {
            fn from(text: $source) -> Self {
                // Capped text may have grown by doubling, and a session keeps it for good.
                Self(String::from(text).into_boxed_str().into())
            }
        }
    )*};
}

text_from!(&str, &String, String, Capped, Shared, Shown, Output);

impl From<&Text> for Text {
    fn from(text: &Text) -> Self {
        text.clone()
    }
}

impl From<Text> for Bytes {
    fn from(text: Text) -> Self {
        text.0.into_bytes()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 48;
        match self.len() {
            ..=SHOWN => write!(f, "{:?}", self.as_str()),
            len => write!(f, "{:?}… ({len} bytes)", &self[..self.floor_char_boundary(SHOWN)]),
        }
    }
}

/// Valid JSON, kept as the text that it was: key order, spacing and numbers never change.
///
/// ```
/// use hayloft::message::Json;
///
/// let json: Json = r#"{"z": 1.10, "a": 2}"#.parse()?;
/// assert_eq!(json.as_str(), r#"{"z": 1.10, "a": 2}"#);
/// assert!("{".parse::<Json>().is_err());
/// # Ok::<(), hayloft::message::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Json(Text);

impl Json {
    /// Checks `text`, and keeps it.
    ///
    /// # Errors
    ///
    /// If it is not one JSON value.
    pub fn new(text: impl Into<Text>) -> Result<Self, Error> {
        let text = text.into();
        serde_json::from_str::<IgnoredAny>(&text).map_err(Kind::Json)?;
        Ok(Self(text))
    }

    /// `text` is known to be JSON.
    pub(crate) fn checked(text: Text) -> Self {
        Self(text)
    }

    #[cfg(feature = "import")]
    pub(crate) fn into_text(self) -> Text {
        self.0
    }

    /// The JSON text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Json {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::new(text)
    }
}

impl From<serde_json::Value> for Json {
    /// Writes keys in sorted order, so the text is the same with or without `preserve_order`.
    fn from(mut value: serde_json::Value) -> Self {
        value.sort_all_objects();
        Self(value.to_string().into())
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
