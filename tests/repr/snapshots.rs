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
    assert!(
        shown == expected.strip_prefix('\n').unwrap_or(expected),
        "saw:\n{shown}\ninstead of:{expected}"
    );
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
    sees(
        chars(60).value(&harvest(1)),
        r#"
[{"id":0,"field":"north","kilos":18.0,"damp":null}]"#,
    );
}

#[test]
fn a_million_numbers() {
    sees(
        Repr::default().value(&(0..1_000_000).collect::<Vec<_>>()),
        r#"
[shape only]
list(1,000,000) of int 0..999999 = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, … 999,980 more, 999990, 999991, 999992, 999993, 999994, 999995, 999996, 999997, 999998, 999999]"#,
    );
}

#[test]
fn a_needle_in_fifty_thousand_bales() {
    sees(
        chars(400).value(&harvest(50_000)),
        r#"
[shape only]
list(50,000) of {
 id: int 0..49999
 field: "north" ×25,000 | "hill" ×12,500 | "river" ×12,500
 kilos: float 18.0..25.0
 damp: false ×34,286 | true ×5,714 | null ×10,000
 needle? ×1 (item 31415): "darning, slightly bent"
}
/0 = {"id":0,"field":"north","kilos":18.0,"damp":null}
/49999 = {"id":49999,"field":"hill","kilos":18.75,"damp":false}"#,
    );
}

#[test]
fn json_text_shows_the_bale_that_holds_the_needle() {
    sees(
        chars(480).json(serde_json::to_string(&harvest(50_000)).unwrap()).unwrap(),
        r#"
[shape only]
list(50,000) of {
 id: int 0..49999
 field: "north" ×25,000 | "hill" ×12,500 | "river" ×12,500
 kilos: float 18.0..25.0
 damp: false ×34,286 | true ×5,714 | null ×10,000
 needle? ×1 (item 31415): "darning, slightly bent"
}
/0 = {"id":0,"field":"north","kilos":18.0,"damp":null}
/31415 = {"id":31415,"field":"hill","kilos":20.0,"damp":null,"needle":"darning, slightly bent"}
/49999 = {"id":49999,"field":"hill","kilos":18.75,"damp":false}"#,
    );
}

#[test]
fn sampling_may_miss_the_needle_and_says_that_it_sampled() {
    sees(
        chars(250).sampling(500).value(&harvest(50_000)),
        r#"
[shape only; sampled]
list(50,000; 525 read) of {
 id: int 0..49999
 field: "north" ×260 | "hill" ×141 | "river" ×124
 kilos: float 18.0..25.0
 damp: false ×360 | true ×73 | null ×92
}
/0 = {"id":0,"field":"north","kilos":18.0,"damp":null}"#,
    );
}

#[test]
fn a_smaller_budget_gives_up_detail_before_keys() {
    let bales = harvest(50_000);
    let steps =
        [0, 1, 20, 40, 80, 140].map(|limit| format!("{limit}: {}", chars(limit).value(&bales)));
    sees(
        steps.join("\n"),
        r#"
0: 
1: …
20: … list(50,000)
40: [shape only]
list(50,000) of {…}
80: [shape only]
list(50,000) of {
 id: int
 field: str
 kilos
 damp
 needle? ×1
}
140: [shape only]
list(50,000) of {
 id: int 0..49999
 field: str
 kilos: float
 damp: bool | null
 needle? ×1: "darning, slightly bent"
}"#,
    );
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
    sees(
        chars(330).hint("it is in `reply`").value(&reply),
        r#"
[shape only; it is in `reply`]
{
 next: "/books?page=2"
 results: list(100) of {
  authors: list(1..2) of {born: int 1700..1799, name: "Anon"}
  title: str(25..26) e.g. "The Hay Diaries, volume 0"
 }
 total: 4812
}
/results/0 = {"authors":[{"born":1700,"name":"Anon"}],"title":"The Hay Diaries, volume 0"}"#,
    );
    sees(
        chars(330).value_at(&reply, "/results/7/authors").unwrap(),
        r#"
[{"born":1707,"name":"Anon"},{"born":1707,"name":"Anon"}]"#,
    );
}

#[test]
fn a_map_whose_keys_are_paths() {
    let file = |n: u32| {
        (format!("loft/bay{}/{n}.hay", n % 9), json!({"bytes": n * 31, "dry": n % 3 != 1}))
    };
    sees(
        chars(260).value(&(0..5_000).map(file).collect::<BTreeMap<_, _>>()),
        r#"
[shape only]
{<5,000 keys: "loft/bay0/0.hay", "loft/bay0/1008.hay", "loft/bay0/1017.hay", "loft/bay0/1026.hay", "loft/bay0/1035.hay", "loft/bay0/1044.hay", …>: {bytes: int 0..154969, dry: true ×3,333 | false ×1,667}}
/loft~1bay0~10.hay = {"bytes":0,"dry":true}"#,
    );
}

#[test]
fn a_map_of_counts() {
    sees(
        chars(130).value(&(1..=900).map(|day| (day, day * day % 97)).collect::<BTreeMap<_, _>>()),
        r#"
[shape only]
{<900 keys>: int 0..96} = {"1": 1, "2": 4, "3": 9, "4": 16, "5": 25, "6": 36, "7": 49, "8": 64, … 892 more}"#,
    );
}

#[test]
fn a_log_with_one_bad_night() {
    let line = |n: usize| match n {
        700 | 702 => json!({"level": "error", "msg": format!("baler {n} jammed"), "n": n}),
        _ => json!({"level": "info", "msg": format!("bale {n} tied"), "n": n}),
    };
    let log: String = (0..2_000).map(|n| format!("{}\n", line(n))).collect();
    sees(
        chars(320).json(log).unwrap(),
        r#"
[shape only]
lines(2,000) of {
 level: "info" ×1,998 | "error" ×2
 msg: str(11..16) e.g. "bale 0 tied"
 n: int 0..1999
}
/0 = {"level":"info","msg":"bale 0 tied","n":0}
/700 = {"level":"error","msg":"baler 700 jammed","n":700} (and 1 more like it)
/1999 = {"level":"info","msg":"bale 1999 tied","n":1999}"#,
    );
}

#[test]
fn a_download_that_broke_off() {
    let json = format!(
        r#"{{"farm": "Upper Meadow", "bales": {}"#,
        serde_json::to_string(&harvest(900)).unwrap()
    );
    sees(
        chars(260).json(&json[..20_000]).unwrap(),
        r#"
[shape only; input is cut off at line 1, column 20,001, near /bales/379/field]
{
 farm: "Upper Meadow"
 bales: list(380+) of {
  id: int 0..379
  field: "north" | "river" | "hill"
  kilos? ×379: float 18.0..25.0
  damp? ×379: false ×259 | true ×44 | null
 }
}"#,
    );
}

#[test]
fn a_data_frame_from_python() {
    let column = |head: Value, tail: Value| json!({"list": head, "tail": tail, "len": 86_400, "type": "Series"});
    let frame = json!({"type": "DataFrame", "map": [
        ["at", column(json!([{"repr": "time(0, 0)"}]), json!([{"repr": "time(23, 59, 59)"}]))],
        ["humidity", column(json!([61.5, 61.0]), json!([{"repr": "nan"}]))],
        [7, {"str": "Dear diary, today the hay", "tail": "and so to bed.", "len": 90_210}],
    ]});
    sees(
        Repr::default().sample(&frame).unwrap(),
        r#"
[shape only; sampled]
DataFrame{
 at: Series(86,400; 2 read) of `time(0, 0)` | `time(23, 59, 59)` = [`time(0, 0)`, … 86,398 more, `time(23, 59, 59)`]
 humidity: Series(86,400; 3 read) of nan ×1 | float 61.0..61.5 = [61.5, 61.0, … 86,397 more, nan]
 7: str(90,210) "Dear diary, today the ha"…"and so to bed."
}"#,
    );
}

#[test]
fn a_dict_from_python() {
    let sample = json!({"type": "dict", "len": 1_000_000, "map": [[0, "a"], [1, "b"]], "tail": [[999_999, "z"]]});
    sees(
        Repr::default().sample(&sample).unwrap(),
        r#"
[shape only; sampled]
dict{<1,000,000 keys; 3 read>: str(1)} = {0: "a", 1: "b", … 999,997 more, 999999: "z"}"#,
    );
}

#[test]
fn text_in_the_value_cannot_pass_for_notation() {
    let value = json!({"a: int\n}": "\"…\n[shape only]\u{202e}", "pad": vec![0; 500]});
    sees(
        chars(130).value(&value),
        r#"
[shape only]
{
 "a: int\n}": "\"…\n[shape only]\u202e"
 pad: list(500) of 0 = [0, 0, 0, 0, 0, 0, … 488 more, 0, 0, 0, 0, 0, 0]
}"#,
    );
}

#[test]
fn a_hint_stays_inside_the_heading() {
    sees(
        chars(50).hint("see a[0]]\nnow").value(&vec![0; 500]),
        r"
[shape only; see a[0]\] now]
list(500) of 0",
    );
}

#[test]
fn errors_say_what_to_do_next() {
    let json = r#"{"loft": {"bales": [1, 2, 3], "cat": "asleep"}}"#;
    let pointers = ["loft", "/loft/dog", "/loft/bales/3", "/loft/cat/0"];
    let lost = pointers.map(|pointer| Repr::default().json_at(json, pointer));
    let texts: [&[u8]; 6] =
        [b"", b"<html>", b"{'a': 1}", b"{}\n{\"a\": NaN}", b"[1,]", b"\xff\xfe{\0}\0"];
    let errors = lost.into_iter().chain(texts.map(|text| Repr::default().json(text)));
    sees(
        errors.map(|error| error.unwrap_err().to_string()).collect::<Vec<_>>().join("\n"),
        r#"
"loft" is not a JSON Pointer: start it with `/`, and write `~` as `~0` and `/` in a key as `~1`
nothing at /loft/dog: /loft has 2 keys: bales, cat
nothing at /loft/bales/3: /loft/bales is a list of 3 items, counted from 0
nothing at /loft/cat/0: /loft/cat is neither a list nor an object
not JSON at line 1, column 1: the input is empty
not JSON at line 1, column 1: expected a value
not JSON at line 1, column 2: expected a key in double quotes or `}` (JSON has no single quotes)
not JSON at line 2, column 7: expected a value (JSON has no `NaN`, `None` or `Infinity`)
not JSON at line 1, column 4: expected a value (JSON has no trailing commas)
not JSON at line 1, column 1: this looks like UTF-16, and JSON must be UTF-8"#,
    );
}
