//! Reaches into a session's entry for what a mask hides.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use bytes::Bytes;

use super::Refusal;
use super::frame::quoted;
use super::source::Source;
use crate::Session;
use crate::message::{Block, Content, Message, Text};
use crate::stash::body::Body;

pub(super) enum Found {
    Text(Source<'static>),
    /// A picture or a PDF, and a line that names it.
    Attachment(String, Block),
}

/// A text, a call's arguments or an attachment.
struct Piece<'m> {
    title: String,
    contents: Result<Text, &'m Block>,
}

/// One part of the entry, counted from 1, or else all of them as one text.
pub(super) fn find(
    session: Option<&Session>,
    id: &str,
    part: Option<usize>,
) -> Result<Found, Refusal> {
    let session = session.ok_or("messages cannot be recalled here, only outputs and notes")?;
    let entry = session.find(id).map_err(|error| error.to_string())?;
    let (name, pieces) = (format!("#{id}"), entry.held_message().map(pieces).unwrap_or_default());
    match (part, &pieces[..]) {
        (_, []) => Err(format!("{name} has nothing to read")),
        (None, [only]) => Ok(only.found(name)),
        (None, _) => Ok(Found::Text(joined(name, &pieces))),
        (Some(part), _) => match pieces.get(part.wrapping_sub(1)) {
            Some(piece) => Ok(piece.found(format!("{name}.{part}"))),
            None => Err(format!("{name} has the parts {name}.1 to {name}.{}", pieces.len())),
        },
    }
}

fn pieces(message: &Message) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    for block in &message.blocks {
        match &block.content {
            Content::Result(result) => {
                let title = format!("result of {}", result.call_id);
                pieces.extend(result.blocks().iter().filter_map(|it| Piece::new(it, &title)));
            }
            _ => pieces.extend(Piece::new(block, message.role.name())),
        }
    }
    pieces
}

fn joined(name: String, pieces: &[Piece<'_>]) -> Source<'static> {
    let mut text = String::new();
    for (piece, number) in pieces.iter().zip(1..) {
        let title = quoted(&piece.title);
        text += &match &piece.contents {
            Ok(own) => {
                format!("[{name}.{number} {title}]\n{}\n", own.strip_suffix('\n').unwrap_or(own))
            }
            Err(_) => format!("[{name}.{number} {title}: recall this part to see it]\n"),
        };
    }
    let (parts, body) = (pieces.len(), Body::whole(text.into()));
    Source { parts, ..Source::of_text(name, format!("{parts} parts"), body) }
}

impl<'m> Piece<'m> {
    /// Reasoning is never masked, and only its issuer may have it back.
    fn new(block: &'m Block, whose: &str) -> Option<Self> {
        let (title, contents) = match &block.content {
            Content::Text(text) => (whose.into(), Ok(text.clone())),
            Content::Call(call) => {
                (format!("arguments of {} ({})", call.name, call.id), Ok(call.arguments.clone()))
            }
            Content::Unknown(json) => (whose.into(), Ok(json.as_str().into())),
            Content::Image(image) => (format!("{}, {whose}", image.media_type), Err(block)),
            Content::Document(document) => {
                let text = document.text().map(|text| Text::from(&*text));
                (format!("{}, {whose}", document.media_type), text.ok_or(block))
            }
            Content::Result(_) | Content::Reasoning(_) => return None,
        };
        Some(Self { title, contents })
    }

    fn found(&self, name: String) -> Found {
        match &self.contents {
            Ok(text) => {
                let body = Body::sharing(Bytes::from(text.clone()));
                Found::Text(Source::of_text(name, self.title.clone(), body))
            }
            Err(block) => {
                let label = format!("[{name} {}]", quoted(&self.title));
                Found::Attachment(label, block.content.clone().into())
            }
        }
    }
}
