//! The state of the work on one file: its limits, its memo tables and its arena.

use super::packaged::Packaged;
use super::semantics::Semantics;
use super::ty::{DefRef, Env, Hit, Hits, Library, LibraryKind, Projection, Slot, Ty};
use super::world::World;
use super::world_view::WorldView;
use crate::tracking::Recorder;
use bumpalo::Bump;
use foreword_grammars::MAX_LIST_ENTRIES;
use foreword_grammars::family::Family;
use foreword_graph::facts::{Def, ExprId, Facts, Key, Name, Space};
use foreword_graph::{FileId, Kind};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How deeply lookups may nest. Past it, as past any limit here, a type is unknown.
const MAX_DEPTH: u32 = 160;

/// How many lookups one reference may take.
const MAX_STEPS: u32 = 20_000;

/// How many lookups a file has in reserve at its start.
const INITIAL_RESERVE: u32 = 50 * MAX_STEPS;

/// How many lookups each reference adds to the reserve. Once that is used up, a reference gets
/// just this many.
const STEPS_PER_REFERENCE: u32 = 100;

/// Past this much memory, the rest of a file stays unresolved.
const MAX_ARENA_BYTES: usize = 128 << 20;

/// An arena that has grown to this size is not reused.
const MAX_REUSED_ARENA_BYTES: usize = 1 << 20;

/// How many options a union keeps, and how many parts an intersection. A union with more says too
/// little to follow.
const MAX_OPTIONS: usize = 24;

/// Resolves the references of one file.
pub struct Resolver<'s> {
    pub world: WorldView<'s>,
    pub family: &'static Family,
    pub semantics: &'s dyn Semantics,
    /// See [`Semantics::packaged`].
    pub packaged: Option<&'s dyn Packaged>,
    pub file: FileId,
    /// Holds all types and lists until the file is done.
    pub arena: &'s Bump,
    depth: u32,
    /// The steps that the current reference has left.
    steps_left: u32,
    /// The steps that the file has left beyond those.
    reserve: u32,
    /// Whether a limit has kept the current reference from reading all that bears on it.
    is_cut_short: bool,
    /// The memoized results that were cut short, as is any reference that uses one.
    cut_results: FxHashSet<MemoKey>,
    types: FxHashMap<MemoKey, Ty<'s>>,
    hits: FxHashMap<MemoKey, Hits<'s>>,
}

/// A list in the resolver's arena.
pub type List<'s, T> = bumpalo::collections::Vec<'s, T>;

/// Something that is worked out once for each file. While that goes on, the memo table holds
/// "unknown" for it, which ends every cycle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MemoKey {
    Expr(FileId, ExprId),
    /// What the body of a function returns.
    Returned(DefRef),
    Ancestors(DefRef),
    Bases(DefRef),
    ImplicitTypeParams(DefRef),
    ImportedTypes(FileId),
    /// A name that nothing in the module binds.
    UnboundName(DefRef, Key, Space),
    Export(DefRef, Key, Space),
    /// The overloads that fit a call best, by its callee.
    Callee(FileId, ExprId),
    Parts(DefRef),
    /// By the name of the project.
    ProjectUsings(Key),
    /// Whether a type implements an interface.
    Implements(DefRef, DefRef),
}

impl<'s> Resolver<'s> {
    /// Gives `work` a new resolver for `file`.
    pub fn run<T>(world: &World, file: FileId, work: impl FnOnce(&mut Resolver) -> T) -> T {
        thread_local!(static ARENA: Cell<Bump> = Cell::default());

        let mut arena = ARENA.take();
        let capacity = world.facts(file).refs.len();
        let recorder = Recorder::new(&world.file_keys, file);
        let result = work(&mut Resolver {
            world: WorldView::new(world, &recorder),
            family: world.family,
            semantics: &*world.semantics,
            packaged: world.semantics.packaged(),
            file,
            arena: &arena,
            depth: 0,
            steps_left: 0,
            reserve: INITIAL_RESERVE,
            is_cut_short: false,
            cut_results: FxHashSet::default(),
            types: FxHashMap::with_capacity_and_hasher(capacity, FxBuildHasher),
            hits: FxHashMap::with_capacity_and_hasher(capacity, FxBuildHasher),
        });

        // A reset arena keeps its largest block, which must not count against the next file.
        if arena.allocated_bytes() < MAX_REUSED_ARENA_BYTES {
            arena.reset();
            ARENA.set(arena);
        }
        result
    }

    /// Like [`Self::run`], for building an index. A panic gives the default: it recurs when the
    /// file is resolved, which reports it.
    pub fn run_or_default<T: Default>(
        world: &World,
        file: FileId,
        work: impl FnOnce(&mut Resolver) -> T,
    ) -> T {
        catch_unwind(AssertUnwindSafe(|| Resolver::run(world, file, work))).unwrap_or_default()
    }
}

/// Reading files.
impl<'s> Resolver<'s> {
    /// The facts of a file. Records that the links depend on that file.
    #[inline]
    pub fn facts(&mut self, file: FileId) -> &'s Facts<'s> {
        self.world.facts(file)
    }

    #[inline]
    pub fn def(&mut self, definition: DefRef) -> &'s Def {
        self.facts(definition.file).def(definition.def)
    }

    pub fn kind(&mut self, definition: DefRef) -> Kind {
        self.def(definition).kind
    }

    /// The scope around a definition.
    pub fn parent(&mut self, definition: DefRef) -> Option<DefRef> {
        let parent = self.def(definition).parent.get()?;
        Some(definition.with(parent))
    }

    /// The enum of a variant. Any other definition is its own class.
    pub fn class_of(&mut self, class_or_variant: DefRef) -> DefRef {
        if self.kind(class_or_variant) != Kind::Variant {
            return class_or_variant;
        }
        self.parent(class_or_variant).unwrap_or(class_or_variant)
    }

    #[inline]
    pub fn is_in_stub(&self, definition: DefRef) -> bool {
        self.world.is_stub(definition.file)
    }
}

/// Limits and memo tables. The limits count steps and not time, so that results are repeatable.
impl<'s> Resolver<'s> {
    /// Gives the next reference its allowance of steps.
    pub fn start_reference(&mut self) {
        self.is_cut_short = false;
        let available = self
            .reserve
            .saturating_add(self.steps_left + STEPS_PER_REFERENCE);
        self.steps_left = available.min(MAX_STEPS);
        self.reserve = available - self.steps_left;
        if self.arena.allocated_bytes() > MAX_ARENA_BYTES {
            self.steps_left = 0;
        }
    }

    /// Whether the current reference has run out of steps, so that its hits may be incomplete.
    pub fn is_exhausted(&self) -> bool {
        self.steps_left == 0
    }

    /// Notes that a limit leaves something unread.
    pub fn cut_short(&mut self) {
        self.is_cut_short = true;
    }

    /// Whether any limit has touched the current reference, so that it may have further targets.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short || self.is_exhausted()
    }

    /// The first `limit` of the items. Leaving any out cuts the reference short.
    pub fn first_of<'i, T>(&mut self, items: &'i [T], limit: usize) -> &'i [T] {
        self.is_cut_short |= items.len() > limit;
        &items[..items.len().min(limit)]
    }

    /// Runs the work whose result is kept under `key`, and remembers if that was cut short.
    #[inline]
    fn noting_cuts<T>(&mut self, key: MemoKey, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_cut_short = std::mem::take(&mut self.is_cut_short);
        let result = work(self);
        if self.is_cut_short() {
            self.cut_results.insert(key);
        }
        self.is_cut_short |= was_cut_short;
        result
    }

    /// Counts one round of a loop as a step, and tells whether the loop may go on.
    pub fn spend_step(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    /// Runs `work` as one nested step, or gives `at_limit` if a limit is reached.
    #[inline]
    pub fn step<T>(&mut self, at_limit: T, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth == MAX_DEPTH || self.steps_left == 0 {
            self.cut_short();
            return at_limit;
        }
        self.steps_left -= 1;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    #[inline]
    pub fn memoize(&mut self, key: MemoKey, work: impl FnOnce(&mut Self) -> Ty<'s>) -> Ty<'s> {
        if let Some(&known) = self.types.get(&key) {
            self.is_cut_short |= self.cut_results.contains(&key);
            return known;
        }
        self.step(Ty::Unknown, |this| {
            this.types.insert(key, Ty::Unknown);
            let ty = this.noting_cuts(key, work);
            this.types.insert(key, ty);
            ty
        })
    }

    /// Keeps the list as a tuple in the table of types.
    pub fn memoize_list(
        &mut self,
        key: MemoKey,
        work: impl FnOnce(&mut Self) -> &'s [Ty<'s>],
    ) -> &'s [Ty<'s>] {
        match self.memoize(key, |this| Ty::Tuple(work(this))) {
            Ty::Tuple(list) => list,
            _ => &[],
        }
    }

    #[inline]
    pub fn memoize_hits(
        &mut self,
        key: MemoKey,
        work: impl FnOnce(&mut Self) -> Hits<'s>,
    ) -> Hits<'s> {
        if let Some(&known) = self.hits.get(&key) {
            self.is_cut_short |= self.cut_results.contains(&key);
            return known;
        }
        self.step(&[][..], |this| {
            this.hits.insert(key, &[]);
            let hits = this.noting_cuts(key, work);
            this.hits.insert(key, hits);
            hits
        })
    }
}

/// Building types and lists in the arena.
impl<'s> Resolver<'s> {
    #[inline]
    pub fn list<T>(&self) -> List<'s, T> {
        List::new_in(self.arena)
    }

    /// What `each` gives for each of the items.
    pub fn map<A: Copy, B>(
        &mut self,
        items: &[A],
        mut each: impl FnMut(&mut Self, A) -> B,
    ) -> &'s [B] {
        let arena = self.arena;
        arena.alloc_slice_fill_with(items.len(), |index| each(self, items[index]))
    }

    /// One hit with this type, or none if the type is not known.
    pub fn plain(&self, ty: Ty<'s>) -> Hits<'s> {
        if !ty.is_known() {
            return &[];
        }
        self.arena.alloc([Hit::Plain(ty)])
    }

    pub fn library(&self, library: Library<'s>) -> Ty<'s> {
        Ty::Library(self.arena.alloc(library))
    }

    /// An instance of a library's class.
    pub fn library_instance(&self, class: &Library<'s>) -> Ty<'s> {
        self.library(Library {
            kind: LibraryKind::Instance,
            ..*class
        })
    }

    pub fn projection(&self, base: Ty<'s>, name: Name<'s>) -> Ty<'s> {
        Ty::Projection(self.arena.alloc(Projection { base, name }))
    }

    /// The class or type of a value of type `ty`.
    pub fn meta(&self, ty: Ty<'s>) -> Ty<'s> {
        match ty {
            Ty::Unknown | Ty::Null => ty,
            Ty::Library(instance) if instance.kind == LibraryKind::Instance => {
                self.library(Library {
                    kind: LibraryKind::Item,
                    ..*instance
                })
            }
            _ => Ty::Meta(self.arena.alloc(ty)),
        }
    }

    /// Any one of the types.
    pub fn union(&mut self, types: &[Ty<'s>]) -> Ty<'s> {
        self.union_of(types, |_, ty| ty)
    }

    /// Any one of what `each` gives for `items`. Options that are unknown or null are left out.
    pub fn union_of<A: Copy>(
        &mut self,
        items: &[A],
        mut each: impl FnMut(&mut Self, A) -> Ty<'s>,
    ) -> Ty<'s> {
        if let [only] = items {
            return each(self, *only);
        }

        // The extractor has dropped the entries beyond these.
        self.is_cut_short |= items.len() >= MAX_LIST_ENTRIES;

        let mut options = self.list::<Ty>();
        let mut all_null = !items.is_empty();
        for &item in items {
            let ty = each(self, item);
            all_null &= matches!(ty, Ty::Null);
            for &option in ty.options() {
                if option.is_known() && !options.iter().any(|known| known.same(option)) {
                    options.push(option);
                }
            }
            if options.len() > MAX_OPTIONS {
                return Ty::Unknown;
            }
        }

        match options[..] {
            [] if all_null => Ty::Null,
            [] => Ty::Unknown,
            [only] => only,
            _ => Ty::Union(options.into_bump_slice()),
        }
    }

    /// All of the known `parts` at once.
    pub fn intersection(&self, parts: &[Ty<'s>]) -> Ty<'s> {
        let mut known = self.list();
        for &part in parts {
            match part {
                Ty::Intersection(inner) => known.extend_from_slice(inner),
                Ty::Unknown | Ty::Null => {}
                _ => known.push(part),
            }
        }
        known.truncate(MAX_OPTIONS);

        match known[..] {
            [] => Ty::Unknown,
            [only] => only,
            _ => Ty::Intersection(known.into_bump_slice()),
        }
    }

    /// `env`, with `receiver` as the type of `Self`.
    pub fn with_receiver(&self, receiver: Ty<'s>, env: Env<'s>) -> Env<'s> {
        let entry = |index| match index {
            0 => (Slot::This, receiver),
            _ => env[index - 1],
        };
        self.arena.alloc_slice_fill_with(env.len() + 1, entry)
    }
}
