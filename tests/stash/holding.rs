//! What goes in, what the marker says, and what is evicted.

use hayloft::cap::Keep;
use hayloft::repr::Output;
use hayloft::stash::{self, Handle};
use hayloft::{Budget, Cap, Stash};
use serde_json::json;

use crate::{fenced, oracle, read, rows};

#[test]
fn the_marker_names_the_handle_and_lines_that_recall_gives() {
    let mut stash = Stash::default();
    let shown = stash.cap("seq", rows(1_000), Cap::new(Budget::chars(72)).keep(Keep::Head));
    let handle = shown.handle.unwrap();
    let marker = format!("[… 997 lines omitted (4-1000); recall {handle}]");
    assert_eq!(shown.text(), format!("row 1\nrow 2\nrow 3\n{marker}\n"));
    let answer = read(&stash, handle, json!({"start_line": 4, "end_line": 5})).unwrap();
    assert_eq!(fenced(&answer), "row 4\nrow 5");
}

#[test]
fn output_that_is_shown_whole_leaves_no_trace() {
    let mut stash = Stash::default();
    let spaced = format!("[1,{}2]", " ".repeat(9_000));
    for output in ["", "short\n", "\x1b[31mred\x1b[0m\n", &spaced] {
        assert_eq!(stash.cap("run", output, Budget::chars(100)).handle, None);
    }
    assert_eq!((stash.memory(), &stash), (0, &Stash::default()));
}

#[test]
fn json_gets_the_repr_with_the_handle() {
    let mut stash = Stash::default();
    let shown = stash.cap("api", json!(vec![7; 9_000]).to_string(), Budget::chars(200));
    assert!(matches!(shown.output, Output::Json(_)));
    assert!(shown.text().starts_with(&format!("[shape only; recall {}]", shown.handle.unwrap())));
}

#[test]
fn captures_may_finish_in_any_order() {
    let mut stash = Stash::default();
    let mut captures = ["a", "b"].map(|title| stash.capture(title, Cap::default()));
    captures.iter_mut().for_each(|capture| capture.push(rows(9_000)));
    assert!(!captures[0].snapshot().text().contains("recall"));
    for (capture, title) in captures.into_iter().zip(["a", "b"]).rev() {
        let handle = capture.finish(&mut stash).handle.unwrap();
        assert_eq!(stash.get(handle).unwrap().title(), title);
    }
}

#[test]
fn output_over_the_limit_keeps_its_ends_with_their_own_numbers() {
    let mut stash = Stash::new(20_000);
    let earlier = stash.add_output("ls", "src\n").unwrap();
    let shown = stash.cap("seq", rows(100_000), Budget::chars(200));
    let handle = shown.handle.unwrap();
    assert!(shown.text().contains(&format!("recall {handle}, less its middle]")));
    assert!(stash.get(earlier).is_ok());

    let answer = |arguments| read(&stash, handle, arguments);
    assert_eq!(fenced(&answer(json!({"start_line": 99_999})).unwrap()), "row 99999\nrow 100000");
    assert_eq!(
        answer(json!({"find": "row 99990", "context": 0})).unwrap(),
        "[H \"seq\": 1 match in the ends that were kept]\n<stashed>\n99990:row 99990\n</stashed>"
    );
    assert_eq!(
        answer(json!({"start_line": 5_000, "end_line": 5_001})).unwrap_err(),
        "H was too large to keep whole: it has up to line 310 (byte 2372), and from line 99764 \
         (byte 986524) on"
    );
    assert!(answer(json!({"start_line": 5_000})).unwrap().contains("after a middle that was not"));
    let pages = oracle::pages(&stash, &Budget::chars(900), json!({"handle": handle}));
    let read: String = pages.iter().map(|(_, text)| format!("{text}\n")).collect();
    let item = stash.get(handle).unwrap();
    assert_eq!(read.as_bytes(), [&item.bytes()[..], item.tail().unwrap()].concat());
}

#[test]
fn one_line_over_the_limit_starts_in_its_head_and_is_cut_between_characters() {
    let mut stash = Stash::new(5_000);
    let handle = stash.add_output("run", format!("start{}end", "中".repeat(9_000))).unwrap();
    let pages =
        oracle::pages(&stash, &Budget::chars(900), json!({"handle": handle, "start_line": 1}));
    let text: String = pages.into_iter().map(|(_, text)| text).collect();
    assert_eq!(text.replace('中', ""), "startend");
}

#[test]
fn a_capture_fits_the_room_that_is_left_when_it_finishes() {
    for count in [1_000, 100_000] {
        let mut stash = Stash::new(20_000);
        let mut capture = stash.capture("seq", Cap::default());
        capture.push(rows(count));
        stash.add_note("plan", [b'x'; 15_000]).unwrap();
        let handle = capture.finish(&mut stash).handle.unwrap();
        let last = read(&stash, handle, json!({"start_line": count})).unwrap();
        assert_eq!(fenced(&last), format!("row {count}"));
    }
}

#[test]
fn with_no_room_the_marker_says_so() {
    let shown = Stash::new(600).cap("seq", rows(9_000), Cap::default());
    assert!(shown.handle.is_none() && shown.text().contains("; not kept: the stash is full]"));
}

#[test]
fn only_output_is_evicted_and_asking_for_it_says_so() {
    let mut stash = Stash::new(10_000);
    let note = stash.add_note("plan", [b'n'; 3_000]).unwrap();
    let outputs = [0; 3].map(|_| stash.add_output("run", [b'o'; 2_500]).unwrap());
    assert_eq!(
        stash.items().map(|it| it.handle()).collect::<Vec<_>>(),
        [note, outputs[1], outputs[2]]
    );
    assert_eq!(
        read(&stash, outputs[0], json!({})).unwrap_err(),
        "H was evicted to make room; run its tool again to get the output"
    );
    let before = stash.clone();
    assert_eq!(
        stash.add_note("more", [b'n'; 7_000]).unwrap_err().to_string(),
        "the stash is full: this needs 7524 bytes, and only 6476 of 10000 can be had"
    );
    assert!(stash.replace(note, [b'n'; 9_900]).unwrap_err().is_full());
    assert!(stash.set_vector(outputs[1], &[1.0; 500]).unwrap_err().is_full());
    assert!(stash.set_limit(3_000).unwrap_err().is_full());
    assert!(stash.replace(outputs[2], "forged").is_err());
    assert_eq!(stash, before);
    stash.set_limit(4_000).unwrap();
    assert_eq!(stash.items().len(), 1);
}

#[test]
fn a_handle_from_another_stash_names_nothing() {
    let ((_, old), (stash, new)) = (crate::holding("old"), crate::holding("new"));
    assert_eq!(
        read(&stash, old, json!({})).unwrap_err(),
        format!("H is not in this stash; did you mean {new} \"run\"?")
    );
    assert_eq!(serde_json::from_value::<Handle>(json!(old)).unwrap(), old);
}

#[test]
fn a_buffer_that_is_given_up_is_not_copied() {
    let (mut stash, output) = (Stash::default(), bytes::Bytes::from(vec![b'x'; 99_000]));
    let address = output.as_ptr();
    let handle = stash.cap("run", output, Cap::default()).handle.unwrap();
    assert_eq!(stash.get(handle).unwrap().bytes().as_ptr(), address);
}

#[test]
fn types_cross_threads_and_debug_shows_no_contents() {
    fn shown(value: impl Send + Sync + std::fmt::Debug) -> String {
        format!("{value:?}")
    }
    let (stash, handle) = crate::holding("secret");
    let (mut capture, mut loader) =
        (stash.capture("run", Budget::chars(9)), stash::Loader::default());
    capture.push("secret");
    loader.push(stash.to_log());
    let all = [shown(stash.get(handle)), shown(stash.recall()), shown(capture), shown(loader)];
    assert!(!all.concat().contains("secret"), "{all:?}");
}
