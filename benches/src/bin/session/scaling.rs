//! The cost of one more message, as a session grows.

use std::hint::black_box;
use std::time::Instant;

use hayloft::message::{Reply, ToolCall, ToolResult, Usage};
use hayloft::{Message, Session};

const BATCH: usize = 200;

pub fn report() {
    println!("\nNanoseconds for each message; the median of 5 batches of {BATCH}");
    println!(
        "{:>10}{:>10}{:>20}{:>20}{:>12}",
        "entries", "append", "tokens, with usage", "tokens, with none", "records"
    );
    for entries in [1_000, 10_000, 100_000, 1_000_000] {
        let ([append, sized, records], [_, estimated, _]) =
            (costs(entries, true), costs(entries, false));
        println!("{entries:>10}{append:>10}{sized:>20}{estimated:>20}{records:>12}");
    }
}

/// Of appending, of then asking for the size, and of then taking the records.
fn costs(entries: usize, has_usage: bool) -> [u128; 3] {
    let mut messages = (0..).map(|n| message(n, has_usage));
    let mut session = Session::new();
    messages.by_ref().take(entries).for_each(|message| _ = session.append(message));
    black_box((session.tokens(), session.take_records()));
    let batches = [(); 5].map(|()| {
        let mut nanos = [0; 3];
        for message in messages.by_ref().take(BATCH) {
            nanos[0] += timed(|| session.append(message));
            nanos[1] += timed(|| session.tokens());
            nanos[2] += timed(|| session.take_records());
        }
        nanos
    });
    [0, 1, 2].map(|operation| {
        let mut times = batches.map(|batch| batch[operation] / BATCH as u128);
        times.sort();
        times[2]
    })
}

fn timed<T>(work: impl FnOnce() -> T) -> u128 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_nanos()
}

fn message(n: usize, has_usage: bool) -> Message {
    let id = format!("call_{}", n / 2);
    if n % 2 == 1 {
        return ToolResult::new(id, "let total = parts.iter().sum();\n".repeat(15)).into();
    }
    let usage = Usage { input: u64::from(has_usage) * 40_000, ..Usage::default() };
    Message::assistant(ToolCall::new(id, "read", r#"{"path":"src/lib.rs"}"#))
        .with_reply(Reply::new("anthropic", "claude-opus-5").usage(usage))
}
