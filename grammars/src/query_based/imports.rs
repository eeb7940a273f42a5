//! The imports of a query-based language.

use super::captures::{Construct, Match, Part};
use super::extract::Extractor;
use super::spelling;
use foreword_graph::ImportFlags;
use foreword_graph::facts::{BindingFlags, ExprId, Role, Space};

/// The name under which an import that opens a whole namespace is bound.
const GLOB: &str = "*";

impl<'s> Extractor<'s> {
    /// `#include "cart.h"` or `require "shop/cart"`. One that is sought among libraries has its
    /// first folder as its package.
    pub fn import_file(&mut self, matched: &Match) {
        let path = self.specifier(matched);
        let package = match matched.construct {
            Construct::ImportLibrary => path.split('/').next().unwrap_or_default(),
            _ => "",
        };
        let mut flags = ImportFlags::empty();
        flags.set(ImportFlags::CONDITIONAL, self.is_conditional(matched.node));

        let line = self.out.line_at(matched.node.start_byte());
        let (_, file) = self.out.import_module(path, package, line, flags);
        if let Some(alias) = matched.part(Part::Alias) {
            self.bind_import(self.text(alias), file);
        }
    }

    /// `import shop.Cart`, `use Shop\Cart as Basket` or `using Shop`.
    pub fn import_by_name(&mut self, matched: &Match) {
        let Some(own) = spelling::read(self.specifier(matched)) else {
            return;
        };
        let mut names = Vec::new();
        if let Some(prefix) = matched.part(Part::Base)
            && let Some(prefix) = spelling::read(self.text(prefix))
        {
            names = prefix.names;
        }
        names.extend(own.names);

        let separator = self.separator(matched);
        let package = first_joined(&names, 2, separator);
        let dotted = names.join(".");
        let module = self.add_import(matched, &names.join(separator), &package, &dotted);
        if matched.construct == Construct::ImportAll {
            self.bind_import(GLOB, module);
            return;
        }
        let line = self.out.line_at(matched.node.start_byte());
        self.out.refer(module, Role::Import, line);
        self.bind_import(self.bound_name(matched, &names), module);
    }

    fn specifier(&self, matched: &Match) -> &'s str {
        self.text(matched.node)
            .trim_matches(['"', '\'', '`', '<', '>'])
    }

    /// What the source puts between the parts of an imported name, so that users see it as written.
    fn separator(&self, matched: &Match) -> &'static str {
        let first = matched.part(Part::Base).unwrap_or(matched.node);
        let whole = first.start_byte()..matched.node.end_byte();
        let written = self
            .out
            .source
            .get(whole)
            .unwrap_or(self.specifier(matched));
        ["\\", "::"]
            .into_iter()
            .find(|separator| written.contains(separator))
            .unwrap_or(".")
    }

    fn add_import(
        &mut self,
        matched: &Match,
        specifier: &str,
        package: &str,
        path: &str,
    ) -> ExprId {
        let line = self.out.line_at(matched.node.start_byte());
        let (import, module) =
            self.out
                .import_module(specifier, package, line, ImportFlags::empty());
        self.out.import_mut(import).path = self.out.intern(path);
        module
    }

    /// The alias, or else the last of `names`.
    fn bound_name(&self, matched: &Match, names: &[&'s str]) -> &'s str {
        let alias = matched.part(Part::Alias).map(|alias| self.text(alias));
        alias.or(names.last().copied()).unwrap_or_default()
    }

    fn bind_import(&mut self, name: &str, module: ExprId) {
        let scope = self.out.scope;
        let name = self.out.intern(name);
        let flags = BindingFlags::LEXICAL | BindingFlags::ALIAS;
        let space = Space::VALUE | Space::TYPE;
        let binding = if self.language.isolates_modules {
            // Elixir's `alias` holds from where it stands, and not in its whole scope.
            self.out.bind(name, space, flags)
        } else {
            self.out.bind_in(scope, name, space, flags)
        };
        binding.value = module;
    }
}

fn first_joined(parts: &[&str], count: usize, separator: &str) -> String {
    parts[..parts.len().min(count)].join(separator)
}
