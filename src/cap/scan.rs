//! The two loops that see every byte, in vector code: counting lines, and finding cues.

use core::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

use super::cues::{CUES, Cue, PRINT};

fn level() -> Level {
    Level::try_detect().unwrap_or(Level::baseline())
}

/// The number of line feeds.
pub(crate) fn count_lines(bytes: &[u8]) -> u64 {
    bytecount::count(bytes, b'\n') as u64
}

/// Calls `found` in order for each place in `search` where a cue's fingerprint may start.
pub(super) fn find_cues(bytes: &[u8], search: Range<usize>, mut found: impl FnMut(usize, &Cue)) {
    const STRETCH: usize = 4096;
    for start in search.clone().step_by(STRETCH) {
        let mut masks = [0; STRETCH / 64];
        let masks = &mut masks[..(search.end - start).min(STRETCH).div_ceil(64)];
        let mut busy = dispatch!(level(), simd => mark_candidates(simd, &bytes[start..], masks));
        while let Some(word) = pop_bit(&mut busy) {
            while let Some(bit) = pop_bit(&mut masks[word]) {
                let at = start + word * 64 + bit;
                let mut cues = if at < search.end { cues_at(&bytes[at..]) } else { 0 };
                while let Some(cue) = pop_bit(&mut cues) {
                    found(at, &CUES[cue]);
                }
            }
        }
    }
}

fn pop_bit(bits: &mut u64) -> Option<usize> {
    let lowest = (*bits != 0).then_some(bits.trailing_zeros() as usize)?;
    *bits &= *bits - 1;
    Some(lowest)
}

/// One bit for each cue whose fingerprint has the same low five bits as the start of `bytes`.
fn cues_at(bytes: &[u8]) -> u64 {
    static BY_BYTE: [[u64; 32]; PRINT] = {
        let (mut table, mut index) = ([[0; 32]; PRINT], 0);
        while index < CUES.len() * PRINT {
            let (cue, place) = (index / PRINT, index % PRINT);
            table[place][CUES[cue].print_byte(place) as usize % 32] |= 1 << cue;
            index += 1;
        }
        table
    };
    let Some(print) = bytes.first_chunk::<PRINT>() else { return 0 };
    print.iter().zip(&BY_BYTE).fold(!0, |cues, (&b, table)| cues & table[usize::from(b % 32)])
}

/// Sets a bit in `masks` for each place where some lane accepts the next four low nibbles.
/// Returns a bit for each mask that is not empty.
#[inline(always)]
fn mark_candidates<S: Simd>(simd: S, bytes: &[u8], masks: &mut [u64]) -> u64 {
    let mut busy = 0;
    let mut padded = [0; 64 + PRINT];
    for (index, mask) in masks.iter_mut().enumerate() {
        let rest = &bytes[index * 64..];
        let window = match rest.first_chunk() {
            Some(window) => window,
            None => {
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            }
        };
        *mask = 0;
        for at in (0..64).step_by(S::u8s::LEN) {
            let mut lanes = [S::u8s::splat(simd, 0xff); GROUPS];
            for place in 0..PRINT {
                let nibbles = S::u8s::from_slice(simd, &window[at + place..][..S::u8s::LEN]) & 0x0f;
                for group in 0..GROUPS {
                    let table = S::u8s::block_splat(u8x16::load_array(simd, LANES[group][place]));
                    lanes[group] &= table.swizzle_dyn_within_blocks(nibbles);
                }
            }
            let mut any = lanes[0];
            for &group in &lanes[1..] {
                any |= group;
            }
            *mask |= (any.simd_eq(0).to_bitmask() ^ (!0 >> (64 - S::u8s::LEN))) << at;
        }
        busy |= u64::from(*mask != 0) << index;
    }
    busy
}

/// Each group is eight lanes, one to a bit of a byte.
const GROUPS: usize = 4;

/// For each group, place and low nibble: the lanes that accept it. Letter case does not reach the
/// low nibble. There are more cues than lanes, so each joins the lane where it adds the fewest
/// false fingerprints.
static LANES: [[[u8; 16]; PRINT]; GROUPS] = {
    let mut tables = [[[0; 16]; PRINT]; GROUPS];
    let mut nibble_sets = [[0u16; PRINT]; GROUPS * 8];
    let mut cue = 0;
    while cue < CUES.len() {
        let lane = cheapest_lane(&nibble_sets, &CUES[cue]);
        let mut place = 0;
        while place < PRINT {
            let nibble = CUES[cue].print_byte(place) % 16;
            nibble_sets[lane][place] |= 1 << nibble;
            tables[lane / 8][place][nibble as usize] |= 1 << (lane % 8);
            place += 1;
        }
        cue += 1;
    }
    tables
};

const fn cheapest_lane(lanes: &[[u16; PRINT]], cue: &Cue) -> usize {
    let (mut best, mut fewest, mut lane) = (0, u32::MAX, 0);
    while lane < lanes.len() {
        let (mut before, mut after, mut place) = (1, 1, 0);
        while place < PRINT {
            before *= lanes[lane][place].count_ones();
            after *= (lanes[lane][place] | 1 << (cue.print_byte(place) % 16)).count_ones();
            place += 1;
        }
        // On a tie, sharing wins and leaves an empty lane for a cue that needs it.
        let added = 2 * (after - before) + (before == 0) as u32;
        if added < fewest {
            (best, fewest) = (lane, added);
        }
        lane += 1;
    }
    best
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;

    #[test]
    fn every_cue_is_found_at_every_offset_in_either_case() {
        for cue in &CUES {
            for word in [cue.word.into(), cue.word.to_ascii_uppercase()] {
                for offset in (0..140).chain(4088..4098) {
                    let text = [&b"~".repeat(offset), word.as_bytes()].concat();
                    let mut places = Vec::new();
                    find_cues(&text, 0..text.len(), |at, found| {
                        places.extend((found.word == cue.word).then_some(at));
                    });
                    assert!(places.contains(&(offset + cue.print)), "{word} at {offset}");
                }
            }
        }
    }
}
