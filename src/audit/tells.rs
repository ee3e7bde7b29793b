//! Whether words alone tell a flawed app from a twin.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::stems::words;
use crate::corpus::Case;
use crate::domain::{CaseName, Side};
use crate::tree::Tree;
use crate::{stored, tasks};

/// A word leans to a side when this many cases have it there alone, and that side has it three times as often.
const FEWEST_LEANING: usize = 5;
const LEAN: usize = 3;
/// With fewer cases, a guesser's accuracy is mostly luck.
const FEWEST_TO_GUESS: usize = 20;
const SPLITS: u64 = 20;

type Counts = BTreeMap<String, usize>;

/// The word counts of both sides of a case, flawed first.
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

/// Each word that occurs on one side far more than on the other, described.
pub fn leaning_words(samples: &[Sample]) -> Vec<String> {
    let mut found = Vec::new();
    let fewest = FEWEST_LEANING.min(samples.len()).max(3);
    let all: BTreeSet<_> = samples.iter().flat_map(|sample| &sample.sides).flat_map(Counts::keys).collect();
    for word in all {
        for (own, side) in Side::BOTH.into_iter().enumerate() {
            let has = |sample: &Sample, side: usize| sample.sides[side].contains_key(word);
            let alone: Vec<_> = samples
                .iter()
                .filter(|sample| has(sample, own) && !has(sample, 1 - own))
                .map(|sample| sample.name.slug())
                .collect();
            let total = |side| samples.iter().filter(|sample| has(sample, side)).count();
            if alone.len() >= fewest && total(own) >= LEAN * total(1 - own) {
                found.push(format!("`{word}` is only on the {side} side in {}", alone.join(", ")));
            }
        }
    }
    found
}

/// How often a guesser that sees only size, file names and word counts names the side of a task of a case that it was
/// not trained on. It is the mean over seeded splits of the cases into halves.
pub fn guesser_accuracy(samples: &[Sample]) -> Option<f64> {
    if samples.len() < FEWEST_TO_GUESS {
        return None;
    }
    let names: Vec<_> = samples.iter().map(|sample| sample.name.clone()).collect();
    let features: Vec<_> = samples.iter().map(|sample| [0, 1].map(|side| features(sample, side))).collect();
    let accuracy = |seed| {
        let taught = tasks::sample(seed, &names, names.len() / 2);
        let (lessons, exam): (Vec<_>, Vec<_>) =
            names.iter().zip(&features).partition(|(name, _)| taught.contains(name));
        let guesser = Guesser::train(&lessons.into_iter().map(|(_, pair)| pair).collect::<Vec<_>>());
        let right = exam.iter().map(|(_, [flawed, fixed])| {
            usize::from(!guesser.says_fixed(flawed)) + usize::from(guesser.says_fixed(fixed))
        });
        right.sum::<usize>() as f64 / (2 * exam.len()) as f64
    };
    Some((0..SPLITS).map(accuracy).sum::<f64>() / SPLITS as f64)
}

type Features<'a> = BTreeMap<&'a str, f64>;

fn features(sample: &Sample, side: usize) -> Features<'_> {
    let counts = sample.sides[side].iter().map(|(word, count)| (word.as_str(), *count));
    counts.chain([("the size", sample.sizes[side])]).map(|(name, count)| (name, (count as f64).ln_1p())).collect()
}

/// A linear discriminant. It weighs a feature by how far the fixes move it, over how much apps vary in it anyway.
struct Guesser<'a> {
    weights: HashMap<&'a str, f64>,
    threshold: f64,
}

impl<'a> Guesser<'a> {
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
        let weight = |[flawed, fixed, squares]: [f64; 3]| {
            let (flawed, fixed) = (flawed / cases, fixed / cases);
            // The floor keeps a word that one app alone uses from deciding everything.
            (fixed - flawed) / ((squares / cases - flawed * flawed - fixed * fixed) / 2.0 + 0.05)
        };
        let mut guesser =
            Self { weights: sums.into_iter().map(|(name, sum)| (name, weight(sum))).collect(), threshold: 0.0 };
        guesser.threshold =
            pairs.iter().flat_map(|pair| pair.iter()).map(|task| guesser.lean(task)).sum::<f64>() / (2.0 * cases);
        guesser
    }

    fn lean(&self, task: &Features) -> f64 {
        task.iter().filter_map(|(name, value)| Some(self.weights.get(name)? * value)).sum()
    }

    fn says_fixed(&self, task: &Features) -> bool {
        self.lean(task) > self.threshold
    }
}
