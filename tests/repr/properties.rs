//! The repr on random values and random damage to their JSON.

#[path = "../oracle/repr_json.rs"]
mod json;
#[path = "../oracle/repr_value.rs"]
mod value;

use hayloft::{Budget, Repr};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const WORDS: &[&str] = &[
    "",
    "a",
    "b",
    "id",
    "level",
    "error",
    "info",
    "msg",
    "x/y~",
    "2024",
    "中文",
    "é\n\"\\",
    "🇩🇪\u{2028}",
    "…",
];
const SCRAPS: &[&[u8]] = &[
    b"",
    b",",
    b":",
    b"\"",
    b"\\",
    b"[",
    b"]",
    b"{",
    b"}",
    b"\n",
    b"\r\n",
    b" ",
    b"0",
    b"-",
    b".",
    b"e9",
    b"1e999",
    b"null",
    b"\\ud83d",
    b"\\ude00",
    b"\\u00e9",
    b"\xff",
    b"\xe4",
    b"\0",
    b"\xef\xbb\xbf",
];

fn any_value() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (0..4).prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        (0..9_999).prop_map(|cents| json!(f64::from(cents) / 100.0)),
        select(WORDS).prop_map(Value::from),
        (select(WORDS), 0..400_usize).prop_map(|(word, times)| word.repeat(times).into()),
    ];
    scalar.prop_recursive(4, 60, 8, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..8).prop_map(Value::from),
            vec((select(WORDS), inner), 0..8).prop_map(Value::from_iter)
        ]
    })
}

/// A long list of a few values, so that most items are like earlier ones.
fn records() -> impl Strategy<Value = Vec<Value>> {
    (vec(any_value(), 1..5), vec(any::<Index>(), 0..80))
        .prop_map(|(kinds, picks)| picks.iter().map(|pick| pick.get(&kinds).clone()).collect())
}

fn any_json() -> impl Strategy<Value = String> {
    prop_oneof![
        any_value().prop_map(|value| value.to_string()),
        records().prop_map(|records| json!(records).to_string()),
        records().prop_map(|records| format!("{:#}", json!({ "a": records }))),
        records().prop_map(|records| records.iter().map(|record| format!("{record}\n")).collect()),
    ]
}

fn damaged_json() -> impl Strategy<Value = Vec<u8>> {
    let edits = vec((any::<Index>(), select(&[0, 0, 1, 2, usize::MAX][..]), select(SCRAPS)), 0..3);
    (any_json(), edits).prop_map(|(json, edits)| {
        let mut bytes = json.into_bytes();
        for (at, len, scrap) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..at.saturating_add(len).min(bytes.len()), scrap.iter().copied());
        }
        bytes
    })
}

fn budget() -> impl Strategy<Value = Budget> {
    prop_oneof![
        (0..60_usize).prop_map(Budget::chars),
        (0..1_500_usize).prop_map(Budget::chars),
        (0..1_500_usize).prop_map(Budget::bytes),
        (0..300_usize).prop_map(Budget::tokens),
    ]
}

/// Every pointer into a value, with what it names.
fn parts<'a>(value: &'a Value, pointer: String, all: &mut Vec<(String, &'a Value)>) {
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        parts(item, format!("{pointer}/{index}"), all);
    }
    for (key, item) in value.as_object().into_iter().flatten() {
        parts(item, format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), all);
    }
    all.push((pointer, value));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_fit_and_any_chunks_agree(bytes in damaged_json(), budget in budget(), pointer in select(&["", "", "/0", "/a/1"][..]), chunk in 2..3_000_usize) {
        json::check_stream(&bytes, &budget, pointer, chunk);
    }

    #[test]
    fn the_reader_agrees_with_serde_json(bytes in damaged_json()) {
        json::check_against_serde_json(&bytes);
    }

    #[test]
    fn any_value_fits_in_any_order(value in prop_oneof![any_value(), records().prop_map(Value::from)], budget in budget()) {
        value::check(&value, &budget);
    }

    #[test]
    fn white_space_and_a_bom_change_nothing(records in records(), budget in budget()) {
        let (repr, value) = (Repr::new(budget), json!(records));
        let saved = format!("\u{feff}{value:#}\n\n").replace('\n', "\r\n");
        prop_assert_eq!(repr.json(saved), repr.json(value.to_string()));
    }

    #[test]
    fn a_pointer_gives_the_part_alone(value in any_value(), pick in any::<Index>()) {
        let mut all = Vec::new();
        parts(&value, String::new(), &mut all);
        let ((pointer, part), repr) = (pick.get(&all), Repr::new(Budget::chars(1 << 20)));
        prop_assert_eq!(repr.value_at(&value, pointer), Ok(repr.value(part)));
        prop_assert_eq!(repr.json_at(value.to_string(), pointer), repr.json(part.to_string()));
        let missing = format!("{pointer}/none");
        prop_assert!(repr.value_at(&value, &missing).is_err());
        prop_assert_eq!(repr.value_at(&value, &missing), repr.json_at(value.to_string(), &missing));
    }

    #[test]
    fn a_long_list_of_numbers_reads_the_same_in_any_chunks(numbers in vec("-?(0|[1-9][0-9]{0,8})(\\.[0-9]{1,18})?", 100..600), gap in select(&[",", ", ", ",\r\n  "][..]), odd in (any::<Index>(), select(SCRAPS)), chunk in 2..3_000_usize) {
        let list = format!("[{}]", numbers.join(gap));
        for mut bytes in [list.clone(), format!("{{\"a\":[{list},{list}]}}")].map(String::into_bytes) {
            let at = odd.0.index(bytes.len());
            bytes.splice(at..at, odd.1.iter().copied());
            json::check_stream(&bytes, &Budget::bytes(400), "", chunk);
        }
    }

    #[test]
    fn the_range_of_decimals_is_exact(numbers in vec("-?(0|[1-9][0-9]{0,3})\\.[0-9]{1,20}", 200..400)) {
        let values = || numbers.iter().map(|number| number.parse::<f64>().unwrap() + 0.0);
        let range = format!("float {:?}..{:?}", values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
        let shown = Repr::new(Budget::bytes(200)).json(format!("[[{}]]", numbers.join("],["))).unwrap();
        prop_assert!(shown.text.contains(&range), "{range}: {shown}");
    }

    #[test]
    fn counts_and_ranges_are_true(rows in vec((any::<i32>(), any::<Option<bool>>()), 300..900)) {
        let row = |&(n, flag): &(i32, Option<bool>)| flag.map_or(json!({"n": n}), |flag| json!({"n": n, "flag": flag}));
        let value: Value = rows.iter().map(row).collect();
        let count = |flag| rows.iter().filter(|row| row.1 == Some(flag)).count();
        let numbers = || rows.iter().map(|row| row.0);
        let facts = [
            format!("list({}) of", rows.len()),
            format!("n: int {}..{}", numbers().min().unwrap(), numbers().max().unwrap()),
            format!("flag? ×{}:", count(true) + count(false)),
            format!("true ×{}", count(true)),
            format!("/{} = ", rows.len() - 1),
        ];
        for shown in [Repr::default().value(&value), Repr::default().json(value.to_string()).unwrap()] {
            prop_assert!(facts.iter().all(|fact| shown.text.contains(fact)), "{facts:?}: {shown}");
        }
    }
}
