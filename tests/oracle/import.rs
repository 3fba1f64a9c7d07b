//! What must hold for any imported file. The fuzzers use it too.

#[path = "import_files.rs"]
pub mod files;

use std::collections::HashSet;

use hayloft::import::Importer;
use hayloft::message::{Role, Text};
use hayloft::session::{Context, Entry};
use hayloft::{Damage, Session};

/// Chunks make no difference, the log is a fixed point, and every branch can be sent.
pub fn check(file: &[u8], chunk: usize) {
    let mut importer = Importer::new();
    file.chunks(chunk).for_each(|chunk| importer.push(chunk));
    let (whole, chunked) = match (Session::import(file.to_vec()), importer.finish()) {
        (Ok(whole), Ok(chunked)) => (whole, chunked),
        (whole, chunked) => return assert_eq!(whole.err(), chunked.err()),
    };
    assert_eq!((whole.format, &whole.damage), (chunked.format, &chunked.damage));
    assert_eq!(whole.session, chunked.session);
    assert!(whole.damage.is_sorted_by_key(Damage::line));

    let (session, log) = (whole.session, chunked.session.to_log());
    let reloaded = Session::import(log.clone()).unwrap();
    assert_eq!(reloaded.session.to_log(), log);
    assert_eq!(reloaded.session.draw(), session.draw());
    if whole.format != reloaded.format {
        assert_eq!((&reloaded.session, &reloaded.damage[..]), (&session, &[][..]));
    }
    for tip in session.tips().map(Entry::id).take(32).chain(session.leaf()) {
        check_pairs(&session.context_at(tip).unwrap());
    }
}

fn check_pairs(context: &Context<'_>) {
    let mut waiting: Vec<&Text> = Vec::new();
    for message in context.messages() {
        assert!(waiting.is_empty() || message.results().count() > 0, "{waiting:?}");
        for result in message.results() {
            waiting.remove(waiting.iter().position(|&id| *id == result.call_id).unwrap());
        }
        assert!(message.role == Role::Assistant || message.calls().count() == 0);
        waiting.extend(message.calls().map(|call| &call.id));
    }
    assert!(waiting.is_empty());
}

/// Checks `input` as it is, and the file that it makes, which may lose no prompt without a report.
pub fn check_written(line: fn(&mut files::Dice<'_>) -> serde_json::Value, input: &[u8]) {
    let chunk = 1 + input.len() % 251;
    let (file, prompts) = files::write(line, input);
    check(&file, chunk);
    check(&[&files::write(line, &[]).0, input].concat(), chunk);
    check(input, chunk);

    let imported = Session::import(file).unwrap();
    let kept: HashSet<_> =
        imported.session.entries().filter_map(|entry| Some(entry.message()?.text())).collect();
    let replaced = imported.damage.iter().filter(|it| it.to_string().ends_with("replaces it"));
    assert!(prompts.iter().filter(|&prompt| !kept.contains(prompt)).count() <= replaced.count());
}
