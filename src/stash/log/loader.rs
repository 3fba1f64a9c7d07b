//! Reads a stash's log, whole or in chunks, within the memory limit.

use alloc::borrow::Cow;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt;

use super::record::{self, Record};
use super::{Extra, Unsaved, VERSION};
use crate::Damage;
use crate::jsonl::{self, Flaw, Identity, Lines, Sink};
use crate::stash::error::{Cause, Error};
use crate::stash::item::Vector;
use crate::stash::{Handle, Item, Stash};
use crate::writable::writable;

/// A torn line may be as long as an item, and the report must not hold what the limit would not.
const MAX_DAMAGED_BYTES: usize = 1 << 10;
/// After this many damaged lines no bytes are held.
const MANY_DAMAGED_LINES: usize = 1_000;
/// What a record of unknown kind takes beyond its text.
const FOREIGN_OVERHEAD: usize = 64;

/// A stash that was read, and what was wrong with its file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// All that could be recovered.
    pub stash: Stash,
    /// Each damaged line, in order. Tell the user. The first 1,000 have up to 1,024 of their bytes.
    pub damage: Vec<Damage>,
}

impl Stash {
    /// Reads a whole log into a stash of up to `limit` bytes. [`Loader`] takes a log in chunks.
    ///
    /// Append the stash's [records](Self::take_records) to the same file, even if it was damaged
    /// or empty.
    ///
    /// # Errors
    ///
    /// If it is not a stash's log, is of a newer version, or if its notes exceed `limit` at any
    /// point in it. Damage is no error.
    pub fn load(log: impl AsRef<[u8]>, limit: usize) -> Result<Loaded, Error> {
        let mut loader = Loader::new(limit);
        loader.push(log);
        loader.finish()
    }
}

/// Reads a log in chunks, cut anywhere. It evicts as it goes, so a log of any length takes the
/// limit, a few times its longest line, and some bytes for each removal and each damaged line.
///
/// ```
/// use hayloft::{Stash, stash::Loader};
///
/// let mut stash = Stash::default();
/// stash.add_note("Plan", "Split the parser.")?;
/// let file = stash.to_log() + r#"{"kind":"item","handle":"out2-"#;
///
/// let mut loader = Loader::default();
/// file.as_bytes().chunks(16).for_each(|chunk| loader.push(chunk));
/// let loaded = loader.finish()?;
/// assert_eq!(loaded.stash, stash);
/// assert_eq!(loaded.damage[0].to_string(), "line 3: a record is cut short, and was left out");
/// # Ok::<(), hayloft::stash::Error>(())
/// ```
#[derive(Default)]
pub struct Loader {
    lines: Lines,
    state: State,
}

writable!(Loader);

impl Loader {
    /// A loader for a stash of up to `limit` bytes.
    pub fn new(limit: usize) -> Self {
        let state = State { stash: Stash::new(limit), ..State::default() };
        Self { lines: Lines::default(), state }
    }

    /// Reads the next chunk, and copies what it keeps.
    pub fn push(&mut self, chunk: impl AsRef<[u8]>) {
        if self.state.refusal.is_none() {
            self.lines.push(chunk.as_ref(), &mut self.state);
        }
    }

    /// Ends the log.
    ///
    /// # Errors
    ///
    /// As for [`Stash::load`].
    pub fn finish(mut self) -> Result<Loaded, Error> {
        let needs_line_feed = self.lines.finish(&mut self.state);
        let State { mut stash, damage, identity, refusal, .. } = self.state;
        if let Some(cause) = refusal.or(identity.refusal().map(Cause::NotALog)) {
            return Err(cause.into());
        }
        let count = identity.is_ours.then_some(stash.count);
        stash.unsaved = Unsaved { count, needs_line_feed, ..Unsaved::default() };
        Ok(Loaded { stash, damage })
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("stash", &self.state.stash).finish_non_exhaustive()
    }
}

#[derive(Default)]
struct State {
    stash: Stash,
    /// So that a line that is written again brings nothing back.
    removed: BTreeSet<Handle>,
    identity: Identity,
    damage: Vec<Damage>,
    refusal: Option<Cause>,
}

/// What is wrong with a record.
type Complaint = Cow<'static, str>;

impl Sink for State {
    fn record(&mut self, jsonl::Record { line, value, is_salvaged }: jsonl::Record<'_>) {
        if self.refusal.is_some() {
            return;
        }
        let unreadable = |member| format!("its {member:?} is missing or cannot be read; left out");
        let outcome = match record::read(value) {
            Ok(Record::Unknown) | Err(_) if is_salvaged => Ok(()),
            Ok(Record::Unknown) if !self.identity.is_ours => Err(unreadable("kind").into()),
            Ok(record) => self.apply(record, value.raw()),
            Err(member) => Err(unreadable(member).into()),
        };
        if let Err(complaint) = outcome {
            self.report(line, complaint, value.raw().as_bytes());
        }
        self.stash.evict_excess();
        let Stash { fixed, limit, .. } = self.stash;
        if fixed > limit {
            self.refusal.get_or_insert(Cause::NotesOverLimit { needed: fixed, limit });
        }
    }

    fn flaw(&mut self, line: u64, flaw: Flaw, bytes: &[u8]) {
        self.report(line, flaw.describe().into(), bytes);
    }
}

impl State {
    fn apply(&mut self, record: Record, text: &str) -> Result<(), Complaint> {
        self.identity.is_ours = true;
        let Stash { foreign, fixed, count, .. } = &mut self.stash;
        match record {
            Record::Header { version, .. } if version > VERSION => {
                self.refusal = Some(Cause::NewerVersion(version));
            }
            Record::Header { extra, .. } => keep(extra, &mut foreign.header, fixed),
            Record::Count(read, extra) => {
                keep(extra, &mut foreign.count, fixed);
                count.last = count.last.max(read.last);
                self.stash.evict_through(read.evicted);
            }
            Record::Removal(handle) => {
                count.last = count.last.max(handle.number());
                self.stash.take(handle);
                self.removed.insert(handle);
            }
            Record::Unknown => {
                *fixed += text.len() + FOREIGN_OVERHEAD;
                foreign.records.push(text.into());
            }
            Record::Item(item) => return self.item(item),
            Record::Vector { handle, version, vector } => {
                return self.vector(handle, version, vector);
            }
        }
        Ok(())
    }

    fn item(&mut self, item: Item) -> Result<(), Complaint> {
        let handle = item.handle;
        if self.removed.contains(&handle) {
            return Err(format!("{handle} was removed earlier; left out").into());
        }
        let Ok(old) = self.stash.get(handle) else {
            if !self.stash.is_evicted(handle) {
                self.stash.put(item);
            }
            return Ok(());
        };
        let complaint = match item.version.cmp(&old.version) {
            Ordering::Greater => None,
            Ordering::Less => return Err(format!("{handle} has a later version; left out").into()),
            Ordering::Equal if item.body == old.body => {
                return Err(format!("{handle} is written twice; left out").into());
            }
            Ordering::Equal => {
                Some(format!("two writers each replaced {handle}; this one is kept"))
            }
        };
        self.stash.put(item);
        complaint.map_or(Ok(()), |complaint| Err(complaint.into()))
    }

    fn vector(&mut self, handle: Handle, version: u64, vector: Vector) -> Result<(), Complaint> {
        match self.stash.get(handle) {
            Ok(item) if item.version == version => {
                self.stash.put(Item { vector: Some(vector), ..item.clone() });
                Ok(())
            }
            Err(error) if error.is_evicted() => Ok(()),
            _ => Err(format!("version {version} of {handle} is missing; vector left out").into()),
        }
    }

    fn report(&mut self, line: u64, complaint: Complaint, bytes: &[u8]) {
        let damage = Damage::new(line, complaint);
        if self.refusal.is_none() && !self.identity.is_ours {
            let mut header = String::new();
            record::write_header(&None, &mut header);
            self.refusal = self.identity.doubt(&damage, bytes, &header).map(Cause::NotALog);
        }
        let is_many = self.damage.len() >= MANY_DAMAGED_LINES;
        let held = if is_many { 0 } else { bytes.len().min(MAX_DAMAGED_BYTES) };
        self.damage.push(damage.holding(&bytes[..held]));
    }
}

/// Puts `extra`, if there is any, in the place of `kept`, and counts its memory.
fn keep(extra: Extra, kept: &mut Extra, memory: &mut usize) {
    if let Some(extra) = extra {
        *memory += extra.len();
        *memory -= kept.replace(extra).map_or(0, |old| old.len());
    }
}
