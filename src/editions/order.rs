//! Reorders neighbouring definitions whose order cannot matter.

use std::ops::Range;

use tree_sitter::Node;

use super::choices::Choices;
use super::code::Code;
use super::edits::{Edit, Part};
use crate::languages::{Sortable, children};
use crate::words::names_in;

/// People expect these first.
const CONSTRUCTORS: [&str; 3] = ["__init__", "constructor", "__construct"];

#[derive(Default)]
pub struct DefinitionOrder {
    pub edits: Vec<Edit>,
    /// Every definition with its enclosing scope, in the new order.
    names: Vec<String>,
}

impl DefinitionOrder {
    pub fn draw(code: &Code, choices: &Choices) -> Self {
        let mut order = Self::default();
        order.walk(code.syntax.root_node(), "", code, choices);
        order
    }

    /// Whether the definitions that two versions of a file share are in the same order.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let common = |order: &'_ Self, other_order: &Self| {
            order.names.iter().filter(|name| other_order.names.contains(name)).cloned().collect::<Vec<_>>()
        };
        common(self, other) == common(other, self)
    }

    fn walk(&mut self, node: Node, scope: &str, code: &Code, choices: &Choices) {
        let parts = children(node);
        let definitions: Vec<_> =
            parts.iter().map(|part| (code.language.renaming.sortable)(*part, code.source)).collect();
        let is_needed_by_another = |sortable: &Sortable| {
            let others = definitions.iter().flatten().filter(|other| !std::ptr::eq(*other, sortable));
            others
                .into_iter()
                .any(|other| other.name == sortable.name || names_in(other.header).any(|name| name == sortable.name))
        };
        let (mut run, mut comments) = (Vec::new(), None);
        for (index, (part, definition)) in parts.iter().zip(&definitions).enumerate() {
            let starts_line = index == 0 || parts[index - 1].end_position().row < part.start_position().row;
            let is_attached =
                parts.get(index + 1).is_some_and(|next| next.start_position().row == part.end_position().row + 1);
            if part.kind() == "comment" && starts_line && is_attached {
                comments.get_or_insert(part.start_byte());
                continue;
            }
            let range = comments.take().unwrap_or(part.start_byte())..part.end_byte();
            match definition {
                Some(sortable)
                    if sortable.can_move
                        && !CONSTRUCTORS.contains(&sortable.name)
                        && starts_line
                        && !is_needed_by_another(sortable) =>
                {
                    run.push((format!("{scope}/{}", sortable.name), range));
                }
                _ => {
                    self.shuffle(std::mem::take(&mut run), choices);
                    self.names.extend(definition.iter().map(|sortable| format!("{scope}/{}", sortable.name)));
                }
            }
        }
        self.shuffle(run, choices);
        for part in parts.into_iter().filter(|part| part.start_position().row < part.end_position().row) {
            let name = part.child_by_field_name("name").map_or("", |name| code.text(&name.byte_range()));
            // A decorator or an `export` is part of its definition.
            self.walk(part, &format!("{scope}{name}"), code, choices);
        }
    }

    fn shuffle(&mut self, run: Vec<(String, Range<usize>)>, choices: &Choices) {
        let mut shuffled = run.clone();
        shuffled.sort_by_cached_key(|(name, _)| choices.number_for("order", name));
        if let [(_, first), .., (_, last)] = &run[..] {
            let gaps =
                run.windows(2).map(|pair| pair[0].1.end..pair[1].1.start).chain(std::iter::once(last.end..last.end));
            let parts = shuffled.iter().zip(gaps).flat_map(|((_, range), gap)| [range.clone(), gap]).map(Part::Moved);
            self.edits.push(Edit { range: first.start..last.end, parts: parts.collect() });
        }
        self.names.extend(shuffled.into_iter().map(|(name, _)| name));
    }
}
