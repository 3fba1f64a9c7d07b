//! One page of a range: text as the cap cuts a file, and binary data in hexadecimal.

use alloc::format;
use alloc::string::String;
use core::fmt::Write;
use core::ops::Range;

use super::Refusal;
use super::frame::{Resume, frame, fullest, too_small};
use super::source::Source;
use crate::cap::{Keep, Reason};
use crate::stash::body::Part;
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
    let most = asked.len().saturating_mul(HEX_BYTE).saturating_add(LOOK_AHEAD);
    let answer = |size| {
        let page = cut(part, asked.clone(), size, source.is_output && !raw)?;
        let end = asked.start + page.len;
        let bytes = part.start + asked.start as u64..part.start + end as u64;
        let (first, last, lines) = (part.line_at(asked.start), part.line_at(end - 1), body.lines());
        let what = if page.is_hex { "hex" } else { &format!("lines {first}-{last} of {lines}") };
        let lost =
            if bytes.start > range.start { ", after a middle that was not kept" } else { "" };
        let header =
            format!("{label}: {what}, bytes {}-{} of {}{lost}", bytes.start, bytes.end, body.len());
        let footer = match body.hole().filter(|hole| hole.start == bytes.end) {
            Some(hole) if range.end > hole.end => {
                Some(format!("the middle was not kept; {}", Resume::Byte(hole.end)))
            }
            _ if end == asked.end => None,
            _ if part.bytes[end - 1] == b'\n' => Some(format!("{}", Resume::Line(last + 1))),
            _ => Some(format!("{}", Resume::Byte(bytes.end))),
        };
        Some(frame(&header, &page.text, footer))
    };
    // The cap's own marker takes room that the page gets back.
    let most = most.min(budget.max_bytes().saturating_add(LOOK_AHEAD));
    fullest(budget, most, answer).ok_or_else(too_small)
}

/// The text before the cap's first gap, or the binary data in that gap if it comes first.
fn cut(part: &Part, asked: Range<usize>, size: usize, clean: bool) -> Option<Page> {
    let (offset, budget) = (part.start + asked.start as u64, Budget::bytes(size));
    let mut bytes = &part.bytes[asked];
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
