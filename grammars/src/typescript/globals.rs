//! Finds the names that declaration files make global: what `declare global` holds, and all at the
//! top of a declaration file that is no module.

use crate::family::{FamilyId, Project};
use crate::language::Language;
use foreword_graph::facts::{BindingFlags, DefId, Facts, Key};
use foreword_graph::{FileId, Kind};
use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};
use xxhash_rust::xxh3::Xxh3;

pub struct Globals {
    /// The scopes that declare each name.
    scopes: FxHashMap<Key, Vec<(FileId, DefId)>>,
    /// Changes when a global name is added, removed or moved.
    pub fingerprint: u64,
}

impl Globals {
    pub fn new(project: &Project) -> Self {
        let mut scopes: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut hasher = Xxh3::new();
        for (file, source) in project.files_of(FamilyId::TypeScript) {
            if !source.path.ends_with(".d.ts") {
                continue;
            }
            for (name, scope) in global_names(&source.facts) {
                (name, file, scope).hash(&mut hasher);
                let declaring = scopes.entry(name).or_default();
                if !declaring.contains(&(file, scope)) {
                    declaring.push((file, scope));
                }
            }
        }

        // Adding to an interface of the library, as to `Array`, must not hide what it has.
        for stub in Language::TypeScript.family().library() {
            for binding in stub.view().bindings {
                if binding.scope == DefId::FILE {
                    scopes.remove(&binding.key);
                }
            }
        }

        Self {
            scopes,
            fingerprint: hasher.finish(),
        }
    }

    pub fn scopes_of(&self, name: Key) -> &[(FileId, DefId)] {
        self.scopes.get(&name).map_or(&[], Vec::as_slice)
    }
}

/// The global names of one declaration file, each with the scope that declares it.
fn global_names(facts: &Facts) -> Vec<(Key, DefId)> {
    // A file that exports or imports anything is a module.
    let top_bindings = facts.def(DefId::FILE).bindings.of(facts.bindings);
    let module_flags = BindingFlags::MEMBER | BindingFlags::ALIAS;
    let is_module = top_bindings
        .iter()
        .any(|binding| binding.flags.intersects(module_flags));

    let mut names = Vec::new();
    for binding in facts.bindings {
        if binding.def.get().is_none() {
            continue;
        }
        let scope = facts.def(binding.scope);
        let is_global = match scope.kind {
            Kind::File => !is_module,
            Kind::Module => facts.text(scope.name) == "global",
            _ => false,
        };
        if is_global {
            names.push((binding.key, binding.scope));
        }
    }
    names
}
