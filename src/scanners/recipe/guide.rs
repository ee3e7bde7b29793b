//! Keeps the tables of the scanner guide in step with the formats and recipes.

use super::definition::Recipe;
use crate::formats::FORMATS;

fn fill(page: &str, name: &str, headings: &str, rows: impl Iterator<Item = String>) -> String {
    let (open, close) = (format!("<!-- {name} -->\n"), format!("<!-- /{name} -->"));
    let (before, after) = (page.split_once(&open).unwrap().0, page.split_once(&close).unwrap().1);
    let rule = "| --- ".repeat(headings.matches('|').count() - 1);
    format!("{before}{open}{headings}\n{rule}|\n{}{close}{after}", rows.collect::<String>())
}

#[test]
fn the_guide_lists_every_format_and_recipe() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/scanners.md");
    let page = std::fs::read_to_string(path).unwrap();
    let formats = FORMATS.iter().map(|format| format!("| `{}` | {} |\n", format.name, format.covers));
    let recipes = Recipe::shipped()
        .unwrap()
        .into_iter()
        .map(|recipe| format!("| `{}` | {} | {} |\n", recipe.name, recipe.version.unwrap(), recipe.about.unwrap()));
    let fresh =
        fill(&fill(&page, "formats", "| format | reads |", formats), "recipes", "| recipe | version | runs |", recipes);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &fresh).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), fresh, "refresh it with: UPDATE_DOCS=1 cargo test --lib guide");
}
