//! Lists of items, and the items that are neither functions nor data types.

use super::attributes::{Attributes, compact};
use super::{Extractor, K, Node, last_name, plain};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::*;
use foreword_graph::{DefFlags, Kind, Visibility};

impl Extractor<'_> {
    /// Lowers the items and statements in `list`, and gives the value of the last.
    pub(super) fn statements(&mut self, list: Node) -> ExprId {
        let (mut attributes, mut value) = (Attributes::default(), UNKNOWN);
        for node in list.children() {
            match node.kind() {
                K::AttributeItem => attributes.add(node),
                K::InnerAttributeItem => self.inner_attribute(node),
                K::EmptyStatement | K::Label => {}
                _ => value = self.statement(node, &std::mem::take(&mut attributes)),
            }
        }
        value
    }

    fn inner_attribute(&mut self, node: Node) {
        let mut attributes = Attributes::default();
        attributes.add(node);
        if attributes.is_test() && self.around.depth == 0 {
            let scope = self.out.scope;
            self.out.def_mut(scope).flags |= DefFlags::TEST;
            if scope == DefId::FILE {
                self.out.summary.flags |= foreword_graph::FileFlags::TEST;
            }
        }
    }

    fn statement(&mut self, node: Node, attributes: &Attributes) -> ExprId {
        let generics = self.generics.len();
        let mut value = UNKNOWN;
        match node.kind() {
            K::LetDeclaration => self.let_declaration(node),
            K::ExpressionStatement => {
                let inner = node
                    .first()
                    .map_or(UNKNOWN, |inner| self.statement(inner, attributes));
                value = if node.text().ends_with(';') {
                    UNKNOWN
                } else {
                    inner
                };
            }
            K::MacroInvocation => value = self.macro_invocation(node, attributes),
            K::FunctionItem | K::FunctionSignatureItem => self.function(node, attributes),
            K::StructItem | K::UnionItem | K::EnumItem => self.data_type(node, attributes),
            K::ImplItem => self.impl_block(node, attributes),
            K::TraitItem => self.trait_item(node, attributes),
            K::TypeItem | K::AssociatedType => self.type_alias(node, attributes),
            K::ConstItem | K::StaticItem => self.constant(node, attributes),
            K::ModItem => self.module(node, attributes),
            K::UseDeclaration | K::ExternCrateDeclaration => self.use_declaration(node, attributes),
            K::MacroDefinition => self.macro_definition(node, attributes),
            K::ForeignModItem => self.item_block(node, attributes),
            _ => value = self.expr(node),
        }
        self.generics.truncate(generics);
        value
    }

    fn body(&mut self, node: Node) {
        node.field(Field::Body).map(|body| self.statements(body));
    }

    /// Defines the symbol of an item that has a name.
    pub(super) fn item(
        &mut self,
        kind: Kind,
        node: Node,
        attributes: &Attributes,
    ) -> Option<DefId> {
        let name = node
            .field(Field::Name)
            .filter(|name| name.kind() != K::Metavariable)?;
        let def = self.describe(kind, plain(name), name, node, attributes);
        Some(self.out.define(def))
    }

    fn describe(
        &mut self,
        kind: Kind,
        text: &str,
        name: Node,
        node: Node,
        attributes: &Attributes,
    ) -> Def {
        let range = attributes.start.unwrap_or(node.start())..node.end();
        let mut def = self.out.symbol(kind, text, name.start()..name.end(), range);
        let body = node.field(Field::Body).or(node.field(Field::Value));
        let is_all_signature = body.is_none() || matches!(kind, Kind::Struct | Kind::Enum);
        def.signature_hash = match body.filter(|_| !is_all_signature) {
            Some(body) => self.out.hash(name.end()..body.start()),
            None => def.body_hash,
        };
        def.visibility = self.visibility(node);
        def.flags
            .set(DefFlags::TEST, self.around.is_test || attributes.is_test());
        if let Some(qualifier) = attributes.cfg().as_deref().or(self.around.qualifier) {
            def.qualifier = self.out.intern(qualifier);
        }
        def
    }

    pub(super) fn visibility(&self, node: Node) -> Visibility {
        let scope = self.out.def(self.out.scope);
        match node
            .first()
            .filter(|first| first.kind() == K::VisibilityModifier)
            .map(Node::text)
        {
            Some("pub") => Visibility::Public,
            Some("pub(self)") => Visibility::Private,
            Some(_) => Visibility::Restricted,
            None if scope.kind == Kind::Trait => scope.visibility,
            None if scope.kind == Kind::Impl && scope.bases != Exprs::default() => {
                Visibility::Public
            }
            None => Visibility::Private,
        }
    }

    /// Binds a name throughout its module, block, trait or `impl`.
    pub(super) fn bind_item(
        &mut self,
        name: TextId,
        space: Space,
        visibility: Visibility,
    ) -> &mut Binding {
        let scope = self.out.scope;
        if matches!(self.out.scope_kind(), Kind::Impl | Kind::Trait) && self.block_start.is_none() {
            return self.out.bind_in(scope, name, space, BindingFlags::MEMBER);
        }
        let mut flags = BindingFlags::LEXICAL;
        flags.set(BindingFlags::PRIVATE, visibility == Visibility::Private);
        match self.block_start {
            Some(start) => {
                let binding = self.out.bind(name, space, flags);
                binding.from = start;
                binding
            }
            None => self
                .out
                .bind_in(scope, name, space, flags | BindingFlags::MEMBER),
        }
    }

    pub(super) fn bind_symbol(&mut self, id: DefId, space: Space) -> &mut Binding {
        let def = *self.out.def(id);
        let binding = self.bind_item(def.name, space, def.visibility);
        binding.def = id;
        binding
    }

    /// Runs `lower` inside an item, where no variable of an outer function is in scope.
    pub(super) fn within<T>(&mut self, id: DefId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outside = self.out.enter(id);
        let (receiver, locals, block_start) =
            (self.receiver, self.locals.len(), self.block_start.take());
        let qualifier = self.around.qualifier.take();
        let result = lower(self);
        (self.receiver, self.block_start, self.around.qualifier) =
            (receiver, block_start, qualifier);
        self.locals.truncate(locals);
        self.out.leave(outside);
        result
    }

    fn impl_block(&mut self, node: Node, attributes: &Attributes) {
        let Some(subject) = node.field(Field::Type) else {
            return;
        };
        let implemented = node.field(Field::Trait);
        let name = last_name(subject)
            .map_or_else(|| compact(subject.text()), |name| plain(name).to_owned());
        let mut def = self.describe(Kind::Impl, &name, subject, node, attributes);
        def.signature_hash = self
            .out
            .hash(implemented.unwrap_or(subject).start()..subject.end());
        def.flags
            .set(DefFlags::BORROWED, subject.kind() == K::ReferenceType);
        if let Some(implemented) = implemented {
            let start = last_name(implemented).map_or(implemented.start(), Node::start);
            let text = self
                .out
                .source
                .get(start..implemented.end())
                .unwrap_or_default();
            def.qualifier = self.out.intern(&compact(text));
        }
        let id = self.out.define(def);
        self.within(id, |this| {
            this.generics_of(node, id);
            let mut ty = this.ty(subject);
            this.out.recast(ty, Role::Attaches);
            // A block for `&T` only forwards to `T`, so it is kept apart from those for any type.
            if subject.kind() == K::ReferenceType && this.generic_named(&name).is_some() {
                ty = this.out.builtin_type("Reference", &[ty]);
            }
            this.out.def_mut(id).ty = ty;
            if let Some(implemented) = implemented {
                let base = this.ty(implemented);
                this.out.recast(base, Role::Implements);
                this.out.add_bases(id, &[base]);
            }
            this.body(node);
        });
    }

    fn trait_item(&mut self, node: Node, attributes: &Attributes) {
        let Some(id) = self.item(Kind::Trait, node, attributes) else {
            return;
        };
        self.bind_symbol(id, Space::TYPE);
        self.within(id, |this| {
            this.generics_of(node, id);
            for bound in node.inside(Field::Bounds) {
                let base = this.ty(bound);
                this.out.recast(base, Role::Extends);
                this.out.add_bases(id, base.get().as_slice());
            }
            this.body(node);
        });
    }

    fn type_alias(&mut self, node: Node, attributes: &Attributes) {
        let Some(id) = self.item(Kind::Type, node, attributes) else {
            return;
        };
        self.bind_symbol(id, Space::TYPE);
        self.within(id, |this| {
            this.generics_of(node, id);
            this.bounds_of(node, id);
            this.out.def_mut(id).ty = this.optional_type(node.field(Field::Type));
        });
    }

    fn constant(&mut self, node: Node, attributes: &Attributes) {
        if node
            .field(Field::Name)
            .is_some_and(|name| name.text() == "_")
        {
            self.optional(node.field(Field::Value));
            return;
        }
        let kind = if node.kind() == K::ConstItem {
            Kind::Constant
        } else {
            Kind::Variable
        };
        let Some(id) = self.item(kind, node, attributes) else {
            return;
        };
        let wrapper = self.around.wrapper.take();
        let (mut ty, value) = self.within(id, |this| {
            let (ty, value) = (
                this.optional_type(node.field(Field::Type)),
                this.optional(node.field(Field::Value)),
            );
            this.out.expect_type(value, ty);
            (ty, value)
        });
        self.around.wrapper = wrapper;
        if let Some(wrapper) = wrapper {
            ty = self.out.builtin_type(wrapper, &[ty]);
        }
        let binding = self.bind_symbol(id, Space::VALUE);
        (binding.ty, binding.value) = (ty, value);
    }

    fn module(&mut self, node: Node, attributes: &Attributes) {
        if node.field(Field::Body).is_none() {
            return self.child_module(node, attributes);
        }
        let Some(id) = self.item(Kind::Module, node, attributes) else {
            return;
        };
        self.out.def_mut(id).flags |= DefFlags::OPAQUE;
        self.bind_symbol(id, Space::TYPE);
        self.within(id, |this| this.body(node));
    }

    fn macro_definition(&mut self, node: Node, attributes: &Attributes) {
        let Some(id) = self.item(Kind::Macro, node, attributes) else {
            return;
        };
        let def = self.out.def_mut(id);
        def.signature_hash = 0;
        if attributes.has("macro_export") {
            def.visibility = Visibility::Public;
        }
        self.bind_symbol(id, Space::MACRO);
        self.within(id, |this| {
            let rules = node.children().filter(|rule| rule.kind() == K::MacroRule);
            rules
                .filter_map(|rule| rule.field(Field::Right))
                .for_each(|body| this.scan(body, false));
        });
    }
}
