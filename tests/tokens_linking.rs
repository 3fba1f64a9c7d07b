//! A program that names one family links only its weights. This test is that program.

use std::path::Path;
use std::{env, fs};

use hayloft::tokens::{Counter, Family};

#[test]
fn only_the_named_family_is_linked() {
    assert!(Family::QWEN.count("linked") > 0);
    let program = fs::read(env::current_exe().unwrap()).unwrap();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tokens/weights");
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap());
    let linked: Vec<_> = files
        .filter(|file| memchr::memmem::find(&program, &fs::read(file.path()).unwrap()).is_some())
        .map(|file| file.file_name())
        .collect();
    assert_eq!(linked, ["qwen.bin"]);
}
