//! The flags that several commands share. A doc comment on one of these structs would replace the
//! help of each command that takes it.

use anyhow::Result;
use foreword_app::open::Target;
use foreword_app::output;
use serde::Serialize;
use std::ffi::OsString;
use std::fmt::Display;

#[derive(clap::Args)]
pub struct TargetFlags {
    /// Ask about a folder, a git URL, or a folder written by `index --out`
    #[arg(long, value_name = "URL|PATH")]
    repo: Option<OsString>,
    /// Ask about a branch, tag or commit instead of the files on disk
    #[arg(long)]
    rev: Option<String>,
}

#[derive(clap::Args)]
pub struct JsonFlag {
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

impl From<TargetFlags> for Target {
    fn from(TargetFlags { repo, rev }: TargetFlags) -> Self {
        Self { repo, rev }
    }
}

impl JsonFlag {
    /// Prints a result as text or as JSON.
    pub fn print(&self, result: &(impl Display + Serialize)) -> Result<()> {
        if self.json {
            output::json(result)
        } else {
            output::print(&result.to_string())
        }
    }
}
