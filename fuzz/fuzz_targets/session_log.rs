#![no_main]

#[path = "../../tests/oracle/log.rs"]
mod log;
#[path = "../../tests/oracle/session.rs"]
mod session;

#[derive(Debug, arbitrary::Arbitrary)]
struct Input<'a> {
    chunk: u8,
    steps: Vec<session::Step>,
    blows: Vec<(u8, u16, u16)>,
    at: u16,
    inserted: &'a [u8],
}

libfuzzer_sys::fuzz_target!(|input: Input<'_>| {
    let (_, file) = session::check(&input.steps[..input.steps.len().min(30)]);
    let mut file = log::damage(&file, &input.blows[..input.blows.len().min(20)]);
    let at = usize::from(input.at).min(file.len());
    file.splice(at..at, input.inserted.iter().copied());
    log::check(&file, input.chunk.into());
});
