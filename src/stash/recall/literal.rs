//! Finds a literal as the model saw it: perhaps in any case, and whatever colours lie within it.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

use memchr::memmem::{self, Finder};

use crate::cap::{after_escapes, before_escapes};
use crate::stash::fold::{Block, Folding};
use crate::stash::seams::Seams;

/// How much of a text is read to tell which piece of a literal is rarest in it.
const SAMPLE: usize = 16 << 10;
/// Folded blocks overlap by this many times the literal, which leaves room for its colours.
const COLOUR_ROOM: usize = 16;
/// What colour and erase sequences are made of, in either case.
const COLOUR_BYTES: &[u8] = b"[0123456789;mKk";

pub(super) struct Literal {
    bytes: Vec<u8>,
    /// The piece that is searched for. The rest is compared around it.
    anchor: Range<usize>,
    finder: Finder<'static>,
    folding: Option<Folding>,
    may_start_in_colour: bool,
}

impl Literal {
    /// `literal` is not empty. It is for a search of `text`, through the escapes that `seams` tells of.
    pub(super) fn new(
        literal: &str,
        ignore_case: bool,
        text: &[u8],
        seams: Option<&Seams>,
    ) -> Self {
        let folding = ignore_case.then(|| Folding::for_needles([literal].into_iter()));
        let fold = |text: &[u8]| folding.map_or(text.to_vec(), |folding| folding.fold(text));
        let bytes = fold(literal.as_bytes());
        let seams = seams.filter(|_| !literal.contains('\x1b'));
        let may_part = |a, b| seams.is_some_and(|seams| may_part(seams, a, b, ignore_case));
        let anchor = match &pieces(&bytes, may_part)[..] {
            [whole] => whole.clone(),
            pieces => rarest(pieces, &bytes, &fold(&text[..text.len().min(SAMPLE)])),
        };
        let finder = Finder::new(&bytes[anchor.clone()]).into_owned();
        let folding = folding.map(|it| it.overlapping(COLOUR_ROOM * bytes.len()));
        let may_start_in_colour = seams.is_some() && COLOUR_BYTES.contains(&bytes[0]);
        Self { bytes, anchor, finder, folding, may_start_in_colour }
    }

    /// Gives `found` each match, in order. No two overlap.
    pub(super) fn for_each(&self, text: &[u8], mut found: impl FnMut(Range<usize>)) {
        let Some(folding) = self.folding else {
            return self.scan(Haystack { text, compared: text, offset: 0 }, 0, found);
        };
        let mut done = 0;
        folding.blocks(text, |Block { offset, folded, own }| {
            self.scan(Haystack { text, compared: folded, offset }, done.max(offset), |at| {
                if at.start < offset + own {
                    done = at.end;
                    found(at);
                }
            });
            true
        });
    }

    fn scan(&self, hay: Haystack<'_>, mut done: usize, mut found: impl FnMut(Range<usize>)) {
        if self.anchor.len() == self.bytes.len() && !self.may_start_in_colour {
            let starts = self.finder.find_iter(hay.from(done)).map(|at| done + at);
            return starts.for_each(|start| found(start..start + self.bytes.len()));
        }
        let mut from = done;
        while let Some(at) = self.finder.find(hay.from(from)).map(|at| from + at) {
            from = at + 1;
            if let Some(whole) = self.around(hay, at).filter(|whole| whole.start >= done) {
                (done, from) = (whole.end, whole.end);
                found(whole);
            }
        }
    }

    /// The match whose anchor is at `at`, if the rest is there too.
    fn around(&self, hay: Haystack<'_>, at: usize) -> Option<Range<usize>> {
        let (text, mut start, mut end) = (hay.text, at, at + self.anchor.len());
        for byte in &self.bytes[self.anchor.end..] {
            end = text.len() - after_escapes(&text[end..]).len();
            end += hay.has(end, byte).then_some(1)?;
        }
        for byte in self.bytes[..self.anchor.start].iter().rev() {
            start = before_escapes(&text[..start]).len().checked_sub(1)?;
            hay.has(start, byte).then_some(())?;
        }
        (!self.may_start_in_colour || !is_in_colour(text, start)).then_some(start..end)
    }
}

/// A text, and the stretch of it from `offset` on in the case that it is compared in.
#[derive(Clone, Copy)]
struct Haystack<'h> {
    text: &'h [u8],
    compared: &'h [u8],
    offset: usize,
}

impl<'h> Haystack<'h> {
    fn from(self, at: usize) -> &'h [u8] {
        self.compared.get(at - self.offset..).unwrap_or_default()
    }

    fn has(self, at: usize, byte: &u8) -> bool {
        at >= self.offset && self.from(at).first() == Some(byte)
    }
}

fn is_in_colour(text: &[u8], at: usize) -> bool {
    let parameters = text[..at].iter().rev().take(32).take_while(|b| matches!(b, b'0'..=b';'));
    let before = &text[..at - parameters.count()];
    before.ends_with(b"\x1b[") || before.ends_with(b"\x1b") && text[at] == b'['
}

/// The stretches of `literal` that no escape can part.
fn pieces(literal: &[u8], may_part: impl Fn(u8, u8) -> bool) -> Vec<Range<usize>> {
    let mut end = 0;
    let place = |piece: &[u8]| {
        end += piece.len();
        end - piece.len()..end
    };
    literal.chunk_by(|&a, &b| !may_part(a, b)).map(place).collect()
}

fn may_part(seams: &Seams, before: u8, after: u8, ignore_case: bool) -> bool {
    if !ignore_case {
        return seams.may_part(before, after);
    }
    // The other case of a letter beyond ASCII has other bytes, which are not known here.
    let starts_char = after & 0xC0 != 0x80;
    let cases = |byte: u8| [byte, byte.to_ascii_uppercase()];
    (starts_char && !(before | after).is_ascii())
        || cases(before).iter().any(|&a| cases(after).iter().any(|&b| seams.may_part(a, b)))
}

/// Of those that `sample` has least often, the longest.
fn rarest(pieces: &[Range<usize>], literal: &[u8], sample: &[u8]) -> Range<usize> {
    let cost = |piece: &Range<usize>| {
        (memmem::find_iter(sample, &literal[piece.clone()]).count(), Reverse(piece.len()))
    };
    pieces.iter().cloned().min_by_key(cost).unwrap_or_default()
}
