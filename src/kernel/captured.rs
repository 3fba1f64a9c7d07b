//! A reply that can be worded again, once a stash has given its output a handle.

use alloc::string::String;

use super::text::Draft;
use crate::cap::Capped;
use crate::stash::{Handle, Pending};
use crate::{Budget, Stash};

#[derive(Clone)]
pub(super) struct Captured {
    pub(super) draft: Draft,
    pub(super) budget: Budget,
    pub(super) printed: Pending,
}

impl Captured {
    /// The new text and its part that the cell printed, as from [`Draft::within`].
    pub(super) fn finish(self, stash: &mut Stash) -> ((String, Capped), Option<Handle>) {
        let Self { mut draft, budget, printed } = self;
        let show = |hint: &str| {
            draft.output = draft.output.map(|output| output.hint(hint));
            draft.within(&budget)
        };
        printed.finish(stash, show, |(_, output)| output.is_complete())
    }
}
