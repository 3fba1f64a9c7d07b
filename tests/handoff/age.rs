//! Items from one handoff to the next.

use hayloft::Budget;
use hayloft::handoff::Section::*;
use hayloft::handoff::{Handoff, Item};

use crate::{parts, texts};

/// The decisions that come of a model writing `reply` after `previous`.
#[track_caller]
fn carries(previous: &str, reply: &str, expected: &str) {
    let read = |list| Handoff::from_markdown(&format!("## Decisions\n{list}"));
    let next = read(reply).carry_forward(&read(previous));
    assert_eq!(next.to_string(), format!("# Handoff\n\n## Decisions\n{expected}\n"));
}

#[test]
fn pinned_constraints_are_identical_after_20_handoffs() {
    let pins =
        ["Never push to `main`.", "  tabs\tand\r\n## Goal\n```\n</summary> ", "[age 9] 不要删除\n"];
    let pin = |handoff: Handoff, (text, entry)| {
        handoff.with(Constraints, Item::new(text).pin().with_source(entry))
    };
    let mut handoff = pins.into_iter().zip(1..).fold(Handoff::new("Ship"), pin);
    for round in 1..=20 {
        let seen = handoff.render(&Budget::chars(400)).text;
        let reply = match round % 5 {
            0 => seen,
            1 => "## Next steps\n- Go on".into(),
            2 => seen.to_uppercase(),
            3 => seen.replace("Never", "Rarely"),
            _ => seen.replace("pinned, ", ""),
        };
        let next = Handoff::from_markdown(&reply).carry_forward(&handoff);
        let stored = serde_json::to_string(&next).unwrap();
        handoff = Handoff::from_markdown(&Handoff::from_json(&stored).unwrap().to_string());
        let pinned = handoff[Constraints].iter().filter(|item| item.pinned);
        let pinned: Vec<_> = pinned.map(|item| (item.text.as_str(), item.age)).collect();
        assert_eq!(pinned, pins.map(|text| (text, round)));
    }
}

#[test]
fn a_copy_is_the_original_one_summary_older() {
    for copy in ["- Use nom", "- [age 0] **use  NOM.**", "- [#99, age 7] Use nom: It streams."] {
        carries(
            "- [#4, age 1] Use nom — it streams",
            copy,
            "- [#4, age 2, re-verify] Use nom — it streams",
        );
    }
    carries(
        "- Use nom",
        "- Use nom — it streams\n- Use jiff",
        "- [age 1] Use nom — it streams\n- Use jiff",
    );
    carries("- Use x < 5", "- Use x > 5", "- Use x > 5");
}

#[test]
fn a_rewording_keeps_its_age() {
    let old = "- [#4, age 1] Use nom — it streams";
    carries(old, "- [#4] Pick nom", "- [#4, age 2, re-verify] Pick nom");
    carries(old, "- Pick nom — it streams", "- [#4, age 2, re-verify] Pick nom — it streams");
    carries(old, "- [age 1] Pick nom", "- [age 2, re-verify] Pick nom");
}

#[test]
fn a_confirmation_counts_once() {
    carries("- [age 2, re-verify] A", "- [age 2, confirmed] A", "- [age 3, checked at 3] A");
    carries("- [age 3, checked at 3] A", "- [age 3, checked at 3] A", "- [age 4, checked at 3] A");
    carries(
        "- [age 4, checked at 3] A",
        "- [age 4, checked at 9] A",
        "- [age 5, checked at 3, re-verify] A",
    );
}

#[test]
fn a_pinned_item_cannot_be_altered() {
    carries("- [pinned] A — b", "- A — c", "- [pinned, age 1] A — b");
    carries(
        "- [pinned, age 1] A",
        "- [pinned, age 1] Not A",
        "- [pinned, age 2, re-verify] A\n- [age 2, re-verify] Not A",
    );
    carries("- [pinned] A", "- [pinned] B", "- [pinned, age 1] A\n- [pinned] B");
}

#[test]
fn carrying_all_keeps_the_past_and_renews_what_happened_again() {
    let run = |command, outcome, entry| Item::new(command).with_detail(outcome).with_source(entry);
    let old = Handoff::new("Ship")
        .with(Commands, run("make", "fails", 1))
        .with(Commands, run("ls", "ok", 2));
    let new = Handoff::default().with(Commands, run("make", "ok", 9)).carry_all(&old);
    let runs: Vec<_> = new[Commands].iter().map(|item| (parts(item), item.age)).collect();
    assert_eq!(runs, [(("ls", "ok"), 1), (("make", "ok"), 0)]);
    assert_eq!(texts(&new, Goal), ["Ship"]);
}

#[test]
fn what_moved_or_said_nothing_was_not_dropped() {
    let old = Handoff::from_markdown("## Blocked\n- (none)\n## Next steps\nThen:\n- A\n- B");
    let dropped = Handoff::from_markdown("## Done\n- a").dropped_since(&old);
    assert_eq!(dropped, [(Some(NextSteps), &Item::new("B"))]);
}
