//! The task graph, its file and its briefs.

mod briefs;
mod changes;
mod example;
mod files;
#[path = "../oracle/tasks.rs"]
mod oracle;
mod properties;
#[path = "../common/run.rs"]
mod run;
mod scale;

use hayloft::Time;
use hayloft::tasks::{Task, Tasks};

fn now() -> Time {
    "2026-03-01T09:00:00Z".parse().unwrap()
}

fn ready(tasks: &Tasks) -> Vec<String> {
    oracle::ids(tasks.ready(now()))
}

fn damage(tasks: &Tasks) -> Vec<String> {
    tasks.damage().iter().map(ToString::to_string).collect()
}

fn written(tasks: &Tasks) -> String {
    String::from_utf8(tasks.to_jsonl()).unwrap()
}

/// A record with more members, and edges as `(type, target)`.
fn line(id: &str, members: &str, edges: &[(&str, &str)]) -> String {
    let edge = |(kind, target): &_| format!(r#"{{"depends_on_id":"{target}","type":"{kind}"}}"#);
    let edges = edges.iter().map(edge).collect::<Vec<_>>().join(",");
    format!("{{\"id\":\"{id}\",\"title\":\"Do {id}\",\"dependencies\":[{edges}]{members}}}\n")
}

fn with_ids(ids: &[&str]) -> Tasks {
    let mut tasks = Tasks::new();
    for id in ids {
        tasks.add(Task::new(format!("Do {id}")).with_id(*id), now()).unwrap();
    }
    tasks
}
