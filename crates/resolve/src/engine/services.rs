//! Lists the services that the repository's `.proto` files declare, for the code of any language.

use super::ty::DefRef;
use crate::tracking::{AnyIndex, FileKeys, Index, Recorder};
use foreword_grammars::family::Project;
use foreword_graph::facts::Key;
use foreword_graph::{FileId, Kind, LanguageId};

pub struct Services {
    /// Has its one key if there is any service.
    any: Index<(), ()>,
    by_name: Index<Key, DefRef>,
    /// By [`method_key`].
    methods: Index<Key, DefRef>,
}

impl Services {
    pub fn new(project: Project, files: &FileKeys) -> Self {
        let mut services = Self {
            any: Index::new("services: any", files),
            by_name: Index::new("services: by name", files),
            methods: Index::new("services: methods", files),
        };
        let sources = project.sources.iter().enumerate();
        for (position, source) in
            sources.filter(|(_, source)| source.language.id() == LanguageId::Proto)
        {
            for (id, def) in source.facts.symbols() {
                let definition = DefRef::new(FileId::at(position), id);
                let name = source.facts.name(def.name);
                match def.kind {
                    Kind::Interface => {
                        services.any.push_first((), ());
                        services.by_name.push(name.key, definition);
                    }
                    Kind::Method => services.methods.push(method_key(name.text), definition),
                    _ => {}
                }
            }
        }
        services
    }

    pub fn indexes(&self) -> Vec<&dyn AnyIndex> {
        vec![&self.any, &self.by_name, &self.methods]
    }

    pub fn exist(&self, recorder: &Recorder) -> bool {
        self.any.contains((), recorder)
    }

    pub fn named(&self, name: &str, recorder: &Recorder) -> &[DefRef] {
        self.by_name.get(Key::of(name), recorder)
    }

    /// The methods that code may call by this name.
    pub fn methods_named(&self, name: &str, recorder: &Recorder) -> &[DefRef] {
        self.methods.get(method_key(name), recorder)
    }
}

/// The same for `GetCart`, `getCart`, `get_cart` and `GetCartAsync`.
fn method_key(name: &str) -> Key {
    let letters = name.trim_end_matches("Async").chars();
    letters
        .filter(|&letter| letter != '_')
        .fold(Key::of(""), |key, letter| {
            key.then(letter.to_ascii_lowercase().encode_utf8(&mut [0; 4]))
        })
}
