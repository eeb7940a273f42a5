//! `foreword map`

use crate::settings::Settings;
use foreword_grammars::{Language, content_hash, extract};
use foreword_graph::FileFlags;
use foreword_graph::map::Outline;
use foreword_graph::snapshot::File;

/// Hands `then` the outline of the file as `bytes` have it, which `indexed` may lag behind.
/// The error is the reason why the file is not parsed.
pub fn with_outline<T>(
    name: &str,
    language: Language,
    bytes: &[u8],
    indexed: Option<File>,
    then: impl FnOnce(&Outline) -> T,
) -> Result<T, String> {
    if let Some(file) = indexed.filter(|file| file.hash() == content_hash(bytes)) {
        return match file.flags().contains(FileFlags::SKIPPED) {
            true => Err(file.problem().unwrap_or_default().to_owned()),
            false => Ok(then(&Outline::of_indexed(file))),
        };
    }
    let facts = extract(language, bytes);
    let facts = facts.view();
    match facts.summary.flags.contains(FileFlags::SKIPPED) {
        true => Err(facts.text(facts.summary.problem).to_owned()),
        false => Ok(then(&Outline::of_parsed(name, facts, indexed))),
    }
}

/// The budget that the hook keeps to.
pub fn budget(settings: &Settings, outline: &Outline) -> usize {
    match settings.map_budget {
        0 => outline.usual_budget(),
        budget => budget,
    }
}
