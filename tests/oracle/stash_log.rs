//! A stash and its log beside a plain model that forgets nothing. The fuzzer uses it too.

use std::collections::BTreeMap;

use hayloft::Stash;
use hayloft::stash::{Handle, Kind, Loader};

const LIMIT: usize = 8_000;

/// Each step is an operation and a number, both taken modulo what there is. Gives the log.
pub fn check_steps(steps: &[(u8, u16)]) -> String {
    let (mut stash, mut file) = (Stash::new(LIMIT), String::new());
    let mut model: BTreeMap<Handle, Option<Vec<u8>>> = BTreeMap::new();
    for &(operation, number) in steps {
        let (before, len) = (stash.clone(), usize::from(number));
        let bytes: Vec<u8> = [operation, b'\n'].into_iter().cycle().take(len % 3_000).collect();
        let target = model.keys().rev().nth(len % 8).copied();
        let outcome = match (operation % 9, target) {
            (0, Some(note)) => stash.replace(note, &*bytes).map(|()| Some((note, Some(bytes)))),
            (1, Some(item)) => stash.remove(item).map(|_| Some((item, None))),
            (2, Some(item)) => stash.set_vector(item, &vec![0.1; len % 300]).map(|()| None),
            (3 | 4, _) => {
                file += &stash.take_records();
                let loaded = Stash::load(&file, LIMIT).unwrap();
                assert_eq!((&loaded.stash, loaded.stash.memory()), (&stash, stash.memory()));
                assert_eq!(loaded.damage, []);
                stash = if operation % 9 == 3 { loaded.stash } else { stash };
                Ok(None)
            }
            (kind, _) => match kind {
                5 => stash.add_note("note", &*bytes),
                _ => stash.add_output("output", &*bytes),
            }
            .inspect(|new| assert!(model.keys().all(|old| old < new)))
            .map(|new| Some((new, Some(bytes)))),
        };
        match outcome {
            Ok(change) => model.extend(change),
            Err(_) => assert_eq!(stash, before),
        }
        agrees(&stash, &model);
    }
    file + &stash.take_records()
}

fn agrees(stash: &Stash, model: &BTreeMap<Handle, Option<Vec<u8>>>) {
    assert!(stash.memory() <= LIMIT);
    let mut holds_older_output = false;
    for (&handle, bytes) in model {
        match (stash.get(handle), bytes) {
            (Ok(item), Some(bytes)) => {
                holds_older_output |= handle.kind() == Kind::Output;
                assert_eq!(item.total_bytes(), bytes.len() as u64);
                assert!(bytes.starts_with(item.bytes()));
                assert!(item.tail().map_or(item.bytes() == bytes, |tail| bytes.ends_with(tail)));
            }
            (Err(error), Some(_)) => {
                assert!(error.is_evicted() && handle.kind() == Kind::Output && !holds_older_output);
            }
            (found, None) => assert!(found.is_err()),
        }
    }
}

/// Any bytes load alike in any chunks, or are refused. What loads can be read and appended to.
pub fn check_file(file: &[u8], chunk: usize) {
    let mut loader = Loader::new(LIMIT);
    file.chunks(chunk.max(1)).for_each(|chunk| loader.push(chunk));
    let [whole, chunked] = [Stash::load(file, LIMIT), loader.finish()]
        .map(|loaded| loaded.map(|loaded| (loaded.stash, loaded.damage)));
    assert_eq!(whole, chunked);
    let Ok((mut stash, _)) = whole else { return };
    assert!(stash.memory() <= LIMIT);
    let rewritten = Stash::load(stash.to_log(), LIMIT).unwrap();
    assert_eq!((&rewritten.stash, &rewritten.damage[..]), (&stash, &[][..]));
    for item in stash.items() {
        for more in [r#""start_line":-2"#, r#""start_byte":-2"#, r#""find":"a""#] {
            let arguments = format!(r#"{{"handle":"{}",{more}}}"#, item.handle());
            stash.recall().answer(&hayloft::message::ToolCall::new("call", "recall", arguments));
        }
    }
    if let Ok(note) = stash.add_note("appended", "after the damage") {
        let file = [file, stash.take_records().as_bytes()].concat();
        assert_eq!(Stash::load(file, LIMIT).unwrap().stash.get(note), stash.get(note));
    }
}
