//! Images and documents.

use alloc::borrow::Cow;
use alloc::string::String;
use core::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use bytes::Bytes;
use memchr::memmem;

use super::error::{Error, Kind};
use super::{Text, pixels};

/// An image or a document.
///
/// ```
/// use hayloft::message::Media;
///
/// let dot = Media::base64("image/gif", "R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=")?;
/// assert_eq!(dot.pixels, Some((1, 1)));
/// # Ok::<(), hayloft::message::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Media {
    /// Such as `image/png` or `application/pdf`.
    pub media_type: Text,
    /// Where its bytes are.
    pub source: Source,
    /// A file name or a title.
    pub name: Option<Text>,
    /// Width and height. Read from the header of PNG, JPEG, GIF and WebP data.
    pub pixels: Option<(u32, u32)>,
    /// A document's pages, if the host knows them.
    pub pages: Option<u32>,
}

/// Where the bytes of [`Media`] are.
#[derive(Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Source {
    /// Here, not encoded.
    Data(Bytes),
    /// At an address that the provider fetches.
    Url(Text),
    /// With the provider, under this file id.
    File(Text),
}

impl Media {
    /// A file's contents.
    pub fn data(media_type: impl Into<Text>, data: impl Into<Bytes>) -> Self {
        let data = data.into();
        Self { pixels: pixels::read(&data), ..Self::new(media_type, Source::Data(data)) }
    }

    /// A file's contents in base64, as providers and MCP servers send them.
    ///
    /// # Errors
    ///
    /// If `encoded` is not base64 in the standard alphabet, on one line. Padding is optional.
    pub fn base64(media_type: impl Into<Text>, encoded: &str) -> Result<Self, Error> {
        let data = STANDARD_PAD_INDIFFERENT.decode(encoded.trim()).map_err(Kind::Base64)?;
        Ok(Self::data(media_type, data))
    }

    /// A file that the provider fetches.
    pub fn url(media_type: impl Into<Text>, url: impl Into<Text>) -> Self {
        Self::new(media_type, Source::Url(url.into()))
    }

    /// A file that was uploaded to the provider.
    pub fn file(media_type: impl Into<Text>, id: impl Into<Text>) -> Self {
        Self::new(media_type, Source::File(id.into()))
    }

    fn new(media_type: impl Into<Text>, source: Source) -> Self {
        Self { media_type: media_type.into(), source, name: None, pixels: None, pages: None }
    }

    /// Gives it a file name or a title.
    #[must_use]
    pub fn named(mut self, name: impl Into<Text>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Gives the size of an image whose header can't be read here.
    #[must_use]
    pub fn with_pixels(mut self, width: u32, height: u32) -> Self {
        self.pixels = Some((width, height));
        self
    }

    /// Gives the length of a document.
    #[must_use]
    pub fn with_pages(mut self, pages: u32) -> Self {
        self.pages = Some(pages);
        self
    }

    /// The contents of a text document.
    pub(crate) fn text(&self) -> Option<Cow<'_, str>> {
        match &self.source {
            Source::Data(data) if is_text(&self.media_type, data) => {
                Some(String::from_utf8_lossy(data))
            }
            _ => None,
        }
    }
}

/// Text in any encoding of single bytes has no NUL, and other formats nearly always have.
fn is_text(media_type: &str, data: &[u8]) -> bool {
    let has_pdf_header = memmem::find(&data[..data.len().min(1_024)], b"%PDF-").is_some();
    if data.starts_with(b"%PDF") || (media_type == "application/pdf" && has_pdf_header) {
        return false;
    }
    media_type.starts_with("text/")
        || memchr::memchr(0, data).is_none()
        || str::from_utf8(data).is_ok()
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Data(data) => write!(f, "Data(<{} bytes>)", data.len()),
            Self::Url(url) => write!(f, "Url({url:?})"),
            Self::File(id) => write!(f, "File({id:?})"),
        }
    }
}
