//! The serde form, and the tool that a model fills it in with.

mod read;
mod write;

use alloc::string::String;
use alloc::vec::Vec;

use serde_json::{Map, Value, json};

use super::purpose::guide;
use super::{Handoff, Section};
use crate::message::{Json, Tool};

/// JSON that is not a handoff.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Kind);

#[derive(Debug, thiserror::Error)]
enum Kind {
    #[error("the handoff is not JSON: {0}")]
    Syntax(serde_json::Error),
    #[error("a handoff is a JSON object, not {0}")]
    NotAnObject(&'static str),
}

impl Handoff {
    /// The name of the [tool](Self::tool).
    pub const TOOL: &str = "handoff";

    /// The tool `handoff`. Give the arguments of its call to [`from_json`](Self::from_json).
    pub fn tool() -> Tool {
        let description = "Records the state of the work for whoever goes on with it.";
        Tool::new(Self::TOOL, description, Self::schema())
    }

    /// The JSON Schema of what a model writes. It has no references, unions or optional fields,
    /// which some providers' strict modes refuse.
    pub fn schema() -> Json {
        object(Section::ALL.iter().map(|&section| (section.key(), section_schema(section)))).into()
    }
}

fn section_schema(section: Section) -> Value {
    let (description, fields) = guide(section);
    let string = || json!({ "type": "string" });
    let item = fields.map_or_else(string, |fields| object(fields.map(|field| (field, string()))));
    match section {
        Section::Goal => json!({ "type": "string", "description": description }),
        _ => json!({ "type": "array", "description": description, "items": item }),
    }
}

fn object(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let fields: Vec<_> = fields.into_iter().collect();
    let required: Vec<_> = fields.iter().map(|&(name, _)| name).collect();
    let properties: Map<String, Value> =
        fields.into_iter().map(|(name, schema)| (name.into(), schema)).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}
