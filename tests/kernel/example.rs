//! The `kernel` example and the kernel's part of the tour, run as a user would.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Child;

use serde_json::{Value, json};

use crate::python::{await_death, empty_folder, program};
use crate::run::{command, streams};
use crate::shows;

fn spawn(example: &str, args: &[&str], folder: &Path) -> Child {
    command(example, args).current_dir(folder).spawn().unwrap()
}

/// Its standard output, or its standard error if it failed.
fn kernel(args: &[&str], input: impl AsRef<[u8]>, folder: &Path) -> Result<String, String> {
    let mut child = spawn("kernel", &[&["--python", &program()], args].concat(), folder);
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let (succeeded, out, err) = streams(child.wait_with_output().unwrap());
    if succeeded { Ok(out) } else { Err(err) }
}

#[test]
fn each_cell_gets_one_object_however_the_file_was_saved() {
    let script = "# %% Load\nx = '''a\nb'''\n# %%time is no separator\n#%%\n\n# %%  \nx\n# %%\n\n";
    let done = |text| json!({"text": text, "status": "done", "state_lost": false});
    let windows = format!("\u{feff}{}", script.replace('\n', "\r\n"));
    for script in [script.into(), windows, script.replace('\n', "\r")] {
        let lines = kernel(&["--json"], script, Path::new(".")).unwrap();
        let objects: Vec<Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!(objects, [done(""), done(""), done(r#""a\nb""#)]);
    }
}

#[test]
fn the_options_reach_the_kernel() {
    let script = "x = 7\nwhile True: print(x)\n# %%\n%variables";
    let text = kernel(&["--chars", "400", "--timeout", "1"], script, Path::new(".")).unwrap();
    shows(&text, &["timed out after 1 s", "]\nx = 7\n"]);
    assert!(text.chars().count() <= 400 + "\nx = 7\n".len(), "{text}");
}

#[test]
fn a_refusal_is_one_line() {
    for (args, input, message) in [
        (&["--timeout", "nan"][..], &b""[..], "seconds above zero"),
        (&["--chars", "-1"], b"", "invalid digit"),
        (&["--python", "no-such-python"], b"1", "cannot start no-such-python"),
        (&[], b"1\n'caf\xe9'", "line 2: stream did not contain valid UTF-8"),
    ] {
        let error = kernel(args, input, Path::new(".")).unwrap_err();
        assert!(error.starts_with("kernel: ") && error.lines().count() == 1, "{error}");
        shows(error, &[message]);
    }
}

#[test]
fn files_in_the_working_directory_are_importable_and_shadow_nothing() {
    let folder = empty_folder("shadows");
    for name in ["json", "select", "signal", "token", "traceback", "ast", "asyncio", "keyword"] {
        fs::write(folder.join(format!("{name}.py")), "raise SystemExit('shadowed')").unwrap();
    }
    fs::write(folder.join("worker.py"), "own = 7").unwrap();
    let script = "import asyncio, worker\nawait asyncio.sleep(0, worker.own)\n# %%\n[][0]";
    shows(kernel(&[], script, &folder).unwrap(), &["7\nTraceback", "    [][0]", "IndexError"]);
}

#[test]
fn a_worker_in_a_c_loop_does_not_outlive_a_killed_host() {
    let mut host = spawn("kernel", &["--python", &program()], Path::new("."));
    let script = "import os, subprocess\n\
        print(os.getpid(), subprocess.Popen(['sleep', '999']).pid)\n# %%\n\
        os.kill(os.getppid(), 9); sum(range(10**13))\n# %%\n";
    host.stdin.as_mut().unwrap().write_all(script.as_bytes()).unwrap();
    let pids = BufReader::new(host.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(!host.wait().unwrap().success());
    pids.split(' ').for_each(await_death);
}

#[test]
#[ignore = "walks 100,000 files, and needs rustc"]
fn the_tour_keeps_the_paths_out_of_the_context() {
    let output = spawn("tour", &[], Path::new(".")).wait_with_output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let (_, python) = text.split_once(">>> ").unwrap();
    let (_, seen) = python.rsplit_once("characters ").unwrap();
    assert!(seen.split(',').next().unwrap().parse::<u32>().unwrap() < 1_500, "{python}");
    assert!(!python.contains("Traceback") && !python.contains("timed out"), "{python}");
}
