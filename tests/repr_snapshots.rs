//! What a model sees.

use std::collections::BTreeMap;
use std::fmt::Display;

use hayloft::{Budget, Repr};
use serde::Serialize;
use serde_json::{Value, json};

fn chars(limit: usize) -> Repr {
    Repr::new(Budget::chars(limit))
}

#[track_caller]
fn sees(shown: impl Display, expected: &str) {
    let shown = shown.to_string();
    assert!(shown == expected.strip_prefix('\n').unwrap_or(expected), "SAW\n{shown}\nEND");
}

#[derive(Serialize)]
struct Bale {
    id: u32,
    field: &'static str,
    kilos: f32,
    damp: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    needle: Option<&'static str>,
}

fn harvest(bales: u32) -> Vec<Bale> {
    let bale = |id| Bale {
        id,
        field: ["north", "north", "river", "hill"][id as usize % 4],
        kilos: 18.0 + (id % 29) as f32 / 4.0,
        damp: (id % 5 > 0).then_some(id % 7 == 0),
        needle: (id == 31_415).then_some("darning, slightly bent"),
    };
    (0..bales).map(bale).collect()
}

#[test]
fn a_value_that_fits_is_shown_whole() {
    sees(chars(60).value(&harvest(1)), r#"@@"#);
}

#[test]
fn a_million_numbers() {
    sees(Repr::default().value(&(0..1_000_000).collect::<Vec<_>>()), r#"@@"#);
}

#[test]
fn a_needle_in_fifty_thousand_bales() {
    sees(chars(400).value(&harvest(50_000)), r#"@@"#);
}

#[test]
fn json_text_shows_the_bale_that_holds_the_needle() {
    sees(chars(480).json(serde_json::to_string(&harvest(50_000)).unwrap()).unwrap(), r#"@@"#);
}

#[test]
fn sampling_may_miss_the_needle_and_says_that_it_sampled() {
    sees(chars(250).sampling(500).value(&harvest(50_000)), r#"@@"#);
}

#[test]
fn a_smaller_budget_gives_up_detail_before_keys() {
    let bales = harvest(50_000);
    let steps =
        [0, 1, 20, 40, 80, 140].map(|limit| format!("{limit}: {}", chars(limit).value(&bales)));
    sees(steps.join("\n"), r#"@@"#);
}

#[test]
fn a_reply_with_a_page_of_results() {
    let book = |n: usize| {
        json!({
            "title": format!("The Hay Diaries, volume {n}"),
            "authors": vec![json!({"name": "Anon", "born": 1700 + n}); 1 + n % 2],
        })
    };
    let reply = json!({"next": "/books?page=2", "results": (0..100).map(book).collect::<Value>(), "total": 4_812});
    sees(chars(330).hint("it is in `reply`").value(&reply), r#"@@"#);
    sees(chars(330).value_at(&reply, "/results/7/authors").unwrap(), r#"@@"#);
}

#[test]
fn a_map_whose_keys_are_paths() {
    let file =
        |n: u32| (format!("loft/bay{}/{n}.hay", n % 9), json!({"bytes": n * 31, "dry": n % 3 > 0}));
    sees(chars(260).value(&(0..5_000).map(file).collect::<BTreeMap<_, _>>()), r#"@@"#);
}

#[test]
fn a_map_of_counts() {
    sees(
        chars(130).value(&(1..=900).map(|day| (day, day * day % 97)).collect::<BTreeMap<_, _>>()),
        r#"@@"#,
    );
}

#[test]
fn a_log_with_one_bad_night() {
    let line = |n: usize| match n {
        700 | 702 => json!({"level": "error", "msg": format!("baler {n} jammed"), "n": n}),
        _ => json!({"level": "info", "msg": format!("bale {n} tied"), "n": n}),
    };
    let log: String = (0..2_000).map(|n| format!("{}\n", line(n))).collect();
    sees(chars(320).json(log).unwrap(), r#"@@"#);
}

#[test]
fn a_download_that_broke_off() {
    let json = format!(
        r#"{{"farm": "Upper Meadow", "bales": {}"#,
        serde_json::to_string(&harvest(900)).unwrap()
    );
    sees(chars(260).json(&json[..20_000]).unwrap(), r#"@@"#);
}

#[test]
fn a_data_frame_from_python() {
    let column = |head: Value, tail: Value| json!({"list": head, "tail": tail, "len": 86_400, "type": "Series"});
    let frame = json!({"type": "DataFrame", "map": [
        ["at", column(json!([{"repr": "time(0, 0)"}]), json!([{"repr": "time(23, 59, 59)"}]))],
        ["humidity", column(json!([61.5, 61.0]), json!([{"repr": "nan"}]))],
        [7, {"str": "Dear diary, today the hay", "tail": "and so to bed.", "len": 90_210}],
    ]});
    sees(Repr::default().sample(&frame).unwrap(), r#"@@"#);
}

#[test]
fn a_dict_from_python() {
    let sample = json!({"type": "dict", "len": 1_000_000, "map": [[0, "a"], [1, "b"]], "tail": [[999_999, "z"]]});
    sees(Repr::default().sample(&sample).unwrap(), r#"@@"#);
}

#[test]
fn text_in_the_value_cannot_pass_for_notation() {
    let value = json!({"a: int\n}": "\"…\n[shape only]\u{202e}", "pad": vec![0; 500]});
    sees(chars(130).value(&value), r#"@@"#);
}

#[test]
fn errors_say_what_to_do_next() {
    let json = r#"{"loft": {"bales": [1, 2, 3], "cat": "asleep"}}"#;
    let pointers = ["loft", "/loft/dog", "/loft/bales/3", "/loft/cat/0"];
    let lost = pointers.map(|pointer| Repr::default().json_at(json, pointer));
    let texts: [&[u8]; 5] = [b"", b"<html>", b"{'a': 1}", b"{}\n{\"a\": NaN}", b"\xff\xfe{\0}\0"];
    let errors = lost.into_iter().chain(texts.map(|text| Repr::default().json(text)));
    sees(
        errors.map(|error| error.unwrap_err().to_string()).collect::<Vec<_>>().join("\n"),
        r#"@@"#,
    );
}
