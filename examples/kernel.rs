//! Runs Python cells in one kernel, and prints what a model would see.

mod common;
#[cfg(unix)]
mod host;

use std::io::{self, IsTerminal, Write};
use std::mem::take;
use std::process::ExitCode;
use std::time::Duration;

use hayloft::kernel::{Kernel, Reply, Request};
use hayloft::{Budget, Cap};
use lexopt::prelude::*;

const HELP: &str = "\
Runs the Python cells on standard input, and prints what a model would see of each.

Usage: kernel [OPTIONS]

A line `# %%` separates cells. On a terminal there is a prompt, where an empty line ends a block.
The cell `%variables` lists the variables, and `%reset` drops them.

  --chars N          the budget of a reply in characters (default 4000)
  --timeout SECONDS  how long a cell may run (default 30)
  --json             print one object a cell, with text, status and state_lost
  --python PROGRAM   the interpreter (default python3)
";

fn main() -> ExitCode {
    common::exit(run())
}

fn run() -> common::Outcome {
    let (mut kernel, mut json) = (Kernel::new(), false);
    let mut args = lexopt::Parser::from_env();
    while let Some(arg) = args.next()? {
        match arg {
            Long("chars") => kernel = kernel.cap(Cap::new(Budget::chars(args.value()?.parse()?))),
            Long("timeout") => kernel = kernel.timeout(args.value()?.parse_with(seconds)?),
            Long("python") => kernel = kernel.python(args.value()?.string()?),
            Long("json") => json = true,
            Short('h') | Long("help") => return Ok(io::stdout().write_all(HELP.as_bytes())?),
            _ => return Err(arg.unexpected().into()),
        }
    }
    serve(kernel, json)
}

#[cfg(not(unix))]
fn serve(_: Kernel, _: bool) -> common::Outcome {
    Err("this host needs the process groups and signals of Unix".into())
}

#[cfg(unix)]
fn serve(kernel: Kernel, json: bool) -> common::Outcome {
    let host = host::Host::new(kernel);
    let answer = |cell: &str| Ok(print(&host.run(request(cell))?, json)?);
    if io::stdin().is_terminal() { prompt(answer) } else { script(answer) }
}

/// Runs each cell as soon as it ends. Blank lines around the separators at either end are no cell.
fn script(answer: impl Fn(&str) -> common::Outcome) -> common::Outcome {
    let (mut cell, mut is_first) = (String::new(), true);
    for (index, line) in io::stdin().lines().enumerate() {
        let line = line.map_err(|error| format!("line {}: {error}", index + 1))?;
        // Python also ends a line at a lone carriage return.
        for line in line.trim_start_matches('\u{feff}').split('\r') {
            if is_separator(line) {
                let (cell, is_first) = (take(&mut cell), take(&mut is_first));
                if !(is_first && cell.trim().is_empty()) {
                    answer(&cell)?;
                }
            } else {
                cell.extend([line, "\n"]);
            }
        }
    }
    if cell.trim().is_empty() { Ok(()) } else { answer(&cell) }
}

fn prompt(answer: impl Fn(&str) -> common::Outcome) -> common::Outcome {
    let mut cell = String::new();
    loop {
        eprint!("{}", if cell.is_empty() { ">>> " } else { "... " });
        let line = io::stdin().lines().next().transpose()?;
        let is_whole = match line.as_deref() {
            Some(line) if cell.is_empty() => !opens_block(line),
            Some(line) => line.trim().is_empty() || is_separator(line),
            None => true,
        };
        cell.extend(line.iter().flat_map(|line| [line, "\n"]));
        if is_whole && !cell.is_empty() {
            answer(&take(&mut cell))?;
        }
        if line.is_none() {
            return Ok(writeln!(io::stderr())?);
        }
    }
}

/// Editors allow `#%%` too, and a title after it.
fn is_separator(line: &str) -> bool {
    let title = line.strip_prefix("# %%").or(line.strip_prefix("#%%"));
    title.is_some_and(|title| title.is_empty() || title.starts_with(char::is_whitespace))
}

fn opens_block(line: &str) -> bool {
    line.starts_with('@')
        || line.trim_end().ends_with([':', '\\'])
        || line.matches(['(', '[', '{']).count() > line.matches([')', ']', '}']).count()
        || ["'''", "\"\"\""].iter().any(|quotes| line.matches(quotes).count() % 2 == 1)
}

fn request(cell: &str) -> Request {
    match cell.trim() {
        "%variables" => Request::variables(),
        "%reset" => Request::reset(),
        _ => Request::run(cell),
    }
}

fn print(reply: &Reply, json: bool) -> io::Result<()> {
    let Reply { text, status, state_lost, .. } = reply;
    let out = &mut io::stdout().lock();
    if json {
        let object = serde_json::json!({"state_lost": state_lost, "status": status, "text": text});
        return writeln!(out, "{object}");
    }
    write!(out, "{text}{}", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" })
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or("expected a number of seconds above zero")
}
