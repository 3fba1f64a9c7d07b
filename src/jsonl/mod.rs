//! JSON Lines, for every stored format: a reader that survives damage, and a writer.
//!
//! `serde_json` does not fit here. Its values cannot share the buffer that they were read from,
//! it refuses the lone surrogates that JavaScript writes, and it cannot both look into a value and
//! keep its exact text.

mod damage;
mod identity;
mod lines;
mod members;
mod payloads;
mod stops;
mod tape;
#[cfg(test)]
mod tests;
mod value;
mod write;

pub use damage::Damage;
pub(crate) use damage::Flaw;
pub(crate) use identity::Identity;
pub(crate) use lines::{Lines, Record, Sink};
pub(crate) use members::{Read, list, optional, required};
pub(crate) use payloads::unescaped;
pub(crate) use value::{Value, parse};
pub(crate) use write::{Object, quote, splice, write_line};
