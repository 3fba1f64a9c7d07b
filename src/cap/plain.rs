//! The plain layouts: the head, the tail, or both.

use super::Keep;
use super::selection::Selection;
use super::span::Span;
use crate::budget::Room;

/// With `whole_lines`, a line is cut only if it is too long by itself or holds binary data.
pub(super) fn select(selection: &mut Selection<'_, '_>, keep: Keep, whole_lines: bool) {
    let reserved = match keep {
        Keep::Head => 0,
        Keep::Tail => selection.room.size,
        Keep::HeadAndTail | Keep::Failures => selection.spare() / 2,
    };
    let source = selection.source;
    for &piece in &source.pieces {
        let cut = |selection: &Selection<'_, '_>, room| {
            to_line_end(piece, piece.head(selection.cleaner, room), whole_lines)
        };
        if take_most(selection, reserved, cut) < piece.bytes.len() {
            break;
        }
    }
    for &piece in source.pieces.iter().rev().filter(|_| keep != Keep::Head) {
        let cut = |selection: &Selection<'_, '_>, room| {
            to_line_start(piece, piece.tail(selection.cleaner, room))
        };
        if take_most(selection, 0, cut) < piece.bytes.len() {
            break;
        }
    }
}

/// Takes the longest cut that leaves `reserved` to spare, and returns its raw length.
fn take_most<'a>(
    selection: &mut Selection<'_, 'a>,
    reserved: usize,
    cut: impl Fn(&Selection<'_, 'a>, Room) -> Span<'a>,
) -> usize {
    let mut size = selection.spare().saturating_sub(reserved);
    // A cut changes its marker, which is then a few characters longer at worst.
    for step in 0.. {
        let span = cut(selection, Room { size, ..selection.room });
        if size > 0 && selection.take(&[span]) {
            return span.bytes.len();
        }
        let Some(smaller) = size.min(selection.size(span)).checked_sub(1 << step) else { break };
        size = smaller;
    }
    0
}

/// Moves a cut back to a line end, unless that would give up over half of the text.
fn to_line_end<'a>(piece: Span<'a>, head: Span<'a>, always: bool) -> Span<'a> {
    match memchr::memrchr(b'\n', head.bytes) {
        Some(at) if head.end != piece.end && (always || at >= head.bytes.len() / 2) => {
            head.before(at + 1)
        }
        _ => head,
    }
}

fn to_line_start<'a>(piece: Span<'a>, tail: Span<'a>) -> Span<'a> {
    let at_boundary = tail.start.starts_line || tail.start == piece.start;
    match memchr::memchr(b'\n', tail.bytes) {
        Some(at) if !at_boundary && at < tail.bytes.len() / 2 => tail.after(at + 1),
        _ => tail,
    }
}
