//! What ends a plain stretch of a JSON string, and what its escapes stand for.

/// The longest escape, `\uXXXX`. The halves of a surrogate pair are read one by one.
pub(crate) const MAX_ESCAPE: usize = 6;

/// A backslash that starts no escape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BadEscape;

/// The offset of the first quote, backslash or control character, or byte that is not `ASCII`.
#[inline(always)]
pub(crate) fn run<const ASCII: bool>(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let (words, rest) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        // Subtraction sets a byte's top bit if the byte is too low. Borrows only spoil later bytes.
        // Flipping bit 1 takes the quote to 0x20, next to the control characters.
        let low = (word ^ (ONES * 2)).wrapping_sub(ONES * 0x21);
        let backslash = (word ^ (ONES * u64::from(b'\\'))).wrapping_sub(ONES);
        let stops =
            if ASCII { low | backslash | word } else { (low | backslash) & !word } & (ONES * 0x80);
        if stops != 0 {
            return index * 8 + stops.trailing_zeros() as usize / 8;
        }
    }
    let goes_on =
        |&&byte: &&u8| byte >= b' ' && byte != b'"' && byte != b'\\' && (!ASCII || byte < 0x80);
    words.len() * 8 + rest.iter().take_while(goes_on).count()
}

/// The code and length of the escape whose backslash starts `bytes`, if all of it is there.
#[inline(always)]
pub(crate) fn escape(bytes: &[u8]) -> Result<Option<(u32, usize)>, BadEscape> {
    match bytes {
        [] | [_] => Ok(None),
        [_, b'u', digits @ ..] => {
            let add = |code, &digit| Some(code << 4 | char::from(digit).to_digit(16)?);
            let code = digits.iter().take(4).try_fold(0, add).ok_or(BadEscape)?;
            Ok((digits.len() >= 4).then_some((code, MAX_ESCAPE)))
        }
        [_, byte, ..] => short_escape(*byte).map(|code| Some((code.into(), 2))).ok_or(BadEscape),
    }
}

/// What a backslash and this byte stand for. It is a table, since a branch would be mispredicted.
#[inline(always)]
pub(crate) fn short_escape(byte: u8) -> Option<u8> {
    static MEANINGS: [u8; 256] = {
        let (written, meant) = (b"\"\\/bfnrt", b"\"\\/\x08\x0C\n\r\t");
        let (mut meanings, mut at) = ([0; 256], 0);
        while at < written.len() {
            meanings[written[at] as usize] = meant[at];
            at += 1;
        }
        meanings
    };
    Some(MEANINGS[usize::from(byte)]).filter(|&meant| meant != 0)
}
