//! Functions, classes, parameters and type aliases.

use super::{Extractor, K, Node, last_name};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::*;
use foreword_graph::{DefFlags, Kind, Visibility};

impl Extractor<'_> {
    /// `whole` is the definition with its decorators.
    pub(super) fn definition(&mut self, node: Node, whole: Node) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let decorators: Vec<_> = whole
            .children()
            .filter(|child| child.kind() == K::Decorator)
            .filter_map(Node::first)
            .collect();
        let in_class = self.out.scope_kind() == Kind::Class;
        let kind = match node.kind() {
            K::ClassDefinition => Kind::Class,
            _ if in_class => Kind::Method,
            _ => Kind::Function,
        };
        let mut def = self.symbol(kind, name, whole.start()..code_end(node));
        let body = node.field(Field::Body).map_or(node.end(), Node::start);
        let signature = node.children().filter(|child| child.start() < body).last();
        def.signature_hash = self.out.hash(name.end()..signature.map_or(body, Node::end));
        let mut takes_receiver = in_class;
        for &decorator in &decorators {
            takes_receiver &= last_name(decorator) != "staticmethod";
            self.describe(&mut def, decorator);
        }
        if matches!(
            name.text(),
            "__new__" | "__init_subclass__" | "__class_getitem__"
        ) {
            def.flags |= DefFlags::STATIC;
        }
        def.flags.set(DefFlags::ASYNC, node.has("async"));
        if kind != Kind::Class && name.text().starts_with("test") && !self.out.in_function() {
            def.flags |= DefFlags::TEST_CASE;
        }
        let id = self.out.define(def);

        let outer_owner = std::mem::replace(&mut self.out.owner, id);
        let applied: Vec<_> = decorators
            .iter()
            .map(|&decorator| self.decorator(decorator))
            .collect();
        self.out.def_mut(id).decorators = self.out.list(&applied);
        match kind {
            Kind::Class => self.class(node, id),
            _ => self.function(node, id, takes_receiver),
        }
        self.out.owner = outer_owner;

        // The name of a property keeps meaning its getter.
        if !def.flags.contains(DefFlags::SETTER) {
            let space = if kind == Kind::Class {
                Space::VALUE | Space::TYPE
            } else {
                Space::VALUE
            };
            let flags = self.binding_flags(name.text());
            self.out.reassign(name.text());
            self.out.bind_def(id, space, flags);
        }
    }

    pub(super) fn symbol(&mut self, kind: Kind, name: Node, range: std::ops::Range<usize>) -> Def {
        let text = name.text();
        let is_private = text.starts_with('_') && !text.ends_with("__") || self.out.in_function();
        let visibility = if is_private {
            Visibility::Private
        } else {
            Visibility::Public
        };
        Def {
            visibility,
            ..self.out.symbol(kind, text, name.start()..name.end(), range)
        }
    }

    /// Applies the decorators that change what a definition is. Others leave it as it is.
    fn describe(&mut self, def: &mut Def, decorator: Node) {
        let is_method = matches!(def.kind, Kind::Method | Kind::Property);
        match last_name(decorator) {
            "staticmethod" | "classmethod" => def.flags |= DefFlags::STATIC,
            "abstractmethod" => def.flags |= DefFlags::ABSTRACT,
            "fixture" | "yield_fixture" => def.flags |= DefFlags::FIXTURE,
            "overload" => {
                def.flags |= DefFlags::OVERLOAD;
                def.qualifier = self.out.intern("overload");
            }
            word @ ("setter" | "deleter") if is_method && decorator.kind() == K::Attribute => {
                (def.kind, def.qualifier) = (Kind::Property, self.out.intern(word));
                def.flags |= DefFlags::SETTER;
            }
            word if is_method && (word.ends_with("property") || word == "reify") => {
                def.kind = Kind::Property;
            }
            _ => {}
        }
    }

    fn decorator(&mut self, node: Node) -> ExprId {
        let value = self.expr(node);
        if let Some(line) = self.out.retract_use(value) {
            self.out.call(value, &[], Some(line));
        }
        value
    }

    /// Runs `lower` where a definition's header is evaluated: outside it, unless it is generic.
    fn in_header<T>(&mut self, node: Node, id: DefId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.out.scope;
        if let Some(params) = node
            .field(Field::TypeParameters)
            .or(node.child(K::TypeParameter))
        {
            self.out.scope = id;
            let params: Vec<_> = params
                .children()
                .filter_map(|param| self.type_param(param))
                .collect();
            self.out.set_type_params(id, &params);
        }
        let result = lower(self);
        self.out.scope = outer;
        result
    }

    fn type_param(&mut self, node: Node) -> Option<DefId> {
        let inner = node.first()?;
        let bounded = (inner.kind() == K::ConstrainedType).then_some(inner);
        let name = bounded
            .and_then(Node::first)
            .unwrap_or(inner)
            .text()
            .trim_start_matches('*');
        let def = self.out.type_parameter(name);
        // It is also named in expressions, as in the arguments of a base class.
        self.out.bindings_mut().last_mut()?.space |= Space::VALUE;
        let bound = self.annotation(bounded.and_then(|node| node.children().nth(1)));
        self.out.add_bases(def, bound.get().as_slice());
        Some(def)
    }

    fn class(&mut self, node: Node, id: DefId) {
        let bases = self.in_header(node, id, |this| {
            let mut bases = Vec::new();
            for base in node.inside(Field::Superclasses) {
                let value = match base.kind() {
                    K::Subscript => this.generic_base(base),
                    _ => this.expr(base),
                };
                if base.kind() != K::KeywordArgument {
                    bases.push(this.out.recast(value, Role::Extends));
                }
            }
            bases
        });
        self.out.add_bases(id, &bases);
        let outside = self.out.enter(id);
        self.body(node.field(Field::Body));
        self.out.leave(outside);
    }

    fn function(&mut self, node: Node, id: DefId, takes_receiver: bool) {
        let (params, declared) = self.in_header(node, id, |this| {
            (
                this.params(node, takes_receiver),
                this.annotation(node.field(Field::ReturnType)),
            )
        });
        let outside = self.out.enter(id);
        self.bind_params(id, &params);
        self.body(node.field(Field::Body));
        let (returns, yields) = (self.out.returns.clone(), self.out.yields.clone());
        let is_async = self.out.def(id).flags.contains(DefFlags::ASYNC);
        let mut ty = declared;
        let mut returned;
        if !yields.is_empty() {
            let yielded = self.out.either(&yields);
            returned = self.out.container("Iterator", &[yielded]);
        } else {
            returned = self.out.either(&returns);
            if is_async {
                if declared != UNKNOWN {
                    ty = self.out.builtin_type("Awaitable", &[declared]);
                }
                returned = self.out.container("Awaitable", &[returned]);
            }
        }
        let def = self.out.def_mut(id);
        (def.ty, def.returned) = (ty, returned);
        self.out.leave(outside);
    }

    pub(super) fn lambda(&mut self, node: Node) -> ExprId {
        let params = self.params(node, false);
        let id = self.out.hidden(Kind::Closure);
        let outside = self.out.enter(id);
        self.bind_params(id, &params);
        self.out.def_mut(id).returned = self.optional(node.field(Field::Body));
        self.out.leave(outside);
        self.out.add(Expr::Def(id))
    }

    fn params(&mut self, function: Node, takes_receiver: bool) -> Vec<Param> {
        let mut params = Vec::new();
        for node in function.inside(Field::Parameters) {
            let name = match node.kind() {
                K::DefaultParameter | K::TypedDefaultParameter | K::TypedParameter => node.first(),
                _ => Some(node),
            };
            let Some(name) = name else { continue };
            let mut flags = match name.kind() {
                K::Identifier if takes_receiver && params.is_empty() => ParamFlags::RECEIVER,
                K::Identifier => ParamFlags::empty(),
                K::ListSplatPattern => ParamFlags::REST,
                K::DictionarySplatPattern => ParamFlags::KEYWORDS,
                _ => continue,
            };
            flags.set(ParamFlags::OPTIONAL, node.field(Field::Value).is_some());
            params.push(Param {
                name: self.out.intern(name.text()),
                ty: self.annotation(node.field(Field::Type)),
                default: self.optional(node.field(Field::Value)),
                flags,
            });
        }
        params
    }

    fn bind_params(&mut self, function: DefId, params: &[Param]) {
        self.out.set_params(function, params);
        for (index, param) in params.iter().enumerate() {
            let mut value = self.out.add(Expr::Parameter {
                function,
                index: index as u32,
            });
            if param.flags.contains(ParamFlags::REST) {
                value = self.out.container("list", &[value]);
            } else if param.flags.contains(ParamFlags::KEYWORDS) {
                value = self.out.container("dict", &[UNKNOWN, value]);
            }
            let name = self.out.text(param.name).trim_start_matches('*').to_owned();
            self.out.bind_value(&name, value, BindingFlags::LEXICAL);
        }
    }

    /// `type Name[T] = ...`.
    pub(super) fn type_alias(&mut self, node: Node) {
        let Some(left) = node.field(Field::Left).and_then(Node::first) else {
            return;
        };
        let name = if left.kind() == K::GenericType {
            left.first().unwrap_or(left)
        } else {
            left
        };
        let def = self.symbol(Kind::Type, name, node.start()..node.end());
        let id = self.out.define(def);
        let outer_owner = std::mem::replace(&mut self.out.owner, id);
        self.out.def_mut(id).ty =
            self.in_header(left, id, |this| this.annotation(node.field(Field::Right)));
        self.out.owner = outer_owner;
        let flags = self.binding_flags(name.text());
        self.out.bind_def(id, Space::VALUE | Space::TYPE, flags);
    }

    /// `T = TypeVar("T", bound=Base)`.
    pub(super) fn type_variable(&mut self, name: Node, call: Node) {
        let text = self.out.intern(name.text());
        let id = self.out.define(Def {
            kind: Kind::TypeParameter,
            name: text,
            ..Def::default()
        });
        for argument in call.inside(Field::Arguments) {
            let keyword = argument.field(Field::Name).map_or("", Node::text);
            if matches!(keyword, "bound" | "default") {
                let ty = self.annotation(argument.field(Field::Value));
                match keyword {
                    "bound" => self.out.add_bases(id, &[ty]),
                    _ => self.out.def_mut(id).ty = ty,
                }
            }
        }
        let flags = self.binding_flags(name.text());
        self.out.bind_def(id, Space::VALUE | Space::TYPE, flags);
    }
}

/// Where the last statement ends. The grammar counts the comments after it as part of a block.
fn code_end(mut node: Node) -> usize {
    loop {
        match node.children().last() {
            Some(last)
                if node.kind() == K::Block
                    || last.kind() == K::Block
                    || last.child(K::Block).is_some() =>
            {
                node = last
            }
            _ => return node.end(),
        }
    }
}
