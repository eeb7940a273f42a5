//! Python: late binding of names, fields that are made by assignment, and `TypeVar`s.

use crate::engine::calls::Arguments;
use crate::engine::members::MemberQuery;
use crate::engine::names::MAX_ASSIGNMENTS;
use crate::engine::packaged::Packaged;
use crate::engine::resolver::{MemoKey, Resolver};
use crate::engine::semantics::Semantics;
use crate::engine::ty::{DefRef, Env, Hit, Hits, Library, Ty};
use crate::engine::world::World;
use crate::engine::world_view::WorldView;
use crate::tracking::AnyIndex;
use foreword_graph::FileId;
use foreword_graph::facts::{Binding, BindingFlags, Def, Expr, ExprId, Name, Space, Tick};

pub struct Python;

impl Semantics for Python {
    fn packaged(&self) -> Option<&dyn Packaged> {
        None
    }

    /// A class has all its members in its own body, so there is nothing to index.
    fn build_index(&self, _: &World) {}

    fn indexes(&self) -> Vec<&dyn AnyIndex> {
        Vec::new()
    }

    // Names and imports

    fn functions_see_finished_module(&self) -> bool {
        true
    }

    /// A name that a function assigns anywhere is local to it, even before that line.
    fn name_without_binding<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        scope: DefRef,
        name: Name<'s>,
        space: Space,
        _: Tick,
    ) -> Hits<'s> {
        if !resolver.kind(scope).is_function() {
            return &[];
        }
        let mut hits = resolver.list();
        let bindings = resolver.bindings(scope, name.key);
        for binding in resolver.first_of(bindings, MAX_ASSIGNMENTS) {
            if binding.space.intersects(space) && !binding.flags.contains(BindingFlags::CONFINED) {
                resolver.follow_alias(Hit::new(scope.file, binding), space, &mut hits);
            }
        }
        hits.into_bump_slice()
    }

    fn merges_declarations(&self) -> bool {
        false
    }

    fn has_build_variants(&self) -> bool {
        false
    }

    fn variables_keep_their_types(&self) -> bool {
        false
    }

    fn properties_have_bare_names(&self) -> bool {
        false
    }

    fn fields_override(&self) -> bool {
        true
    }

    fn bases_are_written_alike(&self) -> bool {
        false
    }

    fn calls_make_instances(&self) -> bool {
        true
    }

    fn modules_are_values(&self) -> bool {
        true
    }

    fn dead_import_hides_name(&self) -> bool {
        true
    }

    fn import_paths_follow_aliases(&self) -> bool {
        false
    }

    fn glob_sees_private(&self, _: &mut Resolver, _: DefRef, _: DefRef) -> bool {
        false
    }

    // Members

    fn member_of_value<'s>(&self, resolver: &mut Resolver<'s>, query: MemberQuery<'s>) -> Hits<'s> {
        resolver.lookup(query.receiver, query)
    }

    fn member_of_type<'s>(&self, resolver: &mut Resolver<'s>, query: MemberQuery<'s>) -> Hits<'s> {
        resolver.lookup(query.receiver, query)
    }

    fn member_of_library<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        library: &'s Library<'s>,
        query: MemberQuery<'s>,
    ) -> Hits<'s> {
        resolver.library_member(library, query.name, query.space)
    }

    fn attached_members<'s>(
        &self,
        _: &mut Resolver<'s>,
        _: Ty<'s>,
        _: MemberQuery<'s>,
    ) -> Hits<'s> {
        &[]
    }

    fn undeclared_associated_type<'s>(
        &self,
        _: &mut Resolver<'s>,
        _: FileId,
        _: Ty<'s>,
        _: Name<'s>,
    ) -> Ty<'s> {
        Ty::Unknown
    }

    fn may_inherit_from_library(&self, _: Name) -> bool {
        true
    }

    /// `self.name = value` declares nothing, so a base's annotation of the field beats it.
    fn declares_member(&self, binding: &Binding) -> bool {
        binding.def.get().is_some() || binding.ty.get().is_some()
    }

    fn separates_statics(&self) -> bool {
        false
    }

    fn tuples_are_lists(&self) -> bool {
        true
    }

    fn props_member(&self) -> Option<Name<'static>> {
        None
    }

    fn sets_fields_from_literal(&self, _: Name) -> bool {
        false
    }

    // Calls

    fn select_callee<'s>(
        &self,
        _: &mut Resolver<'s>,
        _: ExprId,
        hits: Hits<'s>,
        _: Arguments<'s>,
    ) -> Hits<'s> {
        hits
    }

    fn type_of_callee<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        callee: ExprId,
        args: Arguments<'s>,
    ) -> Ty<'s> {
        resolver.eval(args.file, callee)
    }

    /// Several meanings come from the branches that assign a name, or from a union.
    fn may_run_each<'s>(&self, _: &mut Resolver<'s>, _: Hits<'s>) -> bool {
        true
    }

    fn call_delegate<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        value: Ty<'s>,
        args: Arguments<'s>,
    ) -> Ty<'s> {
        resolver.call_member(value, args)
    }

    fn has_callable_objects(&self) -> bool {
        true
    }

    fn has_overload_signatures(&self) -> bool {
        true
    }

    fn takes_receiver_as_argument(&self) -> bool {
        true
    }

    /// As in `def copy(self: T) -> T`.
    fn infers_from_receiver(&self) -> bool {
        true
    }

    fn type_made_by<'p>(&self, _: &'p str) -> Option<&'p str> {
        None
    }

    // Types

    fn is_top_type(&self, name: &str) -> bool {
        name == "Any"
    }

    fn indexing_applies_type_arguments(&self) -> bool {
        true
    }

    /// A class takes the `TypeVar`s that its bases mention.
    fn implicit_type_params<'s>(&self, resolver: &mut Resolver<'s>, class: DefRef) -> &'s [Ty<'s>] {
        resolver.memoize_list(MemoKey::ImplicitTypeParams(class), |resolver| {
            let facts = resolver.facts(class.file);
            let mut params = resolver.list::<Ty>();
            // `Generic[...]`, which sets their order, is the last base.
            for &base in facts.list(facts.def(class.def).bases).iter().rev() {
                let Expr::Apply { args, .. } = facts.expr(base) else {
                    continue;
                };
                for &arg in facts.list(args) {
                    if let Ty::Meta(&param @ Ty::Param(_)) = resolver.eval(class.file, arg)
                        && !params.iter().any(|known| known.same(param))
                    {
                        params.push(param);
                    }
                }
            }
            params.into_bump_slice()
        })
    }

    /// A `TypeVar` is a variable of its module.
    fn has_free_type_variables(&self) -> bool {
        true
    }

    fn narrows_assignments(&self) -> bool {
        true
    }

    fn matched<'s>(&self, resolver: &mut Resolver<'s>, value: Ty<'s>, pattern: Ty<'s>) -> Ty<'s> {
        resolver.narrow_to_classes(value, pattern)
    }

    fn awaited<'s>(&self, resolver: &mut Resolver<'s>, file: FileId, value: Ty<'s>) -> Ty<'s> {
        resolver.follow_protocol(file, value, resolver.family.awaited)
    }

    /// A class that only has the methods of a `Protocol` is not matched with it.
    fn implements<'s>(&self, _: &mut Resolver<'s>, _: Ty<'s>, _: DefRef) -> Option<Env<'s>> {
        None
    }

    /// A class with no members, such as `object`, may stand for any value.
    fn is_nominal(&self, class: &Def) -> bool {
        class.bindings.len > 0
    }

    /// Variance is not known, so different type arguments rule nothing out.
    fn type_arguments_conflict<'s>(&self, _: &mut Resolver<'s>, _: Env<'s>, _: Env<'s>) -> bool {
        false
    }

    /// One class of a library may derive from another.
    fn library_types_conflict<'s>(
        &self,
        _: &mut Resolver<'s>,
        _: &Library<'s>,
        _: &Library<'s>,
    ) -> bool {
        false
    }

    // Routes

    fn passes_options_as_object(&self) -> bool {
        false
    }

    fn call_before_router_is_middleware(&self) -> bool {
        false
    }

    fn applies_decorators_by_call(&self) -> bool {
        true
    }

    /// Django and Flask both name it so.
    fn view_method(&self) -> Option<&'static str> {
        Some("as_view")
    }

    fn sees_decorators_of(&self, _: WorldView, _: FileId, _: &[&str]) -> bool {
        false
    }
}
