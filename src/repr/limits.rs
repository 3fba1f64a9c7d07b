//! What keeps memory flat. The limits grow with the budget, and never with the input.

use crate::Budget;

/// Containers below this depth are not read. It bounds every recursion over a shape.
pub(super) const MAX_DEPTH: usize = 32;

/// The keys that one place tells apart. The values of further keys are merged.
pub(super) const MAX_KEYS: usize = 512;

/// The bytes kept of the start of a key.
pub(super) const KEY_BYTES: usize = 128;

#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    /// The longest text that fits the budget.
    pub(super) whole_bytes: usize,
    /// The bytes kept of a string that may be all there is to show.
    pub(super) long_text: usize,
    /// The bytes kept of a string in a record.
    pub(super) record_text: usize,
    /// The size at which a record takes no more members.
    pub(super) record_bytes: usize,
    /// The items kept of a list inside a record.
    pub(super) inner_items: u64,
    /// The items kept at each end of a list.
    pub(super) end_items: usize,
    /// The keys kept of a map.
    pub(super) map_keys: usize,
    /// About as many characters as fit, within the range in which more memory buys a better repr.
    scale: usize,
}

impl Limits {
    pub(super) fn new(budget: &Budget) -> Self {
        let whole_bytes = budget.max_bytes();
        // A token is about four characters, and at most 128 bytes.
        let scale = budget.limit().max(whole_bytes / 32).clamp(1_000, 1 << 20);
        Self {
            whole_bytes,
            long_text: whole_bytes.max(1024),
            record_text: (scale / 4).clamp(500, 4096),
            record_bytes: (scale * 2).min(scale / 2 + 3_000).min(1 << 16),
            inner_items: (scale as u64 / 200).min(100),
            end_items: (scale / 100).min(100),
            map_keys: (scale / 20).min(MAX_KEYS),
            scale,
        }
    }

    pub(super) fn allowance(&self) -> Allowance {
        let scale = self.scale.max(4_000);
        Allowance {
            long_text: self.long_text,
            used: [0; 3],
            swept_at: 0,
            limits: [scale / 2, scale * 64, scale * 48],
        }
    }
}

/// The things that are limited apart, so that examples never crowd out a key.
#[derive(Clone, Copy, Debug)]
pub(super) enum Pool {
    /// Places in the schema.
    Nodes,
    /// Bytes of strings, enumerations and the keys of maps.
    Examples,
    /// Bytes of the first, last and unusual items.
    Records,
}

/// What a shape may still use. The deeper a place, the sooner it is refused, so that one huge
/// value leaves room for the keys that follow it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    pub(super) long_text: usize,
    used: [usize; 3],
    limits: [usize; 3],
    /// The nodes that were in use after the last sweep.
    swept_at: usize,
}

impl Allowance {
    pub(super) fn grant(&mut self, pool: Pool, amount: usize, depth: u8) -> bool {
        let (used, limit) = (&mut self.used[pool as usize], self.limits[pool as usize]);
        let share = limit - limit / 3 + limit / 3 / usize::from(depth.max(1));
        let granted = *used + amount <= share && usize::from(depth) <= MAX_DEPTH + 1;
        if granted {
            *used += amount;
        }
        granted
    }

    /// One of the first keys of a shallow object is granted when a huge sibling has had its share.
    pub(super) fn grant_node(&mut self, depth: u8, remoteness: u8) -> bool {
        let (used, limit) =
            (&mut self.used[Pool::Nodes as usize], self.limits[Pool::Nodes as usize]);
        let is_near = *used < limit - limit / 3 * usize::from(remoteness.min(16)) / 16;
        *used += usize::from(is_near);
        is_near || self.grant(Pool::Nodes, 1, depth)
    }

    /// Accounts for something whose size has changed.
    pub(super) fn reweigh(&mut self, pool: Pool, before: usize, after: usize) {
        let used = &mut self.used[pool as usize];
        *used = (*used + after).saturating_sub(before);
    }

    /// Whether to look for maps among the finished places. Sweeps are far enough apart to be cheap.
    pub(super) fn wants_sweep(&self) -> bool {
        let (used, limit) = (self.used[Pool::Nodes as usize], self.limits[Pool::Nodes as usize]);
        used > (limit / 2).max(self.swept_at + limit / 16)
    }

    pub(super) fn swept(&mut self) {
        self.swept_at = self.used[Pool::Nodes as usize];
    }

    pub(super) fn is_tight(&self, pool: Pool) -> bool {
        self.used[pool as usize] > self.limits[pool as usize] / 3
    }
}
