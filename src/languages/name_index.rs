//! What each name in a source file refers to. A walker for each language fills it in.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

/// From where a name can be referred to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reach {
    /// Nothing outside its function can name it.
    Local,
    /// A caller or a framework may address it by name, as may `extract` with any PHP variable.
    Parameter,
    /// Defined at the top of one of the app's modules.
    Global,
    Member,
    /// A keyword argument, a key of an object or a part of a module's path.
    Label,
    /// Bound nowhere in its file.
    Free,
    /// Defined by a library or the language.
    Foreign,
}

/// In the order in which they decide a new name's form, when one name is several of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Class,
    Variable,
    Parameter,
    LoopVariable,
    Function,
    /// A function with a route's decorator.
    Handler,
}

pub struct Mention {
    pub range: Range<usize>,
    pub reach: Reach,
    pub defines: Option<Kind>,
    /// It is a key and a variable at once, as in `{ name }`.
    pub is_shorthand: bool,
}

/// Marks a name on which something outside the syntax tree may depend.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum NameFlag {
    /// A global that must keep its name.
    FixedGlobal,
    /// A member of a class that has a base.
    InheritingMember,
    /// A member of something other than `self`, `this` or a class.
    MemberOfAnything,
    /// As `c` in `a.b.c`, where `a` is one of the app's modules: a global of `b`, or a member of it.
    InsideAModule,
    Subclass,
    /// A subclass that may be an ORM's, and does not name its table itself.
    MayNameATable,
    Decorated,
    /// It is used without being called.
    Passed,
    /// Called with `**`.
    Splatted,
    /// One of the app's modules is used as a value, so any member may be one of its globals. It has no name.
    ModulePassed,
    /// A PHP variable that appears where `extract` could have set it, or `compact` could read it.
    Extractable,
    /// A PHP parameter that is also a property.
    Promoted,
}

#[derive(Default)]
pub struct NameIndex {
    pub mentions: Vec<Mention>,
    /// The insides of strings, and the HTML around PHP.
    pub texts: Vec<Range<usize>>,
    pub comments: Vec<Range<usize>>,
    pub flags: Vec<(NameFlag, String)>,
    /// A function, or the class of a constructor, and one of its parameters.
    pub parameters: Vec<(String, String)>,
    /// What is called, and the name of an argument.
    pub keywords: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    Plain(Reach),
    /// One of the app's modules, whose members are globals.
    Module(Reach),
    /// A library's module, whose members are the library's too.
    Library,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind {
    Module,
    Function,
    Class,
    Block,
}

struct Scope<'a> {
    kind: ScopeKind,
    parent: usize,
    bindings: HashMap<&'a str, Binding>,
}

/// A mention that can be resolved only when all bindings are known.
enum Pending<'a> {
    Variable,
    Binding,
    MemberOf(&'a str),
}

pub struct NameResolver<'a> {
    pub source: &'a str,
    pub name_index: NameIndex,
    scopes: Vec<Scope<'a>>,
    pending: Vec<(usize, usize, Pending<'a>)>,
}

pub const MODULE_SCOPE: usize = 0;

pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

impl<'a> NameResolver<'a> {
    pub fn new(source: &'a str) -> Self {
        let top = Scope { kind: ScopeKind::Module, parent: MODULE_SCOPE, bindings: HashMap::new() };
        Self { source, name_index: NameIndex::default(), scopes: vec![top], pending: Vec::new() }
    }

    pub fn text(&self, node: Node) -> &'a str {
        &self.source[node.byte_range()]
    }

    pub fn open(&mut self, kind: ScopeKind, parent: usize) -> usize {
        self.scopes.push(Scope { kind, parent, bindings: HashMap::new() });
        self.scopes.len() - 1
    }

    pub fn outside_blocks(&self, scope: usize) -> usize {
        let Scope { kind, parent, .. } = self.scopes[scope];
        if kind == ScopeKind::Block { self.outside_blocks(parent) } else { scope }
    }

    /// The reach of a name that is bound in this scope.
    pub fn reach_of(&self, scope: usize) -> Reach {
        match self.scopes[scope].kind {
            ScopeKind::Module => Reach::Global,
            ScopeKind::Class => Reach::Member,
            ScopeKind::Function | ScopeKind::Block => Reach::Local,
        }
    }

    pub fn flag(&mut self, flag: NameFlag, name: Node) {
        self.name_index.flags.push((flag, self.text(name).to_owned()));
    }

    pub fn mention(&mut self, name: Node, reach: Reach, defines: Option<Kind>) -> &mut Mention {
        // The `#` of a private member is not part of its name.
        let range = name.start_byte() + usize::from(self.text(name).starts_with('#'))..name.end_byte();
        self.name_index.mentions.push_mut(Mention { range, reach, defines, is_shorthand: false })
    }

    pub fn variable(&mut self, name: Node, scope: usize) -> &mut Mention {
        // The body of a class reads a name from outside until it has bound it.
        let Scope { kind, parent, bindings } = &self.scopes[scope];
        let scope = if *kind == ScopeKind::Class && !bindings.contains_key(self.text(name)) { *parent } else { scope };
        self.pending.push((self.name_index.mentions.len(), scope, Pending::Variable));
        self.mention(name, Reach::Free, None)
    }

    pub fn member(&mut self, name: Node, receiver: Node, scope: usize) -> &mut Mention {
        self.pending.push((self.name_index.mentions.len(), scope, Pending::MemberOf(self.text(receiver))));
        self.mention(name, Reach::Member, None)
    }

    /// The first binding of a name in a scope counts, so a parameter stays one when it is assigned to.
    pub fn bind(&mut self, name: Node, scope: usize, binding: Binding) -> &mut Mention {
        let text = self.text(name);
        self.scopes[scope].bindings.entry(text).or_insert(binding);
        self.pending.push((self.name_index.mentions.len(), scope, Pending::Binding));
        self.mention(name, Reach::Free, None)
    }

    pub fn define(&mut self, name: Node, scope: usize, kind: Kind) -> &mut Mention {
        let mention = self.bind(name, scope, Binding::Plain(self.reach_of(scope)));
        mention.defines = Some(kind);
        mention
    }

    /// For `global` and `nonlocal`.
    pub fn bind_as_outside(&mut self, name: Node, scope: usize) {
        let outer = self.resolve(self.text(name), self.scopes[scope].parent);
        self.bind(name, scope, outer.unwrap_or(Binding::Plain(Reach::Global)));
    }

    /// A function does not see the names of the class around it.
    fn resolve(&self, name: &str, from: usize) -> Option<Binding> {
        let chain =
            std::iter::successors(Some(from), |scope| (*scope != MODULE_SCOPE).then(|| self.scopes[*scope].parent));
        let mut seen = chain.filter(|scope| *scope == from || self.scopes[*scope].kind != ScopeKind::Class);
        seen.find_map(|scope| self.scopes[scope].bindings.get(name).copied())
    }

    pub fn finish(mut self) -> NameIndex {
        for (index, scope, pending) in std::mem::take(&mut self.pending) {
            let range = self.name_index.mentions[index].range.clone();
            let (reach, flag) = match pending {
                Pending::MemberOf(receiver) => self.of_member(&self.source[range.clone()], receiver, scope),
                Pending::Binding | Pending::Variable => match self.resolve(&self.source[range.clone()], scope) {
                    Some(Binding::Module(reach)) => {
                        let is_value =
                            matches!(pending, Pending::Variable) && !self.source[range.end..].starts_with('.');
                        self.name_index.flags.extend(is_value.then(|| (NameFlag::ModulePassed, String::new())));
                        (reach, None)
                    }
                    Some(Binding::Plain(reach)) => (reach, None),
                    Some(Binding::Library) => (Reach::Foreign, None),
                    None => (Reach::Free, None),
                },
            };
            self.name_index.mentions[index].reach = reach;
            self.name_index.flags.extend(flag.map(|flag| (flag, self.source[range].to_owned())));
        }
        self.name_index
    }

    fn of_member(&self, name: &str, receiver: &str, scope: usize) -> (Reach, Option<NameFlag>) {
        let root = receiver.split('.').next().unwrap_or_default();
        let is_self = matches!(receiver, "self" | "cls" | "this");
        let is_class = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        match self.resolve(root, scope) {
            Some(Binding::Module(_)) if root == receiver => (Reach::Global, None),
            Some(Binding::Library) if root == receiver => (Reach::Foreign, None),
            // Such as `models.EmailField`. Other members of a library's object may be the app's, as in `g.member`.
            Some(Binding::Plain(Reach::Foreign)) if root == receiver && is_class && !is_self => (Reach::Foreign, None),
            Some(Binding::Module(_)) if !receiver.contains('(') => (Reach::Member, Some(NameFlag::InsideAModule)),
            _ if is_self => (Reach::Member, None),
            _ => (Reach::Member, Some(NameFlag::MemberOfAnything)),
        }
    }
}
