//! Dispatches every finding to its task's matcher.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::attribute::TaskIndex;
use super::classify;
use super::classify::Claim;
use super::matcher::Matcher;
use super::place::Place;
use super::tally::{PlacedFinding, Tally};
use crate::domain::{Cwe, Finding, Half, Key, PlaceRule, SubmittedReport, Task};

/// Each finding's task, file and classes. Every distinct path and CWE list is worked out once.
pub struct Attributed<'a> {
    key: &'a Key,
    directory: &'a TaskIndex<'a>,
    reports: &'a [SubmittedReport],
    /// By task and reported path: the path within the task.
    files: IndexMap<(usize, Option<&'a str>), Option<String>, RandomState>,
    /// For each finding of each report, its position in `files`, counted from one.
    file_positions: Vec<Vec<Option<NonZeroU32>>>,
    claims: HashMap<&'a [Cwe], Vec<Claim<'a>>>,
}

pub struct Tallied<'a> {
    /// One for each target, in the key's order.
    pub tallies: Vec<Tally<'a>>,
    /// How many findings belong to no task.
    pub unattributed: usize,
    /// For each report, the halves in which it has findings.
    pub reached: Vec<BTreeSet<Half>>,
    /// An example of a finding that belongs to no task.
    pub unattributed_example: Option<String>,
}

impl<'a> Attributed<'a> {
    pub fn new(key: &'a Key, directory: &'a TaskIndex<'a>, reports: &'a [SubmittedReport]) -> Self {
        let (mut files, mut claims, mut in_paths) = (IndexMap::default(), HashMap::default(), HashMap::default());
        let mut file_positions = Vec::new();
        for entry in reports {
            let owner = entry.owner.as_ref().and_then(|id| Some(directory.named_in(&id.0)?.0));
            let file_position = |finding: &'a Finding| {
                claims.entry(&*finding.cwes).or_insert_with(|| classify::claims(&key.classes, &finding.cwes));
                let path = finding.file.as_deref();
                let in_path = *in_paths.entry(path).or_insert_with(|| Some(directory.named_in(path?)?.0));
                let task = directory.task_of(finding, in_path, owner)?;
                let file = files.entry((task, path));
                let position = u32::try_from(file.index() + 1).ok();
                file.or_insert_with(|| path.map(|path| directory.file_in(task, path)));
                NonZeroU32::new(position?)
            };
            file_positions.push(entry.report.findings.iter().map(file_position).collect());
        }
        Self { key, directory, reports, files, file_positions, claims }
    }

    pub fn tally(&'a self, rule: PlaceRule) -> Tallied<'a> {
        let tasks = &self.key.tasks;
        let mut matchers = matchers(tasks, rule);
        let (mut unattributed, mut reached, mut first_unattributed) = (0, Vec::new(), None);
        for (entry, file_positions) in self.reports.iter().zip(&self.file_positions) {
            let mut halves = BTreeSet::new();
            for (finding, position) in entry.report.findings.iter().zip(file_positions) {
                let claims = &self.claims[&*finding.cwes];
                let Some((&(task, _), file)) =
                    position.and_then(|position| self.files.get_index(position.get() as usize - 1))
                else {
                    unattributed += claims.len();
                    first_unattributed =
                        first_unattributed.into_iter().chain([(finding.location_text(), &entry.name)]).min();
                    continue;
                };
                halves.insert(tasks[task].half);
                let placed = PlacedFinding { place: Place::of(finding, file.as_deref()), finding };
                let file_in = |path: &str| {
                    let is_in_task = self.directory.named_in(path).is_none_or(|(named, _)| named == task);
                    is_in_task.then(|| self.directory.file_in(task, path))
                };
                claims.iter().for_each(|claim| matchers[task].add(placed, claim, file_in));
            }
            reached.push(halves);
            // A verdict on a whole task says nothing of one of several targets, or of a target in a scanned codebase.
            let owner = tasks.iter().position(|task| Some(&task.id) == entry.owner.as_ref() && task.has_one_question());
            if let Some([tally]) = owner.map(|task| &mut matchers[task].tallies[..]) {
                tally.says_vulnerable = tally.says_vulnerable.max(entry.report.says_vulnerable);
            }
        }
        // It may be in a real codebase, where its place is not to be published.
        let unattributed_example = first_unattributed.map(|(place, report)| match self.key.has_codebase() {
            true => format!("one in {report}"),
            false => format!("`{place}` in {report}"),
        });
        let tallies = matchers.into_iter().flat_map(Matcher::into_tallies).collect();
        Tallied { tallies, unattributed, reached, unattributed_example }
    }
}

fn matchers(tasks: &[Task], rule: PlaceRule) -> Vec<Matcher<'_>> {
    let mut canaries = BTreeMap::<_, Vec<_>>::new();
    for task in tasks {
        for target in &task.targets {
            canaries.entry(&target.case).or_default().extend(target.canary.iter().chain([&task.canary]));
        }
    }
    let matchers = tasks.iter().map(|task| {
        let tallies = task.targets.iter().map(|target| Tally::new(task, target, canaries[&target.case].clone()));
        Matcher::new(task, rule, tallies.collect())
    });
    matchers.collect()
}
