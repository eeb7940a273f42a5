//! The rules on what a change may not remove.

use super::Judge;
use crate::diff::{Changes, outermost};
use crate::patterns::PathSet;
use crate::query::route_name;
use crate::snapshot::{File, Symbol};
use crate::symbols::{dotted, lineage};
use crate::uses::share_a_package;
use crate::{EdgeKind, FileFlags, Visibility};
use rustc_hash::FxHashSet;

impl<'a> Judge<'a> {
    pub(super) fn keep_endpoints(&mut self, changes: &'a Changes<'a>, scope: &PathSet) {
        let [_, removed] = changes.endpoints();
        for route in removed {
            let (path, name) = (route.source().file().path(), route_name(route));
            if scope.contains(path) {
                self.report(path, None, &name, format!("endpoint {name} was removed"));
            }
        }
    }

    pub(super) fn keep_public(&mut self, changes: &'a Changes<'a>, scope: &PathSet) {
        let is_public =
            |symbol: Symbol| lineage(symbol).all(|it| it.visibility() == Visibility::Public);
        let removed = changes.removed.iter().map(|&old| (old, None));
        let pairs = changes.moved.iter().chain(&changes.signatures);
        let mut lost: Vec<_> = removed
            .chain(pairs.map(|&(old, new)| (old, Some(new))))
            .collect();
        lost.retain(|&(old, new)| {
            is_public(old)
                && (self.rule.tests || !old.is_test())
                && scope.contains(old.file().path())
                && !changes.is_obscured(old.file().path())
                && !new.is_some_and(|new| is_public(new) && is_still_at(changes, old, new))
        });
        lost.sort_by_key(|(old, _)| old.id);
        lost.dedup_by_key(|(old, _)| old.id);
        for (old, new) in outermost(&lost, |(old, _)| old) {
            let (path, name) = (old.file().path(), dotted(old));
            let fate = match new {
                None => "was removed".to_owned(),
                Some(new) if !is_public(new) => "is no longer public".to_owned(),
                Some(new) => format!("is now {} in {}", dotted(new), new.file().path()),
            };
            let line = new
                .filter(|new| new.file().path() == path)
                .map(Symbol::name_line);
            self.report(
                path,
                line,
                &name,
                format!("public {} {name} {fate}", old.kind().name()),
            );
        }
        // A symbol that is lost itself takes its re-exports along.
        let mut told = FxHashSet::default();
        for (old, _) in &lost {
            let imports = old.incoming().filter(|edge| edge.kind == EdgeKind::Imports);
            let files = imports.map(|edge| edge.source.file()).chain([old.file()]);
            told.extend(
                files
                    .map(|file| Some(file.id))
                    .chain([None])
                    .map(|file| (file, old.name())),
            );
        }
        let is_judged = |file: File| {
            scope.contains(file.path())
                && (self.rule.tests || !file.flags().contains(FileFlags::TEST))
        };
        for (file, name) in changes.lost_exports(is_judged) {
            let plain = name.rsplit('.').next().unwrap_or_default();
            // What came through a glob has no import to know it by.
            let is_named = file
                .reexports()
                .any(|it| it.globbed.is_none() && it.name == plain);
            if !told.contains(&(is_named.then_some(file.id), plain)) {
                self.report(
                    file.path(),
                    None,
                    &name,
                    format!("{name} is no longer exported"),
                );
            }
        }
    }
}

/// Whether `new` is found where `old` was: in the same file, or through an import there.
fn is_still_at(changes: &Changes, old: Symbol, new: Symbol) -> bool {
    let path = old.file().path();
    let imports = lineage(new)
        .flat_map(Symbol::incoming)
        .filter(|it| it.kind == EdgeKind::Imports);
    let mut importers = imports.map(|edge| edge.source.file().path());
    // A method is found through its type, wherever its `impl` block stands.
    let in_block = new
        .parent()
        .is_some_and(|parent| parent.kind() == crate::Kind::Impl);
    dotted(old) == dotted(new)
        && (new.file().path() == path
            || in_block
            || share_a_package(old.file(), new.file())
            || changes.new.file_at(path).is_some() && importers.any(|it| it == path))
}
