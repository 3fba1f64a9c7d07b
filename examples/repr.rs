//! Shows the shape of JSON or JSON Lines as it streams in: `curl -s URL | repr --at /items`.

mod common;

use std::io::{self, Read, Write};
use std::process::ExitCode;

use hayloft::repr::Auto;
use hayloft::{Budget, Repr};
use lexopt::prelude::*;

const HELP: &str = "\
Reads JSON or JSON Lines from standard input, and prints the value if it fits or else its shape.

Usage: repr [OPTIONS]

  --chars N       the budget in characters (default 1000)
  --bytes N       the budget in bytes
  --tokens N      the budget in tokens
  --at POINTER    show only this part, such as /items/0
  --auto          take any output: cap what is not JSON, and leave what fits as it is
";

fn main() -> ExitCode {
    common::exit(run())
}

fn run() -> common::Outcome {
    let (mut budgets, mut pointer, mut auto) = (Vec::new(), String::new(), false);
    let mut args = lexopt::Parser::from_env();
    while let Some(arg) = args.next()? {
        match arg {
            Long("chars") => budgets.push(Budget::chars(args.value()?.parse()?)),
            Long("bytes") => budgets.push(Budget::bytes(args.value()?.parse()?)),
            Long("tokens") => budgets.push(Budget::tokens(args.value()?.parse()?)),
            Long("at") => pointer = args.value()?.string()?,
            Long("auto") => auto = true,
            Short('h') | Long("help") => return Ok(io::stdout().write_all(HELP.as_bytes())?),
            _ => return Err(arg.unexpected().into()),
        }
    }
    let budget = budgets.pop().unwrap_or(Budget::chars(1_000));
    if !budgets.is_empty() {
        return Err("give only one of --chars, --bytes and --tokens".into());
    }
    let text = match (auto, pointer.as_str()) {
        (false, pointer) => json(&Repr::new(budget), pointer)?,
        (true, "") => anything(budget)?,
        (true, _) => return Err("--at needs JSON, so it does not go with --auto".into()),
    };
    let mut output = io::stdout().lock();
    output.write_all(text.as_bytes())?;
    Ok(output.flush()?)
}

fn json(repr: &Repr, pointer: &str) -> Result<String, Box<dyn std::error::Error>> {
    let mut stream = repr.stream_at(pointer)?;
    let (mut input, mut buffer) = (io::stdin().lock(), vec![0; 1 << 16]);
    while stream.error().is_none()
        && let read @ 1.. = input.read(&mut buffer)?
    {
        stream.push(&buffer[..read]);
    }
    Ok(stream.finish()?.text)
}

fn anything(budget: Budget) -> io::Result<String> {
    let mut output = Auto::new(budget);
    io::copy(&mut io::stdin().lock(), &mut output)?;
    Ok(output.finish().into())
}
