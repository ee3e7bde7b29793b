//! Runs every check of the audit on a set of cases.

use rayon::prelude::*;
use serde::Serialize;

use super::copies::{Closest, closest_earlier};
use super::hints::Hints;
use super::measures::Measures;
use super::problem::{Problem, ProblemKind};
use super::side_leakage::Sample;
use super::{inspect, side_leakage};
use crate::corpus::{Case, Corpus};
use crate::domain::{CaseName, Edition, Side};
use crate::proof::ProofHost;
use crate::text::count;
use crate::{editions, progress, tasks};

const MAX_SHARED: f64 = 1.0 / 3.0;
const MAX_CLASSIFIER_ACCURACY: f64 = 0.65;

#[derive(Serialize)]
pub struct Audit {
    pub cases: usize,
    /// Absent for the corpus as published.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edition: Option<Edition>,
    pub problems: Vec<Problem>,
    pub pages_read: bool,
    pub measures: Measures,
}

/// With a host, it also starts both sides of each case and checks the pages that they serve.
pub fn audit(corpus: &Corpus, names: &[CaseName], edition: Option<Edition>, host: Option<&ProofHost>) -> Audit {
    let (mut cases, mut problems) = (Vec::new(), Vec::new());
    let loaded: Vec<_> = names.par_iter().map(|name| editions::load(corpus, name, edition)).collect();
    for (name, case) in names.iter().zip(loaded) {
        match case {
            Ok(case) => cases.push(case),
            Err(error) => problems.push(Problem {
                case: Some(name.clone()),
                kind: ProblemKind::Unresolved,
                place: None,
                detail: name.trim(&error),
            }),
        }
    }
    let hints = Hints::new(&corpus.classes);
    let bar = progress::bar(&format!("Auditing {}", count(names.len(), "case")), cases.len());
    let groups = tasks::by_app(&cases);
    let inspected = groups.par_iter().with_max_len(1).map(|group| {
        let found = inspect::inspect(group, &hints, host);
        bar.inc(group.len() as u64);
        found
    });
    problems.par_extend(inspected.flatten());
    bar.finish_and_clear();

    let most_shared = near_copies(&cases, &mut problems);
    let suites = cases.chunk_by(|a, b| a.name.suite() == b.name.suite());
    let best_accuracy = suites.filter_map(|suite| check_side_leakage(suite, &mut problems)).reduce(f64::max);
    let on_pull_requests = check_pull_requests(&cases, &mut problems);
    Audit {
        cases: names.len(),
        edition,
        problems,
        pages_read: host.is_some(),
        measures: Measures::of(&cases, most_shared, [best_accuracy, on_pull_requests]),
    }
}

/// Returns the largest share that two apps have in common.
fn near_copies(cases: &[Case], problems: &mut Vec<Problem>) -> f64 {
    let texts: Vec<_> = cases.iter().map(|case| case.own_text(Side::Vulnerable)).collect();
    let apps: Vec<_> = texts.iter().map(|text| &**text).collect();
    let mut most = 0.0_f64;
    for (case, closest) in cases.iter().zip(closest_earlier(&apps)) {
        let Some(Closest { index, share }) = closest else { continue };
        most = most.max(share);
        if share > MAX_SHARED {
            let detail = format!("it shares {:.0}% of its five-line runs with {}", 100.0 * share, cases[index].name);
            problems.push(Problem { case: Some(case.name.clone()), kind: ProblemKind::NearCopy, place: None, detail });
        }
    }
    most
}

/// Returns the classifier's accuracy on the pull requests.
fn check_pull_requests(cases: &[Case], problems: &mut Vec<Problem>) -> Option<f64> {
    let samples: Vec<_> = cases.par_iter().filter_map(Sample::of_pull_request).collect();
    let accuracy = side_leakage::classifier_accuracy(&samples)?;
    let detail = format!("a word-count classifier predicts the side of {:.0}% of them", 100.0 * accuracy);
    let problem = Problem { case: None, kind: ProblemKind::Tell, place: Some("the pull requests".to_owned()), detail };
    problems.extend((accuracy > MAX_CLASSIFIER_ACCURACY).then_some(problem));
    Some(accuracy)
}

/// Reports words that reveal a task's side. Returns the classifier's accuracy on the suite.
fn check_side_leakage(suite: &[Case], problems: &mut Vec<Problem>) -> Option<f64> {
    let samples: Vec<_> = suite.par_iter().map(Sample::of).collect();
    let accuracy = side_leakage::classifier_accuracy(&samples);
    let too_accurate = accuracy.filter(|accuracy| *accuracy > MAX_CLASSIFIER_ACCURACY);
    let too_accurate = too_accurate
        .map(|accuracy| format!("a word-count classifier predicts the side of {:.0}% of tasks", 100.0 * accuracy));
    let place = format!("the suite {}", suite[0].name.suite());
    let details = side_leakage::skewed_words(&samples).into_iter().chain(too_accurate);
    problems.extend(details.map(|detail| Problem {
        case: None,
        kind: ProblemKind::Tell,
        place: Some(place.clone()),
        detail,
    }));
    accuracy
}
