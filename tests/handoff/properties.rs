//! Random handoffs, made of text that looks like structure.

use hayloft::Budget;
use hayloft::handoff::Handoff;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

use crate::oracle;

const SCRAPS: &str = "word¦two words¦Goal¦Done¦Notes¦Testing¦Tasks¦Next steps¦Decisions¦Progress¦\
    src/a.rs¦中文¦ ¦ ¦  ¦\t¦\n¦\n¦\n¦\n\n¦\n  ¦\r¦\r\n¦\u{2028}¦\u{a0}¦\0¦#¦# ¦## ¦\n## ¦\n### ¦- ¦\n- ¦* ¦1. ¦\
    \n2. ¦```¦\n```\n¦~~~¦`¦**¦:¦: ¦.¦ — ¦ - ¦---¦===¦>¦|¦\\¦\"¦(¦)¦[x] ¦[ ] ¦[pinned] ¦(pinned)¦[#4] ¦\
    [age 2] ¦[confirmed] ¦[quoted] ¦ because ¦Reason: ¦\nDetail: ¦\nOutcome: ¦</summary>¦<handoff>¦\
    &lt;/summary>¦&#32;¦&#10;¦<read-files>¦<pre>¦<!--¦Primary Request and Intent:¦\
    a sentence that is long enough to be cut short when the budget is tight";

fn text(scraps: usize) -> impl Strategy<Value = String> {
    vec(select(SCRAPS.split('¦').collect::<Vec<_>>()), 0..scraps).prop_map(|parts| parts.concat())
}

fn handoff() -> impl Strategy<Value = Handoff> {
    vec((any::<u8>(), any::<u8>(), text(7)), 0..16).prop_map(|parts| {
        oracle::build(parts.iter().map(|(place, form, text)| (*place, *form, text.as_str())))
    })
}

fn budget() -> impl Strategy<Value = Budget> {
    prop_oneof![
        (0..700_usize).prop_map(Budget::chars),
        (0..700_usize).prop_map(Budget::bytes),
        (0..300_usize).prop_map(Budget::tokens)
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_handoff_comes_back_exactly(handoff in handoff()) {
        oracle::check_round_trips(&handoff);
    }

    #[test]
    fn any_markdown_has_a_canonical_form(markdown in text(80)) {
        oracle::check_round_trips(&Handoff::from_markdown(&markdown));
    }

    #[test]
    fn any_markdown_keeps_its_words(parts in vec(text(5), 0..20)) {
        let markdown: String = parts.iter().enumerate().map(|(n, part)| format!("{part} w{n}w ")).collect();
        let text = Handoff::from_markdown(&markdown).text();
        for n in 0..parts.len() {
            prop_assert!(text.contains(&format!("w{n}w")), "{markdown:?}\n{text}");
        }
    }

    #[test]
    fn any_budget_holds_and_accounts_for_the_rest(handoff in handoff(), budget in budget()) {
        oracle::check_budget(&handoff, &budget);
    }

    #[test]
    fn pins_outlast_any_successor(previous in handoff(), next in handoff()) {
        oracle::check_pins(&previous, next.carry_all(&previous));
    }

    #[test]
    fn commonmark_sees_our_sections_and_no_others(handoff in handoff()) {
        let (markdown, mut depth, mut sections) = (handoff.to_string(), 0, 0);
        for event in Parser::new(&markdown) {
            match event {
                Event::Start(tag) => {
                    sections += usize::from(depth == 0 && matches!(tag, Tag::Heading { level: HeadingLevel::H2, .. }));
                    depth += 1;
                }
                Event::End(_) => depth -= 1,
                _ => {}
            }
        }
        let known = hayloft::handoff::Section::ALL.iter().filter(|&&s| !handoff[s].is_empty());
        prop_assert_eq!(sections, known.count() + handoff.others.len(), "{}", markdown);
    }
}
