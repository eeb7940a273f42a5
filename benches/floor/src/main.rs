//! `floor DIR` lists the source files in a folder and parses them on all cores, with tree-sitter
//! as it comes, and keeps nothing. It is the yardstick for a cold index.

use rayon::prelude::*;
use std::path::{Path, PathBuf};
use tree_sitter::{Language, Parser};

fn language(path: &Path) -> Option<Language> {
    if path.to_str()?.ends_with(".min.js") {
        return None;
    }
    Some(match path.extension()?.to_str()? {
        "rs" => tree_sitter_rust::LANGUAGE.into(),
        "py" | "pyi" => tree_sitter_python::LANGUAGE.into(),
        "ts" | "mts" | "cts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        "tsx" | "js" | "jsx" | "mjs" | "cjs" => tree_sitter_typescript::LANGUAGE_TSX.into(),
        _ => return None,
    })
}

fn main() {
    let folder = std::env::args_os().nth(1).expect("usage: floor DIR");
    let paths = ignore::Walk::new(folder)
        .flatten()
        .map(ignore::DirEntry::into_path);
    let files: Vec<_> = paths
        .filter_map(|path| Some((language(&path)?, path)))
        .collect();
    let parse = |parser: &mut Parser, (language, path): &(Language, PathBuf)| {
        let source = std::fs::read(path).expect("the file can be read");
        parser
            .set_language(language)
            .expect("the grammar fits the runtime");
        parser
            .parse(&source, None)
            .expect("parsing is not cancelled");
        source.len()
    };
    let bytes: usize = files.par_iter().map_init(Parser::new, parse).sum();
    println!("{} files, {:.1} MB", files.len(), bytes as f64 / 1e6);
}
