//! How many tokens messages, tools and whole requests are.

use alloc::sync::Arc;
use core::fmt;

use super::rules::Rules;
use super::{Block, Content, Json, Media, Message, Role, Source, Stop, Tool, opaque, pdf};
use crate::tokens::models::Model;
use crate::tokens::{Counter, Family};

/// OpenAI's figure for each message, and for opening the reply. The others publish none.
const PER_MESSAGE: u64 = 3;
const PER_TOOL: u64 = 12;
/// What an image of unknown size is taken for: a large screenshot.
const UNKNOWN_PIXELS: (u32, u32) = (2_560, 1_440);
/// A PDF page is its text, usually and at most, and a picture of it.
const PAGE_TEXT: (u64, u64) = (1_500, 3_000);
const PAGE_PIXELS: (u32, u32) = (850, 1_100);
/// The bytes of a token, usually and at least, in text that a provider has encrypted.
const HIDDEN_BYTES: (u64, u64) = (4, 2);

/// Sizes messages in tokens, as one model would.
///
/// ```
/// use hayloft::message::{Block, Media, Message, Sizer};
///
/// let sizer = Sizer::for_model("claude-opus-5");
/// assert_eq!(sizer.image(1920, 1080), 2_691);
///
/// let shot = Media::url("image/png", "https://example.com/shot.png").with_pixels(1920, 1080);
/// let question = Message::user("What is wrong here?").with(Block::image(shot));
/// assert!((2_695..2_710).contains(&sizer.request([&question], [])));
/// ```
#[derive(Clone)]
#[must_use]
pub struct Sizer {
    counter: Arc<dyn Counter>,
    rules: Rules,
    upper: bool,
}

impl Sizer {
    /// The tokenizer, image formula and overheads of a model. An unknown one gets the highest.
    pub fn for_model(model: &str) -> Self {
        let model = Model::parse(model);
        Self { counter: Arc::new(model.family()), rules: Rules::of(model), upper: false }
    }

    /// Counts text with another counter, such as an exact tokenizer.
    pub fn counter(mut self, counter: impl Counter + 'static) -> Self {
        self.counter = Arc::new(counter);
        self
    }

    /// Gives [upper figures](Counter::upper), for a caller who must not overflow.
    pub fn upper(mut self) -> Self {
        self.upper = true;
        self
    }

    /// A whole request. Reasoning before the last user message counts only if the model keeps it.
    pub fn request<'a>(
        &self,
        messages: impl IntoIterator<Item = &'a Message>,
        tools: impl IntoIterator<Item = &'a Tool>,
    ) -> usize {
        let (mut visible, mut reasoning) = (PER_MESSAGE, 0u64);
        for message in messages {
            if message.role == Role::User
                && message.results().next().is_none()
                && !self.rules.keeps_reasoning
            {
                reasoning = 0;
            }
            let sizes = self.parts(message);
            (visible, reasoning) =
                (visible.saturating_add(sizes.0), reasoning.saturating_add(sizes.1));
        }
        narrow(visible.saturating_add(reasoning)).saturating_add(self.tools(tools))
    }

    /// One message, with its reasoning. That is the larger of what the reply's usage reports and
    /// its readable text. A signature never counts.
    pub fn message(&self, message: &Message) -> usize {
        let (visible, reasoning) = self.parts(message);
        narrow(visible.saturating_add(reasoning))
    }

    /// The definitions of tools, with the prompt that the provider adds for them.
    pub fn tools<'a>(&self, tools: impl IntoIterator<Item = &'a Tool>) -> usize {
        let size = |tool: &Tool| {
            PER_TOOL
                + self.text(&tool.name)
                + self.text(&tool.description)
                + self.text(tool.schema.as_str())
        };
        match tools.into_iter().map(size).sum() {
            0 => 0,
            tools => narrow(tools + self.pick(self.rules.tool_prompt)),
        }
    }

    /// An image of this many pixels, at the provider's default level of detail.
    pub fn image(&self, width: u32, height: u32) -> usize {
        narrow(self.rules.vision.tokens(width, height))
    }

    /// The tokens of a message without its reasoning, and those of its reasoning.
    fn parts(&self, message: &Message) -> (u64, u64) {
        let visible =
            message.flattened().fold(0, |sum: u64, block| sum.saturating_add(self.block(block)));
        (visible.saturating_add(PER_MESSAGE), self.reasoning(message, visible))
    }

    fn reasoning(&self, message: &Message, visible: u64) -> u64 {
        let readable =
            message.blocks.iter().filter_map(|block| match (&block.content, &block.native) {
                (Content::Reasoning(reasoning), _) => Some(reasoning.text.as_str()),
                // Each provider has its own name for the block or field that carries it back.
                (Content::Unknown(_), _) | (_, Some(_)) => Some(""),
                _ => None,
            });
        // A reply that was broken off reports too little.
        let finished = message
            .reply
            .as_ref()
            .filter(|reply| matches!(reply.stop, Stop::Complete | Stop::Length));
        let usage = finished.and_then(|reply| reply.usage).unwrap_or_default();
        let reported = usage.reasoning.unwrap_or(usage.output.saturating_sub(visible));
        // Some servers report none beside the full text.
        readable
            .map(|text| self.text(text))
            .reduce(u64::saturating_add)
            .map_or(0, |readable| readable.max(reported))
    }

    fn block(&self, block: &Block) -> u64 {
        match &block.content {
            Content::Text(text) => self.text(text),
            Content::Image(image) => {
                let (width, height) = image.pixels.unwrap_or(UNKNOWN_PIXELS);
                self.rules.vision.tokens(width, height)
            }
            Content::Document(document) => self.document(document),
            Content::Call(call) => {
                self.rules.per_call / 2 + self.text(&call.name) + self.text(&call.arguments)
            }
            Content::Result(_) => self.rules.per_call / 2,
            Content::Reasoning(_) => 0,
            Content::Unknown(json) => self.unknown(json),
        }
    }

    fn unknown(&self, block: &Json) -> u64 {
        let opaque::Parts { text, images, hidden_bytes } = opaque::split(block);
        let images = images.iter().map(|&(width, height)| self.rules.vision.tokens(width, height));
        let hidden = hidden_bytes as u64 / self.pick(HIDDEN_BYTES);
        images.chain([hidden]).fold(self.text(&text), u64::saturating_add)
    }

    fn document(&self, document: &Media) -> u64 {
        if let Some(text) = document.text() {
            return self.text(&text);
        }
        let data = match &document.source {
            Source::Data(data) => &data[..],
            Source::Url(_) | Source::File(_) => &[],
        };
        let page = self.pick(PAGE_TEXT) + self.rules.vision.tokens(PAGE_PIXELS.0, PAGE_PIXELS.1);
        page * document.pages.map_or_else(|| self.pick(pdf::pages(data)) as u64, u64::from)
    }

    fn text(&self, text: &str) -> u64 {
        (if self.upper { self.counter.upper(text) } else { self.counter.count(text) }) as u64
    }

    fn pick<T>(&self, (usual, cautious): (T, T)) -> T {
        if self.upper { cautious } else { usual }
    }
}

fn narrow(tokens: u64) -> usize {
    usize::try_from(tokens).unwrap_or(usize::MAX)
}

impl Default for Sizer {
    /// For an unknown model.
    fn default() -> Self {
        Self { counter: Arc::new(Family::CAUTIOUS), rules: Rules::CAUTIOUS, upper: false }
    }
}

impl fmt::Debug for Sizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sizer")
            .field("rules", &self.rules)
            .field("upper", &self.upper)
            .finish_non_exhaustive()
    }
}
