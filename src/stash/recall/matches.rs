//! The lines that have a literal, with their context, as `grep -n -C` prints them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::iter::successors;
use core::ops::Range;

use super::Refusal;
use super::arguments::Arguments;
use super::frame::{Resume, counted, first_rows, fitting, too_small};
use super::literal::Literal;
use super::source::Source;
use crate::Budget;
use crate::stash::body::Part;
use crate::stash::excerpt::Excerpt;

const DEFAULT_CONTEXT: u64 = 2;
const MAX_CONTEXT: u64 = 100;
/// The bytes that are shown of a long line: the first of these that leaves room for other rows.
const WIDTHS: [usize; 6] = [400, 200, 100, 50, 24, 12];

pub(super) fn answer(
    source: &Source<'_>,
    range: Range<u64>,
    literal: &str,
    arguments: &Arguments,
    budget: &Budget,
) -> Result<String, Refusal> {
    let mut found = Matches::new(budget);
    for part in source.body.parts() {
        let within = part.within(&range);
        let text = &part.bytes[within.clone()];
        let seams = part.seams.as_deref().filter(|_| !arguments.raw);
        Literal::new(literal, arguments.ignore_case, text, seams)
            .for_each(text, |at| found.add(part, within.start + at.start..within.start + at.end));
    }
    let header = header(source, &range, found.total, budget);
    if found.total == 0 {
        return fitting(budget, format!("[{header}; {}]", advice(literal, arguments.ignore_case)))
            .or_else(|_| fitting(budget, format!("[{header}]")));
    }
    let context = arguments.context.unwrap_or(DEFAULT_CONTEXT).min(MAX_CONTEXT);
    let mut contexts = successors(Some(context), |&context| (context > 0).then_some(context / 2));
    contexts.find_map(|context| found.page(&header, context)).ok_or_else(too_small)
}

fn header(source: &Source<'_>, range: &Range<u64>, total: u64, budget: &Budget) -> String {
    let (body, matches) = (&source.body, counted(total, "match", "matches"));
    let scope = match body.hole() {
        Some(hole) if range.start < hole.end && hole.start < range.end => "the ends that were kept",
        _ if *range == (0..body.len()) => &counted(body.lines(), "line", "lines"),
        _ => "that range",
    };
    format!("{}: {matches} in {scope}", source.label_in(budget))
}

fn advice(literal: &str, ignores_case: bool) -> &'static str {
    if literal.contains(['|', '*', '\\', '^', '$']) {
        "`find` is literal text, not a regular expression"
    } else if ignores_case {
        "try a shorter text"
    } else {
        "try a shorter text, or ignore_case"
    }
}

/// The first matches, which are more than a page, and the count of all.
struct Matches<'s> {
    budget: &'s Budget,
    spots: Vec<Spot<'s>>,
    /// The size of the spots' rows.
    size: usize,
    is_full: bool,
    total: u64,
}

/// A line with matches, or a piece of a long one.
struct Spot<'s> {
    excerpt: Excerpt<'s>,
    row: String,
    resume: Resume,
    earlier_matches: u64,
}

impl<'s> Matches<'s> {
    fn new(budget: &'s Budget) -> Self {
        Self { budget, spots: Vec::new(), size: 0, is_full: false, total: 0 }
    }

    #[inline]
    fn add(&mut self, part: &'s Part, at: Range<usize>) {
        if !self.is_full && !self.spots.last().is_some_and(|last| last.shows(part, &at)) {
            self.add_spot(part, at.start);
        }
        self.total += 1;
    }

    fn add_spot(&mut self, part: &'s Part, at: usize) {
        let (excerpt, row) = self.row(part, at, ':');
        let resume = match excerpt.is_whole_line() && excerpt.shown.start > 0 {
            true => Resume::Line(excerpt.line),
            false => Resume::Byte(part.start + at as u64),
        };
        self.is_full = self.size > self.budget.limit();
        self.size += self.budget.measure(&row);
        self.spots.push(Spot { excerpt, row, resume, earlier_matches: self.total });
    }

    fn row(&self, part: &'s Part, at: usize, separator: char) -> (Excerpt<'s>, String) {
        let row = |width| {
            let excerpt = Excerpt::around(part, at, width);
            let row = excerpt.row(separator);
            (excerpt, row)
        };
        let is_short = |(_, row): &(_, String)| self.budget.measure(row) <= self.budget.limit() / 3;
        let [wide @ .., narrowest] = WIDTHS;
        wide.into_iter().map(row).find(is_short).unwrap_or_else(|| row(narrowest))
    }

    fn page(&self, header: &str, context: u64) -> Option<String> {
        // When full, the last spot only tells where to go on.
        let showable = self.spots.len() - usize::from(self.is_full);
        let mut written = None;
        let groups = (0..showable).map(|index| self.group(index, context, &mut written));
        let rest = |count: usize| {
            self.spots.get(count).map(|next| (self.total - next.earlier_matches, next.resume))
        };
        first_rows(self.budget, header, groups, rest)
    }

    /// A spot's row, with the context that neither the last line `written` nor the next spot has.
    fn group(&self, index: usize, context: u64, written: &mut Option<u64>) -> String {
        let Spot { excerpt: Excerpt { part, line, .. }, row, .. } = &self.spots[index];
        let unwritten = written.map_or(0, |last| last + 1);
        let first = line.saturating_sub(context).max(part.first_line).max(unwritten);
        let next = self.spots.get(index + 1).map_or(u64::MAX, |next| next.excerpt.line);
        let last = (line + context).min(part.last_line()).min(next - 1).max(*line);
        let beside = |line| self.row(part, part.start_of(line), '-').1;
        let is_apart = written.replace(last).is_some() && first > unwritten && context > 0;
        let mut group = String::from(if is_apart { "--\n" } else { "" });
        group.extend((first..*line).map(beside));
        group.push_str(row);
        group.extend((line + 1..=last).map(beside));
        group
    }
}

impl Spot<'_> {
    fn shows(&self, part: &Part, at: &Range<usize>) -> bool {
        let Excerpt { shown, part: own, .. } = &self.excerpt;
        let last = if self.excerpt.is_whole_line() { at.start } else { at.end };
        own.start == part.start && last <= shown.end
    }
}
