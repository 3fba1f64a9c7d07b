//! Finds the quotes, backslashes and control characters of a string, a block at a time. Source code
//! has an escape every few words, so a search that starts anew after each would be slower.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

pub(super) const BLOCK: usize = 64;

/// A bit for each such byte in the first block of `window`, the lowest first.
#[inline(always)]
pub(super) fn stops(window: &[u8]) -> u64 {
    let block = &window.as_chunks().0[0];
    dispatch!(Level::baseline(), simd => find(simd, block))
}

#[inline(always)]
fn find<S: Simd>(simd: S, block: &[u8; BLOCK]) -> u64 {
    let mut bits = 0;
    for (index, bytes) in block.as_chunks().0.iter().enumerate() {
        let (bytes, all) = (u8x16::load_array(simd, *bytes), |byte| u8x16::splat(simd, byte));
        let found = bytes.simd_eq(all(b'"')) | bytes.simd_eq(all(b'\\')) | bytes.simd_lt(all(b' '));
        bits |= found.to_bitmask() << (16 * index);
    }
    bits
}
