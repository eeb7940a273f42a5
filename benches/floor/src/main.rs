//! `floor DIR` lists the source files in a folder and parses them on all cores, with tree-sitter
//! as it comes, and keeps nothing. It is the yardstick for a cold index.

use rayon::prelude::*;
use std::path::{Path, PathBuf};
use tree_sitter::{Language, Parser};

struct SourceFile {
    path: PathBuf,
    language: Language,
}

fn main() {
    let folder = std::env::args_os().nth(1).expect("usage: floor DIR");

    let mut files = Vec::new();
    for entry in ignore::Walk::new(folder).flatten() {
        let path = entry.into_path();
        if let Some(language) = language_of(&path) {
            files.push(SourceFile { path, language });
        }
    }

    let bytes: usize = files.par_iter().map_init(Parser::new, parse).sum();
    println!("{} files, {:.1} MB", files.len(), bytes as f64 / 1e6);
}

fn language_of(path: &Path) -> Option<Language> {
    if path.to_str()?.ends_with(".min.js") {
        return None;
    }
    let grammar = match path.extension()?.to_str()? {
        "cs" => tree_sitter_c_sharp::LANGUAGE,
        "go" => tree_sitter_go::LANGUAGE,
        "java" => tree_sitter_java_orchard::LANGUAGE,
        "rs" => tree_sitter_rust::LANGUAGE,
        "py" | "pyi" => tree_sitter_python::LANGUAGE,
        "ts" | "mts" | "cts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        "tsx" | "js" | "jsx" | "mjs" | "cjs" => tree_sitter_typescript::LANGUAGE_TSX,
        _ => return None,
    };
    Some(grammar.into())
}

/// Parses a file, drops the tree, and gives the file's size in bytes.
fn parse(parser: &mut Parser, file: &SourceFile) -> usize {
    let source = std::fs::read(&file.path).expect("the file can be read");
    parser
        .set_language(&file.language)
        .expect("the grammar fits the runtime");
    parser
        .parse(&source, None)
        .expect("parsing is not cancelled");
    source.len()
}
