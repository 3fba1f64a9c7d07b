//! What must hold for any bytes that are loaded as a log. The fuzzer uses it too.

use hayloft::session::{Loaded, Loader, Planner};
use hayloft::{Message, Session};

use super::session::assert_paired;

pub fn check(file: &[u8], chunk: usize) {
    let mut loader = Loader::new();
    file.chunks(chunk.max(1)).for_each(|chunk| loader.push(chunk));
    let (mut session, damage) = match (loader.finish(), Session::load(file.to_vec())) {
        (Ok(Loaded { session, damage, .. }), Ok(whole)) => {
            assert_eq!((&session, &damage), (&whole.session, &whole.damage));
            (session, damage)
        }
        (chunked, whole) => return assert_eq!(chunked.unwrap_err(), whole.unwrap_err()),
    };
    assert_eq!(Session::load(session.to_log()).unwrap().session, session);
    for tip in session.tips() {
        let context = session.context_at(tip.id()).unwrap();
        assert_paired(&context);
        assert!(session.fork(tip.id()).unwrap().context().len() >= context.len());
    }
    assert_eq!(session.draw().is_empty(), session.leaf().is_none() && session.tips().count() == 0);
    if session.entries().any(|entry| entry.id().number() > 3_999_999_000) {
        return;
    }

    // The file, as damaged as it is, takes more records.
    if let Ok(plan) = session.plan_compaction(&Planner::new()) {
        session.apply(&plan, "so far").ok();
    }
    let new = session.append(Message::user("more"));
    let grown = Session::load([file, session.take_records().as_bytes()].concat()).unwrap();
    assert_eq!(grown.session.leaf(), Some(new));
    assert!(grown.session.context().entries().eq(session.context().entries()));
    assert!(damage.is_empty() <= (grown.session == session && grown.damage.is_empty()));
}

/// Each blow is a kind of damage and two places, taken modulo what there is.
pub fn damage(file: &str, blows: &[(u8, u16, u16)]) -> Vec<u8> {
    let mut lines: Vec<Vec<u8>> = file.split_inclusive('\n').map(Vec::from).collect();
    for &(kind, a, b) in blows {
        let (at, other) = (usize::from(a) % lines.len(), usize::from(b) % lines.len());
        let line = &mut lines[at];
        let byte = usize::from(b) % line.len().max(1);
        match kind % 7 {
            0 => line.clear(),
            1 => line.truncate(byte),
            2 => *line = [&line[..byte], b"\n"].concat(),
            3 => line[byte..].fill(0),
            4 => line
                .iter_mut()
                .skip(byte)
                .take(1)
                .for_each(|byte| *byte = b"0129a\"\xFF"[usize::from(kind / 7 % 7)]),
            5 => lines.swap(at, other),
            _ => lines.insert(other, lines[at].clone()),
        }
    }
    lines.concat()
}
