//! Reads a call's arguments as models send them: nulls, blanks and zeros for what they don't use,
//! numbers as strings, and handles with their surroundings.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Refusal;
use super::frame::quoted;
use super::tool::ARGUMENTS;
use crate::jsonl::{self, Value};
use crate::stash::Handle;

const MAX_FIND_BYTES: usize = 1_000;
const NOT_AN_OBJECT: &str =
    r#"the arguments must be one JSON object, such as {"handle":"out7-3fa91c","start_line":1}"#;

/// A position of zero was not given.
#[derive(Default)]
pub(super) struct Arguments {
    handle: Option<String>,
    pub(super) start_line: i64,
    pub(super) end_line: i64,
    pub(super) start_byte: i64,
    pub(super) end_byte: i64,
    pub(super) find: Option<String>,
    pub(super) context: Option<u64>,
    pub(super) ignore_case: bool,
    pub(super) pointer: Option<String>,
    pub(super) raw: bool,
    query: Option<String>,
    pub(super) skip: u64,
}

pub(super) enum Name {
    Item(Handle),
    /// A handle's number, with its fingerprint missing or cut short.
    Partial(u64),
    Entry {
        id: String,
        part: Option<usize>,
    },
}

impl Arguments {
    pub(super) fn parse(json: &str) -> Result<Self, Refusal> {
        let written_twice = jsonl::parse(json, |value| value.str().map(String::from)).flatten();
        let mut arguments = match written_twice.as_deref().unwrap_or(json).trim() {
            "" | "null" => Self::default(),
            json => jsonl::parse(json, Self::read).ok_or(NOT_AN_OBJECT)??,
        };
        if arguments.handle.is_some() && arguments.find.is_none() && arguments.query.is_some() {
            (arguments.find, arguments.ignore_case) = (arguments.query.take(), true);
        }
        if arguments.find.as_ref().is_some_and(|find| find.len() > MAX_FIND_BYTES) {
            return Err(format!("`find` may be up to {MAX_FIND_BYTES} bytes; send a part of it"));
        }
        Ok(arguments)
    }

    /// The words to search all items for.
    pub(super) fn search(&self) -> Option<&str> {
        self.query.as_deref().or(self.find.as_deref()).filter(|_| self.handle.is_none())
    }

    pub(super) fn has_range(&self) -> bool {
        [self.start_line, self.end_line, self.start_byte, self.end_byte] != [0; 4]
    }

    pub(super) fn name(&self) -> Result<Option<Name>, Refusal> {
        let Some(text) = &self.handle else {
            let reads_one = self.search().is_none() && (self.has_range() || self.pointer.is_some());
            let missing = "`handle` is missing: name what to read, or send no arguments for a list";
            return if reads_one { Err(missing.into()) } else { Ok(None) };
        };
        let forms = "send one such as out7-3fa91c, note2-0b44de or #42, or no arguments for a list";
        Name::find_in(text).map(Some).ok_or(format!("{} is not a handle; {forms}", quoted(text)))
    }

    fn read(object: Value<'_>) -> Result<Self, Refusal> {
        object.is_object().then_some(()).ok_or(NOT_AN_OBJECT)?;
        let mut arguments = Self::default();
        for (key, value) in object.members() {
            let text = value.str().unwrap_or(Cow::from(value.raw()));
            if !text.is_empty() && value.raw() != "null" {
                arguments.set(&key.str().unwrap_or_default(), &text, value)?;
            }
        }
        Ok(arguments)
    }

    fn set(&mut self, key: &str, text: &str, value: Value<'_>) -> Result<(), Refusal> {
        let wrong = |wanted| format!("`{key}` must be {wanted}, not {}", quoted(text));
        let is_none = ["", "null", "none"].iter().any(|it| text.trim().eq_ignore_ascii_case(it));
        let string = || match value.is_object() || value.is_array() {
            true => Err(wrong("one string")),
            false => Ok(Some(String::from(text))),
        };
        let position = || integer(text).ok_or_else(|| wrong("a whole number"));
        let count = || u64::try_from(position()?).map_err(|_| wrong("0 or more"));
        let flag = || boolean(text).ok_or_else(|| wrong("true or false"));
        match &*key.to_ascii_lowercase().replace(['_', '-'], "") {
            "find" | "pattern" | "grep" => self.find = string()?,
            _ if is_none => {}
            "handle" | "id" => self.handle = Some(text.into()),
            "startline" => self.start_line = position()?,
            "endline" => self.end_line = position()?,
            "startbyte" => self.start_byte = position()?,
            "endbyte" => self.end_byte = position()?,
            "context" => self.context = Some(count()?),
            "ignorecase" => self.ignore_case = flag()?,
            "pointer" => self.pointer = string()?,
            "raw" => self.raw = flag()?,
            "query" | "search" => self.query = string()?,
            "skip" => self.skip = count()?,
            _ => {
                let names = ARGUMENTS.map(|(name, ..)| name).join(", ");
                return Err(format!("there is no argument {}; there are {names}", quoted(key)));
            }
        }
        Ok(())
    }
}

impl Name {
    /// The one name in `text`, which may be in quotes or be a whole marker.
    fn find_in(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"#-.".contains(c));
        let words: Vec<_> =
            words.map(|word| word.trim_matches(['.', '-'])).filter(|it| !it.is_empty()).collect();
        let name = |word: &&str| Self::item(word).or_else(|| Self::entry(word.strip_prefix('#')?));
        let mut names = words.iter().filter_map(name);
        match (names.next(), names.next(), &words[..]) {
            (Some(name), None, _) => Some(name),
            (None, _, [number] | ["#" | "entry", number]) => Self::entry(number),
            _ => None,
        }
    }

    fn item(word: &str) -> Option<Self> {
        let word = word.trim_start_matches('#');
        let partial = || Some(Self::Partial(Handle::parse_start(word.split('-').next()?)?.1));
        word.parse().ok().map(Self::Item).or_else(partial)
    }

    fn entry(word: &str) -> Option<Self> {
        let (id, part) = match word.split_once('.') {
            Some((id, part)) => (id, Some(part.parse().ok()?)),
            None => (word, None),
        };
        id.starts_with(|c: char| c.is_ascii_digit()).then(|| Self::Entry { id: id.into(), part })
    }
}

/// Such as `12`, `12.0`, `1e3` or `1,200`. One that is too large becomes the largest.
fn integer(text: &str) -> Option<i64> {
    let text = text.trim();
    let is_grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    let number: f64 = text.replace(',', "").parse().ok().filter(|_| is_grouped)?;
    (libm::trunc(number) == number).then_some(number as i64)
}

fn boolean(text: &str) -> Option<bool> {
    match &*text.trim().to_ascii_lowercase() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}
