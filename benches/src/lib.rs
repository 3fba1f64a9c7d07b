//! Timing and heap measurement for the benchmarks.

pub mod outputs;

use std::hint::black_box;
use std::time::{Duration, Instant};

use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The fastest time of each contender. They take turns, so a busy spell slows all alike.
pub fn race<const N: usize>(mut contenders: [&mut dyn FnMut(); N]) -> [Duration; N] {
    const MIN_ROUNDS: usize = 5;
    const MIN_TIME: Duration = Duration::from_secs(1);
    let mut best = [Duration::MAX; N];
    let (started, mut rounds) = (Instant::now(), 0);
    while rounds < MIN_ROUNDS || started.elapsed() < MIN_TIME {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            let start = Instant::now();
            contender();
            *best = start.elapsed().min(*best);
        }
        rounds += 1;
    }
    best
}

/// The most heap that `work` held at once, in bytes.
pub fn peak_heap<T>(work: impl FnOnce() -> T) -> usize {
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    black_box(work());
    HEAP.peak_usage() - before
}
