//! What must hold for any draft and audit. The tests and the fuzzer share it.

use hayloft::audit::{Fault, Report, audit, complete, draft};
use hayloft::handoff::{Handoff, Section};
use hayloft::message::{ToolCall, ToolResult};
use hayloft::{Budget, Message, Session};

/// Parts of paths, commands, outputs and summaries, between broken bars.
pub const SCRAPS: &str = "a.rs¦src/¦mod.rs¦/app/¦../¦C:\\¦{a,b}¦[id]¦中¦İ¦ ¦ ¦\n¦`¦\"¦'¦.¦*¦(¦)¦word¦never ¦\
    cd ¦mv ¦rm ¦cat > ¦sed -i x ¦ && ¦ || ¦<<E\n¦\nE\n¦$(¦apply_patch ¦\n*** Add File: ¦\n*** Move to: ¦\
    Exit code 1\n¦Error: ¦\x1b[1m¦<system-reminder>¦</system-reminder>¦\n## Constraints\n- ¦\
    \n## Next steps\n- ¦\n## Files changed\n- ¦\n## Decisions\n- ¦\n### ¦[pinned] ¦ — ";

/// A session of `steps`, each a byte that says what to do with a text.
pub fn build<'t>(steps: impl IntoIterator<Item = (u8, &'t str)>) -> Session {
    let mut session = Session::new();
    for (step, text) in steps {
        let quoted = serde_json::to_string(text).unwrap();
        let earlier = session.entries().rev().nth(usize::from(step / 16)).map(|entry| entry.id());
        let ask = |session: &mut Session, name: &str, arguments: String| {
            session.append(Message::assistant(ToolCall::new("id", name, arguments)));
        };
        // A request that the session refuses is as good a step as any.
        match step % 16 {
            0 => session.set_info("cwd", if step < 128 { "/app" } else { text }),
            1 | 2 => _ = session.append(Message::user(text)),
            3 | 4 => ask(&mut session, "edit", format!(r#"{{"path":{quoted}}}"#)),
            5 => ask(&mut session, "read", format!(r#"{{"path":{quoted}}}"#)),
            6 => ask(&mut session, "bash", format!(r#"{{"command":{quoted}}}"#)),
            7 => ask(&mut session, "apply_patch", text.into()),
            8..=10 => _ = session.append(ToolResult::new("id", text).error(step > 200)),
            11 => _ = session.restart(text),
            12 => _ = session.branch(earlier),
            13 => _ = earlier.map(|entry| session.pin(entry)),
            14 if step < 64 => _ = session.clear(),
            14 => _ = earlier.map(|entry| session.edit(entry, None)),
            _ => {
                let agent = session.open_agent(Message::user(text));
                _ = (step < 128).then(|| session.enter(agent));
            }
        }
    }
    session
}

/// A draft loses nothing, `complete` leaves no file or pin to find, and a reload changes nothing.
pub fn check_session(session: &Session, written: &str, limit: usize) {
    use Fault::*;
    let has = |report: &Report, faults: &[Fault]| {
        report.findings.iter().any(|it| faults.contains(&it.fault))
    };
    let losses =
        [MissingFile, UnlistedFile, UnconfirmedFile, DroppedPin, DroppedConstraint, VanishedWork];
    let drafted = draft(session);
    let report = audit(session, &drafted);
    assert!(!has(&report, &losses), "{drafted}\n{report}");
    assert!(drafted == draft(&Session::load(session.to_log()).unwrap().session));

    let completed = complete(session, Handoff::from_markdown(written));
    let report = audit(session, &completed);
    assert!(!has(&report, &losses[..4]), "{completed}\n{report}");
    check_message(&audit(session, written), &Budget::chars(limit));
}

/// It fits, and shows or counts every finding.
pub fn check_message(report: &Report, budget: &Budget) {
    let message = report.message(budget);
    assert!(budget.fits(&message) && !message.contains("</"), "{message}");
    if message.contains('\n') {
        let shown = message.lines().filter(|line| line.starts_with("- ")).count();
        let left_out = message.lines().find_map(|line| line.strip_prefix("Findings left out: "));
        let left_out = left_out.map_or(0, |count| count.trim_end_matches('.').parse().unwrap());
        assert_eq!(shown + left_out, report.findings.len(), "{message}");
    }
}

/// `good` is clean, and each file, constraint or reason that is deleted from it is the one finding.
/// Gives the number of deletions.
pub fn check_deletions(session: &Session, good: &Handoff) -> usize {
    use Section::*;
    let intact = audit(session, good);
    assert!(intact.is_clean(), "{good}\n{intact}");
    let sections = [FilesChanged, Constraints, Decisions, Failed];
    let places = sections.iter().flat_map(|&it| (0..good[it].len()).map(move |at| (it, at)));
    let places: Vec<_> = places.filter(|&(section, at)| !good[section][at].is_filler()).collect();
    for &(section, at) in &places {
        let mut damaged = good.clone();
        match section {
            Decisions | Failed => damaged[section][at].detail = "".into(),
            _ => _ = damaged[section].remove(at),
        }
        let subjects: Vec<_> =
            audit(session, &damaged).findings.into_iter().map(|it| it.subject).collect();
        assert_eq!(subjects, [good[section][at].text.clone()], "{damaged}");
    }
    places.len()
}
