//! Reads items that are like the ones before them straight into the schema.
//!
//! An item is first checked and its values noted, with no effect on anything. Only if it is valid,
//! lies within the chunk and needs no new place are the notes applied. Any other item is left to
//! the reader, so which of the two reads one never shows in the result.

use alloc::vec::Vec;

use super::number::{self, NumberReader};
use super::string::{self, StringReader};
use crate::repr::alarm::{JUDGED_BYTES, Role};
use crate::repr::builder::Builder;
use crate::repr::event::{About, Kind, Scalar, Text, same};
use crate::repr::node::{Id, Node};
use crate::repr::schema::Schema;

/// An item is kept as text until it is known to be wanted, so this bounds that memory.
const MAX_BYTES: usize = 8 << 10;

/// A batch takes no more items once it has this many notes.
const BATCH_NOTES: usize = 1024;

/// The bytes kept of a string that had to be decoded: enough for an enumeration or an alarm.
const DECODED_BYTES: usize = JUDGED_BYTES + 4;

/// The most items to pass over after several in a row could not be skimmed.
const MAX_PAUSE: u32 = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Skimmer {
    items: Vec<Item>,
    notes: Vec<Note>,
    decoded: Vec<u8>,
    /// For scalars and for containers: a record that is too long may hold lists that are not.
    misses: [Misses; 2],
}

#[derive(Clone, Debug, Default)]
struct Misses {
    in_a_row: u32,
    pause: u32,
}

#[derive(Clone, Copy, Debug)]
struct Item {
    json: Span,
    /// Where its notes end.
    notes: usize,
}

#[derive(Clone, Copy, Debug)]
struct Note {
    id: Id,
    /// The containers of the item that lie around the value.
    depth: u8,
    seen: Seen,
}

#[derive(Clone, Copy, Debug)]
enum Seen {
    Null,
    Bool(bool),
    Int(i128),
    Number(f64, Span),
    Plain(Span),
    Decoded(Span, About),
    Container(Kind, u32),
}

#[derive(Clone, Copy, Debug)]
struct Span(u32, u32);

impl Span {
    #[inline(always)]
    fn new(start: usize, end: usize) -> Self {
        Self(start as u32, end as u32)
    }

    #[inline(always)]
    fn of(self, bytes: &[u8]) -> Text<'_> {
        Text::counted(&bytes[self.0 as usize..self.1 as usize], (self.1 - self.0).into())
    }
}

/// What was skimmed.
#[derive(Clone, Copy, Default)]
pub(super) struct Skimmed {
    pub(super) len: usize,
    /// The line feeds in it, and the offset after the last.
    pub(super) lines: u64,
    pub(super) line_start: usize,
}

impl Skimmed {
    /// The next byte that is not white space, and its offset.
    #[inline(always)]
    pub(super) fn token(&mut self, bytes: &[u8], mut at: usize) -> Option<(u8, usize)> {
        loop {
            match *bytes.get(at)? {
                byte @ b'!'.. => return Some((byte, at)),
                b' ' | b'\t' | b'\r' => at += 1,
                b'\n' => {
                    (self.lines, self.line_start) = (self.lines + 1, at + 1);
                    at += 1 + super::indent(&bytes[at + 1..]);
                }
                _ => return None,
            }
        }
    }
}

impl Skimmer {
    /// Reads the builder's next items from the start of `bytes`, if it can. Only in a list does it
    /// go on past a comma.
    pub(super) fn skim(
        &mut self,
        builder: &mut Builder,
        bytes: &[u8],
        in_list: bool,
        string: &mut StringReader,
        number: &mut NumberReader,
    ) -> Option<Skimmed> {
        let sort = usize::from(matches!(bytes[0], b'[' | b'{'));
        if self.misses[sort].pause > 0 {
            self.misses[sort].pause -= 1;
            return None;
        }
        self.items.clear();
        self.notes.clear();
        self.decoded.clear();
        let check = Check {
            schema: &builder.schema,
            bytes,
            skimmer: self,
            string,
            number,
            read: Skimmed::default(),
        };
        let skimmed = check.batch(builder.item_place(), in_list);
        let misses = &mut self.misses[sort];
        if self.items.is_empty() {
            (misses.pause, misses.in_a_row) =
                (misses.in_a_row / 2, MAX_PAUSE.min(misses.in_a_row + 1));
            return None;
        }
        misses.in_a_row = 0;
        self.apply(builder, bytes);
        Some(skimmed)
    }

    fn apply(&self, builder: &mut Builder, bytes: &[u8]) {
        let (early, last) =
            self.items.split_at(self.items.len().saturating_sub(builder.tail_items()));
        let mut from = 0;
        let mut tally = |builder: &mut Builder, item: &Item| {
            self.tally(builder, &self.notes[from..item.notes], bytes);
            from = item.notes;
        };
        builder.begin_batch();
        for item in early {
            tally(builder, item);
            builder.end_batch_item(item.json.of(bytes).head);
        }
        for item in last {
            builder.skimmed_item(item.json.of(bytes).head);
            tally(builder, item);
        }
    }

    #[inline(always)]
    fn tally(&self, builder: &mut Builder, notes: &[Note], bytes: &[u8]) {
        for &Note { id, depth, seen } in notes {
            match seen {
                Seen::Null => builder.tally(id, Scalar::Null, depth.into()),
                Seen::Bool(value) => builder.tally(id, Scalar::Bool(value), depth.into()),
                Seen::Int(value) => builder.tally(id, Scalar::Int(value), depth.into()),
                Seen::Number(value, span) => {
                    builder.tally(id, Scalar::Number(value, span.of(bytes).raw()), depth.into())
                }
                Seen::Plain(span) => builder.tally(id, Scalar::Text(span.of(bytes)), depth.into()),
                Seen::Decoded(span, about) => builder.tally(
                    id,
                    Scalar::Text(Text { about, ..span.of(&self.decoded) }),
                    depth.into(),
                ),
                Seen::Container(kind, len) => {
                    builder.tally_container(id, kind, len.into(), depth.into())
                }
            }
        }
    }
}

/// Each method reads from an offset and gives the one after what it read.
struct Check<'a> {
    schema: &'a Schema,
    bytes: &'a [u8],
    skimmer: &'a mut Skimmer,
    string: &'a mut StringReader,
    number: &'a mut NumberReader,
    read: Skimmed,
}

impl Check<'_> {
    /// Notes items until one cannot be, and gives the extent of those that could.
    fn batch(mut self, id: Id, in_list: bool) -> Skimmed {
        let (all, mut at, mut done) = (self.bytes, 0, Skimmed::default());
        loop {
            self.bytes = &all[..all.len().min(at + MAX_BYTES)];
            let Some(end) = self.value(id, 0, at) else { return done };
            let notes = self.skimmer.notes.len();
            self.skimmer.items.push(Item { json: Span::new(at, end), notes });
            done = Skimmed { len: end, ..self.read };
            let goes_on = in_list && notes < BATCH_NOTES && end < 4 * MAX_BYTES;
            let comma = self.token(end).filter(|&(byte, _)| byte == b',' && goes_on);
            let Some((_, next)) = comma.and_then(|(_, at)| self.token(at + 1)) else { return done };
            at = next;
        }
    }

    /// It goes only where the schema has a place, which bounds the recursion.
    #[inline(always)]
    fn value(&mut self, id: Id, depth: u8, at: usize) -> Option<usize> {
        let rest = self.bytes.get(at..)?;
        let (seen, end) = match *rest.first()? {
            b'"' => match string::plain(&rest[1..]) {
                Some(text) => {
                    (Seen::Plain(Span::new(at + 1, at + 1 + text.len())), at + text.len() + 2)
                }
                None => self.decode(id, depth, at + 1)?,
            },
            b'-' | b'0'..=b'9' => match number::plain(rest, |near| self.is_well_in_range(id, near))
            {
                Some((Scalar::Int(value), len)) => (Seen::Int(value), at + len),
                Some((Scalar::Number(value, _), len)) => {
                    (Seen::Number(value, Span::new(at, at + len)), at + len)
                }
                _ => self.any_number(at)?,
            },
            b'{' => return self.object(id, depth, at + 1),
            b'[' => return self.list(id, depth, at + 1),
            b'n' if rest.starts_with(b"null") => (Seen::Null, at + 4),
            b't' if rest.starts_with(b"true") => (Seen::Bool(true), at + 4),
            b'f' if rest.starts_with(b"false") => (Seen::Bool(false), at + 5),
            _ => return None,
        };
        self.skimmer.notes.push(Note { id, depth, seen });
        Some(end)
    }

    #[inline(never)]
    fn object(&mut self, id: Id, depth: u8, at: usize) -> Option<usize> {
        let guess = self.schema[id].object.as_ref().filter(|_| id != Id::VOID)?.first;
        let mut guess = (guess, &self.schema[guess]);
        self.items(
            id,
            Kind::Object,
            depth,
            at,
            #[inline(always)]
            |check, at| {
                let (field, at) = check.key(id, guess, at)?;
                let next = check.schema[field].next;
                guess = (next, &check.schema[next]);
                let (b':', at) = check.token(at)? else { return None };
                let (_, at) = check.token(at + 1)?;
                check.value(field, depth + 1, at)
            },
        )
    }

    #[inline(never)]
    fn list(&mut self, id: Id, depth: u8, at: usize) -> Option<usize> {
        let items = Some(self.schema[id].list.as_ref()?.rest).filter(|&items| items != Id::VOID)?;
        self.items(
            id,
            Kind::List,
            depth,
            at,
            #[inline(always)]
            |check, at| check.value(items, depth + 1, at),
        )
    }

    #[inline(always)]
    fn items(
        &mut self,
        id: Id,
        kind: Kind,
        depth: u8,
        at: usize,
        mut item: impl FnMut(&mut Self, usize) -> Option<usize>,
    ) -> Option<usize> {
        let (close, mut len) = (kind.brackets().1 as u8, 0);
        let (mut byte, mut at) = self.token(at)?;
        while byte != close || len > 0 {
            len += 1;
            let end = item(self, at)?;
            (byte, at) = self.token(end)?;
            match byte {
                b',' => (byte, at) = self.token(at + 1)?,
                _ if byte == close => break,
                _ => return None,
            }
        }
        self.skimmer.notes.push(Note { id, depth, seen: Seen::Container(kind, len) });
        Some(at + 1)
    }

    /// Gives the key's field too.
    #[inline(always)]
    fn key(&self, object: Id, (guess, node): (Id, &Node), at: usize) -> Option<(Id, usize)> {
        let [b'"', rest @ ..] = self.bytes.get(at..)? else { return None };
        let wanted = node.key.bytes();
        if let Some((found, [b'"', ..])) = rest.split_at_checked(wanted.len())
            && node.is_plain
            && same(found, wanted)
        {
            return Some((guess, at + wanted.len() + 2));
        }
        let key = string::plain(rest)?;
        Some((self.schema.find(object, Text::counted(key, key.len() as u64))?, at + key.len() + 2))
    }

    #[inline(always)]
    fn is_well_in_range(&self, id: Id, near: f64) -> bool {
        self.schema[id].tally.floats.as_ref().is_some_and(|floats| floats.range.surrounds(near))
    }

    #[inline(always)]
    fn token(&mut self, at: usize) -> Option<(u8, usize)> {
        self.read.token(self.bytes, at)
    }

    #[inline(never)]
    fn decode(&mut self, id: Id, depth: u8, at: usize) -> Option<(Seen, usize)> {
        // The first string at a place is kept at length.
        let node = &self.schema[id];
        let is_enumeration = node.tally.texts[0].as_ref()?.choices.all().is_some();
        if !is_enumeration && (node.role == Role::Plain || depth > 2) {
            let (len, chars) = string::measure(&self.bytes[at..])?;
            return Some((
                Seen::Decoded(Span(0, 0), About { chars, cut: true, raw: false }),
                at + len,
            ));
        }
        self.string.begin();
        let end = self.string.read(self.bytes, at).ok()??;
        let (text, decoded) = (self.string.text().clip(DECODED_BYTES), &mut self.skimmer.decoded);
        let span = Span::new(decoded.len(), decoded.len() + text.head.len());
        decoded.extend_from_slice(text.head);
        Some((Seen::Decoded(span, text.about), end))
    }

    #[inline(never)]
    fn any_number(&mut self, at: usize) -> Option<(Seen, usize)> {
        self.number.begin();
        let end = self.number.read(self.bytes, at).ok()??;
        match self.number.scalar() {
            Scalar::Int(value) => Some((Seen::Int(value), end)),
            Scalar::Number(value, _) => Some((Seen::Number(value, Span::new(at, end)), end)),
            _ => None,
        }
    }
}
