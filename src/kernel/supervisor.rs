//! Moves jobs through the worker, and deals with its death.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use core::mem;
use core::time::Duration;

use bytes::Bytes;

use super::captured::Captured;
use super::error::Fault;
use super::frames::{Frames, Piece};
use super::job::{Due, Job, Report, Run};
use super::losses::{Cause, Names};
use super::request::Action;
use super::text::{Draft, Note, Outcome, excerpt};
use super::{Command, Kernel, Reply, RequestId, Status, WORKER, WorkerId};
use crate::cap::{self, Keep};
use crate::{Budget, Cap};

pub(super) struct Worker {
    pub(super) id: WorkerId,
    /// `None` only while it is being read.
    frames: Option<Frames>,
    phase: Phase,
}

enum Phase {
    Starting { until: Duration, printed: Box<cap::Stream> },
    Idle,
    Busy(Box<Run>),
}

impl Worker {
    pub(super) fn timer(&self, grace: Duration) -> Option<Duration> {
        match &self.phase {
            Phase::Starting { until, .. } => Some(*until),
            Phase::Idle => None,
            Phase::Busy(run) => Some(run.timer(grace)),
        }
    }
}

impl Kernel {
    /// Does all that is due, so that the next timer lies ahead.
    pub(super) fn advance(&mut self) {
        while let Some(job) = self.queue.pop_overdue(self.now) {
            self.refuse(job, Status::TimedOut, "its deadline passed while it waited");
        }
        self.enforce_timer();
        while self.queue.len() > 0 {
            match self.phase() {
                None => self.spawn(),
                Some(Phase::Idle) => self.dispatch(),
                Some(_) => break,
            }
            self.enforce_timer();
        }
    }

    pub(super) fn withdraw(&mut self, id: RequestId) {
        let now = self.now;
        if let Some(job) = self.queue.remove(id) {
            self.refuse(job, Status::Cancelled, "cancelled");
        } else if let Some(Phase::Busy(run)) = self.phase()
            && run.job.id == id
        {
            run.stop(Status::Cancelled, now);
        }
    }

    pub(super) fn read(&mut self, bytes: &[u8]) {
        let Some(mut frames) = self.worker.as_mut().and_then(|worker| worker.frames.take()) else {
            return;
        };
        frames.push(bytes, |piece| self.take(piece));
        if let Some(worker) = &mut self.worker {
            worker.frames = Some(frames);
        }
    }

    pub(super) fn lose_worker(&mut self, cause: Cause) {
        if let Some(frames) = self.worker.as_mut().and_then(|worker| worker.frames.take()) {
            self.take_output(frames.leftover());
        }
        let Some(worker) = self.worker.take() else { return };
        self.commands.push_back(Command::Kill);
        match worker.phase {
            Phase::Starting { .. } if matches!(cause, Cause::Restarted) => {}
            Phase::Starting { printed, .. } => self.fail_to_start(cause, *printed),
            Phase::Idle => self.announce(&cause),
            // It died while idle, and the news was on its way.
            Phase::Busy(run) if !run.has_begun && !run.job.is_retry && run.stop.is_none() => {
                self.queue.insert(Job { is_retry: true, ..run.job });
                self.announce(&cause);
            }
            Phase::Busy(run) => self.abort(*run, &cause),
        }
    }

    fn phase(&mut self) -> Option<&mut Phase> {
        self.worker.as_mut().map(|worker| &mut worker.phase)
    }

    fn spawn(&mut self) {
        self.workers += 1;
        let id = WorkerId(self.workers);
        // With the source in its arguments, a cell's `pkill -f` of most any word would hit it.
        let boot = format!(
            "import sys; _ = sys.stdin.buffer.read({}).split(b'\\0'); exec(_[0]); boot(_[1:])",
            WORKER.len()
        );
        let args = ["-u".into(), "-c".into(), boot].into();
        self.commands.push_back(Command::Spawn { worker: id, program: self.python.clone(), args });
        self.commands.push_back(Command::Write(Bytes::from_static(WORKER.as_bytes())));
        let printed = Box::new(Cap::new(Budget::chars(1_000)).keep(Keep::Tail).stream());
        let phase = Phase::Starting { until: self.now.saturating_add(self.start_timeout), printed };
        self.worker = Some(Worker { id, frames: Some(Frames::default()), phase });
    }

    fn dispatch(&mut self) {
        if let Some(worker) = &mut self.worker
            && let Some(job) = self.queue.pop()
        {
            let run = Run::new(job, &self.cap, self.timeout, self.now);
            self.commands.push_back(Command::Write(run.message()));
            worker.phase = Phase::Busy(run);
        }
    }

    fn enforce_timer(&mut self) {
        let (now, grace) = (self.now, self.grace);
        match self.phase() {
            Some(Phase::Starting { until, .. }) if *until <= now => {
                let why = format!("no answer in {} s", self.start_timeout.as_secs_f64());
                self.lose_worker(Cause::NoStart(why));
            }
            Some(Phase::Busy(run)) => match run.due(grace, now) {
                Some(Due::Interrupt) => self.commands.push_back(Command::Interrupt),
                Some(Due::Kill) => self.lose_worker(Cause::Killed),
                None => {}
            },
            _ => {}
        }
    }

    fn take(&mut self, piece: Piece<'_>) {
        match (piece, self.phase()) {
            (Piece::Output(bytes), _) => self.take_output(bytes),
            (Piece::Hello, Some(phase @ Phase::Starting { .. })) => *phase = Phase::Idle,
            (Piece::Started, Some(Phase::Busy(run))) => run.has_begun = true,
            (Piece::Traceback(part), Some(Phase::Busy(run))) => run.push_traceback(part),
            (Piece::Report { part, is_last }, Some(Phase::Busy(run))) => {
                let is_bounded = run.push_report(part);
                match is_last.then(|| run.report()) {
                    Some(Some(report)) => self.complete(report),
                    None if is_bounded => {}
                    _ => self.lose_worker(Cause::Garbled),
                }
            }
            _ => self.lose_worker(Cause::Garbled),
        }
    }

    fn take_output(&mut self, bytes: &[u8]) {
        match self.worker.as_mut().map(|worker| &mut worker.phase) {
            _ if bytes.is_empty() => {}
            None => {}
            Some(Phase::Starting { printed, .. }) => printed.push(bytes),
            Some(Phase::Busy(run)) if run.has_begun => {
                run.push_output(bytes);
                if run.job.request.raw_output {
                    self.commands
                        .push_back(Command::Output(run.job.id, Bytes::copy_from_slice(bytes)));
                }
            }
            Some(_) => {
                // The hint is about a cell's own output.
                self.between.get_or_insert_with(|| self.cap.clone().hint("").stream()).push(bytes);
            }
        }
    }

    fn complete(&mut self, mut report: Report) {
        let Some(Phase::Busy(mut run)) = self.phase().map(|phase| mem::replace(phase, Phase::Idle))
        else {
            return;
        };
        run.forget_idle_stop();
        let names = Names { newest: mem::take(&mut report.names), count: report.count };
        let ended = if report.raised { Status::Raised } else { Status::Done };
        let status = run.stop.as_ref().map_or(ended, |stop| stop.status);
        let is_reset = matches!(run.job.request.action, Action::Reset);
        let ending = match run.stopped() {
            _ if is_reset => Note::new(["[reset: the variables are gone]".into()]),
            Some(why) => Note::new([
                format!("[{why} and was interrupted; variables are kept]"),
                format!("[{why}]"),
            ]),
            None => Note::default(),
        };
        let outcome = Outcome::new(run.traceback.take(), report);
        let (job, reply) = self.compose(*run, status, outcome, ending);
        self.losses.record(&job.request, names);
        self.commands.push_back(Command::Reply(job.id, Ok(reply)));
    }

    fn abort(&mut self, mut run: Run, cause: &Cause) {
        let status = match (&run.stop, cause) {
            (Some(stop), _) => stop.status,
            (None, Cause::Restarted) => Status::Cancelled,
            (None, _) => Status::Crashed,
        };
        let loss = self.losses.at_stake(&run.job.request, cause);
        let ending = loss.as_ending(&run.stopped().map_or(String::new(), |why| why + ": "));
        let outcome = Outcome::new(run.traceback.take(), Report::default());
        let (job, reply) = self.compose(run, status, outcome, ending);
        self.announce(cause);
        self.losses.remind(&job.request, loss);
        self.commands.push_back(Command::Reply(job.id, Ok(Reply { state_lost: true, ..reply })));
    }

    fn compose(
        &mut self,
        run: Run,
        status: Status,
        outcome: Outcome,
        ending: Note,
    ) -> (Job, Reply) {
        let Run { mut job, cap, output, .. } = run;
        let untold = self.losses.untold(&job.request);
        let loss = job.witnessed.take().or(untold);
        let draft = Draft {
            opening: loss.as_ref().map(|loss| loss.as_opening()).unwrap_or_default(),
            between: self.between.take(),
            output: Some(output),
            outcome,
            ending,
        };
        let (text, output) = draft.within(cap.budget());
        let captured = job.request.capture.take().filter(|_| !output.is_complete());
        let captured = captured
            .map(|printed| Box::new(Captured { draft, budget: cap.budget().clone(), printed }));
        let state_lost = loss.is_some_and(|loss| loss.is_news);
        (job, Reply { text, status, state_lost, output, captured })
    }

    /// Everyone who is waiting is told, since callers need not have names.
    fn announce(&mut self, cause: &Cause) {
        for job in self.queue.iter_mut() {
            job.witnessed.get_or_insert_with(|| self.losses.at_stake(&job.request, cause));
        }
        self.losses.lose_all(cause);
    }

    fn fail_to_start(&mut self, cause: Cause, printed: cap::Stream) {
        let printed = printed.finish().text;
        let why = match (cause, printed.lines().rfind(|line| !line.trim().is_empty())) {
            (Cause::NoStart(why), _) => why,
            (cause, Some(last_line)) => format!("it {cause}: {last_line}"),
            (cause, None) => format!("it {cause}"),
        };
        let fault = Fault::Start { python: excerpt(&self.python), why: excerpt(&why) };
        while let Some(job) = self.queue.pop() {
            self.commands.push_back(Command::Reply(job.id, Err(fault.clone().into())));
        }
    }

    /// Answers a job without running it.
    fn refuse(&mut self, job: Job, status: Status, why: &str) {
        let ending = Note::new([format!("[not run: {why}]"), "[not run]".into()]);
        let budget = job.request.cap.as_ref().unwrap_or(&self.cap).budget();
        let (text, output) = Draft { ending, ..Draft::default() }.within(budget);
        let reply = Reply { text, status, state_lost: false, output, captured: None };
        self.commands.push_back(Command::Reply(job.id, Ok(reply)));
    }
}
