//! Writes the value as compact JSON, for as long as it may still fit.

use alloc::string::String;
use alloc::vec::Vec;

use super::event::{Clip, Kind, Opening, Scalar, Sink, Text};
use super::spell;

#[derive(Clone, Debug)]
pub(super) struct Whole {
    text: String,
    max_bytes: usize,
    levels: Vec<Level>,
    /// Whether the open container, or the top level, has had an item.
    started: bool,
    spoiled: bool,
}

#[derive(Clone, Debug)]
struct Level {
    kind: Kind,
    /// The keys and where their entries start, if they are to be sorted.
    entries: Option<Vec<(Clip, usize)>>,
}

impl Whole {
    pub(super) fn new(max_bytes: usize) -> Self {
        Self { text: String::new(), max_bytes, levels: Vec::new(), started: false, spoiled: false }
    }

    pub(super) fn may_fit(&self) -> bool {
        !self.spoiled && self.text.len() <= self.max_bytes
    }

    pub(super) fn into_text(self) -> String {
        self.text
    }

    /// Names the type of the container that has just opened.
    pub(super) fn label(&mut self, label: Text<'_>) {
        let bracket = self.text.pop();
        spell::label(&mut self.text, label);
        self.text.extend(bracket);
    }

    fn admits(&mut self, text: Text<'_>) -> bool {
        self.spoiled |= text.about.cut || text.head.len() > self.max_bytes;
        !self.spoiled
    }

    fn sort(&mut self, entries: &[(Clip, usize)]) {
        let Some(&(_, first)) = entries.first() else {
            return;
        };
        let ends = entries[1..].iter().map(|(_, start)| start - 1).chain([self.text.len()]);
        let mut texts: Vec<_> = entries
            .iter()
            .zip(ends)
            .map(|((key, start), end)| (key.text().order(), &self.text[*start..end]))
            .collect();
        texts.sort_unstable();
        let sorted = texts.iter().map(|&(_, text)| text).collect::<Vec<_>>().join(",");
        self.text.replace_range(first.., &sorted);
    }
}

impl Sink for Whole {
    fn item(&mut self) {
        if core::mem::replace(&mut self.started, true) {
            self.text.push(if self.levels.is_empty() { '\n' } else { ',' });
        }
    }

    fn key(&mut self, key: Text<'_>) {
        self.item();
        if self.admits(key) {
            if let Some(Level { entries: Some(entries), .. }) = self.levels.last_mut() {
                entries.push((Clip::new(key), self.text.len()));
            }
            spell::text(&mut self.text, key, usize::MAX);
            self.text.push(':');
        }
    }

    fn scalar(&mut self, scalar: Scalar<Text<'_>>) {
        match scalar {
            Scalar::Unread => self.spoiled = true,
            Scalar::Text(text) | Scalar::Number(_, text) if !self.admits(text) => {}
            _ => spell::scalar(&mut self.text, scalar, usize::MAX),
        }
    }

    fn open(&mut self, opening: Opening) {
        // Each item takes a byte and a comma.
        self.spoiled |= opening.len.is_some_and(|len| len > self.max_bytes as u64 / 2);
        self.levels.push(Level { kind: opening.kind, entries: opening.unordered.then(Vec::new) });
        self.text.push(opening.kind.brackets().0);
        self.started = false;
    }

    fn close(&mut self) {
        if let Some(level) = self.levels.pop() {
            self.sort(&level.entries.unwrap_or_default());
            self.text.push(level.kind.brackets().1);
        }
        self.started = true;
    }
}
