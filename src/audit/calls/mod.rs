//! What a tool call does, from its name and arguments.

mod lex;
pub(super) mod outcome;
mod patch;
pub(super) mod shell;
pub(super) mod status;

use alloc::string::String;
use alloc::vec::Vec;

use super::path::MAX_PATH_BYTES;
use crate::handoff::Section;
use crate::jsonl::{self, Value};
use crate::message::ToolCall;

/// Something that a tool call does if it succeeds. A path may be relative to the session's `cwd`.
///
/// ```
/// use hayloft::audit::{Action, Auditor};
///
/// let auditor = Auditor::new().actions(|call| match call.name.as_str() {
///     "bump_version" => Some(vec![Action::Write("Cargo.toml".into())]),
///     "mcp__wiki__write" => Some(vec![]), // its `path` is not on this disk
///     _ => None,
/// });
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Reads this file.
    Read(String),
    /// Makes or edits this file.
    Write(String),
    /// Removes this file.
    Remove(String),
    /// Moves the first file to the second.
    Move(String, String),
    /// Runs this shell command.
    Run(String),
}

/// All that a call means.
#[derive(Default)]
pub(super) struct Meaning {
    pub(super) actions: Vec<Action>,
    /// Where its relative paths start, if not in the working directory.
    pub(super) directory: String,
    /// The agent's whole to-do list, if the call sets that.
    pub(super) todos: Option<Vec<(Section, String)>>,
    /// The running process that it asks about.
    pub(super) process: Option<u64>,
}

impl From<Vec<Action>> for Meaning {
    fn from(actions: Vec<Action>) -> Self {
        Self { actions, ..Self::default() }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Read,
    Write,
    Remove,
    Move,
    Run,
    Patch,
    /// Its `command` says whether it reads or writes.
    Editor,
    Todos,
    Poll,
}

/// In lower case, without `_` or `-`.
const NAMES: [(Family, &str); 9] = [
    (
        Family::Read,
        "read view readfile viewfile openfile readtextfile readmanyfiles readmultiplefiles \
         notebookread viewimage fsread",
    ),
    (
        Family::Write,
        "write edit replace create multiedit writefile editfile createfile writetofile \
         writetextfile replaceinfile searchreplace strreplace notebookedit editnotebook \
         appendfile insertcontent applydiff editblock fswrite",
    ),
    (Family::Remove, "deletefile removefile"),
    (Family::Move, "movefile renamefile"),
    (
        Family::Run,
        "bash sh shell exec run terminal powershell localshell shellcommand execcommand \
         runshellcommand runcommand executecommand executebash runterminalcmd runinterminal",
    ),
    (Family::Patch, "applypatch patch"),
    (Family::Editor, "strreplaceeditor strreplacebasededittool texteditor fileeditor"),
    (Family::Todos, "todowrite writetodos updateplan"),
    (Family::Poll, "writestdin"),
];
const PATH_KEYS: &str = "path file_path filePath filepath absolute_path notebook_path target_file \
    relative_path filename file paths file_paths files";
const COMMAND_KEYS: &str = "command cmd commands script";
const DIRECTORY_KEYS: &str = "workdir cwd working_directory directory dir_path";
const PATCH_KEYS: &str = "input patch patchText patch_text diff content";

/// Turns the value of one argument into actions.
pub(super) type Reader = fn(Value<'_>) -> Vec<Action>;

pub(super) fn from_argument(call: &ToolCall, argument: &str, read: Reader) -> Vec<Action> {
    jsonl::parse(&call.arguments, |all| all.get(argument).map(read)).flatten().unwrap_or_default()
}

pub(super) fn reads(value: Value<'_>) -> Vec<Action> {
    strings(value).filter(|path| !path.contains('*')).map(Action::Read).collect()
}

pub(super) fn writes(value: Value<'_>) -> Vec<Action> {
    strings(value).map(Action::Write).collect()
}

pub(super) fn runs(value: Value<'_>) -> Vec<Action> {
    let line = value.str().map_or_else(|| shell::from_words(strings(value)), String::from);
    Vec::from([Action::Run(line)])
}

/// What `call` means if it is to one of the common tools.
pub(super) fn common(call: &ToolCall) -> Meaning {
    let Some(family) = family(&call.name) else { return Meaning::default() };
    let parsed = jsonl::parse(&call.arguments, |arguments| match arguments.str() {
        Some(text) => from_text(family, &text).into(),
        None => from_object(family, arguments),
    });
    parsed.unwrap_or_else(|| from_text(family, &call.arguments).into())
}

/// A server's prefix is passed over, as in `mcp__files__write` or `files_write_file`.
fn family(name: &str) -> Option<Family> {
    const MAX_WORDS: usize = 5;
    let own = name.rsplit("__").next()?.rsplit(['.', ':', '/']).next()?;
    // One last word, as in `memory_write`, says too little.
    let starts = own.rmatch_indices(['_', '-']).map(|(at, _)| at).take(MAX_WORDS).skip(1);
    [0].into_iter().chain(starts).find_map(|start| {
        let plain = own[start..].replace(['_', '-'], "").to_ascii_lowercase();
        let (family, _) = NAMES.iter().find(|(_, names)| names.split(' ').any(|it| it == plain))?;
        Some(*family)
    })
}

/// Arguments that are free text.
fn from_text(family: Family, text: &str) -> Vec<Action> {
    match family {
        Family::Patch => patch::actions(text),
        // A script that hands a patch to the tool, in a string of its own language.
        Family::Run if text.contains("apply_patch(") => patch::in_script(text),
        Family::Run if !text.trim_start().starts_with('{') => Vec::from([Action::Run(text.into())]),
        _ => Vec::new(),
    }
}

fn from_object(family: Family, arguments: Value<'_>) -> Meaning {
    let get = |keys: &str| first(arguments, keys);
    let text = |keys: &str| get(keys).and_then(Value::str).map(String::from);
    let paths = |read: Reader| get(PATH_KEYS).map(read).unwrap_or_default();
    let mut meaning = Meaning::from(match family {
        _ if get("dryRun dry_run").and_then(Value::bool) == Some(true) => Vec::new(),
        // Gemini CLI's `read_many_files` has had both `paths` and `include`.
        Family::Read => [paths(reads), get("include").map(reads).unwrap_or_default()].concat(),
        Family::Editor if text("command").is_some_and(|it| it == "view") => paths(reads),
        Family::Write | Family::Editor => paths(writes),
        Family::Remove => paths(|value| strings(value).map(Action::Remove).collect()),
        Family::Move => {
            let ends = text("source from old_path").zip(text("destination to new_path"));
            ends.map(|(from, to)| Action::Move(from, to)).into_iter().collect()
        }
        Family::Run => match arguments.get("commands").filter(|it| it.is_array()) {
            Some(lines) => Vec::from([Action::Run(Vec::from_iter(strings(lines)).join("\n"))]),
            None => get(COMMAND_KEYS).map(runs).unwrap_or_default(),
        },
        Family::Patch => patch_call(arguments),
        Family::Todos | Family::Poll => Vec::new(),
    });
    meaning.directory = text(DIRECTORY_KEYS).unwrap_or_default();
    if meaning.directory.len() > MAX_PATH_BYTES {
        return Meaning::default();
    }
    meaning.todos =
        get("todos plan").filter(|it| family == Family::Todos && it.is_array()).map(todos);
    meaning.process = get("session_id").filter(|_| family == Family::Poll).and_then(Value::number);
    meaning
}

/// A whole patch, or one operation on one path.
fn patch_call(arguments: Value<'_>) -> Vec<Action> {
    let operation = arguments.get("operation").unwrap_or(arguments);
    match first(operation, PATH_KEYS).and_then(Value::str) {
        Some(path) if operation.get("type").is_some_and(|it| it.is("delete_file")) => {
            Vec::from([Action::Remove(path.into())])
        }
        Some(path) => Vec::from([Action::Write(path.into())]),
        None => first(arguments, PATCH_KEYS)
            .and_then(Value::str)
            .map_or_else(Vec::new, |text| patch::actions(&text)),
    }
}

fn todos(list: Value<'_>) -> Vec<(Section, String)> {
    let todo = |item: Value<'_>| {
        let section = match &*item.get("status")?.str()? {
            "completed" | "done" => Section::Done,
            "in_progress" => Section::InProgress,
            "blocked" => Section::Blocked,
            "pending" => Section::NextSteps,
            _ => return None,
        };
        Some((section, first(item, "content step description title")?.str()?.into()))
    };
    list.items().filter_map(todo).collect()
}

fn first<'d>(object: Value<'d>, keys: &str) -> Option<Value<'d>> {
    keys.split(' ').find_map(|key| object.get(key))
}

/// A string, or the strings of a list.
fn strings(value: Value<'_>) -> impl Iterator<Item = String> {
    [value].into_iter().chain(value.items()).filter_map(Value::str).map(String::from)
}
