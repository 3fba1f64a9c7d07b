//! The document that one context leaves for the next.
//!
//! ```
//! use hayloft::Budget;
//! use hayloft::handoff::{Handoff, Section};
//!
//! let reply = "**Goal**: Ship the parser\n\n**Decisions**\n* Use nom because it streams\n";
//! let handoff = Handoff::from_markdown(reply);
//! assert_eq!(handoff[Section::Decisions][0].detail, "because it streams");
//! let summary = handoff.render(&Budget::tokens(2_000)).text;
//! assert!(summary.starts_with("# Handoff\n\n## Goal\nShip the parser\n"));
//! ```
//!
//! Any value comes back exactly from its Markdown and from its serde form. Reading and writing
//! take time in proportion to the text.

mod age;
mod fit;
mod fold;
mod item;
mod json;
mod markdown;
mod purpose;
mod section;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::{Index, IndexMut};

pub use fit::Rendered;
pub(crate) use fit::{CUT_MARK, last_true};
pub(crate) use fold::{expand, unfold};
pub use item::Item;
pub use json::Error;
pub(crate) use markdown::{list_marker, takes_infinitive};
pub use purpose::Purpose;
pub use section::Section;

use crate::message::Text;

/// What the next context needs to know, as lists of [`Item`]s. Index it by [`Section`].
///
/// `Display` writes canonical Markdown. Serde needs a self-describing format, such as JSON.
///
/// ```
/// use hayloft::handoff::{Handoff, Item, Section};
///
/// let mut handoff = Handoff::new("Ship the parser")
///     .with(Section::Constraints, Item::new("Never push to main").pin())
///     .with(Section::Decisions, Item::new("Use nom").with_detail("it streams").with_source(42));
/// handoff[Section::NextSteps].push("Parse floats".into());
///
/// let markdown = handoff.to_string();
/// assert!(markdown.contains("## Decisions\n- [#42] Use nom — it streams\n"));
/// assert_eq!(Handoff::from_markdown(&markdown), handoff);
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Handoff {
    /// What it is for.
    pub purpose: Purpose,
    /// Its own name, or empty.
    pub title: Text,
    /// The sections that no [`Section`] names, in order.
    pub others: Vec<OtherSection>,
    sections: [Vec<Item>; Section::ALL.len()],
}

/// A section under a heading of the writer's own.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OtherSection {
    /// The heading, without its markup.
    pub heading: Text,
    /// What stands under it.
    pub items: Vec<Item>,
}

impl OtherSection {
    /// A section of any items.
    pub fn new(heading: impl Into<Text>, items: impl IntoIterator<Item = Item>) -> Self {
        Self { heading: heading.into(), items: items.into_iter().collect() }
    }
}

impl Handoff {
    /// A fresh start towards `goal`.
    pub fn new(goal: impl Into<Text>) -> Self {
        Self::default().with(Section::Goal, Item::new(goal).into_goal())
    }

    /// Adds an item at the end of a section.
    #[must_use]
    pub fn with(mut self, section: Section, item: impl Into<Item>) -> Self {
        self[section].push(item.into());
        self
    }

    /// Sets what it is for.
    #[must_use]
    pub fn with_purpose(mut self, purpose: Purpose) -> Self {
        self.purpose = purpose;
        self
    }

    /// Every item in the order of the Markdown, with its section: `None` for
    /// [the others](Self::others).
    pub fn items(&self) -> impl Iterator<Item = (Option<Section>, &Item)> {
        self.lists().flat_map(|(place, items)| items.iter().map(move |i| (place.section(), i)))
    }

    /// Whether it has no title, item or other section.
    pub fn is_empty(&self) -> bool {
        self.title.is_empty() && self.lists().next().is_none()
    }

    /// All that its writer said, with no escapes or tags, for searching: the title, then each
    /// heading of the writer's own, text and detail, a line feed after each.
    pub fn text(&self) -> String {
        let mut parts = Vec::from([&self.title]);
        for (place, items) in self.lists() {
            if let Place::Other(heading) = place {
                parts.push(heading);
            }
            for run in items.chunk_by(Item::shares_topic) {
                parts.push(&run[0].topic);
                parts.extend(run.iter().flat_map(|item| [&item.text, &item.detail]));
            }
        }
        parts.into_iter().filter(|part| !part.is_empty()).flat_map(|part| [part, "\n"]).collect()
    }

    /// The sections that have items, then all the others.
    fn lists(&self) -> impl Iterator<Item = (Place<'_>, &[Item])> {
        let known = Section::ALL.iter().map(|&s| (Place::Known(s), self[s].as_slice()));
        let others = self.others.iter().map(|o| (Place::Other(&o.heading), o.items.as_slice()));
        known.filter(|(_, items)| !items.is_empty()).chain(others)
    }
}

impl Index<Section> for Handoff {
    type Output = Vec<Item>;

    fn index(&self, section: Section) -> &Vec<Item> {
        &self.sections[section as usize]
    }
}

impl IndexMut<Section> for Handoff {
    fn index_mut(&mut self, section: Section) -> &mut Vec<Item> {
        &mut self.sections[section as usize]
    }
}

impl fmt::Debug for Handoff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = f.debug_struct("Handoff");
        shown.field("purpose", &self.purpose).field("title", &self.title);
        for &section in Section::ALL.iter().filter(|&&section| !self[section].is_empty()) {
            shown.field(section.key(), &self[section].len());
        }
        shown.field("others", &self.others.len()).finish()
    }
}

/// Where a list of items stands.
#[derive(Clone, Copy)]
enum Place<'h> {
    Known(Section),
    Other(&'h Text),
}

impl Place<'_> {
    fn section(self) -> Option<Section> {
        match self {
            Self::Known(section) => Some(section),
            Self::Other(_) => None,
        }
    }
}
