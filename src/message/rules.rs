//! How each model turns the parts of a request that are not text into tokens.

use super::vision::Vision;
use crate::tokens::Family;
use crate::tokens::models::{version, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rules {
    pub(super) vision: Vision,
    /// Whether reasoning stays in the context after the next user turn.
    pub(super) keeps_reasoning: bool,
    /// What the provider adds to a request that has tools: usually, and at most.
    pub(super) tool_prompt: (u64, u64),
    /// What wraps a call and its result together, as measured on the usage in real sessions.
    pub(super) per_call: u64,
}

impl Rules {
    pub(super) const CAUTIOUS: Self = Self {
        vision: Vision::Highest,
        keeps_reasoning: true,
        tool_prompt: (350, 804),
        per_call: 50,
    };
    const PLAIN: Self = Self { tool_prompt: (16, 32), per_call: 24, ..Self::CAUTIOUS };

    pub(super) fn for_model(model: &str, family: Family) -> Self {
        let name = model.rsplit('/').next().unwrap_or(model).to_ascii_lowercase();
        let words = words(&name);
        let has = |word| words.contains(&word);
        // A name with no version, such as `gemini-flash-latest`, is taken to be current.
        let version = (0..words.len()).find_map(|at| version(&words[at..])).unwrap_or((u8::MAX, 0));
        if family == Family::CLAUDE || family == Family::CLAUDE_3 {
            let vision = if family == Family::CLAUDE { Vision::CLAUDE } else { Vision::CLAUDE_3 };
            let keeps_reasoning = version >= if has("opus") { (4, 5) } else { (4, 6) };
            Self { vision, keeps_reasoning, ..Self::CAUTIOUS }
        } else if family == Family::O200K || family == Family::CL100K {
            let version = if has("4o") { (4, 0) } else { version };
            Self {
                vision: openai_vision(&words, version),
                keeps_reasoning: version >= (5, 6),
                ..Self::PLAIN
            }
        } else if has("gemini") {
            let vision = if version < (3, 0) { Vision::GeminiTiles } else { Vision::GeminiFlat };
            Self { vision, keeps_reasoning: version >= (3, 5), ..Self::PLAIN }
        } else {
            Self::CAUTIOUS
        }
    }
}

fn openai_vision(words: &[&str], version: (u8, u8)) -> Vision {
    let has = |word| words.contains(&word);
    let patches = |patches, tokens_per_100| Vision::Patches { patches, tokens_per_100 };
    match version {
        (5, 2..=4) => patches(2_500, 120),
        (5, 5) => patches(10_000, 120),
        (5, 6..) | (6.., _) => Vision::GPT,
        _ if has("nano") => patches(1_536, 246),
        _ if has("mini") && !has("4o") => patches(1_536, 162),
        (5, _) => Vision::Tiles { base: 70, per_tile: 140 },
        _ if has("o") => Vision::Tiles { base: 75, per_tile: 150 },
        _ => Vision::Tiles { base: 85, per_tile: 170 },
    }
}
