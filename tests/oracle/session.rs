//! A session beside a plain model of it, in which every entry holds its whole path. The fuzzer uses
//! it too.

use hayloft::session::{Entry, EntryId};
use hayloft::{Message, Session};

/// Each step is an operation and the entry that it names, both taken modulo what there is.
pub fn check(steps: &[(u8, u16)]) {
    let mut session = Session::new();
    let mut model: Vec<(EntryId, Vec<String>)> = Vec::new();
    let mut leaf_path = Vec::new();
    for (step, &(operation, target)) in steps.iter().enumerate() {
        let (text, message) = (step.to_string(), Message::user(step.to_string()));
        let target = model.get(usize::from(target) % (model.len() + 1)).cloned();
        match (operation % 4, target) {
            (0, target) => {
                session.branch(target.as_ref().map(|&(id, _)| id)).unwrap();
                leaf_path = target.map(|(_, path)| path).unwrap_or_default();
            }
            (1, Some((parent, mut path))) => {
                let follows_leaf = path == leaf_path;
                path.push(text);
                model.push((session.append_to(parent, message).unwrap(), path.clone()));
                leaf_path = if follows_leaf { path } else { leaf_path };
            }
            _ => {
                leaf_path.push(text);
                model.push((session.append(message), leaf_path.clone()));
            }
        }
        assert_eq!(session.context().messages().map(Message::text).collect::<Vec<_>>(), leaf_path);
    }

    let following = |parent: &[String]| -> Vec<_> {
        model
            .iter()
            .filter(|(_, path)| path[..path.len() - 1] == *parent)
            .map(|&(id, _)| id)
            .collect()
    };
    assert_eq!(ids(session.entries()), model.iter().map(|&(id, _)| id).collect::<Vec<_>>());
    assert_eq!(ids(session.children(None)), following(&[]));
    let tips = ids(session.tips());
    for (id, path) in &model {
        assert!(
            session.context_at(*id).unwrap().messages().map(Message::text).eq(path.iter().cloned())
        );
        assert_eq!(ids(session.children(*id)), following(path));
        assert_eq!(tips.contains(id), following(path).is_empty());
    }
}

fn ids<'s>(entries: impl Iterator<Item = &'s Entry>) -> Vec<EntryId> {
    entries.map(Entry::id).collect()
}
