//! Finds a literal as the model saw it: perhaps in any case, and whatever colours lie within it.

use alloc::vec::Vec;
use core::ops::Range;

use memchr::memmem::{self, Finder};

use crate::cap::{after_escapes, before_escapes};
use crate::stash::fold::Folding;

/// How much of a text is read to tell which word of a literal is rarest in it.
const SAMPLE: usize = 16 << 10;
/// Folded blocks overlap by this many times the literal, which leaves room for its colours.
const COLOUR_ROOM: usize = 16;

pub(super) struct Literal {
    bytes: Vec<u8>,
    /// The piece that is searched for. The rest is compared around it.
    anchor: Range<usize>,
    finder: Finder<'static>,
    folding: Option<Folding>,
}

impl Literal {
    /// `coloured` is the text to be searched, if it has escapes that are to be seen through.
    pub(super) fn new(text: &str, ignore_case: bool, coloured: Option<&[u8]>) -> Self {
        let folding = ignore_case.then(|| Folding::for_needles([text].into_iter()));
        let fold = |text: &[u8]| folding.map_or(text.to_vec(), |folding| folding.fold(text));
        let bytes = fold(text.as_bytes());
        let sample = coloured.filter(|_| !text.contains('\x1b'));
        let sample = sample.map(|text| fold(&text[..text.len().min(SAMPLE)]));
        let anchor = sample.and_then(|it| rarest_word(&bytes, &it)).unwrap_or(0..bytes.len());
        let finder = Finder::new(&bytes[anchor.clone()]).into_owned();
        let folding = folding.map(|it| it.overlapping(COLOUR_ROOM * bytes.len()));
        Self { bytes, anchor, finder, folding }
    }

    /// Gives `found` each match, in order. No two overlap.
    pub(super) fn for_each(&self, text: &[u8], mut found: impl FnMut(Range<usize>)) {
        let Some(folding) = self.folding else { return self.scan(text, found) };
        let mut done = 0;
        folding.blocks(text, |block| {
            let from = done.max(block.offset);
            self.scan(block.folded.get(from - block.offset..).unwrap_or_default(), |at| {
                if from + at.start < block.offset + block.own {
                    done = from + at.end;
                    found(from + at.start..done);
                }
            });
            true
        });
    }

    fn scan(&self, text: &[u8], mut found: impl FnMut(Range<usize>)) {
        if self.anchor.len() == self.bytes.len() {
            return self.finder.find_iter(text).for_each(|at| found(at..at + self.bytes.len()));
        }
        let (mut done, mut from) = (0, 0);
        while let Some(at) = self.finder.find(&text[from..]).map(|at| from + at) {
            from = at + 1;
            if let Some(whole) = self.around(&text[done..], at - done) {
                found(done + whole.start..done + whole.end);
                done += whole.end;
                from = done;
            }
        }
    }

    /// The match whose anchor is at `at`, if the rest is there too.
    fn around(&self, text: &[u8], at: usize) -> Option<Range<usize>> {
        let (mut before, mut after) = (&text[..at], &text[at + self.anchor.len()..]);
        for &byte in &self.bytes[self.anchor.end..] {
            after = after_escapes(after).strip_prefix(&[byte])?;
        }
        for &byte in self.bytes[..self.anchor.start].iter().rev() {
            before = before_escapes(before).strip_suffix(&[byte])?;
        }
        Some(before.len()..text.len() - after.len())
    }
}

/// Colours seldom change within a word. A literal with no word is anchored by one byte.
fn rarest_word(literal: &[u8], sample: &[u8]) -> Option<Range<usize>> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    let mut end = 0;
    let runs = literal.chunk_by(|a, b| is_in_word(a) && is_in_word(b)).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    runs.min_by_key(|run| {
        let word = &literal[run.clone()];
        (!is_in_word(&word[0]), memmem::find_iter(sample, word).count(), usize::MAX - word.len())
    })
}
