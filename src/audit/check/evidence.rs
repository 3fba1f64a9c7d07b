//! Looks for a handoff's paths in the whole log, in one pass.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;

use super::scan::tokens;
use crate::audit::facts::Facts;
use crate::audit::report::is_audit_message;
use crate::audit::words::is_unspaced;
use crate::audit::{Fault, Finding, path, voice};
use crate::handoff::{Handoff, Section, expand};
use crate::jsonl;
use crate::message::{Content, Role};
use crate::session::Entry;

/// A reply with this many of a handoff's sections is an attempt at one.
const HANDOFF_SECTIONS: usize = 3;

pub(super) fn unknown(facts: &Facts<'_>, handoff: &Handoff, claims: Vec<String>) -> Vec<Finding> {
    let cwd = &facts.files.cwd;
    let claims = claims.into_iter().filter(|claim| facts.files.find(claim).is_none());
    let claims: Vec<_> = claims.map(|it| (plain(cwd.show(&path::normal(&it))), it)).collect();
    if claims.is_empty() {
        return Vec::new();
    }
    let mut sightings = Sightings::new(claims.iter().map(|(path, _)| path.as_str()));
    sightings.take(cwd.as_str());
    facts.files.keyed().for_each(|(key, _)| sightings.take_path(key));
    // A stored summary is not its own witness.
    if facts.previous != *handoff {
        sightings.take(&facts.previous.text());
    }
    for event in &facts.history.events {
        sightings.take_entry(event.entry, handoff);
    }
    let touched = facts.files.keyed().map(|(key, _)| path::base_name(key).to_lowercase()).collect();
    let unknown = claims.iter().filter(|(path, _)| !sightings.bear_out(path, &touched));
    unknown.map(|(_, written)| Finding::new(Fault::UnknownPath, written, None)).collect()
}

/// The form in which paths are compared. A wrong letter case is too small a fault to report.
fn plain(path: &str) -> String {
    path::unrooted(&path::normal(path)).to_lowercase()
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Seen {
    #[default]
    Never,
    /// As the later part of a longer path.
    Within,
    /// At the start of a path.
    Leading,
}

/// For each run of parts of each claim, how the log has it.
struct Sightings<'c> {
    runs: BTreeMap<&'c str, Seen>,
    /// What the text at hand would add.
    news: Vec<(&'c str, Seen)>,
}

impl<'c> Sightings<'c> {
    fn new(claims: impl Iterator<Item = &'c str>) -> Self {
        let runs = claims.flat_map(path::prefixes).flat_map(path::suffixes);
        Self { runs: runs.map(|run| (run, Seen::Never)).collect(), news: Vec::new() }
    }

    /// Whether the log has `path`, or has its end as a relative path and its start as a directory.
    fn bear_out(&self, path: &str, touched: &BTreeSet<String>) -> bool {
        let seen = |run: &str| self.runs.get(run).copied().unwrap_or_default();
        let is_pieced_together = |end: &str| {
            let start = path[..path.len() - end.len()].trim_end_matches('/');
            // If a call has touched a file of that name, the log knows where it is.
            seen(end) == Seen::Leading
                && (end.contains('/') || !touched.contains(end))
                && (seen(start) > Seen::Never || !start.contains('/') || end.contains('/'))
        };
        seen(path) > Seen::Never || path::suffixes(path).any(is_pieced_together)
    }

    fn take_entry(&mut self, entry: &Entry, audited: &Handoff) {
        if let Some(summary) = voice::summary(entry) {
            return self.take_unless(summary, || Handoff::from_markdown(summary) == *audited);
        }
        let Some(message) = entry.message() else { return };
        for block in &message.blocks {
            match &block.content {
                Content::Text(text) if message.role == Role::Assistant => {
                    self.take_unless(text, || is_attempt(text, audited))
                }
                Content::Text(text) => self.take(text),
                Content::Call(call) if call.name != Handoff::TOOL => self.take(&call.arguments),
                Content::Result(result) => {
                    voice::texts(result.blocks()).for_each(|it| self.take(it))
                }
                Content::Document(file) => file.name.iter().for_each(|name| self.take(name)),
                Content::Unknown(json) => self.take(json.as_str()),
                _ => {}
            }
        }
    }

    fn take(&mut self, text: &str) {
        self.take_unless(text, || is_audit_message(text));
    }

    /// A handoff, and what is said about it, proves nothing. Only a text with news is asked.
    fn take_unless(&mut self, text: &str, is_hearsay: impl FnOnce() -> bool) {
        let strings = |json: jsonl::Value<'_>| {
            json.descendants().filter_map(jsonl::Value::str).for_each(|it| self.look(&it))
        };
        if jsonl::parse(text, strings).is_none() {
            self.look(text);
        }
        if !self.news.is_empty() && is_hearsay() {
            self.news.clear();
        }
        self.accept();
    }

    fn take_path(&mut self, path: &str) {
        self.look_at(path);
        self.accept();
    }

    fn accept(&mut self) {
        for (run, how) in self.news.drain(..) {
            self.runs.entry(run).and_modify(|seen| *seen = how.max(*seen));
        }
    }

    fn look(&mut self, text: &str) {
        for word in tokens(text).map(|it| it.text).filter(|it| it.contains(['/', '\\', '.'])) {
            for word in expand(word.trim_start_matches(['@', '+', '-'])) {
                self.look_at(&word);
                word.split(is_unspaced).filter(|&it| it != word).for_each(|it| self.look_at(it));
            }
        }
    }

    fn look_at(&mut self, word: &str) {
        let word = plain(word);
        for start in path::prefixes(&word) {
            let runs = path::suffixes(start).map_while(|run| self.runs.get_key_value(run));
            for (&run, &before) in runs {
                let how = if run.len() == start.len() { Seen::Leading } else { Seen::Within };
                self.news.extend((how > before).then_some((run, how)));
            }
        }
    }
}

fn is_attempt(reply: &str, audited: &Handoff) -> bool {
    let read = Handoff::from_markdown(reply);
    let sections = Section::ALL.iter().filter(|&&section| !read[section].is_empty());
    sections.count() >= HANDOFF_SECTIONS || read == *audited
}
