//! Tells which declarations of other files a file sees.

use super::lookup::{Inclusion, Lookup};
use super::table::{Entry, ImportTarget, Namespace, has_members};
use super::table_view::TableView;
use foreword_graph::facts::{DefId, Key};
use foreword_graph::{DefFlags, FileId, Kind, Visibility};
use rustc_hash::FxHashMap;
use std::rc::Rc;

impl Lookup<'_> {
    /// What a namespace declares under a name, as far as this file sees it.
    pub fn visible_entries(&mut self, namespace: Namespace, name: Key) -> Rc<[Entry]> {
        let all = self.table.entries(namespace, name);
        if all.is_empty() {
            return Rc::new([]);
        }
        if let Some(known) = self.visible.get(&(namespace, name)) {
            return known.clone();
        }
        let visible: Rc<[Entry]> = all
            .iter()
            .copied()
            .filter(|&entry| self.sees(entry))
            .collect();
        self.visible.insert((namespace, name), visible.clone());
        visible
    }

    /// Whether this file sees a declaration in at least one build.
    pub fn sees(&mut self, entry: Entry) -> bool {
        if entry.file == self.file {
            return true;
        }
        if self.language.needs_import {
            return self.inclusion_of(entry.file).is_some();
        }
        !self.is_private_to_file(entry)
    }

    /// Whether this file sees a visible declaration in every build. What a header includes or
    /// declares only under a condition may stand in for a library's own function.
    pub fn always_sees(&mut self, entry: Entry) -> bool {
        let is_conditional = self.has_flag(entry, DefFlags::CONDITIONAL);
        if !self.language.needs_import {
            return true;
        }
        self.inclusion_of(entry.file) == Some(Inclusion::Always)
            && (entry.file == self.file || !is_conditional)
    }

    /// Whether it is private and no member of a type, as a `static` function in C is.
    pub fn is_private_to_file(&mut self, entry: Entry) -> bool {
        let Some(def) = self.def(entry) else {
            return false;
        };
        def.visibility == Visibility::Private
            && !has_members(self.facts(entry.file).def(def.parent).kind)
    }

    /// Whether code in `file` can mean a method that it finds in a type.
    pub fn reaches(&mut self, file: FileId, method: Entry) -> bool {
        let Some(def) = self.def(method).filter(|_| method.file != file) else {
            return true;
        };
        let facts = self.facts(method.file);
        let owner = facts.def(def.parent);
        // A trait's private methods become those of each class that uses it.
        if self.language.hides_private_methods
            && def.visibility == Visibility::Private
            && owner.kind != Kind::Trait
        {
            return false;
        }
        let is_extension = owner.kind == Kind::Impl && owner.parent == DefId::FILE;
        if !is_extension || !self.language.imports_extensions {
            return true;
        }

        let package = facts.text(facts.def(DefId::FILE).qualifier);
        let name = facts.text(def.name);
        let user = self.facts(file);
        user.text(user.def(DefId::FILE).qualifier) == package
            || user.imports.iter().any(|import| {
                let path = user.text(import.path);
                path == package || path.rsplit_once('.').unwrap_or(("", path)) == (package, name)
            })
    }

    /// None if this file does not include the other, directly or not.
    fn inclusion_of(&mut self, other: FileId) -> Option<Inclusion> {
        let included = self
            .included
            .get_or_insert_with(|| included_files(self.table, self.file));
        included.get(&other).copied()
    }
}

/// The file `start`, and those that it imports, directly or not. Its own conditions count as met,
/// since its calls stand under them too.
fn included_files(table: TableView, start: FileId) -> FxHashMap<FileId, Inclusion> {
    let mut included = FxHashMap::from_iter([(start, Inclusion::Always)]);
    let mut pending = vec![start];
    while let Some(importer) = pending.pop() {
        for &target in table.import_targets(importer) {
            let ImportTarget::File {
                file,
                is_conditional,
            } = target
            else {
                continue;
            };
            let inclusion = if is_conditional && importer != start {
                Inclusion::Conditional
            } else {
                included[&importer]
            };

            // A file is visited again when a more certain way to it turns up.
            if included.get(&file).is_none_or(|&known| inclusion > known) {
                included.insert(file, inclusion);
                pending.push(file);
            }
        }
    }
    included
}
