//! Real sessions, beside what their own harnesses make of them.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use hayloft::import::Format;
use hayloft::session::Repair;

use super::*;

/// The sessions in a folder. There is at least one.
fn samples(folder: &str) -> Vec<PathBuf> {
    let data = std::env::var("HAYLOFT_DATA").expect("HAYLOFT_DATA is not set");
    let files = fs::read_dir(Path::new(&data).join("sessions").join(folder)).unwrap();
    let mut files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    files.retain(|file| !file.to_str().unwrap().contains(".expected."));
    assert!(!files.is_empty());
    files
}

fn json_lines(file: impl AsRef<Path>) -> Vec<Value> {
    let text = fs::read_to_string(file).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn stem(file: &Path) -> &str {
    file.to_str().unwrap().trim_end_matches(".jsonl").trim_end_matches(".v3")
}

fn read(file: &Path) -> Imported {
    Session::import(fs::read(file).unwrap()).unwrap()
}

#[test]
#[ignore = "needs the sample sessions, in the folder that HAYLOFT_DATA names"]
fn every_sample_is_recognised_and_converts_to_a_fixed_point() {
    let formats =
        [("pi", Format::Pi), ("claude-code", Format::ClaudeCode), ("codex", Format::Codex)];
    for (folder, format) in formats {
        for file in samples(folder) {
            assert_eq!(read(&file).format, format);
            oracle::check(&fs::read(file).unwrap(), 4_093);
        }
    }
}

#[test]
#[ignore = "needs the sample sessions, in the folder that HAYLOFT_DATA names"]
fn every_leaf_has_pi_s_context_model_and_thinking_level() {
    let mut leaves = 0;
    for file in samples("pi") {
        let Imported { session, damage, .. } = read(&file);
        assert_eq!(damage, []);
        let answers = format!("{}.expected.jsonl", stem(&file));
        if !fs::exists(&answers).unwrap() {
            continue;
        }
        // Version 1 has no ids, but its lines are in the order of its migrated twin's.
        let twin = json_lines(format!("{}.v3.jsonl", stem(&file)));
        let ids: Vec<_> = twin[1..].iter().map(|line| &line["id"]).collect();
        for answer in json_lines(answers) {
            let leaf =
                session.entries().nth(ids.iter().position(|&id| *id == answer["leaf"]).unwrap());
            let context = session.context_at(leaf.unwrap().id()).unwrap();
            let entries = context.entries().filter_map(|(entry, _)| entry);
            let ours: Value =
                entries.map(|entry| ids[entry.number() as usize - 1].clone()).collect();
            assert_eq!(ours, answer["context"], "{file:?} {}", answer["leaf"]);
            assert_eq!(context.model(), answer["model"]["modelId"].as_str());
            assert_eq!(context.setting("thinking").unwrap_or("off"), answer["thinkingLevel"]);
            leaves += 1;
        }
    }
    println!("{leaves} leaves");
    assert!(leaves > 300);
}

/// Whether each block is a call or a result, and its text or else its call's id.
fn gists(entry: &Entry) -> Vec<(bool, &str)> {
    if let Kind::Compaction(summary) = entry.kind() {
        return vec![(false, &summary.text)];
    }
    let gists = entry.message().unwrap().blocks.iter().map(|block| match &block.content {
        Content::Result(result) => (true, result.call_id.as_str()),
        Content::Text(text) => (false, text.as_str()),
        Content::Reasoning(reasoning) => (false, reasoning.text.as_str()),
        Content::Call(call) => (true, call.id.as_str()),
        _ => (false, ""),
    });
    gists.collect()
}

fn gists_of_line(line: &Value) -> impl Iterator<Item = (bool, &str)> {
    let content = &line["message"]["content"];
    let gists = content.as_array().into_iter().flatten().map(|block| {
        let gist =
            ["text", "thinking", "tool_use_id", "id"].iter().find_map(|&key| block[key].as_str());
        (block["type"] == "tool_result" || block["type"] == "tool_use", gist.unwrap_or(""))
    });
    gists.chain(content.as_str().map(|text| (false, text)))
}

/// The texts in order, and the ids of the calls and results, sorted. Claude Code's reader puts the
/// parallel calls that it recovers after their reply's others, and we keep the order of the file.
fn sides<'s>(blocks: impl Iterator<Item = (bool, &'s str)>) -> [Vec<&'s str>; 2] {
    let mut sides = [Vec::new(), Vec::new()];
    blocks.for_each(|(is_id, gist)| sides[usize::from(is_id)].push(gist));
    sides[1].sort_unstable();
    sides
}

#[test]
#[ignore = "needs the sample sessions, in the folder that HAYLOFT_DATA names"]
fn the_context_has_the_blocks_of_claude_code_s_chain() {
    let mut chains = 0;
    for file in samples("claude-code") {
        let Ok(answer) = fs::read(format!("{}.expected.json", stem(&file))) else { continue };
        let (answer, lines) =
            (serde_json::from_slice::<Value>(&answer).unwrap(), json_lines(&file));
        let by_id: HashMap<_, _> = lines.iter().map(|line| (&line["uuid"], line)).collect();
        let chain = answer["chain"].as_array().unwrap().iter().map(|id| by_id[id]);
        let theirs = sides(chain.flat_map(gists_of_line));

        let session = read(&file).session;
        let context = session.context();
        let entries = context.entries().filter_map(|(entry, _)| session.get(entry?));
        assert_eq!(sides(entries.flat_map(gists)), theirs, "{file:?}");
        for repair in context.repairs() {
            let is_unanswered = |id: &str| theirs[1].iter().filter(|&&it| it == id).count() == 1;
            assert!(
                matches!(repair, Repair::MissingResult(_, id) if is_unanswered(id)),
                "{repair}"
            );
        }

        let messages = lines.iter().map(|line| &line["message"]);
        let requests =
            messages.filter(|it| it["usage"].is_object() && it["model"] != "<synthetic>");
        let requests: HashSet<_> = requests.map(|message| &message["id"]).collect();
        assert_eq!(
            replies(&session).iter().filter(|it| it.usage.is_some()).count(),
            requests.len()
        );
        chains += 1;
    }
    assert!(chains >= 4);
}

#[test]
#[ignore = "needs the sample sessions, in the folder that HAYLOFT_DATA names"]
fn a_rollout_s_replies_add_up_to_its_running_total() {
    let file =
        samples("codex").into_iter().find(|file| file.ends_with("toolpath-python.jsonl")).unwrap();
    let (Imported { session, damage, .. }, lines) = (read(&file), json_lines(&file));
    let total = lines
        .iter()
        .rev()
        .find_map(|it| it["payload"]["info"]["total_token_usage"]["total_tokens"].as_u64());
    let usages = replies(&session).into_iter().map(|reply| reply.usage.unwrap());
    assert_eq!(Some(usages.map(|usage| usage.prompt() + usage.output).sum()), total);
    let context = session.context();
    assert_eq!((&damage[..], context.repairs()), (&[][..], &[][..]));
    let calls = lines
        .iter()
        .filter(|it| it["type"] == "response_item")
        .filter_map(|it| it["payload"]["name"].as_str());
    assert!(context.messages().flat_map(Message::calls).map(|call| call.name.as_str()).eq(calls));
}
