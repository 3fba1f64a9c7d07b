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
use crate::budget::Room;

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
/// since it holds only enough to fill its own. An empty part is left out, and a part with an empty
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
    let parts: Vec<_> = parts.into_iter().map(|(name, stream)| Part::new(name, stream)).collect();
    let wholes = parts.iter().map(|part| part.view.whole()).collect::<Option<_>>();
    let whole =
        wholes.map(|wholes| join(&parts, wholes, true)).filter(|whole| budget.fits(&whole.text));
    whole.unwrap_or_else(|| budget.fill(|room| divide(&parts, room)))
}

struct Part<'a> {
    heading: String,
    view: View<'a>,
}

impl<'a> Part<'a> {
    fn new(name: &str, stream: &'a Stream) -> Self {
        let name = one_line(name);
        Self {
            heading: if name.is_empty() { name } else { format!("[{name}]\n") },
            view: stream.view(false),
        }
    }
}

fn divide(parts: &[Part<'_>], room: Room) -> Shared {
    let size = |capped: &Capped| room.unit.len(&capped.text);
    let mut capped: Vec<_> = parts.iter().map(|part| part.view.lay_out(room)).collect();
    let mut waiting: Vec<_> = (0..parts.len()).filter(|&index| size(&capped[index]) > 0).collect();
    waiting.sort_by_key(|&index| size(&capped[index]));

    let headings: usize = waiting.iter().map(|&index| room.unit.len(&parts[index].heading)).sum();
    let headed = headings <= room.size / 2;
    let line_ends = waiting.len().saturating_sub(1);
    let mut left = room.size.saturating_sub(line_ends + if headed { headings } else { 0 });
    for (served, &index) in waiting.iter().enumerate() {
        let offer = left / (waiting.len() - served);
        if size(&capped[index]) > offer {
            capped[index] = parts[index].view.lay_out(Room { size: offer, ..room });
        }
        left -= size(&capped[index]);
    }
    join(parts, capped, headed)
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
