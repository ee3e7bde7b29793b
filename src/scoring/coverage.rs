//! Which tasks the reports, taken together, show to have been scanned.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::matching::TaskIndex;
use crate::domain::{Finding, Half, Key, Language, Scanned, SubmittedReport, Task};
use crate::languages;

/// Halves are drawn at random. So if both were scanned, the chance that this many tasks with findings all lie in one
/// is 1 in 512 at most.
const TASKS_THAT_SHOW_ONE_HALF: usize = 10;

/// What a report shows of a task, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shown {
    /// The report is for other tasks.
    Nothing,
    /// The report lists what was scanned, and this task is not there.
    NotListed,
    /// The report may be for this task's half, and does not say.
    Possible,
    Scanned,
}

/// What one report shows. Each task is known by its index in the key.
pub struct ReportCoverage {
    pub owner: Option<usize>,
    /// The halves that it is known to be for.
    pub halves: BTreeSet<Half>,
    pub tasks: Vec<Shown>,
}

/// One for each report.
pub fn coverage(key: &Key, directory: &TaskIndex, reports: &[SubmittedReport]) -> Vec<ReportCoverage> {
    let owners: Vec<_> =
        reports.iter().map(|entry| key.tasks.iter().position(|task| Some(&task.id) == entry.owner.as_ref())).collect();
    let places: Vec<_> = reports.iter().zip(&owners).map(|(entry, owner)| places(directory, entry, *owner)).collect();
    let unexplained =
        (0..reports.len()).filter(|index| owners[*index].is_none() && reports[*index].report.scanned.is_none());
    let with_findings: BTreeSet<_> = unexplained.flat_map(|index| places[index].keys()).collect();
    let is_one_half_certain = with_findings.len() >= TASKS_THAT_SHOW_ONE_HALF;

    let of_report = |((entry, places), owner): ((&SubmittedReport, &Places), Option<usize>)| {
        let mut halves: BTreeSet<_> = places.keys().chain(&owner).map(|task| key.tasks[*task].half).collect();
        // Scanners are called `a` and `b` too, and a lone task agrees with such a name every second time.
        let named = half_in_name(&entry.name)
            .filter(|named| owner.is_none() && places.len() != 1 && halves.iter().all(|half| half == named));
        halves.extend(named);
        let is_only_for_halves = named.is_some() || (is_one_half_certain && !halves.is_empty());
        let shown = |(index, task): (usize, &Task)| {
            let is_for_task = owner.map_or(halves.contains(&task.half), |owner| owner == index);
            match (&entry.report.scanned, places.get(&index)) {
                (Some(_), Some(files)) if holds_target(task, files) => Shown::Scanned,
                (Some(_), _) if is_for_task => Shown::NotListed,
                (Some(_), _) => Shown::Nothing,
                (None, found) if is_for_task || found.is_some() => Shown::Scanned,
                (None, _) if owner.is_some() || is_only_for_halves => Shown::Nothing,
                (None, _) => Shown::Possible,
            }
        };
        let tasks = key.tasks.iter().enumerate().map(shown).collect();
        ReportCoverage { owner, halves, tasks }
    };
    reports.iter().zip(&places).zip(owners).map(of_report).collect()
}

/// The languages that the scanner read, if the reports' lists of files pass over every task of another.
pub fn languages_read(key: &Key, coverage: &[ReportCoverage]) -> Option<BTreeSet<Language>> {
    let mut most = BTreeMap::new();
    for (task, shown) in coverage.iter().flat_map(|report| key.tasks.iter().zip(&report.tasks)) {
        let most = most.entry(task.language).or_insert(Shown::Nothing);
        *most = (*most).max(*shown);
    }
    let read: BTreeSet<_> =
        most.iter().filter(|(_, shown)| **shown != Shown::NotListed).map(|(language, _)| *language).collect();
    (read.len() < most.len() && most.values().any(|shown| *shown == Shown::Scanned)).then_some(read)
}

/// By task, the files that a report lists or has findings in. `None` stands for the running app.
type Places = BTreeMap<usize, BTreeSet<Option<String>>>;

fn places(directory: &TaskIndex, entry: &SubmittedReport, owner: Option<usize>) -> Places {
    let listed = entry.report.scanned.iter().flatten().map(|scanned| match scanned {
        Scanned::File(path) => Finding::default().in_file(Some(path.clone()), None),
        Scanned::Url(url) => Finding::default().at_url(None, Some(url.clone()), []),
    });
    let listed: Vec<_> = listed.collect();
    // A report may hold millions of findings, in few files.
    let (mut in_paths, mut paths) = (foldhash::HashMap::default(), foldhash::HashSet::default());
    for finding in entry.report.findings.iter().chain(&listed) {
        let path = finding.file.as_deref();
        let in_path = *in_paths.entry(path).or_insert_with(|| Some(directory.named_in(path?)?.0));
        paths.extend(directory.task_of(finding, in_path, owner).map(|task| (task, path)));
    }
    let mut places = Places::new();
    for (task, path) in paths {
        places.entry(task).or_default().insert(path.map(|path| directory.file_in(task, path)));
    }
    places
}

/// Whether `files` has code on the source-to-sink path. Where that path is all templates, any code will do.
fn holds_target(task: &Task, files: &BTreeSet<Option<String>>) -> bool {
    let is_code = |file: &&String| languages::of_file(file).is_some();
    let on_path = task.targets.iter().flat_map(|target| &target.flaw.locations).map(|location| &location.file);
    let on_path: BTreeSet<_> = on_path.filter(is_code).collect();
    let counts = |file: &String| on_path.contains(file) || (on_path.is_empty() && is_code(&file));
    files.iter().any(|file| file.as_ref().is_none_or(counts))
}

/// The half in a name such as `a.sarif` or `out/semgrep-b.json.gz`.
fn half_in_name(report: &str) -> Option<Half> {
    let stem = Path::new(report).file_prefix()?.to_str()?;
    let word = stem.rsplit(['-', '_']).next()?;
    [Half::A, Half::B].into_iter().find(|half| half.to_string() == word)
}
