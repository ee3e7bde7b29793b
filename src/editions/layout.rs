//! Varies indentation, and where lines break.

use std::ops::Range;

use tree_sitter::Node;

use super::choices::Choices;
use super::code::Code;
use super::edits::{Edit, Part};
use crate::languages::children;

pub struct Layout<'a> {
    code: &'a Code<'a>,
    choices: &'a Choices,
    /// The width of one level as published, and its replacement. None where the lines must stay as they are.
    indent: Option<(usize, &'static str)>,
    margins: Vec<Range<usize>>,
}

impl<'a> Layout<'a> {
    pub fn draw(code: &'a Code, choices: &'a Choices) -> Self {
        let renaming = &code.language.renaming;
        let (is_fixed, units) = ((renaming.has_fixed_margins)(code.source), renaming.indents);
        let margins = margins(code);
        let of_code = || margins.iter().filter(|margin| !code.source[margin.end..].starts_with('*'));
        let level = [4, 2].into_iter().find(|width| of_code().all(|margin| margin.len() % width == 0));
        let has_tabs = code.source.contains("\n\t");
        let indent = level.filter(|_| !is_fixed && !has_tabs).map(|level| (level, choices.pick(units, "indent")));
        Self { code, choices, indent, margins }
    }

    pub fn reindented(&self) -> impl Iterator<Item = Edit> {
        self.margins.iter().map(|margin| Edit::replace(margin.clone(), self.margin(margin.len())))
    }

    /// The new margin of the line that `node` begins.
    pub fn margin_before(&self, node: Node) -> Option<String> {
        let before = self.code.source[..node.start_byte()].rsplit('\n').next()?;
        before.bytes().all(|byte| byte == b' ').then(|| self.margin(before.len()))
    }

    fn margin(&self, width: usize) -> String {
        match self.indent {
            Some((level, unit)) => unit.repeat(width / level) + &" ".repeat(width % level),
            None => " ".repeat(width),
        }
    }

    /// A long statement's last call, with one argument per line.
    pub fn wrapped(&self, statement: Node) -> Option<Edit> {
        let is_long = statement.byte_range().len() > self.choices.pick([60, 75, 90], "width");
        if !is_long || statement.start_position().row != statement.end_position().row {
            return None;
        }
        let mut last_parts = std::iter::successors(Some(statement), |node| children(*node).pop());
        let list = last_parts
            .find(|node| matches!(node.kind(), "argument_list" | "arguments" | "string" | "template_string"))?;
        let arguments = children(list);
        if !list.kind().starts_with("argument") || arguments.len() < 2 || arguments.iter().any(Node::is_extra) {
            return None;
        }
        let parts = self.one_per_line(statement, &arguments)?;
        Some(Edit { range: list.byte_range(), parts })
    }

    /// Python's `from a import b, c`, in parentheses with one name per line.
    pub fn import_list(&self, statement: Node) -> Option<Edit> {
        let names: Vec<_> = statement.children_by_field_name("name", &mut statement.walk()).collect();
        let range = names.first()?.start_byte()..names.last()?.end_byte();
        let is_bare = range.end == statement.end_byte() && !self.code.text(&range).contains('\n');
        let parts = self.one_per_line(statement, &names)?;
        (is_bare && names.len() > 1 && !self.choices.one_in(3, "imports", "")).then_some(Edit { range, parts })
    }

    /// Python's `import a` and `import b` on neighbouring lines, as `import a, b`.
    pub fn joined_imports(&self, module: Node) -> Vec<Edit> {
        let statements = children(module);
        let neighbours =
            statements.windows(2).filter(|pair| pair.iter().all(|statement| statement.kind() == "import_statement"));
        let breaks = neighbours.map(|pair| pair[0].end_byte()..pair[1].start_byte() + "import".len());
        let is_wanted =
            |between: &Range<usize>| self.code.text(between) == "\nimport" && self.choices.one_in(2, "joined", "");
        breaks.filter(is_wanted).map(|between| Edit::replace(between, ",")).collect()
    }

    fn one_per_line(&self, statement: Node, items: &[Node]) -> Option<Vec<Part>> {
        let (margin, (_, unit)) = (self.margin_before(statement)?, self.indent?);
        let line = |item: &Node| {
            [Part::New(format!("\n{margin}{unit}")), Part::Moved(item.byte_range()), Part::New(",".to_owned())]
        };
        let lines = items.iter().flat_map(line);
        Some([Part::New("(".to_owned())].into_iter().chain(lines).chain([Part::New(format!("\n{margin})"))]).collect())
    }
}

/// The spaces that begin each line outside a string.
fn margins(code: &Code) -> Vec<Range<usize>> {
    let starts = code.source.match_indices('\n').map(|(at, _)| at + 1);
    let outside =
        starts.filter(|start| !code.name_index.texts.iter().any(|text| text.start <= *start && *start <= text.end));
    let margin = |start: usize| start..start + code.source[start..].bytes().take_while(|byte| *byte == b' ').count();
    outside.map(margin).filter(|margin| !margin.is_empty()).collect()
}
