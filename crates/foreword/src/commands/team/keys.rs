//! `foreword keys`

use super::Database;
use crate::commands::Outcome;
use anyhow::Result;
use foreword_app::NotFound;
use foreword_app::home::Home;
use foreword_app::output;
use foreword_app::settings::Settings;
use foreword_server::Key;
use serde_json::{Value, json};

/// Add, list or revoke the keys of a team server, where its store is
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    database: Database,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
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
    let home = Home::find()?;
    let settings = Settings::of_user(&home)?;
    let backend = args.database.open(&home, &settings)?;
    if !args.json && args.database.url(&settings).is_none() {
        output::notice(format_args!("The store is {}", home.server().display()));
    }
    let (text, json) = match args.action {
        Action::Add { user, read, write } => {
            let (key, secret) = Key::new(&user, read, write)?;
            backend.put_key(&key)?;
            if !args.json {
                output::notice(format_args!("{}\nThe key is shown only now:", line(&key)));
            }
            let mut json = fields(&key);
            json["key"] = secret.clone().into();
            (secret, json)
        }
        Action::List => {
            let mut keys = backend.keys()?;
            keys.sort_by_key(|key| key.created);
            let lines = keys.iter().map(|key| line(key) + "\n");
            (
                lines.collect(),
                json!({"keys": keys.iter().map(fields).collect::<Vec<_>>()}),
            )
        }
        Action::Revoke { id } => {
            let key = backend.keys()?.into_iter().find(|key| key.id() == id);
            let missing = || NotFound("no key has that id; `foreword keys list` shows them".into());
            let key = Key {
                revoked: true,
                ..key.ok_or_else(missing)?
            };
            backend.put_key(&key)?;
            (line(&key), fields(&key))
        }
    };
    if args.json {
        output::json(&json)
    } else {
        output::print(&text)
    }?;
    Ok(Outcome::Success)
}

fn line(key: &Key) -> String {
    let mut line = format!("{}  {}  {}", key.id(), key.created.day(), key.user);
    for (verb, datasets) in [("reads", &key.read), ("writes", &key.write)] {
        line.extend((!datasets.is_empty()).then(|| format!(", {verb} {}", datasets.join(" "))));
    }
    line + if key.revoked { ", revoked" } else { "" }
}

fn fields(key: &Key) -> Value {
    let Key {
        user,
        read,
        write,
        created,
        revoked,
        ..
    } = key;
    json!({"id": key.id(), "user": user, "read": read, "write": write, "created": created, "revoked": revoked})
}
