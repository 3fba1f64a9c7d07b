//! What every source says about a value, one piece at a time.

use alloc::boxed::Box;

use super::builder::Builder;

/// Takes a value apart from the outside in. Every value follows an `item` or a `key`: the top level
/// is a list of documents.
pub(super) trait Sink {
    fn item(&mut self);
    fn key(&mut self, key: Text<'_>);
    fn scalar(&mut self, scalar: Scalar<Text<'_>>);
    fn open(&mut self, opening: Opening);
    fn close(&mut self);

    /// The builder, if its next item may be skimmed.
    #[inline(always)]
    fn steady(&mut self) -> Option<&mut Builder> {
        None
    }
}

/// What is known about a container when it opens.
#[derive(Clone, Copy, Debug)]
pub(super) struct Opening {
    pub(super) kind: Kind,
    /// The length that the source promises.
    pub(super) len: Option<u64>,
    /// Whether the keys may come in a hash map's order, which must not reach the output.
    pub(super) unordered: bool,
}

impl From<Kind> for Opening {
    #[inline(always)]
    fn from(kind: Kind) -> Self {
        Self { kind, len: None, unordered: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    List,
    Object,
}

impl Kind {
    pub(super) fn brackets(self) -> (char, char) {
        match self {
            Self::List => ('[', ']'),
            Self::Object => ('{', '}'),
        }
    }
}

/// A value that holds no other. `T` is where its text lives.
#[derive(Clone, Copy, Debug)]
pub(super) enum Scalar<T> {
    Null,
    Bool(bool),
    Int(i128),
    Double(f64),
    Single(f32),
    /// Any other JSON number: the nearest double, and its spelling.
    Number(f64, T),
    Text(T),
    /// A value that lies too deep, or in which the input ends.
    Unread,
}

impl<T> Scalar<T> {
    #[inline(always)]
    pub(super) fn map<'a, U>(&'a self, convert: impl FnOnce(&'a T) -> U) -> Scalar<U> {
        match *self {
            Self::Null => Scalar::Null,
            Self::Bool(value) => Scalar::Bool(value),
            Self::Int(value) => Scalar::Int(value),
            Self::Double(value) => Scalar::Double(value),
            Self::Single(value) => Scalar::Single(value),
            Self::Number(value, ref text) => Scalar::Number(value, convert(text)),
            Self::Text(ref text) => Scalar::Text(convert(text)),
            Self::Unread => Scalar::Unread,
        }
    }
}

/// A string or a key, or the two ends of a long one. It is UTF-8 that may hold lone surrogates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Text<'a> {
    pub(super) head: &'a [u8],
    /// Empty unless the text is cut.
    pub(super) tail: &'a [u8],
    pub(super) about: About,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct About {
    /// The length of the whole text, in code points.
    pub(super) chars: u64,
    /// Whether something is missing after the head.
    pub(super) cut: bool,
    /// Whether this is the spelling of a value that is no string, such as `b'\x00'` or `1e400`.
    pub(super) raw: bool,
}

impl<'a> Text<'a> {
    #[inline(always)]
    pub(super) fn new(text: &'a str) -> Self {
        let chars = if is_ascii(text.as_bytes()) {
            text.len()
        } else {
            bytecount::num_chars(text.as_bytes())
        };
        Self::counted(text.as_bytes(), chars as u64)
    }

    #[inline(always)]
    pub(super) fn counted(bytes: &'a [u8], chars: u64) -> Self {
        Self { head: bytes, tail: &[], about: About { chars, cut: false, raw: false } }
    }

    pub(super) fn raw(mut self) -> Self {
        self.about.raw = true;
        self
    }

    /// The same text, with at most `size` bytes of its start and half as many of its end.
    #[inline(always)]
    pub(super) fn clip(self, size: usize) -> Self {
        if self.head.len() <= size && self.tail.len() <= size / 2 {
            return self;
        }
        let mut end = size.min(self.head.len());
        while self.head.get(end).is_some_and(|&byte| continues(byte)) {
            end -= 1;
        }
        let (head, rest) = self.head.split_at(end);
        let rest = if self.about.cut { self.tail } else { rest };
        if !self.about.cut && rest.len() <= size / 2 {
            return self;
        }
        let tail = &rest[rest.len().saturating_sub(size / 2)..];
        let tail = &tail[tail.iter().take_while(|&&byte| continues(byte)).count()..];
        Self { head, tail, about: About { cut: true, ..self.about } }
    }

    /// The order of keys that have none of their own: by bytes, but 9 comes before 10.
    pub(super) fn order(self) -> (usize, &'a [u8], &'a [u8], u64) {
        let is_number = self.head.iter().all(u8::is_ascii_digit);
        (
            if is_number { self.head.len() } else { usize::MAX },
            self.head,
            self.tail,
            self.about.chars,
        )
    }
}

/// A [`Text`] that owns its bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Clip {
    bytes: Box<[u8]>,
    seam: usize,
    about: About,
}

impl Clip {
    pub(super) fn new(text: Text<'_>) -> Self {
        Self {
            bytes: [text.head, text.tail].concat().into(),
            seam: text.head.len(),
            about: text.about,
        }
    }

    pub(super) fn text(&self) -> Text<'_> {
        let (head, tail) = self.bytes.split_at(self.seam);
        Text { head, tail, about: self.about }
    }

    #[inline(always)]
    pub(super) fn matches(&self, text: Text<'_>) -> bool {
        if text.about.cut {
            return self.about == text.about && self.text().order() == text.order();
        }
        same(&self.bytes, text.head) && !self.about.cut && self.about.raw == text.about.raw
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The heap that this holds, in bytes.
    pub(super) fn weight(&self) -> usize {
        self.bytes.len()
    }
}

/// Whether `byte` is in the middle of a code point.
pub(super) fn continues(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// `a == b`, without a call for the short texts that keys and enumerations are made of.
#[inline(always)]
pub(super) fn same(a: &[u8], b: &[u8]) -> bool {
    #[inline(always)]
    fn ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        (a.first_chunk::<N>() == b.first_chunk()) & (a.last_chunk::<N>() == b.last_chunk())
    }
    a.len() == b.len()
        && match b.len() {
            ..2 => a.first() == b.first(),
            2..4 => ends::<2>(a, b),
            4..8 => ends::<4>(a, b),
            8..=16 => ends::<8>(a, b),
            _ => a == b,
        }
}

/// `bytes.is_ascii()`, without a loop for short texts.
#[inline(always)]
fn is_ascii(bytes: &[u8]) -> bool {
    match (bytes.first_chunk(), bytes.last_chunk(), bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&a), Some(&b), ..) if bytes.len() <= 16 => {
            (u64::from_ne_bytes(a) | u64::from_ne_bytes(b)) & 0x8080_8080_8080_8080 == 0
        }
        (None, _, Some(&a), Some(&b)) => {
            (u32::from_ne_bytes(a) | u32::from_ne_bytes(b)) & 0x8080_8080 == 0
        }
        _ => bytes.is_ascii(),
    }
}

/// Adds `bytes` to an FNV-1a hash.
pub(super) fn hash(state: u32, bytes: &[u8]) -> u32 {
    bytes.iter().fold(state, |state, &byte| (state ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
