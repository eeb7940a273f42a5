//! Fills the [`Table`] from the facts of all files.

use super::files::FilesByName;
use super::imports::ImportForm;
use super::lookup::Lookup;
use super::meaning::Usage;
use super::table::{Entry, FileTable, ImportTarget, Namespace, Table, has_members};
use foreword_grammars::family::{FamilyId, Project};
use foreword_graph::facts::{BindingFlags, BindingId, DefId, Facts, Import, Key};
use foreword_graph::{FileId, ImportFlags, Kind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::hash::Hash;
use xxhash_rust::xxh3::Xxh3;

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
    pub fn new(project: Project<'a>) -> Self {
        let files: Vec<_> = project
            .files_of(FamilyId::QueryBased)
            .map(|(file, _)| file)
            .collect();
        let mut builder = TableBuilder::new(project);

        for &file in &files {
            builder.declare_file(file, Pass::OutsideExtensions);
        }
        builder.locate_imports(project, &files);

        let extended: Vec<_> = files
            .par_iter()
            .map(|&file| extended_types(&builder.table, file))
            .collect();
        for (&file, types) in files.iter().zip(&extended) {
            if !types.is_empty() {
                builder.declare_file(file, Pass::InsideExtensions(types));
            }
        }

        builder.table.fingerprint = builder.hasher.digest();
        builder.table
    }
}

struct TableBuilder<'a> {
    table: Table<'a>,
    /// Takes all that is put in the table.
    hasher: Xxh3,
}

impl<'a> TableBuilder<'a> {
    fn new(project: Project<'a>) -> Self {
        let table = Table {
            sources: project.sources,
            files: project
                .sources
                .iter()
                .map(|_| FileTable::default())
                .collect(),
            entries: FxHashMap::default(),
            parts: FxHashMap::default(),
            outer: FxHashMap::default(),
            first_files: FxHashMap::default(),
            interface_methods: FxHashMap::default(),
            fingerprint: 0,
        };
        Self {
            table,
            hasher: Xxh3::new(),
        }
    }

    /// Files the declarations that belong to this pass, and notes the namespace of each definition.
    fn declare_file(&mut self, file: FileId, pass: Pass) {
        let facts = self.table.facts(file);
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
                Namespace::anonymous(self.table.source(file).path, id)
            };
            namespaces.push(own);

            if def.kind == Kind::Module {
                own.hash(&mut self.hasher);
            }
            if is_in_pass(id) {
                self.declare_definition(Entry::definition(file, id), around, own);
            }
        }

        for (index, binding) in facts.bindings.iter().enumerate() {
            if binding.flags.contains(BindingFlags::MEMBER) && is_in_pass(binding.scope) {
                let field = Entry::variable(file, binding.scope, BindingId::at(index));
                self.add_entry(namespaces[binding.scope.index()], binding.key, field);
            }
        }
        self.table.files[file.index()].namespaces = namespaces;
    }

    /// Files a definition that stands in the namespace `around`, and opens the namespace `own`.
    fn declare_definition(&mut self, entry: Entry, around: Namespace, own: Namespace) {
        let facts = self.table.facts(entry.file);
        let def = facts.def(entry.def);
        let name = facts.name(def.name).key;

        if has_members(def.kind) {
            self.table.parts.entry(own).or_default().push(entry);
        }
        if self.table.language(entry.file).is_structural
            && facts.def(def.parent).kind == Kind::Interface
        {
            self.table
                .interface_methods
                .entry(name)
                .or_default()
                .push(entry);
        }
        match def.kind {
            // A namespace is found by its path, and needs no entry.
            Kind::Module => {}
            // A block has no name to be found by. It is filed so that the fingerprint covers it.
            Kind::Impl | Kind::Object => self.add_entry(own, Key::GLOB, entry),
            _ => self.add_entry(around, name, entry),
        }
    }

    fn add_entry(&mut self, namespace: Namespace, name: Key, entry: Entry) {
        (namespace, name, entry).hash(&mut self.hasher);
        self.table
            .entries
            .entry((namespace, name))
            .or_default()
            .push(entry);
    }

    /// Opens the namespace that a file declares into.
    fn open_home(&mut self, file: FileId) -> Namespace {
        let source = self.table.source(file);
        let language = self.table.language(file);
        let declared = source.facts.text(source.facts.def(DefId::FILE).qualifier);

        let home = self.open(
            Namespace::top(language),
            &(language.home)(source.path, declared),
        );
        home.hash(&mut self.hasher);
        self.table.first_files.entry(home).or_insert(file);
        home
    }

    /// The namespace at a dotted path under `start`. It and those between count as declared.
    fn open(&mut self, start: Namespace, path: &str) -> Namespace {
        let mut namespace = start;
        for name in segments(path) {
            let child = namespace.child(name);
            self.table.outer.insert(child, namespace);
            namespace = child;
        }
        namespace
    }

    fn locate_imports(&mut self, project: Project, files: &[FileId]) {
        let table = &self.table;
        let mut files_by_name = FilesByName::default();
        for &file in files {
            files_by_name.add(table.source(file).path, file);
        }

        let locate_all = |&file: &FileId| -> Vec<_> {
            let locate = |import| locate_import(table, project, &files_by_name, file, import);
            let imports = table.facts(file).imports.iter();
            imports
                .map(|import| locate(import).unwrap_or(ImportTarget::Other))
                .collect()
        };
        let located: Vec<_> = files.par_iter().map(locate_all).collect();

        for (file, targets) in files.iter().zip(located) {
            targets.hash(&mut self.hasher);
            self.table.files[file.index()].imports = targets;
        }
    }
}

/// The file or the package of the repository that an import names.
fn locate_import(
    table: &Table,
    project: Project,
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
        ImportForm::Package => {
            let path = (language.package)(source.path, specifier, project.manifests)?;
            let package = segments(&path).fold(Namespace::top(language), Namespace::child);
            table
                .is_declared(package)
                .then_some(ImportTarget::Package(package))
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
    let mut lookup = Lookup::new(table, file);
    let mut types = ExtendedTypes::default();
    for (id, def) in facts.symbols().filter(|(_, def)| def.kind == Kind::Impl) {
        let meaning = lookup.eval_reference(def.ty, Usage::Type);
        // A library's type gets a namespace all the same, as if it stood beside the extension.
        let assumed = table
            .namespace_of(file, def.parent)
            .child(facts.text(def.name));
        types.insert(id, lookup.namespace_of_type(meaning).unwrap_or(assumed));
    }
    types
}

fn segments(dotted_path: &str) -> impl Iterator<Item = &str> {
    dotted_path.split('.').filter(|name| !name.is_empty())
}
