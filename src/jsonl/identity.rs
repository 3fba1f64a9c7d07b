//! Tells a log that is damaged from a file of another kind, which must not be appended to.

use alloc::string::{String, ToString};

use super::Damage;

/// A file with this many bad lines before the first good one is not read further.
const PATIENCE: usize = 1_000;

#[derive(Debug, Default)]
pub(crate) struct Identity {
    /// Whether a record of ours has been read.
    pub(crate) is_ours: bool,
    /// What was wrong with the first line that we could not have written.
    stranger: Option<String>,
    bad_lines: usize,
}

impl Identity {
    /// Notes a bad line. Gives the reason to refuse the file, once there have been too many.
    pub(crate) fn doubt(&mut self, damage: &Damage, line: &[u8], header: &str) -> Option<String> {
        if self.is_ours {
            return None;
        }
        // A crash can leave only the start of the header, and such a file is still ours.
        let written = memchr::memchr(0, line).map_or(line, |nul| &line[..nul]);
        if self.stranger.is_none() && !header.as_bytes().starts_with(written.trim_ascii()) {
            self.stranger = damage.to_string().split(';').next().map(String::from);
        }
        self.bad_lines += 1;
        (self.bad_lines >= PATIENCE).then(|| self.refusal())?
    }

    /// The reason to refuse the file, if it ends here.
    pub(crate) fn refusal(&self) -> Option<String> {
        self.stranger.clone().filter(|_| !self.is_ours)
    }
}
