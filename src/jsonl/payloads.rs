//! Turns strings into [`Text`] with no allocation for each: they share their input, or a block.

use alloc::string::String;
use alloc::vec::Vec;

use bytes::{Bytes, BytesMut};

use super::stops::{BLOCK, stops};
use crate::escapes::{escape, run, short_escape};
use crate::message::Text;

const FIRST_BLOCK: usize = 1 << 10;
const LARGEST_BLOCK: usize = 1 << 20;

#[derive(Debug, Default)]
pub(super) struct Payloads {
    /// The chunk being read, if its owner shares it.
    pub(super) input: Bytes,
    block: BytesMut,
    block_size: usize,
    decoded: Vec<u8>,
}

impl Payloads {
    pub(super) fn plain(&mut self, text: &str) -> Text {
        let shared = self.input.as_ptr_range().contains(&text.as_ptr());
        if shared {
            return valid(self.input.slice_ref(text.as_bytes()));
        }
        store(&mut self.block, &mut self.block_size, text.as_bytes())
    }

    pub(super) fn escaped(&mut self, contents: &str) -> Text {
        self.decoded.clear();
        unescape(contents, &mut self.decoded);
        store(&mut self.block, &mut self.block_size, &self.decoded)
    }
}

fn store(block: &mut BytesMut, block_size: &mut usize, text: &[u8]) -> Text {
    if text.len() > LARGEST_BLOCK / 16 {
        return valid(Bytes::copy_from_slice(text));
    }
    if block.capacity() < text.len() {
        *block_size = (*block_size * 2).clamp(FIRST_BLOCK, LARGEST_BLOCK).max(text.len());
        *block = BytesMut::with_capacity(*block_size);
    }
    block.extend_from_slice(text);
    valid(block.split().freeze())
}

fn valid(bytes: Bytes) -> Text {
    Text::from_utf8(bytes).expect("cut from a string at ASCII bytes, or encoded from chars")
}

/// Decodes the escapes in any text, and copies the rest. A lone surrogate becomes U+FFFD.
pub(crate) fn unescaped(contents: &str) -> String {
    let mut decoded = Vec::new();
    unescape(contents, &mut decoded);
    String::from_utf8(decoded).expect("cut at ASCII bytes, or encoded from chars")
}

fn unescape(contents: &str, out: &mut Vec<u8>) {
    let mut rest = contents.as_bytes();
    out.reserve(rest.len() + BLOCK);
    loop {
        rest = unescape_short(rest, out);
        let at = run::<false>(rest);
        out.extend_from_slice(&rest[..at]);
        rest = &rest[at..];
        let (mut code, mut len) = match (rest.first(), escape(rest)) {
            (None, _) => return,
            (Some(b'\\'), Ok(Some(escape))) => escape,
            (Some(&byte), _) => (byte.into(), 1),
        };
        if let (0xD800..0xDC00, [b'\\', ..]) = (code, &rest[len..])
            && let Ok(Some((low @ 0xDC00..0xE000, more))) = escape(&rest[len..])
        {
            (code, len) = (0x1_0000 + ((code & 0x3FF) << 10 | low & 0x3FF), len + more);
        }
        match char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER) {
            char if char.is_ascii() => out.push(char as u8),
            char => out.extend_from_slice(char.encode_utf8(&mut [0; 4]).as_bytes()),
        }
        rest = &rest[len..];
    }
}

/// Decodes as far as there are only escapes of two bytes, and whole blocks remain. Gives the rest.
fn unescape_short<'t>(mut rest: &'t [u8], out: &mut Vec<u8>) -> &'t [u8] {
    while let Some(window) = rest.first_chunk::<{ 2 * BLOCK + 1 }>() {
        // Copying a whole block and taking back the excess is quicker than a copy of any length.
        let copy = |out: &mut Vec<u8>, from: usize, to: usize| {
            out.extend_from_slice(&window[from..][..BLOCK]);
            out.truncate(out.len() - BLOCK + to.saturating_sub(from));
        };
        let (mut found, mut copied) = (stops(window), 0);
        while found != 0 {
            let at = found.trailing_zeros() as usize % BLOCK;
            copy(out, copied, at);
            match short_escape(window[at + 1]) {
                Some(byte) if window[at] == b'\\' => out.push(byte),
                _ => return &rest[at..],
            }
            (found, copied) = (found & !(0b11 << at), at + 2);
        }
        copy(out, copied, BLOCK);
        rest = &rest[copied.max(BLOCK)..];
    }
    rest
}
