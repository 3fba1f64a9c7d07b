//! The hash that ids are made from, where no source of entropy is at hand.

use core::hash::{Hash, Hasher};

/// The same at any word size and byte order. Nothing that is stored is ever checked against it, so
/// it may change between releases.
pub(crate) fn fingerprint(contents: impl Hash) -> u64 {
    let mut hasher = Fingerprint(0);
    contents.hash(&mut hasher);
    hasher.finish()
}

struct Fingerprint(u64);

impl Hasher for Fingerprint {
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|word| self.write_u64(u64::from_le_bytes(*word)));
        self.write_u64(rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
    }

    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
