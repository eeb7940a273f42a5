//! What memory needs of an embedding model, and what it gives the model to read.

use crate::entry::{Entry, Kind};
use crate::error::Result;

/// An embedding model.
pub trait EmbeddingModel: Send + Sync {
    /// Tells models apart, since vectors of two models cannot be compared.
    fn id(&self) -> u64;
    fn dimensions(&self) -> usize;
    /// One vector of the length 1 for each text.
    fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>>;
}

impl Entry {
    /// Whether it gets a vector. Commands and their output are found by their words alone.
    pub fn is_embedded(&self) -> bool {
        self.kind.is_embedded()
    }

    /// The text that the model reads. It starts with the author, who says "I" where a query would
    /// name them.
    pub fn embedded_text(&self) -> String {
        if self.author.is_empty() {
            self.text.clone()
        } else {
            format!("{}: {}", self.author, self.text)
        }
    }
}

impl Kind {
    pub(crate) fn is_embedded(self) -> bool {
        !matches!(self, Self::Tool | Self::Term) && !self.is_marker() && !self.is_summary()
    }
}
