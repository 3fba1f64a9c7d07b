#![no_main]

#[path = "../../tests/oracle/stash_recall.rs"]
mod oracle;

use arbitrary::Arbitrary;

/// Enough for many pages, and for more than one block of the line index.
const MAX_BYTES: usize = 20_000;

#[derive(Arbitrary, Debug)]
struct Input<'a> {
    limit: u16,
    find: &'a str,
    /// An `@` stands for the handle.
    arguments: &'a str,
    /// Each is repeated by its number.
    phrases: Vec<(u8, &'a [u8])>,
}

libfuzzer_sys::fuzz_target!(|input: Input<'_>| {
    let repeated = input.phrases.iter().flat_map(|&(times, phrase)| phrase.repeat(times.into()));
    let source: Vec<u8> = repeated.take(MAX_BYTES).collect();
    oracle::check(&source, input.find, input.arguments, usize::from(input.limit % 2_000));
});
