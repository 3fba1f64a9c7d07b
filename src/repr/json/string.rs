//! JSON strings: escapes, UTF-8, and the two ends of one that is too long to keep.

use alloc::vec::Vec;

use super::Flaw;
use crate::escapes::{MAX_ESCAPE, escape, run};
use crate::repr::choices::MAX_CHOICE_BYTES;
use crate::repr::error::Syntax;
use crate::repr::event::{Scalar, Text};

/// The string that starts `bytes`, after its quote, if it ends there and is ASCII with no escape.
#[inline(always)]
pub(super) fn plain(bytes: &[u8]) -> Option<&[u8]> {
    let len = run::<true>(bytes);
    (bytes.get(len) == Some(&b'"')).then(|| &bytes[..len])
}

/// The offset after the string that starts `bytes`, after its quote, and its length in code
/// points, if it is valid and ends there.
pub(super) fn measure(bytes: &[u8]) -> Option<(usize, u64)> {
    let (mut at, mut surplus, mut after_high) = (0, 0, usize::MAX);
    loop {
        at += run::<false>(&bytes[at..]);
        match bytes[at..] {
            [b'"', ..] => break,
            [b'\\', ..] => {}
            _ => return None,
        }
        let (code, len) = decode(&bytes[at..]).ok()??;
        surplus += len - usize::from(!(at == after_high && matches!(code, 0xDC00..0xE000)));
        at += len;
        if matches!(code, 0xD800..0xDC00) {
            after_high = at;
        }
    }
    simdutf8::basic::from_utf8(&bytes[..at]).ok()?;
    Some((at + 1, (bytecount::num_chars(&bytes[..at]) - surplus) as u64))
}

#[derive(Clone, Debug)]
pub(super) struct StringReader {
    keep: usize,
    /// The decoded text. Once it is cut, the seam lies further than `keep` from both ends.
    bytes: Vec<u8>,
    chars: u64,
    /// The start of an escape or a code point in which the last chunk ended.
    carry: Vec<u8>,
}

impl StringReader {
    pub(super) fn new(keep: usize) -> Self {
        Self { keep, bytes: Vec::new(), chars: 0, carry: Vec::new() }
    }

    pub(super) fn begin(&mut self) {
        self.bytes.clear();
        self.carry.clear();
        self.chars = 0;
    }

    pub(super) fn text(&self) -> Text<'_> {
        Text::counted(&self.bytes, self.chars).clip(self.keep)
    }

    /// The string in which the input ends. A short one would pass for a value of an enumeration.
    pub(super) fn unfinished(&self) -> Scalar<Text<'_>> {
        if self.bytes.len() <= MAX_CHOICE_BYTES {
            Scalar::Unread
        } else {
            Scalar::Text(self.text())
        }
    }

    /// Reads from `at`, and gives the offset after the closing quote if it is in this chunk.
    pub(super) fn read(&mut self, chunk: &[u8], mut at: usize) -> Result<Option<usize>, Flaw> {
        if !self.carry.is_empty() {
            at = self.unit(chunk, at)?;
        }
        loop {
            at += match chunk.get(at) {
                None => return Ok(None),
                Some(b'"') => return Ok(Some(at + 1)),
                Some(0..b' ') => return Err((Syntax::Control, at as isize)),
                Some(b'\\') => self.unit(chunk, at)? - at,
                Some(0x80..) => match self.unicode(&chunk[at..]) {
                    0 => self.unit(chunk, at)? - at,
                    len => len,
                },
                Some(_) => {
                    let len = run::<true>(&chunk[at..]);
                    self.append(&chunk[at..at + len], len);
                    len
                }
            };
        }
    }

    /// Takes the valid text that starts `bytes`, and gives its length.
    fn unicode(&mut self, bytes: &[u8]) -> usize {
        let bytes = &bytes[..run::<false>(bytes)];
        let valid =
            simdutf8::compat::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len);
        let bytes = &bytes[..valid];
        self.append(bytes, bytecount::num_chars(bytes));
        valid
    }

    /// Reads one escape or code point, which may have begun earlier and may end later.
    #[inline(always)]
    fn unit(&mut self, chunk: &[u8], at: usize) -> Result<usize, Flaw> {
        let carried = self.carry.len();
        let fresh = &chunk[at..chunk.len().min(at + MAX_ESCAPE)];
        let decoded =
            if carried == 0 { decode(fresh) } else { decode(&[&self.carry, fresh].concat()) };
        match decoded.map_err(|syntax| (syntax, at as isize - carried as isize))? {
            Some((code, len)) => {
                self.carry.clear();
                self.append_code(code);
                Ok(at + len - carried)
            }
            None => {
                self.carry.extend_from_slice(fresh);
                Ok(chunk.len())
            }
        }
    }

    #[inline(always)]
    fn append_code(&mut self, code: u32) {
        match u8::try_from(code) {
            Ok(byte @ ..0x80) => self.append(&[byte], 1),
            _ => self.append_wide(code),
        }
    }

    fn append_wide(&mut self, code: u32) {
        if let Some(char) = char::from_u32(code) {
            return self.append(char.encode_utf8(&mut [0; 4]).as_bytes(), 1);
        }
        if let (0xDC00.., &[.., 0xED, second @ 0xA0..0xB0, third]) = (code, self.bytes.as_slice()) {
            self.bytes.truncate(self.bytes.len() - 3);
            self.chars -= 1;
            let high = u32::from(second & 0x0F) << 6 | u32::from(third & 0x3F);
            return self.append_code(0x1_0000 + (high << 10 | code & 0x3FF));
        }
        self.append(&[0xED, 0x80 | (code >> 6) as u8 & 0x3F, 0x80 | code as u8 & 0x3F], 1);
    }

    #[inline(always)]
    fn append(&mut self, bytes: &[u8], chars: usize) {
        self.chars += chars as u64;
        if (self.bytes.len() + bytes.len()) / 4 <= self.keep {
            self.bytes.extend_from_slice(bytes);
        } else {
            self.append_and_cut(bytes);
        }
    }

    #[cold]
    fn append_and_cut(&mut self, bytes: &[u8]) {
        // The margin keeps whole the code points at which `text` cuts.
        let end = self.keep + 8;
        let (head, rest) = bytes.split_at(end.saturating_sub(self.bytes.len()));
        self.bytes.extend_from_slice(head);
        self.bytes.extend_from_slice(&rest[rest.len().saturating_sub(end)..]);
        self.bytes.drain(end..self.bytes.len() - end);
    }
}

/// The code and length of the escape or code point that starts `bytes`, if all of it is there.
#[inline(always)]
fn decode(bytes: &[u8]) -> Result<Option<(u32, usize)>, Syntax> {
    match bytes {
        [] | [b'\\', ..] => escape(bytes).map_err(|_| Syntax::Escape),
        _ => decode_utf8(bytes),
    }
}

fn decode_utf8(bytes: &[u8]) -> Result<Option<(u32, usize)>, Syntax> {
    let len = (bytes[0].leading_ones() as usize).clamp(1, bytes.len());
    match str::from_utf8(&bytes[..len]) {
        Ok(text) => Ok(text.chars().next().map(|char| (char.into(), len))),
        Err(error) if error.error_len().is_none() => Ok(None),
        Err(_) => Err(Syntax::Utf8),
    }
}
