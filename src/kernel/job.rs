//! One request, from the queue to its end.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::time::Duration;

use bytes::Bytes;
use serde::Deserialize;
use serde_json::Value;

use super::losses::Loss;
use super::request::Action;
use super::{Request, RequestId, Status};
use crate::{Cap, cap};

/// Over three times the largest sample.
const MAX_REPORT_BYTES: usize = 1 << 26;
/// The characters of a value that is sent whole, whatever the budget.
const MAX_ROOM: usize = 100_000;
const TRACEBACK_HINT: &str = "the error is in `sys.last_value`";
/// When to interrupt, in eighths of the grace.
const INTERRUPTS: [u32; 5] = [0, 4, 5, 6, 7];

pub(super) struct Job {
    pub(super) id: RequestId,
    pub(super) request: Request,
    /// A loss that happened while it waited.
    pub(super) witnessed: Option<Loss>,
    /// Whether it has been sent to a worker that died before it began.
    pub(super) is_retry: bool,
}

impl Job {
    pub(super) fn new(id: RequestId, request: Request) -> Self {
        Self { id, request, witnessed: None, is_retry: false }
    }
}

/// A job that the worker has been sent.
pub(super) struct Run {
    pub(super) job: Job,
    pub(super) cap: Cap,
    pub(super) has_begun: bool,
    pub(super) output: cap::Stream,
    pub(super) traceback: Option<cap::Stream>,
    pub(super) stop: Option<Stop>,
    report: Vec<u8>,
    sent_at: Duration,
    ends_at: Duration,
}

/// An attempt to stop a run.
pub(super) struct Stop {
    pub(super) status: Status,
    since: Duration,
    interrupts: usize,
}

pub(super) enum Due {
    Interrupt,
    Kill,
}

/// What the worker says when it is done.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Report {
    pub(super) raised: bool,
    pub(super) value: Option<Value>,
    pub(super) variables: Option<Vec<(String, Value)>>,
    pub(super) unlisted: usize,
    pub(super) names: Vec<String>,
    pub(super) count: usize,
}

impl Run {
    pub(super) fn new(job: Job, cap: &Cap, timeout: Duration, now: Duration) -> Box<Self> {
        let request = &job.request;
        let cap = request.cap.as_ref().unwrap_or(cap).clone();
        let output = request.hint.iter().fold(cap.clone(), Cap::hint).stream();
        let limit = now.saturating_add(request.timeout.unwrap_or(timeout));
        let ends_at = request.deadline.map_or(limit, |deadline| deadline.min(limit));
        Box::new(Self {
            job,
            cap,
            has_begun: false,
            output,
            traceback: None,
            stop: None,
            report: Vec::new(),
            sent_at: now,
            ends_at,
        })
    }

    /// The request: a line with the length of each field, and then the fields.
    pub(super) fn message(&self) -> Bytes {
        let (request, budget) = (&self.job.request, self.cap.budget());
        // A token is about four characters, and at most 128 bytes.
        let room = budget.limit().max(budget.max_bytes() / 16).clamp(100, MAX_ROOM).to_string();
        let fields: &[&str] = match &request.action {
            Action::Run { code } => &[&request.namespace, "run", code, &room],
            Action::Set { name, json } => &[&request.namespace, "set", name, json.as_str()],
            Action::Variables => &[&request.namespace, "variables"],
            Action::Reset => &[&request.namespace, "reset"],
        };
        let lengths: Vec<_> = fields.iter().map(|field| field.len().to_string()).collect();
        [&[&lengths.join(" "), "\n"], fields].concat().concat().into()
    }

    pub(super) fn push_output(&mut self, bytes: &[u8]) {
        self.output.push(bytes);
        self.job.request.capture.iter_mut().for_each(|capture| capture.push(bytes));
    }

    pub(super) fn push_traceback(&mut self, part: &[u8]) {
        let budget = self.cap.budget();
        let start = || Cap::new(budget.clone()).hint(TRACEBACK_HINT).stream();
        self.traceback.get_or_insert_with(start).push(part);
    }

    /// False if the report has grown past all reason.
    pub(super) fn push_report(&mut self, part: &[u8]) -> bool {
        self.report.extend_from_slice(part);
        self.report.len() <= MAX_REPORT_BYTES
    }

    pub(super) fn report(&self) -> Option<Report> {
        serde_json::from_slice(&self.report).ok()
    }

    pub(super) fn stop(&mut self, status: Status, now: Duration) {
        self.stop.get_or_insert(Stop { status, since: now, interrupts: 0 });
    }

    /// A cell that ended before any interrupt was sent has simply finished.
    pub(super) fn forget_idle_stop(&mut self) {
        self.stop.take_if(|stop| stop.interrupts == 0);
    }

    /// Why it was stopped, if it was.
    pub(super) fn stopped(&self) -> Option<String> {
        let limit = (self.ends_at.saturating_sub(self.sent_at).as_millis() as f64) / 1e3;
        self.stop.as_ref().map(|stop| match stop.status {
            Status::TimedOut => format!("timed out after {limit} s"),
            _ => "cancelled".into(),
        })
    }

    pub(super) fn timer(&self, grace: Duration) -> Duration {
        let Some(stop) = &self.stop else { return self.ends_at };
        // The worker ignores an interrupt that comes before it has begun.
        let next = INTERRUPTS.get(stop.interrupts).filter(|_| self.has_begun);
        stop.since.saturating_add(next.map_or(grace, |&eighths| grace / 8 * eighths))
    }

    pub(super) fn due(&mut self, grace: Duration, now: Duration) -> Option<Due> {
        if self.ends_at <= now {
            self.stop(Status::TimedOut, now);
        }
        let is_due = self.timer(grace) <= now;
        let stop = self.stop.as_mut().filter(|_| is_due)?;
        let waited = now - stop.since;
        if stop.since.saturating_add(grace) <= now {
            return Some(Due::Kill);
        }
        stop.interrupts = INTERRUPTS.partition_point(|&eighths| grace / 8 * eighths <= waited);
        Some(Due::Interrupt)
    }
}
