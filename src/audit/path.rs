//! One spelling for each file, with no file system to ask.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::iter::once;

/// Linux's `PATH_MAX`. A longer text is not a path.
pub(super) const MAX_PATH_BYTES: usize = 4_096;
/// How many of a path's last parts a partial mention is compared with.
const MAX_PARTS: usize = 24;

/// The working directory, which may be unknown.
#[derive(Clone, Default)]
pub(super) struct Cwd(String);

impl Cwd {
    pub(super) fn new(path: Option<&str>) -> Self {
        Self(normal(path.filter(|path| path.len() <= MAX_PATH_BYTES).unwrap_or_default()))
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn resolve(&self, path: &str) -> String {
        join(&self.0, path)
    }

    /// A resolved path as a handoff shows it: relative, if it lies within.
    pub(super) fn show<'p>(&self, path: &'p str) -> &'p str {
        let within = path.split_at_checked(self.0.len()).filter(|(start, _)| {
            !start.is_empty() && (*start == self.0 || key(start) == key(&self.0))
        });
        within.and_then(|(_, rest)| rest.strip_prefix('/')).unwrap_or(path)
    }
}

/// What two spellings of a resolved path share. Windows ignores letter case.
pub(super) fn key(path: &str) -> String {
    if has_drive(path) { path.to_lowercase() } else { path.into() }
}

pub(super) fn join(directory: &str, path: &str) -> String {
    let path = normal(path);
    if directory.is_empty() || is_rooted(&path) {
        return path;
    }
    normal(&format!("{}/{path}", directory.trim_end_matches('/')))
}

/// With forward slashes, and without `.`, `..` or a slash at the end.
pub(super) fn normal(path: &str) -> String {
    let path = path.trim().replace('\\', "/");
    let path = ["file://", "//?/"].iter().find_map(|it| path.strip_prefix(it)).unwrap_or(&path);
    let path = Some(path.trim_start_matches('/')).filter(|rest| has_drive(rest)).unwrap_or(path);
    let mut parts = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." && !is_rooted(last) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, parts.join("/"))
}

pub(super) fn is_rooted(path: &str) -> bool {
    path.starts_with('/') || path == "~" || path.starts_with("~/") || has_drive(path)
}

pub(super) fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/' | b'\\', ..]
        if letter.is_ascii_alphabetic())
}

/// A normal path without what only says where it starts, such as `/`, `~/` or `../`.
pub(super) fn unrooted(mut path: &str) -> &str {
    while let Some(rest) = ["/", "~/", "../", ".../"].iter().find_map(|it| path.strip_prefix(it)) {
        path = rest;
    }
    path
}

pub(super) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub(super) fn extension(path: &str) -> Option<&str> {
    let (stem, extension) = base_name(path).rsplit_once('.')?;
    (!stem.is_empty() && !extension.is_empty()).then_some(extension)
}

/// `c`, `b/c`, `a/b/c`.
pub(super) fn suffixes(path: &str) -> impl Iterator<Item = &str> {
    let starts = path.rmatch_indices('/').map(|(at, _)| at + 1).take(MAX_PARTS);
    starts.chain(once(0)).map(|at| &path[at..])
}

/// `a/b/c`, `a/b`, `a`.
pub(super) fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    once(path).chain(path.rmatch_indices('/').take(MAX_PARTS).map(|(at, _)| &path[..at]))
}
