//! Handoffs: reading, writing, ageing and fitting them.

mod age;
mod budget;
mod example;
mod json;
#[path = "../oracle/handoff.rs"]
mod oracle;
mod properties;
mod reading;
mod real;
#[path = "../common/run.rs"]
mod run;
mod writing;

use hayloft::handoff::{Error, Handoff, Item, Rendered, Section};

/// Has every section. It is stored data, so every release must read it as it does today.
const CANONICAL: &str = include_str!("canonical.md");

fn texts(handoff: &Handoff, section: Section) -> Vec<&str> {
    handoff[section].iter().map(|item| item.text.as_str()).collect()
}

fn parts(item: &Item) -> (&str, &str) {
    (&item.text, &item.detail)
}

#[test]
fn the_types_cross_threads_and_debug_shows_no_payload() {
    fn is_shared<T: Send + Sync>() {}
    is_shared::<(Handoff, Rendered, Error)>();
    let handoff = Handoff::new("secret ".repeat(1_000));
    let rendered = handoff.render(&hayloft::Budget::chars(500));
    assert!(!format!("{handoff:?}{rendered:?}").contains("secret"));
}
