//! Constraints, open work and reasons.

use hayloft::audit::Fault::{self, *};
use hayloft::audit::{audit, draft};
use hayloft::{Message, Session};
use serde_json::json;

use crate::{call, edit, finds, session};

fn after(previous: &str) -> Session {
    let mut session = session();
    session.restart(previous).unwrap();
    session
}

#[track_caller]
fn judges(heading: &str, earlier: &str, fault: Fault, kept: &[&str], lost: &[&str]) {
    let session = after(&format!("## {heading}\n- {earlier}"));
    let subject = earlier.trim_start_matches("[pinned] ");
    kept.iter().for_each(|text| finds(&session, text, &[]));
    lost.iter().for_each(|text| finds(&session, text, &[(fault, subject)]));
}

#[test]
fn a_constraint_may_be_reworded_but_not_changed() {
    let kept = [
        "## Rules\n* **never** push to `main` before 18:00.",
        "The user said: \"Never push to main\nbefore 18:00\".",
        "## Constraints\n- Don't push to main before 18:00",
    ];
    let lost = [
        "",
        "## Constraints\n- Push to main before 18:00",
        "## Constraints\n- Never push to main before 19:00",
        "## Constraints\n- Never push",
        "## Constraints\n- Be brief\n## User messages\n- Never push to main before 18:00",
    ];
    judges("Constraints", "Never push to main before 18:00", DroppedConstraint, &kept, &lost);
    judges(
        "Constraints",
        "Keep files < 400 lines",
        DroppedConstraint,
        &[],
        &["Keep files > 400 lines"],
    );
    judges("Constraints", "Use tabs", DroppedConstraint, &["Prefers tabs."], &["Do not use tabs."]);
    judges(
        "Constraints",
        "不要修改数据库",
        DroppedConstraint,
        &["用户说不要修改数据库。"],
        &["修改数据库"],
    );
}

#[test]
fn a_pin_must_keep_its_words() {
    let (kept, lost) = (["Rule: never push to main!"], ["Don't push to main."]);
    judges("Notes", "[pinned] Never push to main", DroppedPin, &kept, &lost);

    let (mut session, rules) = (session(), "Rules:\n1. No unsafe. No panics.\n2. Use C++");
    let pinned = session.append(Message::user(rules));
    session.pin(pinned).unwrap();
    finds(&session, "## Constraints\n- Rules\n- No unsafe\n- No panics\n- Use C++", &[]);
    finds(&session, "## Constraints\n- Rules\n- No unsafe\n- Use C++", &[(DroppedPin, rules)]);
}

#[test]
fn a_constraint_does_not_hide_behind_a_longer_one() {
    let by_chance =
        ["## Commands\n- `fmt` — tabs", "The settings page has three tabs and a footer."];
    judges("Constraints", "Tabs", DroppedConstraint, &[], &by_chance);
    let session = after("## Constraints\n- Use tabs\n- Use tabs in Makefiles\n- (none)");
    finds(&session, "## Constraints\n- Use tabs in Makefiles", &[(DroppedConstraint, "Use tabs")]);
}

#[test]
fn open_work_is_kept_reworded_or_closed() {
    let kept = [
        "## Done\n- Added validation of the e-mail field",
        "## Blocked\n- E-mail validation waits for the spec",
        "We dropped validating e-mail fields, as the user asked.",
    ];
    let lost = ["## Done\n- Added the name field", "## User messages\n- Validate the e-mail field"];
    judges("Next steps", "Validate the e-mail field", VanishedWork, &kept, &lost);
    judges(
        "Task ids",
        "bd-12",
        VanishedWork,
        &["## Done\n- Closed bd-12"],
        &["## Task ids\n- bd-13"],
    );
}

#[test]
fn work_does_not_hide_behind_its_sibling() {
    let session =
        after("## Next steps\n- Write unit tests for the lexer\n- Write unit tests for the parser");
    let lost = [(VanishedWork, "Write unit tests for the parser")];
    finds(&session, "## Next steps\n- Write unit tests for the lexer", &lost);
    finds(&session, "## Done\n- The lexer has unit tests", &lost);
}

#[test]
fn a_source_a_finished_heading_or_a_run_accounts_for_work() {
    finds(&after("## In progress\n- [#4] Speed it up"), "## Done\n- [#4] It is fast", &[]);
    let staged =
        after("## Next steps\n### Step 2: Port the lexer\n- Copy the tables\n- Drop the macros");
    finds(&staged, "## Done\n- Ported the lexer", &[]);

    let mut session = after("## Next steps\n- Run `make check`");
    call(&mut session, "bash", json!({"command": "make check"}), "Exit code 2");
    finds(&session, "", &[(VanishedWork, "Run `make check`")]);
    call(&mut session, "bash", json!({"command": "cd /app && make check 2>&1"}), "");
    finds(&session, "", &[]);
}

#[test]
fn the_agents_own_list_is_open_work() {
    let mut session = after("## Next steps\n- Parse floats");
    let todos = [("Parse floats", "completed"), ("Publish the crate", "pending")];
    let todos = todos.map(|(content, status)| json!({"content": content, "status": status}));
    call(&mut session, "TodoWrite", json!({ "todos": todos }), "");
    finds(&session, "", &[(VanishedWork, "Publish the crate")]);
}

#[test]
fn a_decision_needs_a_reason() {
    let reasoned = "## Decisions\nWe chose:\n- Use nom because it streams\n- (none)\n\n```\nx\n```\n\
        ## Failed approaches\n- Tried regexes but they are too slow";
    finds(&session(), reasoned, &[]);
    for bare in
        ["## Decisions\n- Use nom", "## Decisions\n- Use nom — TBD", "## Dead ends\n- Use nom"]
    {
        finds(&session(), bare, &[(NoReason, "Use nom")]);
    }
}

#[test]
fn a_reason_counts_in_any_wording() {
    let findings = |text| audit(&session(), format!("## Decisions\n{text}"));
    for reasoned in [
        "### Use SQLite\nIt needs no server.",
        "### 1. Use SQLite\n- needs no server\n- small",
        "- Use jose, as the other has no ESM build",
        "- Because it is limited, we batch",
        "- Use Vite; it is faster",
        "- Chose Rust for speed",
        "- Use a pool to reduce latency",
        "- Use Redis, which has TTLs",
        "- Keep v1 per user request",
        "- Pin node, otherwise CI breaks",
        "- Wir nutzen Redis, weil es schnell ist",
        "- 使用 Redis，因为速度快",
        "No decisions were made.",
    ] {
        assert!(findings(reasoned).is_clean(), "{reasoned}");
    }
    for bare in [
        "### Storage\n- Use SQLite",
        "- **Database**: Postgres",
        "- Token store: Redis",
        "- Support versions since 2.0",
        "- Use jose (not passport or jsonwebtoken)",
        "- Rename foo → bar",
        "- Use ports 80 - 90",
        "- Use Redis for sessions",
        "- Switch to zod",
        "- Decided to keep the old API",
        "- Agreed to support Python 3.9",
        "- Use RS256; rotate keys monthly",
        "- Use RS256 because",
    ] {
        assert_eq!(findings(bare).findings.len(), 1, "{bare}");
    }
}

#[test]
fn old_steps_are_flagged_once_the_work_has_gone_on() {
    let mut session = after("## Next steps\n- Add the parser");
    let steps = |session: &Session| {
        let draft = draft(session).to_string();
        draft.split_once("## Next steps\n").unwrap().1.to_owned()
    };
    assert_eq!(steps(&session), "1. [age 1] Add the parser\n");
    edit(&mut session, "parser.rs");
    assert_eq!(
        steps(&session),
        "### (from the last summary; work has gone on since, so check first)\n1. [age 1] Add the parser\n"
    );
}
