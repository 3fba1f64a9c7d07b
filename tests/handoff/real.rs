//! The summaries that Pi and Claude Code wrote in real sessions.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use hayloft::Budget;
use hayloft::handoff::Handoff;
use hayloft::handoff::Section::*;
use serde_json::Value;

use crate::oracle;

/// The headings that give way to ours.
const RENAMED: [&str; 13] = [
    "Goal",
    "Key Decisions Made",
    "Next Steps",
    "Commands",
    "Key Files",
    "User Preferences",
    "Primary Request and Intent",
    "All user messages",
    "Pending Tasks",
    "Current Work",
    "Optional Next Step",
    "Critical Context",
    "Key Decisions",
];

fn gather(path: &Path, summaries: &mut BTreeSet<String>) {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .for_each(|entry| gather(&entry.unwrap().path(), summaries));
    }
    for line in
        fs::read_to_string(path).unwrap().lines().filter_map(|line| line.parse::<Value>().ok())
    {
        let summary = match line["type"].as_str() {
            Some("compacted") => &line["payload"]["message"],
            _ if line["isCompactSummary"] == true => &line["message"]["content"],
            _ => &line["summary"],
        };
        summaries.extend(summary.as_str().filter(|text| !text.is_empty()).map(String::from));
    }
}

/// The letters and digits of each line, less its list number.
fn lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| {
        let numbered = line.trim_start().split_once(". ").filter(|(n, _)| n.parse::<u8>().is_ok());
        numbered.map_or(line, |(_, rest)| rest).replace(|c: char| !c.is_alphanumeric(), "")
    })
}

#[test]
#[ignore = "needs the sample sessions, in the folder that HAYLOFT_DATA names"]
fn every_real_summary_is_read_with_no_text_lost() {
    let data = std::env::var("HAYLOFT_DATA").expect("HAYLOFT_DATA is not set");
    let (mut summaries, mut long) = (BTreeSet::new(), 0);
    gather(&Path::new(&data).join("sessions"), &mut summaries);
    let renamed: Vec<_> = lines(&RENAMED.join("\n")).collect();
    for summary in &summaries {
        let handoff = Handoff::from_markdown(summary);
        let markdown = handoff.to_string();
        let kept: String = lines(&markdown).collect();
        let mut counts = BTreeMap::new();
        lines(summary)
            .filter(|line| !renamed.contains(line))
            .for_each(|line| *counts.entry(line).or_insert(0) += 1);
        for (line, count) in counts {
            assert!(kept.matches(&line).count() >= count, "lost {line}:\n{markdown}");
        }
        assert!(!markdown.contains("[quoted]"), "{markdown}");
        oracle::check_round_trips(&handoff);
        (0..4_000)
            .step_by(97)
            .for_each(|limit| oracle::check_budget(&handoff, &Budget::tokens(limit)));
        if summary.len() > 1_000 {
            long += 1;
            assert!(!handoff[Goal].is_empty() && !handoff[NextSteps].is_empty(), "{markdown}");
            assert!(handoff[Decisions].iter().all(|item| !item.detail.is_empty()), "{markdown}");
            println!("{} bytes in, {} out: {handoff:?}", summary.len(), markdown.len());
        }
    }
    println!("{} summaries", summaries.len());
    assert!(long >= 3);
}
