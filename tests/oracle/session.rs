//! A session beside a plain model of it, in which every entry holds its whole context. The fuzzer
//! uses it too.

use std::collections::{BTreeMap, BTreeSet};

use hayloft::message::{Block, Content, Reply, Role, Sizer, Stop, ToolCall, ToolResult, Usage};
use hayloft::session::{Context, Entry, EntryId, Planner, Thread};
use hayloft::{Budget, Message, Session, Time};

/// An operation and two arguments, each taken modulo what there is.
pub type Step = (u8, u8, u8);

/// The entries that reach the model, and the word that each has, and whether that is masked.
type Visible = BTreeMap<EntryId, (usize, bool)>;

#[derive(Default)]
struct Model {
    visible: BTreeMap<Option<EntryId>, Visible>,
    thread_of: BTreeMap<Option<EntryId>, Option<EntryId>>,
    tips: BTreeMap<Option<EntryId>, Option<EntryId>>,
    current: Option<EntryId>,
    pins: BTreeSet<EntryId>,
    /// The word of the step that is under way.
    word: usize,
}

/// Gives the session, and the file that its records made.
pub fn check(steps: &[Step]) -> (Session, String) {
    let (mut session, mut model, mut file) = (Session::new(), Model::default(), String::new());
    model.visible.insert(None, Visible::new());
    model.thread_of.insert(None, None);
    model.tips.insert(None, None);
    for (word, &(operation, a, b)) in steps.iter().enumerate() {
        model.word = word;
        session.set_time(Time::from_unix_millis(word as i64));
        match operation % 32 {
            0 | 1 => {
                file += &session.take_records();
                let loaded = Session::load(file.clone()).unwrap();
                assert_eq!((&loaded.session, &loaded.damage[..]), (&session, &[][..]));
                if a % 2 == 0 {
                    session = loaded.session;
                }
            }
            2 | 3 => model.on_another_thread(&mut session, a, b),
            4..=10 => model.navigate(&mut session, operation % 32 - 4, a),
            _ => model.converse(&mut session, operation % 32 - 11, a, b),
        }
        assert_eq!(session.leaf(), model.leaf());
        model.compare(session.leaf(), &session.context());
    }
    file += &session.take_records();
    model.compare_all(&session, &file);
    (session, file)
}

impl Model {
    fn leaf(&self) -> Option<EntryId> {
        self.tips[&self.current]
    }

    fn text(&self) -> String {
        format!("«{}»{}", self.word, " and so on".repeat(self.word % 3 * 30))
    }

    fn move_leaf(&mut self, leaf: Option<EntryId>) {
        self.current = self.thread_of[&leaf];
        self.tips.insert(self.current, leaf);
    }

    /// Notes a new entry, and gives its context to change.
    fn add(&mut self, id: EntryId, parent: Option<EntryId>) -> &mut Visible {
        let thread = self.thread_of[&parent];
        self.thread_of.insert(Some(id), thread);
        if self.tips[&thread] == parent {
            self.tips.insert(thread, Some(id));
        }
        let inherited = self.visible[&parent].clone();
        self.visible.entry(Some(id)).or_insert(inherited)
    }

    fn add_message(&mut self, id: EntryId, parent: Option<EntryId>) {
        let word = self.word;
        self.add(id, parent).insert(id, (word, false));
    }

    fn open(&mut self, thread: Thread, visible: Visible) {
        let opening = thread.opening();
        self.thread_of.insert(opening, opening);
        self.tips.insert(opening, opening);
        self.visible.insert(opening, visible);
    }

    fn on_another_thread(&mut self, session: &mut Session, a: u8, b: u8) {
        let thread = any_thread(session, a);
        let home = std::mem::replace(&mut self.current, thread.opening());
        self.converse(&mut session.on(thread).unwrap(), b % 21, a / 4, b / 8);
        self.current = home;
    }

    fn navigate(&mut self, session: &mut Session, operation: u8, a: u8) {
        let (target, thread) = (any_entry(session, a), any_thread(session, a));
        match operation {
            0 => {
                session.branch(target).unwrap();
                self.move_leaf(target);
            }
            1 => self.open(session.open_side(), self.visible[&self.leaf()].clone()),
            2 => {
                let agent = session.open_agent(Message::user(self.text()));
                self.open(agent, Visible::new());
                self.add_message(session.tip(agent).unwrap(), agent.opening());
            }
            3 => {
                session.enter(thread).unwrap();
                self.current = thread.opening();
            }
            4 => self.close(session, thread, if a < 128 { self.text() } else { " ".into() }),
            5 => {
                let (left, prompt) = (self.leaf(), system_prompt(&session.context()));
                let clear = session.clear();
                self.add(clear, left).retain(|entry, (_, is_masked)| {
                    *is_masked = false;
                    prompt.contains(entry)
                });
                if a.is_multiple_of(2) {
                    session.resume(clear).unwrap();
                    self.move_leaf(left);
                }
            }
            _ => {
                let Some(parent) = target else { return };
                self.add_message(
                    session.append_to(parent, Message::user(self.text())).unwrap(),
                    target,
                );
            }
        }
    }

    fn close(&mut self, session: &mut Session, thread: Thread, note: String) {
        let (before, opening) = (session.clone(), thread.opening());
        if session.close(thread, &note).is_err() {
            return assert_eq!(*session, before);
        }
        let outer = self.thread_of[&session.get(opening.unwrap()).unwrap().parent()];
        let mut added = session.entries().skip(before.entries().len()).map(Entry::id);
        if !note.trim().is_empty() {
            let (note, asked) =
                (added.next().unwrap(), session.get(opening.unwrap()).unwrap().parent());
            assert!(
                asked.is_none() || session.ancestry(note).any(|entry| Some(entry.id()) == asked)
            );
            self.add_message(note, session.get(note).unwrap().parent());
        }
        self.add(added.next().unwrap(), self.tips[&opening]);
        self.current = if self.current == opening { outer } else { self.current };
        assert!(session.threads().all(|open| open != thread));
    }

    fn converse(&mut self, session: &mut Session, operation: u8, a: u8, b: u8) {
        let (leaf, before) = (self.leaf(), session.clone());
        let target = any_entry(session, a).filter(|_| b.is_multiple_of(4)).or_else(|| {
            let visible = &self.visible[&leaf];
            visible.keys().nth(usize::from(a) % visible.len().max(1)).copied()
        });
        let is_done = match (operation, target) {
            (0, _) => self.compact(session, a, b),
            (1, _) => self.rewind(session, target, b),
            (2, Some(entry)) => session.pin(entry).map(|()| self.pins.insert(entry)).is_ok(),
            (3, Some(entry)) if b < 64 => {
                session.unpin(entry);
                self.pins.remove(&entry)
            }
            (3, Some(entry)) => session.set_label(entry, ["", "here"][usize::from(b % 2)]).is_ok(),
            (4, _) => self.mask(session, a),
            (5, Some(entry)) => {
                let (word, message) =
                    (self.word, b.is_multiple_of(2).then(|| self.message(a % 12, b)));
                let shown = message.as_ref().map(|_| (word, false));
                let edit = session.edit(entry, message).map(|edit| self.add(edit, leaf));
                edit.map(|seen| {
                    if let Some(it) = shown { seen.insert(entry, it) } else { seen.remove(&entry) }
                })
                .is_ok()
            }
            (6, _) => {
                let id = match a % 3 {
                    0 => session.set_model(["gpt-5.5", "claude-opus-5"][usize::from(b % 2)]),
                    1 => session.set("thinking", b.to_string()),
                    _ => session.append_custom("todo", "[1,\n2]".parse().unwrap()),
                };
                self.add(id, leaf);
                true
            }
            _ => self.append(session, self.message(operation.wrapping_add(5) % 14, a)),
        };
        assert!(is_done || *session == before, "a refusal changed the session");
    }

    fn message(&self, shape: u8, a: u8) -> Message {
        let id = |n: u8| format!("call_{}", n % 3);
        let call = |n| Block::from(ToolCall::new(id(n), "shell", "{}"));
        let result = |n, text: String| Block::from(ToolResult::new(id(n), text));
        let usage = Usage { input: u64::from(a) * 10, output: 5, ..Usage::default() };
        let reply =
            Reply::new("api", "gpt-5.5").stop(if a < 32 { Stop::Error } else { Stop::Complete });
        match shape {
            0 | 1 => Message::user(self.text()),
            2 => Message::assistant(self.text()).with_reply(reply.usage(usage)),
            3 | 4 => Message::assistant(self.text()).with(call(a)),
            5 => Message::assistant(self.text()).with(call(a)).with(call(a / 3)).with(call(a / 9)),
            6..=10 => Message::new(Role::Tool, [result(a, self.text())]),
            11 => Message::system(self.text()),
            // What no provider would accept.
            _ => {
                let role =
                    [Role::User, Role::Assistant, Role::Tool, Role::System][usize::from(a % 4)];
                let odd = [result(a / 4, "ok".into()), result(a / 16, "ok".into()), call(a)];
                let mut blocks: Vec<_> = odd.into_iter().take(usize::from(a % 7 / 2)).collect();
                blocks.insert(usize::from(a / 64).min(blocks.len()), self.text().into());
                Message::new(role, blocks)
            }
        }
    }

    fn append(&mut self, session: &mut Session, message: Message) -> bool {
        let (leaf, sent) = (self.leaf(), settled(&session.context()));
        let answers = message.results().next().map(|result| result.call_id.clone());
        let id = session.append(message);
        let parent = session.get(id).unwrap().parent();
        if parent != leaf {
            let calls =
                session.ancestry(parent).filter_map(Entry::message).flat_map(Message::calls);
            assert!(calls.map(|call| &call.id).any(|id| Some(id) == answers.as_ref()));
        }
        self.add_message(id, parent);
        assert!(session.context().messages().take(sent.len()).eq(&sent), "the prefix changed");
        true
    }

    fn mask(&mut self, session: &mut Session, a: u8) -> bool {
        let (leaf, pins) = (self.leaf(), self.pins.clone());
        let Some(mask) = session.mask_older_than(usize::from(a % 3)) else { return false };
        let hayloft::session::Kind::Mask(hidden) = session.get(mask).unwrap().kind() else {
            panic!()
        };
        let visible = self.add(mask, leaf);
        for entry in hidden.iter().map(|placeholder| placeholder.entry) {
            assert!(
                !pins.contains(&entry)
                    && !std::mem::replace(&mut visible.get_mut(&entry).unwrap().1, true)
            );
        }
        true
    }

    fn compact(&mut self, session: &mut Session, a: u8, b: u8) -> bool {
        let (leaf, before, budget) = (self.leaf(), &self.visible[&self.leaf()], input(b));
        let planner = match (a % 4, any_entry(session, a / 4)) {
            (0, _) => Planner::new(),
            (1, Some(entry)) => Planner::new().keep_from(entry),
            _ => Planner::new().keep(usize::from(a / 16) * 40),
        };
        let Ok(plan) =
            session.plan_compaction(&planner.instructions("Sum up.").input(budget.clone()))
        else {
            return false;
        };
        assert!(budget.fits(plan.prompt()) && !plan.summarised().is_empty());
        assert!(
            plan.summarised()
                .iter()
                .all(|entry| before.contains_key(entry) && !self.pins.contains(entry))
        );
        let mut expected: Vec<_> = plan.summarised().iter().map(|entry| before[entry].0).collect();
        expected.sort();
        let seen = words(plan.prompt());
        assert!(
            seen == expected
                || budget.limit() < 4_000 && seen.iter().all(|it| expected.contains(it))
        );

        let repairs = session.context().repairs().to_vec();
        let Ok(id) = session.apply(&plan, format!("«{}»", self.word)) else { return false };
        self.add_message(id, leaf);
        self.visible.get_mut(&Some(id)).unwrap().retain(|entry, (_, is_masked)| {
            *is_masked &= plan.keep_from().is_some_and(|first| *entry >= first);
            !plan.summarised().contains(entry)
        });
        assert!(session.apply(&plan, "again").unwrap_err().is_stale());
        let is_kept = |repair: &&hayloft::session::Repair| match repair {
            hayloft::session::Repair::StrayResult(entry, _)
            | hayloft::session::Repair::MissingResult(entry, _) => {
                plan.keep_from().is_some_and(|first| *entry >= first)
            }
            _ => false,
        };
        assert!(
            session.context().repairs().iter().filter(is_kept).all(|it| repairs.contains(it)),
            "a pair was split"
        );
        true
    }

    fn rewind(&mut self, session: &mut Session, to: Option<EntryId>, b: u8) -> bool {
        let Ok(plan) =
            session.plan_rewind(to, &Planner::new().instructions("Sum up.").input(input(b)))
        else {
            return false;
        };
        let before = session.clone();
        let id = session.apply(&plan, self.text()).unwrap();
        let (asked, to) = (to, session.get(id).unwrap().parent());
        let mut passed = before.ancestry(to).take_while(|entry| Some(entry.id()) != asked);
        assert!(passed.all(|entry| entry.message().unwrap().results().next().is_some()));
        let shared: BTreeSet<_> = session.ancestry(to).map(Entry::id).collect();
        let left = self.visible[&self.leaf()].keys().filter(|entry| !shared.contains(entry));
        assert!(input(b).fits(plan.prompt()) && left.eq(plan.summarised()));
        self.move_leaf(to);
        self.add_message(id, to);
        true
    }

    fn compare(&self, leaf: Option<EntryId>, context: &Context<'_>) {
        let mut expected: Vec<_> =
            self.visible[&leaf].values().filter(|it| !it.1).map(|it| it.0).collect();
        expected.sort();
        assert_eq!(words(&context.messages().map(Message::text).collect::<String>()), expected);
        assert_paired(context);
    }

    fn compare_all(&self, session: &Session, file: &str) {
        let reloaded = Session::load(session.to_log()).unwrap().session;
        assert_eq!(
            (&reloaded, &Session::load(file.to_owned()).unwrap().session),
            (session, session)
        );
        for entry in session.entries().rev().map(Entry::id) {
            let context = session.context_at(entry).unwrap();
            self.compare(Some(entry), &context);
            assert_eq!(context.tokens(), reloaded.tokens_at(entry).unwrap());
            let children = session.entries().filter(|child| child.parent() == Some(entry));
            assert!(session.children(entry).eq(children));
        }
        for tip in session.tips().map(Entry::id) {
            let (context, fork) = (session.context_at(tip).unwrap(), session.fork(tip).unwrap());
            assert!(fork.context().entries().eq(context.entries()));
            assert_eq!(Session::load(fork.to_log()).unwrap().session, fork);
            let redacted = session.fork_redacted(tip, |text| text.replace('«', "‹")).unwrap();
            assert!(!redacted.to_log().contains('«') && redacted.context().len() == context.len());
            assert!(session.draw().contains(&format!("#{tip} ")));
        }
        if session.context().repairs().is_empty() && session.model().is_none() {
            let estimate = Sizer::default().request(session.context().messages(), []);
            assert_eq!(session.tokens(), if session.leaf().is_some() { estimate } else { 0 });
        }
    }
}

/// Each reply's calls are followed at once by one result each, and there are no others.
pub fn assert_paired(context: &Context<'_>) {
    let mut waiting = Vec::new();
    for message in context.messages() {
        let is_reply = message.role == Role::Assistant;
        assert!(waiting.is_empty() || (!is_reply && message.results().next().is_some()));
        for block in &message.blocks {
            match &block.content {
                Content::Call(call) if is_reply => waiting.push(&call.id),
                Content::Result(result) if !is_reply => {
                    waiting.remove(waiting.iter().position(|&id| *id == result.call_id).unwrap());
                }
                Content::Call(_) | Content::Result(_) => panic!("in the wrong role: {message:?}"),
                _ => assert!(is_reply || waiting.is_empty()),
            }
        }
    }
    assert!(waiting.is_empty());
}

/// The messages before the stand-ins of the calls that are still open.
fn settled(context: &Context<'_>) -> Vec<Message> {
    let stand_ins = context.entries().enumerate().filter(|(_, (entry, _))| entry.is_none());
    let open = stand_ins.rev().take(context.open_calls().count()).map(|(at, _)| at).last();
    context.messages().take(open.unwrap_or(usize::MAX)).cloned().collect()
}

fn system_prompt(context: &Context<'_>) -> Vec<EntryId> {
    context.entries().take_while(|it| it.1.role == Role::System).filter_map(|it| it.0).collect()
}

fn words(text: &str) -> Vec<usize> {
    let word = |piece: &str| piece.split_once('»')?.0.parse().ok();
    let mut words: Vec<_> = text.split('«').skip(1).filter_map(word).collect();
    words.sort();
    words
}

fn input(b: u8) -> Budget {
    Budget::chars([100_000, 4_000, 1_500, 700][usize::from(b % 4)])
}

fn any_entry(session: &Session, a: u8) -> Option<EntryId> {
    session.entries().rev().nth(usize::from(a) % (session.entries().len() + 1)).map(Entry::id)
}

fn any_thread(session: &Session, a: u8) -> Thread {
    let threads: Vec<_> = session.threads().chain([Thread::MAIN]).collect();
    threads[usize::from(a) % threads.len()]
}
