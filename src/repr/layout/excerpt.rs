//! Writes recorded items, with parts left out.

use alloc::string::String;

use crate::repr::alarm::Role;
use crate::repr::event::{Kind, Scalar};
use crate::repr::samples::{Record, Samples};
use crate::repr::spell::{self, Count, Plural, put};
use crate::repr::tape::{Player, Token};

/// How much of something is shown. Each step shows about half as much again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Zoom(pub(super) u8);

impl Zoom {
    /// The items shown of a list: 2, 3, 5, 8, 12 and so on.
    pub(super) fn items(self) -> usize {
        (0..self.0).fold(2, |items, _| items + usize::div_ceil(items, 2))
    }

    /// The characters shown of a text.
    pub(super) fn width(self) -> usize {
        self.items() * 12
    }

    pub(super) fn closer(self) -> Option<Self> {
        (self.0 < 28).then_some(Self(self.0 + 1))
    }
}

/// Which entries of an object are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keys {
    All,
    /// Those that may tell of a failure, and the objects that hold such.
    Telling,
}

/// Writes the value of a recorded item or entry, as compact JSON with counts for what is missing.
pub(super) fn value(out: &mut String, record: &Record, zoom: Zoom, keys: Keys) {
    let mut player = record.tape.play();
    player.key();
    write(out, &mut player, zoom, zoom.0.saturating_add(1), keys);
}

/// Writes `items` of the first and last items of a container of `len`.
pub(super) fn ends(
    out: &mut String,
    kind: Kind,
    samples: &Samples,
    len: u64,
    items: usize,
    zoom: Zoom,
) {
    let (open, close) = kind.brackets();
    let mut next = 0;
    out.push(open);
    for record in chosen_ends(samples, len, items) {
        gap(out, next, record.index, ", ");
        out.push_str(if record.index > 0 { ", " } else { "" });
        if let Some(key) = record.tape.key() {
            spell::key(out, key);
            out.push_str(": ");
        }
        value(out, record, zoom, Keys::All);
        next = record.index + 1;
    }
    gap(out, next, len, ", ");
    out.push(close);
}

/// Up to `count` of the first and last items, in order.
pub(super) fn chosen_ends(
    samples: &Samples,
    len: u64,
    count: usize,
) -> impl Iterator<Item = &Record> {
    let all = samples.head.iter().chain(&samples.tail);
    let at_end = all
        .clone()
        .rev()
        .zip((0..len).rev())
        .take_while(|(record, index)| record.index == *index)
        .count();
    let back = at_end.min(count / 2) as u64;
    all.filter(move |record| record.index < count as u64 - back || record.index >= len - back)
}

/// The tape is no deeper than the schema, which bounds this recursion.
fn write(out: &mut String, player: &mut Player<'_>, zoom: Zoom, levels: u8, keys: Keys) {
    match player.value() {
        Token::Scalar(scalar) => spell::scalar(out, scalar, zoom.width()),
        Token::Open(kind) => container(out, player, kind, zoom, levels, keys),
        _ => out.push('…'),
    }
}

fn container(
    out: &mut String,
    player: &mut Player<'_>,
    kind: Kind,
    zoom: Zoom,
    levels: u8,
    keys: Keys,
) {
    if let Some(label) = player.label() {
        spell::label(out, label);
    }
    let (most, noun) = match kind {
        Kind::List => (zoom.items(), "item"),
        Kind::Object => (zoom.items() * 8, "key"),
    };
    out.push(kind.brackets().0);
    let is_choosy = keys == Keys::Telling && kind == Kind::Object && tells(*player);
    let mut shown = 0;
    while levels > 0 && shown < most as u64 && player.has_item() {
        if is_choosy && !skip_to_telling(player) {
            break;
        }
        out.push_str(if shown > 0 { "," } else { "" });
        if let Some(key) = player.key() {
            spell::key(out, key);
            out.push(':');
        }
        write(out, player, zoom, levels - 1, keys);
        shown += 1;
    }
    match player.finish_container() {
        len @ 1.. if shown == 0 => put!(out, "… {}", Plural(len, noun)),
        len => gap(out, shown, len, ","),
    }
    out.push(kind.brackets().1);
}

/// Whether an open object has a key that may tell of a failure, or holds an object that has.
fn tells(mut player: Player<'_>) -> bool {
    skip_to_telling(&mut player)
}

/// Passes over the entries of an open object up to such a key, and says whether there is one.
fn skip_to_telling(player: &mut Player<'_>) -> bool {
    loop {
        let mut next = *player;
        let Some(key) = next.key() else { return false };
        let value = next.value();
        let is_telling = match value {
            Token::Scalar(Scalar::Null) => false,
            Token::Scalar(_) => Role::of(key) != Role::Plain,
            _ => Role::of(key) == Role::Error || tells(next),
        };
        if is_telling {
            return true;
        }
        player.skip_item();
    }
}

fn gap(out: &mut String, from: u64, to: u64, comma: &str) {
    if to > from {
        put!(out, "{}… {} more", if from > 0 { comma } else { "" }, Count(to - from));
    }
}
