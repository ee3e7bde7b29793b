//! The results file that sqlmap writes when it scans several targets.

use anyhow::{Result, ensure};

use super::format::Format;
use super::source::Source;
use crate::domain::{Finding, Report};
use crate::table;
use crate::table::Header;
use crate::text::normalised_name;

pub const FORMAT: Format = Format {
    name: "sqlmap",
    covers: "sqlmap's results CSV",
    fits: |shape| ["targeturl", "techniques"].iter().all(|column| normalised_name(&shape.opening).contains(column)),
    read,
};

const URL: &[&str] = &["targeturl"];
const PLACE: &[&str] = &["place"];
const NOTES: &[&str] = &["notes"];

fn read(source: &Source) -> Result<Report> {
    let mut report = Report::by("sqlmap", Vec::new());
    let is_header = |header: &Header| header.column(URL).is_some() && header.column(PLACE).is_some();
    let found = table::each_row(
        || source.text(),
        is_header,
        |header, row| {
            let cell = |names| row.cell(header.column(names));
            ensure!(cell(PLACE).is_some(), "{}: the row has no `Place`", row.place(header.column(PLACE)));
            if cell(NOTES).is_some_and(|notes| notes.contains("false positive")) {
                report.left_out += 1;
                return Ok(());
            }
            // Only a body tells the method: a parameter in the query, a cookie or a header can go with any.
            let method = cell(PLACE).filter(|place| place.ends_with("POST")).map(|_| "POST".to_owned());
            let url = cell(URL).map(str::to_owned);
            report.findings.push(Finding::of(Some("sqlmap".to_owned()), []).at_url(method, url, []));
            Ok(())
        },
    )?;
    ensure!(found, "it lacks sqlmap's columns `Target URL` and `Place`");
    Ok(report)
}
