//! Reading and writing `issues.jsonl`.

use hayloft::tasks::{Relation, Task, Tasks};

use crate::{damage, line, now, ready, written};

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    let clean = line("a", r#","status":"closed""#, &[])
        + &line("b", r#","status":"open""#, &[("blocks", "a")])
        + &line("c", "", &[("blocks", "b")])
        + &line("d", r#","issue_type":"gate""#, &[]);
    let variants = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\n  \n"),
        clean.replace('\n', ""),
        clean.replace("\":", "\" : "),
        clean.replace("closed", "Closed").replace("open", "OPEN").replace("gate", "Gate"),
        clean.replace("blocks", "BLOCKS").replace("\"id", "\"ID").replace("status", "Status"),
        clean.replace("\"title", "\"priority\":null,\"closed_at\":\"\",\"t\\u0069tle"),
        format!("\u{FEFF}{}", clean.trim_end()),
        format!("{{\"_schema\":\"beads-jsonl/1\"}}\n{clean}{{\"_type\":\"memory\",\"key\":\"k\"}}"),
    ];
    for file in variants {
        let mut tasks = Tasks::from_jsonl(&file);
        assert_eq!((ready(&tasks), damage(&tasks)), (vec!["b".into()], vec![]), "{file}");
        assert_eq!(written(&tasks), file);
        assert_eq!(tasks.close("b", "", now()).unwrap(), ["c"]);
        assert_eq!(ready(&Tasks::from_jsonl(tasks.to_jsonl())), ["c"], "{file}");
    }
}

#[test]
fn a_change_touches_only_its_own_fields() {
    let file = concat!(
        "\u{FEFF}",
        r#"{"z":[1.10, 1e3],"id":"a","title":"\u003cA\ud800","Status":"open","status":"open","#,
        r#""created_at":"2026-01-01T01:00:00.50+01:00","assignee":"x","#,
        r#""dependencies":[{"type":"related", "depends_on_id":"gone","n":-0.0}]}"#,
        "\r\nnot json\r\n",
        r#"{ "id": "b", "title": "B" }"#,
    );
    let mut tasks = Tasks::from_jsonl(file).actor("me");
    tasks.update("b", now(), |task| task.title = "B".into()).unwrap();
    tasks.update("a", now(), |task| task.assignee = "".into()).unwrap();
    tasks.close("a", "Done", now()).unwrap();
    tasks.link("a", Relation::WaitsForAny, "b", now()).unwrap();
    tasks.add(Task::new("C").with_id("c").priority(0), now()).unwrap();
    let expected = concat!(
        "\u{FEFF}",
        r#"{"z":[1.10, 1e3],"id":"a","title":"\u003cA\ud800","status":"closed","#,
        r#""created_at":"2026-01-01T01:00:00.50+01:00","#,
        r#""dependencies":[{"type":"related", "depends_on_id":"gone","n":-0.0},"#,
        r#"{"issue_id":"a","depends_on_id":"b","type":"waits-for","created_at":"NOW","#,
        r#""created_by":"me","metadata":"{\"gate\":\"any-children\"}"}],"#,
        r#""updated_at":"NOW","closed_at":"NOW","close_reason":"Done"}"#,
        "\r\nnot json\r\n",
        r#"{ "id": "b", "title": "B" }"#,
        "\r\n",
        r#"{"id":"c","title":"C","status":"open","priority":0,"issue_type":"task","#,
        r#""created_at":"NOW","created_by":"me","updated_at":"NOW"}"#,
        "\r\n",
    );
    assert_eq!(written(&tasks), expected.replace("NOW", &now().to_string()));
    for id in ["a", "b", "c"] {
        assert!(written(&tasks).contains(tasks.json(id).unwrap().as_str()));
    }
}

#[test]
fn an_unreadable_record_is_reported_with_its_cause() {
    let cases = [
        (r#""priority":"P1""#, r#"`priority` is "P1", not a whole number from 0 to 4"#),
        (r#""priority":5"#, "`priority` is 5, not a whole number from 0 to 4"),
        (r#""pinned":1"#, "`pinned` is 1, not true or false"),
        (r#""dependencies":["a"]"#, r#"`dependencies` is ["a"], not a list of edges"#),
        (r#""id":"a\nb""#, r#"`id` is "a\nb", not a string of one line"#),
        (r#""id":"""#, "there is no `id`"),
        (r#""title":"""#, "there is no `title`"),
        (
            r#""defer_until":"2026-03-01""#,
            r#"`defer_until` is "2026-03-01", not a time with a UTC offset, such as 2026-03-01T09:00:00Z"#,
        ),
    ];
    for (member, cause) in cases {
        let bad = line("b", &format!(",{member}"), &[]);
        let tasks = Tasks::from_jsonl(line("a", "", &[]) + &bad);
        assert_eq!(damage(&tasks), [format!("line 2: not read as a task: {cause}")]);
        assert_eq!(tasks.damage()[0].bytes(), bad.trim_end().as_bytes());
        assert_eq!(ready(&tasks), ["a"]);
    }
}

#[test]
fn an_edge_to_no_task_does_not_block() {
    let file = line("a", "", &[("blocks", "bad"), ("blocks", "dead"), ("blocks", "absent")])
        + &line("bad", r#","priority":-1"#, &[])
        + &line("dead", r#","status":"tombstone","priority":"P1""#, &[])
        + &line("b", "", &[("", "a")]);
    let mut tasks = Tasks::from_jsonl(file);
    assert_eq!(ready(&tasks), ["a", "b"]);
    let expected = [
        r#"line 1: the edge to "bad" has no effect, as line 2 was not read"#,
        "line 2: not read as a task: `priority` is -1, not a whole number from 0 to 4",
        "line 4: an edge has no `depends_on_id` or no `type`, and so no effect",
    ];
    assert_eq!(damage(&tasks), expected);
    let error = tasks.close("bad", "", now()).unwrap_err();
    assert_eq!(error.to_string(), r#""bad" is on line 2, which is deleted or could not be read"#);
    for (id, is_free) in [("bad", false), ("dead", false), ("absent", true)] {
        assert_eq!(tasks.add(Task::new("New").with_id(id), now()).is_ok(), is_free);
    }
    assert_eq!(ready(&tasks), ["b", "absent"]);
}

#[test]
fn the_newer_side_of_a_conflict_counts_and_goes_on_counting() {
    let ours = line("a", r#","updated_at":"2030-01-01T00:00:00-01:00""#, &[]);
    let theirs = line("a", r#","status":"closed","updated_at":"2030-01-01T00:30:00Z""#, &[]);
    let mut tasks = Tasks::from_jsonl(format!("<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> b\n"));
    let marker = |line| format!("line {line}: a merge conflict marker; both sides were read");
    let repeat = r#"line 4: not read as a task: line 2 has the id "a" too, and is no older"#;
    assert_eq!(damage(&tasks), [marker(1), marker(3), repeat.into(), marker(5)]);
    assert_eq!(ready(&tasks), ["a"]);
    tasks.claim("a", "me", now()).unwrap();
    assert!(written(&tasks).contains(&theirs));
    assert_eq!(Tasks::from_jsonl(tasks.to_jsonl()).get("a").unwrap().assignee, "me");
}

#[test]
fn a_task_on_a_damaged_line_blocks_but_cannot_be_changed() {
    let file =
        [b"{\"id\":\"a\",\"title\":\"caf\xE9\"}\n", line("b", "", &[("blocks", "a")]).as_bytes()]
            .concat();
    let mut tasks = Tasks::from_jsonl(&file);
    assert_eq!(damage(&tasks), ["line 1: not UTF-8; the bad bytes were read as U+FFFD"]);
    assert_eq!(ready(&tasks), ["a"]);
    assert!(
        tasks.close("a", "", now()).unwrap_err().to_string().contains("line 1, which is damaged")
    );
    assert_eq!(tasks.to_jsonl(), file);
}

#[test]
fn a_part_of_a_cut_record_is_not_a_task() {
    let tasks = Tasks::from_jsonl(r#"{"id":"a","title":"A","metadata":{"id":"b","title":"B"}"#);
    assert_eq!(damage(&tasks), ["line 1: a record is cut short, and was left out"]);
    assert!(tasks.is_empty());
}

#[test]
fn utf16_is_named_once() {
    let text = format!("\u{FEFF}{}{}", line("a", "", &[]), line("b", "", &[]));
    let file: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(damage(&Tasks::from_jsonl(file)), ["line 1: the file is UTF-16; save it as UTF-8"]);
}

#[test]
fn a_file_with_cycles_loads_and_can_be_mended() {
    let file = line("a", "", &[("blocks", "b")])
        + &line("b", "", &[("conditional-blocks", "a")])
        + &line("c", "", &[("parent-child", "d"), ("blocks", "a")])
        + &line("d", "", &[("parent-child", "c")])
        + &line("e", "", &[("related", "f"), ("blocks", "e")])
        + &line("f", "", &[("related", "e")]);
    let mut tasks = Tasks::from_jsonl(file);
    let cycles =
        ["line 1: a cycle: a → b → a", "line 3: a cycle: c → d → c", "line 5: a cycle: e → e"];
    assert_eq!(damage(&tasks), cycles);
    assert_eq!(ready(&tasks), ["f"]);
    assert_eq!(tasks.unlink("a", "b", now()), Ok(true));
    assert_eq!(tasks.close("a", "", now()).unwrap(), ["b", "c", "d"]);
}
