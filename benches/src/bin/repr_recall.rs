//! The share of a file's distinct key paths that 1,000 characters show, beside `headson`.
//!
//! Usage: `repr_recall [--each] FILE...`
//!
//! A path is the keys from the top to a value, with list indices left out. It is scored twice:
//! shown if every key on it stands in the text as a word, and shown if its last key does.

mod repr_peer;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;

use hayloft::Repr;
use headson::InputKind;
use serde_json::{Deserializer, Value};

const SCORES: [&str; 2] = ["every key", "last key"];

type Path<'a> = Vec<&'a str>;

/// Our recall and the peer's.
type Pair = [f64; 2];

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, files): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|arg| arg == "--each");
    let mut scores = [Vec::new(), Vec::new()];
    for file in &files {
        let Some(pairs) = score(file).map_err(|error| format!("{file}: {error}"))? else {
            println!("{file}: no keys");
            continue;
        };
        if !flags.is_empty() {
            let cells =
                pairs.map(|[ours, peer]| format!("{:5.1}% {:5.1}%", ours * 100.0, peer * 100.0));
            println!("{}  {file}", cells.join("   "));
        }
        scores.iter_mut().zip(pairs).for_each(|(all, pair)| all.push(pair));
    }
    SCORES.iter().zip(&scores).for_each(|(name, pairs)| summarise(name, pairs));
    Ok(())
}

fn score(file: &str) -> Result<Option<[Pair; 2]>, Box<dyn Error>> {
    let json = std::fs::read(file)?;
    let documents: Vec<Value> =
        Deserializer::from_slice(&json).into_iter().collect::<Result<_, _>>()?;
    let mut paths = BTreeSet::new();
    documents.iter().for_each(|document| gather(document, &mut Vec::new(), &mut paths));
    let ours = Repr::default().json(&json)?.text;
    let input = if documents.len() > 1 { InputKind::Jsonl(json) } else { InputKind::Json(json) };
    let peer = repr_peer::headson(input, 1_000)?;
    let [ours, peer] = [ours, peer].map(|text| recall(&text, &paths));
    Ok((!paths.is_empty()).then_some([0, 1].map(|score| [ours[score], peer[score]])))
}

fn gather<'a>(value: &'a Value, path: &mut Path<'a>, paths: &mut BTreeSet<Path<'a>>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| gather(item, path, paths)),
        Value::Object(entries) => {
            for (key, value) in entries {
                path.push(key);
                paths.insert(path.clone());
                gather(value, path, paths);
                path.pop();
            }
        }
        _ => {}
    }
}

fn recall(text: &str, paths: &BTreeSet<Path<'_>>) -> [f64; 2] {
    let mut known = BTreeMap::new();
    let mut shown = [0_u32; 2];
    for path in paths {
        let found: Vec<bool> = path
            .iter()
            .map(|&key| *known.entry(key).or_insert_with(|| has_word(text, key)))
            .collect();
        shown[0] += u32::from(!found.contains(&false));
        shown[1] += u32::from(found.ends_with(&[true]));
    }
    shown.map(|shown| f64::from(shown) / paths.len() as f64)
}

fn has_word(text: &str, word: &str) -> bool {
    let joins = |char: char| char.is_alphanumeric() || char == '_';
    text.match_indices(word)
        .any(|(at, _)| !text[..at].ends_with(joins) && !text[at + word.len()..].starts_with(joins))
}

fn summarise(name: &str, pairs: &[Pair]) {
    let mean =
        |side: usize| pairs.iter().map(|pair| pair[side]).sum::<f64>() * 100.0 / pairs.len() as f64;
    let below = pairs.iter().filter(|[ours, peer]| ours < peer).count();
    let mut ratios: Vec<f64> =
        pairs.iter().filter(|[_, peer]| *peer < 0.5).map(|[ours, peer]| ours / peer).collect();
    ratios.sort_by(f64::total_cmp);
    println!(
        "{name}: mean {:.1}% against {:.1}%; below headson on {below} of {} files",
        mean(0),
        mean(1),
        pairs.len()
    );
    if let Some(least) = ratios.first() {
        let doubled = ratios.iter().filter(|&&ratio| ratio >= 2.0).count();
        let (count, median) = (ratios.len(), ratios[ratios.len() / 2]);
        println!(
            "  where it shows under half: 2x or more on {doubled} of {count}, median {median:.1}x, least {least:.1}x"
        );
    }
}
