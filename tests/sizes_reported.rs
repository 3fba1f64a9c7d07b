//! Message sizes beside the usage that providers reported in real sessions.

#![cfg(feature = "import")]

use std::fs;
use std::path::Path;

use hayloft::message::{Role, Sizer};
use hayloft::session::Entry;
use hayloft::{Message, Session};

/// The messages on the way to each tip, compacted ones included.
fn paths(file: &Path) -> Vec<Vec<Message>> {
    let session = Session::import(fs::read(file).unwrap()).unwrap().session;
    let path = |tip: &Entry| {
        let mut path: Vec<_> =
            session.ancestry(tip.id()).filter_map(Entry::message).cloned().collect();
        path.reverse();
        path
    };
    session.tips().map(path).collect()
}

/// For each reply that only called tools: the estimate of it and its results, and how much the
/// reported prompt then grew.
fn steps(messages: &[Message]) -> Vec<(usize, u64)> {
    let prompt =
        |message: &Message| message.reply.as_ref().unwrap().usage.unwrap_or_default().prompt();
    let turns: Vec<_> = messages
        .chunk_by(|_, next| next.role != Role::Assistant)
        .filter(|turn| turn[0].reply.is_some())
        .collect();
    let answered = |turn: &[Message]| {
        turn.len() > 1 && turn[1..].iter().all(|message| message.results().count() > 0)
    };
    let steps = turns
        .windows(2)
        .filter(|pair| answered(pair[0]) && prompt(&pair[0][0]) > 0)
        .filter_map(|pair| {
            let sizer = Sizer::for_model(&pair[0][0].reply.as_ref().unwrap().model);
            let grown = prompt(&pair[1][0]).checked_sub(prompt(&pair[0][0]))?;
            Some((pair[0].iter().map(|message| sizer.message(message)).sum(), grown))
        });
    steps.collect()
}

#[test]
#[ignore = "needs the sample sessions, in the folder that HAYLOFT_DATA names"]
fn a_step_is_sized_close_to_what_the_prompt_grew_by() {
    let data = std::env::var("HAYLOFT_DATA").expect("HAYLOFT_DATA is not set");
    // Claude Code adds reminders to a request that are not in its transcript.
    for (file, limit) in [
        ("pi/before-compaction", 4.0),
        ("claude-code/spotter-258c7280", 13.0),
        ("claude-code/viewer-fe5e1c67", 10.0),
        ("claude-code/episodic-large", 10.0),
    ] {
        let paths = paths(&Path::new(&data).join(format!("sessions/{file}.jsonl")));
        let steps: Vec<_> = paths.iter().flat_map(|path| steps(path)).collect();
        let mut errors: Vec<_> = steps
            .iter()
            .map(|&(estimate, grown)| (estimate as f64 / grown as f64 - 1.0).abs())
            .collect();
        errors.sort_by(f64::total_cmp);
        let median = 100.0 * errors[errors.len() / 2];
        println!("{file}: {} steps, median error {median:.1}%", steps.len());
        assert!(steps.len() > 100 && median < limit);
    }
}
