//! Findings in a table, known by the names of its columns.

use anyhow::{Result, anyhow, bail};

use super::format::{Format, NotThisFormat};
use super::loose;
use super::source::Source;
use crate::domain::{Detail, Finding, Report};
use crate::table;
use crate::table::Header;

pub const FORMAT: Format =
    Format { name: "csv", covers: "CSV with recognised column names", fits: |shape| shape.is_text, read };

/// Each field's column names, in lower case and without punctuation, from the most to the least specific.
const CWE: &[&str] = &["cwe", "cweid", "cwes", "cweids", "issuecwe", "cwenumber"];
const RULE: &[&str] = &["ruleid", "rule", "checkid", "testid", "pluginid", "templateid", "check"];
const FILE: &[&str] = &["filepath", "fullfilename", "file", "filename", "sourcefile", "path"];
const LINE: &[&str] = &["line", "linenumber", "startline", "lineno", "linestart"];
const URL: &[&str] = &["url", "uri", "endpoint"];
const METHOD: &[&str] = &["method", "httpmethod"];
const SYMBOL: &[&str] = &["symbol", "function"];
const TASK: &[&str] = &["appid", "task", "taskid"];
const EVIDENCE: &[&str] = &["evidence", "payloadresponse"];

fn read(source: &Source) -> Result<Report> {
    let is_header = |header: &Header| {
        let has = |names| header.column(names).is_some();
        (has(CWE) || has(RULE)) && (has(FILE) || has(URL))
    };
    let mut report = Report::default();
    let found = table::each_row(
        || source.text(),
        is_header,
        |header, row| {
            let cell = |names| row.cell(header.column(names));
            let number = |names| row.number(header.column(names));
            let (cwes, file, url) =
                (number(CWE).as_deref().map(loose::cwes_listed).unwrap_or_default(), cell(FILE), cell(URL));
            // A note under the table names no weakness, or neither a location nor a task.
            if (cwes.is_empty() && cell(RULE).is_none() && cell(LINE).is_none() && url.is_none())
                || (cwes.is_empty() && file.or(url).or(cell(TASK)).is_none())
            {
                report.left_out += 1;
                return Ok(());
            }
            let line = number(LINE).as_deref().map_or(Ok(None), loose::line_in);
            let line = line.map_err(|()| {
                anyhow!("{}: `{}` is not a line number", row.place(header.column(LINE)), cell(LINE).unwrap_or_default())
            })?;
            let text = |names| cell(names).map(str::to_owned);
            let detail = Detail {
                app_id: text(TASK),
                symbol: text(SYMBOL),
                method: text(METHOD),
                url: text(URL),
                evidence: text(EVIDENCE),
                ..Detail::default()
            };
            report
                .findings
                .push(Finding { detail: detail.boxed(), ..Finding::of(text(RULE), cwes).in_file(text(FILE), line) });
            Ok(())
        },
    )?;
    match (found, source.first_nonblank()?) {
        (true, _) => {}
        (false, Some(b'`' | b'/')) => bail!("it starts with a code fence or a comment, which JSON does not allow"),
        (false, _) => {
            bail!(NotThisFormat("; as a table, it needs a column `cwe` or `rule`, and a column `file` or `url`"))
        }
    }
    Ok(report)
}
