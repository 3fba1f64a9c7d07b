//! The repr on the inputs that have broken other harnesses, and at its limits.

mod failures;
mod keys;
mod properties;
mod snapshots;
mod sources;

use std::fmt;

use hayloft::Repr;
use serde::Serialize;

#[track_caller]
fn shows(text: impl fmt::Display, parts: &[&str]) {
    let text = text.to_string();
    assert!(text.chars().count() <= 1_000, "{text}");
    for part in parts {
        assert!(text.contains(part), "no {part} in:\n{text}");
    }
}

/// Checks the value and its JSON alike.
#[track_caller]
fn both_show(value: &impl Serialize, parts: &[&str]) {
    shows(Repr::default().value(value), parts);
    shows(of_json(serde_json::to_string(value).unwrap()), parts);
}

fn of_json(json: impl AsRef<[u8]>) -> String {
    Repr::default().json(json).unwrap().text
}

/// A name with no digits.
fn word(n: usize) -> String {
    [n, n / 26, n / 676, n / 17_576].iter().map(|n| char::from(b'a' + (n % 26) as u8)).collect()
}
