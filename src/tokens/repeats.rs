//! A surcharge for text that repeats one unit.
//!
//! The price of a unit that the fit never saw is off by about a token, and in a repeat that error
//! never averages out. The text is examined in windows at fixed offsets, so chunking has no effect.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

use super::weights::TOKEN;

pub(super) const LONGEST_UNIT: usize = 32;
pub(super) const WINDOW: usize = 2 * LONGEST_UNIT;

/// What a unit with one uncertain byte pays each time. Errors add up as a square root.
const DOUBT: u64 = TOKEN / 3;

type Window = [u8; WINDOW];

#[derive(Clone, Debug)]
pub(super) struct Repeats {
    /// The start of a window, `filled` bytes long.
    pending: Window,
    filled: usize,
    pub(super) surcharge: u64,
}

impl Repeats {
    pub(super) const NONE: Self = Self { pending: [0; WINDOW], filled: 0, surcharge: 0 };

    pub(super) fn push(&mut self, level: Level, mut bytes: &[u8]) {
        if self.filled > 0 {
            let (head, rest) = bytes.split_at(bytes.len().min(WINDOW - self.filled));
            self.pending[self.filled..][..head.len()].copy_from_slice(head);
            self.filled += head.len();
            if self.filled < WINDOW {
                return;
            }
            self.surcharge += surcharges(level, &[self.pending]);
            bytes = rest;
        }
        let (windows, rest) = bytes.as_chunks();
        if !windows.is_empty() {
            self.surcharge += surcharges(level, windows);
        }
        self.pending[..rest.len()].copy_from_slice(rest);
        self.filled = rest.len();
    }
}

fn surcharges(level: Level, windows: &[Window]) -> u64 {
    dispatch!(level, simd => {
        let mut sum = 0;
        for window in windows {
            if let Some(period) = period(simd, window) {
                sum += surcharge(&window[..period]);
            }
        }
        sum
    })
}

/// The length of the shortest unit that the window repeats.
#[inline(always)]
fn period<S: Simd>(simd: S, window: &Window) -> Option<usize> {
    // Bit N is set if each probe recurs N + 1 bytes later, which in most text none does.
    let mut candidates = u64::MAX;
    for probe in [0, 11, 20, 31] {
        let later = u8x32::from_slice(simd, &window[probe + 1..][..LONGEST_UNIT]);
        candidates &= later.simd_eq(window[probe]).to_bitmask();
    }
    while candidates != 0 {
        let period = candidates.trailing_zeros() as usize + 1;
        if window[period..] == window[..WINDOW - period] {
            return Some(period);
        }
        candidates &= candidates - 1;
    }
    None
}

/// The surcharge for one window of `unit`. Digits and white space are priced well enough.
pub(super) fn surcharge(unit: &[u8]) -> u64 {
    let letters = unit.iter().filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()).count();
    let marks = unit.iter().filter(|byte| byte.is_ascii_punctuation()).count();
    // The contexts already charge a short unit for the worst case, if it makes one run.
    if unit.len() <= 4 && (letters == 0 || letters == unit.len()) {
        return 0;
    }
    let scale = DOUBT * WINDOW as u64;
    (scale * scale * (letters + marks) as u64).isqrt() / unit.len() as u64
}
