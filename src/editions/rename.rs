//! The edits that give one source file its new names and words.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::code::Code;
use super::edits::Edit;
use super::exposure::Exposure;
use super::naming::Names;
use super::wording::Wording;
use super::{edits, endpoints};
use crate::languages::Reach;

/// Where JSDoc and PHPDoc name a variable or a class.
static DOCUMENTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"@param +\{.*?\} +\[?([A-Za-z_]+)|\$([A-Za-z_]+)|typeof (?:import\(.*?\)\.)?([A-Za-z_]+)|([A-Z][A-Za-z]+)",
    )
    .expect("the pattern is valid")
});

pub fn edits(code: &Code, names: &Names, wording: &Wording, exposure: &Exposure) -> Vec<Edit> {
    let mut edits: Vec<_> =
        code.name_index.comments.iter().flat_map(|comment| in_comment(code, comment, names)).collect();
    edits.extend(endpoints::edits(code.source, names));
    // Rewording is limited to these ranges, so that it leaves keywords and library names alone.
    let mut rewordable: Vec<_> = code.name_index.texts.iter().chain(&code.name_index.comments).collect();
    let reworded = wording.edits(code.source);
    for (name, mention) in code.names() {
        let is_foreign = match mention.reach {
            Reach::Free | Reach::Global => !exposure.has_global(name),
            reach => reach == Reach::Foreign,
        };
        let key = || edits::apply_within(code.source, &reworded, mention.range.clone());
        let new = match names.of(name, mention.reach) {
            Some(new) if mention.is_shorthand => format!("{}: {new}", key()),
            Some(new) => new.to_owned(),
            None if is_foreign && mention.is_shorthand && key() != name => format!("{}: {name}", key()),
            None => {
                rewordable.extend((!is_foreign).then_some(&mention.range));
                continue;
            }
        };
        edits.push(Edit::replace(mention.range.clone(), new));
    }
    rewordable.sort_by_key(|range| range.start);
    let is_rewordable = |edit: &Edit| {
        let before = &rewordable[..rewordable.partition_point(|range| range.start <= edit.range.start)];
        before.last().is_some_and(|range| edit.range.end <= range.end)
    };
    edits.extend(reworded.into_iter().filter(is_rewordable));
    edits
}

fn in_comment(code: &Code, comment: &Range<usize>, names: &Names) -> Vec<Edit> {
    let text = code.text(comment);
    let (mut edits, mut from) = (Vec::new(), 0);
    while let Some(found) = DOCUMENTED.captures_at(text, from).filter(|_| text.contains('@')) {
        let Some((group, name)) = (1..=4).find_map(|group| Some((group, found.get(group)?))) else { break };
        let new = match group {
            1 => names.of(name.as_str(), Reach::Local),
            2 => names.of(name.as_str(), Reach::Parameter),
            3 => names.of(name.as_str(), Reach::Global),
            _ => names.of_class(name.as_str()),
        };
        edits.extend(new.map(|new| Edit::replace(comment.start + name.start()..comment.start + name.end(), new)));
        // A parameter's type may hold further names.
        from = if group == 1 { found.get_match().start() + 1 } else { name.end() };
    }
    edits
}
