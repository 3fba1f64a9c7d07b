//! What must hold of every capped text, checked slowly and plainly. The fuzzer uses it too.

use std::ops::Range;

use hayloft::cap::{Capped, Gap, Keep, Reason};
use hayloft::{Budget, Cap};
use unicode_segmentation::UnicodeSegmentation;

pub const KEEPS: [Keep; 4] = [Keep::Failures, Keep::Head, Keep::Tail, Keep::HeadAndTail];

#[derive(Clone, Debug)]
pub struct Case {
    pub budget: Budget,
    pub keep: Keep,
    pub verbatim: bool,
    pub hint: bool,
    pub chunk: usize,
}

impl Case {
    pub fn check(&self, raw: &[u8]) {
        let cap = self.cap();
        let capped = cap.apply(raw);
        assert!(self.budget.fits(&capped.text), "over budget: {:?}", capped.text);
        assert!(!capped.text.contains('\0'));
        assert!(self.verbatim || !capped.text.contains(is_stray), "{:?}", capped.text);
        assert_eq!(capped.total_bytes, raw.len() as u64);
        assert_eq!(capped.total_lines, raw.split_inclusive(|&b| b == b'\n').count() as u64);
        assert_eq!(cap.apply(&capped.text).text, capped.text, "capped twice");

        let mut stream = cap.stream();
        raw.chunks(self.chunk).for_each(|chunk| stream.push(chunk));
        assert!(self.budget.fits(&stream.snapshot().text));
        assert_eq!(stream.finish(), capped, "in chunks");

        for pair in capped.gaps.windows(2) {
            assert!(pair[0].bytes.end < pair[1].bytes.start, "{pair:?}");
        }
        capped.gaps.iter().for_each(|gap| check_gap(raw, gap));
        if let Ok(text) = str::from_utf8(raw)
            && !text.contains('\0')
        {
            self.check_text(text, &capped);
        }
    }

    fn cap(&self) -> Cap {
        let cap = Cap::new(self.budget.clone()).keep(self.keep);
        let cap = if self.hint { cap.hint("see out.log") } else { cap };
        if self.verbatim { cap.verbatim() } else { cap }
    }

    fn check_text(&self, text: &str, capped: &Capped) {
        let kept = if self.verbatim { text.char_indices().collect() } else { strip(text) };
        let whole: String = kept.iter().map(|&(_, c)| c).collect();
        if self.budget.fits(&whole) {
            return assert_eq!((&capped.text, &capped.gaps[..]), (&whole, &[][..]));
        }
        // A source that imitates a marker, or hides a line's end in an escape, can't be followed.
        let plain = !["[…", "[line ", "\x1b]", "\x1bP", "\x1bX", "\x1b^", "\x1b_"]
            .iter()
            .any(|odd| text.contains(odd) || whole.contains(odd));
        if plain && capped.text.contains("[… ") {
            follow(text, &kept, capped);
        }
        if whole == text {
            check_graphemes(text, capped);
        }
    }
}

fn bytes(gap: &Gap) -> Range<usize> {
    gap.bytes.start as usize..gap.bytes.end as usize
}

fn line_at(raw: &[u8], at: usize) -> u64 {
    1 + raw[..at].iter().filter(|&&b| b == b'\n').count() as u64
}

fn check_gap(raw: &[u8], gap: &Gap) {
    let Range { start, end } = bytes(gap);
    assert!(start < end);
    assert_eq!(gap.lines, line_at(raw, start)..=line_at(raw, end - 1));
    let hidden = &raw[start..end];
    match gap.reason {
        Reason::Repeats => {
            let model = raw[..start].split_inclusive(|&b| b == b'\n').next_back();
            assert!(
                hidden.split_inclusive(|&b| b == b'\n').all(|line| Some(line) == model),
                "{gap:?}"
            );
        }
        Reason::Redrawn => {
            assert!(matches!(hidden, [.., b'\r' | b'G']) && !hidden.contains(&b'\n'))
        }
        Reason::NotText => assert!(hidden.contains(&0) || str::from_utf8(hidden).is_err()),
        _ => {}
    }
}

/// The text is the source outside the gaps, a true marker for each gap and true line numbers.
fn follow(source: &str, kept: &[(usize, char)], capped: &Capped) {
    let text = capped.text.replace(['\r', '\n'], "");
    let (mut rest, mut gaps) = (text.as_str(), capped.gaps.iter().peekable());
    let mut hidden_until = 0;
    for &(at, c) in kept.iter().chain(&[(source.len(), '\n')]) {
        while let Some(gap) = gaps.next_if(|gap| bytes(gap).start <= at) {
            let marker =
                after_number(rest).1.strip_prefix("[… ").and_then(|rest| rest.split_once(']'));
            let (words, after) =
                marker.unwrap_or_else(|| panic!("no marker for {gap:?} in {:?}", capped.text));
            check_marker(words, gap);
            (rest, hidden_until) = (after, bytes(gap).end);
        }
        if at >= hidden_until && !matches!(c, '\r' | '\n') {
            let (number, line) = after_number(rest);
            assert!(number.is_none_or(|number| number <= line_at(source.as_bytes(), at)));
            rest = line
                .strip_prefix(c)
                .unwrap_or_else(|| panic!("{c:?} at {at}: {line:?} in {:?}", capped.text));
        }
    }
    assert_eq!(after_number(rest).1, "");
}

fn after_number(text: &str) -> (Option<u64>, &str) {
    match text.strip_prefix("[line ").and_then(|rest| rest.split_once("] ")) {
        Some((number, rest)) => (Some(number.parse().unwrap()), rest),
        None => (None, text),
    }
}

fn check_marker(words: &str, gap: &Gap) {
    let (size, (first, last)) = (bytes(gap).len(), gap.lines.clone().into_inner());
    let (lines, plural) = (last - first + 1, if size == 1 { "" } else { "s" });
    let true_words = [
        format!("{size} byte{plural} omitted"),
        format!("{size} bytes omitted (lines {first}-{last})"),
        format!("{size} byte{plural} redrawn"),
        format!("{lines} lines omitted ({first}-{last})"),
        format!("{lines} more times ({first}-{last})"),
        format!("line {first} omitted"),
    ];
    assert!(
        true_words.iter().any(|true_words| true_words == words.trim_end_matches("; see out.log")),
        "{words}: {gap:?}"
    );
}

fn check_graphemes(text: &str, capped: &Capped) {
    if text.graphemes(true).all(|grapheme| grapheme.chars().count() < 32) {
        let boundaries: Vec<_> =
            text.grapheme_indices(true).map(|(at, _)| at).chain([text.len()]).collect();
        for cut in capped.gaps.iter().flat_map(|gap| [bytes(gap).start, bytes(gap).end]) {
            assert!(
                boundaries.binary_search(&cut).is_ok(),
                "a grapheme is cut at {cut}: {:?}",
                capped.text
            );
        }
    }
}

fn is_stray(c: char) -> bool {
    c.is_control() && !matches!(c, '\t' | '\n' | '\r')
}

/// The characters outside escape sequences, with their offsets.
fn strip(text: &str) -> Vec<(usize, char)> {
    let (mut kept, mut at) = (Vec::new(), 0);
    while let Some(c) = text[at..].chars().next() {
        kept.extend((!is_stray(c)).then_some((at, c)));
        at += if c == '\x1b' {
            escape_len(&text.as_bytes()[at..text.len().min(at + 4096)])
        } else {
            c.len_utf8()
        };
    }
    kept
}

fn escape_len(escape: &[u8]) -> usize {
    let closed = |start: usize, middle: Range<u8>| {
        let end = (start..escape.len()).find(|&at| !middle.contains(&escape[at]));
        end.filter(|&end| (0x30..0x7f).contains(&escape[end])).map_or(start, |end| end + 1)
    };
    match escape.get(1) {
        Some(b'[') => closed(2, 0x20..0x40),
        Some(b']' | b'P' | b'X' | b'^' | b'_') => {
            match (2..escape.len()).find(|&at| b"\x07\x1b\n".contains(&escape[at])) {
                Some(end) if escape[end] == 0x07 => end + 1,
                Some(end) if escape[end..].starts_with(b"\x1b\\") => end + 2,
                _ => 2,
            }
        }
        _ => closed(1, 0x20..0x30),
    }
}
