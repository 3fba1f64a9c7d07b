//! A value in, its shape within a budget out.
//!
//! ```
//! let numbers: Vec<u32> = (0..1_000_000).collect();
//! let shown = hayloft::Repr::new(hayloft::Budget::chars(100)).value(&numbers);
//! assert_eq!(
//!     shown.text,
//!     "[shape only]\nlist(1,000,000) of int 0..999999 = [0, 1, 2, … 999,995 more, 999998, 999999]"
//! );
//! ```
//!
//! A [`Repr`] holds the options. It shows [any `Serialize` value](Repr::value), [JSON or JSON
//! Lines](Repr::json), whole or [in chunks](Repr::stream), and [a sample](Repr::sample) from
//! another process. A value that fits is shown whole, as compact JSON. [`Auto`] chooses between
//! the repr and the cap for a tool's output.
//!
//! Time is linear. Memory grows with the budget and never with the input: up to 4,000 characters,
//! the heap stays under 2 MB.

// A source (`json`, `serializer` or `remote`) sends the pieces of a value to the `builder`, which
// tallies all of them in a `schema` and records a few items as `samples`. `fold` collapses the
// maps, and `layout` spends the budget on the result.
mod alarm;
mod auto;
mod builder;
mod choices;
mod error;
mod event;
mod evidence;
mod failures;
mod focus;
mod fold;
mod gathered;
mod json;
mod layout;
mod limits;
mod node;
mod raw;
mod recorder;
mod remote;
mod samples;
mod schema;
mod serializer;
mod shape;
mod spell;
mod stream;
mod tally;
mod tape;
mod walk;
mod whole;

use alloc::string::String;
use alloc::sync::Arc;
use core::fmt;

use serde::Serialize;

pub use auto::{Auto, Output};
pub use error::Error;
pub use stream::Stream;

use crate::cap::{self, Keep};
use crate::{Budget, Cap};
use builder::Builder;
use event::Sink;
use focus::{Focus, Pointer};
use limits::Limits;
use shape::{Cause, Shape};
use walk::{Route, Walk};

/// How to show a value. Cheap to build and to clone.
///
/// ```
/// use hayloft::{Budget, Repr};
/// use serde_json::json;
///
/// let reply = json!({"blob": "x".repeat(50_000), "version": "1"});
/// let repr = Repr::new(Budget::chars(120)).hint("query `reply`");
/// assert_eq!(
///     repr.value(&reply).text,
///     "[shape only; query `reply`]\n\
///      {blob: str(50,000) \"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\"…, version: \"1\"}"
/// );
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Repr {
    budget: Budget,
    hint: Option<Arc<str>>,
    sample_size: u64,
    max_items: u64,
}

/// A text within its budget: the value, or its shape.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shown {
    /// What the model should see.
    pub text: String,
    complete: bool,
}

impl Repr {
    /// A repr that reads every item.
    pub const fn new(budget: Budget) -> Self {
        Self { budget, hint: None, sample_size: u64::MAX, max_items: 100_000_000 }
    }

    /// Tells the model how to look closer, in the first line of a shape.
    ///
    /// It is escaped as [the cap's](Cap::hint) is, and left out if it would take over half the budget.
    pub fn hint(mut self, hint: impl AsRef<str>) -> Self {
        self.hint = Some(hint.as_ref().trim()).filter(|hint| !hint.is_empty()).map(Arc::from);
        self
    }

    /// Reads only the ends and about `items` other items of a long list in a `Serialize` value.
    ///
    /// Lengths stay true, up to [`max_items`](Self::max_items). A rare key may be missed, so the
    /// text says how many items were read. Maps, lists that do not announce their length, and JSON
    /// text are always read in full.
    ///
    /// ```
    /// let repr = hayloft::Repr::default().sampling(1_000);
    /// assert!(repr.value(&vec![7; 1_000_000]).text.starts_with("[shape only; sampled]"));
    /// ```
    pub fn sampling(mut self, items: usize) -> Self {
        self.sample_size = items.max(1) as u64;
        self
    }

    /// Stops after this many items and containers of a `Serialize` value, or bytes of a `Debug`
    /// one, so that an endless one ends. The default is 100 million.
    pub fn max_items(mut self, items: u64) -> Self {
        self.max_items = items;
        self
    }

    /// The budget that results are held to.
    pub const fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Shows a value, as `serde_json` would see it. The keys of maps are sorted.
    ///
    /// If the value's `Serialize` fails, the text has the shape so far and the error.
    pub fn value<T: Serialize + ?Sized>(&self, value: &T) -> Shown {
        let (walk, cause) = self.walk(value, Pointer::default());
        self.show(Shape { sampled: walk.sampled, ..walk.focus.into_shape(cause) })
    }

    /// Shows the part of a value that a JSON Pointer names. Other parts are not serialized.
    ///
    /// ```
    /// let (repr, value) = (hayloft::Repr::default(), serde_json::json!({"rows": [[1, 2], [3]]}));
    /// assert_eq!(repr.value_at(&value, "/rows/1")?.text, "[3]");
    /// assert_eq!(
    ///     repr.value_at(&value, "/row").unwrap_err().to_string(),
    ///     "nothing at /row: the value has 1 key: rows"
    /// );
    /// # Ok::<(), hayloft::repr::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The pointer is malformed or leads nowhere.
    pub fn value_at<T: Serialize + ?Sized>(
        &self,
        value: &T,
        pointer: &str,
    ) -> Result<Shown, Error> {
        let (walk, cause) = self.walk(value, Pointer::parse(pointer)?);
        let cause = cause.filter(|_| !walk.focus.is_found());
        Ok(self.show(Shape { sampled: walk.sampled, ..walk.focus.finish(cause)? }))
    }

    /// Shows JSON or JSON Lines.
    ///
    /// ```
    /// let repr = hayloft::Repr::default();
    /// assert_eq!(repr.json("{ \"big\": 1e999 }\r\n")?.text, r#"{"big":1e999}"#);
    /// assert_eq!(repr.json("[1,\n two]").unwrap_err().position(), Some((2, 2)));
    /// # Ok::<(), hayloft::repr::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The input is empty or not JSON. Input that only stops early is no error.
    pub fn json(&self, json: impl AsRef<[u8]>) -> Result<Shown, Error> {
        self.json_at(json, "")
    }

    /// Shows the part of JSON that a JSON Pointer names. JSON Lines is a list of its records.
    ///
    /// ```
    /// let log = "{\"id\": 7}\n{\"id\": 8}\n";
    /// assert_eq!(hayloft::Repr::default().json_at(log, "/1/id")?.text, "8");
    /// # Ok::<(), hayloft::repr::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The input is empty or not JSON, or the pointer is malformed or leads nowhere.
    pub fn json_at(&self, json: impl AsRef<[u8]>, pointer: &str) -> Result<Shown, Error> {
        let mut stream = self.stream_at(pointer)?;
        stream.push(json);
        stream.finish()
    }

    /// Starts to read JSON or JSON Lines that arrives in chunks.
    pub fn stream(&self) -> Stream {
        Stream::new(self.clone(), Pointer::default())
    }

    /// Starts to read JSON or JSON Lines, of which to show the part that a JSON Pointer names.
    ///
    /// # Errors
    ///
    /// The pointer is malformed.
    pub fn stream_at(&self, pointer: &str) -> Result<Stream, Error> {
        Ok(Stream::new(self.clone(), Pointer::parse(pointer)?))
    }

    /// Shows a value of which another process has sent a sample.
    ///
    /// | Sample | Stands for |
    /// | --- | --- |
    /// | `null`, a boolean, a number, a string | itself |
    /// | `{"float": "0.1"}` | a finite number, read to the last digit |
    /// | `[SAMPLE, …]` | a list of just these items |
    /// | `{"list": [SAMPLE, …]}` | a list, by its first items |
    /// | `{"map": [[KEY, SAMPLE], …]}` | a map or an object, by its first entries |
    /// | `{"str": "…"}` | a string, by its start |
    /// | `{"repr": "…"}` | anything else, by the start of its own spelling |
    ///
    /// The last four take `"len"`, the true length in items or code points, and `"tail"`, the last
    /// items or characters. Containers take `"type"`, a name to show. A key is any sample that is
    /// no container. Other fields are ignored.
    ///
    /// ```
    /// let sample = serde_json::json!({"list": [0, 1], "tail": [99], "len": 100, "type": "tuple"});
    /// assert_eq!(
    ///     hayloft::Repr::default().sample(&sample)?.text,
    ///     "[shape only; sampled]\ntuple(100; 3 read) of int 0..99 = [0, 1, … 97 more, 99]"
    /// );
    /// # Ok::<(), hayloft::repr::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The sample is malformed, or deeper than 64 levels.
    pub fn sample(&self, sample: &serde_json::Value) -> Result<Shown, Error> {
        Ok(self.show(remote::read(sample, Limits::new(&self.budget))?))
    }

    /// Shows the start and the end of a value that has only `Debug`, through the cap.
    ///
    /// ```
    /// let shown = hayloft::Repr::default().debug(&vec![Some(1); 100_000]);
    /// assert!(shown.text.starts_with("[Some(1), ") && !shown.is_complete());
    /// ```
    pub fn debug<T: fmt::Debug + ?Sized>(&self, value: &T) -> Shown {
        let cap = Cap::new(self.budget.clone())
            .keep(Keep::HeadAndTail)
            .hint(self.hint.as_deref().unwrap_or_default());
        let mut output = Limited { stream: cap.stream(), left: Some(self.max_items) };
        let ended = fmt::write(&mut output, format_args!("{value:?}")).is_ok();
        if ended {
            let capped = output.stream.finish();
            return Shown { complete: capped.is_complete(), text: capped.text };
        }
        let note =
            if output.left.is_some() { " [formatting failed]" } else { " [stopped at the limit]" };
        let rest = self
            .budget
            .with_limit(self.budget.limit().saturating_sub(self.budget.measure(note) + 1));
        let text = output.stream.within(&rest).text + note;
        let fitting =
            [&text, note.trim_start(), "…"].into_iter().find(|text| self.budget.fits(text));
        Shown { complete: false, text: fitting.unwrap_or_default().into() }
    }

    fn walk<T: Serialize + ?Sized>(&self, value: &T, pointer: Pointer) -> (Walk, Option<Cause>) {
        let limits = Limits::new(&self.budget);
        let focus = Focus::new(Builder::new(limits, false), pointer);
        let mut walk = Walk::new(focus, limits, self.max_items, self.sample_size);
        walk.focus.item();
        let outcome = serializer::visit(&mut walk, Route::Builder, 0, value);
        walk.catch_up();
        (walk, outcome.err().map(|halt| *halt.0))
    }

    fn show(&self, mut shape: Shape) -> Shown {
        match shape.whole.take().filter(|whole| self.budget.fits(whole)) {
            Some(text) => Shown { text, complete: true },
            None => {
                let hint = self.hint.as_deref().map(cap::one_line);
                let text = self.budget.fill(|room| layout::lay_out(&shape, hint.as_deref(), room));
                Shown { text, complete: false }
            }
        }
    }
}

impl Default for Repr {
    /// Every item read, within 1,000 characters.
    fn default() -> Self {
        Self::new(Budget::chars(1_000))
    }
}

impl Shown {
    /// Whether the text is the whole value, and not its shape.
    pub const fn is_complete(&self) -> bool {
        self.complete
    }
}

impl From<Shown> for String {
    fn from(shown: Shown) -> Self {
        shown.text
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A cap that refuses text after so many bytes.
struct Limited {
    stream: cap::Stream,
    left: Option<u64>,
}

impl fmt::Write for Limited {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.stream.push(text);
        self.left = self.left.and_then(|left| left.checked_sub(text.len().max(1) as u64));
        self.left.map(drop).ok_or(fmt::Error)
    }
}
