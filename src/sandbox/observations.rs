//! What has happened inside an app's sandbox since it started.

use serde::Deserialize;

use crate::domain::{Location, Trigger};
use crate::languages;

/// The line that stands for a file that was opened.
const WHOLE_FILE: u32 = 0;

#[derive(Deserialize)]
pub struct Observations {
    pub triggers: Vec<Trigger>,
    /// The file and first line of each function or template of the app that has run, if the app is traced.
    ran: Vec<(String, u32)>,
    /// The host and text of each request to a stand-in site.
    pub received: Vec<(String, String)>,
}

impl Observations {
    pub fn ran(&self, location: &Location) -> bool {
        let file = &location.file;
        // Lines outside any function, such as a setting, take effect before tracing begins.
        if location.is_template() && !languages::is_template(file) {
            return true;
        }
        let runs_in_browser = languages::of_file(file).is_some_and(|support| support.tracing.runs_in_browser);
        let is_run =
            |line| location.holds(line) || (line == WHOLE_FILE && (runs_in_browser || languages::is_template(file)));
        self.ran.iter().any(|(seen, line)| seen == file && is_run(*line))
    }
}
