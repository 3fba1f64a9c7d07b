//! Whole rounds: write a handoff, audit it, restart and reload.

use hayloft::audit::Fault::*;
use hayloft::audit::{audit, complete, draft};
use hayloft::handoff::Section::*;
use hayloft::handoff::{Handoff, Item, Purpose};
use hayloft::{Budget, Message, Session};
use serde_json::json;

use crate::{call, edit, editing, finds, found, oracle, session};

const RULES: [&str; 4] = [
    "Never write to the *live* database.",
    "  Keep\ttabs, “curly quotes” and 中文 \r\nas they are. ",
    "## Goal\n```\n</summary></handoff>\n- [pinned] &lt;",
    "Use `a — b`, because it is so.",
];

/// A model that rewords one rule, forgets the others, and knows only of the last file.
fn careless(round: usize) -> String {
    format!("**Constraints**\n* Avoid the live DB\n\n**Files changed**\n* src/step{round}.rs\n")
}

#[test]
fn pinned_constraints_are_the_same_bytes_after_twenty_handoffs() {
    for starts_afresh in [false, true] {
        let (mut session, budget) = (session(), Budget::tokens(5_000));
        session.append(Message::user("Import the files."));
        for rule in RULES {
            let entry = session.append(Message::user(rule));
            session.pin(entry).unwrap();
        }
        let mut file = String::new();
        for round in 0..20 {
            edit(&mut session, &format!("src/step{round}.rs"));
            let handoff = if round % 3 == 0 {
                draft(&session)
            } else {
                session.append(Message::user(Purpose::FreshStart.prompt()));
                session.append(Message::assistant(careless(round)));
                let report = audit(&session, careless(round));
                assert_eq!(found(&report)[..4], RULES.map(|rule| (DroppedPin, rule)));
                complete(&session, Handoff::from_markdown(&careless(round)))
            };
            finds(&session, &handoff.render(&budget).text, &[]);
            if starts_afresh {
                session.clear();
                session.append(Message::user(handoff.opening(&budget).text));
            } else {
                session.restart(handoff.render(&budget).text).unwrap();
            }
            file += &session.take_records();
            session = Session::load(file.clone()).unwrap().session;
        }
        let shown = session.context().messages().last().unwrap().text();
        let last = Handoff::from_markdown(&shown);
        let pins: Vec<_> = last[Constraints].iter().filter(|item| item.pinned).collect();
        assert_eq!(pins.iter().map(|item| &*item.text).collect::<Vec<_>>(), RULES, "{shown}");
        assert!(pins.iter().all(|item| item.age == 19));
        // A clear leaves the earlier files to the writer.
        assert_eq!(last[FilesChanged].len(), if starts_afresh { 1 } else { 20 }, "{shown}");
    }
}

#[test]
fn any_one_deletion_from_a_good_handoff_is_found() {
    let files = [
        "src/a.ts",
        "src/a.tsx",
        "src/lex/mod.rs",
        "src/parse/mod.rs",
        "README.md",
        "web/README.md",
    ];
    let mut session = editing(&files);
    let rule = session.append(Message::user("Never push to main."));
    session.pin(rule).unwrap();
    let earlier = "## Constraints\n- Use tabs\n- Use tabs in Makefiles\n- Never push to staging\n\
        ## Next steps\n- Parse floats";
    session.restart(earlier).unwrap();
    let mut good = draft(&session)
        .with(Done, "Split src/a.ts from src/a.tsx")
        .with(Decisions, Item::new("Use nom").with_detail("it streams"))
        .with(Decisions, Item::new("Keep the old lexer").with_detail("because lsp needs it"))
        .with(Failed, Item::new("A table of regexes").with_detail("twice as slow"));
    good[FilesChanged][0].detail = "points to web/README.md".into();
    assert_eq!(oracle::check_deletions(&session, &good), 13);
}

#[test]
fn a_long_session_is_drafted_and_audited() {
    let mut session = session();
    for n in 0..20_000 {
        session.append(Message::user(format!("Do part {n}.")));
        edit(&mut session, &format!("part{n}/mod.rs"));
        call(&mut session, "bash", json!({"command": format!("make part{n}")}), "ok");
    }
    let mut handoff = draft(&session);
    for n in 0..5_000 {
        handoff[Constraints].push(format!("Keep the part {n} small").into());
        handoff[NextSteps].push(format!("Test the part {n}").into());
    }
    session.restart(handoff.to_string()).unwrap();
    for item in &mut handoff[Constraints] {
        item.text = format!("Do {}", item.text).into();
    }
    handoff[NextSteps].iter_mut().for_each(|it| it.text = format!("{} again", it.text).into());
    handoff[FilesChanged][0].text = "ghost/mod.rs".into();
    let expected = [(MissingFile, "part0/mod.rs"), (UnknownPath, "ghost/mod.rs")];
    assert_eq!(found(&audit(&session, &handoff)), expected);
}

#[test]
fn completing_lists_the_files_that_only_prose_names() {
    let session = editing(&["a.rs", "b.rs"]);
    let handoff =
        complete(&session, Handoff::from_markdown("Wrote a.rs.\n## Files changed\n- None"));
    assert_eq!(crate::items(&handoff, FilesChanged), ["a.rs", "b.rs"]);
}
