//! The words that stand in for a gap.

use alloc::string::String;
use core::fmt::{self, Write};
use core::ops::Range;

use super::Reason;
use super::source::Source;
use super::span::Pos;
use crate::budget::Unit;

pub(super) struct Marker<'a> {
    pub(super) gap: Range<Pos>,
    pub(super) reason: Reason,
    /// Whether the gap holds nothing but what its reason names.
    pub(super) wholly: bool,
    pub(super) ends_line: bool,
    /// Where the next read should start.
    pub(super) resume: Option<Pos>,
    pub(super) hint: Option<&'a str>,
}

impl Marker<'_> {
    pub(super) fn new(source: &Source<'_>, gap: Range<Pos>) -> Self {
        let ends_line = source.ends_line(gap.end);
        Self { gap, reason: Reason::NoRoom, wholly: true, ends_line, resume: None, hint: None }
    }

    pub(super) fn size(&self, unit: Unit) -> usize {
        struct Ruler(Unit, usize);
        impl Write for Ruler {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.1 += self.0.len(text);
                Ok(())
            }
        }
        let mut ruler = Ruler(unit, 0);
        _ = write!(ruler, "{self}");
        ruler.1
    }
}

impl fmt::Display for Marker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Range { start, end } = self.gap;
        let (bytes, first, last) = (end.byte - start.byte, start.line, end.last_line());
        let lines = last - first + 1;
        // A last line with no line feed may be all there is, and then its size says more.
        let whole_lines = start.starts_line && self.ends_line && (end.starts_line || lines > 1);
        let plural = if bytes == 1 { "" } else { "s" };
        match self.reason {
            Reason::NotText if self.wholly => {
                write!(f, "[… {bytes} byte{plural} omitted, not UTF-8 text")?
            }
            Reason::NotText => write!(f, "[… {bytes} bytes omitted, some not UTF-8 text")?,
            Reason::Redrawn => write!(f, "[… {bytes} byte{plural} redrawn")?,
            Reason::Repeats => write!(f, "[… {lines} more times ({first}-{last})")?,
            Reason::NoRoom if !whole_lines => write!(f, "[… {bytes} byte{plural} omitted")?,
            Reason::NoRoom if lines == 1 => write!(f, "[… line {first} omitted")?,
            Reason::NoRoom => write!(f, "[… {lines} lines omitted ({first}-{last})")?,
        }
        if lines > 1 && (!whole_lines || self.reason == Reason::NotText) {
            write!(f, " (lines {first}-{last})")?;
        }
        match self.resume {
            Some(next) if next.starts_line => write!(f, "; continue from line {}", next.line)?,
            Some(next) => write!(f, "; continue from byte {}", next.byte)?,
            None => {}
        }
        if let Some(hint) = self.hint {
            write!(f, "; {hint}")?;
        }
        f.write_str(if end.line > first || whole_lines { "]\n" } else { "]" })
    }
}

/// What goes before a failure that stands apart from the head and the tail.
pub(super) struct LineNumber(pub(super) u64);

impl LineNumber {
    pub(super) fn size(&self) -> usize {
        "[line ] ".len() + self.0.ilog10() as usize + 1
    }
}

impl fmt::Display for LineNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[line {}] ", self.0)
    }
}

/// A caller's text, made safe to stand inside a marker: on one line, and unable to close it.
pub(crate) fn one_line(text: &str) -> String {
    let (mut line, mut open) = (String::new(), 0usize);
    for c in text.trim().chars() {
        match c {
            '[' => open += 1,
            ']' if open == 0 => line.push('\\'),
            ']' => open -= 1,
            _ => {}
        }
        line.push(if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') { ' ' } else { c });
    }
    line
}
