//! Spends a reply's budget: first on the notes, then on the value or the traceback, which can
//! always have half of the rest, and then on what was printed.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde_json::Value;

use super::job::Report;
use crate::budget::{Room, Unit};
use crate::cap::{self, Capped, Keep};
use crate::{Budget, Cap, Repr};

/// The characters that one variable gets in a list of them, if there is room.
const VARIABLE_WIDTHS: [usize; 3] = [200, 120, 80];
const VALUE_HINT: &str = "the value is in `_`";

/// A remark of the kernel's own, in ever shorter wordings.
#[derive(Clone, Default)]
pub(super) struct Note(Vec<String>);

impl Note {
    pub(super) fn new<const N: usize>(wordings: [String; N]) -> Self {
        Self(wordings.into())
    }

    /// The longest wording within a third of the room, or else what fits of the shortest.
    fn within(&self, Room { unit, size }: Room) -> &str {
        let modest = self.0.iter().find(|wording| unit.len(wording) <= size / 3);
        unit.prefix(modest.or(self.0.last()).map_or("", |wording| wording), size)
    }
}

#[derive(Clone, Default)]
pub(super) enum Outcome {
    #[default]
    Nothing,
    Traceback(Box<cap::Stream>),
    Value(Value),
    Variables(Vec<(String, Value)>, usize),
}

impl Outcome {
    pub(super) fn new(traceback: Option<cap::Stream>, report: Report) -> Self {
        match (traceback, report.value, report.variables) {
            (Some(traceback), ..) => Self::Traceback(Box::new(traceback)),
            (_, Some(value), _) => Self::Value(value),
            (_, _, Some(variables)) => Self::Variables(variables, report.unlisted),
            _ => Self::Nothing,
        }
    }

    fn within(&self, budget: &Budget) -> String {
        match self {
            Self::Nothing => String::new(),
            Self::Traceback(stream) => cap::share(budget, [("", &**stream)]).text,
            Self::Value(sample) => value(sample, budget),
            Self::Variables(listed, unlisted) => variables(listed, *unlisted, budget),
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Draft {
    pub(super) opening: Note,
    pub(super) between: Option<cap::Stream>,
    pub(super) output: Option<cap::Stream>,
    pub(super) outcome: Outcome,
    pub(super) ending: Note,
}

struct Layout {
    text: String,
    output: Capped,
}

impl AsRef<str> for Layout {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl Draft {
    /// The text, and the part of it that the cell printed.
    pub(super) fn within(&self, budget: &Budget) -> (String, Capped) {
        let Layout { text, output } = budget.fill(|room| self.lay_out(room));
        (text, output)
    }

    fn lay_out(&self, room: Room) -> Layout {
        let ending = self.ending.within(room);
        let room = after(room, ending);
        let opening = self.opening.within(room);
        let room = after(room, opening);

        let mut printed = self.printed(room);
        let beside_printed = after(room, &printed.text).size.max(room.size / 2);
        let outcome = self.outcome.within(&budget(Room { size: beside_printed, ..room }));
        let room = after(room, &outcome);
        if room.unit.len(&printed.text) > room.size {
            printed = self.printed(room);
        }

        let mut text = String::new();
        for part in [opening, &printed.text, &outcome, ending] {
            if !part.is_empty() && !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            text.push_str(part);
        }
        Layout { text, output: printed.output }
    }

    fn printed(&self, room: Room) -> Layout {
        let between = self.between.as_ref().map(|stream| ("printed between cells", stream));
        let heading = if between.is_some() { "printed by this cell" } else { "" };
        let output = self.output.as_ref().map(|stream| (heading, stream));
        let mut shared = cap::share(&budget(room), between.into_iter().chain(output));
        Layout { output: shared.parts.pop().unwrap_or_default(), text: shared.text }
    }
}

/// What is left beside `text` and a line break.
fn after(room: Room, text: &str) -> Room {
    let used = if text.is_empty() { 0 } else { room.unit.len(text) + 1 };
    Room { size: room.size.saturating_sub(used), ..room }
}

fn budget(room: Room) -> Budget {
    match room.unit {
        Unit::Chars => Budget::chars(room.size),
        Unit::Bytes => Budget::bytes(room.size),
    }
}

/// The whole value if it fits. A shape gains little from more than the repr's default budget.
fn value(sample: &Value, budget: &Budget) -> String {
    if let Some(spelling) = own_spelling(sample) {
        let cap = Cap::new(budget.clone()).keep(Keep::HeadAndTail).hint(VALUE_HINT);
        return cap.apply(spelling).text;
    }
    let show = |repr: Repr| repr.hint(VALUE_HINT).sample(sample);
    match show(Repr::new(budget.clone())) {
        Ok(shown) if shown.is_complete() || Repr::default().budget().fits(&shown.text) => {
            shown.text
        }
        Ok(shown) => {
            let modest = show(Repr::default()).ok().filter(|modest| budget.fits(&modest.text));
            modest.unwrap_or(shown).text
        }
        Err(error) => Cap::new(budget.clone()).apply(error.to_string()).text,
    }
}

/// An object's whole `repr`. Alone it needs no quotes, and may be a table of several lines.
fn own_spelling(sample: &Value) -> Option<&str> {
    sample.get("repr").filter(|_| sample.get("len").is_none())?.as_str()
}

fn variables(listed: &[(String, Value)], unlisted: usize, budget: &Budget) -> String {
    let mut text = String::new();
    for width in VARIABLE_WIDTHS {
        text = listed.iter().map(|(name, sample)| variable(name, sample, width)).collect();
        match unlisted {
            0 if listed.is_empty() => text.push_str("[no variables]"),
            0 => {}
            more => text.push_str(&format!("[… {more} more variables]\n")),
        }
        if budget.fits(&text) {
            break;
        }
    }
    Cap::new(budget.clone()).keep(Keep::HeadAndTail).apply(text).text
}

fn variable(name: &str, sample: &Value, width: usize) -> String {
    let name = excerpt(name);
    match Repr::new(Budget::chars(width)).sample(sample) {
        Ok(shown) if shown.is_complete() => format!("{name} = {shown}\n"),
        Ok(shown) => {
            let lines = shown.text.lines().skip_while(|line| line.starts_with("[shape only"));
            format!("{name}: {}\n", lines.map(str::trim).collect::<Vec<_>>().join(" "))
        }
        Err(error) => format!("{name}: {error}\n"),
    }
}

/// Someone else's text, made short and safe to stand in a note or an error.
pub(super) fn excerpt(text: &str) -> String {
    let start = Unit::Chars.prefix(text, 300);
    cap::one_line(start) + if start.len() < text.len() { "…" } else { "" }
}
