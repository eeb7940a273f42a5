//! Finds a member of a value, a class or a module.

use super::names::END;
use super::session::Session;
use super::ty::{DefRef, Env, Hit, Hits, Library, Slot, Sort, Ty, get};
use foreword_grammars::family::{ANY_MEMBER, Module};
use foreword_graph::facts::*;
use foreword_graph::{FileId, Kind};

/// How many assignments to one field are followed.
const MAX_FIELD_ASSIGNMENTS: usize = 12;

/// What a lookup is for.
#[derive(Clone, Copy)]
pub struct MemberQuery<'s> {
    /// Where the lookup stands, which decides the traits in scope.
    pub file: FileId,
    pub name: Name<'s>,
    pub space: Space,
    /// The type that `Self` stands for in what is found.
    pub receiver: Ty<'s>,
    pub on_instance: bool,
}

impl<'s> Session<'s> {
    pub fn member(&mut self, file: FileId, ty: Ty<'s>, name: Name<'s>, space: Space) -> Hits<'s> {
        let on = |receiver, on_instance| MemberQuery {
            file,
            name,
            space,
            receiver,
            on_instance,
        };
        self.step(&[][..], |this| match ty {
            Ty::Unknown | Ty::Null => &[],
            Ty::Module(module) => this.export(module, name, space),
            Ty::Folder(path) => this.child(Module::Folder(path), name),
            Ty::Union(options) => this.in_each(options, |this, option| {
                this.member(file, option, name, space)
            }),
            Ty::Meta(&Ty::Union(options)) => this.in_each(options, |this, option| {
                this.member(file, this.meta(option), name, space)
            }),
            Ty::Intersection(parts)
                if parts
                    .iter()
                    .any(|part| matches!(part, Ty::Module(_) | Ty::Meta(_))) =>
            {
                this.in_first(parts, |this, part| this.member(file, part, name, space))
            }
            Ty::Meta(&inner)
                if this
                    .family
                    .id
                    .eq(&foreword_grammars::family::FamilyId::Rust)
                    && space == Space::TYPE
                    && !matches!(inner, Ty::Instance(..)) =>
            {
                let associated = this.associated(file, inner, name);
                this.plain(this.meta(associated))
            }
            Ty::Meta(&inner) => this.lookup(inner, on(inner, false)),
            Ty::Library(library)
                if library.sort == Sort::Item
                    && this
                        .family
                        .id
                        .eq(&foreword_grammars::family::FamilyId::Rust) =>
            {
                let instance = this.as_sort(library, Sort::Instance);
                let own = this.in_impls(instance, on(instance, false), false);
                if own.is_empty() {
                    this.library_member(library, name, space)
                } else {
                    own
                }
            }
            Ty::Library(library)
                if !this
                    .family
                    .id
                    .eq(&foreword_grammars::family::FamilyId::Rust) =>
            {
                this.library_member(library, name, space)
            }
            _ if this
                .family
                .id
                .eq(&foreword_grammars::family::FamilyId::Rust) =>
            {
                this.through_derefs(on(ty, true))
            }
            _ => match this.lookup(ty, on(ty, true)) {
                found @ ([] | [Hit::Plain(Ty::Library(_))])
                    if this
                        .family
                        .id
                        .eq(&foreword_grammars::family::FamilyId::TypeScript)
                        && !is_protocol(name) =>
                {
                    match this.lookup(
                        ty,
                        MemberQuery {
                            name: ANY_MEMBER,
                            ..on(ty, true)
                        },
                    ) {
                        [] => found,
                        any => any,
                    }
                }
                found => found,
            },
        })
    }

    /// The declaration of a static member of `ty`.
    pub fn declared_member(
        &mut self,
        file: FileId,
        ty: Ty<'s>,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s> {
        self.lookup(
            ty,
            MemberQuery {
                file,
                name,
                space,
                receiver: ty,
                on_instance: false,
            },
        )
    }

    fn in_each(
        &mut self,
        options: &[Ty<'s>],
        mut find: impl FnMut(&mut Self, Ty<'s>) -> Hits<'s>,
    ) -> Hits<'s> {
        let mut found = self.list();
        options
            .iter()
            .for_each(|&option| found.extend_from_slice(find(self, option)));
        found.into_bump_slice()
    }

    /// The first part that declares it. A library may have any member, so it comes last.
    fn in_first(
        &mut self,
        parts: &[Ty<'s>],
        mut find: impl FnMut(&mut Self, Ty<'s>) -> Hits<'s>,
    ) -> Hits<'s> {
        let mut fallback = &[][..];
        for &part in parts {
            match find(self, part) {
                [] => {}
                found @ [Hit::Plain(Ty::Library(_))] => fallback = found,
                found => return found,
            }
        }
        fallback
    }

    /// Looks in one type and in what it derives from.
    pub fn lookup(&mut self, ty: Ty<'s>, sought: MemberQuery<'s>) -> Hits<'s> {
        self.step(&[][..], |this| match ty {
            Ty::Instance(class, env) => {
                let own = this.in_class(class, env, sought, true);
                let may_be_elsewhere = matches!(own, [] | [Hit::Plain(_)])
                    && this
                        .family
                        .id
                        .eq(&foreword_grammars::family::FamilyId::Rust);
                let attached = if may_be_elsewhere {
                    this.in_impls(ty, sought, false)
                } else {
                    &[]
                };
                if attached.is_empty() { own } else { attached }
            }
            Ty::Super(class) => match this.generic_instance(class) {
                Ty::Instance(_, env) => this.in_class(
                    class,
                    env,
                    MemberQuery {
                        receiver: Ty::SelfOf(class),
                        ..sought
                    },
                    false,
                ),
                _ => &[],
            },
            Ty::Function(function, env, _) => match this.own_member(function, env, sought) {
                [] if sought.name == this.family.call
                    || this.family.forwarders.contains(&sought.name) =>
                {
                    this.plain(ty)
                }
                found => found,
            },
            Ty::Tuple(items) if sought.space == Space::FIELD => {
                let item = sought
                    .name
                    .text
                    .parse()
                    .ok()
                    .and_then(|index: usize| items.get(index));
                item.map_or(&[], |&item| this.plain(item))
            }
            Ty::Tuple(items)
                if !this
                    .family
                    .id
                    .eq(&foreword_grammars::family::FamilyId::Rust) =>
            {
                let item = this.union_of(items, |_, item| item);
                let list = this.builtin_instance(this.family.list, item);
                this.lookup(list, sought)
            }
            Ty::Library(library) => this.library_member(library, sought.name, sought.space),
            Ty::Union(options) => this.in_each(options, |this, option| this.lookup(option, sought)),
            Ty::Meta(_) | Ty::Module(_) => this.member(sought.file, ty, sought.name, sought.space),
            _ => {
                let bounds = this.bounds(ty);
                this.in_first(bounds, |this, bound| this.lookup(bound, sought))
            }
        })
    }

    pub fn in_class(
        &mut self,
        class: DefRef,
        env: Env<'s>,
        sought: MemberQuery<'s>,
        with_own: bool,
    ) -> Hits<'s> {
        let mut found = if with_own {
            self.own_member(class, env, sought)
        } else {
            &[]
        };
        if self.is_declared(found) {
            return found;
        }
        let mut outside: Option<&Library> = None;
        for &ancestor in self.ancestors(class) {
            let inherited = match ancestor {
                Ty::Instance(base, _) if self.bindings(base, sought.name.key).is_empty() => {
                    // A stub lists few of its class's members.
                    if self.world.is_stub(base.file)
                        && outside.is_none()
                        && self.def(base).bindings.len > 0
                    {
                        outside = Some(&UNLISTED);
                    }
                    continue;
                }
                Ty::Library(library) => {
                    outside.get_or_insert(library);
                    continue;
                }
                Ty::Instance(..) | Ty::Param(_) => match self.substitute(ancestor, env) {
                    Ty::Instance(base, env) if !matches!(ancestor, Ty::Param(_)) => {
                        self.own_member(base, env, sought)
                    }
                    other => self.lookup(other, sought),
                },
                _ => continue,
            };
            // A field that is only assigned has the type that a base declares for it.
            if found.is_empty() || self.is_declared(inherited) && inherited[0].place().is_none() {
                found = inherited;
            }
            if self.is_declared(found) {
                break;
            }
        }
        // A member that stands for a protocol is never left to a library.
        let is_protocol = self
            .family
            .id
            .eq(&foreword_grammars::family::FamilyId::TypeScript)
            && is_protocol(sought.name);
        if found.is_empty()
            && !self
                .family
                .id
                .eq(&foreword_grammars::family::FamilyId::Rust)
            && !is_protocol
        {
            let outside = outside.or(self.world.is_stub(class.file).then_some(&UNLISTED));
            return outside.map_or(&[], |library| {
                self.library_member(library, sought.name, sought.space)
            });
        }
        found
    }

    fn is_declared(&self, hits: Hits) -> bool {
        hits.first().is_some_and(|hit| match hit {
            Hit::Bound { binding, .. } => {
                !self
                    .family
                    .id
                    .eq(&foreword_grammars::family::FamilyId::Python)
                    || binding.def.get().is_some()
                    || binding.ty.get().is_some()
            }
            Hit::Plain(_) => true,
        })
    }

    /// A member that `owner` itself has.
    pub fn own_member(&mut self, owner: DefRef, env: Env<'s>, sought: MemberQuery<'s>) -> Hits<'s> {
        let kind = self.kind(owner);
        let is_split = self
            .family
            .id
            .eq(&foreword_grammars::family::FamilyId::TypeScript)
            && kind == Kind::Class;
        let fits = |binding: &&Binding| {
            binding.flags.contains(BindingFlags::MEMBER)
                && binding.space.intersects(sought.space)
                && !(is_split && binding.flags.contains(BindingFlags::STATIC) == sought.on_instance)
        };
        let all = self.namesakes(owner, sought.name.key);
        if !all.iter().any(|binding| fits(&binding)) {
            return if kind == Kind::Object {
                self.in_spreads(owner, env, sought)
            } else {
                &[]
            };
        }
        let env = self.with_receiver(sought.receiver, env);
        let hit = |binding| Hit::Bound {
            file: owner.file,
            binding,
            env,
            on_instance: sought.on_instance,
        };
        let is_last = |binding: &&Binding| END < binding.until || END >= binding.resumes;
        let defined = all
            .iter()
            .rev()
            .filter(fits)
            .filter(is_last)
            .filter(|binding| binding.def.get().is_some());
        let mut found = self.list();
        for binding in defined {
            found.push(hit(binding));
            if binding.from > 0 && binding.until == NEVER {
                break;
            }
        }
        if found.is_empty() {
            let declared = all
                .iter()
                .filter(fits)
                .filter(|binding| binding.ty.get().is_some());
            found.extend(
                declared
                    .take(
                        if self
                            .family
                            .id
                            .eq(&foreword_grammars::family::FamilyId::Rust)
                        {
                            usize::MAX
                        } else {
                            1
                        },
                    )
                    .map(hit),
            );
        }
        if found.is_empty() {
            for binding in all.iter().filter(fits).take(MAX_FIELD_ASSIGNMENTS) {
                self.follow(hit(binding), sought.space, &mut found);
            }
        }
        found.into_bump_slice()
    }

    fn in_spreads(&mut self, object: DefRef, env: Env<'s>, sought: MemberQuery<'s>) -> Hits<'s> {
        for spread in self.namesakes(object, Key::GLOB).iter().rev() {
            if !self.spend() {
                break;
            }
            let value = self.eval_remembered(object.file, spread.value);
            let value = self.substitute(value, env);
            let found = self.lookup(value, sought);
            if !matches!(found, [] | [Hit::Plain(Ty::Library(_))]) {
                return found;
            }
        }
        &[]
    }

    /// The associated type `name` of `ty`, or of what it points to.
    pub fn associated(&mut self, file: FileId, ty: Ty<'s>, name: Name<'s>) -> Ty<'s> {
        self.step(Ty::Unknown, |this| {
            if let Ty::Union(options) = ty {
                return this.union_of(options, |this, option| this.associated(file, option, name));
            }
            if let Some(given) = this.given(ty, name.key) {
                return given;
            }
            if matches!(ty, Ty::Param(_) | Ty::SelfOf(_) | Ty::Projection(_)) {
                return Ty::Projection(this.arena.alloc((ty, name)));
            }
            let hits = match ty {
                Ty::Library(_) => this.in_impls(
                    ty,
                    MemberQuery {
                        file,
                        name,
                        space: Space::TYPE,
                        receiver: ty,
                        on_instance: false,
                    },
                    false,
                ),
                _ => this.declared_member(file, ty, name, Space::TYPE),
            };
            let class = this.type_of(hits);
            this.instance_of(class).or_else(|| match ty {
                Ty::Library(library)
                    if library.last_name().ends_with("Result") && name == Name::new("Tried") =>
                {
                    get(library.args, Slot::Position(0)).unwrap_or(Ty::Unknown)
                }
                Ty::Instance(class, _)
                    if this.world.is_stub(class.file) && name != super::impls::TARGET =>
                {
                    let inner = this.follow_steps(file, ty, this.family.deref);
                    this.associated(file, inner, name)
                }
                _ => Ty::Unknown,
            })
        })
    }

    /// An associated type that a bound spells out, as `Iterator<Item = T>` does.
    fn given(&mut self, ty: Ty<'s>, name: Key) -> Option<Ty<'s>> {
        self.step(None, |this| match ty {
            Ty::Library(library) => get(library.args, Slot::Named(name)),
            Ty::Instance(class, env) => get(env, Slot::Named(name)).or_else(|| {
                let inherited = this
                    .ancestors(class)
                    .iter()
                    .find_map(|&ancestor| this.given(ancestor, name))?;
                Some(this.substitute(inherited, env))
            }),
            _ => this
                .bounds(ty)
                .iter()
                .find_map(|&bound| this.given(bound, name)),
        })
    }
}

/// Stands for a class of a stub, when a member is sought that the stub does not list.
pub static UNLISTED: Library = Library {
    path: "",
    is_standard: true,
    sort: Sort::Instance,
    args: &[],
};

/// Whether an extractor made the name up, as it does for calling, indexing or awaiting.
fn is_protocol(name: Name) -> bool {
    name.text.starts_with("__") || name.text.ends_with("()") || name.text.starts_with('[')
}
