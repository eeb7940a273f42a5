//! Lays facts and links out as a snapshot. The same input gives the same bytes.

use super::layout::*;
use crate::facts::{Facts, Key, Name};
use crate::links::FileLinks;
use crate::{DefFlags, FileFlags, FileId, ImportFlags, SymbolId};
use bytemuck::cast_slice;
use foreword_base::Span;
use foreword_base::sections::{self, Aligned};
use rustc_hash::FxHashMap;

/// One file as it enters a snapshot.
pub struct Entry<'a> {
    /// Relative to the repository, with `/` between folders.
    pub path: &'a str,
    pub language: &'a str,
    /// Of the content, whatever its line ends.
    pub hash: [u8; 16],
    pub facts: Facts<'a>,
    pub links: &'a FileLinks,
}

/// Writes a snapshot of `entries`, which are sorted by path and numbered as their links expect.
pub fn write(entries: &[Entry], content_version: u32) -> Aligned {
    let mut writer = Writer::numbered(entries);
    for (index, entry) in entries.iter().enumerate() {
        writer.add_file(FileId::at(index), entry);
    }
    writer.add_endpoints(entries);
    writer.finish(content_version)
}

#[derive(Default)]
struct Writer {
    /// The symbol of each definition, with each file's run starting at its `first_def`.
    symbol_ids: Vec<SymbolId>,
    first_def: Vec<usize>,
    files: Vec<FileRecord>,
    symbols: Vec<SymbolRecord>,
    edges: Vec<EdgeRecord>,
    imports: Vec<ImportRecord>,
    unresolved: Vec<UnresolvedRecord>,
    endpoints: Vec<EndpointRecord>,
    reexports: Vec<ReexportRecord>,
    strings: String,
    interned: FxHashMap<Key, Span>,
}

impl Writer {
    fn numbered(entries: &[Entry]) -> Self {
        let mut writer = Self::default();
        let mut count = 0;
        for entry in entries {
            writer.first_def.push(writer.symbol_ids.len());
            for def in entry.facts.defs {
                let is_symbol = def.kind.is_symbol();
                writer.symbol_ids.push(if is_symbol {
                    SymbolId(count)
                } else {
                    SymbolId::NONE
                });
                count += u32::from(is_symbol);
            }
        }
        writer.symbols.reserve_exact(count as usize);
        writer
            .edges
            .reserve_exact(entries.iter().map(|entry| entry.links.edges.len()).sum());
        writer
    }

    fn symbol(&self, file: FileId, def: crate::facts::DefId) -> SymbolId {
        def.get().map_or(SymbolId::NONE, |def| {
            self.symbol_ids[self.first_def[file.index()] + def.index()]
        })
    }

    fn append(strings: &mut String, text: &str) -> Span {
        strings.push_str(text);
        Span::between(strings.len() - text.len(), strings.len())
    }

    /// Stores a text that is likely to recur only once.
    fn intern(&mut self, name: Name) -> Span {
        if name.text.is_empty() {
            return Span::default();
        }
        *self
            .interned
            .entry(name.key)
            .or_insert_with(|| Self::append(&mut self.strings, name.text))
    }

    fn add_file(&mut self, file: FileId, entry: &Entry) {
        let (facts, links) = (entry.facts, entry.links);
        let flags = facts.summary.flags | links.flags;
        let (first_symbol, first_import) = (self.symbols.len(), self.imports.len());
        self.add_symbols(file, facts, flags);
        self.add_edges(file, entry);
        self.add_imports(file, entry);
        self.add_reexports(file, entry);
        for reference in links.unresolved.iter().map(|id| &facts.refs[id.index()]) {
            let name = self.intern(facts.name(facts.last_name(reference.expr)));
            let source = self.symbol(file, reference.owner);
            self.unresolved.push(UnresolvedRecord {
                name,
                source,
                line: reference.line,
            });
        }
        let record = FileRecord {
            hash: entry.hash,
            path: Self::append(&mut self.strings, entry.path),
            language: self.intern(Name::new(entry.language)),
            problem: self.intern(facts.name(facts.summary.problem)),
            symbols: Span::between(first_symbol, self.symbols.len()),
            imports: Span::between(first_import, self.imports.len()),
            importers: Span::default(),
            lines: facts.summary.lines,
            size: facts.summary.size,
            flags,
        };
        self.files.push(record);
    }

    fn add_symbols(&mut self, file: FileId, facts: Facts, file_flags: FileFlags) {
        for (_, def) in facts.symbols() {
            let mut flags = def.flags;
            if file_flags.contains(FileFlags::TEST) {
                flags |= DefFlags::TEST;
            }
            let record = SymbolRecord {
                body_hash: def.body_hash,
                signature_hash: def.signature_hash,
                qualified: Self::append(&mut self.strings, facts.text(def.qualified)),
                params: Self::append(&mut self.strings, &facts.param_names(def)),
                qualifier: self.intern(facts.name(def.qualifier)),
                name_len: facts.text(def.name).len() as u32,
                file,
                parent: self.symbol(file, def.owner),
                first_line: def.first_line,
                name_line: def.name_line,
                last_line: def.last_line,
                flags,
                kind: def.kind as u8,
                visibility: def.visibility as u8,
                ..SymbolRecord::default()
            };
            self.symbols.push(record);
        }
    }

    fn add_edges(&mut self, file: FileId, entry: &Entry) {
        let mut edges: Vec<_> = (entry.links.edges.iter())
            .map(|link| EdgeRecord {
                source: self.symbol(file, link.source),
                line: match entry.facts.refs.get(link.reference.index()) {
                    Some(reference) => reference.line,
                    None => entry.facts.def(link.source).name_line,
                },
                kind: link.kind as u32,
                target: self.symbol(link.file, link.target),
            })
            .collect();
        edges.sort_unstable();
        edges.dedup();
        for group in edges.chunk_by(|a, b| a.source == b.source) {
            let start = self.edges.len();
            self.edges.extend_from_slice(group);
            self.symbols[group[0].source.index()].edges = Span::between(start, self.edges.len());
        }
    }

    fn add_imports(&mut self, file: FileId, entry: &Entry) {
        for (import, located) in entry.facts.imports.iter().zip(&entry.links.imports) {
            let record = ImportRecord {
                specifier: self.intern(entry.facts.name(import.specifier)),
                package: self.intern(entry.facts.name(import.package)),
                file,
                target: located.file,
                origin: located.origin as u32,
                line: import.line,
                flags: import.flags,
            };
            // Several items taken from one module in one statement are one import.
            if self.imports.last() != Some(&record) {
                self.imports.push(record);
            }
        }
    }

    fn add_reexports(&mut self, file: FileId, Entry { facts, links, .. }: &Entry) {
        let imports = facts.imports.iter().filter(|_| !links.reexports.is_empty());
        let specifiers: FxHashMap<_, _> = imports.map(|it| (it.expr, it.specifier)).collect();
        for reexport in &links.reexports {
            let binding = &facts.bindings[reexport.binding.index()];
            let name = match specifiers
                .get(&binding.value)
                .filter(|_| binding.key == Key::GLOB)
            {
                Some(&from) => self.intern(Name::new(&format!("* from {}", facts.text(from)))),
                None => self.intern(facts.name(binding.name)),
            };
            let module = self.symbol(file, binding.scope);
            self.reexports.push(ReexportRecord {
                name,
                file,
                module,
                globbed: reexport.file,
            });
        }
    }

    fn add_endpoints(&mut self, entries: &[Entry]) {
        for joined in crate::routes::join(entries) {
            let (facts, step) = (entries[joined.file.index()].facts, joined.step);
            let reference = facts.refs.get(step.reference.index());
            let record = EndpointRecord {
                method: self.intern(Name::new(joined.method)),
                path: self.intern(Name::new(&joined.path)),
                framework: self.intern(Name::new(joined.framework)),
                source: self.symbol(joined.file, step.source),
                line: reference
                    .map_or(facts.def(step.source).name_line, |reference| reference.line),
                handler: self.symbol(step.other.file, step.other.def()),
                route: joined.route.map_or(u32::MAX, |index| index as u32),
                flags: joined.flags,
            };
            self.endpoints.push(record);
        }
    }

    fn finish(mut self, content_version: u32) -> Aligned {
        let is_test =
            |symbol: SymbolId| self.symbols[symbol.index()].flags.contains(DefFlags::TEST);
        let ends: Vec<_> = self
            .edges
            .iter()
            .map(|it| (it.target.0, is_test(it.source)))
            .collect();
        let incoming = invert(&ends, &mut self.symbols, |symbol| &mut symbol.incoming);
        let is_test = |import: &ImportRecord| {
            import.flags.contains(ImportFlags::TEST)
                || self.files[import.file.index()]
                    .flags
                    .contains(FileFlags::TEST)
        };
        let ends: Vec<_> = self
            .imports
            .iter()
            .map(|it| (it.target.0, is_test(it)))
            .collect();
        let importers = invert(&ends, &mut self.files, |file| &mut file.importers);
        let arrays = [
            self.strings.as_bytes(),
            cast_slice(&self.files),
            cast_slice(&self.symbols),
            cast_slice(&self.edges),
            cast_slice(&incoming),
            cast_slice(&self.imports),
            cast_slice(&importers),
            cast_slice(&self.unresolved),
            cast_slice(&self.endpoints),
            cast_slice(&self.reexports),
        ];
        let mut joined = sections::join(size_of::<Header>(), &arrays);
        let length = joined.bytes().len() as u64;
        let (head, body) = joined.bytes_mut().split_at_mut(size_of::<Header>());
        let checksum = super::checksum(body);
        let layout_version = LAYOUT_VERSION;
        let header = Header {
            magic: MAGIC,
            layout_version,
            content_version,
            length,
            checksum,
        };
        head.copy_from_slice(bytemuck::bytes_of(&header));
        joined
    }
}

/// Groups the positions of `ends` by target, and tells each target where its group is. Those marked
/// as from tests come last, so that a sample from a group's front finds the product's code.
fn invert<T>(
    ends: &[(u32, bool)],
    records: &mut [T],
    span: impl Fn(&mut T) -> &mut Span,
) -> Vec<u32> {
    let mut next = vec![0; records.len()];
    for &(target, _) in ends {
        if let Some(count) = next.get_mut(target as usize) {
            *count += 1;
        }
    }
    let mut total = 0;
    for (record, slot) in records.iter_mut().zip(&mut next) {
        *span(record) = Span {
            start: total,
            len: *slot,
        };
        (*slot, total) = (total, total + *slot);
    }
    let mut positions = vec![0; total as usize];
    let part = |of_tests| {
        ends.iter()
            .enumerate()
            .filter(move |(_, end)| end.1 == of_tests)
    };
    for (position, &(target, _)) in part(false).chain(part(true)) {
        if let Some(slot) = next.get_mut(target as usize) {
            positions[*slot as usize] = position as u32;
            *slot += 1;
        }
    }
    positions
}
