//! Lines that may be headings, and the style that a document writes its headings in.

use super::lines::{self, Line, Role};
use super::names::{Name, Route};
use crate::handoff::Section;

/// The level of a heading whose style has none, when it is the document's style.
pub(super) const SECTION_LEVEL: usize = 2;
/// The same when it is not: below any that has.
pub(super) const LOWEST_LEVEL: usize = 7;
/// A longer line is a heading only if it starts with `#`.
const MAX_LABEL_BYTES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// `## Goal`, or underlined.
    Marked,
    /// `1. Goal:`
    Numbered,
    /// `**Goal**`
    Bold,
    /// `Goal:` or `GOAL`
    Plain,
    /// `- Goal:`
    Bulleted,
    /// `<read-files>`
    Tag,
}

#[derive(Clone, Copy)]
pub(super) struct Heading<'t> {
    pub(super) style: Style,
    /// The level of a marked heading, or the number of a numbered one.
    pub(super) number: usize,
    pub(super) label: &'t str,
    /// The text after it on its line.
    pub(super) rest: &'t str,
    pub(super) name: Option<Name>,
    /// Nothing but its words sets it apart.
    pub(super) is_bare: bool,
    pub(super) is_underlined: bool,
}

impl<'t> Heading<'t> {
    /// The heading that the first of `lines` could be.
    pub(super) fn at(lines: &[Line<'t>]) -> Option<Self> {
        let line = lines.first().filter(|line| line.role == Role::Text && !line.is_blank())?;
        if line.indent > 3 || lines::is_rule(line.body) {
            return None;
        }
        Self::hashed(line.body)
            .or_else(|| Self::tagged(line.body))
            .or_else(|| Self::underlined(line.body, lines.get(1)?))
            .or_else(|| Self::unmarked(line.body))
    }

    fn new(style: Style, number: usize, label: &'t str) -> Self {
        let label = undecorated(label);
        let name = Name::loose(unnumbered(label));
        Self { style, number, label, rest: "", name, is_bare: false, is_underlined: false }
    }

    fn hashed(body: &'t str) -> Option<Self> {
        let (level, text) = lines::hashes(body)?;
        let unclosed = text.trim_end_matches('#');
        let heading =
            Self::new(Style::Marked, level, if unclosed.ends_with(' ') { unclosed } else { text });
        // `#Goal` lacks only a space, while `#12` and `#include` are text.
        let is_spaced = text.is_empty() || text.starts_with(char::is_whitespace);
        (is_spaced || (heading.is_exact() && text.starts_with(char::is_uppercase)))
            .then_some(heading)
    }

    fn tagged(body: &'t str) -> Option<Self> {
        let tag = body.strip_prefix('<')?.strip_suffix('>')?;
        SECTION_TAGS.contains(&tag).then(|| Self::new(Style::Tag, 0, tag))
    }

    fn underlined(body: &'t str, next: &Line<'_>) -> Option<Self> {
        let level =
            1 + ['=', '-'].into_iter().position(|c| next.body.chars().all(|mark| mark == c))?;
        if next.body.len() < 3 || !could_be_label(body) || body.starts_with('<') {
            return None;
        }
        let heading = Self { is_underlined: true, ..Self::new(Style::Marked, level, body) };
        // A rule also follows the last item of a list.
        let is_item =
            lines::list_marker(body).is_some_and(|(n, _)| n.is_none() || !heading.is_exact());
        (!is_item).then_some(heading)
    }

    fn unmarked(body: &'t str) -> Option<Self> {
        let (style, number, text) = match lines::list_marker(body) {
            Some((Some(number), text)) => (Style::Numbered, number as usize, text),
            Some((None, text)) => (Style::Bulleted, 0, text),
            None if lines::bold_lead(body).is_some() => (Style::Bold, 0, body),
            None => (Style::Plain, 0, body),
        };
        let labelled = lines::labelled(text);
        let (label, rest) = labelled.unwrap_or((text, ""));
        let is_bare = labelled.is_none() && undecorated(text) == text;
        let label = undecorated(label);
        if !could_be_label(label) || (is_bare && style == Style::Bulleted) {
            return None;
        }
        // Code, paths and quotations are not names, whatever words they hold.
        let could_be_name = !label.contains(['`', '"', '\\', '[', '(', '<', '>', '?', '#', '|']);
        let stands_alone = rest.is_empty() && !is_bare;
        let name = match stands_alone {
            true => Name::loose(unnumbered(label)).filter(|name| could_be_name || !name.is_exact),
            false => Some(could_be_name.then(|| Name::exact(unnumbered(label)))??),
        };
        Some(Self { style, number, label, rest, name, is_bare, is_underlined: false })
    }

    pub(super) fn is_exact(&self) -> bool {
        self.name.is_some_and(|name| name.is_exact)
    }

    pub(super) fn is_firm(&self) -> bool {
        self.name.is_some_and(|name| name.is_firm)
    }
}

/// The tags that Pi and Claude Code put a section in.
pub(super) const SECTION_TAGS: [&str; 3] = ["read-files", "modified-files", "analysis"];

fn could_be_label(text: &str) -> bool {
    !text.is_empty() && text.len() <= MAX_LABEL_BYTES && !text.ends_with(['.', '!', '|'])
}

/// Without bold marks around it or a colon after it.
fn undecorated(label: &str) -> &str {
    let label = label.trim().trim_end_matches(':');
    let whole = lines::bold_lead(label).filter(|(_, rest)| rest.is_empty());
    whole.map_or(label, |(bold, _)| bold).trim_end_matches(':').trim()
}

/// Without a number such as `3.`, `2.1` or `IV.` before it.
pub(super) fn unnumbered(label: &str) -> &str {
    let Some((first, rest)) = label.split_once(' ') else { return label };
    let number = first.trim_end_matches(['.', ')']);
    let is_decimal = number.split('.').all(|part| part.len() < 3 && part.parse::<u8>().is_ok());
    let is_roman = !number.is_empty() && number.chars().all(|c| matches!(c, 'I' | 'V' | 'X'));
    let is_closed = number.len() < first.len();
    let is_number =
        if is_closed { is_decimal || is_roman } else { is_decimal && Name::exact(rest).is_some() };
    if is_number { undecorated(rest) } else { label }
}

/// How a document marks its sections.
#[derive(Clone, Copy)]
pub(super) struct Habit {
    pub(super) style: Style,
    /// The level of its outermost known section.
    pub(super) level: usize,
}

impl Habit {
    pub(super) fn of(lines: &[Line<'_>]) -> Self {
        const UNMARKED: [Style; 4] = [Style::Bulleted, Style::Plain, Style::Bold, Style::Numbered];
        let (mut level, mut counts, mut is_claude_code) = (None, [0_usize; UNMARKED.len()], false);
        let outer = (0..lines.len()).filter(|&at| lines[at].indent < 2);
        for heading in outer.filter_map(|at| Heading::at(&lines[at..])).filter(Heading::is_exact) {
            if heading.style == Style::Marked {
                level = Some(heading.number.min(level.unwrap_or(LOWEST_LEVEL)));
            }
            // Its sections are numbered, whatever headings they quote.
            is_claude_code |= heading.style == Style::Numbered
                && heading.label.eq_ignore_ascii_case("primary request and intent");
            // The parts of a section often have a style of their own.
            let is_part = heading.name.is_some_and(|name| {
                matches!(
                    name.route,
                    Route::To(Section::Done | Section::InProgress | Section::Blocked)
                )
            });
            if let Some(at) = UNMARKED.iter().position(|&style| style == heading.style) {
                counts[at] += if heading.is_firm() && !is_part { 4 } else { 1 };
            }
        }
        let commonest = UNMARKED.into_iter().zip(counts).max_by_key(|&(_, count)| count);
        match (level, commonest) {
            _ if is_claude_code => Self { style: Style::Numbered, level: SECTION_LEVEL },
            (None, Some((style, 1..))) => Self { style, level: SECTION_LEVEL },
            _ => Self { style: Style::Marked, level: level.unwrap_or(SECTION_LEVEL) },
        }
    }
}
