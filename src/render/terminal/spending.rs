//! The time, tokens and money that a run took, or would take.

use crate::domain::{PerLines, TaskKind, Tokens, Usage};
use crate::runs::Estimate;
use crate::text::count;

pub fn per_lines(each: &PerLines) -> String {
    let tokens = each.tokens.map(|tokens| format!(" and {tokens:.0} tokens")).unwrap_or_default();
    let cost = each.cost.map(|cost| format!(", at a cost of {cost:.4},")).unwrap_or_default();
    format!("{:.1} s{tokens}{cost} for each 100,000 of the {} lines scanned", each.seconds, each.lines)
}

pub fn spent(tokens: Tokens, cost: Option<f64>) -> String {
    let cost = cost.map(|cost| format!(", at a cost of {cost:.4}")).unwrap_or_default();
    format!("{} tokens in and {} out{cost}", tokens.input_tokens, tokens.output_tokens)
}

pub fn usage(usage: &Usage, kind: TaskKind) -> Vec<(&'static str, String)> {
    let each = usage.per_flaw_found.as_ref().map(|each| {
        let cost = each.cost.map(|cost| format!(", at a cost of {cost:.4}")).unwrap_or_default();
        (
            if kind == TaskKind::Fix { "Per fix" } else { "Per find" },
            format!("{:.0} tokens and {:.1} s{cost}", each.tokens, each.seconds),
        )
    });
    [("Spent", format!("{:.1} s, {}", usage.seconds, spent(usage.tokens, usage.cost)))]
        .into_iter()
        .chain(each)
        .collect()
}

pub fn estimate(estimate: &Estimate) -> String {
    let mut parts = Vec::from_iter((estimate.scans > 0).then(|| count(estimate.scans, "scan")));
    if estimate.requests > 0 || parts.is_empty() {
        let (requests, spent) = (count(estimate.requests, "request"), spent(estimate.tokens, estimate.cost));
        parts.push(match estimate.is_bound {
            true => format!("at most {requests}: at most {spent}"),
            false => format!("{requests}: about {spent}"),
        });
    }
    let more = if estimate.requests > 0 && !estimate.is_bound { " A model that reasons writes more." } else { "" };
    format!("{} would make {}.{more}\n", estimate.scanner, parts.join(" and "))
}
