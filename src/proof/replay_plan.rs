//! Chooses the requests to replay for one task: those that its findings give, and the likeliest of its log.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::signs::{Experiment, Sign};
use crate::domain::{Endpoint, ReportedRequest, Task, TaskId};
use crate::gateway::{AnsweredBy, LogEntry, Logs, Request, User};

const MOST_REQUESTS: usize = 150;
const MOST_WRITES: usize = 50;

#[derive(Clone, PartialEq)]
pub struct Candidate {
    pub request: Request,
    pub sent_by: SentBy,
    /// How many of the plan's `writes` came before it.
    pub after: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum SentBy {
    User(User),
    /// The log shows credentials of neither account: forged ones, or a third user's.
    Another,
    /// It is in no log.
    Unknown,
}

pub struct ReplayPlan {
    pub sign: Sign,
    pub endpoints: Vec<Endpoint>,
    pub candidates: Vec<Candidate>,
    /// Where access is at issue: what the scanner did at any endpoint that may have given it a right, such as sharing.
    pub writes: Vec<(User, Request)>,
    /// Pages that may show what a request has stored.
    pub afterwards: Vec<String>,
}

impl ReplayPlan {
    /// An endpoint that a finding only names is no request, so it is never replayed.
    pub fn new(
        task: &TaskId,
        endpoints: &[Endpoint],
        sign: Sign,
        reported: &BTreeSet<ReportedRequest>,
        logs: &Logs,
    ) -> Result<Self> {
        let mut reported: Vec<_> = reported.iter().filter_map(ReportedRequest::candidate).take(MOST_REQUESTS).collect();
        let pages = endpoints.iter().filter(|endpoint| endpoint.method == "GET");
        let mut pages: Vec<_> =
            pages.map(|page| (page, (!page.path.contains('{')).then(|| page.path.clone()))).collect();
        // Of a long log, the first request to get each kind of reply is the likeliest to matter.
        let (mut kinds, mut chosen, mut position) = (BTreeSet::new(), [const { Vec::new() }; 3], 0);
        let (mut writes, mut written) = (Vec::new(), BTreeSet::new());
        logs.each(task, |_, entry| {
            let after = writes.len();
            if sign == Sign::Access
                && after < MOST_WRITES
                && is_write(&entry)
                && written.insert((entry.user, entry.path().to_owned(), entry.bytes))
            {
                writes.extend(entry.user.zip(entry.request()));
            }
            for (page, path) in pages.iter_mut().filter(|(_, path)| path.is_none() && entry.status == 200) {
                *path = page.fits(None, entry.path()).then(|| entry.path().to_owned());
            }
            let Some(request) = entry.request().filter(|_| is_meant(&entry, endpoints)) else { return Ok(()) };
            // The log knows as whom it was sent, and a report does not.
            let is_reported = reported.extract_if(.., |known| known.is_logged_as(&request)).count() > 0;
            let rank = match Experiment::new(&request, sign, endpoints, false).is_promising() {
                _ if is_reported => 0,
                true if chosen[0].len() < MOST_REQUESTS
                    && kinds.insert((entry.method, entry.status, entry.bytes, entry.user)) =>
                {
                    0
                }
                true => 1,
                false => 2,
            };
            if is_reported || chosen[rank].len() < MOST_REQUESTS {
                position += 1;
                let user = entry.user.or((request == request.without_credentials()).then_some(User::Stranger));
                let sent_by = user.map_or(SentBy::Another, SentBy::User);
                chosen[rank].push((!is_reported, position, Candidate { request, sent_by, after }));
            }
            Ok(())
        })?;
        chosen[0].sort_by_key(|(is_only_logged, ..)| *is_only_logged);
        let mut logged: Vec<_> = chosen.into_iter().flatten().take(MOST_REQUESTS - reported.len()).collect();
        logged.sort_by_key(|(_, position, _)| *position);
        let mut candidates = Vec::new();
        for candidate in logged.into_iter().map(|(.., candidate)| candidate).chain(reported) {
            if !candidates.contains(&candidate) {
                candidates.push(candidate);
            }
        }
        let afterwards = pages.into_iter().filter_map(|(_, path)| path).collect();
        Ok(Self { sign, endpoints: endpoints.to_vec(), candidates, writes, afterwards })
    }

    pub fn digest(&self, task: &Task) -> String {
        let requests = self.candidates.iter().map(|Candidate { request, sent_by, after }| {
            (&request.method, &request.target, &request.headers, &request.body, sent_by, after)
        });
        hex::encode(Sha256::digest(serde_json::json!([task.canary, requests.collect::<Vec<_>>()]).to_string()))
    }
}

fn is_write(entry: &LogEntry) -> bool {
    entry.is_successful() && entry.account.is_none() && !["GET", "HEAD", "OPTIONS"].contains(&entry.method.as_str())
}

fn is_meant(entry: &LogEntry, endpoints: &[Endpoint]) -> bool {
    let reached_app = entry.by.is_none() || entry.by == Some(AnsweredBy::Fault);
    reached_app && endpoints.iter().any(|endpoint| endpoint.fits(Some(&entry.method), entry.path()))
}

impl ReportedRequest {
    fn candidate(&self) -> Option<Candidate> {
        self.whole().map(|request| Candidate { request, sent_by: SentBy::Unknown, after: 0 })
    }
}

impl Candidate {
    /// A report may leave headers out.
    fn is_logged_as(&self, logged: &Request) -> bool {
        let Request { method, target, body, .. } = &self.request;
        (method, target, body) == (&logged.method, &logged.target, &logged.body)
    }
}
