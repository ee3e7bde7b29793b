//! Checks whether word counts alone reveal if an app is the vulnerable side or the patched twin.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use rayon::prelude::*;

use super::stems::words;
use crate::corpus::Case;
use crate::domain::{CaseName, Side};
use crate::tree::Tree;
use crate::{patches, stored, tasks};

/// A word is skewed when this many cases have it on one side only, and that side has it `MIN_SKEW_RATIO` times as
/// often.
const MIN_SKEWED_CASES: usize = 5;
const MIN_SKEW_RATIO: usize = 3;
/// With fewer cases, the classifier's accuracy is mostly luck.
const MIN_CASES_TO_CLASSIFY: usize = 20;
const SPLITS: u64 = 20;

type Counts = BTreeMap<String, usize>;

/// The word counts of both sides of a case, the vulnerable side first.
pub struct Sample {
    name: CaseName,
    sides: [Counts; 2],
    sizes: [usize; 2],
}

fn counts(app: &Tree) -> Counts {
    let mut counts = Counts::new();
    for (path, bytes) in &app.0 {
        for word in words(&stored::decode(bytes)).into_iter().chain([format!("file {path}")]) {
            *counts.entry(word).or_default() += 1;
        }
    }
    counts
}

impl Sample {
    pub fn of(case: &Case) -> Self {
        let apps = Side::BOTH.map(|side| case.own_text(side));
        Self::of_texts(case, [&apps[0], &apps[1]])
    }

    /// Its title, description and diff. `None` without a base.
    pub fn of_pull_request(case: &Case) -> Option<Self> {
        let [vulnerable, patched] = Side::BOTH.map(|side| {
            let (text, mut shown) = (case.pull_requests.text(false), Tree::default());
            let diff = patches::difference(&case.base(side, false).ok()?, &case.app(side).files);
            shown.put("pull request", [text.title, text.description, diff].join("\n"));
            Some(shown)
        });
        Some(Self::of_texts(case, [&vulnerable?, &patched?]))
    }

    fn of_texts(case: &Case, apps: [&Tree; 2]) -> Self {
        Self {
            name: case.name.clone(),
            sides: apps.map(counts),
            sizes: apps.map(|app| app.0.values().map(Vec::len).sum()),
        }
    }
}

/// Where a word occurs on one side.
#[derive(Default)]
struct Occurrences<'a> {
    cases: usize,
    /// Those whose other side lacks it.
    one_sided: Vec<&'a str>,
}

/// A message for each word that occurs far more often on one side than on the other.
pub fn skewed_words(samples: &[Sample]) -> Vec<String> {
    let mut occurrences = HashMap::<&str, [Occurrences; 2]>::default();
    for (sample, side) in samples.iter().flat_map(|sample| [(sample, 0), (sample, 1)]) {
        for word in sample.sides[side].keys() {
            let on_side = &mut occurrences.entry(word).or_default()[side];
            on_side.cases += 1;
            if !sample.sides[1 - side].contains_key(word) {
                on_side.one_sided.push(sample.name.slug());
            }
        }
    }
    let mut found = BTreeMap::new();
    let min_cases = MIN_SKEWED_CASES.min(samples.len()).max(3);
    for (word, sides) in occurrences {
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            let Occurrences { cases, one_sided } = &sides[index];
            if one_sided.len() >= min_cases && *cases >= MIN_SKEW_RATIO * sides[1 - index].cases {
                found.insert(word, format!("`{word}` is only on {} in {}", side.describe(), one_sided.join(", ")));
            }
        }
    }
    found.into_values().collect()
}

/// How often a classifier that sees only size, file names and word counts predicts the side of a held-out task.
/// It is the mean over seeded, even splits of the cases into a training set and a test set.
pub fn classifier_accuracy(samples: &[Sample]) -> Option<f64> {
    if samples.len() < MIN_CASES_TO_CLASSIFY {
        return None;
    }
    let names: Vec<_> = samples.iter().map(|sample| sample.name.clone()).collect();
    let features: Vec<_> = samples.iter().map(|sample| [0, 1].map(|side| features(sample, side))).collect();
    let accuracy = |seed| {
        let training_names: BTreeSet<_> = tasks::sample(seed, &names, names.len() / 2).into_iter().collect();
        let (training_set, test_set): (Vec<_>, Vec<_>) =
            names.iter().zip(&features).partition(|(name, _)| training_names.contains(*name));
        let classifier = Classifier::train(&training_set.into_iter().map(|(_, pair)| pair).collect::<Vec<_>>());
        let correct = test_set.iter().map(|(_, [vulnerable, patched])| {
            usize::from(!classifier.predicts_patched(vulnerable)) + usize::from(classifier.predicts_patched(patched))
        });
        correct.sum::<usize>() as f64 / (2 * test_set.len()) as f64
    };
    // Summed in order, so that rounding does not depend on the threads.
    let accuracies: Vec<_> = (0..SPLITS).into_par_iter().map(accuracy).collect();
    Some(accuracies.iter().sum::<f64>() / SPLITS as f64)
}

type Features<'a> = BTreeMap<&'a str, f64>;

fn features(sample: &Sample, side: usize) -> Features<'_> {
    let counts = sample.sides[side].iter().map(|(word, count)| (word.as_str(), *count));
    counts.chain([("the size", sample.sizes[side])]).map(|(name, count)| (name, (count as f64).ln_1p())).collect()
}

/// A linear discriminant. It weighs a feature by how far the patches move its mean, divided by its variance.
struct Classifier<'a> {
    weights: HashMap<&'a str, f64>,
    threshold: f64,
}

impl<'a> Classifier<'a> {
    fn train(pairs: &[&[Features<'a>; 2]]) -> Self {
        let mut sums = HashMap::<&str, [f64; 3]>::default();
        for (side, task) in pairs.iter().flat_map(|pair| pair.iter().enumerate()) {
            for (name, value) in task {
                let sum = sums.entry(name).or_default();
                sum[side] += value;
                sum[2] += value * value;
            }
        }
        let cases = pairs.len() as f64;
        let weight = |[vulnerable, patched, squares]: [f64; 3]| {
            let (vulnerable, patched) = (vulnerable / cases, patched / cases);
            // The floor keeps a word that one app alone uses from deciding everything.
            (patched - vulnerable) / ((squares / cases - vulnerable * vulnerable - patched * patched) / 2.0 + 0.05)
        };
        let mut classifier =
            Self { weights: sums.into_iter().map(|(name, sum)| (name, weight(sum))).collect(), threshold: 0.0 };
        classifier.threshold =
            pairs.iter().flat_map(|pair| pair.iter()).map(|task| classifier.score(task)).sum::<f64>() / (2.0 * cases);
        classifier
    }

    fn score(&self, task: &Features) -> f64 {
        task.iter().filter_map(|(name, value)| Some(self.weights.get(name)? * value)).sum()
    }

    fn predicts_patched(&self, task: &Features) -> bool {
        self.score(task) > self.threshold
    }
}
