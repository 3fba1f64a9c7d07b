//! Reads the stored form exactly, and a model's JSON leniently.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::convert::identity;

use serde::de::{self, Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::{Error, Kind};
use crate::handoff::markdown::{Name, Route, list_marker, read_item};
use crate::handoff::{Handoff, Item, OtherSection, Purpose, Section, section};
use crate::message::Text;

type Object = Map<String, Value>;

/// The keys that hold an item's text, and its detail, in order of preference.
const TEXT_KEYS: [&str; 17] = [
    "text",
    "decision",
    "approach",
    "path",
    "file",
    "command",
    "cmd",
    "step",
    "question",
    "constraint",
    "what",
    "task",
    "item",
    "id",
    "title",
    "name",
    "description",
];
const DETAIL_KEYS: [&str; 9] =
    ["detail", "reason", "why", "rationale", "because", "outcome", "result", "note", "description"];

impl Handoff {
    /// Reads the stored form, or the arguments of a call of [`tool`](Self::tool). It forgives
    /// other names for keys, a string for a list, nulls, a code fence, and JSON inside a string.
    /// Unknown keys become [`others`](Self::others).
    ///
    /// ```
    /// use hayloft::handoff::{Handoff, Section};
    ///
    /// let arguments = r#"{"goal": "Ship", "keyDecisions": [{"what": "Use nom", "why": "it streams"}]}"#;
    /// assert_eq!(Handoff::from_json(arguments)?[Section::Decisions][0].detail, "it streams");
    /// # Ok::<(), hayloft::handoff::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is not a JSON object, or is nested more than 127 deep.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        let json = json.trim_start_matches('\u{feff}').trim();
        let fenced = json.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
        let json = fenced.map_or(json, |code| code.trim_start_matches(char::is_alphabetic));
        Self::from_value(serde_json::from_str(json).map_err(|error| Error(Kind::Syntax(error)))?)
    }

    fn from_value(value: Value) -> Result<Self, Error> {
        let found = match decoded(value) {
            Value::Object(fields) => {
                let mut handoff = Self::default();
                handoff.read_fields(fields, decoded);
                return Ok(handoff);
            }
            Value::Array(_) => "an array",
            Value::String(_) => "a string",
            Value::Number(_) => "a number",
            Value::Bool(_) => "a boolean",
            Value::Null => "null",
        };
        Err(Error(Kind::NotAnObject(found)))
    }

    /// Reads the keys of the document, or of a part such as `progress`. A part's strings are not
    /// decoded, which bounds the depth.
    fn read_fields(&mut self, fields: Object, decode: fn(Value) -> Value) {
        let mut backlog = Vec::new();
        for (key, value) in fields {
            let Some(value) = self.read_own_field(&key, value) else { continue };
            let is_envelope = matches!(key.as_str(), "handoff" | "arguments");
            let route = Name::exact(&spaced(&key)).map(|name| name.route);
            match (route, decode(value)) {
                (_, Value::Object(fields)) if is_envelope => self.read_fields(fields, identity),
                (Some(route), Value::Object(parts)) if has_parts(route, &parts) => {
                    self.read_fields(parts, identity)
                }
                (Some(Route::Backlog), value) => {
                    backlog.extend(items(Some(Section::NextSteps), value))
                }
                (Some(Route::TasksOrIds), value) => {
                    let (ids, steps): (Vec<_>, _) =
                        items(Some(Section::Tasks), value).into_iter().partition(Item::is_id);
                    self[Section::Tasks].extend(ids);
                    backlog.extend(steps);
                }
                (Some(route), value) => {
                    self[route.section()].extend(items(Some(route.section()), value))
                }
                (None, value) => {
                    let items = items(None, value);
                    self.others.extend((!items.is_empty()).then(|| OtherSection::new(key, items)));
                }
            }
        }
        self[Section::NextSteps].append(&mut backlog);
    }

    /// Reads a key that is no section, or gives its value back.
    fn read_own_field(&mut self, key: &str, value: Value) -> Option<Value> {
        let purpose = Purpose::ALL.into_iter().find(|purpose| value == purpose.key());
        match (key, value, purpose) {
            ("purpose", _, Some(purpose)) => self.purpose = purpose,
            ("title", Value::String(title), _) if self.title.is_empty() => {
                self.title = title.into()
            }

            ("others", Value::Array(others), _)
                if others.iter().all(|other| group(other, "heading").is_some()) =>
            {
                for mut other in others {
                    let heading = group(&other, "heading").unwrap_or_default();
                    self.others
                        .push(OtherSection::new(heading, items(None, other["items"].take())));
                }
            }
            (_, value, _) => return Some(value),
        }
        None
    }
}

impl<'de> Deserialize<'de> for Handoff {
    /// As lenient as [`Handoff::from_json`].
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_value(Value::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

/// `value`, or the JSON that it holds as a string, with keys in an order that no feature changes.
fn decoded(value: Value) -> Value {
    let inner = value.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    let mut value = inner.filter(|inner| inner.is_array() || inner.is_object()).unwrap_or(value);
    value.sort_all_objects();
    value
}

/// `nextSteps` as `next Steps`.
fn spaced(key: &str) -> String {
    let mut spaced = String::new();
    for c in key.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    spaced
}

fn has_parts(route: Route, fields: &Object) -> bool {
    fields.keys().filter_map(|key| Name::exact(&spaced(key))).any(|name| route.has_part(name.route))
}

/// The name of an object that has only that and `items`.
fn group(value: &Value, name_key: &str) -> Option<Text> {
    let fields =
        value.as_object().filter(|fields| fields.len() == 2 && fields.contains_key("items"))?;
    fields.get(name_key)?.as_str().map(Text::from)
}

fn items(section: Option<Section>, value: Value) -> Vec<Item> {
    let mut items = Vec::new();
    match value {
        Value::String(text) if section != Some(Section::Goal) && is_list(&text) => {
            let lines = text.lines().filter_map(|line| list_marker(line.trim()));
            lines.for_each(|(_, line)| collect(section, line.into(), &mut items));
        }
        value => collect(section, value, &mut items),
    }
    items
}

fn is_list(text: &str) -> bool {
    text.lines().all(|line| line.trim().is_empty() || list_marker(line.trim_end()).is_some())
}

fn collect(section: Option<Section>, mut value: Value, items: &mut Vec<Item>) {
    if let Some(topic) = group(&value, "topic") {
        let start = items.len();
        collect(section, value["items"].take(), items);
        // An inner group keeps its own topic, so the outer one stands as an item.
        let untitled = items[start..].iter_mut().filter(|item| item.topic.is_empty());
        if untitled.map(|item| item.topic = topic.clone()).count() == 0 && !topic.is_empty() {
            items.insert(start, Item::new(topic));
        }
        return;
    }
    match value {
        Value::Null => {}
        Value::Array(values) => values.into_iter().for_each(|value| collect(section, value, items)),
        Value::Object(fields)
            if TEXT_KEYS.iter().any(|&key| fields.get(key).is_some_and(is_scalar)) =>
        {
            items.push(from_object(section, fields));
        }
        // Such as paths, each with its note.
        Value::Object(fields) => items.extend(
            fields.into_iter().map(|(key, value)| Item::new(key).with_detail(plain(value))),
        ),
        Value::String(text) if text.trim().is_empty() => {}
        scalar => {
            let item = read_item(section, &plain(scalar), false);
            items.push(if section == Some(Section::Goal) { item.into_goal() } else { item });
        }
    }
}

fn from_object(section: Option<Section>, fields: Object) -> Item {
    let mut fields: Vec<_> = fields.into_iter().filter(|(_, value)| !value.is_null()).collect();
    let mut take = |keys: &[&str]| {
        let at = keys
            .iter()
            .find_map(|key| fields.iter().position(|(k, v)| k == key && is_scalar(v)))?;
        Some(fields.remove(at)).map(|(key, value)| (key, plain(value)))
    };
    let ((key, text), detail) = (take(&TEXT_KEYS).unwrap_or_default(), take(&DETAIL_KEYS));
    let detail = detail.unwrap_or_default().1;
    // Only the stored form says `text`. A model copies an item with its tags and markup.
    let is_split = !detail.is_empty() && !section::Kind::of(section).is_literal();
    let mut item = match key.as_str() {
        "text" => Item::new(text),
        _ => read_item(section.filter(|_| !is_split), &text, false),
    };
    let mut details = Vec::from([item.detail.to_string(), detail]);
    for (key, value) in fields {
        if set_field(&mut item, &key, &value).is_none() {
            let is_detail = DETAIL_KEYS.contains(&key.as_str());
            details.push(if is_detail { plain(value) } else { format!("{key}: {}", plain(value)) });
        }
    }
    details.retain(|detail| !detail.is_empty());
    item.with_detail(details.join("; "))
}

/// `None` if there is no such field, or `value` does not suit it.
fn set_field(item: &mut Item, key: &str, value: &Value) -> Option<()> {
    let flag = || value.as_bool().or_else(|| value.as_str()?.parse().ok());
    let number = || match value {
        Value::String(text) => text.trim_start_matches('#').parse().ok(),
        _ => u32::try_from(value.as_u64()?).ok(),
    };
    match key {
        "source" => item.source = Some(number()?),
        "age" => item.age = number()?,
        "checked_at" => item.confirmed_at = number()?,
        "confirmed" => item.confirmed = flag()?,
        "pinned" => item.pinned = flag()?,
        "paragraph" => item.paragraph = flag()?,
        "topic" => item.topic = value.as_str()?.into(),
        _ => return None,
    }
    Some(())
}

fn is_scalar(value: &Value) -> bool {
    value.is_string() || value.is_number()
}

fn plain(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        Value::Array(values) => values.into_iter().map(plain).collect::<Vec<_>>().join("; "),
        value => value.to_string(),
    }
}
