//! Fits one family's weights by gradient descent. The same corpus gives the same bytes.
//!
//! The target is the number of tokens that start at each byte. Errors are smoothed before they
//! are squared, so a token may be charged a few bytes late, once the word is known.
//!
//! The surcharge on repeats is left out. Weights that made up for it would be too low for a repeat
//! that is too short to pay it.

use std::collections::BTreeMap;
use std::ops::Range;

use fearless_simd::Level;
use hayloft::tokens::Family;

use crate::contexts;
use crate::corpus::{MIN_PIECE, Piece};
use crate::weights::{SLOTS, TOKEN, Weights, price};

const EPOCHS: usize = 12;
const RATE: f32 = 0.12;
/// Bytes between updates. More lets a frequent context overshoot.
const STRETCH: usize = 256;
/// How much of an error is still felt at the next byte.
const SMOOTHING: f32 = 0.98;
/// A price below zero is still pushed up. In natural text, not from further below than this.
const HOPELESS: f32 = -1.0;
/// Stored weights to a token.
const STEPS: f32 = (TOKEN / 2) as f32;
/// The stored weight that stands for zero.
const ZERO: f32 = 112.0;
/// What each byte pays whatever its weights, in tokens.
const FLOOR: f32 = 1.0 / TOKEN as f32;
/// The fixed charges for a repeat, in ASCII and outside it. Known units earn a discount.
const REPEAT_CHARGES: [f32; 2] = [0.9, 1.25];

/// A piece, as the fit sees it.
struct Row {
    short: Vec<u16>,
    long: Vec<u16>,
    /// How many tokens start at each byte.
    starts: Vec<u8>,
    importance: f32,
    /// How much worse it is to be under than over.
    caution: f32,
    is_natural: bool,
    is_run: bool,
}

#[derive(Clone, Copy)]
struct Slot {
    tokens: f32,
    /// The sum of squared gradients, which slows a slot as it sees more (AdaGrad).
    seen: f32,
}

pub fn fit(pieces: &[Piece], family: Family) -> Box<Weights> {
    let rows = rows(pieces, family);
    let slot = |tokens| vec![Slot { tokens, seen: 1.0 }; SLOTS];
    let mut slots = [slot(0.35), slot(0.0)].concat();
    for (slot, tokens) in slots.iter_mut().zip(REPEAT_CHARGES) {
        *slot = Slot { tokens, seen: f32::INFINITY };
    }
    for epoch in 0..EPOCHS {
        let stretches = shuffled_stretches(&rows, epoch);
        for (done, (row, range)) in stretches.iter().enumerate() {
            let progress = (epoch as f32 + done as f32 / stretches.len() as f32) / EPOCHS as f32;
            descend(&mut slots, row, range.clone(), RATE * (1.0 - progress));
        }
    }
    let mut weights = Box::new([0; 2 * SLOTS]);
    for (at, (weight, slot)) in weights.iter_mut().zip(slots).enumerate() {
        let sign = if at < SLOTS { 1.0 } else { -1.0 };
        *weight = (ZERO + sign * slot.tokens * STEPS).round() as u8;
    }
    for row in rows.iter().filter(|row| row.is_run) {
        cover_run(&mut weights, row);
    }
    weights
}

fn rows(pieces: &[Piece], family: Family) -> Vec<Row> {
    let mut sizes = BTreeMap::<&str, usize>::new();
    for piece in pieces {
        *sizes.entry(&piece.category).or_default() += piece.text.len();
    }
    let pieces = pieces.iter().filter(|piece| !piece.text.is_empty());
    pieces.map(|piece| row(piece, family, sizes[&*piece.category])).collect()
}

fn row(piece: &Piece, family: Family, category_bytes: usize) -> Row {
    let bytes = piece.text.as_bytes();
    let (mut short, mut long) = (Vec::new(), Vec::new());
    contexts::scan(Level::new(), &contexts::START, bytes, &mut |shorts, longs| {
        short.extend(shorts);
        long.extend(longs);
    });
    let tokens = piece.tokens(family);
    let (mut starts, mut at) = (vec![0u8; bytes.len()], 0);
    for &length in &tokens {
        let start = &mut starts[at.min(bytes.len() - 1)];
        *start = start.saturating_add(1);
        at += usize::from(length);
    }
    // Errors are judged relative to the count, and categories count alike whatever their size.
    let sparseness = 0.3 / (tokens.len() as f32 / bytes.len() as f32).max(0.03);
    let rarity = (1e6 / category_bytes as f32).sqrt();
    let (share, caution) = match &*piece.category {
        _ if piece.is_natural() => (1.0, 1.0),
        "_long_runs" | "_rare_scripts" => (0.02, 4.0),
        unseen if unseen.starts_with("_unseen") => (0.02, 4.0),
        "_random_letters" | "_rare_han" | "_decomposed" => (0.05, 4.0),
        "_ordinary_units" => (0.3, 2.0),
        _ => (0.1, 2.0),
    };
    Row {
        short,
        long,
        starts,
        importance: sparseness * sparseness.sqrt().sqrt() * rarity * share,
        caution,
        is_natural: piece.is_natural(),
        is_run: piece.category == "_long_runs" && bytes.len() >= MIN_PIECE,
    }
}

/// Every row in stretches, cut at other places and put in another order in each epoch.
fn shuffled_stretches(rows: &[Row], epoch: usize) -> Vec<(&Row, Range<usize>)> {
    let mut rng = fastrand::Rng::with_seed(epoch as u64);
    let mut stretches = Vec::new();
    for row in rows {
        let (mut start, mut end) = (0, rng.usize(1..=STRETCH));
        while start < row.starts.len() {
            stretches.push((row, start..end.min(row.starts.len())));
            (start, end) = (end, end + STRETCH);
        }
    }
    rng.shuffle(&mut stretches);
    stretches
}

fn descend(slots: &mut [Slot], row: &Row, range: Range<usize>, rate: f32) {
    let pair = |at: usize| [usize::from(row.short[at]), SLOTS + usize::from(row.long[at])];
    let (mut nets, mut errors) = ([0.0; STRETCH], [0.0; STRETCH]);
    for (i, at) in range.clone().enumerate() {
        nets[i] = pair(at).map(|slot| slots[slot].tokens).iter().sum();
        errors[i] = f32::max(nets[i], 0.0) + FLOOR - f32::from(row.starts[at]);
    }
    let smoothed = smooth(&errors[..range.len()]);
    for ((at, net), error) in range.zip(nets).zip(smoothed) {
        if net < 0.0 && (error > 0.0 || (row.is_natural && net < HOPELESS)) {
            continue;
        }
        let gradient = error * row.importance * if error < 0.0 { row.caution } else { 1.0 };
        for slot in pair(at) {
            let Slot { tokens, seen } = &mut slots[slot];
            *seen += gradient * gradient;
            *tokens = (*tokens - rate * gradient / seen.sqrt()).clamp(-ZERO / STEPS, ZERO / STEPS);
        }
    }
}

/// Each error plus its neighbours on both sides, which fade with distance.
fn smooth(errors: &[f32]) -> [f32; STRETCH] {
    let mut smoothed = [0.0; STRETCH];
    let (mut before, mut after) = (0.0, 0.0);
    for (i, error) in errors.iter().enumerate() {
        before = before * SMOOTHING + error;
        smoothed[i] = before;
    }
    for (i, error) in errors.iter().enumerate().rev() {
        smoothed[i] += after;
        after = (after + error) * SMOOTHING;
    }
    smoothed
}

/// Lowers the discounts in a run until its upper figure covers it. Rounding alone can halve one.
fn cover_run(weights: &mut Weights, row: &Row) {
    const LONGEST_UNIT: usize = 4;
    let truth: u64 = row.starts.iter().map(|&starts| u64::from(starts)).sum();
    let unit = row.long.iter().rev().take(LONGEST_UNIT).cycle();
    for &long in unit.take(LONGEST_UNIT * usize::from(u8::MAX)) {
        if 20 * (price(weights, &row.short, &row.long) + 2 * TOKEN) >= 19 * truth * TOKEN {
            return;
        }
        let discount = &mut weights[SLOTS + usize::from(long)];
        *discount = discount.saturating_sub(1);
    }
}
