//! The sample sessions of Pi, Claude Code and Codex.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use hayloft::audit::{Auditor, Fault, draft};
use hayloft::handoff::Section::*;
use hayloft::handoff::{Handoff, Item};
use hayloft::message::Role;
use hayloft::session::Kind;
use hayloft::{Budget, Session};
use serde_json::Value;

use crate::{found, oracle};

fn samples() -> Vec<(PathBuf, String, Session)> {
    let data = std::env::var("HAYLOFT_DATA").expect("HAYLOFT_DATA is not set");
    let list = |path: PathBuf| fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = list(Path::new(&data).join("sessions")).flat_map(list).collect();
    paths.retain(|path| !path.to_string_lossy().contains(".expected."));
    paths.sort();
    let read = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let session = Session::import(text.clone()).unwrap().session;
        (path.file_name().unwrap().into(), text, session)
    };
    paths.into_iter().map(read).collect()
}

/// The paths of the edits that did not fail, straight from the lines of the file.
fn edited(file: &str) -> BTreeSet<String> {
    let (mut calls, mut paths) = (BTreeMap::new(), BTreeSet::new());
    for line in file.lines().filter_map(|line| line.parse::<Value>().ok()) {
        let blocks = line["message"]["content"].as_array().into_iter().flatten();
        for part in blocks.chain([&line["message"], &line["payload"]]) {
            let name = part["name"].as_str().unwrap_or_default().to_lowercase();
            if ["edit", "write", "multiedit"].contains(&&*name) {
                let path =
                    part["arguments"]["path"].as_str().or(part["input"]["file_path"].as_str());
                calls.insert(part["id"].to_string(), path.map(String::from));
            }
            if part["isError"] != true && part["is_error"] != true {
                let ids = ["toolCallId", "tool_use_id"].map(|key| part[key].to_string());
                paths.extend(ids.iter().filter_map(|id| calls.get(id)?.clone()));
            }
            let output = part["output"].as_str().and_then(|text| text.parse::<Value>().ok());
            let list =
                output.as_ref().and_then(|it| it["output"].as_str()?.strip_prefix("Success."));
            paths.extend(
                list.into_iter().flat_map(|it| it.lines().skip(1)).map(|it| it[2..].into()),
            );
        }
    }
    paths
}

#[test]
#[ignore = "needs the sample sessions, in the folder that HAYLOFT_DATA names"]
fn a_draft_within_five_thousand_tokens_names_every_changed_file() {
    let (budget, mut total) = (Budget::tokens(5_000), 0);
    for (name, file, session) in samples() {
        let text = draft(&session).render(&budget).text;
        let shown = Handoff::from_markdown(&text);
        let root = format!("{}/", session.info("cwd").unwrap_or_default());
        let paths = edited(&file);
        for path in paths.iter().map(|path| path.strip_prefix(&root).unwrap_or(path)) {
            assert!(shown[FilesChanged].iter().any(|item| item.text == path), "{name:?}: {path}");
        }
        assert!(budget.fits(&text));
        let (tokens, listed) = (budget.measure(&text), shown[FilesChanged].len());
        println!("{name:?}: {} edited, {listed} listed, {tokens} tokens", paths.len());
        total += paths.len();
    }
    assert!(total > 100, "{total}");
}

#[test]
#[ignore = "needs the sample sessions, in the folder that HAYLOFT_DATA names"]
fn any_one_deletion_is_found_and_nothing_in_the_intact_draft() {
    let mut total = 0;
    for (_, _, mut session) in samples() {
        let context = session.context();
        let prompts = context.entries().filter(|(_, message)| message.role == Role::User);
        let prompts: Vec<_> = prompts.filter_map(|(entry, _)| entry).collect();
        prompts.into_iter().rev().take(3).for_each(|entry| _ = session.pin(entry));
        let mut good = draft(&session);
        // Claude Code's "Errors and fixes" need no reason, and only the log proves a change.
        good[Failed].retain(|item| item.topic.is_empty());
        let unproven: Vec<_> = good[FilesChanged].extract_if(.., |item| item.age > 0).collect();
        good[Notes].extend(unproven);
        good[Decisions].push(Item::new("Keep the old API").with_detail("callers depend on it"));
        total += oracle::check_deletions(&session, &good);
    }
    println!("{total} deletions");
    assert!(total > 150, "{total}");
}

#[test]
#[ignore = "needs the sample sessions, in the folder that HAYLOFT_DATA names"]
fn the_real_summaries_are_clean_until_a_file_is_deleted() {
    let mut audited = 0;
    for (name, _, session) in samples() {
        for entry in session.entries() {
            let Kind::Compaction(summary) = entry.kind() else { continue };
            if summary.text.len() > 1_000 {
                let auditor = Auditor::new().before(entry);
                let report = auditor.audit(&session, &summary.text);
                assert!(report.is_clean(), "{name:?}: {report}");
                let files = &auditor.draft(&session)[FilesChanged];
                let proven: Vec<_> = files.iter().filter(|file| file.age == 0).collect();
                for file in &proven {
                    let base_name = file.text.rsplit('/').next().unwrap();
                    let report = auditor.audit(&session, summary.text.replace(base_name, ""));
                    assert!(found(&report).contains(&(Fault::MissingFile, &file.text)), "{file:?}");
                }
                println!("{name:?}, entry {}: {} files", entry.id(), proven.len());
                audited += 1;
            }
        }
    }
    assert!(audited >= 3);
}
