//! The `handoff` example.

use hayloft::Budget;
use hayloft::handoff::Handoff;

use crate::CANONICAL;
use crate::run::{run, saved};

#[test]
fn it_prints_canonical_markdown_within_a_budget() {
    let loose = saved("loose.md", "**NEXT STEPS**\r\n* Ship\r\n");
    assert_eq!(run("handoff", &[], &loose).unwrap(), "# Handoff\n\n## Next steps\n1. Ship\n");
    let carried = run("handoff", &["--previous", "tests/handoff/canonical.md"], &loose).unwrap();
    assert!(carried.contains("Never write") && carried.contains("1. Ship"), "{carried}");

    let fitted = Handoff::from_markdown(CANONICAL).render(&Budget::chars(300)).text;
    assert_eq!(run("handoff", &["--chars", "300"], "tests/handoff/canonical.md"), Ok(fitted));
}

#[test]
fn it_goes_to_json_and_back() {
    let json = run("handoff", &["--json"], "tests/handoff/canonical.md").unwrap();
    assert_eq!(run("handoff", &["--from-json"], &saved("handoff.json", &json)).unwrap(), CANONICAL);
}

#[test]
fn a_refusal_names_its_cause() {
    let refusals = [
        (&["--chars", "9", "--json"][..], "only one of"),
        (&["--previous", "missing.md"], "missing.md: "),
        (&["--chars", "many"], "many"),
    ];
    for (args, cause) in refusals {
        assert!(run("handoff", args, "Cargo.toml").unwrap_err().contains(cause), "{args:?}");
    }
}
