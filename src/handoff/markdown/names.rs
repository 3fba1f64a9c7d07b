//! The names that writers give to sections.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::handoff::Section::{self, *};

/// Where the items under a heading go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route {
    To(Section),
    /// Work in any state: check boxes or sub-headings tell which.
    Progress,
    /// Files: changed, unless a sub-heading says otherwise.
    Files,
    /// Next steps that come after those named as such.
    Backlog,
    /// Ids, or else a backlog.
    TasksOrIds,
}

impl Route {
    pub(crate) fn section(self) -> Section {
        match self {
            Self::To(section) => section,
            Self::Progress => InProgress,
            Self::Files => FilesChanged,
            Self::Backlog | Self::TasksOrIds => NextSteps,
        }
    }

    /// Whether `inner` names one of the parts that this is divided into.
    pub(crate) fn has_part(self, inner: Self) -> bool {
        match self {
            Self::Progress => {
                inner == Self::Backlog
                    || matches!(inner, Self::To(Done | InProgress | Blocked | NextSteps))
            }
            Self::Files => matches!(inner, Self::To(ReadFirst | FilesChanged | FilesRead)),
            _ => false,
        }
    }
}

/// What a heading means.
#[derive(Clone, Copy)]
pub(crate) struct Name {
    pub(crate) route: Route,
    /// The heading is a known name and no more.
    pub(crate) is_exact: bool,
    /// It opens its section at any depth. Any other name may be a sub-heading.
    pub(crate) is_firm: bool,
    /// It says more than the section's own heading, so it is kept as a topic.
    pub(crate) is_kept: bool,
}

/// Names in [normal form](words), between bars. For each route: the firm ones, those that depend
/// on their depth, and those that are kept.
const NAMES: &[(Route, [&str; 3])] = &[
    (
        Route::To(Goal),
        [
            "|goal|primary request and intent|original request|",
            "|goals|objective|objectives|main goal|overall goal|current goal|task|mission|aim|purpose|\
         primary request|user request|request|task overview|",
            "",
        ],
    ),
    (
        Route::To(Constraints),
        [
            "|constraints and preferences|constraints|user constraints|user preferences|\
         user constraints and preferences|preferences and constraints|",
            "|constraint|preferences|requirements|rules|user requirements|user instructions|\
         instructions|",
            "",
        ],
    ),
    (
        Route::To(UserMessages),
        ["|user messages|all user messages|", "|user words|user requests|", ""],
    ),
    (
        Route::Progress,
        [
            "|progress|progress so far|early progress|",
            "|status|current status|current state|state|current progress|",
            "",
        ],
    ),
    (
        Route::To(Done),
        [
            "|done|completed|completed work|work completed|",
            "|finished|complete|work done|completed tasks|accomplished|accomplishments|what was done|\
         done so far|what we did|whats done|whats been done|what has been done|completed so far|",
            "",
        ],
    ),
    (
        Route::To(InProgress),
        [
            "|in progress|under way|underway|current work|work in progress|",
            "|doing|ongoing|wip|current task|active work|current focus|started|",
            "",
        ],
    ),
    (
        Route::To(Blocked),
        ["|blocked|blockers|", "|blocker|blocked on|blocked by|waiting|stuck|", ""],
    ),
    (
        Route::To(Decisions),
        [
            "|decisions|key decisions|decisions made|key decisions made|",
            "|decision log|choices|decisions and reasons|decisions and rationale|",
            "",
        ],
    ),
    (
        Route::To(Failed),
        [
            "|failed approaches|approaches that failed|failed attempts|dead ends|",
            "|failed|failures|what failed|what didnt work|what did not work|tried and failed|\
         rejected approaches|abandoned approaches|things that didnt work|\
         approaches that didnt work|",
            "|errors and fixes|",
        ],
    ),
    (
        Route::To(ReadFirst),
        [
            "|read first|files to read first|authoritative files|authoritative files to read first|",
            "|read these first|files to read|key files|important files|relevant files|start here|\
         source of truth|sources of truth|required reading|relevant files directories|",
            "",
        ],
    ),
    (Route::Files, ["|files touched|touched files|", "|files|", "|files and code sections|"]),
    (
        Route::To(FilesChanged),
        [
            "|files changed|changed files|files modified|modified files|",
            "|changed|modified|edited|files edited|edited files|files written|",
            "|created|deleted|new files|files created|created files|files deleted|deleted files|",
        ],
    ),
    (
        Route::To(FilesRead),
        ["|files read|read files|", "|read|files examined|files viewed|", "|reference files|"],
    ),
    (
        Route::To(Commands),
        [
            "|commands|verification commands|commands that verify work|commands to verify work|",
            "|verify|verification|how to verify|verify with|commands to verify|commands run|checks|\
         test commands|useful commands|key commands|how to test|verification steps|",
            "",
        ],
    ),
    (Route::To(Tasks), ["|task ids|", "|related tasks|issue ids|beads|tickets|", ""]),
    (Route::TasksOrIds, ["", "|tasks|", ""]),
    (
        Route::To(NextSteps),
        [
            "|next steps|next step|optional next step|",
            "|next|next actions|next action|up next|next up|whats next|immediate next steps|",
            "",
        ],
    ),
    (
        Route::Backlog,
        [
            "|pending tasks|remaining work|remaining tasks|",
            "|pending|remaining|todo|todos|to do|backlog|open tasks|not started|not done|\
         left to do|what remains|whats left|remaining steps|outstanding work|",
            "",
        ],
    ),
    (
        Route::To(Questions),
        [
            "|open questions|",
            "|questions|open question|unresolved questions|outstanding questions|unknowns|",
            "|decisions needed|decisions to make|open decisions|pending decisions|",
        ],
    ),
    (
        Route::To(Notes),
        [
            "|notes|critical context|context needed to continue|",
            "|context|free notes|other notes|additional notes|important context|misc|",
            "|key technical concepts|problem solving|",
        ],
    ),
];

/// After a name, these make it something else: `Done when` lists nothing that is done.
const REVERSALS: [&str; 10] =
    ["when", "if", "means", "criteria", "needed", "required", "pending", "not", "to", "still"];

/// No name has more words.
const MAX_WORDS: usize = 5;

impl Name {
    /// The meaning of a heading or a JSON key that is a known name and no more.
    pub(crate) fn exact(label: &str) -> Option<Self> {
        Self::of_words(&words(label))
    }

    /// The same, or of one with more words, such as `Next steps (backend)`.
    pub(super) fn loose(label: &str) -> Option<Self> {
        let all = words(label);
        Self::of_words(&all).or_else(|| {
            let head = label.split(['(', ':', '—', '–']).next().and_then(Self::exact);
            let lens = (1..all.len()).rev().filter(|&len| !REVERSALS.contains(&all[len].as_str()));
            let starts = lens.filter_map(|len| Self::of_words(&all[..len]));
            let route = head.into_iter().chain(starts.filter(|name| name.is_firm)).next();
            let route = route.map(|name| name.route).or_else(|| by_key_word(&all))?;
            Some(Self { route, is_exact: false, is_firm: false, is_kept: true })
        })
    }

    fn of_words(words: &[String]) -> Option<Self> {
        if !(1..=MAX_WORDS).contains(&words.len()) {
            return None;
        }
        let key = format!("|{}|", words.join(" "));
        NAMES.iter().find_map(|&(route, lists)| {
            let list = lists.iter().position(|names| names.contains(&key))?;
            Some(Self { route, is_exact: true, is_firm: list == 0, is_kept: list == 2 })
        })
    }
}

/// The route of a short heading such as `Design decisions` or `Files added or modified`.
fn by_key_word(words: &[String]) -> Option<Route> {
    let has = |any: &[&str]| words.iter().any(|word| any.contains(&word.as_str()));
    match words.last().filter(|_| words.len() <= MAX_WORDS)?.as_str() {
        _ if has(&["not", "no", "non", "open", "pending", "to", "be"]) => None,
        "decisions" => Some(Route::To(Decisions)),
        "constraints" | "preferences" => Some(Route::To(Constraints)),
        _ if has(&["files"]) && has(&["created", "modified", "changed", "edited"]) => {
            Some(Route::Files)
        }
        _ => None,
    }
}

/// The first words of `label` in lower case, without punctuation, emoji, `the` or `'s`.
fn words(label: &str) -> Vec<String> {
    let words = label.split_inclusive('&').flat_map(|part| {
        let words = part.split(|c: char| !c.is_alphanumeric() && !matches!(c, '\'' | '’'));
        words.chain(part.ends_with('&').then_some("and"))
    });
    let words = words.filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("the"));
    let plain = |word: &str| match word.to_lowercase().replace(['\'', '’'], "") {
        word if word == "users" => "user".into(),
        word => word,
    };
    words.take(MAX_WORDS + 1).map(plain).collect()
}
