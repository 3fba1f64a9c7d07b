#![no_main]

#[path = "../../tests/oracle/session.rs"]
mod oracle;

libfuzzer_sys::fuzz_target!(|steps: Vec<(u8, u16)>| oracle::check(&steps[..steps.len().min(200)]));
