//! Which section and topic the reader is in, and where that sends each item.

use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::escape::{unescape, unquote};
use super::heading::{Habit, Heading, LOWEST_LEVEL, SECTION_LEVEL, Style, unnumbered};
use super::names::{Name, Route};
use super::{detail, lines, read_item, tags};
use crate::handoff::section::Kind;
use crate::handoff::{Handoff, Item, OtherSection, Purpose, Section};
use crate::message::Text;

/// What a heading that is a JSON string starts with.
pub(super) const QUOTED: &str = "[quoted] ";

pub(super) struct Outline {
    handoff: Handoff,
    backlog: Vec<Item>,
    habit: Habit,
    /// `None` in the last of the other sections.
    route: Option<Route>,
    /// The section whose parts may follow, such as `Progress`, and its level.
    parent: Option<(Route, usize)>,
    /// The level of the open section, unless text stands outside any.
    level: Option<usize>,
    /// The number of the last numbered heading.
    number: usize,
    has_heading: bool,
    topic: Text,
    /// Sub-headings that have no item yet.
    waiting: String,
}

impl Outline {
    pub(super) fn new(habit: Habit) -> Self {
        Self {
            handoff: Handoff::default(),
            backlog: Vec::new(),
            habit,
            route: Some(Route::To(Section::Notes)),
            parent: None,
            level: None,
            number: 0,
            has_heading: false,
            topic: Text::default(),
            waiting: String::new(),
        }
    }

    pub(super) fn section(&self) -> Option<Section> {
        self.route.map(Route::section)
    }

    /// The level of `heading`, if it is one at this point of this document.
    pub(super) fn level_of(&self, heading: &Heading<'_>) -> Option<usize> {
        let is_usual = heading.style == self.habit.style;
        let is_open = self.level.is_some();
        let is_section = match heading.style {
            Style::Marked if self.habit.style == Style::Numbered && is_open => {
                return Some(LOWEST_LEVEL);
            }
            Style::Marked => return Some(heading.number),
            Style::Tag => true,
            _ if !is_usual => false,
            Style::Numbered if heading.is_exact() => {
                heading.is_firm() || heading.number > self.number
            }
            Style::Numbered => is_open && self.number > 0 && heading.number == self.number + 1,
            Style::Bold => true,
            Style::Plain => {
                heading.is_exact() || (is_open && heading.label.split(' ').count() <= 2)
            }
            Style::Bulleted => heading.is_exact(),
        };
        let stands_alone = heading.rest.is_empty() && !heading.is_bare;
        let is_minor = match heading.style {
            _ if self.is_part(heading) => true,
            // One label ends the section that another began.
            Style::Bold | Style::Plain if self.level == Some(LOWEST_LEVEL) && heading.is_firm() => {
                true
            }
            Style::Bold => stands_alone || (heading.is_firm() && !is_open),
            // Claude Code thinks aloud before its first section.
            Style::Plain if heading.label == "Analysis" => stands_alone && !is_open,
            Style::Plain => heading.is_firm() && (stands_alone || !is_open),
            _ => false,
        };
        if is_section { Some(SECTION_LEVEL) } else { is_minor.then_some(LOWEST_LEVEL) }
    }

    fn is_part(&self, heading: &Heading<'_>) -> bool {
        let name = heading.name.filter(|name| {
            name.is_exact
                || heading.rest.is_empty() && matches!(heading.style, Style::Marked | Style::Bold)
        });
        self.parent.zip(name).is_some_and(|((parent, _), name)| parent.has_part(name.route))
    }

    pub(super) fn enter(&mut self, heading: &Heading<'_>, level: usize) {
        if !mem::replace(&mut self.has_heading, true) && self.take_title(heading, level) {
            return;
        }
        if heading.style == Style::Numbered {
            self.number = heading.number;
        }
        let is_deeper =
            self.level.is_some_and(|open| level > open.max(self.habit.level.min(SECTION_LEVEL)));
        let is_part = self.is_part(heading);
        match heading.name.filter(|_| !heading.label.starts_with(QUOTED)) {
            Some(name) if !is_deeper || is_part || self.breaks_out(name) => {
                let parent = self.parent.filter(|&(_, outer)| is_part && level > outer);
                self.open(Some(name.route), Some(level));
                self.parent = parent.or(Some((name.route, level)));
                self.keep_words(heading, name);
            }
            _ if is_deeper => self.add_topic(&label_text(heading.label)),
            _ if heading.label.is_empty() => self.end_topic(),
            _ => {
                self.open(None, Some(level));
                self.handoff
                    .others
                    .push(OtherSection::new(label_text(unnumbered(heading.label)), []));
            }
        }
    }

    /// Whether a sub-heading opens a section. `Notes` among other topics is one more of them.
    fn breaks_out(&self, name: Name) -> bool {
        let is_topic = name.route == Route::To(Section::Notes) && !self.topic.is_empty();
        name.is_firm && Some(name.route) != self.route && !is_topic
    }

    fn take_title(&mut self, heading: &Heading<'_>, level: usize) -> bool {
        let label = heading.label;
        let (head, tail) = label.split_once([':', '—']).unwrap_or((label, ""));
        let purpose =
            Purpose::ALL.into_iter().find(|p| p.title().eq_ignore_ascii_case(head.trim()));
        let is_section = heading.name.is_some_and(|name| name.is_exact || level > 1);
        let is_title = purpose.is_some() || (level < self.habit.level && !is_section);
        if is_title {
            self.handoff.purpose = purpose.unwrap_or_default();
            self.handoff.title =
                label_text(if purpose.is_some() { tail.trim() } else { label }).into();
        }
        is_title
    }

    /// Keeps what a heading says beyond the name of its section.
    fn keep_words(&mut self, heading: &Heading<'_>, name: Name) {
        let label = unnumbered(heading.label);
        let inline = lines::labelled(label).filter(|(head, _)| Name::exact(head).is_some());
        match inline {
            Some((_, goal)) if name.route == Route::To(Section::Goal) => self.add(goal, true),
            _ if name.is_kept => self.add_topic(&label_text(label)),
            _ => {}
        }
    }

    fn open(&mut self, route: Option<Route>, level: Option<usize>) {
        self.end_topic();
        (self.route, self.level, self.parent) = (route, level, None);
    }

    /// Sends what follows to the notes.
    pub(super) fn leave_section(&mut self) {
        self.open(Some(Route::To(Section::Notes)), None);
    }

    fn add_topic(&mut self, topic: &str) {
        if !self.waiting.is_empty() && !topic.is_empty() {
            self.waiting += " / ";
        }
        self.waiting += topic;
        self.topic = Text::default();
    }

    /// A sub-heading with nothing under it is an item itself.
    pub(super) fn end_topic(&mut self) {
        self.topic = Text::default();
        if !self.waiting.is_empty() {
            let item = Item { paragraph: true, ..Item::new(mem::take(&mut self.waiting)) };
            self.push(self.route, item);
        }
    }

    /// Adds the block whose text is `body`.
    pub(super) fn add(&mut self, body: &str, is_paragraph: bool) {
        let body = unescape(body);
        let (route, body) = self.destination(&body);
        let section = route.map(Route::section);
        if body.is_empty() || (Kind::of(section) == Kind::Reasoned && self.attach_reason(body)) {
            return;
        }
        self.push(route, read_item(section, body, is_paragraph));
    }

    /// Where `body` goes, and what is left of it without a check box.
    fn destination<'b>(&self, body: &'b str) -> (Option<Route>, &'b str) {
        use Section::{Blocked, Done, InProgress, NextSteps, Tasks};
        let is_work = matches!(self.section(), Some(Done | InProgress | Blocked | NextSteps));
        let checked = tags::check_box(body).filter(|_| is_work);
        let section = match checked {
            Some((true, _)) => Some(Done),
            Some((false, _)) if self.section() == Some(Done) => Some(InProgress),
            None if self.route == Some(Route::TasksOrIds)
                && read_item(Some(Tasks), body, false).is_id() =>
            {
                Some(Tasks)
            }
            _ => None,
        };
        (section.map(Route::To).or(self.route), checked.map_or(body, |(_, rest)| rest))
    }

    /// Gives a reason in a block of its own to the sub-heading or item before it.
    fn attach_reason(&mut self, body: &str) -> bool {
        let Some(reason) = detail::lone_reason(body) else { return false };
        if !self.waiting.is_empty() {
            let decision = Item::new(mem::take(&mut self.waiting)).with_detail(reason);
            self.push(self.route, decision);
            return true;
        }
        let last = self.list(self.route).last_mut().filter(|item| item.detail.is_empty());
        last.map(|item| item.detail = reason.into()).is_some()
    }

    pub(super) fn add_item(&mut self, item: Item) {
        self.push(self.route, item);
    }

    fn push(&mut self, route: Option<Route>, item: Item) {
        if !self.waiting.is_empty() {
            self.topic = mem::take(&mut self.waiting).into();
        }
        let topic = self.topic.clone();
        self.list(route).push(Item { topic, ..item });
    }

    fn list(&mut self, route: Option<Route>) -> &mut Vec<Item> {
        match route {
            Some(Route::Backlog | Route::TasksOrIds) => &mut self.backlog,
            Some(route) => &mut self.handoff[route.section()],
            // `enter` adds a section whenever it takes the route away.
            None => &mut self.handoff.others.last_mut().expect("a section is open").items,
        }
    }

    pub(super) fn finish(mut self) -> Handoff {
        self.end_topic();
        self.handoff[Section::NextSteps].append(&mut self.backlog);
        self.handoff
    }
}

fn label_text(label: &str) -> String {
    match label.strip_prefix(QUOTED).and_then(unquote) {
        Some((text, "")) => text,
        _ => unescape(label).into(),
    }
}
