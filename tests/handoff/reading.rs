//! Markdown as models and people write it.

use hayloft::handoff::Section::*;
use hayloft::handoff::{Handoff, Purpose};

use crate::{CANONICAL, oracle, parts, texts};

#[track_caller]
fn reads_as_canonical(markdown: &str) {
    oracle::assert_same(
        &Handoff::from_markdown(markdown),
        &Handoff::from_markdown(CANONICAL),
        markdown,
    );
}

/// The canonical text with each section's heading written by `style`, given its number.
fn with_headings(style: impl Fn(usize, &str) -> String) -> String {
    let mut number = 0;
    let restyle = |line: &str| match line.strip_prefix("## ") {
        Some(name) => {
            number += 1;
            style(number, name) + "\n"
        }
        None => format!("{line}\n"),
    };
    CANONICAL.lines().map(restyle).collect()
}

#[test]
fn headings_in_any_style_give_the_same_handoff() {
    let styles = [
        "# {}",
        "### {}",
        "###### {} ##",
        "## {}:",
        "## **{}**",
        "## {n}. {}",
        "**{}**",
        "**{}:**",
        "**{}**:",
        "__{}__",
        "**{n}. {}**",
        "{n}. **{}**",
        "{n}. {}:",
        "{n}) {}:",
        "{}:",
        "{}\n-----",
        "{}\n===",
    ];
    for style in styles {
        reads_as_canonical(&with_headings(|n, name| {
            style.replace("{n}", &n.to_string()).replace("{}", name)
        }));
    }
    for change in [str::to_uppercase, str::to_lowercase, |name: &str| format!("🎯 {name}")] {
        let known = |name: &str| if name == "Timings" { name.into() } else { change(name) };
        reads_as_canonical(&with_headings(|_, name| format!("## {}", known(name))));
    }
}

#[test]
fn saving_and_wrapping_change_nothing() {
    let indented: String = CANONICAL.lines().map(|line| format!("    {line}\n")).collect();
    for markdown in [
        format!("\u{feff}{}", CANONICAL.replace('\n', "\r\n")),
        CANONICAL.replace('\n', "\r"),
        CANONICAL.replace('\n', "  \n"),
        CANONICAL.replace("\n\n#", "\n#"),
        CANONICAL.replace("\n- ", "\n\n* "),
        CANONICAL.replace("\n- ", "\n+ ").replace("\n2. ", "\n• "),
        CANONICAL.replace("\n## ", "\n---\n\n## ").replace("\n\n---", "\n\n***"),
        format!("```markdown\n{CANONICAL}```\n"),
        format!("~~~\n{CANONICAL}"),
        format!("<summary>\n{CANONICAL}</summary>"),
        indented,
    ] {
        reads_as_canonical(&markdown);
    }
}

#[test]
fn words_around_a_fenced_handoff_are_notes() {
    let reply = "Here it is:\n```md\n## Goal\nShip\n## Commands\n```sh\n# Notes\nmake\n```\n```\nAnything else?";
    let handoff = Handoff::from_markdown(reply);
    assert_eq!(texts(&handoff, Commands), ["```sh\n# Notes\nmake\n```"]);
    assert_eq!(texts(&handoff, Notes), ["Here it is:", "Anything else?"]);
}

#[test]
fn progress_is_sorted_by_boxes_and_sub_headings() {
    for markdown in [
        "## Progress\n- [x] a\n- [ ] b\n### Blocked\n- c",
        "## Progress\n### Done\n- [X] a\n### In Progress\n- [ ] b\n### Blocked\n- c",
        "## Status\n**Completed:**\n- a\n\n**Under way:**\n- b\n\n**Blocked:** c",
        "## Progress\n- Done: a\n- In progress: b\n- **Blocked:**\n  - c",
        "Done: a\nIn progress: b\nBlocked: c",
    ] {
        let handoff = Handoff::from_markdown(markdown);
        assert_eq!(
            [Done, InProgress, Blocked].map(|s| texts(&handoff, s)),
            [["a"], ["b"], ["c"]],
            "{markdown}"
        );
    }
}

#[test]
fn a_reason_is_told_from_its_decision() {
    for (markdown, expected) in [
        ("- **Use nom**: it streams", ("**Use nom**", "it streams")),
        ("- **Use nom** - it streams, since v5", ("**Use nom**", "it streams, since v5")),
        ("- **Parser**: nom, because it streams", ("**Parser**: nom", "because it streams")),
        ("- Use nom – it streams", ("Use nom", "it streams")),
        ("- Use nom: it streams", ("Use nom", "it streams")),
        ("- Use nom. It streams.", ("Use nom.", "It streams.")),
        ("- Use nom (reason: it streams)", ("Use nom", "it streams")),
        ("- Use nom (it streams well)", ("Use nom", "(it streams well)")),
        ("- Use nom — v8. **Why:** it streams", ("Use nom — v8.", "it streams")),
        ("- Use nom\n  to avoid copies", ("Use nom", "to avoid copies")),
        ("- Use nom\n  - Rationale: it streams", ("Use nom", "it streams")),
        ("- Use nom\n  - streams\n  - is small", ("Use nom", "- streams\n- is small")),
        ("- Use nom\n- Reason: it streams", ("Use nom", "it streams")),
        ("### Use nom\n**Why:** it streams", ("Use nom", "it streams")),
        ("| Choice | Why |\n|--|--|\n| Use nom | it streams |", ("Use nom", "it streams")),
        ("- Chose to keep nom to avoid churn", ("Chose to keep nom", "to avoid churn")),
        ("- Use nom (v8)", ("Use nom (v8)", "")),
        ("- Parser: nom", ("Parser: nom", "")),
        ("- Use `a - b` and std::mem", ("Use `a - b` and std::mem", "")),
    ] {
        let handoff = Handoff::from_markdown(&format!("## Key Decisions\n{markdown}"));
        assert_eq!(
            handoff[Decisions].iter().map(parts).collect::<Vec<_>>(),
            [expected],
            "{markdown}"
        );
    }
}

#[test]
fn a_path_or_command_is_told_from_its_note() {
    for (markdown, expected) in [
        ("## Files\n- **`a b.rs`** — new\n  - more", ("a b.rs", "new\n- more")),
        ("## Files\n- src/a.rs: new", ("src/a.rs", "new")),
        ("## Files\n- src/a.rs (12 lines)", ("src/a.rs", "(12 lines)")),
        ("## Files\n- C:\\src\\a.rs", ("C:\\src\\a.rs", "")),
        ("## Files\n- __init__.py", ("__init__.py", "")),
        ("## Files\n- `a.rs`, `b.rs`", ("`a.rs`, `b.rs`", "")),
        ("## Verify\n`make test` - passes", ("make test", "passes")),
        ("## Verify\n- cat - a -- b", ("cat - a -- b", "")),
    ] {
        let handoff = Handoff::from_markdown(markdown);
        assert_eq!(handoff.items().map(|(_, item)| parts(item)).collect::<Vec<_>>(), [expected]);
    }
}

#[test]
fn the_file_lists_of_pi_are_read() {
    let summary = "## Critical Context\n- x\n\n<read-files>\nmy notes.txt\nMakefile\n</read-files>\n\n\
                   <modified-files>\nsrc/a.rs\nTODO\n</modified-files>";
    let handoff = Handoff::from_markdown(summary);
    assert_eq!(texts(&handoff, FilesRead), ["my notes.txt", "Makefile"]);
    assert_eq!(texts(&handoff, FilesChanged), ["src/a.rs", "TODO"]);
    assert_eq!(texts(&handoff, Notes), ["x"]);
}

#[test]
fn the_second_summary_of_a_split_turn_adds_to_the_first() {
    let summary =
        "## Next Steps\n1. a\n\n---\n\n**Turn Context (split turn):**\n\n## Original Request\nb";
    let handoff = Handoff::from_markdown(summary);
    assert_eq!([NextSteps, Goal].map(|section| texts(&handoff, section)), [["a"], ["b"]]);
}

#[test]
fn blanks_after_a_fence_change_nothing() {
    let handoff = Handoff::from_markdown("## Notes\n```sh  \nmake\n```  \n");
    assert_eq!(texts(&handoff, Notes), ["```sh\nmake\n```"]);
}

#[test]
fn the_numbered_sections_of_claude_code_are_read() {
    let summary = "Analysis:\n1. **Start**: a\n\n1. Primary Request and Intent:\n   Ship\n\n\
        6. All user messages:\n   - \"go\"\n   ## quoted\n\n7. Pending Tasks:\n   1. Testing: later\n\n\
        8. Current Work: Floats\n\n9. Optional Next Step:\n   Parse NaN\n\nPlease continue.";
    let handoff = Handoff::from_markdown(summary);
    assert_eq!(texts(&handoff, Goal), ["Ship"]);
    assert_eq!(texts(&handoff, InProgress), ["Floats"]);
    assert_eq!(texts(&handoff, NextSteps), ["Parse NaN", "Testing: later"]);
    assert_eq!(texts(&handoff, Notes), ["Please continue."]);
    assert_eq!(handoff.others[0].heading, "Analysis");
}

#[test]
fn a_sub_heading_is_a_topic_and_not_a_section() {
    let handoff =
        Handoff::from_markdown("## Next steps (API)\n- a\n### Verification\n- b\n### Alone");
    let steps: Vec<_> = handoff[NextSteps].iter().map(|item| (&*item.topic, &*item.text)).collect();
    assert_eq!(steps, [("Next steps (API)", "a"), ("Verification", "b"), ("", "Alone")]);
}

#[test]
fn tasks_are_ids_or_steps() {
    let handoff = Handoff::from_markdown("## Tasks\n- bd-12: the lexer\n- Write the docs");
    assert_eq!(parts(&handoff[Tasks][0]), ("bd-12", "the lexer"));
    assert_eq!(texts(&handoff, NextSteps), ["Write the docs"]);
}

#[test]
fn a_fence_that_never_closes_hides_no_section() {
    let handoff = Handoff::from_markdown("## Notes\n```rust\nfn a(\n## Next steps\n- b");
    assert_eq!(texts(&handoff, NextSteps), ["b"]);
}

#[test]
fn each_prompt_shows_headings_that_the_reader_knows() {
    for purpose in [Purpose::FreshStart, Purpose::Compaction, Purpose::Branch, Purpose::Brief] {
        let prompt = purpose.prompt();
        let form = Handoff::from_markdown(&prompt[prompt.find("\n# ").unwrap()..]);
        assert_eq!((form.purpose, form.others.len()), (purpose, 0));
        assert!(hayloft::handoff::Section::ALL.iter().all(|&section| form[section].len() == 1));
    }
}

#[test]
fn tidying_keeps_the_sense_of_an_item() {
    for (heading, line) in [
        ("Decisions", "Migrate REST → gRPC because it streams"),
        ("Decisions", "Rename a -> b"),
        ("Decisions", "Drop IE11 -> nobody uses it"),
        ("Decisions", "Use ports 80 - 90"),
        ("Decisions", "Use nom\n- Because the API is slow, we batch calls"),
        ("Files changed", "`old.rs` → new.rs"),
        ("Files changed", "Updated src/a.rs with a helper"),
        ("Files changed", "src/a.rs, src/b.rs"),
        ("Files changed", "[a.rs](src/a.rs)"),
        ("Commands", "Run the tests twice"),
    ] {
        let markdown = format!("# Handoff\n\n## {heading}\n- {line}\n");
        assert_eq!(Handoff::from_markdown(&markdown).to_string(), markdown);
    }
}

#[test]
fn bare_paths_and_commands_are_told_from_their_notes() {
    let markdown = "## Files\nsrc/a.py\nsrc/b.py — new\n\n- c.py -> d.py\n\
        ## Commands\n- make test (passes)\n- make && (cd a; make)";
    assert_eq!(
        Handoff::from_markdown(markdown).items().map(|(_, it)| parts(it)).collect::<Vec<_>>(),
        [
            ("src/a.py", ""),
            ("src/b.py", "new"),
            ("c.py", "-> d.py"),
            ("make test", "(passes)"),
            ("make && (cd a; make)", "")
        ]
    );
}

#[test]
fn what_is_yet_to_be_is_neither_done_nor_decided() {
    let handoff = Handoff::from_markdown("## Goal\na\n## Done when\n- b\n## Decisions needed\n- c");
    assert!(handoff[Done].is_empty() && handoff[Decisions].is_empty());
    assert_eq!(handoff.others[0].heading, "Done when");
    assert_eq!(texts(&handoff, Questions), ["c"]);
}

#[test]
fn labels_above_the_first_heading_each_open_a_section() {
    let handoff = Handoff::from_markdown("**Goal:** a\n**Next step:** b\n\n## Notes\n- c");
    assert_eq!([Goal, NextSteps, Notes].map(|it| texts(&handoff, it)), [["a"], ["b"], ["c"]]);
}

#[test]
fn a_placeholder_has_many_wordings() {
    let is_filler = |text: &str| hayloft::handoff::Item::new(text).is_filler();
    assert!(
        ["(none mentioned)", "None at this time.", "No blockers", "N/A"].into_iter().all(is_filler)
    );
    assert!(!["No", "No unsafe", "None values are skipped"].into_iter().any(is_filler));
}

#[test]
fn notes_among_topics_move_no_step() {
    let markdown = "## Next steps\n### Backend\n- a\n### Notes\n- b\n### Frontend\n- c";
    assert_eq!(texts(&Handoff::from_markdown(markdown), NextSteps), ["a", "b", "c"]);
}

#[test]
fn everyday_headings_are_known() {
    for (heading, section) in [
        ("Instructions", Constraints),
        ("What's been done", Done),
        ("Current progress", InProgress),
        ("Things that didn't work", Failed),
        ("Relevant files / directories", ReadFirst),
        ("Verification Steps", Commands),
        ("What remains", NextSteps),
        ("Outstanding questions", Questions),
    ] {
        assert_eq!(texts(&Handoff::from_markdown(&format!("## {heading}\n- a")), section), ["a"]);
    }
}
