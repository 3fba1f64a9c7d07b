#![no_main]

#[path = "../../tests/oracle/stash_log.rs"]
mod oracle;

use arbitrary::Arbitrary;

#[derive(Arbitrary, Debug)]
struct Input<'a> {
    chunk: u8,
    steps: Vec<(u8, u16)>,
    /// Where to damage the log, how much to take out, and what to put there.
    edits: Vec<(u16, u8, &'a [u8])>,
}

libfuzzer_sys::fuzz_target!(|input: Input<'_>| {
    let mut file = oracle::check_steps(&input.steps[..input.steps.len().min(60)]).into_bytes();
    for (at, len, bytes) in input.edits {
        let at = usize::from(at) % (file.len() + 1);
        file.splice(at..file.len().min(at + usize::from(len)), bytes.iter().copied());
    }
    oracle::check_file(&file, input.chunk.into());
});
