//! Runs an example as a user would.

#![allow(dead_code, reason = "each test program uses a part")]

use std::fs::{self, File};
use std::process::{Command, Output, Stdio};

/// With the features of the test itself, so that nothing is built again. All three streams are pipes.
pub fn command(example: &str, args: &[&str]) -> Command {
    let features = [("import", cfg!(feature = "import")), ("kernel", cfg!(feature = "kernel"))];
    let features = features.map(|(name, is_on)| if is_on { name } else { "" }).join(" ");
    let mut command = Command::new(env!("CARGO"));
    command.args(["run", "--quiet", "--profile", "test", "--features", &features]);
    command.args(["--manifest-path", env!("CARGO_MANIFEST_PATH"), "--example", example, "--"]);
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Whether it succeeded, its standard output and its standard error.
pub fn streams(output: Output) -> (bool, String, String) {
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.success(), text(output.stdout), text(output.stderr))
}

/// Writes a file that only the calling test uses, and gives its path.
pub fn saved(name: &str, contents: &str) -> String {
    let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    fs::write(&path, contents).unwrap();
    path
}

/// Its standard output or, if it refuses, its one line of standard error. `input` is a path.
pub fn run(example: &str, args: &[&str], input: &str) -> Result<String, String> {
    let output = command(example, args).stdin(File::open(input).unwrap()).output();
    let (succeeded, out, err) = streams(output.unwrap());
    if succeeded {
        return Ok(out);
    }
    assert!(out.is_empty() && err.starts_with(example) && err.lines().count() == 1, "{err}");
    Err(err)
}
