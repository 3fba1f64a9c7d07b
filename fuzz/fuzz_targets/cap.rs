#![no_main]

#[path = "../../tests/oracle/cap.rs"]
mod oracle;

use arbitrary::Arbitrary;
use hayloft::Budget;
use libfuzzer_sys::fuzz_target;
use oracle::{Case, KEEPS};

/// Enough to fill the store more than once.
const MAX_BYTES: usize = 400_000;

#[derive(Arbitrary, Debug)]
struct Input<'a> {
    limit: u16,
    in_bytes: bool,
    keep: u8,
    verbatim: bool,
    hint: bool,
    chunk: u16,
    /// Each is repeated by the square of its number.
    phrases: Vec<(u8, &'a [u8])>,
}

fuzz_target!(|input: Input<'_>| {
    let mut raw = Vec::new();
    for (root, phrase) in input.phrases {
        let room = (MAX_BYTES - raw.len()) / phrase.len().max(1);
        raw.extend(phrase.repeat(usize::from(root).pow(2).min(room)));
    }
    let limit = usize::from(input.limit % 3_000);
    let case = Case {
        budget: if input.in_bytes { Budget::bytes(limit) } else { Budget::chars(limit) },
        keep: KEEPS[usize::from(input.keep) % KEEPS.len()],
        verbatim: input.verbatim,
        hint: input.hint,
        chunk: 1 + usize::from(input.chunk),
    };
    case.check(&raw);
});
