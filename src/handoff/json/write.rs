//! Writes the stored form, without the fields that have their default.

use alloc::vec::Vec;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::handoff::{Handoff, Item, OtherSection, Section};

impl Serialize for Handoff {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sections = Section::ALL.iter().filter(|&&section| !self[section].is_empty());
        let (has_title, has_others) = (!self.title.is_empty(), !self.others.is_empty());
        let len = 1 + sections.clone().count() + usize::from(has_title) + usize::from(has_others);
        let mut map = serializer.serialize_map(Some(len))?;
        map.serialize_entry("purpose", self.purpose.key())?;
        if has_title {
            map.serialize_entry("title", self.title.as_str())?;
        }
        for &section in sections {
            map.serialize_entry(section.key(), &entries(&self[section]))?;
        }
        if has_others {
            map.serialize_entry("others", &self.others.iter().map(other).collect::<Vec<_>>())?;
        }
        map.end()
    }
}

#[derive(serde::Serialize)]
#[serde(untagged)]
enum Entry<'h> {
    Item {
        text: &'h str,
        #[serde(skip_serializing_if = "is_default")]
        detail: &'h str,
        #[serde(skip_serializing_if = "is_default")]
        source: Option<u32>,
        #[serde(skip_serializing_if = "is_default")]
        age: u32,
        #[serde(skip_serializing_if = "is_default")]
        checked_at: u32,
        #[serde(skip_serializing_if = "is_default")]
        confirmed: bool,
        #[serde(skip_serializing_if = "is_default")]
        pinned: bool,
        #[serde(skip_serializing_if = "is_default")]
        paragraph: bool,
    },
    /// Neighbours with one topic, which is written once.
    Topic {
        topic: &'h str,
        items: Vec<Entry<'h>>,
    },
    Other {
        heading: &'h str,
        items: Vec<Entry<'h>>,
    },
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn other(section: &OtherSection) -> Entry<'_> {
    Entry::Other { heading: &section.heading, items: entries(&section.items) }
}

fn entries(items: &[Item]) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    for run in items.chunk_by(Item::shares_topic) {
        match run[0].topic.as_str() {
            "" => entries.extend(run.iter().map(entry)),
            topic => entries.push(Entry::Topic { topic, items: run.iter().map(entry).collect() }),
        }
    }
    entries
}

fn entry(item: &Item) -> Entry<'_> {
    let &Item { source, age, confirmed_at: checked_at, confirmed, pinned, paragraph, .. } = item;
    let (text, detail) = (item.text.as_str(), item.detail.as_str());
    Entry::Item { text, detail, source, age, checked_at, confirmed, pinned, paragraph }
}
