//! How much of what explains a failure survives the cap, beside the usual methods.
//!
//! Usage: recall [--each] FOLDER...
//!
//! Each folder holds logs and a `needles.json` that maps a log's name to the strings to look for.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;

use hayloft::{Budget, Cap};

const SIZES: [usize; 3] = [1_300, 4_000, 10_000];

struct Log {
    name: String,
    raw: Vec<u8>,
    /// The rivals get the text with its escapes already stripped.
    clean: Vec<char>,
    needles: Vec<String>,
}

type Method = fn(&Log, usize) -> String;

const METHODS: [(&str, Method); 3] = [
    ("hayloft", |log, size| Cap::new(Budget::chars(size)).apply(&log.raw).text),
    ("tail only", |log, size| log.clean[log.clean.len().saturating_sub(size)..].iter().collect()),
    ("half head, half tail", |log, size| {
        let (head, rest) = log.clean.split_at(log.clean.len().min(size / 2));
        head.iter().chain(&rest[rest.len().saturating_sub(size / 2)..]).collect()
    }),
];

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, folders): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|arg| arg == "--each");
    for folder in folders {
        let logs = load(Path::new(&folder))?;
        println!("{folder}: {} logs, recall in per cent at {SIZES:?} characters", logs.len());
        for (name, method) in METHODS {
            print_row(name, &logs, method);
        }
        for log in logs.chunks(1).filter(|_| !flags.is_empty()) {
            print_row(&log[0].name, log, METHODS[0].1);
        }
    }
    Ok(())
}

fn load(folder: &Path) -> Result<Vec<Log>, Box<dyn Error>> {
    let needles: BTreeMap<String, Vec<String>> =
        serde_json::from_slice(&fs::read(folder.join("needles.json"))?)?;
    let mut logs = Vec::new();
    for (name, needles) in needles.into_iter().filter(|(_, needles)| !needles.is_empty()) {
        let raw = fs::read(folder.join(&name))?;
        let clean = Cap::new(Budget::chars(usize::MAX)).apply(&raw).text.chars().collect();
        logs.push(Log { name, raw, clean, needles });
    }
    Ok(logs)
}

fn print_row(name: &str, logs: &[Log], method: Method) {
    let recall = |log: &Log, size| {
        let text = method(log, size);
        let found = log.needles.iter().filter(|needle| text.contains(needle.as_str()));
        100.0 * found.count() as f64 / log.needles.len() as f64
    };
    let [small, medium, large] =
        SIZES.map(|size| logs.iter().map(|log| recall(log, size)).sum::<f64>() / logs.len() as f64);
    println!("  {name:<32}{small:6.1}{medium:6.1}{large:6.1}");
}
