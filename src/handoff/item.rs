//! One statement in a handoff.

use alloc::string::String;

use crate::message::Text;

/// A statement, a path, a command or an id, with where it came from and how old it is.
///
/// ```
/// use hayloft::handoff::Item;
///
/// let run = Item::new("cargo test").with_detail("2 failed").with_source(17);
/// assert_eq!((run.source, run.age), (Some(17), 0));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// What it says: any text, of any number of lines.
    pub text: Text,
    /// A decision's reason, a command's outcome or a note on a file. Empty if there is none.
    pub detail: Text,
    /// The sub-heading that it stands under, or empty.
    pub topic: Text,
    /// The number of the session entry that it came from.
    pub source: Option<u32>,
    /// How many summaries it has passed through since the one that it was written for.
    pub age: u32,
    /// Whether every later handoff keeps it, byte for byte.
    pub pinned: bool,
    /// Whether it is shown as a paragraph, table or code block, and not in a list.
    pub paragraph: bool,
    /// Its age when it was last confirmed.
    pub(super) confirmed_at: u32,
    /// The writer says that it has just been checked. Carrying it forward turns this into
    /// `confirmed_at`, so that a later copy does not say so again.
    pub(super) confirmed: bool,
}

/// The most summaries that a decision passes through before it is doubted.
pub(super) const TRUSTED_AGE: u32 = 1;

impl Item {
    /// A new item.
    pub fn new(text: impl Into<Text>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Sets the reason, outcome or note.
    #[must_use]
    pub fn with_detail(self, detail: impl Into<Text>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    /// Sets the number of the session entry that it came from.
    #[must_use]
    pub fn with_source(self, entry: u32) -> Self {
        Self { source: Some(entry), ..self }
    }

    /// Makes every later handoff keep it.
    #[must_use]
    pub fn pin(self) -> Self {
        Self { pinned: true, ..self }
    }

    /// Whether it has passed through more than one summary since it was written or confirmed.
    /// A stale decision is marked `re-verify`.
    pub fn is_stale(&self) -> bool {
        !self.confirmed && self.age.saturating_sub(self.confirmed_at) > TRUSTED_AGE
    }

    /// Records that it was checked and still holds. Its age stays.
    pub fn confirm(&mut self) {
        (self.confirmed_at, self.confirmed) = (self.age, false);
    }

    /// Whether it states nothing itself: it is a placeholder such as `(none)`, or a paragraph that
    /// leads into a list.
    pub fn is_filler(&self) -> bool {
        self.detail.is_empty()
            && (is_placeholder(&self.text) || self.paragraph && self.text.ends_with(':'))
    }

    /// A goal of one line reads best as a paragraph.
    pub(super) fn into_goal(self) -> Self {
        Self { paragraph: !self.text.contains('\n'), ..self }
    }

    /// Whether its text could be a task's id, such as `bd-12`.
    pub(super) fn is_id(&self) -> bool {
        let has_mark = self.text.contains(|c: char| c == '-' || c.is_ascii_digit());
        has_mark && !self.text.contains(char::is_whitespace)
    }

    /// Neighbours share one buffer, so a long topic is not read again for each.
    pub(crate) fn shares_topic(&self, other: &Self) -> bool {
        core::ptr::eq(self.topic.as_str(), other.topic.as_str()) || self.topic == other.topic
    }
}

/// Whether it says only that there is nothing to say, as `None specified so far` does.
fn is_placeholder(text: &str) -> bool {
    const FIRST: &str = "none nothing no n/a";
    const LATER: &str = "yet so far currently now right for at this the time moment present by \
        user were was are is specified mentioned stated identified known given explicit explicitly \
        made pending remaining blockers blocked decisions constraints preferences tasks";
    let is_in = |list: &str, word: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let words =
        text.split_whitespace().map(|it| it.trim_matches(|c: char| c.is_ascii_punctuation()));
    let mut words = words.filter(|word| !word.is_empty()).peekable();
    let Some(first) = words.next() else { return true };
    // A bare "no" is an answer.
    let is_answer = first.eq_ignore_ascii_case("no") && words.peek().is_none();
    is_in(FIRST, first) && !is_answer && words.all(|word| is_in(LATER, word))
}

macro_rules! item_from {
    ($($source:ty),*) => {$(
        impl From<$source> for Item {
            fn from(text: $source) -> Self {
                Self::new(text)
            }
        }
    )*};
}

item_from!(&str, String, Text);
