//! One module for each command, with its `Args` and its `run`.

pub mod export;
pub mod hook;
mod index;
mod map;
mod settings;
mod status;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Index(index::Args),
    Status(status::Args),
    Export(export::Args),
    Hook(hook::Args),
    Settings(settings::Args),
}

/// How a command ended that met no error. An error exits with status 2.
pub enum Outcome {
    Success,
    /// Status 1, after the command has printed which check failed or what does not exist.
    Failed,
}

/// An error that exits with status 1: the named thing does not exist.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NotFound(pub String);

impl Command {
    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::Index(args) => index::run(args),
            Self::Status(args) => status::run(args),
            Self::Export(args) => export::run(args),
            Self::Hook(_) => unreachable!("`main` runs the hook before it parses commands"),
            Self::Settings(args) => settings::run(args),
        }
    }
}
