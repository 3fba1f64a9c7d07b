//! The tool's definition, and calls as models write them.

use hayloft::message::ToolCall;
use hayloft::stash::Recall;
use serde_json::{Value, json};

use crate::oracle::ask;
use crate::{fenced, holding, rows};

#[test]
fn the_schema_is_one_flat_object_whose_every_argument_is_accepted() {
    let schema: Value = serde_json::from_str(Recall::tool().schema.as_str()).unwrap();
    assert_eq!((schema.as_object().unwrap().len(), &schema["type"]), (2, &json!("object")));
    let (stash, handle) = holding("[1]");
    for (name, property) in schema["properties"].as_object().unwrap() {
        assert!(property.as_object().unwrap().len() == 2 && property["description"].is_string());
        let value = match property["type"].as_str().unwrap() {
            "integer" => json!(1),
            "boolean" => json!(true),
            "string" => json!("/"),
            other => panic!("{other}"),
        };
        let mut call = json!({name: value});
        call["handle"] = json!(handle);
        ask(&stash.recall(), call).unwrap();
    }
}

#[test]
fn loose_calls_mean_what_they_seem_to() {
    let (stash, handle) = holding(rows(1_200));
    for call in [
        r#"{"handle":"@","start_line":"1200"}"#,
        r#"{"handle":"@","start_line":1200.0,"end_line":" 1,200 "}"#,
        r#"{"handle":"@","start_line":1200,"find":null,"pointer":null,"other":null,"raw":"None"}"#,
        r#"{"handle":"@","start_line":1200,"end_line":0,"start_byte":0,"end_byte":0,"find":"",
            "context":0,"ignore_case":false,"pointer":"","raw":"false","query":"","skip":0}"#,
        r#"{"id":"`@`","startLine":1200}"#,
        r#"{"handle":" recall @.","start_line":-1}"#,
        r##"{"handle":"#@","start_line":-1}"##,
        r#"{"handle":"[… 9 lines omitted (3-11); recall @]","start_line":-1}"#,
        r#"{"handle":["@"],"start_line":-1}"#,
        r#""{\"handle\":\"@\",\"start_line\":-1}""#,
    ] {
        for name in [handle.to_string(), handle.to_string().to_uppercase()] {
            let answer = ask(&stash.recall(), call.replace('@', &name));
            assert_eq!(fenced(&answer.expect(call)), "row 1200");
        }
    }
    for call in
        [json!({"handle": handle, "find": 1200}), json!({"handle": handle, "query": "ROW 1200"})]
    {
        assert!(ask(&stash.recall(), call).unwrap().contains("\n1200:row 1200\n"));
    }
    for call in ["", "{}", "null"] {
        assert!(ask(&stash.recall(), call).unwrap().starts_with("[1 item in the stash"));
    }
}

#[test]
fn a_bad_call_is_told_what_to_send() {
    let (stash, handle) = holding(rows(9));
    let long = format!(r#"{{"handle":"@","find":"{}"}}"#, "x".repeat(1_001));
    for (call, message) in [
        (r#"{"handle":"@""#, "the arguments must be one JSON object, such as {"),
        ("[1]", "the arguments must be one JSON object"),
        (
            r#"{"handle":"@","offset":3}"#,
            r#"there is no argument "offset"; there are handle, start_line"#,
        ),
        (
            r#"{"handle":"@","start_line":"2-5"}"#,
            r#"`start_line` must be a whole number, not "2-5""#,
        ),
        (r#"{"handle":"@","end_line":"2,5"}"#, "`end_line` must be a whole number"),
        (r#"{"handle":"@","context":-1}"#, r#"`context` must be 0 or more, not "-1""#),
        (r#"{"handle":"@","raw":"maybe"}"#, "`raw` must be true or false"),
        (r#"{"handle":"@","find":["a","b"]}"#, "`find` must be one string"),
        (&long, "`find` may be up to 1000 bytes"),
        (r#"{"handle":"@","start_line":10}"#, "that is past the end: @ has 9 lines, 54 bytes"),
        (r#"{"handle":"@","start_line":5,"end_line":2}"#, "the range ends before it starts"),
        (r#"{"handle":"@","end_line":1,"start_byte":9}"#, "no byte is in both ranges"),
        (r#"{"start_line":5}"#, "`handle` is missing"),
        (r#"{"handle":"out1"}"#, r#"give the whole handle; did you mean @ "run"?"#),
        (r#"{"handle":"out9-000000"}"#, "out9-000000 is not in this stash; call with no arguments"),
        (r#"{"handle":"build.log"}"#, r#""build.log" is not a handle; send one such as"#),
        (r#"{"handle":"@ @"}"#, r#""@ @" is not a handle"#),
        (r##"{"handle":"#4"}"##, "messages cannot be recalled here"),
        (r#"{"skip":1}"#, "`skip` must be under 1"),
    ] {
        let [call, message] = [call, message].map(|text| text.replace('@', &handle.to_string()));
        let error = ask(&stash.recall(), &call).unwrap_err();
        assert!(error.starts_with(&message), "{call}: {error}");
    }
}

#[test]
fn the_host_learns_what_to_embed() {
    let query = |arguments| Recall::query(&ToolCall::new("call", Recall::NAME, arguments));
    assert_eq!(query(r#"{"query":"why"}"#).as_deref(), Some("why"));
    assert_eq!(query(r##"{"handle":"#1","find":"why"}"##), None);
}
