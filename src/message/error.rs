//! Why a payload was refused.

/// A payload that is not what it was given as.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Kind);

#[derive(Debug, thiserror::Error)]
pub(super) enum Kind {
    #[error("not UTF-8: {0}")]
    Utf8(core::str::Utf8Error),
    #[error("not JSON: {0}")]
    Json(serde_json::Error),
    #[error("not base64: {0}")]
    Base64(base64::DecodeError),
}

impl From<Kind> for Error {
    fn from(kind: Kind) -> Self {
        Self(kind)
    }
}
