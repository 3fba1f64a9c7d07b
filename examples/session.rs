//! Reads a session file of any harness, and shows or converts it.

mod common;

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::process::ExitCode;

use hayloft::Session;
use hayloft::import::{Imported, Importer};
use lexopt::prelude::*;

const HELP: &str = "\
Reads a hayloft log, or a session file of Pi, Claude Code or Codex. `-` is standard input.
The file is never changed. Each damaged line and each repair is reported on standard error.

Usage: session FILE COMMAND

  tree     draw the tree, with the size of the context at the end of each branch
  convert  print the session as a hayloft log";

/// What to do with the session. It is known in full before the file is read.
enum Command {
    Tree,
    Convert,
}

fn main() -> ExitCode {
    common::exit(run())
}

fn run() -> common::Outcome {
    let mut words = Vec::new();
    let mut args = lexopt::Parser::from_env();
    while let Some(arg) = args.next()? {
        match arg {
            Short('h') | Long("help") => return Ok(writeln!(io::stdout(), "{HELP}")?),
            Value(word) => words.push(word),
            _ => return Err(arg.unexpected().into()),
        }
    }
    let (file, words) = words.split_first().ok_or("give a file and a command; see --help")?;
    let command = Command::parse(words)?;
    let imported = read(file).map_err(|error| format!("{}: {error}", file.display()))?;
    // Nobody reading the warnings is no reason to stop.
    warn(file, &imported).ok();
    Ok(io::stdout().write_all(command.run(&imported.session).as_bytes())?)
}

impl Command {
    fn parse(words: &[OsString]) -> Result<Self, String> {
        match words {
            [name] if name == "tree" => Ok(Self::Tree),
            [name] if name == "convert" => Ok(Self::Convert),
            _ => Err("give a file, then one command: tree or convert".into()),
        }
    }

    fn run(self, session: &Session) -> String {
        match self {
            Self::Tree => session.draw(),
            Self::Convert => session.to_log(),
        }
    }
}

fn read(file: &OsStr) -> Result<Imported, Box<dyn std::error::Error>> {
    let source: Box<dyn io::Read> =
        if file == "-" { Box::new(io::stdin()) } else { Box::new(File::open(file)?) };
    let (mut source, mut importer) = (BufReader::with_capacity(1 << 16, source), Importer::new());
    while !importer.is_refused() && !source.fill_buf()?.is_empty() {
        importer.push(source.buffer());
        source.consume(source.buffer().len());
    }
    Ok(importer.finish()?)
}

fn warn(file: &OsStr, imported: &Imported) -> io::Result<()> {
    let (mut out, name) = (BufWriter::new(io::stderr()), file.display());
    for damage in &imported.damage {
        writeln!(out, "session: {name}: {damage}")?;
    }
    if imported.session.entries().len() == 0 {
        writeln!(out, "session: {name}: this {} file has no entries", imported.format)?;
    }
    out.flush()
}
