//! JSON numbers of any size.

use alloc::string::String;

use super::Flaw;
use crate::repr::error::Syntax;
use crate::repr::event::{Scalar, Text};

/// A double holds any number of this many digits exactly.
const EXACT_DIGITS: usize = 15;

/// A `u64` holds any number of this many digits.
const WORD_DIGITS: usize = 19;

/// All are exact as doubles.
const POWERS: [f64; WORD_DIGITS] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18,
];

/// The number that starts `bytes` and its length, if it ends there, is short and has no exponent.
///
/// Rounding many digits correctly is slow. `is_near_enough` may accept a value whose last few bits
/// are wrong.
#[inline(always)]
pub(super) fn plain(
    bytes: &[u8],
    is_near_enough: impl FnOnce(f64) -> bool,
) -> Option<(Scalar<Text<'_>>, usize)> {
    let negative = bytes[0] == b'-';
    let start = usize::from(negative);
    let (whole, point) = digits(bytes, start, 0)?;
    if point == start || point - start > WORD_DIGITS || (bytes[start] == b'0' && point - start > 1)
    {
        return None;
    }
    if bytes[point] != b'.' {
        let int = if negative { -i128::from(whole) } else { whole.into() };
        return (!negative || whole > 0).then_some((Scalar::Int(int), point));
    }
    let (scaled, end) = fraction(bytes, point + 1, whole)?;
    let (spelling, count) = (&bytes[..end], end - start - 1);
    let near = POWERS
        .get(end - point - 1)
        .map(|power| scaled as f64 / if negative { -power } else { *power });
    let value = match near {
        Some(near) if count <= EXACT_DIGITS || count <= WORD_DIGITS && is_near_enough(near) => near,
        _ if count < 64 => str::from_utf8(spelling).ok()?.parse().ok()?,
        _ => return None,
    };
    Some((Scalar::Number(value, Text::counted(spelling, end as u64).raw()), end))
}

/// As [`digits`], but there must be some, and they are likely to be many.
#[inline(always)]
fn fraction(bytes: &[u8], start: usize, mut value: u64) -> Option<(u64, usize)> {
    const ONES: u64 = u64::MAX / 255;
    let mut at = start;
    while let Some(&eight) = bytes[at..].first_chunk() {
        let word = u64::from_le_bytes(eight) ^ (ONES * u64::from(b'0'));
        // A byte over 9 has its top bit set, or gets it here.
        if (word | word.wrapping_add(ONES * 0x76)) & (ONES * 0x80) != 0 {
            break;
        }
        // Neighbours are joined three times over: digits, pairs, then fours.
        let pairs = (word * 10 + (word >> 8)) & 0x00FF_00FF_00FF_00FF;
        let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
        let all = (fours & 0xFFFF) * 10_000 + (fours >> 32);
        (value, at) = (value.wrapping_mul(100_000_000).wrapping_add(all), at + 8);
    }
    digits(bytes, at, value).filter(|&(_, end)| end > start)
}

/// Appends the digits at `at` to `value` and gives their end, unless an exponent follows them.
#[inline(always)]
fn digits(bytes: &[u8], mut at: usize, mut value: u64) -> Option<(u64, usize)> {
    loop {
        match *bytes.get(at)? {
            byte @ b'0'..=b'9' => {
                value = value.wrapping_mul(10).wrapping_add(u64::from(byte - b'0'))
            }
            b'e' | b'E' => return None,
            _ => return Some((value, at)),
        }
        at += 1;
    }
}

#[derive(Clone, Debug)]
pub(super) struct NumberReader {
    keep: usize,
    last: Part,
    spelling: String,
    len: u64,
}

#[derive(Clone, Copy, Debug)]
enum Part {
    Start,
    Minus,
    Zero,
    Whole,
    Point,
    Fraction,
    E,
    ExponentSign,
    Exponent,
}

impl NumberReader {
    pub(super) fn new(keep: usize) -> Self {
        Self { keep, last: Part::Start, spelling: String::new(), len: 0 }
    }

    pub(super) fn begin(&mut self) {
        self.spelling.clear();
        (self.last, self.len) = (Part::Start, 0);
    }

    pub(super) fn is_complete(&self) -> bool {
        matches!(self.last, Part::Zero | Part::Whole | Part::Fraction | Part::Exponent)
    }

    /// Reads from `start`, and gives the offset after the number if it ends in this chunk.
    pub(super) fn read(&mut self, chunk: &[u8], start: usize) -> Result<Option<usize>, Flaw> {
        for (at, &byte) in chunk.iter().enumerate().skip(start) {
            self.last = match (self.last, byte) {
                (Part::Start, b'-') => Part::Minus,
                (Part::Start | Part::Minus, b'0') => Part::Zero,
                (Part::Start | Part::Minus | Part::Whole, b'0'..=b'9') => Part::Whole,
                (Part::Zero | Part::Whole, b'.') => Part::Point,
                (Part::Point | Part::Fraction, b'0'..=b'9') => Part::Fraction,
                (Part::Zero | Part::Whole | Part::Fraction, b'e' | b'E') => Part::E,
                (Part::E, b'+' | b'-') => Part::ExponentSign,
                (Part::E | Part::ExponentSign | Part::Exponent, b'0'..=b'9') => Part::Exponent,
                _ if self.is_complete() => return Ok(Some(at)),
                _ => return Err((Syntax::Expected("a digit"), at as isize)),
            };
            self.len += 1;
            if self.spelling.len() < self.keep {
                self.spelling.push(byte.into());
            }
        }
        Ok(None)
    }

    pub(super) fn scalar(&self) -> Scalar<Text<'_>> {
        let mut spelling = Text::counted(self.spelling.as_bytes(), self.len).raw();
        spelling.about.cut = self.len > self.spelling.len() as u64;
        match (self.spelling.parse(), self.spelling.parse::<f64>()) {
            (Ok(int), _) if self.spelling != "-0" => Scalar::Int(int),
            (_, Ok(value)) if value.is_finite() && !spelling.about.cut => {
                Scalar::Number(value, spelling)
            }
            // It is beyond a double, so it can be shown but has no place in a range.
            _ => Scalar::Text(spelling),
        }
    }
}
