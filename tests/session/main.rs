//! The session: its tree, context, threads, summaries and log.

#[path = "../oracle/log.rs"]
mod log_oracle;
#[path = "../oracle/session.rs"]
mod session;

mod context;
mod log;
mod mask;
mod properties;
mod summaries;
mod threads;
mod tree;

use hayloft::message::{ToolCall, ToolResult};
use hayloft::{Message, Session};

fn call(id: &str) -> Message {
    Message::assistant(ToolCall::new(id, "shell", "{}"))
}

fn result(id: &str, text: &str) -> Message {
    ToolResult::new(id, text).into()
}

fn texts(session: &Session) -> Vec<String> {
    session.context().messages().map(Message::text).collect()
}

/// The context in brief: a role's initial, then its calls and results, or else its last word.
fn outline(session: &Session) -> String {
    let brief = |message: &Message| {
        let calls = message.calls().map(|call| call.id.to_string());
        let results = message
            .results()
            .map(|it| format!("{}{}", it.call_id, if it.is_error { "!" } else { "" }));
        let (ids, text): (Vec<_>, _) = (calls.chain(results).collect(), message.text());
        let word = text.split_whitespace().rfind(|word| !word.starts_with('<')).unwrap_or("");
        let initial = &format!("{:?}", message.role)[..1];
        format!("{initial}({})", if ids.is_empty() { word.into() } else { ids.join(",") })
    };
    session.context().messages().map(brief).collect::<Vec<_>>().join(" ")
}

/// A message of some 100 tokens that ends with `word`.
fn long(word: &str) -> String {
    format!("{}{word}", "and then some more ".repeat(25))
}

fn session_of(messages: impl IntoIterator<Item = Message>) -> Session {
    let mut session = Session::new();
    for message in messages {
        session.append(message);
    }
    session
}

fn reloaded(session: &Session) -> Session {
    let loaded = Session::load(session.to_log()).unwrap();
    assert_eq!((&loaded.session, &loaded.damage[..]), (session, &[][..]));
    loaded.session
}
