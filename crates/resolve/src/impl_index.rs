//! Lists the `impl` blocks of each type, which may stand in any file.

use super::World;
use super::session::Session;
use super::ty::{DefRef, Ty};
use foreword_graph::facts::{BindingFlags, DefId, Key};
use foreword_graph::{FileId, Kind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::hash::Hash;
use xxhash_rust::xxh3::Xxh3;

#[derive(Default)]
pub struct ImplIndex {
    blocks: FxHashMap<Subject, Vec<DefRef>>,
    pub fingerprint: u64,
}

/// What an `impl` block is filed under.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Type(DefRef),
    /// A library's type, by its name.
    Library(Key),
    Tuple,
    /// A block for every type within some bounds, by a member that it gives them.
    AnyWithMember(Key),
    /// The same, by its trait.
    AnyWithTrait(DefRef),
}

impl Subject {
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
    pub fn new(world: &World, files: &[FileId]) -> Self {
        let has_impls = |file: &&FileId| {
            world
                .facts(**file)
                .defs
                .iter()
                .any(|def| def.kind == Kind::Impl)
        };
        let file_blocks = |&file: &FileId| {
            // A fault here recurs when the file is resolved, which reports it.
            let blocks = || Session::run(world, file, |session| session.file_blocks());
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(blocks)).unwrap_or_default()
        };
        let entries: Vec<_> = files
            .par_iter()
            .filter(has_impls)
            .flat_map_iter(file_blocks)
            .collect();
        let (mut index, mut hasher) = (Self::default(), Xxh3::new());
        for (subject, block) in entries {
            // Definitions are hashed by name, as their numbers change with most edits. Whoever
            // uses a block reads its file, and so notices any change there.
            match subject {
                Subject::Type(place) | Subject::AnyWithTrait(place) => {
                    let facts = world.facts(place.file);
                    (place.file, facts.name(facts.def(place.def).qualified).key).hash(&mut hasher);
                }
                _ => subject.hash(&mut hasher),
            }
            block.file.hash(&mut hasher);
            index.blocks.entry(subject).or_default().push(block);
        }
        Self {
            fingerprint: hasher.digest(),
            ..index
        }
    }

    pub fn blocks(&self, subject: Subject) -> &[DefRef] {
        self.blocks.get(&subject).map_or(&[], Vec::as_slice)
    }
}

impl Session<'_> {
    fn file_blocks(&mut self) -> Vec<(Subject, DefRef)> {
        let (file, mut entries) = (self.file, Vec::new());
        for (index, def) in self
            .facts(file)
            .defs
            .iter()
            .enumerate()
            .filter(|(_, def)| def.kind == Kind::Impl)
        {
            self.refuel();
            let block = DefRef {
                file,
                def: DefId::at(index),
            };
            match self.annotation(file, def.ty) {
                Ty::Param(_) => entries.extend(
                    self.blanket_subjects(block)
                        .into_iter()
                        .map(|subject| (subject, block)),
                ),
                // `dyn Trait + Send`.
                Ty::Intersection(parts) => {
                    entries.extend(Subject::of(parts[0]).map(|subject| (subject, block)))
                }
                ty => entries.extend(
                    ty.options()
                        .iter()
                        .filter_map(|&option| Some((Subject::of(option)?, block))),
                ),
            }
        }
        entries
    }

    fn blanket_subjects(&mut self, block: DefRef) -> Vec<Subject> {
        let Some(&Ty::Instance(implemented, _)) = self.bases(block).first() else {
            return Vec::new();
        };
        let facts = self.facts(implemented.file);
        let members = facts
            .def(implemented.def)
            .bindings
            .of(facts.bindings)
            .iter();
        let members = members.filter(|member| member.flags.contains(BindingFlags::MEMBER));
        let mut subjects: Vec<_> = members
            .map(|member| Subject::AnyWithMember(member.key))
            .collect();
        subjects.dedup();
        subjects.push(Subject::AnyWithTrait(implemented));
        subjects
    }
}
