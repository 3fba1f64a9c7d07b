//! Keeps as much of the start of a brief as fits, and says what it left out.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Brief;
use crate::Budget;
use crate::budget::Room;
use crate::cap::one_line;

const ELLIPSIS: &str = "…";
/// Naming the missing sections is worth no more than this part of the room.
const MARKER_SHARE: usize = 3;

/// Whole lines under a heading.
pub(super) struct Section {
    name: &'static str,
    heading: String,
    body: String,
    /// Half an id would mislead, so a list is cut only between lines.
    is_list: bool,
}

impl Section {
    pub(super) fn head(body: String) -> Option<Self> {
        Some(Self { name: "task", heading: String::new(), body, is_list: false })
    }

    pub(super) fn prose(name: &'static str, body: String) -> Option<Self> {
        let heading = format!("{}{}:\n", name[..1].to_ascii_uppercase(), &name[1..]);
        (!body.is_empty()).then_some(Self { name, heading, body, is_list: false })
    }

    pub(super) fn list(name: &'static str, items: impl Iterator<Item = String>) -> Option<Self> {
        let body = items.map(|item| format!("- {}\n", one_line(&item))).collect();
        Some(Self { is_list: true, ..Self::prose(name, body)? })
    }

    /// As much as fits in `room`, and how many lines of the body that does not finish.
    fn start(&self, Room { unit, size }: Room) -> (String, usize) {
        let cut_mark = if self.is_list { String::new() } else { format!("{ELLIPSIS}\n") };
        let size = size.saturating_sub(unit.len(&self.heading) + unit.len(&cut_mark));
        // The last line feed is never taken, so something is always left for the marker to count.
        let body = &self.body[..self.body.len() - 1];
        let mut start = unit.prefix(body, size);
        if !self.is_list && body[start.len()..].starts_with('\n') {
            // The line is whole, so its line feed takes the place of the mark.
            start = &body[..=start.len()];
        }
        let (lines, part) = start.split_at(start.rfind('\n').map_or(0, |at| at + 1));
        // A part that is only the mark of a quote or an item says nothing.
        let has_part = !self.is_list && part.len() > "> ".len();
        let text = match (lines, has_part) {
            ("", false) => String::new(),
            (_, false) => [&self.heading, lines].concat(),
            (_, true) => [&self.heading, start, &cut_mark].concat(),
        };
        (text, count_lines(&self.body[lines.len()..]))
    }
}

/// `sections` starts with the head.
pub(super) fn fit(sections: &[Section], budget: &Budget) -> Brief {
    let text = joined(sections);
    if budget.fits(&text) {
        return Brief { text, omitted: Vec::new() };
    }
    budget.fill(|room| {
        let cuts = (1..sections.len()).rev().map(|whole| sections.split_at(whole));
        let mut layouts = cuts.filter_map(|(kept, rest)| cut(kept, rest, room));
        layouts.next().unwrap_or_else(|| head_alone(sections, room))
    })
}

/// All of `kept`, what fits of the first of `rest`, and a marker.
fn cut(kept: &[Section], rest: &[Section], Room { unit, size }: Room) -> Option<Brief> {
    let mut text = joined(kept);
    let left = size.checked_sub(unit.len(&text))?;
    let longest = |marker: Marker| unit.len(&marker(rest, Some(count_lines(&rest[0].body))));
    let has_room_for_names = longest(names) <= left.min(size / MARKER_SHARE);
    let marker: Marker = if has_room_for_names { names } else { total };
    let (start, unfinished) =
        rest[0].start(Room { unit, size: left.checked_sub(longest(marker))? });
    text += &start;
    text += &marker(rest, (!start.is_empty()).then_some(unfinished));
    Some(Brief { text, omitted: names_of(rest) })
}

/// For a room with no space for a marker.
fn head_alone(sections: &[Section], Room { unit, size }: Room) -> Brief {
    let head = &sections[0].body;
    let left = size.checked_sub(unit.len(ELLIPSIS));
    let start = left.map_or("", |left| unit.prefix(head, left));
    let text = [start, if left.is_some() { ELLIPSIS } else { "" }].concat();
    Brief { text, omitted: names_of(&sections[usize::from(start.len() == head.len())..]) }
}

/// Says that sections are left out: all of them, or all but so many lines of the first.
type Marker = fn(&[Section], Option<usize>) -> String;

fn names(sections: &[Section], unfinished: Option<usize>) -> String {
    let part = unfinished.map_or(String::new(), |count| format!("{} of ", lines(count)));
    format!("[{ELLIPSIS} omitted: {part}{}]\n", names_of(sections).join(", "))
}

fn total(sections: &[Section], unfinished: Option<usize>) -> String {
    let whole = |section: &Section| count_lines(&section.body);
    let first = unfinished.unwrap_or_else(|| whole(&sections[0]));
    format!(
        "[{ELLIPSIS} {} omitted]\n",
        lines(first + sections[1..].iter().map(whole).sum::<usize>())
    )
}

fn lines(count: usize) -> String {
    format!("{count} line{}", if count == 1 { "" } else { "s" })
}

fn count_lines(text: &str) -> usize {
    bytecount::count(text.as_bytes(), b'\n')
}

fn names_of(sections: &[Section]) -> Vec<&'static str> {
    sections.iter().map(|section| section.name).collect()
}

fn joined(sections: &[Section]) -> String {
    sections.iter().flat_map(|section| [&*section.heading, &section.body]).collect()
}
