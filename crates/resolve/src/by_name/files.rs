//! Finds the files that `#include`, `require` and `source` name.

use foreword_base::paths;
use foreword_grammars::query_based::Description;
use foreword_graph::FileId;
use rustc_hash::FxHashMap;

/// All files, by their name without the folder.
#[derive(Default)]
pub struct FilesByName<'a>(FxHashMap<&'a str, Vec<ListedFile<'a>>>);

struct ListedFile<'a> {
    path: &'a str,
    id: FileId,
}

/// Where an import says that its file is.
#[derive(Clone, Copy)]
pub enum FileSearch {
    /// Near the importing file, as for `#include "cart.h"`.
    Local,
    /// On the library path, as for `#include <cart.h>`.
    Library,
}

impl<'a> FilesByName<'a> {
    pub fn add(&mut self, path: &'a str, id: FileId) {
        self.0
            .entry(paths::file_name(path))
            .or_default()
            .push(ListedFile { path, id });
    }

    /// The file that `specifier` names, from the file at the path `importer`.
    ///
    /// The folders above the importer are tried first, the nearest first. Only the build knows the
    /// real search path, so a file anywhere else counts only if it is the one match.
    pub fn find(
        &self,
        language: &Description,
        importer: &str,
        specifier: &str,
        search: FileSearch,
    ) -> Option<FileId> {
        let extension = language.implied_extension;
        let stem = specifier
            .trim_start_matches('/')
            .trim_end_matches(extension);
        let relative_path = [stem, extension].concat();
        let namesakes = self.0.get(paths::file_name(&relative_path))?;

        let in_folder = |folder: &str| {
            let path = paths::join(folder, &relative_path)?;
            Some(namesakes.iter().find(|file| file.path == path)?.id)
        };
        for folder in paths::upwards(paths::folder(importer)) {
            let near = match search {
                FileSearch::Local => in_folder(folder),
                FileSearch::Library => language
                    .library_folders
                    .iter()
                    .find_map(|library_folder| in_folder(&paths::join(folder, library_folder)?)),
            };
            if near.is_some() {
                return near;
            }
        }

        let may_be_on_search_path = |folder: &str| match search {
            FileSearch::Local => !language.library_folders.is_empty(),
            FileSearch::Library => {
                let is_library_folder =
                    language.library_folders.contains(&paths::file_name(folder));
                (is_library_folder || relative_path.contains('/'))
                    && !(language.is_standard)(specifier)
            }
        };
        let mut elsewhere = namesakes.iter().filter(|file| {
            folder_before(file.path, &relative_path).is_some_and(may_be_on_search_path)
        });
        let first = elsewhere.next()?;
        elsewhere.next().is_none().then_some(first.id)
    }
}

/// The folder from which `relative_path` leads to `path`, if there is one.
fn folder_before<'p>(path: &'p str, relative_path: &str) -> Option<&'p str> {
    let folder = path.strip_suffix(relative_path)?;
    if folder.is_empty() {
        return Some(folder);
    }
    folder.strip_suffix('/')
}
