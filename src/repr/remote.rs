//! Reads the sample of a value that another process sends. [`Repr::sample`] gives the format.
//!
//! [`Repr::sample`]: super::Repr::sample

use alloc::string::ToString;

use serde_json::{Map, Value};

use super::builder::Builder;
use super::error::Fault;
use super::event::{About, Kind, Opening, Scalar, Sink, Text};
use super::limits::Limits;
use super::shape::Shape;
use super::spell;

/// A sample cannot be deeper than this and still be JSON that `serde_json` reads.
const MAX_LEVELS: usize = 64;

type Fields = Map<alloc::string::String, Value>;

pub(super) fn read(sample: &Value, limits: Limits) -> Result<Shape, Fault> {
    let mut reader = SampleReader { builder: Builder::new(limits, false), sampled: false };
    reader.builder.item();
    reader.value(sample, 0)?;
    Ok(Shape { sampled: reader.sampled, ..reader.builder.finish(None) })
}

struct SampleReader {
    builder: Builder,
    sampled: bool,
}

impl SampleReader {
    fn value(&mut self, sample: &Value, level: usize) -> Result<(), Fault> {
        match sample {
            _ if level > MAX_LEVELS => {
                Err(Fault::BadSample("nesting is deeper than the limit of 64"))
            }
            Value::Array(items) => self.container(Kind::List, items, &Fields::new(), level),
            Value::Object(fields) => match (fields.get("list"), fields.get("map")) {
                (Some(head), _) => self.container(Kind::List, array(head)?, fields, level),
                (_, Some(head)) => self.container(Kind::Object, array(head)?, fields, level),
                _ => with_scalar(sample, |scalar| self.builder.scalar(scalar)),
            },
            _ => with_scalar(sample, |scalar| self.builder.scalar(scalar)),
        }
    }

    fn container(
        &mut self,
        kind: Kind,
        head: &[Value],
        fields: &Fields,
        level: usize,
    ) -> Result<(), Fault> {
        let tail = fields.get("tail").map_or(Ok(&[][..]), array)?;
        let sent = (head.len() + tail.len()) as u64;
        let len = len(fields, sent)?;
        self.builder.open(Opening::from(kind));
        if let Some(label) = fields.get("type") {
            self.builder.label(Text::new(string(label)?));
        }
        head.iter().try_for_each(|item| self.item(kind, item, level))?;
        self.builder.pass(len - sent);
        self.sampled |= len > sent;
        tail.iter().try_for_each(|item| self.item(kind, item, level))?;
        self.builder.close();
        Ok(())
    }

    fn item(&mut self, kind: Kind, item: &Value, level: usize) -> Result<(), Fault> {
        if kind == Kind::List {
            self.builder.item();
            return self.value(item, level + 1);
        }
        let Ok([key, value]) = array(item) else {
            return Err(Fault::BadSample("an entry of a `map` must be a key and a value"));
        };
        with_scalar(key, |key| match key {
            Scalar::Text(key) => self.builder.key(key),
            _ => self
                .builder
                .key(Text::new(&spell::written(|out| spell::scalar(out, key, usize::MAX))).raw()),
        })?;
        self.value(value, level + 1)
    }
}

fn with_scalar(sample: &Value, take: impl FnOnce(Scalar<Text<'_>>)) -> Result<(), Fault> {
    match sample {
        Value::Null => take(Scalar::Null),
        Value::Bool(value) => take(Scalar::Bool(*value)),
        Value::Number(number) => match (number.as_i128(), number.as_f64()) {
            (Some(int), _) => take(Scalar::Int(int)),
            (_, Some(float)) => take(Scalar::Double(float)),
            _ => take(Scalar::Text(Text::new(&number.to_string()).raw())),
        },
        Value::String(text) => take(Scalar::Text(Text::new(text))),
        Value::Object(fields) if fields.contains_key("float") => {
            take(Scalar::Double(float(&fields["float"])?))
        }
        Value::Object(fields) => match text(fields)? {
            text if text.about.cut => take(Scalar::Text(text)),
            Text { head, tail, about } => {
                take(Scalar::Text(Text { head: &[head, tail].concat(), tail: &[], about }))
            }
        },
        Value::Array(_) => return Err(Fault::BadSample("a key must not be a container")),
    }
    Ok(())
}

/// `serde_json` may read a number as its neighbour, so an exact one comes as a string.
fn float(digits: &Value) -> Result<f64, Fault> {
    let float = digits.as_str().and_then(|digits| digits.parse::<f64>().ok());
    float
        .filter(|float| float.is_finite())
        .ok_or(Fault::BadSample("a `float` must be a finite number in a string"))
}

fn text(fields: &Fields) -> Result<Text<'_>, Fault> {
    let (head, raw) = match (fields.get("str"), fields.get("repr")) {
        (Some(head), _) => (string(head)?, false),
        (_, Some(head)) => (string(head)?, true),
        _ => {
            return Err(Fault::BadSample(
                "expected `str`, `repr`, or outside a key `list` or `map`",
            ));
        }
    };
    let tail = fields.get("tail").map_or(Ok(""), string)?;
    let sent = (head.chars().count() + tail.chars().count()) as u64;
    let chars = len(fields, sent)?;
    let about = About { chars, cut: chars > sent, raw };
    Ok(Text { head: head.as_bytes(), tail: tail.as_bytes(), about })
}

fn len(fields: &Fields, sent: u64) -> Result<u64, Fault> {
    let len = fields.get("len").map_or(Some(sent), Value::as_u64);
    len.filter(|&len| len >= sent)
        .ok_or(Fault::BadSample("`len` must be a whole number, and at least what was sent"))
}

fn array(value: &Value) -> Result<&[Value], Fault> {
    value
        .as_array()
        .map(|items| items.as_slice())
        .ok_or(Fault::BadSample("the items of a `list` or a `map` must be an array"))
}

fn string(value: &Value) -> Result<&str, Fault> {
    value.as_str().ok_or(Fault::BadSample("a text, its `tail` and a `type` must be strings"))
}
