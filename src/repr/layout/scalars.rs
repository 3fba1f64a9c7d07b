//! Writes what is known about the scalars at a place.

use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::canvas::Rank;
use super::excerpt::Zoom;
use super::{Draft, Layout, Place, Step, after, count_hole, zoomable};
use crate::repr::alarm::Role;
use crate::repr::event::{Clip, Scalar};
use crate::repr::spell::{self, Count, put, written};
use crate::repr::tally::{Range, Tally, Texts};

/// An enumeration that is written in no more characters than this stands in for its type's name.
const SHORT_CHOICES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Null,
    Bool,
    Number,
    String,
    Repr,
}

impl Type {
    /// In the order of [`Tally::counts`].
    pub(super) const ALL: [Self; 5] =
        [Self::Null, Self::Bool, Self::Number, Self::String, Self::Repr];

    fn texts(self, tally: &Tally) -> Option<&Texts> {
        match self {
            Self::String => tally.texts[0].as_deref(),
            Self::Repr => tally.texts[1].as_deref(),
            _ => None,
        }
    }

    fn name(self, tally: &Tally) -> &'static str {
        match (self, &tally.ints, &tally.floats) {
            (Self::Null, ..) => "null",
            (Self::Bool, ..) => "bool",
            (Self::Number, _, None) => "int",
            (Self::Number, None, _) => "float",
            (Self::Number, ..) => "number",
            (Self::String, ..) => "str",
            (Self::Repr, ..) => "repr",
        }
    }
}

impl Layout<'_> {
    /// Writes one of the types at a place. `count` is given unless most values have it.
    pub(super) fn scalar_type(
        &self,
        draft: &mut Draft,
        place: Place,
        of: Type,
        count: Option<u64>,
    ) {
        let node = self.node(place);
        if of.texts(&node.tally).is_some_and(|texts| texts.lengths.count == 1) {
            self.only(draft, place, of, Zoom(0));
            return count_hole(draft, place, count);
        }
        let choices = choices(&node.tally, of);
        let width: usize = choices.iter().map(|(value, _)| value.len() + 3).sum();
        if choices.len() == 1 && of != Type::String
            || of != Type::Bool && (1..=SHORT_CHOICES).contains(&width)
        {
            return self.scalars(draft, place, of, count);
        }
        if of == Type::Bool {
            return draft.hole("bool", place.rank + after::COUNTS, Step::CountedChoices(place, of));
        }
        let after = match of {
            Type::String if !choices.is_empty() && node.role.tells_kind() => after::KINDS,
            Type::String if choices.len() > 1 && width < 100 => after::TYPES + 4,
            _ => after::RANGES + (width / 40) as Rank,
        };
        draft.hole(of.name(&node.tally), place.rank + after, Step::Scalars(place, of, count));
    }

    /// Writes an enumeration, or a type with its range.
    pub(super) fn scalars(&self, draft: &mut Draft, place: Place, of: Type, count: Option<u64>) {
        let node = self.node(place);
        let choices = choices(&node.tally, of);
        let values =
            choices.iter().map(|(value, _)| value.as_str()).collect::<Vec<_>>().join(" | ");
        match choices[..] {
            [] => {}
            [_] => {
                draft.push(&values);
                return count_hole(draft, place, count);
            }
            [(_, 1), ..] if count.is_none() => return draft.push(&values),
            _ => {
                return draft.hole(
                    &values,
                    place.rank + after::COUNTS,
                    Step::CountedChoices(place, of),
                );
            }
        }
        draft.push(of.name(&node.tally));
        match of.texts(&node.tally) {
            Some(texts) => put!(&mut draft.text, "({})", span(texts.lengths)),
            None => number_range(&mut draft.text, &node.tally),
        }
        count_hole(draft, place, count);
        if place.examples && of.texts(&node.tally).is_some() {
            let after = if node.role == Role::Error { after::RANGES } else { after::EXAMPLES };
            draft.hole("", place.rank + after, Step::Example(place, of));
        }
    }

    /// The counts come all at once, or a value without one would seem to be rare.
    pub(super) fn counted_choices(&self, draft: &mut Draft, place: Place, of: Type) {
        for (index, (value, count)) in choices(&self.node(place).tally, of).into_iter().enumerate()
        {
            put!(
                &mut draft.text,
                "{}{value} ×{}",
                if index > 0 { " | " } else { "" },
                Count(count)
            );
        }
    }

    pub(super) fn example(&self, draft: &mut Draft, place: Place, of: Type) {
        let first = of.texts(&self.node(place).tally).map(|texts| texts.first.text());
        if let Some(first) = first.filter(|first| first.about.chars > 0) {
            draft.push(" e.g. ");
            spell::text(&mut draft.text, first, Zoom(1).width());
        }
    }

    /// Writes the one text at a place: at first only its length, unless it is short.
    pub(super) fn only(&self, draft: &mut Draft, place: Place, of: Type, zoom: Zoom) {
        let node = self.node(place);
        let Some(first) = of.texts(&node.tally).map(|texts| texts.first.text()) else { return };
        let width = if zoom == Zoom(0) && first.about.chars > Zoom(0).width() as u64 {
            0
        } else {
            zoom.width()
        };
        let text = written(|out| spell::scalar(out, Scalar::Text(first), width));
        let rank =
            place.rank + if node.role == Role::Error { after::RARE_KEY } else { after::ONLY_VALUE };
        match width {
            // Names and addresses at the top are what a reply is about.
            0 if place.single && place.level == 1 && first.about.chars <= 48 => {
                draft.hole(&text, after::SOME_KEYS, Step::Only(place, of, Zoom(1)))
            }
            0 => draft.hole(&text, rank + 4, Step::Only(place, of, Zoom(1))),
            _ => zoomable(draft, &text, rank, zoom, |closer| Step::Only(place, of, closer)),
        }
    }
}

/// The values of a type with their counts, the commonest first, if they are an enumeration.
fn choices(tally: &Tally, of: Type) -> Vec<(String, u64)> {
    let spelled = |scalar, count| (written(|out| spell::scalar(out, scalar, usize::MAX)), count);
    let mut choices: Vec<(String, u64)> = match (of, &tally.ints, &tally.floats) {
        (Type::Null, ..) => [spelled(Scalar::Null, tally.nulls)].into(),
        (Type::Bool, ..) => [false, true]
            .map(|value| spelled(Scalar::Bool(value), tally.bools[usize::from(value)]))
            .into(),
        (Type::Number, Some(ints), None) if ints.range.min == ints.range.max => {
            [spelled(Scalar::Int(ints.range.min), ints.range.count)].into()
        }
        (Type::Number, Some(ints), None) => {
            // A range says it better for more than a few, or for consecutive ones.
            let span = ints.range.max.abs_diff(ints.range.min);
            let few = ints.choices.all().filter(|all| {
                all.len() <= 2
                    || all.len() <= 6 && span >= all.len() as u128 && ints.range.count >= 30
            });
            few.into_iter()
                .flatten()
                .map(|&(value, count)| spelled(Scalar::Int(value), count))
                .collect()
        }
        (Type::Number, None, Some(floats)) if floats.range.count == 1 => {
            [spelled(floats.first.map(Clip::text), 1)].into()
        }
        (Type::Number, ..) => Vec::new(),
        _ => {
            let all = of.texts(tally).and_then(|texts| texts.choices.all()).into_iter().flatten();
            all.map(|(value, count)| spelled(Scalar::Text(value.text()), *count)).collect()
        }
    };
    choices.retain(|&(_, count)| count > 0);
    // Values that seldom repeat are just values.
    if choices.len() > 2
        && choices.iter().map(|&(_, count)| count).sum::<u64>() < choices.len() as u64 * 2
    {
        choices.clear();
    }
    choices.sort_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
    choices
}

fn number_range(out: &mut String, tally: &Tally) {
    let ints = tally
        .ints
        .iter()
        .flat_map(|ints| [ints.range.min, ints.range.max])
        .map(|int| (int as f64, Scalar::Int(int)));
    let floats =
        tally.floats.iter().filter(|floats| floats.range.min <= floats.range.max).flat_map(
            |floats| {
                let single = |float: f64| {
                    matches!(floats.first, Scalar::Single(_)) && f64::from(float as f32) == float
                };
                // Adding zero turns -0 into 0, either of which may have come first.
                [floats.range.min + 0.0, floats.range.max + 0.0].map(|float| {
                    (
                        float,
                        if single(float) {
                            Scalar::Single(float as f32)
                        } else {
                            Scalar::Double(float)
                        },
                    )
                })
            },
        );
    let bounds = ints.chain(floats);
    let least = bounds.clone().min_by(|a, b| a.0.total_cmp(&b.0));
    if let (Some((_, min)), Some((_, max))) = (least, bounds.max_by(|a, b| a.0.total_cmp(&b.0))) {
        out.push(' ');
        spell::scalar(out, min, 0);
        out.push_str("..");
        spell::scalar(out, max, 0);
    }
    if let Some(floats) = tally.floats.as_ref().filter(|floats| floats.nans > 0) {
        put!(out, " ({} NaN)", Count(floats.nans));
    }
}

/// A length, or the least and the greatest of several.
pub(super) fn span(lengths: Range<u64>) -> String {
    written(|out| match lengths.min < lengths.max {
        true => put!(out, "{}..{}", Count(lengths.min), Count(lengths.max)),
        false => put!(out, "{}", Count(lengths.max)),
    })
}
