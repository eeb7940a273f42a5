//! Finds a member of a value, a class or a module.

use super::names::END;
use super::resolver::Resolver;
use super::ty::{
    Access, DefRef, Env, Hit, Hits, Library, Slot, Ty, is_library_guess, type_argument,
};
use foreword_grammars::family::Module;
use foreword_graph::facts::{Binding, BindingFlags, Key, NEVER, Name, Space};
use foreword_graph::{FileId, Kind};

/// How many assignments to one field are followed.
const MAX_FIELD_ASSIGNMENTS: usize = 12;

/// The member that a lookup is for.
#[derive(Clone, Copy)]
pub struct MemberQuery<'s> {
    /// The file that names the member, which decides the traits in scope.
    pub file: FileId,
    pub name: Name<'s>,
    pub space: Space,
    /// The type that `Self` stands for in what is found.
    pub receiver: Ty<'s>,
    pub access: Access,
}

impl<'s> MemberQuery<'s> {
    /// For a member of a value of type `receiver`.
    pub fn on_instance(file: FileId, receiver: Ty<'s>, name: Name<'s>, space: Space) -> Self {
        Self {
            file,
            name,
            space,
            receiver,
            access: Access::Instance,
        }
    }

    /// For a member of the type `receiver` itself.
    pub fn on_type(file: FileId, receiver: Ty<'s>, name: Name<'s>, space: Space) -> Self {
        Self {
            file,
            name,
            space,
            receiver,
            access: Access::Static,
        }
    }
}

impl<'s> Resolver<'s> {
    /// What `value.name` means in `file`, for a value of type `ty`.
    pub fn member(&mut self, file: FileId, ty: Ty<'s>, name: Name<'s>, space: Space) -> Hits<'s> {
        let member_of = |this: &mut Self, ty| this.member(file, ty, name, space);
        let is_namespace = |part: &Ty| matches!(part, Ty::Module(_) | Ty::Meta(_));

        self.step(&[][..], |this| match ty {
            Ty::Unknown | Ty::Null => &[],
            Ty::Module(module) => this.export(module, name, space),
            Ty::Folder(path) => this.child_module(Module::Folder(path), name),
            Ty::Package(package) => match this.packaged {
                Some(packaged) => packaged.member_of_package(this, file, package, name, space),
                None => &[],
            },
            Ty::Union(options) => this.in_each(options, member_of),
            Ty::Meta(&Ty::Union(options)) => this.in_each(options, |this, option| {
                let class = this.meta(option);
                member_of(this, class)
            }),
            Ty::Intersection(parts) if parts.iter().any(is_namespace) => {
                this.in_first(parts, member_of)
            }
            Ty::Meta(&instance) => {
                let query = MemberQuery::on_type(file, instance, name, space);
                this.semantics.member_of_type(this, query)
            }
            Ty::Library(library) => {
                let query = MemberQuery::on_instance(file, ty, name, space);
                this.semantics.member_of_library(this, library, query)
            }
            _ => {
                let query = MemberQuery::on_instance(file, ty, name, space);
                this.semantics.member_of_value(this, query)
            }
        })
    }

    /// The hits in all options of a union.
    fn in_each(
        &mut self,
        options: &[Ty<'s>],
        mut find: impl FnMut(&mut Self, Ty<'s>) -> Hits<'s>,
    ) -> Hits<'s> {
        let mut hits = self.list();
        for &option in options {
            hits.extend_from_slice(find(self, option));
        }
        hits.into_bump_slice()
    }

    /// The hits in the first part that declares the member, or else a guess that a library has it.
    fn in_first(
        &mut self,
        parts: &[Ty<'s>],
        mut find: impl FnMut(&mut Self, Ty<'s>) -> Hits<'s>,
    ) -> Hits<'s> {
        let mut guess: Hits = &[];
        for &part in parts {
            let hits = find(self, part);
            if is_library_guess(hits) {
                guess = hits;
            } else if !hits.is_empty() {
                return hits;
            }
        }
        guess
    }

    /// Looks in one type and in what it derives from.
    pub fn lookup(&mut self, ty: Ty<'s>, query: MemberQuery<'s>) -> Hits<'s> {
        let lookup = |this: &mut Self, ty| this.lookup(ty, query);

        self.step(&[][..], |this| match ty {
            Ty::Instance(class, env) => {
                let declared = this.in_class(class, env, query);
                if !matches!(declared, [] | [Hit::Plain(_)]) {
                    return declared;
                }
                let attached = this.semantics.attached_members(this, ty, query);
                if attached.is_empty() {
                    declared
                } else {
                    attached
                }
            }
            Ty::Super(class) => {
                let Ty::Instance(_, env) = this.generic_instance(class) else {
                    return &[];
                };
                let receiver = Ty::SelfOf(class);
                this.in_ancestors(class, env, MemberQuery { receiver, ..query }, &[])
            }
            Ty::Function { function, env, .. } => {
                let own = this.own_member(function, env, query);
                let calls_function =
                    query.name == this.family.call || this.family.forwarders.contains(&query.name);
                if own.is_empty() && calls_function {
                    this.plain(ty)
                } else {
                    own
                }
            }
            Ty::Tuple(items) if query.space == Space::FIELD => {
                let index = query.name.text.parse::<usize>().ok();
                match index.and_then(|index| items.get(index)) {
                    Some(&item) => this.plain(item),
                    None => &[],
                }
            }
            Ty::Tuple(items) if this.semantics.tuples_are_lists() => {
                let list = this.tuple_as_list(items);
                this.lookup(list, query)
            }
            Ty::Library(library) => this.library_member(library, query.name, query.space),
            Ty::Union(options) => this.in_each(options, lookup),
            Ty::Meta(_) | Ty::Module(_) => this.member(query.file, ty, query.name, query.space),
            _ => {
                let bounds = this.bounds(ty);
                this.in_first(bounds, lookup)
            }
        })
    }

    /// A member that a class declares or inherits.
    pub fn in_class(&mut self, class: DefRef, env: Env<'s>, query: MemberQuery<'s>) -> Hits<'s> {
        let own = self.own_member(class, env, query);
        if self.is_declaration(own) {
            return own;
        }
        self.in_ancestors(class, env, query, own)
    }

    /// A member that a class inherits. `assigned` holds the class's own assignments to it, which
    /// count unless an ancestor declares it as a field.
    fn in_ancestors(
        &mut self,
        class: DefRef,
        env: Env<'s>,
        query: MemberQuery<'s>,
        assigned: Hits<'s>,
    ) -> Hits<'s> {
        let mut hits = assigned;
        // The first ancestor whose members are not all known.
        let mut library_base = None;

        for &ancestor in self.ancestors(class) {
            let inherited = match ancestor {
                Ty::Library(library) => {
                    library_base.get_or_insert(library);
                    continue;
                }
                Ty::Instance(base, _) if self.bindings(base, query.name.key).is_empty() => {
                    // A stub lists few of a class's members. One that lists none is a marker.
                    if self.is_in_stub(base) && self.def(base).bindings.len > 0 {
                        library_base.get_or_insert(Library::UNLISTED);
                    }
                    continue;
                }
                Ty::Instance(..) => match self.substitute(ancestor, env) {
                    Ty::Instance(base, base_env) => self.own_member(base, base_env, query),
                    other => self.lookup(other, query),
                },
                Ty::Param(_) => {
                    let base = self.substitute(ancestor, env);
                    self.lookup(base, query)
                }
                _ => continue,
            };

            let declares_field =
                self.is_declaration(inherited) && inherited[0].definition().is_none();
            if hits.is_empty() || declares_field {
                hits = inherited;
            }
            if self.is_declaration(hits) {
                break;
            }
        }

        if !hits.is_empty() || !self.semantics.may_inherit_from_library(query.name) {
            return hits;
        }
        match library_base {
            Some(library) => self.library_member(library, query.name, query.space),
            None if self.is_in_stub(class) => {
                self.library_member(Library::UNLISTED, query.name, query.space)
            }
            None => &[],
        }
    }

    /// Whether the hits declare a member, and do not just assign it.
    fn is_declaration(&self, hits: Hits) -> bool {
        match hits.first() {
            Some(Hit::Bound { binding, .. }) => self.semantics.declares_member(binding),
            Some(Hit::Plain(_)) => true,
            None => false,
        }
    }

    /// A member that `owner` itself has: its definitions, or else its declared type, or else the
    /// assignments to it.
    pub fn own_member(&mut self, owner: DefRef, env: Env<'s>, query: MemberQuery<'s>) -> Hits<'s> {
        let kind = self.kind(owner);
        let namesakes = self.namesakes(owner, query.name.key);
        let separates_statics = kind == Kind::Class && self.semantics.separates_statics();
        let fits = |binding: &&Binding| {
            let is_static = binding.flags.contains(BindingFlags::STATIC);
            binding.flags.contains(BindingFlags::MEMBER)
                && binding.space.intersects(query.space)
                && (!separates_statics || is_static == (query.access == Access::Static))
        };
        let members = namesakes.iter().filter(fits);
        if members.clone().next().is_none() {
            return match kind {
                Kind::Object => self.in_spreads(owner, env, query),
                _ => &[],
            };
        }

        let env = self.with_receiver(query.receiver, env);
        let hit = |binding| Hit::Bound {
            file: owner.file,
            binding,
            env,
            access: query.access,
        };
        let mut hits = self.list();

        for binding in members.clone().rev() {
            let may_be_last = END < binding.until || END >= binding.resumes;
            if may_be_last && binding.def.get().is_some() {
                hits.push(hit(binding));
                // A definition that runs on every path replaces those before it.
                if binding.from > 0 && binding.until == NEVER {
                    break;
                }
            }
        }

        if hits.is_empty() {
            for binding in members.clone().filter(|binding| binding.ty.get().is_some()) {
                hits.push(hit(binding));
                if !self.semantics.has_build_variants() {
                    break;
                }
            }
        }

        if hits.is_empty() {
            for (index, binding) in members.enumerate() {
                if index == MAX_FIELD_ASSIGNMENTS {
                    self.cut_short();
                    break;
                }
                self.follow_alias(hit(binding), query.space, &mut hits);
            }
        }
        hits.into_bump_slice()
    }

    /// A member that an object literal takes from `...other`. The last spread wins.
    fn in_spreads(&mut self, object: DefRef, env: Env<'s>, query: MemberQuery<'s>) -> Hits<'s> {
        for spread in self.namesakes(object, Key::GLOB).iter().rev() {
            if !self.spend_step() {
                break;
            }
            let value = self.eval_memoized(object.file, spread.value);
            let value = self.substitute(value, env);
            let hits = self.lookup(value, query);
            if !hits.is_empty() && !is_library_guess(hits) {
                return hits;
            }
        }
        &[]
    }

    /// The associated type `name` of `ty`.
    pub fn associated_type(&mut self, file: FileId, ty: Ty<'s>, name: Name<'s>) -> Ty<'s> {
        self.step(Ty::Unknown, |this| {
            if let Ty::Union(options) = ty {
                return this.union_of(options, |this, option| {
                    this.associated_type(file, option, name)
                });
            }
            if let Some(bound) = this.bound_associated_type(ty, name.key) {
                return bound;
            }

            let query = MemberQuery::on_type(file, ty, name, Space::TYPE);
            let hits = match ty {
                Ty::Param(_) | Ty::SelfOf(_) | Ty::Projection(_) => {
                    return this.projection(ty, name);
                }
                Ty::Library(_) => this.semantics.attached_members(this, ty, query),
                _ => this.lookup(ty, query),
            };
            let class = this.type_of(hits);
            this.instance_of(class).or_else(|| {
                this.semantics
                    .undeclared_associated_type(this, file, ty, name)
            })
        })
    }

    /// An associated type that a bound spells out, as `Iterator<Item = T>` does.
    fn bound_associated_type(&mut self, ty: Ty<'s>, name: Key) -> Option<Ty<'s>> {
        let in_any = |this: &mut Self, types: &[Ty<'s>]| {
            types
                .iter()
                .find_map(|&ty| this.bound_associated_type(ty, name))
        };

        self.step(None, |this| match ty {
            Ty::Library(library) => type_argument(library.args, Slot::Named(name)),
            Ty::Instance(class, env) => {
                if let Some(own) = type_argument(env, Slot::Named(name)) {
                    return Some(own);
                }
                let ancestors = this.ancestors(class);
                let inherited = in_any(this, ancestors)?;
                Some(this.substitute(inherited, env))
            }
            _ => {
                let bounds = this.bounds(ty);
                in_any(this, bounds)
            }
        })
    }
}
