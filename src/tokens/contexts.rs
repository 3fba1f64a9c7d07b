//! Hashes the two contexts of each byte, in vector code. They never look ahead.
//!
//! A *run* is a stretch of letters, of digits or of other bytes, much as a tokenizer splits text
//! before it merges. Bytes outside ASCII are letters, a capital after a small letter starts a new
//! run, and all digits are alike.
//!
//! - The *short* context is the byte and the two before it, or one if those are not in one run.
//! - The *long* context is the last eight bytes of the run so far. At the start of a run it is the
//!   run that just ended, which tells a whole word from a stem.
//! - Where a run repeats a unit of up to four bytes, the short context is 0 for ASCII and 1 for the
//!   rest. An error in a repeat never averages out, so those two are charged for the worst case.
//!
//! The fitter includes this file. Any change to the hashes needs a new fit.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask16x32, u8x32, u16x32};

const LANES: usize = 32;
const BLOCK: usize = 16 * LANES;

/// The base of the polynomial hashes.
pub(super) const BASE: u16 = 0x9E35;

/// In UTF-8, a character of three bytes or more starts with this byte or a higher one.
const LONG_LEAD: u16 = 0xE0;
/// The same for the common Han characters and all that come after them.
const HAN_LEAD: u16 = 0xE4;

/// The latest bytes, which are more than any context reaches back.
pub(super) type History = [u8; LANES];

/// A text starts as a line does.
pub(super) const START: History = [b'\n'; LANES];

/// Gives `visit` the short and the long contexts of `bytes`, a block at a time.
pub(super) fn scan(
    level: Level,
    history: &History,
    bytes: &[u8],
    visit: &mut dyn FnMut(&[u16], &[u16]),
) {
    dispatch!(level, simd => scan_with(simd, history, bytes, visit));
}

#[inline(always)]
fn scan_with<S: Simd>(
    simd: S,
    history: &History,
    bytes: &[u8],
    visit: &mut dyn FnMut(&[u16], &[u16]),
) {
    let mut lanes = Lanes::new(simd);
    lanes.advance(simd, history);
    let (mut short, mut long) = ([[0; LANES]; BLOCK / LANES], [[0; LANES]; BLOCK / LANES]);
    for block in bytes.chunks(BLOCK) {
        let (whole, rest) = block.as_chunks();
        for (at, chunk) in whole.iter().enumerate() {
            (short[at], long[at]) = lanes.advance(simd, chunk);
        }
        if !rest.is_empty() {
            let mut padded = [0; LANES];
            padded[..rest.len()].copy_from_slice(rest);
            (short[whole.len()], long[whole.len()]) = lanes.advance(simd, &padded);
        }
        let used = ..block.len();
        visit(&short.as_flattened()[used], &long.as_flattened()[used]);
    }
}

/// `$now` as it was `$back` bytes earlier, with the first lanes from the end of `$before`.
macro_rules! lag {
    ($before:expr, $now:expr, $back:literal) => {
        $before.slide::<{ LANES - $back }>($now)
    };
}

/// What is known of each byte of the latest chunk.
///
/// `hashN` covers the run's last N bytes. `carryN` is `BASE` to the power N where the run reaches
/// back N bytes, and zero where it doesn't, so each hash is made of two that are half as long.
#[derive(Clone, Copy)]
struct Lanes<S: Simd> {
    byte: u16x32<S>,
    kind: u8x32<S>,
    carry1: u16x32<S>,
    carry2: u16x32<S>,
    hash2: u16x32<S>,
    hash4: u16x32<S>,
    hash8: u16x32<S>,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = u16x32::splat(simd, 0);
        Self {
            byte: zero,
            kind: u8x32::splat(simd, 0),
            carry1: zero,
            carry2: zero,
            hash2: zero,
            hash4: zero,
            hash8: zero,
        }
    }

    /// The short and the long contexts of the next chunk.
    #[inline(always)]
    fn advance(&mut self, simd: S, chunk: &[u8; LANES]) -> ([u16; LANES], [u16; LANES]) {
        let before = *self;
        let zero = u16x32::splat(simd, 0);
        let in_run = self.classify(simd, chunk);
        let (back1, back2) = (lag!(before.byte, self.byte, 1), lag!(before.byte, self.byte, 2));

        self.carry1 = in_run.select(u16x32::splat(simd, BASE), zero);
        self.hash2 = self.byte + self.carry1 * back1;
        let carry1_back = lag!(before.carry1, self.carry1, 1);
        self.carry2 = self.carry1 * carry1_back;
        self.hash4 = self.hash2 + self.carry2 * lag!(before.hash2, self.hash2, 2);
        let carry4 = self.carry2 * lag!(before.carry2, self.carry2, 2);
        let hash4_back = lag!(before.hash4, self.hash4, 4);
        self.hash8 = self.hash4 + carry4 * hash4_back;

        // Eight bytes of Han, Hangul or emoji have too many values to learn.
        let is_dense = self.byte.max(back1).max(back2).simd_ge(HAN_LEAD);
        let so_far = is_dense.select(self.hash4, self.hash8);
        let long = in_run.select(so_far, !lag!(before.hash8, self.hash8, 1));

        // The first two bytes of a long character stand alone, to price the unseen ones near it.
        let third = back1.simd_lt(LONG_LEAD).select(carry1_back * back2, zero);
        let short = self.byte + (back1 + third) * BASE;

        let period3 = self.hash4.simd_eq(lag!(before.hash4, self.hash4, 3));
        let repeats = (period3 | self.hash4.simd_eq(hash4_back)) & carry4.simd_ne(0);
        (repeats.select(self.byte >> 7, short).to_array(), long.to_array())
    }

    /// Sets `byte` and `kind`, and tells which bytes continue a run.
    #[inline(always)]
    fn classify(&mut self, simd: S, chunk: &[u8; LANES]) -> mask16x32<S> {
        let raw = u8x32::from_slice(simd, chunk);
        let is_digit = (raw - b'0').simd_lt(10);
        let (low, high) = is_digit.select(u8x32::splat(simd, b'0'), raw).widen();
        self.byte = low.combine(high);

        let is_capital = (raw - b'A').simd_lt(26);
        let is_small = (raw - b'a').simd_lt(26) | raw.simd_ge(0x80);
        let (capital, small) = (u8x32::splat(simd, 1), u8x32::splat(simd, 2));
        let (digit, other) = (u8x32::splat(simd, 4), u8x32::splat(simd, 8));
        let kind =
            is_small.select(small, is_capital.select(capital, is_digit.select(digit, other)));
        let may_follow = is_small.select(small | capital, kind);
        let (low, high) = (lag!(self.kind, kind, 1) & may_follow).widen();
        self.kind = kind;
        low.combine(high).simd_ne(0)
    }
}
