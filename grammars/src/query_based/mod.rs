//! The query-based languages, such as Kotlin, Ruby and C. Each is a tree-sitter query and a
//! [`Description`], and all share one extractor. They get no inferred types.
//!
//! `docs/adding-a-language.md` says how to add one.

mod captures;
mod definitions;
mod description;
mod extract;
mod imports;
mod modifiers;
mod parameters;
mod receivers;
mod references;
mod spelling;
mod variables;

#[cfg(feature = "c")]
mod c;
#[cfg(feature = "cpp")]
mod cpp;
#[cfg(feature = "elixir")]
mod elixir;
#[cfg(feature = "kotlin")]
mod kotlin;
#[cfg(feature = "lua")]
mod lua;
#[cfg(feature = "php")]
mod php;
#[cfg(feature = "proto")]
mod proto;
#[cfg(feature = "ruby")]
mod ruby;
#[cfg(feature = "shell")]
mod shell;
#[cfg(feature = "swift")]
mod swift;

static ALL: &[&Description] = &[
    #[cfg(feature = "cpp")]
    &cpp::DESCRIPTION,
    #[cfg(feature = "c")]
    &c::DESCRIPTION,
    #[cfg(feature = "elixir")]
    &elixir::DESCRIPTION,
    #[cfg(feature = "kotlin")]
    &kotlin::DESCRIPTION,
    #[cfg(feature = "lua")]
    &lua::DESCRIPTION,
    #[cfg(feature = "php")]
    &php::DESCRIPTION,
    #[cfg(feature = "proto")]
    &proto::DESCRIPTION,
    #[cfg(feature = "ruby")]
    &ruby::DESCRIPTION,
    #[cfg(feature = "shell")]
    &shell::DESCRIPTION,
    #[cfg(feature = "swift")]
    &swift::DESCRIPTION,
];

pub use description::{Beyond, Description};
pub use receivers::RECEIVER;

use captures::CompiledQuery;
use foreword_graph::facts::FileFacts;
use std::sync::OnceLock;

/// One of the query-based languages that this build has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct QueryBased(u8);

impl QueryBased {
    pub(crate) fn of(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        let has_extension = |description: &&Description| {
            let mut extensions = description.extensions.iter();
            extensions.any(|known| known.eq_ignore_ascii_case(extension))
        };
        let index = ALL.iter().position(has_extension)?;
        Some(Self(index as u8))
    }

    pub fn get(self) -> &'static Description {
        ALL[usize::from(self.0)]
    }

    pub(crate) fn extract(self, text: &str) -> Option<FileFacts> {
        // Compiling a query takes up to 230 ms, so each is compiled on its first use.
        static COMPILED: [OnceLock<CompiledQuery>; ALL.len()] =
            [const { OnceLock::new() }; ALL.len()];

        let id = (self.get().instead)(text).unwrap_or(self.get().id);
        let index = ALL.iter().position(|known| known.id == id)?;
        let description = ALL[index];
        let compiled = COMPILED[index].get_or_init(|| CompiledQuery::new(description));
        extract::extract(description, compiled, text)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_query_fits_its_grammar_and_uses_known_captures() {
        for description in super::ALL {
            super::CompiledQuery::new(description);
        }
    }
}
