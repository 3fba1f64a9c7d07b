//! A cheap recording of the start of one item, which can be played back later.

use alloc::vec::Vec;

use super::event::{About, Kind, Scalar, Text};

/// Tokens as bytes: a tag, then what the tag calls for.
#[derive(Clone, Debug, Default)]
pub(super) struct Tape(Vec<u8>);

#[derive(Clone, Copy, Debug)]
pub(super) enum Token<'a> {
    Scalar(Scalar<Text<'a>>),
    Key(Text<'a>),
    Open(Kind),
    /// The name of the type that has just opened.
    Label(Text<'a>),
    /// The true length of the container, of which the tape may hold only the first items.
    Close(u64),
}

mod tag {
    pub(super) const NULL: u8 = 0;
    pub(super) const FALSE: u8 = 1;
    pub(super) const TRUE: u8 = 2;
    pub(super) const INT: u8 = 3;
    pub(super) const DOUBLE: u8 = 4;
    pub(super) const SINGLE: u8 = 5;
    pub(super) const UNREAD: u8 = 6;
    pub(super) const TEXT: u8 = 7;
    pub(super) const KEY: u8 = 8;
    pub(super) const LABEL: u8 = 9;
    pub(super) const LIST: u8 = 10;
    pub(super) const OBJECT: u8 = 11;
    pub(super) const CLOSE: u8 = 12;
    /// All that follows is JSON text.
    pub(super) const JSON: u8 = 13;
}

impl Tape {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Appends a token, with at most `text_size` bytes of the start of its text.
    #[inline(always)]
    pub(super) fn push(&mut self, token: Token<'_>, text_size: usize) {
        match token {
            Token::Scalar(Scalar::Null) => self.0.push(tag::NULL),
            Token::Scalar(Scalar::Bool(value)) => self.0.push(tag::FALSE + u8::from(value)),
            Token::Scalar(Scalar::Int(value)) => self.tagged(tag::INT, value.to_le_bytes()),
            Token::Scalar(Scalar::Double(value)) => self.tagged(tag::DOUBLE, value.to_le_bytes()),
            Token::Scalar(Scalar::Single(value)) => self.tagged(tag::SINGLE, value.to_le_bytes()),
            Token::Scalar(Scalar::Unread) => self.0.push(tag::UNREAD),
            Token::Scalar(Scalar::Text(text) | Scalar::Number(_, text)) => {
                self.text(tag::TEXT, text, text_size)
            }
            Token::Key(text) => self.text(tag::KEY, text, text_size),
            Token::Label(text) => self.text(tag::LABEL, text, text_size),
            Token::Open(Kind::List) => self.0.push(tag::LIST),
            Token::Open(Kind::Object) => self.0.push(tag::OBJECT),
            Token::Close(len) => self.tagged(tag::CLOSE, len.to_le_bytes()),
        }
    }

    #[inline(always)]
    fn tagged<const N: usize>(&mut self, tag: u8, bytes: [u8; N]) {
        self.0.push(tag);
        self.0.extend_from_slice(&bytes);
    }

    #[inline(always)]
    fn text(&mut self, tag: u8, text: Text<'_>, size: usize) {
        let Text { head, tail, about } = text.clip(size);
        // `Limits::record_text` keeps both lengths far below 2^16.
        let [low, high] = (head.len() as u16).to_le_bytes();
        self.0.extend_from_slice(&[tag, u8::from(about.raw) | u8::from(about.cut) << 1, low, high]);
        self.0.extend_from_slice(head);
        if about.cut {
            self.0.extend_from_slice(&about.chars.to_le_bytes());
            self.0.extend_from_slice(&(tail.len() as u16).to_le_bytes());
            self.0.extend_from_slice(tail);
        }
    }

    /// Holds an item as JSON text, which is cheaper than tokens. It must be developed to be played.
    #[inline(always)]
    pub(super) fn push_json(&mut self, json: &[u8]) {
        self.0.push(tag::JSON);
        self.0.extend_from_slice(json);
    }

    pub(super) fn json(&self) -> Option<&[u8]> {
        self.0.strip_prefix(&[tag::JSON])
    }

    pub(super) fn play(&self) -> Player<'_> {
        Player(&self.0)
    }

    /// The key, if this is the recording of an object's entry.
    pub(super) fn key(&self) -> Option<Text<'_>> {
        self.play().key()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Player<'a>(&'a [u8]);

impl<'a> Player<'a> {
    /// Takes the next token if it is a key.
    pub(super) fn key(&mut self) -> Option<Text<'a>> {
        self.0 = self.0.strip_prefix(&[tag::KEY])?;
        self.text()
    }

    /// Takes the next token if it is a label.
    pub(super) fn label(&mut self) -> Option<Text<'a>> {
        self.0 = self.0.strip_prefix(&[tag::LABEL])?;
        self.text()
    }

    /// Takes a scalar or the opening of a container. There is none if the source failed after a key.
    pub(super) fn value(&mut self) -> Token<'a> {
        let is_there = self.has_item() && !self.0.starts_with(&[tag::KEY]);
        is_there.then(|| self.next()).flatten().unwrap_or(Token::Scalar(Scalar::Unread))
    }

    /// Whether more of the open container is on the tape.
    pub(super) fn has_item(&self) -> bool {
        self.0.first().is_some_and(|&tag| tag != tag::CLOSE)
    }

    /// Passes over an item, or a key and its value.
    pub(super) fn skip_item(&mut self) {
        self.key();
        if let Token::Open(_) = self.value() {
            self.finish_container();
        }
    }

    /// Passes over the rest of the open container, and gives its length.
    pub(super) fn finish_container(&mut self) -> u64 {
        let mut depth = 0_usize;
        for token in self {
            match token {
                Token::Close(len) if depth == 0 => return len,
                Token::Close(_) => depth -= 1,
                Token::Open(_) => depth += 1,
                _ => {}
            }
        }
        0
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn sized(&mut self) -> Option<&'a [u8]> {
        let len = u16::from_le_bytes(self.array()?);
        self.0.split_off(..len.into())
    }

    fn text(&mut self) -> Option<Text<'a>> {
        let [flags] = self.array()?;
        let (head, raw) = (self.sized()?, flags & 1 != 0);
        if flags & 2 == 0 {
            let chars = bytecount::num_chars(head) as u64;
            return Some(Text { head, tail: &[], about: About { chars, cut: false, raw } });
        }
        let chars = u64::from_le_bytes(self.array()?);
        Some(Text { head, tail: self.sized()?, about: About { chars, cut: true, raw } })
    }
}

impl<'a> Iterator for Player<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        Some(match *self.0.split_off_first()? {
            tag::NULL => Token::Scalar(Scalar::Null),
            tag @ (tag::FALSE | tag::TRUE) => Token::Scalar(Scalar::Bool(tag == tag::TRUE)),
            tag::INT => Token::Scalar(Scalar::Int(i128::from_le_bytes(self.array()?))),
            tag::DOUBLE => Token::Scalar(Scalar::Double(f64::from_le_bytes(self.array()?))),
            tag::SINGLE => Token::Scalar(Scalar::Single(f32::from_le_bytes(self.array()?))),
            tag::TEXT => Token::Scalar(Scalar::Text(self.text()?)),
            tag::KEY => Token::Key(self.text()?),
            tag::LABEL => Token::Label(self.text()?),
            tag::LIST => Token::Open(Kind::List),
            tag::OBJECT => Token::Open(Kind::Object),
            tag::CLOSE => Token::Close(u64::from_le_bytes(self.array()?)),
            _ => Token::Scalar(Scalar::Unread),
        })
    }
}
