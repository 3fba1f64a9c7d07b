//! Tells an item's text from its reason, outcome or note.

use super::lines::{self, Line, Role};
use crate::handoff::section::Kind;

/// What stands between a text and its detail on one line.
pub(super) const DASH: &str = " — ";
const DASHES: [&str; 5] = [DASH, " – ", " - ", " -- ", "—"];
/// An arrow may mean "became", so it stays in the text or the detail.
const ARROWS: [&str; 2] = ["-> ", "→ "];
/// Words that begin a reason, and stay part of it.
const CONNECTIVES: [&str; 11] = [
    "because ",
    "since ",
    "so that ",
    "so ",
    "due to ",
    "in order to ",
    "to avoid ",
    "to keep ",
    "to prevent ",
    "as it ",
    "given that ",
];

/// The labels that a detail may have on a line of its own. The writer uses the first.
pub(super) fn labels(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Reasoned => &["Reason", "Why", "Rationale", "Reasoning", "Because", "Why it failed"],
        Kind::Command => &["Outcome", "Result"],
        Kind::Name | Kind::Statement => &["Detail"],
    }
}

/// The text and the detail of `body`, which may be empty.
pub(super) fn split(kind: Kind, body: &str, is_paragraph: bool) -> (&str, &str) {
    let (text, detail) = at_label_line(kind, body).unwrap_or((body, ""));
    let guess = match kind {
        Kind::Name | Kind::Command if !is_paragraph => literal(kind, text),
        Kind::Reasoned if detail.is_empty() && !(is_paragraph && body.ends_with(':')) => {
            reasoned(body)
        }
        _ => None,
    };
    match guess.filter(|(text, _)| !text.is_empty()) {
        Some((text, "")) => (text, detail),
        Some(parts) if detail.is_empty() => parts,
        _ => (text, detail),
    }
}

/// The reason that is all of `body`, when a writer gives it a block of its own.
pub(super) fn lone_reason(body: &str) -> Option<&str> {
    // "Because it is slow, we cache it" is a decision of its own.
    let goes_on = |rest| ["and ", "but ", "or ", "which "].iter().any(|it| starts_with(rest, it));
    let is_clause = starts_with(body, "because ") && body.split(", ").skip(1).all(goes_on);
    after_label(Kind::Reasoned, body).or(is_clause.then_some(body))
}

/// Whether `detail` can follow its text with no dash.
pub(super) fn reads_on(detail: &str) -> bool {
    detail.starts_with('(') || is_connected(detail) || starts_with_arrow(detail)
}

fn starts_with_arrow(text: &str) -> bool {
    ARROWS.iter().any(|arrow| text.starts_with(arrow))
}

pub(super) fn is_label(kind: Kind, word: &str) -> bool {
    labels(kind).iter().any(|label| label.eq_ignore_ascii_case(word.trim_matches(['*', '_', ' '])))
}

fn after_label(kind: Kind, text: &str) -> Option<&str> {
    let (label, rest) = lines::labelled(text)?;
    let rest =
        if label.starts_with(['*', '_']) { rest.trim_start_matches(['*', '_', ' ']) } else { rest };
    (is_label(kind, label) && !rest.is_empty()).then_some(rest)
}

fn at_label_line(kind: Kind, body: &str) -> Option<(&str, &str)> {
    if !body.contains('\n') {
        return None;
    }
    let mut later = lines::marked(body).into_iter().skip(1).filter(|line| line.role == Role::Text);
    later.find_map(|line| {
        let content = lines::list_marker(line.body).map_or(line.body, |(_, rest)| rest);
        lines::labelled(content).filter(|(label, _)| is_label(kind, label))?;
        let detail = after_label(kind, &body[offset(body, content)..])?;
        Some((body[..offset(body, line.raw)].trim_end(), detail))
    })
}

/// Where `part`, a slice of `whole`, starts.
fn offset(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// A path, id or command, and the note after it.
fn literal(kind: Kind, body: &str) -> Option<(&str, &str)> {
    let first_line = body.split('\n').next()?;
    if let Some((literal, end)) = marked_literal(first_line) {
        let rest = &body[end..];
        let continues = [",", "and `", "or `", "&&", "→ `", "-> `", "/ `", "`"];
        let is_one = !continues.iter().any(|word| rest.trim_start_matches(' ').starts_with(word));
        return is_one.then(|| (literal, without_joint(rest)));
    }
    let at = noted_path(body).filter(|_| kind == Kind::Name).or_else(|| first_line.find(DASH));
    let at = at.or_else(|| outcome_start(first_line).filter(|_| kind == Kind::Command))?;
    Some((&body[..at], without_joint(&body[at..])))
}

/// The length of the bare path that `body` starts with, if a note follows it.
pub(super) fn noted_path(body: &str) -> Option<usize> {
    let (word, rest) = body.split_once(char::is_whitespace).unwrap_or((body, ""));
    let has_note = word.ends_with(':') || rest.starts_with(['(', '-', '—', '–', '→']);
    (word.contains(['/', '.', '-']) && has_note).then(|| word.trim_end_matches(':').len())
}

/// Where a bare command ends, as in `make test (passes)`. No shell would take what follows.
fn outcome_start(line: &str) -> Option<usize> {
    let at = [" (", " → ", " – "].iter().filter_map(|mark| line.find(mark)).min()?;
    let is_shell = line[..at].contains(['"', '\'', '`']) || line[..at].ends_with(['&', '|', ';']);
    (!is_shell).then_some(at)
}

/// The code span or bold word that `line` starts with, and where it ends.
pub(super) fn marked_literal(line: &str) -> Option<(&str, usize)> {
    let bold = lines::bold_lead(line).filter(|_| line.starts_with('*'));
    let (literal, rest) = match bold {
        Some((bold, rest)) => match code_span(bold.trim_end_matches(':')) {
            Some((code, "")) => (code, rest),
            _ if bold.contains([' ', '`']) => return None,
            _ => (bold.trim_end_matches(':'), rest),
        },
        None => code_span(line)?,
    };
    let ends = rest.is_empty() || rest.starts_with([' ', ':', '—']);
    (ends && !literal.is_empty()).then_some((literal, line.len() - rest.len()))
}

fn code_span(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix('`')?.split_once('`')
}

/// Without the colon or dash that joins it to what stands before.
fn without_joint(rest: &str) -> &str {
    let rest = rest.trim_start_matches(' ');
    let joints = [":", "—", "–", "- ", "-- "];
    joints.iter().find_map(|joint| rest.strip_prefix(joint)).unwrap_or(rest).trim_start()
}

fn reasoned(body: &str) -> Option<(&str, &str)> {
    let lead = &body[..lead_len(body)];
    let joints = || outside_code(lead).filter(|&at| at > 0);
    let first = |is_joint: &dyn Fn(&str) -> bool| joints().find(|&at| is_joint(&lead[at..]));
    if let Some(parts) = joints().find_map(|at| at_inline_label(body, at)) {
        return Some(parts);
    }
    let connective = joints().find(|&at| starts_reason(lead, at));
    let dash = joints().find(|&at| is_dash(lead, at));
    let at = bold_end(lead, connective.is_some())
        .or(connective.into_iter().chain(dash).min())
        .or_else(|| first(&|rest| rest.starts_with(": ")).filter(|&at| lead[..at].contains(' ')))
        .or_else(|| joints().find(|&at| starts_sentence(lead, at)))
        .or_else(|| first(&|rest| rest.starts_with(" (")).filter(|&at| is_aside(&lead[at..])))
        .or_else(|| first(&|rest| is_consequence(rest)))
        .unwrap_or(lead.len());
    let detail = without_joint(&body[at..]);
    (!detail.is_empty()).then(|| (body[..at].trim_end_matches([' ', ',']), detail))
}

/// Whether a connective follows the blank at `at`.
fn starts_reason(lead: &str, at: usize) -> bool {
    let (before, rest) = lead.split_at(at);
    let Some(rest) = rest.strip_prefix([' ', '\n']) else { return false };
    let is_object = || {
        starts_with(rest, "to ") && before.rsplit([' ', '\n']).next().is_some_and(takes_infinitive)
    };
    is_connected(rest.trim_start_matches('(')) && !is_object()
}

/// Whether a "to" after `word` says what was chosen, and not why, as in `Decided to keep it`.
pub(crate) fn takes_infinitive(word: &str) -> bool {
    const WORDS: &str = "decided decide decision chose choose chosen opted agreed tried try trying \
        attempted going need needs want wants wanted plan have has had not is was how";
    WORDS.split(' ').any(|it| it.eq_ignore_ascii_case(word.trim_matches(['*', '_', ':'])))
}

/// Whether a dash starts at `at`, other than that of a range such as `80 - 90`.
fn is_dash(lead: &str, at: usize) -> bool {
    let is_number = |word: Option<&str>| {
        word.is_some_and(|it| it.starts_with(char::is_numeric) && it.ends_with(char::is_numeric))
    };
    let (before, rest) = lead.split_at(at);
    DASHES.iter().filter_map(|dash| Some((*dash, rest.strip_prefix(dash)?))).any(|(dash, after)| {
        let is_short = dash == " - " || dash == " – ";
        !(is_short && is_number(before.rsplit(' ').next()) && is_number(after.split(' ').next()))
    })
}

/// Whether `rest` is an arrow and a clause, and not an arrow and a new name.
fn is_consequence(rest: &str) -> bool {
    rest.strip_prefix(' ').is_some_and(starts_with_arrow)
        && rest.split_whitespace().nth(3).is_some()
}

/// The length of the lines before any blank line, list, table or code.
fn lead_len(body: &str) -> usize {
    let starts_block = |line: &Line<'_>| line.is_blank() || starts_block(line.body);
    let block = body.split('\n').map(Line::new).find(starts_block);
    block.map_or(body.len(), |line| body[..offset(body, line.raw)].trim_end().len())
}

/// Whether `text` starts with something that needs a line of its own.
pub(super) fn starts_block(text: &str) -> bool {
    text.starts_with("```")
        || text.starts_with("~~~")
        || text.starts_with('|')
        || lines::list_marker(text).is_some()
}

/// The offsets of the characters that are in no code span.
fn outside_code(text: &str) -> impl Iterator<Item = usize> {
    let mut is_code = false;
    text.char_indices().filter_map(move |(at, c)| {
        is_code ^= c == '`';
        (!is_code).then_some(at)
    })
}

/// Splits `Use X. Reason: Y` or `Use X (why: Y)` at the space `at`.
fn at_inline_label(body: &str, at: usize) -> Option<(&str, &str)> {
    const LONGEST_LABEL: usize = " (**Why it failed**:".len();
    let rest = body[at..].strip_prefix(' ').filter(|rest| !rest.starts_with(' '))?;
    let aside = rest.strip_prefix('(');
    let start = aside.unwrap_or(rest);
    let window = &start[..start.floor_char_boundary(LONGEST_LABEL)];
    lines::labelled(window).filter(|(label, _)| is_label(Kind::Reasoned, label))?;
    let text = body[..at].trim_end_matches([' ', ',', ';', '-', '—', '–']);
    // In "for one reason: speed" the word is part of the sentence.
    let is_set_off = aside.is_some()
        || text.len() < at
        || text.ends_with('.')
        || !start.starts_with(char::is_lowercase);
    let detail = after_label(Kind::Reasoned, start).filter(|_| is_set_off)?;
    Some((text, aside.and_then(|_| detail.strip_suffix(')')).unwrap_or(detail)))
}

/// Where the bold words of `**Use X**: Y` end. One word before a reason is only a topic.
fn bold_end(lead: &str, has_connective: bool) -> Option<usize> {
    let (bold, rest) = lines::bold_lead(lead)?;
    let is_joined = bold.ends_with([':', '.'])
        || without_joint(rest).len() < rest.trim_start_matches(' ').len();
    let is_label = bold.trim_end_matches(':').eq_ignore_ascii_case("decision");
    let is_topic = is_label || (has_connective && !bold.contains(' '));
    (is_joined && !is_topic).then_some(lead.len() - rest.len())
}

fn starts_sentence(lead: &str, at: usize) -> bool {
    let (before, after) = lead.split_at(at);
    let is_next =
        after.strip_prefix([' ', '\n']).is_some_and(|next| next.starts_with(char::is_uppercase));
    is_next
        && before.ends_with('.')
        && !["e.g.", "i.e.", "vs."].iter().any(|short| before.ends_with(short))
}

/// Whether `rest` is a parenthesis long enough to be a reason, and not a version or a name.
fn is_aside(rest: &str) -> bool {
    rest.trim_end_matches('.').ends_with(')') && rest.split_whitespace().nth(2).is_some()
}

fn is_connected(text: &str) -> bool {
    CONNECTIVES.iter().any(|word| starts_with(text, word)) && !starts_with(text, "so far")
}

fn starts_with(text: &str, word: &str) -> bool {
    text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}
