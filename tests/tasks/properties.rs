//! Random graphs and files, and real ones, against the model.

use hayloft::Budget;
use hayloft::tasks::Tasks;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::oracle::{self, Model, Spec};
use crate::{now, ready};

fn specs() -> impl Strategy<Value = Vec<Spec>> {
    vec((any::<u8>(), any::<u8>(), any::<u8>(), vec(any::<(u8, u8)>(), 0..3)), 0..9)
}

fn intrusion() -> impl Strategy<Value = Vec<u8>> {
    let pieces: [&[u8]; 9] = [
        b"\n",
        b"\r\n",
        b"\xEF\xBB\xBF",
        b"\xE9",
        b"\0\0",
        b"\n=======\n",
        br#""STATUS":null,"Status":"Closed","#,
        br#""notes":"\ud800\r[\u2026 x]","#,
        br#"{"id":"t-1","title":"Again","updated_at":"2030-01-01T00:00:00Z"}"#,
    ];
    prop_oneof![prop::sample::select(pieces.to_vec()).prop_map(Vec::from), vec(any::<u8>(), 0..4)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_change_agrees_with_the_model(specs in specs(), steps in vec(any::<oracle::Step>(), 0..16)) {
        oracle::check_steps(&specs, &steps);
    }

    #[test]
    fn a_damaged_file_survives(
        specs in specs(),
        intrusions in vec((any::<usize>(), any::<bool>(), intrusion()), 0..4),
        limit in 0..300usize,
    ) {
        let mut file = oracle::file(&specs).into_bytes();
        for (at, is_between_values, bytes) in intrusions {
            let fits = |&at: &usize| !is_between_values || at == 0 || b",\n".contains(&file[at - 1]);
            let places: Vec<_> = (0..=file.len()).filter(fits).collect();
            let at = places[at % places.len()];
            file.splice(at..at, bytes);
        }
        oracle::check_file(&file, limit);
    }
}

#[test]
#[ignore = "needs the sample Beads files, in the folder that HAYLOFT_DATA names"]
fn real_files_agree_with_the_model() {
    let data = std::env::var("HAYLOFT_DATA").expect("HAYLOFT_DATA is not set");
    for (name, count, unreadable) in [("beads-2025-12", 238, 0), ("portarium", 928, 452)] {
        let file = std::fs::read(format!("{data}/beads/{name}.jsonl")).unwrap();
        let (tasks, mut model) = (Tasks::from_jsonl(&file), Model::read(&file));
        model.0.retain(|issue| !issue["priority"].is_string());
        assert_eq!((tasks.len(), tasks.damage().len()), (count, unreadable));
        assert_eq!(ready(&tasks), model.ready(now()));
        oracle::check_file(&file, 500);
        for task in tasks.iter() {
            oracle::check_brief(&tasks, task.id(), &Budget::tokens(200));
        }
    }
}
