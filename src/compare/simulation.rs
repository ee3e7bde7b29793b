//! The intervals and the verdict, against scanners whose true scores are known. `--nocapture` prints the shares.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::field::{Entry, score_of, tenths};
use super::paired::{Difference, Judgement, interval_of, judged, pairs};
use crate::score::{CaseRow, Scorecard};

const TRIALS: usize = 4000;
/// The weights of `classic`, in about its shares.
const WEIGHTS: [u32; 12] = [5, 5, 5, 3, 3, 3, 3, 3, 3, 2, 2, 1];

/// The chances that a pair is told apart, that it is reversed, and that a decoy of the case's weight is hit.
type Skill = [f64; 3];
const WEAK: Skill = [0.05, 0.01, 0.1];
const MIDDLING: Skill = [0.5, 0.08, 0.3];
const NEAR_PERFECT: Skill = [0.96, 0.0, 0.02];

fn truth([wins, losses, decoys]: Skill) -> f64 {
    50.0 * (wins - losses) - 20.0 * decoys
}

struct World {
    luck: TestRng,
    result: Scorecard,
    /// A row for each weight, lead and decoy, so that a trial only picks among them.
    rows: Vec<CaseRow>,
}

impl World {
    fn new() -> Self {
        let result: Scorecard =
            serde_json::from_str(include_str!("../../tests/fixtures/format-1/run/result.json")).unwrap();
        let kinds =
            WEIGHTS.into_iter().flat_map(|weight| [0.5, -0.5, 0.0].map(|lead| [(weight, lead), (weight, lead - 0.2)]));
        let row =
            |(weight, share)| CaseRow { weight, points: Some(f64::from(weight) * share), ..result.cases[0].clone() };
        let rows = kinds.flatten().map(row).collect();
        assert_eq!(result.ceiling, 50);
        Self { luck: TestRng::deterministic_rng(RngAlgorithm::ChaCha), result, rows }
    }

    /// Both scanners on the same newly drawn cases.
    fn trial(&mut self, cases: usize, skills: [Skill; 2]) -> [Entry<'_>; 2] {
        let mut chance = || f64::from(self.luck.next_u32()) / f64::from(u32::MAX);
        let weights: Vec<_> = (0..cases).map(|_| ((chance() * 12.0) as usize).min(11)).collect();
        let picks = skills.map(|[wins, losses, decoys]| {
            let pick = |weight: &usize| {
                let luck = chance();
                6 * weight
                    + 2 * (usize::from(luck >= wins) + usize::from(luck >= wins + losses))
                    + usize::from(chance() < decoys)
            };
            weights.iter().map(pick).collect::<Vec<_>>()
        });
        picks.map(|picks| {
            let rows: Vec<_> = picks.into_iter().map(|pick| &self.rows[pick]).collect();
            let score = score_of(rows.iter().map(|row| tenths(row)).sum(), &rows);
            Entry { label: String::new(), result: &self.result, rows, score }
        })
    }
}

fn percent(mut holds: impl FnMut() -> bool) -> f64 {
    100.0 * (0..TRIALS).filter(|_| holds()).count() as f64 / TRIALS as f64
}

fn differences(entries: &[Entry]) -> Vec<Difference> {
    judged(pairs(entries))
}

#[test]
fn intervals_hold_the_truth_and_equal_scanners_are_seldom_called_different() {
    let mut world = World::new();
    for cases in [12, 60] {
        for (name, skill) in [("weak", WEAK), ("middling", MIDDLING), ("near-perfect", NEAR_PERFECT)] {
            let score = percent(|| {
                let [entry, _] = world.trial(cases, [skill; 2]);
                let [low, high] =
                    interval_of(&entry.rows.iter().map(|row| tenths(row)).collect::<Vec<_>>(), &entry.rows, 50);
                (low..=high).contains(&truth(skill))
            });
            let difference = percent(|| {
                let [low, high] = differences(&world.trial(cases, [skill, MIDDLING]))[0].interval;
                (low..=high).contains(&(truth(skill) - truth(MIDDLING)))
            });
            let called =
                percent(|| differences(&world.trial(cases, [skill; 2]))[0].verdict != Judgement::TooCloseToCall);
            println!(
                "{cases} pairs, {name}: score {score:.1}%, difference {difference:.1}%, called different {called:.1}%"
            );
            let most = if name == "middling" { 98.0 } else { 100.0 };
            assert!((93.0..=most).contains(&score) && (93.0..=most).contains(&difference) && called <= 6.0);
        }
    }
    assert!(percent(|| differences(&world.trial(60, [MIDDLING, WEAK]))[0].verdict == Judgement::Better) > 80.0);
}
