//! The directories that a line stands under: in a heading, a nested list or a drawn tree.

use alloc::string::String;
use alloc::vec::Vec;

use super::scan::tokens;
use crate::audit::path::{self, MAX_PATH_BYTES};
use crate::audit::words::is_among;

/// How many of the directories above or beside a name are tried.
const MAX_DIRECTORIES: usize = 4;

/// What a line is a part of, the outermost first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Topic,
    Paragraph,
    Item,
    Detail,
}

/// Each open directory, with the level and the indent of its line.
#[derive(Default)]
pub(super) struct Outline(Vec<((Level, usize), String)>);

impl Outline {
    /// The directories that the names among `words`, those of `line`, may be in. The likeliest
    /// comes first.
    pub(super) fn enter(&mut self, level: Level, line: &str, words: &[&str]) -> Vec<String> {
        if words.is_empty() {
            return Vec::new();
        }
        let lead = line.chars().take_while(|&c| !c.is_alphanumeric() && !"._/`".contains(c));
        let depth = (level, lead.count());
        while self.0.pop_if(|(open, _)| *open >= depth).is_some() {}
        let above = self.0.last().map_or("", |(_, directory)| directory);

        let own = words.iter().filter(|word| is_directory(word)).take(MAX_DIRECTORIES);
        let mut directories: Vec<_> =
            own.flat_map(|word| [path::join(above, word), path::normal(word)]).collect();
        let opened = directories.first().filter(|it| it.len() <= MAX_PATH_BYTES).cloned();
        // The root of a tree may be the project's own folder, which paths leave out.
        let outer: Vec<_> = path::suffixes(above).filter(|it| !it.is_empty()).collect();
        directories.extend(outer.into_iter().rev().take(MAX_DIRECTORIES).map(String::from));
        self.0.extend(opened.map(|directory| (depth, directory)));
        directories
    }
}

/// The directory that a note starts by naming.
pub(super) fn placed(note: &str) -> Option<&str> {
    let mut words = tokens(note).map(|token| token.text);
    words.find(|word| !is_among("in under", word)).filter(|word| is_directory(word))
}

fn is_directory(word: &str) -> bool {
    word.contains(['/', '\\']) && path::extension(word).is_none()
}
