//! The questions that the engine asks of a typed language.

use super::calls::Arguments;
use super::members::MemberQuery;
use super::packaged::Packaged;
use super::resolver::Resolver;
use super::ty::{DefRef, Env, Hits, Library, Ty};
use super::world::World;
use super::world_view::WorldView;
use crate::tracking::AnyIndex;
use foreword_graph::FileId;
use foreword_graph::facts::{Binding, Def, ExprId, Name, Space, Tick};

/// The rules of one typed language, wherever the languages differ.
///
/// No method has a default, so the compiler lists all that a new language must decide. A method
/// that takes the resolver is a hook: the language does that part of a lookup itself, with the
/// resolver's methods. It must read other files only through the resolver, which records them.
pub trait Semantics: Send + Sync {
    /// Its further rules, if its files declare into packages and are no modules themselves.
    fn packaged(&self) -> Option<&dyn Packaged>;

    /// Indexes what any file may add to a definition in another, such as methods. It runs once,
    /// before any file is resolved.
    fn build_index(&self, world: &World);

    /// The indexes that [`Self::build_index`] made, in which an update looks keys up again.
    fn indexes(&self) -> Vec<&dyn AnyIndex>;

    // Names and imports

    /// Whether a function sees its module's names as they are once the module has run, and not as
    /// they are where the function is written.
    fn functions_see_finished_module(&self) -> bool;

    /// What a name means in a scope inside a module, when none of that scope's bindings of it is
    /// in force at the moment `at`. With no hits, the search goes on in the scope around it.
    fn name_without_binding<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        scope: DefRef,
        name: Name<'s>,
        space: Space,
        at: Tick,
    ) -> Hits<'s>;

    /// Whether declarations of one name add up to one thing, as an interface and a namespace may.
    /// Otherwise the name means any one of them.
    fn merges_declarations(&self) -> bool;

    /// Whether a field or a glob import may give a name that another already gives, because the
    /// two belong to different build configurations. Then all count, and otherwise only one.
    fn has_build_variants(&self) -> bool;

    /// Whether a variable has one type for life, whatever is assigned to it later.
    fn variables_keep_their_types(&self) -> bool;

    /// Whether the bare name of a property stands for its value, and not for the property itself.
    fn properties_have_bare_names(&self) -> bool;

    /// Whether a field is one with that of its name in a base, and does not just hide it.
    fn fields_override(&self) -> bool;

    /// Whether a base may be a class or an interface, with nothing in its spelling to tell which.
    fn bases_are_written_alike(&self) -> bool;

    /// Whether a call without `new`, of a library's name that looks like a class's, makes an instance.
    fn calls_make_instances(&self) -> bool;

    /// Whether the name of a module is found where a value is wanted, and not only among types.
    fn modules_are_values(&self) -> bool;

    /// Whether an import that leads nowhere still hides the names of the scopes around it.
    fn dead_import_hides_name(&self) -> bool;

    /// Whether an import depends on the last module in its path, however that came into the one
    /// before it. Otherwise only a child module counts, and not one that its parent imports.
    fn import_paths_follow_aliases(&self) -> bool;

    /// Whether a glob import in `scope` brings in the private names of `module`.
    fn glob_sees_private(&self, resolver: &mut Resolver, scope: DefRef, module: DefRef) -> bool;

    // Members

    /// `value.name`, where `query.receiver` is the type of the value.
    fn member_of_value<'s>(&self, resolver: &mut Resolver<'s>, query: MemberQuery<'s>) -> Hits<'s>;

    /// `Type.name`, where `query.receiver` is the type of that type's instances.
    fn member_of_type<'s>(&self, resolver: &mut Resolver<'s>, query: MemberQuery<'s>) -> Hits<'s>;

    /// A member of something in a library that no stub declares, which is also `query.receiver`.
    fn member_of_library<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        library: &'s Library<'s>,
        query: MemberQuery<'s>,
    ) -> Hits<'s>;

    /// The members that `ty` is given outside its own declaration.
    fn attached_members<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        ty: Ty<'s>,
        query: MemberQuery<'s>,
    ) -> Hits<'s>;

    /// The associated type `name` of a type that has no declaration of it.
    fn undeclared_associated_type<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        file: FileId,
        ty: Ty<'s>,
        name: Name<'s>,
    ) -> Ty<'s>;

    /// Whether a class that lacks this member is taken to inherit it from its base in a library.
    fn may_inherit_from_library(&self, name: Name) -> bool;

    /// Whether a binding in a class declares its member. If it only assigns the member, the bases
    /// are searched for a declaration.
    fn declares_member(&self, binding: &Binding) -> bool;

    /// Whether a class and its instances share no members.
    fn separates_statics(&self) -> bool;

    /// Whether a tuple has the members and the bases of a list of its items.
    fn tuples_are_lists(&self) -> bool;

    /// The member in which a class that is used as a tag keeps that tag's attributes.
    fn props_member(&self) -> Option<Name<'static>>;

    /// Whether a method of this name, which a class inherits from a library, sets the fields that
    /// the keys of its first argument name.
    fn sets_fields_from_literal(&self, method: Name) -> bool;

    // Calls

    /// Narrows the meanings of a callee to those that a call with these arguments may run.
    fn select_callee<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        callee: ExprId,
        hits: Hits<'s>,
        args: Arguments<'s>,
    ) -> Hits<'s>;

    /// The type of a callee, in a call with these arguments.
    fn type_of_callee<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        callee: ExprId,
        args: Arguments<'s>,
    ) -> Ty<'s>;

    /// Whether a call may run each of the functions in `hits`. Otherwise it runs just one, which
    /// is not known, and they are all recorded as candidates.
    fn may_run_each<'s>(&self, resolver: &mut Resolver<'s>, hits: Hits<'s>) -> bool;

    /// What is called in place of a value that is neither a function nor a class.
    fn call_delegate<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        value: Ty<'s>,
        args: Arguments<'s>,
    ) -> Ty<'s>;

    /// Whether a type makes its values callable by having the family's `call` member.
    fn has_callable_objects(&self) -> bool;

    /// Whether a function may have further signatures, declared beside it under its name.
    fn has_overload_signatures(&self) -> bool;

    /// Whether a method that is called without a receiver takes it as the first argument.
    fn takes_receiver_as_argument(&self) -> bool;

    /// Whether a call infers type arguments from the declared type of the method's receiver.
    fn infers_from_receiver(&self) -> bool;

    /// If the library function at this dotted path makes an instance by convention, the path of
    /// the instance's type.
    fn type_made_by<'p>(&self, function_path: &'p str) -> Option<&'p str>;

    // Types

    /// Whether a library's type of this name admits any value, and so tells nothing.
    fn is_top_type(&self, name: &str) -> bool;

    /// Whether `Class[arguments]` applies type arguments.
    fn indexing_applies_type_arguments(&self) -> bool;

    /// The type parameters of a class that lists none.
    fn implicit_type_params<'s>(&self, resolver: &mut Resolver<'s>, class: DefRef) -> &'s [Ty<'s>];

    /// Whether a type variable may belong to no definition, so that any function type may hide one.
    fn has_free_type_variables(&self) -> bool;

    /// Whether a variable has the type of its latest value, even if it declares a wider one.
    fn narrows_assignments(&self) -> bool;

    /// The type of a value that has matched a pattern, or passed a test of its class.
    fn matched<'s>(&self, resolver: &mut Resolver<'s>, value: Ty<'s>, pattern: Ty<'s>) -> Ty<'s>;

    /// What awaiting a value gives. `value` is no union.
    fn awaited<'s>(&self, resolver: &mut Resolver<'s>, file: FileId, value: Ty<'s>) -> Ty<'s>;

    /// The type arguments with which `ty` implements an interface that is not among its bases.
    fn implements<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        ty: Ty<'s>,
        interface: DefRef,
    ) -> Option<Env<'s>>;

    /// Whether only instances of this class, struct or enum can stand where it is wanted.
    fn is_nominal(&self, class: &Def) -> bool;

    /// Whether their type arguments keep one instance of a class from standing for another.
    fn type_arguments_conflict<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        wanted: Env<'s>,
        given: Env<'s>,
    ) -> bool;

    /// Whether one library type certainly cannot stand where another is wanted.
    fn library_types_conflict<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        wanted: &Library<'s>,
        given: &Library<'s>,
    ) -> bool;

    // Routes

    /// Whether the properties of an object among a call's arguments serve as keyword arguments.
    fn passes_options_as_object(&self) -> bool;

    /// Whether a call that stands where a mount may have its prefix is taken for middleware.
    fn call_before_router_is_middleware(&self) -> bool;

    /// Whether a decorator may be applied by calling it, as in `app.get("/")(handler)`.
    fn applies_decorators_by_call(&self) -> bool;

    /// The method that turns a class into a request handler.
    fn view_method(&self) -> Option<&'static str>;

    /// Whether `file` can name the decorators of one of these packages without importing them.
    fn sees_decorators_of(&self, world: WorldView, file: FileId, packages: &[&str]) -> bool;
}
