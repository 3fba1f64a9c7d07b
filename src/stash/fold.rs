//! Lower case that keeps every offset, so that a fast literal search can ignore case.

use alloc::vec::Vec;

/// Small enough to stay in the processor's cache while each needle is looked for.
const BLOCK: usize = 32 << 10;

/// How much of a text has to be folded for some needles.
#[derive(Clone, Copy)]
pub(super) struct Folding {
    beyond_ascii: bool,
    overlap: usize,
}

/// A stretch of a text in lower case.
pub(super) struct Block<'b> {
    pub(super) offset: usize,
    pub(super) folded: &'b [u8],
    /// A match that starts later belongs to the next block, which this one overlaps.
    pub(super) own: usize,
}

impl Folding {
    pub(super) fn for_needles<'n>(needles: impl Iterator<Item = &'n str> + Clone) -> Self {
        let has_case = |c: char| !c.is_ascii() && (c.is_lowercase() || c.is_uppercase());
        Self {
            beyond_ascii: needles.clone().any(|needle| needle.contains(has_case)),
            overlap: needles.map(str::len).max().unwrap_or(0),
        }
    }

    /// For matches that may be longer than their needle.
    pub(super) fn overlapping(self, overlap: usize) -> Self {
        Self { overlap, ..self }
    }

    pub(super) fn fold(self, text: &[u8]) -> Vec<u8> {
        let mut folded = Vec::new();
        self.fold_into(text, &mut folded);
        folded
    }

    /// Stops when `visit` gives false.
    pub(super) fn blocks(self, text: &[u8], mut visit: impl FnMut(Block<'_>) -> bool) {
        let mut folded = Vec::new();
        for offset in (0..text.len()).step_by(BLOCK) {
            let end = text.len().min(offset + BLOCK + self.overlap);
            self.fold_into(&text[offset..end], &mut folded);
            if !visit(Block { offset, folded: &folded, own: BLOCK }) {
                break;
            }
        }
    }

    fn fold_into(self, text: &[u8], folded: &mut Vec<u8>) {
        folded.clear();
        folded.extend(text.iter().map(u8::to_ascii_lowercase));
        if !self.beyond_ascii || text.is_ascii() {
            return;
        }
        let mut offset = 0;
        for chunk in text.utf8_chunks() {
            for (at, c) in chunk.valid().char_indices().filter(|(_, c)| !c.is_ascii()) {
                lower(c).encode_utf8(&mut folded[offset + at..]);
            }
            offset += chunk.valid().len() + chunk.invalid().len();
        }
    }
}

/// The few letters whose lower case has another length, such as `İ`, stay as they are.
fn lower(c: char) -> char {
    match c {
        'ς' => 'σ',
        _ => c.to_lowercase().next().filter(|it| it.len_utf8() == c.len_utf8()).unwrap_or(c),
    }
}
