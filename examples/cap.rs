//! Caps standard input as it streams in: `cargo test 2>&1 | cap --chars 2000`.

mod common;

use std::io::{self, Read, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use hayloft::cap::Keep;
use hayloft::{Budget, Cap};
use lexopt::prelude::*;

const HELP: &str = "\
Caps standard input and prints the result.

Usage: cap [OPTIONS]

  --chars N        the budget in characters (default 4000)
  --bytes N        the budget in bytes
  --tokens N       the budget in tokens, for any model
  --keep WHAT      failures (default), head, tail or ends
  --file           read a file: contiguous, verbatim lines
  --from-line N    skip to this line
  --from-byte N    skip to this offset
  --verbatim       keep terminal escapes and control characters
  --rescue TEXT    treat lines with this text as failures (repeatable)
  --ignore TEXT    never treat lines with this text as failures (repeatable)
  --hint TEXT      how to get the rest, for the marker
  --chunk BYTES    push at most this much at a time (default 65536)
";

fn main() -> ExitCode {
    common::exit(run())
}

fn run() -> common::Outcome {
    let (mut budgets, mut file, mut chunk) = (Vec::new(), false, 1 << 16);
    let mut options: Vec<Box<dyn FnOnce(Cap) -> Cap>> = Vec::new();
    let mut args = lexopt::Parser::from_env();
    while let Some(arg) = args.next()? {
        match arg {
            Long("chars") => budgets.push(Budget::chars(args.value()?.parse()?)),
            Long("bytes") => budgets.push(Budget::bytes(args.value()?.parse()?)),
            Long("tokens") => budgets.push(Budget::tokens(args.value()?.parse()?)),
            Long("chunk") => chunk = args.value()?.parse::<NonZeroUsize>()?.get(),
            Long("file") => file = true,
            Long("verbatim") => options.push(Box::new(Cap::verbatim)),
            Long("keep") => options.push(with(Cap::keep, args.value()?.parse_with(keep)?)),
            Long("from-line") => options.push(with(Cap::start_at_line, args.value()?.parse()?)),
            Long("from-byte") => options.push(with(Cap::start_at_byte, args.value()?.parse()?)),
            Long("rescue") => options.push(with(Cap::rescue, args.value()?.string()?)),
            Long("ignore") => options.push(with(Cap::ignore, args.value()?.string()?)),
            Long("hint") => options.push(with(Cap::hint, args.value()?.string()?)),
            Short('h') | Long("help") => return Ok(io::stdout().write_all(HELP.as_bytes())?),
            _ => return Err(arg.unexpected().into()),
        }
    }
    let budget = budgets.pop().unwrap_or(Budget::chars(4_000));
    if !budgets.is_empty() {
        return Err("give only one of --chars, --bytes and --tokens".into());
    }
    let preset = if file { Cap::file(budget) } else { Cap::new(budget) };
    let mut stream = options.into_iter().fold(preset, |cap, set| set(cap)).stream();

    let (mut input, mut buffer) = (io::stdin().lock(), vec![0; chunk.min(1 << 24)]);
    while let read @ 1.. = input.read(&mut buffer)? {
        stream.push(&buffer[..read]);
    }
    let mut output = io::stdout().lock();
    output.write_all(stream.finish().text.as_bytes())?;
    Ok(output.flush()?)
}

fn with<T: 'static>(set: fn(Cap, T) -> Cap, value: T) -> Box<dyn FnOnce(Cap) -> Cap> {
    Box::new(move |cap| set(cap, value))
}

fn keep(name: &str) -> Result<Keep, &'static str> {
    match name {
        "failures" => Ok(Keep::Failures),
        "head" => Ok(Keep::Head),
        "tail" => Ok(Keep::Tail),
        "ends" => Ok(Keep::HeadAndTail),
        _ => Err("expected failures, head, tail or ends"),
    }
}
