//! Indexes the names of a PHP file. An included file sees its includer's variables, so they have no scopes here.

use tree_sitter::Node;

use crate::languages::name_index::{Kind, NameFlag, NameIndex, NameResolver, Reach, children};

const BUILT_IN_VARIABLES: [&str; 5] = ["this", "GLOBALS", "argv", "argc", "http_response_header"];

struct Walker<'a> {
    resolver: NameResolver<'a>,
    /// Whether the class that is being walked extends or implements something. None outside a class.
    inherits: Option<bool>,
    is_in_function: bool,
    /// Whether the file turns variables into keys, or keys into variables.
    extracts: bool,
}

pub fn index_names(root: Node, source: &str) -> NameIndex {
    let extracts = source.contains("extract(") || source.contains("compact(");
    let mut walker = Walker { resolver: NameResolver::new(source), inherits: None, is_in_function: false, extracts };
    walker.walk(root);
    walker.resolver.finish()
}

impl Walker<'_> {
    fn walk(&mut self, node: Node) {
        let (parts, outer_state) = (children(node), (self.inherits, self.is_in_function));
        self.is_in_function |= matches!(node.kind(), "function_definition" | "method_declaration");
        if matches!(node.kind(), "class_declaration" | "trait_declaration" | "anonymous_class") {
            self.inherits =
                Some(parts.iter().any(|part| matches!(part.kind(), "base_clause" | "class_interface_clause")));
        } else if matches!(node.kind(), "interface_declaration" | "enum_declaration") {
            self.inherits = Some(true);
        }
        for part in parts {
            match part.kind() {
                "name" => self.name(part, node),
                "variable_name" => self.variable(part, node),
                "comment" => self.resolver.name_index.comments.push(part.byte_range()),
                "string_content" | "text" | "nowdoc_string" => self.resolver.name_index.texts.push(part.byte_range()),
                _ => self.walk(part),
            }
        }
        (self.inherits, self.is_in_function) = outer_state;
    }

    fn name(&mut self, name: Node, parent: Node) {
        let is_named = parent.child_by_field_name("name") == Some(name);
        let is_first = parent.named_child(0) == Some(name);
        let (reach, defines) = match parent.kind() {
            "function_definition" if is_named => (Reach::Global, Some(Kind::Function)),
            "class_declaration" | "trait_declaration" | "interface_declaration" | "enum_declaration" if is_named => {
                (Reach::Global, Some(Kind::Class))
            }
            "method_declaration" if is_named => return self.define_member(name, Kind::Function),
            "enum_case" if is_named => return self.define_member(name, Kind::Variable),
            "const_element" if is_first && self.inherits.is_some() => return self.define_member(name, Kind::Variable),
            "const_element" if is_first => (Reach::Global, Some(Kind::Variable)),
            kind if is_named && (kind.contains("member_") || kind.starts_with("scoped_")) => {
                return self.member(name, parent);
            }
            "class_constant_access_expression" if !is_first => return self.member(name, parent),
            "argument" if is_named => {
                self.resolver.name_index.keywords.push((String::new(), self.resolver.text(name).to_owned()));
                (Reach::Label, None)
            }
            "namespace_name" => (Reach::Label, None),
            "subscript_expression" if parent.parent().is_some_and(|outer| outer.kind() == "encapsed_string") => {
                (Reach::Label, None)
            }
            _ => (Reach::Global, None),
        };
        self.resolver.mention(name, reach, defines);
    }

    fn variable(&mut self, variable: Node, parent: Node) {
        let Some(name) = variable.named_child(0) else { return };
        let (text, is_named) = (self.resolver.text(name), parent.child_by_field_name("name") == Some(variable));
        let kind = match parent.kind() {
            _ if BUILT_IN_VARIABLES.contains(&text) || (text.starts_with('_') && text == text.to_ascii_uppercase()) => {
                return;
            }
            "property_element" if is_named => return self.define_member(name, Kind::Variable),
            "scoped_property_access_expression" if is_named => return self.member(name, parent),
            "property_promotion_parameter" if is_named => {
                self.resolver.flag(NameFlag::Promoted, name);
                return self.define_member(name, Kind::Variable);
            }
            "simple_parameter" | "variadic_parameter" => Some(Kind::Parameter),
            "foreach_statement" | "pair" if parent.named_child(0) != Some(variable) => Some(Kind::LoopVariable),
            "pair" | "list_literal" | "catch_clause" | "static_variable_declaration" => Some(Kind::Variable),
            kind if kind.contains("assignment") && parent.child_by_field_name("left") == Some(variable) => {
                Some(Kind::Variable)
            }
            _ => None,
        };
        if self.extracts || !self.is_in_function {
            self.resolver.flag(NameFlag::Extractable, name);
        }
        self.resolver.mention(name, Reach::Parameter, kind);
    }

    fn member(&mut self, name: Node, access: Node) {
        let receiver = access.named_child(0).map_or("", |receiver| self.resolver.text(receiver));
        if !matches!(receiver, "$this" | "self" | "static") {
            self.resolver.flag(NameFlag::MemberOfAnything, name);
        }
        self.resolver.mention(name, Reach::Member, None);
    }

    fn define_member(&mut self, name: Node, kind: Kind) {
        if self.inherits == Some(true) {
            self.resolver.flag(NameFlag::InheritingMember, name);
        }
        self.resolver.mention(name, Reach::Member, Some(kind));
    }
}
