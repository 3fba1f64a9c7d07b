//! What a shell command does to files, as far as its text alone shows.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::lex::{Step, Word, steps};
use super::{Action, patch};
use crate::audit::path::{self, MAX_PATH_BYTES};
use crate::audit::words::is_among;

const SHELLS: &str = "sh bash zsh dash fish pwsh powershell pwsh.exe powershell.exe cmd cmd.exe";
const PAGERS: &str = "cat head tail nl less bat";
/// Programs that look around or shuffle files, and so verify nothing.
const CHORES: &str = "cd pwd ls tree find fd rg grep wc echo printf sort uniq cut tr awk sed stat \
    file which test chmod rmdir true sleep date mkdir touch rm mv cp tee apply_patch applypatch";
const GIT_CHORES: &str =
    "status diff log show branch add mv rm ls-files rev-parse commit checkout switch stash fetch";

/// What a command line does.
#[derive(Default)]
pub(in crate::audit) struct Script {
    /// The line without any shell that wraps it.
    pub(in crate::audit) line: String,
    pub(in crate::audit) effects: Vec<Effect>,
    /// All of it only looks around or shuffles files.
    pub(in crate::audit) is_chore: bool,
}

pub(in crate::audit) struct Effect {
    pub(in crate::audit) action: Action,
    /// It comes from a patch, which is as good as a call to an editing tool.
    pub(in crate::audit) is_patch: bool,
    /// Other commands follow, so the line may fail after this has happened.
    pub(in crate::audit) is_early: bool,
}

/// The line that runs these words.
pub(super) fn from_words(words: impl Iterator<Item = String>) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./=:,+@%".contains(c);
    let quoted = words.map(|word| match !word.is_empty() && word.chars().all(is_plain) {
        true => word,
        false => format!("'{}'", word.replace('\'', r"'\''")),
    });
    quoted.collect::<Vec<_>>().join(" ")
}

impl Script {
    pub(in crate::audit) fn read(line: &str) -> Self {
        let line = unwrapped(line).unwrap_or_else(|| line.trim().into());
        let (steps, mut walk, mut effects) = (steps(&line), Walk::default(), Vec::new());
        for (at, step) in steps.iter().enumerate() {
            let Some(directory) = walk.enter(step) else { continue };
            let patched = patched(step, at.checked_sub(1).map(|before| &steps[before]));
            let (is_patch, is_early) = (patched.is_some(), at + 1 < steps.len());
            let actions = patched.unwrap_or_else(|| actions(step)).into_iter();
            effects.extend(actions.map(|it| Effect {
                action: it.within(directory),
                is_patch,
                is_early,
            }));
        }
        let is_chore = steps.iter().all(is_chore);
        Self { line, effects, is_chore }
    }
}

impl Action {
    /// With its paths taken as relative to `directory`.
    pub(in crate::audit) fn within(self, directory: &str) -> Self {
        let join = |path: String| match path.trim().is_empty() {
            true => String::new(),
            false => path::join(directory, &path),
        };
        match self {
            Self::Read(path) => Self::Read(join(path)),
            Self::Write(path) => Self::Write(join(path)),
            Self::Remove(path) => Self::Remove(join(path)),
            Self::Move(from, to) => Self::Move(join(from), join(to)),
            Self::Run(_) => self,
        }
    }
}

/// Follows a script's directory and its control flow.
#[derive(Default)]
struct Walk {
    /// Each `cd` that is in force, with its depth. `None` is a directory that is not known.
    directories: Vec<(usize, Option<String>)>,
    /// How many conditions and loops are open.
    blocks: usize,
}

impl Walk {
    /// The directory of `step`, if that is known and the step is sure to run.
    fn enter(&mut self, step: &Step<'_>) -> Option<&str> {
        while self.directories.pop_if(|(depth, _)| *depth > step.depth).is_some() {}
        let (program, arguments) = command(step);
        match program {
            "if" | "for" | "while" | "until" | "case" | "{" => self.blocks += 1,
            "fi" | "done" | "esac" | "}" => self.blocks = self.blocks.saturating_sub(1),
            "cd" | "pushd" | "popd" => {
                let target = arguments.first().filter(|it| !it.is_dynamic && it.text != "-");
                let directory = target.and_then(|target| {
                    let from = self.directory().or(path::is_rooted(&target.text).then_some(""))?;
                    Some(path::join(from, &target.text)).filter(|it| it.len() <= MAX_PATH_BYTES)
                });
                self.directories.pop_if(|(depth, _)| *depth == step.depth);
                self.directories.push((step.depth, directory));
            }
            _ => {}
        }
        self.directory().filter(|_| self.blocks == 0 && !step.is_fallback)
    }

    fn directory(&self) -> Option<&str> {
        self.directories.last().map_or(Some(""), |(_, directory)| directory.as_deref())
    }
}

/// The script of `bash -lc SCRIPT`.
fn unwrapped(line: &str) -> Option<String> {
    let first = path::base_name(line.split_whitespace().next()?.trim_matches('\''));
    let steps = is_among(SHELLS, first).then(|| steps(line))?;
    let [Step { words, output: None, .. }] = &steps[..] else { return None };
    let [_, .., flag, script] = &words[..] else { return None };
    let is_script = is_among("-c -lc -ic -command /c", &flag.text.to_ascii_lowercase());
    (is_script && !script.is_dynamic).then(|| script.text.trim().into())
}

/// The program and its arguments, after any settings of variables.
fn command<'w>(step: &'w Step<'_>) -> (&'w str, &'w [Word]) {
    let is_prefix = |word: &Word| word.text.contains('=') || is_among("sudo env time", &word.text);
    match &step.words[step.words.iter().take_while(|word| is_prefix(word)).count()..] {
        [program, arguments @ ..] => (path::base_name(&program.text), arguments),
        [] => ("", &[]),
    }
}

fn is_chore(step: &Step<'_>) -> bool {
    match command(step) {
        ("git", [verb, ..]) => is_among(GIT_CHORES, &verb.text),
        (program, _) => is_among(CHORES, program) || is_among(PAGERS, program),
    }
}

/// What the step's patch does, if it applies one. That may be piped from the step `before`.
fn patched(step: &Step<'_>, before: Option<&Step<'_>>) -> Option<Vec<Action>> {
    let (program, arguments) = command(step);
    let has = |words: &str| arguments.iter().any(|it| is_among(words, &it.text));
    let applies =
        is_among("apply_patch applypatch patch", program) || (program == "git" && has("apply"));
    if !applies || has("--check --dry-run --stat") {
        return None;
    }
    let texts = [step].into_iter().chain(before).flat_map(|step| {
        [step.input].into_iter().chain(step.words.iter().map(|word| word.text.as_str()))
    });
    texts.map(patch::actions).find(|actions| !actions.is_empty())
}

fn actions(step: &Step<'_>) -> Vec<Action> {
    let (program, arguments) = match command(step) {
        ("git", [verb, rest @ ..]) if is_among("mv rm", &verb.text) => (verb.text.as_str(), rest),
        other => other,
    };
    let has = |flag: fn(&str) -> bool| arguments.iter().any(|word| flag(&word.text));
    let operands: Vec<_> = arguments
        .iter()
        .filter(|word| !word.text.starts_with('-') && !word.text.is_empty())
        .collect();
    let each = |words: &[&Word], action: fn(String) -> Action| -> Vec<_> {
        words.iter().filter(|word| !word.is_dynamic).map(|it| action(it.text.clone())).collect()
    };
    let mut actions = match program {
        "sed" | "perl" if has(is_in_place) => each(&after_program(arguments), Action::Write),
        "sed" => each(&after_program(arguments), Action::Read),
        "tee" | "touch" => each(&files(&operands), Action::Write),
        "rm" if has(|flag| flag == "--cached") => Vec::new(),
        "rm" => each(&files(&operands), Action::Remove),
        "mv" | "cp" if !has(|flag| flag == "-t") => transfers(&operands, program == "mv"),
        _ if is_among(PAGERS, program) => each(&files(&operands), Action::Read),
        _ => Vec::new(),
    };
    // Any other program's output is more often a log than a part of the work.
    let output = step.output.as_ref().filter(|_| is_among("cat echo printf sed", program));
    actions.extend(each(output.as_slice(), Action::Write));
    actions
}

fn is_in_place(flag: &str) -> bool {
    ["-i", "-pi", "-Ei", "-ri", "-0pi", "--in-place"].iter().any(|start| flag.starts_with(start))
}

/// The files of `sed` or `perl`, whose program follows `-e` or else comes first.
fn after_program(arguments: &[Word]) -> Vec<&Word> {
    let is_program_flag = |word: &Word| is_among("-e -pe -f", &word.text);
    let last_program = arguments.iter().rposition(is_program_flag);
    let words = arguments[last_program.unwrap_or(0)..].iter();
    // On macOS the suffix of `-i` is a word of its own.
    let is_operand =
        |word: &&Word| !word.text.starts_with('-') && !matches!(&*word.text, "" | ".bak");
    words.filter(is_operand).skip(1).collect()
}

/// Leaves out what may be a directory or the value of an option.
fn files<'w>(words: &[&'w Word]) -> Vec<&'w Word> {
    words.iter().copied().filter(|word| path::extension(&word.text).is_some()).collect()
}

fn transfers(operands: &[&Word], moves: bool) -> Vec<Action> {
    let Some((target, sources)) = operands.split_last().filter(|(it, _)| !it.is_dynamic) else {
        return Vec::new();
    };
    let is_directory = sources.len() > 1 || path::extension(&target.text).is_none();
    let transfer = |source: &Word| {
        let to = match is_directory {
            true => path::join(&target.text, path::base_name(&source.text)),
            false => target.text.clone(),
        };
        if moves { Action::Move(source.text.clone(), to) } else { Action::Write(to) }
    };
    let sources = files(sources).into_iter().filter(|_| target.text.len() <= MAX_PATH_BYTES);
    sources.filter(|source| !source.is_dynamic).map(transfer).collect()
}
