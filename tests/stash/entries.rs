//! Masked entries of a session.

use hayloft::message::{Block, Content, Media, Reasoning, Role, ToolCall, ToolResult};
use hayloft::{Message, Session, Stash};
use serde_json::{Value, json};

use crate::oracle::ask;
use crate::{fenced, rows};

fn picture() -> Block {
    Block::image(Media::data("image/png", &b"\x89PNG\0"[..]))
}

fn masked() -> Session {
    let mut session = Session::new();
    let write = ToolCall::new("x", "write", json!({"content": rows(500)}).to_string());
    session.append(Message::assistant(Reasoning::new("private")).with(write));
    session.append(ToolResult::new("x", rows(900)));
    session.append(
        Message::assistant(ToolCall::new("y", "api", "{}")).with(ToolCall::new("z", "shot", "{}")),
    );
    let file = Block::document(Media::data("text/plain", "from a file"));
    let results = [
        ToolResult::new("y", json!(vec![5; 500]).to_string()),
        ToolResult::new("z", picture()).with(file),
    ];
    session.append(Message::new(Role::Tool, results));
    session.set_model("next");
    session.mask_older_than(0).unwrap();
    session
}

fn read(arguments: Value) -> Result<String, String> {
    ask(&Stash::default().recall().session(&masked()), arguments)
}

#[test]
fn a_placeholder_leads_to_its_result() {
    let placeholder = masked().context().messages().nth(1).unwrap().text();
    for handle in [json!(placeholder), json!("#2"), json!(2), json!("entry 2")] {
        assert_eq!(
            read(json!({"handle": handle, "start_line": 900})).unwrap(),
            "[#2 \"result of x\": lines 900-900 of 900, bytes 7084-7092 of 7092]\n\
             <stashed>\nrow 900\n</stashed>"
        );
    }
}

#[test]
fn a_long_argument_is_read_as_its_own_text() {
    let answer = read(json!({"handle": "#1", "pointer": "/content", "start_line": -1}));
    assert_eq!(fenced(&answer.unwrap()), "row 500");
    assert!(!read(json!({"handle": "#1"})).unwrap().contains("private"));
}

#[test]
fn several_parts_are_read_together_or_one_by_one() {
    assert_eq!(
        fenced(&read(json!({"handle": "#4", "start_line": 3})).unwrap()),
        "[#4.2 \"image/png, result of z\": recall this part to see it]\n\
         [#4.3 \"text/plain, result of z\"]\nfrom a file"
    );
    assert_eq!(fenced(&read(json!({"handle": "#4.1", "pointer": "/499"})).unwrap()), "5");
    let call = ToolCall::new("call", "recall", r##"{"handle":"#4.2"}"##);
    let result = Stash::default().recall().session(&masked()).answer(&call);
    assert!(matches!(result.blocks()[0].content, Content::Text(_)));
    assert_eq!(result.blocks()[1], picture());
}

#[test]
fn what_is_not_there_is_named() {
    for (arguments, message) in [
        (json!({"handle": "#99"}), "entry 99 is not in this session"),
        (json!({"handle": "#5"}), "#5 has nothing to read"),
        (json!({"handle": "#4.0"}), "#4 has the parts #4.1 to #4.3"),
        (
            json!({"handle": "#4", "pointer": "/0"}),
            "`pointer` needs one part as `handle`: #4.1 to #4.3",
        ),
    ] {
        assert_eq!(read(arguments).unwrap_err(), message);
    }
}
