//! What the runs miss together, and what one alone finds. Of `fix` tasks, to find is to fix.

use serde::Serialize;

use super::runs::Run;
use crate::domain::{CaseName, CaseRow};

#[derive(Serialize)]
pub struct Overlap {
    /// How many runs must miss a case for it to be listed in `missed`.
    pub missed_by: usize,
    /// The most missed first.
    pub missed: Vec<Missed>,
    pub missed_by_all: Vec<CaseName>,
    pub found_by_one: Vec<FoundByOne>,
}

#[derive(Serialize)]
pub struct Missed {
    pub case: CaseName,
    pub class: String,
    pub runs: usize,
}

#[derive(Serialize)]
pub struct FoundByOne {
    pub case: CaseName,
    pub class: String,
    pub run: String,
}

impl Overlap {
    pub fn of(runs: &[&Run], missed_by: usize) -> Self {
        let mut all = Self { missed_by, missed: Vec::new(), missed_by_all: Vec::new(), found_by_one: Vec::new() };
        for (index, CaseRow { case, class, .. }) in runs.first().into_iter().flat_map(|run| &run.rows).enumerate() {
            let finders: Vec<_> = runs.iter().filter(|run| run.rows[index].is_found()).collect();
            let runs = runs.len() - finders.len();
            all.missed.extend((runs >= missed_by).then(|| Missed { case: case.clone(), class: class.clone(), runs }));
            match finders[..] {
                [] => all.missed_by_all.push(case.clone()),
                [only] if runs > 0 => {
                    all.found_by_one.push(FoundByOne {
                        case: case.clone(),
                        class: class.clone(),
                        run: only.label.clone(),
                    });
                }
                _ => {}
            }
        }
        all.missed.sort_by_key(|missed| std::cmp::Reverse(missed.runs));
        all
    }
}
