//! Rust: methods in `impl` blocks, traits in scope, dereferencing, and variants under `cfg`.
//!
//! References are not told from what they point to.

mod calls;
mod crowded;
mod impl_index;
mod impl_key;
mod impls;
mod library;
mod methods;
mod trait_scope;

use crate::engine::calls::Arguments;
use crate::engine::members::MemberQuery;
use crate::engine::modules::GlobViewpoint;
use crate::engine::packaged::Packaged;
use crate::engine::resolver::Resolver;
use crate::engine::semantics::Semantics;
use crate::engine::ty::{DefRef, Env, Hits, Library, LibraryKind, Ty, type_argument};
use crate::engine::world::World;
use crate::engine::world_view::WorldView;
use crate::tracking::AnyIndex;
use foreword_graph::FileId;
use foreword_graph::facts::{Ancestry, Binding, Def, Expr, ExprId, Name, Space, Tick};
use impl_index::ImplIndex;
use methods::{DEREF_TARGET, ReceiverForm};

/// How many modules above a glob import are searched for the one that it imports.
const MAX_MODULE_DEPTH: u32 = 32;

#[derive(Default)]
pub struct Rust {
    impls: ImplIndex,
}

impl Semantics for Rust {
    fn packaged(&self) -> Option<&dyn Packaged> {
        None
    }

    fn build_index(&self, world: &World) {
        self.impls.build(world);
    }

    fn indexes(&self) -> Vec<&dyn AnyIndex> {
        self.impls.indexes()
    }

    // Names and imports

    /// The extractor makes an item visible from the start of its block.
    fn functions_see_finished_module(&self) -> bool {
        false
    }

    /// A glob import may stand in any block.
    fn name_without_binding<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        scope: DefRef,
        name: Name<'s>,
        space: Space,
        at: Tick,
    ) -> Hits<'s> {
        resolver.through_globs(scope, name, space, GlobViewpoint::Inside(at))
    }

    fn merges_declarations(&self) -> bool {
        false
    }

    /// `cfg` is not evaluated, so all variants are indexed.
    fn has_build_variants(&self) -> bool {
        true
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

    /// A module and a function may share a name.
    fn modules_are_values(&self) -> bool {
        false
    }

    /// A `use` binds its name only in the namespaces that its target has.
    fn dead_import_hides_name(&self) -> bool {
        false
    }

    fn import_paths_follow_aliases(&self) -> bool {
        true
    }

    /// A private item is visible in its module and in all modules inside that.
    fn glob_sees_private(&self, resolver: &mut Resolver, scope: DefRef, module: DefRef) -> bool {
        (0..MAX_MODULE_DEPTH)
            .map_while(|steps| resolver.module_above(scope, Ancestry::Up(steps)))
            .any(|above| above == module)
    }

    // Members

    fn member_of_value<'s>(&self, resolver: &mut Resolver<'s>, query: MemberQuery<'s>) -> Hits<'s> {
        self.impls.through_derefs(resolver, query)
    }

    fn member_of_type<'s>(&self, resolver: &mut Resolver<'s>, query: MemberQuery<'s>) -> Hits<'s> {
        let ty = query.receiver;
        // `T::Item` may depend on the bounds of `T`, or on what is later given for it.
        if query.space == Space::TYPE && !matches!(ty, Ty::Instance(..)) {
            let associated = resolver.associated_type(query.file, ty, query.name);
            return resolver.plain(resolver.meta(associated));
        }
        resolver.lookup(ty, query)
    }

    /// The repository may implement its own traits for a library's type.
    fn member_of_library<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        library: &'s Library<'s>,
        query: MemberQuery<'s>,
    ) -> Hits<'s> {
        if library.kind != LibraryKind::Item {
            return self.member_of_value(resolver, query);
        }
        let instance = resolver.library_instance(library);
        let query = MemberQuery::on_type(query.file, instance, query.name, query.space);
        match self.attached_members(resolver, instance, query) {
            [] => resolver.library_member(library, query.name, query.space),
            attached => attached,
        }
    }

    fn attached_members<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        ty: Ty<'s>,
        query: MemberQuery<'s>,
    ) -> Hits<'s> {
        self.impls.in_impls(resolver, ty, query, ReceiverForm::Any)
    }

    fn undeclared_associated_type<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        file: FileId,
        ty: Ty<'s>,
        name: Name<'s>,
    ) -> Ty<'s> {
        match ty {
            Ty::Library(library) => library::associated_type(library, name),
            // A standard pointer, such as a `Box`, has the associated types of what it points to.
            Ty::Instance(pointer, _) if resolver.is_in_stub(pointer) && name != DEREF_TARGET => {
                let target = resolver.follow_protocol(file, ty, resolver.family.deref);
                resolver.associated_type(file, target, name)
            }
            _ => Ty::Unknown,
        }
    }

    /// The `impl` blocks, and what the type dereferences to, must be searched first.
    fn may_inherit_from_library(&self, _: Name) -> bool {
        false
    }

    fn declares_member(&self, _: &Binding) -> bool {
        true
    }

    fn separates_statics(&self) -> bool {
        false
    }

    fn tuples_are_lists(&self) -> bool {
        false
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
        resolver: &mut Resolver<'s>,
        callee: ExprId,
        hits: Hits<'s>,
        args: Arguments<'s>,
    ) -> Hits<'s> {
        self.impls.select_callee(resolver, callee, hits, args)
    }

    /// Several `impl` blocks may give a type one method name, and then the arguments decide.
    fn type_of_callee<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        callee: ExprId,
        args: Arguments<'s>,
    ) -> Ty<'s> {
        if !matches!(resolver.facts(args.file).expr(callee), Expr::Member { .. }) {
            return resolver.eval(args.file, callee);
        }
        let hits = resolver.callee_hits(callee, args);
        resolver.type_of(hits)
    }

    fn may_run_each<'s>(&self, resolver: &mut Resolver<'s>, hits: Hits<'s>) -> bool {
        calls::are_cfg_variants(resolver, hits)
    }

    /// As in a call of a `Box<dyn Fn()>`.
    fn call_delegate<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        value: Ty<'s>,
        args: Arguments<'s>,
    ) -> Ty<'s> {
        resolver.follow_protocol(args.file, value, resolver.family.deref)
    }

    fn has_callable_objects(&self) -> bool {
        false
    }

    fn has_overload_signatures(&self) -> bool {
        false
    }

    fn takes_receiver_as_argument(&self) -> bool {
        true
    }

    /// The type arguments come from matching the receiver with the `impl` block.
    fn infers_from_receiver(&self) -> bool {
        false
    }

    fn type_made_by<'p>(&self, function_path: &'p str) -> Option<&'p str> {
        library::type_made_by(function_path)
    }

    // Types

    /// As in `dyn Any`.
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
        resolver.union_of(pattern.options(), |resolver, pattern| {
            destructured(resolver, value, pattern)
        })
    }

    fn awaited<'s>(&self, resolver: &mut Resolver<'s>, file: FileId, value: Ty<'s>) -> Ty<'s> {
        resolver.follow_protocol(file, value, resolver.family.awaited)
    }

    fn implements<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        ty: Ty<'s>,
        interface: DefRef,
    ) -> Option<Env<'s>> {
        self.impls.trait_arguments(resolver, ty, interface)
    }

    fn is_nominal(&self, _: &Def) -> bool {
        true
    }

    fn type_arguments_conflict<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        wanted: Env<'s>,
        given: Env<'s>,
    ) -> bool {
        wanted.iter().any(|&(slot, wanted_arg)| {
            type_argument(given, slot)
                .is_some_and(|given_arg| resolver.conflicts(wanted_arg, given_arg))
        })
    }

    fn library_types_conflict<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        wanted: &Library<'s>,
        given: &Library<'s>,
    ) -> bool {
        if wanted.kind != given.kind {
            return false;
        }
        !library::may_be_same(wanted, given)
            || self.type_arguments_conflict(resolver, wanted.args, given.args)
    }

    // Routes

    fn passes_options_as_object(&self) -> bool {
        false
    }

    fn call_before_router_is_middleware(&self) -> bool {
        false
    }

    fn applies_decorators_by_call(&self) -> bool {
        false
    }

    fn view_method(&self) -> Option<&'static str> {
        None
    }

    /// `#[macro_use] extern crate` in the crate's root brings in all macros of a package.
    fn sees_decorators_of(&self, world: WorldView, file: FileId, packages: &[&str]) -> bool {
        let root = world.facts(world.root(file));
        root.imports
            .iter()
            .any(|import| packages.contains(&root.text(import.specifier)))
    }
}

/// The struct or variant that a pattern names, with the type arguments of the value it matched.
fn destructured<'s>(resolver: &mut Resolver<'s>, value: Ty<'s>, pattern: Ty<'s>) -> Ty<'s> {
    let Ty::Meta(&Ty::Instance(struct_or_variant, _)) = pattern else {
        return value;
    };
    let class = resolver.class_of(struct_or_variant);
    resolver.union_of(value.options(), |resolver, option| {
        let env = match option {
            Ty::Instance(actual, env) if actual == class => env,
            // A library's alias of a generic enum, such as its own `Result`, keeps the order.
            Ty::Library(alias) => resolver.bind_type_params(class, alias.args),
            _ => resolver.bind_type_params(class, &[]),
        };
        Ty::Instance(struct_or_variant, env)
    })
}
