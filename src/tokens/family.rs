//! The tokenizers that have fitted weights, and their names.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::str::FromStr;

use super::weights::Weights;
use super::{Counter, Tally};

/// The estimator for the models that share one tokenizer.
///
/// ```
/// use hayloft::tokens::{Counter, Family};
///
/// assert_eq!(Family::O200K.count("Hello, world!"), 4);
/// assert_eq!("Claude-3".parse(), Ok(Family::CLAUDE_3));
/// ```
///
/// A program links the weights of the constants that it names. Parsing a name,
/// [`for_model`](Self::for_model), [`CAUTIOUS`](Self::CAUTIOUS) and [`ALL`](Self::ALL) link them all.
#[derive(Clone, Copy)]
pub struct Family {
    name: &'static str,
    /// The estimate is the highest by any of these.
    pub(super) tables: &'static [&'static Weights],
}

/// How many families have weights of their own.
pub(super) const FITTED: usize = 7;

/// Each family's weights are a static of their own, which the linker can drop.
macro_rules! family {
    ($name:literal) => {{
        static WEIGHTS: Weights = *include_bytes!(concat!("weights/", $name, ".bin"));
        Family { name: $name, tables: &[&WEIGHTS] }
    }};
}

impl Family {
    /// OpenAI's `o200k_base`: GPT-4o and later, the o series, Codex and gpt-oss.
    pub const O200K: Self = family!("o200k");
    /// OpenAI's `cl100k_base`: GPT-3.5, GPT-4 and the embedding models.
    pub const CL100K: Self = family!("cl100k");
    /// Claude 4.7 and later, by an unofficial reconstruction.
    pub const CLAUDE: Self = family!("claude");
    /// Claude 3 to 4.6, by an unofficial reconstruction.
    pub const CLAUDE_3: Self = family!("claude-3");
    /// Gemini and Gemma, by Gemma 3's tokenizer.
    pub const GEMINI: Self = family!("gemini");
    /// Qwen, by Qwen2's tokenizer. Later, larger vocabularies are not measured.
    pub const QWEN: Self = family!("qwen");
    /// DeepSeek, by V3's tokenizer.
    pub const DEEPSEEK: Self = family!("deepseek");
    /// The default, for an unknown model. Each figure is the highest that another family gives.
    ///
    /// It links every family's weights, and prices the text with each.
    pub const CAUTIOUS: Self = {
        const TABLES: [&Weights; FITTED] = [
            Family::O200K.tables[0],
            Family::CL100K.tables[0],
            Family::CLAUDE.tables[0],
            Family::CLAUDE_3.tables[0],
            Family::GEMINI.tables[0],
            Family::QWEN.tables[0],
            Family::DEEPSEEK.tables[0],
        ];
        Self { name: "cautious", tables: &TABLES }
    };

    /// Every family.
    pub const ALL: &'static [Self] = &[
        Self::O200K,
        Self::CL100K,
        Self::CLAUDE,
        Self::CLAUDE_3,
        Self::GEMINI,
        Self::QWEN,
        Self::DEEPSEEK,
        Self::CAUTIOUS,
    ];

    /// The name that parses to this family, such as `claude-3`.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// An empty [`Tally`], for text that arrives in chunks.
    pub const fn tally(self) -> Tally {
        Tally::new(self)
    }

    fn tally_of(self, text: &str) -> Tally {
        let mut tally = self.tally();
        tally.push(text);
        tally
    }
}

impl Counter for Family {
    fn count(&self, text: &str) -> usize {
        self.tally_of(text).count()
    }

    fn upper(&self, text: &str) -> usize {
        self.tally_of(text).upper()
    }
}

impl Default for Family {
    fn default() -> Self {
        Self::CAUTIOUS
    }
}

impl FromStr for Family {
    type Err = UnknownFamily;

    fn from_str(name: &str) -> Result<Self, UnknownFamily> {
        let mut all = Self::ALL.iter().copied();
        all.find(|family| family.name.eq_ignore_ascii_case(name))
            .ok_or_else(|| UnknownFamily(name.into()))
    }
}

impl PartialEq for Family {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Family {}

impl Hash for Family {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Family").field(&self.name).finish()
    }
}

/// The error from parsing a name that no [`Family`] has. Its message lists the names.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown token family {0:?}; expected one of {names}", names = names())]
pub struct UnknownFamily(String);

fn names() -> String {
    let names = Family::ALL.iter().map(|family| family.name);
    names.collect::<Vec<_>>().join(", ")
}
