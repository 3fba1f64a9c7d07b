//! The stored form.

use hayloft::stash::{Handle, Loaded};
use hayloft::{Message, Session, Stash};
use serde_json::json;

use crate::{fenced, read, rows};

/// It must load as it does now in every later release. Never edit it.
const VERSION_1: &str = include_str!("version_1.jsonl");

fn load(file: impl AsRef<[u8]>) -> Loaded {
    Stash::load(file, Stash::DEFAULT_LIMIT).unwrap()
}

fn complaints(loaded: &Loaded) -> Vec<String> {
    loaded.damage.iter().map(ToString::to_string).collect()
}

#[test]
fn version_1_loads_and_is_written_as_it_was() {
    let Loaded { mut stash, damage, .. } = load(VERSION_1);
    assert_eq!(damage, []);
    let handle = |name: &str| name.parse::<Handle>().unwrap();
    let plan = stash.get(handle("note2-0b44de")).unwrap();
    assert_eq!(plan.bytes(), "Keep the \"parser\" 中.\n");
    assert_eq!((plan.title(), plan.vector()), ("Plan", Some(&[0.6, -0.8][..])));
    assert_eq!(stash.get(handle("note4-77e1b3")).unwrap().bytes(), &[0, 0xff, 0x10][..]);
    assert_eq!(stash.get(handle("out6-c48d09")).unwrap().tail().unwrap(), &[0, 0xfe][..]);
    assert!(stash.get(handle("out1-5d20a7")).unwrap_err().is_evicted());
    assert!(stash.get(handle("note3-91c0f2")).is_err());
    let last = read(&stash, handle("out5-3fa91c"), json!({"start_line": 1_000})).unwrap();
    assert_eq!(fenced(&last), "1000");

    let lines: Vec<_> = VERSION_1.lines().collect();
    assert!(stash.to_log().lines().eq([0, 5, 7, 8, 4, 9, 10].map(|line| lines[line])));
    assert_eq!(stash.take_records(), "");
    assert!(stash.add_note("", "").unwrap().to_string().starts_with("note8-"));
}

#[test]
fn other_files_and_newer_versions_are_refused() {
    let refusal = |file: &str| Stash::load(file, 9_000).unwrap_err().to_string();
    assert_eq!(
        refusal(&VERSION_1.replacen(":1}", ":2}", 1)),
        "the stash's log is version 2, and this release reads version 1; upgrade hayloft"
    );
    let mut session = Session::new();
    session.append(Message::user("Hello"));
    for file in [&session.to_log(), "# Notes\n", "{\"a\":1}", &(rows(2_000) + VERSION_1)] {
        assert!(refusal(file).starts_with("not the log of a hayloft stash: line 1: "), "{file}");
    }
    assert!(Session::load(VERSION_1).is_err());
    assert!(Stash::load(VERSION_1, 600).unwrap_err().is_full());
}

#[test]
fn unknown_members_and_kinds_are_kept() {
    let file = r#"{"kind":"hayloft-stash","version":1,"host":"a"}
{"kind":"tag","names":[1.10, {"kind":"remove"}]}
{"kind":"count","last":1,"evicted":0,"at":5}
{"kind":"item","handle":"note1-000000","version":1,"title":"t","text":"x","author":{"b": null}}
{"kind":"vector","handle":"note1-000000","version":1,"values":[1],"model":"m"}
"#;
    assert_eq!(load(file).stash.to_log(), file);
}

#[test]
fn an_append_after_a_tear_anywhere_loads_and_reuses_no_handle() {
    let mut first = Stash::default();
    let handles = ["one", "two"].map(|text| (first.add_note("t", text).unwrap(), text));
    let file = first.take_records();
    for end in 0..=file.len() {
        let mut stash = load(&file[..end]).stash;
        stash.add_note("t", "three").unwrap();
        assert_eq!(load(file[..end].to_owned() + &stash.take_records()).stash, stash);
        for (handle, text) in handles {
            assert!(stash.get(handle).map_or(end < file.len(), |item| item.bytes() == text));
        }
        // A host that retries its write.
        assert_eq!(load(format!("{}{file}", &file[..end])).stash, first);
    }
}

#[test]
fn repeated_and_damaged_lines_are_reported_and_bring_nothing_back() {
    let loaded = load(format!("{VERSION_1}{}\n{VERSION_1}", "\0".repeat(300)));
    assert_eq!(loaded.stash, load(VERSION_1).stash);
    assert_eq!(
        complaints(&loaded)[..4],
        [
            "line 12: holds NUL bytes; only whole records were read",
            "line 15: note2-0b44de has a later version; left out",
            "line 16: note3-91c0f2 was removed earlier; left out",
            "line 17: note4-77e1b3 is written twice; left out",
        ]
    );
    let loaded = load(VERSION_1.replace("AP8Q", "?"));
    assert_eq!(
        complaints(&loaded),
        ["line 5: its \"base64\" is missing or cannot be read; left out"]
    );
}

#[test]
fn two_writers_keep_their_own_items_and_a_clash_is_reported() {
    let mut base = Stash::default();
    let shared = base.add_note("shared", "start").unwrap();
    let mut file = base.take_records();
    let own = [("left", 3), ("right", 1)].map(|(text, edits)| {
        let mut writer = base.clone();
        (0..edits).for_each(|_| writer.replace(shared, text).unwrap());
        let handle = writer.add_output("run", text).unwrap();
        file += &writer.take_records();
        (handle, text)
    });
    let loaded = load(file);
    own.iter()
        .for_each(|(handle, text)| assert_eq!(loaded.stash.get(*handle).unwrap().bytes(), text));
    assert_eq!(
        complaints(&loaded),
        [format!("line 5: two writers each replaced {shared}; this one is kept")]
    );
}

#[test]
fn output_that_is_evicted_before_it_is_saved_is_never_written() {
    let mut stash = Stash::new(9_000);
    let mut file = stash.take_records();
    let [old, new] =
        ["old", "new"].map(|word| stash.add_output("run", word.repeat(2_000)).unwrap());
    file += &stash.take_records();
    assert!(!file.contains("oldold"));
    let stash = load(file).stash;
    assert!(stash.get(old).unwrap_err().is_evicted() && stash.get(new).is_ok());
}

#[test]
fn a_lower_limit_evicts_while_loading() {
    let mut stash = Stash::default();
    let handles = [0; 9].map(|_| stash.add_output("run", rows(500)).unwrap());
    let small = Stash::load(stash.to_log(), 10_000).unwrap().stash;
    assert!(small.items().map(|item| item.handle()).eq(handles[7..].iter().copied()));
}
