//! Extracts each run's results from a SARIF stream in batches. The parser is several times as fast on text that it
//! has whole as on a stream, and nearly all of a large report is results.

use std::io::{BufReader, Error, Read, Result};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use serde::de::{DeserializeOwned, Deserializer};

use super::results::Results;
use crate::formats::limits::Brackets;

const BATCH: usize = 1 << 16;
/// The depths of the log, of a run, and of its list of results.
const LOG: usize = 1;
const RUN: usize = 3;
const RESULTS: usize = 4;

/// The number of a run, from one, and some of its results as a JSON list.
type Batch = (usize, Vec<u8>);

/// The log with its lists of results left empty, and each run's results. A second thread parses those meanwhile.
pub fn split<T: DeserializeOwned>(text: impl Read) -> Result<(T, Vec<Results>)> {
    let (sender, batches) = sync_channel(8);
    std::thread::scope(|scope| {
        let parser = scope.spawn(|| parse(batches));
        let extractor = ResultsExtractor {
            inner: text,
            brackets: Brackets::default(),
            keys: Default::default(),
            run: 0,
            batch: Vec::new(),
            sender,
        };
        let log = serde_json::from_reader(BufReader::with_capacity(BATCH, extractor));
        Ok((log?, parser.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?))
    })
}

fn parse(batches: Receiver<Batch>) -> Result<Vec<Results>> {
    let mut runs = Vec::new();
    for (run, batch) in batches {
        runs.resize_with(run, Results::default);
        let results = runs.last_mut().ok_or_else(|| Error::other("there is no run"))?;
        serde_json::Deserializer::from_str(str::from_utf8(&batch).map_err(Error::other)?).deserialize_seq(results)?;
    }
    Ok(runs)
}

/// Passes the text on with every `results` list emptied.
struct ResultsExtractor<R> {
    inner: R,
    brackets: Brackets,
    /// The last string in the log and in a run. Before a list, that is its key.
    keys: [Vec<u8>; 2],
    /// The results that are not sent yet, after an opening bracket. Empty outside a list of results.
    batch: Vec<u8>,
    run: usize,
    sender: SyncSender<Batch>,
}

impl<R> ResultsExtractor<R> {
    /// Takes results from the start of `text`, and says how many bytes they were.
    fn take_results(&mut self, text: &[u8]) -> Result<usize> {
        let (mut brackets, mut start) = (self.brackets, 0);
        let mut next = 0;
        while let Some(skipped) = brackets.next_structural(&text[next..]) {
            let (offset, byte) = (next + skipped, text[next + skipped]);
            next = offset + 1;
            if !brackets.step(byte) {
                return Err(Error::other("too deep"));
            }
            if brackets.depth > RESULTS {
                continue;
            }
            let is_end = brackets.depth < RESULTS;
            if is_end || (byte == b',' && !brackets.in_string && self.batch.len() + offset - start > BATCH) {
                self.batch.extend_from_slice(&text[start..offset]);
                self.send_batch()?;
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

    fn send_batch(&mut self) -> Result<()> {
        self.batch.push(b']');
        let batch = std::mem::replace(&mut self.batch, vec![b'[']);
        self.sender.send((self.run, batch)).map_err(Error::other)
    }

    fn track_position(&mut self, byte: u8) -> Result<()> {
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
                    self.run += 1;
                    self.keys[1].clear();
                }
                (RESULTS, b'[') if self.keys[1] == b"results" => self.batch.push(byte),
                _ => {}
            }
        }
        Ok(())
    }
}

impl<R: Read> Read for ResultsExtractor<R> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        loop {
            let length = self.inner.read(buffer)?;
            let (mut seen, mut kept) = (0, 0);
            while seen < length {
                if self.batch.is_empty() {
                    self.track_position(buffer[seen])?;
                    buffer[kept] = buffer[seen];
                    (seen, kept) = (seen + 1, kept + 1);
                } else {
                    seen += self.take_results(&buffer[seen..length])?;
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
        let text = log((1..=5000).map(result).collect(), vec![result(7)]).to_string();
        let (rest, runs): (Value, _) = split(text.as_bytes()).unwrap();
        assert_eq!(rest, log(Vec::new(), Vec::new()));
        let lines: Vec<Vec<_>> = runs
            .iter()
            .map(|run| run.occurrences.iter().map(|occurrence| occurrence.line.unwrap().get()).collect())
            .collect();
        assert_eq!(lines, [(1..=5000).collect(), vec![], vec![7]]);
    }
}
