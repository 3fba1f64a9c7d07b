//! The stored form: version 1 for good, and every kind of damage.

use bytes::Bytes;
use hayloft::message::{
    Block, Content, Media, Reasoning, Reply, Stop, ToolCall, ToolResult, Usage,
};
use hayloft::session::{Kind, Loaded, Planner};
use hayloft::{Message, Session, Time};

use crate::*;

/// Never change this file: it stands for what users have stored.
const VERSION_1: &str = include_str!("../samples/session-v1.jsonl");

/// Every kind of record and of block, saved as a host would.
fn varied() -> (Session, String) {
    let (mut session, mut file) = (Session::new(), String::new());
    session.set_time(Time::from_unix_millis(1_772_366_400_000));
    session.set_name("parser");
    session.set_model("claude-opus-5");
    session.set("thinking", "high");
    session.append(Message::system("Be exact."));
    let dot = Media::base64("image/gif", "R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=").unwrap();
    let spec = Media::file("application/pdf", "file_1").named("spec.pdf").with_pages(3);
    let link = Media::url("image/png", "https://example.com/a.png");
    let task = Message::user("Fix it.\u{2028}\"中\"\0")
        .with(Block::image(dot))
        .with(Block::document(spec));
    let task = session.append(task.with(Block::image(link)));
    session.pin(task).unwrap();
    session.set_label(task, "start").unwrap();
    file += &session.take_records();

    let usage = Usage {
        input: 1,
        cache_read: 2,
        cache_write: 3,
        cache_write_long: 2,
        output: 5,
        reasoning: Some(0),
    };
    let reply = Message::assistant(Reasoning::new("hm").signed("c2ln"))
        .with(Block::unknown(r#"{"type":"server_tool_use"}"#.parse().unwrap()))
        .with(
            Block::from(ToolCall::new("x", "sh", "{\"z\": 1.10,\n\"a\""))
                .with_native("{\n}".parse().unwrap()),
        );
    let asked = session.append(
        reply.with_reply(Reply::new("api", "claude-opus-5").usage(usage).stop(Stop::Length)),
    );
    session.append_with(
        ToolResult::new("x", long("output")).error(true),
        Some("[1]".parse().unwrap()),
    );
    session.mask_older_than(0);
    let typo = session.append(Message::user("teh"));
    session.edit(typo, Message::user("the")).unwrap();
    session.append_custom("todo", r#"{"kind":"message","id":"9"}"#.parse().unwrap());
    let (side, agent) = (session.open_side(), session.open_agent(Message::user("brief")));
    session.close(agent, "report").unwrap();
    session.on(side).unwrap().append(Message::user("aside"));
    file += &session.take_records();

    let plan = session.plan_compaction(&Planner::new().keep_from(typo)).unwrap();
    let compacted = session.apply(&plan, "gist").unwrap();
    session.apply(&session.plan_rewind(asked, &Planner::new()).unwrap(), "dead-end").unwrap();
    session.clear();
    session.branch(compacted).unwrap();
    file += &session.take_records();
    (session, file)
}

fn load(file: impl AsRef<[u8]>) -> (Session, Vec<String>) {
    let Loaded { session, damage, .. } = Session::load(file.as_ref().to_vec()).unwrap();
    (session, damage.iter().map(ToString::to_string).collect())
}

/// A header, then a user message for each id and parent.
fn log_of(entries: &[(&str, &str)]) -> String {
    let line = |(id, parent): &(&str, &str)| {
        let parent =
            if parent.is_empty() { String::new() } else { format!(r#""parent":"{parent}","#) };
        format!(
            r#"{{"kind":"message","id":"{id}",{parent}"role":"user","blocks":[{{"type":"text","text":"m{id}"}}]}}"#
        ) + "\n"
    };
    Session::new().to_log() + &entries.iter().map(line).collect::<String>()
}

#[test]
fn version_1_opens_whole() {
    let ((session, damage), (expected, _)) = (load(VERSION_1), varied());
    assert_eq!(damage, [""; 0]);
    // A redaction of nothing takes the fingerprints out, which a later release may compute otherwise.
    let paths = |session: &Session| -> Vec<_> {
        session.tips().map(|tip| session.fork_redacted(tip.id(), str::to_owned).unwrap()).collect()
    };
    assert_eq!((paths(&session), session.draw()), (paths(&expected), expected.draw()));
    assert_eq!(outline(&session), "S(exact.) U(\"中\"\0) U(gist) U(the) U(report)");
    // Other words would miss the cache of every stored session, and spoil its signed reasoning.
    let said = |entry: &str| {
        session
            .context_at(session.find(entry).unwrap().id())
            .unwrap()
            .messages()
            .last()
            .unwrap()
            .text()
    };
    assert_eq!(said("5"), "[no result: the call was interrupted, or has not finished]");
    assert_eq!(
        texts(&session)[2],
        "This summary stands for the earlier part of the conversation.\n<summary>\ngist\n</summary>"
    );
    assert_eq!(said("14"), "A sub-agent ended with this report.\n<summary>\nreport\n</summary>");
    assert!(
        said("18").starts_with("The conversation went another way from here, and came back.\n<")
    );
    assert_eq!((session.name(), session.threads().count()), (Some("parser"), 1));
    assert_eq!(
        session.entries().next().unwrap().time().unwrap().to_string(),
        "2026-03-01T12:00:00Z"
    );
}

#[test]
fn records_are_given_once_and_rebuild_the_session() {
    let (mut session, file) = varied();
    assert_eq!(load(&file), (reloaded(&session), vec![]));
    assert_eq!((session.take_records(), load(file).0.take_records()), Default::default());
}

#[test]
fn a_log_cut_at_any_byte_loads_and_takes_more() {
    let (whole, file) = varied();
    for cut in 0..=file.len() {
        let kept = &file.as_bytes()[..cut];
        let (mut session, damage) = load(kept);
        let lines = file.lines().scan(0, |end, line| {
            Some((line, {
                *end += line.len() + 1;
                *end - 1
            }))
        });
        let entries =
            lines.filter(|(line, end)| *end <= cut && line.contains(r#"","id":""#)).count();
        assert!(session.entries().eq(whole.entries().take(entries)), "cut at {cut}");
        let is_torn = !(cut == 0 || kept.ends_with(b"\n") || file.as_bytes()[cut] == b'\n');
        assert_eq!(damage.len(), usize::from(is_torn), "cut at {cut}");

        session.append(Message::user("more"));
        let records = session.take_records();
        assert_eq!(load([kept, records.as_bytes()].concat()).0, session, "cut at {cut}");
        // A writer that has not seen the tear does not start a new line.
        assert_eq!(
            load([kept, records.trim_start().as_bytes()].concat()).0,
            session,
            "cut at {cut}"
        );
    }
}

#[test]
fn the_history_before_a_damaged_line_stays_in_the_context() {
    let file = log_of(&[("1", ""), ("2", "1"), ("3", "1"), ("4", "2"), ("5", "4")]);
    let fourth = file.lines().nth(4).unwrap();
    let (session, damage) = load(file.replace(fourth, &fourth[..50]));
    assert_eq!(texts(&session), ["m1", "m2", "m5"]);
    assert_eq!(
        damage,
        [
            "line 5: a record is cut short, and was left out",
            "line 6: entry 4, the parent of 5, is missing"
        ]
    );

    let file = log_of(&[("1", ""), ("2", "1"), ("3", "2"), ("4", "3")]);
    let third = file.lines().nth(3).unwrap();
    let (session, damage) = load(file.replace(&format!("{third}\n"), &"\0".repeat(300)));
    assert_eq!(texts(&reloaded(&session)), ["m1", "m2", "m4"]);
    assert_eq!(damage[0], "line 4: holds NUL bytes; only whole records were read");
    assert_eq!(damage[2], "line 4: the parent of entry 3 is unknown; put after entry 2");
}

#[test]
fn a_cycle_is_broken_and_lines_may_be_in_any_order() {
    let (session, damage) = load(log_of(&[("1", ""), ("2", "3"), ("3", "2"), ("4", "4")]));
    assert_eq!(texts(&session), ["m1", "m2", "m3", "m4"]);
    assert_eq!(
        damage,
        [2, 4].map(|n| format!(
            "line {}: the parent of entry {n} is unknown; put after entry {}",
            n + 1,
            n - 1
        ))
    );
    let (session, damage) = load(log_of(&[("2", "1"), ("1", ""), ("3", "2")]));
    assert_eq!((texts(&session).len(), damage.len()), (3, 0));
}

#[test]
fn every_line_written_twice_is_read_once() {
    let (session, file) = varied();
    for doubled in [file.split_inclusive('\n').map(|line| line.repeat(2)).collect(), file.repeat(2)]
    {
        let (loaded, damage) = load(doubled);
        assert_eq!((&loaded, damage.len()), (&session, session.entries().len()));
        assert!(damage.iter().all(|it| it.ends_with("is written again; read once")));
    }
}

#[test]
fn two_entries_with_one_id_are_both_kept() {
    let (session, damage) = load(log_of(&[("1", ""), ("2", "1"), ("2", "")]));
    assert!(
        session.entries().len() == 3 && damage[0].starts_with("line 4: another entry has the id 2")
    );
}

#[test]
fn much_damage_loads_in_good_time() {
    let ids: Vec<_> = (1..=200_000)
        .map(|n| (n * 2).to_string())
        .zip((1..).map(|n| (n * 2 - 1).to_string()))
        .collect();
    let orphans: Vec<_> = ids.iter().map(|(id, parent)| (&**id, &**parent)).collect();
    assert_eq!(load(log_of(&orphans).repeat(2)).0.context().len(), 200_000);
    let rivals: Vec<_> =
        ids.iter().take(50_000).map(|(_, parent)| ("4000000000", &**parent)).collect();
    assert!(load(log_of(&rivals)).0.entries().len() >= 50_000);
}

#[test]
fn two_writers_keep_their_own_histories() {
    let mut first = session_of([Message::user("shared")]);
    let mut file = first.take_records();
    let mut second = load(&file).0;
    for turn in ["go", "yes", "yes"] {
        for (writer, name) in [(&mut first, "first"), (&mut second, "second")] {
            writer.append(Message::user(if turn == "go" { name } else { turn }));
            file += &writer.take_records();
        }
    }
    let (mut merged, damage) = load(file);
    assert_eq!(damage, ["line 4: a second writer also made an entry 2; each has its own branch"]);
    for writer in [second, first] {
        merged.branch(writer.leaf()).unwrap();
        assert_eq!(
            (texts(&merged), merged.find("4").ok().map(|it| it.id())),
            (texts(&writer), writer.leaf())
        );
    }
    merged.branch(None).unwrap();
    assert!(
        merged.find("4").unwrap_err().to_string().starts_with("two writers each made an entry 4")
    );
}

#[test]
fn unknown_fields_and_kinds_are_written_back() {
    let lines = [
        r#"{"kind":"hayloft","version":1,"host":"x"}"#,
        r#"{"kind":"label","entry":"1","label":"l","colour":"red"}"#,
        r#"{"kind":"bookmark","id":"abc"}"#,
        r#"{"kind":"message","id":"1","role":"user","blocks":[{"type":"text","text":"a","lang":1.10}]}"#,
        r#"{"kind":"vote","id":"2","parent":"1","up":true}"#,
        r#"{"kind":"message","id":"3","parent":"2","role":"user","blocks":[{"type":"audio","s":"\ud83d"}],"x":null}"#,
    ];
    let file = lines.join("\n") + "\n";
    let (session, damage) = load(&file);
    assert_eq!((session.to_log(), damage), (file, vec![]));
    assert_eq!(
        (texts(&session), session.find("2").unwrap().kind()),
        (vec!["a".into(), "".into()], &Kind::Unknown)
    );
}

#[test]
fn an_entry_that_cannot_be_read_is_reported_and_kept() {
    let file =
        log_of(&[("1", ""), ("2", "1"), ("3", "2")]).replace(r#""text":"m2""#, r#""text":2"#);
    let (session, damage) = load(&file);
    assert_eq!((texts(&session), session.to_log()), (vec!["m1".into(), "m3".into()], file));
    assert_eq!(damage, [r#"line 3: its "text" cannot be read; kept, out of the context"#]);
}

#[test]
fn a_file_as_people_save_it_gives_the_same_session() {
    let (session, file) = varied();
    let headless = file.split_once('\n').unwrap().1.to_owned();
    for saved in
        [format!("\u{FEFF}{}", file.replace('\n', "\r\n\r\n")), file.trim_end().into(), headless]
    {
        assert_eq!(load(saved), (session.clone(), vec![]));
    }
    assert_eq!(texts(&load(log_of(&[("1", "")]).replace("m1", r"\ud83d")).0), ["\u{FFFD}"]);
}

#[test]
fn another_kind_of_file_is_refused_by_name() {
    let utf16: Vec<_> = "\u{FEFF}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (file, cause) in [
        (
            VERSION_1.replace(r#""version":1"#, r#""version":2,"id":"1""#).into(),
            "the log is version 2, and this release reads version 1; upgrade hayloft",
        ),
        (
            br#"{"type":"session","id":"7"}"#.to_vec(),
            r#"not a hayloft log: line 1: its "kind" is missing or cannot be read"#,
        ),
        (
            br#"{"kind":"Pod","id":"7"}"#.to_vec(),
            r#"not a hayloft log: line 1: its "kind" is missing or cannot be read"#,
        ),
        ("# Notes\n".repeat(5_000).into(), "not a hayloft log: line 1: not one JSON object"),
        (utf16, "not a hayloft log: line 1: the file is UTF-16"),
    ] {
        assert_eq!(Session::load(file).unwrap_err().to_string(), cause);
    }
}

#[test]
fn a_text_with_no_escapes_shares_the_file() {
    let file = Bytes::from(log_of(&[("1", "")]));
    let session = Session::load(file.clone()).unwrap().session;
    let Content::Text(text) = &session.find("1").unwrap().message().unwrap().blocks[0].content
    else {
        panic!()
    };
    assert!(file.as_ptr_range().contains(&text.as_ptr()));
}

#[test]
fn a_value_that_a_later_release_added_costs_no_message() {
    let file = Session::new().to_log()
        + r#"{"kind":"message","id":"1","role":"assistant","blocks":[],"reply":{"issuer":"","model":"","stop":"pause"}}"#
        + "\n"
        + r#"{"kind":"note","id":"2","parent":"1","about":"timer","text":"ring"}"#
        + "\n";
    let (session, damage) = load(&file);
    assert_eq!((outline(&session), session.to_log(), damage), ("A() U(ring)".into(), file, vec![]));
}

#[test]
fn a_torn_root_is_not_joined_to_the_conversation_before_it() {
    let file = log_of(&[("1", ""), ("2", ""), ("3", "2")]);
    let second = file.lines().nth(2).unwrap();
    assert_eq!(texts(&load(file.replace(second, &second[..40])).0), ["m3"]);
}

#[test]
fn a_name_in_another_letter_case_is_damage_and_no_new_kind() {
    for (name, spoilt, member) in
        [(r#""text","#, r#""Text","#, "type"), ("message", "MESSAGE", "kind")]
    {
        let (_, damage) = load(log_of(&[("1", "")]).replace(name, spoilt));
        assert_eq!(
            damage,
            [format!("line 2: its {member:?} cannot be read; kept, out of the context")]
        );
    }
}
