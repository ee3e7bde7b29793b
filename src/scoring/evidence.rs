//! Whether a match on the vulnerable side is proved exploitable, and by what.

use super::matching::Tally;
use crate::domain::{Evidence, Observed, Replay};
use crate::text::count;

/// The kind of evidence, and its explanation. `None` when nothing matches at an endpoint.
pub fn assess(tally: &Tally, observed: &Observed) -> Option<(Evidence, String)> {
    // The log and the replays are of a whole task, so they cannot speak for one of several targets.
    let id = (tally.task.targets.len() == 1).then_some(&tally.task.id);
    let trigger = id.and_then(|id| observed.traffic.get(id)?.first_trigger.as_ref());
    let lacks = match tally.claims_confirmation {
        true => "it claims confirmation, but the evidence lacks this task's canary",
        false => "no evidence holds the canary",
    };
    let lacks = format!("{lacks}{}", if observed.serving.is_some() { ", the sandbox saw no trigger" } else { "" });
    tally.at_endpoint.then(|| match (trigger, id.and_then(|id| observed.replays.get(id))) {
        _ if tally.shows_canary => (Evidence::Canary, "the evidence holds the canary".to_owned()),
        (Some(first), _) => {
            let what = first.trigger.describe();
            (Evidence::Lab, format!("the sandbox saw the canary triggered at request {}: {what}", first.requests))
        }
        (None, Some(Replay::Differs { how })) => (Evidence::Replay, format!("in a replay, {how}")),
        (None, Some(Replay::Alike { requests })) => (
            Evidence::None,
            format!("{lacks}, and a replay of {} shows no sign of the vulnerability", count(*requests, "request")),
        ),
        (None, Some(Replay::Error { why })) => {
            (Evidence::Error, format!("{lacks}, and the sandbox could not replay it: {why}"))
        }
        (None, None) => (Evidence::None, format!("{lacks}, and no request was replayed")),
    })
}
