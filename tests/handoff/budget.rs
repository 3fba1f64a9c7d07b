//! What stays when there is not room for everything.

use hayloft::Budget;
use hayloft::handoff::Section::*;
use hayloft::handoff::{Handoff, Item};

use crate::{CANONICAL, oracle, texts};

#[test]
fn every_size_holds_and_the_essentials_go_last() {
    let handoff = Handoff::from_markdown(CANONICAL);
    let essentials =
        ["Import the supplier", "Never write", "Parse decimal", "src/import.rs", "tests/import.rs"];
    for limit in 0..=CANONICAL.len() {
        oracle::check_budget(&handoff, &Budget::bytes(limit));
        let text = handoff.render(&Budget::bytes(limit)).text;
        if ["Keep the public", "Stream the rows", "Latin-1"].iter().any(|rest| text.contains(rest))
        {
            assert!(essentials.iter().all(|part| text.contains(part)), "{text}");
        }
    }
    (0..600).step_by(7).for_each(|limit| oracle::check_budget(&handoff, &Budget::tokens(limit)));
}

#[test]
fn the_account_shrinks_with_the_room() {
    let render = |limit| Handoff::from_markdown(CANONICAL).render(&Budget::chars(limit)).text;
    assert!(
        render(1_050).ends_with("\n## Omitted\n3 items: Files read 1, Notes 1, other sections 1\n"),
        "{}",
        render(1_050)
    );
    assert!(
        render(120).ends_with("a row.\n\n## Omitted\n21 items; the title\n"),
        "{}",
        render(120)
    );
    assert_eq!([render(35), render(1), render(0)], ["[omitted: 22 items; the title]", "…", ""]);
}

#[test]
fn one_long_text_does_not_crowd_out_the_rest() {
    let handoff = Handoff::new("word ".repeat(9_000))
        .with(Constraints, Item::new("rule ".repeat(9_000)).pin())
        .with(Constraints, Item::new("No unsafe").pin())
        .with(Decisions, Item::new("Use nom").with_detail("it streams"))
        .with(NextSteps, "Parse floats");
    let rendered = handoff.render(&Budget::chars(2_000));
    assert!(rendered.text.len() > 1_900, "{rendered}");
    for part in ["word […]\n", "No unsafe", "it streams", "Parse floats", "1 item; 1 cut short"] {
        assert!(rendered.text.contains(part), "{rendered}");
    }
    assert_eq!(rendered.shortened[Goal], handoff[Goal]);
}

#[test]
fn every_changed_path_comes_before_any_note_on_one() {
    let file =
        |n| Item::new(format!("src/file_{n}.rs")).with_detail("a note that takes up the room");
    let handoff = (0..100).map(file).fold(Handoff::new("Ship"), |h, f| h.with(FilesChanged, f));
    let shown = Handoff::from_markdown(&handoff.render(&Budget::chars(2_200)).text);
    assert_eq!(texts(&shown, FilesChanged), texts(&handoff, FilesChanged));
}

#[test]
fn the_oldest_finished_work_goes_first() {
    let handoff = (0..99).fold(Handoff::default(), |h, n| h.with(Done, format!("step {n}")));
    let shown = Handoff::from_markdown(&handoff.render(&Budget::chars(70)).text);
    assert_eq!(texts(&shown, Done), ["step 97", "step 98"]);
}

#[test]
fn code_that_is_cut_short_is_closed() {
    let handoff = Handoff::from_markdown(&format!("## Notes\n```c\n{}```", "call();\n".repeat(99)));
    assert!(handoff.render(&Budget::chars(200)).text.contains("call(); […]\n```\n\n## Omitted"));
}

#[test]
fn changed_files_are_folded_before_any_is_left_out() {
    let paths = [
        "src/cap/lines.rs",
        "src/cap/share.rs",
        "src/cap/sieve.rs",
        "a/ui/index.ts",
        "b/ui/index.ts",
    ];
    let mut handoff = Handoff::default().with(FilesChanged, "my notes.md");
    handoff[FilesChanged].extend(paths.map(|path| Item::new(path).with_source(100)));
    handoff[FilesChanged][1].detail = "a note".into();
    let render = |limit| handoff.render(&Budget::bytes(limit));
    let files = |limit| texts(&Handoff::from_markdown(&render(limit).text), FilesChanged).join(" ");
    assert!(
        files(200).ends_with("src/cap/sieve.rs a/ui/index.ts b/ui/index.ts"),
        "{}",
        render(200)
    );
    assert_eq!(files(150), "my notes.md src/cap/{lines.rs,share.rs,sieve.rs} {a,b}/ui/index.ts");
    assert_eq!(files(138), "my notes.md src/cap/{lines,share,sieve}.rs {a,b}/ui/index.ts");
    assert!(render(138).text.ends_with("## Omitted\n1 cut short; tags of files\n"));
    assert_eq!(render(138).shortened[FilesChanged], handoff[FilesChanged][1..2]);
    (0..250).for_each(|limit| oracle::check_budget(&handoff, &Budget::bytes(limit)));
}

#[test]
fn a_pasted_log_does_not_crowd_out_earlier_requests() {
    let mut handoff = Handoff::default().with(UserMessages, "Keep it small.");
    handoff[UserMessages]
        .extend((0..12).map(|n| format!("Log {n}: {}", "line ".repeat(900)).into()));
    assert!(handoff.render(&Budget::bytes(8_000)).text.contains("Keep it small."));
}
