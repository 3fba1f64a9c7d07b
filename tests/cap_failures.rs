//! Which lines the default layout rescues.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use hayloft::{Budget, Cap};

/// Lines that differ from each other in more than their numbers, so that none fold.
fn noise(lines: usize) -> String {
    let name = |n: usize| [n, n / 20, n / 400].map(|n| char::from(b'g' + (n % 20) as u8));
    (0..lines).map(|n| format!("building unit {}\n", String::from_iter(name(n)))).collect()
}

fn buried(cap: &Cap, middle: &str) -> String {
    let noise = noise(20_000);
    cap.apply(format!("{noise}{middle}\n{noise}")).text
}

fn small() -> Cap {
    Cap::new(Budget::chars(1_300))
}

#[test]
fn the_error_between_passing_tests_has_its_line_number() {
    let passing = "test parse ... ok\n".repeat(5_000);
    assert_eq!(
        small().apply(format!("{passing}error: disk full\n{passing}")).text,
        "test parse ... ok\n\
         [… 4998 more times (2-4999)]\n\
         test parse ... ok\n\
         [line 5001] error: disk full\n\
         test parse ... ok\n\
         [… 4998 more times (5003-10000)]\n\
         test parse ... ok\n"
    );
}

#[test]
fn failures_are_rescued_with_their_context() {
    for failure in [
        "error[E0308]: mismatched types\n --> src/main.rs:4:9",
        "thread 'main' panicked at src/lib.rs:9:5:\nindex out of bounds",
        "Traceback (most recent call last):\n  File \"a.py\", line 2\nKeyError: 'id'",
        "a.c:3:1: \x1b[01;31m\x1b[Kfatal error: \x1b[m\x1b[Kb.h: No such file or directory",
        "--- FAIL: TestSum (0.00s)\n    sum_test.go:9: got 3, want 4",
        "src/a.ts(3,7): error TS2322: Type 'string' is not a number.",
        "java.lang.NullPointerException\n\tat a.B.c(B.java:7)",
        "not ok 7 - adds",
        "2026-03-01T10:00:00.1234567Z not ok 7 - adds",
        "  ● Cart › adds an item",
        "{\"level\":\"error\",\"msg\":\"db is down\"}",
        "level=error msg=\"db is down\"",
        "make: *** [Makefile:4: all] Error 2",
        "run.sh: line 3: jq: command not found",
        "Segmentation fault (core dumped)",
        "cp: No space left on device",
        "error: null pointer",
        "error: 0 is not a valid port",
        "AssertionError: 0 != 1",
        "KeyError: 0",
        "java.lang.NullPointerException: null",
        "Error: invalid argument passed",
        "Error: expected status OK",
        "ERROR: migration crashed, remaining steps skipped",
        "=== 3 failed, 2 passed in 1.2s ===",
        "Skipping deploy: ERROR: credentials expired",
        "worker 0 failed: disk full",
        "Task 0 FAILED",
        "[10:00:00] production.ERROR: gone away",
        "10:00:00,123-ERROR-db is down",
        "socket.gaierror: not known",
        "E   assert 1 == 2",
        "make: *** No rule to make target 'x'.  Stop.",
        "Illegal instruction",
        "Net::Error: connection lost",
        "::error::The token has expired",
        "Tests: 1 failed, 3 passed",
        "worker exited with code 137",
    ] {
        let (text, clean) = (buried(&small(), failure), small().apply(failure).text);
        assert!(
            clean.lines().all(|line| text.contains(line)) && text.contains("[line 2000"),
            "{failure}\n{text}"
        );
    }
}

#[test]
fn decoys_are_not_rescued() {
    for decoy in [
        "test test_error ... ok",
        "test reports an error ... \x1b[32mok\x1b[0m",
        "tests/test_a.py::test_failure PASSED   [ 12%]",
        "  ✓ throws an error on bad input (3 ms)",
        "2026-03-01T10:00:00.1234567Z ok 7 keeps failed payments",
        "test result: 12 passed; 0 failed",
        "Tests run: 9, Failures: 0, Errors: 0",
        "gcc -Wall -Werror -c src/error.c",
        "   Compiling thiserror v2.0.0",
        "use std::error::Error;",
        "{\"error\":null,\"failed\":false}",
        "no errors found",
        "3 passed 0 failed",
        "errors: 0 warnings: 3",
        "continue-on-error: true",
        "CartTest > reports an error PASSED",
        "=== RUN   TestParse/error",
        "drwxr-xr-x 2 root root 4096 May 20  2026 error",
        "│   ├── errors",
        "exception",
        "exit code 0",
    ] {
        assert!(!buried(&small(), decoy).contains("[line "), "{decoy}");
    }
}

#[test]
fn a_failure_in_unknown_words_leaves_head_and_tail_and_no_verdict() {
    let text = buried(&small(), "Das ging leider schief");
    let strangers: Vec<_> =
        text.lines().filter(|line| !line.starts_with("building unit")).collect();
    assert!(matches!(strangers[..], [marker] if marker.contains("lines omitted")), "{text}");
    assert!(text.starts_with("building unit ggg\n") && text.chars().count() > 1_250);
}

#[test]
fn repeats_do_not_crowd_out_the_odd_one() {
    let retries: String =
        (0..30_000).map(|n| format!("error: retry {n} timed out\npolling\n")).collect();
    assert!(
        small()
            .apply(format!("{retries}error: key revoked\n{retries}"))
            .text
            .contains("key revoked")
    );
}

#[test]
fn the_failing_step_outranks_the_steps_after_it() {
    let dump: String = noise(400).lines().map(|line| format!("ERROR {line}\n")).collect();
    let log = format!(
        "{}app/a.rb:6:5: W: Useless assignment\nThe command \"rubocop\" exited with 1.\n\
         {dump}The command \"rspec\" exited with 0.\n{dump}Done. Your build exited with 1.\n",
        noise(9_000)
    );
    assert!(small().apply(log).text.contains("Useless assignment"));
}

#[test]
fn the_first_error_of_a_cascade_is_kept() {
    let cascade = noise(3_000).replace("building unit", "b.c:9:1: error: unknown type");
    let log = format!("{}b.c:2:9: error: expected expression\n{cascade}", noise(9_000));
    assert!(small().apply(log).text.contains("[line 9001] b.c:2:9: error: expected expression"));
}

#[test]
fn a_path_is_no_warning() {
    let symptoms = noise(400).replace("building", "cannot cache");
    for path in ["src/notes.c", "target/debug/x.c", "warnings.c"] {
        let log = format!("{0}{path}:3:1: error: bad\n{0}{symptoms}", noise(3_000));
        assert!(small().apply(log).text.contains("error: bad"), "{path}");
    }
}

#[test]
fn a_small_budget_still_has_the_error() {
    assert!(buried(&Cap::new(Budget::chars(200)), "error: boom").contains("error: boom"));
}

#[test]
fn patterns_match_through_colours() {
    assert!(
        buried(&small().rescue("Quota reached"), "\x1b[1mQuota\x1b[0m reached").contains("Quota")
    );
    assert!(!buried(&small().rescue("Quota reached"), "reached the top").contains("reached"));
    assert!(
        !buried(&small().ignore("error: flaky"), "\x1b[31merror\x1b[0m: flaky").contains("flaky")
    );
}

#[test]
fn callers_add_and_remove_patterns() {
    assert!(
        buried(&small().rescue("schief"), "Das ging schief")
            .contains("[line 20001] Das ging schief")
    );
    assert!(!buried(&small().ignore("telemetry"), "error: telemetry is off").contains("telemetry"));
}

#[test]
#[ignore = "needs the sample logs, in the folder that HAYLOFT_DATA names"]
fn recall_on_the_sample_logs_meets_its_targets() {
    let data = std::env::var("HAYLOFT_DATA").expect("HAYLOFT_DATA is not set");
    for (set, targets) in [("made", [75.0, 90.0, 95.0]), ("ci", [56.0, 80.0, 93.0])] {
        let folder = Path::new(&data).join("logs").join(set);
        let mut logs: BTreeMap<String, Vec<String>> =
            serde_json::from_slice(&fs::read(folder.join("needles.json")).unwrap()).unwrap();
        logs.retain(|_, needles| !needles.is_empty());
        for (limit, target) in [1_300, 4_000, 10_000].into_iter().zip(targets) {
            let shares = logs.iter().map(|(name, needles)| {
                let text =
                    Cap::new(Budget::chars(limit)).apply(fs::read(folder.join(name)).unwrap()).text;
                needles.iter().filter(|needle| text.contains(*needle)).count() as f64
                    / needles.len() as f64
            });
            let recall = 100.0 * shares.sum::<f64>() / logs.len() as f64;
            assert!(recall >= target, "{set} at {limit}: {recall:.1}");
        }
    }
}
