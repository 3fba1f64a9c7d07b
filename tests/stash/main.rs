//! The stash.

#[path = "../oracle/stash_log.rs"]
mod log_oracle;
#[path = "../oracle/stash_recall.rs"]
mod oracle;

mod arguments;
mod entries;
mod holding;
mod log;
mod properties;
mod recall;
mod search;

use hayloft::Stash;
use hayloft::stash::Handle;
use serde_json::Value;

/// `row 1` and so on, a line each.
fn rows(count: usize) -> String {
    (1..=count).map(|n| format!("row {n}\n")).collect()
}

fn holding(output: impl AsRef<[u8]>) -> (Stash, Handle) {
    let mut stash = Stash::default();
    let handle = stash.add_output("run", output.as_ref()).unwrap();
    (stash, handle)
}

/// The answer for `handle`, which is written as `H`.
fn read(stash: &Stash, handle: Handle, mut arguments: Value) -> Result<String, String> {
    arguments["handle"] = handle.to_string().into();
    let short = |text: String| text.replace(&handle.to_string(), "H");
    oracle::ask(&stash.recall(), arguments).map(short).map_err(short)
}

/// What lies inside the fence.
fn fenced(answer: &str) -> &str {
    answer.split_once("<stashed>\n").unwrap().1.split_once("\n</stashed>").unwrap().0
}
