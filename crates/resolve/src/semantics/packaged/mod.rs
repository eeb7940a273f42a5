//! Go, Java and C#: every name has a declared type, and files declare into packages.
//!
//! They answer most of the engine's questions alike, so they share one [`Semantics`]. `index` lists
//! what the packages hold. `go` and `interfaces` have Go's rules, and the other modules those of
//! Java and C#, which differ only in details.

mod access;
mod calls;
mod conversions;
mod dialect;
mod extensions;
mod go;
mod index;
mod interfaces;
mod libraries;
mod members;
mod names;
mod overloads;
mod rules;
mod signatures;

use crate::engine::calls::Arguments;
use crate::engine::members::MemberQuery;
use crate::engine::packaged::{Inheritance, Packaged};
use crate::engine::resolver::Resolver;
use crate::engine::semantics::Semantics;
use crate::engine::ty::{DefRef, Env, Hits, Library, Ty};
use crate::engine::world::World;
use crate::engine::world_view::WorldView;
use crate::tracking::AnyIndex;
use foreword_graph::FileId;
use foreword_graph::facts::{Binding, Def, ExprId, Import, Name, Space, Tick};
use foreword_graph::links::LocatedImport;
use index::PackageIndex;

pub use dialect::Dialect;
pub use rules::Rules;

impl Packaged for Rules {
    fn unbound_name<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        file: FileId,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s> {
        if resolver.world.is_stub(file) {
            let own = resolver.at_top_of_stub(file, name, space);
            if !own.is_empty() {
                return own;
            }
            return self.in_libraries(resolver, file, name, space);
        }
        match self.dialect {
            Dialect::Go => self.name_in_go_package(resolver, file, name, space),
            Dialect::Java | Dialect::CSharp => self.name_at_top(resolver, file, name, space),
        }
    }

    fn member_of_package<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        file: FileId,
        package: &'s str,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s> {
        let own = self.in_package(resolver, file, package, name, space);
        if !own.is_empty() || self.dialect == Dialect::Go {
            return own;
        }
        // A library may declare into the same namespace, as all do into `com`.
        self.in_library_package(resolver, package, name, space)
    }

    fn imported<'s>(&self, resolver: &mut Resolver<'s>, file: FileId, import: &Import) -> Hits<'s> {
        match self.dialect {
            Dialect::Go => {
                let module = resolver.world.locate(file, import);
                resolver.plain(resolver.type_of_module(module))
            }
            Dialect::Java | Dialect::CSharp => self.follow_import(resolver, file, import),
        }
    }

    fn locate_import(&self, resolver: &mut Resolver, import: &Import) -> LocatedImport {
        match self.dialect {
            Dialect::Go => self.locate_go_import(resolver, import),
            Dialect::Java | Dialect::CSharp => self.locate_by_name(resolver, import),
        }
    }

    fn parts<'s>(&self, resolver: &mut Resolver<'s>, class: DefRef) -> &'s [DefRef] {
        match self.dialect {
            Dialect::CSharp => self.partial_declarations(resolver, class),
            Dialect::Go | Dialect::Java => &[],
        }
    }

    fn inheritance(&self, resolver: &mut Resolver, method: DefRef) -> Vec<Inheritance> {
        match self.dialect {
            Dialect::Go => self.implemented_interfaces(resolver, method),
            Dialect::Java | Dialect::CSharp => self.overridden(resolver, method),
        }
    }

    fn arithmetic<'s>(&self, resolver: &mut Resolver<'s>, left: Ty<'s>, right: Ty<'s>) -> Ty<'s> {
        match self.dialect {
            // Both operands have one type, unless one is a constant without any.
            Dialect::Go if matches!(right, Ty::Instance(..)) => right,
            Dialect::Go => left.or_else(|| right),
            Dialect::Java | Dialect::CSharp => self.promoted(resolver, left, right),
        }
    }

    fn applied<'s>(&self, resolver: &mut Resolver<'s>, instance: Ty<'s>) -> Ty<'s> {
        match self.dialect {
            Dialect::CSharp => conversions::without_nullable_reference(resolver, instance),
            Dialect::Go | Dialect::Java => instance,
        }
    }
}

impl Semantics for Rules {
    fn packaged(&self) -> Option<&dyn Packaged> {
        Some(self)
    }

    fn build_index(&self, world: &World) {
        self.index
            .get_or_init(|| PackageIndex::build(world, self.dialect));
    }

    fn indexes(&self) -> Vec<&dyn AnyIndex> {
        self.index().indexes()
    }

    // Names and imports

    /// What a package declares has no order, and is found through the index.
    fn functions_see_finished_module(&self) -> bool {
        false
    }

    fn name_without_binding<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        scope: DefRef,
        name: Name<'s>,
        space: Space,
        _: Tick,
    ) -> Hits<'s> {
        match self.dialect {
            Dialect::Go => &[],
            Dialect::Java | Dialect::CSharp => self.name_in_scope(resolver, scope, name, space),
        }
    }

    fn merges_declarations(&self) -> bool {
        false
    }

    fn has_build_variants(&self) -> bool {
        false
    }

    fn variables_keep_their_types(&self) -> bool {
        true
    }

    fn properties_have_bare_names(&self) -> bool {
        self.dialect == Dialect::CSharp
    }

    fn fields_override(&self) -> bool {
        false
    }

    fn bases_are_written_alike(&self) -> bool {
        true
    }

    fn calls_make_instances(&self) -> bool {
        false
    }

    fn modules_are_values(&self) -> bool {
        true
    }

    fn dead_import_hides_name(&self) -> bool {
        self.dialect == Dialect::Go
    }

    fn import_paths_follow_aliases(&self) -> bool {
        false
    }

    fn glob_sees_private(&self, _: &mut Resolver, _: DefRef, _: DefRef) -> bool {
        false
    }

    // Members

    fn member_of_value<'s>(&self, resolver: &mut Resolver<'s>, query: MemberQuery<'s>) -> Hits<'s> {
        match self.dialect {
            Dialect::Go => self.selected(resolver, query),
            Dialect::Java | Dialect::CSharp => self.member(resolver, query.receiver, query),
        }
    }

    /// A type offers the members of its instances too, as in Go's `Cart.Add` or Java's `Cart::add`.
    fn member_of_type<'s>(&self, resolver: &mut Resolver<'s>, query: MemberQuery<'s>) -> Hits<'s> {
        self.member_of_value(resolver, query)
    }

    fn member_of_library<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        library: &'s Library<'s>,
        query: MemberQuery<'s>,
    ) -> Hits<'s> {
        libraries::member(resolver, library, query.name, query.space)
    }

    /// [`Self::member_of_value`] finds all members itself.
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
        match self.dialect {
            Dialect::Go => hits,
            Dialect::Java | Dialect::CSharp => self.select(resolver, callee, hits, args),
        }
    }

    fn type_of_callee<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        callee: ExprId,
        args: Arguments<'s>,
    ) -> Ty<'s> {
        if self.dialect == Dialect::Go || args.is_new {
            return resolver.eval(args.file, callee);
        }
        self.type_of_method(resolver, callee, args)
    }

    /// Several are left if each is for another platform, or stands in another branch of an `#if`.
    fn may_run_each<'s>(&self, resolver: &mut Resolver<'s>, hits: Hits<'s>) -> bool {
        match self.dialect {
            Dialect::Go => true,
            Dialect::Java => false,
            Dialect::CSharp => self.are_variants(resolver, hits),
        }
    }

    fn call_delegate<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        value: Ty<'s>,
        args: Arguments<'s>,
    ) -> Ty<'s> {
        match self.dialect {
            Dialect::Go => go::underlying(resolver, value),
            Dialect::Java => members::functional_method(resolver, value),
            Dialect::CSharp => members::delegate_method(resolver, value, args),
        }
    }

    fn has_callable_objects(&self) -> bool {
        true
    }

    /// Each overload has its own body, and [`Self::select_callee`] picks among them.
    fn has_overload_signatures(&self) -> bool {
        false
    }

    fn takes_receiver_as_argument(&self) -> bool {
        true
    }

    fn infers_from_receiver(&self) -> bool {
        true
    }

    fn type_made_by<'p>(&self, _: &'p str) -> Option<&'p str> {
        None
    }

    // Types

    fn is_top_type(&self, name: &str) -> bool {
        match self.dialect {
            Dialect::Go => matches!(name, "any" | "comparable"),
            Dialect::Java => false,
            Dialect::CSharp => name == "dynamic",
        }
    }

    fn indexing_applies_type_arguments(&self) -> bool {
        self.dialect == Dialect::Go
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

    /// A pattern declares a new variable, and narrows none.
    fn matched<'s>(&self, _: &mut Resolver<'s>, value: Ty<'s>, _: Ty<'s>) -> Ty<'s> {
        value
    }

    fn awaited<'s>(&self, resolver: &mut Resolver<'s>, file: FileId, value: Ty<'s>) -> Ty<'s> {
        resolver.follow_protocol(file, value, resolver.family.awaited)
    }

    fn implements<'s>(&self, _: &mut Resolver<'s>, _: Ty<'s>, _: DefRef) -> Option<Env<'s>> {
        None
    }

    fn is_nominal(&self, _: &Def) -> bool {
        true
    }

    /// `conversions` judges arguments, so the engine's coarser test is never asked.
    fn type_arguments_conflict<'s>(&self, _: &mut Resolver<'s>, _: Env<'s>, _: Env<'s>) -> bool {
        false
    }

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
        false
    }

    fn view_method(&self) -> Option<&'static str> {
        None
    }

    fn sees_decorators_of(&self, _: WorldView, _: FileId, _: &[&str]) -> bool {
        false
    }
}
