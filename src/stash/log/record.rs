//! One line of a stash's log, written and read.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Extra, VERSION};
use crate::jsonl::{self, Object, Read, Value, list, optional, required, write_line};
use crate::stash::body::{Body, Part};
use crate::stash::handle::MAX_NUMBER;
use crate::stash::item::{Vector, short_title};
use crate::stash::{Count, Handle, Item};

/// The members for bytes that are UTF-8, and for any others.
type Keys = [&'static str; 2];
const HEAD: Keys = ["text", "base64"];
const TAIL: Keys = ["tail_text", "tail_base64"];
const ITEM: [&str; 9] =
    ["handle", "version", "title", HEAD[0], HEAD[1], "tail_byte", "tail_line", TAIL[0], TAIL[1]];

pub(super) enum Record {
    Header { version: u64, extra: Extra },
    Item(Item),
    Vector { handle: Handle, version: u64, vector: Vector },
    Removal(Handle),
    Count(Count, Extra),
    Unknown,
}

pub(super) fn read(record: Value<'_>) -> Read<Record> {
    let handle = || required(record, "handle", |name| name.str()?.parse().ok());
    let count = |key| required(record, key, number);
    Ok(match &*required(record, "kind", Value::str)? {
        "hayloft-stash" => Record::Header {
            version: required(record, "version", Value::number)?,
            extra: extra(record, &["version"]),
        },
        "item" => Record::Item(Item {
            handle: handle()?,
            title: short_title(&required(record, "title", Value::str)?),
            version: count("version")?,
            body: read_body(record)?,
            vector: None,
            extra: extra(record, &ITEM),
        }),
        "vector" => Record::Vector {
            handle: handle()?,
            version: count("version")?,
            vector: vector(record)?,
        },
        "remove" => Record::Removal(handle()?),
        "count" => Record::Count(
            Count { last: count("last")?, evicted: count("evicted")? },
            extra(record, &["last", "evicted"]),
        ),
        _ => Record::Unknown,
    })
}

pub(super) fn write_header(extra: &Extra, out: &mut String) {
    write("hayloft-stash", extra, out, |out| out.raw("version", VERSION));
}

pub(super) fn write_count(count: Count, extra: &Extra, out: &mut String) {
    write("count", extra, out, |out| {
        out.raw("last", count.last);
        out.raw("evicted", count.evicted);
    });
}

pub(super) fn write_removal(handle: Handle, out: &mut String) {
    write("remove", &None, out, |out| write_handle(handle, out));
}

pub(super) fn write_item(item: &Item, out: &mut String) {
    write("item", &item.extra, out, |out| {
        write_handle(item.handle, out);
        out.raw("version", item.version);
        out.string("title", &item.title);
        write_bytes(HEAD, &item.body.head.bytes, out);
        if let Some(tail) = &item.body.tail {
            out.raw("tail_byte", tail.start);
            out.raw("tail_line", tail.first_line);
            write_bytes(TAIL, &tail.bytes, out);
        }
    });
}

pub(super) fn write_vector(item: &Item, vector: &Vector, out: &mut String) {
    write("vector", &vector.extra, out, |out| {
        write_handle(item.handle, out);
        out.raw("version", item.version);
        out.array("values", &vector.values, |out, value| *out += &format!("{value}"));
    });
}

fn write(kind: &str, extra: &Extra, out: &mut String, members: impl FnOnce(&mut Object<'_>)) {
    write_line(out, |out| {
        out.string("kind", kind);
        members(out);
        if let Some(extra) = extra {
            jsonl::parse(extra, |extra| extra.members().for_each(|member| out.copy(member)));
        }
    });
}

fn write_handle(handle: Handle, out: &mut Object<'_>) {
    out.raw("handle", format_args!("\"{handle}\""));
}

fn write_bytes([text, base64]: Keys, bytes: &[u8], out: &mut Object<'_>) {
    match simdutf8::basic::from_utf8(bytes) {
        Ok(valid) => out.string(text, valid),
        Err(_) => out.string(base64, &STANDARD.encode(bytes)),
    }
}

/// Copied out of the line, so that an item keeps no more alive than it is charged for.
fn read_bytes([text, base64]: Keys, record: Value<'_>) -> Read<Vec<u8>> {
    let encoded = optional(record, base64, |encoded| STANDARD.decode(&*encoded.str()?).ok())?;
    encoded.map_or_else(|| required(record, text, |it| Some(it.str()?.into_owned().into())), Ok)
}

fn read_body(record: Value<'_>) -> Read<Body> {
    let mut body = Body::whole(read_bytes(HEAD, record)?);
    let after_head = |start| number(start).filter(|&start| start > body.len());
    if let Some(start) = optional(record, "tail_byte", after_head)? {
        let least = body.head.line_at(body.head.bytes.len());
        let line = required(record, "tail_line", |line| number(line).filter(|&it| it >= least))?;
        let bytes = Some(read_bytes(TAIL, record)?).filter(|it| !it.is_empty()).ok_or(TAIL[0])?;
        body.tail = Some(Box::new(Part::new(start, line, bytes)));
    }
    Ok(body)
}

fn vector(record: Value<'_>) -> Read<Vector> {
    let values = list(record, "values", |value| value.number().ok_or("values"))?;
    let vector = Vector::new(values.into()).ok_or("values")?;
    Ok(Vector { extra: extra(record, &["handle", "version", "values"]), ..vector })
}

fn number(value: Value<'_>) -> Option<u64> {
    value.number().filter(|&number| number <= MAX_NUMBER)
}

fn extra(record: Value<'_>, known: &[&str]) -> Extra {
    let is_known = |key: Value<'_>| key.is("kind") || known.iter().any(|name| key.is(name));
    let mut unknown = record.members().filter(|&(key, _)| !is_known(key)).peekable();
    unknown.peek()?;
    let mut text = String::new();
    Object::write(&mut text, |out| unknown.for_each(|member| out.copy(member)));
    Some(text.into())
}
