//! What is known about a model's reply besides its blocks.

use super::Text;

/// Who made a reply, how it ended and what it took.
///
/// ```
/// use hayloft::message::{Message, Reply, Usage};
///
/// let usage = Usage { input: 12, cache_read: 9_000, output: 40, ..Usage::default() };
/// let reply = Reply::new("api.anthropic.com/v1/messages", "claude-opus-5").usage(usage);
/// let message = Message::assistant("Done.").with_reply(reply);
/// assert_eq!(message.reply.and_then(|reply| reply.usage).map(|usage| usage.prompt()), Some(9_012));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Reply {
    /// Any name for the API and endpoint that made it. Its reasoning and its native fields mean
    /// nothing to another issuer.
    pub issuer: Text,
    /// The model's name.
    pub model: Text,
    /// How it ended.
    pub stop: Stop,
    /// The provider's token counts, if it gave any.
    pub usage: Option<Usage>,
}

impl Reply {
    /// A complete reply with no usage.
    pub fn new(issuer: impl Into<Text>, model: impl Into<Text>) -> Self {
        Self { issuer: issuer.into(), model: model.into(), stop: Stop::Complete, usage: None }
    }

    /// Says how it ended.
    #[must_use]
    pub fn stop(mut self, stop: Stop) -> Self {
        self.stop = stop;
        self
    }

    /// Adds the provider's token counts.
    #[must_use]
    pub fn usage(mut self, usage: Usage) -> Self {
        self.usage = Some(usage);
        self
    }
}

/// How a reply ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stop {
    /// The model finished, or waits for the results of its calls.
    Complete,
    /// It ran into the output limit or the window.
    Length,
    /// The user or the host broke it off.
    Interrupted,
    /// The provider failed or refused.
    Error,
}

/// Reported token counts, with one meaning for every provider.
///
/// The three input counts do not overlap. OpenAI and Gemini count cached tokens in their input
/// figure, so subtract them. Gemini leaves thoughts out of its output figure, so add them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Usage {
    /// Input that was neither read from the cache nor written to it.
    pub input: u64,
    /// Input read from the cache.
    pub cache_read: u64,
    /// Input written to the cache.
    pub cache_write: u64,
    /// The part of `cache_write` that has the longer lifetime.
    pub cache_write_long: u64,
    /// All output.
    pub output: u64,
    /// The part of `output` that was reasoning, if the provider says.
    pub reasoning: Option<u64>,
}

impl Usage {
    /// The size of the whole prompt.
    pub const fn prompt(&self) -> u64 {
        self.input.saturating_add(self.cache_read).saturating_add(self.cache_write)
    }
}
