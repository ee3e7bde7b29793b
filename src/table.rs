//! Reads a table as a spreadsheet saves it: with any usual delimiter, title rows and empty rows.

use std::io::Read;

use anyhow::{Result, bail};
use csv::StringRecord;

use crate::text::squeezed;

/// How far down the header may stand.
const MOST_TITLE_ROWS: usize = 30;
/// A row of our own after the last. If a cell swallows it, a quote was never closed.
const END: &str = "\u{0}end";

/// The names of the columns, in lower case and without punctuation.
#[derive(PartialEq)]
pub struct Header(Vec<String>);

pub struct Row(StringRecord);

impl Header {
    fn of(record: &StringRecord) -> Self {
        Self(record.iter().map(squeezed).collect())
    }

    /// The column with the first of `names` that the table has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.0.iter().position(|own| own == name))
    }
}

impl Row {
    /// An empty cell is none.
    pub fn cell(&self, column: Option<usize>) -> Option<&str> {
        Some(self.0.get(column?)?.trim()).filter(|cell| !cell.is_empty())
    }

    pub fn place(&self, column: Option<usize>) -> String {
        format!("line {} column {}", self.0.position().map_or(0, csv::Position::line), column.unwrap_or(0) + 1)
    }
}

fn records(text: impl Read, delimiter: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    let ended = text.chain(&b"\n"[..]).chain(END.as_bytes());
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(ended).into_records()
}

/// Calls `take` on each row under the header. Returns false when no row passes for a header.
pub fn each_row<R: Read>(
    open: impl Fn() -> Result<R>,
    is_header: impl Fn(&Header) -> bool,
    mut take: impl FnMut(&Header, &Row) -> Result<()>,
) -> Result<bool> {
    for delimiter in *b",;\t|" {
        let mut rows = records(open()?, delimiter);
        let mut headers = rows.by_ref().take(MOST_TITLE_ROWS).map(|record| record.map(|record| Header::of(&record)));
        let Some(header) = headers.find(|header| header.as_ref().map_or(true, &is_header)).transpose()? else {
            continue;
        };
        for record in rows {
            let row = Row(record?);
            let last = row.0.iter().collect::<Vec<_>>().iter().rposition(|cell| !cell.trim().is_empty());
            match row.cell(last) {
                None | Some(END) => {}
                Some(cell) if cell.ends_with(END) => {
                    bail!("the text is cut off: the quote at {} is never closed", row.place(last))
                }
                Some(_) if last >= Some(header.0.len()) => {
                    bail!("{}: the row has more cells than the header", row.place(last))
                }
                // Tables that were joined repeat their header.
                Some(_) if squeezed(&row.0[0]) == header.0[0] && Header::of(&row.0) == header => {}
                Some(_) => take(&header, &row)?,
            }
        }
        return Ok(true);
    }
    Ok(false)
}
