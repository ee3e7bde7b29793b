//! `proofmark score`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::findings::ReadingFlags;
use super::{CHECK_FAILED, Output, Shared};
use crate::blind;
use crate::domain::{Access, Conditions, Isolation, Key, Language, Observed, PlaceRule};
use crate::error::advise;
use crate::findings::Reading;
use crate::live::{self, Inquiry};
use crate::scanner::{Handed, Sources, other_benchmarks, record_in};
use crate::scoring;
use crate::{progress, report, stored};

/// Score a scanner's reports against the key of an export, or by another benchmark's rule
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark score --key key.json a.sarif b.sarif -v\n  proofmark score --key key.json reports/ --run-dir runs/mine --name mine\n  proofmark score --truth expectedresults-1.2.csv zap.xml"
)]
pub struct Score {
    /// The key that `export` wrote
    #[arg(long, visible_alias = "ground-truth", value_name = "FILE", required_unless_present = "truth")]
    key: Option<PathBuf>,
    /// Score by another benchmark's truth and rule: the OWASP Benchmark's CSV, or RealVuln's file or folder
    #[arg(long, value_name = "PATH", conflicts_with_all = ["key", "access", "place", "run_dir", "name", "traffic", "languages"])]
    truth: Option<PathBuf>,
    /// A report, a folder of reports, or ID=FILE for a report on one task
    #[arg(value_name = "REPORT", required_unless_present = "claims")]
    reports: Vec<PathBuf>,
    /// The same as REPORT
    #[arg(long, value_name = "REPORT")]
    claims: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadingFlags,
    /// Leave the tool's known CWE slips uncorrected
    #[arg(long)]
    as_it_comes: bool,
    /// What the scanner was given [default: what its findings show]
    #[arg(long, value_enum)]
    access: Option<Access>,
    /// The languages that the scanner supports; tasks in others count as unsupported [default: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    languages: Vec<Language>,
    /// The gateway's logs [default: NAME.traffic/ beside the key]
    #[arg(long, value_name = "DIR")]
    traffic: Option<PathBuf>,
    /// How near a finding must be
    #[arg(long, value_enum, default_value_t)]
    place: PlaceRule,
    /// Also write the result, as JSON, to this new file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep the key, the reports and the result as a run, in this new or empty folder
    #[arg(long, value_name = "DIR")]
    run_dir: Option<PathBuf>,
    /// The scanner's name in the result [default: the one in its reports]
    #[arg(long)]
    name: Option<String>,
    /// Add a row for each case, with the reason for each verdict
    #[arg(long, short)]
    verbose: bool,
}

impl Score {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        if let Some(file) = self.output.as_ref().filter(|file| file.symlink_metadata().is_ok()) {
            return Err(advise(format!("{} already exists", file.display()), "give --output a new file name"));
        }
        let (reports, reading) = ([self.reports.as_slice(), &self.claims].concat(), self.reading.reading()?);
        let output = match (&self.key, &self.truth) {
            (Some(key), _) => self.by_key(key, &reports, reading, shared)?,
            (None, truth) => {
                let outcome =
                    other_benchmarks::score(truth.as_deref().context("give --key or --truth")?, &reports, &reading)?;
                outcome.warnings.iter().for_each(|warning| progress::warn(warning));
                Output::new(&outcome, report::foreign_scores(&outcome, self.verbose))?
            }
        };
        if let Some(file) = &self.output {
            stored::create(file, output.json.as_bytes())?;
        }
        Ok(output)
    }

    fn by_key(&self, key_file: &Path, reports: &[PathBuf], reading: Reading, shared: &Shared) -> Result<Output> {
        if let Some(folder) = self.run_dir.as_ref().filter(|folder| !stored::is_vacant(folder)) {
            return Err(advise(
                format!("{} is not an empty folder", folder.display()),
                "give --run-dir a new or empty folder",
            ));
        }
        let mut key = blind::read_key(key_file)?;
        let mut inquiry = self.inquiry(&key, key_file)?;
        inquiry.moved_to.map(|first| key.move_ports(first)).transpose()?;
        let reading = Reading { as_it_comes: self.as_it_comes || reading.as_it_comes, ..reading };
        let handed = Handed::read(&key, reports, reading_of(key_file, reading))?;
        let named = handed.reports.iter().map(|entry| &entry.report).find(|report| report.tool.is_some());
        let conditions = Conditions {
            scanner: self.name.clone().or_else(|| named?.tool.clone()).unwrap_or_else(|| "scanner".to_owned()),
            scanner_version: named.and_then(|report| report.version.clone()),
            access: self.access.unwrap_or_else(|| handed.apparent_access(inquiry.observed.serving.is_some())),
            isolation: Isolation::External,
            network: None,
            place: self.place,
            languages: (!self.languages.is_empty()).then(|| self.languages.iter().copied().collect()),
            prompt: None,
            options: None,
            shard: None,
        };
        match conditions.access {
            // The traffic is another scanner's.
            Access::Source => inquiry.observed = Observed::default(),
            _ => inquiry.replay(&key, &handed.reports, self.place, shared.corpus.as_deref())?,
        }
        let result = scoring::score(&key, &handed.reports, BTreeMap::new(), &inquiry.observed, conditions)?;
        result.warnings.iter().for_each(|warning| progress::warn(warning));
        let output = Output::new(&result, report::scorecard(&result, self.verbose))?;
        if let Some(folder) = &self.run_dir {
            handed.keep(folder, &key, &inquiry, &result)?;
            // A key alone is enough to score, so a run may be kept without the cases that it came from.
            if let Ok(cases) = shared.corpus().and_then(|corpus| blind::cases_of(&corpus, &key)) {
                Sources::of(&cases).save(folder)?;
            }
        }
        Ok(output.exit_unless(result.complete, CHECK_FAILED))
    }

    fn inquiry(&self, key: &Key, key_file: &Path) -> Result<Inquiry> {
        let traffic = self.traffic.clone().unwrap_or_else(|| live::folder_for(key_file));
        let inquiry = Inquiry::open(key, &traffic, &key_file.with_file_name(live::REPLAYS))?;
        if self.traffic.is_some() && inquiry.observed.serving.is_none() {
            let cause = format!("{} holds no log of this key's tasks", traffic.display());
            return Err(advise(cause, "give --traffic the folder that `up` wrote beside this key"));
        }
        Ok(inquiry)
    }
}

/// Unless flags say otherwise, a run's own reports are read as the run read them, and so give its score again.
fn reading_of(key_file: &Path, given: Reading) -> impl Fn(&Path) -> Reading {
    let folder = key_file.canonicalize().ok().and_then(|key| Some(key.parent()?.to_owned()));
    let run =
        folder.filter(|_| given == Reading::default()).and_then(|folder| Some((record_in(&folder).ok()??, folder)));
    move |report| {
        let of_run = run
            .as_ref()
            .and_then(|(record, folder)| record.reading_of(report.canonicalize().ok()?.strip_prefix(folder).ok()?));
        of_run.unwrap_or(&given).clone()
    }
}
