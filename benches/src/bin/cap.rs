//! The cap's time and heap, beside its rivals.
//!
//! Usage: cap [FILE...]
//!
//! Each file is timed as it is, in place of the generated inputs.

use std::hint::black_box;
use std::time::Duration;

use anstream::adapter::strip_str;
use hayloft::cap::Keep;
use hayloft::{Budget, Cap};
use hayloft_benches::outputs::{Writer, repeat};
use hayloft_benches::{peak_heap, race};
use llm_tool::TruncationPolicy;
use tool_output_truncate::truncate_middle;

const CHARS: usize = 1_300;
const LARGE: usize = 10_000_000;
const PIPE_CHUNK: usize = 1 << 16;

type Kind = (&'static str, fn(&mut Writer));

const KINDS: [Kind; 10] = [
    ("one line", Writer::one_line),
    ("plain log", Writer::plain),
    ("CJK", Writer::cjk),
    ("coloured log", Writer::coloured),
    ("every tenth an error", Writer::tenth_error),
    ("all errors", Writer::all_errors),
    ("progress frames", Writer::frames),
    ("yes", Writer::yes),
    ("seq", Writer::numbers),
    ("random bytes", Writer::binary),
];

fn main() -> std::io::Result<()> {
    println!(
        "To {CHARS} characters, in ms. Ratios: to the faster rival, alone and after anstream."
    );
    println!(
        "{:24}{:>9}{:>9}{:>9}{:>9}{:>9}{:>7}{:>7}{:>9}",
        "", "apply", "stream", "t-o-t", "llm-tool", "anstream", "ratio", "ratio", "heap KB"
    );
    let files: Vec<_> = std::env::args().skip(1).collect();
    for file in &files {
        default_settings(file.rsplit('/').next().unwrap_or(file), &std::fs::read(file)?);
    }
    if files.is_empty() {
        for (name, line) in KINDS {
            default_settings(name, &repeat(LARGE, line));
        }
        plain_ends(&repeat(LARGE, Writer::plain));
        small_inputs();
    }
    Ok(())
}

fn default_settings(name: &str, raw: &[u8]) {
    let (cap, policy) = (Cap::new(Budget::chars(CHARS)), TruncationPolicy::new(CHARS));
    let text = String::from_utf8_lossy(raw);
    let stream = || {
        let mut stream = cap.stream();
        raw.chunks(PIPE_CHUNK).for_each(|chunk| stream.push(chunk));
        stream.finish()
    };
    let [apply, streamed, first, second, strip] = race([
        &mut || _ = black_box(cap.apply(raw)),
        &mut || _ = black_box(stream()),
        &mut || _ = black_box(truncate_middle(&text, CHARS)),
        &mut || _ = black_box(policy.truncate(&text)),
        &mut || _ = black_box(strip_str(&text).to_string()),
    ])
    .map(ms);
    let (rival, heap) = (first.min(second), peak_heap(stream) / 1024);
    let (alone, stripped) = (rival / apply, (strip + rival) / apply);
    println!(
        "{name:24.23}{apply:9.3}{streamed:9.3}{first:9.3}{second:9.3}{strip:9.3}{alone:7.1}{stripped:7.1}{heap:9}"
    );
}

fn plain_ends(raw: &[u8]) {
    let cap = Cap::new(Budget::chars(CHARS)).keep(Keep::HeadAndTail);
    let [ends, count] = race([&mut || _ = black_box(cap.apply(raw)), &mut || {
        _ = black_box(bytecount::count(black_box(raw), b'\n'))
    }])
    .map(ms);
    println!(
        "\nPlain head and tail: {ends:.3} ms, {:.2} times the {count:.3} ms of counting newlines",
        ends / count
    );
}

fn small_inputs() {
    const CALLS: u32 = 100;
    println!("\nBuilding a default cap and applying it, in µs");
    for len in [400, 3_000, 8_000, 100_000] {
        print!("{len:7} bytes");
        for (name, line) in &KINDS[1..5] {
            let raw = repeat(len, line);
            let [time] = race([&mut || {
                (0..CALLS).for_each(|_| _ = black_box(Cap::default().apply(black_box(&raw))))
            }]);
            print!("   {name} {:.2}", ms(time) * 1e3 / f64::from(CALLS));
        }
        println!();
    }
}

fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
