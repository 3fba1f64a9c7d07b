//! A caller's pattern, which matches whatever colours lie between its words.

use alloc::boxed::Box;

use memchr::memmem::{self, Finder};

use super::clean::{Cleaner, ESC};

#[derive(Clone, Debug)]
pub(super) struct Literal {
    text: Box<str>,
    /// Finds its longest word, which a colour is unlikely to split.
    pub(super) word: Finder<'static>,
}

impl Literal {
    /// An empty text would match every line, so it is no pattern.
    pub(super) fn new(text: &str) -> Option<Self> {
        let longest = text.split(|c: char| !c.is_alphanumeric()).max_by_key(|word| word.len());
        let word = Finder::new(longest.filter(|word| !word.is_empty()).unwrap_or(text));
        (!text.is_empty()).then(|| Self { text: text.into(), word: word.into_owned() })
    }

    pub(super) fn len(&self) -> usize {
        self.text.len()
    }

    pub(super) fn is_in(&self, line: &[u8]) -> bool {
        let when_clean = || (Cleaner { verbatim: false }).clean(line).contains(&*self.text);
        self.word.find(line).is_some()
            && (memmem::find(line, self.text.as_bytes()).is_some()
                || line.contains(&ESC) && when_clean())
    }
}
