//! The tool through which a model reads the stash and the masked parts of its session.

mod arguments;
mod entry;
mod frame;
mod listing;
mod literal;
mod matches;
mod page;
mod source;
mod tool;

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::{Query, Stash};
use crate::cap::Keep;
use crate::message::{Block, Tool, ToolCall, ToolResult};
use crate::{Budget, Cap, Session};
use arguments::{Arguments, Name};
use entry::Found;
use source::Source;

/// Why a call has no answer, in words that the model can act on.
type Refusal = String;

/// Answers the model's calls of the recall tool. Made by [`Stash::recall`].
///
/// ```
/// use hayloft::message::ToolCall;
/// use hayloft::{Budget, Message, Session, Stash, stash::Recall};
///
/// let (mut stash, mut session) = (Stash::default(), Session::new());
/// let tools = [Recall::tool()]; // goes into each request
/// stash.add_note("Ports", "The mock server listens on 8099.")?;
///
/// let call = ToolCall::new("call_1", Recall::NAME, r#"{"query": "mock server port"}"#);
/// let result = stash.recall().budget(Budget::tokens(500)).session(&session).answer(&call);
/// assert!(Message::from(result).text().contains("1:The mock server listens on 8099."));
/// # Ok::<(), hayloft::stash::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Recall<'s> {
    stash: &'s Stash,
    session: Option<&'s Session>,
    vector: &'s [f32],
    budget: Budget,
}

impl Stash {
    /// The handler of [the recall tool](Recall::tool), with answers of up to 4,000 characters.
    pub fn recall(&self) -> Recall<'_> {
        Recall { stash: self, session: None, vector: &[], budget: Cap::default().budget().clone() }
    }
}

impl<'s> Recall<'s> {
    /// The tool's name, which markers use.
    pub const NAME: &'static str = "recall";

    /// The tool's definition, for the model.
    pub fn tool() -> Tool {
        tool::definition()
    }

    /// What `call` searches for, if it is a search, for a host that will [embed](Self::vector) it.
    pub fn query(call: &ToolCall) -> Option<String> {
        Arguments::parse(&call.arguments).ok()?.search().map(String::from)
    }

    /// Holds the text of each answer to this budget.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Lets the model read any entry of `session` as it was first written, by the `#42` in a
    /// placeholder.
    pub fn session(self, session: &'s Session) -> Self {
        Self { session: Some(session), ..self }
    }

    /// Ranks a search by this embedding of [its query](Self::query) as well as by its words.
    pub fn vector(self, vector: &'s [f32]) -> Self {
        Self { vector, ..self }
    }

    /// The result of `call`. For a bad argument it is an error that says what to send instead.
    pub fn answer(&self, call: &ToolCall) -> ToolResult {
        match Arguments::parse(&call.arguments).and_then(|arguments| self.run(&arguments)) {
            Ok((text, attachment)) => {
                ToolResult::from_blocks(&call.id, [text.into()].into_iter().chain(attachment))
            }
            Err(refusal) => ToolResult::new(&call.id, self.shorten(&refusal)).error(true),
        }
    }

    fn run(&self, arguments: &Arguments) -> Result<(String, Option<Block>), Refusal> {
        let source = match arguments.name()? {
            None => return self.list(arguments).map(|text| (text, None)),
            Some(Name::Item(handle)) => match self.stash.get(handle) {
                Ok(item) => Source::of(item),
                Err(error) if error.is_evicted() => return Err(error.to_string()),
                Err(error) => return Err(format!("{error}; {}", self.advice(handle.number()))),
            },
            Some(Name::Partial(number)) => {
                return Err(format!("give the whole handle; {}", self.advice(number)));
            }
            Some(Name::Entry { id, part }) => match entry::find(self.session, &id, part)? {
                Found::Text(source) => source,
                Found::Attachment(label, block) => return Ok((self.shorten(&label), Some(block))),
            },
        };
        source.answer(arguments, &self.budget).map(|text| (text, None))
    }

    fn list(&self, arguments: &Arguments) -> Result<String, Refusal> {
        let skip = arguments.skip.try_into().unwrap_or(usize::MAX);
        match arguments.search() {
            Some(text) => {
                let query = Query::new(text).vector(self.vector);
                listing::hits(self.stash, query, arguments.find.is_some(), skip, &self.budget)
            }
            None => listing::items(self.stash, skip, &self.budget),
        }
    }

    /// It names a likely item and does not show it, since that may be another with the same number.
    fn advice(&self, number: u64) -> String {
        let alike = self.stash.items_from(number).take_while(|it| it.handle.number() == number);
        let labels: Vec<_> = alike.take(3).map(|item| Source::of(item).label()).collect();
        if labels.is_empty() {
            return "call with no arguments to list what is here".into();
        }
        format!("did you mean {}?", labels.join(" or "))
    }

    fn shorten(&self, text: &str) -> String {
        Cap::new(self.budget.clone()).keep(Keep::Head).apply(text).text
    }
}

impl fmt::Debug for Recall<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recall")
            .field("stash", self.stash)
            .field("session", &self.session)
            .field("budget", &self.budget)
            .finish_non_exhaustive()
    }
}
