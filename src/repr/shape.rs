//! What every source ends up as, and what the layout starts from.

use alloc::string::String;
use core::fmt;

use super::error::Position;
use super::event::Text;
use super::node::Id;
use super::schema::Schema;
use super::spell::{self, Count, written};

#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub(super) schema: Schema,
    /// The value as compact JSON, if it is short and nothing is missing.
    pub(super) whole: Option<String>,
    /// Whether the value is the list of records in JSON Lines.
    pub(super) lines: bool,
    /// Where the value lies in its source.
    pub(super) pointer: String,
    /// Whether some items were counted but not read.
    pub(super) sampled: bool,
    pub(super) stop: Option<Stop>,
}

/// An end before the end of the value.
#[derive(Clone, Debug)]
pub(super) struct Stop {
    pub(super) cause: Cause,
    /// The pointer to the last value that was read.
    pub(super) near: String,
}

#[derive(Clone, Debug)]
pub(super) enum Cause {
    CutOff(Position),
    /// A `Serialize` gave this error.
    Failed(String),
    /// A `Serialize` went on for this many items.
    Limit(u64),
}

impl Shape {
    pub(super) fn root(&self) -> Id {
        match &self.schema[Id::DOCUMENTS].list {
            Some(documents) if !self.lines => documents.rest,
            _ => Id::DOCUMENTS,
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CutOff(position) => write!(f, "input is cut off at {position}"),
            Self::Failed(error) => write!(
                f,
                "serializing failed with {}",
                written(|out| spell::text(out, Text::new(error), 200))
            ),
            Self::Limit(items) => write!(f, "stopped at the limit of {} items", Count(*items)),
        }
    }
}
