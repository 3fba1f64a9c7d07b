//! The tree as text, for a person to choose a branch from.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use super::tree::Place;
use super::{About, Entry, Kind, Session};
use crate::budget::Unit;
use crate::cap::{clean, one_line};
use crate::message::{Message, Role};

const PREVIEW_CHARS: usize = 60;

impl Session {
    /// Draws the tree, with the size of the context at the end of each branch.
    ///
    /// The path to the leaf runs down the left. The user's messages and all landmarks have a line
    /// each, and the entries between them are counted.
    ///
    /// ```
    /// use hayloft::{Message, Session};
    ///
    /// let mut session = Session::new();
    /// let question = session.append(Message::user("Why?"));
    /// session.append(Message::assistant("The cache."));
    /// session.branch(question)?;
    /// session.append(Message::assistant("A header."));
    /// assert_eq!(session.draw(), "\
    /// #1 user: Why?
    /// ├─ #2 assistant: The cache. (16 tokens)
    /// #3 assistant: A header. (15 tokens) ← leaf
    /// ");
    /// # Ok::<(), hayloft::session::Error>(())
    /// ```
    pub fn draw(&self) -> String {
        let mut drawing = Drawing { session: self, weights: self.weights(), out: String::new() };
        let mut stack = drawing.fan_out(None, 0);
        while let Some((start, depth, is_offshoot)) = stack.pop() {
            let end = drawing.run(start, depth, is_offshoot);
            stack.extend(drawing.fan_out(Some(end), depth));
        }
        drawing.out
    }

    /// The heaviest child is drawn with no indent, which keeps the widest indent logarithmic.
    fn weights(&self) -> Vec<usize> {
        let mut weights = vec![1; self.tree.entries.len()];
        for place in self.tree.places(0).rev() {
            if let Some(parent) = self.tree.node(place).parent {
                weights[parent.index()] += weights[place.index()];
            }
        }
        self.tree.ancestry(self.tips.leaf).for_each(|at| weights[at.index()] = usize::MAX);
        weights
    }
}

struct Drawing<'s> {
    session: &'s Session,
    weights: Vec<usize>,
    out: String,
}

impl Drawing<'_> {
    /// The children of `parent`, each with its indent and whether it is an offshoot, last first.
    fn fan_out(&self, parent: Option<Place>, depth: usize) -> Vec<(Place, usize, bool)> {
        let children = || self.session.tree.children(parent);
        let trunk = children().max_by_key(|child| self.weights[child.index()]);
        let offshoots = children().filter(|&child| Some(child) != trunk);
        let mut runs: Vec<_> = offshoots.map(|child| (child, depth + 1, true)).collect();
        runs.extend(trunk.map(|trunk| (trunk, depth, false)));
        runs.reverse();
        runs
    }

    /// Draws from `start` to the next fork or tip, and gives that.
    fn run(&mut self, start: Place, depth: usize, is_offshoot: bool) -> Place {
        let (tree, indent) = (&self.session.tree, "│  ".repeat(depth));
        let (mut place, mut skipped) = (start, 0);
        loop {
            let mut children = tree.children(Some(place));
            let (first, second) = (children.next(), children.next());
            let next = first.filter(|_| second.is_none());
            if place == start || next.is_none() || self.is_landmark(place) {
                match core::mem::take(&mut skipped) {
                    0 => {}
                    1 => self.out += &format!("{indent}┆ 1 entry\n"),
                    count => self.out += &format!("{indent}┆ {count} entries\n"),
                }
                let joins = place == start && is_offshoot;
                self.out +=
                    &if joins { "│  ".repeat(depth - 1) + "├─ " } else { indent.clone() };
                self.line(place, first.is_none());
            } else {
                skipped += 1;
            }
            match next {
                Some(next) => place = next,
                None => return place,
            }
        }
    }

    fn is_landmark(&self, place: Place) -> bool {
        let (session, entry) = (self.session, &self.session.tree[place]);
        let stands_out = match entry.kind() {
            Kind::Message(message) => {
                message.role == Role::User && message.results().next().is_none()
            }
            Kind::Compaction(_) | Kind::Note(_) | Kind::Model(_) | Kind::Lost => true,
            kind => kind.is_boundary(),
        };
        stands_out
            || self.is_end(place)
            || session.is_pinned(entry.id)
            || session.label(entry.id).is_some()
    }

    /// Whether a thread or a cleared context ends here, even if other entries follow.
    fn is_end(&self, place: Place) -> bool {
        let tree = &self.session.tree;
        let is_cleared = |child| matches!(tree[child].kind(), Kind::Clear(_));
        self.session.tip_of(tree.thread(Some(place))) == Some(place)
            || tree.children(Some(place)).any(is_cleared)
    }

    fn line(&mut self, place: Place, is_tip: bool) {
        let (session, entry) = (self.session, &self.session.tree[place]);
        self.out += format!("#{} {}", entry.id, describe(entry)).trim_end();
        if let Some(label) = session.label(entry.id) {
            self.out += &format!(" [{}]", preview(label));
        }
        if session.is_pinned(entry.id) {
            self.out += " (pinned)";
        }
        if is_tip || self.is_end(place) {
            self.out += &format!(" ({} tokens)", session.tokens_of(Some(place)));
        }
        self.out += if session.tips.leaf == Some(place) { " ← leaf\n" } else { "\n" };
    }
}

fn describe(entry: &Entry) -> String {
    let (name, text) = match entry.kind() {
        Kind::Message(message) => (message.role.name(), &*gist(message)),
        Kind::Compaction(summary) => ("compaction", summary.text.as_str()),
        Kind::Note(note) if note.about == About::Branch => ("branch summary", note.text.as_str()),
        Kind::Note(note) => ("note", note.text.as_str()),
        Kind::Model(model) => ("model", model.as_str()),
        Kind::Setting(setting) => ("setting", &*format!("{} = {}", setting.0, setting.1)),
        Kind::Custom(name) => ("custom", name.as_str()),
        kind => return kind.name().into(),
    };
    format!("{name}: {}", preview(text))
}

fn gist(message: &Message) -> String {
    let (text, tools) = (message.text(), message.calls().map(|call| format!("{}()", call.name)));
    if text.trim().is_empty() { tools.collect::<Vec<_>>().join(" ") } else { text }
}

fn preview(text: &str) -> String {
    // Enough to hold the colour codes among those characters.
    let text = clean(Unit::Chars.prefix(text.trim(), 16 * PREVIEW_CHARS).as_bytes());
    let start = Unit::Chars.prefix(text.trim(), PREVIEW_CHARS);
    let words = one_line(start).split_whitespace().collect::<Vec<_>>().join(" ");
    if start.len() < text.trim().len() { words + "…" } else { words }
}
