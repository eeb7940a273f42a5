//! Finds the names that a file offers to others without defining them.

use super::session::Session;
use super::ty::Ty;
use foreword_base::paths;
use foreword_graph::facts::*;
use foreword_graph::links::{Located, Reexport};
use foreword_graph::{FileId, ImportFlags, Kind, Origin};
use rustc_hash::FxHashSet;

impl Session<'_> {
    /// `located` tells where each of the file's imports leads.
    pub fn reexports(&mut self, located: &[Located]) -> Vec<Reexport> {
        let (file, facts) = (self.file, self.facts(self.file));
        let name = paths::file_name(self.world.sources[file.index()].path);
        let passes_on = (self.family.exports_imports)(name);
        let own = facts
            .imports
            .iter()
            .zip(located)
            .filter(|(import, located)| {
                passes_on
                    && matches!(located.origin, Origin::Internal | Origin::Missing)
                    && !import.flags.contains(ImportFlags::TYPE_ONLY)
            });
        let own: FxHashSet<_> = own.map(|(import, _)| import.expr).collect();
        let mut found = Vec::new();
        for (index, binding) in facts.bindings.iter().enumerate() {
            let is_glob = binding.key == Key::GLOB;
            // `import package.module` binds the package's own name, which is no offer.
            let is_implied = || {
                own.contains(&binding.value)
                    && !binding.flags.contains(BindingFlags::PRIVATE)
                    && (is_glob || matches!(facts.expr(binding.value), Expr::Member { .. }))
            };
            if binding
                .flags
                .contains(BindingFlags::ALIAS | BindingFlags::MEMBER)
                && matches!(facts.def(binding.scope).kind, Kind::File | Kind::Module)
                && (binding.flags.contains(BindingFlags::EXPORTED) || is_implied())
            {
                self.refuel();
                let file = match is_glob.then(|| self.eval(file, binding.value)) {
                    Some(Ty::Module(it))
                        if it.def == DefId::FILE && !self.world.is_stub(it.file) =>
                    {
                        it.file
                    }
                    _ => FileId::NONE,
                };
                found.push(Reexport {
                    binding: BindingId::at(index),
                    file,
                });
            }
        }
        found
    }
}
