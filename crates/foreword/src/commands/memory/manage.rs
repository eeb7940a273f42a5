//! `foreword memory`

use super::flags::{DatasetFlags, parse_kind};
use crate::commands::Outcome;
use crate::commands::report::{Format, print};
use crate::output;
use anyhow::Result;
use foreword_app::memory::{self, ListRequest, Memory};
use foreword_app::reporter::Reported;
use foreword_memory::Kind;
use std::path::{Path, PathBuf};

/// List, import or export memories, or choose a dataset
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: MemoryCommand,
}

#[derive(clap::Subcommand)]
enum MemoryCommand {
    /// List the newest memories
    List(ListArgs),
    /// Store the memories in a JSON Lines file, all or none
    Import {
        /// The file, or - for stdin
        file: PathBuf,
        #[command(flatten)]
        dataset: DatasetFlags,
        #[command(flatten)]
        format: Format,
    },
    /// Print a dataset as JSON Lines
    Export {
        #[command(flatten)]
        dataset: DatasetFlags,
    },
    /// List the datasets
    Datasets {
        #[command(flatten)]
        format: Format,
    },
    /// Switch the running session to a dataset; `project` is the project's own
    Use { name: String },
    /// Learn synonyms and narrower terms from SKOS or OWL, as Turtle or RDF/XML; a rerun updates them
    Vocabulary {
        file: PathBuf,
        #[command(flatten)]
        dataset: DatasetFlags,
    },
    /// Let the team see a session [default: the one whose agent runs this]
    Share { session: Option<String> },
}

#[derive(clap::Args)]
struct ListArgs {
    /// Only with this tag
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Only these kinds, such as note,fix
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',', value_parser = parse_kind)]
    kinds: Vec<Kind>,
    /// Only standing rules
    #[arg(long)]
    pinned: bool,
    /// The most memories to list
    #[arg(long, default_value_t = 50)]
    limit: usize,
    #[command(flatten)]
    dataset: DatasetFlags,
    #[command(flatten)]
    format: Format,
}

pub fn run(args: Args) -> Result<Outcome> {
    let here = Path::new(".");
    match args.command {
        MemoryCommand::List(args) => list(args),
        MemoryCommand::Import {
            file,
            dataset,
            format,
        } => format.print(&memory::import(&dataset.open()?, &file, &mut Reported)?),
        MemoryCommand::Export { dataset } => {
            memory::export(&dataset.open()?, output::print, &mut Reported)?;
            Ok(Outcome::Success)
        }
        MemoryCommand::Datasets { format } => {
            let memory = Memory::open(here, None)?;
            format.print(&memory::list_datasets(&memory, &mut Reported)?)
        }
        MemoryCommand::Use { name } => {
            let memory = Memory::open(here, Some(&name))?;
            print(&memory::switch_dataset(&memory)?)
        }
        MemoryCommand::Vocabulary { file, dataset } => {
            let memory = dataset.open()?;
            print(&memory::import_vocabulary(&memory, &file, &mut Reported)?)
        }
        MemoryCommand::Share { session } => {
            let memory = Memory::open(here, None)?;
            print(&memory::share(&memory, session.as_deref(), &mut Reported)?)
        }
    }
}

fn list(args: ListArgs) -> Result<Outcome> {
    let memory = args.dataset.open()?;
    let request = ListRequest {
        tags: args.tags,
        kinds: args.kinds,
        only_pinned: args.pinned,
        limit: args.limit,
    };
    let listed = memory::list(&memory, request, &mut Reported)?;
    args.format.print(&listed)
}
