//! What a model's name says about it. Names are parsed here and nowhere else.

use alloc::vec::Vec;

use super::Family;

const CLAUDE_NAMES: [&str; 6] = ["claude", "opus", "sonnet", "haiku", "fable", "mythos"];
const GEMINI_NAMES: [&str; 5] = ["gemini", "pro", "flash", "lite", "live"];

/// Major and minor.
pub(crate) type Version = (u8, u8);

/// A name with no version, such as `gemini-flash-latest`, is taken to be current.
const CURRENT: Version = (u8::MAX, 0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Model {
    Claude { version: Version, is_opus: bool },
    Gpt { version: Version, size: Size },
    Gpt4o,
    OSeries(Size),
    GptOss,
    Embedding,
    Gemini(Version),
    Gemma,
    Qwen,
    DeepSeek,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Size {
    Full,
    Mini,
    Nano,
}

impl Family {
    /// The family of a model, or [`Family::CAUTIOUS`] if the name is not known.
    ///
    /// Letter case, dates and the prefixes of gateways and clouds make no difference. A program
    /// that calls this links every family's weights.
    ///
    /// ```
    /// use hayloft::tokens::Family;
    ///
    /// assert_eq!(Family::for_model("openai/gpt-5.5"), Family::O200K);
    /// assert_eq!(Family::for_model("us.anthropic.claude-opus-4-6-v1:0"), Family::CLAUDE_3);
    /// assert_eq!(Family::for_model("my-own-model"), Family::CAUTIOUS);
    /// ```
    pub fn for_model(model: &str) -> Self {
        Model::parse(model).family()
    }
}

impl Model {
    pub(crate) fn parse(name: &str) -> Self {
        let name = name.rsplit('/').next().unwrap_or(name).to_ascii_lowercase();
        let words = words(&name);
        let mut named = (0..words.len()).filter_map(|at| Self::starting(&words[at..]));
        if words.iter().any(|word| word.starts_with("distil")) {
            // The tokenizer is the student's, which may be named before or after its teacher.
            let student = |model: &Self| matches!(model, Self::Qwen | Self::Gemma | Self::GptOss);
            return named
                .find(student)
                .filter(|_| !words.contains(&"llama"))
                .unwrap_or(Self::Unknown);
        }
        // A bare name may be a gateway's, as in `codex-proxy-gpt-5.1`.
        let Some(first) = named.next() else { return Self::Unknown };
        match first {
            Self::DeepSeek if words.contains(&"qwen") => Self::Qwen,
            _ if first.is_bare() => named.find(|model| !model.is_bare()).unwrap_or(first),
            _ => first,
        }
    }

    pub(crate) fn family(self) -> Family {
        match self {
            Self::Claude { version, .. } if version < (4, 7) => Family::CLAUDE_3,
            Self::Claude { .. } => Family::CLAUDE,
            Self::Gpt { version: (3, 5) | (4, 0), .. } | Self::Embedding => Family::CL100K,
            Self::Gpt { .. } | Self::Gpt4o | Self::OSeries(_) | Self::GptOss => Family::O200K,
            Self::Gemini(_) | Self::Gemma => Family::GEMINI,
            Self::Qwen => Family::QWEN,
            Self::DeepSeek => Family::DEEPSEEK,
            Self::Unknown => Family::CAUTIOUS,
        }
    }

    /// The model that the first of `words` names, if it names one.
    fn starting(words: &[&str]) -> Option<Self> {
        match words {
            [name, ..] if CLAUDE_NAMES.contains(name) => Some(claude(words)),
            ["gpt" | "chatgpt", rest @ ..] => gpt(rest),
            ["codex", ..] => Some(Self::Gpt { version: CURRENT, size: Size::Full }),
            ["o", "1" | "3" | "4", rest @ ..] => Some(Self::OSeries(size(rest))),
            ["text", "embedding", "3" | "ada", ..] => Some(Self::Embedding),
            ["gemini", ..] => {
                Some(Self::Gemini(version(split_names(words, &GEMINI_NAMES).1).unwrap_or(CURRENT)))
            }
            ["gemma", ..] => Some(Self::Gemma),
            ["qwen" | "qwq", ..] => Some(Self::Qwen),
            ["deepseek", ..] => Some(Self::DeepSeek),
            _ => None,
        }
    }

    fn is_bare(self) -> bool {
        matches!(
            self,
            Self::Claude { version: CURRENT, .. }
                | Self::Gpt { version: CURRENT, .. }
                | Self::Gemini(CURRENT)
        )
    }
}

fn claude(words: &[&str]) -> Model {
    let (names, rest) = split_names(words, &CLAUDE_NAMES);
    let version = match (names, rest) {
        (_, ["instant", ..]) => return Model::Unknown,
        (["claude"], ["v", rest @ ..]) | (_, rest) => version(rest).unwrap_or(CURRENT),
    };
    if version < (3, 0) {
        return Model::Unknown;
    }
    Model::Claude { version, is_opus: words.iter().take(NEAR).any(|&word| word == "opus") }
}

fn gpt(words: &[&str]) -> Option<Model> {
    match (words, version(words)) {
        (_, Some(version @ ((3, 5) | (4.., _)))) => Some(Model::Gpt { version, size: size(words) }),
        (["4o", ..], _) => Some(Model::Gpt4o),
        (["oss", ..], _) => Some(Model::GptOss),
        (["realtime" | "audio" | "latest", ..], _) => {
            Some(Model::Gpt { version: CURRENT, size: size(words) })
        }
        _ => None,
    }
}

/// How many words a model's own name may take. Looking no further keeps parsing linear.
const NEAR: usize = 5;

fn size(words: &[&str]) -> Size {
    let named = words.iter().take(NEAR).find_map(|&word| match word {
        "mini" => Some(Size::Mini),
        "nano" => Some(Size::Nano),
        _ => None,
    });
    named.unwrap_or(Size::Full)
}

/// The first words that are among `names`, and the rest.
fn split_names<'w>(words: &'w [&'w str], names: &[&str]) -> (&'w [&'w str], &'w [&'w str]) {
    words.split_at(words.iter().take(NEAR).take_while(|word| names.contains(word)).count())
}

/// The version that `words` start with. A longer number, or one with a leading zero, is a date.
fn version(words: &[&str]) -> Option<Version> {
    let number = |at: usize| -> Option<u8> {
        words.get(at).filter(|word| word.len() <= 2 && !word.starts_with('0'))?.parse().ok()
    };
    match number(0)? {
        // Some clouds allow no dot in a name: `gpt-35-turbo`.
        joined @ 15.. => Some((joined / 10, joined % 10)),
        major => Some((major, number(1).unwrap_or(0))),
    }
}

/// Splits at punctuation and where a number follows letters: `qwen2.5-7b` is `qwen 2 5 7b`.
fn words(name: &str) -> Vec<&str> {
    name.split(|c: char| !c.is_ascii_alphanumeric())
        .flat_map(|word| {
            let digit = word.find(|c: char| c.is_ascii_digit());
            <[&str; 2]>::from(word.split_at(digit.unwrap_or(0)))
        })
        .filter(|word| !word.is_empty())
        .collect()
}
