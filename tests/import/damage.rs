//! Telling formats apart, refusals, and files that are not as their writers meant.

use hayloft::import::{Error, Format, Importer};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

type Writer = fn(&[(&str, &str)]) -> String;

/// Each takes ids with their parents, and gives a file whose entries start on line 2.
const TREES: [Writer; 2] = [
    |links| {
        let entries = links.iter().map(|(id, parent)| pi::placed(id, parent, pi::user(id)));
        file(&[pi::header()].into_iter().chain(entries).collect::<Vec<_>>())
    },
    |links| {
        let lines: Vec<_> =
            links.iter().map(|(id, parent)| claude_code::user(id, parent)).collect();
        "\n".to_owned() + &file(&lines)
    },
];

/// Each format's file of the messages a, b and c.
fn one_of_each() -> [(Format, String); 4] {
    let [pi, claude_code] = TREES.map(|write| write(&[("a", ""), ("b", "a"), ("c", "b")]));
    let (log, codex) = (import(&pi).session.to_log(), file(&["a", "b", "c"].map(codex::user)));
    [
        (Format::Hayloft, log),
        (Format::Pi, pi),
        (Format::ClaudeCode, claude_code),
        (Format::Codex, codex),
    ]
}

#[track_caller]
fn mended(links: &[(&str, &str)], context: &[&str], expected: &[&str]) {
    for write in TREES {
        let imported = import(&write(links));
        assert_eq!(shown(&imported.session), context);
        assert_eq!(reports(&imported), expected);
    }
}

#[test]
fn each_format_is_known_however_it_was_saved() {
    for (format, text) in one_of_each() {
        let saved = [format!("\u{FEFF}{text}"), text.replace('\n', "\r\n\n"), text.trim().into()];
        let damaged = [format!("{}\n{text}", "\0".repeat(300)), format!("{{\"ty\n{text}{{\"ty")];
        for (text, damage) in saved.into_iter().chain(damaged).zip([0, 0, 0, 1, 2]) {
            let imported = import(&text);
            assert_eq!((imported.format, imported.damage.len()), (format, damage), "{text}");
            assert_eq!(shown(&imported.session), ["a", "b", "c"]);
        }
    }
}

#[test]
fn a_file_cut_anywhere_keeps_its_other_lines() {
    for (format, text) in one_of_each() {
        let at = text[..text.find(r#":"c""#).unwrap()].rfind('\n').unwrap();
        let start = text[..at].rfind('\n').unwrap() + 1;
        for cut in start..at {
            let imported = import(&format!("{}{}", &text[..cut], &text[at + 1..]));
            assert_eq!(
                (imported.format, shown(&imported.session)),
                (format, vec!["a".into(), "c".into()])
            );
        }
        let headless = import(text.trim().split_once('\n').unwrap().1);
        assert_eq!((headless.format, shown(&headless.session).pop()), (format, Some("c".into())));
    }
}

#[test]
fn links_are_mended_and_each_repair_is_reported() {
    mended(
        &[("a", ""), ("b", "lost")],
        &["a", "b"],
        &[r#"line 3: its parent "lost" is missing; put after line 2"#],
    );
    mended(&[("a", "lost")], &["a"], &[r#"line 2: its parent "lost" is missing; put first"#]);
    mended(
        &[("b", "a"), ("a", ""), ("c", "b")],
        &["a", "b", "c"],
        &["line 2: its parent comes later, on line 3"],
    );
    mended(
        &[("a", ""), ("b", "b")],
        &["a", "b"],
        &["line 3: it is its own ancestor; put after line 2"],
    );
    let cycle =
        ["line 2: its parent comes later, on line 3", "line 2: it is its own ancestor; put first"];
    mended(&[("a", "b"), ("b", "a")], &["a", "b"], &cycle);
    let twice = [
        "line 3: it repeats the id of line 2; read once",
        "line 5: it repeats the id of line 4; read once",
    ];
    mended(&[("a", ""), ("a", ""), ("b", "a"), ("b", "a")], &["a", "b"], &twice);
    let reused = ["line 4: it repeats the id of line 2; both are kept"];
    mended(&[("a", ""), ("b", "a"), ("a", "b"), ("c", "a")], &["a", "b", "a", "c"], &reused);
}

#[test]
fn a_line_with_no_id_that_is_written_twice_is_read_once() {
    let old = |text| with(pi::user(text), json!({"timestamp": 1}));
    let version_1 = [json!({"type": "session", "id": "s"}), old("a"), old("b")];
    for lines in [&version_1[..], &["a", "b"].map(codex::user)] {
        let twice: Vec<_> = lines.iter().flat_map(|line| [line.clone(), line.clone()]).collect();
        let imported = import(&file(&twice));
        assert_eq!(shown(&imported.session), ["a", "b"]);
        assert_eq!(imported.damage.len(), lines.len());
    }
}

#[test]
fn a_line_that_is_written_again_with_changes_replaces_the_first() {
    let imported = import(&file(&[
        pi::header(),
        pi::placed("a", "", pi::user("old")),
        pi::placed("a", "", pi::user("new")),
    ]));
    assert_eq!(shown(&imported.session), ["new"]);
    assert_eq!(reports(&imported), ["line 3: it repeats the id of line 2; this one replaces it"]);
    assert_eq!(imported.session.entries().len(), 1);
}

#[test]
fn an_entry_that_cannot_be_read_is_kept_and_reported() {
    let odd = json!({"type": "message", "message": 7, "timestamp": "noon"});
    let lines = [
        pi::header(),
        pi::placed("a", "", odd),
        json!({"x": 1}),
        pi::placed("b", "a", pi::user("b")),
    ];
    let imported = import(&file(&lines));
    let expected = [
        r#"line 2: its "message" cannot be read; kept, out of the context"#,
        r#"line 2: its "timestamp" cannot be read; kept, with no time"#,
        r#"line 3: it has no "type"; left out"#,
    ];
    assert_eq!(reports(&imported), expected);
    assert_eq!(parsed(entry(&imported.session, "a").data()), json!({"message": 7}));
}

#[test]
fn a_chain_a_million_deep_loads_even_as_a_cycle_written_backwards() {
    const DEPTH: usize = 1_000_000;
    for template in [
        r#"{"type":"message","id":"ID","parentId":"UP","timestamp":0,"message":{"role":"user"}}"#,
        r#"{"type":"user","uuid":"ID","parentUuid":"UP","message":{"content":""}}"#,
    ] {
        let parts: Vec<_> = template.split("ID").flat_map(|part| part.split("UP")).collect();
        let mut importer = Importer::new();
        for id in (0..DEPTH).rev() {
            let parent = (id + DEPTH - 1) % DEPTH;
            importer.push(format!("{}{id}{}{parent}{}\n", parts[0], parts[1], parts[2]));
        }
        let Imported { session, damage, .. } = importer.finish().unwrap();
        assert_eq!(session.ancestry(session.tips().next().map(Entry::id)).count(), DEPTH);
        assert_eq!(damage.iter().filter(|it| it.to_string().contains("own ancestor")).count(), 1);
    }
}

#[test]
fn other_files_are_refused_with_the_reason() {
    let utf16: Vec<u8> =
        "\u{FEFF}{\"type\":1}\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (text, reason) in [
        (&b"\nHello\n"[..], "line 2: not a whole JSON object"),
        (br#"{"role":"user","content":"Hi"}"#, "line 1: a JSON object of another kind"),
        (
            br#"{"type":"user","uuid":"u","parentUuid":null,"message":{"parts":[]}}"#,
            "line 1: a JSON object of another kind",
        ),
        (b"[\n{\n \"type\": \"session\"\n}\n]", "line 1: not a whole JSON object"),
        (&utf16, "line 1: the file is UTF-16; save it as UTF-8"),
    ] {
        let error = Session::import(text.to_vec()).unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("not a session of hayloft, Pi, Claude Code or Codex: {reason}")
        );
        assert!(error.is_unknown_format());
    }
}

#[test]
fn an_endless_file_of_another_kind_is_refused_early() {
    for (chunk, limit) in [("words\n".to_owned(), 1_000), ("x".repeat(1 << 20), 65)] {
        let mut importer = Importer::new();
        let pushes = (1..=2_000).find(|_| {
            importer.push(&chunk);
            importer.is_refused()
        });
        assert_eq!(pushes, Some(limit));
    }
}

#[test]
fn a_newer_version_is_refused_by_name() {
    for (header, start) in [
        (with(pi::header(), json!({"version": 4})), "the Pi session is version 4,"),
        (json!({"kind": "hayloft", "version": 2}), "the log is version 2,"),
    ] {
        let error = Session::import(file(&[header])).unwrap_err();
        assert!(error.to_string().starts_with(start) && !error.is_unknown_format(), "{error}");
    }
}

#[test]
fn an_imported_session_goes_on_in_a_new_log() {
    for (_, text) in &one_of_each()[1..] {
        let mut session = import(text).session;
        let mut log = session.take_records();
        session.append(Message::user("d"));
        log += &session.take_records();
        assert_eq!(shown(&Session::load(log).unwrap().session), ["a", "b", "c", "d"]);
    }
}

#[test]
fn the_types_cross_threads_and_debug_shows_no_text() {
    fn is_shareable<T: Send + Sync + std::fmt::Debug>() {}
    is_shareable::<(Importer, Imported, Error, Format)>();
    let mut importer = Importer::new();
    importer.push(file(&[codex::user("secret")]));
    let debug = format!("{importer:?}") + &format!("{:?}", importer.finish());
    assert!(!debug.contains("secret"), "{debug}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_file_gives_a_sound_session(dice in prop::collection::vec(any::<u8>(), 0..600)) {
        for line in [oracle::files::pi, oracle::files::claude_code, oracle::files::codex] {
            oracle::check_written(line, &dice);
        }
    }
}
