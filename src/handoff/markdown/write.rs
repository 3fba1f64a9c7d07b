//! Lays out canonical Markdown.

use alloc::string::String;
use core::fmt;

use super::spell::{self, Spelling};
use crate::handoff::{Handoff, Item, Place, Purpose, Section};

impl fmt::Display for Handoff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::default() {
            return Ok(());
        }
        let mut writer = Writer::new(self.purpose, &self.title);
        for (place, items) in self.lists() {
            writer.section(place);
            items.iter().for_each(|item| writer.item(item, &Spelling::of(item, place.section())));
        }
        f.write_str(&writer.finish())
    }
}

pub(in crate::handoff) struct Writer<'h> {
    out: String,
    section: Option<Section>,
    /// The last item of this section, and whether it is in a list.
    last: Option<(&'h Item, bool)>,
    listed: usize,
}

impl<'h> Writer<'h> {
    pub(in crate::handoff) fn new(purpose: Purpose, title: &str) -> Self {
        let mut out = String::from_iter(["# ", purpose.title()]);
        if !title.is_empty() {
            out.extend([": ", &spell::title(title)]);
        }
        out.push('\n');
        Self { out, section: None, last: None, listed: 0 }
    }

    pub(in crate::handoff) fn section(&mut self, place: Place<'_>) {
        let heading = match place {
            Place::Known(section) => section.heading().into(),
            Place::Other(heading) => spell::other_heading(heading),
        };
        self.out.extend(["\n## ", &heading, "\n"]);
        (self.section, self.last, self.listed) = (place.section(), None, 0);
    }

    pub(in crate::handoff) fn item(&mut self, item: &'h Item, spelling: &Spelling) {
        let keeps_topic =
            self.last.map_or(item.topic.is_empty(), |(last, _)| last.shares_topic(item));
        if self.last.is_some_and(|(_, is_listed)| !(keeps_topic && is_listed && spelling.is_listed))
        {
            self.out.push('\n');
        }
        match item.topic.as_str() {
            _ if keeps_topic => {}
            "" => self.out += "---\n\n",
            topic => self.out.extend(["### ", &spell::topic(topic, self.section), "\n"]),
        }
        self.listed += usize::from(spelling.is_listed);
        spelling.write(&mut self.out, self.section, self.listed);
        self.last = Some((item, spelling.is_listed));
    }

    pub(in crate::handoff) fn finish(self) -> String {
        self.out
    }
}
