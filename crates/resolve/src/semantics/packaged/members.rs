//! Finds the members of a Java or C# type, with all overloads that it declares or inherits.

use super::dialect::Dialect;
use super::names::{TYPES, main_part};
use super::rules::Rules;
use super::signatures::Member;
use crate::engine::calls::Arguments;
use crate::engine::members::MemberQuery;
use crate::engine::resolver::{List, Resolver};
use crate::engine::ty::{Access, DefRef, Env, Hit, Hits, Library, Ty, is_library_guess};
use foreword_grammars::family::CONSTRUCTOR;
use foreword_graph::facts::{Binding, BindingFlags, Name, Space};
use foreword_graph::{DefFlags, Kind, Visibility};

/// How many overloads of one method are looked at.
pub const MAX_OVERLOADS: usize = 64;

/// The state of a search that goes from a class up to `Object`.
struct Search<'s> {
    query: MemberQuery<'s>,
    /// The type arguments of the class at which it began.
    env: Env<'s>,
    hits: List<'s, Hit<'s>>,
    /// The methods among the hits, in terms of that class's own parameters.
    methods: List<'s, Member<'s>>,
    /// The first type whose members are not all known.
    library: Option<&'s Library<'s>>,
    /// Whether it has come to the bases of a Java class, which does not inherit what is private.
    skips_private: bool,
}

impl Rules {
    /// The member of a value of type `ty`, or of that type itself.
    pub(super) fn member<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        ty: Ty<'s>,
        query: MemberQuery<'s>,
    ) -> Hits<'s> {
        resolver.step(&[][..], |resolver| match ty {
            Ty::Instance(class, env) => self.in_lineage(resolver, class, env, Some(class), query),
            Ty::Super(class) => match resolver.instance_in_part(class) {
                Ty::Instance(class, env) => self.in_lineage(resolver, class, env, None, query),
                _ => &[],
            },
            Ty::Library(library) => resolver.undeclared_member(library, query.name),
            Ty::Param(_) | Ty::Intersection(_) => {
                let mut guess: Hits = &[];
                for &bound in resolver.bounds(ty) {
                    match self.member(resolver, bound, query) {
                        hits if hits.is_empty() || is_library_guess(hits) => guess = hits,
                        hits => return hits,
                    }
                }
                match builtin_class(resolver, "Object").filter(|_| guess.is_empty()) {
                    Some(root) => resolver.own_member(root, &[], query),
                    None => guess,
                }
            }
            _ => resolver.lookup(ty, query),
        })
    }

    /// Searches `first`, which is the class itself unless only its bases count, and then those.
    fn in_lineage<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        class: DefRef,
        env: Env<'s>,
        first: Option<DefRef>,
        query: MemberQuery<'s>,
    ) -> Hits<'s> {
        let mut search = Search {
            query,
            env,
            hits: resolver.list(),
            methods: resolver.list(),
            library: None,
            skips_private: false,
        };
        let is_constructor = query.name == CONSTRUCTOR;
        // The ancestors are worked out only if they are needed, since their names may be members.
        let mut is_done = false;
        if let Some(first) = first {
            let own = resolver.generic_instance(first);
            is_done = self.search_type(resolver, own, &mut search) || is_constructor;
            search.skips_private = self.dialect == Dialect::Java;
        }
        if !is_done {
            let ancestors = resolver.ancestors(class);
            let is_interface = |resolver: &mut Resolver, ty| matches!(ty, Ty::Instance(base, _) if resolver.kind(base) == Kind::Interface);
            // A class's method wins over an interface's.
            for interfaces in [false, true] {
                for &ancestor in ancestors {
                    if !is_done && is_interface(resolver, ancestor) == interfaces {
                        is_done =
                            self.search_type(resolver, ancestor, &mut search) || is_constructor;
                    }
                }
            }
        }
        if !is_done
            && query.space.intersects(Space::VALUE | Space::METHOD)
            && let Some(root) = builtin_class(resolver, "Object").filter(|&root| root != class)
        {
            self.search_part(resolver, root, &[], &mut search);
        }

        if !search.hits.is_empty() {
            return search.hits.into_bump_slice();
        }
        // A stub declares a nested type, such as `Map.Entry`, at its top.
        if resolver.is_in_stub(class) && query.name.text == "Entry" && query.space.intersects(TYPES)
        {
            return resolver.builtin(query.name, query.space);
        }
        // A class without constructors has one that the compiler writes.
        let implied = is_constructor.then_some(Library::UNLISTED);
        match search.library.or(implied) {
            Some(library) => resolver.undeclared_member(library, query.name),
            None => &[],
        }
    }

    /// Tells whether the search is over.
    fn search_type<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        ty: Ty<'s>,
        search: &mut Search<'s>,
    ) -> bool {
        match ty {
            Ty::Instance(class, env) => {
                if resolver.is_in_stub(class) {
                    search.library.get_or_insert(Library::UNLISTED);
                }
                let parts = resolver.parts(class);
                if parts.is_empty() {
                    return self.search_part(resolver, class, env, search);
                }
                parts.iter().any(|&part| {
                    let env = resolver.env_of_part(class, env, part);
                    self.search_part(resolver, part, env, search)
                })
            }
            Ty::Library(library) => {
                // It tells more than a stub that stands before it.
                if search.library.is_none_or(|first| first.path.is_empty()) {
                    search.library = Some(library);
                }
                false
            }
            // As in `Expression<Func<..>>`, whose base is its argument.
            Ty::Param(_) if search.hits.is_empty() => {
                let base = resolver.substitute(ty, search.env);
                if let Ty::Instance(..) = base {
                    let hits = self.member(resolver, base, search.query);
                    search.hits.extend_from_slice(hits);
                }
                !search.hits.is_empty()
            }
            _ => false,
        }
    }

    /// Adds what one declaration has. A field, a property or a type ends the search.
    fn search_part<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        holder: DefRef,
        generic_env: Env<'s>,
        search: &mut Search<'s>,
    ) -> bool {
        let query = search.query;
        let namesakes = resolver.namesakes(holder, query.name.key);
        if namesakes.is_empty() {
            return false;
        }
        let Ty::Instance(_, env) =
            resolver.substitute(Ty::Instance(holder, generic_env), search.env)
        else {
            return false;
        };
        let env = resolver.with_receiver(query.receiver, env);

        let inherited_count = search.methods.len();
        for binding in resolver.first_of(namesakes, MAX_OVERLOADS) {
            if !binding.flags.contains(BindingFlags::MEMBER)
                || !binding.space.intersects(query.space)
                || (search.skips_private && is_private(resolver, holder, binding))
            {
                continue;
            }
            let hit = Hit::Bound {
                file: holder.file,
                binding,
                env,
                access: query.access,
            };
            let Some(method) = hit.definition().filter(|&def| is_method(resolver, def)) else {
                if search.hits.is_empty() {
                    search.hits.push(main_part(resolver, hit));
                    return true;
                }
                continue;
            };
            let is_overridden = search.methods[..inherited_count]
                .iter()
                .any(|&nearer| self.have_same_parameters(resolver, nearer, (method, generic_env)));
            if !is_overridden {
                search.hits.push(hit);
                search.methods.push((method, generic_env));
            }
        }
        false
    }
}

fn is_private(resolver: &mut Resolver, holder: DefRef, member: &Binding) -> bool {
    let declared = member.def.get().or(member.field.get());
    declared.is_some_and(|def| resolver.def(holder.with(def)).visibility == Visibility::Private)
}

/// Whether it is called with a list of arguments, and so may have overloads.
pub fn is_method(resolver: &mut Resolver, definition: DefRef) -> bool {
    matches!(
        resolver.kind(definition),
        Kind::Method | Kind::Function | Kind::Signature
    )
}

pub fn builtin_class(resolver: &mut Resolver, name: &'static str) -> Option<DefRef> {
    let hits = resolver.builtin(Name::new(name), Space::TYPE);
    hits.first()?.definition()
}

/// The one method without a body, if `ty` is a Java interface that has just one. A lambda stands
/// for that.
pub fn functional_method<'s>(resolver: &mut Resolver<'s>, ty: Ty<'s>) -> Ty<'s> {
    let Ty::Instance(interface, env) = ty else {
        return Ty::Unknown;
    };
    if resolver.kind(interface) != Kind::Interface {
        return Ty::Unknown;
    }
    let facts = resolver.facts(interface.file);
    let bindings = facts.def(interface.def).bindings.of(facts.bindings);
    let mut declared = bindings.iter().filter(|binding| {
        let is_abstract = |def| facts.def(def).flags.contains(DefFlags::ABSTRACT);
        binding.def.get().is_some_and(is_abstract)
            && !matches!(facts.text(binding.name), "equals" | "hashCode" | "toString")
    });
    match (declared.next(), declared.next()) {
        (Some(only), None) => resolver.type_of_def(interface.with(only.def), env, Access::Instance),
        (Some(_), Some(_)) => Ty::Unknown,
        (None, _) => resolver.step(Ty::Unknown, |resolver| {
            let bases = resolver.bases(interface).iter();
            let mut inherited = bases.map(|&base| {
                let base = resolver.substitute(base, env);
                functional_method(resolver, base)
            });
            inherited
                .find(|method| method.is_known())
                .unwrap_or(Ty::Unknown)
        }),
    }
}

/// What calling a value runs, if its type is a C# delegate.
pub fn delegate_method<'s>(resolver: &mut Resolver<'s>, ty: Ty<'s>, args: Arguments<'s>) -> Ty<'s> {
    match ty {
        Ty::Instance(class, _)
            if resolver.kind(class) == Kind::Type || resolver.is_in_stub(class) =>
        {
            let args = Arguments::none(args.file);
            resolver.call_member(ty, args)
        }
        _ => Ty::Unknown,
    }
}
