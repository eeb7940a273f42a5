//! Functions, closures, parameters and generics.

use super::attributes::{Attributes, compact};
use super::patterns::positions;
use super::{Extractor, K, Node, plain};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::*;
use foreword_graph::{DefFlags, Kind};

impl Extractor<'_> {
    pub(super) fn function(&mut self, node: Node, attributes: &Attributes) {
        let is_member = matches!(self.out.scope_kind(), Kind::Impl | Kind::Trait);
        let kind = if is_member {
            Kind::Method
        } else {
            Kind::Function
        };
        let Some(id) = self.item(kind, node, attributes) else {
            return;
        };
        let is_async = node
            .child(K::FunctionModifiers)
            .is_some_and(|words| words.text().contains("async"));
        let body = node.field(Field::Body);
        self.out.def_mut(id).decorators = self.route_attributes(attributes);
        self.within(id, |this| {
            this.generics_of(node, id);
            this.receiver = UNKNOWN;
            this.parameters(node, id);
            let declared = match node.field(Field::ReturnType) {
                Some(declared) => this.ty(declared),
                None => this.out.add(Expr::Null),
            };
            let ty = if is_async {
                this.future(declared)
            } else {
                declared
            };
            let def = this.out.def_mut(id);
            def.ty = ty;
            def.flags.set(DefFlags::ASYNC, is_async);
            def.flags.set(DefFlags::ABSTRACT, body.is_none());
            def.flags
                .set(DefFlags::TEST_CASE, attributes.is_test_case());
            let returned = this.result(body);
            this.out.def_mut(id).returned = returned;
        });
        let has_receiver = self
            .out
            .params(id)
            .first()
            .is_some_and(|first| first.flags.contains(ParamFlags::RECEIVER));
        self.out
            .def_mut(id)
            .flags
            .set(DefFlags::STATIC, is_member && !has_receiver);
        self.bind_symbol(
            id,
            if has_receiver {
                Space::VALUE | Space::METHOD
            } else {
                Space::VALUE
            },
        );
    }

    /// Lowers a body, and gives all that it returns.
    pub(super) fn result(&mut self, body: Option<Node>) -> ExprId {
        let value = self.optional(body);
        self.out.returning(value);
        let returns = std::mem::take(&mut self.out.returns);
        self.out.either(&returns)
    }

    /// `impl Future<Output = output>`.
    pub(super) fn future(&mut self, output: ExprId) -> ExprId {
        let output = self.out.keyword("Output", output);
        self.out.builtin_type("Future", &[output])
    }

    /// Attributes with a path, such as `#[get("/carts")]`, as calls of their macros.
    fn route_attributes(&mut self, attributes: &Attributes) -> Exprs {
        let mut calls = Vec::new();
        for (path, rest) in attributes.all() {
            let mut strings = rest.split('"').skip(1).step_by(2);
            let Some(route) = strings.next().filter(|first| {
                rest.starts_with('(') && (first.is_empty() || first.starts_with('/'))
            }) else {
                continue;
            };
            let callee = self.spelt_path(path, Space::MACRO);
            let route = self.out.string(route.split('?').next().unwrap_or(route));
            let methods: Vec<_> = strings
                .filter(|word| word.bytes().all(|byte| byte.is_ascii_uppercase()))
                .map(|method| self.out.string(method))
                .collect();
            let args = [route, self.out.listed(&methods, Expr::List)];
            calls.push(self.out.call(callee, &args, None));
        }
        self.out.list(&calls)
    }

    pub(super) fn closure(&mut self, node: Node) -> ExprId {
        let id = self.out.hidden(Kind::Closure);
        let (outside, locals) = (self.out.enter(id), self.locals.len());
        self.parameters(node, id);
        let mut ty = self.optional_type(node.field(Field::ReturnType));
        let mut returned = self.result(node.field(Field::Body));
        if node.text().starts_with("async") {
            let output = ty
                .get()
                .unwrap_or_else(|| self.out.around(returned, Expr::TypeOf));
            (ty, returned) = (self.future(output), UNKNOWN);
        }
        let def = self.out.def_mut(id);
        (def.ty, def.returned) = (ty, returned);
        self.locals.truncate(locals);
        self.out.leave(outside);
        self.out.add(Expr::Def(id))
    }

    fn parameters(&mut self, node: Node, function: DefId) {
        let mut params = Vec::new();
        for param in node
            .field(Field::Parameters)
            .map(positions)
            .unwrap_or_default()
        {
            let (pattern, ty) = match param {
                Some(param) if param.kind() == K::Parameter => (
                    param.field(Field::Pattern),
                    self.optional_type(param.field(Field::Type)),
                ),
                _ => (param, UNKNOWN),
            };
            let value = self.out.add(Expr::Parameter {
                function,
                index: params.len() as u32,
            });
            let mut flags = ParamFlags::empty();
            let name = match pattern.map(|pattern| (pattern, pattern.kind())) {
                Some((_, K::SelfParameter | K::SelfValue)) => {
                    (self.receiver, flags) = (value, ParamFlags::RECEIVER);
                    self.out.intern("self")
                }
                Some((pattern, kind)) => {
                    self.pattern(pattern, value);
                    match kind {
                        K::Identifier => self.out.intern(plain(pattern)),
                        _ if node.kind() == K::ClosureExpression => self.out.intern("_"),
                        _ => self.out.intern(&compact(pattern.text())),
                    }
                }
                None => self.out.intern("_"),
            };
            params.push(Param {
                name,
                ty,
                flags,
                ..Param::default()
            });
        }
        self.out.set_params(function, &params);
    }

    /// Declares the type parameters of the item `id`, with their bounds from both places.
    pub(super) fn generics_of(&mut self, node: Node, id: DefId) {
        let params = node
            .inside(Field::TypeParameters)
            .filter(|param| matches!(param.kind(), K::TypeParameter | K::ConstParameter));
        let params: Vec<_> = params.collect();
        let mut defs = Vec::new();
        for param in &params {
            let name = param.field(Field::Name).map_or("", plain);
            defs.push(self.out.type_parameter(name));
            self.generics
                .extend(defs.last().map(|&def| (Key::of(name), def)));
        }
        self.out.set_type_params(id, &defs);
        for (&param, &def) in params.iter().zip(&defs) {
            self.bounds_of(param, def);
            self.out.def_mut(def).ty = self.optional_type(param.field(Field::DefaultType));
        }
        for predicate in node
            .child(K::WhereClause)
            .into_iter()
            .flat_map(Node::children)
        {
            self.predicate(predicate);
        }
    }

    pub(super) fn bounds_of(&mut self, node: Node, def: DefId) {
        let bounds: Vec<_> = node
            .inside(Field::Bounds)
            .filter_map(|bound| self.ty(bound).get())
            .collect();
        if !bounds.is_empty() {
            self.out.add_bases(def, &bounds);
        }
    }

    fn predicate(&mut self, node: Node) {
        let mut left = node.field(Field::Left);
        while let Some(outer) =
            left.filter(|left| matches!(left.kind(), K::HigherRankedTraitBound | K::ReferenceType))
        {
            left = outer.field(Field::Type);
        }
        let Some(left) = left else { return };
        if let Some(param) = self.generic_named(left.text()) {
            return self.bounds_of(node, param);
        }
        let bounds = self.optional_type(node.field(Field::Bounds));
        // `T::Item` and `<T as Iterator>::Item`.
        let base = left.field(Field::Path).map(|path| {
            path.first()
                .and_then(|inner| inner.field(Field::Type))
                .unwrap_or(path)
        });
        if let (Some(param), Some(name)) = (
            base.and_then(|base| self.generic_named(base.text())),
            left.field(Field::Name),
        ) {
            let bound = self.out.keyword(name.text(), bounds);
            self.out.add_bases(param, &[bound]);
        }
    }

    pub(super) fn generic_named(&self, name: &str) -> Option<DefId> {
        let key = Key::of(name);
        self.generics
            .iter()
            .rev()
            .find(|(known, _)| *known == key)
            .map(|&(_, def)| def)
    }
}
