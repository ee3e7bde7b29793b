//! Looks for what would let a scanner score without finding the flaw, and for defects in cases.

mod copies;
mod hints;
mod inspect;
mod measures;
mod tells;
mod words;

use rayon::prelude::*;
use serde::Serialize;

use crate::blind::edition;
use crate::corpus::{Case, Corpus};
use crate::domain::{CaseName, Edition, Side, display_as_json};
use crate::lab::Lab;
use crate::progress;
use crate::text::count;
use copies::Runs;
pub use hints::Hints;
use measures::Measures;
use tells::Sample;

const MOST_SHARED: f64 = 1.0 / 3.0;
const BEST_GUESS: f64 = 0.65;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Hint,
    AddressedToModel,
    Suppression,
    /// Words alone tell the sides apart.
    Tell,
    /// The case does not load or run, or names a symbol or an endpoint that it does not have.
    Unresolved,
    NearCopy,
    Defect,
}

display_as_json!(Kind);

#[derive(Serialize)]
pub struct Problem {
    /// Null for a problem of a whole suite.
    pub case: Option<CaseName>,
    pub kind: Kind,
    pub place: Option<String>,
    pub detail: String,
}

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

/// With a lab, it also runs both sides of each case and reads the pages that they serve.
pub fn audit(corpus: &Corpus, names: &[CaseName], edition: Option<Edition>, lab: Option<&Lab>) -> Audit {
    let (mut cases, mut problems) = (Vec::new(), Vec::new());
    for name in names {
        match edition::load(corpus, name, edition) {
            Ok(case) => cases.push(case),
            Err(error) => problems.push(Problem {
                case: Some(name.clone()),
                kind: Kind::Unresolved,
                place: None,
                detail: name.trim(&error),
            }),
        }
    }
    let hints = Hints::new(&corpus.classes);
    let bar = progress::bar(&format!("Auditing {}", count(names.len(), "case")), cases.len());
    let inspected =
        cases.par_iter().with_max_len(1).map(|case| inspect::inspect(case, &hints, lab)).inspect(|_| bar.inc(1));
    problems.par_extend(inspected.flatten());
    bar.finish_and_clear();

    let most_shared = near_copies(&cases, &mut problems);
    let suites = cases.chunk_by(|a, b| a.name.suite() == b.name.suite());
    let best_guess = suites.filter_map(|suite| tells_of(suite, &mut problems)).reduce(f64::max);
    Audit {
        cases: names.len(),
        edition,
        problems,
        pages_read: lab.is_some(),
        measures: Measures::of(&cases, most_shared, best_guess),
    }
}

/// Returns the largest share that two apps have in common.
fn near_copies(cases: &[Case], problems: &mut Vec<Problem>) -> f64 {
    let runs: Vec<_> = cases.iter().map(|case| (&case.name, Runs::of(&case.app(Side::Flawed).files))).collect();
    let mut most = 0.0_f64;
    for (index, (name, own)) in runs.iter().enumerate() {
        let closest = runs[..index]
            .iter()
            .map(|(other, theirs)| (own.shared_with(theirs), other))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((share, other)) = closest else { continue };
        most = most.max(share);
        if share > MOST_SHARED {
            let detail = format!("it shares {:.0}% of its five-line runs with {other}", 100.0 * share);
            problems.push(Problem { case: Some((*name).clone()), kind: Kind::NearCopy, place: None, detail });
        }
    }
    most
}

/// Returns the guesser's accuracy on the suite.
fn tells_of(suite: &[Case], problems: &mut Vec<Problem>) -> Option<f64> {
    let samples: Vec<_> = suite.iter().map(Sample::of).collect();
    let accuracy = tells::guesser_accuracy(&samples);
    let guessed = accuracy.filter(|accuracy| *accuracy > BEST_GUESS);
    let guessed = guessed.map(|accuracy| {
        format!("a guesser that only counts words names the side of {:.0}% of tasks", 100.0 * accuracy)
    });
    let place = format!("the suite {}", suite[0].name.suite());
    let details = tells::leaning_words(&samples).into_iter().chain(guessed);
    problems.extend(details.map(|detail| Problem { case: None, kind: Kind::Tell, place: Some(place.clone()), detail }));
    accuracy
}
