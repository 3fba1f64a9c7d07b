#![no_main]

#[path = "../../tests/oracle/kernel.rs"]
mod oracle;

libfuzzer_sys::fuzz_target!(|steps: Vec<oracle::Step>| oracle::check(
    &steps[..steps.len().min(100)]
));
