//! What is refused, and what a change does beside its own field.

use std::collections::BTreeSet;

use hayloft::Time;
use hayloft::tasks::Relation::{BlockedBy, ChildOf, WaitsForAll};
use hayloft::tasks::{Brief, Error, Relation, Status, Task, Tasks};

use crate::{line, now, ready, with_ids};

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let mut tasks = with_ids(&["a", "b", "child", "waiter"]);
    tasks.add(Task::new("Epic").kind("epic").with_id("epic"), now()).unwrap();
    tasks.link("a", BlockedBy, "b", now()).unwrap();
    tasks.link("child", ChildOf, "epic", now()).unwrap();
    tasks.link("waiter", WaitsForAll, "epic", now()).unwrap();
    tasks.claim("b", "me", now()).unwrap();
    let before = tasks.to_jsonl();
    let add = |tasks: &mut Tasks, task| tasks.add(task, now()).err();
    let refusals = [
        (tasks.link("a", BlockedBy, "a", now()).err(), "a cannot depend on itself"),
        (tasks.link("a", BlockedBy, "z", now()).err(), "there is no task \"z\""),
        (tasks.link("a", "".into(), "epic", now()).err(), "an edge needs a type"),
        (tasks.link("b", ChildOf, "a", now()).err(), "that would make a cycle: b → a → b"),
        (
            tasks.link("b", Relation::Other("Blocks".into()), "a", now()).err(),
            "that would make a cycle: b → a → b",
        ),
        (
            tasks.link("child", BlockedBy, "waiter", now()).err(),
            "that would make a cycle: child → waiter → child",
        ),
        (
            tasks.link("a", "related".into(), "b", now()).err(),
            "a already has a \"blocks\" edge to b; unlink them first",
        ),
        (
            tasks.link("a", BlockedBy, "epic", now()).err(),
            "epic is an epic and a is not, so neither can block the other",
        ),
        (tasks.close("a", "", now()).err(), "a is blocked by b"),
        (tasks.close("epic", "", now()).err(), "the epic epic has open children: child"),
        (tasks.claim("b", "you", now()).err(), "b is assigned to \"me\""),
        (tasks.claim("a", " ", now()).err(), "a claim needs an assignee"),
        (tasks.update("a", now(), |task| task.title = " ".into()).err(), "a task needs a title"),
        (
            tasks.update("a", now(), |task| task.status = "tombstone".into()).err(),
            "the status tombstone would delete the task; close it instead",
        ),
        (
            add(&mut tasks, Task::new("é".repeat(251))),
            "the title is 502 bytes, and at most 500 are allowed",
        ),
        (add(&mut tasks, Task::new("A").priority(5)), "the priority is 5, and must be from 0 to 4"),
        (add(&mut tasks, Task::new("A").with_id("a")), "the id \"a\" is in use"),
        (
            add(&mut tasks, Task::new("A").with_id("a\n")),
            "the id \"a\\n\" has a space or a control character",
        ),
    ];
    for (error, message) in refusals {
        assert_eq!(error.map(|error| error.to_string()).as_deref(), Some(message));
    }
    assert_eq!(tasks.to_jsonl(), before);
    assert_eq!(tasks.close("waiter", "", now()).unwrap_err().unfinished().unwrap(), ["child"]);
    assert!(tasks.claim("b", "you", now()).unwrap_err().is_taken());
}

#[test]
fn times_follow_the_status() {
    let mut tasks = with_ids(&["a"]);
    let at = |seconds: i64| Time::from_unix_millis(now().unix_millis() + seconds * 1_000);
    let times = |tasks: &Tasks| {
        let task = tasks.get("a").unwrap();
        (task.started_at(), task.closed_at(), task.updated_at(), task.close_reason.to_string())
    };
    tasks.claim("a", "me", at(1)).unwrap();
    tasks.claim("a", "me", at(2)).unwrap();
    assert_eq!(times(&tasks), (Some(at(1)), None, Some(at(1)), "".into()));
    tasks.close("a", "Done", at(3)).unwrap();
    tasks.close("a", "Again", at(4)).unwrap();
    assert_eq!(times(&tasks), (Some(at(1)), Some(at(3)), Some(at(3)), "Done".into()));
    assert!(!tasks.claim("a", "you", at(4)).unwrap_err().is_taken());
    tasks.update("a", at(5), |task| task.status = Status::Open).unwrap();
    assert_eq!(times(&tasks), (Some(at(1)), None, Some(at(5)), "".into()));
}

#[test]
fn an_update_cannot_replace_what_the_graph_keeps() {
    let mut tasks = with_ids(&["a", "b"]);
    tasks.link("a", BlockedBy, "b", now()).unwrap();
    tasks.update("a", now(), |task| *task = Task::new("Other").with_id("c")).unwrap();
    let task = tasks.get("a").unwrap();
    assert_eq!((task.id(), task.title.as_str(), task.edges().len()), ("a", "Other", 1));
    assert_eq!(ready(&tasks), ["b"]);
}

#[test]
fn two_clones_make_different_ids() {
    let file = line("my-app-1", "", &[]) + &line("my-app-1.1", "", &[]) + &line("old-1", "", &[]);
    let mint = |actor: &str, title: &str, millis| {
        let mut tasks = Tasks::from_jsonl(&file).actor(actor);
        let add = |_| tasks.add(Task::new(title), Time::from_unix_millis(millis)).unwrap();
        (0..1_000).map(add).collect::<Vec<_>>()
    };
    let clones = [mint("", "A", 0), mint("me", "A", 0), mint("", "B", 0), mint("", "A", 1)];
    assert_eq!(clones.iter().flatten().collect::<BTreeSet<_>>().len(), 4_000);
    assert_eq!(clones[0][0], "my-app-ttnt41u1", "the same on every platform");
    let id = Tasks::from_jsonl(&file).prefix("web").add(Task::new("A"), now()).unwrap();
    assert!(id.starts_with("web-"), "{id}");
}

#[test]
fn a_new_id_avoids_one_that_the_file_names() {
    let base = line("t-1", "", &[]);
    let mint = |file: &str| Tasks::from_jsonl(file).add(Task::new("A"), now()).unwrap();
    let first = mint(&base);
    assert_ne!(mint(&(line(&first, r#","status":"tombstone""#, &[]) + &base)), first);
    assert_ne!(mint(&line("t-1", "", &[("blocks", &first)])), first);
}

#[test]
fn the_types_cross_threads_and_debug_briefly() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Tasks, Task, Brief, Error)>();
    let mut tasks = Tasks::new();
    let id = tasks.add(Task::new("A").description("secret ".repeat(999)), now()).unwrap();
    let brief = tasks.brief(&id, hayloft::Budget::chars(999), now());
    assert!(!format!("{tasks:?} {:?} {brief:?}", tasks.get(&id)).contains("secret"));
}
