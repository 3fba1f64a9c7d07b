//! Opening a session and building its context, beside Pi; and how appending scales.
//!
//! Usage: session PI_PACKAGE [FILE]
//!
//! PI_PACKAGE is the folder of `@earendil-works/pi-coding-agent`. FILE is a version 3 Pi session to
//! time in place of the generated one. Each opening is a process of its own, on Linux.

mod pi_file;
mod scaling;

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs, io};

use hayloft::Session;
use hayloft::import::Importer;
use hayloft::session::Loader;

const ROUNDS: usize = 9;
const CONTEXTS: usize = 5;

/// Milliseconds to open, for the first context and for the quickest; the peak in MB; the messages.
type Figures = [f64; 5];

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<_> = env::args().skip(1).collect();
    match &args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--open", how, file] => open(how, file),
        [pi] => compare(pi, pi_file::generate(100_000).into()).map(|()| scaling::report()),
        [pi, file] => compare(pi, fs::read(file)?),
        _ => Err("usage: session PI_PACKAGE [FILE]".into()),
    }
}

fn compare(pi_package: &str, theirs: Vec<u8>) -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/sessions");
    let (pi_file, log_file) = (folder.join("pi.jsonl"), folder.join("log.jsonl"));
    fs::create_dir_all(&folder)?;
    fs::write(&pi_file, &theirs)?;
    let (size, session) = (theirs.len(), Session::import(theirs)?.session);
    fs::write(&log_file, session.to_log())?;
    let (entries, ours) = (session.entries().len(), fs::metadata(&log_file)?.len());
    println!("{entries} entries: {} MB for Pi, {} MB as a log", size / 1_000_000, ours / 1_000_000);

    let mut pi = Command::new("node");
    pi.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/src/bin/session/pi.mjs"));
    pi.arg(pi_package).arg(&pi_file).arg(&folder);
    let mut contenders = vec![("Pi", pi)];
    for (how, file) in
        [("Loader", &log_file), ("load", &log_file), ("Importer", &pi_file), ("import", &pi_file)]
    {
        let mut command = Command::new(env::current_exe()?);
        command.args(["--open", how]).arg(file);
        contenders.push((how, command));
    }
    let mut best = vec![[f64::MAX; 5]; contenders.len()];
    for _ in 0..ROUNDS {
        for ((_, command), best) in contenders.iter_mut().zip(&mut best) {
            let figures: Figures =
                serde_json::from_slice(&command.stderr(io::stderr()).output()?.stdout)?;
            *best = std::array::from_fn(|at| figures[at].min(best[at]));
        }
    }
    println!(
        "{:10}{:>17}{:>17}{:>17}{:>17}{:>10}",
        "", "open ms", "1st context ms", "context ms", "peak MB", "messages"
    );
    for ((name, _), figures) in contenders.iter().zip(&best) {
        let cells =
            (0..4).map(|at| format!("{:>9.1} {:>6.1}x", figures[at], best[0][at] / figures[at]));
        println!("{name:10}{}{:>10}", cells.collect::<String>(), figures[4]);
    }
    Ok(())
}

fn open(how: &str, file: &str) -> Result<(), Box<dyn Error>> {
    let chunks = || fs::File::open(file).map(|file| io::BufReader::with_capacity(1 << 16, file));
    let start = Instant::now();
    let session = match how {
        "Loader" => {
            let mut loader = Loader::new();
            io::copy(&mut chunks()?, &mut loader)?;
            loader.finish()?.session
        }
        "Importer" => {
            let mut importer = Importer::new();
            io::copy(&mut chunks()?, &mut importer)?;
            importer.finish()?.session
        }
        "load" => Session::load(fs::read(file)?)?.session,
        _ => Session::import(fs::read(file)?)?.session,
    };
    let opened = millis(start);
    let contexts = [(); CONTEXTS].map(|()| {
        let start = Instant::now();
        black_box(session.context());
        millis(start)
    });
    let quickest = contexts.into_iter().fold(f64::MAX, f64::min);
    let figures: Figures =
        [opened, contexts[0], quickest, peak_mb()?, session.context().len() as f64];
    println!("{figures:?}");
    Ok(())
}

fn millis(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

fn peak_mb() -> Result<f64, Box<dyn Error>> {
    let status = fs::read_to_string("/proc/self/status")?;
    let kib = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
    Ok(kib.ok_or("no VmHWM")?.parse::<f64>()? * 1024.0 / 1e6)
}
