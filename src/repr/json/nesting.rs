//! The kinds of the open containers, at a bit each.

use alloc::vec::Vec;

use crate::repr::event::Kind;

#[derive(Clone, Debug, Default)]
pub(super) struct Nesting {
    pub(super) depth: usize,
    /// A set bit is an object. The innermost container is the lowest bit of `inner`.
    inner: u64,
    outer: Vec<u64>,
}

impl Nesting {
    #[inline(always)]
    pub(super) fn push(&mut self, kind: Kind) {
        if self.depth % 64 == 63 {
            self.outer.push(self.inner);
        }
        self.inner = self.inner << 1 | u64::from(kind == Kind::Object);
        self.depth += 1;
    }

    /// Closes a container, and gives the kind of the one around it.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<Kind> {
        self.depth -= 1;
        self.inner >>= 1;
        if self.depth % 64 == 63 {
            self.inner = self.outer.pop()?;
        }
        (self.depth > 0).then_some(if self.inner & 1 == 1 { Kind::Object } else { Kind::List })
    }
}
