//! Reads JSON and JSON Lines from chunks of any size, without recursion and in flat memory.
//!
//! A token that lies within one chunk and is of a common form is read in place. Any other goes
//! through a resumable reader, which must tell the sink exactly the same.

mod nesting;
mod number;
mod numbers;
mod skim;
mod string;

use self::nesting::Nesting;
use self::number::NumberReader;
use self::skim::Skimmer;
use self::string::StringReader;
use super::builder::Builder;
use super::error::{Error, Fault, Position, Syntax};
use super::event::{Kind, Scalar, Sink, Text};

/// Each open container costs one bit.
pub(super) const MAX_NESTING: usize = 1_000_000;

const BOM: &[u8] = "\u{feff}".as_bytes();

/// A fault, and its offset from the start of the chunk. A token may have begun in an earlier one.
type Flaw = (Syntax, isize);

#[derive(Clone, Debug)]
pub(super) struct Reader {
    expect: Expect,
    token: Token,
    string: StringReader,
    number: NumberReader,
    skimmer: Skimmer,
    nesting: Nesting,
    documents: u64,
    structured: bool,
    /// The bytes in earlier chunks.
    offset: u64,
    line: u64,
    line_offset: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Expect {
    Document,
    Newline,
    FirstItem,
    Item,
    AfterItem,
    FirstKey,
    Key,
    Colon,
    Member,
    AfterMember,
}

/// The token in which the last chunk ended.
#[derive(Clone, Copy, Debug)]
enum Token {
    None,
    String,
    Number,
    Word { word: &'static [u8], matched: usize },
}

impl Reader {
    /// A reader that passes on at least `keep` bytes of a long string.
    pub(super) fn new(keep: usize) -> Self {
        Self {
            expect: Expect::Document,
            token: Token::None,
            string: StringReader::new(keep),
            number: NumberReader::new(keep),
            skimmer: Skimmer::default(),
            nesting: Nesting::default(),
            documents: 0,
            structured: false,
            offset: 0,
            line: 1,
            line_offset: 0,
        }
    }

    /// How many top-level values have begun.
    pub(super) fn documents(&self) -> u64 {
        self.documents
    }

    /// Whether the first value is a list or an object.
    pub(super) fn is_structured(&self) -> bool {
        self.structured
    }

    pub(super) fn push(&mut self, chunk: &[u8], sink: &mut impl Sink) -> Result<(), Error> {
        self.read(chunk, sink).map_err(|(syntax, at)| self.error(syntax, at))?;
        self.offset += chunk.len() as u64;
        Ok(())
    }

    /// Ends the input, and gives its position if it stops mid-value. Containers are left open.
    pub(super) fn finish(&mut self, sink: &mut impl Sink) -> Result<Option<Position>, Error> {
        let nested = self.nesting.depth > 0;
        match self.token {
            Token::Number if !nested && self.number.is_complete() => {
                sink.scalar(self.number.scalar());
                return Ok(None);
            }
            Token::String if self.expects_key() => {}
            Token::String => sink.scalar(self.string.unfinished()),
            Token::None if self.documents == 0 => return Err(self.error(Syntax::Empty, 0)),
            // A scrap such as `t` or `-` is more likely text than the start of JSON.
            Token::Number | Token::Word { .. } if !nested && self.documents <= 1 => {
                return Err(self.error(Syntax::Expected("a value"), 0));
            }
            Token::Number | Token::Word { .. } => sink.scalar(Scalar::Unread),
            Token::None if !nested => return Ok(None),
            Token::None if matches!(self.expect, Expect::Colon | Expect::Member) => {
                sink.scalar(Scalar::Unread)
            }
            Token::None => {}
        }
        Ok(Some(self.position(0)))
    }

    fn read(&mut self, chunk: &[u8], sink: &mut impl Sink) -> Result<(), Flaw> {
        let mut at = self.resume(chunk, 0, sink)?;
        while let Some(&byte) = chunk.get(at) {
            if byte <= b' ' {
                at = self.space(chunk, at)?;
                continue;
            }
            at = match (self.expect, byte) {
                (Expect::AfterItem, b',') => self.step(Expect::Item, at),
                (Expect::AfterMember, b',') => self.step(Expect::Key, at),
                (Expect::Colon, b':') => self.step(Expect::Member, at),
                (Expect::FirstItem | Expect::AfterItem, b']')
                | (Expect::FirstKey | Expect::AfterMember, b'}') => {
                    self.close(sink);
                    at + 1
                }
                (Expect::FirstKey | Expect::Key, b'"') => self.key(chunk, at + 1, sink)?,
                (Expect::Document, 0xEF) => self.word(BOM, 0, chunk, at, sink)?,
                (Expect::Document | Expect::FirstItem | Expect::Item | Expect::Member, _) => {
                    self.item(chunk, at, sink)?
                }
                _ => return Err(self.unexpected(byte, at)),
            };
        }
        Ok(())
    }

    /// Reads a value, which is an item unless it follows a key.
    #[inline(always)]
    fn item(&mut self, chunk: &[u8], at: usize, sink: &mut impl Sink) -> Result<usize, Flaw> {
        if self.expect != Expect::Member {
            let (opens, in_list) = (matches!(chunk[at], b'[' | b'{'), self.nesting.depth > 0);
            if !in_list {
                self.structured |= self.documents == 0 && opens;
                self.documents += 1;
            }
            if (opens || in_list)
                && let Some(end) = sink.steady().and_then(|builder| self.skim(builder, chunk, at))
            {
                return Ok(end);
            }
            sink.item();
        }
        self.value(chunk, at, sink)
    }

    #[inline(never)]
    fn skim(&mut self, builder: &mut Builder, chunk: &[u8], at: usize) -> Option<usize> {
        let (bytes, in_list) = (&chunk[at..], self.nesting.depth > 0);
        let starts_number = matches!(bytes[0], b'-' | b'0'..=b'9');
        let read = match starts_number.then(|| numbers::skim(builder, bytes)).flatten() {
            Some(read) => read,
            None => {
                let read = self.skimmer.skim(
                    builder,
                    bytes,
                    in_list,
                    &mut self.string,
                    &mut self.number,
                )?;
                self.end_value();
                read
            }
        };
        if read.lines > 0 {
            self.line += read.lines;
            self.line_offset = self.offset + (at + read.line_start) as u64;
        }
        Some(at + read.len)
    }

    #[inline(always)]
    fn step(&mut self, expect: Expect, at: usize) -> usize {
        self.expect = expect;
        at + 1
    }

    #[inline(always)]
    fn space(&mut self, chunk: &[u8], at: usize) -> Result<usize, Flaw> {
        match chunk[at] {
            b'\r' if self.expect == Expect::Newline => self.expect = Expect::Document,
            b' ' | b'\t' | b'\r' => {}
            b'\n' => {
                self.line += 1;
                self.line_offset = self.offset + at as u64 + 1;
                if self.expect == Expect::Newline {
                    self.expect = Expect::Document;
                }
            }
            byte => return Err(self.unexpected(byte, at)),
        }
        Ok(at + 1 + indent(&chunk[at + 1..]))
    }

    #[inline(always)]
    fn key(&mut self, chunk: &[u8], at: usize, sink: &mut impl Sink) -> Result<usize, Flaw> {
        let Some(key) = string::plain(&chunk[at..]) else {
            return self.begin_string(chunk, at, sink);
        };
        sink.key(Text::counted(key, key.len() as u64));
        self.expect = Expect::Colon;
        Ok(at + key.len() + 1)
    }

    #[inline(always)]
    fn value(&mut self, chunk: &[u8], at: usize, sink: &mut impl Sink) -> Result<usize, Flaw> {
        let end = match chunk[at] {
            b'"' => {
                let Some(text) = string::plain(&chunk[at + 1..]) else {
                    return self.begin_string(chunk, at + 1, sink);
                };
                sink.scalar(Scalar::Text(Text::counted(text, text.len() as u64)));
                at + text.len() + 2
            }
            b'-' | b'0'..=b'9' => {
                let Some((number, len)) = number::plain(&chunk[at..], |_| false) else {
                    self.number.begin();
                    self.token = Token::Number;
                    return self.resume(chunk, at, sink);
                };
                sink.scalar(number);
                at + len
            }
            b'[' => return self.open(Kind::List, at, sink),
            b'{' => return self.open(Kind::Object, at, sink),
            b't' => return self.word(b"true", 0, chunk, at, sink),
            b'f' => return self.word(b"false", 0, chunk, at, sink),
            b'n' => return self.word(b"null", 0, chunk, at, sink),
            byte => return Err(self.unexpected(byte, at)),
        };
        self.end_value();
        Ok(end)
    }

    #[inline(always)]
    fn end_value(&mut self) {
        self.expect = match self.expect {
            Expect::Member => Expect::AfterMember,
            Expect::Document => Expect::Newline,
            _ => Expect::AfterItem,
        };
    }

    fn open(&mut self, kind: Kind, at: usize, sink: &mut impl Sink) -> Result<usize, Flaw> {
        if self.nesting.depth == MAX_NESTING {
            return Err((Syntax::TooDeep, at as isize));
        }
        self.nesting.push(kind);
        sink.open(kind.into());
        Ok(match kind {
            Kind::List => self.step(Expect::FirstItem, at),
            Kind::Object => self.step(Expect::FirstKey, at),
        })
    }

    fn close(&mut self, sink: &mut impl Sink) {
        sink.close();
        self.expect = match self.nesting.pop() {
            None => Expect::Newline,
            Some(Kind::List) => Expect::AfterItem,
            Some(Kind::Object) => Expect::AfterMember,
        };
    }

    /// Reads the rest of a word, of which `matched` bytes came earlier.
    #[inline(always)]
    fn word(
        &mut self,
        word: &'static [u8],
        matched: usize,
        chunk: &[u8],
        at: usize,
        sink: &mut impl Sink,
    ) -> Result<usize, Flaw> {
        let (wanted, found) = (&word[matched..], &chunk[at..]);
        if !found.starts_with(wanted) {
            if !wanted.starts_with(found) {
                return Err((Syntax::Expected("a value"), at as isize - matched as isize));
            }
            self.token = Token::Word { word, matched: matched + found.len() };
            return Ok(chunk.len());
        }
        self.token = Token::None;
        if word == BOM {
            self.line_offset += BOM.len() as u64;
        } else {
            sink.scalar(if word == b"null" { Scalar::Null } else { Scalar::Bool(word == b"true") });
            self.end_value();
        }
        Ok(at + wanted.len())
    }

    fn begin_string(
        &mut self,
        chunk: &[u8],
        at: usize,
        sink: &mut impl Sink,
    ) -> Result<usize, Flaw> {
        self.string.begin();
        self.token = Token::String;
        self.resume(chunk, at, sink)
    }

    /// Reads on in the current token, to its end or the chunk's.
    #[inline(never)]
    fn resume(&mut self, chunk: &[u8], at: usize, sink: &mut impl Sink) -> Result<usize, Flaw> {
        let end = match self.token {
            Token::None => return Ok(at),
            Token::Word { word, matched } => return self.word(word, matched, chunk, at, sink),
            Token::String => self.string.read(chunk, at)?,
            Token::Number => self.number.read(chunk, at)?,
        };
        let Some(end) = end else {
            return Ok(chunk.len());
        };
        if self.expects_key() {
            sink.key(self.string.text());
            self.expect = Expect::Colon;
        } else {
            sink.scalar(match self.token {
                Token::Number => self.number.scalar(),
                _ => Scalar::Text(self.string.text()),
            });
            self.end_value();
        }
        self.token = Token::None;
        Ok(end)
    }

    fn expects_key(&self) -> bool {
        matches!(self.expect, Expect::FirstKey | Expect::Key)
    }

    #[cold]
    fn unexpected(&self, byte: u8, at: usize) -> Flaw {
        let wanted = match self.expect {
            _ if matches!(byte, 0 | 0xFE | 0xFF) && self.offset + (at as u64) < 2 => {
                return (Syntax::Utf16, at as isize);
            }
            Expect::Document | Expect::Item | Expect::Member => "a value",
            Expect::Newline => "the end of the line",
            Expect::FirstItem => "a value or `]`",
            Expect::AfterItem => "`,` or `]`",
            Expect::FirstKey => "a key in double quotes or `}`",
            Expect::Key => "a key in double quotes",
            Expect::Colon => "`:`",
            Expect::AfterMember => "`,` or `}`",
        };
        let follows_comma = matches!(self.expect, Expect::Item | Expect::Key);
        let lacks = match byte {
            b']' | b'}' if follows_comma => "trailing commas",
            b'N' | b'I' if self.nesting.depth > 0 => "`NaN`, `None` or `Infinity`",
            b'/' | b'#' => "comments",
            b'\'' => "single quotes",
            b'`' => "code fences",
            _ => return (Syntax::Expected(wanted), at as isize),
        };
        (Syntax::Foreign(wanted, lacks), at as isize)
    }

    fn error(&self, syntax: Syntax, at: isize) -> Error {
        Fault::Syntax(syntax, self.position(at)).into()
    }

    fn position(&self, at: isize) -> Position {
        let offset = self.offset.saturating_add_signed(at as i64);
        Position { line: self.line, column: offset - self.line_offset + 1 }
    }
}

/// Counts spaces at the start of `bytes`, if not always all of them.
#[inline(always)]
fn indent(bytes: &[u8]) -> usize {
    let word = bytes.first_chunk().map_or(0, |&word| u128::from_le_bytes(word));
    (word ^ u128::from_le_bytes([b' '; 16])).trailing_zeros() as usize / 8
}
