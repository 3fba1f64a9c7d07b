//! One call for a tool result of unknown kind.

use alloc::string::String;
use core::fmt;

use super::{Repr, Shown, Stream};
use crate::cap::{self, Capped};
use crate::writable::writable;
use crate::{Budget, Cap};

/// Takes a tool's output as it arrives: JSON that does not fit gets the repr, and all else the cap.
///
/// JSON here is a list or an object, or lines that start with one. It may be cut off. A single
/// line that is not JSON makes all of it text.
///
/// ```
/// use hayloft::{Budget, repr::Auto};
///
/// let mut output = Auto::new(Budget::chars(500));
/// for id in 0..10_000 {
///     let level = if id == 6_000 { "error" } else { "info" };
///     output.push(format!("{{\"id\":{id},\"level\":\"{level}\"}}\n"));
/// }
/// assert!(output.finish().text().contains(r#"/6000 = {"id":6000,"level":"error"}"#));
/// ```
#[derive(Clone, Debug)]
pub struct Auto {
    text: cap::Stream,
    json: Stream,
}

/// What [`Auto`] made of an output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    /// It fits as it is, or it is not JSON.
    Text(Capped),
    /// It is JSON that does not fit as it is.
    Json(Shown),
}

impl Auto {
    /// The default cap and repr, within `budget`.
    pub fn new(budget: Budget) -> Self {
        Self::with(&Cap::new(budget.clone()), &Repr::new(budget))
    }

    /// A cap and a repr of your own, each with its budget and its hint.
    pub fn with(cap: &Cap, repr: &Repr) -> Self {
        Self { text: cap.stream(), json: repr.stream() }
    }

    /// Adds the next chunk, which may end anywhere.
    pub fn push(&mut self, chunk: impl AsRef<[u8]>) {
        self.text.push(&chunk);
        self.json.push(&chunk);
    }

    /// The result so far.
    pub fn snapshot(&self) -> Output {
        choose(self.text.snapshot(), self.json.clone())
    }

    /// With a hint that was not known at the start.
    pub(crate) fn hint(self, hint: &str) -> Self {
        Self { text: self.text.hint(hint), json: self.json.hint(hint) }
    }

    /// The result.
    pub fn finish(self) -> Output {
        choose(self.text.finish(), self.json)
    }
}

writable!(Auto);

fn choose(capped: Capped, json: Stream) -> Output {
    if capped.is_complete() || !json.is_structured() {
        return Output::Text(capped);
    }
    json.finish().map_or(Output::Text(capped), Output::Json)
}

impl Output {
    /// What the model should see.
    pub fn text(&self) -> &str {
        match self {
            Self::Text(capped) => &capped.text,
            Self::Json(shown) => &shown.text,
        }
    }

    /// Whether the text shows all of the output.
    pub fn is_complete(&self) -> bool {
        match self {
            Self::Text(capped) => capped.is_complete(),
            Self::Json(shown) => shown.is_complete(),
        }
    }
}

impl From<Output> for String {
    fn from(output: Output) -> Self {
        match output {
            Output::Text(capped) => capped.text,
            Output::Json(shown) => shown.text,
        }
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}
