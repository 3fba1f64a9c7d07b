//! Any bytes, cut anywhere, give the figures of the whole, and the figures never fall.

#![no_main]

use hayloft::tokens::{Counter, Family};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|input: (u8, Vec<&[u8]>, &str)| {
    let (pick, chunks, name) = input;
    let family = Family::ALL[usize::from(pick) % Family::ALL.len()];
    let (mut tally, mut before) = (family.tally(), (0, 0));
    for chunk in &chunks {
        tally.push(chunk);
        let now = (tally.count(), tally.upper());
        assert!(now.0 >= before.0 && now.1 >= before.1 && now.1 >= now.0);
        before = now;
    }

    let (bytes, mut whole) = (chunks.concat(), family.tally());
    whole.push(&bytes);
    assert_eq!((whole.count(), whole.upper()), before);
    assert_eq!(whole.count() == 0, bytes.is_empty());
    if let Ok(text) = str::from_utf8(&bytes) {
        assert_eq!((family.count(text), family.upper(text)), before);
    }

    assert_eq!(Family::for_model(name), Family::for_model(&name.to_ascii_uppercase()));
    if let Ok(parsed) = name.parse::<Family>() {
        assert!(parsed.name().eq_ignore_ascii_case(name));
    }
});
