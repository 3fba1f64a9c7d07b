//! Works out which of the changed files a handoff names.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::outline::{Level, Outline, placed};
use super::scan::tokens;
use crate::audit::facts::Facts;
use crate::audit::files::{File, Files, State};
use crate::audit::path::{self, MAX_PATH_BYTES};
use crate::audit::words::is_unspaced;
use crate::audit::{Fault, Finding};
use crate::handoff::Section::{self, *};
use crate::handoff::{Handoff, Item, expand};

/// A note on one file that starts so lists another.
const RENAMINGS: [&str; 6] = ["renamed", "moved", "→", "->", "was ", "formerly"];

/// The changed files that are not in the handoff's list of them.
pub(in crate::audit) fn unlisted<'f>(facts: &'f Facts<'_>, handoff: &Handoff) -> Vec<&'f File> {
    Names::read(&facts.files, handoff, true).unlisted().map(|(file, _)| file).collect()
}

pub(super) fn findings(facts: &Facts<'_>, handoff: &Handoff) -> Vec<Finding> {
    let finding = |(file, is_mentioned): (&File, bool)| {
        let fault = match file.state {
            State::Unconfirmed => Fault::UnconfirmedFile,
            _ if is_mentioned => Fault::UnlistedFile,
            _ => Fault::MissingFile,
        };
        Finding::new(fault, facts.files.show(file), Some(file.source))
    };
    let has_list = handoff[FilesChanged].iter().any(|item| !item.is_filler());
    Names::read(&facts.files, handoff, has_list).unlisted().map(finding).collect()
}

struct Names<'f> {
    files: &'f Files,
    /// The keys of the changed files that end so.
    by_suffix: BTreeMap<&'f str, Ending<'f>>,
    /// Their keys, by their paths as a draft gives them.
    by_draft: BTreeMap<&'f str, &'f str>,
    /// The keys of those whose directory is in doubt, by their relative paths.
    adrift: BTreeMap<&'f str, &'f str>,
    /// The keys that are mentioned, and whether as changed.
    named: BTreeMap<&'f str, bool>,
    has_windows_paths: bool,
}

/// A file that was moved away is no rival for the name that it took along.
#[derive(Default)]
struct Ending<'f> {
    present: Vec<&'f str>,
    moved: Vec<&'f str>,
}

impl<'f> Names<'f> {
    /// Where there is a list of changed files, only that gives a file as changed.
    fn read(files: &'f Files, handoff: &Handoff, has_list: bool) -> Self {
        let mut names = Self::new(files);
        let (mut outline, mut last): (_, Option<(Option<Section>, &Item)>) =
            (Outline::default(), None);
        names.read_text(&handoff.title, false, Level::Topic, &mut outline);
        for (section, item) in handoff.items() {
            let is_aside = matches!(
                section,
                Some(
                    Goal | Constraints
                        | UserMessages
                        | FilesRead
                        | Commands
                        | NextSteps
                        | Questions
                )
            );
            let lists = if has_list { section == Some(FilesChanged) } else { !is_aside };
            if !last.is_some_and(|(before, last)| before == section && last.shares_topic(item)) {
                outline = Outline::default();
                names.read_text(&item.topic, lists, Level::Topic, &mut outline);
            }
            names.read_item(item, lists, has_list, &mut outline);
            last = Some((section, item));
        }
        for other in &handoff.others {
            names.read_text(&other.heading, !has_list, Level::Topic, &mut Outline::default());
        }
        names
    }

    fn new(files: &'f Files) -> Self {
        let (by_suffix, by_draft, adrift, named) = Default::default();
        let mut names =
            Self { files, by_suffix, by_draft, adrift, named, has_windows_paths: false };
        for (key, file) in files.keyed().filter(|(_, file)| file.is_changed()) {
            names.has_windows_paths |= path::has_drive(key);
            names.by_draft.insert(files.show(file), key);
            for suffix in path::suffixes(key) {
                let Ending { present, moved } = names.by_suffix.entry(suffix).or_default();
                if file.state == State::Moved { moved } else { present }.push(key);
            }
            if file.is_inferred || !path::is_rooted(key) {
                names.adrift.insert(files.cwd.show(key), key);
            }
        }
        names
    }

    fn unlisted(self) -> impl Iterator<Item = (&'f File, bool)> {
        self.files.keyed().filter(|(_, file)| file.is_changed()).filter_map(move |(key, file)| {
            let mention = self.named.get(key);
            (mention != Some(&true)).then_some((file, mention.is_some()))
        })
    }

    fn read_item(&mut self, item: &Item, lists: bool, has_list: bool, outline: &mut Outline) {
        // As a whole it may be a path with any characters in it.
        let is_one_word = !item.text.contains('{')
            && tokens(&item.text).next().is_some_and(|word| word.text == &*item.text);
        let is_path = !is_one_word && self.mark_whole(&item.text, lists);
        let level = if item.paragraph { Level::Paragraph } else { Level::Item };
        // Its directory may follow it, as in `mod.rs (in src/lex/)`.
        let place = placed(&item.detail).filter(|_| is_one_word);
        let is_placed = place.is_some_and(|it| self.mark(&item.text, &[it.into()], lists));
        let is_file = is_path || is_placed || self.read_text(&item.text, lists, level, outline);
        let start =
            String::from_iter(item.detail.trim_start_matches('(').chars().take(8)).to_lowercase();
        let is_remark = has_list && is_file && !RENAMINGS.iter().any(|it| start.starts_with(it));
        self.read_text(&item.detail, lists && !is_remark, Level::Detail, outline);
    }

    /// Gives whether it names any file.
    fn read_text(&mut self, text: &str, lists: bool, level: Level, outline: &mut Outline) -> bool {
        let mut has_file = false;
        for line in text.lines() {
            let words: Vec<_> = tokens(line).map(|token| token.text).collect();
            let directories = outline.enter(level, line, &words);
            let spans = line.split(['`', '"']).skip(1).step_by(2);
            for span in spans.filter(|span| tokens(span).nth(1).is_some()) {
                has_file |= self.mark(span, &directories, lists);
            }
            for word in words.into_iter().flat_map(expand) {
                has_file |= self.mark_word(&word, &directories, lists);
            }
        }
        has_file
    }

    fn mark_whole(&mut self, text: &str, lists: bool) -> bool {
        match self.by_draft.get(text) {
            Some(key) => {
                *self.named.entry(key).or_default() |= lists;
                true
            }
            None => self.mark(text, &[], lists),
        }
    }

    fn mark_word(&mut self, word: &str, directories: &[String], lists: bool) -> bool {
        if self.mark(word, directories, lists) {
            return true;
        }
        let parts = word.trim_start_matches('@').split(is_unspaced);
        let marked = parts.filter(|&part| part != word && self.mark(part, directories, lists));
        marked.count() > 0
    }

    fn mark(&mut self, mention: &str, directories: &[String], lists: bool) -> bool {
        if mention.len() > MAX_PATH_BYTES || mention.trim().is_empty() {
            return false;
        }
        let mention = path::normal(mention);
        let mention = if self.has_windows_paths { self.respelt(mention) } else { mention };
        if !self.by_suffix.contains_key(path::base_name(&mention)) {
            return false;
        }
        // A directory that is only near a whole path says nothing about it.
        let is_whole = mention.contains('/') && self.files.find(&mention).is_some();
        let directories = directories.iter().filter(|_| !is_whole);
        let joined = directories.map(|directory| path::join(directory, &mention));
        let keys = joined.chain([mention.clone()]).find_map(|path| self.resolve(&path));
        let keys = keys.or_else(|| self.resolve_adrift(&mention));
        for key in keys.iter().flatten() {
            *self.named.entry(key).or_default() |= lists;
        }
        keys.is_some()
    }

    fn respelt(&self, mention: String) -> String {
        if self.by_suffix.contains_key(path::base_name(&mention)) {
            mention
        } else {
            mention.to_lowercase()
        }
    }

    /// The changed files that `mention` stands for. `None` if it is of no file, or could be of several.
    fn resolve(&self, mention: &str) -> Option<Vec<&'f str>> {
        let lower = self.has_windows_paths.then(|| mention.to_lowercase());
        let ending = |path: &str| self.by_suffix.get(path::unrooted(path));
        let ending = ending(mention).or_else(|| ending(lower.as_deref()?));
        if let Some((key, file)) = self.files.keyed_at(mention) {
            // With no `cwd`, one file may be in the log by its relative and by its absolute path.
            let twins = ending.filter(|it| !path::is_rooted(key) && it.present.len() <= 2);
            let twins = twins.iter().flat_map(|it| &it.present).filter(|it| path::is_rooted(it));
            return Some(
                file.is_changed().then_some(key).into_iter().chain(twins.copied()).collect(),
            );
        }
        let Ending { present, moved } = ending?;
        (present.len().max(moved.len()) == 1).then(|| [&present[..], moved].concat())
    }

    /// The file that the log knows by less of its path than `mention` gives.
    fn resolve_adrift(&self, mention: &str) -> Option<Vec<&'f str>> {
        let keys = path::suffixes(mention).filter_map(|suffix| self.adrift.get(suffix));
        keys.last().map(|&key| Vec::from([key]))
    }
}
