//! The names that a module passed on from elsewhere, and offers no more.

use super::changes::Changes;
use crate::snapshot::{File, Symbol};
use crate::symbols::{dotted, is_module_item, lineage};
use crate::{DefFlags, FileId, Kind};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// How many files are read behind one file's globs.
const MAX_GLOBBED_FILES: usize = 2048;

/// The name of JavaScript's default export.
const DEFAULT_EXPORT: &str = "default";

/// A name that a file of the old snapshot re-exported, and that can no longer be taken from it.
pub(crate) struct LostExport<'a> {
    pub file: File<'a>,
    /// After the names of its inline modules, joined by dots.
    pub name: String,
}

impl<'a> Changes<'a> {
    /// The lost exports of those files of the old snapshot that are wanted.
    pub(crate) fn lost_exports(&self, is_wanted: impl Fn(File) -> bool) -> Vec<LostExport<'a>> {
        let mut lost = Vec::new();
        for file in self.old.files() {
            if file.reexports().next().is_none() || !is_wanted(file) {
                continue;
            }
            let before = Exports::of(file);
            let after = self
                .new
                .file_at(file.path())
                .map(Exports::of)
                .unwrap_or_default();
            let mut files_read = before.paths_read.iter().chain(&after.paths_read);
            if files_read.any(|path| self.is_obscured(path)) {
                continue;
            }

            for (name, source) in before.names {
                if source == ExportSource::Elsewhere && !after.may_offer(&name) {
                    lost.push(LostExport { file, name });
                }
            }
        }
        lost
    }
}

/// The names that can be taken from one file.
#[derive(Default)]
struct Exports<'a> {
    names: BTreeMap<String, ExportSource>,
    /// The file itself and those behind its globs.
    paths_read: Vec<&'a str>,
}

/// Where an exported name is defined.
#[derive(Clone, Copy, PartialEq)]
enum ExportSource {
    ThisFile,
    Elsewhere,
}

/// A file whose names are exported: the one that is asked about, or one behind its globs.
struct Provider<'a> {
    file: File<'a>,
    /// The inline modules that the globs stand in, each followed by a dot.
    prefix: String,
    is_globbed: bool,
}

impl<'a> Exports<'a> {
    fn of(file: File<'a>) -> Self {
        let mut exports = Self::default();
        let mut seen = FxHashSet::from_iter([file.id]);
        let mut pending = vec![Provider {
            file,
            prefix: String::new(),
            is_globbed: false,
        }];
        while let Some(provider) = pending.pop() {
            exports.paths_read.push(provider.file.path());
            exports.add_definitions(&provider);
            exports.add_reexports(&provider, &mut seen, &mut pending);
        }
        exports
    }

    fn add_definitions(&mut self, provider: &Provider) {
        let source = if provider.is_globbed {
            ExportSource::Elsewhere
        } else {
            ExportSource::ThisFile
        };
        for symbol in provider.file.symbols() {
            if !symbol.kind().has_own_name() || !is_offered(symbol) || !is_module_item(symbol) {
                continue;
            }
            let is_unlisted = symbol.flags().contains(DefFlags::UNLISTED);
            if is_unlisted && provider.is_globbed {
                continue;
            }
            if is_unlisted && provider.file.language_id().has_default_exports() {
                self.add(provider, DEFAULT_EXPORT, source);
            } else {
                self.add(provider, &dotted(symbol), source);
            }
        }
    }

    /// Adds the names that the provider re-exports, and puts the files of its globs in `pending`.
    fn add_reexports(
        &mut self,
        provider: &Provider<'a>,
        seen: &mut FxHashSet<FileId>,
        pending: &mut Vec<Provider<'a>>,
    ) {
        for reexport in provider
            .file
            .reexports()
            .filter(|reexport| is_offered(reexport.module))
        {
            let module = match reexport.module.kind() {
                Kind::File => String::new(),
                _ => format!("{}.", dotted(reexport.module)),
            };
            let Some(file) = reexport.globbed else {
                self.add(provider, &(module + reexport.name), ExportSource::Elsewhere);
                continue;
            };
            if seen.len() < MAX_GLOBBED_FILES && seen.insert(file.id) {
                let prefix = format!("{}{module}", provider.prefix);
                pending.push(Provider {
                    file,
                    prefix,
                    is_globbed: true,
                });
            }
        }
    }

    fn add(&mut self, provider: &Provider, name: &str, source: ExportSource) {
        // A glob does not pass a default export on.
        if provider.is_globbed
            && name == DEFAULT_EXPORT
            && provider.file.language_id().has_default_exports()
        {
            return;
        }
        // The file's own definition hides one of the same name from elsewhere.
        let known = self
            .names
            .entry(format!("{}{name}", provider.prefix))
            .or_insert(source);
        if source == ExportSource::ThisFile {
            *known = source;
        }
    }

    /// Whether the name is exported, or one of its inline modules has moved to a file of its own,
    /// which may have it.
    fn may_offer(&self, name: &str) -> bool {
        let mut modules = name.match_indices('.').map(|(dot, _)| &name[..dot]);
        self.names.contains_key(name)
            || modules.any(|module| self.names.get(module) == Some(&ExportSource::Elsewhere))
    }
}

/// Whether the symbol and all around it are public, and not test code.
fn is_offered(symbol: Symbol) -> bool {
    lineage(symbol).all(|around| around.is_public() && !around.is_test())
}
