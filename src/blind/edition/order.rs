//! Reorders neighbouring definitions whose order cannot matter.

use std::ops::Range;

use tree_sitter::Node;

use super::code::Code;
use super::dice::Dice;
use super::edits::{Edit, Part};
use super::python::is_route;
use super::spelling::names_in;
use super::survey::children;
use crate::domain::Language;

const PLAIN_DECORATORS: [&str; 5] = ["@staticmethod", "@classmethod", "@property", "@contextmanager", "@cache"];
/// People expect these first.
const CONSTRUCTORS: [&str; 3] = ["__init__", "constructor", "__construct"];
const VERBS: [&str; 5] = ["get", "post", "put", "patch", "delete"];

#[derive(Default)]
pub struct Order {
    pub edits: Vec<Edit>,
    /// Every definition with what it lies in, in the new order.
    names: Vec<String>,
}

struct Definition<'a> {
    name: &'a str,
    /// What Python evaluates when it meets the definition.
    header: &'a str,
    can_move: bool,
}

impl Order {
    pub fn draw(code: &Code, dice: &Dice) -> Self {
        let mut order = Self::default();
        order.walk(code.syntax.root_node(), "", code, dice);
        order
    }

    /// Whether what two versions of a file both define comes in the same order.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let common = |own: &'_ Self, theirs: &Self| {
            own.names.iter().filter(|name| theirs.names.contains(name)).cloned().collect::<Vec<_>>()
        };
        common(self, other) == common(other, self)
    }

    fn walk(&mut self, node: Node, scope: &str, code: &Code, dice: &Dice) {
        let parts = children(node);
        let definitions: Vec<_> = parts.iter().map(|part| definition(*part, code)).collect();
        let is_needed_by_another = |own: &Definition| {
            let others = definitions.iter().flatten().filter(|other| !std::ptr::eq(*other, own));
            others
                .into_iter()
                .any(|other| other.name == own.name || names_in(other.header).any(|name| name == own.name))
        };
        let (mut run, mut comments) = (Vec::new(), None);
        for (index, (part, definition)) in parts.iter().zip(&definitions).enumerate() {
            let is_on_own_line = index == 0 || parts[index - 1].end_position().row < part.start_position().row;
            let is_attached =
                parts.get(index + 1).is_some_and(|next| next.start_position().row == part.end_position().row + 1);
            if part.kind() == "comment" && is_on_own_line && is_attached {
                comments.get_or_insert(part.start_byte());
                continue;
            }
            let range = comments.take().unwrap_or(part.start_byte())..part.end_byte();
            match definition {
                Some(own)
                    if own.can_move
                        && !CONSTRUCTORS.contains(&own.name)
                        && is_on_own_line
                        && !is_needed_by_another(own) =>
                {
                    run.push((format!("{scope}/{}", own.name), range));
                }
                _ => {
                    self.shuffle(std::mem::take(&mut run), dice);
                    self.names.extend(definition.iter().map(|own| format!("{scope}/{}", own.name)));
                }
            }
        }
        self.shuffle(run, dice);
        for part in parts.into_iter().filter(|part| part.start_position().row < part.end_position().row) {
            let name = part.child_by_field_name("name").map_or("", |name| code.text(&name.byte_range()));
            // A decorator or an `export` is part of its definition.
            self.walk(part, &format!("{scope}{name}"), code, dice);
        }
    }

    fn shuffle(&mut self, run: Vec<(String, Range<usize>)>, dice: &Dice) {
        let mut shuffled = run.clone();
        shuffled.sort_by_cached_key(|(name, _)| dice.roll("order", name));
        if let [(_, first), .., (_, last)] = &run[..] {
            let gaps =
                run.windows(2).map(|pair| pair[0].1.end..pair[1].1.start).chain(std::iter::once(last.end..last.end));
            let parts = shuffled.iter().zip(gaps).flat_map(|((_, range), gap)| [range.clone(), gap]).map(Part::Moved);
            self.edits.push(Edit { range: first.start..last.end, parts: parts.collect() });
        }
        self.names.extend(shuffled.into_iter().map(|(name, _)| name));
    }
}

fn definition<'a>(node: Node, code: &Code<'a>) -> Option<Definition<'a>> {
    let text = |node: Node| code.text(&node.byte_range());
    let inner = node.child_by_field_name("definition").or(node.child_by_field_name("declaration")).unwrap_or(node);
    match inner.kind() {
        "function_definition" | "function_declaration" | "method_declaration" => {}
        // In an object, the order of the keys shows.
        "method_definition" if node.parent()?.kind() == "class_body" => {}
        "expression_statement" if code.language == Language::Javascript => return literal_route(node, code),
        _ => return None,
    }
    let name = text(inner.child_by_field_name("name")?);
    if code.language != Language::Python {
        return Some(Definition { name, header: "", can_move: true });
    }
    let decorators: Vec<_> = children(node).into_iter().filter(|part| part.kind() == "decorator").map(text).collect();
    // FastAPI takes the first route that fits; Flask takes the most exact.
    let can_move = match decorators.first() {
        Some(first) if is_route(first) => decorators.iter().all(|decorator| !decorator.contains('{')),
        _ => decorators.iter().all(|decorator| PLAIN_DECORATORS.contains(decorator)),
    };
    let header = &code.source[node.start_byte()..inner.child_by_field_name("body")?.start_byte()];
    Some(Definition { name, header, can_move })
}

/// Such as `app.get("/notes", ...)`. No request fits two paths that have no placeholder.
fn literal_route<'a>(statement: Node, code: &Code<'a>) -> Option<Definition<'a>> {
    let call = statement.named_child(0)?;
    let (function, path) =
        (call.child_by_field_name("function")?, call.child_by_field_name("arguments")?.named_child(0)?);
    let verb = code.text(&function.child_by_field_name("property")?.byte_range());
    let literal = code.text(&path.byte_range()).strip_prefix("\"/")?;
    let name = &code.source[function.start_byte()..path.end_byte()];
    let can_move = !literal.contains([':', '*', '{', '(']) && code.text(&statement.byte_range()).ends_with(';');
    VERBS.contains(&verb).then_some(Definition { name, header: "", can_move })
}
