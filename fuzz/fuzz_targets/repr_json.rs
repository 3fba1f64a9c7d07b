#![no_main]

#[path = "../../tests/oracle/repr_json.rs"]
mod oracle;

use hayloft::Budget;
use libfuzzer_sys::fuzz_target;

const POINTERS: [&str; 8] = ["", "", "", "", "/0", "/a", "/1/a", "/0/0"];

fuzz_target!(|input: &[u8]| {
    let Some((&[limit, chunk, split, form], bytes)) = input.split_first_chunk() else { return };
    let (budget, chunk) = (Budget::bytes(usize::from(limit) * 2), 1 + usize::from(chunk));
    oracle::check_against_serde_json(bytes);
    oracle::check_stream(bytes, &budget, POINTERS[usize::from(form) % POINTERS.len()], chunk);

    // Records that follow many others are skimmed.
    let (usual, odd) = bytes.split_at(usize::from(split).min(bytes.len()));
    let (open, comma, close) = if form < 128 { ("[", ",", "]") } else { ("", "\n", "") };
    let run = [usual, comma.as_bytes()].concat().repeat(12 + budget.limit() / (usual.len() + 1));
    let records = [open.as_bytes(), &run, odd, comma.as_bytes(), usual, close.as_bytes()].concat();
    oracle::check_stream(&records, &budget, "", chunk);
});
