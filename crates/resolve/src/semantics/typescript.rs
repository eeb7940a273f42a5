//! TypeScript and JavaScript: merged declarations, index signatures, and `await` of any value.

use crate::engine::calls::Arguments;
use crate::engine::members::MemberQuery;
use crate::engine::packaged::Packaged;
use crate::engine::resolver::Resolver;
use crate::engine::semantics::Semantics;
use crate::engine::ty::{DefRef, Env, Hits, Library, Ty, is_library_guess};
use crate::engine::world::World;
use crate::engine::world_view::WorldView;
use crate::tracking::AnyIndex;
use foreword_grammars::family::ANY_MEMBER;
use foreword_graph::FileId;
use foreword_graph::facts::{Binding, Def, ExprId, Name, Space, Tick};

pub struct TypeScript;

impl Semantics for TypeScript {
    fn packaged(&self) -> Option<&dyn Packaged> {
        None
    }

    /// The locator already lists the global declarations, so there is nothing to index.
    fn build_index(&self, _: &World) {}

    fn indexes(&self) -> Vec<&dyn AnyIndex> {
        Vec::new()
    }

    // Names and imports

    /// The extractor hoists declarations itself.
    fn functions_see_finished_module(&self) -> bool {
        false
    }

    fn name_without_binding<'s>(
        &self,
        _: &mut Resolver<'s>,
        _: DefRef,
        _: Name<'s>,
        _: Space,
        _: Tick,
    ) -> Hits<'s> {
        &[]
    }

    fn merges_declarations(&self) -> bool {
        true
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

    /// A name that a type does not list falls to its index signature.
    fn member_of_value<'s>(&self, resolver: &mut Resolver<'s>, query: MemberQuery<'s>) -> Hits<'s> {
        let listed = resolver.lookup(query.receiver, query);
        let is_declared = !listed.is_empty() && !is_library_guess(listed);
        if is_declared || is_synthetic(query.name) {
            return listed;
        }
        let indexed = resolver.lookup(
            query.receiver,
            MemberQuery {
                name: ANY_MEMBER,
                ..query
            },
        );
        if indexed.is_empty() { listed } else { indexed }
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

    fn may_inherit_from_library(&self, name: Name) -> bool {
        !is_synthetic(name)
    }

    fn declares_member(&self, _: &Binding) -> bool {
        true
    }

    fn separates_statics(&self) -> bool {
        true
    }

    fn tuples_are_lists(&self) -> bool {
        true
    }

    fn props_member(&self) -> Option<Name<'static>> {
        Some(Name::new("props"))
    }

    /// The models of Sequelize, TypeORM and their like have these.
    fn sets_fields_from_literal(&self, method: Name) -> bool {
        matches!(
            method.text,
            "build" | "create" | "set" | "update" | "upsert"
        )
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

    /// A parameter `this` only declares a type.
    fn takes_receiver_as_argument(&self) -> bool {
        false
    }

    /// As in `clone<T>(this: T): T`.
    fn infers_from_receiver(&self) -> bool {
        true
    }

    fn type_made_by<'p>(&self, _: &'p str) -> Option<&'p str> {
        None
    }

    // Types

    /// The keyword `any` never gets here. Libraries give this name to their widest type.
    fn is_top_type(&self, name: &str) -> bool {
        name == "Any"
    }

    fn indexing_applies_type_arguments(&self) -> bool {
        false
    }

    fn implicit_type_params<'s>(&self, _: &mut Resolver<'s>, _: DefRef) -> &'s [Ty<'s>] {
        &[]
    }

    fn has_free_type_variables(&self) -> bool {
        false
    }

    fn narrows_assignments(&self) -> bool {
        false
    }

    fn matched<'s>(&self, resolver: &mut Resolver<'s>, value: Ty<'s>, pattern: Ty<'s>) -> Ty<'s> {
        resolver.narrow_to_classes(value, pattern)
    }

    /// Awaiting a plain value gives that value, and a promise of a promise is unwrapped twice.
    fn awaited<'s>(&self, resolver: &mut Resolver<'s>, file: FileId, value: Ty<'s>) -> Ty<'s> {
        let protocol = resolver.family.awaited;
        match resolver.follow_protocol(file, value, protocol) {
            Ty::Unknown => value,
            inner @ (Ty::Instance(..) | Ty::Union(_)) => {
                resolver.union_of(inner.options(), |resolver, option| {
                    resolver
                        .follow_protocol(file, option, protocol)
                        .or_else(|| option)
                })
            }
            inner => inner,
        }
    }

    /// A class that only has the members of an interface is not matched with it.
    fn implements<'s>(&self, _: &mut Resolver<'s>, _: Ty<'s>, _: DefRef) -> Option<Env<'s>> {
        None
    }

    /// Types are structural, so any value fits a class with no members.
    fn is_nominal(&self, class: &Def) -> bool {
        class.bindings.len > 0
    }

    /// Variance is not known, so different type arguments rule nothing out.
    fn type_arguments_conflict<'s>(&self, _: &mut Resolver<'s>, _: Env<'s>, _: Env<'s>) -> bool {
        false
    }

    /// One type of a library may have all members of another.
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
        true
    }

    /// As in `app.use(cors(), router)`.
    fn call_before_router_is_middleware(&self) -> bool {
        true
    }

    fn applies_decorators_by_call(&self) -> bool {
        false
    }

    fn view_method(&self) -> Option<&'static str> {
        None
    }

    fn sees_decorators_of(&self, _: WorldView, _: FileId, _: &[&str]) -> bool {
        false
    }
}

/// Whether the extractor made the name up, as it does for calling, indexing and awaiting. A type
/// has such a member only if it declares it.
fn is_synthetic(name: Name) -> bool {
    name.text.starts_with("__") || name.text.ends_with("()") || name.text.starts_with('[')
}
