//! Which keys are shown, which are merged as a map's, and what is said of them.

use std::collections::{BTreeMap, HashMap};

use hayloft::Repr;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{both_show, of_json, shows, word};

#[test]
fn a_small_value_between_huge_ones_is_shown() {
    let wide = |inner: Value| {
        (0..300)
            .map(|n| (word(n), if n % 2 == 0 { inner.clone() } else { json!(n) }))
            .collect::<Value>()
    };
    for huge in
        [json!("x".repeat(1_000_000)), json!(vec![json!({"k": 1}); 50_000]), wide(wide(json!("x")))]
    {
        both_show(
            &json!({"a": huge, "version": "1", "z": huge}),
            &["a: ", "version: \"1\"", "z: "],
        );
    }
}

#[test]
fn keys_past_the_limit_are_counted() {
    let row = |n: usize| json!({"id": n, word(n): n, "error": (n == 9_000).then_some("late")});
    let rows: Vec<_> = (0..10_000).map(row).collect();
    shows(of_json(json!(rows).to_string()), &["id: int 0..9999", "\"late\"", " more"]);
    let ids = (0..10_000).map(|n| json!({"id": n, format!("u{n:05}"): n}));
    both_show(&ids.collect::<Value>(), &["id: int 0..9999", "<10,000 more entries"]);
}

#[test]
fn a_key_that_all_records_have_outlives_a_flood_of_others() {
    let row = |n: usize| json!({"zone": n, word(n): {word(n + 1): 1, "x": [1]}});
    both_show(&(0..20_000).map(row).collect::<Value>(), &["zone: int 0..19999"]);
}

#[test]
fn a_rare_key_is_shown_when_not_all_keys_fit() {
    let row = |n| {
        (0..300)
            .map(word)
            .chain((n == 77).then(|| "quarantined".into()))
            .map(|key| (key, n))
            .collect::<Value>()
    };
    both_show(&(0..200).map(row).collect::<Value>(), &["quarantined? ×1", " more}"]);
}

#[test]
fn a_wide_record_is_no_map() {
    let row = |n| (0..60).map(|column| (format!("c{column}"), json!(n))).collect::<Value>();
    both_show(&(0..100).map(row).collect::<Value>(), &["c0", "c31", "c59"]);
}

#[test]
fn the_odd_value_of_a_map_keeps_its_key() {
    let users = (0..40).map(|n| (word(n), json!({"age": n, "town": "Hay-on-Wye"})));
    both_show(
        &users.chain([("total".into(), json!(40))]).collect::<Value>(),
        &["total: 40", "<40 more keys", "age: int 0..39"],
    );
}

#[test]
fn a_hash_maps_order_never_shows() {
    for len in [5, 100, 3_000] {
        let entry = |n: usize| {
            (word(n), json!({"n": n, "tags": vec![word(n / 3); n % 4], word(n % 7): n % 3 == 1}))
        };
        let sorted = Repr::default().value(&(0..len).map(entry).collect::<BTreeMap<_, _>>());
        for _ in 0..5 {
            assert_eq!(
                Repr::default().value(&(0..len).map(entry).collect::<HashMap<_, _>>()),
                sorted
            );
        }
    }
}

#[test]
fn a_hash_maps_order_does_not_show_in_its_values_or_past_the_limit() {
    #[derive(Serialize)]
    struct Sparse {
        #[serde(skip_serializing_if = "Option::is_none")]
        odd: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        even: Option<usize>,
        #[serde(flatten)]
        extra: HashMap<String, usize>,
    }
    #[derive(Serialize)]
    enum Shape {
        Round(u8),
        Square(u8),
    }
    let flattened = |n: usize| Sparse {
        odd: (n % 2 == 1).then_some(n),
        even: n.is_multiple_of(2).then_some(n),
        extra: (n..n + 5).map(|key| (word(key), n)).collect(),
    };
    let shape = |n: usize| if n % 2 == 1 { Shape::Round(1) } else { Shape::Square(2) };
    let mixed = |n: usize| [json!(n), json!("x"), json!([n]), json!(true)][n % 4].clone();
    let texts = || {
        let repr = Repr::default();
        [
            repr.value(&(0..300).map(|n| (n, shape(n))).collect::<HashMap<_, _>>()),
            repr.value(&(0..600).map(|n| (word(n), mixed(n))).collect::<HashMap<_, _>>()),
            repr.value(&(0..600).map(flattened).collect::<Vec<_>>()),
        ]
    };
    let first = texts();
    (0..20).for_each(|_| assert_eq!(texts(), first));
}

#[test]
fn a_count_that_may_be_short_says_so() {
    let row = |n: usize| {
        let late = [5, 6, 900].contains(&n).then_some(("late".into(), 1));
        let error = [5, 6, 7, 900].contains(&n).then_some(("error".into(), 1));
        let once = (n < 511).then(|| (word(n), 1));
        [("id".into(), n)].into_iter().chain(once).chain(late).chain(error).collect::<Value>()
    };
    let rows: Value = (0..1_000).map(row).collect();
    shows(of_json(rows.to_string()), &["late? ×1+", "error? ×4"]);
}

#[test]
fn an_error_key_gets_past_the_limit() {
    let row = |n| {
        let keys = (0..520).map(word).chain((n == 50).then(|| "error".into()));
        keys.map(|key| (key, n)).collect::<Value>()
    };
    both_show(&(0..100).map(row).collect::<Value>(), &["error? ×1 (item 50)"]);
}

#[test]
fn an_entry_that_is_only_named_like_an_error_joins_its_map() {
    let names = (0..40).map(word).chain(["Error".into()]);
    let types: Value =
        names.map(|name| (name, json!({"doc": "x".repeat(40), "size": 8}))).collect();
    both_show(&types, &["{<41 keys"]);
}

#[test]
fn a_huge_sibling_leaves_room_for_the_keys_of_the_next() {
    let part = |n: usize| {
        let value = |key: usize| if key % 2 == 1 { json!({"x": 1}) } else { json!(key) };
        (word(n), (0..60).map(|key| (word(n) + &word(key), value(key))).collect::<Value>())
    };
    let items = vec![json!({"id": 1, "name": "n"}); 100];
    both_show(
        &json!({"a": (0..80).map(part).collect::<Value>(), "items": items}),
        &[" id", " name"],
    );
}

#[test]
fn a_few_lists_of_like_records_keep_their_lengths() {
    let tests =
        |len| vec![json!({"name": "t", "file": "a.py", "line": 1, "secs": 0.1, "why": ""}); len];
    both_show(
        &json!({"failed": tests(20), "passed": tests(900), "skipped": tests(30)}),
        &["failed: list(20)", "passed: list(900)", "skipped: list(30)"],
    );
}

#[test]
fn a_list_of_all_the_keys_of_several_maps_has_no_ellipsis() {
    let operation = json!({"id": "x", "summary": "y", "tags": [], "body": {}, "replies": {}});
    let path = json!({"delete": operation, "get": operation, "post": operation, "put": operation});
    both_show(&vec![path; 30], &["<120 entries: delete, get, post, put>"]);
}

#[test]
fn long_keys_show_the_end_at_which_they_differ() {
    let path = |n| ("node_modules/a/".repeat(12) + &word(n), json!({"version": "1", "dev": true}));
    both_show(&(0..300).map(path).collect::<BTreeMap<_, _>>(), &["/a/aaaa\"", "/a/abaa\""]);
}
