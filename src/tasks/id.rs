//! Makes up ids with no source of entropy.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use core::cmp::Reverse;
use core::hash::Hasher;

use super::{Task, Tasks};
use crate::Time;

/// 41 bits. Two clones that each add 1,000 tasks share an id once in 2.8 million merges.
const DIGITS: usize = 8;
const RADIX: u32 = 36;

impl Tasks {
    /// An unused id. Two clones give the same one only if the same actor adds the same text at the
    /// same instant, after the same last task. A counter would collide on every merge.
    pub(super) fn new_id(&self, task: &Task, now: Time) -> String {
        let last = self.entries.last().map_or("", |entry| entry.task.id());
        let (prefix, now) = (self.prefix.as_deref().unwrap_or("task"), now.to_string());
        // The one hash in `core`, and unlike its replacement in `std` it is fixed: SipHash-2-4.
        #[expect(deprecated)]
        let mut hasher = core::hash::SipHasher::new();
        for part in [&task.title, &task.description, &self.actor, last, &now] {
            hasher.write(part.as_bytes());
            hasher.write(&[0xFF]);
        }
        loop {
            let id = format!("{prefix}-{}", digits(hasher.finish()));
            if !self.is_in_use(&id) && !self.dangling.contains_key(id.as_str()) {
                return id;
            }
            hasher.write(&[0]);
        }
    }

    pub(super) fn is_in_use(&self, id: &str) -> bool {
        self.by_id.contains_key(id) || self.file.skipped.contains_key(id)
    }

    pub(super) fn commonest_prefix(&self) -> Option<String> {
        let mut counts = BTreeMap::<_, usize>::new();
        for (prefix, _) in self.iter().filter_map(|task| task.id().rsplit_once('-')) {
            *counts.entry(prefix).or_default() += 1;
        }
        let usable = counts.into_iter().filter(|(prefix, _)| is_well_formed(prefix));
        usable.min_by_key(|&(_, count)| Reverse(count)).map(|(prefix, _)| prefix.into())
    }
}

pub(super) fn is_well_formed(id: &str) -> bool {
    !id.contains(|c: char| c.is_whitespace() || c.is_control())
}

fn digits(mut hash: u64) -> String {
    let digit = |_| {
        let value = (hash % u64::from(RADIX)) as u32;
        hash /= u64::from(RADIX);
        char::from_digit(value, RADIX)
    };
    (0..DIGITS).filter_map(digit).collect()
}
