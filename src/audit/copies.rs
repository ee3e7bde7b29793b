//! How much two apps have in common, in runs of five lines.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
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
fn line_runs(app: &Tree) -> HashSet<String> {
    let mask = |lines: Vec<String>| lines.iter().map(|line| NAME.replace_all(line, "_").into_owned()).collect();
    let files: Vec<Vec<_>> = code_lines(app).into_iter().map(mask).collect();
    files.iter().flat_map(|lines| lines.windows(RUN_LENGTH)).map(|run| run.join("\n")).collect()
}

/// The earlier app that an app has most in common with.
pub struct Closest {
    pub index: usize,
    /// The share of the smaller app's runs that the other has too.
    pub share: f64,
}

/// `None` for an app that shares no run with an earlier one. Of several that are as close, the last is taken.
pub fn closest_earlier(apps: &[&Tree]) -> Vec<Option<Closest>> {
    let runs: Vec<_> = apps.par_iter().map(|app| line_runs(app)).collect();
    // Through this index, two apps cost only as much as they have in common.
    let mut apps_with = HashMap::<&str, Vec<usize>>::default();
    for (index, app_runs) in runs.iter().enumerate() {
        app_runs.iter().for_each(|run| apps_with.entry(run).or_default().push(index));
    }
    let closest = |(index, app_runs): (usize, &HashSet<String>)| {
        let mut shared = vec![0_u32; index];
        for run in app_runs {
            apps_with[run.as_str()].iter().take_while(|other| **other < index).for_each(|other| shared[*other] += 1);
        }
        let sharing = shared.into_iter().enumerate().filter(|(_, count)| *count > 0);
        sharing
            .map(|(index, count)| Closest {
                index,
                share: f64::from(count) / app_runs.len().min(runs[index].len()) as f64,
            })
            .max_by(|a, b| a.share.total_cmp(&b.share))
    };
    runs.par_iter().enumerate().map(closest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each number is a line with its own punctuation, since words are masked.
    fn app(lines: std::ops::Range<usize>) -> Tree {
        let mut files = Tree::default();
        files.put("app.py", lines.map(|line| format!("x{}\n", "()".repeat(line))).collect::<String>());
        files
    }

    #[test]
    fn the_closest_app_is_the_last_with_the_largest_share_of_the_smaller() {
        let apps = [app(0..14), app(20..30), app(8..16), app(0..14), app(0..14), app(0..3)];
        let found = closest_earlier(&apps.each_ref()).into_iter();
        let found: Vec<_> = found.map(|closest| closest.map(|closest| (closest.index, closest.share))).collect();
        assert_eq!(found, [None, None, Some((0, 0.5)), Some((0, 1.0)), Some((3, 1.0)), None]);
    }
}
