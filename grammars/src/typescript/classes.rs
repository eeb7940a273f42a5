//! Classes and interfaces, and the members of these and of object types.

use super::functions::is_function;
use super::{Declared, ELEMENT, Export, Extractor, INDEX, K, Node, key_name};
use crate::family::{ANY_MEMBER, CONSTRUCT};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::*;
use foreword_graph::{DefFlags, Kind, Visibility};

impl Extractor<'_> {
    pub(super) fn class_declaration(&mut self, node: Node, declared: Declared) {
        let Some(id) = self.named(Kind::Class, node, declared) else {
            return;
        };
        self.bind_symbol(id, Space::VALUE | Space::TYPE, declared.export);
        self.class(node, id, declared.whole);
    }

    pub(super) fn class_expression(&mut self, node: Node) -> ExprId {
        let name = node.field(Field::Name);
        let declared = Declared {
            whole: node,
            export: Export::No,
        };
        let id = self.symbol(
            Kind::Class,
            name.map_or("class", Node::text),
            name.unwrap_or(node),
            declared,
        );
        self.class(node, id, node);
        self.out.add(Expr::Def(id))
    }

    /// The decorators of an exported class stand in `whole`.
    pub(super) fn class(&mut self, node: Node, id: DefId, whole: Node) {
        let body = node.field(Field::Body);
        let start = node.field(Field::Name).map_or(node.start(), Node::end);
        self.out.def_mut(id).signature_hash = self.out.hash(start..body.map_or(start, Node::start));
        self.within(id, |this| {
            let around = whole.children().filter(|_| whole.start() < node.start());
            this.out.def_mut(id).decorators = this.decorators(around.chain(node.children()));
            if let Some(name) = node.field(Field::Name).filter(|_| node.kind() == K::Class) {
                let name = this.out.intern(name.text());
                this.out
                    .bind_in(id, name, Space::VALUE | Space::TYPE, BindingFlags::LEXICAL)
                    .def = id;
            }
            this.type_parameters(node, id);
            for clause in node
                .child(K::ClassHeritage)
                .into_iter()
                .flat_map(Node::children)
            {
                if clause.kind() == K::ExtendsClause {
                    let base = this.optional(clause.field(Field::Value));
                    let base = this.with_type_arguments(base, clause);
                    this.add_base(id, base, Role::Extends);
                } else {
                    this.base_types(clause, id, Role::Implements);
                }
            }
            this.this = this.out.add(Expr::Receiver(id));
            body.into_iter().for_each(|body| this.members(body));
        });
    }

    pub(super) fn interface(&mut self, node: Node, declared: Declared) {
        let Some(id) = self.named(Kind::Interface, node, declared) else {
            return;
        };
        self.bind_symbol(id, Space::TYPE, declared.export);
        self.within(id, |this| {
            this.type_parameters(node, id);
            node.child(K::ExtendsTypeClause)
                .into_iter()
                .for_each(|clause| this.base_types(clause, id, Role::Extends));
            node.fields(Field::Body).for_each(|body| this.members(body));
        });
    }

    fn base_types(&mut self, clause: Node, id: DefId, role: Role) {
        for base in clause.children() {
            let base = self.ty(base);
            self.add_base(id, base, role);
        }
    }

    fn add_base(&mut self, id: DefId, base: ExprId, role: Role) {
        self.out.recast(base, role);
        self.out.add_bases(id, base.get().as_slice());
    }

    /// Lowers the decorators among `nodes`, each as a call.
    pub(super) fn decorators<'t>(&mut self, nodes: impl Iterator<Item = Node<'t>>) -> Exprs {
        let mut applied = Vec::new();
        for decorator in nodes.filter(|node| node.kind() == K::Decorator) {
            let value = self.optional(decorator.first());
            if let Some(line) = self.out.retract_use(value) {
                self.out.call(value, &[], Some(line));
            }
            applied.push(value);
        }
        if applied.is_empty() {
            Exprs::default()
        } else {
            self.out.list(&applied)
        }
    }

    /// The members of the current scope: a class, an interface or an object type.
    pub(super) fn members(&mut self, body: Node) {
        let mut decorators = Vec::new();
        for node in body.children() {
            match node.kind() {
                K::Decorator => {
                    decorators.push(node);
                    continue;
                }
                K::MethodDefinition | K::MethodSignature | K::AbstractMethodSignature => {
                    _ = self.method(node, &decorators)
                }
                K::PublicFieldDefinition | K::PropertySignature => self.field(node),
                K::CallSignature => self.signature_member(node, super::FAMILY.call.text),
                K::ConstructSignature => self.signature_member(node, CONSTRUCT.text),
                K::IndexSignature => self.index_signature(node),
                _ => self.statements(node),
            }
            decorators.clear();
        }
    }

    pub(super) fn signature_member(&mut self, node: Node, name: &str) {
        let (owner, text) = (self.out.scope, self.out.intern(name));
        let id = self.out.define(Def {
            kind: Kind::Signature,
            name: text,
            ..Def::default()
        });
        self.out.bind_member(owner, name, Space::VALUE).def = id;
        self.function(node, id);
    }

    fn index_signature(&mut self, node: Node) {
        let (owner, mapped) = (self.out.scope, node.child(K::MappedTypeClause));
        if let Some(clause) = mapped {
            self.optional_type(clause.field(Field::Type));
            self.out
                .type_parameter(clause.field(Field::Name).map_or("", Node::text));
        }
        let ty = self.optional_type(node.field(Field::Type));
        self.out.bind_member(owner, INDEX, Space::VALUE).ty = ty;
        if ty != UNKNOWN && node.children().all(|part| part.text() != "number") {
            self.out
                .bind_member(owner, ANY_MEMBER.text, Space::VALUE)
                .ty = ty;
        }
    }

    /// A method or accessor of the current scope.
    pub(super) fn method(&mut self, node: Node, decorators: &[Node]) -> Option<DefId> {
        let name = node.field(Field::Name)?;
        let Some(text) = key_name(name) else {
            self.closure(node, Kind::Closure);
            return None;
        };
        let has = |word| node.start() < name.start() && node.has(word);
        let (is_setter, is_getter) = (has("set"), has("get"));
        let kind = if is_setter || is_getter {
            Kind::Property
        } else {
            Kind::Method
        };
        let id = self.member_symbol(
            kind,
            &text,
            name,
            decorators.first().unwrap_or(&node).start(),
            node,
        );
        if is_setter {
            self.out.def_mut(id).flags |= DefFlags::SETTER;
            self.out.def_mut(id).qualifier = self.out.intern("setter");
        } else {
            self.bind_method(id);
        }
        self.out.def_mut(id).decorators =
            self.owned_by(id, |this| this.decorators(decorators.iter().copied()));
        self.function(node, id);
        if matches!(&*text, "[iterator]" | "[asyncIterator]") {
            let (owner, method) = (self.out.scope, self.out.add(Expr::Def(id)));
            let iterator = self.out.call(method, &[], None);
            self.out.bind_member(owner, ELEMENT, Space::VALUE).value =
                self.out.add(Expr::Element(iterator));
        }
        Some(id)
    }

    pub(super) fn member_symbol(
        &mut self,
        kind: Kind,
        text: &str,
        name: Node,
        start: usize,
        node: Node,
    ) -> DefId {
        let id = self.symbol_over(kind, text, name, start..node.end(), Export::No);
        let is_local = self.out.in_function();
        let def = self.out.def_mut(id);
        def.flags.set(
            DefFlags::STATIC,
            node.start() < name.start() && node.has("static"),
        );
        def.visibility = match node.child(K::AccessibilityModifier).map(Node::text) {
            Some("protected") => Visibility::Restricted,
            modifier if modifier == Some("private") || text.starts_with('#') || is_local => {
                Visibility::Private
            }
            _ => Visibility::Public,
        };
        id
    }

    pub(super) fn bind_method(&mut self, id: DefId) -> &mut Binding {
        let def = *self.out.def(id);
        let mut flags = BindingFlags::MEMBER;
        flags.set(BindingFlags::STATIC, def.flags.contains(DefFlags::STATIC));
        let binding = self.out.bind_in(def.parent, def.name, Space::VALUE, flags);
        binding.def = id;
        binding
    }

    /// A field. One that holds a function is a method, where callers can be expected to name it.
    fn field(&mut self, node: Node) {
        let (annotation, value) = (node.field(Field::Type), node.field(Field::Value));
        let Some((name, text)) = node
            .field(Field::Name)
            .and_then(|name| Some((name, key_name(name)?)))
        else {
            self.typed_value(annotation, value);
            return;
        };
        self.decorators(node.children());
        let is_contract = matches!(
            self.out.def(self.out.owner).kind,
            Kind::Interface | Kind::Type
        );
        let signature = annotation
            .and_then(Node::first)
            .filter(|ty| is_contract && ty.kind() == K::FunctionType);
        if let Some(function) = value.filter(|&value| is_function(value)).or(signature) {
            let id = self.member_symbol(Kind::Method, &text, name, node.start(), node);
            let ty = self.optional_type(annotation.filter(|_| signature.is_none()));
            self.out.def_mut(id).context = self.out.instance(ty);
            self.bind_method(id).ty = ty;
            return self.function(function, id);
        }
        let (owner, is_static, outer) = (
            self.out.scope,
            node.start() < name.start() && node.has("static"),
            self.this,
        );
        if is_static {
            self.this = self.out.add(Expr::Def(owner));
        }
        let (ty, value) = self.typed_value(annotation, value);
        self.this = outer;
        let binding = self.out.bind_member(owner, &text, Space::VALUE);
        (binding.ty, binding.value) = (ty, value);
        binding.flags.set(BindingFlags::STATIC, is_static);
    }
}
