//! The parts of a message.

use alloc::vec::Vec;

use super::{Json, Media, Text};

/// One part of a message. Made from a string, a [`Capped`](crate::cap::Capped), a [`ToolCall`], a
/// [`ToolResult`] or [`Reasoning`] with `into`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Block {
    /// What it says.
    pub content: Content,
    /// Fields that only its issuer understands and wants back, such as an item id or a thought
    /// signature.
    pub native: Option<Json>,
}

/// What a [`Block`] says.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Content {
    /// Text.
    Text(Text),
    /// A picture.
    Image(Media),
    /// A PDF or a text file.
    Document(Media),
    /// The model calls a tool.
    Call(ToolCall),
    /// A tool answers.
    Result(ToolResult),
    /// The model's reasoning.
    Reasoning(Reasoning),
    /// A block of any other kind, as it was received.
    Unknown(Json),
}

impl Block {
    /// A picture.
    pub fn image(image: Media) -> Self {
        Content::Image(image).into()
    }

    /// A PDF or a text file.
    pub fn document(document: Media) -> Self {
        Content::Document(document).into()
    }

    /// A block of a kind that has no type here, such as a server tool's call.
    pub fn unknown(block: Json) -> Self {
        Content::Unknown(block).into()
    }

    /// Keeps the provider's own fields with this block.
    #[must_use]
    pub fn with_native(mut self, fields: Json) -> Self {
        self.native = Some(fields);
        self
    }

    pub(crate) fn call(&self) -> Option<&ToolCall> {
        match &self.content {
            Content::Call(call) => Some(call),
            _ => None,
        }
    }

    pub(crate) fn result(&self) -> Option<&ToolResult> {
        match &self.content {
            Content::Result(result) => Some(result),
            _ => None,
        }
    }
}

/// The model's request to run a tool.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ToolCall {
    /// What its result refers to it by.
    pub id: Text,
    /// The tool.
    pub name: Text,
    /// As the model wrote them: most often a JSON object, but not always valid. Parsing and
    /// writing them again could reorder keys or respell numbers, and so miss the prompt cache.
    pub arguments: Text,
}

impl ToolCall {
    /// A call.
    pub fn new(id: impl Into<Text>, name: impl Into<Text>, arguments: impl Into<Text>) -> Self {
        Self { id: id.into(), name: name.into(), arguments: arguments.into() }
    }
}

/// What a tool gave back.
///
/// ```
/// use hayloft::{Cap, message::ToolResult};
///
/// let result = ToolResult::new("call_1", Cap::default().apply("no such file\n")).error(true);
/// assert!(result.is_error);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ToolResult {
    /// The [id](ToolCall::id) of the call that it answers.
    pub call_id: Text,
    /// Whether the tool failed.
    pub is_error: bool,
    /// Never a result, so that a message is two levels deep at most.
    blocks: Vec<Block>,
}

impl ToolResult {
    /// A result that did not fail.
    pub fn new(call_id: impl Into<Text>, first: impl Into<Block>) -> Self {
        Self { call_id: call_id.into(), is_error: false, blocks: Vec::with_capacity(1) }.with(first)
    }

    /// A result that did not fail, of any number of blocks.
    pub fn from_blocks(call_id: impl Into<Text>, blocks: impl IntoIterator<Item = Block>) -> Self {
        let blocks: Vec<_> = blocks.into_iter().collect();
        let mut result = Self { call_id: call_id.into(), is_error: false, blocks };
        if result.blocks.iter().any(|block| matches!(block.content, Content::Result(_))) {
            return core::mem::take(&mut result.blocks).into_iter().fold(result, Self::with);
        }
        result
    }

    /// Adds a block at the end. Another result, such as a sub-agent's, adds the blocks that it holds.
    #[must_use]
    pub fn with(mut self, block: impl Into<Block>) -> Self {
        match block.into() {
            Block { content: Content::Result(inner), .. } => self.blocks.extend(inner.blocks),
            block => self.blocks.push(block),
        }
        self
    }

    /// Says whether the tool failed.
    #[must_use]
    pub fn error(mut self, is_error: bool) -> Self {
        self.is_error = is_error;
        self
    }

    /// The parts, in order.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The caller adds no result.
    pub(crate) fn blocks_mut(&mut self) -> &mut Vec<Block> {
        &mut self.blocks
    }
}

/// A model's reasoning. Only the issuer that its message's [`Reply`](super::Reply) names can read
/// it back.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Reasoning {
    /// What a person may read of it: all, a summary or nothing.
    pub text: Text,
    /// The signature or the encrypted form, which must go back unchanged.
    pub signature: Option<Text>,
}

impl Reasoning {
    /// Reasoning with no signature.
    pub fn new(text: impl Into<Text>) -> Self {
        Self { text: text.into(), signature: None }
    }

    /// Adds the signature or the encrypted form.
    #[must_use]
    pub fn signed(mut self, signature: impl Into<Text>) -> Self {
        self.signature = Some(signature.into());
        self
    }
}

impl From<Content> for Block {
    fn from(content: Content) -> Self {
        Self { content, native: None }
    }
}

impl<T: Into<Text>> From<T> for Block {
    fn from(text: T) -> Self {
        Content::Text(text.into()).into()
    }
}

impl From<ToolCall> for Block {
    fn from(call: ToolCall) -> Self {
        Content::Call(call).into()
    }
}

impl From<ToolResult> for Block {
    fn from(result: ToolResult) -> Self {
        Content::Result(result).into()
    }
}

impl From<Reasoning> for Block {
    fn from(reasoning: Reasoning) -> Self {
        Content::Reasoning(reasoning).into()
    }
}
