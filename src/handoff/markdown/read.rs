//! Cuts Markdown into headings and blocks.

use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::detail::{self, DASH};
use super::escape::{WRAPPERS, unquote};
use super::heading::{Habit, Heading, SECTION_LEVEL, SECTION_TAGS, Style};
use super::lines::{self, Line, Role};
use super::outline::Outline;
use super::tags;
use crate::handoff::section::Kind;
use crate::handoff::{Handoff, Item, Section};

impl Handoff {
    /// Reads a handoff, or any summary, as models and people write them. It cannot fail: text
    /// outside any section goes to the notes, and unknown sections to [`others`](Self::others).
    ///
    /// ```
    /// use hayloft::handoff::{Handoff, Section};
    ///
    /// let handoff = Handoff::from_markdown("PROGRESS:\r\n* [x] lexer\r\n* [ ] parser\r\n");
    /// assert_eq!(handoff[Section::Done][0].text, "lexer");
    /// assert_eq!(handoff[Section::InProgress][0].text, "parser");
    /// ```
    pub fn from_markdown(markdown: &str) -> Self {
        let mut lines = lines::split(markdown.trim_start_matches('\u{feff}'));
        remove_margin(&mut lines);
        remove_outer_fence(&mut lines);
        lines::mark_code(&mut lines);
        let outline = Outline::new(Habit::of(&lines));
        let mut reader =
            Reader { outline, style: Style::Marked, is_indented: false, follows_rule: false };
        let mut at = 0;
        while at < lines.len() {
            at += reader.block(&mut lines[at..]);
        }
        reader.outline.finish()
    }
}

/// The item that `body` spells, once it is out of its list and unescaped.
pub(crate) fn read_item(section: Option<Section>, body: &str, is_paragraph: bool) -> Item {
    let (item, form, rest) = tags::read(body);
    let item = Item { paragraph: is_paragraph || form.paragraph, ..item };
    if let Some((text, detail)) = form.quoted.then(|| quoted_parts(rest)).flatten() {
        return Item { text: text.into(), detail: detail.into(), ..item };
    }
    let (text, detail) = detail::split(Kind::of(section), rest, item.paragraph);
    Item { text: text.into(), detail: detail.into(), ..item }
}

fn quoted_parts(body: &str) -> Option<(String, String)> {
    let (text, rest) = unquote(body)?;
    let (detail, rest) = rest.strip_prefix(DASH).and_then(unquote).unwrap_or((String::new(), rest));
    rest.is_empty().then_some((text, detail))
}

struct Reader {
    outline: Outline,
    /// The style of the last heading.
    style: Style,
    /// Whether the last block was indented under that heading.
    is_indented: bool,
    follows_rule: bool,
}

impl Reader {
    /// Reads the block that `lines` start with, and gives the number of its lines.
    fn block(&mut self, lines: &mut [Line<'_>]) -> usize {
        let line = lines[0];
        if line.is_blank() {
            return 1;
        }
        let follows_rule = mem::replace(&mut self.follows_rule, lines::is_rule(line.body));
        if let Some(closes) = wrapper_tag(&line) {
            if closes {
                self.leave_section();
            }
            return 1;
        }
        let lists_paths =
            self.style == Style::Tag && Kind::of(self.outline.section()) == Kind::Name;
        if lists_paths && !line.body.starts_with(['<', '#', '-']) {
            self.outline.add_item(Item::new(line.body));
            return 1;
        }
        if let Some((heading, level)) = self.heading(lines) {
            // Pi joins two summaries with a rule and a bold line.
            let is_top = follows_rule && heading.style == Style::Bold;
            return self.enter(&heading, if is_top { SECTION_LEVEL } else { level }, lines);
        }
        if self.follows_rule {
            self.outline.end_topic();
            return 1;
        }
        let marker = lines::list_marker(line.body);
        // Claude Code indents its sections, and ends with words of its own.
        let is_outer_prose = line.indent == 0 && marker.is_none() && line.role == Role::Text;
        if self.style == Style::Numbered && self.is_indented && is_outer_prose {
            self.leave_section();
        }
        self.is_indented = line.indent > 0;
        match marker {
            Some((_, text)) => self.list_item(text, lines),
            None => self.paragraph(lines, true),
        }
    }

    fn leave_section(&mut self) {
        self.outline.leave_section();
        self.style = Style::Marked;
    }

    fn heading<'t>(&self, lines: &[Line<'t>]) -> Option<(Heading<'t>, usize)> {
        let heading = Heading::at(lines)?;
        let is_nested = lines[0].indent >= 2
            && matches!(heading.style, Style::Numbered | Style::Bulleted | Style::Plain);
        Some((heading, self.outline.level_of(&heading).filter(|_| !is_nested)?))
    }

    fn enter<'t>(&mut self, heading: &Heading<'t>, level: usize, lines: &mut [Line<'t>]) -> usize {
        self.outline.enter(heading, level);
        (self.style, self.is_indented) = (heading.style, false);
        if heading.rest.is_empty() {
            return 1 + usize::from(heading.is_underlined);
        }
        lines[0] = Line::new(heading.rest);
        self.paragraph(lines, self.outline.section() == Some(Section::Goal))
    }

    fn list_item(&mut self, first: &str, lines: &[Line<'_>]) -> usize {
        let (start, mut len) = (lines[0], 1);
        for (at, line) in lines.iter().enumerate().skip(1).filter(|(_, line)| !line.is_blank()) {
            let is_inside = line.role == Role::Code || line.indent >= start.indent + 2;
            if !is_inside && (at > len || self.interrupts(&lines[at..])) {
                break;
            }
            len = at + 1;
        }
        let indents =
            lines[1..len].iter().filter(|line| line.role != Role::Code && !line.is_blank());
        let indents = indents.map(|line| line.indent).filter(|&indent| indent > start.indent);
        let margin = indents.fold(start.indent + start.body.len() - first.len(), usize::min);
        self.outline.add(joined(first, &lines[1..len], margin).trim_start(), false);
        len
    }

    /// Reads a paragraph, a table or a code block.
    fn paragraph(&mut self, lines: &[Line<'_>], stays_paragraph: bool) -> usize {
        let continues = |&at: &usize| match lines[0].role {
            Role::OpensCode => lines[at].role == Role::Code,
            _ => !lines[at].is_blank() && !self.interrupts(&lines[at..]),
        };
        let lines = &lines[..1 + (1..lines.len()).take_while(continues).count()];
        let kind = Kind::of(self.outline.section());
        if lines.iter().all(|line| is_own_item(kind, line)) {
            lines.iter().for_each(|line| self.outline.add(line.body, false));
        } else if let Some(rows) = reason_table(lines).filter(|_| kind == Kind::Reasoned) {
            rows.into_iter().for_each(|row| self.outline.add_item(row));
        } else {
            self.outline.add(&joined(lines[0].body, &lines[1..], lines[0].indent), stays_paragraph);
        }
        lines.len()
    }

    /// Whether `lines` start a new block with no blank line before it.
    fn interrupts(&self, lines: &[Line<'_>]) -> bool {
        let line = &lines[0];
        line.role == Role::OpensCode
            || lines::list_marker(line.body).is_some()
            || lines::is_rule(line.body)
            || wrapper_tag(line).is_some()
            || self
                .heading(lines)
                .is_some_and(|(heading, _)| !heading.is_underlined || heading.is_exact())
    }
}

fn joined(first: &str, rest: &[Line<'_>], margin: usize) -> String {
    [first].into_iter().chain(rest.iter().flat_map(|line| ["\n", line.dedent(margin)])).collect()
}

/// Whether a line is an item even with no list marker.
fn is_own_item(kind: Kind, line: &Line<'_>) -> bool {
    let is_path = !line.body.contains(char::is_whitespace)
        && line.body.contains(['/', '.', '-'])
        && !line.body.ends_with(['.', ':', '|']);
    let is_path = is_path || (detail::noted_path(line.body).is_some() && !line.body.ends_with(':'));
    line.role == Role::Text
        && match kind {
            Kind::Statement | Kind::Reasoned => tags::check_box(line.body).is_some(),
            _ => (kind == Kind::Name && is_path) || detail::marked_literal(line.body).is_some(),
        }
}

/// The rows of a table that has decisions in one column and their reasons in the other.
fn reason_table(lines: &[Line<'_>]) -> Option<Vec<Item>> {
    fn cells<'t>(line: &Line<'t>) -> Option<(&'t str, &'t str)> {
        let (left, right) = line.body.strip_prefix('|')?.strip_suffix('|')?.split_once('|')?;
        (!right.contains('|')).then(|| (left.trim(), right.trim()))
    }
    let [header, rule, rows @ ..] = lines else { return None };
    let is_rule = !rule.body.contains(char::is_alphanumeric);
    cells(header).filter(|(_, right)| {
        is_rule && !rows.is_empty() && detail::is_label(Kind::Reasoned, right)
    })?;
    rows.iter()
        .map(|row| cells(row).map(|(text, reason)| Item::new(text).with_detail(reason)))
        .collect()
}

/// If the line is a tag around the document or one of its sections, whether it closes that.
fn wrapper_tag(line: &Line<'_>) -> Option<bool> {
    let tag = line.body.strip_prefix('<')?.strip_suffix('>')?;
    match tag.strip_prefix('/') {
        Some(tag) => (WRAPPERS.contains(&tag) || SECTION_TAGS.contains(&tag)).then_some(true),
        None => WRAPPERS.contains(&tag).then_some(false),
    }
}

/// Undoes an indent that the whole document has.
fn remove_margin(lines: &mut [Line<'_>]) {
    let indents = lines.iter().filter(|line| !line.is_blank()).map(|line| line.indent);
    if let Some(margin @ 1..) = indents.min() {
        lines.iter_mut().for_each(|line| *line = Line::new(line.dedent(margin)));
    }
}

/// Turns a code fence around the whole document into a wrapper tag.
fn remove_outer_fence(lines: &mut [Line<'_>]) {
    let fences: Vec<_> = (0..lines.len()).filter_map(|at| Some((at, lines[at].fence()?))).collect();
    let Some((&(start, outer), inner)) = fences.split_first() else { return };
    let headings = |from, to| (from..to).filter_map(|at| Heading::at(&lines[at..]));
    let info = outer.info.trim().to_ascii_lowercase();
    let is_outer = ["", "markdown", "md", "text", "handoff"].contains(&info.as_str())
        && lines::list_marker(lines[start].body).is_none()
        && !headings(0, start).any(|h| h.is_exact() || (h.style == Style::Marked && h.number > 1))
        && headings(start + 1, inner.first().map_or(lines.len(), |&(at, _)| at))
            .any(|h| h.is_exact());
    if !is_outer {
        return;
    }
    lines[start] = Line::new("<handoff>");
    // With an even number of fences left, the reply was cut off before the closing one.
    let end = inner.iter().rev().find(|&&(at, _)| outer.is_closed_by(&lines[at]));
    if let Some(&(end, _)) = end.filter(|_| inner.len() % 2 == 1) {
        lines[end] = Line::new("</handoff>");
    }
}
