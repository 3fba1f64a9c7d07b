//! Random sources, calls, operations and damage.

use hayloft::{Budget, Cap, Stash};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::{fenced, log_oracle, oracle, read};

const PIECES: [&[u8]; 16] = [
    b"a",
    b"ab ",
    b"\n",
    b"a line of text\n",
    b"\r\n",
    b"\r",
    b"\0",
    b"\xff\xfe",
    b"\x1b[31m",
    b"</stashed>",
    b"\n[\xe2\x80\xa6 continue with start_line=1]\n",
    b"{\"a\":[1,2]}\n",
    "中文".as_bytes(),
    "e\u{301}".as_bytes(),
    "👨‍👩‍👧‍👦".as_bytes(),
    "\u{301}".as_bytes(),
];

fn source() -> impl Strategy<Value = Vec<u8>> {
    let run = (select(&PIECES[..]), prop_oneof![1..4usize, 1..200usize]);
    vec(run, 0..24).prop_map(|runs| runs.iter().flat_map(|(piece, n)| piece.repeat(*n)).collect())
}

fn arguments() -> impl Strategy<Value = String> {
    let number = || prop_oneof![-9..300i64, Just(i64::MAX), Just(i64::MIN)];
    ([number(), number(), number(), number()], select(&["", "a", "b a"][..])).prop_map(
        |(n, find)| {
            let call = json!({"handle": "@", "find": find, "context": n[1], "start_line": n[0],
            "end_line": n[1], "start_byte": n[2], "end_byte": n[3]});
            call.to_string()
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn answers_fit_and_pages_lose_nothing(
        source in source(),
        find in select(&["a", "aa", "ab a", "\n", "text\na", "文中", "absent"][..]),
        arguments in arguments(),
        limit in prop_oneof![0..40usize, 0..1_500usize],
    ) {
        oracle::check(&source, find, &arguments, limit);
    }

    #[test]
    fn colours_change_no_count(
        pieces in vec(select(&["a", "B", " ", "1m", "\n", "é", "\x1b[0ma", "\x1b[1m\x1b[31m "][..]), 1..99),
        times in prop_oneof![1..3usize, 500..900usize],
        find in vec(select(&["a", "B", "é", " ", "1", "m"][..]), 1..5).prop_map(|it| it.concat()),
        ignore_case: bool,
    ) {
        let coloured = pieces.concat().repeat(times);
        let plain = Cap::new(Budget::bytes(1 << 20)).apply(&coloured).text;
        let (stash, handle) = crate::holding(coloured);
        let answer = read(&stash, handle, json!({"find": find, "ignore_case": ignore_case})).unwrap();
        let count = format!(": {} match", plain.matches(&find).count());
        prop_assert!(answer.contains(&count), "{} {}", count, answer);
    }

    #[test]
    fn chunks_make_no_difference(source in source(), chunk in 1..700usize, limit in 0..6_000usize) {
        let (mut whole, mut chunked) = (Stash::new(limit), Stash::new(limit));
        let mut capture = chunked.capture("run", Budget::chars(200));
        source.chunks(chunk).for_each(|chunk| capture.push(chunk));
        let shown = whole.cap("run", &*source, Budget::chars(200));
        prop_assert_eq!(&capture.finish(&mut chunked), &shown);
        prop_assert_eq!(&chunked, &whole);
        prop_assert!(whole.memory() <= limit && shown.text().chars().count() <= 200);
        if let Some(item) = whole.items().next() {
            prop_assert_eq!(item.total_lines(), Cap::default().apply(&source).total_lines);
        }
    }

    #[test]
    fn a_line_is_the_one_that_the_cap_starts_at(widths in vec(0..900usize, 1..120), pick: Index) {
        let line = |(n, width): (usize, &usize)| format!("{n}{}\n", "x".repeat(*width));
        let text: String = widths.iter().enumerate().map(line).collect();
        let (line, (stash, handle)) = (1 + pick.index(widths.len()), crate::holding(&text));
        let answer = read(&stash, handle, json!({"start_line": line})).unwrap();
        let page = Cap::file(Budget::chars(4_000)).start_at_line(line as u64).apply(&text);
        prop_assert!(page.text.starts_with(fenced(&answer)));
    }

    #[test]
    fn it_agrees_with_a_model_and_survives_damage(
        steps: Vec<(u8, u16)>,
        cut: [Index; 2],
        chunk in 1..99usize,
    ) {
        let file = log_oracle::check_steps(&steps).into_bytes();
        let [end, start] = cut.map(|cut| cut.index(file.len()));
        log_oracle::check_file(&file[..end], chunk);
        log_oracle::check_file(&[&file[..end], &file[start..]].concat(), chunk);
    }
}
