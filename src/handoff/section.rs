//! The sections, and their names in the stored forms.

/// A part of a [`Handoff`](super::Handoff).
///
/// ```
/// use hayloft::handoff::Section;
///
/// assert_eq!(Section::NextSteps.heading(), "Next steps");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Section {
    /// What the work is for.
    Goal,
    /// The user's constraints and preferences, verbatim.
    Constraints,
    /// The user's messages, verbatim, oldest first.
    UserMessages,
    /// Finished work, oldest first.
    Done,
    /// Work under way.
    InProgress,
    /// Work that waits for something.
    Blocked,
    /// What was decided. The detail is the reason.
    Decisions,
    /// What was tried in vain. The detail is why it failed.
    Failed,
    /// The paths of the authoritative files. The detail is a note.
    ReadFirst,
    /// The paths of files made, edited or removed. The detail is a note.
    FilesChanged,
    /// The paths of files that were only read. The detail is a note.
    FilesRead,
    /// Commands that verify the work. The detail is the outcome.
    Commands,
    /// The ids of tasks in a tracker. The detail is a note.
    Tasks,
    /// What to do, in order.
    NextSteps,
    /// What nobody has answered yet.
    Questions,
    /// Anything else.
    Notes,
}

impl Section {
    /// Every section, in the order of the Markdown.
    pub const ALL: &[Self] = &[
        Self::Goal,
        Self::Constraints,
        Self::UserMessages,
        Self::Done,
        Self::InProgress,
        Self::Blocked,
        Self::Decisions,
        Self::Failed,
        Self::ReadFirst,
        Self::FilesChanged,
        Self::FilesRead,
        Self::Commands,
        Self::Tasks,
        Self::NextSteps,
        Self::Questions,
        Self::Notes,
    ];

    /// Its heading in canonical Markdown.
    pub const fn heading(self) -> &'static str {
        self.names().0
    }

    /// Its key in JSON.
    pub const fn key(self) -> &'static str {
        self.names().1
    }

    const fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Goal => ("Goal", "goal"),
            Self::Constraints => ("Constraints and preferences", "constraints"),
            Self::UserMessages => ("User messages", "user_messages"),
            Self::Done => ("Done", "done"),
            Self::InProgress => ("In progress", "in_progress"),
            Self::Blocked => ("Blocked", "blocked"),
            Self::Decisions => ("Decisions", "decisions"),
            Self::Failed => ("Failed approaches", "failed_approaches"),
            Self::ReadFirst => ("Read first", "read_first"),
            Self::FilesChanged => ("Files changed", "files_changed"),
            Self::FilesRead => ("Files read", "files_read"),
            Self::Commands => ("Commands", "commands"),
            Self::Tasks => ("Task ids", "task_ids"),
            Self::NextSteps => ("Next steps", "next_steps"),
            Self::Questions => ("Open questions", "open_questions"),
            Self::Notes => ("Notes", "notes"),
        }
    }
}

/// What the items of a section are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Statement,
    /// A statement with a reason.
    Reasoned,
    /// A path or an id.
    Name,
    Command,
}

impl Kind {
    pub(super) fn of(section: Option<Section>) -> Self {
        use Section::*;
        match section {
            Some(Decisions | Failed) => Self::Reasoned,
            Some(ReadFirst | FilesChanged | FilesRead | Tasks) => Self::Name,
            Some(Commands) => Self::Command,
            _ => Self::Statement,
        }
    }

    /// Whether every character of the text matters.
    pub(super) fn is_literal(self) -> bool {
        matches!(self, Self::Name | Self::Command)
    }
}
