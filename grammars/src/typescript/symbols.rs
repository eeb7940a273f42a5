//! What all declarations share: their symbol, and how their name is bound and exported.

use super::extractor::Extractor;
use super::syntax::Node;
use crate::syntax::Field;
use foreword_graph::facts::{Binding, BindingFlags, DefId, Space, TextId};
use foreword_graph::{DefFlags, Kind, Visibility};
use std::ops::Range;

/// What stands around a declaration.
#[derive(Clone, Copy)]
pub(super) struct Declared<'t> {
    /// The declaration with its `export` or `declare`. Its symbol covers all of this.
    pub whole: Node<'t>,
    pub export: Export,
}

impl<'t> Declared<'t> {
    pub fn without_export(whole: Node<'t>) -> Self {
        Self {
            whole,
            export: Export::No,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Export {
    No,
    Named,
    Default,
}

impl Extractor<'_> {
    /// Defines the symbol of a declaration that has a name, or is the default export.
    pub(super) fn define_declaration(
        &mut self,
        kind: Kind,
        node: Node,
        declared: Declared,
    ) -> Option<DefId> {
        if let Some(name) = node.field(Field::Name) {
            return Some(self.define_symbol(kind, name.text(), name, declared));
        }
        if declared.export == Export::Default {
            return Some(self.define_symbol(kind, "default", node, declared));
        }
        None
    }

    /// Defines a symbol that is called `name`, is placed at `name_node`, and covers a declaration.
    pub(super) fn define_symbol(
        &mut self,
        kind: Kind,
        name: &str,
        name_node: Node,
        declared: Declared,
    ) -> DefId {
        self.define_symbol_over(
            kind,
            name,
            name_node,
            declared.whole.range(),
            declared.export,
        )
    }

    /// As [`Self::define_symbol`], for a symbol that covers `range`.
    pub(super) fn define_symbol_over(
        &mut self,
        kind: Kind,
        name: &str,
        name_node: Node,
        range: Range<usize>,
        export: Export,
    ) -> DefId {
        /// How much longer than a name its node may be, as `[Symbol.iterator]` is.
        const MAX_EXTRA_BYTES: usize = 16;

        // A longer node is the definition itself, standing in for a name that it lacks. It only
        // gives the line, and is not cut out of the body's hash.
        let mut name_range = name_node.range();
        if name_node.text().len() > name.len() + MAX_EXTRA_BYTES {
            name_range.end = name_range.start;
        }

        let mut def = self.out.describe_symbol(kind, name, name_range, range);
        // All of a type is its signature.
        if matches!(kind, Kind::Interface | Kind::Type | Kind::Enum) {
            def.signature_hash = def.body_hash;
        }
        if export != Export::No || self.is_ambient {
            def.visibility = Visibility::Public;
        }
        self.out.define(def)
    }

    /// Binds a name throughout its block, as the language hoists every declaration.
    pub(super) fn bind_hoisted(
        &mut self,
        name: TextId,
        space: Space,
        export: Export,
    ) -> &mut Binding {
        let in_ambient_namespace = self.is_ambient && self.out.scope_kind() == Kind::Module;
        let mut flags = BindingFlags::LEXICAL;
        flags.set(
            BindingFlags::MEMBER,
            export == Export::Named || in_ambient_namespace,
        );

        let scope = self.out.scope;
        match self.block_start {
            Some(block_start) => self.out.bind_in_block(block_start, name, space, flags),
            None => self.out.bind_in(scope, name, space, flags),
        }
    }

    /// Binds the name of a symbol. A default export is also the module's member `default`.
    pub(super) fn bind_symbol(&mut self, id: DefId, space: Space, export: Export) -> &mut Binding {
        if export == Export::Default {
            let scope = self.out.scope;
            self.out.bind_member(scope, "default", space).def = id;
            self.out.def_mut(id).flags |= DefFlags::UNLISTED;
        }
        let binding = self.bind_hoisted(self.out.def(id).name, space, export);
        binding.def = id;
        binding
    }

    /// Binds the name of a function expression or class expression, which only its own body sees.
    pub(super) fn bind_own_name(&mut self, node: Node, id: DefId, space: Space) {
        if let Some(name) = node.field(Field::Name) {
            let name = self.out.intern(name.text());
            self.out.bind_in(id, name, space, BindingFlags::LEXICAL).def = id;
        }
    }
}
