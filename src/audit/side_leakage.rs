//! Checks whether word counts alone reveal if an app is the vulnerable side or the patched twin.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::stems::words;
use crate::corpus::Case;
use crate::domain::{CaseName, Side};
use crate::tree::Tree;
use crate::{stored, tasks};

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
        let apps = Side::BOTH.map(|side| &case.app(side).files);
        Self {
            name: case.name.clone(),
            sides: apps.map(counts),
            sizes: apps.map(|app| app.0.values().map(Vec::len).sum()),
        }
    }
}

/// A message for each word that occurs far more often on one side than on the other.
pub fn skewed_words(samples: &[Sample]) -> Vec<String> {
    let mut found = Vec::new();
    let min_cases = MIN_SKEWED_CASES.min(samples.len()).max(3);
    let all: BTreeSet<_> = samples.iter().flat_map(|sample| &sample.sides).flat_map(Counts::keys).collect();
    for word in all {
        for (side_index, side) in Side::BOTH.into_iter().enumerate() {
            let has = |sample: &Sample, side: usize| sample.sides[side].contains_key(word);
            let one_sided: Vec<_> = samples
                .iter()
                .filter(|sample| has(sample, side_index) && !has(sample, 1 - side_index))
                .map(|sample| sample.name.slug())
                .collect();
            let total = |side| samples.iter().filter(|sample| has(sample, side)).count();
            if one_sided.len() >= min_cases && total(side_index) >= MIN_SKEW_RATIO * total(1 - side_index) {
                found.push(format!("`{word}` is only on {} in {}", side.describe(), one_sided.join(", ")));
            }
        }
    }
    found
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
        let training_names = tasks::sample(seed, &names, names.len() / 2);
        let (training_set, test_set): (Vec<_>, Vec<_>) =
            names.iter().zip(&features).partition(|(name, _)| training_names.contains(name));
        let classifier = Classifier::train(&training_set.into_iter().map(|(_, pair)| pair).collect::<Vec<_>>());
        let correct = test_set.iter().map(|(_, [vulnerable, patched])| {
            usize::from(!classifier.predicts_patched(vulnerable)) + usize::from(classifier.predicts_patched(patched))
        });
        correct.sum::<usize>() as f64 / (2 * test_set.len()) as f64
    };
    Some((0..SPLITS).map(accuracy).sum::<f64>() / SPLITS as f64)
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
        let mut sums = HashMap::<&str, [f64; 3]>::new();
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
