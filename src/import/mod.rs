//! Reads the session files of Pi, Claude Code and Codex, and our own log, told apart by content.
//!
//! ```
//! use hayloft::{Session, import::Format};
//!
//! let file = r#"{"type":"session","version":3,"id":"s1","cwd":"/app"}
//! {"type":"message","id":"a","parentId":null,"message":{"role":"user","content":"Hello"}}"#;
//!
//! let imported = Session::import(file)?;
//! assert_eq!((imported.format, imported.session.info("cwd")), (Format::Pi, Some("/app")));
//! assert_eq!(imported.session.context().messages().next().unwrap().text(), "Hello");
//! # Ok::<(), hayloft::import::Error>(())
//! ```
//!
//! The same file gives the same session, however it is chunked. Time and memory are linear, whatever
//! its links are. `docs/import.md` says what becomes of each kind of line.

mod claude_code;
mod codex;
mod error;
mod fields;
mod graph;
mod pi;
mod reader;
mod responses;
mod sniff;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use bytes::Bytes;

pub use error::Error;
use reader::Foreign;
use sniff::Sniffer;

use crate::session::{Loaded, Loader};
use crate::writable::writable;
use crate::{Damage, Session};

/// The program that wrote a file. `Display` gives its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Our own log.
    Hayloft,
    /// A Pi session, of version 1, 2 or 3.
    Pi,
    /// A Claude Code transcript.
    ClaudeCode,
    /// A Codex rollout.
    Codex,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Hayloft => "hayloft",
            Self::Pi => "Pi",
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
        })
    }
}

/// A session that was read, what kind of file it was in, and what was wrong with that.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// All that could be recovered. Unless the file was [our log](Format::Hayloft), its
    /// [records](Session::take_records) begin a new file: never append them to the one that was read.
    pub session: Session,
    /// What the file was.
    pub format: Format,
    /// Each damaged line and each repair, in order. Tell the user.
    pub damage: Vec<Damage>,
}

impl Session {
    /// Reads a whole file of any [`Format`]. Texts with no escapes share `file`. An [`Importer`]
    /// takes it in chunks.
    ///
    /// # Errors
    ///
    /// If it is none of them, or is of a newer version. Damage is no error.
    pub fn import(file: impl Into<Bytes>) -> Result<Imported, Error> {
        let mut importer = Importer::new();
        importer.push_shared(file.into());
        importer.finish()
    }
}

/// Reads a file of any [`Format`] in chunks, cut anywhere.
///
/// ```
/// use hayloft::import::{Format, Importer};
///
/// let file = r#"{"type":"user","uuid":"u1","parentUuid":null,"message":{"content":"Hello"}}
/// {"type":"assistant","uuid":"a1","parentUuid":"u1","mess"#;
///
/// let mut importer = Importer::new();
/// file.as_bytes().chunks(16).for_each(|chunk| importer.push(chunk));
/// let imported = importer.finish()?;
/// assert_eq!((imported.format, imported.session.context().len()), (Format::ClaudeCode, 1));
/// assert_eq!(imported.damage[0].to_string(), "line 2: a record is cut short, and was left out");
/// # Ok::<(), hayloft::import::Error>(())
/// ```
pub struct Importer(Stage);

enum Stage {
    Unsure(Box<Sniffer>),
    Log(Box<Loader>),
    Foreign(Box<Foreign>),
    Refused(Error),
}

writable!(Importer);

impl Importer {
    /// An importer that has read nothing.
    pub fn new() -> Self {
        Self(Stage::Unsure(Box::default()))
    }

    /// Reads the next chunk, and copies what it keeps. This takes the least memory.
    pub fn push(&mut self, chunk: impl AsRef<[u8]>) {
        let chunk = chunk.as_ref();
        self.sniff(chunk);
        match &mut self.0 {
            Stage::Log(loader) => loader.push(chunk),
            Stage::Foreign(foreign) => foreign.push(chunk),
            Stage::Unsure(_) | Stage::Refused(_) => {}
        }
    }

    /// Reads the next chunk. Texts with no escapes share it, and so keep it alive.
    pub fn push_shared(&mut self, chunk: Bytes) {
        self.sniff(&chunk);
        match &mut self.0 {
            Stage::Log(loader) => loader.push_shared(chunk),
            Stage::Foreign(foreign) => foreign.push_shared(&chunk),
            Stage::Unsure(_) | Stage::Refused(_) => {}
        }
    }

    /// Whether [`finish`](Self::finish) is already sure to fail, so that the rest need not be read.
    pub fn is_refused(&self) -> bool {
        matches!(self.0, Stage::Refused(_))
    }

    /// Ends the file. An empty one is an empty log.
    ///
    /// # Errors
    ///
    /// If it is of no known format, or is of a newer version. Damage is no error.
    pub fn finish(mut self) -> Result<Imported, Error> {
        loop {
            match self.0 {
                Stage::Unsure(mut sniffer) => {
                    let verdict = sniffer.finish();
                    self = Self::resume(verdict, &sniffer.head);
                }
                Stage::Log(loader) => {
                    let Loaded { session, damage } = loader.finish().map_err(error::Cause::Log)?;
                    return Ok(Imported { session, format: Format::Hayloft, damage });
                }
                Stage::Foreign(foreign) => return Ok(foreign.finish()),
                Stage::Refused(error) => return Err(error),
            }
        }
    }

    /// If `chunk` shows the format, gets ready to read it.
    fn sniff(&mut self, chunk: &[u8]) {
        if let Stage::Unsure(sniffer) = &mut self.0
            && let Some(verdict) = sniffer.push(chunk)
        {
            *self = Self::resume(verdict, &sniffer.head);
        }
    }

    fn resume(verdict: Result<Format, Error>, head: &[u8]) -> Self {
        let mut importer = Self(match verdict.map(Foreign::new) {
            Ok(Some(foreign)) => Stage::Foreign(Box::new(foreign)),
            Ok(None) => Stage::Log(Box::default()),
            Err(error) => Stage::Refused(error),
        });
        importer.push(head);
        importer
    }
}

impl Default for Importer {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Importer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Importer").field("is_refused", &self.is_refused()).finish_non_exhaustive()
    }
}
