//! Loads what `benches/corpus/build.py` built, with a reference count for each family.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use hayloft::tokens::Family;
use serde::Deserialize;

/// The targets are for pieces of this many bytes and up.
pub const MIN_PIECE: usize = 200;

#[derive(Deserialize)]
pub struct Piece {
    #[serde(skip)]
    pub category: String,
    pub text: String,
    /// Token lengths in bytes, for the families whose reference runs in Python.
    tokens: BTreeMap<String, Vec<u16>>,
}

impl Piece {
    /// Random, repeated and garbled text is kept out of the averages.
    pub fn is_natural(&self) -> bool {
        !self.category.starts_with('_')
    }

    /// The length in bytes of each of the reference's tokens.
    pub fn tokens(&self, family: Family) -> Vec<u16> {
        let encoding = match family.name() {
            "o200k" => "o200k_base",
            "cl100k" => "cl100k_base",
            "qwen" => "qwen2",
            "deepseek" => "deepseek_v3",
            "cautious" => return self.most_tokens(),
            name => return self.tokens[name].clone(),
        };
        let bpe = tiktoken::get_encoding(encoding).expect("every vocabulary is a default feature");
        let length = |token| bpe.decode(&[token]).len() as u16;
        bpe.encode(&self.text).into_iter().map(length).collect()
    }

    fn most_tokens(&self) -> Vec<u16> {
        fitted().map(|family| self.tokens(family)).max_by_key(Vec::len).unwrap_or_default()
    }
}

/// The families that have weights of their own.
pub fn fitted() -> impl Iterator<Item = Family> {
    Family::ALL.iter().copied().filter(|&family| family != Family::CAUTIOUS)
}

/// The pieces of `fit`, `tune` or `held`, by category.
pub fn load(split: &str) -> Result<Vec<Piece>, Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/corpus");
    let mut pieces = Vec::new();
    for folder in entries(&root.join(split))? {
        let category = folder.file_name().unwrap_or_default().to_string_lossy();
        let files = entries(&folder)?;
        for file in files.iter().filter(|file| file.extension() == Some("json".as_ref())) {
            let source: Vec<Piece> = serde_json::from_slice(&fs::read(file)?)?;
            pieces.extend(
                source.into_iter().map(|piece| Piece { category: category.to_string(), ..piece }),
            );
        }
    }
    Ok(pieces)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let paths = fs::read_dir(folder).and_then(|dir| dir.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        paths.map_err(|error| format!("{}: {error}; build the corpus first", folder.display()))?;
    paths.sort();
    Ok(paths)
}
