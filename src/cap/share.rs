//! Several streams in one budget.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::{Deserialize, Serialize};

use super::clean::end_line;
use super::marker::one_line;
use super::stream::View;
use super::{Capped, Stream};
use crate::Budget;

/// Several outputs in one text. Made by [`share`].
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shared {
    /// The parts in order, each under its name.
    pub text: String,
    /// Each part by itself, in the order given.
    pub parts: Vec<Capped>,
}

/// Fits named streams into one budget. A short part is never starved by a long one: each is offered
/// an equal share, and what it leaves goes to the others.
///
/// Each stream keeps its own options and hint. Make it with a budget as large as the shared one,
/// since it holds only enough to fill its own. Each is read as if it had ended. An empty part is left out, and a part with an empty
/// name has no heading.
///
/// ```
/// use hayloft::{Cap, cap::share};
///
/// let cap = Cap::default();
/// let (mut out, mut err) = (cap.stream(), cap.stream());
/// out.push("row\n".repeat(100_000));
/// err.push("timeout after 30 s\n");
/// let shared = share(cap.budget(), [("stdout", &out), ("stderr", &err)]);
/// assert!(shared.text.ends_with("[stderr]\ntimeout after 30 s\n"));
/// ```
pub fn share<'a>(
    budget: &Budget,
    parts: impl IntoIterator<Item = (&'a str, &'a Stream)>,
) -> Shared {
    let parts: Vec<_> =
        parts.into_iter().map(|(name, stream)| Part::new(name, stream, budget)).collect();
    let mut shared = join(&parts, parts.iter().map(|part| part.alone.clone()).collect(), true);
    let headings =
        parts.iter().filter(|part| part.size > 0).map(|part| budget.measure(&part.heading) + 1);
    let headings = Some(headings.sum()).filter(|&headings| headings <= budget.limit() / 2);
    let mut left = budget.limit() - headings.unwrap_or(0);
    // Tokens need not add up across a join, so it can take another round.
    while !budget.fits(&shared.text) {
        shared = join(&parts, divide(&parts, &budget.with_limit(left)), headings.is_some());
        let excess = budget.measure(&shared.text).saturating_sub(budget.limit());
        if left == 0 {
            // A counter may charge even for an empty text.
            break;
        }
        left = left.saturating_sub(excess.max(left / 64));
    }
    shared
}

struct Part<'a> {
    heading: String,
    view: View<'a>,
    /// What it would show with the whole budget to itself.
    alone: Capped,
    size: usize,
}

impl<'a> Part<'a> {
    fn new(name: &str, stream: &'a Stream, budget: &Budget) -> Self {
        let (name, view) = (one_line(name), stream.view(false));
        let heading = if name.is_empty() { name } else { format!("[{name}]\n") };
        let alone = view.capped(budget);
        Self { heading, view, size: budget.measure(&alone.text), alone }
    }
}

/// Serves the shortest first, each with an equal share of what is left.
fn divide(parts: &[Part<'_>], budget: &Budget) -> Vec<Capped> {
    let mut capped = alloc::vec![Capped::default(); parts.len()];
    let mut order: Vec<_> = (0..parts.len()).collect();
    order.sort_by_key(|&index| parts[index].size);
    let mut left = budget.limit();
    for (served, index) in order.into_iter().enumerate() {
        let (part, offer) = (&parts[index], left / (parts.len() - served));
        capped[index] = if part.size <= offer {
            part.alone.clone()
        } else {
            part.view.capped(&budget.with_limit(offer))
        };
        left = left.saturating_sub(budget.measure(&capped[index].text));
    }
    capped
}

fn join(parts: &[Part<'_>], capped: Vec<Capped>, headed: bool) -> Shared {
    let mut text = String::new();
    for (part, capped) in parts.iter().zip(&capped).filter(|(_, capped)| !capped.text.is_empty()) {
        end_line(&mut text);
        text.push_str(if headed { &part.heading } else { "" });
        text.push_str(&capped.text);
    }
    Shared { text, parts: capped }
}

impl AsRef<str> for Shared {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl From<Shared> for String {
    fn from(shared: Shared) -> Self {
        shared.text
    }
}

impl fmt::Display for Shared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Shared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shared").field("parts", &self.parts).finish_non_exhaustive()
    }
}
