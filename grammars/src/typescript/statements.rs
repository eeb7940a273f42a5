//! Statements, blocks and namespaces, and how declarations are bound in them.

use super::{Declared, Export, Extractor, K, Node, key_name};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::*;
use foreword_graph::{Kind, Visibility};

impl Extractor<'_> {
    pub(super) fn statements(&mut self, node: Node) {
        node.children().for_each(|child| self.statement(child));
    }

    pub(super) fn statement(&mut self, node: Node) {
        self.declaration(
            node,
            Declared {
                whole: node,
                export: Export::No,
            },
        );
    }

    pub(super) fn declaration(&mut self, node: Node, declared: Declared) {
        match node.kind() {
            K::ExpressionStatement => self.statements(node),
            K::LexicalDeclaration | K::VariableDeclaration => self.variables(node, declared),
            K::FunctionDeclaration | K::GeneratorFunctionDeclaration | K::FunctionSignature => {
                self.function_declaration(node, declared);
            }
            K::ClassDeclaration | K::AbstractClassDeclaration => {
                self.class_declaration(node, declared)
            }
            K::InterfaceDeclaration => self.interface(node, declared),
            K::TypeAliasDeclaration => self.type_alias(node, declared),
            K::EnumDeclaration => {
                let Some(id) = self.named(Kind::Enum, node, declared) else {
                    return;
                };
                self.bind_symbol(id, Space::VALUE | Space::TYPE, declared.export);
            }
            K::InternalModule | K::Module => {
                self.namespace(node.field(Field::Name), node.field(Field::Body), declared)
            }
            K::AmbientDeclaration => {
                let outer = std::mem::replace(&mut self.is_ambient, true);
                match node.first() {
                    Some(body) if body.kind() == K::StatementBlock => {
                        self.namespace(None, Some(body), declared)
                    }
                    inner => inner
                        .into_iter()
                        .for_each(|inner| self.declaration(inner, declared)),
                }
                self.is_ambient = outer;
            }
            K::ImportStatement => self.import(node),
            K::ImportAlias => self.import_alias(node, declared),
            K::ExportStatement => self.export(node),
            K::ReturnStatement => {
                let value = self.optional(node.first());
                self.out.returning(value);
            }
            K::IfStatement => self.conditional(node),
            K::WhileStatement => {
                let test = self.optional_test(node.field(Field::Condition));
                self.assuming(&test.when_true, |this| {
                    node.fields(Field::Body)
                        .for_each(|body| this.statement(body))
                });
            }
            K::StatementBlock | K::ForStatement | K::SwitchStatement => {
                self.scoped(|this| this.statements(node))
            }
            K::ForInStatement => self.scoped(|this| {
                let items = this.optional(node.field(Field::Right));
                let item = if node.has("of") {
                    this.out.around(items, Expr::Element)
                } else {
                    UNKNOWN
                };
                let is_declared = node.has("const") || node.has("let") || node.has("var");
                node.fields(Field::Left)
                    .filter(|_| is_declared)
                    .for_each(|left| this.pattern(left, item, None));
                node.fields(Field::Body)
                    .for_each(|body| this.statement(body));
            }),
            K::CatchClause => self.scoped(|this| {
                node.fields(Field::Parameter)
                    .for_each(|error| this.pattern(error, UNKNOWN, None));
                node.fields(Field::Body)
                    .for_each(|body| this.statement(body));
            }),
            _ => _ = self.expr(node),
        }
    }

    /// Runs `lower` in a block, whose declarations and narrowing end with it.
    pub(super) fn scoped(&mut self, lower: impl FnOnce(&mut Self)) {
        let (branch, locals) = (self.out.open(), self.locals.len());
        let outer = self.block_start.replace(branch.block.start);
        lower(self);
        self.block_start = outer;
        self.locals.truncate(locals);
        self.out.close(branch);
    }

    /// Runs `lower` inside a definition.
    pub(super) fn within<T>(&mut self, id: DefId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outside = self.out.enter(id);
        let (this, locals, block_start) = (self.this, self.locals.len(), self.block_start.take());
        let result = lower(self);
        (self.this, self.block_start) = (this, block_start);
        self.locals.truncate(locals);
        self.out.leave(outside);
        result
    }

    /// `declare global` has no name.
    fn namespace(&mut self, name: Option<Node>, body: Option<Node>, declared: Declared) {
        let Some(place) = name.or(body) else { return };
        let text = match name {
            Some(name) if name.kind() == K::String => key_name(name).unwrap_or("module".into()),
            Some(name) => name.text().rsplit('.').next().unwrap_or_default().into(),
            None => "global".into(),
        };
        let id = self.symbol(Kind::Module, &text, place, declared);
        if name.is_some_and(|name| name.kind() != K::String) {
            self.bind_symbol(id, Space::VALUE | Space::TYPE, declared.export);
        }
        self.within(id, |this| {
            body.into_iter().for_each(|body| this.statements(body))
        });
    }

    /// Defines a symbol that covers the whole of a declaration.
    pub(super) fn symbol(
        &mut self,
        kind: Kind,
        text: &str,
        name: Node,
        declared: Declared,
    ) -> DefId {
        self.symbol_over(
            kind,
            text,
            name,
            declared.whole.start()..declared.whole.end(),
            declared.export,
        )
    }

    pub(super) fn symbol_over(
        &mut self,
        kind: Kind,
        text: &str,
        name: Node,
        range: std::ops::Range<usize>,
        export: Export,
    ) -> DefId {
        // What has no name is placed where it starts.
        let name_end = if name.text().len() > text.len() + 16 {
            name.start()
        } else {
            name.end()
        };
        let mut def = self.out.symbol(kind, text, name.start()..name_end, range);
        if matches!(kind, Kind::Interface | Kind::Type | Kind::Enum) {
            def.signature_hash = def.body_hash;
        }
        if export != Export::No || self.is_ambient {
            def.visibility = Visibility::Public;
        }
        self.out.define(def)
    }

    /// The same for a declaration that has a name, or is the default export.
    pub(super) fn named(&mut self, kind: Kind, node: Node, declared: Declared) -> Option<DefId> {
        match node.field(Field::Name) {
            Some(name) => Some(self.symbol(kind, name.text(), name, declared)),
            None => (declared.export == Export::Default)
                .then(|| self.symbol(kind, "default", node, declared)),
        }
    }

    /// Binds a name throughout its block, as the language hoists every declaration.
    pub(super) fn bind_hoisted(
        &mut self,
        name: TextId,
        space: Space,
        export: Export,
    ) -> &mut Binding {
        let (scope, mut flags) = (self.out.scope, BindingFlags::LEXICAL);
        let is_exported =
            export == Export::Named || self.is_ambient && self.out.scope_kind() == Kind::Module;
        flags.set(BindingFlags::MEMBER, is_exported);
        match self.block_start {
            Some(start) => {
                let binding = self.out.bind(name, space, flags);
                binding.from = start;
                binding
            }
            None => self.out.bind_in(scope, name, space, flags),
        }
    }

    pub(super) fn bind_symbol(&mut self, id: DefId, space: Space, export: Export) -> &mut Binding {
        if export == Export::Default {
            let scope = self.out.scope;
            self.out.bind_member(scope, "default", space).def = id;
            self.out.def_mut(id).flags |= foreword_graph::DefFlags::UNLISTED;
        }
        let binding = self.bind_hoisted(self.out.def(id).name, space, export);
        binding.def = id;
        binding
    }
}
