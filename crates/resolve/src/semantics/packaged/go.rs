//! Go's names and selectors.

use super::index::method_key;
use super::rules::Rules;
use crate::engine::members::MemberQuery;
use crate::engine::resolver::{List, Resolver};
use crate::engine::ty::{DefRef, Env, Hit, Hits, Library, Ty};
use foreword_grammars::family::Module;
use foreword_graph::facts::{DefId, Import, Key, Name, Space};
use foreword_graph::links::LocatedImport;
use foreword_graph::{DefFlags, FileId, Kind, Origin};

/// Through how many embedded types a selector is sought.
const MAX_EMBEDDING: usize = 12;

/// What types from a library are mostly embedded for. Such a type is taken to have these, and so
/// hides one of their name that is embedded more deeply.
const LIBRARY_METHODS: [&str; 9] = [
    "Close", "Error", "Lock", "RLock", "RUnlock", "Read", "String", "Unlock", "Write",
];

/// Whether a type's own methods count. Those of the type that it is defined as do not.
#[derive(Clone, Copy, PartialEq)]
enum Methods {
    Included,
    Excluded,
}

/// A breadth-first search of a type and of those that it embeds.
struct Selection<'s> {
    query: MemberQuery<'s>,
    /// The types one level further down.
    embedded: List<'s, Ty<'s>>,
    /// The first type whose members are not all known.
    library: Option<&'s Library<'s>>,
}

impl Rules {
    /// What a name means in the file's own package, in one that it imports with a dot, or in the
    /// language.
    pub(super) fn name_in_go_package<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        file: FileId,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s> {
        let package = resolver.world.unit(file).name;
        let own = self.in_package(resolver, file, package, name, space);
        if !own.is_empty() {
            return own;
        }
        let opened = self.through_globs(resolver, file, DefRef::top_of(file), name, space);
        if !opened.is_empty() {
            return opened;
        }
        let builtin = resolver.builtin(name, space);
        if !builtin.is_empty() {
            return builtin;
        }

        // The extractor could only guess at the names of the packages that the file imports.
        for import in resolver.facts(file).imports {
            if let Module::Package(package) = resolver.world.locate(file, import)
                && package.rsplit(':').next() == Some(name.text)
            {
                return resolver.plain(Ty::Package(package));
            }
        }
        &[]
    }

    pub(super) fn locate_go_import(
        &self,
        resolver: &mut Resolver,
        import: &Import,
    ) -> LocatedImport {
        let mut file = FileId::NONE;
        let origin = match resolver.world.locate(resolver.file, import) {
            Module::Package(package) => {
                // Nothing is named through a blank import, so one file stands for the package.
                let blanks = resolver.bindings(DefRef::top_of(resolver.file), Key::of("_"));
                if blanks.iter().any(|blank| blank.value == import.expr) {
                    let recorder = resolver.world.recorder;
                    let scopes = self.index().packages.get(Key::of(package), recorder);
                    file = scopes.first().map_or(file, |scope| scope.def.file);
                }
                Origin::Internal
            }
            Module::External(_) => Origin::External,
            Module::Standard(_) => Origin::Stdlib,
            Module::Scope(..) | Module::Folder(_) | Module::Missing => Origin::Missing,
        };
        LocatedImport { origin, file }
    }

    /// `value.name`: the field or method at the shallowest depth of embedding.
    pub(super) fn selected<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        query: MemberQuery<'s>,
    ) -> Hits<'s> {
        let mut selection = Selection {
            query,
            embedded: resolver.list(),
            library: None,
        };
        selection.embedded.push(query.receiver);
        for _ in 0..MAX_EMBEDDING {
            let level = std::mem::replace(&mut selection.embedded, resolver.list());
            for ty in level {
                let hits = self.on_type(resolver, ty, Methods::Included, &mut selection);
                if hits
                    .first()
                    .is_some_and(|hit| can_select(resolver, query, hit))
                {
                    return hits;
                }
            }
            if selection.library.is_some() && LIBRARY_METHODS.contains(&query.name.text) {
                break;
            }
        }
        match selection.library {
            Some(library) => resolver.library_member(library, query.name, query.space),
            None => &[],
        }
    }

    fn on_type<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        ty: Ty<'s>,
        methods: Methods,
        selection: &mut Selection<'s>,
    ) -> Hits<'s> {
        resolver.step(&[][..], |resolver| match ty {
            Ty::Instance(class, env) => self.on_named(resolver, class, env, methods, selection),
            Ty::Function { function, env, .. } => {
                let yielded = yielded(resolver, function, selection.query.name);
                let yielded = resolver.substitute(yielded, env);
                resolver.plain(yielded)
            }
            Ty::Library(library) => {
                selection.library.get_or_insert(library);
                &[]
            }
            Ty::Union(variants) => {
                selection.embedded.extend_from_slice(variants);
                &[]
            }
            _ => {
                selection.embedded.extend_from_slice(resolver.bounds(ty));
                &[]
            }
        })
    }

    fn on_named<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        class: DefRef,
        env: Env<'s>,
        methods: Methods,
        selection: &mut Selection<'s>,
    ) -> Hits<'s> {
        let ty = Ty::Instance(class, env);
        let query = MemberQuery {
            receiver: ty,
            ..selection.query
        };
        let mut hits = resolver.own_member(class, env, query);
        if hits.is_empty() && methods == Methods::Included {
            hits = self.declared_methods(resolver, class, query);
        }
        if !hits.is_empty() {
            return hits;
        }

        if resolver.kind(class) == Kind::Type {
            let underlying = underlying(resolver, ty);
            return self.on_type(resolver, underlying, Methods::Excluded, selection);
        }
        if resolver.is_in_stub(class) {
            selection.library.get_or_insert(Library::UNLISTED);
        }
        for &base in resolver.bases(class) {
            selection.embedded.push(resolver.substitute(base, env));
        }
        &[]
    }

    /// The methods of this name that any file of a type's package gives it.
    fn declared_methods<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        class: DefRef,
        query: MemberQuery<'s>,
    ) -> Hits<'s> {
        let facts = resolver.facts(class.file);
        let def = facts.def(class.def);
        let can_have_methods = matches!(def.kind, Kind::Struct | Kind::Type)
            && def.parent == DefId::FILE
            && !resolver.is_in_stub(class);
        if !can_have_methods {
            return &[];
        }

        let package = resolver.world.unit(class.file).key();
        let name = method_key(facts.name(def.name).key, query.name.text);
        let mut hits = resolver.list();
        for block in self.visible_scopes(resolver, query.file, package, name) {
            hits.extend_from_slice(resolver.own_member(block, &[], query));
        }
        hits.into_bump_slice()
    }
}

/// What a type such as `type Handler func()` is defined as. Unknown for any other.
pub fn underlying<'s>(resolver: &mut Resolver<'s>, ty: Ty<'s>) -> Ty<'s> {
    let Ty::Instance(class, env) = ty else {
        return Ty::Unknown;
    };
    if !resolver.def(class).flags.contains(DefFlags::NOMINAL) {
        return Ty::Unknown;
    }
    let written = resolver.bases(class).first();
    written.map_or(Ty::Unknown, |&written| resolver.substitute(written, env))
}

/// What `range` gives of a function, which hands its values to the function that it is given.
fn yielded<'s>(resolver: &mut Resolver<'s>, iterator: DefRef, part: Name) -> Ty<'s> {
    let position = match part.text {
        "_key" => 0,
        "_element" => 1,
        _ => return Ty::Unknown,
    };
    let Some(last) = resolver.params_of(iterator).last() else {
        return Ty::Unknown;
    };
    match resolver.annotation(iterator.file, last.ty) {
        Ty::Function { function, .. } => resolver.type_of_parameter(function, position),
        _ => Ty::Unknown,
    }
}

/// Whether the member is exported, or of the package that names it.
fn can_select(resolver: &Resolver, query: MemberQuery, member: &Hit) -> bool {
    let Hit::Bound { file, .. } = *member else {
        return true;
    };
    let world = resolver.world;
    !query.name.text.starts_with(char::is_lowercase)
        || world.is_stub(file)
        || world.is_stub(query.file)
        || world.unit(file).name == world.unit(query.file).name
}
