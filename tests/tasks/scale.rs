//! Graphs on which recursion would overflow the stack, and quadratic work would not finish.

use hayloft::Budget;
use hayloft::tasks::{Relation, Tasks};

use crate::{line, now, ready};

const COUNT: usize = 100_000;

fn id(index: usize) -> String {
    format!("t{index}")
}

/// `edges` gives each task's edges, as types and indexes.
fn load(edges: impl Fn(usize) -> Vec<(&'static str, usize)>) -> Tasks {
    let task = |index| {
        let edges: Vec<_> = edges(index).into_iter().map(|(kind, to)| (kind, id(to))).collect();
        line(&id(index), "", &edges.iter().map(|(kind, to)| (*kind, &**to)).collect::<Vec<_>>())
    };
    Tasks::from_jsonl((0..COUNT).map(task).collect::<String>())
}

#[test]
fn a_chain_is_built_from_either_end_and_closed() {
    let unlinked = load(|_| vec![]);
    for order in [(1..COUNT).collect::<Vec<_>>(), (1..COUNT).rev().collect()] {
        let mut tasks = unlinked.clone();
        for index in order {
            tasks.link(&id(index), Relation::BlockedBy, &id(index - 1), now()).unwrap();
        }
        let error = tasks.link("t0", Relation::BlockedBy, &id(COUNT - 1), now()).unwrap_err();
        assert_eq!(error.cycle().unwrap().len(), COUNT);
        assert!(error.to_string().ends_with("t99996 → 99995 more → t0"), "{error}");
        for index in 1..COUNT {
            assert_eq!(tasks.close(&id(index - 1), "", now()).unwrap(), [id(index)]);
        }
    }
}

#[test]
fn a_block_goes_round_a_ring_of_parents_and_is_lifted() {
    let mut tasks = load(|index| match index {
        0 => vec![],
        1 => vec![("blocks", 0), ("parent-child", COUNT - 1)],
        _ => vec![("parent-child", index - 1)],
    });
    assert_eq!((ready(&tasks), tasks.damage().len()), (vec![id(0)], 1));
    assert_eq!(tasks.close("t0", "", now()).unwrap().len(), COUNT - 1);
}

#[test]
fn a_chain_of_parents_loses_its_blockers_from_the_bottom() {
    let half = COUNT / 2;
    let mut tasks = load(|index| match index {
        0 => vec![("blocks", half)],
        _ if index < half => vec![("blocks", half + index), ("parent-child", index - 1)],
        _ => vec![],
    });
    assert!((half + 1..COUNT).rev().all(|at| tasks.close(&id(at), "", now()).unwrap().is_empty()));
    assert_eq!(tasks.close(&id(half), "", now()).unwrap().len(), half);
}

#[test]
fn many_wait_for_many_children() {
    let half = COUNT / 2;
    let mut tasks = load(|index| match index {
        0 => vec![],
        _ => vec![(if index <= half { "parent-child" } else { "waits-for" }, 0)],
    });
    assert_eq!(ready(&tasks).len(), half + 1);
    assert!((1..half).all(|index| tasks.close(&id(index), "", now()).unwrap().is_empty()));
    assert_eq!(tasks.close(&id(half), "", now()).unwrap().len(), half - 1);
}

#[test]
fn one_task_has_every_other_as_a_blocker() {
    let mut tasks = load(|_| vec![]);
    for index in 1..COUNT {
        tasks.link("t0", Relation::BlockedBy, &id(index), now()).unwrap();
    }
    let brief = tasks.brief("t0", Budget::chars(300), now()).unwrap().text;
    assert!(
        brief.contains("t5, 99994 more\n") && brief.ends_with(" lines of blockers]\n"),
        "{brief}"
    );
    let mut tasks = Tasks::from_jsonl(tasks.to_jsonl());
    assert!((2..COUNT).all(|index| tasks.close(&id(index), "", now()).unwrap().is_empty()));
    assert_eq!(tasks.close("t1", "", now()).unwrap(), ["t0"]);
}
