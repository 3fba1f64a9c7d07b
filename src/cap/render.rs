//! A source to its capped text: choose the spans, clean them, and mark what lies between.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;
use core::ops::Range;

use super::clean::{Atom, Cleaner, Legend, end_line};
use super::marker::{LineNumber, Marker};
use super::selection::Selection;
use super::source::Source;
use super::span::{Pos, Span};
use super::{Cap, Capped, Gap, Keep, Reason, clip, plain, rescue};
use crate::budget::Room;

pub(super) fn lay_out(cap: &Cap, source: &Source<'_>, room: Room) -> Capped {
    let hint_size = |hint: &str| room.unit.len(hint) + "; ".len();
    let hint = cap.hint.as_deref().filter(|hint| hint_size(hint) <= room.size / 2);
    let mut size = room.size - hint.map_or(0, hint_size);
    // A selection prices ordinary markers. A rarer wording or a legend may need another round.
    for round in 0.. {
        let mut selection = Selection::new(source, cap.cleaner(), Room { size, ..room });
        match cap.keep {
            Keep::Failures => rescue::select(&mut selection, &cap.patterns),
            keep => plain::select(&mut selection, keep, cap.paged),
        }
        let mut capped = write(&selection, cap.paged, hint);
        let excess = room.unit.len(&capped.text).saturating_sub(room.size);
        if excess > 0 && selection.shown().next().is_none() {
            let stubs = ["[…]", "…", "."];
            capped.text = stubs
                .into_iter()
                .find(|stub| room.unit.len(stub) <= room.size)
                .unwrap_or("")
                .into();
        } else if excess > 0 {
            size =
                (size - selection.spare()).saturating_sub(excess.saturating_mul(1 << (round / 2)));
            continue;
        }
        return capped;
    }
    unreachable!("the room shrinks each round, and nothing is shown in none")
}

fn write(selection: &Selection<'_, '_>, paged: bool, hint: Option<&str>) -> Capped {
    let source = selection.source;
    let gaps = || {
        let starts = [source.start].into_iter().chain(selection.shown().map(|shown| shown.end));
        let ends = selection.shown().map(|shown| shown.start).chain([source.end]);
        starts.zip(ends).map(|(start, end)| start..end)
    };
    let largest = gaps().max_by_key(|gap| gap.end.byte - gap.start.byte);
    let mut page = Page { plain_line_ends: selection.plain_line_ends, ..Page::default() };
    let mut listed = Vec::with_capacity(gaps().count());
    let mut numbered = selection.numbered.values().peekable();
    let mut shown = selection.shown().filter_map(|shown| source.get(shown));
    for gap in gaps() {
        if gap.start.byte < gap.end.byte {
            let mut marker = describe(source, gap.clone());
            let is_next_page = |&next: &Pos| {
                paged && gap.end == source.end && ![source.start, source.end].contains(&next)
            };
            marker.resume = Some(source.past_binary(gap.start)).filter(is_next_page);
            marker.hint = hint.filter(|_| largest.as_ref() == Some(&gap));
            page.end_frame();
            _ = write!(page.text, "{marker}");
            let (bytes, lines) =
                (gap.start.byte..gap.end.byte, gap.start.line..=gap.end.last_line());
            listed.push(Gap { bytes, lines, reason: marker.reason });
        }
        let Some(mut span) = shown.next() else { break };
        while let Some(&pos) = numbered.next_if(|pos| pos.byte < span.end.byte) {
            page.write(selection.cleaner, span.between(span.start, pos));
            page.end_frame();
            _ = write!(page.text, "{}", LineNumber(pos.line));
            span = span.between(pos, span.end);
        }
        page.write(selection.cleaner, span);
    }
    page.legend.write(&mut page.text);
    Capped {
        text: page.text,
        total_bytes: source.end.byte,
        total_lines: source.end.last_line(),
        gaps: listed,
    }
}

#[derive(Default)]
struct Page {
    text: String,
    legend: Legend,
    plain_line_ends: bool,
    /// Whether a carriage return is waiting to learn if a line feed follows.
    returned: bool,
}

impl Page {
    fn write(&mut self, cleaner: Cleaner, span: Span<'_>) {
        for atom in cleaner.atoms(span.bytes) {
            self.legend.note(atom);
            match atom {
                Atom::Text(text) if self.plain_line_ends => self.write_frames(text),
                _ => atom.write(&mut self.text),
            }
        }
    }

    fn write_frames(&mut self, text: &str) {
        for (index, frame) in text.split('\r').enumerate() {
            self.returned |= index > 0;
            if frame.starts_with('\n') {
                self.returned = false;
            } else if !frame.is_empty() {
                self.end_frame();
            }
            self.text.push_str(frame);
        }
    }

    fn end_frame(&mut self) {
        // A return straight after a marker or a line number has nothing to end.
        if core::mem::take(&mut self.returned) && !self.text.ends_with("] ") {
            end_line(&mut self.text);
        }
    }
}

/// A marker that says the most that is known to be true of `gap`.
fn describe<'h>(source: &Source<'_>, gap: Range<Pos>) -> Marker<'h> {
    let mut marker = Marker::new(source, gap.clone());
    let binary = source.binary_bytes(&gap);
    if binary > 0 {
        marker.reason = Reason::NotText;
        marker.wholly = binary == gap.end.byte - gap.start.byte;
    } else if repeats_line_before(source, &gap) {
        marker.reason = Reason::Repeats;
    } else if gap.start.line == gap.end.line
        && !source.is_one_line()
        && source.get(&gap).is_some_and(|gap| clip::ends_with_redraw(gap.bytes))
    {
        marker.reason = Reason::Redrawn;
    }
    marker
}

/// Whether `gap` is two or more copies of the line before it.
fn repeats_line_before(source: &Source<'_>, gap: &Range<Pos>) -> bool {
    if !gap.start.starts_line || !gap.end.starts_line || gap.end.line - gap.start.line < 2 {
        return false;
    }
    let pieces =
        &source.pieces[source.pieces.partition_point(|piece| piece.end.byte < gap.start.byte)..];
    let Some(&first) = pieces.first().filter(|piece| piece.start.byte < gap.start.byte) else {
        return false;
    };
    let before = first.between(first.start, gap.start);
    let line = before.after(
        memchr::memrchr(b'\n', &before.bytes[..before.bytes.len() - 1]).map_or(0, |at| at + 1),
    );
    let mut at = gap.start;
    for piece in pieces.iter().take_while(|piece| piece.start.byte <= gap.end.byte) {
        if at.byte < piece.start.byte {
            let copy = line.bytes.len() as u64;
            if !source
                .runs
                .iter()
                .any(|run| run.start + copy <= at.byte && piece.start.byte <= run.end)
            {
                return false;
            }
            at = piece.start;
        }
        let held =
            piece.between(at, if piece.end.byte < gap.end.byte { piece.end } else { gap.end });
        if !held.bytes.is_empty()
            && (!held.bytes.starts_with(line.bytes)
                || held.bytes[line.bytes.len()..]
                    != held.bytes[..held.bytes.len() - line.bytes.len()])
        {
            return false;
        }
        at = held.end;
    }
    line.start.starts_line && at == gap.end
}
