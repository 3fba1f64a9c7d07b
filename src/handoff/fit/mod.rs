//! Renders a handoff within a budget.

mod plan;

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::min_by_key;
use core::fmt;

use self::plan::{Plan, Shown, Step};
use super::fold::{Folding, fold};
use super::markdown::{WRAPPER, Writer};
use super::{Handoff, Item, OtherSection, Place, Purpose, Section};
use crate::Budget;
use crate::fence::fence;

pub(crate) use self::plan::CUT_MARK;

const OMITTED: &str = "Omitted";

/// A handoff as text within a budget, and what that cost.
///
/// ```
/// use hayloft::Budget;
/// use hayloft::handoff::{Handoff, Section};
///
/// let handoff = Handoff::new("Ship").with(Section::Notes, "The old parser is in legacy/ until May.");
/// let rendered = handoff.render(&Budget::chars(60));
/// assert_eq!(rendered.text, "# Handoff\n\n## Goal\nShip\n\n## Omitted\n1 item: Notes 1\n");
/// assert_eq!(rendered.omitted[Section::Notes], handoff[Section::Notes]);
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rendered {
    /// The text.
    pub text: String,
    /// The items that are not in it, and the title if that is not.
    pub omitted: Handoff,
    /// The items that it has only the start of, in full.
    pub shortened: Handoff,
}

impl Rendered {
    /// Whether the text has all of the handoff.
    pub fn is_complete(&self) -> bool {
        self.omitted.is_empty() && self.shortened.is_empty()
    }
}

impl fmt::Display for Rendered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Rendered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { text, omitted, shortened } = self;
        let mut shown = f.debug_struct("Rendered");
        shown
            .field("bytes", &text.len())
            .field("omitted", omitted)
            .field("shortened", shortened)
            .finish()
    }
}

impl Handoff {
    /// Canonical Markdown within `budget`. The least important items go first, and a last section
    /// counts them. The goal, pinned items, the next step and the changed files' paths stay
    /// longest. A pinned item or a path is never cut short. Before a changed file is left out,
    /// they are all folded into lists such as `src/{a.rs,b.rs}`.
    pub fn render(&self, budget: &Budget) -> Rendered {
        self.fit(budget, &|markdown| markdown)
    }

    /// The first message of the context that takes over, within `budget`: a line that suits the
    /// [purpose](Self::purpose), then the Markdown between tags that it cannot close.
    ///
    /// ```
    /// use hayloft::handoff::{Handoff, Purpose};
    /// use hayloft::{Budget, Message};
    ///
    /// let brief = Handoff::new("Port the lexer").with_purpose(Purpose::Brief);
    /// let first = Message::user(brief.opening(&Budget::tokens(3_000)).text);
    /// assert!(first.text().ends_with("Port the lexer\n</handoff>"));
    /// ```
    pub fn opening(&self, budget: &Budget) -> Rendered {
        let introduction = self.purpose.introduction();
        self.fit(budget, &|markdown| {
            format!("{introduction}\n{}", fence(WRAPPER, markdown.trim_end()))
        })
    }

    fn fit(&self, budget: &Budget, wrap: &dyn Fn(String) -> String) -> Rendered {
        let whole = wrap(self.to_string());
        if budget.fits(&whole) {
            return Rendered { text: whole, ..Rendered::default() };
        }
        let room =
            whole.len() as u128 * budget.limit() as u128 / budget.measure(&whole).max(1) as u128;
        let page = Page { budget, wrap, room: room as usize };
        let unnamed = |rendered: &Rendered| rendered.omitted[Section::FilesChanged].len();
        let mut best = page.fill(self, &[]);
        for folding in [Folding::Bare, Folding::Directories, Folding::Extensions] {
            if unnamed(&best) == 0 {
                break;
            }
            let (files, originals) = fold(&self[Section::FilesChanged], folding);
            let mut folded = self.clone();
            folded[Section::FilesChanged] = files;
            best = min_by_key(best, page.fill(&folded, &originals), unnamed);
        }
        best
    }

    /// Drops the count of what a rendering left out, which is of no use to a successor.
    pub(crate) fn forget_omissions(&mut self) {
        self.others.retain(|other| other.heading != OMITTED);
    }

    /// The Markdown in `text`, if that is an [opening](Self::opening).
    pub(crate) fn in_opening(text: &str) -> Option<&str> {
        let mut rests = Purpose::ALL.iter().filter_map(|it| text.strip_prefix(it.introduction()));
        rests.find(|rest| rest.strip_prefix("\n<").is_some_and(|tag| tag.starts_with(WRAPPER)))
    }
}

struct Page<'a> {
    budget: &'a Budget,
    wrap: &'a dyn Fn(String) -> String,
    /// About how many bytes fit.
    room: usize,
}

impl Page<'_> {
    fn fill(&self, handoff: &Handoff, originals: &[Vec<&Item>]) -> Rendered {
        let plan = Plan::new(handoff, self.room, self.budget.max_bytes());
        let mut search = Search { handoff, originals, plan: &plan, page: self, is_terse: false };
        let mut steps = search.fullest();
        // The account by section must not take the place of what matters most.
        if steps.as_ref().is_none_or(|steps| !plan.has_essentials(steps)) {
            search.is_terse = true;
            steps = search.fullest();
        }
        let shown = plan.shown(steps.as_deref().unwrap_or_default());
        let text = if steps.is_some() { search.text(&shown) } else { search.last_words(&shown) };
        let (omitted, shortened) =
            (search.gather(&shown, Fate::Omitted), search.gather(&shown, Fate::Cut));
        Rendered { text, omitted, shortened }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Whole,
    Cut,
    Omitted,
}

impl Fate {
    fn of(step: Option<&Step>) -> Self {
        step.map_or(Self::Omitted, |step| if step.is_cut { Self::Cut } else { Self::Whole })
    }
}

struct Search<'a> {
    handoff: &'a Handoff,
    /// If its changed files are folded, the items that each stands for.
    originals: &'a [Vec<&'a Item>],
    plan: &'a Plan<'a>,
    page: &'a Page<'a>,
    is_terse: bool,
}

impl Search<'_> {
    /// The most steps of the plan that fit, the last perhaps in part. `None` if no page does.
    fn fullest(&self) -> Option<Vec<Step>> {
        /// How often the search goes on past a pinned item that is too large.
        const RETRIES: usize = 8;
        let mut steps = self.plan.steps.clone();
        let mut taken = last_true(steps.len(), |len| self.fits(&steps[..len]))?;
        for _ in 0..RETRIES {
            if !steps.get(taken).is_some_and(|step| self.plan.is_pinned(step)) {
                break;
            }
            steps.remove(taken);
            taken += last_true(steps.len() - taken, |more| self.fits(&steps[..taken + more]))?;
        }
        let next = steps.get(taken).cloned();
        steps.truncate(taken);
        let part = next.and_then(|next| self.largest_part(&steps, &next));
        steps.extend(part);
        Some(steps)
    }

    fn largest_part(&self, steps: &[Step], next: &Step) -> Option<Step> {
        let least = self.plan.least_worth_showing(steps, next);
        let part = |more| self.plan.step(next.slot, least + more);
        let more = last_true(next.bytes.checked_sub(least)?, |more| {
            self.fits(&[steps, &[part(more)]].concat())
        })?;
        Some(part(more))
    }

    fn fits(&self, steps: &[Step]) -> bool {
        self.page.budget.fits(&self.text(&self.plan.shown(steps)))
    }

    fn text(&self, shown: &Shown<'_>) -> String {
        let title = if shown.has_title { self.handoff.title.as_str() } else { "" };
        let mut writer = Writer::new(self.handoff.purpose, title);
        for (place, slots) in
            self.plan.lists(shown).filter(|(_, slots)| slots.clone().any(|(_, s)| s.is_some()))
        {
            writer.section(place);
            for (item, step) in slots {
                if let Some((item, spelling)) =
                    item.zip(step.and_then(|step| step.spelling.as_deref()))
                {
                    writer.item(item, spelling);
                }
            }
        }
        (self.page.wrap)(format!("{}\n## {OMITTED}\n{}\n", writer.finish(), self.account(shown)))
    }

    /// Such as `5 items: Done 3, Notes 2; 1 cut short`.
    fn account(&self, shown: &Shown<'_>) -> String {
        let (mut places, mut omitted, mut others, mut cut) = (Vec::new(), 0, 0, 0);
        for (place, fates) in self.fates(shown) {
            let count = fates.iter().filter(|(_, fate)| *fate == Fate::Omitted).count();
            cut += fates.iter().filter(|(_, fate)| *fate == Fate::Cut).count();
            omitted += count;
            match place {
                Place::Known(section) if count > 0 => {
                    places.push(format!("{} {count}", section.heading()))
                }
                _ => others += count,
            }
        }
        places.extend((others > 0).then(|| format!("other sections {others}")));
        let places = if self.is_terse { String::new() } else { format!(": {}", places.join(", ")) };
        let parts = [
            (omitted > 0)
                .then(|| format!("{omitted} item{}{places}", if omitted == 1 { "" } else { "s" })),
            (cut > 0).then(|| format!("{cut} cut short")),
            (!shown.has_title).then(|| "the title".into()),
            (!self.originals.is_empty()).then(|| "tags of files".into()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }

    /// What is said when not even an empty page fits.
    fn last_words(&self, shown: &Shown<'_>) -> String {
        let account = Some(self.account(shown)).filter(|account| !account.is_empty());
        let words =
            account.map(|account| format!("[omitted: {account}]")).into_iter().chain(["…".into()]);
        words.into_iter().find(|words| self.page.budget.fits(words)).unwrap_or_default()
    }

    fn gather(&self, shown: &Shown<'_>, wanted: Fate) -> Handoff {
        let mut part = Handoff::default();
        if !shown.has_title && wanted == Fate::Omitted {
            part.title = self.handoff.title.clone();
        }
        for (place, fates) in self.fates(shown) {
            let mut wanted = fates.into_iter().filter(|&(_, fate)| fate == wanted).peekable();
            let has_any = wanted.peek().is_some();
            let items = wanted.filter_map(|(item, _)| item.cloned());
            match place {
                Place::Known(section) => part[section].extend(items),
                Place::Other(heading) => {
                    part.others.extend(has_any.then(|| OtherSection::new(heading, items)))
                }
            }
        }
        part
    }

    /// Each section, with what became of its items as they were before any folding.
    fn fates<'s>(
        &'s self,
        shown: &'s Shown<'s>,
    ) -> impl Iterator<Item = (Place<'s>, Vec<(Option<&'s Item>, Fate)>)> {
        self.plan.lists(shown).map(|(place, slots)| {
            let fates = slots.map(|(item, step)| (item, Fate::of(step)));
            if place.section() != Some(Section::FilesChanged) || self.originals.is_empty() {
                return (place, fates.collect());
            }
            let unfolded = fates.zip(self.originals).flat_map(|((folded, fate), originals)| {
                originals.iter().map(move |&original| {
                    let lost_note = folded.is_some_and(|it| it.detail != original.detail);
                    (
                        Some(original),
                        if fate == Fate::Whole && lost_note { Fate::Cut } else { fate },
                    )
                })
            });
            (place, unfolded.collect())
        })
    }
}

/// A number up to `max` that passes `test` while the next does not. `None` if zero fails.
pub(crate) fn last_true(max: usize, test: impl Fn(usize) -> bool) -> Option<usize> {
    let (mut passes, mut fails) = (test(0).then_some(0)?, max + 1);
    while fails - passes > 1 {
        let middle = passes.midpoint(fails);
        if test(middle) { passes = middle } else { fails = middle }
    }
    Some(passes)
}
