//! Which family a model's name belongs to.

use alloc::vec::Vec;

use super::Family;

const CLAUDE_NAMES: [&str; 6] = ["claude", "opus", "sonnet", "haiku", "fable", "mythos"];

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
        let name = model.rsplit('/').next().unwrap_or(model);
        let name = name.to_ascii_lowercase();
        let words = words(&name);
        // A distilled model has the tokenizer of its base, which is named last.
        let base = words.rsplit(|&word| word == "distill").next();
        let base = base.unwrap_or(&words);
        (0..base.len()).find_map(|at| family_at(&base[at..])).unwrap_or_default()
    }
}

/// The family that the first of `words` names, if it names one.
fn family_at(words: &[&str]) -> Option<Family> {
    match words {
        [name, ..] if CLAUDE_NAMES.contains(name) => Some(claude(words)),
        ["gpt" | "chatgpt", rest @ ..] => gpt(rest),
        ["codex", ..] | ["o", "1" | "3" | "4", ..] => Some(Family::O200K),
        ["text", "embedding", "3" | "ada", ..] => Some(Family::CL100K),
        ["gemini" | "gemma", ..] => Some(Family::GEMINI),
        ["qwen" | "qwq", ..] => Some(Family::QWEN),
        ["deepseek", rest @ ..] if rest.contains(&"qwen") => Some(Family::QWEN),
        ["deepseek", ..] => Some(Family::DEEPSEEK),
        _ => None,
    }
}

fn claude(words: &[&str]) -> Family {
    let names = words.iter().take_while(|word| CLAUDE_NAMES.contains(word));
    match &words[names.count()..] {
        ["instant", ..] | ["v", "1" | "2", ..] => Family::CAUTIOUS,
        rest => match version(rest) {
            Some((..3, _)) => Family::CAUTIOUS,
            Some((3, _) | (4, ..7)) => Family::CLAUDE_3,
            _ => Family::CLAUDE,
        },
    }
}

fn gpt(words: &[&str]) -> Option<Family> {
    match (words, version(words)) {
        (_, Some((3, 5) | (35, _) | (4, 0))) => Some(Family::CL100K),
        (_, Some((4.., _))) => Some(Family::O200K),
        (["4o" | "oss" | "realtime" | "audio" | "latest", ..], _) => Some(Family::O200K),
        _ => None,
    }
}

/// The major and minor version that `words` start with. A longer number is a date.
pub(crate) fn version(words: &[&str]) -> Option<(u8, u8)> {
    let number = |at: usize| words.get(at).filter(|word| word.len() <= 2)?.parse().ok();
    Some((number(0)?, number(1).unwrap_or(0)))
}

/// Splits at punctuation and where a number follows letters: `qwen2.5-7b` is `qwen 2 5 7b`.
pub(crate) fn words(name: &str) -> Vec<&str> {
    name.split(|c: char| !c.is_ascii_alphanumeric())
        .flat_map(|word| {
            let digit = word.find(|c: char| c.is_ascii_digit());
            <[&str; 2]>::from(word.split_at(digit.unwrap_or(0)))
        })
        .filter(|word| !word.is_empty())
        .collect()
}
