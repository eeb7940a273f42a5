//! Functions of every form, with their parameters and overloads.

use super::{Declared, Extractor, K, Node};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::*;
use foreword_graph::{DefFlags, Kind};

/// The member of a function that holds the type which it tests its argument for.
pub const GUARDED: &str = "__is";

pub fn is_function(node: Node) -> bool {
    matches!(
        node.kind(),
        K::ArrowFunction | K::FunctionExpression | K::GeneratorFunction
    )
}

impl Extractor<'_> {
    pub(super) fn function_declaration(&mut self, node: Node, declared: Declared) {
        let Some(id) = self.named(Kind::Function, node, declared) else {
            return;
        };
        self.bind_symbol(id, Space::VALUE, declared.export);
        self.top_function(node, id);
    }

    /// A function that later assignments may give members, or that may be an old-style class.
    pub(super) fn top_function(&mut self, node: Node, id: DefId) {
        let name = self.out.text(self.out.def(id).name).to_owned();
        let mut instance = UNKNOWN;
        if self.out.scope == DefId::FILE {
            self.holders.insert(Key::of(&name), id);
            if !self.is_typed
                && name.starts_with(char::is_uppercase)
                && node.text().contains("this.")
            {
                let prototype = self.prototype(&name);
                instance = self.out.add(Expr::Def(prototype));
            }
        }
        self.function_with(node, id, instance);
        if instance != UNKNOWN {
            self.out.def_mut(id).returned = instance;
        }
    }

    pub(super) fn closure(&mut self, node: Node, kind: Kind) -> ExprId {
        let id = self.out.hidden(kind);
        self.function(node, id);
        self.out.add(Expr::Def(id))
    }

    pub(super) fn function(&mut self, node: Node, id: DefId) {
        self.function_with(node, id, UNKNOWN);
    }

    fn function_with(&mut self, node: Node, id: DefId, instance: ExprId) {
        let body = node.field(Field::Body);
        self.describe_function(node, id, body);
        self.within(id, |this| {
            if node.kind() != K::ArrowFunction {
                this.this = instance
                    .get()
                    .unwrap_or_else(|| this.out.add(Expr::Receiver(id)));
            }
            if let Some(name) = node.field(Field::Name).filter(|_| is_function(node)) {
                let name = this.out.intern(name.text());
                this.out
                    .bind_in(id, name, Space::VALUE, BindingFlags::LEXICAL)
                    .def = id;
            }
            this.type_parameters(node, id);
            this.parameters(node, id);
            let declared = this.result_type(node, id);
            match body {
                Some(body) if body.kind() == K::StatementBlock => {
                    this.scoped(|this| this.statements(body))
                }
                Some(body) => {
                    let value = this.expr(body);
                    this.out.returning(value);
                }
                None => {}
            }
            let returned = if body.is_some() {
                this.inferred_result(id)
            } else {
                UNKNOWN
            };
            let def = this.out.def_mut(id);
            (def.ty, def.returned) = (declared, returned);
        });
        self.last_function = id;
    }

    fn describe_function(&mut self, node: Node, id: DefId, body: Option<Node>) {
        let mut def = *self.out.def(id);
        if body.is_some() {
            let head = node
                .field(Field::Name)
                .or(node.first())
                .map_or(node.start(), Node::start);
            let head = self.out.source.get(node.start()..head).unwrap_or_default();
            def.flags.set(DefFlags::ASYNC, head.contains("async"));
            def.flags.set(DefFlags::GENERATOR, head.contains('*'));
        }
        def.flags.set(DefFlags::ABSTRACT, body.is_none());
        if def.kind.is_symbol() {
            let start = node.field(Field::Name).map_or(node.start(), Node::end);
            def.signature_hash = self.out.hash(start..body.map_or(node.end(), Node::start));
        }
        let qualifier = |this: &mut Self| this.out.intern("overload");
        if let Some(last) = self
            .last_function
            .get()
            .filter(|_| def.name.get().is_some() && def.kind != Kind::Property)
        {
            let before = *self.out.def(last);
            if (before.name, before.parent) == (def.name, def.parent)
                && before.flags.contains(DefFlags::ABSTRACT)
            {
                self.out.def_mut(last).flags |= DefFlags::OVERLOAD;
                self.out.def_mut(last).qualifier = qualifier(self);
                if body.is_none() {
                    (def.flags, def.qualifier) = (def.flags | DefFlags::OVERLOAD, qualifier(self));
                }
            }
        }
        *self.out.def_mut(id) = def;
    }

    fn result_type(&mut self, node: Node, id: DefId) -> ExprId {
        let Some(annotation) = node.field(Field::ReturnType).or(node.field(Field::Type)) else {
            return UNKNOWN;
        };
        let Some(predicate) = [Some(annotation), annotation.first()]
            .into_iter()
            .flatten()
            .find(|inner| inner.kind() == K::TypePredicate)
        else {
            return self.ty(annotation);
        };
        let promised = self.optional_type(predicate.field(Field::Type));
        let first = self
            .out
            .params(id)
            .first()
            .map(|first| self.out.text(first.name));
        if first == predicate.field(Field::Name).map(Node::text) {
            self.out.bind_member(id, GUARDED, Space::VALUE).ty = promised;
        }
        self.out.builtin("Boolean")
    }

    fn inferred_result(&mut self, id: DefId) -> ExprId {
        let flags = self.out.def(id).flags;
        let values = std::mem::take(if flags.contains(DefFlags::GENERATOR) {
            &mut self.out.yields
        } else {
            &mut self.out.returns
        });
        let value = self.out.either(&values);
        if flags.contains(DefFlags::GENERATOR) {
            self.out.container("Generator", &[value])
        } else if flags.contains(DefFlags::ASYNC) {
            let awaited = self.out.around(value, Expr::Await);
            self.out.container("Promise", &[awaited])
        } else {
            value
        }
    }

    fn parameters(&mut self, node: Node, function: DefId) {
        let mut params = Vec::new();
        for param in node
            .field(Field::Parameter)
            .into_iter()
            .chain(node.inside(Field::Parameters))
        {
            let pattern = param.field(Field::Pattern).unwrap_or(param);
            self.decorators(param.children());
            let (mut ty, default) =
                self.typed_value(param.field(Field::Type), param.field(Field::Value));
            let mut value = self.out.add(Expr::Parameter {
                function,
                index: params.len() as u32,
            });
            let mut flags = ParamFlags::empty();
            flags.set(
                ParamFlags::OPTIONAL,
                param.kind() == K::OptionalParameter || param.field(Field::Value).is_some(),
            );
            let name = match pattern.kind() {
                K::This => {
                    flags |= ParamFlags::RECEIVER;
                    "this"
                }
                K::RestPattern => {
                    flags |= ParamFlags::REST;
                    value = if ty == UNKNOWN {
                        self.out.container("Array", &[value])
                    } else {
                        self.out.instance(ty)
                    };
                    let each = self.out.around(
                        value.get().filter(|_| ty != UNKNOWN).unwrap_or(UNKNOWN),
                        Expr::Element,
                    );
                    ty = self.out.around(each, Expr::TypeOf);
                    pattern
                        .first()
                        .filter(|rest| rest.kind() == K::Identifier)
                        .map_or("...", |_| pattern.text())
                }
                K::Identifier => pattern.text(),
                K::ArrayPattern => "[…]",
                _ => "{…}",
            };
            params.push(Param {
                name: self.out.intern(name),
                ty,
                default,
                flags,
            });
            if self.out.scope_kind() != Kind::Signature {
                self.pattern(pattern, value, None);
            }
            // A constructor's parameter with a modifier is also a field.
            if param.start() < pattern.start()
                && (param.child(K::AccessibilityModifier).is_some() || param.has("readonly"))
            {
                let class = self.out.def(function).parent;
                let field = self.out.bind_member(class, name, Space::VALUE);
                (field.ty, field.value) = (ty, value);
            }
        }
        self.out.set_params(function, &params);
    }

    pub(super) fn type_parameters(&mut self, node: Node, id: DefId) {
        let Some(list) = node.field(Field::TypeParameters) else {
            return;
        };
        let defs: Vec<_> = list
            .children()
            .map(|param| {
                self.out
                    .type_parameter(param.field(Field::Name).map_or("", Node::text))
            })
            .collect();
        self.out.set_type_params(id, &defs);
        for (param, &def) in list.children().zip(&defs) {
            if let Some(bound) = self.optional_type(param.field(Field::Constraint)).get() {
                self.out.add_bases(def, &[bound]);
            }
            self.out.def_mut(def).ty = self.optional_type(param.field(Field::Value));
        }
    }
}
