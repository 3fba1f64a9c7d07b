//! Lines, list markers and code fences.

use alloc::vec::Vec;

const TAB_WIDTH: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    pub(super) raw: &'t str,
    /// Without the blanks around it.
    pub(super) body: &'t str,
    pub(super) indent: usize,
    pub(super) role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Text,
    OpensCode,
    /// After an opening fence, up to and including the closing one.
    Code,
}

impl<'t> Line<'t> {
    pub(super) fn new(raw: &'t str) -> Self {
        let blanks = raw.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
        Self { raw, body: raw.trim(), indent: blanks.map(width).sum(), role: Role::Text }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.body.is_empty()
    }

    /// The line with up to `columns` of its indent removed. Only code keeps blanks at its end.
    pub(super) fn dedent(&self, columns: usize) -> &'t str {
        let (mut rest, mut removed) = (self.raw, 0);
        while let Some(blank @ (b' ' | b'\t')) = rest.bytes().next().filter(|_| removed < columns) {
            (rest, removed) = (&rest[1..], removed + width(blank));
        }
        if self.role == Role::Code && self.fence().is_none() { rest } else { rest.trim_end() }
    }

    /// The fence on this line, which may follow a list marker.
    pub(super) fn fence(&self) -> Option<Fence<'t>> {
        let listed = list_marker(self.body);
        let body = listed.map_or(self.body, |(_, rest)| rest);
        let mark = body.chars().next().filter(|c| matches!(c, '`' | '~'))?;
        let (marks, info) = body.split_at(body.len() - body.trim_start_matches(mark).len());
        let can_close = info.is_empty() && listed.is_none();
        let is_span = mark == '`' && info.contains('`');
        (marks.len() >= 3 && !is_span).then_some(Fence { marks, info, can_close })
    }
}

fn width(blank: u8) -> usize {
    if blank == b'\t' { TAB_WIDTH } else { 1 }
}

#[derive(Clone, Copy)]
pub(super) struct Fence<'t> {
    marks: &'t str,
    pub(super) info: &'t str,
    can_close: bool,
}

impl Fence<'_> {
    pub(super) fn is_closed_by(&self, line: &Line<'_>) -> bool {
        line.fence().is_some_and(|end| end.can_close && end.marks.starts_with(self.marks))
    }

    fn kind(&self) -> usize {
        usize::from(self.marks.starts_with('~'))
    }
}

/// Splits at LF, CRLF and CR.
pub(super) fn split(text: &str) -> Vec<Line<'_>> {
    let lines = text.split('\n').map(|line| line.strip_suffix('\r').unwrap_or(line));
    lines.flat_map(|line| line.split('\r')).map(Line::new).collect()
}

/// The lines of `text`, with their roles.
pub(super) fn marked(text: &str) -> Vec<Line<'_>> {
    let mut lines = split(text);
    mark_code(&mut lines);
    lines
}

/// Finds the code blocks. A fence that is never closed is text, so it swallows no section.
pub(super) fn mark_code(lines: &mut [Line<'_>]) {
    let mut longest_closer = [0; 2];
    for line in lines.iter_mut().rev() {
        let Some(fence) = line.fence() else { continue };
        let longest = &mut longest_closer[fence.kind()];
        if *longest >= fence.marks.len() {
            line.role = Role::OpensCode;
        } else if fence.can_close {
            *longest = fence.marks.len();
        }
    }
    let mut open = None::<Fence<'_>>;
    for line in lines {
        if let Some(fence) = open {
            line.role = Role::Code;
            open = open.filter(|_| !fence.is_closed_by(line));
        } else if line.role == Role::OpensCode {
            open = line.fence();
        }
    }
}

/// The marks that would close the first fence that `text` leaves open.
pub(crate) fn closing_fence(text: &str) -> Option<&str> {
    let unclosed = marked(text).into_iter().filter(|line| line.role == Role::Text);
    unclosed.filter_map(|line| line.fence()).map(|fence| fence.marks).next()
}

/// The number of a list item, if it has one, and its text.
pub(crate) fn list_marker(body: &str) -> Option<(Option<u32>, &str)> {
    let digits = body.bytes().take_while(u8::is_ascii_digit).count();
    let (number, rest) = match digits {
        0 => (None, body.strip_prefix(['-', '*', '+', '•'])?),
        1..=9 => (body[..digits].parse().ok(), body[digits..].strip_prefix(['.', ')'])?),
        _ => return None,
    };
    // A number alone is more likely the end of a sentence than an empty item.
    let is_item = rest.starts_with(char::is_whitespace) || (rest.is_empty() && number.is_none());
    is_item.then(|| (number, rest.trim_start()))
}

/// Whether the line is a thematic break, or underlines a heading.
pub(super) fn is_rule(body: &str) -> bool {
    let is_all =
        |mark| body.chars().all(|c| c == mark || c == ' ') && body.matches(mark).count() > 2;
    ['-', '=', '*', '_'].into_iter().any(is_all)
}

/// The level and the text of a heading that starts with `#`.
pub(super) fn hashes(body: &str) -> Option<(usize, &str)> {
    let text = body.trim_start_matches('#');
    let level = body.len() - text.len();
    (1..=6).contains(&level).then_some((level, text))
}

/// Splits `**bold** rest` into its two parts.
pub(super) fn bold_lead(text: &str) -> Option<(&str, &str)> {
    ["***", "**", "__"].into_iter().find_map(|mark| text.strip_prefix(mark)?.split_once(mark))
}

/// Splits `Label: rest`, where the label or the label and its colon may be bold.
pub(super) fn labelled(text: &str) -> Option<(&str, &str)> {
    let (label, rest) = match bold_lead(text) {
        Some((bold, rest)) => match bold.strip_suffix(':') {
            Some(label) => (label, rest),
            None => (bold, rest.trim_start().strip_prefix([':', '—', '–', '-'])?),
        },
        None => text.split_once([':', '：']).filter(|(_, rest)| !rest.starts_with([':', '/']))?,
    };
    Some((label.trim(), rest.trim_start()))
}
