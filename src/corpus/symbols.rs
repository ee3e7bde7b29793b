//! Finds the functions and templates of an app, and the lines that each spans.

use std::collections::hash_map::{Entry, HashMap};

use anyhow::{Result, bail};
use tree_sitter::Node;

use crate::domain::Location;
use crate::languages;
use crate::languages::{Definition, Support, is_template};
use crate::tree::Tree;

/// Every place in `file` that can be a location. A function's lines include its decorators.
pub fn locations_in(app: &Tree, file: &str) -> Result<Vec<Location>> {
    let source = app.text(file)?;
    if is_template(file) {
        let name = file.rsplit('/').next().unwrap_or(file);
        let end_line = source.lines().count().max(1) as u32;
        return Ok(vec![Location { file: file.to_owned(), symbol: name.to_owned(), start_line: 1, end_line }]);
    }
    let Some(language) = languages::of_file(file) else { return Ok(Vec::new()) };
    let syntax = language.parse(file, &source)?;
    let mut locations = Vec::new();
    collect(language, syntax.root_node(), &source, file, "", &mut locations);
    Ok(locations)
}

/// The locations in each version of a file. Parsing is most of loading a case, and its sides share most files.
pub type Parsed = HashMap<(String, String), Vec<Location>>;

/// The lines of `symbol` in `file`. A template needs no symbol.
pub fn resolve(app: &Tree, file: &str, symbol: Option<&str>, parsed: &mut Parsed) -> Result<Location> {
    resolve_preferring(app, file, symbol, parsed, |_| false)
}

/// Of several definitions of `symbol`, the one that is preferred.
pub fn resolve_preferring(
    app: &Tree,
    file: &str,
    symbol: Option<&str>,
    parsed: &mut Parsed,
    is_preferred: impl Fn(&Location) -> bool,
) -> Result<Location> {
    let all = match parsed.entry((file.to_owned(), app.text(file)?)) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => new.insert(locations_in(app, file)?),
    };
    let wanted = |location: &&Location| symbol.map_or(is_template(file), |symbol| location.symbol == symbol);
    let mut found: Vec<_> = all.iter().filter(wanted).collect();
    if found.iter().any(|location| is_preferred(location)) {
        found.retain(|location| is_preferred(location));
    }
    match found[..] {
        [only] => Ok(only.clone()),
        [] => {
            let names: Vec<_> = all.iter().map(|location| location.symbol.as_str()).collect();
            bail!("{file} has no function `{}`; it has: {}", symbol.unwrap_or_default(), names.join(", "))
        }
        _ => bail!("{file} defines `{}` more than once", symbol.unwrap_or_default()),
    }
}

fn collect(language: &Support, node: Node, source: &str, file: &str, scope: &str, locations: &mut Vec<Location>) {
    for child in node.named_children(&mut node.walk()) {
        let Some(Definition { name, whole }) = (language.definition)(child, node, source) else {
            collect(language, child, source, file, scope, locations);
            continue;
        };
        let symbol = format!("{scope}{name}");
        locations.extend(whole.map(|whole| Location {
            file: file.to_owned(),
            symbol: symbol.clone(),
            start_line: whole.start_position().row as u32 + 1,
            end_line: whole.end_position().row as u32 + 1,
        }));
        collect(language, child, source, file, &format!("{symbol}."), locations);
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
    fn javascript_and_php_functions_have_names() {
        let mut app = Tree::default();
        app.put("a.js", "function f() {\n  app.get('/n/:id', (q) => {\n    q.map((x) => x);\n  });\n}\nconst g = () => 1;\nclass C { m() {} }\n");
        app.put("a.php", "<?php\nclass C {\n  function m(): void {\n  }\n}\nfunction f() {}\n");
        let all = |app, file| locations_in(app, file).unwrap().iter().map(Location::to_string).collect::<Vec<_>>();
        assert_eq!(all(&app, "a.js"), ["a.js:1-5 (f)", "a.js:2-4 (f.get /n/:id)", "a.js:6-6 (g)", "a.js:7-7 (C.m)"]);
        assert_eq!(all(&app, "a.php"), ["a.php:3-4 (C.m)", "a.php:6-6 (f)"]);

        let changed = crate::languages::instrumented(&app).unwrap();
        assert_eq!(changed.text("a.php").unwrap().matches("{\\error_log(").count(), 2);
        assert_eq!(all(&changed, "a.php"), all(&app, "a.php"));
    }

    #[test]
    fn a_module_or_a_class_is_no_location() {
        for symbol in [None, Some("A")] {
            let error = resolve(&app(), "v.py", symbol, &mut Parsed::new()).unwrap_err().to_string();
            assert!(error.ends_with("it has: index, A.get"), "{error}");
        }
    }
}
