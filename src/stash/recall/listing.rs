//! Lists of items: all of them, or what a search found.

use alloc::format;
use alloc::string::String;

use super::Refusal;
use super::frame::{Resume, counted, first_rows, fitting, too_small};
use super::source::Source;
use crate::stash::search::Ranking;
use crate::stash::{Item, Query};
use crate::{Budget, Stash};

/// More would mostly be noise, and each takes a second reading of its item.
const HITS_IN_A_PAGE: usize = 10;

pub(super) fn items(stash: &Stash, skip: usize, budget: &Budget) -> Result<String, Refusal> {
    let total = stash.items().len();
    let header = format!("{} in the stash, newest first", counted(total as u64, "item", "items"));
    let rows = stash.items().rev().skip(skip).map(|item| heading(item, budget));
    List { header, total, skip, budget }.page(rows)
}

pub(super) fn hits(
    stash: &Stash,
    query: Query<'_>,
    is_literal: bool,
    skip: usize,
    budget: &Budget,
) -> Result<String, Refusal> {
    let ranking = Ranking::new(stash, query);
    let (total, all) = (ranking.scored.len(), counted(stash.items().len() as u64, "item", "items"));
    let order = match total {
        _ if is_literal => " by words; for exact text, add `handle`",
        0 => "; try other words",
        _ => ", best first",
    };
    let list = List { header: format!("found {total} of {all}{order}"), total, skip, budget };
    let items = ranking.scored.iter().skip(skip).take(HITS_IN_A_PAGE).map(|&(item, _)| item);
    let with_lines = |item| {
        let lines = ranking.excerpts(item).into_iter().map(|excerpt| excerpt.row(':'));
        [heading(item, budget)].into_iter().chain(lines).collect()
    };
    list.page(items.clone().map(with_lines))
        .or_else(|_| list.page(items.map(|item| heading(item, budget))))
}

fn heading(item: &Item, budget: &Budget) -> String {
    let source = Source::of(item);
    let cut = if item.tail().is_some() { ", less its middle" } else { "" };
    // The title is what a list is read for, so it gets more room than in a header.
    let label = source.label_in(&budget.with_limit(budget.limit().saturating_mul(2)));
    format!("[{label}: {}{cut}]\n", source.size())
}

struct List<'b> {
    header: String,
    total: usize,
    skip: usize,
    budget: &'b Budget,
}

impl List<'_> {
    fn page(&self, rows: impl Iterator<Item = String>) -> Result<String, Refusal> {
        let Self { header, total, skip, budget } = self;
        if *total == 0 {
            return fitting(budget, format!("[{header}]"));
        }
        if skip >= total {
            return Err(format!("`skip` must be under {total}, which is how many there are"));
        }
        let rest = |count| {
            let more = (total - skip - count) as u64;
            (more > 0).then_some((more, Resume::Skip(skip + count)))
        };
        first_rows(budget, header, rows, rest).ok_or_else(too_small)
    }
}
