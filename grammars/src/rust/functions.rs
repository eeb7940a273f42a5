//! Functions, closures and their parameters.

use super::attributes::{Attribute, Attributes};
use super::extractor::Extractor;
use super::qualifiers::compact;
use super::syntax::{Node, NodeKind, name_text, positions};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::{DefId, Expr, ExprId, Param, ParamFlags, Space, TextId};
use foreword_graph::{DefFlags, Kind};

impl Extractor<'_> {
    /// `fn name(..) -> Type`, with or without a body.
    pub(super) fn function(&mut self, node: Node, attributes: &Attributes) {
        let is_associated = matches!(self.out.scope_kind(), Kind::Impl | Kind::Trait);
        let kind = if is_associated {
            Kind::Method
        } else {
            Kind::Function
        };
        let Some(id) = self.define_item(kind, node, attributes) else {
            return;
        };

        let routes: Vec<_> = attributes
            .all()
            .iter()
            .filter_map(|attribute| self.route_attribute(attribute))
            .collect();
        self.out.def_mut(id).decorators = self.out.list(&routes);
        self.in_item(id, |this| this.signature_and_body(node, id));

        let first_param = self.out.params(id).first();
        let has_receiver =
            first_param.is_some_and(|param| param.flags.contains(ParamFlags::RECEIVER));
        let flags = &mut self.out.def_mut(id).flags;
        flags.set(DefFlags::STATIC, is_associated && !has_receiver);
        flags.set(DefFlags::TEST_CASE, attributes.is_test_case());

        // A method can be called both as `Cart::total(cart)` and as `cart.total()`.
        let mut space = Space::VALUE;
        space.set(Space::METHOD, has_receiver);
        self.bind_symbol(id, space);
    }

    fn signature_and_body(&mut self, node: Node, id: DefId) {
        self.generics(node, id);
        self.receiver = UNKNOWN;
        self.parameters(node, id);

        let mut ty = match node.field(Field::ReturnType) {
            Some(declared) => self.ty(declared),
            None => self.out.add(Expr::Null),
        };
        let modifiers = node.child(NodeKind::FunctionModifiers);
        let is_async = modifiers.is_some_and(|modifiers| modifiers.text().contains("async"));
        if is_async {
            ty = self.future_type(ty);
        }

        let body = node.field(Field::Body);
        let returned = self.returned_values(body);

        let def = self.out.def_mut(id);
        def.ty = ty;
        def.returned = returned;
        def.flags.set(DefFlags::ASYNC, is_async);
        def.flags.set(DefFlags::ABSTRACT, body.is_none());
    }

    /// Lowers a body, and returns the union of its own value and those of its `return`s.
    pub(super) fn returned_values(&mut self, body: Option<Node>) -> ExprId {
        let value = self.optional_expr(body);
        self.out.record_return(value);
        let returns = std::mem::take(&mut self.out.returns);
        self.out.either(&returns)
    }

    /// Lowers an attribute that starts with a URL path to a call of its macro, for the route
    /// tracer: `#[route("/carts", method = "GET")]` is `route("/carts", ["GET"])`.
    fn route_attribute(&mut self, attribute: &Attribute) -> Option<ExprId> {
        let mut strings = attribute.arguments.split('"').skip(1).step_by(2);
        let route = strings.next()?;
        let is_path = route.is_empty() || route.starts_with('/');
        if !is_path || !attribute.arguments.starts_with('(') {
            return None;
        }

        let callee = self.path_from_text(attribute.path, Space::MACRO);
        // Rocket lists the query's parameters too: `/carts?<page>`.
        let without_query = route.split('?').next().unwrap_or(route);
        let path = self.out.string(without_query);
        let methods: Vec<_> = strings
            .filter(|word| word.bytes().all(|byte| byte.is_ascii_uppercase()))
            .map(|method| self.out.string(method))
            .collect();
        let methods = self.out.list_literal(&methods);
        Some(self.out.call(callee, &[path, methods], None))
    }

    /// `|a| body` or `async |a| body`.
    pub(super) fn closure(&mut self, node: Node) -> ExprId {
        let id = self.out.define_hidden(Kind::Closure);
        let outside = self.out.enter(id);
        let local_count = self.locals.len();

        self.parameters(node, id);
        let mut ty = self.optional_type(node.field(Field::ReturnType));
        let mut returned = self.returned_values(node.field(Field::Body));
        if node.text().starts_with("async") {
            if ty == UNKNOWN {
                ty = self.out.wrap(returned, Expr::TypeOf);
            }
            ty = self.future_type(ty);
            returned = UNKNOWN;
        }
        let def = self.out.def_mut(id);
        def.ty = ty;
        def.returned = returned;

        self.locals.truncate(local_count);
        self.out.leave(outside);
        self.out.add(Expr::Def(id))
    }

    /// Declares the parameters of a function or closure, and binds the names in their patterns.
    fn parameters(&mut self, node: Node, function: DefId) {
        let entries = node
            .field(Field::Parameters)
            .map(positions)
            .unwrap_or_default();
        let mut params = Vec::new();
        for (index, entry) in entries.into_iter().enumerate() {
            // An entry with no type is the pattern itself.
            let mut pattern = entry;
            let mut param = Param::default();
            if let Some(typed) = entry
                && typed.kind() == NodeKind::Parameter
            {
                pattern = typed.field(Field::Pattern);
                param.ty = self.optional_type(typed.field(Field::Type));
            }

            let index = index as u32;
            let value = self.out.add(Expr::Parameter { function, index });
            match pattern {
                Some(pattern)
                    if matches!(
                        pattern.kind(),
                        NodeKind::SelfParameter | NodeKind::SelfValue
                    ) =>
                {
                    self.receiver = value;
                    param.flags = ParamFlags::RECEIVER;
                    param.name = self.out.intern("self");
                }
                Some(pattern) => {
                    self.pattern(pattern, value);
                    param.name = self.parameter_name(pattern, node);
                }
                None => param.name = self.out.intern("_"),
            }
            params.push(param);
        }
        self.out.set_params(function, &params);
    }

    /// What users see of a parameter. A closure is no symbol, so its patterns are not spelt out.
    fn parameter_name(&mut self, pattern: Node, function: Node) -> TextId {
        if pattern.kind() == NodeKind::Identifier {
            self.out.intern(name_text(pattern))
        } else if function.kind() == NodeKind::ClosureExpression {
            self.out.intern("_")
        } else {
            self.out.intern(&compact(pattern.text()))
        }
    }
}
