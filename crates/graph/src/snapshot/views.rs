//! Checked views of a snapshot's records. An index that points nowhere is left out.

use super::Snapshot;
use super::layout::*;
use crate::{
    DefFlags, EdgeKind, FileFlags, FileId, ImportFlags, Kind, Origin, SymbolId, Visibility,
};

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub id: FileId,
    snapshot: &'a Snapshot<'a>,
    record: &'a FileRecord,
}

#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    pub id: SymbolId,
    snapshot: &'a Snapshot<'a>,
    record: &'a SymbolRecord,
}

/// Each call site is an edge of its own. Other kinds stand once for each source and target.
#[derive(Clone, Copy)]
pub struct Edge<'a> {
    pub source: Symbol<'a>,
    pub target: Symbol<'a>,
    pub kind: EdgeKind,
    /// In the source's file.
    pub line: u32,
}

#[derive(Clone, Copy)]
pub struct Import<'a> {
    pub file: File<'a>,
    pub line: u32,
    /// The module as written.
    pub specifier: &'a str,
    /// The package, if the origin is external or the standard library.
    pub package: &'a str,
    pub origin: Origin,
    pub target: Option<File<'a>>,
    pub flags: ImportFlags,
}

/// A name that a module offers without defining it.
#[derive(Clone, Copy)]
pub(crate) struct Reexport<'a> {
    /// For a glob, `*` and where it is from.
    pub name: &'a str,
    /// The file's own symbol, or an inline module.
    pub module: Symbol<'a>,
    /// The file whose names a glob passes on.
    pub globbed: Option<File<'a>>,
}

#[derive(Clone, Copy)]
pub struct Unresolved<'a> {
    pub name: &'a str,
    pub source: Symbol<'a>,
    pub line: u32,
}

impl<'a> File<'a> {
    pub(super) fn new(snapshot: &'a Snapshot<'a>, index: usize, record: &'a FileRecord) -> Self {
        Self {
            id: FileId::at(index),
            snapshot,
            record,
        }
    }

    pub fn path(self) -> &'a str {
        self.snapshot.text(self.record.path)
    }

    pub fn language(self) -> &'a str {
        self.snapshot.text(self.record.language)
    }

    /// Whether its code is TypeScript or JavaScript.
    pub fn is_script(self) -> bool {
        matches!(self.language(), "typescript" | "javascript") || self.is_component()
    }

    pub(crate) fn is_component(self) -> bool {
        matches!(self.language(), "vue" | "svelte" | "astro")
    }

    /// The same for languages that can call each other.
    pub(crate) fn family(self) -> &'a str {
        match self.language() {
            _ if self.is_script() => "javascript",
            "cpp" => "c",
            "kotlin" => "java",
            language => language,
        }
    }

    pub fn hash(self) -> [u8; 16] {
        self.record.hash
    }

    pub fn lines(self) -> u32 {
        self.record.lines
    }

    pub fn size(self) -> u32 {
        self.record.size
    }

    pub fn flags(self) -> FileFlags {
        self.record.flags
    }

    /// Why it was skipped or parsed only in part.
    pub fn problem(self) -> Option<&'a str> {
        Some(self.snapshot.text(self.record.problem)).filter(|problem| !problem.is_empty())
    }

    /// The file's own symbol, then its definitions, each after its parent.
    pub fn symbols(self) -> impl Iterator<Item = Symbol<'a>> + Clone {
        let span = self.record.symbols;
        let ids = span.range().take(span.of(self.snapshot.symbols).len());
        ids.filter_map(move |index| self.snapshot.symbol(SymbolId::at(index)))
    }

    pub fn imports(self) -> impl Iterator<Item = Import<'a>> + Clone {
        let records = self.record.imports.of(self.snapshot.imports).iter();
        records.filter_map(move |record| Import::new(self.snapshot, record))
    }

    /// The imports that lead to this file, with those from tests last.
    pub fn importers(self) -> impl Iterator<Item = Import<'a>> + Clone {
        let snapshot = self.snapshot;
        (self.record.importers.of(snapshot.importers).iter())
            .filter_map(move |&index| Import::new(snapshot, snapshot.imports.get(index as usize)?))
    }

    pub(crate) fn reexports(self) -> impl Iterator<Item = Reexport<'a>> {
        let (snapshot, all) = (self.snapshot, self.snapshot.reexports);
        let from_here = all[all.partition_point(|record| record.file < self.id)..].iter();
        from_here
            .take_while(move |record| record.file == self.id)
            .filter_map(move |record| {
                let (name, globbed) = (snapshot.text(record.name), snapshot.file(record.globbed));
                Some(Reexport {
                    name,
                    module: snapshot.symbol(record.module)?,
                    globbed,
                })
            })
    }

    /// The routes whose handler is in this file.
    pub(crate) fn routes(self) -> impl Iterator<Item = super::Endpoint<'a>> {
        self.snapshot.routes_handled_in(self)
    }

    /// How many imports lead to this file, without reading them.
    pub(crate) fn importer_count(self) -> usize {
        self.record.importers.of(self.snapshot.importers).len()
    }

    /// At most `most` of [`Self::importers`], without reading the others.
    pub(crate) fn importer_sample(self, most: usize) -> impl Iterator<Item = Import<'a>> {
        let snapshot = self.snapshot;
        sample(self.record.importers.of(snapshot.importers), most)
            .filter_map(move |index| Import::new(snapshot, snapshot.imports.get(index)?))
    }
}

impl<'a> Symbol<'a> {
    pub(super) fn new(snapshot: &'a Snapshot<'a>, id: SymbolId, record: &'a SymbolRecord) -> Self {
        Self {
            id,
            snapshot,
            record,
        }
    }

    pub fn file(self) -> File<'a> {
        // `Snapshot::symbol` has checked this index.
        let index = self.record.file.index();
        File::new(self.snapshot, index, &self.snapshot.files[index])
    }

    /// The symbol around it, which at the top level is the file's own.
    pub fn parent(self) -> Option<Symbol<'a>> {
        // Parents come first, so that following them ends even in a damaged snapshot.
        self.snapshot
            .symbol(self.record.parent)
            .filter(|parent| parent.id < self.id)
    }

    /// Empty for a file's own symbol.
    pub fn name(self) -> &'a str {
        let qualified = self.qualified_name();
        let start = qualified
            .len()
            .saturating_sub(self.record.name_len as usize);
        qualified.get(start..).unwrap_or_default()
    }

    /// Unique in its file. With the path it is the symbol's lasting key.
    pub fn qualified_name(self) -> &'a str {
        self.snapshot.text(self.record.qualified)
    }

    /// What would tell it from a namesake, such as a `cfg`. For an `impl` block, the trait.
    pub fn qualifier(self) -> &'a str {
        self.snapshot.text(self.record.qualifier)
    }

    /// The parameter names, joined by commas, without the receiver.
    pub fn params(self) -> &'a str {
        self.snapshot.text(self.record.params)
    }

    pub fn kind(self) -> Kind {
        Kind::from_repr(self.record.kind).unwrap_or(Kind::Variable)
    }

    pub fn visibility(self) -> Visibility {
        Visibility::from_repr(self.record.visibility).unwrap_or_default()
    }

    pub fn flags(self) -> DefFlags {
        self.record.flags
    }

    pub fn is_test(self) -> bool {
        self.flags().contains(DefFlags::TEST)
    }

    /// Includes decorators and attributes.
    pub fn first_line(self) -> u32 {
        self.record.first_line
    }

    pub fn name_line(self) -> u32 {
        self.record.name_line
    }

    pub fn last_line(self) -> u32 {
        self.record.last_line
    }

    pub fn body_hash(self) -> u64 {
        self.record.body_hash
    }

    pub fn signature_hash(self) -> u64 {
        self.record.signature_hash
    }

    /// The edges that start here, by line.
    pub fn outgoing(self) -> impl Iterator<Item = Edge<'a>> + Clone {
        let records = self.record.edges.of(self.snapshot.edges).iter();
        records.filter_map(move |record| Edge::new(self.snapshot, record))
    }

    /// Those of [`Self::outgoing`] that are of one kind, without reading the others' ends.
    pub(crate) fn outgoing_of(self, kind: EdgeKind) -> impl Iterator<Item = Edge<'a>> {
        let records = self.record.edges.of(self.snapshot.edges).iter();
        let records = records.filter(move |record| EdgeKind::from_repr(record.kind) == Some(kind));
        records.filter_map(move |record| Edge::new(self.snapshot, record))
    }

    /// Those of [`Self::outgoing`] that stand on one line.
    pub(crate) fn outgoing_at(self, line: u32) -> impl Iterator<Item = Edge<'a>> {
        let all = self.record.edges.of(self.snapshot.edges);
        let from_line = all[all.partition_point(|record| record.line < line)..].iter();
        let records = from_line.take_while(move |record| record.line == line);
        records.filter_map(move |record| Edge::new(self.snapshot, record))
    }

    /// The edges that end here, by source and line, with those from tests last.
    pub fn incoming(self) -> impl Iterator<Item = Edge<'a>> + Clone {
        let snapshot = self.snapshot;
        (self.record.incoming.of(snapshot.incoming).iter())
            .filter_map(move |&index| Edge::new(snapshot, snapshot.edges.get(index as usize)?))
    }

    /// How many edges end here, without reading them.
    pub(crate) fn incoming_count(self) -> usize {
        self.record.incoming.of(self.snapshot.incoming).len()
    }

    /// At most `most` of [`Self::incoming`], without reading the others.
    pub(crate) fn incoming_sample(self, most: usize) -> impl Iterator<Item = Edge<'a>> {
        let snapshot = self.snapshot;
        sample(self.record.incoming.of(snapshot.incoming), most)
            .filter_map(move |index| Edge::new(snapshot, snapshot.edges.get(index)?))
    }
}

/// Takes from both ends: neighbours share pages, and tests come last.
fn sample(indices: &[u32], most: usize) -> impl Iterator<Item = usize> {
    let (front, rest) = indices.split_at(indices.len().min(most.div_ceil(2)));
    let back = &rest[rest.len().saturating_sub(most / 2)..];
    front.iter().chain(back).map(|&index| index as usize)
}

impl<'a> Edge<'a> {
    pub(super) fn new(snapshot: &'a Snapshot<'a>, record: &EdgeRecord) -> Option<Self> {
        Some(Self {
            source: snapshot.symbol(record.source)?,
            target: snapshot.symbol(record.target)?,
            kind: EdgeKind::from_repr(record.kind)?,
            line: record.line,
        })
    }
}

impl<'a> Unresolved<'a> {
    pub(super) fn new(snapshot: &'a Snapshot<'a>, record: &UnresolvedRecord) -> Option<Self> {
        let source = snapshot.symbol(record.source)?;
        Some(Self {
            name: snapshot.text(record.name),
            source,
            line: record.line,
        })
    }
}

impl<'a> Import<'a> {
    fn new(snapshot: &'a Snapshot<'a>, record: &ImportRecord) -> Option<Self> {
        Some(Self {
            file: snapshot.file(record.file)?,
            line: record.line,
            specifier: snapshot.text(record.specifier),
            package: snapshot.text(record.package),
            origin: Origin::from_repr(record.origin)?,
            target: snapshot.file(record.target),
            flags: record.flags,
        })
    }
}
