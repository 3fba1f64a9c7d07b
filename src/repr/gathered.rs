//! A key or a `Display` text, of which only the start is kept.

use alloc::string::String;
use core::fmt;

use super::event::{Scalar, Text};
use super::spell;

/// The start of a text that arrives in pieces, and its length.
#[derive(Debug)]
pub(super) struct Gathered {
    pub(super) text: String,
    pub(super) chars: u64,
    keep: usize,
    cut: bool,
    max_chars: u64,
}

impl Gathered {
    pub(super) const fn new(keep: usize) -> Self {
        Self { text: String::new(), chars: 0, keep, cut: false, max_chars: u64::MAX }
    }

    pub(super) fn text(&self) -> Text<'_> {
        let mut text = Text::counted(self.text.as_bytes(), self.chars);
        text.about.cut = self.cut;
        text
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
        (self.chars, self.cut) = (0, false);
    }

    /// Says whether `value` came to its end within `max_chars`.
    pub(super) fn display(&mut self, value: &dyn fmt::Display, max_chars: u64) -> bool {
        self.max_chars = max_chars;
        fmt::write(self, format_args!("{value}")).is_ok()
    }

    /// Adds a scalar to a key. One that is a tuple or a struct has several.
    pub(super) fn add(&mut self, scalar: Scalar<Text<'_>>) {
        match scalar {
            Scalar::Text(text) => {
                self.add_str(str::from_utf8(text.head).unwrap_or_default());
                self.cut |= text.about.cut;
            }
            _ => self.add_str(&spell::written(|out| spell::scalar(out, scalar, usize::MAX))),
        }
    }

    pub(super) fn add_str(&mut self, text: &str) {
        if self.chars > 0 {
            self.push(",");
        }
        self.push(text);
    }

    #[inline(always)]
    fn push(&mut self, text: &str) {
        let kept = if self.cut { 0 } else { text.floor_char_boundary(self.keep - self.text.len()) };
        self.text.push_str(&text[..kept]);
        self.cut |= kept < text.len();
        self.chars += Text::new(text).about.chars;
    }
}

impl fmt::Write for Gathered {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text);
        if self.chars > self.max_chars { Err(fmt::Error) } else { Ok(()) }
    }
}
