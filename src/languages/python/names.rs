//! Indexes the names of a Python file.

use tree_sitter::Node;

use crate::languages::name_index::{
    Binding, Kind, MODULE_SCOPE, NameFlag, NameIndex, NameResolver, Reach, ScopeKind, children,
};
use crate::tree::Tree;
use crate::words::names_in;

/// Base classes that never call a subclass's members by name.
const PASSIVE_BASES: [&str; 4] = ["(NamedTuple)", "(Protocol)", "(Exception)", "(ABC)"];

/// How a list of base classes ends when the class is not an ORM model.
const NON_ORM_BASES: [&str; 6] = ["Error)", "Form)", "Enum)", "TypedDict)", "(BaseModel)", "DeclarativeBase)"];

struct Walker<'a> {
    resolver: NameResolver<'a>,
    file: &'a str,
    app: &'a Tree,
    /// The class that is being walked, and whether it has a base.
    class: Option<(&'a str, bool)>,
}

pub fn index_names(root: Node, source: &str, file: &str, app: &Tree) -> NameIndex {
    let mut walker = Walker { resolver: NameResolver::new(source), file, app, class: None };
    walker.walk(root, MODULE_SCOPE);
    walker.resolver.finish()
}

/// Whether a decorator is such as `@app.get("/notes")`.
pub fn is_route(decorator: &str) -> bool {
    ["route", "get", "post", "put", "patch", "delete"].iter().any(|verb| decorator.contains(&format!(".{verb}(")))
}

impl Walker<'_> {
    fn walk(&mut self, node: Node, scope: usize) {
        let field = |name| node.child_by_field_name(name);
        match node.kind() {
            "identifier" => {
                self.resolver.flag(NameFlag::Passed, node);
                self.resolver.variable(node, scope);
            }
            "comment" => self.resolver.name_index.comments.push(node.byte_range()),
            "string_content" => self.resolver.name_index.texts.push(node.byte_range()),
            "attribute" => self.attribute(node, scope, Some(NameFlag::Passed)),
            "call" => self.call(node, scope),
            "function_definition" | "lambda" => self.function(node, scope, Kind::Function),
            "decorated_definition" => self.decorated(node, scope),
            "class_definition" => self.class(node, scope),
            "import_statement" | "import_from_statement" => self.import(node, scope),
            "future_import_statement" => {}
            "global_statement" | "nonlocal_statement" => {
                children(node).into_iter().for_each(|name| self.resolver.bind_as_outside(name, scope));
            }
            "assignment" => self.binding(node, field("left"), scope, Kind::Variable),
            "for_statement" | "for_in_clause" => self.binding(node, field("left"), scope, Kind::LoopVariable),
            "except_clause" => self.binding(node, field("alias"), scope, Kind::Variable),
            "as_pattern" => self.binding(node, children(node).last().copied(), scope, Kind::Variable),
            "named_expression" => {
                field("name")
                    .into_iter()
                    .for_each(|name| self.target(name, self.resolver.outside_blocks(scope), Kind::Variable));
                field("value").into_iter().for_each(|value| self.walk(value, scope));
            }
            "list_comprehension" | "set_comprehension" | "dictionary_comprehension" | "generator_expression" => {
                self.comprehension(node, scope);
            }
            "keyword_argument" | "keyword_pattern" => {
                let parts = children(node);
                self.resolver.mention(parts[0], Reach::Label, None);
                parts[1..].iter().for_each(|part| self.walk(*part, scope));
            }
            "splat_pattern" => self.binding(node, node.named_child(0), scope, Kind::Variable),
            "dotted_name" => self.pattern_name(node, scope),
            _ => children(node).into_iter().for_each(|child| self.walk(child, scope)),
        }
    }

    fn binding(&mut self, node: Node, target: Option<Node>, scope: usize, kind: Kind) {
        children(node).into_iter().filter(|child| Some(*child) != target).for_each(|child| self.walk(child, scope));
        target.into_iter().for_each(|target| self.target(target, scope, kind));
    }

    fn target(&mut self, node: Node, scope: usize, kind: Kind) {
        match node.kind() {
            "identifier" => self.define(node, scope, kind),
            "attribute" => {
                self.attribute(node, scope, None);
                let is_self =
                    node.child_by_field_name("object").is_some_and(|object| self.resolver.text(object) == "self");
                if let Some(name) = node.child_by_field_name("attribute").filter(|_| is_self) {
                    self.resolver
                        .name_index
                        .mentions
                        .last_mut()
                        .into_iter()
                        .for_each(|mention| mention.defines = Some(kind));
                    self.note_member(name);
                }
            }
            "subscript" | "comment" => self.walk(node, scope),
            _ => children(node).into_iter().for_each(|child| self.target(child, scope, kind)),
        }
    }

    fn define(&mut self, name: Node, scope: usize, kind: Kind) {
        self.resolver.define(name, scope, kind);
        if self.resolver.reach_of(scope) == Reach::Member {
            self.note_member(name);
        }
    }

    fn note_member(&mut self, name: Node) {
        if self.class.is_none_or(|(_, has_base)| has_base) {
            self.resolver.flag(NameFlag::InheritingMember, name);
        }
    }

    fn attribute(&mut self, node: Node, scope: usize, flag: Option<NameFlag>) {
        let (Some(object), Some(name)) = (node.child_by_field_name("object"), node.child_by_field_name("attribute"))
        else {
            return;
        };
        self.walk(object, scope);
        flag.into_iter().for_each(|flag| self.resolver.flag(flag, name));
        self.resolver.member(name, object, scope);
    }

    fn call(&mut self, node: Node, scope: usize) {
        let (Some(function), Some(arguments)) =
            (node.child_by_field_name("function"), node.child_by_field_name("arguments"))
        else {
            return;
        };
        match function.kind() {
            "identifier" => drop(self.resolver.variable(function, scope)),
            "attribute" => self.attribute(function, scope, None),
            _ => self.walk(function, scope),
        }
        let callee = function.child_by_field_name("attribute").unwrap_or(function);
        for argument in children(arguments) {
            if argument.kind() == "dictionary_splat" {
                self.resolver.flag(NameFlag::Splatted, callee);
            } else if let Some(name) =
                argument.child_by_field_name("name").filter(|_| argument.kind() == "keyword_argument")
            {
                let names = (self.resolver.text(callee).to_owned(), self.resolver.text(name).to_owned());
                self.resolver.name_index.keywords.push(names);
            }
        }
        self.walk(arguments, scope);
    }

    /// The first iterable is read outside the comprehension.
    fn comprehension(&mut self, node: Node, outer: usize) {
        let inner = self.resolver.open(ScopeKind::Block, outer);
        let parts = children(node);
        let first = parts.iter().find(|part| part.kind() == "for_in_clause");
        for part in &parts {
            if Some(part) != first {
                self.walk(*part, inner);
                continue;
            }
            let target = part.child_by_field_name("left");
            for child in children(*part) {
                if Some(child) == target {
                    self.target(child, inner, Kind::LoopVariable)
                } else {
                    self.walk(child, outer)
                }
            }
        }
    }

    /// In a `case`, a lone name captures, and any other is read.
    fn pattern_name(&mut self, node: Node, scope: usize) {
        let names = children(node);
        if names.len() == 1 && node.parent().is_some_and(|parent| parent.kind() != "class_pattern") {
            return self.define(names[0], scope, Kind::Variable);
        }
        self.resolver.variable(names[0], scope);
        for pair in names.windows(2) {
            self.resolver.member(pair[1], pair[0], scope);
        }
    }

    fn decorated(&mut self, node: Node, scope: usize) {
        let parts = children(node);
        let Some((&definition, decorators)) = parts.split_last() else { return };
        decorators.iter().for_each(|decorator| self.walk(*decorator, scope));
        if definition.kind() != "function_definition" {
            return self.walk(definition, scope);
        }
        definition
            .child_by_field_name("name")
            .into_iter()
            .for_each(|name| self.resolver.flag(NameFlag::Decorated, name));
        let is_handler = decorators.iter().any(|decorator| is_route(self.resolver.text(*decorator)));
        self.function(definition, scope, if is_handler { Kind::Handler } else { Kind::Function });
    }

    fn function(&mut self, node: Node, outer: usize, kind: Kind) {
        let (inner, name) = (self.resolver.open(ScopeKind::Function, outer), node.child_by_field_name("name"));
        let owner = match (name.map_or("lambda", |name| self.resolver.text(name)), self.class) {
            ("__init__", Some((class, _))) => class,
            (function, _) => function,
        };
        for child in children(node).into_iter().filter(|child| Some(*child) != name) {
            match child.kind() {
                "parameters" | "lambda_parameters" => self.parameters(child, owner, inner, outer),
                "type" => self.walk(child, outer),
                _ => self.walk(child, inner),
            }
        }
        name.into_iter().for_each(|name| self.define(name, outer, kind));
    }

    /// A parameter after `*` can only be given by name, and FastAPI reads a header or a cookie by the parameter's name.
    fn parameters(&mut self, list: Node, owner: &str, inner: usize, outer: usize) {
        let mut is_after_star = false;
        for parameter in children(list) {
            let text = self.resolver.text(parameter);
            let is_named =
                (is_after_star && !text.starts_with('*')) || text.contains("Header(") || text.contains("Cookie(");
            let name = names_in(text).next().filter(|_| is_named);
            self.resolver.name_index.keywords.extend(name.map(|name| (String::new(), name.to_owned())));
            is_after_star |= text.starts_with('*');
            self.parameter(parameter, owner, inner, outer);
        }
    }

    /// Annotations and defaults are read outside the function.
    fn parameter(&mut self, node: Node, owner: &str, inner: usize, outer: usize) {
        match (node.kind(), self.resolver.text(node)) {
            ("identifier", "self" | "cls") => drop(self.resolver.bind(node, inner, Binding::Plain(Reach::Foreign))),
            ("identifier", name) => {
                self.resolver.bind(node, inner, Binding::Plain(Reach::Parameter)).defines = Some(Kind::Parameter);
                self.resolver.name_index.parameters.push((owner.to_owned(), name.to_owned()));
            }
            ("type" | "comment", _) => self.walk(node, outer),
            _ => {
                let default = node.child_by_field_name("value");
                for child in children(node) {
                    if Some(child) == default {
                        self.walk(child, outer)
                    } else {
                        self.parameter(child, owner, inner, outer)
                    }
                }
            }
        }
    }

    fn class(&mut self, node: Node, outer: usize) {
        let (Some(name), Some(body)) = (node.child_by_field_name("name"), node.child_by_field_name("body")) else {
            return;
        };
        self.define(name, outer, Kind::Class);
        let bases = node.child_by_field_name("superclasses");
        let has_base = bases.is_some_and(|bases| !PASSIVE_BASES.contains(&self.resolver.text(bases)));
        if has_base {
            self.resolver.flag(NameFlag::Subclass, name);
            let is_other = |bases: Node| NON_ORM_BASES.iter().any(|ending| self.resolver.text(bases).ends_with(ending));
            if !bases.is_some_and(is_other) && !self.resolver.text(body).contains("__tablename__") {
                self.resolver.flag(NameFlag::MayNameATable, name);
            }
        }
        children(node).into_iter().filter(|part| ![name, body].contains(part)).for_each(|part| self.walk(part, outer));
        let outer_class = self.class.replace((self.resolver.text(name), has_base));
        let inner = self.resolver.open(ScopeKind::Class, outer);
        self.walk(body, inner);
        self.class = outer_class;
    }

    fn import(&mut self, node: Node, scope: usize) {
        let from = node.child_by_field_name("module_name");
        let package = from.map_or(String::new(), |from| self.path_of(self.resolver.text(from)) + "/");
        let is_app_package = from.is_some_and(|from| from.kind() == "relative_import") || self.is_module(&package);
        from.into_iter().filter(|_| is_app_package).for_each(|from| self.labels(from));
        for imported in node.children_by_field_name("name", &mut node.walk()) {
            let (path, alias) =
                (imported.child_by_field_name("name").unwrap_or(imported), imported.child_by_field_name("alias"));
            let Some(first) = path.named_child(0) else { continue };
            let is_module = self.is_module(&format!("{package}{}", self.resolver.text(path).replace('.', "/")));
            let binding = match (is_module, is_app_package) {
                (true, _) => Binding::Module(Reach::Label),
                (false, true) => Binding::Plain(Reach::Global),
                (false, false) if from.is_none() => Binding::Library,
                (false, false) => Binding::Plain(Reach::Foreign),
            };
            match (alias, binding) {
                (None, _) => drop(self.resolver.bind(first, scope, binding)),
                (Some(alias), Binding::Plain(Reach::Global)) => {
                    self.resolver.mention(first, Reach::Global, None);
                    self.resolver.bind(alias, scope, Binding::Plain(Reach::Label));
                }
                (Some(alias), _) => drop(self.resolver.bind(alias, scope, binding)),
            }
            if is_module {
                children(path).into_iter().skip(usize::from(alias.is_none())).for_each(|part| self.labels(part));
            }
        }
    }

    fn labels(&mut self, node: Node) {
        if node.kind() == "identifier" {
            self.resolver.mention(node, Reach::Label, None);
        }
        children(node).into_iter().for_each(|child| self.labels(child));
    }

    fn path_of(&self, module: &str) -> String {
        let named = module.trim_start_matches('.');
        let (dots, folders) = (module.len() - named.len(), self.file.split('/').collect::<Vec<_>>());
        let base = if dots == 0 { &[][..] } else { &folders[..folders.len().saturating_sub(dots)] };
        base.iter().copied().chain(named.split_terminator('.')).collect::<Vec<_>>().join("/")
    }

    fn is_module(&self, path: &str) -> bool {
        let path = path.trim_matches('/');
        let is_inside =
            |file: &String| file.strip_prefix(path).is_some_and(|rest| rest.starts_with('/') && rest.ends_with(".py"));
        self.app.0.contains_key(&format!("{path}.py")) || self.app.0.keys().any(is_inside)
    }
}
