//! Prices bytes by their contexts. The fitter includes this file.

/// One for each value of a context's hash.
pub(super) const SLOTS: usize = 1 << 16;

/// A charge for each short context, then a discount for each long one.
pub(super) type Weights = [u8; 2 * SLOTS];

/// The price of one token. A weight counts double, and each byte pays one more, so none is free.
pub(super) const TOKEN: u64 = 128;

/// The price of the bytes that have these contexts.
// Inlined into vector code, the look-ups become gathers, which are slower.
#[inline(never)]
pub(super) fn price(weights: &Weights, short: &[u16], long: &[u16]) -> u64 {
    const UNROLL: usize = 8;
    let (charges, discounts) = weights.split_at(SLOTS);
    let net = |(&short, &long): (&u16, &u16)| {
        let discount = discounts[usize::from(long)];
        u64::from(charges[usize::from(short)]).saturating_sub(discount.into())
    };
    let sum = |short: &[u16], long: &[u16]| short.iter().zip(long).map(net).sum::<u64>();
    let (shorts, short_rest) = short.as_chunks::<UNROLL>();
    let (longs, long_rest) = long.as_chunks::<UNROLL>();
    let whole: u64 = shorts.iter().zip(longs).map(|(s, l)| sum(s, l)).sum();
    2 * (whole + sum(short_rest, long_rest)) + short.len() as u64
}
