//! Methods, properties, fields and lambdas.

use super::attributes::is_test;
use super::extractor::Extractor;
use super::syntax::{Node, NodeKind, has_modifier};
use crate::family::CONSTRUCTOR;
use crate::lower::{Descend, UNKNOWN};
use crate::syntax::Field;
use foreword_graph::facts::{BindingFlags, Def, DefId, Expr, ExprId, ParamFlags, Space};
use foreword_graph::{DefFlags, Kind, Visibility};
use std::ops::Range;

/// One parameter in a list.
pub(super) struct ParameterEntry<'t> {
    /// The grammar has no node for one with `params`, for which its name stands.
    pub node: Node<'t>,
    pub name: Node<'t>,
    ty: Option<Node<'t>>,
    pub is_rest: bool,
}

pub(super) fn parameter_entries(list: Node<'_>) -> Vec<ParameterEntry<'_>> {
    let mut entries = Vec::new();
    for node in list.children() {
        let is_rest = node.field_in_parent() == Field::Name;
        let holder = if is_rest { list } else { node };
        if is_rest || node.kind() == NodeKind::Parameter {
            entries.push(ParameterEntry {
                node,
                name: holder.field(Field::Name).unwrap_or(node),
                ty: holder.field(Field::Type),
                is_rest,
            });
        }
    }
    entries
}

impl Extractor<'_> {
    /// Any kind of method, or a local function. `block` is the extension block around it.
    pub(super) fn method(&mut self, node: Node, block: Option<Node>) {
        let Some(name) = name_range(node) else {
            return;
        };
        let is_local = node.kind() == NodeKind::LocalFunctionStatement;
        let kind = if is_local {
            Kind::Function
        } else {
            Kind::Method
        };
        let parameters = node.field(Field::Parameters);
        let mut receiver = block.and_then(|block| block.child(NodeKind::ReceiverParameter));
        receiver = receiver.filter(|_| !has_modifier(node, "static"));
        let first = parameters.and_then(Node::first_child);
        let is_extension = receiver.is_some() || first.is_some_and(is_receiver);

        let body = node.field(Field::Body);
        let mut def = self.describe_member(kind, name, node, body);
        // An extension method is called on an instance, so it does not count as static.
        if is_extension || is_local {
            def.flags -= DefFlags::STATIC;
        }
        def.flags.set(DefFlags::ABSTRACT, body.is_none());
        def.flags.set(DefFlags::ASYNC, has_modifier(node, "async"));
        def.flags
            .set(DefFlags::TEST | DefFlags::TEST_CASE, is_test(node));
        let id = self.out.define(def);
        self.bind_member(id, node);

        let outside = self.out.enter(id);
        self.attributes(id, node);
        self.type_parameters(&Vec::from_iter(block.into_iter().chain([node])), id);
        let result = node.field(Field::Returns).or(node.field(Field::Type));
        self.out.def_mut(id).ty = result.map_or(UNKNOWN, |result| self.ty(result));
        self.parameters(parameters, receiver);
        if let Some(initializer) = node.child(NodeKind::ConstructorInitializer)
            && let Some(arguments) = initializer.child(NodeKind::ArgumentList)
        {
            let receiver = self.optional(initializer.first_child());
            self.constructor_call(receiver, arguments);
        }
        self.body(body);
        self.out.finish_returns();
        self.out.leave(outside);
    }

    /// A property, an indexer, which is named `this`, or an event with accessors.
    pub(super) fn property(&mut self, node: Node) {
        let Some(name) = node.field(Field::Name).or(node.child(NodeKind::This)) else {
            return;
        };
        let accessors = node.field(Field::Accessors);
        let value = node.field(Field::Value);
        let def = self.describe_member(Kind::Property, name.range(), node, accessors.or(value));
        let id = self.out.define(def);
        self.bind_member(id, node);

        let outside = self.out.enter(id);
        self.attributes(id, node);
        let ty = self.type_in(node, Field::Type);
        self.out.def_mut(id).ty = ty;
        self.parameters(node.field(Field::Parameters), None);
        for accessor in accessors.into_iter().flat_map(Node::children) {
            let Some(body) = accessor.field(Field::Body) else {
                continue;
            };
            self.in_block(|this| {
                this.out.declare_variable("field", ty, UNKNOWN);
                if !accessor.has_keyword("get") {
                    this.out.declare_variable("value", ty, UNKNOWN);
                }
                this.body(Some(body));
            });
        }
        self.body(value);
        self.out.finish_returns();
        self.out.leave(outside);
    }

    fn describe_member(
        &mut self,
        kind: Kind,
        name: Range<usize>,
        node: Node,
        body: Option<Node>,
    ) -> Def {
        let signature = name.end..body.map_or(node.end(), Node::start);
        let text = self.out.source_text(name.clone());
        let mut def = self.out.describe_symbol(kind, text, name, node.range());
        def.signature_hash = self.out.hash(signature);
        def.visibility = match kind {
            Kind::Function => Visibility::Private,
            _ => self.visibility(node),
        };
        def.flags
            .set(DefFlags::STATIC, has_modifier(node, "static"));
        def
    }

    fn bind_member(&mut self, id: DefId, node: Node) {
        let Def { name, flags, .. } = *self.out.def(id);
        // It is reached only through its interface, which stands as its base.
        if let Some(specifier) = node.child(NodeKind::ExplicitInterfaceSpecifier) {
            let interface = specifier.first_child().map_or(UNKNOWN, |ty| self.ty(ty));
            self.out.add_bases(id, &[interface]);
            return;
        }
        match node.kind() {
            NodeKind::LocalFunctionStatement => {
                self.out
                    .bind_in_block(self.block_start, name, Space::VALUE, BindingFlags::LEXICAL)
                    .def = id;
            }
            // A static constructor runs without being called.
            NodeKind::ConstructorDeclaration if flags.contains(DefFlags::STATIC) => {}
            NodeKind::ConstructorDeclaration => {
                let class = self.out.scope;
                self.out
                    .bind_member(class, CONSTRUCTOR.text, Space::VALUE)
                    .def = id;
            }
            _ => {
                let mut flags = BindingFlags::empty();
                flags.set(BindingFlags::HIDES, !has_modifier(node, "override"));
                let is_protected =
                    has_modifier(node, "protected") && !has_modifier(node, "internal");
                flags.set(BindingFlags::PROTECTED, is_protected);
                self.out.bind_as_member(id, Space::VALUE, flags);
            }
        }
    }

    /// Lowers a block, or an expression whose value the current function returns.
    fn body(&mut self, body: Option<Node>) {
        let Some(body) = body else {
            return;
        };
        let value = self.lower(body);
        if body.kind() != NodeKind::Block {
            self.out.record_return(value);
        }
    }

    pub(super) fn lambda(&mut self, node: Node) -> ExprId {
        let id = self.out.define_hidden(Kind::Closure);
        let outside = self.out.enter(id);
        let lone = node.child(NodeKind::ImplicitParameter);
        if let Some(name) = lone {
            let mut params = Vec::new();
            let flags = ParamFlags::empty();
            self.out
                .declare_parameter(&mut params, name.text(), UNKNOWN, UNKNOWN, flags);
            self.out.set_params(id, &params);
        } else {
            self.parameters(node.child(NodeKind::ParameterList), None);
        }

        let body = node.field(Field::Body).or(node.child(NodeKind::Block));
        let value = self.optional(body);
        match body {
            Some(block) if block.kind() == NodeKind::Block => {
                let last = block.last_child().map(Node::kind);
                self.out
                    .finish_lambda(None, last != Some(NodeKind::ThrowStatement));
            }
            _ => self.out.finish_lambda(Some(value), false),
        }
        if has_modifier(node, "async") {
            let returned = self.out.def(id).returned;
            let task = self.out.builtin_instance("AsyncResult", &[returned]);
            let def = self.out.def_mut(id);
            def.flags |= DefFlags::ASYNC;
            def.ty = UNKNOWN;
            def.returned = task;
        }
        self.out.leave(outside);
        self.out.add(Expr::Def(id))
    }

    /// Declares those of the current function, after the `receiver` of an extension block.
    pub(super) fn parameters(&mut self, list: Option<Node>, receiver: Option<Node>) {
        let mut params = Vec::new();
        if let Some(receiver) = receiver {
            let ty = self.type_in(receiver, Field::Type);
            let name = receiver.field_text(Field::Name);
            self.out
                .declare_parameter(&mut params, name, ty, ty, ParamFlags::RECEIVER);
        }
        for entry in list.map(parameter_entries).unwrap_or_default() {
            self.attributes(DefId::NONE, entry.node);
            let variable_type = entry.ty.map_or(UNKNOWN, |ty| self.ty(ty));
            let mut ty = variable_type;
            let mut flags = ParamFlags::empty();
            if entry.is_rest {
                ty = self.out.element_type(variable_type);
                flags |= ParamFlags::REST;
            }
            flags.set(ParamFlags::RECEIVER, is_receiver(entry.node));
            flags.set(ParamFlags::OPTIONAL, entry.node.has_sign('='));
            let is_by_reference = ["out", "ref"]
                .iter()
                .any(|mode| has_modifier(entry.node, mode));
            flags.set(ParamFlags::BY_REFERENCE, is_by_reference);
            self.out
                .declare_parameter(&mut params, entry.name.text(), ty, variable_type, flags);
        }
        let function = self.out.scope;
        self.out.set_params(function, &params);
    }

    pub(super) fn fields(&mut self, node: Node) {
        let Some(declaration) = node.child(NodeKind::VariableDeclaration) else {
            return;
        };
        self.attributes(DefId::NONE, node);
        let visibility = self.visibility(node);
        let is_static = has_modifier(node, "static") || has_modifier(node, "const");
        let ty = self.type_in(declaration, Field::Type);

        for declarator in declaration.children_of_kind(NodeKind::VariableDeclarator) {
            let Some(name) = declarator.field(Field::Name) else {
                continue;
            };
            let value = self.optional(declarator.second_child());
            self.out.expect_type(value, ty);
            let mut def = self.out.describe(Kind::Field, visibility, name, node, None);
            def.flags.set(DefFlags::STATIC, is_static);
            self.out.declare_field(def, ty, value);
        }
    }
}

fn is_receiver(parameter: Node) -> bool {
    has_modifier(parameter, "this")
}

/// Where a method has its name. An operator goes by its sign, a destructor by `~`, and a conversion
/// by `implicit` or `explicit`.
fn name_range(method: Node) -> Option<Range<usize>> {
    let token = |token: &str| {
        let mut gaps = method.gaps();
        let start = gaps.find_map(|gap| Some(gap.start + gap.text.find(token)?))?;
        Some(start..start + token.len())
    };
    match method.kind() {
        NodeKind::DestructorDeclaration => token("~"),
        NodeKind::ConversionOperatorDeclaration => token("implicit").or_else(|| token("explicit")),
        NodeKind::OperatorDeclaration => {
            let gap = method.gaps().find(|gap| gap.text.contains("operator"))?;
            let (_, after) = gap.text.split_once("operator")?;
            let sign = after.split_whitespace().last()?;
            let start = gap.start + gap.text.rfind(sign)?;
            Some(start..start + sign.len())
        }
        _ => Some(method.field(Field::Name)?.range()),
    }
}
