//! Reads any `Serialize` value as the JSON that `serde_json` would write for it.

use core::fmt::Display;
use core::mem;

use serde::Serialize;
use serde::ser;

use super::event::{Kind, Opening, Scalar, Text};
use super::raw::read_json_text;
use super::walk::{Halt, Open, Route, Walk};

/// Values below this depth are not read, which ends a cycle. Options and newtypes count as levels.
const MAX_LEVELS: u8 = 128;

/// How `serde_json` names the structs that stand for a `RawValue` or a number of any precision.
const JSON_TEXT: &str = "$serde_json::private::";

pub(super) struct Serializer<'a> {
    walk: &'a mut Walk,
    route: Route,
    level: u8,
}

/// Sends `value` along `route`.
#[inline(always)]
pub(super) fn visit<T: Serialize + ?Sized>(
    walk: &mut Walk,
    route: Route,
    level: u8,
    value: &T,
) -> Result<(), Halt> {
    match route {
        Route::Nowhere => Ok(()),
        _ if level >= MAX_LEVELS => too_deep(walk, route),
        _ => value.serialize(Serializer { walk, route, level: level + 1 }),
    }
}

#[cold]
fn too_deep(walk: &mut Walk, route: Route) -> Result<(), Halt> {
    walk.scalar(route, Scalar::Unread);
    Ok(())
}

impl<'a> Serializer<'a> {
    #[inline(always)]
    fn scalar(self, scalar: Scalar<Text<'_>>) -> Result<(), Halt> {
        self.walk.scalar(self.route, scalar);
        Ok(())
    }

    #[inline(always)]
    fn open(self, opening: Opening) -> Result<Compound<'a>, Halt> {
        self.walk.spend()?;
        let open = self.walk.open(self.route, opening);
        Ok(Compound {
            walk: self.walk,
            open,
            level: self.level,
            next: Route::Nowhere,
            is_json_text: false,
        })
    }

    /// Opens the object whose one key is the name of a variant, and then the variant's contents.
    fn variant(self, variant: &'static str, opening: Opening) -> Result<Variant<'a>, Halt> {
        let Compound { walk, open: mut outer, level, .. } = self.open(Kind::Object.into())?;
        let route = walk.field(&mut outer, variant);
        Ok(Variant { outer, inner: Serializer { walk, route, level }.open(opening)? })
    }
}

#[inline(always)]
fn list(len: Option<usize>) -> Opening {
    Opening { len: len.map(|len| len as u64), ..Kind::List.into() }
}

macro_rules! scalars {
    ($($method:ident($type:ty) => $scalar:ident,)*) => {$(
        #[inline(always)]
        fn $method(self, value: $type) -> Result<(), Halt> {
            self.scalar(Scalar::$scalar(value.into()))
        }
    )*};
}

impl<'a> ser::Serializer for Serializer<'a> {
    type Ok = ();
    type Error = Halt;
    type SerializeSeq = Compound<'a>;
    type SerializeTuple = Compound<'a>;
    type SerializeTupleStruct = Compound<'a>;
    type SerializeTupleVariant = Variant<'a>;
    type SerializeMap = Compound<'a>;
    type SerializeStruct = Compound<'a>;
    type SerializeStructVariant = Variant<'a>;

    scalars! {
        serialize_bool(bool) => Bool,
        serialize_i8(i8) => Int,
        serialize_i16(i16) => Int,
        serialize_i32(i32) => Int,
        serialize_i64(i64) => Int,
        serialize_i128(i128) => Int,
        serialize_u8(u8) => Int,
        serialize_u16(u16) => Int,
        serialize_u32(u32) => Int,
        serialize_u64(u64) => Int,
        serialize_f32(f32) => Single,
        serialize_f64(f64) => Double,
    }

    fn serialize_u128(self, value: u128) -> Result<(), Halt> {
        match i128::try_from(value) {
            Ok(value) => self.serialize_i128(value),
            Err(_) => self
                .scalar(Scalar::Number(value as f64, Text::new(&alloc::format!("{value}")).raw())),
        }
    }

    fn serialize_char(self, value: char) -> Result<(), Halt> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    #[inline(always)]
    fn serialize_str(self, value: &str) -> Result<(), Halt> {
        self.walk.str(self.route, value);
        Ok(())
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Result<(), Halt> {
        self.walk.display(self.route, &value)
    }

    #[inline(always)]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<(), Halt> {
        let mut items = items.into_iter();
        let (least, most) = items.size_hint();
        let mut list = self.serialize_seq(most.filter(|&most| most == least))?;
        if list.open.is_sampled() {
            return list.sample(items, least as u64);
        }
        items.try_for_each(|item| list.item(&item))?;
        list.close()
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<(), Halt> {
        self.collect_seq(value)
    }

    #[inline]
    fn serialize_none(self) -> Result<(), Halt> {
        self.scalar(Scalar::Null)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Halt> {
        visit(self.walk, self.route, self.level, value)
    }

    fn serialize_unit(self) -> Result<(), Halt> {
        self.serialize_none()
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<(), Halt> {
        self.serialize_none()
    }

    #[inline]
    fn serialize_unit_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
    ) -> Result<(), Halt> {
        self.serialize_str(variant)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<(), Halt> {
        self.serialize_some(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<(), Halt> {
        let mut object = self.open(Kind::Object.into())?;
        object.field(variant, value)?;
        object.close()
    }

    #[inline(always)]
    fn serialize_seq(self, len: Option<usize>) -> Result<Compound<'a>, Halt> {
        self.open(list(len))
    }

    #[inline(always)]
    fn serialize_tuple(self, len: usize) -> Result<Compound<'a>, Halt> {
        self.serialize_seq(Some(len))
    }

    fn serialize_tuple_struct(self, _: &'static str, len: usize) -> Result<Compound<'a>, Halt> {
        self.serialize_seq(Some(len))
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Variant<'a>, Halt> {
        self.variant(variant, list(Some(len)))
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'a>, Halt> {
        self.open(Opening { unordered: true, ..Kind::Object.into() })
    }

    #[inline(always)]
    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Compound<'a>, Halt> {
        if name.starts_with(JSON_TEXT) {
            let open = Open::detached(Route::Nowhere);
            return Ok(Compound {
                walk: self.walk,
                open,
                level: self.level,
                next: self.route,
                is_json_text: true,
            });
        }
        self.open(Kind::Object.into())
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Variant<'a>, Halt> {
        self.variant(variant, Kind::Object.into())
    }
}

pub(super) struct Compound<'a> {
    walk: &'a mut Walk,
    open: Open,
    level: u8,
    /// The route of the value that comes next, in a map or in JSON text.
    next: Route,
    is_json_text: bool,
}

impl Compound<'_> {
    /// Jumps over the items that a sample leaves out, which for a slice takes no time.
    #[inline(never)]
    fn sample(mut self, mut items: impl Iterator<Item: Serialize>, len: u64) -> Result<(), Halt> {
        while let Some(item) = items.nth(self.walk.skip(&mut self.open, len) as usize) {
            self.item(&item)?;
        }
        self.close()
    }

    #[inline(always)]
    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Halt> {
        self.walk.spend()?;
        let route = self.walk.item(&mut self.open);
        visit(self.walk, route, self.level, value)
    }

    #[inline(always)]
    fn field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<(), Halt> {
        if self.is_json_text {
            return read_json_text(self.walk, self.next, self.level, value);
        }
        let route = self.walk.field(&mut self.open, key);
        visit(self.walk, route, self.level, value)
    }

    #[inline(always)]
    fn close(self) -> Result<(), Halt> {
        self.walk.close(&self.open);
        Ok(())
    }
}

pub(super) struct Variant<'a> {
    outer: Open,
    inner: Compound<'a>,
}

impl Variant<'_> {
    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Halt> {
        self.inner.item(value)
    }

    fn field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<(), Halt> {
        self.inner.field(key, value)
    }

    fn close(self) -> Result<(), Halt> {
        self.inner.walk.close(&self.inner.open);
        self.inner.walk.close(&self.outer);
        Ok(())
    }
}

macro_rules! compounds {
    ($($trait:ident for $type:ident: $method:ident($($key:ident)?) => $own:ident,)*) => {$(
        impl ser::$trait for $type<'_> {
            type Ok = ();
            type Error = Halt;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), Halt> {
                self.$own($($key,)? value)
            }

            #[inline(always)]
            fn end(self) -> Result<(), Halt> {
                self.close()
            }
        }
    )*};
}

compounds! {
    SerializeSeq for Compound: serialize_element() => item,
    SerializeTuple for Compound: serialize_element() => item,
    SerializeTupleStruct for Compound: serialize_field() => item,
    SerializeStruct for Compound: serialize_field(key) => field,
    SerializeTupleVariant for Variant: serialize_field() => item,
    SerializeStructVariant for Variant: serialize_field(key) => field,
}

impl ser::SerializeMap for Compound<'_> {
    type Ok = ();
    type Error = Halt;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Halt> {
        self.walk.spend()?;
        visit(self.walk, Route::Key, self.level, key)?;
        self.next = match self.open.route {
            Route::Key => Route::Key,
            _ => self.walk.gathered_entry(&mut self.open),
        };
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Halt> {
        visit(self.walk, mem::replace(&mut self.next, Route::Nowhere), self.level, value)
    }

    fn end(self) -> Result<(), Halt> {
        self.close()
    }
}
