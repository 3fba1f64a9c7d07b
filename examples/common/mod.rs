//! How every example ends.

use std::error::Error;
use std::io;
use std::process::ExitCode;

pub type Outcome = Result<(), Box<dyn Error>>;

/// A refusal is one line on standard error. A closed pipe is not a failure.
pub fn exit(outcome: Outcome) -> ExitCode {
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    eprintln!("{}: {error}", env!("CARGO_CRATE_NAME"));
    ExitCode::FAILURE
}
