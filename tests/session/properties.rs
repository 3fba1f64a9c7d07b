use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{log_oracle, session};

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn it_agrees_with_a_model_that_copies_every_context(steps in vec(any::<session::Step>(), 0..80)) {
        session::check(&steps);
    }

    #[test]
    fn a_damaged_log_loads_and_takes_more(
        steps in vec(any::<session::Step>(), 0..30),
        blows in vec(any::<(u8, u16, u16)>(), 0..6),
        chunk in 1..200usize,
    ) {
        log_oracle::check(&log_oracle::damage(&session::check(&steps).1, &blows), chunk);
    }
}
