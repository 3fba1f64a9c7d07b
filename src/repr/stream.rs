//! A repr at work on JSON that arrives in chunks.

use alloc::boxed::Box;
use core::fmt;

use super::builder::Builder;
use super::error::Error;
use super::event::{Opening, Scalar, Sink, Text};
use super::focus::{Focus, Pointer};
use super::json::Reader;
use super::limits::Limits;
use super::shape::Cause;
use super::{Repr, Shown};
use crate::writable::writable;

/// Takes JSON or JSON Lines as it arrives, in flat memory. Made by [`Repr::stream`].
///
/// Chunks may end anywhere. It also implements [`fmt::Write`] and, with the `std` feature,
/// `io::Write`; neither ever fails.
///
/// ```
/// let mut stream = hayloft::Repr::default().stream();
/// stream.push(r#"{"done": [1, 2"#);
/// assert!(stream.snapshot()?.text.contains("cut off at line 1, column 15"));
/// stream.push(b"]}");
/// assert_eq!(stream.finish()?.text, r#"{"done":[1,2]}"#);
/// # Ok::<(), hayloft::repr::Error>(())
/// ```
#[derive(Clone)]
pub struct Stream {
    repr: Repr,
    reader: Reader,
    target: Target,
    /// A line end that the reader has not seen. If nothing follows, an editor or a shell put it
    /// there, and it must not turn cut-off JSON into an error.
    line_end: &'static [u8],
    error: Option<Error>,
}

#[derive(Clone)]
enum Target {
    All(Box<Builder>),
    Part(Box<Readings>),
}

/// A pointer means one thing in a document and another in JSON Lines, and only a second document
/// tells which of the two the input is.
#[derive(Clone)]
struct Readings([Focus; 2]);

impl Stream {
    pub(super) fn new(repr: Repr, pointer: Pointer) -> Self {
        let limits = Limits::new(&repr.budget);
        let (reader, builder) =
            (Reader::new(limits.long_text.max(pointer.longest_key())), Builder::new(limits, true));
        let target = if pointer.is_root() {
            Target::All(Box::new(builder))
        } else {
            Target::Part(Box::new(Readings([
                Focus::new(builder.clone(), pointer.clone()),
                Focus::in_lines(builder, pointer),
            ])))
        };
        Self { repr, reader, target, line_end: b"", error: None }
    }

    /// Adds the next chunk: a `&[u8]`, a `&str`, a `Bytes`, a `Vec<u8>`. After a fault in the
    /// input, chunks are ignored.
    pub fn push(&mut self, chunk: impl AsRef<[u8]>) {
        self.push_bytes(chunk.as_ref());
    }

    fn push_bytes(&mut self, chunk: &[u8]) {
        match (self.line_end, chunk) {
            (_, []) => {}
            (b"\r", b"\n") => self.line_end = b"\r\n",
            (held, _) => {
                let ends: [&[u8]; 3] = [b"\r\n", b"\n", b"\r"];
                self.line_end =
                    ends.into_iter().find(|end| chunk.ends_with(end)).unwrap_or_default();
                self.read(held);
                self.read(&chunk[..chunk.len() - self.line_end.len()]);
            }
        }
    }

    fn read(&mut self, bytes: &[u8]) {
        if self.error.is_none() {
            let outcome = match &mut self.target {
                Target::All(builder) => self.reader.push(bytes, &mut **builder),
                Target::Part(readings) => self.reader.push(bytes, &mut **readings),
            };
            self.error = outcome.err();
        }
    }

    /// Why the input is not JSON, once that is known. A host can stop reading then.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    /// The result so far.
    ///
    /// # Errors
    ///
    /// As for [`finish`](Self::finish).
    pub fn snapshot(&self) -> Result<Shown, Error> {
        self.clone().finish()
    }

    /// The result. Input that stops mid-value gives the shape so far, and says where it stopped.
    ///
    /// # Errors
    ///
    /// The input is empty or not JSON, or the stream's pointer leads nowhere.
    pub fn finish(mut self) -> Result<Shown, Error> {
        if let Some(error) = self.error {
            return Err(error);
        }
        let shape = match self.target {
            Target::All(mut builder) => {
                let stop = self.reader.finish(&mut *builder)?;
                builder.finish(stop.map(Cause::CutOff))
            }
            Target::Part(readings) => {
                let [document, lines] = readings.0;
                let mut focus = if self.reader.documents() > 1 { lines } else { document };
                let is_found = focus.is_found();
                let stop = self.reader.finish(&mut focus)?;
                focus.finish(stop.filter(|_| !is_found).map(Cause::CutOff))?
            }
        };
        Ok(self.repr.show(shape))
    }

    pub(super) fn hint(self, hint: &str) -> Self {
        Self { repr: self.repr.hint(hint), ..self }
    }

    /// Whether the first value is a list or an object.
    pub(super) fn is_structured(&self) -> bool {
        self.reader.is_structured()
    }
}

impl Sink for Readings {
    fn steady(&mut self) -> Option<&mut Builder> {
        let idle = self.0.iter().position(Focus::ignores_item)?;
        self.0[1 - idle].steady()
    }

    fn item(&mut self) {
        self.0.iter_mut().for_each(Focus::item);
    }

    fn key(&mut self, key: Text<'_>) {
        self.0.iter_mut().for_each(|focus| focus.key(key));
    }

    fn scalar(&mut self, scalar: Scalar<Text<'_>>) {
        self.0.iter_mut().for_each(|focus| focus.scalar(scalar));
    }

    fn open(&mut self, opening: Opening) {
        self.0.iter_mut().for_each(|focus| focus.open(opening));
    }

    fn close(&mut self) {
        self.0.iter_mut().for_each(Focus::close);
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream")
            .field("repr", &self.repr)
            .field("error", &self.error)
            .finish_non_exhaustive()
    }
}

writable!(Stream);
