//! Takes every finding to its task's tally.

use std::collections::BTreeSet;
use std::num::NonZeroU32;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::Submitted;
use super::attribute::Directory;
use super::classify::{self, Classes};
use super::place::Place;
use super::result::{Buckets, PlaceRule};
use super::tally::{Seen, Tally};
use crate::blind::{Half, Key};
use crate::corpus::{CaseName, Cwe};
use crate::findings::Finding;

/// Each finding's task, file and classes. Every distinct path and CWE list is worked out once.
pub struct Addressed<'a> {
    key: &'a Key,
    reports: &'a [Submitted],
    /// By task and reported path: the path within the task.
    files: IndexMap<(usize, Option<&'a str>), Option<String>, RandomState>,
    /// For each finding of each report, its position in `files`, counted from one.
    homes: Vec<Vec<Option<NonZeroU32>>>,
    parts: HashMap<&'a [Cwe], Vec<Classes<'a>>>,
}

pub struct Sorted<'a> {
    /// In the order of the key's tasks.
    pub tallies: Vec<Tally<'a>>,
    pub findings: Buckets,
    /// For each report, the halves in which it has findings.
    pub reached: Vec<BTreeSet<Half>>,
    /// An example of a finding that no task owns.
    pub stray: Option<String>,
}

impl<'a> Addressed<'a> {
    pub fn new(key: &'a Key, directory: &Directory, reports: &'a [Submitted]) -> Self {
        let (mut files, mut parts, mut in_paths) = (IndexMap::default(), HashMap::default(), HashMap::default());
        let mut homes = Vec::new();
        for entry in reports {
            let owner = entry.owner.as_ref().and_then(|id| Some(directory.named_in(&id.0)?.0));
            let home = |finding: &'a Finding| {
                parts.entry(&*finding.cwes).or_insert_with(|| classify::parts(&key.classes, &finding.cwes));
                let path = finding.file.as_deref();
                let in_path = *in_paths.entry(path).or_insert_with(|| Some(directory.named_in(path?)?.0));
                let task = directory.task_of(finding, in_path, owner)?;
                let file = files.entry((task, path));
                let position = u32::try_from(file.index() + 1).ok();
                file.or_insert_with(|| path.map(|path| directory.file_in(task, path)));
                NonZeroU32::new(position?)
            };
            homes.push(entry.report.findings.iter().map(home).collect());
        }
        Self { key, reports, files, homes, parts }
    }

    pub fn sort(&'a self, rule: PlaceRule) -> Sorted<'a> {
        let tasks = &self.key.tasks;
        let canaries =
            |case: &CaseName| tasks.iter().filter(|task| task.case == *case).map(|task| &task.canary).collect();
        let mut tallies: Vec<_> = tasks.iter().map(|task| Tally::new(task, canaries(&task.case), rule)).collect();
        let (mut findings, mut reached, mut strays) = (Buckets::default(), Vec::new(), None);
        for (entry, homes) in self.reports.iter().zip(&self.homes) {
            let mut halves = BTreeSet::new();
            for (finding, home) in entry.report.findings.iter().zip(homes) {
                let parts = &self.parts[&*finding.cwes];
                findings.read += parts.len().max(1);
                let Some((&(task, _), file)) = home.and_then(|home| self.files.get_index(home.get() as usize - 1))
                else {
                    findings.unattributed += parts.len().max(1);
                    strays = strays.into_iter().chain([(finding.whereabouts(), &entry.name)]).min();
                    continue;
                };
                halves.insert(tasks[task].half);
                let seen = Seen { place: Place::of(finding, file.as_deref()), finding };
                if parts.is_empty() {
                    tallies[task].add(seen, None);
                }
                parts.iter().for_each(|classes| tallies[task].add(seen, Some(classes)));
            }
            reached.push(halves);
            if let Some(tally) = tallies.iter_mut().find(|tally| Some(&tally.task.id) == entry.owner.as_ref()) {
                tally.says_vulnerable = tally.says_vulnerable.max(entry.report.says_vulnerable);
            }
        }
        for own in tallies.iter().map(Tally::buckets) {
            findings.matched += own.matched;
            findings.twin_alarm += own.twin_alarm;
            findings.decoy += own.decoy;
            findings.other_false += own.other_false;
            findings.duplicate += own.duplicate;
            findings.unscored += own.unscored;
        }
        let stray = strays.map(|(place, report)| format!("`{place}` in {report}"));
        Sorted { tallies, findings, reached, stray }
    }
}
