//! Writes a snapshot as `facts.jsonl` in enola's format 1.

mod record;

use crate::snapshot::{Endpoint, File, Snapshot, Symbol};
use crate::{DefFlags, EdgeKind, FileFlags, Kind, Origin, SymbolId, Visibility};
use foreword_base::paths;
use rayon::prelude::*;
use record::{Fact, Id, Prop, Relation};
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::io::{self, Write};

/// The lines of `facts.jsonl`, sorted.
pub struct Export(Vec<Box<[u8]>>);

impl Export {
    /// `repo` is the repository's name, which is part of every id.
    pub fn new(snapshot: &Snapshot, repo: &str) -> Self {
        let files: Vec<_> = snapshot.files().collect();
        let names = Names::new(snapshot, &files, repo);
        let mut lines: Vec<_> = files
            .par_iter()
            .flat_map_iter(|&it| names.lines_of(it))
            .collect();
        lines.extend(names.modules(&files).map(Fact::into_line));
        lines.extend(
            snapshot
                .endpoints()
                .map(|endpoint| names.route(endpoint).into_line()),
        );
        lines.par_sort_unstable();
        lines.dedup();
        Self(lines)
    }

    pub fn fact_count(&self) -> usize {
        self.0.len()
    }

    /// Returns the hash of what was written, as `sha256:` and hex digits.
    pub fn write(&self, out: &mut (impl Write + Send)) -> io::Result<String> {
        let (written, hash) = rayon::join(
            || self.0.iter().try_for_each(|line| out.write_all(line)),
            || {
                self.0
                    .iter()
                    .fold(Sha256::new(), Sha256::chain_update)
                    .finalize()
            },
        );
        let hex: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
        written.map(|()| format!("sha256:{hex}"))
    }
}

/// What each file and symbol is called in the export.
struct Names<'a> {
    repo: &'a str,
    /// For each file, its path less its extension, unless another file has the same.
    stems: Vec<&'a str>,
    /// None for what is not exported as a symbol.
    symbols: Vec<Option<(String, Id)>>,
    /// The first overload of each function that has some.
    overloads: FxHashMap<SymbolId, Symbol<'a>>,
    /// By the type or block around them.
    methods: FxHashMap<SymbolId, Vec<Symbol<'a>>>,
}

impl<'a> Names<'a> {
    fn new(snapshot: &'a Snapshot, files: &[File<'a>], repo: &'a str) -> Self {
        let stem = |file: &File<'a>| file.path().rsplit_once('.').map_or("", |(stem, _)| stem);
        let mut counts = FxHashMap::<_, u32>::default();
        files
            .iter()
            .for_each(|file| *counts.entry(stem(file)).or_default() += 1);
        let stems: Vec<_> = files
            .iter()
            .map(|it| {
                if counts[stem(it)] > 1 {
                    it.path()
                } else {
                    stem(it)
                }
            })
            .collect();
        let name = |index: usize| {
            let symbol = snapshot.symbol(SymbolId::at(index))?;
            symbol_kind(symbol.kind())?;
            let file = symbol.file();
            let name = [stems[file.id.index()], ".", symbol.qualified_name()].concat();
            let id = Id::of(repo, "symbol", &name, file.path());
            Some((name, id))
        };
        let symbols = (0..snapshot.symbol_count())
            .into_par_iter()
            .map(name)
            .collect();
        let mut methods = FxHashMap::<_, Vec<_>>::default();
        for function in snapshot.symbols().filter(|it| it.kind().is_function()) {
            let owner = function
                .parent()
                .filter(|it| function.kind() != Kind::Function || it.kind() == Kind::Impl);
            owner
                .into_iter()
                .for_each(|it| methods.entry(it.id).or_default().push(function));
        }
        Self {
            repo,
            stems,
            symbols,
            overloads: first_overloads(snapshot),
            methods,
        }
    }

    /// A fact whose id is still to be set.
    fn fact<'f>(&'f self, kind: &'static str, name: &'f str, file: File<'f>) -> Fact<'f> {
        let mut props = Vec::with_capacity(12);
        props.push(("language", Prop::Text(file.language())));
        Fact {
            kind,
            name,
            file: file.path(),
            repo: self.repo,
            props,
            ..Fact::default()
        }
    }

    fn identified<'f>(&self, fact: Fact<'f>) -> Fact<'f> {
        Fact {
            id: Id::of(self.repo, fact.kind, fact.name, fact.file),
            ..fact
        }
    }

    fn to_symbol(&self, kind: &'static str, target: Symbol) -> Option<Relation<'_>> {
        let (target, id) = self.symbols[target.id.index()].as_ref()?;
        Some(Relation {
            kind,
            target,
            target_id: Some(*id),
        })
    }

    fn to_module<'f>(&self, kind: &'static str, file: File<'f>) -> Relation<'f> {
        let target = paths::display_folder(paths::folder(file.path()));
        Relation {
            kind,
            target,
            target_id: Some(Id::of(self.repo, "module", target, target)),
        }
    }

    /// One for each folder, in the language that most of its files have.
    fn modules(&self, files: &[File<'a>]) -> impl Iterator<Item = Fact<'_>> {
        let mut folders = BTreeMap::<_, Vec<File>>::new();
        files.iter().for_each(|&file| {
            folders
                .entry(paths::display_folder(paths::folder(file.path())))
                .or_default()
                .push(file)
        });
        folders.into_iter().map(|(folder, mut files)| {
            files.sort_by_key(|file| file.language());
            let languages = files.chunk_by(|a, b| a.language() == b.language());
            let usual = languages
                .max_by_key(|files| files.len())
                .expect("a folder has a file")[0];
            let is_test = files
                .iter()
                .all(|file| file.flags().contains(FileFlags::TEST));
            let mut fact = Fact {
                file: folder,
                ..self.fact("module", folder, usual)
            };
            fact.props.push((
                "module_role",
                Prop::Text(if is_test { "test" } else { "production" }),
            ));
            self.identified(fact)
        })
    }

    fn lines_of(&self, file: File<'a>) -> Vec<Box<[u8]>> {
        let declares = self.to_module("declares", file);
        let mut lines = Vec::new();
        for symbol in file.symbols() {
            if let Some(mut fact) = self.symbol(symbol) {
                fact.relations.extend(self.methods_of(symbol));
                fact.relations.push(Relation { ..declares });
                lines.push(fact.into_line());
            } else if symbol.kind() == Kind::File {
                let kind = if file.flags().contains(FileFlags::TEST) {
                    "test_ref"
                } else {
                    "file_ref"
                };
                let relations: Vec<_> = self.relations(symbol).collect();
                if !relations.is_empty() {
                    let fact = Fact {
                        line: Some(1),
                        relations,
                        ..self.fact(kind, file.path(), file)
                    };
                    lines.push(self.identified(fact).into_line());
                }
            }
        }
        for import in file.imports() {
            let name = [self.stems[file.id.index()], " -> ", import.specifier].concat();
            let mut fact = Fact {
                line: Some(import.line),
                ..self.fact("dependency", &name, file)
            };
            let source = match import.origin {
                Origin::Internal | Origin::Missing => "internal",
                Origin::External => "external",
                Origin::Stdlib => "stdlib",
            };
            fact.props.push(("source", Prop::Text(source)));
            fact.props.extend(
                import
                    .target
                    .map(|it| ("target_file", Prop::Text(it.path()))),
            );
            fact.relations.push(match import.target {
                Some(target) => self.to_module("imports", target),
                None => Relation {
                    kind: "imports",
                    target: import.specifier,
                    target_id: None,
                },
            });
            lines.push(self.identified(fact).into_line());
        }
        lines
    }

    fn symbol(&self, symbol: Symbol<'a>) -> Option<Fact<'_>> {
        let (name, id) = self.symbols[symbol.id.index()].as_ref()?;
        let mut fact = self.fact("symbol", name, symbol.file());
        (fact.line, fact.end_line, fact.id) =
            (Some(symbol.name_line()), Some(symbol.last_line()), *id);
        let (kind, props) = (symbol.kind(), &mut fact.props);
        let coarse = symbol_kind(kind)?;
        props.push(("symbol_kind", Prop::Text(coarse)));
        props.push((
            "exported",
            Prop::Flag(symbol.visibility() == Visibility::Public),
        ));
        props.extend((coarse != kind.name()).then(|| ("definition", Prop::Text(kind.name()))));
        props.extend(
            kind.is_function()
                .then(|| ("params", Prop::Text(symbol.params()))),
        );
        if symbol.first_line() != symbol.name_line() {
            props.push(("first_line", Prop::Number(symbol.first_line())));
        }
        let flags = [
            ("abstract", DefFlags::ABSTRACT),
            ("static", DefFlags::STATIC),
            ("test", DefFlags::TEST),
        ];
        let set = flags
            .into_iter()
            .filter(|&(_, flag)| symbol.flags().contains(flag));
        props.extend(set.map(|(key, _)| (key, Prop::Flag(true))));
        let owner = symbol
            .parent()
            .filter(|it| it.kind().is_class_like() || it.kind() == Kind::Impl);
        props.extend(owner.map(|owner| ("receiver", Prop::Text(owner.name()))));

        fact.relations.extend(self.relations(symbol));
        // An `impl` block is no symbol here, so its type stands in for it.
        for block in symbol
            .incoming()
            .filter(|edge| edge.kind == EdgeKind::Attaches)
        {
            let block = block.source;
            fact.relations
                .extend(self.relations(block).filter(|it| it.kind == "implements"));
            fact.relations.extend(self.methods_of(block));
        }
        Some(fact)
    }

    fn methods_of(&self, owner: Symbol) -> impl Iterator<Item = Relation<'_>> {
        let methods = self.methods.get(&owner.id).into_iter().flatten();
        methods.filter_map(|&it| self.to_symbol("has_method", it))
    }

    fn route(&self, endpoint: Endpoint<'a>) -> Fact<'_> {
        let mut fact = self.fact("route", endpoint.path(), endpoint.source().file());
        fact.line = Some(endpoint.line());
        fact.props.push(("method", Prop::Text(endpoint.method())));
        fact.props
            .push(("framework", Prop::Text(endpoint.framework())));
        fact.props.extend(
            endpoint
                .is_request()
                .then_some(("role", Prop::Text("client"))),
        );
        fact.props.extend(
            endpoint
                .is_partial()
                .then_some(("partial", Prop::Flag(true))),
        );
        fact.relations.extend(
            endpoint
                .handler()
                .and_then(|it| self.to_symbol("handled_by", it)),
        );
        fact.props.extend(
            fact.relations
                .first()
                .map(|it| ("handler", Prop::Text(it.target))),
        );
        self.identified(fact)
    }

    fn relations(&self, source: Symbol<'a>) -> impl Iterator<Item = Relation<'_>> {
        // A call is a call of the signature that declares the function, as much as of its body.
        let calls = source.outgoing_of(EdgeKind::Calls);
        let declared =
            calls.filter_map(|edge| self.to_symbol("calls", *self.overloads.get(&edge.target.id)?));
        declared.chain(source.outgoing().filter_map(|edge| {
            let kind = match edge.kind {
                EdgeKind::Calls => "calls",
                EdgeKind::Instantiates => "instantiates",
                EdgeKind::Uses => "names",
                EdgeKind::Extends | EdgeKind::Implements | EdgeKind::Overrides => "implements",
                _ => return None,
            };
            self.to_symbol(kind, edge.target)
        }))
    }
}

fn first_overloads<'a>(snapshot: &'a Snapshot) -> FxHashMap<SymbolId, Symbol<'a>> {
    let (mut found, mut first) = (FxHashMap::default(), None::<Symbol>);
    let place = |symbol: Symbol<'a>| (symbol.parent().map(|parent| parent.id), symbol.name());
    for symbol in snapshot.symbols() {
        let namesake = first.filter(|&first| place(first) == place(symbol));
        if symbol.flags().contains(DefFlags::OVERLOAD) {
            first = namesake.or(Some(symbol));
        } else if let Some(namesake) = namesake {
            found.insert(symbol.id, namesake);
            first = None;
        }
    }
    found
}

/// The nearest of the kinds that the format has.
fn symbol_kind(kind: Kind) -> Option<&'static str> {
    Some(match kind {
        Kind::Function | Kind::Macro => "function",
        Kind::Property => "getter",
        Kind::Trait => "interface",
        Kind::Module => "type",
        Kind::File | Kind::Impl => return None,
        _ => kind.name(),
    })
}
