//! Paths that the log has never seen.

use hayloft::audit::Fault::UnknownPath;
use hayloft::audit::audit;
use hayloft::message::ToolCall;
use hayloft::{Budget, Message, Session};
use serde_json::json;

use crate::{call, finds, session};

fn explored() -> Session {
    let mut session = session();
    session.append(Message::user("See @docs/spec.md."));
    call(&mut session, "read", json!({"path": "/app/src/parse.rs"}), "see parse.rs");
    call(&mut session, "bash", json!({"command": "ls web/ui"}), "button.tsx\n");
    call(&mut session, "bash", json!({"command": "rg x"}), "\x1b[35mlib/x.py\x1b[0m:1:x");
    call(&mut session, "find", "{}", r#"{"output":"a/one.go\nb/two.go"}"#);
    session
}

#[test]
fn a_path_from_anywhere_in_the_log_is_known() {
    let known =
        "docs/spec.md /app/docs/spec.md parse.rs web/ui/button.tsx lib/x.py b/two.go web/ui/";
    known.split(' ').for_each(|path| finds(&explored(), &format!("## Done\n- Read {path}"), &[]));
}

#[test]
fn an_invented_path_is_found() {
    let invented = [
        ("## Done\n- Created src/ghost.rs.", "src/ghost.rs"),
        ("## Read first\n- `lib/parse.rs`", "lib/parse.rs"),
        ("## Files changed\n- bin/deploy", "bin/deploy"),
        ("## Files read\n- src/{parse,ghost}.rs", "src/ghost.rs"),
        ("## Next steps\n1. Fix the loop in `src/ghost.rs`", "src/ghost.rs"),
        ("## Commands\n- `pytest tests/test_ghost.py`", "tests/test_ghost.py"),
        ("The settings are in ghost.toml.", "ghost.toml"),
        ("The views are in web/ui/button.ts.", "web/ui/button.ts"),
        ("They are in src/ghosts/.", "src/ghosts/"),
    ];
    invented.iter().for_each(|(text, path)| finds(&explored(), text, &[(UnknownPath, path)]));
}

#[test]
fn prose_and_proposals_are_no_paths() {
    let prose = "and/or|read/write/delete|Node.js|React/Next.js|node.js|TCP/IP|e.g. this|i.e.|v1.2.3|\
        3/4|2026/01/02|https://example.com/a/b.html|http://localhost:3000/app.js|example.com/a.html|\
        docs.rs/serde|me@example.rs|/api/users|/api/users/|console.log|res.json()|process.env|\
        *.rs|src/**/*.ts|the .ts files|src/<name>.rs|$HOME/a.txt|path/to/file.rs|@scope/pkg|\
        origin/main|application/json|length/1|a.ts/b.ts|serde::de::Error";
    prose
        .split('|')
        .for_each(|text| finds(&explored(), &format!("## Done\n- Saw {text} here"), &[]));
    let proposals = [
        "## Next steps\n- Create src/float.rs\n- Update src/float.rs later\n- Tests: tests/float.rs",
        "## Decisions\n- Floats will go in src/float.rs — they are many",
        "## Open questions\n- Is there a config/prod.toml?",
        "There is no docs/api.md.",
        "For details, read the full transcript at: /home/me/a.jsonl",
        "```js\nimport x from './ghost.js'\n```",
    ];
    proposals.iter().for_each(|text| finds(&explored(), text, &[]));
}

#[test]
fn a_handoff_in_the_log_is_not_its_own_witness() {
    let (mut session, expected) = (explored(), [(UnknownPath, "src/ghost.rs")]);
    let first = "## Goal\nShip\n## Done\n- Wrote src/ghost.rs\n## Next steps\n- Rest";
    session.append(Message::assistant(first));
    finds(&session, first, &expected);
    session.append(Message::user(audit(&session, first).message(&Budget::tokens(500))));
    session.append(Message::assistant(ToolCall::new(
        "1",
        "handoff",
        r#"{"done":["src/ghost.rs"]}"#,
    )));
    let second = "I wrote src/ghost.rs.";
    session.append(Message::assistant(second));
    finds(&session, second, &expected);
    session.restart(second).unwrap();
    finds(&session, second, &expected);
}
