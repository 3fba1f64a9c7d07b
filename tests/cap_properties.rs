//! The cap on random output, against slow and obvious checks.

#[path = "oracle/cap.rs"]
mod oracle;

use hayloft::cap::{Keep, share};
use hayloft::{Budget, Cap};
use oracle::{Case, KEEPS};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const PLAIN: &[&str] = &[
    "x",
    " ",
    "\n",
    "\n",
    "\r\n",
    "\r",
    "\t",
    "word ",
    "中文",
    "é",
    "e\u{301}",
    "🇩🇪",
    "👨‍👩‍👧",
    "한",
    "test parse ... ok\n",
    "error: no such file\n",
    "FAILED ",
    "    at a.b(C.java:7)\n",
    "a/b.go:3:1: ",
    "3 failed",
    "Downloading 42%\r",
    "The command \"make\" exited with 2.\n",
    "The command \"ls\" exited with 0.\n",
];
const ESCAPES: &[&str] = &[
    "\x1b[31m",
    "\x1b[0m",
    "\x1b[38;5;208m",
    "\x1b[1G",
    "\x1b",
    "\x07",
    "\u{9b}",
    "\x1b]0;title\x07",
    "\x1b]",
];
const JUNK: &[&[u8]] = &[b"\0", b"\xff", b"\xe4\xb8", b"caf\xe9 ", b"a\0"];

/// Phrases of `words`, each repeated up to thousands of times, and some numbered.
fn output(words: Vec<&'static [u8]>) -> impl Strategy<Value = Vec<u8>> {
    let repeats = prop_oneof![10 => 1..3usize, 4 => 3..60usize, 1 => 60..9_000usize];
    let phrase = (prop::collection::vec(select(words), 1..6), repeats, prop::bool::weighted(0.3));
    prop::collection::vec(phrase, 0..16).prop_map(|phrases| {
        let mut raw = Vec::new();
        for (words, repeats, numbered) in phrases {
            for number in 0..repeats {
                raw.extend(number.to_string().bytes().filter(|_| numbered));
                raw.extend(words.concat());
            }
        }
        raw
    })
}

fn words(sets: &[&[&'static str]]) -> Vec<&'static [u8]> {
    sets.concat().into_iter().map(str::as_bytes).collect()
}

fn any_output() -> impl Strategy<Value = Vec<u8>> {
    let text = words(&[PLAIN, ESCAPES]);
    prop_oneof![
        output(words(&[PLAIN])),
        output(words(&[PLAIN, &ESCAPES[..4]])),
        output([&text, JUNK].concat()),
        output(text),
    ]
}

fn budget() -> impl Strategy<Value = Budget> {
    let limit = prop_oneof![0..60usize, 60..600usize, 600..6_000usize];
    (limit, 0..4).prop_map(|(limit, unit)| match unit {
        0 => Budget::chars(limit),
        1 => Budget::bytes(limit),
        2 => Budget::tokens(limit / 2),
        _ => Budget::tokens_by(limit / 4, |text: &str| {
            text.split(' ').map(|word| word.len().div_ceil(3)).sum()
        }),
    })
}

fn case() -> impl Strategy<Value = Case> {
    let keep = prop_oneof![Just(Keep::Failures), select(&KEEPS[..])];
    let chunk = prop_oneof![1..8usize, 8..100_000usize];
    (budget(), keep, prop::bool::weighted(0.2), any::<bool>(), chunk).prop_map(
        |(budget, keep, verbatim, hint, chunk)| Case { budget, keep, verbatim, hint, chunk },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_text_is_the_source_less_its_gaps(raw in any_output(), case in case()) {
        case.check(&raw);
    }

    #[test]
    fn a_snapshot_is_the_cap_of_the_characters_so_far(raw in output(words(&[PLAIN])), budget in budget(), cut: prop::sample::Index) {
        let (text, cap) = (str::from_utf8(&raw).unwrap(), Cap::new(budget));
        let cut = cut.index(raw.len() + 1);
        let mut stream = cap.stream();
        stream.push(&raw[..cut]);
        let (snapshot, so_far) = (stream.snapshot(), cap.apply(&text[..text.floor_char_boundary(cut)]));
        prop_assert_eq!((snapshot.total_bytes, snapshot.total_lines), (so_far.total_bytes, so_far.total_lines));
        prop_assert_eq!(snapshot.text, so_far.text);
        stream.push(&raw[cut..]);
        prop_assert_eq!(stream.finish(), cap.apply(text));
    }

    #[test]
    fn the_pages_of_a_file_add_up_to_it(raw in output(words(&[PLAIN, ESCAPES])), limit in 2_000..20_000usize) {
        let (mut read, mut cap) = (Vec::new(), Cap::file(Budget::chars(limit)));
        loop {
            let page = cap.apply(&raw);
            let Some((text, marker)) = page.text.rsplit_once("[… ") else {
                read.extend(page.text.bytes());
                break;
            };
            prop_assert!(!text.is_empty());
            read.extend(text.bytes());
            let (unit, number) = marker.split_once("continue from ").unwrap().1.split_once(' ').unwrap();
            let number = number.trim_end().trim_end_matches(']').parse().unwrap();
            cap = if unit == "line" { cap.start_at_line(number) } else { cap.start_at_byte(number) };
        }
        prop_assert!(read == raw);
    }

    #[test]
    fn shared_parts_fit_and_a_short_one_is_whole(long in any_output(), other in any_output(), budget in budget()) {
        let streams = [&long[..], b"timeout after 30 s\n", &other].map(|raw| {
            let mut stream = Cap::new(budget.clone()).stream();
            stream.push(raw);
            stream
        });
        let shared = share(&budget, ["stdout", "stderr", ""].into_iter().zip(&streams));
        prop_assert!(budget.fits(&shared.text));
        prop_assert!(budget.limit() < 100 || shared.text.contains("[stderr]\ntimeout after 30 s\n"));
    }
}
