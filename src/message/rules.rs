//! How each model turns the parts of a request that are not text into tokens.

use super::vision::Vision;
use crate::tokens::models::{Model, Size, Version};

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

    pub(super) fn of(model: Model) -> Self {
        let plain = |vision, keeps_reasoning| Self { vision, keeps_reasoning, ..Self::PLAIN };
        match model {
            Model::Claude { version, is_opus } => Self {
                vision: if version < (4, 7) { Vision::CLAUDE_3 } else { Vision::CLAUDE },
                keeps_reasoning: version >= if is_opus { (4, 5) } else { (4, 6) },
                ..Self::CAUTIOUS
            },
            Model::Gpt { version, size } => plain(gpt_vision(version, size), version >= (5, 6)),
            Model::Gpt4o | Model::Embedding => plain(GPT_4_TILES, false),
            Model::OSeries(size) => plain(
                small_vision(size).unwrap_or(Vision::Tiles { base: 75, per_tile: 150 }),
                false,
            ),
            Model::GptOss => plain(Vision::GPT, true),
            Model::Gemini((..3, _)) => plain(Vision::GeminiTiles, false),
            Model::Gemini(version) => plain(Vision::GeminiFlat, version >= (3, 5)),
            Model::Gemma | Model::Qwen | Model::DeepSeek | Model::Unknown => Self::CAUTIOUS,
        }
    }
}

const GPT_4_TILES: Vision = Vision::Tiles { base: 85, per_tile: 170 };

fn gpt_vision(version: Version, size: Size) -> Vision {
    match version {
        (5, 2..=4) => Vision::Patches { patches: 2_500, tokens_per_100: 120 },
        (5, 5) => Vision::Patches { patches: 10_000, tokens_per_100: 120 },
        (5, 6..) | (6.., _) => Vision::GPT,
        (5, _) => small_vision(size).unwrap_or(Vision::Tiles { base: 70, per_tile: 140 }),
        _ => small_vision(size).unwrap_or(GPT_4_TILES),
    }
}

/// Before GPT-5.2, only the small models use patches.
fn small_vision(size: Size) -> Option<Vision> {
    let tokens_per_100 = match size {
        Size::Full => return None,
        Size::Mini => 162,
        Size::Nano => 246,
    };
    Some(Vision::Patches { patches: 1_536, tokens_per_100 })
}
