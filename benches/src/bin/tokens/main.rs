//! Fits the token weights, and measures their accuracy and speed.

#[path = "../../../../src/tokens/contexts.rs"]
mod contexts;
#[path = "../../../../src/tokens/weights.rs"]
mod weights;

mod accuracy;
mod corpus;
mod fit;
mod speed;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use hayloft::tokens::Family;

const USAGE: &str = "usage: tokens fit [FAMILY...] | accuracy [fit|tune|held] | speed [FILE...]";

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> ExitCode {
    let args: Vec<String> = env::args().skip(1).collect();
    let outcome = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["fit", ref names @ ..] => write_weights(names),
        ["accuracy"] => accuracy::report("held"),
        ["accuracy", split] => accuracy::report(split),
        ["speed", ref files @ ..] => speed::report(files),
        _ => Err(USAGE.into()),
    };
    if let Err(error) = outcome {
        eprintln!("tokens: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn write_weights(names: &[&str]) -> Outcome {
    let named: Vec<Family> = names.iter().map(|name| name.parse()).collect::<Result<_, _>>()?;
    if named.contains(&Family::CAUTIOUS) {
        return Err("cautious has no weights of its own".into());
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../src/tokens/weights");
    let pieces = corpus::load("fit")?;
    for family in corpus::fitted().filter(|family| named.is_empty() || named.contains(family)) {
        eprintln!("fitting {family}");
        fs::write(folder.join(format!("{family}.bin")), *fit::fit(&pieces, family))?;
    }
    Ok(())
}
