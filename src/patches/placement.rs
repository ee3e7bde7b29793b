//! Places hunks in a file by their content. A line number only chooses among the places that fit.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, bail, ensure};

use super::hunk::{Hunk, Kind, Line};
use super::paths::shown;

/// The comparisons that one patch may take, so that a file of equal lines cannot make it slow.
pub struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(4_000_000)
    }
}

impl Budget {
    fn spend(&mut self, line: &[u8]) -> Result<()> {
        self.0 = self.0.checked_sub(1 + line.len() / 64).context("the patch takes too long to place")?;
        Ok(())
    }
}

/// From the best fit to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    OtherLineEnds,
    /// Only context may fit so. If removed lines did, the added ones would be indented wrongly.
    OtherIndent,
}

impl Fit {
    fn of(wanted: &Line, found: &[u8]) -> Option<Self> {
        let text = wanted.text.as_bytes();
        if text == found {
            Some(Self::Exact)
        } else if text.trim_ascii_end() == found.trim_ascii_end() {
            Some(Self::OtherLineEnds)
        } else {
            (wanted.kind == Kind::Context && text.trim_ascii() == found.trim_ascii()).then_some(Self::OtherIndent)
        }
    }
}

/// A file, and what the hunks so far do to it. Positions are those of the old file, from 0.
struct Draft<'a> {
    lines: Vec<&'a [u8]>,
    /// By the line without the space around it.
    positions: HashMap<&'a [u8], Vec<usize>>,
    is_removed: Vec<bool>,
    added_before: BTreeMap<usize, Vec<Vec<u8>>>,
    last_start: Option<usize>,
}

pub fn patched(file: &[u8], hunks: &[Hunk], budget: &mut Budget) -> Result<Vec<u8>> {
    let lines: Vec<_> = file.split_inclusive(|byte| *byte == b'\n').collect();
    let mut positions = HashMap::<_, Vec<_>>::new();
    for (position, line) in lines.iter().enumerate() {
        budget.spend(line)?;
        positions.entry(line.trim_ascii()).or_default().push(position);
    }
    let is_removed = vec![false; lines.len()];
    let mut draft = Draft { lines, positions, is_removed, added_before: BTreeMap::new(), last_start: None };
    for (number, hunk) in (1..).zip(hunks).filter(|(_, hunk)| !hunk.has_only(Kind::Context)) {
        let (start, fit) = draft.place(hunk, budget).with_context(|| format!("hunk {number}"))?;
        draft.change(hunk, start, fit);
    }
    Ok(draft.finish())
}

impl Draft<'_> {
    fn place(&self, hunk: &Hunk, budget: &mut Budget) -> Result<(usize, Fit)> {
        let old: Vec<_> = hunk.old().collect();
        let positions =
            |line: &Line| self.positions.get(line.text.as_bytes().trim_ascii()).map_or(&[][..], Vec::as_slice);
        let Some((offset, rarest)) = old.iter().enumerate().min_by_key(|(_, line)| positions(line).len()) else {
            let start = if self.lines.is_empty() { Some(0) } else { hunk.start };
            let start = start.filter(|start| *start <= self.lines.len());
            return Ok((start.context("it has neither context nor a line number of the file")?, Fit::Exact));
        };
        ensure!(!positions(rarest).is_empty(), "it fits nowhere: the file has no line {}", shown(&rarest.text));
        let mut places = Vec::new();
        for start in positions(rarest).iter().filter_map(|position| position.checked_sub(offset)) {
            places.extend(self.fit_at(&old, start, budget)?.map(|fit| (start, fit)));
        }
        let best = places.iter().map(|(_, fit)| *fit).min();
        let best = best.context("it fits nowhere: the file does not have its lines in that order and indentation")?;
        let starts = places.iter().filter(|(_, fit)| *fit == best).map(|(start, _)| *start).collect();
        Ok((self.choose(hunk, starts, budget)?, best))
    }

    fn fit_at(&self, old: &[&Line], start: usize, budget: &mut Budget) -> Result<Option<Fit>> {
        let mut worst = Fit::Exact;
        for (position, wanted) in (start..).zip(old) {
            let Some(found) = self.lines.get(position) else { return Ok(None) };
            budget.spend(found).and(budget.spend(wanted.text.as_bytes()))?;
            match Fit::of(wanted, found) {
                Some(fit) if !(wanted.kind == Kind::Removed && self.is_removed[position]) => worst = worst.max(fit),
                _ => return Ok(None),
            }
        }
        Ok(Some(worst))
    }

    fn choose(&self, hunk: &Hunk, mut starts: Vec<usize>, budget: &mut Budget) -> Result<usize> {
        // Hunks come in the file's order.
        let is_onward = |start: &usize| Some(*start) > self.last_start;
        if let Some(stated) = hunk.start.and_then(|line| line.checked_sub(1)).filter(|line| starts.contains(line)) {
            return Ok(stated);
        } else if starts.iter().any(is_onward) {
            starts.retain(is_onward);
        }
        if starts.len() > 1 && hunk.start.is_none() && !hunk.heading.is_empty() {
            let mut headings = Vec::new();
            for (position, line) in self.lines.iter().enumerate() {
                budget.spend(line)?;
                headings.extend(line.trim_ascii().starts_with(hunk.heading.as_bytes()).then_some(position));
            }
            if let [heading] = &headings[..]
                && let Some(below) = starts.iter().find(|start| *start >= heading)
            {
                return Ok(*below);
            }
        }
        if let Some(line) = hunk.start {
            let nearest = starts.iter().map(|start| (start + 1).abs_diff(line)).min();
            starts.retain(|start| Some((start + 1).abs_diff(line)) == nearest);
        }
        match starts[..] {
            [only] => Ok(only),
            _ => bail!("it fits in {} places, and needs more context or the right line number", starts.len()),
        }
    }

    fn change(&mut self, hunk: &Hunk, start: usize, fit: Fit) {
        let ending = if self.lines.first().is_some_and(|line| line.ends_with(b"\r\n")) { "\r\n" } else { "\n" };
        let mut position = start;
        for Line { kind, text } in &hunk.lines {
            if *kind != Kind::Added {
                self.is_removed[position] |= *kind == Kind::Removed;
                position += 1;
                continue;
            }
            // A patch that has the file's line endings wrong has its own wrong too.
            let text = match text.strip_suffix('\n').filter(|_| fit != Fit::Exact) {
                Some(bare) => format!("{}{ending}", bare.trim_end_matches('\r')),
                None => text.clone(),
            };
            self.added_before.entry(position).or_default().push(text.into_bytes());
        }
        self.last_start = Some(start);
    }

    fn finish(self) -> Vec<u8> {
        let mut file = Vec::new();
        for position in 0..=self.lines.len() {
            let added = self.added_before.get(&position).into_iter().flatten().map(Vec::as_slice);
            for line in added.chain(self.lines.get(position).copied().filter(|_| !self.is_removed[position])) {
                if file.last().is_some_and(|last| *last != b'\n') {
                    file.push(b'\n');
                }
                file.extend(line);
            }
        }
        file
    }
}
