//! Output capping and session state for LLM agent harnesses.
//!
//! An agent re-sends its whole context on every turn, so whatever enters it is paid for until the
//! session ends. hayloft decides what gets in, and holds the state.
//!
//! ```
//! use hayloft::{Budget, Cap, Message, Session};
//!
//! let log = format!("{0}error: disk full\n{0}", "copying\nchecking\n".repeat(50_000));
//! let capped = Cap::new(Budget::chars(500)).apply(&log);
//! assert!(capped.text.contains("error: disk full"));
//!
//! let mut session = Session::new();
//! session.append(Message::user("Why did this fail?").with(capped));
//! ```
//!
//! Each part is usable alone.
//!
//! | To | Use |
//! | --- | --- |
//! | cap a command's output, or page through a file | [`Cap`] |
//! | show the shape of JSON or of a `Serialize` value | [`Repr`] |
//! | do whichever of those suits a tool's result | [`repr::Auto`] |
//! | estimate the tokens of a text or of a request | [`tokens::Family`], [`message::Sizer`] |
//! | keep a conversation that branches, compact it and store it | [`Session`] of [`Message`]s |
//! | end a context with a document that can be checked | [`handoff::Handoff`], [`audit`] |
//! | keep a plan out of the context | [`tasks::Tasks`] |
//! | let the model read back what was left out | [`Stash`] |
//!
//! A [`Budget`] is hard: markers and hints count against it. The same input gives the same bytes,
//! however it is chunked, which prompt caches depend on.
//!
//! # When not to use it
//!
//! hayloft is no agent framework. It calls no model, runs no tool, and opens no file or socket. Its
//! token counts are estimates, so they are no basis for a bill.
//!
//! # Features
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `std`, the default | `std::io::Write` for the streaming types, and vector instructions picked at run time. Without it the crate needs only `alloc` |
//! | `import` | reading the session files of Pi, Claude Code and Codex |
//! | `kernel` | the supervisor and the worker of a persistent Python |

#![no_std]
#![forbid(unsafe_code)]
#![deny(missing_docs)]
#![warn(missing_debug_implementations, unreachable_pub)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

pub mod audit;
pub mod cap;
pub mod handoff;
#[cfg(feature = "import")]
pub mod import;
#[cfg(feature = "kernel")]
pub mod kernel;
pub mod message;
pub mod repr;
pub mod session;
pub mod stash;
pub mod tasks;
pub mod tokens;

mod budget;
mod escapes;
mod fence;
mod fingerprint;
mod jsonl;
mod time;
mod writable;

pub use budget::Budget;
pub use cap::Cap;
pub use jsonl::Damage;
pub use message::Message;
pub use repr::Repr;
pub use session::Session;
pub use stash::Stash;
pub use time::{ParseTimeError, Time};

/// Compiles and runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/audit.md")]
#[doc = include_str!("../docs/cap.md")]
#[doc = include_str!("../docs/handoff.md")]
#[cfg_attr(feature = "import", doc = include_str!("../docs/import.md"))]
#[cfg_attr(feature = "kernel", doc = include_str!("../docs/kernel.md"))]
#[doc = include_str!("../docs/log.md")]
#[doc = include_str!("../docs/messages.md")]
#[doc = include_str!("../docs/repr.md")]
#[doc = include_str!("../docs/sessions.md")]
#[doc = include_str!("../docs/stash.md")]
#[doc = include_str!("../docs/tasks.md")]
#[doc = include_str!("../docs/tokens.md")]
struct Manual;
