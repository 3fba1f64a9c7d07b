//! Makes one tree of entries that are repeated, out of order, orphaned or from two writers.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;
use core::mem;

use crate::Damage;
use crate::session::tree::Tree;
use crate::session::{Entry, EntryId, Kind};

#[derive(Default)]
pub(super) struct Strays {
    entries: Vec<Stray>,
    /// The parent and a kind for each entry whose line was torn after those.
    torn: BTreeMap<EntryId, (Option<EntryId>, Kind)>,
}

struct Stray {
    /// Zero for an entry that was in order.
    line: u64,
    entry: Entry,
    /// The entry that its place in the file suggests for a parent.
    likely_parent: Option<EntryId>,
}

impl Strays {
    pub(super) fn push(&mut self, line: u64, entry: Entry, likely_parent: Option<EntryId>) {
        self.entries.push(Stray { line, entry, likely_parent });
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn note_torn(&mut self, torn: Option<(EntryId, Option<EntryId>, Kind)>) {
        self.torn.extend(torn.map(|(id, parent, kind)| (id, (parent, kind))));
    }

    pub(super) fn mend(mut self, tree: &mut Tree, damage: &mut Vec<Damage>) {
        let in_order = mem::take(tree).entries.into_iter();
        self.entries
            .splice(..0, in_order.map(|entry| Stray { line: 0, entry, likely_parent: None }));
        // An entry that gets a new id may repeat another that did.
        while self.drop_repeats(damage) {}
        self.report_writers(damage);
        self.stand_in_for_lost(damage);
        for Stray { line, mut entry, likely_parent } in self.entries {
            let older =
                |id: Option<EntryId>| tree.place(id.filter(|id| id.number() < entry.id.number())?);
            let mut parent = older(entry.parent);
            if parent.is_none() && entry.parent.is_some() {
                let before = tree.entries.partition_point(|it| it.id.number() < entry.id.number());
                let previous = before.checked_sub(1).map(|at| tree.entries[at].id);
                parent = older(likely_parent).or(older(previous));
                entry.parent = parent.map(|at| tree[at].id);
                let place = entry.parent.map_or("first".into(), |id| format!("after entry {id}"));
                let what = format!("the parent of entry {} is unknown; put {place}", entry.id);
                damage.push(Damage::new(line, what));
            }
            tree.push(entry, parent);
        }
    }

    /// Sorts the entries, and says whether any got a new id.
    fn drop_repeats(&mut self, damage: &mut Vec<Damage>) -> bool {
        let mut renamed = Vec::new();
        self.entries.sort_by_cached_key(|stray| stray.entry.id);
        self.entries.dedup_by(|Stray { line, entry, likely_parent }, first| {
            let id = entry.id;
            if id != first.entry.id {
                return false;
            }
            let what = if (entry.parent, &entry.body) == (first.entry.parent, &first.entry.body) {
                format!("entry {id} is written again; read once")
            } else {
                entry.id = id.fingerprinted((id, entry.parent, &entry.body));
                renamed.push(Stray {
                    line: *line,
                    entry: entry.clone(),
                    likely_parent: *likely_parent,
                });
                format!("another entry has the id {id:#}; this one is now {:#}", entry.id)
            };
            damage.push(Damage::new(*line, what));
            true
        });
        let any = !renamed.is_empty();
        self.entries.append(&mut renamed);
        any
    }

    /// Once for each run of numbers that were used twice.
    fn report_writers(&self, damage: &mut Vec<Damage>) {
        let mut last = None;
        for pair in self.entries.windows(2) {
            let number = pair[0].entry.id.number();
            if number == pair[1].entry.id.number()
                && last.replace(number).is_none_or(|last| last + 1 < number)
            {
                let what =
                    format!("a second writer also made an entry {number}; each has its own branch");
                damage.push(Damage::new(pair[0].line.max(pair[1].line), what));
            }
        }
    }

    /// Adds an entry for each parent that is missing, so that its children stay together.
    fn stand_in_for_lost(&mut self, damage: &mut Vec<Damage>) {
        let mut lost = BTreeMap::new();
        let is_missing =
            |id: &EntryId| self.entries.binary_search_by_key(id, |it| it.entry.id).is_err();
        for Stray { line, entry, likely_parent } in
            self.entries.iter().filter(|stray| stray.line > 0)
        {
            let (mut child, mut parent) = (entry.id, entry.parent);
            while let Some(id) = parent.filter(|id| id.number() < child.number()).filter(is_missing)
                && !lost.contains_key(&id)
            {
                damage.push(Damage::new(
                    *line,
                    format!("entry {id}, the parent of {child}, is missing"),
                ));
                // Its own id is no possible parent, so one is guessed.
                let (above, kind) = self.torn.remove(&id).unwrap_or((Some(id), Kind::Lost));
                let entry = Entry { id, parent: above, is_aside: true, body: kind.into() };
                lost.insert(id, Stray { line: *line, entry, likely_parent: *likely_parent });
                (child, parent) = (id, above);
            }
        }
        self.entries.extend(lost.into_values());
        self.entries.sort_by_cached_key(|stray| stray.entry.id);
    }
}
