//! The stored form, and tool calls.

use hayloft::handoff::Section::{self, *};
use hayloft::handoff::{Handoff, Purpose};
use serde_json::{Value, json};

use crate::{oracle, parts};

#[track_caller]
fn reads_as(json: &str, markdown: &str) {
    oracle::assert_same(
        &Handoff::from_json(json).unwrap(),
        &Handoff::from_markdown(markdown),
        json,
    );
}

#[test]
fn the_stored_form_does_not_change() {
    let markdown = "# Brief: T\n## Goal\nG\n## Decisions\n### A\n- [pinned, #1, age 3, checked at 2] D — R\n## X\n- [confirmed] Y";
    let stored = concat!(
        r#"{"purpose":"brief","title":"T","goal":[{"text":"G","paragraph":true}],"#,
        r#""decisions":[{"topic":"A","items":[{"text":"D","detail":"R","source":1,"age":3,"checked_at":2,"pinned":true}]}],"#,
        r#""others":[{"heading":"X","items":[{"text":"Y","confirmed":true}]}]}"#,
    );
    assert_eq!(serde_json::to_string(&Handoff::from_markdown(markdown)).unwrap(), stored);
    reads_as(stored, markdown);
}

#[test]
fn a_call_that_follows_the_schema_fills_every_section() {
    fn instance(schema: &Value) -> Value {
        match schema["type"].as_str().unwrap() {
            "object" => schema["properties"]
                .as_object()
                .unwrap()
                .iter()
                .map(|(key, s)| (key.clone(), instance(s)))
                .collect(),
            "array" => json!([instance(&schema["items"])]),
            _ => json!("x"),
        }
    }
    let tool = Handoff::tool();
    let call = instance(&serde_json::from_str(tool.schema.as_str()).unwrap());
    let handoff: Handoff = serde_json::from_value(call).unwrap();
    assert!(Section::ALL.iter().all(|&section| handoff[section].len() == 1));
    for section in [Decisions, Failed, FilesChanged, Commands] {
        assert_eq!(parts(&handoff[section][0]), ("x", "x"));
    }
    assert!(handoff.others.is_empty() && Purpose::Brief.tool_prompt().contains(&*tool.name));
}

#[test]
fn what_models_get_wrong_is_forgiven() {
    for json in [
        r#"{"nextSteps": ["a", "b"], "notes": null, "done": [""], "extra": []}"#,
        r#"{"Next Steps": "1. a\n2. b"}"#,
        r#"{"next": "[\"a\", \"b\"]"}"#,
        r#"{"todo": [{"step": "b"}], "up_next": "a"}"#,
        r#""{\"next_steps\": [\"a\", \"b\"]}""#,
        "\u{feff}```json\r\n{\"handoff\": {\"next_steps\": [[\"a\"], \"b\"]}}\r\n```",
    ] {
        reads_as(json, "## Next steps\n- a\n- b");
    }
    reads_as(r#"{"progress": {"done": "a", "blocked": ["b"]}}"#, "## Done\n- a\n## Blocked\n- b");
    reads_as(
        r#"{"files": {"a.rs": "new"}, "tasks": ["bd-1"]}"#,
        "## Files\n- a.rs: new\n## Task ids\n- bd-1",
    );
    reads_as(
        r#"{"risks": ["a"], "decisions": ["b because c"]}"#,
        "## risks\n- a\n## Decisions\n- b because c",
    );
    reads_as(
        r##"{"decisions": [{"decision": "[age 2] a", "why": "b", "source": "#4", "by": "me"}]}"##,
        "## Decisions\n- [#4, age 2] a — b; by: me",
    );
}

#[test]
fn a_refusal_names_the_cause() {
    let refusal = |json: &str| Handoff::from_json(json).unwrap_err().to_string();
    assert_eq!(refusal("[1]"), "a handoff is a JSON object, not an array");
    assert_eq!(
        refusal("{\"goal\": \"a"),
        "the handoff is not JSON: EOF while parsing a string at line 1 column 11"
    );
    assert!(refusal(&"{\"handoff\":".repeat(9_999)).contains("recursion limit"));
}
