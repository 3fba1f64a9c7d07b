//! How the time for a task graph grows with its size.

use std::fmt::Write;
use std::hint::black_box;

use hayloft::Time;
use hayloft::tasks::{Relation, Task, Tasks};
use hayloft_benches::{peak_heap, race};

const SIZES: [usize; 3] = [10_000, 100_000, 400_000];

/// The edge of the task at an index, as a type and a target. The first task has none.
type Shape = fn(usize) -> (&'static str, usize);

const SHAPES: [(&str, Shape); 5] = [
    ("all ready", |_| ("related", 0)),
    ("chain of blockers", |index| ("blocks", index - 1)),
    ("chain of parents", |index| (if index == 1 { "blocks" } else { "parent-child" }, index - 1)),
    ("half wait for the other half", |index| (["waits-for", "parent-child"][index % 2], 0)),
    ("random tree", |index| (["blocks", "parent-child"][index % 2], scramble(index) % index)),
];

fn scramble(index: usize) -> usize {
    ((index as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 33) as usize
}

fn file(size: usize, shape: Shape) -> String {
    let mut file = String::new();
    for index in 0..size {
        let (priority, created) = (index % 5, Time::from_unix_millis(scramble(index) as i64));
        let edge = (index > 0).then(|| shape(index)).map(|(kind, target)| {
            format!(r#"{{"issue_id":"t-{index}","depends_on_id":"t-{target}","type":"{kind}"}}"#)
        });
        let edge = edge.unwrap_or_default();
        writeln!(
            file,
            r#"{{"id":"t-{index}","title":"Task {index}","status":"open","priority":{priority},"created_at":"{created}","dependencies":[{edge}]}}"#
        )
        .unwrap();
    }
    file
}

/// Adds the tasks, links them in this order, and closes them.
fn work_through(order: impl Iterator<Item = usize>, size: usize, now: Time) {
    let mut tasks = Tasks::new();
    let ids: Vec<_> = (0..size).map(|_| tasks.add(Task::new("Step"), now).unwrap()).collect();
    for index in order {
        tasks.link(&ids[index], Relation::BlockedBy, &ids[index - 1], now).unwrap();
    }
    for id in &ids {
        tasks.close(id, "Done", now).unwrap();
    }
}

fn row(name: &str, times: [f64; 3]) {
    println!("| {name} | {} |", times.map(|seconds| format!("{:.2}", seconds * 1e3)).join(" | "));
}

fn time(mut work: impl FnMut()) -> f64 {
    race([&mut work])[0].as_secs_f64()
}

fn main() {
    let now = Time::from_unix_millis(1_772_366_400_000);
    println!("| Milliseconds for | {} |", SIZES.map(|size| size.to_string()).join(" | "));
    for (name, shape) in SHAPES {
        let times = SIZES.map(|size| {
            let file = file(size, shape);
            let tasks = Tasks::from_jsonl(&file);
            [time(|| drop(black_box(tasks.ready(now)))), time(|| drop(Tasks::from_jsonl(&file)))]
        });
        row(&format!("`ready`: {name}"), times.map(|[ready, _]| ready));
        row(&format!("`from_jsonl`: {name}"), times.map(|[_, load]| load));
    }
    let forwards = SIZES.map(|size| time(|| work_through(1..size, size, now)));
    row("add, link and close a chain, forwards", forwards);
    let backwards = SIZES.map(|size| time(|| work_through((1..size).rev(), size, now)));
    row("the same, linked backwards", backwards);
    let file = file(SIZES[1], SHAPES[1].1);
    let heap = peak_heap(|| Tasks::from_jsonl(&file));
    println!("\nA file of {} MB takes {} MB of heap.", file.len() / 1_000_000, heap / 1_000_000);
}
