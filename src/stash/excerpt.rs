//! One line of an item, or the piece of a long one around a match, made fit to stand in a row.

use alloc::format;
use alloc::string::String;
use core::ops::Range;

use super::body::Part;
use crate::cap;

/// A character has at most this many bytes after its first.
const MAX_CONTINUATION: usize = 3;

pub(super) struct Excerpt<'p> {
    pub(super) part: &'p Part,
    pub(super) line: u64,
    pub(super) shown: Range<usize>,
    /// Without its line feed. Of a long one, only a little more than can be shown.
    whole_line: Range<usize>,
}

impl<'p> Excerpt<'p> {
    /// About `width` bytes of the line that has the byte at `focus`.
    pub(super) fn around(part: &'p Part, focus: usize, width: usize) -> Self {
        let (bytes, line) = (&part.bytes, part.line_at(focus));
        let reach = width + MAX_CONTINUATION + 1;
        let (low, high) = (focus.saturating_sub(reach), bytes.len().min(focus + reach));
        let start = memchr::memrchr(b'\n', &bytes[low..focus]).map_or(low, |at| low + at + 1);
        let end = memchr::memchr(b'\n', &bytes[focus..high]).map_or(high, |at| focus + at);
        let from = focus.saturating_sub(width / 4).min(end.saturating_sub(width)).max(start);
        let to = char_end(bytes, end.min(from + width)).min(end);
        let shown = char_start(bytes, from).max(start)..to;
        Self { part, line, shown, whole_line: start..end }
    }

    pub(super) fn is_whole_line(&self) -> bool {
        self.shown == self.whole_line
    }

    /// Its offset in the source.
    pub(super) fn byte(&self) -> u64 {
        self.part.start + self.shown.start as u64
    }

    /// On one line, with no escapes, and with `…` where it is cut.
    pub(super) fn text(&self) -> String {
        let cut = |is_cut| if is_cut { "…" } else { "" };
        let clean = cap::clean(&self.part.bytes[self.shown.clone()]);
        let text = clean.trim_end_matches('\r').replace(['\n', '\r', '\u{2028}', '\u{2029}'], " ");
        let (shown, line) = (&self.shown, &self.whole_line);
        [cut(shown.start > line.start), &text, cut(shown.end < line.end)].concat()
    }

    /// As `grep -n` prints it, with the offset of a line that is cut.
    pub(super) fn row(&self, separator: char) -> String {
        let offset = if self.is_whole_line() { "" } else { &format!("[byte {}] ", self.byte()) };
        format!("{}{separator}{offset}{}\n", self.line, self.text())
    }
}

/// The start of the character that has the byte at `at`.
pub(super) fn char_start(bytes: &[u8], at: usize) -> usize {
    (at.saturating_sub(MAX_CONTINUATION)..=at).rfind(|&at| starts_char(bytes, at)).unwrap_or(at)
}

/// `at`, or the end of the character that it lies inside.
pub(super) fn char_end(bytes: &[u8], at: usize) -> usize {
    (at..=at + MAX_CONTINUATION).find(|&at| starts_char(bytes, at)).unwrap_or(at)
}

fn starts_char(bytes: &[u8], at: usize) -> bool {
    bytes.get(at).is_none_or(|byte| byte & 0xC0 != 0x80)
}
