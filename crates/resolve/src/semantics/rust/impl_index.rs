//! Lists the `impl` blocks of each type, which may stand in any file.

use crate::engine::resolver::Resolver;
use crate::engine::ty::{DefRef, Ty};
use crate::engine::world::World;
use foreword_graph::facts::{BindingFlags, DefId, Key};
use foreword_graph::{FileId, Kind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use xxhash_rust::xxh3::Xxh3;

/// The `impl` blocks of all files and stubs. Building it resolves the type of each block, and
/// those lookups see it as empty.
#[derive(Default)]
pub struct ImplIndex {
    blocks: OnceLock<FxHashMap<ImplKey, Vec<DefRef>>>,
}

/// What an `impl` block is filed under.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ImplKey {
    Type(DefRef),
    /// A library's type, by its last name.
    Library(Key),
    Tuple,
    /// A blanket block, such as `impl<R: Read> ReadExt for R`, by a member of its trait.
    BlanketWithMember(Key),
    /// A blanket block, by its trait.
    BlanketOfTrait(DefRef),
}

impl ImplKey {
    /// The key of the blocks for a type. It also identifies a trait.
    pub fn of(ty: Ty) -> Option<Self> {
        match ty {
            Ty::Instance(class, _) => Some(Self::Type(class)),
            Ty::Library(library) => Some(Self::Library(Key::of(library.last_name()))),
            Ty::Tuple(_) => Some(Self::Tuple),
            _ => None,
        }
    }
}

impl ImplIndex {
    /// Fills the index, and gives a hash of it.
    pub fn build(&self, world: &World) -> u64 {
        let entries: Vec<_> = world
            .files()
            .par_iter()
            .flat_map_iter(|&file| entries_of_file(world, file))
            .collect();

        let mut blocks = FxHashMap::<ImplKey, Vec<DefRef>>::default();
        let mut hasher = Xxh3::new();
        for (key, block) in entries {
            // Definitions are hashed by name, as their numbers change with most edits. Whoever
            // uses a block reads its file, and so notices any change there.
            match key {
                ImplKey::Type(definition) | ImplKey::BlanketOfTrait(definition) => {
                    let facts = world.facts(definition.file);
                    let name = facts.name(facts.def(definition.def).qualified);
                    (definition.file, name.key).hash(&mut hasher);
                }
                _ => key.hash(&mut hasher),
            }
            block.file.hash(&mut hasher);
            blocks.entry(key).or_default().push(block);
        }

        self.blocks.get_or_init(|| blocks);
        hasher.digest()
    }

    pub fn blocks(&self, key: ImplKey) -> &[DefRef] {
        let blocks = self.blocks.get().and_then(|blocks| blocks.get(&key));
        blocks.map_or(&[], Vec::as_slice)
    }

    /// The blocks that name this type, which leaves out the blanket ones.
    pub fn blocks_for(&self, ty: Ty) -> &[DefRef] {
        ImplKey::of(ty).map_or(&[], |key| self.blocks(key))
    }
}

/// Each `impl` block of a file, once for each key that it is filed under.
fn entries_of_file(world: &World, file: FileId) -> Vec<(ImplKey, DefRef)> {
    let defs = world.facts(file).defs;
    if !defs.iter().any(|def| def.kind == Kind::Impl) {
        return Vec::new();
    }

    let list_entries = |resolver: &mut Resolver| {
        let mut entries = Vec::new();
        for (index, def) in defs.iter().enumerate() {
            if def.kind == Kind::Impl {
                resolver.start_reference();
                let block = DefRef::new(file, DefId::at(index));
                entries.extend(keys_of(resolver, block).into_iter().map(|key| (key, block)));
            }
        }
        entries
    };
    // A panic here recurs when the file is resolved, which reports it.
    catch_unwind(AssertUnwindSafe(|| {
        Resolver::run(world, file, list_entries)
    }))
    .unwrap_or_default()
}

fn keys_of(resolver: &mut Resolver, block: DefRef) -> Vec<ImplKey> {
    let written = resolver.def(block).ty;
    match resolver.annotation(block.file, written) {
        Ty::Param(_) => keys_of_blanket(resolver, block),
        // `dyn Trait + Send`.
        Ty::Intersection(parts) => Vec::from_iter(ImplKey::of(parts[0])),
        ty => ty
            .options()
            .iter()
            .copied()
            .filter_map(ImplKey::of)
            .collect(),
    }
}

fn keys_of_blanket(resolver: &mut Resolver, block: DefRef) -> Vec<ImplKey> {
    let Some(&Ty::Instance(implemented, _)) = resolver.bases(block).first() else {
        return Vec::new();
    };
    let facts = resolver.facts(implemented.file);
    let bindings = facts.def(implemented.def).bindings.of(facts.bindings);

    let mut keys: Vec<_> = bindings
        .iter()
        .filter(|binding| binding.flags.contains(BindingFlags::MEMBER))
        .map(|member| ImplKey::BlanketWithMember(member.key))
        .collect();
    keys.dedup();
    keys.push(ImplKey::BlanketOfTrait(implemented));
    keys
}
