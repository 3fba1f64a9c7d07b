#![no_main]

#[path = "../../tests/oracle/tasks.rs"]
mod oracle;

use arbitrary::Arbitrary;
use oracle::{Spec, Step};

#[derive(Arbitrary, Debug)]
enum Input<'a> {
    Steps(Vec<Spec>, Vec<Step>),
    /// Bytes put into a sound file, which may be empty.
    File {
        specs: Vec<Spec>,
        at: u16,
        limit: u8,
        bytes: &'a [u8],
    },
}

fn few(mut specs: Vec<Spec>) -> Vec<Spec> {
    specs.truncate(10);
    specs.iter_mut().for_each(|(.., edges)| edges.truncate(5));
    specs
}

libfuzzer_sys::fuzz_target!(|input: Input| match input {
    Input::Steps(specs, steps) => oracle::check_steps(&few(specs), &steps[..steps.len().min(20)]),
    Input::File { specs, at, limit, bytes } => {
        let file = oracle::file(&few(specs)).into_bytes();
        let (before, after) = file.split_at(usize::from(at) % (file.len() + 1));
        oracle::check_file(&[before, bytes, after].concat(), limit.into());
    }
});
