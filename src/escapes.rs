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
    let escaped = match bytes {
        [] | [_] => return Ok(None),
        [_, b'u', digits @ ..] => {
            let add = |code, &digit| Some(code << 4 | char::from(digit).to_digit(16)?);
            let code = digits.iter().take(4).try_fold(0, add).ok_or(BadEscape)?;
            return Ok((digits.len() >= 4).then_some((code, MAX_ESCAPE)));
        }
        [_, byte @ (b'"' | b'\\' | b'/'), ..] => *byte,
        [_, b'b', ..] => 0x08,
        [_, b'f', ..] => 0x0C,
        [_, b'n', ..] => b'\n',
        [_, b'r', ..] => b'\r',
        [_, b't', ..] => b'\t',
        _ => return Err(BadEscape),
    };
    Ok(Some((escaped.into(), 2)))
}
