//! Loads the embedding model, for the two commands that stay up: `serve` and `mcp`.

use crate::home::Home;
use anyhow::Result;
use foreword_memory::EmbeddingModel;

/// Loads the model that the setting `embedding_model` names. An empty name asks for none.
pub fn load(name: &str, home: &Home) -> Result<Option<Box<dyn EmbeddingModel>>> {
    if name.is_empty() {
        return Ok(None);
    }
    Ok(Some(load_encoder(name, home)?))
}

#[cfg(feature = "meaning")]
fn load_encoder(name: &str, home: &Home) -> Result<Box<dyn EmbeddingModel>> {
    foreword_index::prepare_tls();
    let encoder = foreword_meaning::Encoder::load(name, &home.cache.join("models"))?;
    Ok(Box::new(encoder))
}

#[cfg(not(feature = "meaning"))]
fn load_encoder(_: &str, _: &Home) -> Result<Box<dyn EmbeddingModel>> {
    anyhow::bail!("this foreword cannot run a model; install it with `--features meaning`")
}
