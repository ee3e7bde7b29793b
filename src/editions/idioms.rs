//! Varies quotes, layout and small idioms. What a piece of code becomes depends only on its text.

use tree_sitter::Node;

use super::choices::Choices;
use super::code::Code;
use super::edits::{Edit, Part};
use super::layout::Layout;
use crate::languages::children;

struct IdiomRewriter<'a> {
    code: &'a Code<'a>,
    choices: &'a Choices,
    spare_name: &'a str,
    layout: Layout<'a>,
    edits: Vec<Edit>,
}

pub fn edits(code: &Code, spare_name: &str, choices: &Choices) -> Vec<Edit> {
    let layout = Layout::draw(code, choices);
    let mut rewriter = IdiomRewriter { code, choices, spare_name, edits: layout.reindented().collect(), layout };
    rewriter.walk(code.syntax.root_node());
    rewriter.edits
}

impl IdiomRewriter<'_> {
    fn text(&self, node: Node) -> &str {
        self.code.text(&node.byte_range())
    }

    fn walk(&mut self, node: Node) {
        let edit = match node.kind() {
            // Nothing inside a string changes, since its quotes may depend on those around it.
            "string" | "encapsed_string" | "template_string" | "heredoc" => return self.requote(node),
            "comparison_operator" | "binary_expression" => self.mirrored(node).or_else(|| self.tuple_as_list(node)),
            "return_statement" => {
                self.edits.extend(self.layout.wrapped(node));
                self.named_result(node)
            }
            "expression_statement" | "lexical_declaration" | "raise_statement" => self.layout.wrapped(node),
            "module" => {
                self.edits.extend(self.layout.joined_imports(node));
                None
            }
            "import_from_statement" => self.layout.import_list(node),
            "arrow_function" => self.without_parentheses(node),
            _ => None,
        };
        self.edits.extend(edit);
        children(node).into_iter().for_each(|child| self.walk(child));
    }

    fn requote(&mut self, string: Node) {
        let (old, new) = self.code.language.renaming.quotes;
        let Some((prefix, rest)) = self.text(string).split_once(old) else { return };
        let is_plain = rest.strip_suffix(old).is_some_and(|inside| !inside.contains(['"', '\'', '\\', '$', '\n']));
        if is_plain
            && prefix.chars().all(|character| character.is_ascii_alphabetic())
            && self.choices.one_in(2, "quotes", "")
        {
            let quotes = [string.start_byte() + prefix.len(), string.end_byte() - 1];
            self.edits.extend(quotes.map(|at| Edit::replace(at..at + 1, new)));
        }
    }

    /// `a < b` as `b > a`, where neither side has an effect.
    fn mirrored(&self, node: Node) -> Option<Edit> {
        let [left, right] = children(node)[..] else { return None };
        let operator = match self.code.source[left.end_byte()..right.start_byte()].trim() {
            "<" => ">",
            ">" => "<",
            "<=" => ">=",
            ">=" => "<=",
            same @ ("==" | "!=" | "===" | "!==") => same,
            _ => return None,
        };
        let is_plain = |side: Node| {
            let is_path = |text: &str| {
                text.chars().all(|character| character.is_ascii_alphanumeric() || "_.$".contains(character))
            };
            let text = self.text(side);
            // An ORM's `Table.column == x` builds a query.
            let is_a_column = text.starts_with(char::is_uppercase) && text.contains('.');
            !is_a_column && is_path(text.strip_prefix("len(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(text))
        };
        let parts =
            vec![Part::Moved(right.byte_range()), Part::New(format!(" {operator} ")), Part::Moved(left.byte_range())];
        let is_wanted = is_plain(left) && is_plain(right) && self.choices.one_in(3, "mirror", self.text(node));
        is_wanted.then(|| Edit { range: node.byte_range(), parts })
    }

    /// `x in (a, b)` as `x in [a, b]`.
    fn tuple_as_list(&self, node: Node) -> Option<Edit> {
        let [left, tuple] = children(node)[..] else { return None };
        let is_membership = self.code.source[left.end_byte()..tuple.start_byte()].ends_with(" in ");
        let inside = Part::Moved(tuple.start_byte() + 1..tuple.end_byte() - 1);
        let parts = vec![Part::New("[".to_owned()), inside, Part::New("]".to_owned())];
        (is_membership && tuple.kind() == "tuple" && self.choices.one_in(2, "lists", ""))
            .then(|| Edit { range: tuple.byte_range(), parts })
    }

    /// A function's last `return call()` as an assignment and a return.
    fn named_result(&self, node: Node) -> Option<Edit> {
        let ([value], function) = (&children(node)[..], node.parent()?.parent()?.kind()) else { return None };
        let is_last =
            node.next_named_sibling().is_none() && (function.contains("function") || function.contains("method"));
        if !is_last || !value.kind().contains("call") {
            return None;
        }
        let margin = self.layout.margin_before(node)?;
        let (start, end) = (self.code.language.renaming.assign_and_return)(self.spare_name, &margin);
        let parts = vec![Part::New(start), Part::Moved(value.byte_range()), Part::New(end)];
        self.choices.one_in(4, "result", self.text(node)).then(|| Edit { range: node.byte_range(), parts })
    }

    /// `(x) => y` as `x => y`.
    fn without_parentheses(&self, node: Node) -> Option<Edit> {
        let parameters = node.child_by_field_name("parameters")?;
        let [only] = children(parameters)[..] else { return None };
        let edit = Edit { range: parameters.byte_range(), parts: vec![Part::Moved(only.byte_range())] };
        (only.kind() == "identifier" && self.choices.one_in(2, "arrows", "")).then_some(edit)
    }
}
