//! What the calls of each harness mean.

use hayloft::audit::{Action, Auditor, draft};
use hayloft::handoff::Section::*;
use hayloft::message::{Json, Reply, Stop, ToolCall, ToolResult};
use hayloft::{Message, Session};
use serde_json::json;

use crate::{ask, call, changed, edit, items, session};

const PATCH: &str = "*** Begin Patch\n*** Add File: new.rs\n+*** Add File: decoy.rs\n\
    *** Update File: a.rs\n*** Move to: b.rs\n@@\n *** Delete File: decoy.rs\n\
    *** Delete File: old.rs\n*** End Patch";
const PATCHED: [&str; 4] = ["a.rs (moved away)", "b.rs", "new.rs", "old.rs (removed)"];

fn after(name: &str, arguments: impl ToString, output: &str) -> Session {
    let mut session = session();
    call(&mut session, name, arguments, output);
    session
}

fn shell(command: &str) -> Session {
    after("bash", json!({ "command": command }), "")
}

#[test]
fn the_common_tools_write_and_read() {
    let writers = [
        ("write", json!({"path": "src/a.rs"})),
        ("MultiEdit", json!({"file_path": "/app/src/a.rs"})),
        ("NotebookEdit", json!({"notebook_path": "./src/../src/a.rs"})),
        ("replace", json!({"file_path": "src\\a.rs"})),
        ("edit", json!({"filePath": "/app//src/a.rs"})),
        ("str_replace_based_edit_tool", json!({"command": "insert", "path": "src/a.rs"})),
        ("mcp__files__edit_file", json!({"path": "src/a.rs", "dryRun": false})),
        ("files_write_file", json!({"path": "src/a.rs"})),
        ("functions.write_to_file", json!({"path": "src/a.rs"})),
        ("apply_patch", json!({"operation": {"type": "update_file", "path": "src/a.rs"}})),
        ("patch", json!({"patch": "--- a/src/a.rs\n+++ b/src/a.rs\t2026\n@@ -1 +1 @@\n"})),
    ];
    for (name, arguments) in writers {
        assert_eq!(changed(&after(name, arguments, "ok")), ["src/a.rs"], "{name}");
    }
    let readers = [
        ("Read", json!({"file_path": "/app/a.rs"})),
        ("read_file", json!({"absolute_path": "/app/a.rs"})),
        ("read_many_files", json!({"paths": ["a.rs", "**/*.md"]})),
        ("read_many_files", json!({"include": ["a.rs", "**/*.md"]})),
        ("str_replace_editor", json!({"command": "view", "path": "a.rs"})),
        ("exec_command", json!({"cmd": "sed -n '1,20p' a.rs | head -n 5"})),
    ];
    for (name, arguments) in readers {
        let draft = draft(&after(name, arguments, "Error: this is the file's own text"));
        assert_eq!((items(&draft, FilesRead), draft[FilesChanged].len()), (vec!["a.rs".into()], 0));
    }
}

#[test]
fn other_calls_touch_nothing() {
    let calls = [
        ("Grep", json!({"path": "a.rs"})),
        ("memory_write", json!({"path": "a.rs"})),
        ("edit_file", json!({"path": "a.rs", "dryRun": true})),
        ("write", json!({"path": " "})),
        ("write", json!({"path": 7})),
    ];
    for (name, arguments) in calls {
        assert!(draft(&after(name, arguments, "ok")).is_empty(), "{name}");
    }
}

#[test]
fn a_patch_is_read_in_every_form() {
    let heredoc = format!("apply_patch <<'EOF'\n{PATCH}\nEOF");
    let forms = [
        ("apply_patch", PATCH.into()),
        ("apply_patch", PATCH.replace('\n', "\r\n")),
        ("apply_patch", json!(PATCH).to_string()),
        ("apply_patch", json!({ "input": PATCH }).to_string()),
        ("patch", json!({ "patchText": PATCH }).to_string()),
        ("shell", json!({"command": ["apply_patch", PATCH]}).to_string()),
        ("local_shell", json!({"command": ["/bin/bash", "-lc", heredoc]}).to_string()),
        ("exec_command", json!({ "cmd": heredoc }).to_string()),
        ("bash", json!({"command": format!("cat <<EOF | apply_patch\n{PATCH}\nEOF")}).to_string()),
        ("exec", format!("await tools.apply_patch({});", json!(PATCH))),
    ];
    for (name, arguments) in forms {
        assert_eq!(changed(&after(name, &arguments, "Done!")), PATCHED, "{arguments}");
    }
    let nested =
        after("shell", json!({"command": format!("cd b && {heredoc}"), "workdir": "a"}), "");
    assert_eq!(changed(&nested), PATCHED.map(|path| format!("a/b/{path}")));
}

#[test]
fn a_shell_changes_only_what_its_text_shows() {
    let cases: [(&str, &[&str]); 14] = [
        ("cat > a.txt <<'E'\nrm b.txt\nE\necho hi >> 'my notes.md'", &["a.txt", "my notes.md"]),
        ("sed -i '' -e 's/a/b/' -e 's/c/d/' a.rs b.rs", &["a.rs", "b.rs"]),
        ("sed -i.bak 's/a.b/c.d/' Makefile", &["Makefile"]),
        ("(cd web && touch a.js); git rm -f b.js", &["b.js (removed)", "web/a.js"]),
        ("git mv a.rs b.rs core/ && cp c.rs d.rs", &["core/a.rs", "core/b.rs", "d.rs"]),
        ("make 2>&1 | tee out.txt >/dev/null", &["out.txt"]),
        ("cargo test > test.log; echo x > /tmp/x.txt; rm -rf target", &[]),
        ("rm *.o $FILE.c; cd \"$DIR\" && rm a.c", &[]),
        ("test -f a.c || touch a.c; if true; then\n rm b.c\n fi", &[]),
        ("git commit -m \"$(cat <<'E'\nIt's \"done\" :)\nrm a.rs\nE\n)\"", &[]),
        ("echo 'rm a.rs > b.rs' # rm c.rs", &[]),
        ("git rm --cached a.rs; git apply --check x.diff", &[]),
        ("grep -r 'apply_patch' . ; echo '*** Add File: a.rs'", &[]),
        ("echo x > a.tmp && mv a.tmp a.txt", &["a.txt"]),
    ];
    for (command, files) in cases {
        assert_eq!(changed(&shell(command)), files, "{command}");
    }
}

#[test]
fn a_write_that_failed_changes_nothing_and_is_told() {
    let failures = [
        "apply_patch verification failed: no such lines",
        "Error: file not found",
        r#"{"output":"no","metadata":{"exit_code":1}}"#,
        r#"{"error":"denied"}"#,
        "Exit code: 1\nWall time: 0 seconds\nOutput:\nno",
    ];
    for output in failures {
        let draft = draft(&after("write", json!({"path": "a.rs"}), output));
        assert!(draft[FilesChanged].is_empty(), "{output}");
        assert_eq!(draft[Failed][0].text, "Changing `a.rs`");
    }
    let mut session = session();
    for _ in 0..2 {
        ask(&mut session, "edit", json!({"path": "a.rs"}));
        session.append(ToolResult::new("id", "no match").error(true));
        edit(&mut session, "a.rs");
    }
    assert_eq!((changed(&session), draft(&session)[Failed].len()), (vec!["a.rs".into()], 0));
}

#[test]
fn a_write_with_no_known_end_is_unconfirmed() {
    let mut session = after("bash", json!({"command": "touch a.rs && make"}), "Exit code 2\nno");
    ask(&mut session, "write", json!({"path": "b.rs"}));
    let unsent = Message::assistant(ToolCall::new("x", "write", r#"{"path":"c.rs"}"#));
    session.append(unsent.with_reply(Reply::new("", "").stop(Stop::Interrupted)));
    assert_eq!(changed(&session), ["a.rs (unconfirmed)", "b.rs (unconfirmed)"]);
}

#[test]
fn calls_with_one_id_take_their_results_in_order() {
    let write = |path| ToolCall::new("", "write", json!({ "path": path }).to_string());
    let mut session = session();
    session.append(Message::assistant(write("a.rs")).with(write("b.rs")));
    session.append(ToolResult::new("", "denied").error(true));
    session.append(ToolResult::new("", "ok"));
    assert_eq!(changed(&session), ["b.rs"]);
}

#[test]
fn the_nested_calls_of_pi_count() {
    let calls = json!([
        {"name": "write", "arguments": {"path": "a.rs"}, "status": "ok"},
        {"name": "write", "arguments": {"path": "b.rs"}, "status": "error"},
    ]);
    let mut session = session();
    ask(&mut session, "codemode", "{}");
    let data = Json::new(json!({"nestedCalls": {"calls": calls}}).to_string()).unwrap();
    session.append_with(ToolResult::new("id", "ok"), data);
    assert_eq!(changed(&session), ["a.rs"]);
}

#[test]
fn a_command_has_its_outcome() {
    let outcomes = [
        ("building\n\x1b[32m5 passed\x1b[0m\n", "ok: 5 passed"),
        ("Exit code 2\nerror: no rule\nstopped", "exit 2: error: no rule"),
        ("oh dear\n\nCommand exited with code 1", "exit 1: oh dear"),
        ("Output: no\nError: (none)\nExit Code: 3\nSignal: 0\n", "exit 3: Output: no"),
        (r#"{"output":"fine\n","metadata":{"exit_code":0}}"#, "ok: fine"),
        ("Wall time: 1\nProcess exited with code 0\nOutput:\nExit code: 9", "ok"),
        (r#"{"output":"Stdout: no\nStderr: (empty)\nExit Code: 3"}"#, "exit 3: Stdout: no"),
        ("Command: make\nDirectory: (root)\nOutput: (empty)\nExit Code: 0", "ok"),
        ("Exit code 1\nStep 1\rStep 2\rerror: conflict", "exit 1: error: conflict"),
        ("Exit code 1\n<tool_use_error>denied</tool_use_error>", "exit 1: denied"),
        ("the exit code 3 was expected", "ok: the exit code 3 was expected"),
    ];
    for (output, outcome) in outcomes {
        let session = after("shell", json!({"command": ["bash", "-lc", "make check"]}), output);
        assert_eq!(items(&draft(&session), Commands), [format!("make check ({outcome})")]);
    }
}

#[test]
fn a_process_is_followed_to_its_end() {
    let running = "Wall time: 1\nProcess running with session ID 7\nOutput:\n";
    let mut session = after("exec_command", json!({"cmd": "make", "workdir": "/app/c"}), running);
    assert_eq!(items(&draft(&session), Commands), ["make (in c, still running)"]);
    let ended = "Wall time: 1\nProcess exited with code 2\nOutput:\nerror: boom";
    call(&mut session, "write_stdin", json!({"session_id": 7}), ended);
    assert_eq!(items(&draft(&session), Commands), ["make (in c, exit 2: error: boom)"]);
}

#[test]
fn checks_outlast_chores_and_the_rest_are_counted() {
    let mut session = after("bash", json!({"command": "cd /app && make"}), "Exit code 1");
    call(&mut session, "bash", json!({"command": "cd /app && make"}), "");
    (0..30)
        .for_each(|n| _ = call(&mut session, "bash", json!({"command": format!("ls {n}")}), "x"));
    let draft = draft(&session);
    assert_eq!(items(&draft, Commands)[..2], ["make (ok)", "ls 19 (ok)"]);
    assert_eq!(items(&draft, Notes), ["Other commands in the log: 19."]);
}

#[test]
fn the_last_to_do_list_is_the_progress() {
    let mut session =
        after("TodoWrite", json!({"todos": [{"content": "Old", "status": "pending"}]}), "");
    let steps = [("Lex", "completed"), ("Parse", "in_progress"), ("Ship", "pending")];
    let plan = steps.map(|(step, status)| json!({"step": step, "status": status}));
    call(&mut session, "update_plan", json!({ "plan": plan }), "");
    let draft = draft(&session);
    assert_eq!(
        [Done, InProgress, NextSteps].map(|it| items(&draft, it)),
        [["Lex"], ["Parse"], ["Ship"]]
    );
}

#[test]
fn the_hosts_rules_come_first() {
    let mut session = after("put", json!({"to": ["a.rs", "b.rs"]}), "");
    call(&mut session, "get", json!({"from": "c.rs"}), "");
    call(&mut session, "spawn", json!({"argv": ["cargo", "test", "a b"]}), "");
    call(&mut session, "wipe", "", "");
    edit(&mut session, "wiki/page");
    let auditor = Auditor::new().writes("put", "to").reads("get", "from").runs("spawn", "argv");
    let auditor = auditor.actions(|call| match call.name.as_str() {
        "wipe" => Some(vec![Action::Remove("b.rs".into())]),
        "edit" => Some(vec![]),
        _ => None,
    });
    let draft = auditor.draft(&session);
    assert_eq!(items(&draft, FilesChanged), ["a.rs", "b.rs (removed)"]);
    assert_eq!(items(&draft, FilesRead), ["c.rs"]);
    assert_eq!(items(&draft, Commands), ["cargo test 'a b' (ok)"]);
}

#[test]
fn the_success_of_a_filter_is_not_that_of_the_command() {
    for (command, verdict) in [
        ("make | tail -5", "piped"),
        ("set -o pipefail; make | tail", "ok"),
        ("ls | wc && make", "ok"),
    ] {
        let session = after("bash", json!({ "command": command }), "2 failed");
        assert_eq!(items(&draft(&session), Commands), [format!("{command} ({verdict}: 2 failed)")]);
    }
}
