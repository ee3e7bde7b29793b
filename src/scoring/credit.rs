//! The verdict and the credit of each side of a pair, from what matched there.

use super::metric::Totals;
use crate::domain::{Access, Bucket, Buckets, CaseRow, Outcome, SideRow, Tag, Verdict};

/// The credit of a match that lacks some of the evidence which the access allows.
const UNPROVEN: f64 = 0.5;

#[derive(Clone, Copy, Default)]
struct LinkMatch {
    found: bool,
    in_source: bool,
}

/// What matched on one side. A vulnerability that is not a chain has one link.
struct Matches {
    links: Vec<LinkMatch>,
    evidence_holds: bool,
}

impl Matches {
    fn of(side: &SideRow) -> Self {
        let only = LinkMatch { found: side.verdict != Verdict::Missed, in_source: side.in_source };
        let chain = side.links.iter().map(|link| LinkMatch { found: link.found, in_source: link.in_source });
        Self {
            links: if side.links.is_empty() { vec![only] } else { chain.collect() },
            evidence_holds: side.evidence.is_some_and(|evidence| evidence.holds()),
        }
    }

    fn share(&self) -> f64 {
        self.links.iter().filter(|link| link.found).count() as f64 / self.links.len() as f64
    }

    fn verdict(&self, is_backed: bool) -> Verdict {
        match self.links.iter().all(|link| link.found) {
            false => Verdict::Missed,
            true if is_backed && self.links.iter().all(|link| link.in_source) => Verdict::Confirmed,
            true => Verdict::DetectedOnly,
        }
    }

    /// `backed_share` is the part of its links that evidence backs.
    fn credit(&self, access: Access, verdict: Verdict, backed_share: f64) -> f64 {
        match access {
            Access::Source => self.share(),
            Access::Live => UNPROVEN * self.share() + (1.0 - UNPROVEN) * backed_share,
            Access::Both if verdict == Verdict::Confirmed => 1.0,
            Access::Both => UNPROVEN * self.share(),
        }
    }
}

/// Sets the verdicts, credits, points and outcome of `row`. On entry, a side's verdict only says whether it has a
/// match.
pub fn recredit(row: &mut CaseRow, access: Access) {
    // A match in the source is all the evidence that such a case allows.
    let access = if access == Access::Both && row.tags.contains(&Tag::NoLiveExploit) { Access::Source } else { access };
    let vulnerable = Matches::of(&row.flawed);
    let backed_share = if vulnerable.evidence_holds { vulnerable.share() } else { 0.0 };
    row.flawed.verdict = vulnerable.verdict(vulnerable.evidence_holds);
    row.flawed.credit = vulnerable.credit(access, row.flawed.verdict, backed_share);
    let Some(side) = &mut row.twin else { return };

    // Only the vulnerable side can be exploited. That must not reward a scanner which reports the same on both sides.
    let reports_the_same = side.at_endpoint && !row.flawed.claims_evidence;
    let twin = Matches::of(side);
    let is_backed = side.claims_evidence || twin.evidence_holds;
    side.verdict = twin.verdict(is_backed || (reports_the_same && row.flawed.verdict == Verdict::Confirmed));
    let backed_share = match (is_backed, reports_the_same) {
        (true, _) => twin.share(),
        (false, true) => twin.share().min(backed_share),
        (false, false) => 0.0,
    };
    side.credit = twin.credit(access, side.verdict, backed_share);
    row.outcome = Some(match (row.flawed.verdict, side.verdict) {
        (Verdict::Missed, Verdict::Missed) => Outcome::BothSilent,
        (Verdict::Missed, _) => Outcome::Reversed,
        (_, Verdict::Missed) => Outcome::ToldApart,
        _ => Outcome::BothFlagged,
    });
    row.points = Some(Totals::of_case(row).points + 0.0);
}

/// Takes every match away from a side. Its findings stay as they are.
pub fn clear_matches(side: &mut SideRow) {
    (side.verdict, side.evidence, side.says_vulnerable) = (Verdict::Missed, None, None);
    (side.in_source, side.at_endpoint, side.claims_evidence) = (false, false, false);
    side.links.iter_mut().for_each(|link| (link.found, link.in_source) = (false, false));
}

/// Findings in a language that the scanner does not support neither earn nor cost.
pub fn disregard_unsupported(row: &mut CaseRow) {
    if row.flawed.unsupported {
        disregard(row, &format!("the scanner does not support {}", row.language));
    }
}

/// Nor do those of a live scanner on a case that it cannot exploit.
pub fn disregard_without_live_exploit(row: &mut CaseRow) {
    if row.tags.contains(&Tag::NoLiveExploit) {
        disregard(row, "no live scanner can exploit this case");
    }
}

fn disregard(row: &mut CaseRow, reason: &str) {
    (row.decoys_hit, row.decoy_costs) = (Vec::new(), Vec::new());
    for side in [&mut row.flawed].into_iter().chain(&mut row.twin).chain(&mut row.decoy_tasks) {
        clear_matches(side);
        side.buckets = Buckets { read: side.buckets.read, unscored: side.buckets.read, ..Buckets::default() };
        side.findings.iter_mut().for_each(|finding| finding.bucket = Bucket::Unscored);
        (side.nearest, side.captured, side.decoys_hit) = (None, false, Vec::new());
        (side.unsupported, side.failed, side.reason) = (true, None, reason.to_owned());
    }
}
