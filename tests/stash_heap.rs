//! The stash's limit is on the memory that it really holds. One test, as the allocator counts every
//! thread.

use bytes::Bytes;
use hayloft::stash::Loader;
use hayloft::{Budget, Cap, Stash};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const LIMIT: usize = 1_000_000;

type Work = (&'static str, fn(&mut Stash));

/// What `work` leaves allocated, and the most that it had.
fn measure<T>(work: impl FnOnce() -> T) -> (T, usize, usize) {
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    let result = work();
    (result, HEAP.current_usage().saturating_sub(before), HEAP.peak_usage() - before)
}

#[test]
fn the_heap_stays_within_the_limit() {
    holding();
    streaming();
    loading();
}

fn holding() {
    let works: [Work; 6] = [
        ("tiny outputs", |stash| (0..50_000).for_each(|_| _ = stash.add_output("t", "x").unwrap())),
        ("tiny notes", |stash| while stash.add_note(&"t".repeat(900), "x").is_ok() {}),
        ("large outputs", |stash| (0..99).for_each(|_| _ = stash.add_output("", vec![0; 300_000]))),
        ("slices", |stash| {
            let huge = Bytes::from(vec![0; 9 * LIMIT]);
            stash.add_note("shared", huge.slice(9..99)).unwrap();
            let last = huge.slice(8 * LIMIT..8 * LIMIT + 9);
            drop(huge);
            stash.add_note("sole owner", last).unwrap();
        }),
        ("spare capacity", |stash| _ = stash.add_note("", Vec::with_capacity(9 * LIMIT)).unwrap()),
        ("vectors and searches", |stash| {
            for n in 0..900 {
                let handle = stash.add_output("run", format!("word{n}")).unwrap();
                stash.set_vector(handle, &[0.5; 1_536]).unwrap();
            }
            assert!(!stash.search("word").is_empty());
        }),
    ];
    for (name, work) in works {
        let (stash, held, _) = measure(|| {
            let mut stash = Stash::new(LIMIT);
            drop(stash.take_records());
            work(&mut stash);
            stash
        });
        // The roots of the empty maps.
        assert!(held <= stash.memory() + 1_000 && stash.memory() <= LIMIT, "{name}: {held}");
    }
}

fn streaming() {
    let (mut stash, chunk) = (Stash::new(LIMIT), "a line of output\n".repeat(3_000));
    let (shown, _, peak) = measure(|| {
        let mut capture = stash.capture("flood", Cap::new(Budget::bytes(1_000)));
        (0..1_000).for_each(|_| capture.push(&chunk));
        capture.finish(&mut stash)
    });
    assert!(shown.handle.is_some() && peak < 2 * LIMIT, "{peak}");
}

fn loading() {
    let mut large = Stash::default();
    (0..300).for_each(|_| _ = large.add_output("run", "a line\n".repeat(9_000)).unwrap());
    let file = large.to_log();
    let longest = file.lines().map(str::len).max().unwrap();
    let torn = format!("{}\n", &file.lines().last().unwrap()[..50_000]).repeat(30);
    let (loaded, _, peak) = measure(|| {
        let mut loader = Loader::new(LIMIT);
        file.as_bytes().chunks(4_096).chain([torn.as_bytes()]).for_each(|it| loader.push(it));
        loader.finish().unwrap()
    });
    assert!(loaded.stash.items().len() > 10 && peak <= LIMIT + 4 * longest, "{peak}");
}
