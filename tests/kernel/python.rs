//! A real Python, and the checks that the tests make of it.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use hayloft::kernel::{Kernel, Reply, Request, Status};
use rustix::process::{Pid, Signal, kill_process};

use crate::host::Host;
use crate::shows;

pub fn program() -> String {
    env::var("HAYLOFT_PYTHON").unwrap_or_else(|_| "python3".into())
}

/// A kernel that has `x = 42` and some common imports.
pub fn start() -> Host {
    start_with(Kernel::new().timeout(Duration::from_secs(300)))
}

pub fn start_with(kernel: Kernel) -> Host {
    let host = Host::new(kernel.python(program()));
    host.gives("import os, signal, subprocess, sys, threading, time; x = 42", "");
    host
}

/// A cell that is stopped early, though not before a busy machine has let it get going.
pub fn brief(code: &str) -> Request {
    Request::run(code).timeout(Duration::from_secs(1))
}

impl Host {
    #[track_caller]
    pub fn gives(&self, request: impl Into<Request>, text: &str) {
        let reply = self.run(request).unwrap();
        assert_eq!((&*reply.text, reply.status, reply.state_lost), (text, Status::Done, false));
    }

    #[track_caller]
    pub fn ends(&self, request: impl Into<Request>, status: Status, parts: &[&str]) -> Reply {
        let reply = self.run(request).unwrap();
        assert_eq!(reply.status, status, "{reply}");
        assert!(!reply.text.contains("<kernel "), "{reply}");
        shows(&reply, parts);
        reply
    }

    #[track_caller]
    pub fn is_intact(&self) {
        self.gives("print('in step'); x", "in step\n42");
    }
}

pub fn send(pid: &str, signal: Signal) {
    kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap(), signal).unwrap();
}

/// Returns once the process is dead, and fails if it lives on.
#[track_caller]
pub fn await_death(pid: &str) {
    let pid: u32 = pid.trim().parse().unwrap();
    for _ in 0..600 {
        let ps = Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output().unwrap();
        if matches!(ps.stdout.trim_ascii(), [] | [b'Z', ..]) {
            return;
        }
        thread::sleep(Duration::from_millis(100));
    }
    panic!("process {pid} is still alive");
}

pub fn empty_folder(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}
