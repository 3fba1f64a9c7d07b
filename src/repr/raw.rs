//! Reads the JSON text that stands for a `RawValue`, or for a number of any precision.

use alloc::vec::Vec;
use core::mem;

use serde::Serialize;
use serde::ser::Error as _;

use super::event::{Opening, Scalar, Sink, Text};
use super::gathered::Gathered;
use super::json::Reader;
use super::serializer::visit;
use super::walk::{Halt, Open, Route, Walk};

#[cold]
pub(super) fn read_json_text<T: Serialize + ?Sized>(
    walk: &mut Walk,
    route: Route,
    level: u8,
    text: &T,
) -> Result<(), Halt> {
    let key = mem::replace(&mut walk.key, Gathered::new(usize::MAX));
    let outcome = visit(walk, Route::Key, level, text);
    let json = mem::replace(&mut walk.key, key).text;
    outcome?;
    let mut reader = Reader::new(walk.limits().long_text);
    let mut relay = Relay { walk, route, open: Vec::new() };
    reader
        .push(json.as_bytes(), &mut relay)
        .and_then(|()| reader.finish(&mut relay))
        .map_err(Halt::custom)?;
    Ok(())
}

/// Sends the pieces of one JSON document along a route.
struct Relay<'a> {
    walk: &'a mut Walk,
    route: Route,
    open: Vec<Open>,
}

impl Sink for Relay<'_> {
    fn item(&mut self) {
        if let Some(list) = self.open.last_mut() {
            self.route = self.walk.item(list);
        }
    }

    fn key(&mut self, key: Text<'_>) {
        if let Some(object) = self.open.last_mut() {
            self.route = self.walk.entry(object, key);
        }
    }

    fn scalar(&mut self, scalar: Scalar<Text<'_>>) {
        self.walk.scalar(self.route, scalar);
    }

    fn open(&mut self, opening: Opening) {
        self.open.push(self.walk.open(self.route, opening));
    }

    fn close(&mut self) {
        if let Some(open) = self.open.pop() {
            self.walk.close(&open);
        }
    }
}
