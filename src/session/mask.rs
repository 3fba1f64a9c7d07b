//! Hides old results and long arguments behind placeholders, and edits what the context shows.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use super::error::{Cause, Error};
use super::{Entry, EntryId, Kind, Placeholder, Session};
use crate::jsonl::{self, Value};
use crate::message::{Content, Message, Role, ToolResult};

/// A result or an argument of up to this many bytes is not worth hiding.
const SHORT: usize = 200;
/// Arguments that are longer than this with their long strings hidden are hidden list by list.
const BULKY: usize = 2_000;

impl Session {
    /// Masks all that came before the last `replies` replies, as [`mask`](Self::mask) does.
    ///
    /// ```
    /// use hayloft::message::{ToolCall, ToolResult};
    /// use hayloft::{Message, Session};
    ///
    /// let mut session = Session::new();
    /// session.append(Message::assistant(ToolCall::new("x", "shell", "{}")));
    /// session.append(ToolResult::new("x", "row\n".repeat(1_000)));
    /// session.append(Message::assistant("There are 1,000 rows."));
    /// session.mask_older_than(1);
    ///
    /// let masked = session.context().messages().nth(1).unwrap().text();
    /// assert_eq!(masked, "[hayloft masked 4000 chars, see #2]");
    /// assert_eq!(session.find("#2")?.message().unwrap().text().len(), 4_000);
    /// # Ok::<(), hayloft::session::Error>(())
    /// ```
    pub fn mask_older_than(&mut self, replies: usize) -> Option<EntryId> {
        let mut messages = self.maskable();
        let is_reply = |at: &usize| messages[*at].1 == Role::Assistant;
        let starts = (0..messages.len()).rev().filter(is_reply);
        messages.truncate([messages.len()].into_iter().chain(starts).nth(replies)?);
        self.hide(placeholders(messages))
    }

    /// Hides the tool results and the long call arguments of `entries`, on this branch from here on.
    /// Gives the mask's own entry, unless there was nothing to hide.
    ///
    /// Pinned entries, calls that still wait and results of up to 200 bytes are left alone. Arguments
    /// that were valid JSON stay so, with their paths and short values.
    ///
    /// # Errors
    ///
    /// If one of `entries` is not a message in the context.
    pub fn mask(
        &mut self,
        entries: impl IntoIterator<Item = EntryId>,
    ) -> Result<Option<EntryId>, Error> {
        let mut wanted: BTreeSet<_> = entries.into_iter().collect();
        let mut messages = self.maskable();
        messages.retain(|(entry, ..)| wanted.remove(entry));
        match wanted.first() {
            Some(&absent) => Err(Cause::NotInContext(absent).into()),
            None => Ok(self.hide(placeholders(messages))),
        }
    }

    /// Shows `message`, or nothing, in the place of `entry`'s, on this branch from here on.
    ///
    /// # Errors
    ///
    /// If `entry` is pinned, or is not a message in the context.
    pub fn edit(
        &mut self,
        entry: EntryId,
        message: impl Into<Option<Message>>,
    ) -> Result<EntryId, Error> {
        let shown = self.selection(self.tips.leaf).shows(self.place(entry)?);
        shown.ok_or(Cause::NotInContext(entry))?;
        if self.is_pinned(entry) {
            return Err(Cause::Pinned(entry).into());
        }
        Ok(self.extend(Kind::Edit(entry, message.into().map(Box::new))))
    }

    fn maskable<'s>(&'s self) -> Vec<Candidate<'s>> {
        let context = self.context();
        let mut spared = self.pinned_steps(&context);
        // A host that resumes after a crash would run the placeholder.
        spared.extend(
            context
                .open_calls()
                .next()
                .and(context.items.get(context.open.0).and_then(|item| item.0)),
        );
        let mut seen = BTreeSet::new();
        let entries =
            context.entries().filter_map(|(entry, shown)| Some((self.get(entry?)?, shown.role)));
        let candidate = |(entry, role): (&'s Entry, Role)| {
            let source = match context.selection.rewritten(entry.id) {
                Some(it) => it
                    .message
                    .filter(|_| it.placeholders.is_empty())
                    .map(|message| (it.holder, message)),
                None => entry.message().map(|message| (entry.id, message)),
            };
            (entry.id, role, source.filter(|_| !spared.contains(&entry.id)))
        };
        entries.filter(|(entry, _)| seen.insert(entry.id)).map(candidate).collect()
    }

    fn hide(&mut self, placeholders: Vec<Placeholder>) -> Option<EntryId> {
        (!placeholders.is_empty()).then(|| self.extend(Kind::Mask(placeholders)))
    }
}

/// An entry of the context. If it may be masked, its message and the entry that holds that.
type Candidate<'s> = (EntryId, Role, Option<(EntryId, &'s Message)>);

/// Puts a placeholder's text in its block.
pub(super) fn cover(message: &mut Message, Placeholder { block, text, .. }: &Placeholder) {
    match message.blocks.get_mut(*block).map(|block| &mut block.content) {
        Some(Content::Call(call)) => call.arguments = text.clone(),
        Some(Content::Result(result)) => {
            *result = ToolResult::new(&result.call_id, text).error(result.is_error);
        }
        _ => {}
    }
}

fn placeholders(messages: Vec<Candidate<'_>>) -> Vec<Placeholder> {
    let mut placeholders = Vec::new();
    for (entry, _, source) in messages {
        let Some((holder, message)) = source else { continue };
        for (block, original) in message.blocks.iter().enumerate() {
            let text = match &original.content {
                Content::Call(call) => for_arguments(holder, &call.arguments),
                Content::Result(result) => for_result(holder, result),
                _ => None,
            };
            placeholders.extend(text.map(|text| Placeholder { entry, block, text: text.into() }));
        }
    }
    placeholders
}

fn placeholder(entry: EntryId, chars: usize, attachments: usize) -> String {
    match attachments {
        0 => format!("[hayloft masked {chars} chars, see #{entry}]"),
        _ => format!("[hayloft masked {chars} chars and {attachments} attached, see #{entry}]"),
    }
}

fn for_result(entry: EntryId, result: &ToolResult) -> Option<String> {
    let (mut bytes, mut chars, mut attachments) = (0, 0, 0);
    for block in result.blocks() {
        match &block.content {
            Content::Text(text) => (bytes, chars) = (bytes + text.len(), chars + count(text)),
            _ => attachments += 1,
        }
    }
    (bytes > SHORT || attachments > 0).then(|| placeholder(entry, chars, attachments))
}

fn for_arguments(entry: EntryId, arguments: &str) -> Option<String> {
    if arguments.len() <= SHORT {
        return None;
    }
    let masked = jsonl::parse(arguments, |root| {
        let masked = splice(entry, arguments, long_strings(root));
        if masked.len() <= BULKY { masked } else { splice(entry, arguments, long_members(root)) }
    });
    let masked = masked.unwrap_or_else(|| placeholder(entry, count(arguments), 0));
    (masked.len() < arguments.len()).then_some(masked)
}

/// At any depth, apart from keys and paths.
fn long_strings(root: Value<'_>) -> Vec<Value<'_>> {
    let mut long = Vec::new();
    for container in root.descendants() {
        long.extend(container.members().filter(is_long_member).map(|(_, value)| value));
        long.extend(container.items().filter(|item| item.raw().len() > SHORT));
    }
    long.retain(|value| !value.is_object() && !value.is_array());
    long.sort_by_key(|value| value.span().start);
    long
}

fn long_members(root: Value<'_>) -> Vec<Value<'_>> {
    if !root.is_object() {
        return vec![root];
    }
    root.members().filter(is_long_member).map(|(_, value)| value).collect()
}

fn is_long_member((key, value): &(Value<'_>, Value<'_>)) -> bool {
    let is_path = || {
        let key = key.str().unwrap_or_default().to_ascii_lowercase();
        let is_named_so =
            ["path", "file", "filename", "dir", "cwd"].iter().any(|end| key.ends_with(end));
        // Linux allows no longer one.
        is_named_so && value.str().is_some_and(|path| path.len() <= 4_096 && !path.contains('\n'))
    };
    value.raw().len() > SHORT && !is_path()
}

/// `json` with a placeholder for each of `hidden`, which are in order and apart.
fn splice(entry: EntryId, json: &str, hidden: Vec<Value<'_>>) -> String {
    let chars = |value: Value<'_>| count(&value.spelling());
    jsonl::splice(
        json,
        hidden.into_iter().map(|value| (value, placeholder(entry, chars(value), 0))),
    )
}

fn count(text: &str) -> usize {
    bytecount::num_chars(text.as_bytes())
}
