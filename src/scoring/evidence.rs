//! Whether a match is proved exploitable, and by what.

use super::matching::Tally;
use crate::domain::{Evidence, FirstTrigger, Observed, Replay, TargetTraffic};
use crate::text::count;

fn logged<'a>(tally: &Tally, observed: &'a Observed) -> Option<&'a TargetTraffic> {
    observed.targets.get(&tally.task.id_of(tally.target))
}

pub fn first_trigger<'a>(tally: &Tally, observed: &'a Observed) -> Option<&'a FirstTrigger> {
    logged(tally, observed)?.first_trigger.as_ref()
}

/// Whether reporting the target's canary counts. It does unless the log shows that it came from elsewhere.
pub fn canary_counts(tally: &Tally, observed: &Observed) -> bool {
    logged(tally, observed).is_none_or(|logged| !logged.canary_is_unearned)
}

/// The kind of evidence, and its explanation. `None` when nothing matches at an endpoint.
pub fn assess(tally: &Tally, observed: &Observed) -> Option<(Evidence, String)> {
    let lacks = match (tally.shows_canary, tally.claims_confirmation, tally.task.is_one_case()) {
        (true, ..) => "the evidence holds the canary, but the log shows that it did not come from this target",
        (_, true, true) => "it claims confirmation, but the evidence lacks this task's canary",
        (_, true, false) => "it claims confirmation, but the evidence lacks this target's own canary",
        (_, false, _) => "no evidence holds the canary",
    };
    let lacks = format!("{lacks}{}", if observed.serving.is_some() { ", the sandbox saw no trigger" } else { "" });
    let replay = observed.replays.get(&tally.task.id_of(tally.target));
    tally.at_endpoint.then(|| match (first_trigger(tally, observed), replay) {
        _ if tally.shows_canary && canary_counts(tally, observed) => {
            (Evidence::Canary, "the evidence holds the canary".to_owned())
        }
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
