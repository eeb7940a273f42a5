//! Finds the files that `#include`, `require` and `source` name.

use foreword_base::paths;
use foreword_grammars::query_based::Description;
use foreword_graph::FileId;
use rustc_hash::FxHashMap;

/// The files of each name, with their paths.
#[derive(Default)]
pub struct Files<'a>(FxHashMap<&'a str, Vec<(&'a str, FileId)>>);

impl<'a> Files<'a> {
    pub fn add(&mut self, path: &'a str, file: FileId) {
        self.0
            .entry(paths::file_name(path))
            .or_default()
            .push((path, file));
    }

    /// The search path is the build's secret, so a file elsewhere counts only if it is the one match.
    pub fn find(
        &self,
        language: &Description,
        importer: &str,
        specifier: &str,
        is_library: bool,
    ) -> Option<FileId> {
        let extension = language.implied_extension;
        let name = [
            specifier
                .trim_start_matches('/')
                .trim_end_matches(extension),
            extension,
        ]
        .concat();
        let namesakes = self.0.get(paths::file_name(&name))?;
        let under = |folder: &str| {
            let path = paths::join(folder, &name)?;
            namesakes
                .iter()
                .find(|(known, _)| *known == path)
                .map(|&(_, file)| file)
        };
        let mut around = paths::upwards(paths::folder(importer));
        let near = match is_library {
            true => around.find_map(|folder| {
                let mut inner = language.library_folders.iter();
                inner.find_map(|inner| under(&paths::join(folder, inner)?))
            }),
            false => around.find_map(under),
        };
        let mut elsewhere = namesakes.iter().filter(|(path, _)| {
            let folder = path
                .strip_suffix(&name)
                .and_then(|it| it.strip_suffix('/').or(it.is_empty().then_some("")));
            folder.is_some_and(|folder| match is_library {
                true => {
                    (language.library_folders.contains(&paths::file_name(folder))
                        || name.contains('/'))
                        && !(language.is_standard)(specifier)
                }
                false => !language.library_folders.is_empty(),
            })
        });
        near.or_else(|| {
            elsewhere
                .next()
                .filter(|_| elsewhere.next().is_none())
                .map(|it| it.1)
        })
    }
}
