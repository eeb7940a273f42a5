//! The work on one file: its memory, its limits, and the record of the files that it read.

use super::World;
use super::ty::{DefRef, Env, Hit, Hits, Library, Slot, Sort, Ty};
use bumpalo::Bump;
use foreword_grammars::family::Family;
use foreword_graph::facts::{Def, ExprId, Facts, Key, Space};
use foreword_graph::{FileId, Kind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::Cell;

/// How deeply lookups may nest. Past it, as past any limit here, a type is unknown.
const MAX_DEPTH: u32 = 160;

/// How many lookups one reference may take.
const MAX_STEPS: u32 = 20_000;

/// How many lookups a file may take for each of its references, on average. Once it has used
/// them up, each reference gets this many.
const USUAL_STEPS: u32 = 100;

/// Past this much memory, the rest of a file stays unresolved.
const MAX_ARENA_BYTES: usize = 128 << 20;

/// How many options a union keeps. One with more says too little to follow.
const MAX_OPTIONS: usize = 24;

/// A list that lives as long as the session.
pub type List<'s, T> = bumpalo::collections::Vec<'s, T>;

pub struct Session<'s> {
    pub world: &'s World<'s>,
    pub family: &'static Family,
    pub file: FileId,
    pub arena: &'s Bump,
    consulted: FxHashSet<FileId>,
    last_consulted: FileId,
    depth: u32,
    steps_left: u32,
    /// The steps that the file has left beyond those.
    reserve: u32,
    types: FxHashMap<Question, Ty<'s>>,
    hits: FxHashMap<Question, Hits<'s>>,
}

/// Something that is worked out once. While that goes on, the answer is "unknown", which ends
/// every cycle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Question {
    Expr(FileId, ExprId),
    Result(DefRef),
    Ancestors(DefRef),
    Bounds(DefRef),
    Params(DefRef),
    TraitsInScope(FileId),
    Name(DefRef, Key, Space),
    Export(DefRef, Key, Space),
}

impl<'s> Session<'s> {
    pub fn run<T>(world: &World, file: FileId, work: impl FnOnce(&mut Session) -> T) -> T {
        thread_local!(static ARENA: Cell<Bump> = Cell::default());
        let mut arena = ARENA.take();
        let capacity = world.facts(file).refs.len();
        let result = work(&mut Session {
            world,
            family: world.family,
            file,
            arena: &arena,
            consulted: FxHashSet::default(),
            last_consulted: file,
            depth: 0,
            steps_left: 0,
            reserve: 50 * MAX_STEPS,
            types: FxHashMap::with_capacity_and_hasher(capacity, <_>::default()),
            hits: FxHashMap::with_capacity_and_hasher(capacity, <_>::default()),
        });
        // An arena keeps its largest block, which must not count against the next file.
        if arena.allocated_bytes() < 1 << 20 {
            arena.reset();
            ARENA.set(arena);
        }
        result
    }

    /// Starts on the next reference, with a new allowance.
    pub fn refuel(&mut self) {
        let all = self.reserve.saturating_add(self.steps_left + USUAL_STEPS);
        self.steps_left = all.min(MAX_STEPS);
        self.reserve = all - self.steps_left;
        if self.arena.allocated_bytes() > MAX_ARENA_BYTES {
            self.steps_left = 0;
        }
    }

    /// Whether the current reference has run into the limit, so that its findings may lack some.
    pub fn is_exhausted(&self) -> bool {
        self.steps_left == 0
    }

    /// Counts one round of a loop as a step, and tells whether it may go on.
    pub fn spend(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    #[inline]
    pub fn facts(&mut self, file: FileId) -> &'s Facts<'s> {
        if file != self.last_consulted && file != self.file && !self.world.is_stub(file) {
            self.last_consulted = file;
            self.consulted.insert(file);
        }
        self.world.facts(file)
    }

    #[inline]
    pub fn def(&mut self, place: DefRef) -> &'s Def {
        self.facts(place.file).def(place.def)
    }

    pub fn kind(&mut self, place: DefRef) -> Kind {
        self.def(place).kind
    }

    pub fn parent(&mut self, place: DefRef) -> Option<DefRef> {
        self.def(place)
            .parent
            .get()
            .map(|parent| place.with(parent))
    }

    pub fn consulted(&self) -> Vec<FileId> {
        let mut files: Vec<_> = self.consulted.iter().copied().collect();
        files.sort_unstable();
        files
    }

    /// Runs one step of a lookup, unless a limit is reached.
    #[inline]
    pub fn step<T>(&mut self, at_limit: T, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth == MAX_DEPTH || self.steps_left == 0 {
            return at_limit;
        }
        self.steps_left -= 1;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    #[inline]
    pub fn remember(
        &mut self,
        question: Question,
        work: impl FnOnce(&mut Self) -> Ty<'s>,
    ) -> Ty<'s> {
        if let Some(&known) = self.types.get(&question) {
            return known;
        }
        self.step(Ty::Unknown, |this| {
            this.types.insert(question, Ty::Unknown);
            let ty = work(this);
            this.types.insert(question, ty);
            ty
        })
    }

    pub fn remember_list(
        &mut self,
        question: Question,
        work: impl FnOnce(&mut Self) -> &'s [Ty<'s>],
    ) -> &'s [Ty<'s>] {
        match self.remember(question, |this| Ty::Tuple(work(this))) {
            Ty::Tuple(list) => list,
            _ => &[],
        }
    }

    #[inline]
    pub fn remember_hits(
        &mut self,
        question: Question,
        work: impl FnOnce(&mut Self) -> Hits<'s>,
    ) -> Hits<'s> {
        if let Some(&known) = self.hits.get(&question) {
            return known;
        }
        self.step(&[][..], |this| {
            this.hits.insert(question, &[]);
            let hits = work(this);
            this.hits.insert(question, hits);
            hits
        })
    }

    #[inline]
    pub fn list<T>(&self) -> List<'s, T> {
        List::new_in(self.arena)
    }

    pub fn map<A: Copy, B>(
        &mut self,
        items: &[A],
        mut each: impl FnMut(&mut Self, A) -> B,
    ) -> &'s [B] {
        let arena = self.arena;
        arena.alloc_slice_fill_with(items.len(), |index| each(self, items[index]))
    }

    pub fn plain(&self, ty: Ty<'s>) -> Hits<'s> {
        if ty.is_known() {
            self.arena.alloc([Hit::Plain(ty)])
        } else {
            &[]
        }
    }

    pub fn library(&self, path: &'s str, is_standard: bool) -> Ty<'s> {
        Ty::Library(self.arena.alloc(Library {
            path,
            is_standard,
            sort: Sort::Item,
            args: &[],
        }))
    }

    pub fn as_sort(&self, library: &Library<'s>, sort: Sort) -> Ty<'s> {
        Ty::Library(self.arena.alloc(Library { sort, ..*library }))
    }

    /// The class or type of a value of type `ty`.
    pub fn meta(&self, ty: Ty<'s>) -> Ty<'s> {
        match ty {
            Ty::Unknown | Ty::Null => ty,
            Ty::Library(library) if library.sort == Sort::Instance => {
                self.as_sort(library, Sort::Item)
            }
            _ => Ty::Meta(self.arena.alloc(ty)),
        }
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
        let mut options = self.list::<Ty>();
        let mut all_null = !items.is_empty();
        for &item in items {
            let ty = each(self, item);
            all_null &= matches!(ty, Ty::Null);
            for &option in ty.options().iter().filter(|option| option.is_known()) {
                if !options.iter().any(|known| known.same(option)) {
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
    pub fn both(&self, parts: &[Ty<'s>]) -> Ty<'s> {
        let mut known = self.list();
        for part in parts {
            match part {
                Ty::Intersection(inner) => known.extend_from_slice(inner),
                _ if part.is_known() => known.push(*part),
                _ => {}
            }
        }
        known.truncate(MAX_OPTIONS);
        match known[..] {
            [] => Ty::Unknown,
            [only] => only,
            _ => Ty::Intersection(known.into_bump_slice()),
        }
    }

    pub fn with_receiver(&self, receiver: Ty<'s>, env: Env<'s>) -> Env<'s> {
        self.arena
            .alloc_slice_fill_with(env.len() + 1, |index| match index {
                0 => (Slot::This, receiver),
                _ => env[index - 1],
            })
    }
}
