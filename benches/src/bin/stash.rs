//! The stash's literal search beside `memchr::memmem`, and the time of its other work.
//!
//! Usage: stash
//!
//! Recall is timed from the call's JSON to the finished result, with its count of all matches.

use std::hint::black_box;

use hayloft::message::ToolCall;
use hayloft::{Cap, Message, Stash};
use hayloft_benches::outputs::{Writer, repeat};
use hayloft_benches::race;
use memchr::memmem;
use serde_json::{Value, json};

const LARGE: usize = 100_000_000;
const RARE: &str = "segfault at 0x7f";

/// A name, a kind of text, and a literal that is very common in it.
type Kind = (&'static str, fn(&mut Writer), &'static str);

const KINDS: [Kind; 4] = [
    ("plain log", Writer::plain, "INFO"),
    ("coloured log", Writer::coloured, " ms"),
    ("CJK", Writer::cjk, "的"),
    ("one line", Writer::one_line, "xxxx"),
];

fn main() {
    println!(
        "{:14}{:>10}  {:22}{:>10}{:>11}{:>11}{:>7}",
        "", "bytes", "literal", "matches", "recall µs", "memmem µs", "ratio"
    );
    for (name, line, common) in KINDS {
        let text = with_rare(repeat(LARGE, line));
        let is_log = name.ends_with("log");
        let of_logs = ["e", "cache worker", "INFO cache", "worker cache finishes"]
            .into_iter()
            .filter(|_| is_log);
        literals(name, &text, [RARE, "no such text", common].into_iter().chain(of_logs));
    }
    for len in [1_000_000, 10_000] {
        literals(
            "plain log",
            &with_rare(repeat(len, Writer::plain)),
            [RARE, "no such text", "INFO"],
        );
    }
    other_work(with_rare(repeat(LARGE, Writer::plain)));
}

fn with_rare(mut text: Vec<u8>) -> Vec<u8> {
    let at = text.len() - 1_000;
    let at = at + memchr::memchr(b'\n', &text[at..]).unwrap_or(0);
    text.splice(at..at, RARE.bytes());
    text
}

fn literals<'l>(name: &str, text: &[u8], literals: impl IntoIterator<Item = &'l str>) {
    let mut stash = Stash::default();
    let handle = stash.add_output(name, text).expect("it fits");
    let held = stash.get(handle).expect("it was just added").bytes();
    for literal in literals {
        let call = call(json!({"handle": handle, "find": literal}));
        let count = || memmem::find_iter(black_box(held), literal).count();
        let answer = Message::from(stash.recall().answer(&call)).text();
        // Recall also finds a literal that a colour parts, as one parts `INFO cache`.
        let matches = answer.split_once(": ").and_then(|it| it.1.split(' ').next()?.parse().ok());
        let matches: usize = matches.filter(|&matches| matches >= count()).expect(&answer);
        let [ours, theirs] =
            race([&mut || _ = black_box(stash.recall().answer(&call)), &mut || {
                _ = black_box(count())
            }])
            .map(|time| time.as_secs_f64() * 1e6);
        let (len, literal, ratio) = (text.len(), format!("{literal:?}"), ours / theirs);
        println!(
            "{name:14}{len:>10}  {literal:22}{matches:>10}{ours:>11.1}{theirs:>11.1}{ratio:>7.2}"
        );
    }
}

fn other_work(text: Vec<u8>) {
    let (mut one, mut many) = (Stash::default(), Stash::default());
    let handle = one.add_output("log", &*text).expect("it fits");
    text.chunks(10_000).for_each(|chunk| _ = many.add_output("log", chunk));
    let answer = |arguments| black_box(one.recall().answer(&call(arguments)));
    let log = one.to_log();
    println!("\nWith 100 MB of plain log, in ms");
    let time = |name: &str, work: &mut dyn FnMut()| {
        println!("{name:44}{:>9.2}", race([work])[0].as_secs_f64() * 1e3);
    };
    time("a page from the middle", &mut || {
        _ = answer(json!({"handle": handle, "start_line": 700_000}))
    });
    time("find, ignoring case", &mut || _ = answer(json!({"handle": handle, "query": RARE})));
    for query in ["segfault", "why did the cache worker segfault"] {
        time(&format!("search: {query}"), &mut || _ = black_box(one.search(query)));
        time("  the same in 10,000 items", &mut || _ = black_box(many.search(query)));
    }
    time("the cap alone", &mut || _ = black_box(Cap::default().apply(&text)));
    time("a copy alone", &mut || _ = black_box(text.clone()));
    time("cap, copy and stash", &mut || {
        _ = black_box(Stash::default().cap("", &*text, Cap::default()))
    });
    time("write the log", &mut || _ = black_box(one.to_log()));
    time("load the log", &mut || _ = black_box(Stash::load(&log, Stash::DEFAULT_LIMIT)));
}

fn call(arguments: Value) -> ToolCall {
    ToolCall::new("call", "recall", arguments.to_string())
}
