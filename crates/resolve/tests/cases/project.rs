//! Extracts and resolves the files of a case, in memory.

use crate::case::Case;
use foreword_grammars::Manifest;
use foreword_grammars::family::Source;
use foreword_grammars::{Language, extract, is_manifest};
use foreword_graph::FileId;
use foreword_graph::facts::FileFacts;
use foreword_graph::links::FileLinks;
use foreword_resolve::Program;

/// The source files of a case and its manifests, each sorted by path.
pub struct Project<'a> {
    pub files: Vec<ExtractedFile<'a>>,
    manifests: Vec<Manifest<'a>>,
}

pub struct ExtractedFile<'a> {
    path: &'a str,
    language: Language,
    pub facts: FileFacts,
}

impl<'a> Project<'a> {
    pub fn extract(case: &'a Case) -> Self {
        let mut sorted = Vec::from_iter(&case.files);
        sorted.sort();

        let mut files = Vec::new();
        let mut manifests = Vec::new();
        for (path, text) in sorted {
            if let Some(language) = Language::of(path) {
                let facts = extract(language, text.as_bytes());
                files.push(ExtractedFile {
                    path,
                    language,
                    facts,
                });
            }
            if is_manifest(path) {
                manifests.push(Manifest { path, text });
            }
        }
        Self { files, manifests }
    }

    pub fn sources(&self) -> Vec<Source<'_>> {
        self.files
            .iter()
            .map(|file| Source {
                path: file.path,
                language: file.language,
                facts: file.facts.view(),
            })
            .collect()
    }

    /// The links of each source.
    pub fn resolve(&self) -> Vec<FileLinks> {
        let sources = self.sources();
        let program = Program::new(&sources, &self.manifests);
        (0..sources.len())
            .map(|index| program.resolve(FileId::at(index)))
            .collect()
    }
}
