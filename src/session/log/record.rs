//! One line of a log, written and read.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::message::{self, is_name, json, named};
use crate::jsonl::{self, Object, Read, Value, list, optional, required, write_line};
use crate::message::Json;
use crate::session::marks::Mark;
use crate::session::{About, Body, Entry, EntryId, Kind, Note, Placeholder, Summary};

/// How every line that we write begins.
const START: &str = r#"{"kind":""#;
/// The members that place an entry in the tree. Loading may have to mend them.
const PLACE: [&str; 3] = ["id", "parent", "aside"];
const ABOUT: [(About, &str); 3] =
    [(About::Branch, "branch"), (About::Side, "side"), (About::Agent, "agent")];

pub(super) enum Record {
    Header {
        version: u64,
    },
    /// With the member that could not be read, if that made its kind unknown.
    Entry(Entry, Option<&'static str>),
    Mark(Mark),
    Move {
        to: Option<EntryId>,
        is_aside: bool,
    },
    Unknown,
}

pub(super) fn read(record: Value<'_>) -> Read<Record> {
    let kind = required(record, "kind", Value::str)?;
    let text = |key| optional(record, key, Value::text).map(Option::unwrap_or_default);
    let flag = |key| optional(record, key, Value::bool).map(Option::unwrap_or_default);
    Ok(match (&*kind, record.get("id").and_then(id)) {
        ("hayloft", _) => Record::Header { version: required(record, "version", Value::number)? },
        (kind, Some(own)) => {
            let (parent, is_aside) = (optional(record, "parent", id)?, flag("aside")?);
            let (body, unreadable) = read_body(kind, record);
            Record::Entry(Entry { id: own, parent, is_aside, body }, unreadable)
        }
        ("info", _) => {
            Record::Mark(Mark::Info(required(record, "key", Value::text)?, text("value")?))
        }
        ("label", _) => Record::Mark(Mark::Label(required(record, "entry", id)?, text("label")?)),
        ("pin", _) => Record::Mark(Mark::Pin(required(record, "entry", id)?, flag("pinned")?)),
        ("leaf", _) => {
            Record::Move { to: optional(record, "entry", id)?, is_aside: flag("aside")? }
        }
        (kind, _) if !is_name(kind) => return Err("kind"),
        (kind, _) if read_kind(kind, record) != Ok(Kind::Unknown) => return Err("id"),
        _ => Record::Unknown,
    })
}

pub(super) fn write_mark(mark: &Mark, out: &mut String) {
    write_line(out, |out| match mark {
        Mark::Info(key, value) => {
            out.string("kind", "info");
            out.string("key", key);
            out.string("value", value);
        }
        Mark::Label(entry, label) => {
            out.string("kind", "label");
            write_id("entry", Some(*entry), out);
            out.string("label", label);
        }
        Mark::Pin(entry, is_pinned) => {
            out.string("kind", "pin");
            write_id("entry", Some(*entry), out);
            out.raw("pinned", is_pinned);
        }
    });
}

pub(super) fn write_move(to: Option<EntryId>, is_aside: bool, out: &mut String) {
    write_line(out, |out| {
        out.string("kind", "leaf");
        write_id("entry", to, out);
        out.flag("aside", is_aside);
    });
}

pub(super) fn write_entry(entry: &Entry, out: &mut String) {
    let place = |out: &mut Object<'_>| {
        write_id("id", Some(entry.id), out);
        write_id("parent", entry.parent, out);
        out.flag("aside", entry.is_aside);
    };
    write_line(out, |out| {
        if let Some(foreign) = entry.body.foreign() {
            jsonl::parse(foreign.as_str(), |record| {
                record.members().take(1).for_each(|kind| out.copy(kind));
                place(out);
                record.members().skip(1).for_each(|member| out.copy(member));
            });
            return;
        }
        out.string("kind", entry.kind().name());
        place(out);
        entry.body.unix_millis.into_iter().for_each(|time| out.raw("time", time));
        write_kind(entry.kind(), out);
        out.optional("origin", entry.origin());
        out.optional("data", entry.data().map(Json::as_str));
    });
}

fn read_body(kind: &str, record: Value<'_>) -> (Body, Option<&'static str>) {
    let known = || -> Read<Body> {
        let body = Body {
            unix_millis: optional(record, "time", Value::number)?,
            origin: optional(record, "origin", Value::text)?,
            ..read_kind(kind, record)?.into()
        };
        Ok(body.with_data(optional(record, "data", json)?))
    };
    let (mut body, unreadable) = match known() {
        Ok(body) => (body, None),
        Err(member) => (Kind::Unknown.into(), Some(member)),
    };
    if matches!(body.kind, Kind::Unknown) || record.has_unread() {
        body.rare.get_or_insert_default().foreign = Some(placeless(record));
    }
    (body, unreadable)
}

/// Its kind first, then all but its place.
fn placeless(record: Value<'_>) -> Json {
    let mut members: Vec<_> = record.members().collect();
    members.retain(|(key, _)| !PLACE.iter().any(|name| key.is(name)));
    members.sort_by_key(|(key, _)| !key.is("kind"));
    let mut text = String::new();
    Object::write(&mut text, |out| members.into_iter().for_each(|member| out.copy(member)));
    Json::checked(text.into())
}

fn write_kind(kind: &Kind, out: &mut Object<'_>) {
    match kind {
        Kind::Message(message) => message::write(message, out),
        Kind::Compaction(summary) => {
            write_id("keep_from", summary.keep_from, out);
            write_ids("carried", &summary.carried, out);
            out.string("text", &summary.text);
        }
        Kind::Note(note) => {
            out.optional("about", ABOUT.iter().find(|it| it.0 == note.about).map(|it| it.1));
            write_id("from", note.from, out);
            out.string("text", &note.text);
        }
        Kind::Mask(placeholders) => out.objects("placeholders", placeholders, |out, hidden| {
            write_id("entry", Some(hidden.entry), out);
            out.raw("block", hidden.block);
            out.string("text", &hidden.text);
        }),
        Kind::Edit(entry, message) => {
            write_id("entry", Some(*entry), out);
            message.iter().for_each(|it| out.object("message", |out| message::write(it, out)));
        }
        Kind::Clear(carried) => write_ids("carried", carried, out),
        Kind::Model(name) | Kind::Custom(name) => out.string("name", name),
        Kind::Setting(setting) => {
            out.string("key", &setting.0);
            out.string("value", &setting.1);
        }
        Kind::Side | Kind::Agent | Kind::Close | Kind::Lost | Kind::Unknown => {}
    }
}

fn read_kind(kind: &str, record: Value<'_>) -> Read<Kind> {
    let text = |key| required(record, key, Value::text);
    let carried = || list(record, "carried", |entry| id(entry).ok_or("carried"));
    let about = |name| named(&ABOUT, name).or(Some(About::Side));
    Ok(match kind {
        "message" => Kind::Message(message::read(record)?),
        "compaction" => {
            Summary::kind(text("text")?, optional(record, "keep_from", id)?, carried()?)
        }
        "note" => Note::kind(
            text("text")?,
            required(record, "about", about)?,
            optional(record, "from", id)?,
        ),
        "mask" => Kind::Mask(list(record, "placeholders", read_placeholder)?),
        "edit" => Kind::Edit(
            required(record, "entry", id)?,
            record.get("message").map(message::read).transpose()?.map(Box::new),
        ),
        "clear" => Kind::Clear(carried()?),
        "model" => Kind::Model(text("name")?),
        "setting" => Kind::Setting(Box::new((text("key")?, text("value")?))),
        "custom" => Kind::Custom(text("name")?),
        "side" => Kind::Side,
        "agent" => Kind::Agent,
        "close" => Kind::Close,
        "lost" => Kind::Lost,
        _ if is_name(kind) => Kind::Unknown,
        _ => return Err("kind"),
    })
}

fn read_placeholder(hidden: Value<'_>) -> Read<Placeholder> {
    Ok(Placeholder {
        entry: required(hidden, "entry", id)?,
        block: required(hidden, "block", Value::number)?,
        text: required(hidden, "text", Value::text)?,
    })
}

fn id(value: Value<'_>) -> Option<EntryId> {
    value.str()?.parse().ok()
}

fn write_id(key: &str, id: Option<EntryId>, out: &mut Object<'_>) {
    id.into_iter().for_each(|id| out.raw(key, format_args!("\"{id:#}\"")));
}

fn write_ids(key: &str, ids: &[EntryId], out: &mut Object<'_>) {
    out.array(key, ids, |out, id| *out += &format!("\"{id:#}\""));
}

/// What the start of a torn line says of its entry: its id, its parent, and a kind to stand for it.
pub(super) fn read_torn(line: &[u8]) -> Option<(EntryId, Option<EntryId>, Kind)> {
    let whole = line.strip_prefix(START.as_bytes())?.split_inclusive(|&byte| byte == b'"');
    let mut pieces = whole.map_while(|piece| str::from_utf8(piece).ok()?.strip_suffix('"'));
    let [kind, _, "id", _, own, ",", key, _, value] = [(); 9].map(|()| pieces.next().unwrap_or(""))
    else {
        return None;
    };
    let parent = match key {
        "parent" => Some(value.parse().ok()?),
        _ if is_name(key) => None,
        _ => return None,
    };
    let kind = match kind {
        "side" => Kind::Side,
        "agent" => Kind::Agent,
        "clear" => Kind::Clear(Vec::new()),
        _ => Kind::Lost,
    };
    Some((own.parse().ok()?, parent, kind))
}
