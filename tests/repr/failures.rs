//! The record that went wrong is shown, by the repr or by the cap.

use std::fmt::Write;

use hayloft::repr::{Auto, Output};
use hayloft::{Budget, Cap};
use serde_json::{Value, json};

use crate::{of_json, shows, word};

fn auto(output: &str) -> Output {
    let mut auto = Auto::new(Budget::chars(1_000));
    output.as_bytes().chunks(999).for_each(|chunk| auto.push(chunk));
    auto.finish()
}

fn log(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

fn error(message: impl AsRef<str>) -> Value {
    json!({"level": "error", "msg": message.as_ref()})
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
        (r#""log":"step N""#, r#""log":"Segmentation fault""#),
        (r#""event":"step N""#, r#""event":"ERROR: disk full""#),
        (r#""msg":"PASS TestParseError N""#, r#""msg":"connection refused""#),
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

#[test]
fn a_failure_on_the_first_line_is_shown_before_a_wide_schema() {
    let wide = |n: usize| (0..90).map(|key| (format!("field_{}", word(key)), n)).collect::<Value>();
    shows(auto(&log([error("no config")].into_iter().chain((0..500).map(wide)))), &["no config"]);
}

#[test]
fn a_failure_too_large_to_show_gives_its_message() {
    let target: Value = (0..25).map(|key| (word(key), "x".repeat(20))).collect();
    let built = json!({"artifact": target, "reason": "built"});
    let mut failed = built.clone();
    failed["message"] = json!({"level": "error", "message": "mismatched types"});
    let records = vec![built; 50].into_iter().chain([failed, json!({"success": false})]);
    shows(
        auto(&log(records)),
        &[r#"/50 = {"message":{"level":"error","message":"mismatched types"}"#],
    );
}

#[test]
fn a_list_or_a_map_shows_its_failure_too() {
    let line = |n| if n == 2_500 { "error: disk full".into() } else { format!("test {n} ok") };
    shows(
        of_json(json!((0..5_000).map(line).collect::<Value>()).to_string()),
        &["/2500 = \"error: disk"],
    );
    let test = |n: usize| json!({"name": format!("t{n}"), "outcome": if n % 15 == 14 { "failed" } else { "ok" }});
    let report = json!({"tests": (0..300).map(test).collect::<Value>()});
    shows(of_json(report.to_string()), &["/tests/14 = ", "(and 19 more like it)"]);
    let many = (0..90_000).map(test).collect::<Value>();
    shows(of_json(many.to_string()), &["\"failed\" ×6,000", "(and 4,999+ more like it)"]);
    for odd in [json!({"error": "boom"}), json!({"n": 1, "quarantined": true})] {
        let user =
            |n| (format!("user_{n:05}"), if n == 777 { odd.clone() } else { json!({"n": n}) });
        shows(of_json((0..3_000).map(user).collect::<Value>().to_string()), &["/user_00777 = "]);
    }
}

#[test]
fn a_long_value_among_those_of_an_enumeration_is_shown() {
    let long = "the upstream database went away after three retries, so it is being given up on";
    let row = |n| json!({"id": n, "note": if n == 500 { long } else { "fine" }});
    shows(of_json((0..1_000).map(row).collect::<Value>().to_string()), &["/500 = "]);
}

#[test]
fn like_failures_are_counted_across_unlike_ones() {
    let timeouts = |count| vec![error("timeout"); count];
    let others = (0..40).map(|n| error(word(n)));
    let records =
        [error("first")].into_iter().chain(timeouts(500)).chain(others).chain(timeouts(3));
    shows(auto(&log(records)), &[r#""timeout"} (and 502 more like it)"#]);

    let miss = |n| {
        error(if n == 33 { "disk is full".into() } else { format!("cache miss for {}", word(n)) })
    };
    shows(auto(&log((0..200).map(miss))), &["disk is full"]);

    let cause = |n: usize| match n % 500 {
        7 => json!({"level": "error", "why": word(n)}),
        _ => json!({"level": "info", "why": word(n)}),
    };
    shows(auto(&log((0..2_000).map(cause))), &["/7 = ", "/507 = ", "/1007 = ", "/1507 = "]);
}

#[test]
fn failures_that_differ_in_more_than_numbers_are_each_shown() {
    let traceback =
        |last| json!({"level": "error", "stack": "  File a.py, line 1\n".repeat(60) + last});
    let pairs = [
        [error("连接数据库失败，重试3次"), error("磁盘已满，剩余0字节")],
        [error("s3://a:AccessDenied"), error("ipv4:ECONNREFUSED")],
        [error("and so ".repeat(9) + "on"), error("and so ".repeat(9) + "forth")],
        [traceback("KeyError"), traceback("MemoryError")],
        [json!({"ok": false}), json!({"exit_code": 137})],
    ];
    for [first, second] in pairs {
        let mut records: Vec<_> = (0..999).map(|n| json!({"msg": format!("ok {n}")})).collect();
        (records[100], records[200]) = (first, second);
        let shown = auto(&log(records));
        assert!(!shown.text().contains("like it"), "{shown}");
        shows(shown, &["/100 = ", "/200 = "]);
    }
}

#[test]
fn a_failures_message_is_shown_when_it_follows_long_fields() {
    for (fields, len) in [(4, 600), (20, 100)] {
        let record = |n: usize| {
            let mut record =
                if n == 50 { error("disk full") } else { json!({"level": "info", "msg": word(n)}) };
            (0..fields).for_each(|key| record[format!("a{}", word(key))] = "x".repeat(len).into());
            record
        };
        shows(auto(&log((0..100).map(record))), &[r#"/50 = {"level":"error","msg":"disk full",…"#]);
    }
}

#[test]
fn a_log_with_a_line_that_is_not_json_still_shows_its_error() {
    let line = |n| json!({"level": if n == 1_500 { 50 } else { 30 }, "msg": word(n)});
    shows(
        auto(&format!("> node app.js\n{}Killed\n", log((0..3_000).map(line)))),
        &["\"level\":50", "Killed"],
    );
}
