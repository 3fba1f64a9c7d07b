//! The estimator's promises, its names, and its error on texts with known counts.

use std::collections::BTreeMap;

use hayloft::tokens::{Counter, Family, Tally};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde::Deserialize;

/// A text written for these tests, with the counts of the references in `docs/tokens.md`.
#[derive(Deserialize)]
struct Sample {
    name: String,
    natural: bool,
    /// Of a kind that the fit was given, although it is not natural.
    #[serde(default)]
    ordinary: bool,
    text: String,
    times: usize,
    tokens: BTreeMap<String, usize>,
}

impl Sample {
    fn all(natural: bool) -> Vec<Self> {
        let lines = include_str!("tokens/samples.jsonl").lines();
        let samples = lines.map(|line| serde_json::from_str::<Self>(line).unwrap());
        let samples: Vec<_> = samples.filter(|sample| sample.natural == natural).collect();
        assert!(!samples.is_empty());
        samples
    }

    /// The estimate and the upper figure, in per cent above the reference.
    fn errors(&self, family: Family) -> [f64; 2] {
        let most = self.tokens.values().max().unwrap();
        let truth = if family == Family::CAUTIOUS { most } else { &self.tokens[family.name()] };
        let text = self.text.repeat(self.times);
        [family.count(&text), family.upper(&text)].map(|n| 100.0 * (n as f64 / *truth as f64 - 1.0))
    }
}

#[test]
fn other_scripts_are_about_as_close_as_english() {
    for sample in Sample::all(true) {
        for &family in Family::ALL {
            let [error, upper] = sample.errors(family);
            assert!(error.abs() <= 9.0, "{} by {family} is {error:+.1}% off", sample.name);
            assert!(upper >= 0.0, "{} by {family} is over the upper figure", sample.name);
        }
    }
}

#[test]
fn random_and_repeated_text_is_never_far_under() {
    for sample in Sample::all(false) {
        for &family in Family::ALL {
            let [error, _] = sample.errors(family);
            assert!(error >= -25.0, "{} by {family} is {error:+.1}% off", sample.name);
        }
    }
}

#[test]
fn ordinary_repeats_and_garbled_text_are_covered_and_not_far_over() {
    for sample in Sample::all(false).iter().filter(|sample| sample.ordinary) {
        for &family in Family::ALL {
            let [error, upper] = sample.errors(family);
            assert!(error <= 35.0, "{} by {family} is {error:+.1}% off", sample.name);
            assert!(upper >= 0.0, "{} by {family} is over the upper figure", sample.name);
        }
    }
}

#[test]
fn empty_text_is_no_tokens_and_any_byte_is_some() {
    for &family in Family::ALL {
        assert_eq!((family.count(""), family.upper("")), (0, 0));
        for byte in 0..=u8::MAX {
            let mut tally = family.tally();
            tally.push([byte]);
            assert!(tally.count() >= 1, "{byte} by {family}");
        }
    }
}

#[test]
fn names_parse_in_any_case() {
    for &family in Family::ALL {
        assert_eq!(family.name().parse(), Ok(family));
        assert_eq!(family.to_string().to_uppercase().parse(), Ok(family));
    }
    assert_eq!(
        "gpt\n".parse::<Family>().unwrap_err().to_string(),
        "unknown token family \"gpt\\n\"; expected one of \
         o200k, cl100k, claude, claude-3, gemini, qwen, deepseek, cautious"
    );
}

#[track_caller]
fn assert_models(family: Family, models: &str) {
    for model in models.split_whitespace() {
        assert_eq!(Family::for_model(model), family, "{model}");
    }
}

#[test]
fn models_have_families() {
    assert_models(
        Family::O200K,
        "gpt-4o gpt-4o-mini-2024-07-18 chatgpt-4o-latest gpt-4.1 gpt-41 gpt-4.5-preview GPT-5
         gpt-5.1-codex-max openai/gpt-oss-120b gpt-oss:20b o1 o3-pro o4-mini codex-mini-latest
         ft:gpt-4o-mini:acme::a1 azure/gpt-5-mini gpt4o azure-eastus2-gpt-5.6
         gpt-oss-20b-claude-4-distill",
    );
    assert_models(
        Family::CL100K,
        "gpt-4 gpt-4-0613 gpt-4-32k gpt-4-turbo-2024-04-09 gpt-4-1106-preview gpt-3.5-turbo
         gpt-35-turbo-16k text-embedding-3-small text-embedding-ada-002",
    );
    assert_models(
        Family::CLAUDE,
        "claude-opus-4-7 claude-opus-4-7[1m] anthropic/claude-opus-4.8 claude-sonnet-5 opus
         claude-fable-5 global.anthropic.claude-opus-4-7 claude-opus-4-10",
    );
    assert_models(
        Family::CLAUDE_3,
        "claude-3-haiku-20240307 claude-3-5-sonnet-latest claude-3.7-sonnet claude-haiku-4-5
         claude-sonnet-4-20250514 claude-opus-4-1@20250805 claude-4.5-sonnet claude-opus-4-6
         us.anthropic.claude-sonnet-4-5-20250929-v1:0 claude-sonnet-4-6[1m] sonnet-4.5
         claude-35-sonnet claude-37-sonnet claude-sonnet-45 claude-code-sonnet-4-5",
    );
    assert_models(Family::GEMINI, "gemini-2.5-pro models/gemini-3-flash-preview gemma3:27b");
    assert_models(
        Family::QWEN,
        "qwen3-coder-plus Qwen/Qwen2.5-72B-Instruct qwq:32b deepseek-r1-distill-qwen-32b
         deepseek-ai/DeepSeek-R1-0528-Qwen3-8B Qwen3-30B-Distill-Claude-4 qwen3-8b-r1-distill
         DeepSeek-R1-Distill-Qwen-7B claude-4-distilled-qwen3-8b",
    );
    assert_models(Family::DEEPSEEK, "deepseek-chat deepseek-ai/DeepSeek-V3.1 deepseek.r1-v1:0");
    assert_models(
        Family::default(),
        "llama-3.3-70b kimi-k2 claude-2.1 claude-instant-1.2 gpt2 gpt-j-6b gpt-neox-20b / 模型
         deepseek-r1-distill-llama-70b llama-3-8b-distill-claude-4 claude-v2:1 claude-21",
    );
    assert_eq!(Family::for_model(""), Family::CAUTIOUS);
}

#[test]
fn a_tally_moves_to_another_thread() {
    let mut tally: Tally = Family::O200K.tally();
    tally.push("moved");
    assert_eq!(
        std::thread::spawn(move || tally.count()).join().unwrap(),
        Family::O200K.count("moved")
    );
}

#[cfg(feature = "std")]
#[test]
fn a_tally_is_a_writer() {
    let (text, mut tally) = ("copied from a reader\n".repeat(1000), Family::CLAUDE.tally());
    std::io::copy(&mut text.as_bytes(), &mut tally).unwrap();
    assert_eq!(tally.count(), Family::CLAUDE.count(&text));
}

fn text() -> impl Strategy<Value = String> {
    let part = ("[a-zA-Z0-9 \n_.]{1,12}|\\PC{1,4}", 1..12usize);
    let parts = prop::collection::vec(part.prop_map(|(unit, times)| unit.repeat(times)), 0..30);
    parts.prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_chunking_gives_the_figures_of_the_whole(
        family in select(Family::ALL),
        text in text(),
        sizes in prop::collection::vec(prop_oneof![0..5usize, 0..300usize], 0..40),
    ) {
        let (mut tally, mut rest) = (family.tally(), text.as_bytes());
        for size in sizes {
            tally.push(rest.split_off(..size.min(rest.len())).unwrap());
        }
        tally.push(rest);
        prop_assert_eq!((tally.count(), tally.upper()), (family.count(&text), family.upper(&text)));
    }

    #[test]
    fn the_cautious_figures_are_the_highest_of_any_family(text in text()) {
        let others = Family::ALL.iter().filter(|&&family| family != Family::CAUTIOUS);
        let highest = others.map(|family| (family.count(&text), family.upper(&text))).max();
        let cautious = Family::CAUTIOUS;
        prop_assert_eq!(Some((cautious.count(&text), cautious.upper(&text))), highest);
    }

    #[test]
    fn figures_never_fall_as_text_grows(family in select(Family::ALL), text in text()) {
        let mut before = (1, 1);
        for (at, next) in text.char_indices().take(300) {
            let start = &text[..at + next.len_utf8()];
            let now = (family.count(start), family.upper(start));
            prop_assert!(now.0 >= before.0 && now.1 >= before.1 && now.1 >= now.0);
            before = now;
        }
    }
}
