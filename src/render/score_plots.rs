//! Places the runs in the plots of score against read budget and against cost.

use std::collections::BTreeMap;

use clap::ValueEnum;
use serde::Serialize;

use super::labels::{Label, Point, labels};
use crate::domain::{ReadBudget, Scorecard};
use crate::scoring::comparison::RunSet;

#[derive(Serialize)]
pub struct Plot<'a> {
    pub file: &'static str,
    /// What the score is plotted against.
    against: &'static str,
    /// Each with its place, as a share of the axis.
    ticks: Vec<(f64, String)>,
    runs: Vec<PlottedRun<'a>>,
    /// Each joins the runs of one scanner.
    lines: Vec<Vec<Point>>,
    labels: Vec<Label>,
}

#[derive(Serialize)]
struct PlottedRun<'a> {
    /// As in the other charts.
    number: usize,
    name: &'a str,
    at: Point,
    score: f64,
    interval: [f64; 2],
    /// Its read budget or its cost.
    spent: String,
}

/// Those in which any run has a place.
pub fn score_plots<'a>(set: &'a RunSet) -> Vec<Plot<'a>> {
    [by_read_budget(set), by_cost(set)].into_iter().filter(|plot| !plot.runs.is_empty()).collect()
}

fn by_read_budget<'a>(set: &'a RunSet) -> Plot<'a> {
    let all = ReadBudget::value_variants();
    let place = |budget: ReadBudget| {
        let below = all.iter().filter(|other| **other < budget).count();
        ((below as f64 + 0.5) / all.len() as f64, budget.to_string())
    };
    let ticks = all.iter().copied().map(place).collect();
    plot("budget.svg", "read budget", ticks, set, |result| result.conditions.read_budget.map(place))
}

fn by_cost<'a>(set: &'a RunSet) -> Plot<'a> {
    let cost = |result: &Scorecard| result.usage.as_ref()?.cost;
    let most = set.runs.iter().filter_map(|run| cost(run.result)).fold(0.0, f64::max);
    // The axis ends at a round number beyond the dearest run.
    let exponent = if most > 0.0 { most.log10().floor() } else { 0.0 };
    let step = 10f64.powf(exponent);
    let (end, decimals) = (((most / step).floor() + 1.0) * step, (1.0 - exponent).max(0.0) as usize);
    let ticks = [0.0, 0.5, 1.0].map(|share| (share, format!("{:.decimals$}", share * end))).into();
    plot("cost.svg", "cost", ticks, set, |result| cost(result).map(|cost| (cost / end, format!("{cost:.4}"))))
}

/// `place` gives a run's share of the axis, and that in words. An incomplete run is not ranked, so it is left out.
fn plot<'a>(
    file: &'static str,
    against: &'static str,
    ticks: Vec<(f64, String)>,
    set: &'a RunSet,
    place: impl Fn(&Scorecard) -> Option<(f64, String)>,
) -> Plot<'a> {
    let (mut runs, mut lines) = (Vec::new(), BTreeMap::<_, Vec<Point>>::new());
    for (number, run) in (1..).zip(&set.runs).filter(|(_, run)| run.result.complete) {
        let Some((across, spent)) = place(run.result) else { continue };
        let (score, interval) = (run.scored.score, run.scored.interval);
        let at = [across, score / 100.0];
        lines.entry((&run.result.conditions.scanner, run.access(), run.result.edition)).or_default().push(at);
        runs.push(PlottedRun { number, name: &run.label, at, score, interval, spent });
    }
    let mut lines: Vec<_> = lines.into_values().filter(|points| points.len() > 1).collect();
    lines.iter_mut().for_each(|points| points.sort_by(|a, b| a[0].total_cmp(&b[0])));
    Plot { file, against, ticks, labels: labels(runs.iter().map(|run| (run.number, run.at))), runs, lines }
}
