//! Counting never allocates. One test, as the allocator counts every thread.

use hayloft::tokens::{Counter, Family};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

#[test]
fn counting_uses_no_heap() {
    let text = "fn main() { println!(\"中文\"); }\n".repeat(1_000);
    let peak = || {
        HEAP.reset_peak_usage();
        let before = HEAP.current_usage();
        for family in Family::ALL {
            let mut tally = family.tally();
            text.as_bytes().chunks(99).for_each(|chunk| tally.push(chunk));
            assert_eq!(tally.upper(), family.upper(&text));
        }
        HEAP.peak_usage().saturating_sub(before)
    };
    // The test runner's own thread may still be allocating at first.
    assert_eq!((0..20).map(|_| peak()).min(), Some(0));
}
