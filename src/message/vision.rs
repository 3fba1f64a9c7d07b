//! What an image costs under each provider's formula, at its default level of detail.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Vision {
    /// Claude: a token for each 28-pixel patch, after shrinking to meet both limits.
    Claude { long_edge: u64, tokens: u64 },
    /// OpenAI's later models: 32-pixel patches, after shrinking to at most `patches`.
    Patches { patches: u64, tokens_per_100: u64 },
    /// OpenAI's earlier models: 512-pixel tiles.
    Tiles { base: u64, per_tile: u64 },
    /// Gemini 3 and later.
    GeminiFlat,
    /// Gemini before 3.
    GeminiTiles,
    /// The highest figure among the three providers' current models.
    Highest,
}

impl Vision {
    pub(super) const CLAUDE: Self = Self::Claude { long_edge: 2_576, tokens: 4_784 };
    pub(super) const CLAUDE_3: Self = Self::Claude { long_edge: 1_568, tokens: 1_568 };
    /// These models shrink nothing, and refuse an image of more patches than this.
    pub(super) const GPT: Self = Self::Patches { patches: 30_000, tokens_per_100: 120 };

    pub(super) fn tokens(self, width: u32, height: u32) -> u64 {
        let (long, short) =
            (u64::from(width.max(height).max(1)), u64::from(width.min(height).max(1)));
        match self {
            Self::Claude { long_edge, tokens } => {
                let patches_at =
                    |edge: u64| edge.div_ceil(28) * scale(short, edge, long).div_ceil(28);
                (1..=long.min(long_edge))
                    .rev()
                    .map(patches_at)
                    .find(|&patches| patches <= tokens)
                    .unwrap_or(tokens)
            }
            Self::Patches { patches: most, tokens_per_100 } => {
                (patches(long, short, most) * tokens_per_100).div_ceil(100)
            }
            Self::Tiles { base, per_tile } => base + per_tile * tiles(long, short),
            Self::GeminiFlat => 1_120,
            Self::GeminiTiles => 258 * long.div_ceil(768) * short.div_ceil(768),
            Self::Highest => [Self::CLAUDE, Self::GPT, Self::GeminiFlat]
                .iter()
                .fold(0, |most, rule| most.max(rule.tokens(width, height))),
        }
    }
}

/// Over `most`, an image shrinks to that area, and then until one side is whole patches.
fn patches(long: u64, short: u64, most: u64) -> u64 {
    let unshrunk = long.div_ceil(32) * short.div_ceil(32);
    if unshrunk <= most {
        return unshrunk;
    }
    let (along, across) = ((most * long / short).isqrt(), (most * short / long).isqrt().max(1));
    let shrunk = if along * short <= across * long {
        along * (short * along).div_ceil(long)
    } else {
        across * (long * across).div_ceil(short)
    };
    shrunk.min(most)
}

/// An image shrinks to fit 2,048 pixels square, and then to 768 on its short side.
fn tiles(long: u64, short: u64) -> u64 {
    let (long, short) = (long.min(2_048), scale(short, long.min(2_048), long));
    scale(long, short.min(768), short).div_ceil(512) * short.min(768).div_ceil(512)
}

/// `side` when another goes from `from` to `to`, to the nearest pixel.
fn scale(side: u64, to: u64, from: u64) -> u64 {
    ((side * to + from / 2) / from).max(1)
}
