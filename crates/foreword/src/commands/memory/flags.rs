//! The flags that several memory commands take.

use anyhow::Result;
use foreword_app::memory::Memory;
use foreword_memory::Kind;
use std::path::Path;

// The flags that choose a dataset. A doc comment would replace the commands' own help.
#[derive(clap::Args)]
pub struct DatasetFlags {
    /// Use this dataset in place of the project's own
    #[arg(long, value_name = "NAME")]
    pub dataset: Option<String>,
    /// Use the dataset that reaches all projects
    #[arg(long, conflicts_with = "dataset")]
    pub global: bool,
}

impl DatasetFlags {
    /// The memory of the current folder.
    pub fn open(&self) -> Result<Memory> {
        let name = if self.global {
            Some("global")
        } else {
            self.dataset.as_deref()
        };
        Memory::open(Path::new("."), name)
    }
}

pub fn parse_kind(text: &str) -> Result<Kind, &'static str> {
    match text.parse::<Kind>() {
        Ok(kind) if !kind.is_marker() => Ok(kind),
        _ => Err("the kinds are note, passage, prompt, answer, tool, fix, episode, rule and term"),
    }
}
