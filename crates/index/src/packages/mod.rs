//! Reads what a repository's manifests and lock files say about packages.
//!
//! They are read when asked about and never enter the snapshot, so a new lock costs no indexing.

mod cargo;
mod locks;
mod node;
mod python;

use crate::{Filter, Result, Source};
use foreword_graph::survey::{Declared, Ecosystem, Launch, Manifests, Problem};
use locks::Lock;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;
use std::rc::Rc;

/// A larger manifest or lock file is reported, and not read.
const MAX_BYTES: u64 = 64 << 20;

/// A file that cannot be read costs only itself, and is listed among the problems.
pub fn read_manifests(source: &Source, filter: &Filter) -> Result<Manifests> {
    let files = source.files(filter)?;
    let mut reader = Reader {
        source,
        files: &files,
        found: Manifests::default(),
        locks: FxHashMap::default(),
        visited: FxHashSet::default(),
    };
    for path in &files {
        let read = match split(path).1 {
            "Cargo.toml" => cargo::read,
            "package.json" => node::read,
            "pyproject.toml" => python::read_project,
            _ if python::is_requirements(path) => python::read_requirements,
            _ => continue,
        };
        reader.visit(path, read);
    }
    Ok(reader.found)
}

struct Reader<'a> {
    source: &'a Source,
    /// Sorted.
    files: &'a [String],
    found: Manifests,
    /// By path. One that cannot be read is empty.
    locks: FxHashMap<String, Rc<Lock>>,
    visited: FxHashSet<String>,
}

/// A manifest that is being read.
#[derive(Clone, Copy)]
struct File<'a> {
    path: &'a str,
    text: &'a str,
}

/// What is wrong in a file, and on which line.
struct Fault(Option<usize>, String);

impl Reader<'_> {
    fn has(&self, path: &str) -> bool {
        self.files
            .binary_search_by(|file| file.as_str().cmp(path))
            .is_ok()
    }

    fn text(&self, path: &str) -> Result<String, Fault> {
        match self.source.read_up_to(path, MAX_BYTES) {
            Ok(Some(bytes)) => Ok(foreword_grammars::text_of(&bytes).into_owned()),
            Ok(None) => Err(Fault(None, format!("larger than {} MiB", MAX_BYTES >> 20))),
            Err(error) => Err(Fault(None, error.to_string())),
        }
    }

    fn visit(&mut self, path: &str, read: fn(&mut Self, File) -> Result<(), Fault>) {
        if self.visited.insert(path.to_owned())
            && let Err(fault) = self
                .text(path)
                .and_then(|text| read(self, File { path, text: &text }))
        {
            self.report(path, fault);
        }
    }

    fn report(&mut self, path: &str, Fault(line, reason): Fault) {
        self.found.problems.push(Problem {
            path: path.to_owned(),
            line,
            reason,
        });
    }

    /// The nearest lock file with one of these names, and the way from it to the manifest's folder.
    fn lock<'p>(&mut self, manifest: &'p str, names: &[&str]) -> (Rc<Lock>, &'p str) {
        let places =
            folders(manifest).flat_map(|folder| names.iter().map(move |name| (folder, name)));
        let mut places = places.map(|(folder, name)| (folder, format!("{folder}{name}")));
        let Some((folder, path)) = places.find(|(_, path)| self.has(path)) else {
            return <_>::default();
        };
        if !self.locks.contains_key(&path) {
            let lock = self.text(&path).and_then(|text| {
                Lock::read(File {
                    path: &path,
                    text: &text,
                })
            });
            let lock = lock
                .map_err(|fault| self.report(&path, fault))
                .unwrap_or_default();
            self.locks.insert(path.clone(), Rc::new(lock));
        }
        (
            Rc::clone(&self.locks[&path]),
            &split(manifest).0[folder.len()..],
        )
    }

    fn declare(&mut self, declared: Declared) {
        // A constraint may be a URL with a token in it.
        let clean = |text: &str| {
            text.split(' ')
                .map(crate::without_credentials)
                .collect::<Vec<_>>()
                .join(" ")
        };
        let (constraint, locked) = (
            clean(&declared.constraint),
            declared.locked.as_deref().map(clean),
        );
        self.found.declared.push(Declared {
            constraint,
            locked,
            ..declared
        });
    }

    fn launch(&mut self, kind: &'static str, name: &str, target: String) {
        self.found.launches.push(Launch {
            kind,
            name: name.to_owned(),
            target,
        });
    }
}

impl File<'_> {
    fn line_at(self, offset: usize) -> usize {
        1 + self
            .text
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count()
    }

    fn toml<T: DeserializeOwned>(self) -> Result<T, Fault> {
        toml::from_str(self.text).map_err(|error| {
            let line = error.span().map(|span| self.line_at(span.start));
            Fault(line, unquoted(error.message()))
        })
    }

    fn json<T: DeserializeOwned>(self) -> Result<T, Fault> {
        serde_json::from_str(self.text).map_err(|error| {
            let message = error.to_string();
            let cause = message
                .rsplit_once(" at line ")
                .map_or(&*message, |(cause, _)| cause);
            Fault(Some(error.line()), unquoted(cause))
        })
    }

    /// A declaration in this file, for the caller to complete.
    fn declaration(self, ecosystem: Ecosystem, name: &str, group: &str) -> Declared {
        Declared {
            ecosystem,
            name: name.to_owned(),
            modules: vec![name.to_owned()],
            manifest: self.path.to_owned(),
            group: group.to_owned(),
            constraint: "*".to_owned(),
            locked: None,
        }
    }
}

/// A parser's message without the value that it quotes, which may hold a token.
fn unquoted(message: &str) -> String {
    match (message.find('"'), message.rfind('"')) {
        (Some(start), Some(end)) if start < end => {
            format!("{}{}", message[..start].trim_end(), &message[end + 1..])
        }
        _ => message.trim().to_owned(),
    }
}

/// The folder with its closing slash, and the file name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// The folders around a file, innermost first, each with its closing slash.
fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/')
        .map(|(slash, _)| &path[..=slash])
        .chain([""])
}

/// The path from the root of what `manifest` names as `relative`.
fn beside(manifest: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in split(manifest)
        .0
        .split('/')
        .chain(relative.split(['/', '\\']))
    {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
