//! `foreword memory`

use super::flags::{DatasetFlags, parse_kind};
use crate::commands::Outcome;
use crate::commands::report::{Format, print};
use crate::input::confirmed;
use crate::output;
use anyhow::Result;
use foreword_app::memory::{self, ListRequest, Memory};
use foreword_app::reporter::Reported;
use foreword_memory::Kind;
use std::path::{Path, PathBuf};

/// List memories and rules, import sessions, export, or choose a dataset
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: MemoryCommand,
}

#[derive(clap::Subcommand)]
enum MemoryCommand {
    /// List the newest memories
    List(ListArgs),
    /// List the rules that were learnt from corrections and from commands that recur
    Rules {
        /// Make this one a standing rule, given to every session
        #[arg(long, value_name = "ID", conflicts_with = "json")]
        pin: Option<String>,
        #[command(flatten)]
        dataset: DatasetFlags,
        #[command(flatten)]
        format: Format,
    },
    /// Let agents be told the notes that this repository holds
    Trust {
        /// End that
        #[arg(long)]
        revoke: bool,
        /// Do not ask
        #[arg(long, short)]
        yes: bool,
    },
    /// Store the memories in a JSON Lines file, or the sessions that your agents have recorded
    Import {
        /// The file, or - for stdin. All of its lines are stored, or none
        #[arg(
            required_unless_present = "transcripts",
            conflicts_with = "transcripts"
        )]
        file: Option<PathBuf>,
        /// Read this project's sessions of Claude Code and Codex [default: from their own folders]
        #[arg(long, value_name = "FOLDER")]
        transcripts: Option<Option<PathBuf>>,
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
        MemoryCommand::Rules {
            pin,
            dataset,
            format,
        } => match pin {
            Some(id) => print(&memory::pin_rule(&dataset.open()?, &id, &mut Reported)?),
            None => format.print(&memory::rules(&dataset.open()?)?),
        },
        MemoryCommand::Trust { revoke: true, .. } => {
            Memory::open(here, None)?.shared_notes().set_trust(false)?;
            print(&"The repository's notes are no longer told, apart from your own.")
        }
        MemoryCommand::Trust { yes, .. } => trust(&Memory::open(here, None)?, yes),
        MemoryCommand::Import {
            file,
            transcripts,
            dataset,
            format,
        } => {
            let memory = dataset.open()?;
            match file {
                Some(file) => format.print(&memory::import(&memory, &file, &mut Reported)?),
                None => {
                    let folder = transcripts.flatten();
                    format.print(&memory::import_transcripts(
                        &memory,
                        folder.as_deref(),
                        &mut Reported,
                    )?)
                }
            }
        }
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

fn trust(memory: &Memory, is_confirmed: bool) -> Result<Outcome> {
    output::notice(memory.shared_notes().to_trust());
    if !is_confirmed && !confirmed()? {
        output::notice("They stay untold.");
        return Ok(Outcome::Failed);
    }
    memory.shared_notes().set_trust(true)?;
    print(&"Trusted.")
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
