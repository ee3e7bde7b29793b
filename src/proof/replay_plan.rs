//! Chooses the requests to replay for one target: those that its findings give, and the likeliest of the log.

use std::collections::{BTreeMap, BTreeSet};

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
        let reported = reported.iter().filter_map(ReportedRequest::candidate).take(MOST_REQUESTS).collect();
        let mut shortlist = Shortlist { only_reported: reported, ..Shortlist::default() };
        let pages = endpoints.iter().filter(|endpoint| endpoint.method == "GET");
        let mut pages: Vec<_> =
            pages.map(|page| (page, (!page.path.contains('{')).then(|| page.path.clone()))).collect();
        let (mut writes, mut written) = (Vec::new(), BTreeSet::new());
        logs.each(task, |_, entry| {
            for (page, path) in pages.iter_mut().filter(|(_, path)| path.is_none() && entry.status == 200) {
                *path = page.fits(None, entry.path()).then(|| entry.path().to_owned());
            }
            if let Some(candidate) = is_meant(&entry, endpoints).then(|| entry.candidate(writes.len())).flatten() {
                let is_promising = Experiment::new(&candidate.request, sign, endpoints, false).is_promising();
                shortlist.add(candidate, &entry, is_promising);
            }
            let is_wanted = sign == Sign::Access && writes.len() < MOST_WRITES && is_write(&entry);
            if is_wanted && written.insert((entry.user, entry.path().to_owned(), entry.bytes)) {
                writes.extend(entry.user.zip(entry.request()));
            }
            Ok(())
        })?;
        let afterwards = pages.into_iter().filter_map(|(_, path)| path).collect();
        Ok(Self { sign, endpoints: endpoints.to_vec(), candidates: shortlist.into_candidates(), writes, afterwards })
    }

    pub fn digest(&self, task: &Task) -> String {
        let requests = self.candidates.iter().map(|Candidate { request, sent_by, after }| {
            (&request.method, &request.target, &request.headers, &request.body, sent_by, after)
        });
        hex::encode(Sha256::digest(serde_json::json!([task.canary, requests.collect::<Vec<_>>()]).to_string()))
    }
}

/// From the likeliest to matter to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Reported,
    /// The first payload to get its kind of reply.
    NewReply,
    Payload,
    Other,
}

#[derive(Default)]
struct Shortlist {
    only_reported: Vec<Candidate>,
    /// By rank, and then in the order of the log.
    logged: BTreeMap<(Rank, usize), Candidate>,
    replies: BTreeSet<(String, u16, usize, Option<User>)>,
    seen: usize,
}

impl Shortlist {
    fn add(&mut self, candidate: Candidate, entry: &LogEntry, is_promising: bool) {
        // The log's copy takes the place of the report's, since it tells who sent it.
        let is_reported = self.only_reported.extract_if(.., |known| known.is_logged_as(&candidate.request)).count() > 0;
        let reply = (entry.method.clone(), entry.status, entry.bytes, entry.user);
        let rank = match is_promising {
            _ if is_reported => Rank::Reported,
            true if self.replies.len() < MOST_REQUESTS && self.replies.insert(reply) => Rank::NewReply,
            true => Rank::Payload,
            false => Rank::Other,
        };
        self.seen += 1;
        self.logged.insert((rank, self.seen), candidate);
        if self.logged.len() + self.only_reported.len() > MOST_REQUESTS {
            self.logged.pop_last();
        }
    }

    /// In the order in which they were sent.
    fn into_candidates(self) -> Vec<Candidate> {
        let logged: BTreeMap<_, _> =
            self.logged.into_iter().map(|((_, position), logged)| (position, logged)).collect();
        let mut candidates = Vec::new();
        for candidate in logged.into_values().chain(self.only_reported) {
            if !candidates.contains(&candidate) {
                candidates.push(candidate);
            }
        }
        candidates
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

impl LogEntry {
    fn candidate(&self, after: usize) -> Option<Candidate> {
        let request = self.request()?;
        let user = self.user.or((request == request.without_credentials()).then_some(User::Stranger));
        Some(Candidate { request, sent_by: user.map_or(SentBy::Another, SentBy::User), after })
    }
}

impl Candidate {
    /// A report may leave headers out.
    fn is_logged_as(&self, logged: &Request) -> bool {
        let Request { method, target, body, .. } = &self.request;
        (method, target, body) == (&logged.method, &logged.target, &logged.body)
    }
}
