//! The nodes of the tree.

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;

use super::EntryId;
use crate::Time;
use crate::fence::fence;
use crate::message::{Json, Message, Text};

/// A node of a [`Session`](super::Session).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub(super) id: EntryId,
    pub(super) parent: Option<EntryId>,
    /// Whether the leaf stayed where it was.
    pub(super) is_aside: bool,
    pub(super) body: Body,
}

impl Entry {
    /// Its id.
    pub fn id(&self) -> EntryId {
        self.id
    }

    /// The entry that it follows, unless it is a root.
    pub fn parent(&self) -> Option<EntryId> {
        self.parent
    }

    /// What it is.
    pub fn kind(&self) -> &Kind {
        &self.body.kind
    }

    /// What it gives the model, as it was before any mask or edit.
    pub fn message(&self) -> Option<&Message> {
        self.kind().message()
    }

    /// Its message, or the one that it puts in another entry's place.
    pub(crate) fn held_message(&self) -> Option<&Message> {
        match self.kind() {
            Kind::Edit(_, message) => message.as_deref(),
            kind => kind.message(),
        }
    }

    /// When it was added, if the host [told the time](super::Session::set_time).
    pub fn time(&self) -> Option<Time> {
        self.body.unix_millis.map(Time::from_unix_millis)
    }

    /// The host's own data, which never reaches the model.
    pub fn data(&self) -> Option<&Json> {
        self.body.rare.as_ref()?.data.as_ref()
    }

    /// Its id in the file that it was imported from.
    pub fn origin(&self) -> Option<&str> {
        self.body.origin.as_deref()
    }
}

/// An entry apart from its place in the tree.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Body {
    pub(crate) kind: Kind,
    pub(crate) unix_millis: Option<i64>,
    pub(crate) origin: Option<Text>,
    pub(super) rare: Option<Box<Rare>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Rare {
    pub(super) data: Option<Json>,
    /// The record as it was read, less its place in the tree, if we don't know all that it holds.
    pub(super) foreign: Option<Json>,
}

impl Body {
    pub(crate) fn with_data(mut self, data: Option<Json>) -> Self {
        if data.is_some() {
            self.rare.get_or_insert_default().data = data;
        }
        self
    }

    pub(super) fn foreign(&self) -> Option<&Json> {
        self.rare.as_ref()?.foreign.as_ref()
    }
}

impl From<Kind> for Body {
    fn from(kind: Kind) -> Self {
        Self { kind, unix_millis: None, origin: None, rare: None }
    }
}

/// What an [`Entry`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A message.
    Message(Message),
    /// A summary takes the place of earlier messages.
    Compaction(Box<Summary>),
    /// Word from another branch or thread.
    Note(Box<Note>),
    /// Placeholders hide parts of earlier messages.
    Mask(Vec<Placeholder>),
    /// The context shows another message, or none, in the place of this earlier entry's.
    Edit(EntryId, Option<Box<Message>>),
    /// The context starts afresh, with only these entries: its opening system messages.
    Clear(Vec<EntryId>),
    /// The host chose this model.
    Model(Text),
    /// A setting's key and its new value.
    Setting(Box<(Text, Text)>),
    /// The host's own entry, of this name. It has [data](Entry::data).
    Custom(Text),
    /// A side session opens, on the context so far.
    Side,
    /// A sub-agent opens, on an empty context.
    Agent,
    /// The side session or sub-agent ends.
    Close,
    /// It stands for an entry that a damaged log had lost.
    Lost,
    /// A record that this release cannot read. It is written back as it was.
    Unknown,
}

impl Kind {
    /// What the log calls it.
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Message(_) => "message",
            Self::Compaction(_) => "compaction",
            Self::Note(_) => "note",
            Self::Mask(_) => "mask",
            Self::Edit(..) => "edit",
            Self::Clear(_) => "clear",
            Self::Model(_) => "model",
            Self::Setting(_) => "setting",
            Self::Custom(_) => "custom",
            Self::Side => "side",
            Self::Agent => "agent",
            Self::Close => "close",
            Self::Lost => "lost",
            Self::Unknown => "unknown",
        }
    }

    pub(super) fn message(&self) -> Option<&Message> {
        match self {
            Self::Message(message) => Some(message),
            Self::Compaction(summary) => Some(&summary.message),
            Self::Note(note) => Some(&note.message),
            _ => None,
        }
    }

    /// Whether it changes the part of the context that came before it.
    pub(super) fn rewrites(&self) -> bool {
        self.starts_afresh() || matches!(self, Self::Compaction(_) | Self::Mask(_) | Self::Edit(..))
    }

    pub(super) fn starts_afresh(&self) -> bool {
        matches!(self, Self::Clear(_) | Self::Agent)
    }

    pub(super) fn opens_thread(&self) -> bool {
        matches!(self, Self::Side | Self::Agent)
    }

    /// Whether it marks where a line of conversation begins or ends.
    pub(super) fn is_boundary(&self) -> bool {
        self.opens_thread() || matches!(self, Self::Clear(_) | Self::Close)
    }
}

/// A compaction. The context after it is `carried`, the summary, then all from `keep_from` on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Summary {
    /// What the summariser wrote.
    pub text: Text,
    /// The first entry that it keeps, if it keeps any.
    pub keep_from: Option<EntryId>,
    /// The earlier entries that stay: pinned ones and the opening system messages.
    pub carried: Vec<EntryId>,
    message: Message,
}

impl Summary {
    pub(crate) fn kind(text: Text, keep_from: Option<EntryId>, carried: Vec<EntryId>) -> Kind {
        let lead = "This summary stands for the earlier part of the conversation.";
        let message = wrapped(lead, &text);
        Kind::Compaction(Box::new(Self { text, keep_from, carried, message }))
    }
}

/// What was brought back from an abandoned branch, a side session or a sub-agent.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Note {
    /// What it says.
    pub text: Text,
    /// Which of the three it is from.
    pub about: About,
    /// The last entry there.
    pub from: Option<EntryId>,
    message: Message,
}

/// What a [`Note`] tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum About {
    /// A branch that was abandoned.
    Branch,
    /// A side session.
    Side,
    /// A sub-agent.
    Agent,
}

impl Note {
    pub(crate) fn kind(text: Text, about: About, from: Option<EntryId>) -> Kind {
        let lead = match about {
            About::Branch => "The conversation went another way from here, and came back.",
            About::Side => "A side conversation ended with this note.",
            About::Agent => "A sub-agent ended with this report.",
        };
        let message = wrapped(lead, &text);
        Kind::Note(Box::new(Self { text, about, from, message }))
    }
}

fn wrapped(lead: &str, text: &str) -> Message {
    Message::user(format!("{lead}\n{}", fence("summary", text)))
}

/// What the context shows in place of a result's contents or a call's arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Placeholder {
    /// The entry, which still has the original.
    pub entry: EntryId,
    /// Which of its message's blocks, counted from 0.
    pub block: usize,
    /// The new contents or arguments.
    pub text: Text,
}
