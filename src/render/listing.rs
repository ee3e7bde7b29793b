//! A case's source, laid out with the ground truth and each run's findings at their lines.

use serde::Serialize;

use crate::domain::{Bucket, CaseRow, CitedFinding, Location};
use crate::runs::{CaseSource, SideSource};

#[derive(Serialize)]
pub struct Listing<'a> {
    path: &'a str,
    /// `both` for a file that the fix leaves alone, else `flawed` or `twin`.
    side: &'static str,
    has_vulnerability: bool,
    findings: usize,
    lines: Vec<Line<'a>>,
}

#[derive(Serialize)]
struct Line<'a> {
    number: u32,
    text: &'a str,
    /// `flaw` or `decoy`.
    zone: Option<&'static str>,
    /// The symbol of the zone that starts here.
    opens: Option<&'a str>,
    notes: Vec<Note<'a>>,
}

#[derive(Serialize)]
pub struct Note<'a> {
    run: &'a str,
    side: &'static str,
    bucket: Bucket,
    what: String,
    reason: Option<&'a str>,
}

impl Note<'_> {
    /// A finding that a run reports on both sides is shown once.
    fn join(self, notes: &mut Vec<Self>) {
        let content = |note: &Self| (note.run, note.bucket, note.what.clone(), note.reason);
        match notes
            .iter_mut()
            .find(|other| other.side == "flawed" && self.side == "twin" && content(other) == content(&self))
        {
            Some(same) => same.side = "both",
            None => notes.push(self),
        }
    }
}

/// The listings, and the findings that point to no line in them.
pub fn listings<'a>(
    source: Option<&'a CaseSource>,
    rows: &[(&'a str, &'a CaseRow)],
) -> (Vec<Listing<'a>>, Vec<Note<'a>>) {
    let (mut all, mut elsewhere) = (source.map(listings_without_findings).unwrap_or_default(), Vec::new());
    // An excerpt has the lines of its change alone, and a finding those of a task with many.
    let has_task_lines = source.is_some_and(|source| source.excerpts.is_none());
    for (run, row) in rows {
        for (side, cited) in ["flawed", "twin"]
            .into_iter()
            .zip(row.sides())
            .flat_map(|(side, side_row)| side_row.findings.iter().map(move |cited| (side, cited)))
        {
            let note =
                Note { run, side, bucket: cited.bucket, what: cited.to_string(), reason: cited.reason.as_deref() };
            let at_line = has_task_lines.then(|| notes_at(&mut all, side, cited)).flatten();
            note.join(at_line.unwrap_or(&mut elsewhere));
        }
    }
    all.sort_by_key(|listing| (!listing.has_vulnerability, listing.findings == 0, listing.path));
    (all, elsewhere)
}

fn notes_at<'l, 'a>(all: &'l mut [Listing<'a>], side: &str, cited: &CitedFinding) -> Option<&'l mut Vec<Note<'a>>> {
    let listing = all
        .iter_mut()
        .find(|listing| Some(listing.path) == cited.file.as_deref() && [side, "both"].contains(&listing.side))?;
    let line = listing.lines.get_mut((cited.line? as usize).checked_sub(1)?)?;
    listing.findings += 1;
    Some(&mut line.notes)
}

fn listings_without_findings(source: &CaseSource) -> Vec<Listing<'_>> {
    let mut all = Vec::new();
    for (side, app) in [("flawed", &source.flawed), ("twin", &source.twin)] {
        for (path, text) in &app.files {
            let side = if source.twin.files.contains_key(path) { side } else { "both" };
            all.push(listing(path, side, app, (1..).zip(text.lines())));
        }
    }
    for (path, lines) in source.excerpts.iter().flatten() {
        all.push(listing(path, "flawed", &source.flawed, lines.iter().map(|(number, text)| (*number, text.as_str()))));
    }
    all
}

fn listing<'a>(
    path: &'a str,
    side: &'static str,
    app: &'a SideSource,
    lines: impl Iterator<Item = (u32, &'a str)>,
) -> Listing<'a> {
    let vulnerable = app.flaw.locations.iter().map(|location| ("flaw", location));
    let zones = vulnerable.chain(app.decoys.iter().map(|decoy| ("decoy", &decoy.location)));
    let zones: Vec<(_, &Location)> = zones.filter(|(_, location)| location.file == path).collect();
    let line = |(number, text)| {
        let zone = zones.iter().find(|(_, location)| location.holds(number));
        let opens =
            zone.filter(|(_, location)| location.start_line == number).map(|(_, location)| location.symbol.as_str());
        Line { number, text, zone: zone.map(|(kind, _)| *kind), opens, notes: Vec::new() }
    };
    let has_vulnerability = zones.iter().any(|(kind, _)| *kind == "flaw");
    Listing { path, side, has_vulnerability, findings: 0, lines: lines.map(line).collect() }
}
