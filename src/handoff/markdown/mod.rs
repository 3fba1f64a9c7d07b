//! The Markdown form.
//!
//! The reader guesses, as it must with what models write. The writer never relies on a guess: it
//! reads each spelling back, and falls back on a quoted string, which is exact.

mod detail;
mod escape;
mod heading;
mod lines;
mod names;
mod outline;
mod read;
mod spell;
mod tags;
mod write;

pub(crate) use detail::takes_infinitive;
pub(super) use escape::WRAPPER;
pub(super) use lines::closing_fence;
pub(crate) use lines::list_marker;
pub(super) use names::{Name, Route};
pub(super) use read::read_item;
pub(super) use spell::Spelling;
pub(super) use write::Writer;
