//! Checks one JSON value and notes where each of its parts lies. Nothing recurses.

use alloc::vec::Vec;
use core::cell::Cell;

use super::stops::{BLOCK, stops};
use crate::escapes::{escape, run, short_escape};

/// A value or a key. A container is followed by its contents, and a key by its value.
#[derive(Debug)]
pub(super) struct Token {
    pub(super) start: usize,
    pub(super) end: usize,
    /// The token after this one and its contents. While a container is open, the one around it.
    pub(super) next: usize,
    pub(super) has_escapes: bool,
    /// Whether it is a key that nobody has asked for, or a value that nobody understood.
    pub(super) unread: Cell<bool>,
}

/// The offset at which the text stopped being JSON. It is the length if the text ran out.
pub(super) type Stop = usize;

const OUTERMOST: usize = usize::MAX;

/// Fills `tape` with the value that starts at `at`, and gives the offset after it.
pub(super) fn scan(text: &[u8], mut at: usize, tape: &mut Vec<Token>) -> Result<usize, Stop> {
    tape.clear();
    let (mut open, mut in_object) = (OUTERMOST, false);
    loop {
        if in_object {
            at = key(text, at, tape)?;
        }
        let first;
        (first, at) = peek(text, at)?;
        if let b'{' | b'[' = first {
            tape.push(Token { next: open, ..token(at, at, tape, false) });
            (open, in_object) = (tape.len() - 1, first == b'{');
            let inner;
            (inner, at) = peek(text, at + 1)?;
            if inner != closer(in_object) {
                continue;
            }
        } else {
            let (end, has_escapes) =
                if first == b'"' { string(text, at)? } else { (scalar(text, at)?, false) };
            tape.push(token(at, end, tape, has_escapes));
            at = end;
        }
        loop {
            if open == OUTERMOST {
                return Ok(at);
            }
            let (after, found) = peek(text, at)?;
            at = found + 1;
            if after == b',' {
                break;
            } else if after != closer(in_object) {
                return Err(found);
            }
            let len = tape.len();
            tape[open].end = at;
            open = core::mem::replace(&mut tape[open].next, len);
            in_object = tape.get(open).is_some_and(|outer| text[outer.start] == b'{');
        }
    }
}

#[inline(always)]
fn token(start: usize, end: usize, tape: &[Token], has_escapes: bool) -> Token {
    Token { start, end, next: tape.len() + 1, has_escapes, unread: Cell::new(false) }
}

fn closer(in_object: bool) -> u8 {
    if in_object { b'}' } else { b']' }
}

/// The next byte that is not a space, and its offset.
#[inline(always)]
pub(super) fn peek(text: &[u8], mut at: usize) -> Result<(u8, usize), Stop> {
    loop {
        match *text.get(at).ok_or(at)? {
            b' ' | b'\t' | b'\r' | b'\n' => at += 1,
            byte => return Ok((byte, at)),
        }
    }
}

#[inline(always)]
fn expect(text: &[u8], at: usize, wanted: u8) -> Result<usize, Stop> {
    let (byte, at) = peek(text, at)?;
    if byte == wanted { Ok(at) } else { Err(at) }
}

/// Reads a key and its colon.
#[inline(always)]
fn key(text: &[u8], at: usize, tape: &mut Vec<Token>) -> Result<usize, Stop> {
    let start = expect(text, at, b'"')?;
    let (end, has_escapes) = string(text, start)?;
    tape.push(Token { unread: Cell::new(true), ..token(start, end, tape, has_escapes) });
    Ok(expect(text, end, b':')? + 1)
}

/// The offset after the string, and whether it has escapes.
#[inline(always)]
fn string(text: &[u8], start: usize) -> Result<(usize, bool), Stop> {
    let (mut at, mut has_escapes) = (start + 1, false);
    loop {
        at += run::<false>(&text[at..]);
        match text.get(at) {
            Some(b'"') => return Ok((at + 1, has_escapes)),
            Some(b'\\') => has_escapes = true,
            _ => return Err(at),
        }
        at += escape(&text[at..]).map_err(|_| at)?.ok_or(text.len())?.1;
        at = skip_short_escapes(text, at);
    }
}

/// Goes on through a string as far as it has only escapes of two bytes, and whole blocks remain.
fn skip_short_escapes(text: &[u8], mut start: usize) -> usize {
    while let Some(window) = text[start..].first_chunk::<{ BLOCK + 1 }>() {
        let (mut found, mut end) = (stops(window), BLOCK);
        while found != 0 {
            let at = found.trailing_zeros() as usize % BLOCK;
            if window[at] != b'\\' || short_escape(window[at + 1]).is_none() {
                return start + at;
            }
            (found, end) = (found & !(0b11 << at), BLOCK.max(at + 2));
        }
        start += end;
    }
    start
}

#[inline(always)]
fn scalar(text: &[u8], start: usize) -> Result<usize, Stop> {
    let word: &[u8] = match text[start] {
        b't' => b"true",
        b'f' => b"false",
        b'n' => b"null",
        _ => return number(text, start),
    };
    let same = word.iter().zip(&text[start..]).take_while(|(ours, theirs)| ours == theirs).count();
    if same == word.len() { Ok(start + same) } else { Err(start + same) }
}

#[inline(always)]
fn number(text: &[u8], start: usize) -> Result<usize, Stop> {
    let digits = |at: usize| match text[at..].iter().take_while(|c| c.is_ascii_digit()).count() {
        0 => Err(at),
        count => Ok(at + count),
    };
    let mut at = start + usize::from(text[start] == b'-');
    at = if text.get(at) == Some(&b'0') { at + 1 } else { digits(at)? };
    if text.get(at) == Some(&b'.') {
        at = digits(at + 1)?;
    }
    if let Some(b'e' | b'E') = text.get(at) {
        at = digits(at + 1 + usize::from(matches!(text.get(at + 1), Some(b'+' | b'-'))))?;
    }
    Ok(at)
}
