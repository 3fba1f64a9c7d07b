//! Output capping and session state for LLM agent harnesses.

#![no_std]
#![forbid(unsafe_code)]
#![deny(missing_docs)]
#![warn(missing_debug_implementations, unreachable_pub)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

pub mod cap;
pub mod message;
pub mod repr;
pub mod session;
pub mod tokens;

mod budget;

pub use budget::Budget;
pub use cap::Cap;
pub use message::Message;
pub use repr::Repr;
pub use session::Session;
