//! How much two apps have in common, in runs of five lines.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::languages::is_template;
use crate::tree::Tree;
use crate::{languages, stored};

const RUN_LENGTH: usize = 5;

static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+(?:[ \t]+\w+)*").expect("the pattern is valid"));

/// The non-blank lines of each code file and template.
pub fn code_lines(app: &Tree) -> Vec<Vec<String>> {
    let code = app.0.iter().filter(|(path, _)| languages::of_file(path).is_some() || is_template(path));
    let lines = |text: String| text.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect();
    code.map(|(_, bytes)| lines(stored::decode(bytes))).collect()
}

/// Every run of consecutive lines in an app. Words are masked, so that a renamed copy still matches.
pub struct LineRuns(HashSet<String>);

impl LineRuns {
    pub fn of(app: &Tree) -> Self {
        let files = code_lines(app);
        let runs = files.iter().flat_map(|lines| lines.windows(RUN_LENGTH));
        Self(runs.map(|run| NAME.replace_all(&run.join("\n"), "_").into_owned()).collect())
    }

    /// The share of the smaller app's runs that the other has too.
    pub fn shared_with(&self, other: &Self) -> f64 {
        self.0.intersection(&other.0).count() as f64 / self.0.len().min(other.0.len()).max(1) as f64
    }
}
