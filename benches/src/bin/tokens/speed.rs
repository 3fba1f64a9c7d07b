//! Races the estimator against a rival estimator and an exact tokenizer, on one thread.

use std::fs;
use std::hint::black_box;

use hayloft::tokens::{Counter, Family};
use hayloft_benches::{peak_heap, race};

use crate::Outcome;
use crate::corpus::{self, MIN_PIECE};

/// Times `files`, or with none the natural text of the held-out corpus.
pub fn report(files: &[&str]) -> Outcome {
    println!("| Text | MB | hayloft, MB/s | Heap | `tokenx-rs`, MB/s | `bpe-openai`, MB/s |");
    println!("| --- |{}", " ---: |".repeat(5));
    for file in files {
        let text = fs::read_to_string(file).map_err(|error| format!("{file}: {error}"))?;
        time(file, &[&text]);
    }
    if files.is_empty() {
        let mut pieces = corpus::load("held")?;
        pieces.retain(|piece| piece.is_natural() && piece.text.len() >= MIN_PIECE);
        let texts: Vec<&str> = pieces.iter().map(|piece| &*piece.text).collect();
        time("All, as one text", &[&texts.concat()]);
        time("All, a call for each piece", &texts);
        for category in ["prose", "python", "json", "agent_sessions", "base64", "ru", "zh"] {
            let of_kind = pieces.iter().filter(|piece| piece.category == category);
            let text: String = of_kind.map(|piece| &*piece.text).collect();
            if !text.is_empty() {
                time(category, &[&text]);
            }
        }
        time("One word, repeated", &[&"Retrying...\n".repeat(16_000)]);
        time_cautious(&texts);
    }
    Ok(())
}

fn time_cautious(texts: &[&str]) {
    let count = |family: Family| {
        black_box(texts.iter().map(|text| family.count(black_box(text))).sum::<usize>());
    };
    let times = race([&mut || count(Family::O200K), &mut || count(Family::CAUTIOUS)]);
    let [one, all] = times.map(|time| megabytes(texts) / time.as_secs_f64());
    println!("\nA call for each piece: `o200k` {one:.0} MB/s, `cautious` {all:.0} MB/s");
}

fn megabytes(texts: &[&str]) -> f64 {
    texts.iter().map(|text| text.len()).sum::<usize>() as f64 / 1e6
}

fn time(label: &str, texts: &[&str]) {
    let total = |count: &dyn Fn(&str) -> usize| {
        black_box(texts.iter().map(|text| count(black_box(text))).sum::<usize>());
    };
    let exact = bpe_openai::o200k_base();
    let mut ours = || total(&|text| Family::O200K.count(text));
    let heap = peak_heap(ours);
    let times = race([&mut ours, &mut || total(&tokenx_rs::estimate_token_count), &mut || {
        total(&|text| exact.count(text))
    }]);
    let megabytes = megabytes(texts);
    let [ours, tokenx, bpe] = times.map(|time| megabytes / time.as_secs_f64());
    let beside = |peer: f64| format!("{peer:.0} ({:.1}x)", ours / peer);
    println!(
        "| {label} | {megabytes:.1} | {ours:.0} | {heap} | {} | {} |",
        beside(tokenx),
        beside(bpe)
    );
}
