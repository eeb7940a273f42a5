//! Records imports. They bind no name: the extractor binds the returned expression as an alias.

use super::state::Lower;
use crate::strings::without_credentials;
use foreword_graph::facts::{Expr, ExprId, Import, ImportId, Role, Space};
use foreword_graph::{DefFlags, ImportFlags};

impl Lower<'_> {
    /// Records an import of a whole module, and returns it with the expression for the module.
    ///
    /// `specifier` is the module as written, and `package` is what it names if it is external.
    pub fn import_module(
        &mut self,
        specifier: &str,
        package: &str,
        line: u32,
        mut flags: ImportFlags,
    ) -> (ImportId, ExprId) {
        let scope = self.scope;
        if self.in_function() {
            flags |= ImportFlags::LAZY;
        }
        if self.def(scope).flags.contains(DefFlags::TEST) {
            flags |= ImportFlags::TEST;
        }

        // A specifier may be a URL.
        let specifier = self.intern(&without_credentials(specifier));
        let package = self.intern(&without_credentials(package));
        let import = self.import(Import {
            specifier,
            package,
            scope,
            line,
            flags,
            ..Import::default()
        });

        let module = self.add(Expr::Import(import));
        self.import_mut(import).expr = module;
        (import, module)
    }

    /// Records an import of one item: `from shop import Cart` is `Member(Import(shop), Cart)`.
    pub fn import_item(
        &mut self,
        specifier: &str,
        package: &str,
        item: &str,
        line: u32,
        flags: ImportFlags,
    ) -> ExprId {
        let (import, module) = self.import_module(specifier, package, line, flags);
        let item = self.silent_member(module, item, Space::VALUE | Space::TYPE);
        self.import_mut(import).expr = item;
        self.refer(item, Role::Import, line);
        item
    }
}
