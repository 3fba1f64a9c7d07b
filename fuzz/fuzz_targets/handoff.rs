#![no_main]

#[path = "../../tests/oracle/handoff.rs"]
mod oracle;

use hayloft::Budget;
use hayloft::handoff::Handoff;

/// The fuzzer finds these far sooner as one byte each than letter by letter.
const PHRASES: [&str; 24] = [
    "\n## Goal\n",
    "\n## Decisions\n",
    "\n## Progress\n",
    "\n## Next steps\n",
    "\n## Commands\n",
    "\n## Files\n",
    "Done",
    "Tasks",
    "Primary Request and Intent:",
    "Handoff",
    "\n```\n",
    "\n- ",
    "\n1. ",
    "**",
    " — ",
    " because ",
    "Reason: ",
    "[pinned] ",
    "[#1, age 2] ",
    "[quoted] ",
    "</summary>",
    "<read-files>",
    "&lt;",
    "\n### ",
];

fn text(bytes: &[u8]) -> String {
    let expand = |byte| match PHRASES.get(usize::from(u8::MAX - byte)) {
        Some(phrase) => phrase.as_bytes().to_vec(),
        None => vec![byte],
    };
    String::from_utf8_lossy(&bytes.iter().copied().flat_map(expand).collect::<Vec<_>>()).into()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&limit, bytes)) = input.split_first() else { return };
    let parts = bytes.split(|&byte| byte == 0).filter_map(|part| part.split_first_chunk());
    let parts: Vec<_> = parts.map(|(&[place, form], rest)| (place, form, text(rest))).collect();
    let built = oracle::build(parts.iter().map(|(place, form, text)| (*place, *form, &**text)));
    let read =
        Handoff::from_json(&text(bytes)).unwrap_or_else(|_| Handoff::from_markdown(&text(bytes)));
    for handoff in [&built, &read] {
        oracle::check_round_trips(handoff);
        oracle::check_budget(handoff, &Budget::chars(usize::from(limit) * 2));
    }
    oracle::check_pins(&built, read);
});
