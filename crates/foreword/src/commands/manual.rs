//! `foreword completions` and `foreword man`

use super::Outcome;
use crate::output;
use anyhow::{Context, Result};
use clap::Command;
use std::path::PathBuf;

/// Print the script that completes commands and flags in a shell
#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

/// Print the man page, or write one for each command
#[derive(clap::Args)]
pub struct Man {
    /// The folder to write the pages to
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn completions(args: Completions, mut program: Command) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "foreword", &mut script);
    output::print(&String::from_utf8(script)?)?;
    Ok(Outcome::Success)
}

pub fn man(args: Man, program: Command) -> Result<Outcome> {
    if let Some(folder) = args.out {
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(program, &folder))
            .with_context(|| format!("cannot write to {}", folder.display()))?;
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(program).render(&mut page)?;
        output::print(&String::from_utf8(page)?)?;
    }
    Ok(Outcome::Success)
}
