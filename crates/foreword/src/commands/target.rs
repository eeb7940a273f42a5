//! The flags that point a command at something other than the current work tree.

use foreword_app::open::Target;
use std::ffi::OsString;

// A doc comment here would replace the help of each command that takes these flags.
#[derive(clap::Args)]
pub struct TargetFlags {
    /// Ask about a folder, a git URL, or a folder written by `index --out`
    #[arg(long, value_name = "URL|PATH")]
    repo: Option<OsString>,
    /// Ask about a branch, tag or commit instead of the files on disk
    #[arg(long)]
    rev: Option<String>,
}

impl From<TargetFlags> for Target {
    fn from(TargetFlags { repo, rev }: TargetFlags) -> Self {
        Self { repo, rev }
    }
}
