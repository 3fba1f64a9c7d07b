#![no_main]

#[path = "../../tests/oracle/import.rs"]
mod oracle;

libfuzzer_sys::fuzz_target!(|input: &[u8]| oracle::check_written(oracle::files::claude_code, input));
