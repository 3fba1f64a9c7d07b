//! The order in which the parts of a handoff earn their place.

use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::Range;

use crate::budget::Unit;
use crate::handoff::markdown::{Spelling, closing_fence};
use crate::handoff::section::Kind;
use crate::handoff::{Handoff, Item, Place, Section};
use crate::message::Text;

/// What follows the essentials, the most important first. `None` is the other sections.
const RANKS: [Option<Section>; 15] = {
    use Section::*;
    [
        Some(Constraints),
        Some(Goal),
        Some(InProgress),
        Some(Blocked),
        Some(Decisions),
        Some(NextSteps),
        Some(Failed),
        Some(ReadFirst),
        Some(Tasks),
        Some(Questions),
        Some(Commands),
        Some(UserMessages),
        Some(Done),
        Some(Notes),
        None,
    ]
};
/// A text is not cut to less, nor for the sake of less.
const MIN_CUT_BYTES: usize = 24;
/// A text this long is never cut to make room for a less important one.
const ORDINARY_BYTES: usize = 400;
pub(crate) const CUT_MARK: &str = "[…]";

/// An item, or the heading of another section that has none.
#[derive(Clone, Copy)]
struct Slot<'h> {
    section: Option<Section>,
    item: Option<&'h Item>,
}

/// Shows a slot, or more of it than an earlier step did.
#[derive(Clone)]
pub(super) struct Step {
    /// `None` is the title.
    pub(super) slot: Option<usize>,
    /// How much of the text and the detail it shows.
    pub(super) bytes: usize,
    pub(super) is_cut: bool,
    pub(super) spelling: Option<Rc<Spelling>>,
}

/// The last step for each slot.
pub(super) struct Shown<'s> {
    steps: Vec<Option<&'s Step>>,
    pub(super) has_title: bool,
}

pub(super) struct Plan<'h> {
    handoff: &'h Handoff,
    slots: Vec<Slot<'h>>,
    lists: Vec<(Place<'h>, Range<usize>)>,
    essentials: Vec<usize>,
    pub(super) steps: Vec<Step>,
}

impl<'h> Plan<'h> {
    /// About `room` bytes fit, and never more than `max_bytes`.
    pub(super) fn new(handoff: &'h Handoff, room: usize, max_bytes: usize) -> Self {
        let (mut slots, mut lists) = (Vec::new(), Vec::new());
        for (place, items) in handoff.lists() {
            let (start, section) = (slots.len(), place.section());
            slots.extend((0..items.len().max(1)).map(|at| Slot { section, item: items.get(at) }));
            lists.push((place, start..slots.len()));
        }
        let mut plan = Self { handoff, slots, lists, essentials: Vec::new(), steps: Vec::new() };
        plan.essentials = plan.find_essentials();
        plan.steps = plan.spell(plan.wishes(room), max_bytes);
        plan
    }

    /// The slots of a section, the most important first: in a record of the past, the newest.
    fn ranked(&self, section: Option<Section>) -> Vec<usize> {
        use Section::{Commands, Done, FilesRead, UserMessages};
        let lists = self.lists.iter().filter(|(place, _)| place.section() == section);
        let mut slots: Vec<_> = lists.flat_map(|(_, slots)| slots.clone()).collect();
        if matches!(section, Some(Commands | Done | FilesRead | UserMessages)) {
            slots.reverse();
        }
        slots
    }

    fn find_essentials(&self) -> Vec<usize> {
        let is = |at: usize, test: fn(&Item) -> bool| self.slots[at].item.is_some_and(test);
        let up_to_first_statement = |section| {
            let mut slots = self.ranked(Some(section));
            slots.truncate(
                slots.iter().position(|&at| !is(at, Item::is_filler)).map_or(0, |at| at + 1),
            );
            slots
        };
        let mut essentials = up_to_first_statement(Section::Goal);
        essentials.extend((0..self.slots.len()).filter(|&at| is(at, |item| item.pinned)));
        essentials.extend(up_to_first_statement(Section::NextSteps));
        essentials.extend(self.ranked(Some(Section::FilesChanged)));
        essentials
    }

    /// Each slot with how many bytes of it to show, in order. Long texts come in by stages, so
    /// that one of them cannot crowd out all the rest.
    fn wishes(&self, room: usize) -> Vec<(Option<usize>, usize)> {
        let is_file = |at: &usize| self.slots[*at].section == Some(Section::FilesChanged);
        let (files, leading): (Vec<_>, Vec<_>) = self.essentials.iter().copied().partition(is_file);
        let ranked: Vec<_> = RANKS.into_iter().flat_map(|section| self.ranked(section)).collect();
        let (major, minor) = ranked.split_at(ranked.partition_point(|&at| {
            !matches!(self.slots[at].section, Some(Section::Done | Section::Notes) | None)
        }));
        let (read, share) = (self.ranked(Some(Section::FilesRead)), |part: usize| {
            (room / part).max(ORDINARY_BYTES)
        });
        // The start of each of the user's messages tells more than all of one pasted log.
        let first_share = |at: usize| match self.slots[at].section {
            Some(Section::UserMessages) => ORDINARY_BYTES,
            _ => share(8),
        };
        let stage = |slots: &[usize], bytes| slots.iter().map(|&at| (Some(at), bytes)).collect();
        let stages: [Vec<_>; 9] = [
            stage(&leading, share(4).min(room / 2)),
            stage(&files, 0),
            stage(&leading, share(2)),
            major.iter().map(|&at| (Some(at), first_share(at))).collect(),
            Vec::from([(None, 0)]),
            stage(&files, ORDINARY_BYTES),
            stage(&[minor, &read].concat(), share(8)),
            stage(&[&leading, major].concat(), usize::MAX),
            stage(&[&files, minor, &read].concat(), usize::MAX),
        ];
        stages.concat()
    }

    /// Spells the wishes that add something, until they are sure not to fit.
    fn spell(&self, wishes: Vec<(Option<usize>, usize)>, max_bytes: usize) -> Vec<Step> {
        let (mut steps, mut total) = (Vec::new(), 0);
        let mut earlier = alloc::vec![None; self.slots.len()];
        for (slot, bytes) in wishes {
            let Some(at) = slot else {
                steps.push(self.step(None, 0));
                continue;
            };
            let bytes = self.slots[at].bytes_for(bytes);
            if earlier[at].is_some_and(|(shown, _)| shown >= bytes) {
                continue;
            }
            let step = self.step(slot, bytes);
            let len = step.spelling.as_ref().map_or(1, |spelling| spelling.len());
            let is_pinned = self.is_pinned(&step);
            let before = earlier[at].replace((bytes, len)).map_or(0, |(_, len)| len);
            if is_pinned && len > max_bytes {
                continue;
            }
            steps.push(step);
            // A pinned item may yet be passed over.
            total = total + if is_pinned { 0 } else { len } - before;
            if total > max_bytes {
                break;
            }
        }
        steps
    }

    pub(super) fn step(&self, slot: Option<usize>, bytes: usize) -> Step {
        let Some((place, item)) = slot.and_then(|at| Some((self.slots[at], self.slots[at].item?)))
        else {
            return Step { slot, bytes: 0, is_cut: false, spelling: None };
        };
        let bytes = place.bytes_for(bytes);
        let spelling = Spelling::of(&shortened(item, bytes), place.section);
        Step { slot, bytes, is_cut: bytes < size(item), spelling: Some(Rc::new(spelling)) }
    }

    /// The fewest bytes of `next` that add to `steps`.
    pub(super) fn least_worth_showing(&self, steps: &[Step], next: &Step) -> usize {
        let earlier = steps.iter().rfind(|step| step.slot == next.slot);
        earlier.map_or(0, |step| step.bytes) + MIN_CUT_BYTES
    }

    pub(super) fn is_pinned(&self, step: &Step) -> bool {
        step.slot.and_then(|at| self.slots[at].item).is_some_and(|item| item.pinned)
    }

    pub(super) fn has_essentials(&self, steps: &[Step]) -> bool {
        let shown = self.shown(steps);
        let is_kept = |at: usize| {
            shown.steps[at].is_some_and(|step| step.bytes >= self.slots[at].essential_bytes())
        };
        self.essentials.iter().all(|&at| is_kept(at))
    }

    pub(super) fn shown<'s>(&self, steps: &'s [Step]) -> Shown<'s> {
        let mut shown = Shown {
            steps: alloc::vec![None; self.slots.len()],
            has_title: self.handoff.title.is_empty(),
        };
        for step in steps {
            match step.slot {
                Some(at) => shown.steps[at] = Some(step),
                None => shown.has_title = true,
            }
        }
        shown
    }

    /// Each section, with its items and the steps that show them.
    pub(super) fn lists<'s>(
        &'s self,
        shown: &'s Shown<'s>,
    ) -> impl Iterator<
        Item = (Place<'h>, impl Iterator<Item = (Option<&'h Item>, Option<&'s Step>)> + Clone),
    > {
        let slot = move |at: usize| (self.slots[at].item, shown.steps[at]);
        self.lists.iter().map(move |(place, slots)| (*place, slots.clone().map(slot)))
    }
}

impl Slot<'_> {
    /// The size nearest to `wanted` that the item may be cut to.
    fn bytes_for(&self, wanted: usize) -> usize {
        let Some(item) = self.item else { return 0 };
        let is_name =
            Kind::of(self.section) == Kind::Name && !item.paragraph && !item.text.contains('\n');
        let bytes = wanted.max(if is_name { item.text.len() } else { MIN_CUT_BYTES });
        let drops_note = is_name && bytes == item.text.len();
        let is_whole =
            item.pinned || (!drops_note && size(item).saturating_sub(bytes) < MIN_CUT_BYTES);
        if is_whole { size(item) } else { bytes }
    }

    fn essential_bytes(&self) -> usize {
        self.bytes_for(if self.section == Some(Section::FilesChanged) { 0 } else { ORDINARY_BYTES })
    }
}

fn size(item: &Item) -> usize {
    item.text.len() + item.detail.len()
}

/// `item` with no more than `bytes` of its text and detail.
fn shortened(item: &Item, bytes: usize) -> Item {
    let (text, detail) = (
        cut(&item.text, bytes),
        match bytes.checked_sub(item.text.len()) {
            None | Some(0) => Text::default(),
            Some(rest) => cut(&item.detail, rest),
        },
    );
    Item { text, detail, ..item.clone() }
}

fn cut(text: &Text, bytes: usize) -> Text {
    if text.len() <= bytes {
        return text.clone();
    }
    let start = Unit::Bytes.prefix(text, bytes);
    // Half a word or half a path would mislead.
    let word_end = start.rfind(char::is_whitespace).filter(|&end| end >= start.len() / 2);
    let start = start[..word_end.unwrap_or(start.len())].trim_end();
    let gap = if start.is_empty() {
        ""
    } else if start.ends_with("```") {
        "\n"
    } else {
        " "
    };
    let end = closing_fence(start).map(|marks| format!("\n{marks}")).unwrap_or_default();
    format!("{start}{gap}{CUT_MARK}{end}").into()
}
