//! What a name means that the repository does not declare: a type of the stubs, or else some
//! library's, which is known by its path.

use super::dialect::{Dialect, STANDARD_ROOTS, is_standard};
use super::names::{TYPES, opened_by};
use super::rules::Rules;
use crate::engine::resolver::Resolver;
use crate::engine::ty::{DefRef, Hits, Library, LibraryKind, Ty};
use foreword_grammars::family::UNKNOWN_PACKAGE;
use foreword_graph::FileId;
use foreword_graph::facts::{BindingFlags, Name, Space};

/// The first names of the libraries' packages that code often names in full.
const OTHER_ROOTS: [&str; 6] = ["com", "org", "io", "net", "jakarta", "Microsoft"];

impl Rules {
    /// What a bare name in `file` means, if no declaration in the repository is meant.
    pub(super) fn in_libraries<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        file: FileId,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s> {
        let builtin = resolver.builtin(name, space);
        if !builtin.is_empty() || self.dialect == Dialect::Go {
            return builtin;
        }
        let is_root = STANDARD_ROOTS.contains(&name.text) || OTHER_ROOTS.contains(&name.text);
        if is_root && space.contains(Space::TYPE) {
            return self.in_library_package(resolver, "", name, space);
        }
        if self.dialect == Dialect::CSharp {
            return self.in_library_package(resolver, UNKNOWN_PACKAGE, name, space);
        }

        // Of the libraries that Java opens with `*`, one that is known to have the name counts.
        let mut holder = None;
        for &opened in opened_by(resolver, DefRef::top_of(file), BindingFlags::empty()) {
            let path = match opened {
                Ty::Library(library) => library.path,
                Ty::Package(path) => path,
                _ => continue,
            };
            let declared = in_stub(resolver, path, name, space);
            if !declared.is_empty() {
                return declared;
            }
            if resolver.family.knows(path, name.text) {
                holder = Some(path);
            }
        }
        let is_type = space == Space::TYPE
            || (space.contains(Space::TYPE) && name.text.starts_with(char::is_uppercase));
        match holder.or(is_type.then_some(UNKNOWN_PACKAGE)) {
            Some(holder) => self.in_library_package(resolver, holder, name, space),
            None => &[],
        }
    }

    /// `package.name`, where a library declares it.
    pub(super) fn in_library_package<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        package: &'s str,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s> {
        let at = |path| Library {
            is_standard: is_standard(path),
            ..Library::external(path)
        };
        if package.is_empty() {
            return resolver.plain(resolver.library(at(name.text)));
        }
        member(resolver, resolver.arena.alloc(at(package)), name, space)
    }
}

/// A member of something in a library: what a stub declares for it, or else just its longer path.
pub fn member<'s>(
    resolver: &mut Resolver<'s>,
    library: &'s Library<'s>,
    name: Name<'s>,
    space: Space,
) -> Hits<'s> {
    if library.kind == LibraryKind::Item && space.intersects(TYPES) {
        let declared = in_stub(resolver, library.path, name, space);
        if !declared.is_empty() {
            return declared;
        }
    }
    resolver.undeclared_member(library, name)
}

fn in_stub<'s>(resolver: &mut Resolver<'s>, package: &str, name: Name, space: Space) -> Hits<'s> {
    match resolver.world.stub_around(package) {
        Some(stub) => resolver.at_top_of_stub(stub, name, space),
        None => &[],
    }
}
