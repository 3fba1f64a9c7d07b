//! Reads a session file of any harness, and shows, converts or hands it off.

mod common;

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use hayloft::audit::{Auditor, Report, audit, draft};
use hayloft::import::{Imported, Importer};
use hayloft::session::{Entry, Kind};
use hayloft::{Budget, Session};
use lexopt::prelude::*;

const HELP: &str = "\
Reads a hayloft log, or a session file of Pi, Claude Code or Codex. `-` is standard input.
The file is never changed. Each damaged line and each repair is reported on standard error.

Usage: session FILE COMMAND

  tree                  draw the tree, with the size of the context at the end of each branch
  convert               print the session as a hayloft log
  handoff [--tokens N]  draft a handoff from the log, in Markdown (default: 5000 tokens)
  audit [HANDOFF]       check a Markdown file against the log, or else each compaction in the log";
const HANDOFF_TOKENS: usize = 5_000;

/// What to do with the session. It is known in full before the file is read.
enum Command {
    Tree,
    Convert,
    Handoff(Budget),
    Audit(PathBuf),
    AuditCompactions,
}

fn main() -> ExitCode {
    common::exit(run())
}

fn run() -> common::Outcome {
    let (mut words, mut tokens) = (Vec::new(), None);
    let mut args = lexopt::Parser::from_env();
    while let Some(arg) = args.next()? {
        match arg {
            Short('h') | Long("help") => return Ok(writeln!(io::stdout(), "{HELP}")?),
            Long("tokens") => tokens = Some(args.value()?.parse()?),
            Value(word) => words.push(word),
            _ => return Err(arg.unexpected().into()),
        }
    }
    let (file, words) = words.split_first().ok_or("give a file and a command; see --help")?;
    let command = Command::parse(words, tokens)?;
    let imported = read(file).map_err(|error| format!("{}: {error}", file.display()))?;
    // Nobody reading the warnings is no reason to stop.
    warn(file, &imported).ok();
    Ok(io::stdout().write_all(command.run(&imported.session)?.as_bytes())?)
}

impl Command {
    fn parse(words: &[OsString], tokens: Option<usize>) -> Result<Self, String> {
        match words {
            [name] if name == "handoff" => {
                Ok(Self::Handoff(Budget::tokens(tokens.unwrap_or(HANDOFF_TOKENS))))
            }
            _ if tokens.is_some() => Err("--tokens goes with the command handoff".into()),
            [name] if name == "tree" => Ok(Self::Tree),
            [name] if name == "convert" => Ok(Self::Convert),
            [name] if name == "audit" => Ok(Self::AuditCompactions),
            [name, handoff] if name == "audit" => Ok(Self::Audit(handoff.into())),
            _ => Err("give a file, then one command: handoff, audit, tree or convert".into()),
        }
    }

    fn run(self, session: &Session) -> Result<String, String> {
        Ok(match self {
            Self::Tree => session.draw(),
            Self::Convert => session.to_log(),
            Self::Handoff(budget) => draft(session).render(&budget).text,
            Self::Audit(path) => match fs::read_to_string(&path) {
                Ok(handoff) => verdict(&audit(session, handoff)),
                Err(error) => return Err(format!("{}: {error}", path.display())),
            },
            Self::AuditCompactions => {
                let audits = session.entries().filter_map(|it| audit_compaction(session, it));
                let audits = audits.reduce(|all, next| all + "\n" + &next);
                audits.ok_or("the session has no compaction; give a handoff to audit")?
            }
        })
    }
}

fn audit_compaction(session: &Session, entry: &Entry) -> Option<String> {
    let Kind::Compaction(summary) = entry.kind() else { return None };
    let report = Auditor::new().before(entry).audit(session, &summary.text);
    Some(format!("# Entry {}\n{}", entry.id(), verdict(&report)))
}

fn verdict(report: &Report) -> String {
    if report.is_clean() { "No findings.\n".into() } else { report.to_string() }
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
