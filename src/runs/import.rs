//! Scores the reports of a scanner that ran elsewhere, and keeps them as a run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::case_sources::CaseSources;
use super::folder::{is_finished, not_empty, record_in};
use super::imported_patches::ImportedPatches;
use super::imported_reports::ImportedReports;
use super::judging::judge;
use super::own_traffic::{OwnTraffic, TrafficChoice};
use super::stored_cases::{corpus_and_cases, selection_named};
use crate::corpus::Corpus;
use crate::domain::{
    Access, Conditions, Isolation, Key, Language, Observed, PlaceRule, ReadBudget, Report, Scorecard, TaskKind,
};
use crate::error::advise;
use crate::formats::ParseOptions;
use crate::proof::EvidenceCollector;
use crate::tasks::Selection;
use crate::text::count;
use crate::{progress, proof, scoring, tasks};

pub struct Import<'a> {
    pub key_file: &'a Path,
    pub reports: &'a [PathBuf],
    pub parse_options: ParseOptions,
    /// Without these two, the reports decide.
    pub name: Option<String>,
    pub access: Option<Access>,
    /// Empty for all.
    pub languages: &'a [Language],
    pub place: PlaceRule,
    /// As the user states it.
    pub read_budget: Option<ReadBudget>,
    pub traffic: TrafficChoice,
    pub run_dir: Option<&'a Path>,
    pub corpus: Option<&'a Path>,
}

impl Import<'_> {
    pub fn score(&self) -> Result<Scorecard> {
        if let Some(folder) = self.run_dir.filter(|folder| is_finished(folder) || record_in(folder).is_err()) {
            return Err(not_empty(folder));
        }
        let key_file = self.key_file;
        let key = tasks::read_key(key_file)?;
        let given_access = self.given_access(&key)?;
        if key.task == TaskKind::Fix {
            return self.score_fixes(&key);
        }
        let imported =
            ImportedReports::read(&key, self.reports, parse_options_for(key_file, self.parse_options.clone()))?;
        let traffic = match given_access {
            Some(Access::Source) => OwnTraffic::default(),
            given => self.traffic.find(key_file, &key, &imported, given.is_some())?,
        };
        let replays = key_file.with_file_name(proof::REPLAYS);
        let mut evidence = EvidenceCollector::open(&key, &traffic.logs, &replays, traffic.is_stored_run)?;
        let requests: usize = evidence.observed.traffic.values().map(|traffic| traffic.requests).sum();
        let access = given_access.unwrap_or_else(|| imported.inferred_access(requests > 0));
        if given_access.is_none() && requests == 0 && access != Access::Live {
            // That somebody served this key says nothing of a scanner that had the source and sent nothing there.
            evidence.observed = Observed { ports: evidence.observed.ports, ..Observed::default() };
        } else if requests < traffic.requests_in_log {
            progress::note(&format!(
                "Judged on {requests} of the log's {}; the others are of other scans. If they are not, give --all-traffic",
                count(traffic.requests_in_log, "request")
            ));
        }
        let named = imported.reports.iter().map(|entry| &entry.report).find(|report| report.tool.is_some());
        let conditions = self.conditions(&key, access, named);
        match conditions.access {
            Access::Source => evidence.observed = Observed::default(),
            _ => evidence.replay(&key, &imported.reports, self.place, || corpus_and_cases(self.corpus, &key, None))?,
        }
        let result = scoring::score(&key, &imported.reports, BTreeMap::new(), &evidence.observed, conditions)?;
        if access != Access::Source {
            traffic.record();
        }
        result.warnings.iter().for_each(|warning| progress::warn(warning));
        if let Some(folder) = self.run_dir {
            let run = imported.keep(folder, &key, &evidence, &result)?;
            // A key alone is enough to score, so a run may be kept without the cases that it came from.
            if let Ok((_, cases)) = corpus_and_cases(self.corpus, &key, None) {
                CaseSources::of(&cases).save(folder)?;
            }
            run.finish(&result)?;
        }
        Ok(result)
    }

    fn score_fixes(&self, key: &Key) -> Result<Scorecard> {
        let (corpus, names) = (Corpus::open(self.corpus)?, Vec::from_iter(key.cases().into_iter().cloned()));
        let Selection { cases, suites, .. } = selection_named(key.task, &corpus, &names, &key.suites, key.edition)?;
        let imported = ImportedPatches::read(key, &cases, self.reports)?;
        let conditions = self.conditions(key, Access::Source, None);
        let run = self.run_dir.map(|folder| imported.keep(folder, key, &conditions.scanner)).transpose()?;
        let mut judged = judge(key, &imported.patches, self.run_dir, || Ok((corpus, cases.clone())))?;
        judged.extend(imported.refused);
        // Today's proofs judged it, which may be newer than the key.
        let result = Scorecard { suites, ..scoring::score_fixes(key, judged, BTreeMap::new(), conditions) };
        result.warnings.iter().for_each(|warning| progress::warn(warning));
        if let Some(run) = run {
            CaseSources::of(&cases).save(&run.path)?;
            run.finish(&result)?;
        }
        Ok(result)
    }

    /// `named` is a report that names its tool.
    fn conditions(&self, key: &Key, access: Access, named: Option<&Report>) -> Conditions {
        Conditions {
            scanner: self.name.clone().or_else(|| named?.tool.clone()).unwrap_or_else(|| "scanner".to_owned()),
            scanner_version: named.and_then(|report| report.version.clone()),
            task: key.task,
            access,
            isolation: Isolation::External,
            network: None,
            place: self.place,
            languages: (!self.languages.is_empty()).then(|| self.languages.iter().copied().collect()),
            prompt: None,
            options: None,
            shard: None,
            edition_proved: None,
            read_budget: self.read_budget,
        }
    }

    fn given_access(&self, key: &Key) -> Result<Option<Access>> {
        match self.access {
            given if key.task == TaskKind::Scan => Ok(given),
            None | Some(Access::Source) => Ok(Some(Access::Source)),
            Some(_) => Err(advise(format!("`{}` tasks have no running app", key.task), "leave out --access")),
        }
    }
}

/// Unless flags say otherwise, the reports in a run folder are parsed as that run parsed them, to reproduce its score.
fn parse_options_for(key_file: &Path, given: ParseOptions) -> impl Fn(&Path) -> ParseOptions {
    let folder = key_file.canonicalize().ok().and_then(|key| Some(key.parent()?.to_owned()));
    let run = folder
        .filter(|_| given == ParseOptions::default())
        .and_then(|folder| Some((record_in(&folder).ok()??, folder)));
    move |report| {
        let of_run = run.as_ref().and_then(|(record, folder)| {
            record.parse_options_for(report.canonicalize().ok()?.strip_prefix(folder).ok()?)
        });
        of_run.unwrap_or(&given).clone()
    }
}
