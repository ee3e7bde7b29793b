//! Indexes the names of a JavaScript file.

use tree_sitter::Node;

use crate::languages::name_index::{
    Binding, Kind, MODULE_SCOPE, NameFlag, NameIndex, NameResolver, Reach, ScopeKind, children,
};
use crate::tree::Tree;

struct Walker<'a> {
    resolver: NameResolver<'a>,
    app: &'a Tree,
    /// Whether the code lies in a class that has no base.
    is_in_plain_class: bool,
}

pub fn index_names(root: Node, source: &str, app: &Tree) -> NameIndex {
    let mut walker = Walker { resolver: NameResolver::new(source), app, is_in_plain_class: false };
    walker.inside(root, MODULE_SCOPE);
    walker.resolver.finish()
}

impl<'a> Walker<'a> {
    fn inside(&mut self, node: Node, scope: usize) {
        children(node).into_iter().for_each(|child| self.walk(child, scope));
    }

    fn walk(&mut self, node: Node, scope: usize) {
        match node.kind() {
            "identifier" => drop(self.resolver.variable(node, scope)),
            "shorthand_property_identifier" | "shorthand_property_identifier_pattern" => {
                self.resolver.variable(node, scope).is_shorthand = true;
            }
            "property_identifier" => drop(self.resolver.mention(node, Reach::Label, None)),
            "private_property_identifier" => drop(self.resolver.mention(node, Reach::Member, None)),
            "comment" => self.resolver.name_index.comments.push(node.byte_range()),
            "string_fragment" | "regex_pattern" => self.resolver.name_index.texts.push(node.byte_range()),
            "member_expression" => self.member(node, scope),
            "assignment_expression" => self.assignment(node, scope),
            "variable_declarator" => self.declarator(node, scope),
            "import_statement" => self.import(node, scope),
            "export_statement" => self.export(node, scope),
            "class_declaration" | "class" => self.class(node, scope),
            "function_declaration"
            | "generator_function_declaration"
            | "function_expression"
            | "generator_function"
            | "arrow_function"
            | "method_definition" => self.function(node, scope),
            "statement_block" | "for_statement" | "switch_body" | "for_in_statement" | "catch_clause" => {
                self.block(node, scope)
            }
            _ => self.inside(node, scope),
        }
    }

    fn block(&mut self, node: Node, outer: usize) {
        let (scope, field) = (self.resolver.open(ScopeKind::Block, outer), |name| node.child_by_field_name(name));
        let (looped, caught) = (field("kind").and(field("left")), field("parameter"));
        for child in children(node) {
            match Some(child) {
                part if part == looped => self.pattern(child, scope, Kind::LoopVariable),
                part if part == caught => self.pattern(child, scope, Kind::Variable),
                _ => self.walk(child, scope),
            }
        }
    }

    fn member(&mut self, node: Node, scope: usize) {
        let (object, property) = (node.child_by_field_name("object"), node.child_by_field_name("property"));
        for child in children(node) {
            match object {
                Some(object) if Some(child) == property => drop(self.resolver.member(child, object, scope)),
                _ => self.walk(child, scope),
            }
        }
    }

    fn assignment(&mut self, node: Node, scope: usize) {
        let (Some(left), Some(right)) = (node.child_by_field_name("left"), node.child_by_field_name("right")) else {
            return;
        };
        self.walk(left, scope);
        let (receiver, property) = (left.child_by_field_name("object"), left.child_by_field_name("property"));
        match (receiver.map(|receiver| self.resolver.text(receiver)), property) {
            (Some("exports" | "module.exports"), Some(property)) => self.resolver.flag(NameFlag::FixedGlobal, property),
            (Some("this"), Some(_)) if self.is_in_plain_class => {
                self.resolver
                    .name_index
                    .mentions
                    .last_mut()
                    .into_iter()
                    .for_each(|mention| mention.defines = Some(Kind::Variable));
            }
            _ => {}
        }
        if self.resolver.text(left) != "module.exports" || right.kind() != "object" {
            return self.walk(right, scope);
        }
        // An exported name changes with its function, so the shorthand can stay.
        for export in children(right) {
            if export.kind() == "shorthand_property_identifier" {
                self.resolver.variable(export, scope);
                continue;
            }
            let key = export.child_by_field_name("key").or(export.child_by_field_name("name"));
            key.into_iter().for_each(|key| self.resolver.flag(NameFlag::FixedGlobal, key));
            self.walk(export, scope);
        }
    }

    fn declarator(&mut self, node: Node, inner: usize) {
        let (Some(name), value) = (node.child_by_field_name("name"), node.child_by_field_name("value")) else { return };
        let is_var = node.parent().is_some_and(|parent| parent.kind() == "variable_declaration");
        let scope = if is_var { self.resolver.outside_blocks(inner) } else { inner };
        match value.and_then(|value| self.required(value)) {
            Some(path) if !path.starts_with('.') => self.imported(name, scope, false),
            Some(path) if self.exports_names(path) && name.kind() == "identifier" => {
                self.resolver.bind(name, scope, Binding::Module(self.resolver.reach_of(scope))).defines =
                    Some(Kind::Variable);
            }
            Some(path) if self.exports_names(path) => self.imported(name, scope, true),
            _ => {
                let is_function = value.is_some_and(|value| value.kind().contains("function"));
                self.pattern(name, scope, if is_function { Kind::Function } else { Kind::Variable });
            }
        }
        children(node).into_iter().filter(|child| *child != name).for_each(|child| self.walk(child, inner));
    }

    /// The path in `require("path")`.
    fn required(&self, call: Node) -> Option<&'a str> {
        let (function, arguments) = (call.child_by_field_name("function")?, call.child_by_field_name("arguments")?);
        let path = arguments
            .named_child(0)
            .filter(|path| path.kind() == "string" && self.resolver.text(function) == "require")?;
        Some(self.resolver.text(path).trim_matches(['"', '\'']))
    }

    /// Whether a module exports some of its globals, and not one value that has members.
    fn exports_names(&self, path: &str) -> bool {
        let path = path.trim_start_matches(['.', '/']);
        let endings = ["", ".js", ".cjs", "/index.js"].map(|ending| format!("/{path}{ending}"));
        let mut files =
            self.app.0.iter().filter(|(file, _)| endings.iter().any(|ending| format!("/{file}").ends_with(ending)));
        files.any(|(_, text)| memchr::memmem::find(text, b"module.exports = {").is_some())
    }

    fn pattern(&mut self, node: Node, scope: usize, kind: Kind) {
        match node.kind() {
            "identifier" => drop(self.resolver.define(node, scope, kind)),
            "shorthand_property_identifier_pattern" => self.resolver.define(node, scope, kind).is_shorthand = true,
            "property_identifier" | "computed_property_name" | "string" | "comment" => self.walk(node, scope),
            _ => {
                let default = node.child_by_field_name("right");
                for child in children(node) {
                    if Some(child) == default { self.walk(child, scope) } else { self.pattern(child, scope, kind) }
                }
            }
        }
    }

    fn import(&mut self, node: Node, scope: usize) {
        let Some(source) = node.child_by_field_name("source") else { return };
        let is_app_module = self.resolver.text(source)[1..].starts_with('.');
        self.walk(source, scope);
        for part in children(node).into_iter().filter(|part| part.kind() == "import_clause").flat_map(children) {
            match (part.kind(), part.named_child(0)) {
                ("identifier", _) if is_app_module => drop(self.resolver.define(part, scope, Kind::Variable)),
                ("namespace_import", Some(name)) if is_app_module => {
                    self.resolver.bind(name, scope, Binding::Module(Reach::Global)).defines = Some(Kind::Variable);
                }
                _ => self.imported(part, scope, is_app_module),
            }
        }
    }

    /// Binds what is taken from a library, or by name from one of the app's modules.
    fn imported(&mut self, node: Node, scope: usize, is_app_module: bool) {
        let reach = if is_app_module { Reach::Global } else { Reach::Foreign };
        match (node.kind(), &children(node)[..]) {
            ("identifier" | "shorthand_property_identifier_pattern", _) => {
                self.resolver.bind(node, scope, Binding::Plain(reach));
            }
            ("import_specifier" | "pair_pattern", &[name, alias]) => {
                self.resolver.mention(name, reach, None);
                self.pattern(alias, scope, Kind::Variable);
            }
            (_, parts) => parts.iter().for_each(|part| self.imported(*part, scope, is_app_module)),
        }
    }

    fn export(&mut self, node: Node, scope: usize) {
        let (lists, rest): (Vec<_>, _) = children(node).into_iter().partition(|part| part.kind() == "export_clause");
        for name in lists.into_iter().flat_map(children).flat_map(children) {
            self.resolver.mention(name, Reach::Global, None);
        }
        rest.into_iter().for_each(|part| self.walk(part, scope));
    }

    fn function(&mut self, node: Node, outer: usize) {
        let (inner, field) = (self.resolver.open(ScopeKind::Function, outer), |name| node.child_by_field_name(name));
        let name_scope = if node.kind().ends_with("declaration") { outer } else { inner };
        let (name, parameters) = (field("name"), field("parameters").or(field("parameter")));
        for child in children(node) {
            match Some(child) {
                part if part == name && child.kind() == "identifier" => self.pattern(child, name_scope, Kind::Function),
                part if part == name && node.parent().is_some_and(|parent| parent.kind() == "class_body") => {
                    self.define_member(child, Kind::Function);
                }
                part if part == parameters => self.pattern(child, inner, Kind::Parameter),
                _ => self.walk(child, inner),
            }
        }
    }

    fn class(&mut self, node: Node, scope: usize) {
        let parts = children(node);
        let is_plain = parts.iter().all(|part| part.kind() != "class_heritage");
        let was_in_plain_class = std::mem::replace(&mut self.is_in_plain_class, is_plain);
        for part in
            parts.into_iter().flat_map(|part| if part.kind() == "class_body" { children(part) } else { vec![part] })
        {
            match (part.kind(), part.child_by_field_name("property")) {
                ("identifier", _) => self.pattern(part, scope, Kind::Class),
                ("field_definition", Some(name)) => {
                    self.define_member(name, Kind::Variable);
                    part.child_by_field_name("value").into_iter().for_each(|value| self.walk(value, scope));
                }
                _ => self.walk(part, scope),
            }
        }
        self.is_in_plain_class = was_in_plain_class;
    }

    fn define_member(&mut self, name: Node, kind: Kind) {
        if !name.kind().ends_with("property_identifier") {
            return self.walk(name, MODULE_SCOPE);
        }
        let reach = if self.resolver.text(name) == "constructor" { Reach::Foreign } else { Reach::Member };
        self.resolver.mention(name, reach, Some(kind));
        if !self.is_in_plain_class {
            self.resolver.flag(NameFlag::InheritingMember, name);
        }
    }
}
