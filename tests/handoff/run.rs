//! Runs an example as a user would.

use std::fs::{self, File};
use std::process::Command;

/// Writes a file that only the calling test uses, and gives its path.
pub fn saved(name: &str, contents: &str) -> String {
    let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    fs::write(&path, contents).unwrap();
    path
}

/// Its standard output or, if it refuses, its one line of standard error. `input` is a path.
pub fn run(example: &str, args: &[&str], input: &str) -> Result<String, String> {
    let features = if cfg!(feature = "import") { "import" } else { "" };
    let output = Command::new(env!("CARGO"))
        .args(["run", "-q", "--profile=test", "--features", features, "--example", example, "--"])
        .args(args)
        .stdin(File::open(input).unwrap())
        .output()
        .unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    if output.status.success() {
        return Ok(out);
    }
    assert!(out.is_empty() && err.starts_with(example) && err.lines().count() == 1, "{err}");
    Err(err)
}
