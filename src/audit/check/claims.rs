//! The paths that a handoff takes to exist. Prose that only looks like a path is left alone.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::scan::{Token, tokens};
use crate::audit::path;
use crate::audit::words::{is_among, is_unspaced, sentences, words};
use crate::handoff::Section::{self, *};
use crate::handoff::{Handoff, Item, expand};

/// Endings that make a word a file's name even with no directory.
const EXTENSIONS: &str = "rs py pyi js jsx mjs cjs ts tsx mts go java kt kts scala rb php cs cpp cc hpp \
    swift dart ex exs heex erl hs lua pl sh ps1 sql proto vue svelte astro html css scss md mdx rst \
    txt json jsonl jsonc yaml yml toml ini cfg xml csv tsv ipynb tf zig nix gradle cmake png svg pdf";
/// Those that do so after a directory.
const WEAK_EXTENSIONS: &str = "c h m r s log env lock conf mod sum db bin tmp bak jpg gif tex";
const DOMAINS: &str = "com org net io dev ai app co edu gov rs sh";
/// Libraries whose names end in `.js`.
const PRODUCTS: &str = "node next nuxt vue react express three d3 chart ember backbone angular nest \
    alpine p5 solid moment day video highlight pdf socket.io discord transformers anime xterm";
/// A sentence with one of these may speak of a file that is yet to be, or that never was.
const PROPOSALS: &str = "create creating add adding write writing new move moving rename renaming \
    extract split generate put copy save introduce implement scaffold make set into will would \
    should could might may plan planned proposed propose todo missing no not instead example eg g";
/// A step that starts so needs its file to be there.
const PRESUMPTIONS: &str = "fix edit update modify change read see open check review inspect remove \
    delete refactor debug finish continue run in";

/// Claude Code itself ends a summary with this, and the path of the log.
const TRANSCRIPT_POINTER: &str = "read the full transcript at:";

/// As they are written, with any brace list spelt out.
pub(super) fn of(handoff: &Handoff) -> Vec<String> {
    let (mut claims, mut proposed) = (Vec::new(), BTreeSet::new());
    for (section, item) in handoff.items().filter(|(_, item)| !item.is_filler()) {
        let is_listed = matches!(section, Some(ReadFirst | FilesChanged | FilesRead));
        let is_record = is_listed || section == Some(Done);
        for (sentence, is_name) in prose(item, is_listed) {
            let paths = tokens(sentence).flat_map(|token| paths(&token, is_name));
            let paths: Vec<_> = paths.collect();
            if paths.is_empty() || sentence.contains(TRANSCRIPT_POINTER) {
                continue;
            }
            let words = words(&without_paths(sentence));
            if !is_record && words.iter().any(|word| is_among(PROPOSALS, word)) {
                proposed.extend(paths.iter().map(|path| String::from(path::base_name(path))));
            } else if is_record || is_presumed(section, &words) {
                claims.extend(paths.into_iter().map(|path| (path, is_record)));
            }
        }
    }
    claims.retain(|(path, is_record)| *is_record || !proposed.contains(path::base_name(path)));
    claims.into_iter().map(|(path, _)| path).collect()
}

fn is_presumed(section: Option<Section>, words: &[String]) -> bool {
    match section {
        Some(NextSteps) => words.first().is_some_and(|verb| is_among(PRESUMPTIONS, verb)),
        Some(Questions | Goal | Constraints) => false,
        _ => true,
    }
}

/// The sentences of `item` outside code blocks, and whether each is all of a listed path.
fn prose(item: &Item, is_listed: bool) -> impl Iterator<Item = (&str, bool)> {
    let mut is_code = false;
    let lines = item.text.lines().chain(item.detail.lines()).filter(move |line| {
        is_code ^= ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        !is_code
    });
    let is_name = move |it: &str| is_listed && it == &*item.text && !it.contains(' ');
    lines.flat_map(sentences).map(move |sentence| (sentence, is_name(sentence)))
}

/// In `new/plan.md`, no word is a proposal.
fn without_paths(sentence: &str) -> String {
    let words = tokens(sentence).map(|token| token.text);
    words.filter(|it| *it == "e.g" || !it.contains(['/', '\\', '.'])).collect::<Vec<_>>().join(" ")
}

fn paths(token: &Token<'_>, is_name: bool) -> Vec<String> {
    let is_call = token.after.starts_with('(');
    if is_call || !token.text.contains(['/', '\\', '.']) || token.text.contains("://") {
        return Vec::new();
    }
    let parts: Vec<_> = match is_name {
        true => Vec::from([token.text]),
        false => token.text.split(is_unspaced).take(2).collect(),
    };
    // Where a script has no spaces, the start of a path cannot be told.
    let whole = parts.first().filter(|_| parts.len() == 1).into_iter().flat_map(|it| expand(it));
    whole.filter(|word| is_path(word, is_name)).collect()
}

fn is_path(word: &str, is_name: bool) -> bool {
    let parts: Vec<_> = word.split(['/', '\\']).collect();
    let (name, directories) = (path::base_name(word), &parts[..parts.len() - 1]);
    let is_pattern = word.contains(['*', '$', '%', '{', '…', '@'])
        || word.contains("path/to/")
        || parts.contains(&"...");
    let ends_in = |list, part| path::extension(part).is_some_and(|it| is_among(list, it));
    // `a.ts/b.ts` and `docs.rs/serde` have no directory in them.
    if is_pattern || directories.iter().any(|it| ends_in(EXTENSIONS, it) || ends_in(DOMAINS, it)) {
        return false;
    }
    match directories {
        _ if is_name => name.is_empty() || name.contains('.') || !directories.is_empty(),
        _ if is_product(name) => false,
        [] => ends_in(EXTENSIONS, name) && !name.starts_with('.'),
        // One that starts with a slash may be a route of a web server.
        [first, _, ..] if name.is_empty() => !first.is_empty(),
        _ => ends_in(EXTENSIONS, name) || ends_in(WEAK_EXTENSIONS, name),
    }
}

fn is_product(name: &str) -> bool {
    let library = name
        .strip_suffix(".js")
        .is_some_and(|stem| stem.starts_with(char::is_uppercase) || is_among(PRODUCTS, stem));
    library || is_among("docs.rs crates.rs", name)
}
