//! The lines that a report shows of a case in a real codebase. Its files are long, and are not ours to publish.

use std::collections::{BTreeMap, BTreeSet};

use crate::corpus::App;
use crate::stored;

const CONTEXT_LINES: u32 = 2;
/// Of a longer function only the beginning is kept. The fix shows the lines that matter.
const MOST_LINES: u32 = 30;

/// By file, and then by line number.
pub type Excerpts = BTreeMap<String, BTreeMap<u32, String>>;

/// The lines at the vulnerability and at the decoys.
pub fn excerpts(app: &App) -> Excerpts {
    let mut wanted = BTreeMap::<_, BTreeSet<u32>>::new();
    for location in app.flaw.locations.iter().chain(app.decoys.iter().map(|decoy| &decoy.location)) {
        let last = (location.end_line + CONTEXT_LINES).min(location.start_line + MOST_LINES - 1);
        wanted.entry(&location.file).or_default().extend(location.start_line.saturating_sub(CONTEXT_LINES)..=last);
    }
    let of_file = |(file, wanted): (&String, BTreeSet<u32>)| {
        let text = stored::decode(app.files.0.get(file)?);
        let lines = (1..).zip(text.lines()).filter(|(number, _)| wanted.contains(number));
        Some((file.clone(), lines.map(|(number, line)| (number, line.to_owned())).collect()))
    };
    wanted.into_iter().filter_map(of_file).collect()
}
