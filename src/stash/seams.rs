//! Which pairs of bytes have a terminal escape between them somewhere in a text.
//!
//! A literal that the model saw may be split by colours. It can be only at such a pair, so most
//! literals need no more than a plain search.

use alloc::boxed::Box;

use crate::cap::after_escapes;

const ESC: u8 = 0x1b;
const BITS: u32 = 11;

/// A set of hashes. Holding a pair by chance costs only time.
#[derive(Clone, PartialEq)]
pub(super) struct Seams([u8; (1 << BITS) / 8]);

impl Seams {
    /// Nothing, for a text in which no escape parts two bytes.
    pub(super) fn of(text: &[u8]) -> Option<Box<Self>> {
        let mut seams: Option<Box<Self>> = None;
        let mut rest = text;
        while let Some(at) = memchr::memchr(ESC, rest) {
            let before = rest[..at].last();
            rest = after_escapes(&rest[at..]);
            if let (Some(&before), Some(&after)) = (before, rest.first()) {
                let (index, bit) = place(before, after);
                seams.get_or_insert_with(|| Box::new(Self([0; _]))).0[index] |= bit;
            }
        }
        seams
    }

    pub(super) fn may_part(&self, before: u8, after: u8) -> bool {
        let (index, bit) = place(before, after);
        self.0[index] & bit != 0
    }
}

fn place(before: u8, after: u8) -> (usize, u8) {
    let hash = u32::from_be_bytes([0, 0, before, after]).wrapping_mul(0x9E37_79B1) >> (32 - BITS);
    (hash as usize / 8, 1 << (hash % 8))
}
