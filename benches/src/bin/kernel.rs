//! The kernel's start and round trip beside ipykernel's, and its memory under a flood of output.
//!
//! Usage: kernel PYTHON [--no-flood]
//!
//! Both run on PYTHON, which needs `benches/kernel/requirements.txt`. Memory is read from `/proc`.

#[path = "../../../examples/host/mod.rs"]
mod host;

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use hayloft::kernel::{Kernel, Request, Status};
use host::Host;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const TURNS: usize = 25;
const TRIPS: usize = 40;
const CELL: &str = "n += 1; n";

fn main() -> Result<()> {
    let python = std::env::args().nth(1).ok_or("usage: kernel PYTHON [--no-flood]")?;
    let mut peer = Peer::spawn(&python)?;
    let [mut starts, mut trips] = [0, 1].map(|_| [Vec::new(), Vec::new()]);
    // They take turns, so a busy spell slows both alike.
    for _ in 0..TURNS {
        let host = Host::new(Kernel::new().python(&python));
        starts[0].push(time(&host, "n = 0")?);
        for _ in 0..TRIPS {
            trips[0].push(time(&host, CELL)?);
        }
        drop(host);
        starts[1].push(peer.time("start")?);
        for _ in 0..TRIPS {
            trips[1].push(peer.time(CELL)?);
        }
        peer.time("stop")?;
    }
    peer.process.wait()?;

    println!("{:28}{:>10}{:>11}{:>7}", "In ms", "hayloft", "ipykernel", "ratio");
    compare("start and a cell", starts);
    compare("round trip", trips);
    if std::env::args().any(|arg| arg == "--no-flood") {
        return Ok(());
    }
    [1_000, 100].into_iter().try_for_each(|width| flood(&python, width))
}

fn time(host: &Host, request: impl Into<Request>) -> Result<f64> {
    let began = Instant::now();
    match host.run(request)? {
        reply if reply.status == Status::Done => Ok(began.elapsed().as_secs_f64()),
        reply => Err(reply.text.into()),
    }
}

fn compare(name: &str, mut times: [Vec<f64>; 2]) {
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    for (which, at) in [("best", 0), ("median", times[0].len() / 2)] {
        let (name, ours, theirs) = (format!("{name}, {which}"), times[0][at], times[1][at]);
        println!("{name:28}{:10.3}{:11.3}{:7.1}", ours * 1e3, theirs * 1e3, theirs / ours);
    }
}

fn flood(python: &str, width: usize) -> Result<()> {
    let host = Host::new(Kernel::new().python(python).timeout(Duration::from_secs(600)));
    let worker = host.run("import os; os.getpid()")?.text;
    let seconds =
        time(&host, format!("for n in range(10**9 // {width}): print(f'{{n:{}}}')", width - 1))?;
    let [worker, host] = [peak_megabytes(&worker)?, peak_megabytes("self")?];
    println!("1 GB in lines of {width}: {seconds:.1} s, worker {worker:.1} MB, host {host:.1} MB");
    Ok(())
}

fn peak_megabytes(process: &str) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no VmHWM")?;
    Ok(peak.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0 / 1e6)
}

/// ipykernel's client, which times itself.
struct Peer {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Peer {
    fn spawn(python: &str) -> Result<Self> {
        let mut process = Command::new(python)
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/kernel/peer.py"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(process.stdout.take().ok_or("no pipe")?);
        Ok(Self { process, answers })
    }

    fn time(&mut self, order: &str) -> Result<f64> {
        writeln!(self.process.stdin.as_ref().ok_or("no pipe")?, "{order}")?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        Ok(answer.trim().parse().map_err(|_| "ipykernel gave no answer")?)
    }
}
