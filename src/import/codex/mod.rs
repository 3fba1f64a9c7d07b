//! Codex's rollouts: a list of the items that the model saw, among events that mostly repeat them.

mod compaction;
mod history;
mod item;

use alloc::boxed::Box;

use history::History;

use super::Imported;
use super::fields::{THINKING, custom, gather, setting, spoken};
use super::reader::{Reader, Repeats, issuer};
use crate::jsonl::{Record, Value};
use crate::message::{Reply, Role, Stop, Text, Usage};
use crate::session::Kind;
use item::Item;

pub(super) const SOURCE: &str = "codex";

pub(super) fn recognises(record: Value<'_>) -> bool {
    let kinds = ["session_meta", "turn_context", "response_item", "event_msg", "compacted"];
    match record.get("type") {
        Some(kind) => kind.is_any(&kinds) && record.get("payload").is_some_and(Value::is_object),
        None => is_bare_header(record) || record.has_string("record_type", "state"),
    }
}

/// The first rollouts had this header, and then items with nothing around them.
fn is_bare_header(record: Value<'_>) -> bool {
    ["id", "timestamp", "instructions"].iter().all(|name| record.has(name))
}

pub(super) struct Codex {
    history: History,
    repeats: Repeats,
    has_header: bool,
    /// What the next reply is made by.
    maker: Reply,
    /// The model and the effort that this branch has recorded.
    recorded: [Option<Text>; 2],
    /// The running total of the last token count.
    total: Option<Usage>,
    /// How many bytes of a tool's output the model was shown.
    output_limit: Option<usize>,
}

impl Default for Codex {
    fn default() -> Self {
        Self {
            history: History::default(),
            repeats: Repeats::default(),
            has_header: false,
            maker: Reply::new(issuer("responses", "openai"), Text::default()),
            recorded: [None, None],
            total: None,
            output_limit: None,
        }
    }
}

impl Reader for Codex {
    fn recognises(&self, value: Value<'_>) -> bool {
        recognises(value)
    }

    fn record(&mut self, record: Record<'_>, out: &mut Imported) {
        let value = record.value;
        let is_count = value.get("payload").is_some_and(|it| it.has_string("type", "token_count"));
        if !is_count && self.repeats.is_repeat(record, out) {
            return;
        }
        self.history.now = out.time(record);
        match (&*value.str_of("type"), value.get("payload")) {
            ("session_meta", Some(header)) => self.header(header, out),
            ("turn_context", Some(turn)) => self.turn_context(turn),
            ("response_item", Some(item)) => self.item(item, record.line, out),
            ("event_msg", Some(event)) => self.event(event, out),
            ("compacted", Some(compacted)) => self.history.compact(compacted, &self.maker),
            ("", _) if is_bare_header(value) => self.header(value, out),
            ("", _) if value.has("record_type") => {}
            ("", _) => out.reject(record, "it has no \"type\""),
            (kind, Some(payload)) => {
                self.history.add(custom(SOURCE, kind, Some(payload.json())));
            }
            (_, None) if value.has("payload") => out.reject(record, "it has no \"payload\""),
            (_, None) => self.item(value, record.line, out),
        }
    }

    fn finish(self: Box<Self>, out: &mut Imported) {
        self.history.build(&mut out.session);
    }
}

impl Codex {
    /// A fork repeats its parent's header after its own.
    fn header(&mut self, header: Value<'_>, out: &mut Imported) {
        if core::mem::replace(&mut self.has_header, true) {
            return;
        }
        let facts = [
            ("cwd", "cwd"),
            ("source_id", "id"),
            ("source_version", "cli_version"),
            ("started", "timestamp"),
            ("forked_from", "forked_from_id"),
        ];
        out.take_info(header, &facts);
        if let Some(git) = header.get("git") {
            out.take_info(git, &[("git_branch", "branch")]);
        }
        if let Some(provider) = header.text_of("model_provider") {
            self.maker.issuer = issuer("responses", &provider);
        }
        let rest = gather(header.others(&["base_instructions", "instructions"]));
        self.history.add(custom(SOURCE, "session_meta", rest));
        let base = header.get("base_instructions").map(|it| it.get("text").unwrap_or(it));
        if let Some(text) = base.and_then(Value::text).filter(|text| !text.is_empty()) {
            self.history.add_instructions(spoken(Role::System, alloc::vec![text.into()]));
        }
    }

    fn turn_context(&mut self, turn: Value<'_>) {
        if let Some(model) = turn.text_of("model") {
            self.maker.model = model.clone();
            if self.recorded[0].replace(model.clone()).as_ref() != Some(&model) {
                self.history.add(Kind::Model(model).into());
            }
        }
        if let Some(effort) = turn.text_of("effort")
            && self.recorded[1].replace(effort.clone()).as_ref() != Some(&effort)
        {
            self.history.add(setting(THINKING, effort));
        }
        self.output_limit = turn.get("truncation_policy").and_then(output_limit);
    }

    fn item(&mut self, value: Value<'_>, line: u64, out: &mut Imported) {
        match item::read(value) {
            Ok(Item::Reply(blocks)) => self.history.reply(blocks, &self.maker),
            Ok(Item::Output(body)) => self.history.output(body, self.output_limit),
            Ok(Item::Input(body)) => self.history.input(body),
            Ok(Item::Other(body)) => _ = self.history.add(body),
            Err(member) => {
                out.unreadable(line, member);
                self.history.add(custom(SOURCE, "response_item", Some(value.json())));
            }
        }
    }

    fn event(&mut self, event: Value<'_>, out: &mut Imported) {
        let kind = event.str_of("type");
        match &*kind {
            "token_count" => return self.token_count(event),
            "task_started" | "turn_started" => return self.history.end_turn(Stop::Complete),
            "thread_name_updated" => return out.session.set_name(&*event.str_of("thread_name")),
            "thread_rolled_back" => {
                self.recorded = [None, None];
                return self.history.roll_back(event.count_of("num_turns").unwrap_or(0));
            }
            "turn_aborted" => self.history.end_turn(Stop::Interrupted),
            "error" => self.history.end_turn(Stop::Error),
            "entered_review_mode"
            | "exited_review_mode"
            | "thread_goal_updated"
            | "undo_completed" => {}
            _ => return,
        }
        self.history.add(custom(SOURCE, &kind, gather(event.others(&["type"]))));
    }

    /// The event is repeated whenever the rate limits change.
    fn token_count(&mut self, event: Value<'_>) {
        let part = |name| event.get("info")?.get(name).map(usage);
        let Some(last) = part("last_token_usage").filter(|last| last.prompt() > 0) else { return };
        let total = part("total_token_usage").unwrap_or(last);
        if self.total.replace(total) != Some(total) {
            self.history.count(last);
        }
    }
}

/// Codex counts cached tokens as input.
fn usage(usage: Value<'_>) -> Usage {
    let count = |name| usage.count_of(name).unwrap_or(0);
    let (cache_read, cache_write) =
        (count("cached_input_tokens"), count("cache_write_input_tokens"));
    Usage {
        input: count("input_tokens").saturating_sub(cache_read).saturating_sub(cache_write),
        cache_read,
        cache_write,
        cache_write_long: 0,
        output: count("output_tokens"),
        reasoning: usage.count_of("reasoning_output_tokens"),
    }
}

/// Codex takes a token for four bytes, and allows a fifth more for what a tool puts around its output.
fn output_limit(policy: Value<'_>) -> Option<usize> {
    let unit = if policy.has_string("mode", "tokens") { 4 } else { 1 };
    let bytes = policy.count_of("limit").filter(|&limit| limit > 0)?.saturating_mul(unit);
    bytes.saturating_add(bytes / 5).try_into().ok()
}
