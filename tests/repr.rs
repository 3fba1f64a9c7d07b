//! The repr on the inputs that have broken other harnesses, and at its limits.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Write};

use hayloft::repr::{Auto, Output};
use hayloft::{Budget, Cap, Repr};
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

#[track_caller]
fn shows(text: impl fmt::Display, parts: &[&str]) {
    let text = text.to_string();
    assert!(text.chars().count() <= 1_000, "{text}");
    for part in parts {
        assert!(text.contains(part), "no {part} in:\n{text}");
    }
}

/// Checks the value and its JSON alike.
#[track_caller]
fn both_show(value: &impl Serialize, parts: &[&str]) {
    shows(Repr::default().value(value), parts);
    shows(of_json(serde_json::to_string(value).unwrap()), parts);
}

fn of_json(json: impl AsRef<[u8]>) -> String {
    Repr::default().json(json).unwrap().text
}

fn auto(output: &str) -> Output {
    let mut auto = Auto::new(Budget::chars(1_000));
    output.as_bytes().chunks(999).for_each(|chunk| auto.push(chunk));
    auto.finish()
}

/// A name with no digits.
fn word(n: usize) -> String {
    [n, n / 26, n / 676, n / 17_576].iter().map(|n| char::from(b'a' + (n % 26) as u8)).collect()
}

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
fn the_one_record_with_an_error_is_counted_and_located() {
    #[derive(Serialize)]
    struct Row {
        id: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<&'static str>,
    }
    let rows: Vec<_> =
        (0..300_000).map(|id| Row { id, error: (id == 171_717).then_some("disk full") }).collect();
    both_show(&rows, &["list(300,000)", "error? ×1 (item 171717): \"disk full\""]);
}

#[test]
fn a_cube_shows_its_three_lengths() {
    let (row, repr) = (vec![7_u8; 200], Repr::default());
    let cube = vec![vec![&row; 200]; 200];
    shows(repr.value(&cube), &["list(200) of list(200) of list(200) of 7"]);
    shows(
        of_json(serde_json::to_string(&cube).unwrap()),
        &["list(200) of list(200) of list(200) of 7"],
    );
}

#[test]
fn deep_nesting_is_read_without_recursion() {
    shows(of_json("[".repeat(100_000) + &"]".repeat(100_000)), &["list(1) of list(1) of", "…"]);
    shows(of_json("{\"a\":".repeat(100_000)), &["cut off", "{a: {a: "]);
    let fitting = "[".repeat(400) + &"]".repeat(400);
    assert_eq!(of_json(&fitting), fitting);
    shows(Repr::default().json("[".repeat(1_000_001)).unwrap_err(), &["limit of 1,000,000"]);
}

#[test]
fn json_that_stops_anywhere_gives_the_shape_so_far() {
    let json = r#"{"a": [1, -2.5e3, true, null], "é\u00e9": {"b": "中\ud83d\ude00"}}"#.as_bytes();
    for end in 1..json.len() {
        let cut = of_json(&json[..end]);
        shows(&cut, &[&format!("cut off at line 1, column {}", end + 1)]);
        assert_eq!(of_json([&json[..end], b"\r\n"].concat()), cut);
    }
    shows(
        of_json("{\"id\": 1}\n{\"id\": 2}\n{\"id\": 3, \"na"),
        &["line 3, column 14", "lines(3)", "id: int 1..3"],
    );
    shows(
        Repr::default().json_at("[[1], [2", "/2").unwrap_err(),
        &["nothing at /2: input is cut off"],
    );
    let torn = format!("[\"{}", "x".repeat(100));
    shows(Repr::default().json_at(torn, "/0").unwrap(), &["[shape only of /0; input is cut off"]);
    assert_eq!(Repr::default().json_at("[[1], [2", "/0").unwrap().text, "[1]");
}

#[test]
fn odd_json_is_ordinary() {
    let huge = "9".repeat(400);
    for json in [
        r#"["\ud83d","\ude00x"]"#,
        "[1e999,-0,1.10,18446744073709551616]",
        &huge,
        r#"{"a":1,"a":2}"#,
    ] {
        assert_eq!(of_json(json), json);
    }
    assert_eq!(of_json("\u{feff}\r\n{\"a\": 1}\r\n\r\n{\"a\": 2}\r\n"), "{\"a\":1}\n{\"a\":2}");
    shows(of_json("7".repeat(100_000)), &["(100,000)"]);
    shows(
        of_json(format!("[{}18446744073709551615]", "0,".repeat(999))),
        &["18446744073709551615"],
    );
}

#[test]
fn a_long_string_is_cut_between_graphemes_and_shows_its_length() {
    for grapheme in ["中", "👨‍👩‍👧‍👦", "🇩🇪", "e\u{301}"] {
        for limit in (40..400).step_by(7) {
            let text = Repr::new(Budget::chars(limit)).value(&grapheme.repeat(40_000)).text;
            let rest = text.replace(grapheme, "").replace(['"', '…'], "");
            assert_eq!(
                rest.trim_end(),
                format!("[shape only]\nstr({},000)", grapheme.chars().count() * 40)
            );
        }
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
    struct Hashed(HashMap<String, Value>);
    impl Serialize for Hashed {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map(&self.0)
        }
    }

    for len in [5, 100, 3_000] {
        let entry = |n: usize| {
            (word(n), json!({"n": n, "tags": vec![word(n / 3); n % 4], word(n % 7): n % 3 == 1}))
        };
        let sorted = Repr::default().value(&(0..len).map(entry).collect::<BTreeMap<_, _>>());
        for _ in 0..5 {
            assert_eq!(Repr::default().value(&Hashed((0..len).map(entry).collect())), sorted);
        }
    }
}

#[test]
fn every_serde_form_reads_as_serde_json_writes_it() {
    #[derive(Serialize)]
    enum Form {
        Unit,
        New(u128),
        Tuple(char, ()),
        Struct { raw: Box<RawValue>, by: BTreeMap<i8, f32>, at: std::net::Ipv4Addr },
    }
    let raw = RawValue::from_string(r#"{"k":[1,"x"]}"#.into()).unwrap();
    let forms = [
        Form::Unit,
        Form::New(u128::MAX),
        Form::Tuple('é', ()),
        Form::Struct { raw, by: [(-1, 0.1)].into(), at: [10, 0, 0, 1].into() },
    ];
    assert_eq!(Repr::default().value(&forms).text, serde_json::to_string(&forms).unwrap());
    both_show(&vec![&forms; 100], &["Tuple? ×100", "k: list(2) of", "\"Unit\" ×100"]);
    assert_eq!(
        Repr::default().value(&BTreeMap::from([((1, "a"), f64::NAN)])).text,
        r#"{"1,a":NaN}"#
    );
}

/// Counts for ever, or fails at some number.
struct Counter {
    fails_at: u64,
    promises: Option<usize>,
}

impl Serialize for Counter {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(self.promises)?;
        (0..self.fails_at).try_for_each(|n| list.serialize_element(&n))?;
        Err(S::Error::custom("lock\npoisoned"))
    }
}

#[test]
fn a_failing_or_endless_serialize_ends_cleanly() {
    for promises in [None, Some(1), Some(usize::MAX)] {
        let failing = Repr::default().value(&[Counter { fails_at: 5_000, promises }]);
        shows(
            failing,
            &[r#"failed with "lock\npoisoned", near /0/4999"#, "list(5,000+) of int 0..4999"],
        );
        let endless =
            Repr::default().max_items(10_001).value(&Counter { fails_at: u64::MAX, promises });
        shows(endless, &["limit of 10,001 items", "list(10,000+)"]);
    }
}

#[test]
fn a_cycle_ends_cleanly() {
    struct Cycle(usize);
    impl Serialize for Cycle {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            if self.0 == 0 {
                serializer.serialize_some(self)
            } else {
                serializer.collect_seq(vec![self; self.0])
            }
        }
    }
    for branches in 0..3 {
        shows(Repr::default().max_items(100_000).value(&Cycle(branches)), &["[shape only", "…"]);
    }
}

#[test]
fn endless_formatting_ends_cleanly() {
    struct Chatter;
    impl fmt::Debug for Chatter {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            loop {
                f.write_str("and so on ")?;
            }
        }
    }
    let repr = Repr::default().max_items(100_000);
    shows(repr.debug(&Chatter), &["and so on", "[stopped at the limit]"]);
    shows(repr.value(&format_args!("{Chatter:?}")), &["limit of 100,000 items", "and so on"]);
    assert!(repr.debug(&Some(1)).is_complete());
}

#[test]
fn a_malformed_sample_is_refused() {
    let deep = (0..70).fold(json!(0), |inner, _| json!([inner]));
    for sample in [
        json!({}),
        json!({"list": 1}),
        json!({"list": [1], "len": 0}),
        json!({"map": [1]}),
        json!({"map": [[[], 1]]}),
        json!({"str": 1}),
        deep,
    ] {
        shows(Repr::default().sample(&sample).unwrap_err(), &["malformed sample: "]);
    }
}

#[test]
fn auto_caps_all_that_is_not_large_json() {
    let lines = |line: &str| line.repeat(2_000);
    let texts = [
        "{\n  \"fits\": true\n}\n".into(),
        String::new(),
        lines("[INFO] ok\n"),
        lines("12\n"),
        lines("{\"a\":1}\n") + "Killed\n",
        format!("\"{}", lines("x")),
    ];
    for text in texts {
        assert_eq!(auto(&text), Output::Text(Cap::new(Budget::chars(1_000)).apply(&text)));
    }
    shows(auto(&format!("[{}", lines("1, "))), &["cut off", "list(2,000+)"]);
    let airy = auto(&format!("[{}1]", lines(" ")));
    assert_eq!((airy.text(), airy.is_complete()), ("[1]", true));
}

#[test]
fn a_log_shows_its_error_record_however_it_is_marked() {
    let marks = [
        (r#""level":"info""#, r#""level":"error""#),
        (r#""level":30"#, r#""level":50"#),
        (r#""log":{"level":"INFO"}"#, r#""log":{"level":"FATAL"}"#),
        (r#""status":2N"#, r#""status":503"#),
        (r#""ok":true"#, r#""ok":false"#),
        (r#""error":null"#, r#""error":{"code":7}"#),
        (r#""msg":"step N, errors: 0""#, r#""msg":"Traceback (most recent call last)""#),
        (r#""mood":"fine""#, r#""mood":"worded in a way that no list has""#),
    ];
    for (usual, bad) in marks {
        let mut log = String::new();
        for n in 0..5_000 {
            let mark = if n == 3_210 {
                bad.into()
            } else {
                usual.replace("2N", &format!("2{:02}", n % 40)).replace(" N", &format!(" {n}"))
            };
            writeln!(log, r#"{{"job":{n},{mark},"host":"{}"}}"#, word(n)).unwrap();
        }
        shows(auto(&log), &[&format!(r#"/3210 = {{"job":3210,{bad},"#)]);
    }
}

#[test]
fn a_rare_failure_is_not_drowned_by_a_common_one() {
    let line = |n: usize| match n {
        2_500 => json!({"level": "error", "msg": "out of twine"}),
        _ if n % 10 == 3 => json!({"level": "error", "msg": format!("retry {n} failed")}),
        _ => json!({"level": "info", "msg": word(n)}),
    };
    let log: String = (0..5_000).map(|n| format!("{}\n", line(n))).collect();
    shows(auto(&log), &["out of twine", "(and 499 more like it)"]);
}

#[test]
fn the_types_are_send_and_sync() {
    fn shared<T: Send + Sync + Clone + fmt::Debug>(value: &T) -> String {
        format!("{value:?}")
    }
    assert!(shared(&Repr::default().stream()).starts_with("Stream"));
    assert!(shared(&Auto::new(Budget::chars(9))).starts_with("Auto"));
}

#[test]
#[ignore = "reads the folder named by HAYLOFT_DATA"]
fn real_logs_and_sessions() {
    let data = std::path::PathBuf::from(std::env::var_os("HAYLOFT_DATA").expect("HAYLOFT_DATA"));
    let log = std::fs::read_to_string(data.join("logs/made/jsonl_service.log")).unwrap();
    shows(
        auto(&log),
        &["\"job\":41388", "ENOENT: no such file or directory, open 'templates/credit_note.html'"],
    );
    for harness in ["pi", "claude-code", "codex"] {
        for file in std::fs::read_dir(data.join("sessions").join(harness)).unwrap() {
            let json = std::fs::read_to_string(file.unwrap().path()).unwrap();
            let shape = of_json(&json);
            shows(&shape, &["[shape only]"]);
            assert_eq!(auto(&json.replace('\n', "\r\n")).text(), shape);
        }
    }
}
