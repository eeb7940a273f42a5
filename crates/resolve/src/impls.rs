//! Method lookup where methods live in `impl` blocks.
//!
//! It follows the Rust Reference's "Method-call expressions": for the receiver and then for each
//! type that it dereferences to, inherent methods come first, then those of traits in scope.
//! References are not told from what they point to.

use super::impl_index::Subject;
use super::members::{MemberQuery, UNLISTED};
use super::names::END;
use super::session::{List, Question, Session};
use super::ty::{DefRef, Env, Hit, Hits, Slot, Ty, get};
use foreword_graph::facts::*;
use foreword_graph::{DefFlags, FileId, Kind};

pub const TARGET: Name = Name::new("Target");

/// How many pointers are looked through.
const MAX_DEREFS: usize = 8;

impl<'s> Session<'s> {
    pub fn through_derefs(&mut self, mut sought: MemberQuery<'s>) -> Hits<'s> {
        let mut outside: Hits = &[];
        for step in 0..MAX_DEREFS {
            let ty = sought.receiver;
            if let Ty::Union(_) = ty {
                return self.member(sought.file, ty, sought.name, sought.space);
            }
            let mut found = match ty {
                Ty::Instance(class, env) if self.kind(class) != Kind::Trait => {
                    match self.own_member(class, env, sought) {
                        [] if sought.space != Space::FIELD => self.in_impls(ty, sought, step == 0),
                        fields => fields,
                    }
                }
                Ty::Library(_) | Ty::Tuple(_) if sought.space != Space::FIELD => {
                    self.in_impls(ty, sought, false)
                }
                _ => self.lookup(ty, sought),
            };
            if let [Hit::Plain(Ty::Library(_))] = found {
                outside = std::mem::take(&mut found);
            }
            if found.is_empty()
                && sought.space != Space::FIELD
                && !matches!(ty, Ty::Instance(..) | Ty::Library(_) | Ty::Tuple(_))
            {
                found = self.in_blankets(ty, sought);
            }
            if !found.is_empty() {
                return found;
            }
            sought.receiver = match (ty, self.associated(sought.file, ty, TARGET)) {
                (Ty::Library(library), Ty::Unknown) => {
                    return self.library_member(library, sought.name, sought.space);
                }
                (Ty::Instance(class, _), Ty::Unknown) if self.is_closed_stub(class) => {
                    return self.library_member(&UNLISTED, sought.name, sought.space);
                }
                (_, inner @ Ty::Projection(_)) if self.bounds(inner).is_empty() => break,
                (_, inner) if inner.is_known() => inner,
                _ => break,
            };
        }
        outside
    }

    /// Whether it is a library's type that points to nothing whose methods it would share.
    fn is_closed_stub(&mut self, class: DefRef) -> bool {
        let blocks = self.world.impls.blocks(Subject::Type(class));
        self.world.is_stub(class.file)
            && blocks
                .iter()
                .all(|&block| self.bindings(block, TARGET.key).is_empty())
    }

    /// Searches the blocks for `ty`. `is_outermost` is set unless a pointer led to it.
    pub fn in_impls(
        &mut self,
        ty: Ty<'s>,
        sought: MemberQuery<'s>,
        is_outermost: bool,
    ) -> Hits<'s> {
        let blocks = Subject::of(ty).map_or(&[][..], |subject| self.world.impls.blocks(subject));
        let (mut inherent, mut of_traits) = (self.list(), self.list());
        for &block in blocks {
            if self.bindings(block, sought.name.key).is_empty() {
                continue;
            }
            if !self.spend() {
                return &[];
            }
            let Some(env) = self.impl_arguments(block, ty) else {
                continue;
            };
            let is_inherent = self.def(block).bases == Exprs::default();
            for &hit in self.own_member(block, env, sought) {
                // `self: Pin<&mut Self>` on a `Pin` is a method of what is pinned.
                if !(is_outermost && self.needs_pointer(ty, hit)) {
                    (if is_inherent {
                        &mut inherent
                    } else {
                        &mut of_traits
                    })
                    .push(hit);
                }
            }
        }
        if !inherent.is_empty() {
            return inherent.into_bump_slice();
        }
        let mut tried = self.list::<DefRef>();
        for &block in if of_traits.is_empty() { blocks } else { &[] } {
            if let Some(&Ty::Instance(implemented, _)) = self.bases(block).first()
                && !tried.contains(&implemented)
                && !self.bindings(implemented, sought.name.key).is_empty()
                && let Some(env) = self.impl_arguments(block, ty)
            {
                tried.push(implemented);
                let provided = self.of_trait(block, env, sought);
                of_traits.extend(
                    provided
                        .iter()
                        .filter(|&&hit| !(is_outermost && self.needs_pointer(ty, hit))),
                );
            }
        }
        match self.preferred(of_traits, ty, sought) {
            [] => self.in_blankets(ty, sought),
            found => found,
        }
    }

    fn needs_pointer(&mut self, ty: Ty<'s>, hit: Hit) -> bool {
        let (Ty::Instance(class, _), Some(method)) = (ty, hit.place()) else {
            return false;
        };
        let def = self.def(method);
        let first = self.facts(method.file).params(def).first();
        self.world.is_stub(class.file)
            && !self.world.is_stub(method.file)
            && first.is_some_and(|first| {
                first.flags.contains(ParamFlags::RECEIVER) && first.ty != ExprId::NONE
            })
    }

    /// A member as the trait of `block` declares it.
    fn of_trait(&mut self, block: DefRef, env: Env<'s>, sought: MemberQuery<'s>) -> Hits<'s> {
        match self
            .bases(block)
            .first()
            .map(|&implemented| self.substitute(implemented, env))
        {
            Some(Ty::Instance(implemented, env)) => self.own_member(implemented, env, sought),
            _ => &[],
        }
    }

    /// Of the methods that traits give, keeps those in scope, and those not made for a reference.
    fn preferred(
        &mut self,
        mut hits: List<'s, Hit<'s>>,
        ty: Ty<'s>,
        sought: MemberQuery<'s>,
    ) -> Hits<'s> {
        // A library's type may have a method of that name itself, and a pointer may lead to one.
        let must_be_in_scope = match ty {
            Ty::Instance(class, _) => self.world.is_stub(class.file),
            _ => true,
        };
        if hits.len() > 1 || must_be_in_scope && sought.space != Space::TYPE {
            let mut seen = hits.clone();
            seen.retain(|hit| {
                hit.place()
                    .and_then(|place| self.parent(place))
                    .is_some_and(|owner| self.is_in_scope(sought.file, owner))
            });
            if !seen.is_empty() || must_be_in_scope && sought.space != Space::TYPE {
                hits = seen;
            }
        }
        let mut is_borrowed = |hit: &Hit| {
            hit.place()
                .and_then(|place| self.parent(place))
                .is_some_and(|block| self.def(block).flags.contains(DefFlags::BORROWED))
        };
        if hits.len() > 1 && !hits.iter().all(&mut is_borrowed) {
            hits.retain(|hit| !is_borrowed(hit));
        }
        hits.into_bump_slice()
    }

    /// Searches the blocks for any type, such as `impl<R: Read> ReadExt for R`.
    pub fn in_blankets(&mut self, ty: Ty<'s>, sought: MemberQuery<'s>) -> Hits<'s> {
        let mut found = self.list();
        for &block in self
            .world
            .impls
            .blocks(Subject::AnyWithMember(sought.name.key))
        {
            if (sought.space == Space::TYPE || self.is_in_scope(sought.file, block))
                && let Some(env) = self.blanket_arguments(block, ty)
            {
                found.extend_from_slice(match self.own_member(block, env, sought) {
                    [] => self.of_trait(block, env, sought),
                    own => own,
                });
            }
        }
        found.into_bump_slice()
    }

    /// The type arguments with which `block` is for `ty`, unless it is for another type.
    fn impl_arguments(&mut self, block: DefRef, ty: Ty<'s>) -> Option<Env<'s>> {
        let def = self.def(block);
        if def.type_params.len == 0 && matches!(ty, Ty::Instance(_, [])) {
            return Some(&[]);
        }
        let declared = self.annotation(block.file, def.ty);
        if self.conflicts(declared, ty) {
            return None;
        }
        let mut env = self.list();
        env.extend(
            self.facts(block.file)
                .type_params(def)
                .iter()
                .map(|&param| (Slot::Param(block.with(param)), Ty::Unknown)),
        );
        if !env.is_empty() {
            self.unify(declared, ty, &mut env);
        }
        Some(env.into_bump_slice())
    }

    /// The same for a block for any type, if `ty` is known to be within its bounds.
    fn blanket_arguments(&mut self, block: DefRef, ty: Ty<'s>) -> Option<Env<'s>> {
        let declared = self.def(block).ty;
        let declared = self.annotation(block.file, declared);
        let within = self
            .bounds(declared)
            .iter()
            .all(|&bound| self.satisfies(ty, bound));
        within.then(|| self.impl_arguments(block, ty))?
    }

    fn satisfies(&mut self, ty: Ty<'s>, bound: Ty<'s>) -> bool {
        self.step(false, |this| match (bound, ty) {
            (Ty::Instance(class, _), _) => this.seen_as(ty, class).is_some(),
            (Ty::Function(..), _) => this.signature(this.file, ty).is_some(),
            (Ty::Library(wanted), Ty::Library(own)) if wanted.last_name() == own.last_name() => {
                true
            }
            // The standard traits that no stub describes are mostly markers, or derived.
            (Ty::Library(wanted), _)
                if wanted.is_standard
                    && this
                        .world
                        .standard_names
                        .contains(&Key::of(wanted.last_name())) =>
            {
                true
            }
            (Ty::Library(_), Ty::Instance(class, _)) => {
                let blocks = this.world.impls.blocks(Subject::Type(class));
                blocks.iter().any(|&block| this.is_impl_of(block, bound))
                    || this
                        .ancestors(class)
                        .iter()
                        .any(|&base| this.satisfies(base, bound))
            }
            (Ty::Library(_), _) => this
                .bounds(ty)
                .iter()
                .any(|&own| this.satisfies(own, bound)),
            _ => false,
        })
    }

    pub fn is_impl_of(&mut self, block: DefRef, wanted: Ty<'s>) -> bool {
        self.kind(block) == Kind::Impl
            && self
                .bases(block)
                .first()
                .is_some_and(|&implemented| Subject::of(implemented) == Subject::of(wanted))
    }

    /// The type arguments with which `ty` implements a trait, if it does.
    pub fn implemented(&mut self, ty: Ty<'s>, wanted: DefRef) -> Option<Env<'s>> {
        if !self
            .family
            .id
            .eq(&foreword_grammars::family::FamilyId::Rust)
            || self.kind(wanted) != Kind::Trait
        {
            return None;
        }
        let own = Subject::of(ty).map_or(&[][..], |subject| self.world.impls.blocks(subject));
        let blankets = self.world.impls.blocks(Subject::AnyWithTrait(wanted));
        own.iter()
            .chain(blankets)
            .enumerate()
            .find_map(|(index, &block)| {
                let &implemented = self
                    .bases(block)
                    .first()
                    .filter(|base| matches!(base, Ty::Instance(class, _) if *class == wanted))?;
                let env = if index < own.len() {
                    self.impl_arguments(block, ty)?
                } else {
                    self.blanket_arguments(block, ty)?
                };
                // `impl<T: Read> Read for Box<T>` holds only if the argument does, where that is known.
                let is_refuted = env.iter().any(|&(slot, arg)| {
                    let Slot::Param(param) = slot else {
                        return false;
                    };
                    matches!(arg, Ty::Instance(..))
                        && index < own.len()
                        && self
                            .bases(param)
                            .iter()
                            .any(|&bound| bound.same(implemented) && !self.satisfies(arg, bound))
                });
                match self.substitute(implemented, env) {
                    Ty::Instance(_, env) if !is_refuted => Some(env),
                    _ => None,
                }
            })
    }

    /// Whether `file` can call the methods of a trait, or of the trait that a block implements.
    fn is_in_scope(&mut self, file: FileId, owner: DefRef) -> bool {
        let implemented = match self.kind(owner) {
            Kind::Impl => self.bases(owner).first().copied().unwrap_or(Ty::Unknown),
            _ => Ty::Instance(owner, &[]),
        };
        let subject = Subject::of(implemented);
        match implemented {
            Ty::Instance(place, _) if place.file == file || self.world.is_stub(place.file) => true,
            Ty::Library(library)
                if self
                    .world
                    .standard_names
                    .contains(&Key::of(library.last_name()))
                    && !library.path.contains('.') =>
            {
                true
            }
            _ if self
                .traits_in_scope(file)
                .iter()
                .any(|&seen| Subject::of(seen) == subject) =>
            {
                true
            }
            // It may come through a glob, in any module of the file.
            Ty::Instance(place, _) => {
                let name = self.def(place).name;
                let name = self.facts(place.file).name(name);
                let facts = self.facts(file);
                facts
                    .bindings
                    .iter()
                    .filter(|binding| binding.key == Key::GLOB)
                    .any(|glob| {
                        let hits = self.name(
                            DefRef {
                                file,
                                def: glob.scope,
                            },
                            name,
                            Space::TYPE,
                            glob.from.min(END),
                        );
                        hits.iter().any(|hit| hit.place() == Some(place))
                    })
            }
            _ => false,
        }
    }

    /// The types and traits that a file imports.
    fn traits_in_scope(&mut self, file: FileId) -> &'s [Ty<'s>] {
        self.remember_list(Question::TraitsInScope(file), |this| {
            let (facts, mut seen) = (this.facts(file), this.list());
            for import in facts.imports {
                let class = this.eval(file, import.expr);
                seen.extend(class.options().iter().filter_map(|&option| match option {
                    Ty::Meta(&instance) => Some(instance),
                    Ty::Library(_) => Some(option),
                    _ => None,
                }));
            }

            seen.into_bump_slice()
        })
    }

    /// Whether the methods are one under different `cfg`s, rather than those of different traits.
    pub fn are_alternatives(&mut self, hits: Hits<'s>) -> bool {
        let mut keys = self.list();
        for &hit in hits {
            let (Some(method), Hit::Bound { env, .. }) = (hit.place(), hit) else {
                continue;
            };
            let Some(block) = self
                .parent(method)
                .filter(|&block| self.kind(block) == Kind::Impl)
            else {
                continue;
            };
            let def = self.def(block);
            keys.push((
                get(env, Slot::This).and_then(Subject::of),
                def.signature_hash,
            ));
        }
        keys.iter()
            .all(|a| keys.iter().all(|b| a.0 != b.0 || a.1 == b.1))
    }
}
