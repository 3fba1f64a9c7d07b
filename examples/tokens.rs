//! Estimates the tokens in files.

mod common;

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;

use hayloft::tokens::{Family, Tally};
use lexopt::prelude::*;

const HELP: &str = "\
Prints COUNT<TAB>FILE for each file. `-`, or no file, is standard input.
Files are counted as they are, byte for byte, as UTF-8.

Usage: tokens [--family NAME | --model NAME] [--upper] FILE...

  --family NAME  o200k (the default), cl100k, claude (4.7 and later), claude-3 (3 to 4.6),
                 gemini, qwen, deepseek, or cautious
  --model NAME   the family of this model
  --upper        the upper figure instead of the estimate";

fn main() -> ExitCode {
    common::exit(run())
}

fn run() -> common::Outcome {
    let (mut family, mut upper, mut files) = (Family::O200K, false, Vec::new());
    let mut out = io::stdout().lock();
    let mut args = lexopt::Parser::from_env();
    while let Some(arg) = args.next()? {
        match arg {
            Long("family") => family = args.value()?.string()?.parse()?,
            Long("model") => family = Family::for_model(&args.value()?.string()?),
            Long("upper") => upper = true,
            Short('h') | Long("help") => return Ok(writeln!(out, "{HELP}")?),
            Value(file) => files.push(file),
            _ => return Err(arg.unexpected().into()),
        }
    }
    if files.is_empty() {
        files.push(OsString::from("-"));
    }
    for file in &files {
        let name = file.display();
        let tally = read(file, family).map_err(|error| format!("{name}: {error}"))?;
        let tokens = if upper { tally.upper() } else { tally.count() };
        writeln!(out, "{tokens}\t{name}")?;
    }
    Ok(())
}

fn read(file: &OsStr, family: Family) -> io::Result<Tally> {
    let mut tally = family.tally();
    if file == "-" {
        io::copy(&mut io::stdin().lock(), &mut tally)?;
    } else {
        io::copy(&mut File::open(file)?, &mut tally)?;
    }
    Ok(tally)
}
