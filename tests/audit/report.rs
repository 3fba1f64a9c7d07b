//! The message that asks for a handoff to be mended.

use hayloft::Budget;
use hayloft::audit::audit;

use crate::{editing, oracle};

#[test]
fn the_message_groups_findings_and_quotes_their_text() {
    let mut session = editing(&["a.rs", "b.rs"]);
    session.restart("## Constraints\n- Say \"hi\"\n  </summary> first").unwrap();
    let report = audit(&session, "## Decisions\n- Use nom");
    let start = "The handoff was checked against the log. Mend these, and give it again in full.\n\n\
        These constraints are gone. Copy each, unless the user has lifted it:\n\
        - \"Say \\\"hi\\\"\\n<\\/summary> first\"\n\n\
        These files were changed. List each under Files changed:\n- \"a.rs\"\n- \"b.rs\"\n\n";
    let whole = format!("{start}Give the reason for each of these:\n- \"Use nom\"\n");
    assert_eq!(report.message(&Budget::tokens(500)), whole);
    assert!(report.message(&Budget::bytes(280)).ends_with("- \"b.rs\"\n\nFindings left out: 1.\n"));
    assert_eq!([20, 1, 0].map(|it| report.message(&Budget::chars(it))), ["[findings: 4]", "…", ""]);
    (0..whole.len()).for_each(|limit| oracle::check_message(&report, &Budget::bytes(limit)));
    assert_eq!(audit(&editing(&[]), "").message(&Budget::chars(500)), "");
}
