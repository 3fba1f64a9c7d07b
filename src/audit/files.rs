//! The files that calls have touched, and the state that each was left in.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::calls::Action;
use super::path::{self, Cwd, MAX_PATH_BYTES};

/// Where shell commands keep what is no part of the work.
const SCRATCH: [&str; 6] = ["/dev/", "/proc/", "/tmp/", "/var/tmp/", "/var/folders/", "/private/"];

#[derive(Clone, PartialEq, Eq)]
pub(super) enum State {
    Read,
    /// Every call to change it failed, the last in these words.
    Refused(String),
    /// A call to change it has no known end.
    Unconfirmed,
    Written,
    Removed,
    Moved,
}

pub(super) struct File {
    /// Resolved, as it was first spelt.
    pub(super) path: String,
    pub(super) state: State,
    /// The entry that put it in that state.
    pub(super) source: u32,
    /// Only other branches or threads changed it.
    pub(super) is_elsewhere: bool,
    /// Only shell commands changed it. A shell may have been left in another directory.
    pub(super) is_inferred: bool,
    /// The place of its last touch among all.
    order: usize,
}

/// The circumstances of an action.
#[derive(Clone)]
pub(super) struct Touch {
    pub(super) source: u32,
    pub(super) is_on_path: bool,
    pub(super) is_inferred: bool,
    /// The state that it leaves in place of the one that it asks for.
    pub(super) shortfall: Option<State>,
}

pub(super) struct Files {
    pub(super) cwd: Cwd,
    by_key: BTreeMap<String, File>,
    touches: usize,
}

impl File {
    pub(super) fn is_changed(&self) -> bool {
        match self.state {
            State::Read | State::Refused(_) => false,
            // Its new path speaks for it.
            State::Moved => !self.is_inferred,
            _ => true,
        }
    }
}

impl Files {
    pub(super) fn new(cwd: Cwd) -> Self {
        Self { cwd, by_key: BTreeMap::new(), touches: 0 }
    }

    pub(super) fn record(&mut self, action: &Action, touch: &Touch) {
        match action {
            Action::Read(path) if touch.is_on_path && touch.shortfall.is_none() => {
                self.set(path, State::Read, touch)
            }
            Action::Write(path) => self.set(path, State::Written, touch),
            Action::Remove(path) => self.set(path, State::Removed, touch),
            Action::Move(from, to) => {
                self.set(from, State::Moved, touch);
                self.set(to, State::Written, touch);
            }
            Action::Read(_) | Action::Run(_) => {}
        }
    }

    pub(super) fn find(&self, path: &str) -> Option<&File> {
        self.keyed_at(path).map(|(_, file)| file)
    }

    pub(super) fn keyed_at(&self, path: &str) -> Option<(&str, &File)> {
        let (key, file) = self.by_key.get_key_value(&path::key(&self.cwd.resolve(path)))?;
        Some((key, file))
    }

    /// Each file with its key.
    pub(super) fn keyed(&self) -> impl Iterator<Item = (&str, &File)> {
        self.by_key.iter().map(|(key, file)| (key.as_str(), file))
    }

    /// The one touched longest ago first.
    pub(super) fn in_order(&self) -> Vec<&File> {
        let mut files: Vec<_> = self.by_key.values().collect();
        files.sort_by_key(|file| file.order);
        files
    }

    pub(super) fn show<'f>(&self, file: &'f File) -> &'f str {
        self.cwd.show(&file.path)
    }

    fn set(&mut self, given: &str, state: State, touch: &Touch) {
        let path = self.cwd.resolve(given);
        let key = path::key(&path);
        let is_scratch = SCRATCH.iter().any(|it| self.cwd.show(&path).starts_with(it));
        let is_noise = touch.is_inferred && is_scratch && !self.by_key.contains_key(&key);
        if given.is_empty() || path.len() > MAX_PATH_BYTES || is_noise {
            return;
        }
        self.touches += 1;
        let mut new = File {
            path,
            state: touch.shortfall.clone().unwrap_or(state),
            source: touch.source,
            is_elsewhere: !touch.is_on_path,
            is_inferred: touch.is_inferred,
            order: self.touches,
        };
        if let Some(old) = self.by_key.get(&key) {
            if new.state.weight() < old.state.weight() {
                return;
            }
            new.path.clone_from(&old.path);
            if old.is_changed() {
                new.is_elsewhere &= old.is_elsewhere;
                new.is_inferred &= old.is_inferred;
            }
        }
        self.by_key.insert(key, new);
    }
}

impl State {
    /// A touch never replaces the record of a weightier one.
    fn weight(&self) -> u8 {
        match self {
            Self::Read => 0,
            Self::Refused(_) => 1,
            Self::Unconfirmed => 2,
            Self::Written | Self::Removed | Self::Moved => 3,
        }
    }
}
