//! Brace lists such as `src/{a.rs,b.rs}`, which name many files in few tokens.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Item;

/// The most paths in one list. A list is shown whole or not at all.
const MAX_FOLDED: usize = 24;
/// A path that is longer stays on its own.
const MAX_FOLDED_BYTES: usize = 160;
/// A text that is longer, or would give more paths, is taken as it is.
const MAX_LIST_BYTES: usize = 4_096;
const MAX_EXPANDED: usize = 256;

/// How far a list of files is compressed. Each level gives up notes and tags.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Folding {
    /// Each path is whole.
    Bare,
    /// Each file's own name is whole.
    Directories,
    /// Neighbours share their extension too.
    Extensions,
}

/// The new items, and for each the items that it stands for.
pub(super) fn fold(files: &[Item], folding: Folding) -> (Vec<Item>, Vec<Vec<&Item>>) {
    let (plain, others): (Vec<_>, Vec<_>) = files.iter().partition(|item| is_plain_path(item));
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for item in plain {
        let (directory, name) = item.text.split_at(item.text.rfind('/').map_or(0, |at| at + 1));
        let extension = name.rfind('.').filter(|_| folding == Folding::Extensions);
        groups.entry((directory, extension.map(|at| &name[at..]))).or_default().push(item);
    }
    // Files that are alone in their directories still share the ones above.
    let (mut lists, lone): (Vec<_>, Vec<_>) = groups.into_values().partition(|it| it.len() > 1);
    lists.push(lone.concat());
    let size = if folding == Folding::Bare { 1 } else { MAX_FOLDED };
    let lists = lists.iter().flat_map(|list| list.chunks(size));
    let folded = lists.map(|list| (Item::new(braced(list, folding)), list.to_vec()));
    others.into_iter().map(|item| (item.clone(), Vec::from([item]))).chain(folded).collect()
}

/// An item for each path of a brace list, or else the item itself.
pub(crate) fn unfold(item: &Item) -> Vec<Item> {
    if item.pinned || item.text.contains(char::is_whitespace) {
        return Vec::from([item.clone()]);
    }
    expand(&item.text).into_iter().map(|path| Item { text: path.into(), ..item.clone() }).collect()
}

/// The words that a shell would make of the brace lists in `word`, which do not nest.
pub(crate) fn expand(word: &str) -> Vec<String> {
    let (mut words, mut rest) = (Vec::from([String::new()]), word);
    while let Some((before, after)) = rest.split_once('{')
        && let Some((list, after)) = after.split_once('}').filter(|(list, _)| list.contains(','))
    {
        if words.len() * list.split(',').count() > MAX_EXPANDED || word.len() > MAX_LIST_BYTES {
            return Vec::from([word.into()]);
        }
        let each = |start| list.split(',').map(move |it| format!("{start}{before}{}", it.trim()));
        (words, rest) = (words.iter().flat_map(each).collect(), after);
    }
    words.iter_mut().for_each(|word| *word += rest);
    words
}

fn is_plain_path(item: &Item) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-~@+$[]()".contains(c);
    !(item.pinned || item.paragraph || item.is_filler())
        && item.text.len() <= MAX_FOLDED_BYTES
        && item.text.chars().all(is_plain)
}

fn braced(list: &[&Item], folding: Folding) -> String {
    let first = list[0].text.as_str();
    if list.len() == 1 {
        return first.into();
    }
    let paths = || list.iter().map(|item| item.text.as_str());
    let mut starts = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
    let start = starts.find(|start| paths().all(|it| it.starts_with(start))).unwrap_or_default();
    let rests = || paths().map(|path| &path[start.len()..]);
    let is_joint = |c: char| c == '/' || (c == '.' && folding == Folding::Extensions);
    let mut ends = first.match_indices(is_joint).map(|(at, _)| &first[at..]);
    let end = ends.find(|end| rests().all(|it| it.ends_with(end))).unwrap_or_default();
    let middles: Vec<_> = rests().map(|rest| &rest[..rest.len() - end.len()]).collect();
    format!("{start}{{{}}}{end}", middles.join(","))
}
