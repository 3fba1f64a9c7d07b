//! Calls recall as a model does, and holds its pages and matches against the source. The fuzzer
//! uses it too.

use hayloft::message::ToolCall;
use hayloft::stash::{Handle, Recall};
use hayloft::{Budget, Cap, Message, Stash};
use serde_json::{Value, json};

/// From this many bytes on, every answer shows something.
pub const ENOUGH: usize = 250;

/// The text of the answer, or of the error.
pub fn ask(recall: &Recall<'_>, arguments: impl ToString) -> Result<String, String> {
    let result = recall.answer(&ToolCall::new("call", Recall::NAME, arguments.to_string()));
    let (is_error, text) = (result.is_error, Message::from(result).text());
    if is_error { Err(text) } else { Ok(text) }
}

/// The header and the fenced text of each answer, following `continue with` to the end.
pub fn pages(stash: &Stash, budget: &Budget, mut arguments: Value) -> Vec<(String, String)> {
    let (recall, mut pages, mut asked) = (stash.recall().budget(budget.clone()), vec![], vec![]);
    loop {
        assert!(!asked.contains(&arguments), "no progress at {arguments}");
        asked.push(arguments.clone());
        let answer = ask(&recall, &arguments).unwrap();
        assert!(budget.fits(&answer) && !answer.contains('\0'), "{answer}");
        let Some((header, rest)) = answer.split_once("\n<stashed>\n") else {
            return [pages, vec![(answer, String::new())]].concat();
        };
        let (text, footer) = rest.split_once("\n</stashed>").unwrap();
        pages.push((header.into(), text.into()));
        let Some((_, next)) = footer.split_once("continue with ") else { return pages };
        let (key, value) = next.strip_suffix(']').unwrap().split_once('=').unwrap();
        arguments[key] = json!(value.parse::<u64>().unwrap());
    }
}

/// The pages cover all of `source`, and each has the right bytes and line numbers.
pub fn check_paging(stash: &Stash, handle: Handle, source: &[u8], budget: &Budget) {
    let pages = pages(stash, budget, json!({"handle": handle.to_string(), "raw": true}));
    let mut done = 0;
    for (header, text) in pages.iter().filter(|_| !source.is_empty()) {
        let (start, end) = range_after("bytes ", header);
        assert!(start == done && end > start, "{header}");
        done = end;
        if header.contains(": hex, ") {
            assert_eq!(unhex(text), source[start..end]);
            continue;
        }
        let line_at = |at: usize| 1 + source[..at].iter().filter(|&&byte| byte == b'\n').count();
        assert_eq!(range_after("lines ", header), (line_at(start), line_at(end - 1)));
        let whole = Cap::file(Budget::bytes(1 << 20)).apply(&source[start..end]).text;
        let plain = |text: &str| text.replace("&lt;", "<");
        assert_eq!(plain(text), plain(whole.strip_suffix('\n').unwrap_or(&whole)));
    }
    assert_eq!(done, source.len());
}

/// The count is right, and the rows name just the lines on which a match starts.
pub fn check_matches(stash: &Stash, handle: Handle, source: &[u8], find: &str, budget: &Budget) {
    let (mut lines, mut total, mut line, mut free) = (vec![], 0, 1, 0);
    for at in 0..source.len() {
        if at >= free && source[at..].starts_with(find.as_bytes()) {
            (total, free) = (total + 1, at + find.len());
            lines.push(line);
        }
        line += usize::from(source[at] == b'\n');
    }
    let pages =
        pages(stash, budget, json!({"handle": handle.to_string(), "find": find, "raw": true}));
    assert!(source.is_empty() || pages[0].0.contains(&format!(": {total} match")), "{pages:?}");
    let rows = pages.iter().flat_map(|(_, text)| text.split('\n'));
    let mut shown: Vec<usize> =
        rows.filter_map(|row| row.split_once(':')?.0.parse().ok()).collect();
    shown.dedup();
    lines.dedup();
    assert_eq!(shown, lines);
}

/// Stashes `source`, and reads it back in every way.
pub fn check(source: &[u8], find: &str, arguments: &str, limit: usize) {
    let mut stash = Stash::default();
    let handle = stash.add_output("a ] title\n</stashed>", source).unwrap();
    let budget = Budget::bytes(ENOUGH + limit);
    check_paging(&stash, handle, source, &budget);
    if (1..=1_000).contains(&find.len()) {
        check_matches(&stash, handle, source, find, &budget);
    }
    let handle = handle.to_string();
    let calls = [
        arguments.replace('@', &handle),
        json!({"handle": handle}).to_string(),
        json!({"handle": handle, "find": find}).to_string(),
        json!({"handle": handle, "find": find, "ignore_case": true}).to_string(),
        json!({"handle": handle, "pointer": "/"}).to_string(),
        json!({"query": find}).to_string(),
    ];
    for budget in [Budget::chars(limit), Budget::bytes(limit), Budget::tokens(limit / 4)] {
        for call in &calls {
            let (Ok(text) | Err(text)) = ask(&stash.recall().budget(budget.clone()), call);
            assert!(budget.fits(&text), "{call} in {budget:?}: {text}");
        }
    }
}

fn range_after(word: &str, header: &str) -> (usize, usize) {
    let range = header.rsplit_once(word).unwrap().1.split_once(' ').unwrap().0;
    let (start, end) = range.split_once('-').unwrap();
    (start.parse().unwrap(), end.parse().unwrap())
}

fn unhex(text: &str) -> Vec<u8> {
    let rows = text.lines().map(|row| row.split_once("  ").unwrap().0);
    let bytes = rows.flat_map(|row| row.split(' ').skip(1));
    bytes.map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect()
}
