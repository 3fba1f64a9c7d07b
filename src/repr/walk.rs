//! Decides how much work each part of a `Serialize` value gets.
//!
//! Few items can appear in the repr, and those go through the builder. All others go straight to
//! their place in the schema, which is what makes a scan faster than writing JSON.

use alloc::boxed::Box;

use core::fmt;

use super::event::{Kind, Opening, Scalar, Sink, Text, hash};
use super::focus::Focus;
use super::gathered::Gathered;
use super::limits::Limits;
use super::node::Id;
use super::schema::{Cursor, Schema};
use super::shape::Cause;

/// Where a value goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Route {
    Schema(Id),
    Builder,
    /// Into the text of a map's key.
    Key,
    Nowhere,
}

/// Ends a walk early.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Halt(pub(super) Box<Cause>);

impl serde::ser::Error for Halt {
    fn custom<T: fmt::Display>(message: T) -> Self {
        let mut text = Gathered::new(1024);
        text.display(&message, 1 << 20);
        Self(Box::new(Cause::Failed(text.text)))
    }
}

#[derive(Debug)]
pub(super) struct Walk {
    pub(super) focus: Focus,
    pub(super) key: Gathered,
    pub(super) sampled: bool,
    limits: Limits,
    max_items: u64,
    /// The items that may still be read.
    fuel: u64,
    /// About how many items of a long list to read.
    sample_size: u64,
    /// The items of the builder's open list that it has not been told of.
    passed: u64,
}

/// An open container.
#[derive(Clone, Copy, Debug)]
pub(super) struct Open {
    pub(super) route: Route,
    cursor: Cursor,
    /// In a list that the builder has open, the items before this one need only the schema.
    quiet_until: u64,
    tracks_origin: bool,
    /// The mean distance between sampled items, or 0 to read all, and the next one to read.
    stride: u64,
    pick: u64,
}

impl Walk {
    pub(super) fn new(focus: Focus, limits: Limits, max_items: u64, sample_size: u64) -> Self {
        let key = Gathered::new(limits.long_text);
        Self {
            focus,
            key,
            sampled: false,
            limits,
            max_items,
            fuel: max_items,
            sample_size,
            passed: 0,
        }
    }

    pub(super) fn limits(&self) -> &Limits {
        &self.limits
    }

    #[inline(always)]
    fn schema(&mut self) -> &mut Schema {
        &mut self.focus.builder.schema
    }

    #[inline(always)]
    pub(super) fn spend(&mut self) -> Result<(), Halt> {
        let Some(fuel) = self.fuel.checked_sub(1) else {
            return Err(self.exhausted());
        };
        self.fuel = fuel;
        Ok(())
    }

    #[cold]
    fn exhausted(&self) -> Halt {
        Halt(Box::new(Cause::Limit(self.max_items)))
    }

    #[inline(always)]
    pub(super) fn scalar(&mut self, route: Route, scalar: Scalar<Text<'_>>) {
        match route {
            Route::Schema(id) => self.schema().add(id, scalar),
            // Rebuilding it here keeps the fast path from writing it to memory.
            _ => self.slow_scalar(route, scalar.map(|&text| text)),
        }
    }

    #[inline]
    pub(super) fn str(&mut self, route: Route, text: &str) {
        match route {
            Route::Key => self.key.add_str(text),
            _ => self.scalar(route, Scalar::Text(Text::new(text))),
        }
    }

    #[inline(never)]
    fn slow_scalar(&mut self, route: Route, scalar: Scalar<Text<'_>>) {
        match route {
            Route::Builder => self.focus.scalar(scalar),
            Route::Key => self.key.add(scalar),
            Route::Schema(_) | Route::Nowhere => {}
        }
    }

    /// Takes what `value` displays as a string. Each byte counts as an item, so that it ends.
    pub(super) fn display(&mut self, route: Route, value: &dyn fmt::Display) -> Result<(), Halt> {
        let mut text = Gathered::new(self.limits.long_text);
        let ended = text.display(value, self.max_items);
        self.scalar(route, Scalar::Text(text.text()));
        match ended {
            true => Ok(()),
            false if text.chars > self.max_items => Err(self.exhausted()),
            false => Err(serde::ser::Error::custom(fmt::Error)),
        }
    }

    #[inline(always)]
    pub(super) fn open(&mut self, route: Route, opening: Opening) -> Open {
        let cursor = match route {
            Route::Schema(id) => self.schema().open(id, opening),
            _ => Cursor::detached(opening.kind),
        };
        if route == Route::Builder {
            self.slow_open(opening);
        }
        // A list that may fit is read in full.
        let is_long =
            |&len: &u64| len / 2 >= self.sample_size && len > self.limits.whole_bytes as u64 / 2;
        let stride = opening.len.filter(is_long).map_or(0, |len| len / self.sample_size);
        Open { route, cursor, quiet_until: 0, tracks_origin: false, stride, pick: 0 }
    }

    #[inline(never)]
    fn slow_open(&mut self, opening: Opening) {
        self.focus.open(opening);
    }

    #[inline(always)]
    pub(super) fn close(&mut self, open: &Open) {
        match open.route {
            Route::Schema(_) => self.schema().close(&open.cursor),
            Route::Builder => self.slow_close(),
            Route::Key | Route::Nowhere => {}
        }
    }

    #[inline(never)]
    fn slow_close(&mut self) {
        self.catch_up();
        self.focus.close();
    }

    /// The route of the next item of a list.
    #[inline(always)]
    pub(super) fn item(&mut self, list: &mut Open) -> Route {
        let index = list.cursor.len;
        list.cursor.len += 1;
        if !matches!(list.route, Route::Schema(_)) {
            if index >= list.quiet_until {
                let route = self.slow_item(list.route);
                if let Route::Schema(id) = route {
                    let builder = &self.focus.builder;
                    (list.cursor.next, list.quiet_until, list.tracks_origin) =
                        (id, builder.quiet_until(), builder.tracks_origin());
                }
                return route;
            }
            self.passed += 1;
        }
        if list.stride > 0 {
            if index < list.pick {
                return Route::Nowhere;
            }
            list.pick = next_pick(index, list.stride);
            self.sampled = true;
        }
        if list.tracks_origin {
            self.schema().origin.index = index;
        }
        Route::Schema(list.cursor.next)
    }

    /// Counts the next items of a list that its sample leaves out, and says how many they are.
    #[inline(always)]
    pub(super) fn skip(&mut self, list: &mut Open, len: u64) -> u64 {
        let is_quiet = matches!(list.route, Route::Schema(_));
        let until = list.pick.min(if is_quiet { len } else { list.quiet_until.min(len) });
        let count = until.saturating_sub(list.cursor.len).min(self.fuel);
        list.cursor.len += count;
        self.fuel -= count;
        self.passed += if is_quiet { 0 } else { count };
        count
    }

    #[inline(never)]
    fn slow_item(&mut self, route: Route) -> Route {
        if route != Route::Builder {
            return route;
        }
        self.catch_up();
        self.focus.item();
        self.next_route()
    }

    /// The route of the value of a struct's field.
    #[inline(always)]
    pub(super) fn field(&mut self, object: &mut Open, key: &'static str) -> Route {
        match object.route {
            Route::Schema(_) => Route::Schema(self.schema().literal(&mut object.cursor, key)),
            route => self.slow_field(route, key),
        }
    }

    #[inline(never)]
    fn slow_field(&mut self, route: Route, key: &str) -> Route {
        self.entry(&mut Open::detached(route), Text::new(key))
    }

    /// The route of the value of a map's key.
    pub(super) fn entry(&mut self, object: &mut Open, key: Text<'_>) -> Route {
        match object.route {
            Route::Schema(_) => Route::Schema(self.schema().member(&mut object.cursor, key)),
            Route::Builder => {
                self.focus.key(key);
                self.next_route()
            }
            route => route,
        }
    }

    /// The route of the value of the key that has been gathered, which is then forgotten.
    pub(super) fn gathered_entry(&mut self, object: &mut Open) -> Route {
        let mut key = core::mem::replace(&mut self.key, Gathered::new(0));
        let route = self.entry(object, key.text());
        key.clear();
        self.key = key;
        route
    }

    fn next_route(&self) -> Route {
        match self.focus.builder.quiet_place() {
            _ if !self.focus.wants_value() => Route::Nowhere,
            Some(id) if self.focus.is_inside() => Route::Schema(id),
            _ => Route::Builder,
        }
    }

    /// Tells the builder of the items that went past it.
    pub(super) fn catch_up(&mut self) {
        self.focus.builder.pass(core::mem::take(&mut self.passed));
    }
}

impl Open {
    pub(super) fn is_sampled(&self) -> bool {
        self.stride > 0
    }

    pub(super) fn detached(route: Route) -> Self {
        Self {
            route,
            cursor: Cursor::detached(Kind::List),
            quiet_until: 0,
            tracks_origin: false,
            stride: 0,
            pick: 0,
        }
    }
}

/// Uneven steps keep a sample from falling in with a period in the data.
fn next_pick(index: u64, stride: u64) -> u64 {
    let jitter = u64::from(hash(0, &index.to_le_bytes()) >> 4) % stride;
    index.saturating_add(stride.div_ceil(2) + jitter)
}
