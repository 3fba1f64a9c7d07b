//! The task graph beside a slow, obvious model that works on plain JSON. The fuzzer uses it too.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use hayloft::tasks::{Relation, Status, Task, Tasks};
use hayloft::{Budget, Time};
use serde_json::{Value, json};

/// Chooses a task's status, kind and flags, its priority and age, and its edges.
pub type Spec = (u8, u8, u8, Vec<(u8, u8)>);
/// Chooses an operation, two tasks and a detail.
pub type Step = (u8, u8, u8, u8);

const NOW: &str = "2026-03-01T09:00:00Z";
/// In the order of the text, but not of time. Two are now, and one is later.
const TIMES: [&str; 4] = [
    "2026-03-01T04:00:00.000000001-05:00",
    NOW,
    "2026-03-01T09:30:00+01:00",
    "2026-03-01T10:00:00+01:00",
];
const STATUSES: [&str; 10] = [
    "open",
    "closed",
    "open",
    "pinned",
    "open",
    "in_progress",
    "open",
    "review",
    "open",
    "tombstone",
];
const NOT_WORK: [&str; 7] =
    ["merge-request", "gate", "molecule", "message", "agent", "role", "rig"];
const RELATIONS: [Relation; 6] = [
    Relation::BlockedBy,
    Relation::ChildOf,
    Relation::WaitsForAll,
    Relation::ChildOf,
    Relation::WaitsForAny,
    Relation::ConditionallyBlockedBy,
];

fn pick<T: Clone>(options: &[T], choice: u8) -> T {
    options[usize::from(choice) % options.len()].clone()
}

fn relation(choice: u8) -> Relation {
    RELATIONS.get(usize::from(choice) % 7).cloned().unwrap_or("blocked-by".into())
}

/// One id more than there are tasks, so that some edges dangle.
fn id(choice: u8, tasks: usize) -> String {
    format!("t-{}", usize::from(choice) % (tasks + 1))
}

fn time(text: &str) -> Time {
    text.parse().unwrap()
}

pub fn file(specs: &[Spec]) -> String {
    let line = |(index, (status, flavour, rank, edges)): (usize, &Spec)| {
        let edge = |&(kind, target): &(u8, u8)| {
            let is_any = relation(kind) == Relation::WaitsForAny;
            let metadata = if is_any { r#"{"gate":"any-children"}"# } else { "{}" };
            let target = id(target, specs.len());
            json!({"depends_on_id": target, "type": relation(kind).as_str(), "metadata": metadata})
        };
        let mut task = json!({
            "id": format!("t-{index}"), "title": "é\n題", "description": "one\r\ntwo\u{2028}👍🏽",
            "status": pick(&STATUSES, *status), "created_at": pick(&TIMES, *rank),
            "dependencies": edges.iter().map(edge).collect::<Vec<_>>(),
        });
        match flavour % 16 {
            0 => task["pinned"] = true.into(),
            1 => task["ephemeral"] = true.into(),
            2 => task["issue_type"] = pick(&NOT_WORK, flavour / 16).into(),
            3 | 4 => task["issue_type"] = "epic".into(),
            5..=7 => task["defer_until"] = pick(&TIMES, flavour / 16).into(),
            _ => {}
        }
        if rank / 4 % 3 > 0 {
            task["priority"] = (rank / 4 % 3 * 2).into();
        }
        format!("{task}\n")
    };
    specs.iter().enumerate().map(line).collect()
}

/// Issues as JSON, and the rules as `bd` states them.
#[derive(Clone)]
pub struct Model(pub Vec<Value>);

fn word<'v>(value: &'v Value, key: &str) -> &'v str {
    value[key].as_str().unwrap_or_default()
}

fn is_settled(issue: &Value) -> bool {
    ["closed", "pinned"].contains(&word(issue, "status"))
}

fn edges(issue: &Value) -> &[Value] {
    issue["dependencies"].as_array().map_or(&[], Vec::as_slice)
}

fn is_any(edge: &Value) -> bool {
    word(edge, "metadata").contains("any-children")
}

impl Model {
    pub fn read(file: &[u8]) -> Self {
        let issues = serde_json::Deserializer::from_slice(file).into_iter().map(Result::unwrap);
        Self(issues.filter(|issue| word(issue, "status") != "tombstone").collect())
    }

    fn get(&self, id: &str) -> Option<&Value> {
        self.0.iter().find(|issue| word(issue, "id") == id)
    }

    /// Each edge whose target exists, with that target.
    fn links<'m>(&'m self, issue: &'m Value) -> impl Iterator<Item = (&'m Value, &'m Value)> {
        edges(issue).iter().filter_map(|edge| Some((edge, self.get(word(edge, "depends_on_id"))?)))
    }

    fn children(&self, parent: &Value) -> Vec<&Value> {
        let joins =
            |edge: &Value| edge["type"] == "parent-child" && edge["depends_on_id"] == parent["id"];
        self.0.iter().filter(|issue| edges(issue).iter().any(joins)).collect()
    }

    fn blocked(&self) -> BTreeSet<&str> {
        let mut blocked = BTreeSet::new();
        loop {
            let stops = |(edge, target): (&Value, &Value)| match word(edge, "type") {
                "blocks" | "conditional-blocks" => !is_settled(target),
                "parent-child" => blocked.contains(word(target, "id")),
                "waits-for" => {
                    let children = self.children(target);
                    children.iter().any(|child| !is_settled(child))
                        && !(is_any(edge)
                            && children.iter().any(|child| child["status"] == "closed"))
                }
                _ => false,
            };
            let held =
                self.0.iter().filter(|issue| !is_settled(issue) && self.links(issue).any(stops));
            let next: BTreeSet<_> = held.map(|issue| word(issue, "id")).collect();
            if next == blocked {
                return blocked;
            }
            blocked = next;
        }
    }

    pub fn ready(&self, now: Time) -> Vec<String> {
        let blocked = self.blocked();
        let is_deferred =
            |issue: &Value| issue["defer_until"].as_str().is_some_and(|at| time(at) > now);
        let is_ready = |issue: &&Value| {
            issue["status"] == "open"
                && !blocked.contains(word(issue, "id"))
                && issue["pinned"] != true
                && issue["ephemeral"] != true
                && !NOT_WORK.contains(&word(issue, "issue_type"))
                && !is_deferred(issue)
                && !self
                    .links(issue)
                    .any(|(edge, to)| edge["type"] == "parent-child" && is_deferred(to))
        };
        let mut ready: Vec<_> = self.0.iter().filter(is_ready).collect();
        ready.sort_by_key(|issue| {
            let age = Reverse(issue["created_at"].as_str().map(time));
            (issue["priority"].as_u64().unwrap_or(0), age, word(issue, "id"))
        });
        ready.into_iter().map(|issue| word(issue, "id").into()).collect()
    }

    /// Each pair of a task and one that it waits on directly, as often as there is a way.
    fn waits(&self) -> Vec<(&str, &str)> {
        let mut pairs = Vec::new();
        for issue in &self.0 {
            for (edge, target) in self.links(issue) {
                let awaited = match word(edge, "type") {
                    "blocks" | "conditional-blocks" | "parent-child" => vec![target],
                    "waits-for" if !is_any(edge) => self.children(target),
                    _ => vec![],
                };
                pairs.extend(awaited.iter().map(|other| (word(issue, "id"), word(other, "id"))));
            }
        }
        pairs
    }

    fn edited(&self, id: &str, edit: impl FnOnce(&mut Value)) -> Self {
        let mut model = self.clone();
        edit(model.0.iter_mut().find(|issue| issue["id"] == id).unwrap());
        model
    }
}

fn is_on_cycle((from, to): (&str, &str), waits: &[(&str, &str)]) -> bool {
    let mut reached = BTreeSet::from([to]);
    while let Some((_, next)) =
        waits.iter().find(|(a, b)| reached.contains(a) && !reached.contains(b))
    {
        reached.insert(next);
    }
    reached.contains(from)
}

pub fn ids(tasks: Vec<&Task>) -> Vec<String> {
    tasks.into_iter().map(|task| task.id().into()).collect()
}

/// After every step the graph, the model of the file that it writes, and a new reading all agree.
pub fn check_steps(specs: &[Spec], steps: &[Step]) {
    let mut tasks = Tasks::from_jsonl(file(specs));
    let mut model = check_state(&tasks);
    for &(operation, first, second, detail) in steps {
        let (a, b, now) = (id(first, specs.len()), id(second, specs.len()), time(NOW));
        let before = tasks.to_jsonl();
        let is_done = match (operation % 8, model.get(&a)) {
            (_, None) => tasks.add(Task::new("New").with_id(&a), now).is_ok(),
            (0..=2, _) => check_link(&mut tasks, &model, &a, relation(detail), &b),
            (3 | 4, _) => check_close(&mut tasks, &model, &a),
            (5, _) => tasks.unlink(&a, &b, now).unwrap(),
            (6, _) => tasks.claim(&a, "worker", now).is_ok(),
            _ => tasks.update(&a, now, |task| task.status = pick(&STATUSES, detail).into()).is_ok(),
        };
        assert!(is_done || tasks.to_jsonl() == before);
        model = check_state(&tasks);
    }
}

fn check_state(tasks: &Tasks) -> Model {
    let (file, now) = (tasks.to_jsonl(), time(NOW));
    let (model, again) = (Model::read(&file), Tasks::from_jsonl(&file));
    assert!(again.iter().eq(tasks.iter()));
    assert_eq!(ids(tasks.ready(now)), model.ready(now));
    assert_eq!(ids(again.ready(now)), model.ready(now));
    let blocked = model.blocked();
    for id in tasks.iter().map(Task::id) {
        assert_eq!(tasks.is_blocked(id), blocked.contains(id), "{id}");
        assert_eq!(tasks.blockers(id).is_empty(), !blocked.contains(id), "{id}");
    }
    let mut waits = model.waits();
    waits.retain(|pair| [pair.0, pair.1].iter().all(|id| !is_settled(model.get(id).unwrap())));
    assert_eq!(!again.damage().is_empty(), waits.iter().any(|&pair| is_on_cycle(pair, &waits)));
    model
}

fn check_link(tasks: &mut Tasks, model: &Model, a: &str, relation: Relation, b: &str) -> bool {
    let outcome = tasks.link(a, relation.clone(), b, time(NOW));
    let (issue, Some(target)) = (model.get(a).unwrap(), model.get(b)) else {
        assert!(outcome.unwrap_err().is_not_found());
        return false;
    };
    let metadata = if relation == Relation::WaitsForAny { "any-children" } else { "" };
    let new = json!({"depends_on_id": b, "type": relation.as_str(), "metadata": metadata});
    let old: Vec<_> = edges(issue).iter().filter(|edge| edge["depends_on_id"] == b).collect();
    let linked = model.edited(a, |issue| {
        issue["dependencies"] = [edges(issue), std::slice::from_ref(&new)].concat().into();
    });
    let (before, after) = (model.waits(), linked.waits());
    let count = |pairs: &[(&str, &str)], pair| pairs.iter().filter(|&&other| other == pair).count();
    let is_cycle = after
        .iter()
        .any(|&pair| count(&after, pair) > count(&before, pair) && is_on_cycle(pair, &after));
    let is_mixed = (issue["issue_type"] == "epic") != (target["issue_type"] == "epic");
    let is_allowed = if old.is_empty() {
        a != b && !is_cycle && !(is_mixed && relation == Relation::BlockedBy)
    } else {
        old.iter().all(|edge| edge["type"] == new["type"] && is_any(edge) == is_any(&new))
    };
    assert_eq!(outcome.is_ok(), is_allowed, "{a} {relation:?} {b}: {outcome:?}");
    if let Some(cycle) = outcome.as_ref().err().and_then(|error| error.cycle()) {
        let next = cycle.iter().cycle().skip(1);
        assert!(cycle.iter().zip(next).all(|(from, to)| after.contains(&(from, to))), "{cycle:?}");
    }
    assert!(!is_allowed || Model::read(&tasks.to_jsonl()).blocked() == linked.blocked());
    is_allowed
}

fn check_close(tasks: &mut Tasks, model: &Model, id: &str) -> bool {
    let (issue, now) = (model.get(id).unwrap(), time(NOW));
    let (before, mut newly) =
        (model.ready(now), model.edited(id, |it| it["status"] = "closed".into()).ready(now));
    newly.retain(|id| !before.contains(id));
    assert_eq!(ids(tasks.unblocked_by(id, now)), newly);
    let has_open_children = model.children(issue).iter().any(|child| !is_settled(child));
    let is_held =
        model.blocked().contains(id) || (issue["issue_type"] == "epic" && has_open_children);
    let is_allowed = issue["status"] == "closed" || !is_held;
    assert_eq!(tasks.close(id, "Done", now).ok(), is_allowed.then_some(newly));
    is_allowed
}

/// What holds for any bytes at all.
pub fn check_file(file: &[u8], limit: usize) {
    let (mut tasks, now) = (Tasks::from_jsonl(file), time(NOW));
    assert_eq!(tasks.to_jsonl(), file);
    let lines: Vec<_> = file.split(|&byte| byte == b'\n').collect();
    for damage in tasks.damage() {
        assert!(!damage.to_string().contains(char::is_control), "{damage}");
        assert!([lines[damage.line() as usize - 1], b""].contains(&damage.bytes()), "{damage}");
    }
    for id in ids(tasks.iter().take(8).collect()) {
        check_brief(&tasks, &id, &Budget::chars(limit));
        check_brief(&tasks, &id, &Budget::bytes(limit));
        let edit = |task: &mut Task| (task.status, task.notes) = (Status::Closed, "\"\n".into());
        if let Err(error) = tasks.update(&id, now, edit) {
            assert!(error.to_string().contains("is damaged"), "{error}");
        }
    }
    tasks.add(Task::new("Last"), now).unwrap();
    let written = tasks.to_jsonl();
    let again = Tasks::from_jsonl(&written);
    assert!(again.iter().eq(tasks.iter()));
    assert_eq!(ids(again.ready(now)), ids(tasks.ready(now)));
}

/// A brief is the start of the whole one, and then says that the rest is missing.
pub fn check_brief(tasks: &Tasks, id: &str, budget: &Budget) {
    let whole = tasks.brief(id, Budget::bytes(usize::MAX), time(NOW)).unwrap().text;
    let brief = tasks.brief(id, budget.clone(), time(NOW)).unwrap();
    assert!(budget.fits(&brief.text), "{budget:?}: {}", brief.text);
    assert_eq!(brief.omitted.is_empty(), budget.fits(&whole));
    assert!(!whole.contains(|c: char| c.is_control() && !"\n\t".contains(c) || c == '\u{2028}'));
    assert!(!whole.contains("\n["));
    let kept = match brief.text.rsplit_once("\n[… ") {
        _ if brief.omitted.is_empty() => return assert_eq!(brief.text, whole),
        Some((kept, _)) => kept.strip_suffix('…').unwrap_or(kept),
        None if brief.text.is_empty() => "",
        None => brief.text.strip_suffix('…').unwrap(),
    };
    assert!(whole.starts_with(kept), "{}", brief.text);
}
