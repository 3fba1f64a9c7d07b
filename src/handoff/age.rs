//! How items pass from one handoff to the next.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::section::Kind;
use super::{Handoff, Item, OtherSection, Section};

impl Handoff {
    /// Makes this newly written handoff the successor of `previous`. Call it once.
    ///
    /// - A copy of an earlier item becomes that item again, one summary older, whatever its tags
    ///   say. Letter case, spacing and emphasis may differ. A new detail is kept.
    /// - A reworded item with the source or the reason of an earlier one takes its age.
    /// - Pinned items come back byte for byte, and so does the goal if there is none. A
    ///   rewording of one is kept beside it, unpinned.
    /// - An item tagged `[confirmed]` is no longer [stale](Item::is_stale).
    ///
    /// ```
    /// use hayloft::handoff::{Handoff, Item, Section};
    ///
    /// let first = Handoff::new("Ship").with(Section::Constraints, Item::new("No unsafe").pin());
    /// let second = Handoff::from_markdown("## Next steps\n- Tag it").carry_forward(&first);
    /// assert!(second.to_string().contains("- [pinned, age 1] No unsafe\n"));
    /// ```
    #[must_use]
    pub fn carry_forward(self, previous: &Self) -> Self {
        self.carry(previous, false)
    }

    /// As [`carry_forward`](Self::carry_forward), but every item of `previous` comes back, ahead
    /// of the new ones. It suits a handoff that lists only what has happened since.
    #[must_use]
    pub fn carry_all(self, previous: &Self) -> Self {
        self.carry(previous, true)
    }

    /// The items of `previous` that have no copy in any section of this handoff, less
    /// [fillers](Item::is_filler).
    ///
    /// ```
    /// use hayloft::handoff::Handoff;
    ///
    /// let before = Handoff::from_markdown("## Next steps\n- Parse floats\n- Write docs");
    /// let after = Handoff::from_markdown("## Done\n- parse floats.");
    /// assert_eq!(after.dropped_since(&before)[0].1.text, "Write docs");
    /// ```
    pub fn dropped_since<'p>(&self, previous: &'p Self) -> Vec<(Option<Section>, &'p Item)> {
        let key_in = |section, item: &Item| key(Kind::of(section), &item.text);
        let kept: BTreeSet<_> = self.items().map(|(section, item)| key_in(section, item)).collect();
        let is_gone = |section, item: &Item| !kept.contains(&key_in(section, item));
        previous.items().filter(|&(s, item)| !item.is_filler() && is_gone(s, item)).collect()
    }

    fn carry(mut self, previous: &Self, all: bool) -> Self {
        for &section in Section::ALL {
            let all = all || (section == Section::Goal && self[section].is_empty());
            let old: Vec<_> = previous[section].iter().collect();
            carry_list(&mut self[section], &old, Kind::of(Some(section)), all);
        }
        let mut earlier = BTreeMap::<_, Vec<_>>::new();
        for other in &previous.others {
            earlier.entry(other.heading.to_lowercase()).or_default().extend(&other.items);
        }
        let written = self.others.len();
        self.others.extend(previous.others.iter().map(|o| OtherSection::new(&o.heading, [])));
        let mut seen = 0;
        self.others.retain_mut(|other| {
            let old = earlier.remove(&other.heading.to_lowercase()).unwrap_or_default();
            carry_list(&mut other.items, &old, Kind::Statement, all);
            seen += 1;
            seen <= written || !other.items.is_empty()
        });
        self
    }
}

fn carry_list(items: &mut Vec<Item>, old: &[&Item], kind: Kind, all: bool) {
    let originals = originals(items, old, kind);
    let mut copied = alloc::vec![false; old.len()];
    originals.iter().flatten().for_each(|&at| copied[at] = true);
    let left_out = || old.iter().zip(&copied).filter(|(_, copied)| !**copied).map(|(old, _)| *old);
    let ancestors = Ancestors::among(left_out(), kind);

    // What always comes back keeps its earlier order, ahead of the rest.
    let comes_back = |old: &Item| old.pinned || (all && !old.is_filler());
    let mut back: Vec<_> = old.iter().map(|old| comes_back(old).then(|| aged(old))).collect();
    let mut rest = Vec::new();
    for (new, original) in mem::take(items).into_iter().zip(originals) {
        match original {
            // A command that ran again, or a file that changed again, is news.
            Some(at) if kind.is_literal() && !old[at].pinned && new.source > old[at].source => {
                back[at] = None;
                rest.push(Item { age: 0, confirmed_at: 0, confirmed: false, ..new });
            }
            Some(at) if back[at].is_some() => back[at] = Some(copy_of(old[at], new, kind)),
            Some(at) => rest.push(copy_of(old[at], new, kind)),
            None => rest.push(ancestors.adopt(new)),
        }
    }
    *items = back.into_iter().flatten().chain(rest).collect();
}

/// The index in `old` of the item that each of `new` copies. Repeats pair up in order, and spare
/// ones share the last.
fn originals(new: &[Item], old: &[&Item], kind: Kind) -> Vec<Option<usize>> {
    let mut by_key = BTreeMap::<_, Vec<_>>::new();
    for (at, item) in old.iter().enumerate().rev() {
        by_key.entry(key(kind, &item.text)).or_default().push(at);
    }
    let original = |item: &Item| {
        let equals = by_key.get_mut(&key(kind, &item.text))?;
        if equals.len() > 1 { equals.pop() } else { equals.first().copied() }
    };
    new.iter().map(original).collect()
}

fn aged(old: &Item) -> Item {
    let mut item = old.clone();
    if item.confirmed {
        item.confirm();
    }
    item.age = item.age.saturating_add(1);
    item
}

fn copy_of(old: &Item, new: Item, kind: Kind) -> Item {
    let mut item = aged(old);
    if !old.pinned && !new.detail.is_empty() && key(kind, &new.detail) != key(kind, &old.detail) {
        item.detail = new.detail;
    }
    if new.confirmed && !old.confirmed {
        item.confirm();
    }
    Item { pinned: old.pinned || new.pinned, ..item }
}

/// The earlier items that have no copy, by what a rewording would still share with them.
struct Ancestors<'o> {
    by_source: BTreeMap<u32, &'o Item>,
    by_reason: BTreeMap<String, &'o Item>,
}

impl<'o> Ancestors<'o> {
    fn among(items: impl Iterator<Item = &'o Item>, kind: Kind) -> Self {
        let mut items: Vec<_> = items.filter(|_| !kind.is_literal()).collect();
        // Of several that share a source or a reason, the oldest is collected last and counts.
        items.sort_by_key(|item| item.age);
        let reasoned = items.iter().filter(|item| !item.detail.is_empty());
        Self {
            by_source: items.iter().filter_map(|&item| Some((item.source?, item))).collect(),
            by_reason: reasoned.map(|&item| (key(kind, &item.detail), item)).collect(),
        }
    }

    /// Dates an item that copies none.
    fn adopt(&self, mut item: Item) -> Item {
        let by_source = item.source.and_then(|source| self.by_source.get(&source));
        let ancestor = by_source.or_else(|| self.by_reason.get(&key(Kind::Reasoned, &item.detail)));
        if ancestor.is_some() || item.age > 0 {
            let earlier = ancestor.map(|old| aged(old)).unwrap_or_default();
            // A pin belongs to the words that were pinned, not to a rewording.
            item.pinned &= item.age == 0 && !earlier.pinned;
            item.age = earlier.age.max(item.age.saturating_add(1));
            item.confirmed_at = earlier.confirmed_at;
            item.source = item.source.or(earlier.source);
        }
        if item.confirmed {
            item.confirm();
        }
        item
    }
}

/// What is left of a text when the things that vary between copies are taken out.
fn key(kind: Kind, text: &str) -> String {
    if kind.is_literal() {
        return text.trim().into();
    }
    let words: Vec<_> = text.split_whitespace().collect();
    let plain = words.join(" ").replace(['*', '`', '"', '“', '”'], "").replace('’', "'");
    plain.to_lowercase().trim_end_matches(['.', ',', ';', ':', '!']).into()
}
