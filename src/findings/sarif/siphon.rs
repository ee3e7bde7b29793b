//! Draws each run's results out of a SARIF stream in batches. The parser is several times as fast on text that it
//! has whole as on a stream, and nearly all of a large report is results.

use std::io::{Error, Read, Result};

use serde::de::Deserializer;

use super::results::Results;
use crate::findings::limits::Brackets;

const BATCH: usize = 1 << 16;
/// The depths of the log, of a run, and of its list of results.
const LOG: usize = 1;
const RUN: usize = 3;
const RESULTS: usize = 4;

/// Passes the text on with every `results` list emptied.
pub struct Siphon<'a, R> {
    inner: R,
    brackets: Brackets,
    /// The last string in the log and in a run. Before a list, that is its key.
    keys: [Vec<u8>; 2],
    /// The results that are not parsed yet, after an opening bracket. Empty outside a list of results.
    batch: Vec<u8>,
    runs: &'a mut Vec<Results>,
}

impl<'a, R> Siphon<'a, R> {
    pub fn new(inner: R, runs: &'a mut Vec<Results>) -> Self {
        Self { inner, brackets: Brackets::default(), keys: Default::default(), batch: Vec::new(), runs }
    }

    /// Takes results from the start of `text`, and says how many bytes they were.
    fn draw(&mut self, text: &[u8]) -> Result<usize> {
        let (mut brackets, mut start) = (self.brackets, 0);
        for (offset, &byte) in text.iter().enumerate() {
            if !brackets.step(byte) {
                return Err(Error::other("too deep"));
            }
            if brackets.depth > RESULTS {
                continue;
            }
            let is_end = brackets.depth < RESULTS;
            if is_end || (byte == b',' && !brackets.in_string && self.batch.len() + offset - start > BATCH) {
                self.batch.extend_from_slice(&text[start..offset]);
                self.parse_batch()?;
                start = offset + 1;
            }
            if is_end {
                self.batch.clear();
                self.brackets = Brackets { depth: RESULTS, ..brackets };
                return Ok(offset);
            }
        }
        self.batch.extend_from_slice(&text[start..]);
        self.brackets = brackets;
        Ok(text.len())
    }

    fn parse_batch(&mut self) -> Result<()> {
        self.batch.push(b']');
        let results = self.runs.last_mut().ok_or_else(|| Error::other("there is no run"))?;
        serde_json::Deserializer::from_str(str::from_utf8(&self.batch).map_err(Error::other)?)
            .deserialize_seq(results)?;
        self.batch.truncate(1);
        Ok(())
    }

    fn watch(&mut self, byte: u8) -> Result<()> {
        let before = self.brackets;
        if !self.brackets.step(byte) {
            return Err(Error::other("too deep"));
        }
        let key = [LOG, RUN].iter().position(|depth| *depth == before.depth).map(|level| &mut self.keys[level]);
        match (key, before.in_string, self.brackets.in_string) {
            (Some(key), false, true) => key.clear(),
            (Some(key), true, true) if key.len() <= "results".len() => key.push(byte),
            _ => {}
        }
        if self.brackets.depth > before.depth && self.keys[0] == b"runs" {
            match (self.brackets.depth, byte) {
                (RUN, _) => {
                    self.runs.push(Results::default());
                    self.keys[1].clear();
                }
                (RESULTS, b'[') if self.keys[1] == b"results" => self.batch.push(byte),
                _ => {}
            }
        }
        Ok(())
    }
}

impl<R: Read> Read for Siphon<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        loop {
            let length = self.inner.read(buffer)?;
            let (mut seen, mut kept) = (0, 0);
            while seen < length {
                if self.batch.is_empty() {
                    self.watch(buffer[seen])?;
                    buffer[kept] = buffer[seen];
                    (seen, kept) = (seen + 1, kept + 1);
                } else {
                    seen += self.draw(&buffer[seen..length])?;
                }
            }
            if kept > 0 || length == 0 {
                return Ok(kept);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn it_takes_every_runs_results_and_nothing_else() {
        let result = |line| json!({"message": {"text": "],\"results\":[\\"}, "locations": [{"physicalLocation": {"region": {"startLine": line}}}]});
        let log = |long: Vec<Value>, short: Vec<Value>| {
            let runs = json!([{"artifacts": [1], "results": long, "tool": {"results": [2]}}, {"name": "results"}, {"results": short}]);
            json!({"other": [{"results": [3]}], "runs": runs})
        };
        let (text, mut runs) = (log((1..=5000).map(result).collect(), vec![result(7)]).to_string(), Vec::new());
        let rest: Value =
            serde_json::from_reader(std::io::BufReader::with_capacity(999, Siphon::new(text.as_bytes(), &mut runs)))
                .unwrap();
        assert_eq!(rest, log(Vec::new(), Vec::new()));
        let lines: Vec<Vec<_>> =
            runs.iter().map(|run| run.spots.iter().map(|spot| spot.line.unwrap().get()).collect()).collect();
        assert_eq!(lines, [(1..=5000).collect(), vec![], vec![7]]);
    }
}
