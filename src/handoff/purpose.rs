//! What a handoff is for, and the words that ask for one and introduce it.

use alloc::format;
use alloc::string::String;

use super::Section;

/// The occasion of a [`Handoff`](super::Handoff). It sets the title, the request and the
/// introduction; the sections are the same.
///
/// ```
/// use hayloft::{Message, handoff::Purpose};
///
/// let request = Message::user(Purpose::Compaction.prompt());
/// assert!(request.text().contains("## Next steps"));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Purpose {
    /// The work goes on in an empty context.
    #[default]
    FreshStart,
    /// It stands in for the older messages of this context.
    Compaction,
    /// It tells what was learnt on a branch that was left.
    Branch,
    /// It gives a sub-agent its part of the work.
    Brief,
}

const RULES: &str = "\
The reader can open the files, so give what they do not tell: reasons, dead ends, the user's wishes. \
Keep paths, commands, ids and error messages exact. State only what happened. Leave out a section \
that has nothing in it.

If there is an earlier handoff, copy each item that still holds word for word, with its tags in \
square brackets, and move finished work to Done. Never reword an item tagged pinned. A decision \
tagged re-verify is old: if you have checked it since, write confirmed in place of that tag.";

impl Purpose {
    pub(super) const ALL: [Self; 4] =
        [Self::FreshStart, Self::Compaction, Self::Branch, Self::Brief];

    /// Asks a model to reply with a handoff in Markdown, for
    /// [`Handoff::from_markdown`](super::Handoff::from_markdown).
    pub fn prompt(self) -> String {
        format!("{}\n\n{}", self.request(), self.form())
    }

    /// What to write, with no word of the occasion.
    pub(crate) fn form(self) -> String {
        let mut prompt = format!(
            "{RULES}\n\nReply with Markdown alone, one list item for each point, under these \
             headings:\n\n# {}\n",
            self.title(),
        );
        for &section in Section::ALL {
            let (guide, fields) = guide(section);
            let form = fields.map(|[text, detail]| format!(" Form: {text} — {detail}"));
            prompt += &format!("\n## {}\n{guide}{}\n", section.heading(), form.unwrap_or_default());
        }
        prompt
    }

    /// Asks a model to call [`Handoff::tool`](super::Handoff::tool).
    pub fn tool_prompt(self) -> String {
        format!("{}\n\n{RULES}\n\nAnswer with one call of the handoff tool.", self.request())
    }

    /// Whether `text` starts as one of the prompts does.
    pub(crate) fn is_prompt(text: &str) -> bool {
        Self::ALL.iter().any(|purpose| text.starts_with(purpose.request()))
    }

    fn request(self) -> &'static str {
        match self {
            Self::FreshStart => {
                "Write a handoff. The work will go on in a new context that has the files and your \
                 handoff, and none of this conversation."
            }
            Self::Compaction => {
                "Write a handoff that will replace the older messages of this conversation. \
                 Whatever it leaves out of them is forgotten. Do not go on with the work."
            }
            Self::Branch => {
                "The conversation is going back to an earlier point. Write a handoff of what was \
                 tried and learnt since, and of the changes that remain in the files."
            }
            Self::Brief => {
                "Write a handoff that briefs another agent, which has seen none of this \
                 conversation. Its goal is that agent's part alone: say when it is finished and \
                 what to report."
            }
        }
    }

    /// Tells the model that receives a handoff what it is.
    pub(super) fn introduction(self) -> &'static str {
        match self {
            Self::FreshStart => "You are taking over this work. Go on from its next step.",
            Self::Compaction => "This stands in for the earlier part of the conversation.",
            Self::Branch => "This is what was learnt on a path that the conversation has left.",
            Self::Brief => "This is your part of a larger job. Reach its goal, then report.",
        }
    }

    pub(super) fn title(self) -> &'static str {
        self.names().0
    }

    pub(super) fn key(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::FreshStart => ("Handoff", "fresh_start"),
            Self::Compaction => ("Compaction summary", "compaction"),
            Self::Branch => ("Branch summary", "branch"),
            Self::Brief => ("Brief", "brief"),
        }
    }
}

/// What a model should put in a section, and its words for an item's text and detail.
pub(super) fn guide(section: Section) -> (&'static str, Option<[&'static str; 2]>) {
    const FILE: Option<[&str; 2]> = Some(["path", "note"]);
    match section {
        Section::Goal => ("What the user wants in the end, in a sentence or two.", None),
        Section::Constraints => ("Each rule or preference of the user's, in their words.", None),
        Section::UserMessages => ("Requests whose exact wording still matters, quoted.", None),
        Section::Done => ("Work that is finished.", None),
        Section::InProgress => ("Work that has begun, and how far it got.", None),
        Section::Blocked => ("Work that cannot go on, and what it waits for.", None),
        Section::Decisions => ("Each choice made, with its reason.", Some(["decision", "reason"])),
        Section::Failed => ("What not to try again, and why.", Some(["approach", "reason"])),
        Section::ReadFirst => ("The files that are the authority, such as a plan or spec.", FILE),
        Section::FilesChanged => ("Every file made, edited or removed.", FILE),
        Section::FilesRead => ("Unchanged files that proved useful.", FILE),
        Section::Commands => (
            "Commands that verify the work, and what they last gave.",
            Some(["command", "outcome"]),
        ),
        Section::Tasks => ("The ids of the tracker's tasks that this work belongs to.", None),
        Section::NextSteps => ("What to do, in order. The first can start at once.", None),
        Section::Questions => ("What is still to be asked or found out.", None),
        Section::Notes => ("Anything else that the reader would miss.", None),
    }
}
