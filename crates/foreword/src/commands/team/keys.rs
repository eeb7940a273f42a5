//! `foreword keys`

use super::flags::DatabaseFlag;
use crate::commands::Outcome;
use crate::commands::report::Format;
use crate::output;
use anyhow::Result;
use foreword_app::home::Home;
use foreword_app::settings::Settings;
use foreword_app::team::ServerStore;

/// Add, list or revoke the keys of a team server, where its store is
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: KeysCommand,
    #[command(flatten)]
    database: DatabaseFlag,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum KeysCommand {
    /// Make a key, and print it once
    #[command(group = clap::ArgGroup::new("grants").args(["read", "write"]).multiple(true).required(true))]
    Add {
        /// Keys with the same user share their private sessions
        user: String,
        /// Datasets that it may read, or * for all
        #[arg(long, value_name = "DATASET", value_delimiter = ',')]
        read: Vec<String>,
        /// Datasets that it may read and write, or * for all
        #[arg(long, value_name = "DATASET", value_delimiter = ',')]
        write: Vec<String>,
    },
    /// List the keys
    List,
    /// Stop a key from working, at once
    Revoke { id: String },
}

pub fn run(args: Args) -> Result<Outcome> {
    let format = Format { json: args.json };
    let home = Home::find()?;
    let settings = Settings::of_user(&home)?;
    let store = ServerStore::open(&home, &settings, args.database.url.as_deref())?;
    if !format.json
        && let Some(folder) = store.embedded_folder()
    {
        output::notice(format_args!("The store is {}", folder.display()));
    }

    match args.command {
        KeysCommand::Add { user, read, write } => {
            let key = store.add_key(&user, read, write)?;
            if !format.json {
                output::notice(format_args!("{}\nThe key is shown only now:", key.summary));
            }
            format.print(&key)
        }
        KeysCommand::List => format.print(&store.list_keys()?),
        KeysCommand::Revoke { id } => format.print(&store.revoke_key(&id)?),
    }
}
