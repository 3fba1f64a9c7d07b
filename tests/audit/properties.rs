//! Random sessions, and random text to audit.

use hayloft::audit::draft;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::oracle;

fn text() -> impl Strategy<Value = String> {
    vec(select(oracle::SCRAPS.split('¦').collect::<Vec<_>>()), 0..9).prop_map(|it| it.concat())
}

fn path() -> impl Strategy<Value = String> {
    let names = vec![
        "a.ts",
        "a.tsx",
        "mod.rs",
        "Makefile",
        "my notes.md",
        "[id].js",
        "{a,b}.txt",
        "说明.md",
    ];
    let directories = vec(select(vec!["src/", "a/", "app/", "../", "(x)/"]), 0..4);
    (directories, select(names)).prop_map(|(directories, name)| directories.concat() + name)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_session_has_a_sound_draft(steps in vec((any::<u8>(), text()), 0..24), written in text(), limit in 0..400_usize) {
        let session = oracle::build(steps.iter().map(|(step, text)| (*step, text.as_str())));
        oracle::check_session(&session, &written, limit);
    }

    #[test]
    fn any_file_deleted_from_a_draft_is_found(paths in vec(path(), 1..12)) {
        let session = crate::editing(&paths.iter().map(String::as_str).collect::<Vec<_>>());
        prop_assert!(oracle::check_deletions(&session, &draft(&session)) > 0);
    }
}
