//! Who has yet to hear that their variables are gone, and the words for it.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::request::Action;
use super::text::{Note, excerpt};
use super::{Exit, Request};

/// Why variables are gone.
#[derive(Clone)]
pub(super) enum Cause {
    Exited(Exit),
    /// A cell would not stop.
    Killed,
    Garbled,
    Restarted,
    NoStart(String),
    Reset,
}

impl fmt::Display for Cause {
    /// Continues "the kernel".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(exit) => exit.fmt(f),
            Self::Killed => f.write_str("was killed because a cell did not stop when interrupted"),
            Self::Garbled => f.write_str("was killed because it sent a malformed reply"),
            Self::Restarted => f.write_str("was restarted by the host"),
            Self::NoStart(why) => write!(f, "failed: {}", excerpt(why)),
            Self::Reset => f.write_str("was reset by another caller"),
        }
    }
}

/// The newest variables of a namespace, and how many it has. Modules do not count.
#[derive(Clone, Default)]
pub(super) struct Names {
    pub(super) newest: Vec<String>,
    pub(super) count: usize,
}

impl fmt::Display for Names {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.newest.is_empty() {
            return Ok(());
        }
        write!(f, ", among them {}", excerpt(&self.newest.join(", ")))?;
        match self.count.saturating_sub(self.newest.len()) {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}

#[derive(Clone)]
pub(super) struct Loss {
    cause: Cause,
    names: Names,
    /// False once a reply to this caller has had `state_lost` for it.
    pub(super) is_news: bool,
}

impl Loss {
    /// For the request that was running.
    pub(super) fn as_ending(&self, prefix: &str) -> Note {
        let Self { cause, names, .. } = self;
        Note::new([
            format!("[{prefix}the kernel {cause}. All variables and imports are gone{names}]"),
            format!("[{prefix}the kernel {cause}; variables are gone]"),
            "[kernel died; variables are gone]".into(),
        ])
    }

    /// For a later request.
    pub(super) fn as_opening(&self) -> Note {
        let Self { cause, names, .. } = self;
        let what = match cause {
            Cause::Reset => format!("this namespace {cause}"),
            _ => format!("this is a fresh kernel: the last one {cause}"),
        };
        Note::new([
            format!("[{what}. Earlier variables and imports are gone{names}]"),
            format!("[{what}; variables are gone]"),
            "[fresh kernel; variables are gone]".into(),
        ])
    }
}

#[derive(Default)]
pub(super) struct Losses(BTreeMap<String, Namespace>);

#[derive(Default)]
struct Namespace {
    names: Names,
    /// Each caller that has used it, with what that caller must still be told.
    callers: BTreeMap<String, Option<Loss>>,
}

impl Losses {
    /// What a request's namespace would lose now.
    pub(super) fn at_stake(&self, request: &Request, cause: &Cause) -> Loss {
        let names = self.0.get(&request.namespace).map(|space| space.names.clone());
        Loss { cause: cause.clone(), names: names.unwrap_or_default(), is_news: true }
    }

    pub(super) fn lose_all(&mut self, cause: &Cause) {
        self.0.values_mut().for_each(|space| space.lose(cause));
    }

    /// The loss that a reply must mention. A host may well drop the reply to its own `set`, so only
    /// a cell's counts as having been read.
    pub(super) fn untold(&mut self, request: &Request) -> Option<Loss> {
        let untold = self.0.get_mut(&request.namespace)?.callers.get_mut(&request.caller)?;
        if matches!(request.action, Action::Run { .. }) { untold.take() } else { untold.clone() }
    }

    /// Has the caller's next cell told of a loss that its last reply reported.
    pub(super) fn remind(&mut self, request: &Request, loss: Loss) {
        let is_news = !matches!(request.action, Action::Run { .. });
        let space = self.0.entry(request.namespace.clone()).or_default();
        space.callers.insert(request.caller.clone(), Some(Loss { is_news, ..loss }));
    }

    /// Records what a request has left in its namespace.
    pub(super) fn record(&mut self, request: &Request, names: Names) {
        let space = self.0.entry(request.namespace.clone()).or_default();
        if matches!(request.action, Action::Reset) {
            space.callers.remove(&request.caller);
            space.lose(&Cause::Reset);
        } else {
            space.callers.entry(request.caller.clone()).or_default();
            space.names = names;
        }
        if space.callers.is_empty() {
            self.0.remove(&request.namespace);
        }
    }
}

impl Namespace {
    fn lose(&mut self, cause: &Cause) {
        let names = core::mem::take(&mut self.names);
        let loss = Loss { cause: cause.clone(), names, is_news: true };
        for untold in self.callers.values_mut() {
            // An earlier loss that is still news names the variables that this caller knew.
            if !untold.as_ref().is_some_and(|earlier| earlier.is_news) {
                *untold = Some(loss.clone());
            }
        }
    }
}
