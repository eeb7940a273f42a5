//! Loads the embedding model, for the two commands that stay up: `serve` and `mcp`.

use crate::home::Home;
use anyhow::Result;
use foreword_memory::Model;

/// None if `name` is empty.
pub fn load(name: &str, home: &Home) -> Result<Option<Box<dyn Model>>> {
    (!name.is_empty()).then(|| encoder(name, home)).transpose()
}

#[cfg(feature = "meaning")]
fn encoder(name: &str, home: &Home) -> Result<Box<dyn Model>> {
    foreword_index::prepare_tls();
    Ok(Box::new(foreword_meaning::Encoder::load(
        name,
        &home.cache.join("models"),
    )?))
}

#[cfg(not(feature = "meaning"))]
fn encoder(_: &str, _: &Home) -> Result<Box<dyn Model>> {
    anyhow::bail!("this foreword cannot run a model; install it with `--features meaning`")
}
