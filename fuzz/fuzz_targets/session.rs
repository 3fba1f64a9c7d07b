#![no_main]

#[path = "../../tests/oracle/session.rs"]
mod session;

libfuzzer_sys::fuzz_target!(|steps: Vec<session::Step>| {
    session::check(&steps[..steps.len().min(100)]);
});
