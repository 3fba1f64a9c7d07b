//! What must hold for any handoff. The property tests and the fuzzer share it.

use hayloft::Budget;
use hayloft::handoff::{Handoff, Item, OtherSection, Section};

#[track_caller]
pub fn assert_same(left: &Handoff, right: &Handoff, markdown: &str) {
    let json = |handoff| serde_json::to_string(handoff).unwrap();
    assert!(left == right, "\n{}\n{}\n{markdown}", json(left), json(right));
}

/// A handoff of `texts`, each put where and as its two bytes say.
pub fn build<'t>(texts: impl IntoIterator<Item = (u8, u8, &'t str)>) -> Handoff {
    let (mut handoff, mut detail, mut topic) = (Handoff::default(), "", "");
    for (place, form, text) in texts {
        let mut item = Item::new(text).with_detail(std::mem::take(&mut detail));
        item.topic = topic.into();
        item.paragraph = form & 1 != 0;
        item.pinned = form & 6 == 6;
        item.source = (form & 24 == 24).then_some(u32::from(place));
        if form >= 192 {
            item.age = 1;
            item.confirm();
            item.age = u32::from(form % 5);
        }
        match place % 32 {
            16..=22 => detail = text,
            23 | 24 => topic = text,
            25 => topic = "",
            26 => handoff.title = text.into(),
            27 => handoff.others.push(OtherSection::new(text, [])),
            28 | 29 => handoff
                .others
                .iter_mut()
                .last()
                .into_iter()
                .for_each(|o| o.items.push(item.clone())),
            30 | 31 => handoff[Section::Decisions].push(item),
            at => handoff[Section::ALL[usize::from(at)]].push(item),
        }
    }
    handoff
}

/// Both stored forms give it back exactly, and nothing in it closes a wrapper.
pub fn check_round_trips(handoff: &Handoff) {
    let markdown = handoff.to_string();
    assert_same(&Handoff::from_markdown(&markdown), handoff, &markdown);
    let as_saved_on_windows = format!("\u{feff}{}", markdown.replace('\n', "\r\n"));
    assert_same(&Handoff::from_markdown(&as_saved_on_windows), handoff, &markdown);
    assert!(!markdown.contains("</summary>") && !markdown.contains("</handoff>"), "{markdown}");
    let json = serde_json::to_string(handoff).unwrap();
    assert_same(&serde_json::from_str(&json).unwrap(), handoff, "");
}

/// The text fits, and what it shows and what it omits add up to the whole.
pub fn check_budget(handoff: &Handoff, budget: &Budget) {
    assert!(budget.fits(&handoff.opening(budget).text));
    let rendered = handoff.render(budget);
    let text = &rendered.text;
    assert!(budget.fits(text), "{text}");
    if budget.fits(&handoff.to_string()) {
        return assert!(rendered.is_complete() && *text == handoff.to_string(), "{text}");
    }
    assert!(!rendered.shortened.items().any(|(_, item)| item.pinned));
    if !text.starts_with('#') {
        return assert_eq!(rendered.omitted.items().count(), handoff.items().count());
    }
    let mut shown = Handoff::from_markdown(text);
    assert_eq!(shown.to_string(), *text);
    let account = shown.others.pop().unwrap();
    assert_eq!(account.heading, "Omitted");
    if account.items[0].text.ends_with("tags of files") {
        let files = &handoff[Section::FilesChanged];
        let paths = |item: &Item| match files.iter().any(|it| it.text == item.text)
            || item.text.contains(' ')
        {
            true => 1,
            false => item.text.split(',').count(),
        };
        let named = shown[Section::FilesChanged].iter().map(paths).sum();
        shown[Section::FilesChanged].resize(named, Item::default());
    }
    for &section in Section::ALL {
        let counted = shown[section].len() + rendered.omitted[section].len();
        assert_eq!(counted, handoff[section].len(), "{text}");
    }
    let empty = rendered.omitted.others.iter().filter(|other| other.items.is_empty());
    let (omitted, cut) = (rendered.omitted.items().count(), rendered.shortened.items().count());
    assert_eq!(shown.items().count() + omitted, handoff.items().count(), "{text}");
    let (omitted, account) = (omitted + empty.count(), &account.items[0].text);
    assert_eq!(account.starts_with(&format!("{omitted} item")), omitted > 0, "{text}");
    assert_eq!(account.contains(&format!("{cut} cut short")), cut > 0, "{text}");
}

/// Whatever `next` says, the pinned items of `previous` come through unchanged but for their age.
pub fn check_pins(previous: &Handoff, next: Handoff) {
    let next = next.carry_forward(previous);
    for (section, old) in previous.items().filter(|(_, item)| item.pinned) {
        let is_same = |new: &Item| {
            new.pinned
                && new.text == old.text
                && new.detail == old.detail
                && new.age == old.age.saturating_add(1)
        };
        assert!(next.items().any(|(s, new)| s == section && is_same(new)), "{old:?}\n{next}");
    }
}
