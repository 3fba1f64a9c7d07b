//! JSON numbers of any size.

use alloc::string::String;

use super::Flaw;
use crate::repr::error::Syntax;
use crate::repr::event::{Scalar, Text};

/// A double holds any number of this many digits exactly, and the powers of ten to divide it by.
const EXACT_DIGITS: usize = 15;
const POWERS: [f64; EXACT_DIGITS] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];

/// A `u64` holds any number of this many digits.
const WORD_DIGITS: usize = 19;

/// The number that starts `bytes` and its length, if it ends there, is short and has
/// no exponent.
#[inline(always)]
pub(super) fn plain(bytes: &[u8]) -> Option<(Scalar<Text<'_>>, usize)> {
    let negative = bytes[0] == b'-';
    let start = usize::from(negative);
    let (whole, point) = digits(bytes, start, 0)?;
    if point - start > WORD_DIGITS || (bytes[start] == b'0' && point - start > 1) {
        return None;
    }
    if bytes[point] != b'.' {
        if negative && whole == 0 {
            return None;
        }
        return Some((
            Scalar::Int(if negative { -i128::from(whole) } else { whole.into() }),
            point,
        ));
    }
    let (scaled, end) = digits(bytes, point + 1, whole)?;
    let spelling = &bytes[..end];
    let value = match end - start - 1 {
        ..=EXACT_DIGITS => {
            let size = scaled as f64 / POWERS[end - point - 1];
            if negative { -size } else { size }
        }
        digits if digits < 64 => str::from_utf8(spelling).ok()?.parse().ok()?,
        _ => return None,
    };
    Some((Scalar::Number(value, Text::counted(spelling, end as u64).raw()), end))
}

/// Appends the digits at `start` to `value`, if there are some and no exponent follows them.
#[inline(always)]
fn digits(bytes: &[u8], start: usize, mut value: u64) -> Option<(u64, usize)> {
    let mut at = start;
    loop {
        match *bytes.get(at)? {
            byte @ b'0'..=b'9' => {
                value = value.wrapping_mul(10).wrapping_add(u64::from(byte - b'0'))
            }
            b'e' | b'E' => return None,
            _ => return (at > start).then_some((value, at)),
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
