//! The repr's bound on memory. One test, as the allocator counts every thread.

use hayloft::{Budget, Repr};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const SOURCE_BYTES: usize = 3_000_000;

/// A name, the start of the JSON, and its nth piece.
type Kind = (&'static str, &'static str, fn(usize) -> String);

fn word(n: usize) -> String {
    [n, n / 26, n / 676, n / 17_576].iter().map(|n| char::from(b'a' + (n % 26) as u8)).collect()
}

/// An object that is no map, whose every place has every type.
fn tangle(n: usize, depth: u32, width: usize) -> String {
    let member = |key: usize| {
        let value = match (n + key) % 7 {
            _ if depth > 0 && key % 2 == 1 => tangle(n, depth - 1, width),
            0 => format!("{n}"),
            1 => format!("{n}.5"),
            2 => format!("[{n}]"),
            3 => "1e999".into(),
            _ => format!("\"{}\"", word(n).repeat(16)),
        };
        format!("\"{}\":{value}", word(key + depth as usize * 1_000).repeat(30))
    };
    format!("{{{}}}", (0..width).map(member).collect::<Vec<_>>().join(","))
}

#[test]
fn the_heap_stays_under_2_mb() {
    let kinds: [Kind; 11] = [
        ("one string", "\"", |_| "é\\n".into()),
        ("one number", "1", |_| "1".into()),
        ("nesting", "", |n| if n < 999_999 { "[".into() } else { " ".into() }),
        ("a map", "{", |n| format!("\"{}\":{{\"{}\":[{n}]}},", word(n), word(n / 3))),
        ("long values", "{", |n| {
            format!(
                "\"{}\":{},",
                word(n),
                if n % 2 == 0 { format!("\"{}\"", "x".repeat(30_000)) } else { "1".into() }
            )
        }),
        ("new keys", "[", |n| format!("{{\"id\":1,\"{}\":{{\"{}\":\"{n}\"}}}},", word(n), word(n))),
        ("a tangle", "[", |n| tangle(n, 2, 18) + ","),
        ("a wide tangle", "[", |n| tangle(n, 1, 70) + ","),
        ("lists in objects", "{", |n| {
            format!(
                "\"{}\":{},",
                word(n),
                if n % 2 == 0 { format!("{:?}", vec!["y".repeat(900); 30]) } else { "1".into() }
            )
        }),
        ("open objects", "{", |n| {
            format!(
                "\"{}\":{}",
                word(n),
                if n % 40 == 39 { "{".into() } else { format!("\"{}\",", "z".repeat(2_500)) }
            )
        }),
        ("failures", "", |n| {
            format!(
                "{{\"error\":\"{}\",\"{}\":{:?}}}\n",
                word(n),
                word(n / 9),
                vec![word(n).repeat(200); 9]
            )
        }),
    ];
    for (kind, start, piece) in kinds {
        let pieces = (0..).flat_map(|n| piece(n).into_bytes());
        let json: Vec<u8> = start.bytes().chain(pieces).take(SOURCE_BYTES).collect();
        for limit in [0, 1_000, 4_000] {
            HEAP.reset_peak_usage();
            let before = HEAP.current_usage();
            Repr::new(Budget::chars(limit)).json(&json).unwrap();
            let peak = HEAP.peak_usage() - before;

            assert!(peak < 2_000_000, "{kind}, {limit}: {peak}");
        }
    }
}
