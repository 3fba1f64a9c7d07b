//! Tidies a handoff or a summary, and fits it to a budget: `handoff --tokens 2000 < summary.md`.

mod common;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use hayloft::Budget;
use hayloft::handoff::{Handoff, Purpose};
use lexopt::prelude::*;

const HELP: &str = "\
Reads a handoff or a summary in Markdown from standard input, and prints it in canonical Markdown.

Usage: handoff [OPTIONS]

  --chars N         the budget in characters (default: none)
  --bytes N         the budget in bytes
  --tokens N        the budget in tokens
  --previous FILE   the handoff before it, in Markdown: age its items and restore the pinned ones
  --from-json       read JSON, such as the arguments of a tool call
  --json            print JSON
  --prompt          print the prompt that asks a model for a handoff, and read nothing
  --schema          print the JSON Schema of the handoff tool, and read nothing
";

fn main() -> ExitCode {
    common::exit(run())
}

fn run() -> common::Outcome {
    let (mut budgets, mut previous, mut from_json, mut to_json) = (Vec::new(), None, false, false);
    let mut args = lexopt::Parser::from_env();
    while let Some(arg) = args.next()? {
        match arg {
            Long("previous") => previous = Some(PathBuf::from(args.value()?)),
            Long("from-json") => from_json = true,
            Long("json") => to_json = true,
            Long("prompt") => return print(&Purpose::FreshStart.prompt()),
            Long("schema") => return print(&format!("{}\n", Handoff::schema())),
            Long("chars") => budgets.push(Budget::chars(args.value()?.parse()?)),
            Long("bytes") => budgets.push(Budget::bytes(args.value()?.parse()?)),
            Long("tokens") => budgets.push(Budget::tokens(args.value()?.parse()?)),
            Short('h') | Long("help") => return print(HELP),
            _ => return Err(arg.unexpected().into()),
        }
    }
    if budgets.len() + usize::from(to_json) > 1 {
        return Err("give only one of --chars, --bytes, --tokens and --json".into());
    }
    let input = io::read_to_string(io::stdin()).map_err(|e| format!("standard input: {e}"))?;
    let mut handoff =
        if from_json { Handoff::from_json(&input)? } else { Handoff::from_markdown(&input) };
    if let Some(path) = previous {
        let text =
            std::fs::read_to_string(&path).map_err(|e| format!("{}: {e}", path.display()))?;
        handoff = handoff.carry_forward(&Handoff::from_markdown(&text));
    }
    print(&match budgets.pop() {
        Some(budget) => handoff.render(&budget).text,
        None if to_json => serde_json::to_string_pretty(&handoff)? + "\n",
        None => handoff.to_string(),
    })
}

fn print(text: &str) -> common::Outcome {
    let mut output = io::stdout().lock();
    output.write_all(text.as_bytes())?;
    Ok(output.flush()?)
}
