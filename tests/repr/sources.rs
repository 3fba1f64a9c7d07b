//! JSON text, `Serialize` and `Debug` values, and samples: odd, broken and endless ones.

use std::collections::BTreeMap;
use std::fmt;

use hayloft::repr::Auto;
use hayloft::{Budget, Repr};
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::json;
use serde_json::value::RawValue;

use crate::{both_show, of_json, shows};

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
    assert_eq!(of_json("[1]\r[2]\r"), "[1]\n[2]");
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
    let narrow = Repr::new(Budget::chars(40)).max_items(10_000).debug(&Chatter);
    assert!(narrow.text.ends_with(" [stopped at the limit]"), "{narrow}");
    assert!(repr.debug(&Some(1)).is_complete());
}

#[test]
fn a_sample_shows_what_was_sent_and_claims_no_more() {
    let sample = |sample| Repr::default().sample(&sample).unwrap();
    shows(
        sample(json!({"str": "start", "tail": "KeyError: x", "len": 5_000})),
        &["\"KeyError: x\""],
    );
    assert_eq!(sample(json!({"str": "abc", "tail": "xyz"})).text, "\"abcxyz\"");
    assert_eq!(sample(json!([{"float": "0.30000000000000004"}])).text, "[0.30000000000000004]");
    let both = json!({"map": [["a", 1], ["b", 2]], "len": 3});
    shows(sample(json!([both, both, {"map": [["a", 1]], "len": 3}])), &["b? ×2+"]);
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
        json!({"float": 1.5}),
        json!({"float": "nan"}),
        deep,
    ] {
        shows(Repr::default().sample(&sample).unwrap_err(), &["malformed sample: "]);
    }
}

#[test]
fn a_stream_is_a_writer() {
    let mut stream = Repr::default().stream();
    std::io::copy(&mut &b"[1, "[..], &mut stream).unwrap();
    fmt::write(&mut stream, format_args!("{}]", 2)).unwrap();
    assert_eq!(stream.finish().unwrap().text, "[1,2]");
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
fn a_sample_that_jumps_reads_the_same_items_as_one_that_steps() {
    struct Stepping<'a>(&'a [Vec<u32>]);
    impl Serialize for Stepping<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let mut list = serializer.serialize_seq(Some(self.0.len()))?;
            self.0.iter().try_for_each(|item| list.serialize_element(item))?;
            list.end()
        }
    }
    let lists: Vec<Vec<u32>> =
        (0..9_000).map(|n| vec![n; if n % 900 == 0 { 5_000 } else { 2 }]).collect();
    for repr in [Repr::default().sampling(50), Repr::default().sampling(50).max_items(9_000)] {
        assert_eq!(repr.value(&lists), repr.value(&Stepping(&lists)));
    }
}
