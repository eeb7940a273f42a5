//! `foreword forget`

use super::flags::DatasetFlags;
use crate::commands::Outcome;
use crate::commands::report::Format;
use crate::input::confirmed;
use crate::output;
use anyhow::Result;
use foreword_app::memory::{ForgetIn, ForgetRequest, plan_forget};
use foreword_app::reporter::Reported;
use foreword_app::text_file::{STDIN, read_text};
use std::io::IsTerminal;
use std::path::Path;

const MAX_MATCHING_BYTES: u64 = 64 << 10;

/// Remove memories, with what was derived from them and the answers that quote them
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// All that holds this text; with -, it is read from stdin and never shown
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    matching: Option<String>,
    /// Keep the entries, and replace only the matching text
    #[arg(long, requires = "matching")]
    mask: bool,
    /// All of this session
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// All with this tag
    #[arg(long)]
    tag: Option<String>,
    /// The whole dataset in use; --dataset alone means the same
    #[arg(long, conflicts_with_all = ["ids", "matching", "session", "tag"])]
    all: bool,
    #[command(flatten)]
    dataset: DatasetFlags,
    /// Look in all datasets of all projects
    #[arg(long, conflicts_with_all = ["dataset", "global"])]
    all_projects: bool,
    /// Only show what would go
    #[arg(long)]
    dry_run: bool,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    format: Format,
}

pub fn run(args: Args) -> Result<Outcome> {
    let memory = args.dataset.open()?;
    let plan = plan_forget(&memory, request(&args)?, &mut Reported)?;
    if args.dry_run {
        return args.format.print(&plan);
    }

    if !plan.is_empty() {
        if !args.format.json {
            output::notice(&plan);
        }
        if !args.yes && !confirmed()? {
            output::notice("Nothing was forgotten.");
            return Ok(Outcome::Failed);
        }
    }
    args.format.print(&plan.apply(&mut Reported)?)
}

fn request(args: &Args) -> Result<ForgetRequest> {
    let is_matching_secret = args.matching.as_deref() == Some(STDIN);
    let matching = if is_matching_secret {
        Some(read_secret()?)
    } else {
        args.matching.clone()
    };

    let names_dataset = args.dataset.dataset.is_some();
    let datasets = if args.all_projects {
        ForgetIn::AllProjects
    } else if names_dataset || args.dataset.global {
        ForgetIn::DatasetInUse
    } else {
        ForgetIn::SessionDatasets
    };

    Ok(ForgetRequest {
        ids: args.ids.clone(),
        matching,
        session: args.session.clone(),
        tag: args.tag.clone(),
        allows_everything: args.all || names_dataset,
        mask: args.mask,
        is_matching_secret,
        datasets,
    })
}

fn read_secret() -> Result<String> {
    if std::io::stdin().is_terminal() {
        return Ok(rpassword::prompt_password("Text to forget (not shown): ")?);
    }
    read_text(Path::new(STDIN), MAX_MATCHING_BYTES)
}
