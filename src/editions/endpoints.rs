//! Flask's `url_for("pages.search")`, which names a view's function in a string.

use std::sync::LazyLock;

use regex::Regex;

use super::edits::Edit;
use super::naming::Names;

static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"url_for\(\s*["'](?:[A-Za-z0-9_]*\.)*([A-Za-z0-9_]+)["']\s*[,)]"#).expect("the pattern is valid")
});

/// Whether the text refers to views only through `url_for` with a string literal.
pub fn are_all_literal(text: &str) -> bool {
    let has_other_ways = ["endpoint", "login_view", "add_url_rule"].iter().any(|way| text.contains(way));
    !has_other_ways && text.matches("url_for(").count() == LITERAL.find_iter(text).count()
}

pub fn edits(text: &str, names: &Names) -> Vec<Edit> {
    let views = LITERAL.captures_iter(text).filter_map(|found| found.get(1));
    views.filter_map(|view| Some(Edit::replace(view.range(), names.of_view(view.as_str())?))).collect()
}
