//! The cap's bound on memory. One test, as the allocator counts every thread.

use hayloft::cap::Keep;
use hayloft::{Budget, Cap};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const SOURCE_BYTES: usize = 1_000_000;

type Kind = (&'static str, fn(usize) -> Vec<u8>);

fn name(n: usize) -> String {
    [n, n / 20, n / 400, n / 8_000].iter().map(|n| char::from(b'g' + (n % 20) as u8)).collect()
}

#[test]
fn the_heap_stays_under_256_kb_and_16_times_the_longest_text() {
    let kinds: [Kind; 20] = [
        ("one line", |_| b"x".into()),
        ("accents", |_| "\u{301}".into()),
        ("empty lines", |_| b"\n".into()),
        ("numbers", |n| format!("{n}\n").into()),
        ("short errors", |n| format!("FAIL {}\n", name(n)).into()),
        ("errors and passes", |n| format!("FAIL {}\nok {n}\nok {n}\nok {n}\n", name(n)).into()),
        ("errors on one line", |n| format!("error: {} ", name(n)).into()),
        ("error frames", |_| b"FAIL\r".into()),
        ("locations", |_| b"a.c:1:\n".into()),
        ("short runs", |n| format!("{} is waiting\n", name(n / 9)).into()),
        ("colours", |_| b"\x1b[31m".into()),
        ("blanks", |n| if n % 9_000 == 0 { b"error:".into() } else { b" \x1b[0m".into() }),
        ("blank frames", |_| b" \r".into()),
        ("wide errors", |n| {
            format!("{}{}", name(n), if n % 300 == 0 { " error: \n" } else { "" }).into()
        }),
        ("similar runs", |n| format!("{n} error: {}\n", name(n / 5)).into()),
        ("NULs", |n| format!("./{}\0", name(n)).into()),
        ("flags", |_| "🇩🇪".into()),
        ("an open escape", |n| if n == 0 { b"\x1b]".into() } else { b"t".into() }),
        ("Latin-1", |_| b"caf\xe9 au lait\n".into()),
        ("binary islands", |n| [&[0xff; 9][..], format!("\n{n:40}\n").as_bytes()].concat()),
    ];
    for (kind, piece) in kinds {
        let raw: Vec<u8> = (0..).flat_map(piece).take(SOURCE_BYTES).collect();
        for limit in [0, 300, 1_300, 10_000, 60_000] {
            for keep in [Keep::Failures, Keep::HeadAndTail] {
                HEAP.reset_peak_usage();
                let before = HEAP.current_usage();
                Cap::new(Budget::bytes(limit)).keep(keep).apply(&raw);
                let peak = HEAP.peak_usage() - before;
                assert!(peak <= 256_000 + 16 * limit, "{kind}, {limit}, {keep:?}: {peak}");
            }
        }
    }
}
