//! Recognising lines that say the same thing.

use alloc::boxed::Box;

/// Equal for lines that differ only in numbers, hexadecimal ids, spacing and punctuation.
///
/// It is a sum over the other letters, so anagrams match too. That can only cost a line its rank:
/// no marker rests on a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape(u32);

static LETTERS: [u32; 256] = {
    let (mut values, mut byte) = ([0; 256], 0);
    while byte < 256 {
        if matches!(byte as u8, b'g'..=b'z' | b'G'..=b'Z' | 0x80..) {
            let mixed = (byte as u32).wrapping_mul(0x9e37_79b1);
            values[byte] = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b).rotate_left(13);
        }
        byte += 1;
    }
    values
};

impl Shape {
    pub(super) fn of(line: &[u8]) -> Self {
        Self(line.iter().fold(0, |sum, &b| sum.wrapping_add(LETTERS[usize::from(b)])))
    }
}

/// How often each shape has been seen. Its size is fixed, so a new shape may displace an old one.
#[derive(Clone)]
pub(super) struct Tally(Box<[(Shape, u8); Self::SLOTS]>);

impl Tally {
    const SLOTS: usize = 512;

    pub(super) fn count(&self, shape: Shape) -> u8 {
        let (held, count) = self.0[Self::slot(shape)];
        if held == shape { count } else { 0 }
    }

    /// Counts one more, and returns the count before.
    pub(super) fn add(&mut self, shape: Shape) -> u8 {
        let before = self.count(shape);
        self.0[Self::slot(shape)] = (shape, before.saturating_add(1));
        before
    }

    fn slot(shape: Shape) -> usize {
        (shape.0 ^ shape.0 >> 16) as usize % Self::SLOTS
    }
}

impl Default for Tally {
    fn default() -> Self {
        Self(Box::new([(Shape(0), 0); Self::SLOTS]))
    }
}
