//! Provider-neutral messages, and their size.
//!
//! ```
//! use hayloft::message::{Message, ToolCall, ToolResult};
//! use hayloft::Cap;
//!
//! let call = ToolCall::new("call_1", "shell", r#"{"command":"ls"}"#);
//! let reply = Message::assistant("Let me look.").with(call.clone());
//! let result = Message::from(ToolResult::new(&call.id, Cap::default().apply("src\n")));
//! assert_eq!(reply.calls().count(), result.results().count());
//! ```
//!
//! Nothing that a provider sent is rewritten: call arguments stay the text that they were, and
//! reasoning and unknown blocks stay opaque. Payloads are shared, so a clone copies none of them.

mod block;
mod error;
mod media;
mod opaque;
mod payload;
mod pdf;
mod pixels;
mod reply;
mod rules;
mod size;
mod vision;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

pub use block::{Block, Content, Reasoning, ToolCall, ToolResult};
pub use error::Error;
pub use media::{Media, Source};
pub(crate) use opaque::{is_sealed, without_payloads};
pub use payload::{Json, Text};
pub use reply::{Reply, Stop, Usage};
pub use size::Sizer;

/// One turn of a conversation.
///
/// ```
/// use hayloft::message::{Block, Media, Message};
///
/// let shot = Media::url("image/png", "https://example.com/shot.png");
/// let question = Message::user("What is wrong here?").with(Block::image(shot));
/// assert_eq!(question.blocks.len(), 2);
/// assert_eq!(question.text(), "What is wrong here?");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Message {
    /// Who speaks.
    pub role: Role,
    /// The parts, in order.
    pub blocks: Vec<Block>,
    /// Who made it and what that took, if it is a model's reply.
    pub reply: Option<Box<Reply>>,
}

/// Who speaks in a [`Message`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// The harness, with instructions.
    System,
    /// The user.
    User,
    /// The model.
    Assistant,
    /// The harness, with the results of the model's calls.
    Tool,
}

impl Role {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::Tool => "tool",
        }
    }
}

impl Message {
    /// A message of any blocks.
    pub fn new(role: Role, blocks: impl IntoIterator<Item = impl Into<Block>>) -> Self {
        Self { role, blocks: blocks.into_iter().map(Into::into).collect(), reply: None }
    }

    /// Instructions from the harness.
    pub fn system(first: impl Into<Block>) -> Self {
        Self::new(Role::System, [first])
    }

    /// A message from the user.
    pub fn user(first: impl Into<Block>) -> Self {
        Self::new(Role::User, [first])
    }

    /// A message from the model.
    pub fn assistant(first: impl Into<Block>) -> Self {
        Self::new(Role::Assistant, [first])
    }

    /// Adds a block at the end.
    #[must_use]
    pub fn with(mut self, block: impl Into<Block>) -> Self {
        self.blocks.push(block.into());
        self
    }

    /// Records which model made this message, and its usage.
    #[must_use]
    pub fn with_reply(mut self, reply: Reply) -> Self {
        self.reply = Some(Box::new(reply));
        self
    }

    /// The text blocks, those of tool results included, joined by line feeds.
    pub fn text(&self) -> String {
        let texts = self.flattened().filter_map(|block| match &block.content {
            Content::Text(text) => Some(text.as_str()),
            _ => None,
        });
        texts.collect::<Vec<_>>().join("\n")
    }

    /// The tool calls, in order.
    pub fn calls(&self) -> impl Iterator<Item = &ToolCall> {
        self.blocks.iter().filter_map(Block::call)
    }

    /// The tool results, in order.
    pub fn results(&self) -> impl Iterator<Item = &ToolResult> {
        self.blocks.iter().filter_map(Block::result)
    }

    /// Every block, with those inside a tool result straight after it.
    fn flattened(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().flat_map(|block| {
            let inner = match &block.content {
                Content::Result(result) => result.blocks(),
                _ => &[],
            };
            [block].into_iter().chain(inner)
        })
    }
}

impl From<ToolResult> for Message {
    fn from(result: ToolResult) -> Self {
        Self::new(Role::Tool, [result])
    }
}

/// A tool that the model may call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tool {
    /// What the model calls it by.
    pub name: Text,
    /// What it does, for the model.
    pub description: Text,
    /// The JSON Schema of its arguments.
    pub schema: Json,
}

impl Tool {
    /// A tool's definition.
    pub fn new(name: impl Into<Text>, description: impl Into<Text>, schema: Json) -> Self {
        Self { name: name.into(), description: description.into(), schema }
    }
}
