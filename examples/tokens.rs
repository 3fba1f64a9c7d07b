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
A file that cannot be read is reported and skipped, and the exit status is then 1.

Usage: tokens [--family NAME | --model NAME] [--upper] FILE...

  --family NAME  o200k (the default), cl100k, claude (4.7 and later), claude-3 (3 to 4.6),
                 gemini, qwen, deepseek, or cautious
  --model NAME   the family of this model, or cautious if it is unknown
  --upper        the upper figure instead of the estimate";

fn main() -> ExitCode {
    let mut all_read = true;
    let status = common::exit(run(&mut all_read));
    if all_read { status } else { ExitCode::FAILURE }
}

fn run(all_read: &mut bool) -> common::Outcome {
    let (mut family, mut model, mut upper, mut files) = (None, None, false, Vec::new());
    let mut out = io::stdout().lock();
    let mut args = lexopt::Parser::from_env();
    while let Some(arg) = args.next()? {
        match arg {
            Long("family") => family = Some(args.value()?.string()?.parse()?),
            Long("model") => model = Some(args.value()?.string()?),
            Long("upper") => upper = true,
            Short('h') | Long("help") => return Ok(writeln!(out, "{HELP}")?),
            Value(file) => files.push(file),
            _ => return Err(arg.unexpected().into()),
        }
    }
    let family = match (family, model) {
        (Some(_), Some(_)) => return Err("give --family or --model, not both".into()),
        (None, Some(model)) => family_of(&model),
        (family, None) => family.unwrap_or(Family::O200K),
    };
    if files.is_empty() {
        files.push(OsString::from("-"));
    }
    for file in &files {
        let name = file.display();
        match read(file, family) {
            Ok(tally) if upper => writeln!(out, "{}\t{name}", tally.upper())?,
            Ok(tally) => writeln!(out, "{}\t{name}", tally.count())?,
            Err(error) => {
                eprintln!("tokens: {name}: {error}");
                *all_read = false;
            }
        }
    }
    Ok(())
}

fn family_of(model: &str) -> Family {
    let family = Family::for_model(model);
    if family == Family::CAUTIOUS {
        eprintln!("tokens: unknown model {model:?}; giving the highest count of any family");
    }
    family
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
