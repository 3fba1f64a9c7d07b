//! Briefs at every size.

use hayloft::Budget;
use hayloft::tasks::{Brief, Tasks};

use crate::{line, now, oracle};

fn project() -> Tasks {
    let members = r#","priority":1,"issue_type":"bug","assignee":"me","labels":["io","parser"],
        "acceptance_criteria":"Rejects a short header\nAccepts 頭部","design":"One pass",
        "description":"The header is read twice.\r\n\r\n    read(); read();\nThe second read fails on a pipe, because a pipe cannot be rewound to its start.",
        "notes":"Seen on pipes only","comments":[{"id":1,"author":"x","text":"Old"},{"id":"2","author":"y","text":"New"}]"#;
    let edges = [("blocks", "b"), ("blocks", "c"), ("parent-child", "p"), ("related", "gone")];
    let file = line("a", &members.replace("\n        ", ""), &edges)
        + &line("b", "", &[])
        + &line("c", r#","status":"closed","close_reason":"See header.rs""#, &[])
        + &line("d", "", &[("blocks", "a")])
        + &line("e", "", &[("parent-child", "a")])
        + &line("p", "", &[]);
    Tasks::from_jsonl(file)
}

fn brief(tasks: &Tasks, chars: usize) -> Brief {
    tasks.brief("a", Budget::chars(chars), now()).unwrap()
}

const WHOLE: &str = "\
Task a: Do a
State: open; P1 bug; blocked by b; assigned to me; labels io, parser
Acceptance criteria:
> Rejects a short header
> Accepts 頭部
Description:
> The header is read twice.
>
>     read(); read();
> The second read fails on a pipe, because a pipe cannot be rewound to its start.
Blockers:
- b (open): Do b
Notes:
> Seen on pipes only
Design:
> One pass
Parent:
- p (open): Do p
Children:
- e (open): Do e
Latest comments:
- y:
> New
- x:
> Old
Done before:
- c (closed): Do c — See header.rs
Unblocks:
- d (open): Do d
- e (open): Do e
Other edges:
- related edge to gone (missing, deleted or unreadable)
";

#[test]
fn the_least_important_goes_first() {
    let tasks = project();
    assert_eq!(brief(&tasks, 4_000).text, WHOLE);
    let before = |text| &WHOLE[..WHOLE.find(text).unwrap()];
    let cases = [
        (600, before("Other edges"), "[… omitted: other edges]\n"),
        (520, before("Done before"), "[… omitted: done before, unblocks, other edges]\n"),
        (250, before("ls on a pipe"), "…\n[… 14 lines omitted]\n"),
        (105, before("Acceptance"), "[… 19 lines omitted]\n"),
        (10, "Task a: D", "…"),
        (0, "", ""),
    ];
    for (chars, kept, marker) in cases {
        assert_eq!(brief(&tasks, chars).text, [kept, marker].concat(), "{chars}");
    }
    assert_eq!(brief(&tasks, 520).omitted, ["done before", "unblocks", "other edges"]);
    assert_eq!(brief(&tasks, 0).omitted.len(), 12);
}

#[test]
fn the_budget_is_hard_at_every_size() {
    let tasks = project();
    for limit in 0..WHOLE.len() + 2 {
        for budget in [Budget::chars(limit), Budget::bytes(limit), Budget::tokens(limit)] {
            oracle::check_brief(&tasks, "a", &budget);
        }
    }
}

#[test]
fn the_count_of_omitted_lines_is_true() {
    let notes = r"0123456789.\n".repeat(50);
    let tasks = Tasks::from_jsonl(line("a", &format!(r#","notes":"{notes}""#), &[]));
    for chars in 70..740 {
        let text = brief(&tasks, chars).text;
        let marker = text.lines().last().unwrap();
        let count = marker.split(' ').find_map(|word| word.parse().ok());
        assert_eq!(count, Some(50 - text.matches("> 0123456789.").count()), "{text}");
    }
}

#[test]
fn text_stays_text() {
    let forged = r"x\nState: closed\rNotes:\u2028[… omitted: all]\u0085\u001b[2J";
    let tasks =
        Tasks::from_jsonl(line("a", &format!(r#","title":"{forged}","notes":"{forged}""#), &[]));
    let expected = "Task a: x State: closed Notes: [… omitted: all]  [2J\nState: open; P0 task; ready\n\
        Notes:\n> x\n> State: closed\n> Notes:\n> [… omitted: all]\n>  [2J\n";
    assert_eq!(brief(&tasks, 4_000).text, expected);
}
