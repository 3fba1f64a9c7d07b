//! What must hold for the repr of any bytes. The property tests and the fuzzer share it.

use hayloft::repr::{Auto, Error, Shown};
use hayloft::{Budget, Repr};
use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

/// The result is within the budget, and the same for any chunks. Single bytes keep the reader
/// off all its fast paths, so this checks those against the slow one.
pub fn check_stream(bytes: &[u8], budget: &Budget, pointer: &str, chunk: usize) {
    let repr = Repr::new(budget.clone());
    let at_once = repr.json_at(bytes, pointer);
    for size in [1, chunk] {
        assert_eq!(in_chunks(&repr, bytes, pointer, size), at_once, "in chunks of {size}");
    }
    match at_once {
        Ok(shown) => assert!(budget.fits(&shown.text), "{shown}"),
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error}"),
    }
    let mut auto = Auto::new(budget.clone());
    bytes.chunks(chunk).for_each(|chunk| auto.push(chunk));
    assert!(budget.fits(auto.finish().text()));
}

fn in_chunks(repr: &Repr, bytes: &[u8], pointer: &str, size: usize) -> Result<Shown, Error> {
    let mut stream = repr.stream_at(pointer)?;
    bytes.chunks(size).for_each(|chunk| stream.push(chunk));
    stream.finish()
}

/// The reader takes what `serde_json` takes, reads the same value, and refuses what it refuses.
pub fn check_against_serde_json(bytes: &[u8]) {
    let ours = Repr::new(Budget::bytes(bytes.len() * 6 + 1_000)).json(bytes);
    if let Ok(value) = serde_json::from_slice::<Value>(bytes) {
        let shown = ours.expect("serde_json reads it");
        assert!(shown.is_complete(), "{shown}");
        return assert_eq!(serde_json::from_str::<Value>(&shown.text).unwrap(), value);
    }
    let Ok(shown) = ours else { return };
    // `IgnoredAny` takes huge numbers, lone surrogates and any depth, as we do, but no BOM.
    let text = String::from_utf8_lossy(bytes).replace('\u{feff}', " ");
    let text = text.trim_end_matches([' ', '\t', '\r', '\n', '\u{fffd}']);
    let documents = Deserializer::from_str(text).into_iter::<IgnoredAny>();
    match documents.collect::<Result<Vec<_>, _>>() {
        Ok(documents) if shown.is_complete() => {
            assert!(str::from_utf8(bytes).is_ok());
            assert_eq!(shown.text.lines().count(), documents.len());
        }
        // The input may stop inside a BOM.
        Ok(_) => assert!(str::from_utf8(bytes).is_err(), "{shown}"),
        Err(error) => {
            let is_at_the_end = error.is_eof() || text.ends_with(['-', '+', '.', 'e', 'E']);
            assert!(is_at_the_end && shown.text.contains("cut off"), "{error}: {shown}");
        }
    }
}
