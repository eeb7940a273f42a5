//! Turns what a file's references mean into edges.

use super::calls::EdgeTarget;
use super::lookup::Lookup;
use super::meaning::Usage;
use super::table::{Entry, Table, is_type};
use crate::resolved::ResolvedFile;
use crate::tracking::Recorder;
use foreword_graph::facts::{DefId, Expr, ExprId, ImportId, Ref, RefId, Role};
use foreword_graph::links::{FileLinks, LinkedEdge};
use foreword_graph::{EdgeKind, FileId, Kind};
use rustc_hash::FxHashSet;

/// Resolves one file in a query-based language.
pub fn resolve(table: &Table, file: FileId) -> ResolvedFile {
    let source = table.source(file);
    let facts = source.facts;
    let recorder = Recorder::new(&table.file_keys, file);
    let mut lookup = Lookup::new(table, &recorder, file);

    let imports = (0..facts.imports.len())
        .map(|index| lookup.locate_import(ImportId::at(index)))
        .collect();

    let mut edges = Edges::new(file);
    let mut unresolved = Vec::new();
    for (index, reference) in facts.refs.iter().enumerate() {
        let id = RefId::at(index);
        lookup.is_cut_short = false;
        let Some(targets) = lookup.targets_of(reference) else {
            unresolved.push(id);
            if let Some(variable) = lookup.called_variable(reference.expr) {
                edges.add(reference.owner, id, variable);
            }
            continue;
        };
        let is_ambiguous = targets
            .iter()
            .any(|target| target.kind == EdgeKind::Candidate);
        // No edge shows that a use is missing, so it is counted with the unresolved calls.
        let is_missing = targets.is_empty() && lookup.is_cut_short;
        if is_ambiguous || (is_missing && facts.last_name(reference.expr).get().is_some()) {
            unresolved.push(id);
        }
        for target in targets {
            edges.add(reference.owner, id, target);
        }
    }

    for (method, _) in facts.symbols().filter(|(_, def)| def.kind == Kind::Method) {
        if let Some(entry) = lookup.overridden(Entry::definition(file, method)) {
            let kind = EdgeKind::Overrides;
            edges.add(method, RefId::NONE, EdgeTarget { kind, entry });
        }
    }

    let links = FileLinks {
        flags: foreword_grammars::file_flags(source.path, source.language),
        edges: edges.list,
        imports,
        unresolved,
        ..FileLinks::default()
    };
    ResolvedFile {
        links,
        dependencies: recorder.finish(table),
    }
}

/// The edges of one file.
struct Edges {
    file: FileId,
    list: Vec<LinkedEdge>,
    /// Only the first use of a symbol by another is kept.
    uses: FxHashSet<(DefId, Entry)>,
}

impl Edges {
    fn new(file: FileId) -> Self {
        Self {
            file,
            list: Vec::new(),
            uses: FxHashSet::default(),
        }
    }

    fn add(&mut self, source: DefId, reference: RefId, target: EdgeTarget) {
        let EdgeTarget { kind, entry } = target;
        if kind == EdgeKind::Uses {
            let uses_itself = entry == Entry::definition(self.file, source);
            if uses_itself || !self.uses.insert((source, entry)) {
                return;
            }
        }
        self.list.push(LinkedEdge {
            source,
            reference,
            kind,
            file: entry.file,
            target: entry.def,
        });
    }
}

impl Lookup<'_> {
    /// The edges of a reference. None for a call whose target is unknown.
    fn targets_of(&mut self, reference: &Ref) -> Option<Vec<EdgeTarget>> {
        match reference.role {
            Role::Call => {
                let mut targets = self.call_targets(reference.expr)?;
                if self.language.doubts_recursion {
                    doubt_recursion(&mut targets, Entry::definition(self.file, reference.owner));
                }
                Some(targets)
            }
            Role::Reads => Some(self.read_targets(reference.expr)),
            _ => Some(Vec::from_iter(self.mention_target(reference))),
        }
    }

    /// The use of a variable that is called, or one of whose elements is, as in `handlers[key]()`.
    fn called_variable(&mut self, call: ExprId) -> Option<EdgeTarget> {
        let Expr::Call { callee, .. } = self.table.facts(self.file).expr(call) else {
            return None;
        };
        let target = self.read_targets(callee).pop()?;
        (self.kind(target.entry) == Kind::Variable).then_some(target)
    }

    /// The use of a function or a variable by its name, if that is certain.
    fn read_targets(&mut self, expr: ExprId) -> Vec<EdgeTarget> {
        let Some(entries) = self
            .eval_reference(expr, Usage::Callee(None))
            .into_entries()
        else {
            return Vec::new();
        };
        if is_type(self.kind(entries[0])) {
            return Vec::new();
        }
        self.function_targets(entries)
            .into_iter()
            .filter(|target| target.kind == EdgeKind::Calls)
            .map(|target| EdgeTarget {
                kind: EdgeKind::Uses,
                ..target
            })
            .collect()
    }

    /// The edge of a reference that names a type, or imports something.
    fn mention_target(&mut self, reference: &Ref) -> Option<EdgeTarget> {
        let meaning = match reference.role {
            Role::Import => self.eval_imported_item(reference.expr),
            _ => self.eval_reference(reference.expr, Usage::Type),
        };
        let entry = self.main_declaration(&meaning.into_entries()?)?;

        let is_contract = |kind| matches!(kind, Kind::Interface | Kind::Trait);
        let owner_kind = self.table.facts(self.file).def(reference.owner).kind;
        let kind = match reference.role {
            Role::Import => EdgeKind::Imports,
            Role::Attaches => EdgeKind::Attaches,
            // The syntax often lists base classes and interfaces alike.
            Role::Extends if is_contract(self.kind(entry)) && !is_contract(owner_kind) => {
                EdgeKind::Implements
            }
            Role::Extends => EdgeKind::Extends,
            _ => EdgeKind::Uses,
        };
        Some(EdgeTarget { kind, entry })
    }
}

/// Makes a function's call of itself a mere candidate.
fn doubt_recursion(targets: &mut [EdgeTarget], caller: Entry) {
    for target in targets {
        if target.kind == EdgeKind::Calls && target.entry == caller {
            target.kind = EdgeKind::Candidate;
        }
    }
}
