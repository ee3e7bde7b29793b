//! The intervals and the verdict, against scanners whose true scores are known. `--nocapture` prints the shares.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::paired::{Judgement, Test};
use super::runs::Scored;
use crate::scoring::metric::{Totals, score};

const TRIALS: usize = 1000;
/// The weights of `classic`, in about its shares.
const WEIGHTS: [f64; 12] = [5.0, 5.0, 5.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 2.0, 2.0, 1.0];

#[derive(Clone, Copy)]
struct Skill {
    /// The chances that it flags only the vulnerability, both sides, and only the twin.
    outcomes: [f64; 3],
    /// The chance that a case has other false positives, and the most that it then has.
    noise: (f64, u32),
}

const WEAK: Skill = Skill { outcomes: [0.06, 0.03, 0.01], noise: (0.2, 2) };
const NOISY: Skill = Skill { outcomes: [0.25, 0.17, 0.01], noise: (0.85, 7) };
const MIDDLING: Skill = Skill { outcomes: [0.5, 0.1, 0.05], noise: (0.25, 3) };
const NEAR_PERFECT: Skill = Skill { outcomes: [0.96, 0.01, 0.0], noise: (0.02, 1) };

impl Skill {
    fn true_score(self) -> f64 {
        let ([found, both, reversed], (chance, most)) = (self.outcomes, self.noise);
        let false_positives = both + reversed + chance * f64::from(most + 1) / 2.0;
        score(found - reversed, (found + both) / (found + both + false_positives))
    }

    /// Each random draw lies between 0 and 1.
    fn case(self, weight: f64, [outcome, is_noisy, amount]: [f64; 3]) -> Totals {
        let ([found, both, reversed], (chance, most)) = (self.outcomes, self.noise);
        let on_vulnerable = outcome < found + both;
        let on_twin = f64::from((found..found + both + reversed).contains(&outcome));
        let others = if is_noisy < chance { (amount * f64::from(most)).floor() + 1.0 } else { 0.0 };
        Totals {
            weight,
            points: weight * (f64::from(on_vulnerable) - on_twin),
            true_positives: f64::from(on_vulnerable),
            false_positives: on_twin + others,
            has_match: on_vulnerable,
            is_of_fixes: false,
        }
    }
}

/// Two scanners on the same newly drawn cases. On the share `alike` of those they get the same draws, as real tools do.
fn trial(rng: &mut TestRng, cases: usize, skills: [Skill; 2], alike: f64) -> [Scored; 2] {
    let mut draw = || f64::from(rng.next_u32()) / (f64::from(u32::MAX) + 1.0);
    let (mut a, mut b) = (Vec::new(), Vec::new());
    for _ in 0..cases {
        let (weight, first) = (WEIGHTS[(draw() * 12.0) as usize], [draw(), draw(), draw()]);
        a.push(skills[0].case(weight, first));
        b.push(skills[1].case(weight, if draw() < alike { first } else { [draw(), draw(), draw()] }));
    }
    [a, b].map(Scored::of)
}

fn percent(holds: impl Iterator<Item = bool>) -> f64 {
    100.0 * holds.filter(|holds| *holds).count() as f64 / TRIALS as f64
}

fn check(cases: usize) {
    let mut rng = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    let holds = |[low, high]: [f64; 2], true_value: f64| (low..=high).contains(&true_value);
    for (name, skill) in [("weak", WEAK), ("noisy", NOISY), ("middling", MIDDLING), ("near-perfect", NEAR_PERFECT)] {
        for alike in [0.0, 0.8] {
            let mut trials = |other| Vec::from_iter((0..TRIALS).map(|_| trial(&mut rng, cases, [skill, other], alike)));
            let (equal, unequal) = (trials(skill), trials(MIDDLING));
            let score = percent(equal.iter().map(|[run, _]| holds(run.interval, skill.true_score())));
            let lead = skill.true_score() - MIDDLING.true_score();
            let difference = percent(unequal.iter().map(|[a, b]| holds(super::paired::interval(a, b), lead)));
            let called = percent(equal.iter().map(|[a, b]| verdict(a, b) != Judgement::TooCloseToCall));
            println!(
                "{cases} pairs, {name}, alike on {alike}: score {score:.1}%, difference {difference:.1}%, \
                 called different {called:.1}%"
            );
            assert!(score >= 93.0 && difference >= 93.0 && called <= 6.0);
            // An interval that always held the true score would say nothing.
            assert!(name != "middling" || score < 99.5);
        }
    }
}

/// The exact test is slow, and cannot call a difference that the interval does not.
fn verdict(a: &Scored, b: &Scored) -> Judgement {
    let [low, high] = super::paired::interval(a, b);
    if (low..=high).contains(&0.0) {
        return Judgement::TooCloseToCall;
    }
    let test = Test::of(a, b);
    test.verdict(test.p_value)
}

#[test]
fn on_12_pairs_intervals_hold_the_true_score_and_equal_scanners_are_seldom_called_different() {
    check(12);
}

#[test]
fn the_same_on_60_pairs() {
    check(60);
}

#[test]
fn the_same_on_200_pairs() {
    check(200);
}

#[test]
fn a_real_lead_is_called_whether_it_comes_of_detection_or_of_precision() {
    let mut rng = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    for (name, worse) in [("weak", WEAK), ("the same with more noise", Skill { noise: (0.85, 7), ..MIDDLING })] {
        let trials = (0..200).map(|_| trial(&mut rng, 60, [MIDDLING, worse], 0.0));
        let called = trials.filter(|[a, b]| verdict(a, b) == Judgement::Better).count();
        println!("60 pairs, middling against {name}: called better in {called} of 200");
        assert!(called >= 140);
    }
}
