//! Adds a suffix to the file name of each template, as in `notes_page.html`.

use std::collections::BTreeSet;

use super::choices::Choices;
use crate::words::is_name_part;

const ENDINGS: [&str; 6] = ["", "_page", "_view", "_screen", "_template", "_tpl"];
/// Templates that others extend or include are partials, not pages.
const PARTIAL_ENDINGS: [&str; 6] = ["", "_part", "_markup", "_view", "_template", "_tpl"];

/// A file's name, and what goes before its extension.
pub struct Ending {
    name: String,
    pub added: &'static str,
}

impl Ending {
    /// None unless the app writes the full file name wherever it uses a template.
    pub fn draw(versions: &BTreeSet<(&str, &str)>, choices: &Choices) -> Vec<Self> {
        let files =
            versions.iter().map(|(file, _)| *file).filter(|file| file.split('/').any(|folder| folder == "templates"));
        let names: BTreeSet<_> =
            files.filter_map(|file| file.rsplit('/').next()).filter(|name| name.ends_with(".html")).collect();
        let ending = |name: &str| {
            let is_used_by = |(file, text): &(&str, &str)| file.ends_with(".html") && text.contains(name);
            let options = if versions.iter().any(is_used_by) { PARTIAL_ENDINGS } else { ENDINGS };
            Self { name: name.to_owned(), added: choices.rank(options.to_vec(), name)[0] }
        };
        let endings: Vec<_> = names.into_iter().map(ending).collect();
        let uses = |ending: &Self| versions.iter().map(|(_, text)| ending.places_in(text).count()).sum::<usize>();
        let all_uses: usize = versions.iter().map(|(_, text)| text.matches(".html").count()).sum();
        let is_plain =
            endings.iter().all(|ending| uses(ending) > 0) && endings.iter().map(uses).sum::<usize>() == all_uses;
        if is_plain { endings } else { Vec::new() }
    }

    /// The offset of the extension's dot, wherever the text has the name.
    pub fn places_in(&self, text: &str) -> impl Iterator<Item = usize> {
        let starts = text.match_indices(&self.name).map(|(at, _)| at);
        let whole = starts.filter(|at| !text[..*at].ends_with(|character| is_name_part(character) || character == '-'));
        whole.map(|at| at + self.name.len() - ".html".len())
    }
}
