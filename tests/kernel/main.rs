//! The kernel: its supervisor under a simulated clock, and all of it against a real Python.
//!
//! `HAYLOFT_PYTHON` names another interpreter than `python3`. The ignored tests need NumPy and
//! pandas in it.

#![cfg(feature = "kernel")]

#[cfg(unix)]
#[path = "../../examples/host/mod.rs"]
mod host;
#[path = "../oracle/kernel.rs"]
mod oracle;

#[cfg(unix)]
mod cells;
#[cfg(unix)]
mod example;
#[cfg(unix)]
mod faults;
#[cfg(unix)]
mod python;
#[cfg(unix)]
#[path = "../common/run.rs"]
mod run;
mod simulated;
#[cfg(unix)]
mod stashed;
#[cfg(unix)]
mod values;

#[track_caller]
fn shows(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
