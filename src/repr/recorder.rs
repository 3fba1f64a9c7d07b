//! The rule for how much of an item is recorded, and the ways to apply it after the fact.

use alloc::vec::Vec;

use super::alarm::Role;
use super::event::{Kind, Opening, Scalar, Sink, Text};
use super::json::Reader;
use super::limits::Limits;
use super::tape::{Player, Tape, Token};

impl Tape {
    /// Whether this takes the item at `index` of a container that lies `depth` deep in it, from 1.
    /// Deeper ones stop sooner, which leaves room for the keys that follow them.
    #[inline(always)]
    pub(super) fn has_room(&self, kind: Kind, index: u64, depth: u8, limits: &Limits) -> bool {
        (kind == Kind::Object || index < limits.inner_items)
            && self.len() * 4 < limits.record_bytes * (5 - usize::from(depth.min(3)))
    }

    /// Whether this takes an entry even when it is full: a failure's message may come last.
    #[inline(always)]
    pub(super) fn makes_room(&self, key: Text<'_>, depth: u8, limits: &Limits) -> bool {
        depth <= 2
            && self.len() < limits.record_bytes + 2 * limits.record_text
            && Role::of(key) != Role::Plain
    }

    /// Records the next item of a container from another tape, if there is room for it.
    pub(super) fn offer(&mut self, mut item: Player<'_>, index: u64, depth: u8, limits: &Limits) {
        let key = { item }.key();
        let kind = if key.is_some() { Kind::Object } else { Kind::List };
        if self.has_room(kind, index, depth, limits)
            || key.is_some_and(|key| self.makes_room(key, depth, limits))
        {
            self.copy(&mut item, depth, limits);
        }
    }

    /// Records one item from another tape, as if it were being read inside `depth` containers.
    fn copy(&mut self, player: &mut Player<'_>, depth: u8, limits: &Limits) {
        if let Some(key) = player.key() {
            self.push(Token::Key(key), limits.record_text);
        }
        let value = player.value();
        self.push(value, limits.record_text);
        let Token::Open(_) = value else { return };
        if let Some(label) = player.label() {
            self.push(Token::Label(label), limits.record_text);
        }
        let mut index = 0;
        while player.has_item() {
            self.offer(*player, index, depth + 1, limits);
            player.skip_item();
            index += 1;
        }
        self.push(Token::Close(player.finish_container()), 0);
    }

    /// Turns JSON that was put here as text into the recording that reading it would have made.
    pub(super) fn develop(&mut self, limits: &Limits) {
        let Some(json) = self.json() else { return };
        let mut all =
            Recorder { tape: Tape::default(), lens: Vec::new(), text_size: limits.record_text };
        // The skimmer has checked the text.
        let mut reader = Reader::new(limits.long_text);
        let _ = reader.push(json, &mut all).and_then(|()| reader.finish(&mut all));
        *self = Self::default();
        self.copy(&mut all.tape.play(), 0, limits);
    }
}

/// Records everything.
struct Recorder {
    tape: Tape,
    lens: Vec<u64>,
    text_size: usize,
}

impl Sink for Recorder {
    fn item(&mut self) {
        if let Some(len) = self.lens.last_mut() {
            *len += 1;
        }
    }

    fn key(&mut self, key: Text<'_>) {
        self.item();
        self.tape.push(Token::Key(key), self.text_size);
    }

    fn scalar(&mut self, scalar: Scalar<Text<'_>>) {
        self.tape.push(Token::Scalar(scalar), self.text_size);
    }

    fn open(&mut self, opening: Opening) {
        self.lens.push(0);
        self.tape.push(Token::Open(opening.kind), 0);
    }

    fn close(&mut self) {
        self.tape.push(Token::Close(self.lens.pop().unwrap_or(0)), 0);
    }
}
