//! Finds what a name means in a package, and what the scopes and imports of Java and C# give it.

use super::dialect::{Dialect, is_standard};
use super::index::{package_of, packages_around};
use super::rules::Rules;
use crate::engine::members::MemberQuery;
use crate::engine::resolver::{List, MemoKey, Resolver};
use crate::engine::ty::{DefRef, Hit, Hits, Ty, is_library_guess};
use foreword_base::paths;
use foreword_graph::facts::{Binding, BindingFlags, DefId, Import, Key, Name, Space};
use foreword_graph::links::LocatedImport;
use foreword_graph::{FileId, Kind, Origin, Visibility};
use std::borrow::Cow;
use std::cmp::Reverse;

/// How many files may declare one name into one package.
const MAX_DECLARATIONS: usize = 256;

/// The spaces in which a type or a package is found.
pub const TYPES: Space = Space::TYPE.union(Space::GENERIC_TYPES);

/// What packages hold.
impl Rules {
    /// The scopes that declare `name` into `package`, as far as `user` sees them. If one is in
    /// its own file, the others are for other builds.
    pub(super) fn visible_scopes<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        user: FileId,
        package: Key,
        name: Key,
    ) -> List<'s, DefRef> {
        let mut scopes = resolver.list();
        let declarations = self
            .index()
            .members
            .get((package, name), resolver.world.recorder);
        if declarations.is_empty() {
            return scopes;
        }
        let unit = resolver.world.unit(user);
        let seen = declarations
            .iter()
            .filter(|other| other.is_seen_from(&unit));
        scopes.extend(seen.take(MAX_DECLARATIONS + 1).map(|other| other.def));
        if scopes.len() > MAX_DECLARATIONS {
            resolver.cut_short();
            scopes.clear();
        }
        if self.dialect == Dialect::Go && scopes.iter().any(|scope| scope.file == user) {
            scopes.retain(|scope| scope.file == user);
        }
        scopes
    }

    /// What the repository declares under `name` in `package`: a member, or a package inside it.
    pub(super) fn in_package<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        user: FileId,
        package: &str,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s> {
        let mut hits = self.declarations(resolver, user, Key::of(package), name.key, space);
        if self.dialect == Dialect::Go {
            return hits.into_bump_slice();
        }
        hits.retain(
            |hit| matches!(hit, Hit::Bound { binding, .. } if binding.space.intersects(TYPES)),
        );
        if let Some(nearest) = self.nearest_type(resolver, user, &hits) {
            return resolver.arena.alloc([nearest]);
        }
        if !space.contains(Space::TYPE) {
            return &[];
        }

        let dot = if package.is_empty() { "" } else { "." };
        let key = Key::of(package).then(dot).then(name.text);
        let unit = resolver.world.unit(user);
        let mut units = self
            .index()
            .packages
            .get(key, resolver.world.recorder)
            .iter();
        if !units.any(|declaration| declaration.is_seen_from(&unit)) {
            return &[];
        }
        let path = resolver
            .arena
            .alloc_str(&[package, dot, name.text].concat());
        resolver.plain(Ty::Package(path))
    }

    fn declarations<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        user: FileId,
        package: Key,
        name: Key,
        space: Space,
    ) -> List<'s, Hit<'s>> {
        let mut hits = resolver.list();
        for scope in self.visible_scopes(resolver, user, package, name) {
            for binding in resolver.namesakes(scope, name) {
                if binding.flags.contains(BindingFlags::MEMBER) && binding.space.intersects(space) {
                    hits.push(Hit::new(scope.file, binding));
                }
            }
        }
        hits
    }

    /// Of several types with one full name, the one whose file is nearest, since the others belong
    /// to other modules. Of a type with parts, the main one.
    fn nearest_type<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        user: FileId,
        hits: &[Hit<'s>],
    ) -> Option<Hit<'s>> {
        let world = resolver.world;
        let nearness = |hit: &&Hit| {
            let file = hit.definition()?.file;
            let shared = paths::shared_folders(world.source(user).path, world.source(file).path);
            Some((file == user, shared, Reverse(file)))
        };
        let is_visible = |class: DefRef| {
            let visibility = world.facts(class.file).def(class.def).visibility;
            class.file == user || visibility != Visibility::Private
        };
        let mut visible = hits
            .iter()
            .filter(|hit| hit.definition().is_some_and(is_visible));
        let nearest = match hits {
            [_] => visible.next()?,
            _ => visible.max_by_key(nearness)?,
        };
        Some(main_part(resolver, *nearest))
    }

    /// The parts of a C# type that is declared as `partial`, the main one first.
    pub(super) fn partial_declarations<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        class: DefRef,
    ) -> &'s [DefRef] {
        let Some(own) = binding_of(resolver, class) else {
            return &[];
        };
        if !own.flags.contains(BindingFlags::PARTIAL) {
            return &[];
        }
        let hits = resolver.memoize_hits(MemoKey::Parts(class), |resolver| {
            let around = class.with(own.scope);
            let mut scopes = resolver.list();
            if resolver.kind(around).is_class_like() {
                scopes.extend_from_slice(resolver.parts(around));
            } else {
                let package = Key::of(self.package_at(resolver, around));
                let world = resolver.world;
                scopes = self.visible_scopes(resolver, class.file, package, own.key);
                scopes.retain(|scope| world.unit(scope.file).name == world.unit(class.file).name);
            }
            if scopes.is_empty() {
                scopes.push(around);
            }

            let mut hits = resolver.list();
            for scope in scopes {
                let namesakes = resolver.namesakes(scope, own.key).iter();
                let parts = namesakes.filter(|binding| binding.space == own.space);
                hits.extend(parts.map(|binding| Hit::new(scope.file, binding)));
            }
            // The main one is in the file that is named after the type.
            let name = resolver.facts(class.file).text(own.name);
            hits.sort_by_key(|hit| {
                let path = hit
                    .definition()
                    .map(|part| resolver.world.source(part.file).path);
                path.and_then(|path| paths::file_name(path).strip_suffix(".cs")) != Some(name)
            });
            hits.into_bump_slice()
        });
        resolver.map(hits, |_, hit| hit.definition().unwrap_or(class))
    }

    /// The package that a scope stands in.
    pub(super) fn package_at<'s>(&self, resolver: &mut Resolver<'s>, scope: DefRef) -> &'s str {
        let unit = resolver.world.unit(scope.file);
        match package_of(self.dialect, resolver.facts(scope.file), &unit, scope.def) {
            Cow::Borrowed(package) => package,
            Cow::Owned(package) => resolver.arena.alloc_str(&package),
        }
    }
}

/// What scopes and imports give.
impl Rules {
    /// What a type around a name has as a member, or what a C# namespace around it holds or opens.
    pub(super) fn name_in_scope<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        scope: DefRef,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s> {
        let def = resolver.def(scope);
        if !def.kind.is_class_like() && !matches!(def.kind, Kind::Object | Kind::Module) {
            return &[];
        }
        resolver.memoize_hits(MemoKey::UnboundName(scope, name.key, space), |resolver| {
            if def.kind == Kind::Module {
                let outer = self.package_at(resolver, scope.with(def.parent));
                let own = self.package_at(resolver, scope);
                let packages = packages_around(own).take_while(|package| *package != outer);
                return self.in_packages_or_globs(resolver, scope, packages, name, space);
            }
            let this = resolver.instance_in_part(scope);
            let query = MemberQuery::on_instance(scope.file, this, name, space);
            // A library's base may have the name, but more often what is further out is meant.
            match self.member(resolver, this, query) {
                hits if is_library_guess(hits) => &[],
                hits => hits,
            }
        })
    }

    /// What a name means that nothing around it in its Java or C# file has.
    pub(super) fn name_at_top<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        file: FileId,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s> {
        let top = DefRef::top_of(file);
        // The methods of a file with no class.
        let query = MemberQuery::on_type(file, Ty::Unknown, name, space & Space::METHOD);
        let own = resolver.own_member(top, &[], query);
        if !own.is_empty() {
            return own;
        }

        // Java sees only its own package, and those at the root.
        let depth = match self.dialect {
            Dialect::CSharp => usize::MAX,
            Dialect::Java | Dialect::Go => 1,
        };
        let packages = packages_around(self.package_at(resolver, top)).take(depth);
        let mut hits = self.in_packages_or_globs(resolver, top, packages, name, space);
        if self.dialect == Dialect::Java && matches!(hits, [] | [Hit::Plain(Ty::Package(_))]) {
            hits = self.in_package(resolver, file, "", name, space);
        }
        if hits.is_empty() {
            hits = self.through_project_usings(resolver, file, name, space);
        }
        if hits.is_empty() {
            hits = self.in_libraries(resolver, file, name, space);
        }
        hits
    }

    fn in_packages_or_globs<'s, 'p>(
        &self,
        resolver: &mut Resolver<'s>,
        scope: DefRef,
        packages: impl Iterator<Item = &'p str>,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s> {
        if space.intersects(TYPES) {
            for package in packages {
                let hits = self.in_package(resolver, scope.file, package, name, space);
                if !hits.is_empty() {
                    return hits;
                }
            }
        }
        self.through_globs(resolver, scope.file, scope, name, space)
    }

    /// What the packages and types that `scope` opens have under `name`, for code in `user`.
    pub(super) fn through_globs<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        user: FileId,
        scope: DefRef,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s> {
        let opened = opened_by(resolver, scope, BindingFlags::empty());
        self.in_opened(resolver, user, opened, name, space)
    }

    fn in_opened<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        user: FileId,
        opened: &[Ty<'s>],
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s> {
        let mut methods = resolver.list();
        for &holder in opened {
            let hits = match holder {
                Ty::Package(package) if space.intersects(TYPES) => {
                    self.in_package(resolver, user, package, name, space)
                }
                Ty::Meta(_) => resolver.member(user, holder, name, space),
                _ => &[],
            };
            match hits.first() {
                // Opening a package opens none inside it.
                None | Some(Hit::Plain(_)) => {}
                // The overloads of a method may come from several types.
                Some(hit)
                    if hit
                        .definition()
                        .is_some_and(|def| resolver.kind(def) == Kind::Method) =>
                {
                    methods.extend_from_slice(hits);
                }
                Some(_) => return hits,
            }
        }
        methods.into_bump_slice()
    }

    /// What C#'s `global using`s and the project file give a name.
    fn through_project_usings<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        file: FileId,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s> {
        if self.dialect != Dialect::CSharp {
            return &[];
        }
        let unit = resolver.world.unit(file).key();
        let mut aliased = resolver.list();
        for &other in self
            .index()
            .global_usings
            .get(unit, resolver.world.recorder)
        {
            for alias in resolver.bindings(DefRef::top_of(other), name.key) {
                if alias.flags.contains(BindingFlags::EXPORTED) && space.contains(Space::TYPE) {
                    resolver.follow_alias(Hit::new(other, alias), space, &mut aliased);
                }
            }
        }
        if !aliased.is_empty() {
            return aliased.into_bump_slice();
        }
        let opened = self.opened_by_project(resolver, file);
        self.in_opened(resolver, file, opened, name, space)
    }

    /// The namespaces and static classes that are open in all files of the project of `file`.
    pub(super) fn opened_by_project<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        file: FileId,
    ) -> &'s [Ty<'s>] {
        let unit = resolver.world.unit(file);
        resolver.memoize_list(MemoKey::ProjectUsings(unit.key()), |resolver| {
            let mut opened = resolver.list();
            for &other in self
                .index()
                .global_usings
                .get(unit.key(), resolver.world.recorder)
            {
                let scope = DefRef::top_of(other);
                opened.extend_from_slice(opened_by(resolver, scope, BindingFlags::EXPORTED));
            }
            for path in unit.imports {
                let hits = follow_path(resolver, file, "", path);
                opened.push(resolver.type_of(hits));
            }
            opened.retain(|holder| matches!(holder, Ty::Package(_) | Ty::Meta(_)));
            opened.into_bump_slice()
        })
    }

    /// What the dotted name of an import stands for. C# seeks its start in the namespaces around it.
    pub(super) fn follow_import<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        file: FileId,
        import: &Import,
    ) -> Hits<'s> {
        let path = resolver.facts(file).text(import.specifier);
        let mut start = "";
        if self.dialect == Dialect::CSharp {
            let first = Name::new(path.split('.').next().unwrap_or_default());
            let own = self.package_at(resolver, DefRef::new(file, import.scope));
            // A `using` above `namespace A;` stands outside it, so the root is tried first.
            let is_at_top = import.scope == DefId::FILE;
            let mut starts = is_at_top
                .then_some("")
                .into_iter()
                .chain(packages_around(own));
            let has_first = |package: &&str| {
                !self
                    .in_package(resolver, file, package, first, Space::TYPE)
                    .is_empty()
            };
            let found = starts.find(has_first);
            start = found.filter(|_| !is_standard(path)).unwrap_or_default();
        }
        follow_path(resolver, file, start, path)
    }

    pub(super) fn locate_by_name(&self, resolver: &mut Resolver, import: &Import) -> LocatedImport {
        let hits = resolver.hits(resolver.file, import.expr);
        let (origin, file) = match hits.first() {
            Some(&Hit::Bound { file, .. }) if !resolver.world.is_stub(file) => {
                (Origin::Internal, file)
            }
            // A member that the repository's own type lacks is generated, or inherited.
            None => (Origin::Internal, FileId::NONE),
            _ if is_standard(resolver.facts(resolver.file).text(import.specifier)) => {
                (Origin::Stdlib, FileId::NONE)
            }
            Some(Hit::Plain(Ty::Package(_))) => (Origin::Internal, FileId::NONE),
            Some(_) => (Origin::External, FileId::NONE),
        };
        LocatedImport { origin, file }
    }
}

/// What the dotted `path` means inside the package `start`.
fn follow_path<'s>(
    resolver: &mut Resolver<'s>,
    file: FileId,
    start: &'s str,
    path: &'s str,
) -> Hits<'s> {
    let (holders, last) = path.rsplit_once('.').unwrap_or(("", path));
    let mut holder = Ty::Package(start);
    for segment in holders.split_terminator('.') {
        let hits = resolver.member(file, holder, Name::new(segment), Space::TYPE);
        holder = resolver.type_of(hits);
    }
    let any = Space::TYPE | Space::VALUE | Space::METHOD;
    resolver.member(file, holder, Name::new(last), any)
}

/// What the glob imports of a scope name, as far as they have these flags.
pub fn opened_by<'s>(
    resolver: &mut Resolver<'s>,
    scope: DefRef,
    flags: BindingFlags,
) -> &'s [Ty<'s>] {
    let mut opened = resolver.list();
    for glob in resolver.namesakes(scope, Key::GLOB) {
        if glob.flags.contains(flags) {
            opened.push(resolver.eval_memoized(scope.file, glob.value));
        }
    }
    opened.into_bump_slice()
}

/// The binding that names a definition in the scope around it.
pub fn binding_of<'s>(resolver: &mut Resolver<'s>, definition: DefRef) -> Option<&'s Binding> {
    let facts = resolver.facts(definition.file);
    let def = facts.def(definition.def);
    let around = definition.with(def.parent.get()?);
    let mut namesakes = resolver.bindings(around, facts.name(def.name).key).iter();
    namesakes.find(|binding| binding.def == definition.def)
}

/// The hit for the main part, if `hit` names one part of a type.
pub fn main_part<'s>(resolver: &mut Resolver<'s>, hit: Hit<'s>) -> Hit<'s> {
    let is_partial =
        matches!(hit, Hit::Bound { binding, .. } if binding.flags.contains(BindingFlags::PARTIAL));
    if is_partial
        && let Some(part) = hit.definition()
        && let Some(&main) = resolver.parts(part).first()
        && let Some(binding) = binding_of(resolver, main)
    {
        return Hit::new(main.file, binding);
    }
    hit
}
