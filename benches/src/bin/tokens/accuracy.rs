//! Prints the library's errors against the reference counts, as Markdown tables.

use std::collections::BTreeMap;

use hayloft::tokens::{Counter, Family};

use crate::Outcome;
use crate::corpus::{self, MIN_PIECE, Piece};

/// One piece's figures, in per cent above the reference count.
struct Score {
    estimate: f64,
    upper: f64,
}

type ByCategory<'a> = BTreeMap<&'a str, Vec<Score>>;

/// One family's scores.
struct Scores<'a> {
    natural: ByCategory<'a>,
    unusual: ByCategory<'a>,
    /// Natural text below the smallest piece.
    short: ByCategory<'a>,
}

pub fn report(split: &str) -> Outcome {
    let pieces = corpus::load(split)?;
    let all: Vec<Scores> = Family::ALL.iter().map(|&family| score(&pieces, family)).collect();
    let row = |label: &str, cell: &dyn Fn(&Scores) -> String| {
        let cells: Vec<String> = all.iter().map(cell).collect();
        println!("| {label} | {} |", cells.join(" | "));
    };
    let figure = |label: &str, figure: &dyn Fn(&Scores) -> f64| {
        row(label, &|scores| format!("{:.1}", figure(scores)));
    };

    let natural = &all[0].natural;
    let count = natural.values().flatten().count();
    println!("{count} pieces in {} categories", natural.len());
    heading("Per cent");
    figure("Mean error", &|s| mean(s.natural.values().map(|c| mean_error(c))));
    figure("95th percentile", &|s| percentile_95(&s.natural));
    figure("Worst category", &|s| worst(&s.natural));
    figure("Upper figure: pieces covered", &|s| covered(&s.natural));
    figure("Upper figure: mean excess", &|s| excess(&s.natural));
    figure("Under 200 bytes: mean error", &|s| mean(s.short.values().map(|c| mean_error(c))));
    figure("Under 200 bytes: covered", &|s| covered(&s.short));

    heading("Lowest / median / highest, per cent");
    for &category in all[0].unusual.keys() {
        row(&category[1..], &|s| spread(&s.unusual[category]));
    }
    heading("Over 25% under / over the upper figure, per cent of pieces");
    for (&category, scores) in &all[0].unusual {
        row(&format!("{} ({})", &category[1..], scores.len()), &|s| misses(&s.unusual[category]));
    }
    heading("Mean error, per cent");
    for &category in natural.keys() {
        figure(category, &|s| mean_error(&s.natural[category]));
    }
    Ok(())
}

fn score(pieces: &[Piece], family: Family) -> Scores<'_> {
    let [mut natural, mut unusual, mut short] = [const { ByCategory::new() }; 3];
    for piece in pieces {
        let group = match (piece.is_natural(), piece.text.len() >= MIN_PIECE) {
            (true, true) => &mut natural,
            (false, true) => &mut unusual,
            (true, false) => &mut short,
            (false, false) => continue,
        };
        let truth = piece.tokens(family).len().max(1) as f64;
        let above = |figure: usize| 100.0 * (figure as f64 / truth - 1.0);
        group.entry(&piece.category).or_default().push(Score {
            estimate: above(family.count(&piece.text)),
            upper: above(family.upper(&piece.text)),
        });
    }
    Scores { natural, unusual, short }
}

fn heading(label: &str) {
    let names: Vec<&str> = Family::ALL.iter().map(|family| family.name()).collect();
    println!("\n| {label} | {} |", names.join(" | "));
    println!("| --- |{}", " ---: |".repeat(names.len()));
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

fn mean_error(scores: &[Score]) -> f64 {
    mean(scores.iter().map(|score| score.estimate.abs()))
}

fn percentile_95(scores: &ByCategory) -> f64 {
    let errors = sorted(scores.values().flatten().map(|score| score.estimate.abs()));
    errors[errors.len() * 95 / 100]
}

fn worst(scores: &ByCategory) -> f64 {
    scores.values().map(|scores| mean_error(scores)).fold(0.0, f64::max)
}

fn covered(scores: &ByCategory) -> f64 {
    mean(scores.values().flatten().map(|s| if s.upper >= 0.0 { 100.0 } else { 0.0 }))
}

fn excess(scores: &ByCategory) -> f64 {
    mean(scores.values().flatten().map(|score| score.upper))
}

fn spread(scores: &[Score]) -> String {
    let errors = sorted(scores.iter().map(|score| score.estimate));
    format!(
        "{:+.0} / {:+.0} / {:+.0}",
        errors[0],
        errors[errors.len() / 2],
        errors[errors.len() - 1]
    )
}

fn misses(scores: &[Score]) -> String {
    let share =
        |miss: fn(&Score) -> bool| mean(scores.iter().map(|s| if miss(s) { 100.0 } else { 0.0 }));
    format!("{:.1} / {:.1}", share(|s| s.estimate < -25.0), share(|s| s.upper < 0.0))
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}
