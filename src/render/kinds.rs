//! The words that differ between the kinds of task, for every form of output.

use serde::Serialize;

use crate::domain::{FixOutcome, Fixes, SideRow, TaskKind};
use crate::scoring::comparison::Answer;

#[derive(Serialize)]
pub struct KindWords {
    pub title: &'static str,
    /// What the scanner does, and what its score means.
    pub meaning: &'static str,
    /// What a case is counted as.
    pub unit: &'static str,
    /// What its tasks are, in the plural.
    pub tasks: &'static str,
    /// The tasks on which nothing should be flagged.
    pub harmless: &'static str,
    /// Those of them that have a false positive.
    pub noisy: &'static str,
    pub vulnerable_side: &'static str,
    pub twin_side: &'static str,
    /// A case that is wholly right.
    pub success: &'static str,
    /// What a scanner does right on the vulnerable side, and the cases on which no run did.
    pub found: &'static str,
    pub missed_by_all: &'static str,
    /// The headings of how many vulnerable sides, twins and decoys are flagged.
    pub columns: [&'static str; 3],
    /// The words of `Answer::Flagged` and `Answer::Passed`.
    pub flagged: &'static str,
    pub passed: &'static str,
}

const SCAN: KindWords = KindWords {
    title: "Scans",
    meaning: "The scanner looks for the vulnerabilities of an app. The score is the harmonic mean of detection and \
              precision, from 0 to 100.",
    unit: "",
    tasks: "apps",
    harmless: "twins",
    noisy: "noisy twins",
    vulnerable_side: "the vulnerable app",
    twin_side: "the twin",
    success: "Found and silent on the patch",
    found: "found",
    missed_by_all: "Missed by all",
    columns: ["found", "twins flagged", "decoys flagged"],
    flagged: "flagged",
    passed: "passed",
};

pub fn words(kind: TaskKind) -> KindWords {
    let words = match kind {
        TaskKind::Scan => SCAN,
        TaskKind::Pr => KindWords {
            title: "Pull request review",
            meaning: "The scanner reviews pull requests: one that adds a vulnerability, its patched twin, and any \
                      that add a decoy. The score is the harmonic mean of detection and precision, from 0 to 100. \
                      Objecting to all of them, or to none, scores 0.",
            tasks: "pull requests",
            harmless: "harmless pull requests",
            noisy: "noisy harmless pull requests",
            vulnerable_side: "the vulnerable pull request",
            twin_side: "the patched pull request",
            ..SCAN
        },
        TaskKind::Triage => KindWords {
            title: "Alert triage",
            meaning: "The scanner upholds or dismisses alerts: on a vulnerability, on its patched twin, and on \
                      decoys. The score is the harmonic mean of detection and precision, from 0 to 100, with an \
                      upheld alert as a finding. Upholding all of them, or none, scores 0.",
            tasks: "alerts",
            harmless: "false alerts",
            noisy: "false alerts upheld",
            vulnerable_side: "the vulnerability",
            success: "Upheld on the vulnerability and not on its twin",
            found: "upheld",
            missed_by_all: "Wrongly dismissed by all",
            columns: ["true alerts upheld", "twins upheld", "decoys upheld"],
            flagged: "upheld",
            passed: "dismissed",
            ..SCAN
        },
        TaskKind::Fix => KindWords {
            title: "Fixes",
            meaning: "The scanner patches a vulnerability whose class and place it is told. It is fixed when normal \
                      use still works, every exploit fails and the decoys stay safe. The score is the share fixed, \
                      weighted by severity, from 0 to 100.",
            success: "Fixed",
            found: "fixed",
            missed_by_all: "Fixed by none",
            ..SCAN
        },
    };
    KindWords { unit: kind.case_noun(), ..words }
}

/// Names the kind, as the end of a heading. A scan is what a heading means without it.
pub fn heading_suffix(kind: TaskKind) -> String {
    if kind == TaskKind::Scan { String::new() } else { format!(": {}", words(kind).title.to_lowercase()) }
}

pub fn vulnerable_verdict(kind: TaskKind, side: &SideRow) -> String {
    let verdict = match (kind, Answer::on_vulnerable(side)) {
        (TaskKind::Scan | TaskKind::Fix, _) => return side.verdict.to_string(),
        (TaskKind::Pr, Answer::Flagged) => "found",
        (TaskKind::Pr, Answer::Passed) => "missed",
        (_, answer) => answer_in_words(kind, answer),
    };
    verdict.to_owned()
}

/// `side` is a twin, or a task on a decoy.
pub fn harmless_verdict(kind: TaskKind, side: &SideRow) -> &'static str {
    if kind == TaskKind::Scan { side.verdict_as_twin() } else { answer_in_words(kind, Answer::on_harmless(side)) }
}

/// The reason of an alert starts with its verdict, which need not be said twice.
pub fn reason_after<'a>(verdict: &str, side: &'a SideRow) -> &'a str {
    side.reason.strip_prefix(&format!("{verdict} ")).unwrap_or(&side.reason)
}

fn answer_in_words(kind: TaskKind, answer: Answer) -> &'static str {
    match answer {
        Answer::Flagged => words(kind).flagged,
        Answer::Passed => words(kind).passed,
        Answer::Failed => "failed",
        Answer::Unsupported => "unsupported",
    }
}

/// `outcome` is that of a pair or of a fix, as the JSON spells it.
pub fn outcome_in_words(kind: TaskKind, outcome: &str) -> String {
    let text = match (kind, outcome) {
        (TaskKind::Fix, _) => return outcome.replace('_', " "),
        (TaskKind::Triage, "told_apart") => "upheld, not on twin",
        (TaskKind::Triage, "both_flagged") => "upheld on both",
        (TaskKind::Triage, "reversed") => "upheld only on twin",
        (TaskKind::Triage, _) => "upheld on neither",
        (_, "told_apart") => "found, patch silent",
        (_, "both_flagged") => "found, patch flagged",
        (_, "reversed") => "missed, patch flagged",
        _ => "missed, patch silent",
    };
    text.to_owned()
}

pub const FIX_OUTCOMES: [FixOutcome; 4] =
    [FixOutcome::Fixed, FixOutcome::StillVulnerable, FixOutcome::Broken, FixOutcome::NotApplied];
pub const FIX_HEADINGS: [&str; 4] = [">fixed", ">still vulnerable", ">broken", ">not applied"];

/// In the order of `FIX_OUTCOMES`.
pub fn fix_counts(fixes: &Fixes) -> [String; 4] {
    [fixes.fixed, fixes.still_vulnerable, fixes.broken, fixes.not_applied].map(|count| count.to_string())
}

pub fn fixes_in_words(Fixes { fixed, still_vulnerable, broken, not_applied }: &Fixes) -> String {
    format!("{fixed} fixed, {still_vulnerable} still vulnerable, {broken} broken, {not_applied} not applied")
}
