//! Finds the plainest spelling of an item or a heading that reads back exactly.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::detail::{self, DASH};
use super::escape::{escape, needs_quotes, quote};
use super::lines::{self, Role, closing_fence};
use super::outline::QUOTED;
use super::tags::{self, Form};
use crate::handoff::section::Kind;
use crate::handoff::{Handoff, Item, Section};
use crate::message::Text;

/// An item in Markdown, without its list marker.
pub(crate) struct Spelling {
    body: String,
    pub(super) is_listed: bool,
}

impl Spelling {
    pub(crate) fn of(item: &Item, section: Option<Section>) -> Self {
        let item = &Item { topic: Text::default(), ..item.clone() };
        let listed = Form { paragraph: item.paragraph, quoted: false };
        let forms =
            item.paragraph.then_some((Form::default(), false)).into_iter().chain([(listed, true)]);
        let contents = contents(item, Kind::of(section));
        let spellings = forms.flat_map(|form| contents.iter().map(move |content| (form, content)));
        let mut spellings = spellings.map(|((form, is_listed), content)| {
            let body = escape(&tagged(tags::write(item, section, form), content));
            Self { body, is_listed }
        });
        spellings.find(|spelling| spelling.reads_as(item, section)).unwrap_or_else(|| {
            let mut body = tagged(
                tags::write(item, section, Form { quoted: true, ..listed }),
                &quote(&item.text),
            );
            if !item.detail.is_empty() {
                body = format!("{body}{DASH}{}", quote(&item.detail));
            }
            Self { body, is_listed: true }
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.body.len()
    }

    /// Writes its lines. `number` is its place in its list.
    pub(super) fn write(&self, out: &mut String, section: Option<Section>, number: usize) {
        let marker = match section {
            _ if !self.is_listed => String::new(),
            Some(Section::NextSteps) => format!("{number}. "),
            _ => "- ".into(),
        };
        let indent = " ".repeat(marker.len());
        for (at, line) in self.body.split('\n').enumerate() {
            let start = if at == 0 {
                &marker
            } else if line.is_empty() {
                ""
            } else {
                &indent
            };
            out.extend([start, line, "\n"]);
        }
    }

    fn reads_as(&self, item: &Item, section: Option<Section>) -> bool {
        // An item before it shows whether it would join its neighbour.
        let mut page = format!("{}- x\n\n", page_start(section));
        self.write(&mut page, section, 1);
        closing_fence(&page).is_none()
            && (self.is_listed || !could_run_on(&self.body))
            && matches!(only_list(&Handoff::from_markdown(&page), section), [_, read] if read == item)
    }
}

/// Whether another Markdown reader could take the blocks after this paragraph for part of it, as
/// it does after raw HTML or a fence that is indented too far.
fn could_run_on(body: &str) -> bool {
    let lines = lines::marked(body);
    let is_html = |line: &lines::Line<'_>| line.role == Role::Text && line.body.starts_with('<');
    lines.iter().any(|line| is_html(line) || (line.fence().is_some() && line.raw != line.body))
}

/// The ways to put an item's text and detail together, the plainest first.
fn contents(item: &Item, kind: Kind) -> Vec<String> {
    let (text, detail) = (item.text.as_str(), item.detail.as_str());
    if text.trim().is_empty() || text.contains(needs_quotes) || detail.contains(needs_quotes) {
        return Vec::new();
    }
    let is_code = !item.paragraph && !item.is_filler() && !text.contains(['`', '\n']);
    let span = (kind.is_literal() && is_code).then(|| format!("`{text}`"));
    let mut texts: Vec<_> = span.into_iter().chain([text.into()]).collect();
    if is_remark(kind, text) {
        texts.reverse();
    }
    if detail.is_empty() {
        return texts;
    }
    let label = format!("\n{}: ", detail::labels(kind)[0]);
    let is_block = detail::starts_block(detail);
    let ends_clause = kind == Kind::Reasoned && text.trim_end_matches('*').ends_with(['.', ':']);
    let joints = [
        (is_block, "\n"),
        (detail.starts_with("so ") && !detail.starts_with("so that "), ", "),
        (detail::reads_on(detail) || ends_clause, " "),
        (kind == Kind::Reasoned && text.ends_with("**"), ": "),
        (kind != Kind::Statement, DASH),
        (true, label.as_str()),
    ];
    let joints = joints.into_iter().filter(|&(suits, _)| suits);
    joints
        .flat_map(|(_, joint)| texts.iter().map(move |text| format!("{text}{joint}{detail}")))
        .collect()
}

/// Whether `text` is more likely prose, a list or a link than one path or command.
fn is_remark(kind: Kind, text: &str) -> bool {
    let first = text.split_once(' ').map(|(first, _)| first);
    match kind {
        Kind::Name => {
            text.contains("](")
                || first.is_some_and(|it| !it.contains(['/', '\\']) || it.ends_with(','))
        }
        _ => first.is_some_and(|it| {
            !it.starts_with(char::is_lowercase)
                && it.trim_end_matches(':').chars().all(char::is_alphabetic)
        }),
    }
}

fn tagged(tags: String, content: &str) -> String {
    match tags.as_str() {
        "" => content.into(),
        _ if detail::starts_block(content) => format!("{tags}\n{content}"),
        _ => format!("{tags} {content}"),
    }
}

fn page_start(section: Option<Section>) -> String {
    format!("# Handoff\n## {}\n", section.map_or("x", Section::heading))
}

/// The items of `handoff`, if all that it has is `section`.
fn only_list(handoff: &Handoff, section: Option<Section>) -> &[Item] {
    let mut lists = handoff.lists();
    match (lists.next(), lists.next()) {
        (Some((place, items)), None) if place.section() == section => items,
        _ => &[],
    }
}

pub(super) fn title(title: &str) -> String {
    label(title, "# Handoff: ", |read| read.title == title)
}

pub(super) fn other_heading(heading: &str) -> String {
    label(heading, "# Handoff\n## ", |read| {
        read.others.first().is_some_and(|o| o.heading == heading)
    })
}

pub(super) fn topic(topic: &str, section: Option<Section>) -> String {
    let before = format!("{}### ", page_start(section));
    label(topic, &before, |read| matches!(only_list(read, section), [item] if item.topic == topic))
}

/// `text` as it must stand after `before`.
fn label(text: &str, before: &str, is_read: impl Fn(&Handoff) -> bool) -> String {
    let plain = escape(text);
    let is_plain = !text.contains(|c| c == '\n' || needs_quotes(c))
        && is_read(&Handoff::from_markdown(&format!("{before}{plain}\n- x")));
    if is_plain { plain } else { format!("{QUOTED}{}", quote(text)) }
}
