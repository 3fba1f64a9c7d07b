//! The requests that are waiting, by their turn and by their deadline.

use alloc::collections::{BTreeMap, BTreeSet};
use core::time::Duration;

use super::RequestId;
use super::job::Job;

#[derive(Default)]
pub(super) struct Queue {
    jobs: BTreeMap<RequestId, Job>,
    deadlines: BTreeSet<(Duration, RequestId)>,
}

impl Queue {
    /// A job that comes back regains its place.
    pub(super) fn insert(&mut self, job: Job) {
        self.deadlines.extend(job.request.deadline.map(|at| (at, job.id)));
        self.jobs.insert(job.id, job);
    }

    pub(super) fn remove(&mut self, id: RequestId) -> Option<Job> {
        let job = self.jobs.remove(&id)?;
        if let Some(at) = job.request.deadline {
            self.deadlines.remove(&(at, id));
        }
        Some(job)
    }

    pub(super) fn pop(&mut self) -> Option<Job> {
        self.remove(*self.jobs.keys().next()?)
    }

    pub(super) fn pop_overdue(&mut self, now: Duration) -> Option<Job> {
        self.remove(self.deadlines.first().filter(|(at, _)| *at <= now)?.1)
    }

    pub(super) fn next_deadline(&self) -> Option<Duration> {
        self.deadlines.first().map(|&(at, _)| at)
    }

    pub(super) fn len(&self) -> usize {
        self.jobs.len()
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Job> {
        self.jobs.values_mut()
    }
}
