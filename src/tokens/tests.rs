//! The vector code against a slow, obvious version, at each level that this processor has.

use alloc::vec::Vec;

use fearless_simd::Level;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Family;
use super::contexts::{BASE, START, scan};
use super::repeats::{LONGEST_UNIT, Repeats, WINDOW, surcharge};
use super::weights::{SLOTS, price};

fn continues_run(before: u8, byte: u8) -> bool {
    let is_small = |byte: u8| byte.is_ascii_lowercase() || !byte.is_ascii();
    let is_other = |byte: u8| byte.is_ascii() && !byte.is_ascii_alphanumeric();
    match byte {
        b'0'..=b'9' => before.is_ascii_digit(),
        b'A'..=b'Z' => before.is_ascii_uppercase(),
        _ if is_small(byte) => is_small(before) || before.is_ascii_uppercase(),
        _ => is_other(before),
    }
}

/// At most `limit` bytes of the run that `text` ends in.
fn run(text: &[u8], limit: usize) -> &[u8] {
    let joins = text.windows(2).rev().take_while(|pair| continues_run(pair[0], pair[1]));
    &text[text.len() - 1 - joins.take(limit - 1).count()..]
}

fn hash(bytes: &[u8]) -> u16 {
    let folded = bytes.iter().map(|&byte| if byte.is_ascii_digit() { b'0' } else { byte });
    folded.fold(0, |hash, byte| hash.wrapping_mul(BASE).wrapping_add(byte.into()))
}

/// The contexts of the last byte of `text`.
fn contexts(text: &[u8]) -> (u16, u16) {
    let without = |bytes: usize| &text[..text.len() - bytes];
    let last = |bytes: usize| &text[text.len() - bytes..];
    let &[back2, back1, byte] = text.last_chunk().unwrap();
    let recurs = |period| hash(run(text, 4)) == hash(run(without(period), 4));
    let short = if run(text, 5).len() == 5 && (recurs(3) || recurs(4)) {
        u16::from(!byte.is_ascii())
    } else if continues_run(back2, back1) && back1 < 0xE0 {
        hash(last(3))
    } else {
        hash(last(2))
    };
    let long = if !continues_run(back1, byte) {
        !hash(run(without(1), 8))
    } else if last(3).iter().any(|&byte| byte >= 0xE4) {
        hash(run(text, 4))
    } else {
        hash(run(text, 8))
    };
    (short, long)
}

fn levels() -> Vec<Level> {
    let best = Level::try_detect().unwrap_or(Level::baseline());
    let levels = [Some(best), Some(Level::baseline())].into_iter();
    #[cfg(target_arch = "x86_64")]
    let levels =
        levels.chain([best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)]);
    levels.flatten().collect()
}

fn bytes() -> impl Strategy<Value = Vec<u8>> {
    let unit = prop_oneof![
        prop::collection::vec(any::<u8>(), 1..6),
        "[a-zA-Z0-9 \n_]{1,12}|[é中ก😀]{1,4}".prop_map(Vec::from),
    ];
    let repeated = (unit, 1..8usize).prop_map(|(unit, times)| unit.repeat(times));
    prop::collection::vec(repeated, 0..40).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn contexts_are_the_obvious_ones(bytes in bytes()) {
        let text = [&START, &bytes[..]].concat();
        let expected: Vec<_> = (START.len()..text.len()).map(|at| contexts(&text[..=at])).collect();
        for level in levels() {
            let mut found = Vec::new();
            scan(level, &START, &bytes, &mut |short, long| {
                found.extend(short.iter().copied().zip(long.iter().copied()));
            });
            prop_assert_eq!(&found, &expected, "at {:?}", level);
        }
    }

    #[test]
    fn repeats_are_the_obvious_ones(
        parts in prop::collection::vec(("[ab ,]{1,35}|[é中 ]{1,4}", 1..40usize), 0..6),
        chunk in 1..200usize,
    ) {
        let text: Vec<u8> = parts.iter().flat_map(|(unit, n)| unit.as_bytes().repeat(*n)).collect();
        let units = text.chunks_exact(WINDOW).filter_map(|window| {
            let mut units = (1..=LONGEST_UNIT).map(|period| &window[..period]);
            units.find(|unit| unit.repeat(WINDOW).starts_with(window))
        });
        let expected: u64 = units.map(surcharge).sum();
        for level in levels() {
            let mut repeats = Repeats::NONE;
            text.chunks(chunk).for_each(|chunk| repeats.push(level, chunk));
            prop_assert_eq!(repeats.surcharge, expected, "at {:?}", level);
        }
    }

    #[test]
    fn price_is_the_obvious_sum(pairs in prop::collection::vec(any::<(u16, u16)>(), 0..40)) {
        let weights = Family::O200K.tables[0];
        let each = pairs.iter().map(|&(short, long)| {
            let net = weights[usize::from(short)].saturating_sub(weights[SLOTS + usize::from(long)]);
            2 * u64::from(net) + 1
        });
        let expected: u64 = each.sum();
        let (short, long): (Vec<u16>, Vec<u16>) = pairs.into_iter().unzip();
        prop_assert_eq!(price(weights, &short, &long), expected);
    }
}
