//! Choosing the parts of a row that are worth showing.

use alloc::vec::Vec;

use super::clean::{ESC, control_len};
use super::selection::Selection;
use super::span::Span;
use crate::budget::Room;

/// The parts of `row` to show: its last frame, or the two ends of that if it is wider than `width`.
/// The byte at offset `focus` in the source is among them.
pub(super) fn parts<'a>(
    selection: &Selection<'_, 'a>,
    row: Span<'a>,
    width: usize,
    focus: Option<u64>,
) -> Vec<Span<'a>> {
    let source = selection.source;
    let mut parts = Vec::new();
    let last = last_frame(row);
    let focus = focus.map(|focus| (focus - row.start.byte) as usize);
    if let Some(focus) = focus.filter(|&focus| focus < row.index_of(last.start)) {
        let end = memchr::memchr(b'\r', &row.bytes[focus..])
            .map_or(row.index_of(last.start), |at| focus + at + 1);
        let frame = last_frame(row.before(end));
        clip(selection, frame, width, focus.checked_sub(row.index_of(frame.start)), &mut parts);
    }
    // With the end of its line gone, the last frame that is held is just one of many.
    if last.start == row.start || source.ends_line(row.end) {
        let focus = focus.and_then(|focus| focus.checked_sub(row.index_of(last.start)));
        clip(selection, last, width, focus, &mut parts);
    }
    parts
}

fn clip<'a>(
    selection: &Selection<'_, 'a>,
    frame: Span<'a>,
    width: usize,
    focus: Option<usize>,
    parts: &mut Vec<Span<'a>>,
) {
    /// Cutting less than a marker's worth saves nothing.
    const SLACK: usize = 40;
    let (source, cleaner) = (selection.source, selection.cleaner);
    let room = |size| Room { size, ..selection.room };
    let (has_start, has_end) = (!source.is_ragged(frame.start), !source.is_ragged(frame.end));
    let narrow =
        || frame.bytes.len() <= width || frame.head(cleaner, room(width + SLACK)).end == frame.end;
    if has_start && has_end && narrow() {
        return parts.push(frame);
    }
    parts.extend(has_start.then(|| frame.head(cleaner, room(width / 2))));
    if let Some(focus) = focus {
        let lead = frame.before(focus).tail(cleaner, room(width / 12));
        parts.push(frame.between(lead.start, frame.end).head(cleaner, room(width / 3)));
    }
    parts.extend(has_end.then(|| frame.tail(cleaner, room(width / 2))));
}

/// The end of `row` from its last redraw that has something to show, if that draws over anything.
fn last_frame(row: Span<'_>) -> Span<'_> {
    let bytes = row.bytes;
    let redraws = memchr::memrchr2_iter(b'\r', b'G', bytes)
        .map(|at| at + 1)
        .filter(|&at| ends_with_redraw(&bytes[..at]));
    let mut frame_end = bytes.len();
    for start in redraws {
        if !is_blank(&bytes[start..frame_end]) {
            return if is_blank(&bytes[..start]) { row } else { row.after(start) };
        }
        frame_end = start;
    }
    row
}

/// Whether `bytes` end by sending the cursor back to the start of the line.
pub(super) fn ends_with_redraw(bytes: &[u8]) -> bool {
    matches!(bytes, [.., b'\r'] | [.., ESC, b'[', b'G'] | [.., ESC, b'[', b'0' | b'1', b'G'])
}

fn is_blank(mut bytes: &[u8]) -> bool {
    while let [0..=b' ', ..] = bytes {
        bytes = &bytes[control_len(bytes)..];
    }
    bytes.is_empty()
}
