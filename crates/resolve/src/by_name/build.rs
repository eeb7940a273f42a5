//! Fills the [`Table`] from the facts of all files.

use super::files::FilesByName;
use super::imports::ImportForm;
use super::lookup::Lookup;
use super::meaning::Usage;
use super::table::{Entry, ImportTarget, Namespace, Table, has_members};
use crate::tracking::{FileKeys, Index, Recorder};
use foreword_grammars::family::{FamilyId, Project};
use foreword_graph::facts::{BindingFlags, BindingId, DefId, Facts, Import};
use foreword_graph::{FileId, ImportFlags, Kind, LanguageId};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// The type that each extension in a file extends.
type ExtendedTypes = FxHashMap<DefId, Namespace>;

/// What an extension adds can be filed only once the types are known, so there are two passes.
#[derive(Clone, Copy)]
enum Pass<'e> {
    OutsideExtensions,
    InsideExtensions(&'e ExtendedTypes),
}

impl<'a> Table<'a> {
    /// Runs on the current `rayon` pool.
    pub fn new(project: Project<'a>, file_keys: &FileKeys) -> Self {
        let mut files: Vec<_> = project
            .files_of(FamilyId::QueryBased)
            .map(|(file, _)| file)
            .collect();
        // Kotlin sees what Java declares.
        let is_in =
            |file: &FileId, language| project.sources[file.index()].language.id() == language;
        if files.iter().any(|file| is_in(file, LanguageId::Kotlin)) {
            files.extend(project.files_of(FamilyId::Java).map(|(file, _)| file));
        }
        let mut table = Self::empty(project, file_keys);

        for &file in &files {
            table.declare_file(file, Pass::OutsideExtensions);
        }
        table.locate_imports(&files);

        let extended: Vec<_> = files
            .par_iter()
            .map(|&file| extended_types(&table, file))
            .collect();
        for (&file, types) in files.iter().zip(&extended) {
            if !types.is_empty() {
                table.declare_file(file, Pass::InsideExtensions(types));
            }
        }

        let places: Vec<_> = files.par_iter().map(|&file| table.place(file)).collect();
        for (file, place) in files.iter().zip(places) {
            table.places[file.index()] = place;
        }
        table
    }

    fn empty(project: Project<'a>, files: &FileKeys) -> Self {
        Self {
            sources: project.sources,
            file_keys: files.clone(),
            namespaces: vec![Vec::new(); project.sources.len()],
            places: vec![0; project.sources.len()],
            imports: Index::new("imports", files),
            entries: Index::new("entries", files),
            parts: Index::new("parts", files),
            outer: Index::new("outer", files),
        }
    }

    /// A digest of what can be read of a file besides its shape: its namespaces, and the hashes of
    /// the signatures that tell its overloads apart.
    fn place(&self, file: FileId) -> u64 {
        let namespaces = self.namespaces[file.index()].as_slice();
        let mut digest = self.file_keys.digest().and(namespaces);
        if self.language(file).has_overloads {
            let defs = self.facts(file).defs.iter();
            for function in defs.filter(|def| def.kind.is_function()) {
                digest = digest.and(function.signature_hash);
            }
        }
        digest.finish()
    }

    /// Files the declarations that belong to this pass, and notes the namespace of each definition.
    fn declare_file(&mut self, file: FileId, pass: Pass) {
        let facts = self.facts(file);
        let in_extension = in_extension(facts);
        let is_in_pass = |def: DefId| match pass {
            Pass::OutsideExtensions => !in_extension[def.index()],
            Pass::InsideExtensions(_) => in_extension[def.index()],
        };

        let mut namespaces = vec![self.open_home(file)];
        for (index, def) in facts.defs.iter().enumerate().skip(1) {
            let id = DefId::at(index);
            // A qualifier, as in `void Cart::add()`, puts the definition in another namespace.
            let around = self.open(namespaces[def.parent.index()], facts.text(def.qualifier));
            let own = if let Pass::InsideExtensions(types) = pass
                && let Some(&extended) = types.get(&id)
            {
                extended
            } else if def.kind.is_class_like() || def.kind == Kind::Module {
                self.open(around, facts.text(def.name))
            } else {
                Namespace::anonymous(self.source(file).path, id)
            };
            namespaces.push(own);

            if is_in_pass(id) {
                self.declare_definition(Entry::definition(file, id), around, own);
            }
        }

        for (index, binding) in facts.bindings.iter().enumerate() {
            let is_variable =
                binding.flags.contains(BindingFlags::MEMBER) && binding.def == DefId::NONE;
            if is_variable && is_in_pass(binding.scope) {
                let field = Entry::variable(file, binding.scope, BindingId::at(index));
                let scope = namespaces[binding.scope.index()];
                self.entries.push((scope, binding.key), field);
            }
        }
        self.namespaces[file.index()] = namespaces;
    }

    /// Files a definition that stands in the namespace `around`, and opens the namespace `own`.
    fn declare_definition(&mut self, entry: Entry, around: Namespace, own: Namespace) {
        let facts = self.facts(entry.file);
        let def = facts.def(entry.def);
        let name = facts.name(def.name).key;

        if has_members(def.kind) {
            self.parts.push(own, entry);
        }
        // A namespace is found by its path, and a block has no name to be found by.
        if def.kind.is_symbol() && !matches!(def.kind, Kind::Module | Kind::Impl) {
            self.entries.push((around, name), entry);
        }
    }

    /// Opens the namespace that a file declares into.
    fn open_home(&mut self, file: FileId) -> Namespace {
        let source = self.source(file);
        let language = self.language(file);
        let declared = source.facts.text(source.facts.def(DefId::FILE).qualifier);

        let home = (language.home)(source.path, declared);
        self.open(Namespace::top(language), &home)
    }

    /// The namespace at a dotted path under `start`. It and those between count as declared.
    fn open(&mut self, start: Namespace, path: &str) -> Namespace {
        let mut namespace = start;
        for name in segments(path) {
            let child = namespace.child(name);
            self.outer.push_first(child, namespace);
            namespace = child;
        }
        namespace
    }

    fn locate_imports(&mut self, files: &[FileId]) {
        let table = &*self;
        let mut files_by_name = FilesByName::default();
        for &file in files {
            files_by_name.add(table.source(file).path, file);
        }

        let locate_all = |&file: &FileId| -> Vec<_> {
            let locate = |import| locate_import(table, &files_by_name, file, import);
            let imports = table.facts(file).imports.iter();
            imports
                .map(|import| locate(import).unwrap_or(ImportTarget::Other))
                .collect()
        };
        let located: Vec<_> = files.par_iter().map(locate_all).collect();

        for (&file, targets) in files.iter().zip(located) {
            for target in targets {
                self.imports.push(file, target);
            }
        }
    }
}

/// The file of the repository that an import names.
fn locate_import(
    table: &Table,
    files_by_name: &FilesByName,
    importer: FileId,
    import: &Import,
) -> Option<ImportTarget> {
    let source = table.source(importer);
    let language = table.language(importer);
    let specifier = source.facts.text(import.specifier);

    match ImportForm::of(source.facts, import) {
        ImportForm::File(search) => {
            let file = (language.import_paths)(specifier)
                .iter()
                .find_map(|path| files_by_name.find(language, source.path, path, search))?;
            let is_conditional = import.flags.contains(ImportFlags::CONDITIONAL);
            Some(ImportTarget::File {
                file,
                is_conditional,
            })
        }
        ImportForm::Declaration => None,
    }
}

/// For each definition, whether it is an extension or lies inside one.
fn in_extension(facts: Facts) -> Vec<bool> {
    let mut in_extension = vec![false];
    for def in &facts.defs[1..] {
        in_extension.push(def.kind == Kind::Impl || in_extension[def.parent.index()]);
    }
    in_extension
}

fn extended_types(table: &Table, file: FileId) -> ExtendedTypes {
    let facts = table.facts(file);
    let recorder = Recorder::new(&table.file_keys, file);
    let mut lookup = Lookup::new(table, &recorder, file);
    let mut types = ExtendedTypes::default();
    for (id, def) in facts.symbols().filter(|(_, def)| def.kind == Kind::Impl) {
        let meaning = lookup.eval_reference(def.ty, Usage::Type);
        // A library's type gets a namespace all the same, as if it stood beside the extension.
        let assumed = lookup
            .table
            .namespace_of(file, def.parent)
            .child(facts.text(def.name));
        types.insert(id, lookup.namespace_of_type(meaning).unwrap_or(assumed));
    }
    types
}

fn segments(dotted_path: &str) -> impl Iterator<Item = &str> {
    dotted_path.split('.').filter(|name| !name.is_empty())
}
