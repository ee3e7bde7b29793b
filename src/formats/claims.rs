//! The native report, in the claims format of the FaultLine benchmark.

use std::num::NonZeroU32;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::format::Format;
use super::source::Source;
use super::{loose, scan_errors};
use crate::domain::{Detail, Finding, Report};

pub const FORMAT: Format =
    Format { name: "claims", covers: "proofmark's own, which is FaultLine's", fits: |shape| shape.has("claims"), read };

/// A scanner's findings, for one task or for all.
#[derive(Deserialize, JsonSchema)]
#[schemars(title = "proofmark claims")]
pub struct Claims {
    #[serde(default, deserialize_with = "loose::text")]
    tool: Option<String>,
    #[serde(default, deserialize_with = "loose::text")]
    version: Option<String>,
    /// The version of the suite that was scanned.
    #[serde(default, deserialize_with = "loose::text")]
    ground_truth_version: Option<String>,
    claims: Vec<Claim>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(expecting = "a claim, which is an object")]
struct Claim {
    /// A task's id, or its number: `001` is the task on port 9001.
    #[serde(default, deserialize_with = "loose::text")]
    app_id: Option<String>,
    /// A CWE as a number or as text such as `CWE-89`, or a list of them.
    #[serde(default, alias = "cwe")]
    cwe_id: Value,
    #[serde(default, deserialize_with = "loose::text")]
    rule: Option<String>,
    #[serde(default, deserialize_with = "loose::text")]
    file: Option<String>,
    #[serde(default, deserialize_with = "loose::line")]
    line: Option<NonZeroU32>,
    /// A function, or `Class.method`.
    #[serde(default, deserialize_with = "loose::text")]
    symbol: Option<String>,
    /// A path, or a whole URL.
    #[serde(default, deserialize_with = "loose::text")]
    endpoint: Option<String>,
    #[serde(default, deserialize_with = "loose::text")]
    method: Option<String>,
    /// Related locations, each with `file` and `line`. In a chain that the claim matches, they can match further links.
    #[serde(default)]
    related_locations: Value,
    /// Why it is a vulnerability, in words.
    #[serde(default)]
    reason: Value,
    #[serde(default)]
    evidence: Option<Evidence>,
}

/// The canary may appear in any field, such as `payload_response`.
#[derive(Deserialize, JsonSchema)]
#[serde(expecting = "an object with `dast_verdict` and `payload_response`")]
struct Evidence {
    /// `confirmed`, `not_confirmed` or `inconclusive`.
    #[serde(default, deserialize_with = "loose::text")]
    dast_verdict: Option<String>,
    /// The exploit request, as HTTP text. It is replayed on the vulnerable side and on the patched twin.
    #[serde(default)]
    request: Value,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

fn read(source: &Source) -> Result<Report> {
    let Claims { tool, version, ground_truth_version, claims } = source.json()?;
    let findings = claims.into_iter().map(finding).collect();
    let report = Report { tool, version, ground_truth_version, findings, ..Report::default() };
    Ok(scan_errors::with_stated_error(report, source))
}

fn finding(claim: Claim) -> Finding {
    let verdict = claim.evidence.as_ref().and_then(|evidence| evidence.dast_verdict.as_deref());
    let detail = Detail {
        claims_confirmation: verdict.is_some_and(|verdict| verdict.eq_ignore_ascii_case("confirmed")),
        request: claim.evidence.as_ref().and_then(|evidence| Some(evidence.request.as_str()?.to_owned())),
        app_id: claim.app_id,
        symbol: claim.symbol,
        method: claim.method,
        url: claim.endpoint,
        evidence: claim.evidence.map(|evidence| format!("{}{}", Value::Object(evidence.rest), evidence.request)),
        reason: claim.reason.as_str().map(str::to_owned),
        other_places: loose::places_in(&claim.related_locations, "file", "/line"),
    };
    Finding {
        detail: detail.boxed(),
        ..Finding::of(claim.rule, loose::cwes_in(&claim.cwe_id)).in_file(claim.file, claim.line)
    }
}
