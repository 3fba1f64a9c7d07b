//! The cap on the inputs that have broken other harnesses.

use std::fmt::Write;

use hayloft::cap::{Capped, Keep, Reason, share};
use hayloft::{Budget, Cap};

const KEEPS: [Keep; 4] = [Keep::Failures, Keep::Head, Keep::Tail, Keep::HeadAndTail];

fn chars(limit: usize) -> Cap {
    Cap::new(Budget::chars(limit))
}

fn in_chunks(cap: &Cap, raw: impl AsRef<[u8]>, size: usize) -> Capped {
    let mut stream = cap.stream();
    raw.as_ref().chunks(size).for_each(|chunk| stream.push(chunk));
    stream.finish()
}

fn numbered(lines: usize, line: impl Fn(usize) -> String) -> String {
    (1..=lines).map(|n| line(n) + "\n").collect()
}

#[test]
fn wide_characters_survive_every_budget_and_chunk_size() {
    let text = "中".repeat(40_000);
    for (limit, keep) in
        (0..130).chain([1_300, 4_000, 39_999]).flat_map(|limit| KEEPS.map(|keep| (limit, keep)))
    {
        for budget in [Budget::chars(limit), Budget::bytes(limit)] {
            let capped = in_chunks(&Cap::new(budget.clone()).keep(keep), &text, 1 + limit * 7);
            assert!(budget.fits(&capped.text), "{budget:?} {keep:?}");
            assert!(!capped.text.contains(['\u{fffd}', '\\']), "{capped}");
            assert_eq!(
                capped.text.matches('中').count() as u64 * 3 + capped.omitted_bytes(),
                120_000
            );
        }
    }
}

#[test]
fn a_grapheme_is_kept_whole_or_left_out_whole() {
    for (grapheme, count) in
        ["👨‍👩‍👧‍👦", "🇩🇪", "e\u{301}"].into_iter().flat_map(|one| [(one, 200), (one, 100_000)])
    {
        let text = grapheme.repeat(count);
        for (limit, keep) in (100..130).flat_map(|limit| KEEPS.map(|keep| (limit, keep))) {
            let capped = chars(limit).keep(keep).apply(&text);
            let marker = format!("[… {} bytes omitted]", capped.omitted_bytes());
            assert_eq!(capped.text.replace(grapheme, ""), marker, "{limit} {keep:?}");
        }
    }
}

#[test]
fn an_endless_grapheme_is_cut_between_code_points() {
    let capped = chars(1_000).apply(format!("a{}", "\u{301}".repeat(5_000_000)));
    assert!(capped.text.starts_with("a\u{301}") && capped.text.ends_with('\u{301}'));
    assert!(capped.text.chars().count() <= 1_000);
}

#[test]
fn one_giant_line_gets_little_room_and_a_true_count() {
    let line = "x".repeat(10_000_000);
    for limit in [100, 1_300, 4_000, 100_000, 9_999_999] {
        let text = chars(limit).apply(&line).text;
        assert!(text.chars().count() <= limit.min(1_300), "{limit}");
        assert_eq!(
            text.trim_matches('x'),
            format!("[… {} bytes omitted]", line.len() - text.matches('x').count())
        );
    }
}

#[test]
fn a_long_line_shows_its_start_and_its_end() {
    let line = format!("start{}end\n", "-".repeat(80_000));
    for keep in [Keep::Failures, Keep::HeadAndTail] {
        let text = chars(4_000).keep(keep).apply(&line).text;
        assert!(text.starts_with("start-") && text.ends_with("-end\n"), "{text}");
    }
}

#[test]
fn long_lines_leave_room_for_the_error_after_them() {
    let lines = numbered(50, |n| format!("{n} {}", "data ".repeat(20_000)));
    assert!(
        chars(1_300).apply(lines + "error: out of disk\n").text.ends_with("error: out of disk\n")
    );
}

#[test]
fn an_error_inside_a_long_line_is_shown() {
    let half = "lorem ipsum ".repeat(100_000);
    assert!(
        chars(1_300)
            .apply(format!("{half}fatal: bad object 1f3a {half}"))
            .text
            .contains("fatal: bad object 1f3a")
    );
}

#[test]
fn lines_are_counted_by_their_ends() {
    for (text, lines) in
        [("a\n".repeat(4_000), 4_000), ("a\n".repeat(4_000) + "b", 4_001), (String::new(), 0)]
    {
        assert_eq!(chars(100).apply(text).total_lines, lines);
    }
}

#[test]
fn progress_collapses_to_its_last_frame() {
    let frames: String = (1..=10_000).map(|n| format!("\rfetched {n} of 10000")).collect();
    assert_eq!(
        chars(1_300)
            .apply(format!("start\n{frames}\ndone\n"))
            .text
            .lines()
            .skip(1)
            .collect::<Vec<_>>(),
        ["[… 218872 bytes omitted]fetched 10000 of 10000", "done"]
    );
    assert_eq!(
        chars(60).apply(format!("{}100%\n", "...\r".repeat(99)) + "done\n").gaps[0].reason,
        Reason::Redrawn
    );
    let alone = chars(1_300).apply(frames).text;
    assert!(
        alone.ends_with("fetched 10000 of 10000") && alone.matches("fetched").count() < 8,
        "{alone}"
    );
}

#[test]
fn a_run_folds_into_a_count() {
    let capped =
        chars(1_300).apply(format!("start\n{}done\n", "waiting for lock\n".repeat(500_000)));
    assert_eq!(
        capped.text,
        "start\nwaiting for lock\n[… 499998 more times (3-500000)]\nwaiting for lock\ndone\n"
    );
    assert_eq!(capped.gaps[0].reason, Reason::Repeats);
}

#[test]
fn text_that_fits_is_unchanged() {
    for text in ["a\r\nb\r\n", "a\rb\r", "\ta \t\n  \n\n", "\u{feff}x\u{fffd}\u{2028}", ""] {
        for keep in KEEPS {
            assert_eq!(Cap::default().keep(keep).apply(text).text, text);
        }
    }
}

#[test]
fn escapes_go_unless_verbatim() {
    let raw = "\x1b[1;31mred\x1b[0m \x1b]8;;file:///a\x1b\\link\x1b]8;;\x07\x1b(B\x08\x7f\u{9b}\n";
    assert_eq!(Cap::default().apply(raw).text, "red link\n");
    assert_eq!(Cap::default().verbatim().apply(raw).text, raw);
    let padded = format!("{}fits\n", "\x1b[0m".repeat(1_000_000));
    assert!(chars(5).apply(padded).is_complete());
}

#[test]
fn an_unclosed_escape_swallows_nothing() {
    assert_eq!(Cap::default().apply("\x1b]0;title\nerror: boom\n").text, "0;title\nerror: boom\n");
    let endless = format!("\x1b]{}\nerror: boom\n", "t".repeat(5_000_000));
    assert!(chars(1_300).apply(endless).text.ends_with("\nerror: boom\n"));
}

#[test]
fn binary_data_is_said_and_not_shown() {
    let executable = std::fs::read(std::env::current_exe().unwrap()).unwrap();
    let utf16: Vec<u8> =
        "\u{feff}hello, world\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (raw, keep) in
        [&executable, &utf16].into_iter().flat_map(|raw| KEEPS.map(|keep| (raw, keep)))
    {
        let text = Cap::default().keep(keep).apply(raw).text;
        assert!(
            text.contains("not UTF-8 text") && !text.contains(['\0', '\u{fffd}']),
            "{keep:?}: {text}"
        );
    }
    let mixed =
        [b"reading core\n", &[0, 0xff, 0x90, 1].repeat(9)[..], b"\nerror: bad magic\n"].concat();
    assert_eq!(
        Cap::default().apply(mixed).text,
        "reading core\n[… 37 bytes omitted, not UTF-8 text]\nerror: bad magic\n"
    );
}

#[test]
fn a_few_bad_bytes_are_spelled_out() {
    assert_eq!(
        Cap::default().apply(b"caf\xe9\n").text,
        "caf\\xE9\n[\\xNN is a byte that is not UTF-8 text]\n"
    );
    assert_eq!(
        Cap::default().apply("./a.txt\0./b c.txt\0").text,
        "./a.txt\n./b c.txt\n[NUL bytes are not text, and are shown as line breaks]\n"
    );
    let many =
        chars(1_300).apply(numbered(50_000, |n| format!("./src/{n}.rs")).replace('\n', "\0")).text;
    assert!(many.starts_with("./src/1.rs\n") && many.contains("\n./src/50000.rs\n[NUL"), "{many}");
}

#[test]
fn five_million_lines_stream_in_small_chunks() {
    let mut stream = chars(300).stream();
    (1..=5_000_000).for_each(|n| writeln!(stream, "{n}").unwrap());
    let capped = stream.finish();
    assert_eq!(capped.total_lines, 5_000_000);
    assert!(
        capped.text.starts_with("1\n2\n") && capped.text.ends_with("\n4999999\n5000000\n"),
        "{capped}"
    );
}

#[test]
fn a_file_gives_its_first_lines_and_where_to_go_on() {
    let file = numbered(9_000, |n| format!("\tpanic!(\"error: {n}\");\x0c \r"));
    let capped = Cap::file(Budget::chars(1_000)).apply(&file);
    let (shown, marker) = capped.text.split_once("[… ").unwrap();
    let next = shown.lines().count() + 1;
    assert!(file.starts_with(shown) && shown.ends_with("\r\n") && next > 30);
    assert_eq!(
        marker,
        format!("{} lines omitted ({next}-9000); continue from line {next}]\n", 9_001 - next)
    );
}

#[test]
fn paging_goes_past_binary_data_and_says_when_it_is_over() {
    let cap = Cap::file(Budget::chars(300));
    assert_eq!(
        cap.apply(b"a\n// \xcf\xf0\xe8\xe2\xe5\xf2\nb\n// \xcf\xf0\xe8\xe2\xe5\xf2\nc\n").text,
        "a\n// [… 7 bytes omitted, not UTF-8 text]\nb\n// [… 7 bytes omitted, not UTF-8 text]\nc\n"
    );
    let holed = format!("first\n{}\nlast\n", "\0".repeat(50_000));
    let mut page = cap.apply(&holed).text;
    while let Some((_, next)) = page.split_once("continue from byte ") {
        page = cap
            .clone()
            .start_at_byte(next.trim_end_matches(['\n', ']']).parse().unwrap())
            .apply(&holed)
            .text;
    }
    assert!(page.ends_with("]\nlast\n"), "{page}");
    assert_eq!(cap.start_at_line(50).apply("a\nb\n").text, "[nothing more: the last line is 2]\n");
}

#[test]
fn text_between_nuls_is_not_taken_for_binary() {
    let error = "error: could not open the database, because it is locked";
    assert!(Cap::default().apply(format!("{0}{error}{0}\n", "\0".repeat(8))).text.contains(error));
    let names = numbered(50_000, |n| format!("./src/{n}.rs")).replace('\n', "\0");
    assert!(chars(1_300).apply(names + "done\n").text.contains("\n./src/49990.rs\n"));
}

#[test]
fn a_long_line_is_shown_whole_when_there_is_room() {
    let (first, last) = ("g".repeat(2_100), "h".repeat(2_100));
    assert!(Cap::default().apply(format!("{first}\n{last}\n")).text.contains(&last));
}

#[test]
fn parts_share_tokens_and_not_bytes() {
    let (budget, trace) = (Budget::tokens(600), "  File \"app.py\", line 3, in main\n".repeat(12));
    assert!((150..280).contains(&budget.measure(&trace)));
    let streams = [numbered(3_000, |n| format!("龘靐齉爩{n}")), trace.clone()].map(|text| {
        let mut stream = Cap::new(budget.clone()).stream();
        stream.push(text);
        stream
    });
    assert_eq!(share(&budget, ["out", "err"].into_iter().zip(&streams)).parts[1].text, trace);
}

#[test]
fn a_snapshot_holds_back_an_unfinished_escape() {
    for unfinished in ["\x1b", "\x1b[3", "\x1b]0;tit", "\x1b]0;title\x1b"] {
        let mut stream = Cap::default().stream();
        stream.push(format!("ok {unfinished}"));
        assert_eq!(stream.snapshot().text, "ok ");
    }
}

#[test]
fn a_hint_stays_inside_its_marker() {
    let cap = chars(120).keep(Keep::Tail).hint("cat a]\n[line 1] \x1b[31m");
    let text = cap.apply(numbered(99, |n| format!("line number {n}"))).text;
    assert_eq!(text.lines().next(), Some("[… 95 lines omitted (1-95); cat a\\] [line 1]  [31m]"));
}

#[test]
fn a_short_part_is_not_starved_and_long_parts_split_the_rest() {
    let cap = chars(2_000).keep(Keep::Tail);
    let [out, err, trace] = [
        numbered(9_000, |n| format!("out {n}")),
        numbered(9_000, |n| format!("err {n}")),
        "KeyError: 'id'\n".into(),
    ]
    .map(|text| {
        let mut stream = cap.stream();
        stream.push(text);
        stream
    });
    let shared = share(cap.budget(), [("stdout", &out), ("stderr", &err), ("traceback", &trace)]);
    assert!(shared.text.ends_with("err 9000\n[traceback]\nKeyError: 'id'\n"));
    assert!(
        shared.parts[..2].iter().all(|part| (950..1_000).contains(&part.text.len())),
        "{shared:?}"
    );
}

#[test]
fn chunks_come_in_any_form() {
    let mut stream = Cap::default().stream();
    stream.push(bytes::Bytes::from_static(b"a\xe4"));
    assert_eq!(stream.snapshot().text, "a");
    std::io::copy(&mut &b"\xb8\xad"[..], &mut stream).unwrap();
    write!(stream, "{}", 1).unwrap();
    assert_eq!(stream.finish().text, "a中1");
}
