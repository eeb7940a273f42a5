//! Lists what each package holds, and what else is found from any file without being named there.

use super::dialect::Dialect;
use crate::engine::bindings::is_receiver;
use crate::engine::ty::DefRef;
use crate::engine::world::World;
use crate::tracking::{AnyIndex, Digest, Index, Lasting};
use foreword_grammars::family::Unit;
use foreword_graph::facts::{BindingFlags, DefId, Facts, Key};
use foreword_graph::{FileId, Kind};
use rustc_hash::FxHashSet;
use std::borrow::Cow;

pub struct PackageIndex {
    /// By package and name, the scopes that bind that name. A Go method is named `Type.method`.
    pub members: Index<(Key, Key), Declaration>,
    /// For each package, one scope of each unit that declares into it or into one below it.
    pub packages: Index<Key, Declaration>,
    /// Go: the methods of interfaces, by name.
    pub interface_methods: Index<Key, DefRef>,
    /// C#: the extension methods, by name.
    pub extensions: Index<Key, Declaration>,
    /// C#: the names of the other methods, in the repository and in the stubs.
    pub method_names: Index<Key, ()>,
    pub stub_member_names: Index<Key, ()>,
    /// C#: for each unit, the files that have a `global using`.
    pub global_usings: Index<Key, FileId>,
}

/// A definition, with what tells who sees it.
#[derive(Clone, Copy)]
pub struct Declaration {
    pub def: DefRef,
    pub unit: Key,
    platforms: u32,
}

impl Declaration {
    pub fn is_seen_from(&self, user: &Unit) -> bool {
        user.sees(self.unit, self.platforms)
    }
}

impl Lasting for Declaration {
    #[inline]
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
        digest.and((self.def, self.unit, self.platforms))
    }
}

impl PackageIndex {
    pub fn build(world: &World, dialect: Dialect) -> Self {
        let keys = &world.file_keys;
        let mut index = Self {
            members: Index::new("members", keys),
            packages: Index::new("packages", keys),
            interface_methods: Index::new("interface methods", keys),
            extensions: Index::new("extensions", keys),
            method_names: Index::new("method names", keys),
            stub_member_names: Index::new("stub member names", keys),
            global_usings: Index::new("global usings", keys),
        };

        // The pairs of a package and a unit that `packages` has.
        let mut listed = FxHashSet::default();
        for file in world.sources_sharing_packages() {
            let facts = world.facts(file);
            let unit = world.locator.unit(file);
            let unit_key = unit.key();
            for (position, def) in facts.defs.iter().enumerate() {
                let id = DefId::at(position);
                let declaration = Declaration {
                    def: DefRef::new(file, id),
                    unit: unit_key,
                    platforms: unit.platforms,
                };
                match (def.kind, dialect) {
                    (Kind::File | Kind::Module, _) => {
                        let package = package_of(dialect, facts, &unit, id);
                        index.add_scope(facts, &package, declaration, &mut listed);
                    }
                    (Kind::Impl, Dialect::Go) => index.add_methods(facts, declaration),
                    (Kind::Method, Dialect::Go)
                        if facts.def(def.parent).kind == Kind::Interface =>
                    {
                        let name = facts.name(def.name).key;
                        index.interface_methods.push(name, declaration.def);
                    }
                    (Kind::Method, Dialect::CSharp) => index.add_method_name(facts, declaration),
                    _ => {}
                }
            }
        }

        if let Some(stub) = world.builtins_stub().filter(|_| dialect == Dialect::CSharp) {
            for binding in world.facts(stub).bindings {
                if binding.flags.contains(BindingFlags::MEMBER) {
                    index.stub_member_names.push_first(binding.key, ());
                }
            }
        }
        index
    }

    fn add_scope(
        &mut self,
        facts: &Facts,
        package: &str,
        declaration: Declaration,
        listed: &mut FxHashSet<(Key, Key)>,
    ) {
        for around in packages_around(package) {
            if !listed.insert((Key::of(around), declaration.unit)) {
                break;
            }
            self.packages.push(Key::of(around), declaration);
        }

        let bindings = facts.def(declaration.def.def).bindings.of(facts.bindings);
        let package = Key::of(package);
        for namesakes in bindings.chunk_by(|one, other| one.key == other.key) {
            let has = |flag| namesakes.iter().any(|binding| binding.flags.contains(flag));
            if has(BindingFlags::MEMBER) {
                self.members.push((package, namesakes[0].key), declaration);
            }
        }
        let mut flags = bindings.iter().map(|binding| binding.flags);
        if flags.any(|flags| flags.contains(BindingFlags::EXPORTED)) {
            self.global_usings
                .push(declaration.unit, declaration.def.file);
        }
    }

    fn add_methods(&mut self, facts: &Facts, block: Declaration) {
        let def = facts.def(block.def.def);
        let type_name = facts.name(def.name).key;
        let bindings = def.bindings.of(facts.bindings);
        for namesakes in bindings.chunk_by(|one, other| one.key == other.key) {
            let name = method_key(type_name, facts.text(namesakes[0].name));
            self.members.push((block.unit, name), block);
        }
    }

    fn add_method_name(&mut self, facts: &Facts, method: Declaration) {
        let def = facts.def(method.def.def);
        let name = facts.name(def.name).key;
        if facts.params(def).first().is_some_and(is_receiver) {
            self.extensions.push(name, method);
        } else {
            self.method_names.push_first(name, ());
        }
    }

    pub fn indexes(&self) -> Vec<&dyn AnyIndex> {
        vec![
            &self.members,
            &self.packages,
            &self.interface_methods,
            &self.extensions,
            &self.method_names,
            &self.stub_member_names,
            &self.global_usings,
        ]
    }
}

/// The name under which its package lists a method of a Go type.
pub fn method_key(type_name: Key, method: &str) -> Key {
    type_name.then(".").then(method)
}

/// The package that `scope` stands in. In Go that is the file's unit.
pub fn package_of<'a>(
    dialect: Dialect,
    facts: &Facts<'a>,
    unit: &Unit<'a>,
    scope: DefId,
) -> Cow<'a, str> {
    if dialect == Dialect::Go {
        return unit.name.into();
    }
    let mut names = Vec::new();
    for def in facts.scopes_around(scope).map(|id| facts.def(id)) {
        if let Kind::File | Kind::Module = def.kind {
            names.extend([facts.text(def.name), facts.text(def.qualifier)]);
        }
    }
    names.retain(|name| !name.is_empty());
    names.reverse();
    match names[..] {
        [only] => only.into(),
        _ => names.join(".").into(),
    }
}

/// `a.b`, `a` and the empty name, for `a.b`.
pub fn packages_around(package: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(package), |inner| match inner.rsplit_once('.') {
        Some((outer, _)) => Some(outer),
        None => (!inner.is_empty()).then_some(""),
    })
}
