//! Ranking and snippets.

use hayloft::Stash;
use hayloft::stash::Query;
use serde_json::json;

use crate::{holding, oracle, rows};

fn notes(notes: &[(&str, &str)]) -> Stash {
    let mut stash = Stash::default();
    notes.iter().for_each(|&(title, text)| _ = stash.add_note(title, text).unwrap());
    stash
}

fn titles<'s, 'q>(stash: &'s Stash, query: impl Into<Query<'q>>) -> Vec<&'s str> {
    stash.search(query).iter().map(|hit| hit.item.title()).collect()
}

#[test]
fn words_are_found_however_they_are_written() {
    for (query, text) in [
        ("http", "parseHTTPRequest"),
        ("request", "parseHTTPRequest"),
        ("parseHttpRequest", "parse_http_request"),
        ("hashmap", "HashMap<K, V>"),
        ("HashMap", "a hashmap"),
        ("url", "the URLs"),
        ("E0308", "error[E0308]"),
        ("timeouts", "TIMEOUT"),
        ("retry", "three retries"),
        ("failing", "it failed"),
        ("cache", "caching"),
        ("class", "classes"),
        ("status", "statuses"),
        ("string", "strings"),
        ("strings", "a string"),
        ("setting", "the settings"),
        ("error", "\x1b[31merror\x1b[0m"),
        ("error", r#""ok\nerror""#),
        ("ошибка", "ОШИБКА: нет"),
        ("数据库", "连接数据库失败"),
        ("库", "连接数据库失败"),
        ("redis", "连接Redis失败"),
        ("エラー", "接続エラーが発生"),
        ("서버", "서버가 멈췄다"),
    ] {
        assert_eq!(
            titles(&notes(&[("", text), ("", "other")]), query).len(),
            1,
            "{query} in {text}"
        );
    }
}

#[test]
fn a_piece_of_a_word_is_no_match() {
    for (query, text) in [
        ("art", "start"),
        ("test", "testimony"),
        ("404", "14045"),
        ("note", "not"),
        ("数据", "数学根据"),
        ("", "text"),
        ("_ ?!", "_ ?!"),
    ] {
        assert_eq!(titles(&notes(&[("", text)]), query).len(), 0, "{query} in {text}");
    }
}

#[test]
fn the_score_is_bm25() {
    let stash = notes(&[("", "cat cat dog"), ("", "dog"), ("", "bird dog")]);
    let (rarity, length) = ((1.0f64 + 2.5 / 1.5).ln(), 0.25 + 0.75 * 11.0 / (22.0 / 3.0));
    let expected = rarity * 2.0 * 2.2 / (2.0 + 1.2 * length);
    assert!((stash.search("cat")[0].score - expected).abs() < 1e-12);
}

#[test]
fn rare_words_titles_and_whole_identifiers_rank_first() {
    let long = format!("{}the deadlock\n", rows(9_000));
    let stash = notes(&[
        ("Deadlock", "It is in max_pool_size."),
        ("log", &long),
        ("common", "the the the size of the pool, at max"),
        ("also", "the end"),
    ]);
    assert_eq!(titles(&stash, "deadlock"), ["Deadlock", "log"]);
    assert_eq!(titles(&stash, "the deadlock")[0], "Deadlock");
    assert_eq!(titles(&stash, "max_pool_size"), ["Deadlock", "common"]);
    assert_eq!(titles(&stash, Query::new("the").limit(1)), ["common"]);
}

#[test]
fn snippets_are_the_lines_with_most_of_the_query() {
    let (stash, handle) = holding(format!("{}a row has the needle\n", rows(9_000)));
    let lines: Vec<_> = stash.search("needle row")[0].snippets.iter().map(|it| it.line).collect();
    assert_eq!(lines, [1, 2, 9_001]);
    assert_eq!(
        oracle::ask(&stash.recall(), json!({"query": "needles"})).unwrap(),
        format!(
            "[found 1 of 1 item, best first]\n<stashed>\n[{handle} \"run\": 9001 lines, 79914 bytes]\n\
             9001:a row has the needle\n</stashed>"
        )
    );
}

#[test]
fn a_line_that_repeats_is_one_snippet() {
    let (stash, _) = holding(format!("{}retry gave up\n", "retry later\n".repeat(9)));
    assert!(stash.search("retry")[0].snippets.iter().map(|it| it.line).eq([1, 10]));
}

#[test]
fn a_word_across_two_blocks_counts_once() {
    let score = |before: usize| {
        let text = format!("{}Needle{}", " ".repeat(before), " ".repeat(40_000 - before));
        holding(text).0.search("needle")[0].score
    };
    assert!((32_760..32_770).all(|before| score(before) == score(0)));
}

#[test]
fn a_replaced_note_is_found_by_its_new_words_only() {
    let mut stash = Stash::default();
    let note = stash.add_note("plan", "old idea").unwrap();
    stash.set_vector(note, &[1.0]).unwrap();
    stash.replace(note, "new idea").unwrap();
    assert_eq!((titles(&stash, "old").len(), titles(&stash, "new").len()), (0, 1));
    assert_eq!(stash.get(note).unwrap().vector(), None);
}

#[test]
fn vectors_rank_alone_or_with_words() {
    let mut stash = notes(&[("a", "disk"), ("b", "disk full"), ("c", "no space"), ("d", "other")]);
    let handles: Vec<_> = stash.items().map(|item| item.handle()).collect();
    let vectors: [&[f32]; 4] = [&[-1.0, 0.0], &[3e38, 3e38], &[1.0, 0.1], &[1.0, 0.0, 0.0]];
    handles.iter().zip(vectors).for_each(|(&item, vector)| stash.set_vector(item, vector).unwrap());
    assert_eq!(titles(&stash, Query::new("").vector(&[1.0, 0.0])), ["c", "b", "a"]);
    assert_eq!(titles(&stash, Query::new("full").vector(&[1.0, 0.0])), ["b", "c", "a"]);
    assert_eq!(titles(&stash, Query::new("full").vector(&[f32::NAN, 0.0])), ["b"]);
    let answer = oracle::ask(&stash.recall().vector(&[1.0, 0.0]), json!({"query": "storage"}));
    assert!(answer.unwrap().contains("1:no space"));
    for bad in [&[][..], &[0.0], &[f32::INFINITY]] {
        assert!(stash.set_vector(handles[0], bad).is_err());
    }
}
