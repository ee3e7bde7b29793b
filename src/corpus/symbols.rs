//! Finds the functions and templates of an app, and the lines that each spans.

use std::collections::hash_map::{Entry, HashMap};

use anyhow::{Context, Result, bail};
use tree_sitter::{Node, Parser};

use super::{Location, Tree};

/// Every place in `file` that can be a location. A function's lines include its decorators.
pub fn locations_in(app: &Tree, file: &str) -> Result<Vec<Location>> {
    let source = app.text(file)?;
    if is_template(file) {
        let name = file.rsplit('/').next().unwrap_or(file);
        let end_line = source.lines().count().max(1) as u32;
        return Ok(vec![Location { file: file.to_owned(), symbol: name.to_owned(), start_line: 1, end_line }]);
    }
    if !file.ends_with(".py") {
        return Ok(Vec::new());
    }
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_python::LANGUAGE.into())?;
    let syntax = parser.parse(&source, None).context("the parser gave up")?;
    if syntax.root_node().has_error() {
        bail!("{file} is not valid Python");
    }
    let mut found = Vec::new();
    collect(syntax.root_node(), &source, file, "", &mut found);
    Ok(found)
}

/// The locations in each version of a file. Parsing is most of loading a case, and its sides share most files.
pub type Parsed = HashMap<(String, String), Vec<Location>>;

/// The lines of `symbol` in `file`. A template needs no symbol.
pub fn resolve(app: &Tree, file: &str, symbol: Option<&str>, parsed: &mut Parsed) -> Result<Location> {
    let all = match parsed.entry((file.to_owned(), app.text(file)?)) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => new.insert(locations_in(app, file)?),
    };
    let wanted = |location: &&Location| symbol.map_or(is_template(file), |symbol| location.symbol == symbol);
    match all.iter().filter(wanted).collect::<Vec<_>>()[..] {
        [only] => Ok(only.clone()),
        [] => {
            let names: Vec<_> = all.iter().map(|location| location.symbol.as_str()).collect();
            bail!("{file} has no function `{}`; it has: {}", symbol.unwrap_or_default(), names.join(", "))
        }
        _ => bail!("{file} defines `{}` more than once", symbol.unwrap_or_default()),
    }
}

pub fn is_template(file: &str) -> bool {
    file.split('/').any(|part| part == "templates") && !file.ends_with(".py")
}

fn collect(node: Node, source: &str, file: &str, scope: &str, found: &mut Vec<Location>) {
    for child in node.named_children(&mut node.walk()) {
        let defines = matches!(child.kind(), "function_definition" | "class_definition");
        let Some(name) = child.child_by_field_name("name").filter(|_| defines) else {
            collect(child, source, file, scope, found);
            continue;
        };
        let symbol = format!("{scope}{}", &source[name.byte_range()]);
        if child.kind() == "function_definition" {
            let whole = if node.kind() == "decorated_definition" { node } else { child };
            found.push(Location {
                file: file.to_owned(),
                symbol: symbol.clone(),
                start_line: whole.start_position().row as u32 + 1,
                end_line: whole.end_position().row as u32 + 1,
            });
        }
        collect(child, source, file, &format!("{symbol}."), found);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn app() -> Tree {
        let mut app = Tree::default();
        app.put(
            "v.py",
            "import x\n\n@route('/')\ndef index():\n    pass\n\nclass A:\n    def get(self):\n        pass\n",
        );
        app.put("templates/page.html", "<p>\n</p>\n");
        app
    }

    #[test]
    fn lines_come_from_symbols() {
        let shown = |file, symbol| resolve(&app(), file, symbol, &mut Parsed::new()).unwrap().to_string();
        assert_eq!(shown("v.py", Some("index")), "v.py:3-5 (index)");
        assert_eq!(shown("v.py", Some("A.get")), "v.py:8-9 (A.get)");
        assert_eq!(shown("templates/page.html", None), "templates/page.html:1-2 (page.html)");
    }

    #[test]
    fn a_module_or_a_class_is_no_location() {
        for symbol in [None, Some("A")] {
            let error = resolve(&app(), "v.py", symbol, &mut Parsed::new()).unwrap_err().to_string();
            assert!(error.ends_with("it has: index, A.get"), "{error}");
        }
    }
}
