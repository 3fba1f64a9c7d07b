//! One page of a range: text as the cap cuts a file, and binary data in hexadecimal.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt::Write;
use core::ops::Range;

use super::Refusal;
use super::frame::{Resume, frame, fullest, too_small};
use super::source::Source;
use crate::cap::{Keep, Reason};
use crate::stash::body::{Body, Part};
use crate::{Budget, Cap};

const HEX_ROW: usize = 16;
/// About what a byte takes in a row of hexadecimal.
const HEX_BYTE: usize = 4;
/// The cap is shown this much more than can fit, so that the end of its input is never in a page.
const LOOK_AHEAD: usize = 256;

/// The start of some bytes, as text.
struct Page {
    len: usize,
    text: String,
    is_hex: bool,
}

pub(super) fn answer(
    source: &Source<'_>,
    range: Range<u64>,
    raw: bool,
    budget: &Budget,
) -> Result<String, Refusal> {
    let (body, label) = (&*source.body, source.label_in(budget));
    let part = body.parts().find(|part| part.end() > range.start).unwrap_or(body.last());
    let asked = part.within(&range);
    let place = Place { body, part, range, start: asked.start };
    let (bytes, offset) = (&part.bytes[asked], place.offset(0));
    let framed = |page: Page| {
        frame(&format!("{label}: {}", place.header(&page)), &page.text, place.footer(page.len))
    };
    // The cap's own marker takes room that the page gets back.
    let most =
        budget.max_bytes().min(bytes.len().saturating_mul(HEX_BYTE)).saturating_add(LOOK_AHEAD);
    let clean = source.is_output && !raw;
    fullest(budget, most, |size| cut(bytes, offset, size, clean).map(framed))
        // Text may have no place to cut it, as in a long grapheme, but bytes always have.
        .or_else(|| fullest(budget, most, |size| hex(bytes, offset, size).map(framed)))
        .ok_or_else(too_small)
}

/// Where a page starts, and the range of the source that it is from.
struct Place<'b> {
    body: &'b Body,
    part: &'b Part,
    range: Range<u64>,
    start: usize,
}

impl Place<'_> {
    fn header(&self, page: &Page) -> String {
        let [first, last] = [0, page.len - 1].map(|at| self.part.line_at(self.start + at));
        let lines = format!("lines {first}-{last} of {}", self.body.lines());
        let (start, end) = (self.offset(0), self.offset(page.len));
        let lost = if start > self.range.start { ", after a middle that was not kept" } else { "" };
        let what = if page.is_hex { "hex" } else { &lines };
        format!("{what}, bytes {start}-{end} of {}{lost}", self.body.len())
    }

    fn footer(&self, len: usize) -> Option<String> {
        let (at, end) = (self.start + len, self.offset(len));
        match self.body.hole().filter(|hole| hole.start == end) {
            _ if end >= self.range.end => None,
            Some(hole) if self.range.end <= hole.end => Some("the rest was not kept".into()),
            Some(hole) => Some(format!("the middle was not kept; {}", Resume::Byte(hole.end))),
            None if self.part.bytes[..at].ends_with(b"\n") => {
                Some(Resume::Line(self.part.line_at(at)).to_string())
            }
            None => Some(Resume::Byte(end).to_string()),
        }
    }

    /// In the source, of the page's byte at `at`.
    fn offset(&self, at: usize) -> u64 {
        self.part.start + (self.start + at) as u64
    }
}

/// The text before the cap's first gap, or the binary data in that gap if it comes first.
fn cut(mut bytes: &[u8], offset: u64, size: usize, clean: bool) -> Option<Page> {
    let budget = Budget::bytes(size);
    bytes = &bytes[..bytes.len().min(size.saturating_add(LOOK_AHEAD))];
    loop {
        let capped = Cap::file(budget.clone()).apply(bytes);
        match capped.gaps.first() {
            None => {
                let text = match clean {
                    true => Cap::new(budget).keep(Keep::Head).apply(bytes),
                    false => capped.clone(),
                };
                // With its control characters gone, what is left may pass for binary data.
                let text = if text.is_complete() { text.text } else { capped.text };
                return Some(Page { len: bytes.len(), text, is_hex: false });
            }
            Some(gap) if gap.bytes.start > 0 => bytes = &bytes[..gap.bytes.start as usize],
            Some(gap) if gap.reason == Reason::NotText => {
                return hex(&bytes[..gap.bytes.end as usize], offset, size);
            }
            Some(_) => return None,
        }
    }
}

fn hex(bytes: &[u8], offset: u64, size: usize) -> Option<Page> {
    let room = size / HEX_BYTE;
    let len = bytes.len().min(if room > HEX_ROW { room - room % HEX_ROW } else { room });
    let mut text = String::new();
    for (row, offset) in bytes[..len].chunks(HEX_ROW).zip((offset..).step_by(HEX_ROW)) {
        _ = write!(text, "{offset}:");
        row.iter().for_each(|byte| _ = write!(text, " {byte:02x}"));
        let plain = row.iter().map(|&it| if it.is_ascii_graphic() { char::from(it) } else { '.' });
        _ = writeln!(text, "  {}", plain.collect::<String>());
    }
    (len > 0).then_some(Page { len, text, is_hex: true })
}
