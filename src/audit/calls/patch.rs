//! The files that a patch touches.

use alloc::vec::Vec;

use super::Action;

/// Of a patch in Codex's form, or a unified diff.
pub(super) fn actions(patch: &str) -> Vec<Action> {
    let actions = codex(patch);
    if actions.is_empty() { unified(patch) } else { actions }
}

/// Of the patches in a script's strings, where a line feed may be an escape.
pub(super) fn in_script(script: &str) -> Vec<Action> {
    codex(&script.replace("\\\\", "/").replace("\\n", "\n"))
}

fn codex(patch: &str) -> Vec<Action> {
    let mut actions = Vec::new();
    // Within a hunk, a line that starts with a space is the file's own text.
    let margin = patch.lines().find_map(|line| line.strip_suffix("*** Begin Patch"));
    let margin = margin.filter(|margin| margin.trim().is_empty()).unwrap_or_default();
    for line in patch.lines().map(|line| line.strip_prefix(margin).unwrap_or(line)) {
        let Some((verb, path)) = line.strip_prefix("*** ").and_then(|it| it.split_once(": "))
        else {
            continue;
        };
        match (verb, actions.last()) {
            ("Add File" | "Update File", _) => actions.push(Action::Write(path.into())),
            ("Delete File", _) => actions.push(Action::Remove(path.into())),
            ("Move to", Some(Action::Write(from))) => {
                actions.push(Action::Move(from.clone(), path.into()))
            }
            _ => {}
        }
    }
    actions
}

fn unified(diff: &str) -> Vec<Action> {
    fn path<'l>(line: &'l str, marks: &str, side: &str) -> Option<&'l str> {
        let path = line.strip_prefix(marks)?.split('\t').next()?.trim_matches('"');
        Some(path.strip_prefix(side).unwrap_or(path))
    }
    let lines: Vec<_> = diff.lines().collect();
    let headers = lines.windows(3).filter(|lines| lines[2].starts_with("@@"));
    let action = |lines: &[&str]| {
        Some(match (path(lines[0], "--- ", "a/")?, path(lines[1], "+++ ", "b/")?) {
            (old, "/dev/null") => Action::Remove(old.into()),
            (_, new) => Action::Write(new.into()),
        })
    };
    headers.filter_map(action).collect()
}
