//! Lists the ready tasks of a Beads file, or briefs a model on one: `tasks .beads/issues.jsonl`.

mod common;

use std::ffi::OsStr;
use std::io::{self, BufWriter, Read, Write};
use std::process::ExitCode;
use std::time::SystemTime;

use hayloft::tasks::Tasks;
use hayloft::{Budget, Time};
use lexopt::prelude::*;

const HELP: &str = "\
Prints the ids of the ready tasks in a Beads file, one a line, most urgent first. `-` is standard
input. Damaged lines are reported on standard error and skipped. The file is never changed.

Usage: tasks FILE [--now TIME] [--brief ID [--chars N]]

  --now TIME  such as 2026-03-01T09:00:00Z (default: the clock)
  --brief ID  describe this task instead
  --chars N   the brief's budget in characters (default 4000)";

fn main() -> ExitCode {
    common::exit(run())
}

fn run() -> common::Outcome {
    let (mut file, mut now, mut brief, mut chars) = (None, SystemTime::now().into(), None, None);
    let mut out = BufWriter::new(io::stdout().lock());
    let mut args = lexopt::Parser::from_env();
    while let Some(arg) = args.next()? {
        match arg {
            Long("now") => now = args.value()?.parse::<Time>()?,
            Long("brief") => brief = Some(args.value()?.string()?),
            Long("chars") => chars = Some(args.value()?.parse()?),
            Short('h') | Long("help") => return Ok(writeln!(out, "{HELP}")?),
            Value(path) if file.is_none() => file = Some(path),
            _ => return Err(arg.unexpected().into()),
        }
    }
    if chars.is_some() && brief.is_none() {
        return Err("--chars is the budget of a brief, so it needs --brief".into());
    }
    let file = file.ok_or("name a Beads file, such as .beads/issues.jsonl")?;
    let name = file.display();
    let tasks = Tasks::from_jsonl(read(&file).map_err(|error| format!("{name}: {error}"))?);
    if let (true, [first, ..]) = (tasks.is_empty(), tasks.damage()) {
        return Err(format!("{name}: no task could be read; {first}").into());
    }
    let report: String = tasks.damage().iter().map(|it| format!("tasks: {name}: {it}\n")).collect();
    // The result is still wanted if nobody reads the report.
    io::stderr().write_all(report.as_bytes()).ok();
    match brief {
        Some(id) => {
            write!(out, "{}", tasks.brief(&id, Budget::chars(chars.unwrap_or(4_000)), now)?)?
        }
        None => tasks.ready(now).iter().try_for_each(|task| writeln!(out, "{}", task.id()))?,
    }
    Ok(out.flush()?)
}

fn read(file: &OsStr) -> io::Result<Vec<u8>> {
    if file != "-" {
        return std::fs::read(file);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}
