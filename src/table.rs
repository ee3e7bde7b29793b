//! Reads a table as a spreadsheet saves it: with any usual delimiter, title rows, empty rows and totals.

use std::io::Read;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use csv::StringRecord;
use regex::Regex;

use crate::text::normalised_name;

/// How many rows are searched for the header.
const MAX_TITLE_ROWS: usize = 30;
/// Enough for those rows. A huge file that is not a table is never read into memory.
const MAX_OPENING_BYTES: u64 = 1 << 20;
/// A sentinel row appended after the last. If it ends up inside a cell, a quote was never closed.
const SENTINEL: &str = "\u{0}end";

/// One digit before the separator, since `79,352` is two CWEs.
static THOUSANDS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[1-9][,.'\s][0-9]{3}$").expect("the pattern is valid"));

/// The names of the columns, in lower case and without punctuation.
#[derive(PartialEq)]
pub struct Header(Vec<String>);

pub struct Row(StringRecord);

impl Header {
    fn of(record: &StringRecord) -> Self {
        Self(record.iter().map(normalised_name).collect())
    }

    /// The column with the first of `names` that the table has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.0.iter().position(|heading| heading == name))
    }
}

impl Row {
    /// An empty cell is none.
    pub fn cell(&self, column: Option<usize>) -> Option<&str> {
        Some(self.0.get(column?)?.trim()).filter(|cell| !cell.is_empty())
    }

    /// A cell that holds a number, without its thousands separators and with its digits in ASCII.
    pub fn number(&self, column: Option<usize>) -> Option<String> {
        let to_ascii_digit =
            |c: char| if ('０'..='９').contains(&c) { char::from(b'0' + (c as u32 - '０' as u32) as u8) } else { c };
        let cell: String = self.cell(column)?.chars().map(to_ascii_digit).collect();
        Some(if THOUSANDS.is_match(&cell) { cell.replace(|c: char| !c.is_ascii_digit(), "") } else { cell })
    }

    fn is_total(&self) -> bool {
        let first = self.0.iter().find(|cell| !cell.trim().is_empty()).unwrap_or_default();
        ["total", "totals", "subtotal", "grandtotal", "sum"].contains(&normalised_name(first).as_str())
    }

    pub fn place(&self, column: Option<usize>) -> String {
        format!("line {} column {}", self.0.position().map_or(0, csv::Position::line), column.unwrap_or(0) + 1)
    }
}

fn records(text: impl Read, delimiter: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    let ended = text.chain(&b"\n"[..]).chain(SENTINEL.as_bytes());
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(ended).into_records()
}

/// Calls `take` on each row under the header. Returns false when no row looks like a header.
pub fn each_row<R: Read>(
    open: impl Fn() -> Result<R>,
    is_header: impl Fn(&Header) -> bool,
    mut take: impl FnMut(&Header, &Row) -> Result<()>,
) -> Result<bool> {
    for delimiter in *b",;\t|" {
        let opening = records(open()?.take(MAX_OPENING_BYTES), delimiter).take(MAX_TITLE_ROWS);
        let headers = opening.map(|record| Ok(Header::of(&record?))).collect::<Result<Vec<_>>>()?;
        let Some((titles, header)) = headers.into_iter().enumerate().find(|(_, header)| is_header(header)) else {
            continue;
        };
        for record in records(open()?, delimiter).skip(titles + 1) {
            let row = Row(record?);
            let last = row.0.iter().collect::<Vec<_>>().iter().rposition(|cell| !cell.trim().is_empty());
            match row.cell(last) {
                None => {}
                Some(SENTINEL) if last == Some(0) && !row.0[0].starts_with('\n') => {}
                Some(cell) if cell.ends_with(SENTINEL) => {
                    bail!("the text is cut off: the quote at {} is never closed", row.place(last))
                }
                Some(_) if last >= Some(header.0.len()) => {
                    bail!("{}: the row has more cells than the header", row.place(last))
                }
                Some(_) if row.is_total() => {}
                // Tables that were joined repeat their header.
                Some(_) if normalised_name(&row.0[0]) == header.0[0] && Header::of(&row.0) == header => {}
                Some(_) => take(&header, &row)?,
            }
        }
        return Ok(true);
    }
    Ok(false)
}
