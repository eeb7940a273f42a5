//! Uses and imports of what was removed, renamed or moved.

use super::finding::{Certainty, NAME_BYTES, certain_if, shown};
use super::hierarchy::{members, with_ancestors};
use super::reviewer::{Cause, Kept, Place, Reviewer, overloads, rules_of};
use crate::diff::{Changes, FileChange};
use crate::facts::{BindingFlags, DefId, Key, Role};
use crate::snapshot::{Edge, File, Symbol};
use crate::symbols::{dotted, has_accesses, is_constructor, is_module_item};
use crate::{DefFlags, EdgeKind, FileId, Kind, SymbolId};
use foreword_base::text::shown_path;
use rustc_hash::FxHashSet;

/// The methods through which a class answers to any name.
const CATCH_ALL_METHODS: [&str; 3] = ["__getattr__", "__getattribute__", "method_missing"];

/// A symbol of the old snapshot that its users may no longer find.
struct Lost<'a> {
    old: Symbol<'a>,
    cause: Cause,
    reason: String,
    /// If only the way through one file is lost: that file and its importers, in the old snapshot.
    only_for: Option<FxHashSet<FileId>>,
    /// Whether it is known to go by another name.
    is_renamed: bool,
}

/// What the new snapshot has under the lost names.
struct Remains<'a> {
    /// The source, line and name of each resolved access, and of each unresolved call.
    accesses: FxHashSet<(SymbolId, u32, &'a str)>,
    unresolved: FxHashSet<(SymbolId, u32, &'a str)>,
    /// The names that some method still has.
    method_names: FxHashSet<&'a str>,
    /// The symbols that the old snapshot lacks, at least in their place.
    newcomers: FxHashSet<SymbolId>,
}

impl<'a> Reviewer<'_, 'a> {
    pub fn check_removed_names(&mut self) {
        let mut lost = self.lost_definitions();
        lost.extend(self.lost_imports());
        if lost.is_empty() {
            return;
        }
        let remains = self.remains_of(&lost);
        for lost in &lost {
            self.check_users(lost, &remains);
        }
    }

    fn lost_definitions(&mut self) -> Vec<Lost<'a>> {
        let changes = self.changes;
        let symbols = &changes.symbols;
        let hidden = symbols.signatures.iter().filter(|pair| {
            pair.old.is_public() && !pair.new.is_public() && !changes.may_hide_visibility(pair.old)
        });
        let pairs = symbols.moved.iter().chain(hidden).map(|pair| &pair.old);

        let removed = symbols.removed.iter().chain(&self.fields.removed);
        let mut candidates: Vec<_> = removed.chain(pairs).copied().collect();
        candidates.extend(made_default_exports(changes));

        let mut lost = Vec::new();
        for old in candidates {
            // A class with no constructor inherits one, and the users of a member have lost its
            // type first.
            let owner = old.parent().filter(|owner| owner.kind() != Kind::File);
            let has_lost_owner = owner.is_some_and(|owner| self.successor(owner).is_none());
            if is_constructor(old)
                || rules_of(old).root_methods.contains(&old.name())
                || has_lost_owner
                || changes.may_hide_symbol(old)
                || self.is_still_offered(old)
            {
                continue;
            }

            let name = shown(old);
            let new = self.replacement(old);
            let is_renamed = new.is_some_and(|new| new.name() != old.name());
            let reason = match new {
                None => format!("{name} is gone"),
                Some(new) if dotted(new) != dotted(old) => format!("{name} is now {}", shown(new)),
                Some(new) if new.file().path() == old.file().path() => {
                    format!("{name} is no longer exported under that name")
                }
                Some(new) => {
                    let path = shown_path(new.file().path(), NAME_BYTES);
                    format!("{name} has moved to {path}")
                }
            };
            lost.push(Lost {
                old,
                cause: Cause::of(old).now_in(new.map(|new| new.file().path())),
                reason,
                only_for: None,
                is_renamed,
            });
        }
        lost
    }

    /// What an edited file no longer imports, and so neither has nor passes on.
    fn lost_imports(&mut self) -> Vec<Lost<'a>> {
        let imported = |file: File<'a>| {
            let symbols = file.symbols();
            symbols.flat_map(|symbol| symbol.outgoing_of(EdgeKind::Imports))
        };

        let mut lost = Vec::new();
        for &change in &self.changes.files {
            let FileChange::Edited { old, new } = change else {
                continue;
            };
            if self.changes.is_obscured(new.path()) {
                continue;
            }
            let kept: FxHashSet<_> = imported(new).map(|edge| edge.target.name()).collect();
            let named = imported(old).map(|edge| edge.target);
            for target in named.chain(no_longer_passed_on(old, new)) {
                let is_as_it_was = self
                    .successor(target)
                    .is_some_and(|now| now.name() == target.name());
                if kept.contains(target.name()) || !is_as_it_was || self.binds(new, target.name()) {
                    continue;
                }
                let importers = old.importers().map(|import| import.file.id);
                let path = shown_path(new.path(), NAME_BYTES);
                lost.push(Lost {
                    old: target,
                    cause: Cause::of(target).now_in(Some(new.path())),
                    reason: format!("{path} no longer imports {}", shown(target)),
                    only_for: Some(importers.chain([old.id]).collect()),
                    is_renamed: false,
                });
            }
        }
        lost
    }

    /// Whether the scope that defined a symbol has its name as a member all the same, as after
    /// `from other import name` or `name = alias`.
    fn is_still_offered(&mut self, old: Symbol<'a>) -> bool {
        let Some(owner) = old.parent().and_then(|owner| self.successor(owner)) else {
            return false;
        };
        if owner.file().path() != old.file().path() {
            return false;
        }
        let Some(facts) = self.facts_of(owner.file()) else {
            return false;
        };
        let facts = facts.view();
        let is_owner = |scope: DefId| {
            let def = facts.def(scope);
            def.kind == owner.kind() && facts.text(def.qualified) == owner.qualified_name()
        };
        let key = Key::of(old.name());
        facts.bindings.iter().any(|binding| {
            let is_other_kind = binding
                .def
                .get()
                .is_some_and(|id| old.kind().is_field() && facts.def(id).kind == Kind::Method);
            binding.key == key
                && binding.flags.contains(BindingFlags::MEMBER)
                && !is_other_kind
                && is_owner(binding.scope)
        })
    }

    /// Whether a file gives a name any meaning, in any scope.
    fn binds(&mut self, file: File, name: &str) -> bool {
        let key = Key::of(name);
        self.facts_of(file).is_none_or(|facts| {
            let mut bindings = facts.view().bindings.iter();
            bindings.any(|binding| {
                let is_of_module = binding.scope == DefId::FILE;
                binding.key == key
                    && (is_of_module || binding.flags.contains(BindingFlags::LEXICAL))
            })
        })
    }

    fn remains_of(&self, lost: &[Lost<'a>]) -> Remains<'a> {
        let snapshot = self.changes.new;
        let names: FxHashSet<_> = lost.iter().map(|lost| lost.old.name()).collect();
        let symbols = &self.changes.symbols;
        let moved = symbols.moved.iter().map(|pair| &pair.new);
        let unresolved = snapshot.unresolved_named(names.iter().copied());

        let mut remains = Remains {
            accesses: FxHashSet::default(),
            unresolved: unresolved
                .map(|call| (call.source.id, call.line, call.name))
                .collect(),
            method_names: FxHashSet::default(),
            newcomers: symbols
                .added
                .iter()
                .chain(moved)
                .map(|new| new.id)
                .collect(),
        };
        let all = snapshot.symbols().chain(snapshot.fields());
        for symbol in all.filter(|symbol| names.contains(symbol.name())) {
            for access in symbol.accesses() {
                let key = (access.source.id, access.line, symbol.name());
                remains.accesses.insert(key);
            }
            if symbol.kind() == Kind::Method {
                remains.method_names.insert(symbol.name());
            }
        }
        remains
    }

    fn check_users(&mut self, lost: &Lost<'a>, remains: &Remains<'a>) {
        let old = lost.old;
        let name = old.name();
        let mut edges: Vec<_> = overloads(old).flat_map(Symbol::incoming).collect();
        if has_accesses(old) {
            edges.extend(old.accesses());
        }
        edges.retain(|edge| {
            let is_affected = |files: &FxHashSet<_>| files.contains(&edge.source.file().id);
            !matches!(edge.kind, EdgeKind::Candidate | EdgeKind::Overrides)
                && lost.only_for.as_ref().is_none_or(is_affected)
        });
        // A name in a file is judged by that file's import of it.
        edges.sort_by_key(|edge| edge.kind != EdgeKind::Imports);

        self.matched.clear();
        let may_be_inherited = self.may_be_inherited(lost, remains);
        let mut with_bad_import = FxHashSet::default();
        let mut dangling = Vec::new();
        for edge in edges {
            for kept in self.kept(edge) {
                let file = kept.user.file();
                if is_answered(&kept, edge, remains) {
                    continue;
                }
                let is_rebound = kept.is_in_edited_file
                    && kept.now.as_ref().is_some_and(|now| now.is_bare)
                    && edge.kind != EdgeKind::Imports
                    && !with_bad_import.contains(&file.id)
                    && self.binds(file, kept.now.as_ref().map_or(name, |now| &now.name));
                if is_rebound {
                    continue;
                }
                if edge.kind == EdgeKind::Imports {
                    with_bad_import.insert(file.id);
                }
                dangling.push(kept);
            }
        }

        // What is still assigned is still there, where objects take any member.
        let is_write = |kept: &Kept| kept.now.as_ref().is_some_and(|now| now.is_write());
        let is_remade = rules_of(old).has_open_objects && dangling.iter().any(is_write);
        for kept in &dangling {
            let is_same =
                kept.is_same_reference() || kept.now.as_ref().is_some_and(|now| now.is_bare);
            let may_go_to_library = rules_of(old).knows_library_methods
                && old.kind() == Kind::Method
                && !lost.is_renamed
                && kept.now.as_ref().is_some_and(|now| now.role == Role::Call)
                && !remains
                    .unresolved
                    .contains(&(kept.user.id, kept.line, name));
            let may_remain = may_be_inherited || is_remade || may_go_to_library;
            let certainty = certain_if(is_same && !may_remain);
            self.report_with(
                kept.place(),
                lost.cause.clone(),
                lost.reason.clone(),
                certainty,
            );
        }
        if lost.only_for.is_some() || !old.kind().is_function() {
            return;
        }
        if old.flags().contains(DefFlags::FIXTURE) {
            self.check_users_of_fixture(lost);
        } else {
            self.note_unresolved_namesakes(lost);
        }
    }

    /// Tests name a fixture as a parameter. One that is only removed may now come from a plugin.
    fn check_users_of_fixture(&mut self, lost: &Lost<'a>) {
        let name = lost.old.name();
        let snapshot = self.changes.new;
        let is_fixture = |symbol: Symbol| symbol.flags().contains(DefFlags::FIXTURE);
        if snapshot
            .symbols()
            .any(|symbol| is_fixture(symbol) && symbol.name() == name)
        {
            return;
        }
        let home = lost.old.file().path();
        let scope = home.strip_suffix("conftest.py").unwrap_or(home);
        for symbol in snapshot.symbols() {
            if symbol
                .flags()
                .intersects(DefFlags::TEST_CASE | DefFlags::FIXTURE)
                && symbol.file().path().starts_with(scope)
                && symbol
                    .params()
                    .split(", ")
                    .any(|parameter| parameter == name)
            {
                // A decorator may give the parameter its values.
                let is_plain = is_fixture(symbol) || symbol.first_line() == symbol.name_line();
                let certainty = certain_if(lost.is_renamed && is_plain);
                self.report_with(
                    Place::of_name(symbol),
                    lost.cause.clone(),
                    lost.reason.clone(),
                    certainty,
                );
            }
        }
    }

    fn note_unresolved_namesakes(&mut self, lost: &Lost<'a>) {
        let old = lost.old;
        // One that has only moved is still found under its name.
        if self
            .successor(old)
            .is_some_and(|new| new.name() == old.name())
        {
            return;
        }
        let is_sure = lost.is_renamed && old.kind() == Kind::Method && self.is_told_by_name(old);
        for (place, written) in self.unresolved_calls_like(old) {
            let cause = lost.cause.clone();
            if is_sure && !written.is_bare {
                self.report_with(place, cause, lost.reason.clone(), Certainty::Broken);
            } else {
                let reason = format!("an unresolved call has the name, and {}", lost.reason);
                self.report_with(place, cause, reason, Certainty::Possible);
            }
        }
    }

    /// Whether the class may still have the member, from a library's base, from a generator or by a
    /// catch-all method.
    fn may_be_inherited(&mut self, lost: &Lost<'a>, remains: &Remains) -> bool {
        let old = lost.old;
        let Some(class) = old.parent().and_then(|owner| self.successor(owner)) else {
            return false;
        };
        // An interface that became an alias, say, may get its members from anywhere.
        let has_other_kind = old
            .parent()
            .is_some_and(|owner| owner.kind() != class.kind());
        if has_other_kind || (class.kind() == Kind::Type && self.has_unknown_members(class)) {
            return true;
        }
        if !class.kind().is_class_like() {
            return false;
        }
        let classes = with_ancestors(class);
        let is_catch_all = |member: Symbol| CATCH_ALL_METHODS.contains(&member.name());
        if classes
            .iter()
            .any(|&class| members(class).any(is_catch_all))
        {
            return true;
        }
        if !lost.is_renamed && self.is_partial(class) {
            return true;
        }
        if lost.is_renamed || !classes.iter().any(|&class| self.has_unknown_base(class)) {
            return false;
        }

        // A library's base has the member only if the old one overrode it. Signs of that are a
        // call of `super`, other classes that define it too, and a value set in the class's body.
        let namesakes =
            self.references_in(old, old.first_line()..=old.last_line(), Some(old.name()));
        old.kind().is_field()
            || remains.method_names.contains(old.name())
            || namesakes
                .iter()
                .any(|written| written.spelling.starts_with("super."))
    }
}

/// The old symbols that have become their module's default export.
fn made_default_exports<'a>(changes: &Changes<'a>) -> Vec<Symbol<'a>> {
    let is_unlisted = |symbol: &Symbol| symbol.flags().contains(DefFlags::UNLISTED);
    let mut symbols = Vec::new();
    for &change in &changes.files {
        if let FileChange::Edited { old, new } = change
            && new.language_id().has_default_exports()
            && let Some(default) = new.symbols().find(is_unlisted)
        {
            let mut before = old.symbols().filter(|symbol| !is_unlisted(symbol));
            symbols.extend(before.find(|old| old.qualified_name() == default.qualified_name()));
        }
    }
    symbols
}

/// The items of the modules that a file passed on whole, as by `export *`, and no longer does.
fn no_longer_passed_on<'a>(old: File<'a>, new: File<'a>) -> Vec<Symbol<'a>> {
    let globbed = |file: File<'a>| file.reexports().filter_map(|reexport| reexport.globbed);
    let kept: FxHashSet<_> = globbed(new).map(File::path).collect();
    let dropped = globbed(old).filter(|module| !kept.contains(module.path()));
    let is_item = |symbol: &Symbol| symbol.kind().has_own_name() && is_module_item(*symbol);
    dropped.flat_map(File::symbols).filter(is_item).collect()
}

/// Whether a reference that led to a lost symbol leads somewhere now.
fn is_answered(kept: &Kept, old: Edge, remains: &Remains) -> bool {
    let name = old.target.name();
    let is_substitute = |edge: Edge| {
        let is_same_use = edge.line == kept.line && edge.kind == old.kind;
        edge.target.name() == name
            || (is_same_use
                && !kept.is_in_edited_file
                && remains.newcomers.contains(&edge.target.id))
    };
    // Only a call has an edge for each place.
    let is_linked = if old.kind.is_call() {
        kept.user.outgoing_at(kept.line).any(is_substitute)
    } else {
        kept.user.outgoing().any(is_substitute)
    };
    if is_linked || remains.accesses.contains(&(kept.user.id, kept.line, name)) {
        return true;
    }

    // In an edited file, a call of a function that is not unresolved has been given to a library.
    let is_call = kept.now.as_ref().is_some_and(|now| now.role == Role::Call);
    kept.is_in_edited_file
        && is_call
        && old.target.kind() != Kind::Method
        && !remains
            .unresolved
            .contains(&(kept.user.id, kept.line, name))
}
